//! The commonest operations, for finite numbers of two words whose exponents are far from a context's limits. Such
//! numbers stay in registers. Each function gives `None` for anything else, which `Calculation` then works out.

use std::cmp::Ordering;

use vm_runtime::{Result, Value, Vm};

use super::context::Context;
use super::natural::{SMALL_DIGITS, TENS, count_digits, long_division, small_div_rem};
use super::number::Number;
use super::object::DECIMAL;
use super::rounding::{Rounding, Settings};
use super::signals::{INEXACT, ROUNDED};

#[derive(Clone, Copy)]
pub struct Small {
    size: u128,
    exponent: i64,
    is_negative: bool,
}

#[derive(Clone, Copy)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
}

#[inline(always)]
fn scaled(size: u128, count: i64) -> Option<u128> {
    size.checked_mul(*TENS.get(count as usize)?)
}

/// Marks the last digit if something after it was cut off. Dropping that digit then rounds as the whole would have.
#[inline(always)]
fn sticky(size: u128, is_inexact: bool) -> u128 {
    // A word is one more than a multiple of five.
    let fifths = (size >> 64) as u64 % 5 + size as u64 % 5;
    size + u128::from(is_inexact && fifths.is_multiple_of(5))
}

/// The product without its last `count` digits, which leaves two words.
#[cold]
fn wide_product(a: u128, b: u128, mut count: i64) -> u128 {
    let (low, high) = a.carrying_mul(b, 0);
    let (mut words, mut is_inexact) = ([high >> 64, high, low >> 64, low].map(|it| it as u64), false);
    while count > 0 {
        let (step, mut rest) = (count.min(19), 0);
        for word in &mut words {
            let (quotient, left) = small_div_rem(rest << 64 | u128::from(*word), TENS[step as usize]);
            (*word, rest) = (quotient as u64, left);
        }
        (count, is_inexact) = (count - step, is_inexact || rest != 0);
    }
    sticky(u128::from(words[2]) << 64 | u128::from(words[3]), is_inexact)
}

impl Small {
    /// The value of a `Decimal` or an `int`.
    #[inline(always)]
    pub fn of(value: &Value) -> Option<Self> {
        if let Some(integer) = value.as_small_int() {
            return Some(Self { size: integer.unsigned_abs().into(), exponent: 0, is_negative: integer < 0 });
        }
        let number = value.downcast::<Number>().filter(|it| it.is_finite())?;
        Some(Self {
            size: number.coefficient.small()?,
            exponent: number.exponent,
            is_negative: number.is_negative,
        })
    }

    #[inline(always)]
    fn sum(self, other: Self, settings: &Settings) -> Option<Self> {
        let (mut coarse, mut fine) =
            if self.exponent >= other.exponent { (self, other) } else { (other, self) };
        let gap = coarse.exponent - fine.exponent;
        if let Some(size) = if gap == 0 { Some(coarse.size) } else { scaled(coarse.size, gap) } {
            coarse.size = size;
        } else {
            // The coarse one is given 37 digits, and the fine one is cut off there. With at most 35 left it can cancel
            // only one of them, so that some must still be rounded away.
            let room = SMALL_DIGITS - 1 - count_digits(coarse.size);
            let cut = gap - room;
            if coarse.size == 0 || room < 1 || count_digits(fine.size) - cut > 35 || settings.precision > 34 {
                return None;
            }
            let (kept, rest) =
                TENS.get(cut as usize).map_or((0, fine.size), |&it| small_div_rem(fine.size, it));
            (coarse.size, fine.size) = (scaled(coarse.size, room)?, sticky(kept, rest != 0));
            fine.exponent += cut;
        }
        if coarse.is_negative == fine.is_negative {
            return Some(Self { size: coarse.size.checked_add(fine.size)?, ..fine });
        }
        let is_negative = match coarse.size.cmp(&fine.size) {
            Ordering::Equal => settings.rounding == Rounding::Floor,
            order => coarse.is_negative == order.is_gt(),
        };
        Some(Self { size: coarse.size.abs_diff(fine.size), is_negative, ..fine })
    }

    #[inline(always)]
    fn product(self, other: Self, settings: &Settings) -> Option<Self> {
        let (exponent, is_negative) = (self.exponent + other.exponent, self.is_negative != other.is_negative);
        if let Some(size) = self.size.checked_mul(other.size) {
            return Some(Self { size, exponent, is_negative });
        }
        let cut = count_digits(self.size) + count_digits(other.size) - SMALL_DIGITS;
        (settings.precision < SMALL_DIGITS - 1).then(|| Self {
            size: wide_product(self.size, other.size, cut),
            exponent: exponent + cut,
            is_negative,
        })
    }

