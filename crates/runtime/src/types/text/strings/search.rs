//! Finding, counting and matching the ends.

use std::ops::Range;

use memchr::memmem;

use super::{Operand, Subject, not_text};
use crate::types::text::bytearray::{BYTEARRAY, to_byte};
use crate::types::text::bytes::BYTES;
use crate::types::text::str::STR;
use crate::{ClampedIndex, Result, Special, Text, Tuple, Value, Vm, methods, raise, same_bytes};

/// Below this many bytes, preparing a searcher costs more than it saves.
const SHORT_HAYSTACK: usize = 96;

#[inline(always)]
pub(crate) fn find(haystack: &[u8], needle: &[u8]) -> Option<usize> {
    match *needle {
        [] => Some(0),
        [byte] => find_byte(haystack, byte),
        _ if needle.len() > haystack.len() => None,
        [first, .., last] => find_several(haystack, needle, [first, last]),
    }
}

#[inline(always)]
fn find_byte(haystack: &[u8], byte: u8) -> Option<usize> {
    if haystack.len() < 16 {
        haystack.iter().position(|&other| other == byte)
    } else {
        memchr::memchr(byte, haystack)
    }
}

#[inline(never)]
fn find_several(haystack: &[u8], needle: &[u8], ends: [u8; 2]) -> Option<usize> {
    if haystack.len() < SHORT_HAYSTACK {
        find_by_ends(haystack, needle, ends)
    } else {
        memmem::find(haystack, needle)
    }
}

/// Tries eight places at a time for the needle's first and last bytes.
#[inline]
fn find_by_ends(haystack: &[u8], needle: &[u8], ends: [u8; 2]) -> Option<usize> {
    const ONES: u64 = u64::MAX / 0xFF;
    let [first, last] = ends.map(|byte| u64::from(byte) * ONES);
    let is_at = |place: &usize| same_bytes(&haystack[*place..][..needle.len()], needle);
    let (words, rest) = haystack[needle.len() - 1..].as_chunks::<8>();
    for (index, (starts, ends)) in haystack.as_chunks().0.iter().zip(words).enumerate() {
        let differences = (u64::from_le_bytes(*starts) ^ first) | (u64::from_le_bytes(*ends) ^ last);
        let mut candidates = differences.wrapping_sub(ONES) & !differences & ONES << 7;
        while candidates != 0 {
            let place = index * 8 + candidates.trailing_zeros() as usize / 8;
            if is_at(&place) {
                return Some(place);
            }
            candidates &= candidates - 1;
        }
    }
    (words.len() * 8..).take(rest.len()).filter(|&place| haystack[place] == ends[0]).find(is_at)
}

pub(super) fn rfind(haystack: &[u8], needle: &[u8]) -> Option<usize> {
    match *needle {
        [byte] => memchr::memrchr(byte, haystack),
        _ if needle.len() > haystack.len() => None,
        _ => memmem::rfind(haystack, needle),
    }
}

/// Visits the first `limit` places where `needle`, which is not empty, occurs without overlap.
#[inline]
pub(super) fn each_match(
    haystack: &[u8],
    needle: &[u8],
    limit: usize,
    mut visit: impl FnMut(usize) -> Result<()>,
) -> Result<()> {
    if needle.len() > 1 && haystack.len() >= SHORT_HAYSTACK.max(needle.len()) {
        return memmem::find_iter(haystack, needle).take(limit).try_for_each(visit);
    }
    let mut start = 0;
    for _ in 0..limit {
        let Some(found) = find(&haystack[start..], needle) else { break };
        visit(start + found)?;
        start += found + needle.len();
    }
    Ok(())
}

/// How often `needle`, which is not empty, occurs, up to `limit`.
pub(super) fn count(haystack: &[u8], needle: &[u8], limit: usize) -> usize {
    if let ([byte], true) = (needle, limit >= haystack.len() && haystack.len() >= 16) {
        // Finding that there is none, which is usual, is quicker than counting to zero.
        let first = memchr::memchr(*byte, haystack);
        return first.map_or(0, |first| memchr::memchr_iter(*byte, &haystack[first..]).count());
    }
    let mut total = 0;
    _ = each_match(haystack, needle, limit, |_| {
        total += 1;
        Ok(())
    });
    total
}

/// The optional `start` and `end` of a search.
type Span = (Option<ClampedIndex>, Option<ClampedIndex>);

