//! Writing text and bytes as literals.

use super::unicode;
use crate::{Ref, Result, Str, StrBuilder, Text, Vm};

/// The quote that needs no escapes, and otherwise the single one.
pub(crate) fn choose_quote(data: &[u8]) -> u8 {
    if data.contains(&b'\'') && !data.contains(&b'"') { b'"' } else { b'\'' }
}

impl StrBuilder<'_> {
    /// Writes `\xe9`, `\u20ac` or `\U0001f600`.
    pub fn push_numeric_escape(&mut self, code: u32) -> Result<()> {
        match code {
            ..0x100 => write!(self, "\\x{code:02x}"),
            0x100..0x10000 => write!(self, "\\u{code:04x}"),
            _ => write!(self, "\\U{code:08x}"),
        }
    }

    /// Writes a character as it appears between two `quote`s, given that it is ASCII or unprintable.
    pub(crate) fn push_escaped(&mut self, code: u32, quote: Option<u8>) -> Result<()> {
        match u8::try_from(code) {
            Ok(b'\t') => self.push("\\t"),
            Ok(b'\n') => self.push("\\n"),
            Ok(b'\r') => self.push("\\r"),
            Ok(byte) if byte == b'\\' || Some(byte) == quote => self.push(Text::from_bytes(&[b'\\', byte])),
            Ok(0x20..0x7F) => self.push_code_point(code),
            _ => self.push_numeric_escape(code),
        }
    }

    /// Writes the `repr` of `text`.
    pub fn push_quoted(&mut self, text: Text) -> Result<()> {
        let quote = choose_quote(text.as_bytes());
        self.push_code_point(quote.into())?;
        let (mut codes, mut plain) = (text.code_points(), text.as_bytes());
        let is_plain = |code: u32| match u8::try_from(code) {
            Ok(byte @ ..0x80) => matches!(byte, 0x20..0x7F) && byte != b'\\' && byte != quote,
            _ => unicode::is_printable(code),
        };
        while let (left, Some(code)) = (codes.rest().len(), codes.next()) {
            if !is_plain(code) {
                self.push(Text::from_bytes(&plain[..plain.len() - left]))?;
                self.push_escaped(code, Some(quote))?;
                plain = codes.rest().as_bytes();
            }
        }
        self.push(Text::from_bytes(plain))?;
        self.push_code_point(quote.into())
    }
}

pub(super) fn repr(vm: &Vm, text: Text) -> Result<Ref<Str>> {
    let bytes = text.as_bytes();
    if bytes
        .iter()
        .fold(true, |plain, &byte| plain & matches!(byte, 0x20..0x7F) & (byte != b'\\') & (byte != b'\''))
    {
        return Str::build(vm, bytes.len() + 2, |target| {
            (target[0], target[bytes.len() + 1]) = (b'\'', b'\'');
            target[1..=bytes.len()].copy_from_slice(bytes);
        });
    }
    vm.charge(bytes.len() / 4)?;
    let mut result = StrBuilder::new(vm);
    result.push_quoted(text)?;
    result.finish()
}
