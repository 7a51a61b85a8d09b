//! Exact dealings between integers and floats.

use std::cmp::Ordering;

use super::big::{self, bits};
use super::{IBig, Integer};
use crate::types::numbers::float::{compose, decompose};
use crate::{Result, Value, Vm, raise};

/// Every integer up to this magnitude is a float.
const EXACT_LIMIT: u64 = 1 << f64::MANTISSA_DIGITS;

impl Integer<'_> {
    /// The nearest float, which may be infinite.
    #[inline]
    pub fn nearest_float(self) -> f64 {
        match self {
            Self::Small(small) => small as f64,
            Self::Big(big) => big.to_f64().value(),
        }
    }

    #[inline]
    pub fn to_f64(self, vm: &Vm) -> Result<f64> {
        match self.nearest_float() {
            float if float.is_finite() => Ok(float),
            _ => raise!(vm, OVERFLOW_ERROR, "int too large to convert to float"),
        }
    }

    /// Compares without rounding either side. `None` for NaN.
    pub fn order_with_float(self, float: f64) -> Option<Ordering> {
        // Rounding keeps the order, so only a tie needs a closer look.
        match (self.nearest_float().partial_cmp(&float)?, self) {
            (Ordering::Equal, Self::Small(small)) => Some(i128::from(small).cmp(&(float as i128))),
            (Ordering::Equal, Self::Big(_)) if float.is_infinite() => 0.0.partial_cmp(&float),
            (Ordering::Equal, Self::Big(big)) => Some(big.cmp(&whole_part(float))),
            (order, _) => Some(order),
        }
    }
}

/// `int(value)`, which rounds towards zero.
#[inline]
pub fn int_from_float(vm: &Vm, value: f64) -> Result<Value> {
    if value.abs() < i64::MAX as f64 {
        vm.int(value as i64)
    } else if value.is_nan() {
        raise!(vm, VALUE_ERROR, "cannot convert float NaN to integer")
    } else if value.is_infinite() {
        raise!(vm, OVERFLOW_ERROR, "cannot convert float infinity to integer")
    } else {
        vm.big_int(whole_part(value))
    }
}

/// A finite float, rounded towards zero.
pub fn whole_part(value: f64) -> IBig {
    let (mantissa, exponent) = decompose(value.trunc());
    let (mantissa, shift) = (IBig::from(mantissa), exponent.unsigned_abs() as usize);
    let magnitude = if exponent < 0 { mantissa >> shift } else { mantissa << shift };
    if value < 0.0 { -magnitude } else { magnitude }
}

/// The float nearest to the exact quotient, for a divisor that is not zero.
pub(super) fn divide(vm: &Vm, dividend: Integer, divisor: Integer) -> Result<f64> {
    if dividend.clamped().unsigned_abs().max(divisor.clamped().unsigned_abs()) <= EXACT_LIMIT {
        return Ok(dividend.clamped() as f64 / divisor.clamped() as f64);
    }
    let sign = if dividend.is_negative() == divisor.is_negative() { 1.0 } else { -1.0 };
    let (dividend, divisor) = (dividend.widen(), divisor.widen());
    // Scaled so that the quotient has about 60 bits, the last of which records any remainder.
    let exponent = bits(&dividend) as i64 - bits(&divisor) as i64 - 60;
    let shift = exponent.unsigned_abs() as usize;
    let (quotient, remainder) = if exponent < 0 {
        big::div_rem(vm, &big::shift_left(vm, &dividend, shift)?, &divisor)?
    } else {
        big::div_rem(vm, &dividend, &big::shift_left(vm, &divisor, shift)?)?
    };
    let mantissa = Integer::from(&quotient).clamped().unsigned_abs() | u64::from(!remainder.is_zero());
    match compose(mantissa, exponent) {
        magnitude if magnitude.is_finite() => Ok(sign * magnitude),
        _ => raise!(vm, OVERFLOW_ERROR, "integer division result too large for a float"),
    }
}
