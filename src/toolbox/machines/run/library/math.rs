//! `math.h`, for `double` and `float`. Rust's functions are the system's, so the digits agree.
//!
//!     sqrt(2.0)        xmm0 = xmm0.sqrt()

use super::errno::{EDOM, ERANGE};
use super::*;
use crate::{arith::Width, real::*};
use std::ops::Rem;

/// Makes `name` and `namef` from each `name => method(parameters)`.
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
    ("modf", |m| {
        let (value, whole) = (double(m, 0), double(m, 0).trunc());
        m.memory.store(m.word(0), Width::F64, whole.to_bits().into())?;
        let fraction = if value.is_infinite() { 0.0 } else { value - whole };
        Ok(fraction.copysign(value).to_bits() as i64)
    }),
    ("ldexp scalbn", |m| scale(m, m.int(0))),
    ("frexp", |m| {
        let Real { class, digits, exponent, .. } = argument(m, Width::F64)?;
        let top = digits.checked_ilog2().filter(|_| class == Class::Finite);
        let power = top.map_or(0, |top| exponent + top as i32 + 1);
        m.memory.store(m.word(0), Width::I32, power as u128)?;
        scale(m, -power)
    }),
    ("fabsl", |m| {
        m.places[X87] = Real { negative: false, ..argument(m, Width::F80)? }.pack(Width::F80);
        Ok(0)
    }),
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
    f64::from_bits(m.places[XMM0.0 as usize + index] as u64)
}

fn float(m: &Machine, index: usize) -> f32 {
    f32::from_bits(m.places[XMM0.0 as usize + index] as u32)
}

/// Sets `errno` if finite arguments gave a result that is not.
fn checked(m: &mut Machine, result: f64, arguments: &[f64]) -> Result<i64> {
    if result.is_finite() || !arguments.iter().all(|value| value.is_finite()) {
        return Ok(result.to_bits() as i64);
    }
    m.fail(if result.is_nan() { EDOM } else { ERANGE }, result.to_bits() as i64)
}

/// The first floating-point argument.
fn argument(m: &Machine, width: Width) -> Result<Real> {
    varargs::Varargs::after(m, 0).next(m, width).map(|bits| Real::unpack(bits, width))
}

fn scale(m: &Machine, power: i32) -> Result<i64> {
    let real = argument(m, Width::F64)?;
    Ok(Real { exponent: real.exponent + power.clamp(-5000, 5000), ..real }.pack(Width::F64) as i64)
}

fn is(m: &Machine, width: Width, class: Class) -> Result<i64> {
    Ok((argument(m, width)?.class == class).into())
}

fn infinity(m: &Machine, width: Width) -> Result<i64> {
    Ok(is(m, width, Class::Infinite)? * if argument(m, width)?.negative { -1 } else { 1 })
}

/// `FP_NAN`, `FP_INFINITE`, `FP_ZERO`, `FP_SUBNORMAL` or `FP_NORMAL`.
fn classify(m: &Machine, width: Width) -> Result<i64> {
    let (real, one) = (argument(m, width)?, Real::unpack(Real::from_integer(1).pack(width), width));
    Ok(match real.class {
        Class::NotANumber => 0,
        Class::Infinite => 1,
        _ if real.digits == 0 => 2,
        _ if real.digits < one.digits => 3,
        _ => 4,
    })
}
