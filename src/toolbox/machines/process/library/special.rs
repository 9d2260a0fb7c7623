//! The functions of `math.h` that Rust does not take from the system. Their last digits may differ
//! from glibc's.
//!
//!     tgamma(5)        24

use std::f64::consts::{FRAC_2_SQRT_PI, LN_2, PI};

/// From here on, 1 is lost beside a number's square.
const HUGE: f64 = 1e9;
/// Below this erf's series is the better, and above it erfc's fraction.
const SERIES_LIMIT: f64 = 1.0;
const TERMS: u32 = 250;
/// From here on Stirling's series has all the digits of a `double`.
const STIRLING_FROM: f64 = 15.0;
/// The greatest whole number whose gamma a `double` holds.
const MOST_FACTORIAL: f64 = 171.0;

pub fn asinh(x: f64) -> f64 {
    let size = x.abs();
    if size > HUGE {
        return (size.ln() + LN_2).copysign(x);
    }
    (size + size * size / (1.0 + size.hypot(1.0))).ln_1p().copysign(x)
}

pub fn acosh(x: f64) -> f64 {
    if x > HUGE {
        return x.ln() + LN_2;
    }
    let excess = x - 1.0;
    (excess + excess.sqrt() * (x + 1.0).sqrt()).ln_1p()
}

pub fn atanh(x: f64) -> f64 {
    let size = x.abs();
    (0.5 * (2.0 * size / (1.0 - size)).ln_1p()).copysign(x)
}

pub fn erf(x: f64) -> f64 {
    if x.abs() >= SERIES_LIMIT {
        return (1.0 - erfc(x.abs())).copysign(x);
    }
    let mut sum = 0.0;
    for n in (0..TERMS).rev().map(f64::from) {
        sum = 1.0 / (2.0 * n + 1.0) - x * x / (n + 1.0) * sum;
    }
    FRAC_2_SQRT_PI * x * sum
}

pub fn erfc(x: f64) -> f64 {
    if x <= -SERIES_LIMIT {
        return 2.0 - erfc(-x);
    }
    if x < SERIES_LIMIT || x.is_nan() {
        return 1.0 - erf(x);
    }
    let mut fraction = x;
    for n in (1..TERMS).rev().map(f64::from) {
        fraction = x + n / 2.0 / fraction;
    }
    (-x * x).exp() * FRAC_2_SQRT_PI / 2.0 / fraction
}

pub fn tgamma(x: f64) -> f64 {
    match x {
        0.0 => 1.0 / x,
        _ if x < 0.0 && x == x.floor() => f64::NAN,
        _ if x < 0.0 => PI / (sin_pi(x) * tgamma(1.0 - x)),
        _ if x > MOST_FACTORIAL + 1.0 => f64::INFINITY,
        _ if x == x.floor() => (1..x as u32).map(f64::from).product(),
        _ => {
            let (x, product) = raised(x);
            let root = x.powf(x / 2.0 - 0.25);
            root * (-x).exp() * root * (2.0 * PI).sqrt() * stirling(x).exp() / product
        }
    }
}

pub fn lgamma(x: f64) -> f64 {
    match x {
        _ if x.is_infinite() || x <= 0.0 && x == x.floor() => f64::INFINITY,
        _ if x < 0.0 => (PI / sin_pi(x).abs()).ln() - lgamma(1.0 - x),
        _ if x < STIRLING_FROM => tgamma(x).ln(),
        _ => (x - 0.5) * x.ln() - x + (2.0 * PI).ln() / 2.0 + stirling(x),
    }
}

/// `sin(PI * x)`, without the error of a large product.
fn sin_pi(x: f64) -> f64 {
    let nearest = x.round();
    let sine = (PI * (x - nearest)).sin();
    if nearest % 2.0 == 0.0 { sine } else { -sine }
}

/// `x` raised in steps of 1 to where Stirling's series serves, and the factor that its gamma gains.
fn raised(mut x: f64) -> (f64, f64) {
    let mut product = 1.0;
    while x < STIRLING_FROM {
        product *= x;
        x += 1.0;
    }
    (x, product)
}

/// What Stirling's formula lacks of the logarithm of gamma.
fn stirling(x: f64) -> f64 {
    let coefficients = [1.0 / 12.0, -1.0 / 360.0, 1.0 / 1260.0, -1.0 / 1680.0, 1.0 / 1188.0];
    coefficients.iter().rfold(0.0, |sum, coefficient| coefficient + sum / (x * x)) / x
}
