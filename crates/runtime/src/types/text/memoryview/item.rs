//! The native C types that the items of a `memoryview` or an `array` can have.

use std::ffi::c_long;

use crate::exceptions::{OVERFLOW_ERROR, TYPE_ERROR};
use crate::types::numbers::int::Int;
use crate::{Bytes, IntoValue, Result, Str, Value, Vm, raise};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ItemKind {
    Signed,
    Unsigned,
    Float,
    Bool,
    /// A `bytes` of length one.
    Char,
    /// A `str` of length one.
    CodePoint,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ItemFormat {
    /// The letter that `struct` and `array` know it by.
    pub code: u8,
    pub kind: ItemKind,
    size: u8,
}

impl ItemFormat {
    pub const BYTE: Self = Self { code: b'B', kind: ItemKind::Unsigned, size: 1 };

    pub fn of(code: u8) -> Option<Self> {
        let integer = if code.is_ascii_lowercase() { ItemKind::Signed } else { ItemKind::Unsigned };
        let (kind, size) = match code {
            b'b' | b'B' => (integer, 1),
            b'h' | b'H' => (integer, 2),
            b'i' | b'I' => (integer, 4),
            b'l' | b'L' => (integer, size_of::<c_long>()),
            b'q' | b'Q' => (integer, 8),
            b'n' | b'N' | b'P' => (integer, size_of::<usize>()),
            b'e' => (ItemKind::Float, 2),
            b'f' => (ItemKind::Float, 4),
            b'd' => (ItemKind::Float, 8),
            b'?' => (ItemKind::Bool, 1),
            b'c' => (ItemKind::Char, 1),
            b'u' | b'w' => (ItemKind::CodePoint, 4),
            _ => return None,
        };
        Some(Self { code, kind, size: size as u8 })
    }

    #[inline(always)]
    pub fn size(self) -> usize {
        self.size.into()
    }

    /// The bits of the item that starts at `offset`, if it lies within `data`.
    #[inline(always)]
    pub fn load(self, data: &[u8], offset: usize) -> Option<u64> {
        let rest = data.get(offset..)?;
        Some(match self.size {
            8 => u64::from_ne_bytes(*rest.first_chunk()?),
            4 => u32::from_ne_bytes(*rest.first_chunk()?).into(),
            2 => u16::from_ne_bytes(*rest.first_chunk()?).into(),
            _ => (*rest.first()?).into(),
        })
    }

    /// Writes the item that starts at `offset`, if it lies within `data`.
    #[inline(always)]
    pub fn store(self, data: &mut [u8], offset: usize, bits: u64) -> Option<()> {
        let rest = data.get_mut(offset..)?;
        match self.size {
            8 => *rest.first_chunk_mut()? = bits.to_ne_bytes(),
            4 => *rest.first_chunk_mut()? = (bits as u32).to_ne_bytes(),
            2 => *rest.first_chunk_mut()? = (bits as u16).to_ne_bytes(),
            _ => *rest.first_mut()? = bits as u8,
        }
        Some(())
    }

    #[inline(always)]
    pub fn unpack(self, vm: &Vm, bits: u64) -> Result<Value> {
        match (self.kind, self.size) {
            (ItemKind::Float, 8) => vm.float(f64::from_bits(bits)),
            (ItemKind::Float, 4) => vm.float(f32::from_bits(bits as u32).into()),
            (ItemKind::Signed, _) => vm.int(self.sign_extended(bits)),
            (ItemKind::Unsigned, ..8) => Ok(Value::from_len(bits as usize)),
            _ => self.unpack_rare(vm, bits),
        }
    }

    fn unpack_rare(self, vm: &Vm, bits: u64) -> Result<Value> {
        match self.kind {
            ItemKind::Float => vm.float(from_half(bits as u16)),
            ItemKind::Bool => Ok((bits != 0).into()),
            ItemKind::Char => Bytes::new(vm, &[bits as u8]).map(Into::into),
            ItemKind::CodePoint if bits > 0x10FFFF => {
                raise!(vm, VALUE_ERROR, "character U+{bits:x} is not in range [U+0000; U+10ffff]")
            }
            ItemKind::CodePoint => Str::from_code_point(vm, bits as u32).map(Into::into),
            ItemKind::Signed | ItemKind::Unsigned => bits.into_value(vm),
        }
    }

    #[inline(always)]
    fn sign_extended(self, bits: u64) -> i64 {
        let spare = 64 - 8 * u32::from(self.size);
        (bits as i64) << spare >> spare
    }

    /// The bits of an exact `int`, if an integer item can hold it.
    #[inline(always)]
    pub fn pack_integer(self, number: &Value) -> Option<u64> {
        let Some(small) = number.as_i64() else {
            let big = u64::try_from(number.downcast::<Int>()?.get()).ok();
            return big.filter(|_| self.kind == ItemKind::Unsigned && self.size == 8);
        };
        let fits = match self.kind {
            ItemKind::Signed => self.sign_extended(small as u64) == small,
            _ => small >= 0 && small.leading_zeros() >= 64 - 8 * u32::from(self.size),
        };
        fits.then_some(small as u64)
    }

    #[inline(always)]
    pub fn pack_float(self, number: f64) -> u64 {
        if self.size == 8 { number.to_bits() } else { (number as f32).to_bits().into() }
    }

    /// The bits of `value`, with the errors that a `memoryview` gives.
    pub(super) fn pack(self, vm: &Vm, value: &Value) -> Result<u64> {
        let packed = match self.kind {
            ItemKind::Signed | ItemKind::Unsigned => vm.index(value).map(|number| self.pack_integer(&number)),
            ItemKind::Float if self.size == 2 => vm.to_f64(value).map(to_half),
            ItemKind::Float => vm.to_f64(value).map(|number| Some(self.pack_float(number))),
            ItemKind::Bool => return vm.truth(value).map(u64::from),
            ItemKind::Char => match value.downcast::<Bytes>() {
                Some(bytes) => Ok(bytes.first().filter(|_| bytes.len() == 1).map(|&byte| byte.into())),
                None => Err(vm.error_from(&TYPE_ERROR, ())),
            },
            ItemKind::CodePoint => raise!(vm, NOT_IMPLEMENTED_ERROR, "memoryview: format w not supported"),
        };
        let code = char::from(self.code);
        match packed {
            Ok(Some(bits)) => Ok(bits),
            Err(error) if error.matches(&TYPE_ERROR) => {
                raise!(vm, TYPE_ERROR, "memoryview: invalid type for format '{code}'")
            }
            Err(error) if !error.matches(&OVERFLOW_ERROR) => Err(error),
            _ => raise!(vm, VALUE_ERROR, "memoryview: invalid value for format '{code}'"),
        }
    }
}

/// The value of an IEEE 754 binary16.
pub fn from_half(bits: u16) -> f64 {
    let fraction = f64::from(bits & 0x3FF);
    let magnitude = match i32::from(bits >> 10 & 0x1F) {
        0 => fraction * 2f64.powi(-24),
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        exponent => (1024.0 + fraction) * 2f64.powi(exponent - 25),
    };
    if bits >> 15 == 0 { magnitude } else { -magnitude }
}

/// The nearest IEEE 754 binary16, unless a finite number is too large for one.
pub fn to_half(number: f64) -> Option<u64> {
    let sign = u64::from(number.is_sign_negative()) << 15;
    if !number.is_finite() {
        return Some(sign | if number.is_nan() { 0x7E00 } else { 0x7C00 });
    }
    let exponent = ((number.to_bits() >> 52 & 0x7FF) as i32 - 1023).max(-14);
    // The leading one, and any carry from rounding, spill into the exponent field.
    let significand = (number.abs() * 2f64.powi(10 - exponent)).round_ties_even() as u64;
    let magnitude = (((exponent + 14) as u64) << 10) + significand;
    (magnitude < 0x7C00).then_some(sign | magnitude)
}
