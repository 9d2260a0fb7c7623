//! The functions of `math.h` that take numbers apart. They are exact at every width.
//!
//!     frexp(12.0, &power)        0.75, and power = 4

use super::Family;
use super::errno::{EDOM, ERANGE};
use super::math::{argument, at, each_width, give};
use crate::arith::{BinOp, Cond, Width, Width::F80};
use crate::real::{Class, Real};
use crate::toolbox::machines::process::{Process, stop::Result};

/// Scaling by two to this power takes any number out of range, so a greater one adds nothing.
const MOST_POWER: i64 = 50_000;

#[rustfmt::skip]
pub const FUNCTIONS: Family = each_width! {
    "lround" => |m, width| Ok(to_long(whole(argument(m, width, 0)?, Rounding::Away))),
    "llround" => |m, width| Ok(to_long(whole(argument(m, width, 0)?, Rounding::Away))),
    "lrint" => |m, width| Ok(to_long(whole(argument(m, width, 0)?, Rounding::Even))),
    "llrint" => |m, width| Ok(to_long(whole(argument(m, width, 0)?, Rounding::Even))),
    "ldexp" => |m, width| scale(m, width, m.int(0).into()),
    "scalbn" => |m, width| scale(m, width, m.int(0).into()),
    "scalbln" => |m, width| scale(m, width, m.word(0)),
    "nextafter" => |m, width| next(m, width, argument(m, width, 1)?),
    "nexttoward" => |m, width| next(m, width, argument(m, F80, usize::from(width == F80))?),
    "nan" => |m, width| give(m, width, NAN),
    "modf" => modf, "frexp" => frexp, "logb" => logb, "ilogb" => ilogb, "fdim" => fdim,
    "remainder" => |m, width| remainder(m, width, None),
    "remquo" => |m, width| remainder(m, width, Some(m.word(0))),
};

/// At the other widths, the processor does these.
pub const LONG: Family = &[
    ("fabsl", |m| give(m, F80, Real { negative: false, ..argument(m, F80, 0)? })),
    ("copysignl", |m| {
        let negative = argument(m, F80, 1)?.negative;
        give(m, F80, Real { negative, ..argument(m, F80, 0)? })
    }),
    ("floorl", |m| round(m, Rounding::Down)),
    ("ceill", |m| round(m, Rounding::Up)),
    ("truncl", |m| round(m, Rounding::ToZero)),
    ("roundl", |m| round(m, Rounding::Away)),
    ("rintl nearbyintl", |m| round(m, Rounding::Even)),
    ("fminl", |m| choose(m, Cond::Lt)),
    ("fmaxl", |m| choose(m, Cond::Gt)),
    ("sqrtl", sqrtl),
    ("fmodl", |m| match divide(argument(m, F80, 0)?, argument(m, F80, 1)?) {
        Some((_, rest)) => give(m, F80, rest),
        None => undefined(m, F80),
    }),
];

const NAN: Real = Real { class: Class::NotANumber, negative: false, digits: 0, exponent: 0 };

/// The last two are to the nearest, and say what becomes of a half.
#[derive(Clone, Copy)]
enum Rounding {
    Down,
    Up,
    ToZero,
    Away,
    Even,
}

fn whole(real: Real, rounding: Rounding) -> Real {
    if real.class != Class::Finite || real.exponent >= 0 {
        return real;
    }
    // No number has so many digits, so a longer fraction is less than a half just the same.
    let places = real.exponent.unsigned_abs().min(100);
    let kept = real.digits >> places;
    let fraction = real.digits - (kept << places);
    let half = 1 << (places - 1);
    let grows = match rounding {
        Rounding::Down => real.negative && fraction > 0,
        Rounding::Up => !real.negative && fraction > 0,
        Rounding::ToZero => false,
        Rounding::Away => fraction >= half,
        Rounding::Even => fraction + kept % 2 > half,
    };
    Real::new(real.negative, kept + u128::from(grows), 0)
}

/// For what does not fit, x86 gives the most negative number.
fn to_long(real: Real) -> i64 {
    let fits = real.class == Class::Finite && power(real).is_none_or(|power| power < 63);
    if fits { real.to_integer() } else { i64::MIN }
}

/// The power of two of the first digit, if there is one.
fn power(real: Real) -> Option<i32> {
    let log = real.digits.checked_ilog2().filter(|_| real.class == Class::Finite)?;
    Some(real.exponent + log as i32)
}

fn round(m: &mut Process, rounding: Rounding) -> Result<i64> {
    give(m, F80, whole(argument(m, F80, 0)?, rounding))
}

fn choose(m: &mut Process, is_better: Cond) -> Result<i64> {
    let a = argument(m, F80, 0)?;
    let b = argument(m, F80, 1)?;
    give(m, F80, if b.compare(is_better, a) || a.class == Class::NotANumber { b } else { a })
}

/// The result of a function that has none for these arguments.
fn undefined(m: &mut Process, width: Width) -> Result<i64> {
    m.fail(EDOM, 0)?;
    give(m, width, NAN.negated())
}

/// Gives a result that may have left the range of its width.
fn give_in_range(m: &mut Process, width: Width, exact: Real) -> Result<i64> {
    if power(exact).is_some() && power(Real::unpack(exact.pack(width), width)).is_none() {
        m.fail(ERANGE, 0)?;
    }
    give(m, width, exact)
}

