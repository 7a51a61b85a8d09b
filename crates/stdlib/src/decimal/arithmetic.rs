//! Sums, products, quotients and changes of exponent.

use vm_runtime::Result;
use vm_runtime::types::numbers::int::big;

use super::natural::Natural;
use super::number::Number;
use super::rounding::{Calculation, Rounding};
use super::signals::{BY_ZERO, CLAMPED, IMPOSSIBLE, INVALID, SUBNORMAL, UNDEFINED};

impl Calculation<'_> {
    #[inline]
    pub fn add(&self, a: &Number, b: &Number) -> Result<Number> {
        self.sum(a, b, b.is_negative)
    }

    #[inline]
    pub fn subtract(&self, a: &Number, b: &Number) -> Result<Number> {
        self.sum(a, b, !b.is_negative)
    }

    fn sum(&self, a: &Number, b: &Number, takes_away: bool) -> Result<Number> {
        if !a.is_finite() || !b.is_finite() {
            return self.nan_among(&[a, b]).unwrap_or_else(|| match (a.is_infinite(), b.is_infinite()) {
                (true, true) if a.is_negative != takes_away => self.invalid(),
                (true, _) => Ok(a.clone()),
                _ => Ok(Number::infinity(takes_away)),
            });
        }
        if a.exponent == b.exponent {
            return self.aligned_sum(
                (a.is_negative, &a.coefficient),
                (takes_away, &b.coefficient),
                a.exponent,
            );
        }
        let (first, second) = ((a.is_negative, a), (takes_away, b));
        let ((coarse_sign, coarse), (fine_sign, fine)) =
            if a.exponent > b.exponent { (first, second) } else { (second, first) };
        // Far below the last digit that can be kept, it only matters whether there is anything at all.
        let (floor, trace) = (coarse.exponent - self.precision - 2, u128::from(!fine.is_zero()).into());
        let is_negligible = fine.exponent < floor && fine.adjusted() < floor && !coarse.is_zero();
        let (low, exponent) =
            if is_negligible { (&trace, floor) } else { (&fine.coefficient, fine.exponent) };
        let high = coarse.coefficient.scaled(self.vm, coarse.exponent - exponent)?;
        self.aligned_sum((coarse_sign, &high), (fine_sign, low), exponent)
    }

    /// Each operand is whether it is negative, and its coefficient.
    #[inline(always)]
    fn aligned_sum(&self, a: (bool, &Natural), b: (bool, &Natural), exponent: i64) -> Result<Number> {
        if a.0 == b.0 {
            return self.fit(a.0, a.1.plus(self.vm, b.1)?, exponent);
        }
        let order = a.1.order(self.vm, b.1)?;
        let is_negative = if order.is_eq() { self.rounding == Rounding::Floor } else { a.0 == order.is_gt() };
        self.fit(is_negative, a.1.distance(self.vm, b.1)?, exponent)
    }

    pub fn plus(&self, a: &Number) -> Result<Number> {
        self.add(&Number::finite(false, Natural::ZERO, a.exponent), a)
    }

    pub fn minus(&self, a: &Number) -> Result<Number> {
        self.subtract(&Number::finite(false, Natural::ZERO, a.exponent), a)
    }

    pub fn abs(&self, a: &Number) -> Result<Number> {
        if a.is_negative { self.minus(a) } else { self.plus(a) }
    }

    pub fn multiply(&self, a: &Number, b: &Number) -> Result<Number> {
        let is_negative = a.is_negative != b.is_negative;
        if a.is_finite() && b.is_finite() {
            return self.fit(
                is_negative,
                a.coefficient.times(self.vm, &b.coefficient)?,
                a.exponent + b.exponent,
            );
        }
        self.nan_among(&[a, b]).unwrap_or_else(|| {
            if a.is_zero() || b.is_zero() { self.invalid() } else { Ok(Number::infinity(is_negative)) }
        })
    }

    pub fn fma(&self, a: &Number, b: &Number, c: &Number) -> Result<Number> {
        let product = if a.is_finite() && b.is_finite() {
            let coefficient = a.coefficient.times(self.vm, &b.coefficient)?;
            Number::finite(a.is_negative != b.is_negative, coefficient, a.exponent + b.exponent)
        } else {
            self.multiply(a, b)?
        };
        if self.signals.get() & INVALID == 0 { self.add(&product, c) } else { Ok(product) }
    }

    pub fn divide(&self, a: &Number, b: &Number) -> Result<Number> {
        let (vm, is_negative, ideal) = (self.vm, a.is_negative != b.is_negative, a.exponent - b.exponent);
        if !a.is_finite() || !b.is_finite() {
            return self.nan_among(&[a, b]).unwrap_or_else(|| match (a.is_infinite(), b.is_infinite()) {
                (true, true) => self.invalid(),
                (true, false) => Ok(Number::infinity(is_negative)),
                _ => {
                    self.signal(CLAMPED);
                    Ok(Number::finite(is_negative, Natural::ZERO, self.etiny()))
                }
            });
        } else if b.is_zero() {
            self.signal(if a.is_zero() { UNDEFINED } else { BY_ZERO });
            return Ok(if a.is_zero() { Number::NAN } else { Number::infinity(is_negative) });
        } else if a.is_zero() {
            return self.fit(is_negative, Natural::ZERO, ideal);
        }
        let (top, bottom) = (&a.coefficient, &b.coefficient);
        let exact = |quotient: Natural, shift: i64| {
            let (quotient, zeros) = quotient.without_zeros(vm, shift)?;
            self.fit(is_negative, quotient, ideal - shift + zeros)
        };
        let shift = (self.precision + 1 + bottom.digits() - top.digits()).max(0);
        // A quotient that ends at all ends within this many places, which spares the work of a vast precision.
        let enough = bottom.bits() - 1;
        if enough < shift / 3
            && let (quotient, rest) = top.scaled_div_rem(vm, enough, bottom)?
            && rest.is_zero()
        {
            return exact(quotient, enough);
        }
        let (quotient, rest) = top.scaled_div_rem(vm, shift, bottom)?;
        if rest.is_zero() {
            return exact(quotient, shift);
        }
        self.fit(is_negative, quotient.with_sticky_digit(vm, true)?, ideal - shift - 1)
    }

    /// The unrounded quotient and remainder of finite numbers, unless the quotient has too many digits.
    fn whole_division(&self, a: &Number, b: &Number, is_nearest: bool) -> Result<Option<(Number, Number)>> {
        let (vm, lead, exponent) = (self.vm, a.adjusted() - b.adjusted(), a.exponent.min(b.exponent));
        if !a.is_zero() && lead > self.precision {
            return Ok(None);
        }
        let (mut quotient, mut rest) = (Natural::ZERO, a.coefficient.scaled(vm, a.exponent - exponent)?);
        let mut overshoots = false;
        if !a.is_zero() && lead >= -1 {
            let bottom = b.coefficient.scaled(vm, b.exponent - exponent)?;
            (quotient, rest) = rest.div_rem(vm, &bottom)?;
            if is_nearest {
                let lack = bottom.distance(vm, &rest)?;
                overshoots = rest.order(vm, &lack)?.then(quotient.is_odd().cmp(&false)).is_gt();
                if overshoots {
                    (quotient, rest) = (quotient.plus(vm, &Natural::ONE)?, lack);
                }
            }
        }
        Ok((quotient.digits() <= self.precision).then(|| {
            let quotient = Number::finite(a.is_negative != b.is_negative, quotient, 0);
            (quotient, Number::finite(a.is_negative != overshoots, rest, exponent))
        }))
    }

    pub fn divide_int(&self, a: &Number, b: &Number) -> Result<Number> {
        if a.is_finite() && b.is_infinite() {
            return Ok(Number::zero(a.is_negative != b.is_negative));
        } else if !a.is_finite() || !b.is_finite() || b.is_zero() {
            return self.divide(a, b);
        }
        self.whole_division(a, b, false)?.map_or_else(|| self.refuse(IMPOSSIBLE), |both| self.fitted(&both.0))
    }

    fn leftover(&self, a: &Number, b: &Number, is_nearest: bool) -> Result<Number> {
        if !a.is_finite() || !b.is_finite() {
            return self
                .nan_among(&[a, b])
                .unwrap_or_else(|| if a.is_finite() { self.fitted(a) } else { self.invalid() });
        } else if b.is_zero() {
            return self.refuse(if a.is_zero() { UNDEFINED } else { INVALID });
        }
        self.whole_division(a, b, is_nearest)?
            .map_or_else(|| self.refuse(IMPOSSIBLE), |both| self.fitted(&both.1))
    }

    pub fn remainder(&self, a: &Number, b: &Number) -> Result<Number> {
        self.leftover(a, b, false)
    }

    pub fn remainder_near(&self, a: &Number, b: &Number) -> Result<Number> {
        self.leftover(a, b, true)
    }

    pub fn divmod(&self, a: &Number, b: &Number) -> Result<(Number, Number)> {
        if !a.is_finite() || !b.is_finite() || b.is_zero() {
            return Ok((self.divide_int(a, b)?, self.remainder(a, b)?));
        }
        match self.whole_division(a, b, false)? {
            Some((quotient, rest)) => Ok((self.fitted(&quotient)?, self.fitted(&rest)?)),
            None => Ok((self.refuse(IMPOSSIBLE)?, Number::NAN)),
        }
    }

    pub fn sqrt(&self, a: &Number) -> Result<Number> {
        if !a.is_finite() || (a.is_negative && !a.is_zero()) {
            return self
                .nan_among(&[a])
                .unwrap_or_else(|| if a.is_negative { self.invalid() } else { Ok(a.clone()) });
        }
        let vm = self.vm;
        let root_of = |square: &Natural| Natural::new(vm, big::square_root(vm, &square.widen())?);
        let square = a.coefficient.scaled(vm, a.exponent & 1)?;
        let (mut root, mut exponent) = (root_of(&square)?, a.exponent >> 1);
        if root.times(vm, &root)?.order(vm, &square)?.is_ne() {
            let shift = (self.precision + 2 - root.digits()).max(0);
            root = root_of(&square.scaled(vm, 2 * shift)?)?.with_sticky_digit(vm, true)?;
            exponent -= shift + 1;
        }
        self.round(Number::finite(a.is_negative, root, exponent), Rounding::HalfEven, 0)
    }

    pub fn quantize(&self, a: &Number, b: &Number) -> Result<Number> {
        if !a.is_finite() || !b.is_finite() {
            return self
                .nan_among(&[a, b])
                .unwrap_or_else(|| if a.kind == b.kind { Ok(a.clone()) } else { self.invalid() });
        }
        let exponent = b.exponent;
        if !(self.etiny()..=self.emax).contains(&exponent)
            || (!a.is_zero() && a.adjusted() - exponent >= self.precision)
        {
            return self.invalid();
        }
        let (coefficient, signals) = a.rescaled(self.vm, exponent, self.rounding)?;
        let result = Number::finite(a.is_negative, coefficient, exponent);
        if result.coefficient.digits() > self.precision || result.adjusted() > self.emax {
            return self.invalid();
        }
        self.signal(if self.is_subnormal(&result)? { signals | SUBNORMAL } else { signals });
        if self.clamp { self.fitted(&result) } else { Ok(result) }
    }

    pub fn to_integral_exact(&self, a: &Number) -> Result<Number> {
        if a.exponent >= 0 {
            return self.nan_among(&[a]).unwrap_or_else(|| Ok(a.clone()));
        }
        let (coefficient, signals) = a.rescaled(self.vm, 0, self.rounding)?;
        self.signal(signals);
        Ok(Number::finite(a.is_negative, coefficient, 0))
    }

    pub fn to_integral_value(&self, a: &Number) -> Result<Number> {
        self.to_integral_exact(a).inspect(|_| self.signals.set(self.signals.get() & INVALID))
    }

    pub fn normalize(&self, a: &Number) -> Result<Number> {
        let a = self.nan_among(&[a]).unwrap_or_else(|| self.fitted(a))?;
        if !a.is_finite() || a.is_zero() {
            return Ok(Number { exponent: 0, ..a });
        }
        let (coefficient, zeros) =
            a.coefficient.without_zeros(self.vm, self.highest_exponent() - a.exponent)?;
        Ok(Number::finite(a.is_negative, coefficient, a.exponent + zeros))
    }

    pub fn logb(&self, a: &Number) -> Result<Number> {
        if a.is_zero() {
            self.signal(BY_ZERO);
            return Ok(Number::infinity(true));
        }
        self.nan_among(&[a]).unwrap_or_else(|| {
            if a.is_finite() { self.fitted(&a.adjusted().into()) } else { Ok(a.copy_abs()) }
        })
    }

    pub fn scaleb(&self, a: &Number, b: &Number) -> Result<Number> {
        self.nan_among(&[a, b]).unwrap_or_else(|| match count_within(b, 2 * (self.emax + self.precision)) {
            None => self.invalid(),
            Some(_) if a.is_infinite() => Ok(a.clone()),
            Some(count) => self.fit(a.is_negative, a.coefficient.clone(), a.exponent + count),
        })
    }
}

/// The value of an operand that counts places, if it is a plain integer of at most that size.
pub fn count_within(a: &Number, most: i64) -> Option<i64> {
    let size = a.coefficient.clamped();
    (a.is_finite() && a.exponent == 0 && size <= most).then_some(if a.is_negative { -size } else { size })
}
