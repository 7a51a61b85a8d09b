//! From bytes to text.

use super::{BYTE_ORDER_MARK, ByteOrder, Codec, Handler, escape, registry, table};
use crate::exceptions::UNICODE_DECODE_ERROR;
use crate::{Buf, Bytes, Ref, Result, Str, Text, Vm, raise};

/// What the bytes at the front of some input are.
pub(super) enum Step {
    /// That many bytes that are the same as text.
    Verbatim(usize),
    /// A code point, and how many bytes spell it.
    Code(u32, usize),
    /// That many bytes that stand for nothing.
    Nothing(usize),
    /// That many bytes that are wrong, and why.
    Invalid(usize, &'static str),
    /// The start of something, and what to say if nothing follows.
    Incomplete(&'static str),
}

/// Where to go on after a fault, and in what, if a handler has changed the input.
type Resumption = (usize, Option<Ref<Bytes>>);

impl Codec {
    pub fn decode(mut self, vm: &Vm, data: &[u8], errors: &str) -> Result<Ref<Str>> {
        if self.extends_ascii() && data.is_ascii() || self == Self::Utf8 && str::from_utf8(data).is_ok() {
            return Str::new(vm, Text::from_bytes(data));
        } else if let Self::Registered(codec) = self {
            return codec.decode(vm, data, errors);
        }
        let mut text = Buf::with_capacity(vm, data.len() / self.unit().0)?;
        self.decode_leniently(vm, data, errors, true, &mut text)?;
        Str::new(vm, Text::from_bytes(&text))
    }

    /// Appends the text of `data`, and returns how many bytes that took: all of them if `is_last`.
    ///
    /// A codec that looks for a byte order mark becomes the one that the mark calls for. A stream of UTF-16 or
    /// UTF-32 that has none is refused.
    pub fn decode_into(
        &mut self,
        vm: &Vm,
        data: &[u8],
        errors: &str,
        is_last: bool,
        text: &mut Buf<u8>,
    ) -> Result<usize> {
        if matches!(self, Self::Utf16(ByteOrder::Marked) | Self::Utf32(ByteOrder::Marked))
            && data.len() >= self.unit().0
            && { *self }.read_mark(data, is_last) == Some(0)
        {
            let name = if matches!(self, Self::Utf16(_)) { "utf-16" } else { "utf-32" };
            let details = (name, Bytes::new(vm, data)?, 0, self.unit().0, "Stream does not start with BOM");
            return Err(vm.error_from(&UNICODE_DECODE_ERROR, details));
        }
        self.decode_leniently(vm, data, errors, is_last, text)
    }

    /// Like `decode_into`, but data without a mark is taken to be in this machine's order.
    pub(super) fn decode_leniently(
        &mut self,
        vm: &Vm,
        data: &[u8],
        errors: &str,
        is_last: bool,
        text: &mut Buf<u8>,
    ) -> Result<usize> {
        if let Self::Registered(codec) = self {
            return codec.decode_into(vm, data, errors, is_last, text);
        }
        let is_signed = *self == Self::Utf8Sig;
        let Some(mark) = self.read_mark(data, is_last) else { return Ok(0) };
        // Errors count positions from after a UTF-8 signature, but from before any other mark.
        let skipped = if is_signed { mark } else { 0 };
        let (data, mut position) = (&data[skipped..], mark - skipped);
        let (whole, mut substitute) = (data, None::<Ref<Bytes>>);
        loop {
            let held = substitute.clone();
            let data = held.as_ref().map_or(whole, |bytes| bytes);
            if let Self::Utf16(order) = *self {
                position += plain_units(vm, data.get(position..).unwrap_or_default(), order, text)?;
            }
            let rest = data.get(position..).unwrap_or_default();
            let taken = || Ok(skipped + whole.len().saturating_sub(rest.len()));
            if rest.is_empty() {
                return taken();
            }
            let start = position;
            let mut follow = |(position, other): Resumption| {
                substitute = other.or_else(|| held.clone());
                position
            };
            position = match self.step(rest) {
                _ if !is_last && *self == Self::RawUnicodeEscape && rest == b"\\" => return taken(),
                Step::Verbatim(len) => text.extend_from_slice(vm, &rest[..len]).map(|()| start + len)?,
                Step::Code(code, len) => push(vm, text, code).map(|()| start + len)?,
                Step::Nothing(len) => start + len,
                Step::Incomplete(_) if !is_last => return taken(),
                Step::Invalid(..)
                    if !is_last && *self == Self::Utf8 && matches!(rest, [0xED, 0xA0..0xC0]) =>
                {
                    return taken();
                }
                Step::Incomplete(reason) => {
                    self.recover(vm, data, position..data.len(), reason, errors, text).map(&mut follow)?
                }
                Step::Invalid(len, reason) => {
                    self.recover(vm, data, position..position + len, reason, errors, text).map(&mut follow)?
                }
            };
            vm.charge(1 + position.abs_diff(start) / 64)?;
        }
    }

    /// Settles the byte order, and returns the length of the mark. `None` if it is too early to tell.
    fn read_mark(&mut self, data: &[u8], is_last: bool) -> Option<usize> {
        let with_order = match *self {
            Self::Utf16(ByteOrder::Marked) => Self::Utf16,
            Self::Utf32(ByteOrder::Marked) => Self::Utf32,
            Self::Utf8Sig => {
                let mark = "\u{FEFF}".as_bytes();
                if !is_last && data.len() < mark.len() && mark.starts_with(data) {
                    return None;
                }
                *self = Self::Utf8;
                return Some(if data.starts_with(mark) { mark.len() } else { 0 });
            }
            _ => return Some(0),
        };
        if !is_last && data.len() < self.unit().0 {
            return None;
        }
        let candidates = [ByteOrder::Little, ByteOrder::Big].map(with_order);
        let marked = candidates.into_iter().find(|codec| codec.read_unit(data) == Some(BYTE_ORDER_MARK));
        *self = marked.unwrap_or(self.unmarked());
        Some(marked.map_or(0, |codec| codec.unit().0))
    }

    #[inline]
    fn read_unit(self, data: &[u8]) -> Option<u32> {
        Some(match self.unit() {
            (2, true) => u16::from_be_bytes(*data.first_chunk()?).into(),
            (2, false) => u16::from_le_bytes(*data.first_chunk()?).into(),
            (_, true) => u32::from_be_bytes(*data.first_chunk()?),
            (_, false) => u32::from_le_bytes(*data.first_chunk()?),
        })
    }

    /// Looks at the front of `data`, which is not empty.
    #[inline]
    fn step(self, data: &[u8]) -> Step {
        match (self, data[0]) {
            (Self::Utf8 | Self::Utf8Sig, lead) => match str::from_utf8(data) {
                Ok(_) => Step::Verbatim(data.len()),
                Err(error) => match (error.valid_up_to(), error.error_len()) {
                    (len @ 1.., _) => Step::Verbatim(len),
                    (_, None) => Step::Incomplete("unexpected end of data"),
                    (_, Some(len)) if matches!(lead, 0xC2..=0xF4) => {
                        Step::Invalid(len, "invalid continuation byte")
                    }
                    (_, Some(len)) => Step::Invalid(len, "invalid start byte"),
                },
            },
            (Self::Utf16(_), _) => {
                match (self.read_unit(data), data.get(2..).and_then(|it| self.read_unit(it))) {
                    (None, _) => Step::Incomplete("truncated data"),
                    (Some(high @ 0xD800..0xDC00), Some(low @ 0xDC00..0xE000)) => {
                        Step::Code(0x10000 + ((high & 0x3FF) << 10 | low & 0x3FF), 4)
                    }
                    (Some(0xD800..0xDC00), Some(_)) => Step::Invalid(2, "illegal UTF-16 surrogate"),
                    (Some(0xD800..0xDC00), None) => Step::Incomplete("unexpected end of data"),
                    (Some(0xDC00..0xE000), _) => Step::Invalid(2, "illegal encoding"),
                    (Some(code), _) => Step::Code(code, 2),
                }
            }
            (Self::Utf32(_), _) => match self.read_unit(data) {
                None => Step::Incomplete("truncated data"),
                Some(0xD800..0xE000) => {
                    Step::Invalid(4, "code point in surrogate code point range(0xd800, 0xe000)")
                }
                Some(0x110000..) => Step::Invalid(4, "code point not in range(0x110000)"),
                Some(code) => Step::Code(code, 4),
            },
            (Self::UnicodeEscape, b'\\') => escape::read(data),
            (Self::RawUnicodeEscape, b'\\') => escape::read_raw(data),
            (_, ..0x80) => {
                Step::Verbatim(1 + data[1..].iter().take_while(|&&it| it < 0x80 && it != b'\\').count())
            }
            (Self::Ascii, _) => Step::Invalid(1, "ordinal not in range(128)"),
            (Self::SingleByte(index), byte) => match table(index).character(byte) {
                None => Step::Invalid(1, "character maps to <undefined>"),
                Some(code) => Step::Code(code, 1),
            },
            (_, byte) => Step::Code(byte.into(), 1),
        }
    }

    /// The surrogate that `data` starts with, and its length.
    fn surrogate(self, data: &[u8]) -> Option<(u32, usize)> {
        let found = match (self, data) {
            (Self::Utf8, [0xED, 0xA0..0xC0, 0x80..0xC0, ..]) => {
                (Text::from_bytes(data).code_points().next()?, 3)
            }
            (Self::Utf16(_) | Self::Utf32(_), _) => (self.read_unit(data)?, self.unit().0),
            _ => return None,
        };
        matches!(found.0, 0xD800..0xE000).then_some(found)
    }

    /// Handles the bad bytes in `range`, and returns where to go on.
    #[cold]
    fn recover(
        self,
        vm: &Vm,
        data: &[u8],
        range: std::ops::Range<usize>,
        reason: &str,
        errors: &str,
        text: &mut Buf<u8>,
    ) -> Result<Resumption> {
        let bad = &data[range.clone()];
        let error = || match Bytes::new(vm, data) {
            Ok(data) => vm
                .error_from(&UNICODE_DECODE_ERROR, (self.error_name(), data, range.start, range.end, reason)),
            Err(error) => error,
        };
        match Handler::named(errors) {
            Handler::Registered => {
                let fault = error();
                let exception = fault.exception().cloned();
                let (stand_in, position) = registry::handle(vm, errors, fault, usize::MAX)?;
                text.extend_from_slice(vm, registry::expect::<Str>(vm, stand_in)?.as_bytes())?;
                let input = exception.map(|it| registry::expect(vm, vm.attr(it.as_value(), "object")?));
                return Ok((position, input.transpose()?));
            }
            Handler::Ignore => {}
            Handler::Replace => push(vm, text, char::REPLACEMENT_CHARACTER.into())?,
            Handler::BackslashReplace => {
                bad.iter()
                    .try_for_each(|byte| text.extend_from_slice(vm, format!("\\x{byte:02x}").as_bytes()))?;
            }
            Handler::SurrogateEscape if !bad[0].is_ascii() => {
                let len = bad.iter().take_while(|byte| !byte.is_ascii()).count();
                bad[..len].iter().try_for_each(|&byte| push(vm, text, 0xDC00 + u32::from(byte)))?;
                return Ok((range.start + len, None));
            }
            Handler::SurrogatePass if let Some((code, len)) = self.surrogate(&data[range.start..]) => {
                return push(vm, text, code).map(|()| (range.start + len, None));
            }
            Handler::XmlCharRefReplace | Handler::NameReplace => {
                raise!(vm, TYPE_ERROR, "don't know how to handle UnicodeDecodeError in error callback")
            }
            Handler::Strict | Handler::SurrogateEscape | Handler::SurrogatePass => return Err(error()),
        }
        Ok((range.end, None))
    }
}

/// Decodes UTF-16 up to the first surrogate, and returns how many bytes that took.
fn plain_units(vm: &Vm, data: &[u8], order: ByteOrder, text: &mut Buf<u8>) -> Result<usize> {
    let (mut room, mut taken) = ([0; 3 * 64], 0);
    for block in data.as_chunks::<2>().0.chunks(64) {
        let read =
            |&unit| if order == ByteOrder::Big { u16::from_be_bytes(unit) } else { u16::from_le_bytes(unit) };
        let (mut len, mut count) = (0, 0);
        if block.iter().fold(0, |bits, unit| bits | read(unit)) < 0x80 {
            room.iter_mut().zip(block).for_each(|(byte, unit)| *byte = read(unit) as u8);
            (len, count) = (block.len(), block.len());
        }
        for character in block[count..].iter().map_while(|unit| char::from_u32(read(unit).into())) {
            (len, count) = (len + character.encode_utf8(&mut room[len..]).len(), count + 1);
        }
        text.extend_from_slice(vm, &room[..len])?;
        vm.charge(1 + count / 8)?;
        taken += 2 * count;
        if count < block.len() {
            break;
        }
    }
    Ok(taken)
}

#[inline]
fn push(vm: &Vm, text: &mut Buf<u8>, code: u32) -> Result<()> {
    Text::encode(code, &mut [0; 4]).as_bytes().iter().try_for_each(|&byte| text.push(vm, byte))
}