/// The first argument, times two to this power.
fn scale(m: &mut Process, width: Width, power: i64) -> Result<i64> {
    let mut real = argument(m, width, 0)?;
    real.exponent += power.clamp(-MOST_POWER, MOST_POWER) as i32;
    give_in_range(m, width, real)
}

fn modf(m: &mut Process, width: Width) -> Result<i64> {
    let real = argument(m, width, 0)?;
    let whole = whole(real, Rounding::ToZero);
    m.memory.store(m.word(0), width, whole.pack(width))?;
    let is_infinite = real.class == Class::Infinite;
    let fraction = if is_infinite { Real::from_integer(0) } else { real.eval(BinOp::Sub, whole) };
    give(m, width, Real { negative: real.negative, ..fraction })
}

/// Splits a number into a power of two and a fraction from 0.5 up to 1.
fn frexp(m: &mut Process, width: Width) -> Result<i64> {
    let power = power(argument(m, width, 0)?).map_or(0, |power| power + 1);
    m.memory.store(m.word(0), Width::I32, power as u128)?;
    scale(m, width, (-power).into())
}

fn logb(m: &mut Process, width: Width) -> Result<i64> {
    let real = argument(m, width, 0)?;
    let result = match power(real) {
        Some(power) => Real::from_integer(power.into()),
        None if real.class == Class::Finite => Real { class: Class::Infinite, ..NAN.negated() },
        None => Real { negative: false, ..real },
    };
    give(m, width, result)
}

fn ilogb(m: &mut Process, width: Width) -> Result<i64> {
    let real = argument(m, width, 0)?;
    match power(real) {
        Some(power) => Ok(power.into()),
        None if real.class == Class::Infinite => m.fail(EDOM, i32::MAX.into()),
        None => m.fail(EDOM, i32::MIN.into()),
    }
}

fn fdim(m: &mut Process, width: Width) -> Result<i64> {
    let a = argument(m, width, 0)?;
    let b = argument(m, width, 1)?;
    let excess = if a.compare(Cond::Le, b) { Real::from_integer(0) } else { a.eval(BinOp::Sub, b) };
    give_in_range(m, width, excess)
}

/// The neighbour of the first argument, on the side of `goal`.
fn next(m: &mut Process, width: Width, goal: Real) -> Result<i64> {
    let mut real = argument(m, width, 0)?;
    if !real.compare(Cond::Lt, goal) && !real.compare(Cond::Gt, goal) {
        return give(m, width, if real.class == Class::NotANumber { real } else { goal });
    }
    if real.digits == 0 {
        real.negative = goal.negative;
    }
    // Infinity's digits and exponent are those of the power of two after the greatest number.
    let grows = real.compare(Cond::Lt, goal) != real.negative;
    let least_exponent = Real::unpack(0, width).exponent;
    real.class = Class::Finite;
    // Below a power of two, the numbers lie twice as close.
    if !grows && real.digits.is_power_of_two() && real.exponent > least_exponent {
        real.digits *= 2;
        real.exponent -= 1;
    }
    real.digits = if grows { real.digits + 1 } else { real.digits - 1 };
    give_in_range(m, width, real)
}

/// Long division, bit by bit: the quotient's lowest bits, and what is left.
fn divide(a: Real, b: Real) -> Option<(u128, Real)> {
    if a.class != Class::Finite || b.class == Class::NotANumber || b.digits == 0 {
        return None;
    }
    // The digits start in the same place, so the greater exponent is the greater number's.
    if b.class == Class::Infinite || a.exponent < b.exponent {
        return Some((0, a));
    }
    let mut quotient = a.digits / b.digits;
    let mut rest = a.digits % b.digits;
    for _ in b.exponent..a.exponent {
        quotient = (quotient << 1) | (2 * rest / b.digits);
        rest = 2 * rest % b.digits;
    }
    Some((quotient, Real::new(a.negative, rest, b.exponent)))
}

/// What is left when the quotient is rounded to the nearest.
fn remainder(m: &mut Process, width: Width, quotient_at: Option<i64>) -> Result<i64> {
    let a = argument(m, width, 0)?;
    let b = argument(m, width, 1)?;
    let Some((quotient, mut rest)) = divide(a, b) else { return undefined(m, width) };
    // glibc keeps three bits of it.
    let mut quotient = (quotient % 8) as i32;
    let twice = Real { negative: false, exponent: rest.exponent + 1, ..rest };
    let is_over = if quotient % 2 == 1 { Cond::Ge } else { Cond::Gt };
    if twice.compare(is_over, Real { negative: false, ..b }) {
        rest = rest.eval(BinOp::Sub, Real { negative: a.negative, ..b });
        quotient += 1;
    }
    if let Some(address) = quotient_at {
        let signed = if a.negative == b.negative { quotient } else { -quotient };
        m.memory.store(address, Width::I32, signed as u128)?;
    }
    give(m, width, rest)
}

fn sqrtl(m: &mut Process) -> Result<i64> {
    let real = argument(m, F80, 0)?;
    if real.compare(Cond::Lt, Real::from_integer(0)) {
        return undefined(m, F80);
    }
    if power(real).is_none() {
        return give(m, F80, real);
    }
    // With 127 or 128 bits and an even exponent, the root has all 64 of its own.
    let mut shift = real.digits.leading_zeros() as i32;
    shift -= (real.exponent - shift).rem_euclid(2);
    let square = real.digits << shift;
    let root = square.isqrt();
    let is_nearer_to_next = square - root * root > root;
    give(
        m,
        F80,
        Real::new(false, root + u128::from(is_nearer_to_next), (real.exponent - shift) / 2),
    )
}
