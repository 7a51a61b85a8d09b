//! Comparisons, neighbours and classes of numbers, and operations on their digits.

use std::cmp::Ordering;

use vm_runtime::{Buf, Result};

use super::arithmetic::count_within;
use super::natural::Natural;
use super::number::{Kind, Number};
use super::rounding::{Calculation, Rounding, Settings};
use super::signals::{CLAMPED, INEXACT, INVALID, OVERFLOW, ROUNDED, SUBNORMAL, UNDERFLOW};

fn as_number(order: Ordering) -> Number {
    (order as i64).into()
}

impl Calculation<'_> {
    pub fn compare(&self, a: &Number, b: &Number) -> Result<Number> {
        self.nan_among(&[a, b]).unwrap_or_else(|| a.order(self.vm, b).map(as_number))
    }

    pub fn compare_signal(&self, a: &Number, b: &Number) -> Result<Number> {
        if a.is_nan() || b.is_nan() {
            self.signal(INVALID);
        }
        self.compare(a, b)
    }

    pub fn compare_total(&self, a: &Number, b: &Number) -> Result<Number> {
        a.total_order(self.vm, b).map(as_number)
    }

    pub fn compare_total_mag(&self, a: &Number, b: &Number) -> Result<Number> {
        self.compare_total(&a.copy_abs(), &b.copy_abs())
    }

    pub fn copy_sign(&self, a: &Number, b: &Number) -> Result<Number> {
        Ok(a.with_sign(b.is_negative))
    }

    pub fn same_quantum(&self, a: &Number, b: &Number) -> Result<bool> {
        Ok((a.kind == b.kind && a.exponent == b.exponent) || (a.is_nan() && b.is_nan()))
    }

    fn extreme(&self, a: &Number, b: &Number, wanted: Ordering, by_size: bool) -> Result<Number> {
        if a.is_nan() != b.is_nan() && (a.is_qnan() || b.is_qnan()) {
            return self.fitted(if a.is_nan() { b } else { a });
        }
        self.nan_among(&[a, b]).unwrap_or_else(|| {
            let lead = if by_size { a.order_by_size(self.vm, b)? } else { Ordering::Equal };
            self.fitted(if lead.then(a.total_order(self.vm, b)?) == wanted { a } else { b })
        })
    }

    pub fn max(&self, a: &Number, b: &Number) -> Result<Number> {
        self.extreme(a, b, Ordering::Greater, false)
    }

    pub fn min(&self, a: &Number, b: &Number) -> Result<Number> {
        self.extreme(a, b, Ordering::Less, false)
    }

    pub fn max_mag(&self, a: &Number, b: &Number) -> Result<Number> {
        self.extreme(a, b, Ordering::Greater, true)
    }

    pub fn min_mag(&self, a: &Number, b: &Number) -> Result<Number> {
        self.extreme(a, b, Ordering::Less, true)
    }

    fn neighbour(&self, a: &Number, is_below: bool) -> Result<Number> {
        if !a.is_finite() {
            let inward =
                || if a.is_negative == is_below { Ok(a.clone()) } else { self.largest(a.is_negative) };
            return self.nan_among(&[a]).unwrap_or_else(inward);
        }
        let rounding = if is_below { Rounding::Floor } else { Rounding::Ceiling };
        let quiet = Calculation::new(self.vm, Settings { rounding, ..**self });
        let rounded = quiet.fitted(a)?;
        if quiet.signals.get() & INEXACT != 0 {
            return Ok(rounded);
        }
        quiet.add(a, &Number::finite(is_below, Natural::ONE, self.etiny() - 1))
    }

    pub fn next_plus(&self, a: &Number) -> Result<Number> {
        self.neighbour(a, false)
    }

    pub fn next_minus(&self, a: &Number) -> Result<Number> {
        self.neighbour(a, true)
    }

    pub fn next_toward(&self, a: &Number, b: &Number) -> Result<Number> {
        if let Some(nan) = self.nan_among(&[a, b]) {
            return nan;
        }
        let side = a.order(self.vm, b)?;
        if side.is_eq() {
            return self.copy_sign(a, b);
        }
        let result = self.neighbour(a, side.is_gt())?;
        if result.is_infinite() {
            self.signal(OVERFLOW | INEXACT | ROUNDED);
        } else if result.adjusted() < self.emin {
            self.signal(
                UNDERFLOW | SUBNORMAL | INEXACT | ROUNDED | if result.is_zero() { CLAMPED } else { 0 },
            );
        }
        Ok(result)
    }

    pub fn is_normal(&self, a: &Number) -> Result<bool> {
        Ok(a.is_finite() && !a.is_zero() && a.adjusted() >= self.emin)
    }

    #[inline]
    pub fn is_subnormal(&self, a: &Number) -> Result<bool> {
        Ok(a.exponent < self.emin && !a.is_zero() && a.adjusted() < self.emin)
    }

    pub fn number_class(&self, a: &Number) -> Result<String> {
        let name = match a.kind {
            Kind::Quiet => return Ok("NaN".into()),
            Kind::Signaling => return Ok("sNaN".into()),
            Kind::Infinite => "Infinity",
            Kind::Finite if a.is_zero() => "Zero",
            Kind::Finite if self.is_subnormal(a)? => "Subnormal",
            Kind::Finite => "Normal",
        };
        Ok(format!("{}{name}", if a.is_negative { '-' } else { '+' }))
    }

    /// Combines, digit by digit, two numbers that are made of zeros and ones.
    fn logical(&self, a: &Number, b: &Number, combine: fn(u8, u8) -> u8) -> Result<Number> {
        let (vm, width) = (self.vm, a.coefficient.digits().max(b.coefficient.digits()));
        let mut digits = Buf::new();
        for operand in [a, b] {
            if operand.is_negative || operand.exponent != 0 || !operand.is_finite() {
                return self.invalid();
            }
            operand.coefficient.write(vm, &mut digits, width)?;
        }
        if digits.iter().any(|&digit| digit > b'1') {
            return self.invalid();
        }
        let (left, right) = digits.split_at_mut(width as usize);
        left.iter_mut().zip(right).for_each(|(left, right)| *left = b'0' | combine(*left, *right));
        let kept = &left[(width - self.precision).max(0) as usize..];
        Ok(Number::finite(false, Natural::from_digits(vm, kept, &[])?, 0))
    }

    pub fn logical_and(&self, a: &Number, b: &Number) -> Result<Number> {
        self.logical(a, b, |left, right| left & right)
    }

    pub fn logical_or(&self, a: &Number, b: &Number) -> Result<Number> {
        self.logical(a, b, |left, right| left | right)
    }

    pub fn logical_xor(&self, a: &Number, b: &Number) -> Result<Number> {
        self.logical(a, b, |left, right| left ^ right)
    }

    pub fn logical_invert(&self, a: &Number) -> Result<Number> {
        let ones = Natural::ten(self.vm, self.precision)?.div_rem(self.vm, &9.into())?.0;
        self.logical_xor(a, &Number::finite(false, ones, 0))
    }

    /// Moves the digits to the left within the precision, or to the right for a negative count.
    fn moved(&self, a: &Number, b: &Number, wraps: bool) -> Result<Number> {
        if let Some(nan) = self.nan_among(&[a, b]) {
            return nan;
        }
        let (vm, Some(count)) = (self.vm, count_within(b, self.precision)) else { return self.invalid() };
        let leftward = if count < 0 { self.precision + count } else { count };
        let (high, low) = a.coefficient.split(vm, self.precision)?.1.split(vm, self.precision - leftward)?;
        let coefficient = match (wraps, count < 0) {
            (true, _) => low.scaled(vm, leftward)?.plus(vm, &high)?,
            (false, true) => high,
            (false, false) => low.scaled(vm, leftward)?,
        };
        Ok(Number { coefficient, ..*a })
    }

    pub fn rotate(&self, a: &Number, b: &Number) -> Result<Number> {
        self.moved(a, b, true)
    }

    pub fn shift(&self, a: &Number, b: &Number) -> Result<Number> {
        self.moved(a, b, false)
    }
}