    #[inline(always)]
    fn quotient(self, other: Self, settings: &Settings) -> Option<Self> {
        if self.size == 0 || other.size == 0 {
            return None;
        }
        let mut shift = (settings.precision + 1 + count_digits(other.size) - count_digits(self.size)).max(0);
        let (mut size, rest) = long_division(self.size, shift, other.size)?;
        // An exact quotient gives back the zeros that were added.
        for step in if rest == 0 { &[32, 16, 8, 4, 2, 1][..] } else { &[] } {
            if *step <= shift.min(size.trailing_zeros().into())
                && let (shorter, 0) = small_div_rem(size, TENS[*step as usize])
            {
                (size, shift) = (shorter, shift - step);
            }
        }
        let exponent = self.exponent - other.exponent - shift;
        Some(Self {
            size: sticky(size, rest != 0),
            exponent,
            is_negative: self.is_negative != other.is_negative,
        })
    }

    /// Without its last `count` digits, and with the signals that this deserves.
    #[inline(always)]
    fn shortened(self, vm: &Vm, count: i64, rounding: Rounding) -> Option<(Self, u16)> {
        let unit = *TENS.get(count as usize)?;
        let (kept, rest) = small_div_rem(self.size, unit);
        let goes_away = rest != 0
            && rounding.goes_away(vm, self.is_negative, &kept.into(), (2 * rest).cmp(&unit)).ok()?;
        let shorter = Self { size: kept + u128::from(goes_away), exponent: self.exponent + count, ..self };
        Some((shorter, if rest == 0 { ROUNDED } else { ROUNDED | INEXACT }))
    }

    /// Whether no number of two words with this exponent is subnormal, overflows or is clamped.
    #[inline(always)]
    fn is_in_range(self, settings: &Settings) -> bool {
        (settings.emin..settings.highest_exponent() - SMALL_DIGITS - 1).contains(&self.exponent)
    }

    #[inline(always)]
    fn deliver(self, vm: &Vm, context: &Context, signals: u16) -> Result<Value> {
        if signals != 0 {
            context.report(vm, signals)?;
        }
        vm.alloc(&DECIMAL, Number::finite(self.is_negative, self.size.into(), self.exponent)).map(Into::into)
    }
}

#[inline(never)]
pub fn operate(
    vm: &Vm,
    context: &Context,
    operation: Operation,
    a: &Value,
    b: &Value,
) -> Option<Result<Value>> {
    let (a, mut b, settings) = (Small::of(a)?, Small::of(b)?, &context.settings.get());
    b.is_negative ^= matches!(operation, Operation::Subtract);
    let (mut result, mut signals) = match operation {
        Operation::Add | Operation::Subtract => (a.sum(b, settings)?, 0),
        Operation::Multiply => (a.product(b, settings)?, 0),
        Operation::Divide => (a.quotient(b, settings)?, 0),
    };
    if !result.is_in_range(settings) {
        return None;
    }
    match TENS.get(settings.precision as usize) {
        Some(&bound) if result.size >= bound => {
            let excess = count_digits(result.size) - settings.precision;
            (result, signals) = result.shortened(vm, excess, settings.rounding)?;
            if result.size == bound {
                (result.size, result.exponent) = (TENS[settings.precision as usize - 1], result.exponent + 1);
            }
        }
        _ => {}
    }
    Some(result.deliver(vm, context, signals))
}

#[inline(never)]
pub fn quantize(
    vm: &Vm,
    context: &Context,
    a: &Value,
    b: &Value,
    rounding: Option<Rounding>,
) -> Option<Result<Value>> {
    let (a, exponent, settings) = (Small::of(a)?, Small::of(b)?.exponent, &context.settings.get());
    let (result, signals) = match exponent - a.exponent {
        _ if a.size == 0 => (Small { exponent, ..a }, 0),
        count @ ..=0 => (Small { size: scaled(a.size, -count)?, exponent, ..a }, 0),
        count => a.shortened(vm, count, rounding.unwrap_or(settings.rounding))?,
    };
    (result.is_in_range(settings) && count_digits(result.size) <= settings.precision)
        .then(|| result.deliver(vm, context, signals))
}

#[inline]
pub fn order(a: &Value, b: &Value) -> Option<Ordering> {
    let (a, b) = (Small::of(a)?, Small::of(b)?);
    let aligned = |it: Small| {
        let size = i128::try_from(scaled(it.size, it.exponent - a.exponent.min(b.exponent))?).ok()?;
        Some(if it.is_negative { -size } else { size })
    };
    Some(aligned(a)?.cmp(&aligned(b)?))
}
