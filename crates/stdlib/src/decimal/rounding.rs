//! The ways of rounding, and how a result is made to fit a context.

use std::cell::Cell;
use std::cmp::Ordering;
use std::ops::Deref;

use vm_runtime::{FromValue, Result, Str, Value, Vm, raise};

use super::natural::Natural;
use super::number::{Kind, Number};
use super::signals::{CLAMPED, INEXACT, INVALID, OVERFLOW, ROUNDED, SUBNORMAL, UNDERFLOW};

pub const MAX_PREC: i64 = 999_999_999_999_999_999;
pub const MAX_EMAX: i64 = MAX_PREC;
pub const MIN_ETINY: i64 = -MAX_EMAX - MAX_PREC + 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rounding {
    HalfUp,
    HalfEven,
    HalfDown,
    Down,
    Up,
    Floor,
    Ceiling,
    ZeroFiveUp,
}

/// In the order of the variants.
pub static ROUNDINGS: [(&str, Rounding); 8] = [
    ("ROUND_HALF_UP", Rounding::HalfUp),
    ("ROUND_HALF_EVEN", Rounding::HalfEven),
    ("ROUND_HALF_DOWN", Rounding::HalfDown),
    ("ROUND_DOWN", Rounding::Down),
    ("ROUND_UP", Rounding::Up),
    ("ROUND_FLOOR", Rounding::Floor),
    ("ROUND_CEILING", Rounding::Ceiling),
    ("ROUND_05UP", Rounding::ZeroFiveUp),
];

impl FromValue<'_> for Rounding {
    const EXPECTED: &'static str = "str";

    fn from_value(vm: &Vm, value: &Value) -> Result<Option<Self>> {
        let given = value.downcast::<Str>().map_or(&[][..], |text| text.as_bytes());
        let Some(&(_, rounding)) = ROUNDINGS.iter().find(|(name, _)| name.as_bytes() == given) else {
            raise!(
                vm,
                TYPE_ERROR,
                "valid values for rounding are:\n  [ROUND_CEILING, ROUND_FLOOR, ROUND_UP, ROUND_DOWN,\n   \
                 ROUND_HALF_UP, ROUND_HALF_DOWN, ROUND_HALF_EVEN,\n   ROUND_05UP]"
            );
        };
        Ok(Some(rounding))
    }
}

impl Rounding {
    pub fn name(self) -> &'static str {
        ROUNDINGS[self as usize].0
    }

    /// Whether to round away from zero, given the digits that are kept and how the rest compares with a half.
    #[inline(always)]
    pub fn goes_away(self, vm: &Vm, is_negative: bool, kept: &Natural, rest: Ordering) -> Result<bool> {
        Ok(match self {
            Self::HalfUp => rest.is_ge(),
            Self::HalfEven => rest.is_gt() || (rest.is_eq() && kept.is_odd()),
            Self::HalfDown => rest.is_gt(),
            Self::Down => false,
            Self::Up => true,
            Self::Floor => is_negative,
            Self::Ceiling => !is_negative,
            Self::ZeroFiveUp => kept.div_rem(vm, &5.into())?.1.is_zero(),
        })
    }

    /// Adds zeros if `count` is negative. Also gives the signals that this deserves.
    pub fn drop_digits(
        self,
        vm: &Vm,
        is_negative: bool,
        digits: &Natural,
        count: i64,
    ) -> Result<(Natural, u16)> {
        if count <= 0 || digits.is_zero() {
            return Ok((digits.scaled(vm, -count)?, 0));
        }
        let (kept, rest) = if count > digits.digits() {
            (Natural::ZERO, Ordering::Less)
        } else {
            let unit = Natural::ten(vm, count)?;
            let (kept, rest) = digits.div_rem(vm, &unit)?;
            if rest.is_zero() {
                return Ok((kept, ROUNDED));
            }
            (kept, rest.plus(vm, &rest)?.order(vm, &unit)?)
        };
        let goes_away = self.goes_away(vm, is_negative, &kept, rest)?;
        Ok((if goes_away { kept.plus(vm, &Natural::ONE)? } else { kept }, ROUNDED | INEXACT))
    }
}

#[derive(Clone, Copy)]
pub struct Settings {
    pub precision: i64,
    pub emin: i64,
    pub emax: i64,
    pub rounding: Rounding,
    pub capitals: bool,
    pub clamp: bool,
}

impl Settings {
    pub const DEFAULT: Self = Self {
        precision: 28,
        emin: -999_999,
        emax: 999_999,
        rounding: Rounding::HalfEven,
        capitals: true,
        clamp: false,
    };

