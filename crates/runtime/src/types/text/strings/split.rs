//! Splitting and stripping.

use super::search::{each_match, find, rfind};
use super::{Operand, Subject};
use crate::types::text::bytearray::BYTEARRAY;
use crate::types::text::bytes::BYTES;
use crate::types::text::str::STR;
use crate::{Buf, Result, Text, Value, Vm, methods, raise};

/// A count where anything negative means no limit.
pub(super) fn limit(count: i64) -> usize {
    usize::try_from(count).unwrap_or(usize::MAX)
}

impl Subject<'_> {
    #[inline]
    fn separator<'v>(self, vm: &Vm, value: &'v Value, complaint: &str) -> Result<Operand<'v>> {
        let separator = self.operand(vm, value, complaint)?;
        if separator.borrow().is_empty() {
            raise!(vm, VALUE_ERROR, "empty separator");
        }
        Ok(separator)
    }

    fn words(self, vm: &Vm, limit: usize) -> Result<Buf<Value>> {
        let (data, is_space) = (&*self.scan(vm)?, self.space_test());
        let (mut words, mut start) = (Buf::new(), self.leading(data, is_space));
        while start < data.len() {
            let rest = &data[start..];
            let len =
                if words.len() < limit { self.leading(rest, |code| !is_space(code)) } else { rest.len() };
            words.push(vm, self.part(vm, data, start..start + len)?)?;
            start += len + self.leading(&rest[len..], is_space);
        }
        Ok(words)
    }

    fn words_backwards(self, vm: &Vm, limit: usize) -> Result<Buf<Value>> {
        let (data, is_space) = (&*self.scan(vm)?, self.space_test());
        let (mut words, mut end) = (Buf::new(), self.before_trailing(data, is_space));
        while end > 0 {
            let start = if words.len() < limit {
                self.before_trailing(&data[..end], |code| !is_space(code))
            } else {
                0
            };
            words.push(vm, self.part(vm, data, start..end)?)?;
            end = self.before_trailing(&data[..start], is_space);
        }
        Ok(words)
    }

    /// The position and length of the first line break.
    #[inline]
    fn line_break(self, data: &[u8]) -> Option<(usize, usize)> {
        let mut start = 0;
        loop {
            let rest = &data[start..];
            start += match self {
                Self::Str(_) => rest.iter().position(|byte| matches!(byte, ..0x1F | 0xC2 | 0xE2))?,
                _ => memchr::memchr2(b'\n', b'\r', rest)?,
            };
            match data[start..] {
                [b'\r', b'\n', ..] | [0xC2, 0x85, ..] => return Some((start, 2)),
                [b'\n'..=b'\r' | 0x1C..=0x1E, ..] => return Some((start, 1)),
                [0xE2, 0x80, 0xA8 | 0xA9, ..] => return Some((start, 3)),
                _ => start += 1,
            }
        }
    }

    fn cut(self, vm: &Vm, sep: &Value, last: bool) -> Result<(Value, Value, Value)> {
        let separator = self.separator(vm, sep, "must be str")?;
        let (data, separator) = (self.scan(vm)?, separator.borrow());
        let Some(start) = (if last { rfind(&data, &separator) } else { find(&data, &separator) }) else {
            let (whole, empty, other) = (self.unchanged(vm)?, self.make(vm, &[])?, self.make(vm, &[])?);
            return Ok(if last { (empty, other, whole) } else { (whole, empty, other) });
        };
        let middle =
            if matches!(self, Self::ByteArray(_)) { self.make(vm, &separator)? } else { sep.clone() };
        Ok((self.make(vm, &data[..start])?, middle, self.make(vm, &data[start + separator.len()..])?))
    }

    #[inline(always)]
    fn without(
        self,
        vm: &Vm,
        (left, right): (bool, bool),
        test: impl Fn(u32) -> bool + Copy,
    ) -> Result<Value> {
        let data = &*self.borrow();
        let start = if left { self.leading(data, test) } else { 0 };
        let end = if right { start + self.before_trailing(&data[start..], test) } else { data.len() };
        vm.charge_bytes(data.len() - (end - start))?;
        self.part(vm, data, start..end)
    }

    fn strip(self, vm: &Vm, chars: Option<&Value>, method: &str, sides: (bool, bool)) -> Result<Value> {
        let Some(chars) = chars else { return self.without(vm, sides, self.space_test()) };
        if self.is_text() && self.plain(chars).is_none() {
            raise!(vm, TYPE_ERROR, "{method} arg must be None or str");
        }
        let chars = self.operand(vm, chars, "")?;
        let chars = &*chars.borrow();
        vm.charge_bytes(chars.len())?;
        if self.wide().is_some() && !chars.is_ascii() {
            let mut codes = Buf::collect(vm, Text::from_bytes(chars).code_points())?;
            codes.sort_unstable();
            return self.without(vm, sides, |code| codes.binary_search(&code).is_ok());
        }
        if chars.len() <= 4 {
            return self.without(vm, sides, |code| chars.iter().any(|&byte| code == byte.into()));
        }
        let mut set = [0u64; 4];
        chars.iter().for_each(|byte| set[usize::from(byte >> 6)] |= 1 << (byte & 63));
        self.without(vm, sides, |code| {
            set.get(code as usize >> 6).is_some_and(|word| word >> (code & 63) & 1 != 0)
        })
    }
}

