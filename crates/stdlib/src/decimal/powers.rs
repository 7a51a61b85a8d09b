//! Exponentials, logarithms and powers.

use vm_runtime::Result;
use vm_runtime::types::numbers::int::{IBig, Integer, big};

use super::fixed_point::FixedPoint;
use super::natural::Natural;
use super::number::{Number, VAST_EXPONENT};
use super::rounding::{Calculation, MAX_PREC, Rounding, Settings};
use super::signals::{INEXACT, ROUNDED};

/// A number with more digits than this before its point is beyond any context's exponents.
const VAST: i64 = 24;
/// Places that absorb the errors of a series, and a product with any exponent.
const GUARD_BITS: usize = 128;

impl Calculation<'_> {
    /// Estimates ever more closely until the rounding is certain. An estimate is a value and a power of ten, and `size`
    /// is the operands' number of digits.
    fn settle(
        &self,
        size: i64,
        rounding: Rounding,
        estimate: &dyn Fn(&FixedPoint) -> Result<(IBig, IBig)>,
    ) -> Result<Number> {
        let (vm, mut places) = (self.vm, self.precision + 8);
        if places > MAX_PREC {
            return self.invalid();
        }
        loop {
            let unit = Natural::ten(vm, places)?;
            let fixed = FixedPoint::new(vm, unit.bits() as usize + GUARD_BITS)?;
            let (value, exponent) = estimate(&fixed)?;
            let digits = Natural::new(vm, fixed.product(&value, &unit.widen())?)?;
            let spare = digits.digits() - self.precision - 1;
            if spare > 2 {
                let (kept, rest) = digits.plus(vm, &2.into())?.split(vm, spare)?;
                let is_clear = rest.clamped() > 4;
                // A power that is still on the boundary after so many places counts as exact, as 4 ** 0.5 is.
                if is_clear || places / 3 > self.precision + size + VAST {
                    let exponent = Integer::from(&exponent).clamped().clamp(-VAST_EXPONENT, VAST_EXPONENT);
                    let digits = kept.with_sticky_digit(vm, is_clear)?;
                    let result =
                        Number::finite(big::is_negative(&value), digits, exponent - places + spare - 1);
                    return self.round(result, rounding, INEXACT | ROUNDED);
                }
            }
            places *= 2;
        }
    }

    fn beside_one(&self, is_below: bool, rounding: Rounding) -> Result<Number> {
        let (vm, places) = (self.vm, self.precision + 2);
        let one = Natural::ten(vm, places)?;
        let digits = if is_below { one.distance(vm, &Natural::ONE)? } else { one.plus(vm, &Natural::ONE)? };
        self.round(Number::finite(false, digits, -places), rounding, 0)
    }

    fn out_of_range(&self, is_negative: bool, is_tiny: bool, rounding: Rounding) -> Result<Number> {
        let exponent = if is_tiny { -VAST_EXPONENT } else { VAST_EXPONENT };
        self.round(Number::finite(is_negative, Natural::ONE, exponent), rounding, 0)
    }

    pub fn exp(&self, a: &Number) -> Result<Number> {
        if !a.is_finite() {
            self.nan_among(&[a])
                .unwrap_or_else(|| Ok(if a.is_negative { Number::zero(false) } else { a.clone() }))
        } else if a.is_zero() {
            Ok(Number::ONE)
        } else if a.adjusted() > VAST {
            self.out_of_range(false, a.is_negative, Rounding::HalfEven)
        } else if a.adjusted() < -self.precision - 2 {
            self.beside_one(a.is_negative, Rounding::HalfEven)
        } else {
            let estimate = |fixed: &FixedPoint| fixed.exponential(&fixed.times_decimal(&fixed.one(), a)?);
            self.settle(a.coefficient.digits(), Rounding::HalfEven, &estimate)
        }
    }

    fn logarithm(&self, a: &Number, is_common: bool) -> Result<Number> {
        if let Some(nan) = self.nan_among(&[a]) {
            return nan;
        } else if a.is_zero() {
            return Ok(Number::infinity(true));
        } else if a.is_negative {
            return self.invalid();
        } else if a.is_infinite() {
            return Ok(a.clone());
        }
        let size = a.coefficient.digits();
        let is_power_of_ten = a.coefficient.order(self.vm, &Natural::ten(self.vm, size - 1)?)?.is_eq();
        if is_power_of_ten && is_common {
            return self.round(a.adjusted().into(), Rounding::HalfEven, 0);
        } else if is_power_of_ten && a.adjusted() == 0 {
            return Ok(Number::zero(false));
        }
        self.settle(size, Rounding::HalfEven, &|fixed| {
            let log = fixed.log(a)?;
            Ok((if is_common { fixed.quotient(&log, &fixed.log_ten()?)? } else { log }, IBig::ZERO))
        })
    }

    pub fn ln(&self, a: &Number) -> Result<Number> {
        self.logarithm(a, false)
    }

    pub fn log10(&self, a: &Number) -> Result<Number> {
        self.logarithm(a, true)
    }

    /// By repeated squaring, with enough extra digits that the errors stay below the last one.
    fn whole_power(&self, a: &Number, count: u128, is_inverse: bool) -> Result<Number> {
        let precision = self.precision + Natural::from(count).digits() + 2 + i64::from(is_inverse);
        let settings = Settings { precision, rounding: Rounding::HalfEven, clamp: false, ..**self };
        let wide = Calculation::new(self.vm, settings);
        let base = if is_inverse { wide.divide(&Number::ONE, a)? } else { a.clone() };
        let mut result = base.clone();
        for bit in (0..count.ilog2()).rev() {
            result = wide.multiply(&result, &result)?;
            if count >> bit & 1 == 1 {
                result = wide.multiply(&result, &base)?;
            }
        }
        if result.is_infinite() || result.is_zero() {
            return self.out_of_range(result.is_negative, result.is_zero(), self.rounding);
        }
        self.round(result, self.rounding, wide.signals.get())
    }

    pub fn power(&self, a: &Number, b: &Number) -> Result<Number> {
        if let Some(nan) = self.nan_among(&[a, b]) {
            return nan;
        } else if b.is_zero() {
            return if a.is_zero() { self.invalid() } else { Ok(Number::ONE) };
        }
        let (vm, is_whole) = (self.vm, b.is_integral(self.vm)?);
        if a.is_negative && !is_whole && !a.is_zero() {
            return self.invalid();
        }
        let is_negative =
            a.is_negative && is_whole && b.exponent <= 0 && b.rescaled(vm, 0, Rounding::Down)?.0.is_odd();
        let side = a.order_by_size(vm, &Number::ONE)?;
        let (shrinks, size) = (side.is_lt() != b.is_negative, a.coefficient.digits());
        if side.is_eq() {
            return self.power_of_one(is_negative, -a.exponent, b, is_whole);
        } else if !a.is_finite() || !b.is_finite() || a.is_zero() {
            return Ok(if shrinks { Number::zero(is_negative) } else { Number::infinity(is_negative) });
        } else if b.adjusted() > VAST + size {
            return self.out_of_range(is_negative, shrinks, self.rounding);
        } else if b.adjusted() < -self.precision - VAST {
            return self.beside_one(shrinks, self.rounding);
        } else if is_whole && let Some(count) = b.rescaled(vm, 0, Rounding::Down)?.0.small() {
            return self.whole_power(a, count, b.is_negative);
        }
        let extra = 4 * b.adjusted().max(0) as usize;
        self.settle(size + b.coefficient.digits(), self.rounding, &|fixed| {
            let log = FixedPoint::new(vm, fixed.bits + extra)?.log(a)?;
            let (value, exponent) = fixed.exponential(&(fixed.times_decimal(&log, b)? >> extra))?;
            Ok((if is_negative { -value } else { value }, exponent))
        })
    }

    /// For a base of one that is written with `zeros` after its point.
    fn power_of_one(&self, is_negative: bool, zeros: i64, b: &Number, is_whole: bool) -> Result<Number> {
        let wanted = match is_whole {
            false => self.precision,
            true if b.is_negative || zeros == 0 => 0,
            true if b.adjusted() > VAST => self.precision,
            true => b.rescaled(self.vm, 0, Rounding::Down)?.0.clamped().saturating_mul(zeros),
        };
        let places = wanted.min(self.precision);
        let one = Number::finite(is_negative, Natural::ten(self.vm, places)?, -places);
        self.round(one, self.rounding, if is_whole { 0 } else { INEXACT })
    }

    /// `a ** b % c` for whole numbers, exactly.
    pub fn modular_power(&self, a: &Number, b: &Number, c: &Number) -> Result<Number> {
        if let Some(nan) = self.nan_among(&[a, b, c]) {
            return nan;
        }
        let vm = self.vm;
        if !(a.is_integral(vm)? && b.is_integral(vm)? && c.is_integral(vm)?)
            || c.is_zero()
            || c.adjusted() >= self.precision
            || if b.is_zero() { a.is_zero() } else { b.is_negative }
        {
            return self.invalid();
        }
        // Positive exponents are applied modulo `c`, since they may be vast.
        let digits_of = |it: &Number| it.rescaled(vm, it.exponent.max(0), Rounding::Down).map(|both| both.0);
        let modulus = c.copy_abs().to_int(vm, Rounding::Down)?;
        let raised = |base: &Natural, count: &Natural| {
            let [base, count] = [base, count].map(|it| vm.big_int(it.widen().into_owned()));
            let result = vm.call_method(&base?, "__pow__", [&count?, &modulus])?;
            Natural::of(vm, result.as_integer().unwrap_or(Integer::Small(0)))
        };
        let (ten, count) = (Natural::from(10), digits_of(b)?);
        let base = digits_of(a)?.times(vm, &raised(&ten, &(a.exponent.max(0) as u128).into())?)?;
        let mut result = raised(&base, &count)?;
        for _ in 0..b.exponent {
            if result.clamped() <= 1 {
                break;
            }
            vm.charge(1)?;
            result = raised(&result, &ten)?;
        }
        Ok(Number::finite(a.is_negative && count.is_odd() && b.exponent <= 0, result, 0))
    }
}
