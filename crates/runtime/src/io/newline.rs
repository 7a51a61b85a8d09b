//! The `newline` argument of the text streams.

use std::cell::Cell;

use crate::{Buf, IntoValue, Result, Text, Tuple, Value, Vm};

#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub(super) enum Newline {
    /// `None`: any ending counts, and is read as `\n`.
    Translated,
    /// `''`: any ending counts, and is read as it is.
    Any,
    #[default]
    LineFeed,
    Return,
    ReturnLineFeed,
}

impl Newline {
    pub fn parse(newline: Option<Text>) -> Option<Self> {
        Some(match newline.map(Text::as_bytes) {
            None => Self::Translated,
            Some(b"") => Self::Any,
            Some(b"\n") => Self::LineFeed,
            Some(b"\r") => Self::Return,
            Some(b"\r\n") => Self::ReturnLineFeed,
            Some(_) => return None,
        })
    }

    pub fn spelling(self) -> Option<&'static str> {
        [None, Some(""), Some("\n"), Some("\r"), Some("\r\n")][self as usize]
    }

    pub fn is_universal(self) -> bool {
        matches!(self, Self::Translated | Self::Any)
    }

    /// What `\n` is written as, if not as itself.
    #[inline]
    pub fn written(self) -> Option<&'static str> {
        self.spelling().filter(|_| matches!(self, Self::Return | Self::ReturnLineFeed))
    }

    /// The length of the first line with its ending, if it has one.
    #[inline]
    pub fn line_len(self, text: &[u8]) -> Option<usize> {
        match self {
            Self::Translated | Self::Any => {
                let end = memchr::memchr2(b'\n', b'\r', text)?;
                Some(end + if text[end..].starts_with(b"\r\n") { 2 } else { 1 })
            }
            Self::LineFeed => Some(memchr::memchr(b'\n', text)? + 1),
            Self::Return => Some(memchr::memchr(b'\r', text)? + 1),
            Self::ReturnLineFeed => Some(memchr::memmem::find(text, b"\r\n")? + 2),
        }
    }

    /// Appends `text` as it is to be written.
    pub fn expand(self, vm: &Vm, text: &[u8], output: &mut Buf<u8>) -> Result<()> {
        let Some(ending) = self.written() else { return output.extend_from_slice(vm, text) };
        for (index, line) in text.split(|&byte| byte == b'\n').enumerate() {
            output.extend_from_slice(vm, if index == 0 { &[] } else { ending.as_bytes() })?;
            output.extend_from_slice(vm, line)?;
        }
        Ok(())
    }

    /// Notes the endings in `text`, translates them in place if called for, and returns the new length.
    pub fn normalize(self, text: &mut [u8], seen: &Seen) -> usize {
        if !self.is_universal() {
            return text.len();
        } else if !text.contains(&b'\r') {
            seen.note(if text.contains(&b'\n') { b"\n" } else { b"" });
            return text.len();
        }
        let (mut read, mut written) = (0, 0);
        while read < text.len() {
            let end = self.line_len(&text[read..]).map_or(text.len(), |len| read + len);
            seen.note(&text[read..end]);
            text.copy_within(read..end, written);
            let line = &mut text[written..written + end - read];
            written += line.len();
            if self == Self::Translated {
                match line {
                    [.., ending @ b'\r'] => *ending = b'\n',
                    [.., ending @ b'\r', b'\n'] => (*ending, written) = (b'\n', written - 1),
                    _ => {}
                }
            }
            read = end;
        }
        written
    }
}

/// The kinds of line ending that have been met, a bit for each of `ENDINGS`.
#[derive(Default, crate::Trace)]
pub(super) struct Seen(Cell<u8>);

const ENDINGS: [&str; 3] = ["\r", "\n", "\r\n"];

impl Seen {
    #[inline]
    pub fn note(&self, line: &[u8]) {
        let bit = match line {
            [.., b'\r'] => 1,
            [.., b'\r', b'\n'] => 4,
            [.., b'\n'] => 2,
            _ => 0,
        };
        self.0.update(|seen| seen | bit);
    }

    pub fn forget(&self) {
        self.0.set(0);
    }

    /// The `newlines` attribute: None, an ending, or a tuple of them.
    pub fn describe(&self, vm: &Vm) -> Result<Value> {
        let mut seen =
            (0..3).filter(|bit| self.0.get() >> bit & 1 != 0).map(|bit| ENDINGS[bit].into_value(vm));
        if self.0.get().count_ones() > 1 {
            Tuple::try_collect(vm, seen).into_value(vm)
        } else {
            seen.next().into_value(vm)
        }
    }
}