    pub fn etiny(&self) -> i64 {
        self.emin - self.precision + 1
    }

    pub fn etop(&self) -> i64 {
        self.emax - self.precision + 1
    }

    pub fn highest_exponent(&self) -> i64 {
        if self.clamp { self.etop() } else { self.emax }
    }

    /// The most digits of a NaN's diagnostic.
    pub fn diagnostic_digits(&self) -> i64 {
        self.precision - i64::from(self.clamp)
    }
}

/// One operation under a context's settings. It gathers signals, for the context to report when it is over.
pub struct Calculation<'vm> {
    pub vm: &'vm Vm,
    settings: Settings,
    pub signals: Cell<u16>,
}

impl Deref for Calculation<'_> {
    type Target = Settings;

    #[inline(always)]
    fn deref(&self) -> &Settings {
        &self.settings
    }
}

impl<'vm> Calculation<'vm> {
    #[inline(always)]
    pub fn new(vm: &'vm Vm, settings: Settings) -> Self {
        Self { vm, settings, signals: Cell::new(0) }
    }

    #[inline(always)]
    pub fn signal(&self, signals: u16) {
        self.signals.set(self.signals.get() | signals);
    }

    /// Signals a kind of invalid operation.
    pub fn refuse(&self, condition: u16) -> Result<Number> {
        self.signal(condition);
        Ok(Number::NAN)
    }

    pub fn invalid(&self) -> Result<Number> {
        self.refuse(INVALID)
    }

    pub fn largest(&self, is_negative: bool) -> Result<Number> {
        let nines = Natural::ten(self.vm, self.precision)?.distance(self.vm, &Natural::ONE)?;
        Ok(Number::finite(is_negative, nines, self.etop()))
    }

    /// The finite number, rounded to the precision and the range.
    #[inline(always)]
    pub fn fit(&self, is_negative: bool, coefficient: Natural, exponent: i64) -> Result<Number> {
        let number = Number::finite(is_negative, coefficient, exponent);
        if number.coefficient.digits() <= self.precision && (self.emin..=self.etop()).contains(&exponent) {
            return Ok(number);
        }
        self.round(number, self.rounding, 0)
    }

    /// As `fit`. `signals` says what has already been lost.
    pub fn round(&self, mut number: Number, rounding: Rounding, mut signals: u16) -> Result<Number> {
        let (vm, is_negative) = (self.vm, number.is_negative);
        let is_subnormal = !number.is_zero() && number.adjusted() < self.emin;
        let exponent = (number.adjusted() + 1 - self.precision).max(self.etiny());
        if exponent > number.exponent {
            let (kept, lost) = number.rescaled(vm, exponent, rounding)?;
            signals |= if kept.is_zero() { lost | CLAMPED } else { lost };
            number = if kept.digits() > self.precision {
                Number::finite(is_negative, kept.split(vm, 1)?.0, exponent + 1)
            } else {
                Number::finite(is_negative, kept, exponent)
            };
        }
        if is_subnormal {
            signals |= if signals & INEXACT == 0 { SUBNORMAL } else { SUBNORMAL | UNDERFLOW };
        }
        self.signal(signals);
        if !number.is_zero() && number.adjusted() > self.emax {
            self.signal(OVERFLOW | INEXACT | ROUNDED);
            let is_infinite = rounding.goes_away(vm, is_negative, &9.into(), Ordering::Greater)?;
            return if is_infinite { Ok(Number::infinity(is_negative)) } else { self.largest(is_negative) };
        }
        let highest = self.highest_exponent();
        if number.exponent > highest {
            self.signal(CLAMPED);
            return Ok(Number::finite(is_negative, number.rescaled(vm, highest, rounding)?.0, highest));
        }
        Ok(number)
    }

    /// As `fit`, for any kind of number.
    pub fn fitted(&self, a: &Number) -> Result<Number> {
        if a.is_finite() {
            return self.fit(a.is_negative, a.coefficient.clone(), a.exponent);
        }
        Ok(Number::special(a.is_negative, a.kind, a.coefficient.split(self.vm, self.diagnostic_digits())?.1))
    }

    /// The result of an operation if any operand is a NaN.
    pub fn nan_among(&self, operands: &[&Number]) -> Option<Result<Number>> {
        let signaling = operands.iter().find(|it| it.is_snan()).inspect(|_| self.signal(INVALID));
        let &nan = signaling.or_else(|| operands.iter().find(|it| it.is_qnan()))?;
        Some(self.fitted(&Number { kind: Kind::Quiet, ..nan.clone() }))
    }
}
