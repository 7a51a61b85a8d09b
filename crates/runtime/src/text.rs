//! Python text outside of objects: UTF-8, extended so that it can hold lone surrogates.
//!
//! Surrogates are encoded one by one and never paired up, so byte order is code point order.

use std::fmt;

use crate::{Buf, Ref, Result, Str, Vm};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub struct Text<'a>(&'a [u8]);

impl<'a> Text<'a> {
    /// `bytes` should be whole code points. Anything else gives wrong text, but nothing worse.
    #[inline(always)]
    pub const fn from_bytes(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    #[inline(always)]
    pub const fn as_bytes(self) -> &'a [u8] {
        self.0
    }

    /// The length in bytes.
    pub const fn len(self) -> usize {
        self.0.len()
    }

    pub const fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// `None` if there is a surrogate.
    pub fn as_str(self) -> Option<&'a str> {
        str::from_utf8(self.0).ok()
    }

    #[inline]
    pub fn count_code_points(self) -> usize {
        if self.0.is_ascii() {
            self.0.len()
        } else {
            // Counts that fit in a byte let the processor take many at a time.
            let count =
                |part: &[u8]| part.iter().fold(0u8, |count, &byte| count + u8::from(!is_continuation(byte)));
            self.0.chunks(128).map(|part| usize::from(count(part))).sum()
        }
    }

    pub fn code_points(self) -> CodePoints<'a> {
        CodePoints(self.0)
    }

    /// Writes one code point into `buffer`.
    pub fn encode(code_point: u32, buffer: &'a mut [u8; 4]) -> Self {
        let len = 1 + [0x80, 0x800, 0x10000].iter().filter(|&&start| code_point >= start).count();
        let mut rest = code_point;
        for byte in buffer[1..len].iter_mut().rev() {
            *byte = 0x80 | rest as u8 & 0x3F;
            rest >>= 6;
        }
        buffer[0] = [0, 0xC0, 0xE0, 0xF0][len - 1] | rest as u8;
        Self(&buffer[..len])
    }
}

#[inline(always)]
fn is_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}

#[derive(Clone)]
pub struct CodePoints<'a>(&'a [u8]);

impl<'a> CodePoints<'a> {
    /// What has not been yielded yet.
    pub fn rest(&self) -> Text<'a> {
        Text(self.0)
    }
}

#[inline]
fn decode(sequence: &[u8]) -> Option<u32> {
    let (&lead, trail) = sequence.split_first()?;
    let bits = if trail.is_empty() { lead } else { lead & 0x3F >> trail.len().min(3) };
    Some(trail.iter().fold(u32::from(bits), |code, byte| code << 6 | u32::from(byte & 0x3F)))
}

impl Iterator for CodePoints<'_> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        let low = |byte: u8| u32::from(byte & 0x3F);
        let (code, rest) = match *self.0 {
            [ascii @ ..0x80, ref rest @ ..] => (ascii.into(), rest),
            [lead @ 0xC0..0xE0, last, ref rest @ ..] => (low(lead) << 6 | low(last), rest),
            [lead @ 0xE0..0xF0, next, last, ref rest @ ..] => {
                (low(lead & 0xF) << 12 | low(next) << 6 | low(last), rest)
            }
            _ => return decode(self.0.split_off(..self.0.len().min(4))?),
        };
        self.0 = rest;
        Some(code)
    }
}

impl DoubleEndedIterator for CodePoints<'_> {
    #[inline]
    fn next_back(&mut self) -> Option<u32> {
        let start = self.0.iter().rposition(|&byte| !is_continuation(byte))?;
        decode(self.0.split_off(start..)?)
    }
}

impl<'a> From<&'a str> for Text<'a> {
    fn from(text: &'a str) -> Self {
        Self(text.as_bytes())
    }
}

impl<'a> From<&'a String> for Text<'a> {
    fn from(text: &'a String) -> Self {
        Self(text.as_bytes())
    }
}

impl<'a> From<&'a Ref<Str>> for Text<'a> {
    fn from(text: &'a Ref<Str>) -> Self {
        text.text()
    }
}

