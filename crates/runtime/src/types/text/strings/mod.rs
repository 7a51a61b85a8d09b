//! The methods that `str`, `bytes` and `bytearray` share.
//!
//! All three are searched, split and padded as plain bytes, which is sound for text because no
//! UTF-8 sequence starts inside another. Only positions and character classes depend on the type.

pub(super) mod case;
pub(super) mod combine;
pub mod iterator;
pub(super) mod pad;
pub(crate) mod search;
pub mod sequence;
pub(super) mod split;

use std::ops::Range;

use super::bytearray::ByteArray;
use super::str::unicode;
pub(crate) use crate::value::put;
use crate::{Borrowed, Bytes, BytesLike, Error, FromValue, Ref, Result, Str, Text, Value, Vm, error};

/// The receiver of a shared method.
#[derive(Clone, Copy)]
pub(crate) enum Subject<'a> {
    Str(&'a Ref<Str>),
    Bytes(&'a Ref<Bytes>),
    ByteArray(&'a Ref<ByteArray>),
}

impl<'a> FromValue<'a> for Subject<'a> {
    const EXPECTED: &'static str = "str or bytes";

    #[inline(always)]
    fn from_value(_: &Vm, value: &'a Value) -> Result<Option<Self>> {
        Ok(Self::of(value))
    }
}

/// An argument of the subject's own family.
enum Operand<'a> {
    Plain(&'a [u8]),
    Byte([u8; 1]),
    Lent(BytesLike),
}

impl Operand<'_> {
    #[inline(always)]
    fn borrow(&self) -> Borrowed<'_> {
        match self {
            Self::Plain(bytes) => Borrowed::Fixed(bytes),
            Self::Byte(byte) => Borrowed::Fixed(byte),
            Self::Lent(bytes) => bytes.borrow(),
        }
    }
}

impl<'a> Subject<'a> {
    #[inline(always)]
    pub fn of(value: &'a Value) -> Option<Self> {
        (value.downcast().map(Self::Str))
            .or_else(|| value.downcast().map(Self::Bytes))
            .or_else(|| value.downcast().map(Self::ByteArray))
    }

