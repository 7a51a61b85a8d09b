//! Big-integer arithmetic that obeys the limits.
//!
//! The library can be neither interrupted nor refused memory. So every call into it is priced
//! first, and work that would take longer than some tens of milliseconds is split into pieces.

use dashu_int::Sign;
use dashu_int::ops::{Abs, DivRem, Gcd, SquareRoot, UnsignedAbs};

use super::IBig;
use crate::{Reservation, Result, Vm};

/// The most words that one call of a superlinear routine is given.
pub(super) const PIECE: usize = 1 << 16;
/// With an operand of at most this many words, a product or a quotient takes linear time.
const NARROW: usize = 8;
/// The library's greatest common divisor takes quadratic time.
const GCD_PIECE: usize = 1 << 12;

#[inline]
pub fn words(value: &IBig) -> usize {
    value.as_sign_words().1.len()
}

/// The length of the magnitude.
#[inline]
pub fn bits(value: &IBig) -> usize {
    let words = value.as_sign_words().1;
    words.last().map_or(0, |top| words.len() * 64 - top.leading_zeros() as usize)
}

#[inline]
pub fn is_negative(value: &IBig) -> bool {
    value.sign() == Sign::Negative
}

/// Pays for a pass over that many words, and holds room for them.
#[inline]
pub fn afford(vm: &Vm, words: usize) -> Result<Reservation> {
    let room = vm.reserve(words.saturating_mul(8))?;
    vm.charge(words / 8)?;
    Ok(room)
}

/// Like `afford`, for a product or a quotient of operands with these lengths, and its scratch space.
#[inline]
pub(super) fn afford_product(vm: &Vm, left: usize, right: usize) -> Result<Reservation> {
    let (short, long) = (left.min(right), left.max(right));
    let room = afford(vm, (short + long) * if short <= NARROW { 1 } else { 6 })?;
    vm.charge(long * short.min(512) / 16)?;
    Ok(room)
}

/// The magnitude's words from `at` up, and those below, each with the value's sign.
fn split(value: &IBig, at: usize) -> (IBig, IBig) {
    let (sign, words) = value.as_sign_words();
    let (low, high) = words.split_at(at.min(words.len()));
    (IBig::from_sign_words(sign, high), IBig::from_sign_words(sign, low))
}

#[inline]
pub fn multiply(vm: &Vm, left: &IBig, right: &IBig) -> Result<IBig> {
    if words(left) + words(right) > 2 * PIECE && words(left).min(words(right)) > NARROW {
        return multiply_in_pieces(vm, left, right);
    }
    let _room = afford_product(vm, words(left), words(right))?;
    Ok(if std::ptr::eq(left, right) { left.sqr().into() } else { left * right })
}

/// One level of Karatsuba's method.
fn multiply_in_pieces(vm: &Vm, left: &IBig, right: &IBig) -> Result<IBig> {
    let _room = afford(vm, 3 * (words(left) + words(right)))?;
    let (short, long) = if words(left) < words(right) { (left, right) } else { (right, left) };
    let half = words(long) / 2;
    let (long_high, long_low) = split(long, half);
    if words(short) <= half {
        return Ok((multiply(vm, &long_high, short)? << (64 * half)) + multiply(vm, &long_low, short)?);
    }
    let (short_high, short_low) = split(short, half);
    let (high, low) = (multiply(vm, &long_high, &short_high)?, multiply(vm, &long_low, &short_low)?);
    let middle = multiply(vm, &(long_high + long_low), &(short_high + short_low))? - &high - &low;
    Ok((((high << (64 * half)) + middle) << (64 * half)) + low)
}

/// `divmod`, for a divisor that is not zero.
pub fn div_mod(vm: &Vm, dividend: &IBig, divisor: &IBig) -> Result<(IBig, IBig)> {
    let (quotient, remainder) = div_rem(vm, dividend, divisor)?;
    if remainder.is_zero() || remainder.sign() == divisor.sign() {
        return Ok((quotient, remainder));
    }
    Ok((quotient - IBig::ONE, remainder + divisor))
}

/// The quotient of two positive numbers of about one length, if their leading words alone decide it.
pub(super) fn small_quotient(dividend: &IBig, divisor: &IBig) -> Option<i64> {
    let ((Sign::Positive, long), (Sign::Positive, short)) =
        (dividend.as_sign_words(), divisor.as_sign_words())
    else {
        return None;
    };
    let ignored = bits(dividend).max(bits(divisor)).checked_sub(127)?;
    let leading = |words: &[u64]| {
        let word = |index: usize| u128::from(words.get(ignored / 64 + index).copied().unwrap_or(0));
        (word(1) << 64 | word(0)) >> (ignored % 64) | word(2) << 64 << (64 - ignored % 64)
    };
    // What is ignored adds less than one to each, so the quotient lies between these two.
    let (top, bottom) = (leading(long), leading(short));
    let (least, most) = (top / (bottom + 1), top.checked_div(bottom)?);
    i64::try_from(least).ok().filter(|_| least == most)
}

