//! `math.h`, for `double` and `float`. Rust's functions are the system's, so the digits agree.
//!
//!     sqrt(2.0)        xmm0 = xmm0.sqrt()

use super::errno::{EDOM, ERANGE};
use super::{Family, varargs::Varargs};
use crate::abi::XMM0;
use crate::arith::Width;
use crate::real::{Class, Real};
use crate::toolbox::machines::run::machine::{Machine, X87};
use crate::toolbox::machines::run::stop::Result;
use std::ops::Rem;

const FP_NAN: i64 = 0;
const FP_INFINITE: i64 = 1;
const FP_ZERO: i64 = 2;
const FP_SUBNORMAL: i64 = 3;
const FP_NORMAL: i64 = 4;

/// Scaling by two to this power takes any `double` out of range, so a greater one adds nothing.
const MOST_POWER: i32 = 5000;

/// Makes an entry for `double` and one for `float`. `"pow" => powf(0 1)` becomes, in effect:
///
///     ("pow", |m| f64::powf(double(m, 0), double(m, 1))),
///     ("powf", |m| f32::powf(float(m, 0), float(m, 1))),
macro_rules! both_widths {
    ($($name:literal => $method:ident($($index:literal)*)),* $(,)?) => { &[$(
        ($name, |m| checked(m, f64::$method($(double(m, $index)),*), &[$(double(m, $index)),*])),
        (concat!($name, "f"), |m| Ok(f32::$method($(float(m, $index)),*).to_bits().into())),
    )*] };
}

#[rustfmt::skip]
pub const PLAIN: Family = both_widths! {
    "sin" => sin(0),    "cos" => cos(0),     "tan" => tan(0),      "atan2" => atan2(0 1),
    "asin" => asin(0),  "acos" => acos(0),   "atan" => atan(0),    "hypot" => hypot(0 1),
    "sinh" => sinh(0),  "cosh" => cosh(0),   "tanh" => tanh(0),    "pow" => powf(0 1),
    "exp" => exp(0),    "exp2" => exp2(0),   "expm1" => exp_m1(0), "fmod" => rem(0 1),
    "log" => ln(0),     "log2" => log2(0),   "log10" => log10(0),  "log1p" => ln_1p(0),
    "sqrt" => sqrt(0),  "cbrt" => cbrt(0),   "fabs" => abs(0),     "copysign" => copysign(0 1),
    "ceil" => ceil(0),  "floor" => floor(0), "round" => round(0),  "trunc" => trunc(0),
    "fmin" => min(0 1), "fmax" => max(0 1),  "fma" => mul_add(0 1 2),
    "rint" => round_ties_even(0),            "nearbyint" => round_ties_even(0),
};

pub const FUNCTIONS: Family = &[
    ("lround llround", |m| Ok(double(m, 0).round() as i64)),
    ("lroundf llroundf", |m| Ok(float(m, 0).round() as i64)),
    ("lrint llrint", |m| Ok(double(m, 0).round_ties_even() as i64)),
    ("nan", |_| Ok(f64::NAN.to_bits() as i64)),
    ("modf", modf),
    ("ldexp scalbn", |m| scale(m, m.int(0))),
    ("frexp", frexp),
    ("fabsl", fabsl),
    ("__fpclassifyf", |m| classify(m, Width::F32)),
    ("__fpclassify", |m| classify(m, Width::F64)),
    ("__fpclassifyl", |m| classify(m, Width::F80)),
    ("__isnanf", |m| is(m, Width::F32, Class::NotANumber)),
    ("__isnan isnan", |m| is(m, Width::F64, Class::NotANumber)),
    ("__isnanl", |m| is(m, Width::F80, Class::NotANumber)),
    ("__finitef", |m| is(m, Width::F32, Class::Finite)),
    ("__finite", |m| is(m, Width::F64, Class::Finite)),
    ("__finitel", |m| is(m, Width::F80, Class::Finite)),
    ("__isinff", |m| infinity(m, Width::F32)),
    ("__isinf isinf", |m| infinity(m, Width::F64)),
    ("__isinfl", |m| infinity(m, Width::F80)),
    ("__signbitf", |m| Ok(argument(m, Width::F32)?.negative.into())),
    ("__signbit", |m| Ok(argument(m, Width::F64)?.negative.into())),
    ("__signbitl", |m| Ok(argument(m, Width::F80)?.negative.into())),
];

fn double(m: &Machine, index: usize) -> f64 {
    f64::from_bits(m.places[XMM0.0 as usize + index].bits as u64)
}

fn float(m: &Machine, index: usize) -> f32 {
    f32::from_bits(m.places[XMM0.0 as usize + index].bits as u32)
}

/// Sets `errno` if finite arguments gave a result that is not.
fn checked(m: &mut Machine, result: f64, arguments: &[f64]) -> Result<i64> {
    if result.is_finite() || !arguments.iter().all(|value| value.is_finite()) {
        return Ok(result.to_bits() as i64);
    }
    let error = if result.is_nan() { EDOM } else { ERANGE };
    m.fail(error, result.to_bits() as i64)
}

/// The first floating-point argument.
fn argument(m: &Machine, width: Width) -> Result<Real> {
    let bits = Varargs::after(m, 0).next(m, width)?;
    Ok(Real::unpack(bits, width))
}

fn modf(m: &mut Machine) -> Result<i64> {
    let value = double(m, 0);
    let whole = value.trunc();
    m.memory.store(m.word(0), Width::F64, whole.to_bits().into())?;
    let fraction = if value.is_infinite() { 0.0 } else { value - whole };
    Ok(fraction.copysign(value).to_bits() as i64)
}

/// Splits a number into a power of two and a fraction from 0.5 up to 1.
fn frexp(m: &mut Machine) -> Result<i64> {
    let real = argument(m, Width::F64)?;
    let mut power = 0;
    if real.class == Class::Finite && real.digits != 0 {
        power = real.exponent + real.digits.ilog2() as i32 + 1;
    }
    m.memory.store(m.word(0), Width::I32, power as u128)?;
    scale(m, -power)
}

fn fabsl(m: &mut Machine) -> Result<i64> {
    let mut real = argument(m, Width::F80)?;
    real.negative = false;
    m.places[X87] = real.pack(Width::F80).into();
    Ok(0)
}

/// The first argument, times two to this power.
fn scale(m: &Machine, power: i32) -> Result<i64> {
    let mut real = argument(m, Width::F64)?;
    real.exponent += power.clamp(-MOST_POWER, MOST_POWER);
    Ok(real.pack(Width::F64) as i64)
}

fn is(m: &Machine, width: Width, class: Class) -> Result<i64> {
    Ok((argument(m, width)?.class == class).into())
}

/// The sign of an infinity, or else 0.
fn infinity(m: &Machine, width: Width) -> Result<i64> {
    let real = argument(m, width)?;
    if real.class != Class::Infinite {
        return Ok(0);
    }
    Ok(if real.negative { -1 } else { 1 })
}

/// A subnormal number has fewer digits than a normal one, such as 1.
fn classify(m: &Machine, width: Width) -> Result<i64> {
    let real = argument(m, width)?;
    let one = Real::unpack(Real::from_integer(1).pack(width), width);
    Ok(match real.class {
        Class::NotANumber => FP_NAN,
        Class::Infinite => FP_INFINITE,
        Class::Finite if real.digits == 0 => FP_ZERO,
        Class::Finite if real.digits < one.digits => FP_SUBNORMAL,
        Class::Finite => FP_NORMAL,
    })
}