    #[inline(always)]
    pub fn value(self) -> &'a Value {
        match self {
            Self::Str(text) => text.as_value(),
            Self::Bytes(bytes) => bytes.as_value(),
            Self::ByteArray(array) => array.as_value(),
        }
    }

    /// Call this only once the arguments are converted, which may run script code.
    #[inline(always)]
    pub fn borrow(self) -> Borrowed<'a> {
        match self {
            Self::Str(text) => Borrowed::Fixed(text.as_bytes()),
            Self::Bytes(bytes) => Borrowed::Fixed(bytes),
            Self::ByteArray(array) => Borrowed::Mutable(array.read()),
        }
    }

    /// Like `borrow`, for a method that looks at every byte.
    #[inline(always)]
    fn scan(self, vm: &Vm) -> Result<Borrowed<'a>> {
        let data = self.borrow();
        vm.charge_bytes(data.len())?;
        Ok(data)
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        match self {
            Self::Str(text) => text.char_count(),
            _ => self.borrow().len(),
        }
    }

    #[inline(always)]
    fn is_text(self) -> bool {
        matches!(self, Self::Str(_))
    }

    /// The text, if some character takes more than a byte.
    #[inline(always)]
    fn wide(self) -> Option<&'a Ref<Str>> {
        match self {
            Self::Str(text) if !text.is_ascii() => Some(text),
            _ => None,
        }
    }

    /// What a message calls the type.
    fn noun(self) -> &'static str {
        match self {
            Self::Str(_) => "string",
            Self::Bytes(_) => "byte",
            Self::ByteArray(_) => "bytearray",
        }
    }

    /// A new object of the subject's built-in type, whose `len` bytes `fill` writes.
    #[inline]
    pub fn build(self, vm: &Vm, len: usize, mut fill: impl FnMut(&mut [u8])) -> Result<Value> {
        self.build_with(vm, len, &mut fill)
    }

    fn build_with(self, vm: &Vm, len: usize, fill: &mut dyn FnMut(&mut [u8])) -> Result<Value> {
        match self {
            Self::Str(_) => Str::build(vm, len, fill).map(Into::into),
            Self::Bytes(_) => Bytes::build(vm, len, fill).map(Into::into),
            Self::ByteArray(_) => {
                let array = ByteArray::zeroed(vm, len)?;
                fill(&mut array.write(vm)?);
                Ok(array.into())
            }
        }
    }

    /// A new object of the subject's built-in type.
    pub fn make(self, vm: &Vm, data: &[u8]) -> Result<Value> {
        match self {
            Self::Str(_) => Str::new(vm, Text::from_bytes(data)).map(Into::into),
            Self::Bytes(_) => Bytes::new(vm, data).map(Into::into),
            Self::ByteArray(_) => ByteArray::new(vm, data).map(Into::into),
        }
    }

    fn concatenation(self, vm: &Vm, parts: &[&[u8]]) -> Result<Value> {
        self.build(vm, parts.iter().map(|part| part.len()).sum(), |mut target| {
            parts.iter().for_each(|part| put(&mut target, part));
        })
    }

    /// Whether the subject itself can be the result of an operation that changes nothing.
    #[inline(always)]
    fn is_shareable(self) -> bool {
        self.value().downcast_exact::<Str>().is_some() || self.value().downcast_exact::<Bytes>().is_some()
    }

    /// The subject's contents as its built-in type.
    #[inline]
    pub fn unchanged(self, vm: &Vm) -> Result<Value> {
        if self.is_shareable() { Ok(self.value().clone()) } else { self.make(vm, &self.borrow()) }
    }

    /// The part in `range` of `data`, which is all of the subject.
    #[inline]
    fn part(self, vm: &Vm, data: &[u8], range: Range<usize>) -> Result<Value> {
        match self {
            _ if range.len() == data.len() => self.unchanged(vm),
            Self::Str(text) if text.is_ascii() => Str::ascii(vm, &data[range]).map(Into::into),
            _ => self.make(vm, &data[range]),
        }
    }

    /// The bytes of an immutable argument of the subject's family.
    #[inline(always)]
    fn plain(self, value: &Value) -> Option<&[u8]> {
        match self {
            Self::Str(_) => value.downcast::<Str>().map(|text| text.as_bytes()),
            _ => value.downcast_exact::<Bytes>().map(|bytes| &***bytes),
        }
    }

    #[inline(always)]
    fn try_operand<'v>(self, vm: &Vm, value: &'v Value) -> Result<Option<Operand<'v>>> {
        match self.plain(value) {
            Some(bytes) => Ok(Some(Operand::Plain(bytes))),
            None if self.is_text() => Ok(None),
            None => Ok(BytesLike::of(vm, value)?.map(Operand::Lent)),
        }
    }

    /// `complaint` starts the message that `str` gives for a wrong type, and ", not int" ends it.
    #[inline(always)]
    fn operand<'v>(self, vm: &Vm, value: &'v Value, complaint: &str) -> Result<Operand<'v>> {
        self.plain(value).map_or_else(|| self.lent_operand(vm, value, complaint), |it| Ok(Operand::Plain(it)))
    }

    #[inline(never)]
    fn lent_operand(self, vm: &Vm, value: &Value, complaint: &str) -> Result<Operand<'static>> {
        if self.is_text() {
            return Err(not_text(vm, value, complaint));
        }
        BytesLike::new(vm, value).map(Operand::Lent)
    }

    /// The test for whitespace, which in text includes the ASCII separators.
    #[inline(always)]
    fn space_test(self) -> impl Fn(u32) -> bool + Copy {
        let is_text = self.is_text();
        move |code| if is_text { unicode::is_space(code) } else { matches!(code, 9..=13 | 32) }
    }

    /// How many bytes at the start of `data` are characters that pass `test`.
    #[inline(always)]
    fn leading(self, data: &[u8], test: impl Fn(u32) -> bool) -> usize {
        if self.wide().is_none() {
            return data.iter().position(|&byte| !test(byte.into())).unwrap_or(data.len());
        }
        let (mut codes, mut left) = (Text::from_bytes(data).code_points(), data.len());
        while codes.next().is_some_and(&test) {
            left = codes.rest().len();
        }
        data.len() - left
    }

    /// The length of `data` without the characters at its end that pass `test`.
    #[inline(always)]
    fn before_trailing(self, data: &[u8], test: impl Fn(u32) -> bool) -> usize {
        if self.wide().is_none() {
            return data.iter().rposition(|&byte| !test(byte.into())).map_or(0, |last| last + 1);
        }
        let (mut codes, mut left) = (Text::from_bytes(data).code_points(), data.len());
        while codes.next_back().is_some_and(&test) {
            left = codes.rest().len();
        }
        left
    }
}

/// A message about a numbered or only argument says "None" where others say "NoneType".
#[cold]
fn not_text(vm: &Vm, given: &Value, complaint: &str) -> Error {
    if given.is_none() && complaint.contains("() argument") {
        error!(vm, TYPE_ERROR, "{complaint}, not None")
    } else {
        error!(vm, TYPE_ERROR, "{complaint}, not {}", given.type_name())
    }
}

/// Fills `target`, whose length is a multiple of `unit`'s, with copies of it.
pub fn fill_with_copies(target: &mut [u8], unit: &[u8]) {
    if let [byte] = *unit {
        return target.fill(byte);
    }
    let mut filled = unit.len().min(target.len());
    target[..filled].copy_from_slice(&unit[..filled]);
    while filled != 0 && filled < target.len() {
        let step = filled.min(target.len() - filled);
        target.copy_within(..step, filled);
        filled += step;
    }
}
