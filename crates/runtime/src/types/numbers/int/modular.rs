//! `pow()` with a modulus.

use dashu_int::fast_div::ConstDivisor;
use dashu_int::ops::{Abs, BitTest, UnsignedAbs};

use super::big::{self, bits, div_mod, multiply, words};
use super::{IBig, Integer};
use crate::{Result, Value, Vm, raise};

/// The most word multiplications that are left to one call of the library.
const UNINTERRUPTED_WORK: usize = 1 << 25;

pub(super) fn power(vm: &Vm, base: Integer, exponent: Integer, modulus: Integer) -> Result<Value> {
    if modulus.is_zero() {
        raise!(vm, VALUE_ERROR, "pow() 3rd argument cannot be 0");
    }
    if let (Integer::Small(base), Integer::Small(exponent @ 0..), Integer::Small(modulus @ 1..)) =
        (base, exponent, modulus)
    {
        return vm.int(small_power(base.rem_euclid(modulus) as u64, exponent, modulus as u64) as i64);
    }
    let (exponent, signed_modulus) = (exponent.widen(), modulus.widen());
    let _room = big::afford(vm, words(&exponent) + 4 * words(&signed_modulus))?;
    let modulus = (&*signed_modulus).abs();
    if modulus.is_one() {
        return Ok(Value::from_i32(0));
    }
    let mut base = div_mod(vm, &base.widen(), &modulus)?.1;
    if big::is_negative(&exponent) {
        base = inverse(vm, base, &modulus)?;
    }
    let (steps, exponent) = (bits(&exponent), (&*exponent).unsigned_abs());
    let work = steps.max(1).saturating_mul((words(&modulus) + 2).pow(2));
    let result = if work <= UNINTERRUPTED_WORK {
        vm.charge(work / 8)?;
        ConstDivisor::new(modulus.unsigned_abs()).reduce(base).pow(&exponent).residue().into()
    } else {
        let times = |left: &IBig, right: &IBig| Ok(div_mod(vm, &multiply(vm, left, right)?, &modulus)?.1);
        (0..steps).rev().try_fold(IBig::ONE, |result, bit| -> Result<IBig> {
            vm.charge(4)?;
            let square = times(&result, &result)?;
            if exponent.bit(bit) { times(&square, &base) } else { Ok(square) }
        })?
    };
    vm.big_int(if big::is_negative(&signed_modulus) && !result.is_zero() {
        result + &*signed_modulus
    } else {
        result
    })
}

fn small_power(mut base: u64, mut exponent: i64, modulus: u64) -> u64 {
    let times = |left: u64, right: u64| (u128::from(left) * u128::from(right) % u128::from(modulus)) as u64;
    let mut result = 1 % modulus;
    while exponent != 0 {
        if exponent & 1 == 1 {
            result = times(result, base);
        }
        (base, exponent) = (times(base, base), exponent >> 1);
    }
    result
}

/// The extended Euclidean algorithm. Each remainder is its factor times `value`, modulo `modulus`.
fn inverse(vm: &Vm, value: IBig, modulus: &IBig) -> Result<IBig> {
    let (mut previous, mut current) = ((modulus.clone(), IBig::ZERO), (value, IBig::ONE));
    while !current.0.is_zero() {
        vm.charge(4)?;
        let (quotient, remainder) = div_mod(vm, &previous.0, &current.0)?;
        let factor = previous.1 - multiply(vm, &quotient, &current.1)?;
        (previous, current) = (current, (remainder, factor));
    }
    if !previous.0.is_one() {
        raise!(vm, VALUE_ERROR, "base is not invertible for the given modulus");
    }
    Ok(div_mod(vm, &previous.1, modulus)?.1)
}
