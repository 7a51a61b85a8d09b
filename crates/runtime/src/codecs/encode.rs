//! From text to bytes.

use std::ops::Range;

use super::{BYTE_ORDER_MARK, Codec, Handler, escape, registry, table};
use crate::exceptions::UNICODE_ENCODE_ERROR;
use crate::{Buf, Bytes, Error, Ref, Result, Str, StrBuilder, Text, Vm};

fn has_surrogate(text: &[u8]) -> bool {
    memchr::memchr_iter(0xED, text).any(|lead| matches!(text.get(lead + 1), Some(0xA0..)))
}

impl Codec {
    /// Whether the bytes of `text` already are its encoding.
    #[inline]
    pub fn leaves_unchanged(self, text: &Str) -> bool {
        if text.is_ascii() {
            self.extends_ascii()
        } else {
            self == Self::Utf8 && !has_surrogate(text.as_bytes())
        }
    }

    pub fn encode(self, vm: &Vm, text: &Ref<Str>, errors: &str) -> Result<Ref<Bytes>> {
        if self.leaves_unchanged(text) {
            return Bytes::new(vm, text.as_bytes());
        } else if let Self::Registered(codec) = self {
            return codec.encode(vm, text, errors);
        } else if let (Self::Utf16(_), Some(valid)) = (self, text.text().as_str()) {
            return self.encode_utf16(vm, valid, text.char_count());
        }
        let mut bytes = Buf::with_capacity(vm, (text.char_count() + 1) * self.unit().0)?;
        if self != self.unmarked() {
            self.push(vm, &mut bytes, BYTE_ORDER_MARK)?;
        }
        let (mut codes, mut position) = (text.text().code_points(), 0);
        while let Some(code) = codes.next() {
            vm.charge(1)?;
            let start = position;
            position += 1;
            if self.can_encode(code) {
                self.push(vm, &mut bytes, code)?;
                continue;
            }
            // The wide encodings report one character at a time, and the others a whole run.
            let others = codes.clone().take_while(|&code| self.unit().0 == 1 && !self.can_encode(code));
            position += others.count();
            if Handler::named(errors) == Handler::Registered {
                position = self.consult(vm, text, start..position, errors, &mut bytes)?;
                // The handler may have sent it back to an earlier place.
                if position <= start {
                    codes = text.text().code_points();
                }
                let passed = if position <= start { position } else { position - start - 1 };
                vm.charge(passed / 8)?;
                codes.by_ref().take(passed).for_each(drop);
                continue;
            }
            let run = std::iter::once(code).chain(codes.by_ref().take(position - start - 1));
            self.substitute(vm, text, start..position, run, errors, &mut bytes)?;
        }
        Bytes::new(vm, &bytes)
    }

    fn encode_utf16(self, vm: &Vm, text: &str, characters: usize) -> Result<Ref<Bytes>> {
        let (marks, is_big) = (usize::from(self != self.unmarked()), self.unit().1);
        let spell = |unit: u16| if is_big { unit.to_be_bytes() } else { unit.to_le_bytes() };
        vm.charge(text.len() / 8)?;
        Bytes::build(
            vm,
            2 * (marks + characters + text.bytes().filter(|&byte| byte >= 0xF0).count()),
            |room| {
                let (mark, units) = room.as_chunks_mut::<2>().0.split_at_mut(marks);
                mark.fill(spell(BYTE_ORDER_MARK as u16));
                if characters == text.len() {
                    units.iter_mut().zip(text.bytes()).for_each(|(room, byte)| *room = spell(byte.into()));
                } else {
                    units.iter_mut().zip(text.encode_utf16()).for_each(|(room, unit)| *room = spell(unit));
                }
            },
        )
    }

    /// Encodes a part of a stream, and becomes the codec for the next part.
    pub fn encode_part(&mut self, vm: &Vm, text: &Ref<Str>, errors: &str) -> Result<Ref<Bytes>> {
        match self {
            Self::Registered(codec) => codec.encode_part(vm, text, errors),
            _ => self.encode(vm, text, errors).inspect(|_| *self = self.unmarked()),
        }
    }

    #[inline]
    fn can_encode(self, code: u32) -> bool {
        match self {
            Self::Ascii => code < 0x80,
            Self::Latin1 => code < 0x100,
            Self::SingleByte(index) => table(index).byte(code).is_some(),
            Self::UnicodeEscape | Self::RawUnicodeEscape => true,
            _ => !matches!(code, 0xD800..0xE000),
        }
    }

