//! The operators of `float`, and the binary form of one.

use super::{FLOAT, Float};
use crate::exceptions::OVERFLOW_ERROR;
use crate::types::numbers::complex::Complex;
use crate::types::numbers::int::{self, HASH_MODULUS, IBig, Integer};
use crate::types::numbers::number::operators;
use crate::{CompareOp, FromValue, IntoValue, Result, Value, Vm, raise};

impl FromValue<'_> for Float {
    const EXPECTED: &'static str = "float";

    #[inline(always)]
    fn from_value(_: &Vm, value: &Value) -> Result<Option<Self>> {
        Ok(value.as_float().map(Self))
    }
}

/// An operand: a float or an integer.
pub(crate) struct Real(pub f64);

impl From<Float> for Real {
    fn from(float: Float) -> Self {
        Self(float.0)
    }
}

impl FromValue<'_> for Real {
    const EXPECTED: &'static str = "float";

    #[inline(always)]
    fn from_value(vm: &Vm, value: &Value) -> Result<Option<Self>> {
        match value.as_float() {
            Some(float) => Ok(Some(Self(float))),
            None => value.as_integer().map(|integer| integer.to_f64(vm).map(Self)).transpose(),
        }
    }
}

operators! {
    OPERATORS for FLOAT: Float, Real,
    __add__ __radd__ add,
    __sub__ __rsub__ subtract,
    __mul__ __rmul__ multiply,
    __truediv__ __rtruediv__ divide,
    __floordiv__ __rfloordiv__ quotient,
    __mod__ __rmod__ remainder,
    __divmod__ __rdivmod__ div_mod,
}

crate::comparisons!(Order(Float, &Value), compare; COMPARISONS for FLOAT);

fn compare(_: &Vm, op: CompareOp, left: Float, right: &Value) -> Value {
    match (right.as_float(), right.as_integer()) {
        (Some(right), _) => op.holds(left.0.partial_cmp(&right)).into(),
        (_, Some(right)) => op.swapped().holds(right.order_with_float(left.0)).into(),
        _ => Value::NOT_IMPLEMENTED,
    }
}

fn add(_: &Vm, left: Real, right: Real) -> f64 {
    left.0 + right.0
}

fn subtract(_: &Vm, left: Real, right: Real) -> f64 {
    left.0 - right.0
}

fn multiply(_: &Vm, left: Real, right: Real) -> f64 {
    left.0 * right.0
}

fn divisor(vm: &Vm, operand: Real) -> Result<f64> {
    if operand.0 == 0.0 {
        raise!(vm, ZERO_DIVISION_ERROR, "division by zero");
    }
    Ok(operand.0)
}

fn divide(vm: &Vm, left: Real, right: Real) -> Result<f64> {
    Ok(left.0 / divisor(vm, right)?)
}

fn quotient(vm: &Vm, left: Real, right: Real) -> Result<f64> {
    Ok(floor_div(left.0, divisor(vm, right)?))
}

fn remainder(vm: &Vm, left: Real, right: Real) -> Result<f64> {
    Ok(modulo(left.0, divisor(vm, right)?))
}

fn div_mod(vm: &Vm, left: Real, right: Real) -> Result<(f64, f64)> {
    divisor(vm, right).map(|right| (floor_div(left.0, right), modulo(left.0, right)))
}

/// `left % right`, which has the sign of `right`. That must not be zero.
#[inline]
pub fn modulo(left: f64, right: f64) -> f64 {
    match left % right {
        0.0 => 0f64.copysign(right),
        rest if (rest < 0.0) != (right < 0.0) => rest + right,
        rest => rest,
    }
}

/// `left // right`, for a `right` that is not zero.
pub fn floor_div(left: f64, right: f64) -> f64 {
    let rest = left % right;
    let borrows = rest != 0.0 && (rest < 0.0) != (right < 0.0);
    // This is a whole number but for rounding error.
    let estimate = (left - rest) / right - f64::from(u8::from(borrows));
    match estimate.floor() {
        _ if estimate == 0.0 => 0f64.copysign(left / right),
        floor if estimate - floor > 0.5 => floor + 1.0,
        floor => floor,
    }
}