impl Subject<'_> {
    /// The positions that `span` covers and their bytes, unless it starts after its end.
    #[inline(always)]
    fn window(self, vm: &Vm, (start, end): Span) -> Result<Option<(Range<usize>, Range<usize>)>> {
        let len = self.len();

        let positions = ClampedIndex::range(start, end, len);
        if positions.start > positions.end {
            return Ok(None);
        }
        let bytes = match self.wide() {
            Some(text) => text.byte_range(vm, positions.clone())?,
            None => positions.clone(),
        };
        Ok(Some((positions, bytes)))
    }

    #[inline(always)]
    fn needle<'v>(self, vm: &Vm, value: &'v Value, method: &str) -> Result<Operand<'v>> {
        match self.try_operand(vm, value)? {
            Some(needle) => Ok(needle),
            None => self.byte_needle(vm, value, method),
        }
    }

    fn byte_needle(self, vm: &Vm, value: &Value, method: &str) -> Result<Operand<'static>> {
        let class = value.class();
        if self.is_text() {
            return Err(not_text(vm, value, &format!("{method}() argument 1 must be str")));
        } else if !class.has_special(Special::Index) {
            raise!(vm, TYPE_ERROR, "argument should be integer or bytes-like object, not '{class}'");
        }
        Ok(Operand::Byte([to_byte(vm, value)?]))
    }

    #[inline(always)]
    fn locate(self, vm: &Vm, sub: &Value, span: Span, method: &str, last: bool) -> Result<Option<usize>> {
        match (self, sub.exact_str(), span, last) {
            (Self::Str(text), Some(needle), (None, None), false)
                if text.is_ascii() && text.char_count() <= 256 =>
            {
                Ok(find(text.as_bytes(), needle.as_bytes()))
            }
            _ => self.locate_within(vm, sub, span, method, last),
        }
    }

    #[inline(never)]
    fn locate_within(
        self,
        vm: &Vm,
        sub: &Value,
        span: Span,
        method: &str,
        last: bool,
    ) -> Result<Option<usize>> {
        let needle = self.needle(vm, sub, method)?;
        let Some((positions, range)) = self.window(vm, span)? else { return Ok(None) };
        let (data, needle) = (self.borrow(), needle.borrow());
        let haystack = &data[range];
        let found = if last { rfind(haystack, &needle) } else { find(haystack, &needle) };
        let passed = match found {
            Some(found) if last => &haystack[found..],
            Some(found) => &haystack[..found],
            None => haystack,
        };
        vm.charge_bytes(passed.len() + needle.len())?;
        Ok(found.map(|_| {
            let passed = self.wide().map_or(passed.len(), |_| Text::from_bytes(passed).count_code_points());
            if last { positions.end - passed } else { positions.start + passed }
        }))
    }

    fn required(self, vm: &Vm, found: Option<usize>) -> Result<Value> {
        match found {
            Some(position) => Ok(Value::from_len(position)),
            None if self.is_text() => raise!(vm, VALUE_ERROR, "substring not found"),
            None => raise!(vm, VALUE_ERROR, "subsection not found"),
        }
    }

    #[inline(always)]
    fn has_end(self, vm: &Vm, affix: &Operand, span: Span, at_end: bool) -> Result<bool> {
        let Some((_, range)) = self.window(vm, span)? else { return Ok(false) };
        let (data, affix) = (self.borrow(), affix.borrow());
        vm.charge_bytes(affix.len())?;
        Ok(is_end(&data[range], &affix, at_end))
    }

    #[inline(always)]
    fn has_any_end(self, vm: &Vm, affixes: &Value, span: Span, at_end: bool) -> Result<bool> {
        if let (Self::Str(text), (None, None)) = (self, span)
            && let Some(answer) = has_any_short_end(text.as_bytes(), affixes, at_end)
        {
            return Ok(answer);
        }
        self.has_any_end_within(vm, affixes, span, at_end)
    }

    #[inline(never)]
    fn has_any_end_within(self, vm: &Vm, affixes: &Value, span: Span, at_end: bool) -> Result<bool> {
        let (method, complaint) = match at_end {
            true => ("endswith", "tuple for endswith must only contain str"),
            false => ("startswith", "tuple for startswith must only contain str"),
        };
        if let Some(choices) = affixes.downcast::<Tuple>() {
            vm.charge(choices.len())?;
            for choice in choices.iter() {
                if self.has_end(vm, &self.operand(vm, choice, complaint)?, span, at_end)? {
                    return Ok(true);
                }
            }
            return Ok(false);
        }
        let Some(affix) = self.try_operand(vm, affixes)? else {
            let (kind, given) = (if self.is_text() { "str" } else { "bytes" }, affixes.type_name());
            raise!(vm, TYPE_ERROR, "{method} first arg must be {kind} or a tuple of {kind}, not {given}");
        };
        self.has_end(vm, &affix, span, at_end)
    }
}

