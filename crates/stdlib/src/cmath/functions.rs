//! The elementary functions, after Kahan's "Branch Cuts for Complex Elementary Functions". Infinities and
//! NaNs follow Annex G of the C standard.

use std::f64::consts::{E, FRAC_PI_2, LN_2};

pub type Pair = (f64, f64);

const INFINITY: f64 = f64::INFINITY;
const NAN: f64 = f64::NAN;
/// Beyond this, a sum of two parts could overflow.
const LARGE: f64 = f64::MAX / 4.0;
/// Beyond this, an exponential overflows although its product with a sine may not.
const LARGE_EXPONENT: f64 = 708.396_418_532_264_1;

pub fn is_finite((x, y): Pair) -> bool {
    x.is_finite() && y.is_finite()
}

/// `-i * function(i * z)`, which turns a hyperbolic function into its circular twin.
pub fn turned(function: fn(Pair) -> Pair, (x, y): Pair) -> Pair {
    let (real, imag) = function((-y, x));
    (imag, -real)
}

/// A product in which a zero stays one, whatever it meets.
pub fn times(a: f64, b: f64) -> f64 {
    match (a == 0.0, b == 0.0) {
        (true, _) if !b.is_finite() => {
            if b.is_nan() {
                0.0
            } else {
                a * b.signum()
            }
        }
        (_, true) if !a.is_finite() => times(b, a),
        _ => a * b,
    }
}

pub fn sqrt((x, y): Pair) -> Pair {
    if y.is_infinite() {
        return (INFINITY, y);
    } else if x == 0.0 && y == 0.0 {
        return (0.0, y);
    }
    let (width, height) = (x.abs(), y.abs());
    let larger = if width < f64::MIN_POSITIVE && height < f64::MIN_POSITIVE {
        let [width, height] = [width, height].map(|part| libm::ldexp(part, 53));
        libm::ldexp((width + width.hypot(height)).sqrt(), -27)
    } else {
        2.0 * (width / 8.0 + (width / 8.0).hypot(height / 8.0)).sqrt()
    };
    let smaller = height / (2.0 * larger);
    if x >= 0.0 { (larger, smaller.copysign(y)) } else { (smaller, larger.copysign(y)) }
}

pub fn log((x, y): Pair) -> Pair {
    let (width, height, modulus) = (x.abs(), y.abs(), x.hypot(y));
    let real = if width > LARGE || height > LARGE {
        (x / 2.0).hypot(y / 2.0).ln() + LN_2
    } else if width < f64::MIN_POSITIVE && height < f64::MIN_POSITIVE {
        libm::ldexp(x, 53).hypot(libm::ldexp(y, 53)).ln() - 53.0 * LN_2
    } else if (0.71..=1.73).contains(&modulus) {
        let (long, short) = (width.max(height), width.min(height));
        ((long - 1.0) * (long + 1.0) + short * short).ln_1p() / 2.0
    } else {
        modulus.ln()
    };
    (real, y.atan2(x))
}

/// `(even(x) * cos(y), odd(x) * sin(y))`, for functions that grow as the exponential does.
fn spiral(even: fn(f64) -> f64, odd: fn(f64) -> f64, (x, y): Pair) -> Pair {
    if x.is_infinite() && !y.is_finite() {
        return if even(x) == 0.0 { (0.0, 0.0) } else { (INFINITY, NAN) };
    } else if x != 0.0 && !y.is_finite() {
        return (NAN, NAN);
    }
    let (x, scale) =
        if x.abs() > LARGE_EXPONENT && even(x).abs() > 1.0 { (x - x.signum(), E) } else { (x, 1.0) };
    (times(even(x), y.cos()) * scale, times(odd(x), y.sin()) * scale)
}

pub fn exp(z: Pair) -> Pair {
    if z.0.is_nan() && z.1 == 0.0 { z } else { spiral(f64::exp, f64::exp, z) }
}

pub fn cosh(z: Pair) -> Pair {
    spiral(f64::cosh, f64::sinh, z)
}

