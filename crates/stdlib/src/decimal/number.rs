//! A decimal number, and what can be said of it without a context.

use std::cmp::Ordering;

use vm_runtime::types::numbers::float::decompose;
use vm_runtime::types::numbers::int::{HASH_MODULUS, IBig, Integer, big, hash_i64};
use vm_runtime::{Result, Trace, Value, Vm};

use super::natural::Natural;
use super::rounding::Rounding;

/// Beyond every context's exponents, yet far enough from the end of an `i64` for sums of exponents.
pub const VAST_EXPONENT: i64 = 4_000_000_000_000_000_000;

/// In the order of `compare_total`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Finite,
    Infinite,
    Signaling,
    Quiet,
}

/// The payload of a `Decimal`. A NaN's coefficient is its diagnostic, and only a finite number has an exponent.
#[derive(Clone, Trace)]
pub struct Number {
    pub coefficient: Natural,
    pub exponent: i64,
    pub is_negative: bool,
    #[untraced]
    pub kind: Kind,
}

impl From<i64> for Number {
    fn from(value: i64) -> Self {
        Self::finite(value < 0, u128::from(value.unsigned_abs()).into(), 0)
    }
}

impl Number {
    pub const NAN: Self = Self::special(false, Kind::Quiet, Natural::ZERO);
    pub const ONE: Self = Self::finite(false, Natural::ONE, 0);

    #[inline(always)]
    pub const fn finite(is_negative: bool, coefficient: Natural, exponent: i64) -> Self {
        Self { coefficient, exponent, is_negative, kind: Kind::Finite }
    }

    pub const fn special(is_negative: bool, kind: Kind, coefficient: Natural) -> Self {
        Self { coefficient, exponent: 0, is_negative, kind }
    }

    pub const fn zero(is_negative: bool) -> Self {
        Self::finite(is_negative, Natural::ZERO, 0)
    }

    pub const fn infinity(is_negative: bool) -> Self {
        Self::special(is_negative, Kind::Infinite, Natural::ZERO)
    }

    #[inline]
    pub fn of_integer(vm: &Vm, integer: Integer) -> Result<Self> {
        Ok(Self::finite(integer.is_negative(), Natural::of(vm, integer)?, 0))
    }

    pub fn of_float(vm: &Vm, float: f64) -> Result<Self> {
        let is_negative = float.is_sign_negative();
        if !float.is_finite() {
            return Ok(if float.is_nan() { Self::NAN } else { Self::infinity(is_negative) });
        } else if float == 0.0 {
            return Ok(Self::zero(is_negative));
        }
        let (mantissa, twos) = decompose(float);
        let (odd, twos) =
            (IBig::from(mantissa >> mantissa.trailing_zeros()), twos + mantissa.trailing_zeros() as i32);
        let factor = big::power(vm, &IBig::from(if twos < 0 { 5 } else { 2 }), twos.unsigned_abs() as usize)?;
        Ok(Self::finite(is_negative, Natural::new(vm, odd * factor)?, twos.min(0).into()))
    }

    #[inline(always)]
    pub fn is_finite(&self) -> bool {
        self.kind == Kind::Finite
    }

    pub fn is_infinite(&self) -> bool {
        self.kind == Kind::Infinite
    }

    #[inline(always)]
    pub fn is_nan(&self) -> bool {
        self.kind >= Kind::Signaling
    }

    pub fn is_qnan(&self) -> bool {
        self.kind == Kind::Quiet
    }

    pub fn is_snan(&self) -> bool {
        self.kind == Kind::Signaling
    }

    pub fn is_signed(&self) -> bool {
        self.is_negative
    }

    #[inline(always)]
    pub fn is_zero(&self) -> bool {
        self.is_finite() && self.coefficient.is_zero()
    }

    pub fn with_sign(&self, is_negative: bool) -> Self {
        Self { is_negative, ..self.clone() }
    }

    pub fn copy_abs(&self) -> Self {
        self.with_sign(false)
    }

    pub fn copy_negate(&self) -> Self {
        self.with_sign(!self.is_negative)
    }

    /// The exponent of the leading digit.
    #[inline]
    pub fn adjusted(&self) -> i64 {
        if self.is_finite() { self.exponent + self.coefficient.digits() - 1 } else { 0 }
    }

    pub fn is_integral(&self, vm: &Vm) -> Result<bool> {
        Ok(self.is_finite()
            && (self.exponent >= 0 || self.coefficient.split(vm, -self.exponent)?.1.is_zero()))
    }