impl PartialEq<&str> for Text<'_> {
    fn eq(&self, other: &&str) -> bool {
        self.0 == other.as_bytes()
    }
}

/// Shows a surrogate as its escape. For messages; results are built with `StrBuilder`.
impl fmt::Display for Text<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(text) = self.as_str() {
            return out.pad(text);
        }
        self.code_points().try_for_each(|code| match char::from_u32(code) {
            Some(character) => write!(out, "{character}"),
            None => write!(out, "\\u{code:04x}"),
        })
    }
}

impl fmt::Display for Ref<Str> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.text().fmt(out)
    }
}

/// Builds a `str` in counted memory. `write!(builder, ...)?` works too.
pub struct StrBuilder<'vm> {
    vm: &'vm Vm,
    bytes: Buf<u8>,
}

impl<'vm> StrBuilder<'vm> {
    pub fn new(vm: &'vm Vm) -> Self {
        Self { vm, bytes: Buf::new() }
    }

    pub fn text(&self) -> Text<'_> {
        Text(&self.bytes)
    }

    #[inline]
    pub fn push<'a>(&mut self, text: impl Into<Text<'a>>) -> Result<()> {
        let bytes = text.into().0;
        if bytes.is_empty() { Ok(()) } else { self.push_bytes(bytes) }
    }

    #[inline(never)]
    fn push_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.bytes.extend_bytes(self.vm, bytes)
    }

    #[inline]
    pub fn push_code_point(&mut self, code_point: u32) -> Result<()> {
        match u8::try_from(code_point) {
            Ok(ascii @ ..0x80) => self.bytes.push(self.vm, ascii),
            _ => self.push(Text::encode(code_point, &mut [0; 4])),
        }
    }

    pub fn push_repeated(&mut self, code_point: u32, count: usize) -> Result<()> {
        let buffer = &mut [0; 4];
        let encoded = Text::encode(code_point, buffer).0;
        let len = encoded.len().saturating_mul(count);
        self.bytes.reserve(self.vm, len)?;
        self.vm.charge_bytes(len)?;
        match *encoded {
            [byte] => self.bytes.extend(self.vm, std::iter::repeat_n(byte, len)),
            _ => self.bytes.extend(self.vm, encoded.iter().copied().cycle().take(len)),
        }
    }

    pub fn write_fmt(&mut self, arguments: fmt::Arguments) -> Result<()> {
        struct Sink<'a, 'vm>(&'a mut StrBuilder<'vm>, Result<()>);
        impl fmt::Write for Sink<'_, '_> {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                self.1 = self.0.push(text);
                if self.1.is_ok() { Ok(()) } else { Err(fmt::Error) }
            }
        }
        let mut sink = Sink(self, Ok(()));
        _ = fmt::write(&mut sink, arguments);
        sink.1
    }

    pub fn finish(self) -> Result<Ref<Str>> {
        Str::new(self.vm, self.text())
    }
}

/// Equality, without a call for the lengths that most words and names have.
#[inline(always)]
pub fn same_bytes(left: &[u8], right: &[u8]) -> bool {
    #[inline(always)]
    fn ends_match<const N: usize>(left: &[u8], right: &[u8]) -> bool {
        left.first_chunk::<N>() == right.first_chunk() && left.last_chunk::<N>() == right.last_chunk()
    }
    left.len() == right.len()
        && match left.len() {
            ..2 => left.first() == right.first(),
            2..4 => ends_match::<2>(left, right),
            4..8 => ends_match::<4>(left, right),
            8..=16 => ends_match::<8>(left, right),
            _ => left == right,
        }
}

/// Like `format!`, but gives a `Result<Ref<Str>>`.
#[macro_export]
macro_rules! format_str {
    ($vm:expr, $($format:tt)+) => {
        $crate::Str::formatted($vm, format_args!($($format)+))
    };
}

impl Str {
    pub fn formatted(vm: &Vm, arguments: fmt::Arguments) -> Result<Ref<Self>> {
        let mut builder = StrBuilder::new(vm);
        builder.write_fmt(arguments)?;
        builder.finish()
    }
}