/// `base ** exponent`, which is complex for a fractional power of a negative number.
pub fn power(vm: &Vm, base: f64, exponent: f64) -> Result<Value> {
    let result = base.powf(exponent);
    if result.is_finite() || !base.is_finite() || !exponent.is_finite() {
        vm.float(result)
    } else if base == 0.0 {
        raise!(vm, ZERO_DIVISION_ERROR, "zero to a negative power")
    } else if result.is_nan() {
        Complex::from(base).power(vm, exponent.into()).into_value(vm)
    } else {
        Err(vm.error_from(&OVERFLOW_ERROR, (34, "Numerical result out of range")))
    }
}

/// The float nearest to `value` rounded to that many decimal places; ties go to the even digit.
pub(super) fn round(vm: &Vm, value: f64, places: i64) -> Result<f64> {
    if !value.is_finite() || places > 323 {
        return Ok(value);
    }
    if let 0..=18 = places {
        // Away from a tie, the error of scaling cannot change the digits.
        let scale = 10u64.pow(places as u32) as f64;
        let scaled = value * scale;
        if scaled.abs() < 1e12 && (scaled - scaled.round()).abs() < 0.499 {
            return Ok(scaled.round() / scale);
        }
    }
    if let Ok(places) = usize::try_from(places) {
        return Ok(format!("{value:.places$}").parse().unwrap_or(value));
    }
    // Counted in halves, so that any fraction can stand as one and break a tie.
    let halves = (int::whole_part(value.abs()) << 1) + u8::from(value.fract() != 0.0);
    let unit = IBig::from(10).pow(places.unsigned_abs().min(309) as usize) << 1;
    let rounded = Integer::from(&(int::round_to_multiple(vm, &halves, &unit)? >> 1)).nearest_float();
    if rounded.is_infinite() {
        raise!(vm, OVERFLOW_ERROR, "rounded value too large to represent");
    }
    Ok(rounded.copysign(value))
}

/// The magnitude of a finite float, as `mantissa * 2**exponent`.
pub fn decompose(value: f64) -> (u64, i32) {
    let fraction = value.to_bits() & ((1 << 52) - 1);
    match (value.to_bits() >> 52 & 0x7FF) as i32 {
        0 => (fraction, -1074),
        biased => (fraction | 1 << 52, biased - 1075),
    }
}

/// The float nearest to `mantissa * 2**exponent`, rounded only once even if it is subnormal.
pub fn compose(mantissa: u64, exponent: i64) -> f64 {
    let exponent = exponent.clamp(-1200, 1200) as i32;
    let excess = (11 - mantissa.leading_zeros() as i32).max(-1074 - exponent).max(0);
    let (wide, unit) = (u128::from(mantissa), 1u128 << excess);
    let (kept, dropped) = (wide >> excess, wide % unit);
    let rounds_up = 2 * dropped + (kept & 1) > unit;
    libm::scalbn((kept as u64 + u64::from(rounds_up)) as f64, exponent + excess)
}

/// The value modulo `HASH_MODULUS`. NaN hashes by the identity of its `holder`.
pub fn hash(vm: &Vm, value: f64, holder: &Value) -> i64 {
    if value.is_nan() {
        return vm.identity_hash(holder);
    }
    let (mantissa, exponent) = if value.is_infinite() { (314_159, 0) } else { decompose(value) };
    // 2**61 is congruent to 1, so multiplying by a power of two rotates 61 bits.
    let turn = exponent.rem_euclid(61);
    let residue = (mantissa << turn | mantissa >> (61 - turn)) as i64 & HASH_MODULUS;
    int::hash_i64(if value < 0.0 { -residue } else { residue })
}