    /// The coefficient that it has once it is rounded to `exponent`, and the signals that this deserves.
    #[inline]
    pub fn rescaled(&self, vm: &Vm, exponent: i64, rounding: Rounding) -> Result<(Natural, u16)> {
        rounding.drop_digits(vm, self.is_negative, &self.coefficient, exponent - self.exponent)
    }

    pub fn to_int(&self, vm: &Vm, rounding: Rounding) -> Result<Value> {
        let size = self.rescaled(vm, 0, rounding)?.0.widen().into_owned();
        vm.big_int(if self.is_negative { -size } else { size })
    }

    /// The nearest float to a finite number.
    pub fn to_float(&self, vm: &Vm) -> Result<f64> {
        let size = if let (Some(exact @ ..0x20_0000_0000_0000), -22..=0) =
            (self.coefficient.small(), self.exponent)
        {
            // Both are exact as floats, so there is only one rounding.
            exact as f64 / 10u128.pow(-self.exponent as u32) as f64
        } else {
            // No halfway point between floats has 800 digits, and this way of rounding never lands on one.
            let exponent = self.exponent.max(self.adjusted() - 800);
            let digits = self.rescaled(vm, exponent, Rounding::ZeroFiveUp)?.0;
            format!("{}e{}", digits.widen(), exponent.clamp(-2000, 2000)).parse().unwrap_or(f64::NAN)
        };
        Ok(if self.is_negative { -size } else { size })
    }

    /// What an equal `int`, `float` or `Fraction` hashes to, for a finite number.
    pub fn hash(&self, vm: &Vm) -> Result<i64> {
        const MODULUS: u128 = HASH_MODULUS as u128;
        const TENTH: u128 = (9 * MODULUS + 1) / 10;
        // The modulus is one less than a power of two, so the bits above that can be added to those below.
        let fold = |wide: u128| (wide & MODULUS) + (wide >> 61);
        let mut residue = match self.coefficient.small() {
            Some(small) => fold(fold(small)),
            None => Integer::from(&*self.coefficient.widen()).hash(vm)? as u128,
        };
        let (mut factor, mut count) =
            (if self.exponent < 0 { TENTH } else { 10 }, self.exponent.unsigned_abs());
        while count > 0 {
            if count & 1 == 1 {
                residue = fold(fold(residue * factor));
            }
            (factor, count) = (fold(fold(factor * factor)), count / 2);
        }
        Ok(hash_i64(if self.is_negative { -(residue as i64) } else { residue as i64 }))
    }

    /// Neither is a NaN.
    #[inline]
    pub fn order(&self, vm: &Vm, other: &Self) -> Result<Ordering> {
        if self.is_negative == other.is_negative {
            let order = self.order_by_size(vm, other)?;
            return Ok(if self.is_negative { order.reverse() } else { order });
        }
        Ok(if self.is_zero() && other.is_zero() {
            Ordering::Equal
        } else {
            other.is_negative.cmp(&self.is_negative)
        })
    }

    /// Ignores the signs. Neither is a NaN.
    #[inline]
    pub fn order_by_size(&self, vm: &Vm, other: &Self) -> Result<Ordering> {
        let gap = self.exponent - other.exponent;
        if !self.is_finite() || !other.is_finite() {
            Ok(self.kind.cmp(&other.kind))
        } else if gap == 0 || self.is_zero() || other.is_zero() {
            self.coefficient.order(vm, &other.coefficient)
        } else if self.adjusted() != other.adjusted() {
            Ok(self.adjusted().cmp(&other.adjusted()))
        } else {
            self.coefficient.scaled(vm, gap.max(0))?.order(vm, &other.coefficient.scaled(vm, (-gap).max(0))?)
        }
    }

    /// Orders representations, so that any two that differ are unequal.
    pub fn total_order(&self, vm: &Vm, other: &Self) -> Result<Ordering> {
        if self.is_negative != other.is_negative {
            return Ok(other.is_negative.cmp(&self.is_negative));
        }
        let order = if self.is_finite() && other.is_finite() {
            self.order_by_size(vm, other)?.then(self.exponent.cmp(&other.exponent))
        } else {
            self.kind.cmp(&other.kind).then(self.coefficient.order(vm, &other.coefficient)?)
        };
        Ok(if self.is_negative { order.reverse() } else { order })
    }
}
