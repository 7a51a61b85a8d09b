//! Logarithms and exponentials in binary fixed point.

use std::cell::{Cell, RefCell};

use vm_runtime::types::numbers::int::{IBig, big};
use vm_runtime::{Payload, Reservation, Result, Trace, Vm, builtin_type};

use super::natural::Natural;
use super::number::Number;

/// The most places of ln 10 that are kept for the next time.
const MOST_REMEMBERED: usize = 1 << 16;

builtin_type! {
    LOG_TEN: LogTen = "decimal.log_ten";
}

#[derive(Default, Trace)]
struct LogTen {
    value: RefCell<Natural>,
    bits: Cell<usize>,
}

impl Payload for LogTen {
    const NAME: &'static str = "decimal.log_ten";
}

/// Arithmetic on integers that stand for fractions with `bits` binary places.
pub struct FixedPoint<'vm> {
    vm: &'vm Vm,
    pub bits: usize,
    /// For the terms of a series.
    _room: Reservation,
}

impl<'vm> FixedPoint<'vm> {
    pub fn new(vm: &'vm Vm, bits: usize) -> Result<Self> {
        Ok(Self { vm, bits, _room: big::afford(vm, bits / 8)? })
    }

    pub fn one(&self) -> IBig {
        IBig::ONE << self.bits
    }

    pub fn product(&self, left: &IBig, right: &IBig) -> Result<IBig> {
        Ok(big::multiply(self.vm, left, right)? >> self.bits)
    }

    pub fn quotient(&self, top: &IBig, bottom: &IBig) -> Result<IBig> {
        Ok(big::div_mod(self.vm, &big::shift_left(self.vm, top, self.bits)?, bottom)?.0)
    }

    pub fn times_decimal(&self, value: &IBig, a: &Number) -> Result<IBig> {
        let product =
            big::multiply(self.vm, value, &a.coefficient.scaled(self.vm, a.exponent.max(0))?.widen())?;
        let size = big::div_mod(self.vm, &product, &Natural::ten(self.vm, (-a.exponent).max(0))?.widen())?.0;
        Ok(if a.is_negative { -size } else { size })
    }

    /// For a value from 1 to 10. Square roots bring it closer to 1, where the series of artanh is quick.
    fn log_near_one(&self, mut value: IBig) -> Result<IBig> {
        let roots = (self.bits.isqrt() / 3).min(24);
        for _ in 0..roots {
            value = big::square_root(self.vm, &(value << self.bits))?;
        }
        let mut term = self.quotient(&(&value - self.one()), &(value + self.one()))?;
        let (square, mut total, mut divisor) = (self.product(&term, &term)?, IBig::ZERO, 1u64);
        while !term.is_zero() {
            total += &term / divisor;
            (term, divisor) = (self.product(&term, &square)?, divisor + 2);
        }
        Ok(total << (roots + 1))
    }

    pub fn log_ten(&self) -> Result<IBig> {
        let known = self.vm.state(|| self.vm.alloc(&LOG_TEN, LogTen::default()))?;
        if let Some(spare) = known.bits.get().checked_sub(self.bits) {
            return Ok(&*known.value.borrow().widen() >> spare);
        }
        let value = self.log_near_one(self.one() * 10)?;
        if self.bits <= MOST_REMEMBERED {
            known.value.replace(Natural::new(self.vm, value.clone())?);
            known.bits.set(self.bits);
        }
        Ok(value)
    }

    /// The natural logarithm of the magnitude.
    pub fn log(&self, a: &Number) -> Result<IBig> {
        let unit = Natural::ten(self.vm, a.coefficient.digits() - 1)?;
        let leading = self.log_near_one(self.quotient(&a.coefficient.widen(), &unit.widen())?)?;
        Ok(if a.adjusted() == 0 { leading } else { leading + self.log_ten()? * a.adjusted() })
    }

    /// A value from 1 to 10, and a power of ten.
    pub fn exponential(&self, value: &IBig) -> Result<(IBig, IBig)> {
        let (exponent, value) = big::div_mod(self.vm, value, &self.log_ten()?)?;
        let halvings = self.bits.isqrt().min(24);
        let (mut term, mut total, mut count) = (self.one(), IBig::ZERO, 0u64);
        while !term.is_zero() {
            count += 1;
            total += &term;
            term = (self.product(&term, &value)? >> halvings) / count;
        }
        for _ in 0..halvings {
            total = self.product(&total, &total)?;
        }
        Ok((total, exponent))
    }
}