#[inline(always)]
fn is_end(data: &[u8], affix: &[u8], at_end: bool) -> bool {
    let Some(others) = data.len().checked_sub(affix.len()) else { return false };
    same_bytes(if at_end { &data[others..] } else { &data[..affix.len()] }, affix)
}

/// For a few short strings, which need not be paid for.
#[inline(always)]
fn has_any_short_end(text: &[u8], affixes: &Value, at_end: bool) -> Option<bool> {
    let choices = affixes.downcast::<Tuple>().map_or(std::slice::from_ref(affixes), |tuple| tuple);
    for choice in Some(choices).filter(|choices| choices.len() <= 16)? {
        if is_end(text, Some(choice.exact_str()?.as_bytes()).filter(|it| it.len() <= 256)?, at_end) {
            return Some(true);
        }
    }
    Some(false)
}

fn or_minus_one(found: Option<usize>) -> Value {
    found.map_or(Value::from_i32(-1), Value::from_len)
}

type Bound = Option<ClampedIndex>;

struct Search;

#[methods(STR_METHODS for STR, BYTES_METHODS for BYTES, BYTEARRAY_METHODS for BYTEARRAY)]
impl Search {
    /// The first position of `sub` within `[start:end]`, or -1.
    #[signature("(self, sub, start=None, end=None, /)")]
    fn find(this: Subject, vm: &Vm, sub: &Value, start: Bound, end: Bound) -> Result<Value> {
        this.locate(vm, sub, (start, end), "find", false).map(or_minus_one)
    }

    /// The last position of `sub` within `[start:end]`, or -1.
    #[signature("(self, sub, start=None, end=None, /)")]
    fn rfind(this: Subject, vm: &Vm, sub: &Value, start: Bound, end: Bound) -> Result<Value> {
        this.locate(vm, sub, (start, end), "rfind", true).map(or_minus_one)
    }

    /// Like `find`, with a ValueError in place of -1.
    #[signature("(self, sub, start=None, end=None, /)")]
    fn index(this: Subject, vm: &Vm, sub: &Value, start: Bound, end: Bound) -> Result<Value> {
        this.required(vm, this.locate(vm, sub, (start, end), "index", false)?)
    }

    /// Like `rfind`, with a ValueError in place of -1.
    #[signature("(self, sub, start=None, end=None, /)")]
    fn rindex(this: Subject, vm: &Vm, sub: &Value, start: Bound, end: Bound) -> Result<Value> {
        this.required(vm, this.locate(vm, sub, (start, end), "rindex", true)?)
    }

    /// How often `sub` occurs within `[start:end]`, without overlap.
    #[signature("(self, sub, start=None, end=None, /)")]
    fn count(this: Subject, vm: &Vm, sub: &Value, start: Bound, end: Bound) -> Result<usize> {
        let needle = this.needle(vm, sub, "count")?;
        let Some((positions, range)) = this.window(vm, (start, end))? else { return Ok(0) };
        vm.charge_bytes(range.len())?;
        Ok(match &*needle.borrow() {
            [] => positions.len() + 1,
            needle => count(&this.borrow()[range], needle, usize::MAX),
        })
    }

    /// Whether `[start:end]` begins with `prefix`, or with any of a tuple of them.
    #[signature("(self, prefix, start=None, end=None, /)")]
    fn startswith(this: Subject, vm: &Vm, prefix: &Value, start: Bound, end: Bound) -> Result<bool> {
        this.has_any_end(vm, prefix, (start, end), false)
    }

    /// Whether `[start:end]` finishes with `suffix`, or with any of a tuple of them.
    #[signature("(self, suffix, start=None, end=None, /)")]
    fn endswith(this: Subject, vm: &Vm, suffix: &Value, start: Bound, end: Bound) -> Result<bool> {
        this.has_any_end(vm, suffix, (start, end), true)
    }

    fn __contains__(this: Subject, vm: &Vm, item: &Value) -> Result<bool> {
        let needle = if !this.is_text() && item.class().has_special(Special::Index) {
            Operand::Byte([to_byte(vm, item)?])
        } else {
            this.operand(vm, item, "'in <string>' requires string as left operand")?
        };
        let (data, needle) = (this.borrow(), needle.borrow());
        let found = find(&data, &needle);
        vm.charge_bytes(found.map_or(data.len(), |start| start + needle.len()))?;
        Ok(found.is_some())
    }
}
