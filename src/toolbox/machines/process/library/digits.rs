//! Spells a floating-point number exactly, as `%f`, `%e`, `%g` and `%a` ask.
//!
//! Every binary fraction has a decimal form that ends, since 1/2 is 5/10. So all its digits are
//! worked out, and rounded only then:
//!
//!     0.1 = 0.1000000000000000055511151231257827021181583404541015625        %.3f: 0.100

use crate::{arith::Width, real::Real};

/// A big number is a list of limbs, the lowest first. Each holds nine decimal digits.
const LIMB_DIGITS: u32 = 9;
const LIMB: u64 = 10u64.pow(LIMB_DIGITS);
/// Five to this power is less than a limb, so a product fits in 64 bits and its carry in one limb.
const MOST_POWER: u32 = 12;

/// The decimal digits of `start * factor^power`, the first of which is not zero.
fn digits_of_product(mut start: u128, factor: u64, mut power: u32) -> Vec<u8> {
    let mut limbs = Vec::new();
    while start > 0 {
        limbs.push((start % u128::from(LIMB)) as u64);
        start /= u128::from(LIMB);
    }
    while power > 0 {
        let step = power.min(MOST_POWER);
        multiply(&mut limbs, factor.pow(step));
        power -= step;
    }
    let mut digits = Vec::new();
    for mut limb in limbs {
        for _ in 0..LIMB_DIGITS {
            digits.push((limb % 10) as u8);
            limb /= 10;
        }
    }
    while digits.last() == Some(&0) {
        digits.pop();
    }
    digits.reverse();
    digits
}

fn multiply(limbs: &mut Vec<u64>, factor: u64) {
    let mut carry = 0;
    for limb in limbs.iter_mut() {
        let product = *limb * factor + carry;
        *limb = product % LIMB;
        carry = product / LIMB;
    }
    if carry > 0 {
        limbs.push(carry);
    }
}

/// `0.digits * radix^point`. Zero has no digits.
struct Digits {
    digits: Vec<u8>,
    point: i64,
    radix: u8,
}

impl Digits {
    fn decimal(real: Real) -> Digits {
        if real.digits == 0 {
            return Digits { digits: Vec::new(), point: 1, radix: 10 };
        }
        // To halve is to multiply by 5, and to move the point one place to the left.
        let factor = if real.exponent < 0 { 5 } else { 2 };
        let digits = digits_of_product(real.digits, factor, real.exponent.unsigned_abs());
        let point = digits.len() as i64 + i64::from(real.exponent.min(0));
        Digits { digits, point, radix: 10 }
    }

    /// There are zeros before the first digit, and after the last.
    fn at(&self, index: i64) -> u8 {
        self.digits.get(index as usize).copied().unwrap_or(0)
    }

    /// Keeps `count` digits. A tie goes to the even one.
    fn round(&mut self, count: i64) {
        let kept = (count.max(0) as usize).min(self.digits.len());
        let first_dropped = self.at(count);
        let more_follows = self.digits.iter().skip(kept + 1).any(|&digit| digit != 0);
        let is_odd = self.at(count - 1) % 2 == 1;
        let half = self.radix / 2;
        self.digits.truncate(kept);
        if first_dropped > half || (first_dropped == half && (more_follows || is_odd)) {
            self.increment();
        }
    }

    /// Adds one to the last digit.
    fn increment(&mut self) {
        while self.digits.last() == Some(&(self.radix - 1)) {
            self.digits.pop();
        }
        if let Some(last) = self.digits.last_mut() {
            *last += 1;
        } else {
            self.digits.push(1);
            self.point += 1;
        }
    }

    /// How many digits there are, without the zeros at the end.
    fn significant(&self) -> i64 {
        self.digits.iter().rposition(|&digit| digit != 0).map_or(0, |last| last as i64 + 1)
    }

    /// With the point after `whole` digits, and `places` more behind it.
    fn spell(&self, whole: i64, places: i64, keeps_point: bool) -> String {
        let digit = |index| char::from(b"0123456789abcdef"[self.at(index) as usize]);
        let mut text: String = (0..whole).map(digit).collect();
        if text.is_empty() {
            text.push('0');
        }
        if places > 0 || keeps_point {
            text.push('.');
        }
        text.extend((whole..whole + places).map(digit));
        text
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
    let is_moderate = (-3..=count).contains(&number.point);
    let is_plain = style == b'f' || (style == b'g' && is_moderate);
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
    let fraction_digits = if width == Width::F80 { 15 } else { 13 };
    let digit = |place: i32| (real.digits >> (4 * place)) as u8 % 16;
    let digits = (0..=fraction_digits).rev().map(digit).collect();
    let mut number = Digits { digits, point: 1, radix: 16 };
    let places = precision.unwrap_or((number.significant() - 1).max(0));
    number.round(1 + places);
    let exponent = if real.digits == 0 {
        0
    } else {
        i64::from(real.exponent + 4 * fraction_digits) + 4 * (number.point - 1)
    };
    format!("{}p{exponent:+}", number.spell(1, places, keeps_point))
}
