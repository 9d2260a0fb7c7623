//! Spells a floating-point number exactly, as `%f`, `%e`, `%g` and `%a` ask.
//!
//! Every binary fraction has a decimal form that ends, since 1/2 is 5/10. So all its digits are
//! worked out, and rounded only then:
//!
//!     0.1 = 0.1000000000000000055511151231257827021181583404541015625        %.3f: 0.100

use crate::{arith::Width, real::Real};

/// `0.digits * radix^point`. Zero has no digits.
struct Digits {
    digits: Vec<u8>,
    point: i64,
    radix: u8,
}

impl Digits {
    fn decimal(real: Real) -> Digits {
        const LIMB: u64 = 1_000_000_000;
        let mut limbs: Vec<u64> =
            (0..3).map(|n| (real.digits / u128::from(LIMB).pow(n)) as u64 % LIMB).collect();
        let (factor, mut count) =
            (if real.exponent < 0 { 5u64 } else { 2 }, real.exponent.unsigned_abs());
        while count > 0 && real.digits != 0 {
            let (step, mut carry) = (count.min(12), 0);
            for limb in &mut limbs {
                let product = *limb * factor.pow(step) + carry;
                (*limb, carry) = (product % LIMB, product / LIMB);
            }
            limbs.extend((carry > 0).then_some(carry));
            count -= step;
        }
        let nine = |&limb: &u64| (0..9).rev().map(move |n| (limb / 10u64.pow(n) % 10) as u8);
        let digits: Vec<u8> =
            limbs.iter().rev().flat_map(nine).skip_while(|&digit| digit == 0).collect();
        let point = if digits.is_empty() {
            1
        } else {
            digits.len() as i64 + i64::from(real.exponent.min(0))
        };
        Digits { digits, point, radix: 10 }
    }

    fn at(&self, index: i64) -> u8 {
        self.digits.get(index as usize).copied().unwrap_or(0)
    }

    /// Keeps `count` digits. A tie goes to the even one.
    fn round(&mut self, count: i64) {
        let kept = (count.max(0) as usize).min(self.digits.len());
        let is_beyond_half = self.digits.iter().skip(kept + 1).any(|&digit| digit != 0);
        let tips = is_beyond_half || self.at(count - 1) % 2 == 1;
        let goes_up = 2 * self.at(count) + u8::from(tips) > self.radix;
        self.digits.truncate(kept);
        if goes_up {
            while self.digits.pop_if(|digit| *digit == self.radix - 1).is_some() {}
            match self.digits.last_mut() {
                Some(last) => *last += 1,
                None => (self.digits, self.point) = (vec![1], self.point + 1),
            }
        }
    }

    /// How many digits there are, without the zeros at the end.
    fn significant(&self) -> i64 {
        self.digits.iter().rposition(|&digit| digit != 0).map_or(0, |last| last as i64 + 1)
    }

    /// With the point after `whole` digits, and `places` more behind it.
    fn spell(&self, whole: i64, places: i64, keeps_point: bool) -> String {
        let digit = |index| char::from(b"0123456789abcdef"[self.at(index) as usize]);
        let point = (places > 0 || keeps_point).then_some('.');
        let before =
            ((whole - 1).min(0)..whole).map(|index| if whole > 0 { digit(index) } else { '0' });
        before.chain(point).chain((whole..whole + places).map(digit)).collect()
    }
}

/// A finite number without its sign, in `style`: one of `f`, `e` and `g`.
pub fn decimal(real: Real, style: u8, precision: i64, keeps_point: bool) -> String {
    let mut number = Digits::decimal(real);
    let count = match style {
        b'f' => number.point + precision,
        b'e' => 1 + precision,
        _ => precision.max(1),
    };
    number.round(count);
    let is_plain = style == b'f' || style == b'g' && (-3..=count).contains(&number.point);
    let whole = if is_plain { number.point } else { 1 };
    let places = match style {
        b'g' if keeps_point => count - whole,
        b'g' => (number.significant() - whole).max(0),
        _ => precision,
    };
    let text = number.spell(whole, places, keeps_point);
    if is_plain { text } else { format!("{text}e{:+03}", number.point - 1) }
}

/// What follows `0x`. The first digit of a `double` has one bit, and that of a `long double` four.
pub fn hexadecimal(real: Real, width: Width, precision: Option<i64>, keeps_point: bool) -> String {
    let stored = if width == Width::F80 { 15 } else { 13 };
    let digits = (0..=stored).rev().map(|n| (real.digits >> (4 * n)) as u8 % 16).collect();
    let mut number = Digits { digits, point: 1, radix: 16 };
    let places = precision.unwrap_or((number.significant() - 1).max(0));
    number.round(1 + places);
    let exponent = if real.digits == 0 {
        0
    } else {
        i64::from(real.exponent + 4 * stored) + 4 * (number.point - 1)
    };
    format!("{}p{exponent:+}", number.spell(1, places, keeps_point))
}