/// Division that rounds towards zero.
pub(super) fn div_rem(vm: &Vm, dividend: &IBig, divisor: &IBig) -> Result<(IBig, IBig)> {
    let (long, short) = (words(dividend), words(divisor));
    let excess = long.saturating_sub(short);
    if long <= PIECE || short.min(excess) <= NARROW {
        let _room = afford_product(vm, excess + 1, short)?;
        return Ok(dividend.div_rem(divisor));
    }
    let _room = afford(vm, 3 * long)?;
    if short <= excess + 2 {
        // Long division with two enormous digits.
        let half = excess / 2;
        let (high, low) = split(dividend, half);
        let (upper, carried) = div_rem(vm, &high, divisor)?;
        let (lower, remainder) = div_rem(vm, &((carried << (64 * half)) + low), divisor)?;
        return Ok(((upper << (64 * half)) + lower, remainder));
    }
    // The leading words alone give the quotient, or one too many.
    let ignored = short - excess - 2;
    let (quotient, _) = div_rem(vm, &split(dividend, ignored).0, &split(divisor, ignored).0)?;
    let remainder = dividend - multiply(vm, &quotient, divisor)?;
    if remainder.is_zero() || remainder.sign() == dividend.sign() {
        return Ok((quotient, remainder));
    }
    let unit = quotient.signum();
    Ok((quotient - &unit, remainder + unit * divisor))
}

pub fn shift_left(vm: &Vm, value: &IBig, count: usize) -> Result<IBig> {
    let _room = afford(vm, words(value) + count / 64)?;
    Ok(value << count)
}

/// For a base whose magnitude is at least two.
pub fn power(vm: &Vm, base: &IBig, exponent: usize) -> Result<IBig> {
    let least_words = (bits(base) - 1).saturating_mul(exponent) / 64;
    if least_words < PIECE / 2 {
        let _room = afford_product(vm, least_words, least_words)?;
        return Ok(base.pow(exponent));
    }
    // A result that cannot fit is refused before any work is done.
    drop(vm.reserve(least_words * 8)?);
    let twos = base.trailing_zeros().unwrap_or(0);
    let odd = base >> twos;
    let mut result = IBig::ONE;
    for bit in (0..=exponent.ilog2()).rev() {
        result = multiply(vm, &result, &result)?;
        if exponent >> bit & 1 == 1 {
            result = multiply(vm, &result, &odd)?;
        }
    }
    shift_left(vm, &result, twos * exponent)
}

/// The floor of the square root of a value that is not negative.
pub fn square_root(vm: &Vm, value: &IBig) -> Result<IBig> {
    if words(value) <= PIECE / 2 {
        let _room = afford_product(vm, words(value), words(value))?;
        return Ok(value.unsigned_abs().sqrt().into());
    }
    // One step of Newton's method doubles the correct bits, and lands at most one too high.
    let _room = afford(vm, 2 * words(value))?;
    let shift = bits(value) / 4 - 2;
    let estimate = square_root(vm, &(value >> (2 * shift)))? << shift;
    let root = (div_rem(vm, value, &estimate)?.0 + estimate) >> 1;
    Ok(if multiply(vm, &root, &root)? > *value { root - IBig::ONE } else { root })
}

pub fn gcd(vm: &Vm, left: &IBig, right: &IBig) -> Result<IBig> {
    let _room = afford(vm, 3 * (words(left) + words(right)))?;
    let (mut large, mut small) = (left.abs(), right.abs());
    if large < small {
        std::mem::swap(&mut large, &mut small);
    }
    while words(&large) > GCD_PIECE && !small.is_zero() {
        vm.charge(words(&large))?;
        (large, small) = match leading_steps(&large, &small) {
            Some([a, b, c, d]) => (&large * a + &small * b, large * c + small * d),
            None => {
                let remainder = div_rem(vm, &large, &small)?.1;
                (small, remainder)
            }
        };
    }
    if small.is_zero() {
        return Ok(large);
    }
    vm.charge(words(&large) * words(&small) / 8)?;
    Ok(large.gcd(small).into())
}

/// Lehmer's matrix: as many of Euclid's steps as the leading bits decide, if they decide any.
fn leading_steps(large: &IBig, small: &IBig) -> Option<[i128; 4]> {
    let ignored = bits(large) - 120;
    let (mut x, mut y) = (i128::try_from(large >> ignored).ok()?, i128::try_from(small >> ignored).ok()?);
    let [mut a, mut b, mut c, mut d] = [1, 0, 0, 1];
    while let Some(quotient) = (x + a).checked_div(y + c)
        && Some(quotient) == (x + b).checked_div(y + d)
    {
        (a, b, c, d, x, y) = (c, d, a - quotient * c, b - quotient * d, y, x - quotient * y);
    }
    (b != 0).then_some([a, b, c, d])
}
