//! A borrowed view of any integer.

use std::borrow::Cow;
use std::cmp::Ordering;

use dashu_int::Sign;

use super::{HASH_MODULUS, IBig, Int, big, hash_i64};
use crate::{FromValue, IntoValue, Result, Value, Vm};

/// An `int`, a `bool` or an instance of a subclass. As a parameter it does not consult `__index__`.
#[derive(Clone, Copy)]
pub enum Integer<'a> {
    Small(i64),
    /// Never a value that fits in an `i64`.
    Big(&'a IBig),
}

impl Value {
    #[inline(always)]
    pub fn as_integer(&self) -> Option<Integer<'_>> {
        if let Some(small) = self.as_small_int() {
            return Some(Integer::Small(small));
        }
        match self.downcast::<Int>() {
            Some(boxed) => Some(boxed.get().into()),
            None => self.as_bool().map(|truth| Integer::Small(truth.into())),
        }
    }
}

/// Lends `borrower` what `operator.index(value)` gives.
#[inline]
pub fn with_index<R>(vm: &Vm, value: &Value, borrower: impl FnOnce(Integer) -> Result<R>) -> Result<R> {
    let converted = if value.as_integer().is_some() { None } else { Some(vm.index(value)?) };
    borrower(converted.as_ref().unwrap_or(value).as_integer().unwrap_or(Integer::Small(0)))
}

/// The value, if it is within 127 bits and a sign.
#[inline(always)]
fn narrowed(value: &IBig) -> Option<i128> {
    match value.as_sign_words() {
        (_, []) => Some(0),
        (sign, &[low]) => Some(sign * i128::from(low)),
        (sign, &[low, high @ ..0x8000_0000_0000_0000]) => {
            Some(sign * (i128::from(high) << 64 | i128::from(low)))
        }
        _ => None,
    }
}

impl<'a> From<&'a IBig> for Integer<'a> {
    #[inline]
    fn from(value: &'a IBig) -> Self {
        narrowed(value).and_then(|it| it.try_into().ok()).map_or(Self::Big(value), Self::Small)
    }
}

impl<'a> FromValue<'a> for Integer<'a> {
    const EXPECTED: &'static str = "int";

    #[inline(always)]
    fn from_value(_: &Vm, value: &'a Value) -> Result<Option<Self>> {
        Ok(value.as_integer())
    }
}

impl IntoValue for IBig {
    fn into_value(self, vm: &Vm) -> Result<Value> {
        vm.big_int(self)
    }
}

impl IntoValue for i128 {
    #[inline]
    fn into_value(self, vm: &Vm) -> Result<Value> {
        i64::try_from(self).map_or_else(|_| vm.big_int(self.into()), |small| vm.int(small))
    }
}

impl<'a> Integer<'a> {
    /// Allocates nothing, because an `IBig` holds a small value inline.
    #[inline]
    pub fn widen(self) -> Cow<'a, IBig> {
        match self {
            Self::Small(small) => Cow::Owned(small.into()),
            Self::Big(big) => Cow::Borrowed(big),
        }
    }

    /// The value, if the machine can work on it in two words, as it can on those of most hashes and generators.
    #[inline(always)]
    pub(super) fn double_word(self) -> Option<i128> {
        match self {
            Self::Small(small) => Some(small.into()),
            Self::Big(big) => narrowed(big),
        }
    }

    /// The nearest `i64`.
    #[inline]
    pub fn clamped(self) -> i64 {
        match self {
            Self::Small(small) => small,
            Self::Big(big) if big.sign() == Sign::Negative => i64::MIN,
            Self::Big(_) => i64::MAX,
        }
    }

    pub fn is_negative(self) -> bool {
        self.clamped() < 0
    }

    pub fn is_zero(self) -> bool {
        matches!(self, Self::Small(0))
    }

    pub fn bit_length(self) -> usize {
        big::bits(&self.widen())
    }

    #[inline]
    pub fn order(self, vm: &Vm, other: Self) -> Result<Ordering> {
        if let (Self::Small(left), Self::Small(right)) = (self, other) {
            return Ok(left.cmp(&right));
        }
        let (left, right) = (self.widen(), other.widen());
        vm.charge_bytes(big::words(&left).min(big::words(&right)))?;
        Ok(left.cmp(&right))
    }

    pub fn hash(self, vm: &Vm) -> Result<i64> {
        let (sign, words) = match self {
            Self::Small(small) => return Ok(hash_i64(small)),
            Self::Big(big) => big.as_sign_words(),
        };
        vm.charge(words.len())?;
        // The modulus is one less than a power of two, so the bits above that can be added to those below.
        let fold = |wide: u128| (wide & HASH_MODULUS as u128) + (wide >> 61);
        let residue =
            words.iter().rev().fold(0, |high: u128, &word| fold(fold(high << 64 | u128::from(word))));
        Ok(hash_i64(sign * residue as i64))
    }
}