struct Split;

#[methods(STR_METHODS for STR, BYTES_METHODS for BYTES, BYTEARRAY_METHODS for BYTEARRAY)]
impl Split {
    /// The pieces between occurrences of `sep`, or between runs of whitespace.
    #[signature("(self, /, sep=None, maxsplit=-1)")]
    fn split(this: Subject, vm: &Vm, sep: Option<&Value>, maxsplit: i64) -> Result<Buf<Value>> {
        let Some(sep) = sep else { return this.words(vm, limit(maxsplit)) };
        let separator = this.separator(vm, sep, "must be str or None")?;
        let (data, separator) = (&*this.scan(vm)?, &*separator.borrow());
        let (mut pieces, mut start) = (Buf::new(), 0);
        each_match(data, separator, limit(maxsplit), |found| {
            let piece = this.part(vm, data, start..found)?;
            start = found + separator.len();
            pieces.push(vm, piece)
        })?;
        pieces.push(vm, this.part(vm, data, start..data.len())?)?;
        Ok(pieces)
    }

    /// Like `split`, but `maxsplit` counts from the end.
    #[signature("(self, /, sep=None, maxsplit=-1)")]
    fn rsplit(this: Subject, vm: &Vm, sep: Option<&Value>, maxsplit: i64) -> Result<Buf<Value>> {
        let mut pieces = if let Some(sep) = sep {
            let separator = this.separator(vm, sep, "must be str or None")?;
            let (data, separator) = (&*this.scan(vm)?, &*separator.borrow());
            let (mut pieces, mut end) = (Buf::new(), data.len());
            while pieces.len() < limit(maxsplit)
                && let Some(found) = rfind(&data[..end], separator)
            {
                pieces.push(vm, this.make(vm, &data[found + separator.len()..end])?)?;
                end = found;
            }
            pieces.push(vm, this.part(vm, data, 0..end)?)?;
            pieces
        } else {
            this.words_backwards(vm, limit(maxsplit))?
        };
        pieces.reverse();
        Ok(pieces)
    }

    /// Splits at line boundaries; `keepends` leaves each terminator attached.
    #[signature("(self, /, keepends=False)")]
    fn splitlines(this: Subject, vm: &Vm, keepends: bool) -> Result<Buf<Value>> {
        let data = &*this.scan(vm)?;
        let (mut lines, mut start) = (Buf::new(), 0);
        while start < data.len() {
            let (len, ending) = this.line_break(&data[start..]).unwrap_or((data.len() - start, 0));
            lines.push(vm, this.part(vm, data, start..start + len + if keepends { ending } else { 0 })?)?;
            start += len + ending;
        }
        Ok(lines)
    }

    /// What comes before the first `sep`, that `sep`, and what comes after it.
    fn partition(this: Subject, vm: &Vm, sep: &Value) -> Result<(Value, Value, Value)> {
        this.cut(vm, sep, false)
    }

    /// What comes before the last `sep`, that `sep`, and what comes after it.
    fn rpartition(this: Subject, vm: &Vm, sep: &Value) -> Result<(Value, Value, Value)> {
        this.cut(vm, sep, true)
    }

    /// Drops whitespace, or any of `chars`, from both ends.
    #[signature("(self, chars=None, /)")]
    fn strip(this: Subject, vm: &Vm, chars: Option<&Value>) -> Result<Value> {
        this.strip(vm, chars, "strip", (true, true))
    }

    /// Drops whitespace, or any of `chars`, from the start.
    #[signature("(self, chars=None, /)")]
    fn lstrip(this: Subject, vm: &Vm, chars: Option<&Value>) -> Result<Value> {
        this.strip(vm, chars, "lstrip", (true, false))
    }

    /// Drops whitespace, or any of `chars`, from the end.
    #[signature("(self, chars=None, /)")]
    fn rstrip(this: Subject, vm: &Vm, chars: Option<&Value>) -> Result<Value> {
        this.strip(vm, chars, "rstrip", (false, true))
    }

    /// Drops `prefix` from the start, if it is there.
    fn removeprefix(this: Subject, vm: &Vm, prefix: &Value) -> Result<Value> {
        let prefix = this.operand(vm, prefix, "removeprefix() argument must be str")?;
        let (data, prefix) = (this.scan(vm)?, prefix.borrow());
        this.part(vm, &data, if data.starts_with(&prefix) { prefix.len() } else { 0 }..data.len())
    }

    /// Drops `suffix` from the end, if it is there.
    fn removesuffix(this: Subject, vm: &Vm, suffix: &Value) -> Result<Value> {
        let suffix = this.operand(vm, suffix, "removesuffix() argument must be str")?;
        let data = this.scan(vm)?;
        this.part(vm, &data, 0..data.strip_suffix(&*suffix.borrow()).unwrap_or(&data).len())
    }
}