    #[inline]
    fn push(self, vm: &Vm, bytes: &mut Buf<u8>, code: u32) -> Result<()> {
        let mut push_unit = |unit: u32| match self.unit() {
            (size, true) => bytes.extend_from_slice(vm, &unit.to_be_bytes()[4 - size..]),
            (size, false) => bytes.extend_from_slice(vm, &unit.to_le_bytes()[..size]),
        };
        match self {
            Self::Utf16(_) if code >= 0x10000 => {
                push_unit(0xD800 | (code - 0x10000) >> 10)?;
                push_unit(0xDC00 | code & 0x3FF)
            }
            Self::Utf16(_) | Self::Utf32(_) => push_unit(code),
            Self::Utf8 | Self::Utf8Sig => {
                bytes.extend_from_slice(vm, Text::encode(code, &mut [0; 4]).as_bytes())
            }
            Self::SingleByte(index) => bytes.push(vm, table(index).byte(code).unwrap_or(b'?')),
            Self::UnicodeEscape => escape::write(vm, bytes, code),
            Self::RawUnicodeEscape if code >= 0x100 => escape::write(vm, bytes, code),
            _ => bytes.push(vm, code as u8),
        }
    }

    #[cold]
    fn refusal(self, vm: &Vm, text: &Ref<Str>, positions: Range<usize>) -> Error {
        let reason = match self {
            Self::Ascii => "ordinal not in range(128)",
            Self::Latin1 => "ordinal not in range(256)",
            Self::SingleByte(_) => "character maps to <undefined>",
            _ => "surrogates not allowed",
        };
        vm.error_from(
            &UNICODE_ENCODE_ERROR,
            (self.error_name(), text, positions.start, positions.end, reason),
        )
    }

    /// Asks a script's handler about the characters at `positions`, and returns where to go on.
    #[cold]
    fn consult(
        self,
        vm: &Vm,
        text: &Ref<Str>,
        positions: Range<usize>,
        errors: &str,
        bytes: &mut Buf<u8>,
    ) -> Result<usize> {
        let refusal = || self.refusal(vm, text, positions.clone());
        let (stand_in, position) = registry::handle(vm, errors, refusal(), text.char_count())?;
        match stand_in.into_ref::<Str>() {
            Ok(stand_in) if !stand_in.text().code_points().all(|code| self.can_encode(code)) => {
                return Err(refusal());
            }
            Ok(stand_in) => stand_in.text().code_points().try_for_each(|code| self.push(vm, bytes, code))?,
            Err(other) => match registry::expect::<Bytes>(vm, other)? {
                data if !data.len().is_multiple_of(self.unit().0) => return Err(refusal()),
                data => bytes.extend_from_slice(vm, &data)?,
            },
        }
        Ok(position)
    }

    /// Handles `run`, the characters at `positions` that cannot be encoded.
    #[cold]
    fn substitute(
        self,
        vm: &Vm,
        text: &Ref<Str>,
        positions: Range<usize>,
        run: impl Iterator<Item = u32>,
        errors: &str,
        bytes: &mut Buf<u8>,
    ) -> Result<()> {
        let handler = Handler::named(errors);
        let is_unicode = self.can_encode(0x10000);
        for (position, code) in positions.clone().zip(run) {
            vm.charge(1)?;
            let mut stand_in = StrBuilder::new(vm);
            match handler {
                Handler::Ignore => {}
                Handler::Replace => stand_in.push("?")?,
                Handler::XmlCharRefReplace => write!(stand_in, "&#{code};")?,
                Handler::NameReplace if let Some(name) = escape::name_of(code) => {
                    write!(stand_in, "\\N{{{name}}}")?
                }
                Handler::BackslashReplace | Handler::NameReplace => stand_in.push_numeric_escape(code)?,
                Handler::SurrogateEscape if matches!(code, 0xDC80..=0xDCFF) && self.unit().0 == 1 => {
                    bytes.push(vm, code as u8)?;
                }
                Handler::SurrogatePass if is_unicode => stand_in.push_code_point(code)?,
                _ => {
                    let start = if matches!(self, Self::SingleByte(_)) { positions.start } else { position };
                    return Err(self.refusal(vm, text, start..positions.end));
                }
            }
            stand_in.text().code_points().try_for_each(|code| self.push(vm, bytes, code))?;
        }
        Ok(())
    }
}
