//! `math.h`. Most of Rust's functions for `double` and `float` are the system's, so the digits
//! agree. A `long double` goes through `double`, unless `exact` has the function.
//!
//!     sqrt(2.0)        xmm0 = xmm0.sqrt()

use super::errno::{EDOM, ERANGE};
use super::{Family, special};
use crate::abi::xmm;
use crate::arith::Width;
use crate::real::{Class, Real};
use crate::toolbox::machines::process::stop::{Result, fault};
use crate::toolbox::machines::process::{Process, X87};
use std::ops::Rem;

const FP_NAN: i64 = 0;
const FP_INFINITE: i64 = 1;
const FP_ZERO: i64 = 2;
const FP_SUBNORMAL: i64 = 3;
const FP_NORMAL: i64 = 4;

/// These give zero only when the true result is too small.
const NEVER_ZERO: [&str; 5] = ["exp", "exp2", "pow", "erfc", "tgamma"];

/// Makes three entries of each function of a machine and a width: `sin`, `sinf` and `sinl`.
macro_rules! each_width {
    ($($name:literal => $function:expr),* $(,)?) => { &[$(
        ($name, |m| at(m, Width::F64, $function)),
        (concat!($name, "f"), |m| at(m, Width::F32, $function)),
        (concat!($name, "l"), |m| at(m, Width::F80, $function)),
    )*] };
}
pub(super) use each_width;

/// The same for the methods that both `f64` and `f32` have. `powf(0 1)` takes two arguments.
macro_rules! methods {
    ($($name:literal => $method:ident($($index:literal)*)),* $(,)?) => { each_width! {$(
        $name => |m, width| {
            let arguments = [$(double(m, width, $index)?),*];
            let result = match width {
                Width::F32 => f32::$method($(arguments[$index] as f32),*).into(),
                _ => f64::$method($(arguments[$index]),*),
            };
            checked(m, width, $name, result, &arguments)
        }
    ),*} };
}

#[rustfmt::skip]
pub const PLAIN: Family = methods! {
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

pub const SPECIAL: Family = each_width! {
    "asinh" => |m, width| apply(m, width, "asinh", special::asinh),
    "acosh" => |m, width| apply(m, width, "acosh", special::acosh),
    "atanh" => |m, width| apply(m, width, "atanh", special::atanh),
    "erf" => |m, width| apply(m, width, "erf", special::erf),
    "erfc" => |m, width| apply(m, width, "erfc", special::erfc),
    "tgamma" => |m, width| apply(m, width, "tgamma", special::tgamma),
    "lgamma" => |m, width| apply(m, width, "lgamma", special::lgamma),
};

pub const FUNCTIONS: Family = &[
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
    ("__signbitf", |m| Ok(argument(m, Width::F32, 0)?.negative.into())),
    ("__signbit", |m| Ok(argument(m, Width::F64, 0)?.negative.into())),
    ("__signbitl", |m| Ok(argument(m, Width::F80, 0)?.negative.into())),
];

/// Calls `function`. This is what gives a closure in `each_width` its types.
pub fn at(
    m: &mut Process,
    width: Width,
    function: fn(&mut Process, Width) -> Result<i64>,
) -> Result<i64> {
    function(m, width)
}

/// The floating-point argument with this index among those that travel as it does.
pub fn argument(m: &Process, width: Width, index: usize) -> Result<Real> {
    if width != Width::F80 {
        return Ok(Real::unpack(m.argument(xmm(index as u8), width), width));
    }
    match m.memory.load(m.library.arguments + 16 * index as i64, width) {
        Ok(bits) => Ok(Real::unpack(bits, width)),
        Err(_) => fault("an argument is missing, or is of the wrong kind"),
    }
}

/// The same, as a `double`.
fn double(m: &Process, width: Width, index: usize) -> Result<f64> {
    let bits = || m.argument(xmm(index as u8), width);
    Ok(match width {
        Width::F32 => f32::from_bits(bits() as u32).into(),
        Width::F64 => f64::from_bits(bits() as u64),
        _ => f64::from_bits(argument(m, width, index)?.pack(Width::F64) as u64),
    })
}

/// Leaves a result where the caller looks for one of this width.
pub fn give(m: &mut Process, width: Width, result: Real) -> Result<i64> {
    let bits = result.pack(width);
    m.places[X87] = bits.into();
    Ok(bits as i64)
}

fn apply(m: &mut Process, width: Width, name: &str, function: fn(f64) -> f64) -> Result<i64> {
    let argument = double(m, width, 0)?;
    let result = function(argument);
    let rounded = if width == Width::F32 { (result as f32).into() } else { result };
    checked(m, width, name, rounded, &[argument])
}

/// Gives a result, and sets `errno` if there was none or it was out of range.
fn checked(
    m: &mut Process,
    width: Width,
    name: &str,
    result: f64,
    arguments: &[f64],
) -> Result<i64> {
    let has_underflowed = result == 0.0 && arguments[0] != 0.0 && NEVER_ZERO.contains(&name);
    if result.is_nan() && !arguments.iter().any(|value| value.is_nan()) {
        m.fail(EDOM, 0)?;
    } else if (result.is_infinite() || has_underflowed)
        && arguments.iter().all(|value| value.is_finite())
    {
        m.fail(ERANGE, 0)?;
    }
    match width {
        Width::F32 => Ok((result as f32).to_bits().into()),
        Width::F64 => Ok(result.to_bits() as i64),
        _ => give(m, width, Real::unpack(result.to_bits().into(), Width::F64)),
    }
}

fn is(m: &Process, width: Width, class: Class) -> Result<i64> {
    Ok((argument(m, width, 0)?.class == class).into())
}

/// The sign of an infinity, or else 0.
fn infinity(m: &Process, width: Width) -> Result<i64> {
    let real = argument(m, width, 0)?;
    if real.class != Class::Infinite {
        return Ok(0);
    }
    Ok(if real.negative { -1 } else { 1 })
}

/// A subnormal number has fewer digits than a normal one, such as 1.
fn classify(m: &Process, width: Width) -> Result<i64> {
    let real = argument(m, width, 0)?;
    let one = Real::unpack(Real::from_integer(1).pack(width), width);
    Ok(match real.class {
        Class::NotANumber => FP_NAN,
        Class::Infinite => FP_INFINITE,
        Class::Finite if real.digits == 0 => FP_ZERO,
        Class::Finite if real.digits < one.digits => FP_SUBNORMAL,
        Class::Finite => FP_NORMAL,
    })
}