pub fn sinh(z: Pair) -> Pair {
    if z.0.is_nan() && z.1 == 0.0 { z } else { spiral(f64::sinh, f64::cosh, z) }
}

pub fn tanh((x, y): Pair) -> Pair {
    if x.is_infinite() && !y.is_finite() {
        (x.signum(), 0.0)
    } else if x.is_nan() && y == 0.0 {
        (x, y)
    } else if x == 0.0 && !y.is_finite() {
        (x, NAN)
    } else if x.abs() > LARGE_EXPONENT && y.is_finite() {
        (x.signum(), 4.0 * y.sin() * y.cos() * (-2.0 * x.abs()).exp())
    } else {
        let (along, across, secant) = (x.tanh(), y.tan(), 1.0 / x.cosh());
        let divisor = 1.0 + (along * across) * (along * across);
        (along * (1.0 + across * across) / divisor, across / divisor * secant * secant)
    }
}

/// `log(2 * abs(z))`, if `z` is so far out that the inverse functions come to that.
fn far_out((x, y): Pair) -> Option<f64> {
    (x.abs() > LARGE || y.abs() > LARGE).then(|| (x / 2.0).hypot(y / 2.0).ln() + 2.0 * LN_2)
}

pub fn acos(z @ (x, y): Pair) -> Pair {
    if let Some(size) = far_out(z) {
        return (y.abs().atan2(x), if y.is_nan() { size } else { size.copysign(-y) });
    } else if x == 0.0 && y.is_nan() {
        return (FRAC_PI_2, NAN);
    }
    let (below, above) = (sqrt((1.0 - x, -y)), sqrt((1.0 + x, y)));
    (2.0 * below.0.atan2(above.0), libm::asinh(above.0 * below.1 - above.1 * below.0))
}

pub fn acosh(z @ (x, y): Pair) -> Pair {
    if let Some(size) = far_out(z) {
        return (size, y.atan2(x));
    } else if x == 0.0 && y.is_nan() {
        return (NAN, FRAC_PI_2);
    }
    let (below, above) = (sqrt((x - 1.0, y)), sqrt((x + 1.0, y)));
    (libm::asinh(below.0 * above.0 + below.1 * above.1), 2.0 * below.1.atan2(above.0))
}

pub fn asinh(z @ (x, y): Pair) -> Pair {
    if let Some(size) = far_out(z) {
        return (if x.is_nan() { size } else { size.copysign(x) }, y.atan2(x.abs()));
    } else if x.is_nan() && y == 0.0 {
        return z;
    }
    let (above, below) = (sqrt((1.0 + y, -x)), sqrt((1.0 - y, x)));
    (libm::asinh(above.0 * below.1 - below.0 * above.1), y.atan2(above.0 * below.0 - above.1 * below.1))
}

pub fn atanh((x, y): Pair) -> Pair {
    let height = y.abs();
    if x < 0.0 {
        let (real, imag) = atanh((-x, -y));
        (-real, -imag)
    } else if x.is_infinite() || y.is_infinite() {
        (
            if x.is_nan() { 0.0 } else { 0f64.copysign(x) },
            if y.is_nan() { NAN } else { FRAC_PI_2.copysign(y) },
        )
    } else if x.is_nan() || y.is_nan() {
        (if x == 0.0 { x } else { NAN }, NAN)
    } else if x > LARGE.sqrt() || height > LARGE.sqrt() {
        let half = (x / 2.0).hypot(y / 2.0);
        (x / 4.0 / half / half, FRAC_PI_2.copysign(y))
    } else if x == 1.0 && height < f64::MIN_POSITIVE.sqrt() {
        (-(height.sqrt() / height.hypot(2.0).sqrt()).ln(), (2f64.atan2(-height) / 2.0).copysign(y))
    } else {
        let real = (4.0 * x / ((1.0 - x) * (1.0 - x) + height * height)).ln_1p() / 4.0;
        (real, -(-2.0 * y).atan2((1.0 - x) * (1.0 + x) - height * height) / 2.0)
    }
}
