//! Finding a code point by its position, in constant time.

use std::ops::Range;

use crate::types::containers::slice::Selection;
use crate::{Bytes, Ref, Result, Str, StrBuilder, Text, Vm, raise};

pub(crate) const MAX_CHAR_LEN: usize = 4;

/// The index holds the offset of every code point whose position is a multiple of this.
const STRIDE: usize = 16;

/// The offset of the code point that has `count` others before it, or the length.
#[inline]
pub(crate) fn skip(bytes: &[u8], mut count: usize) -> usize {
    const ONES: u64 = u64::MAX / 0xFF;
    let (words, tail) = bytes.as_chunks::<8>();
    for (index, word) in words.iter().enumerate() {
        let word = u64::from_le_bytes(*word);
        // Each byte becomes the number of code points that start at or before it.
        let totals = ((!word >> 7 | word >> 6) & ONES).wrapping_mul(ONES);
        match count.checked_sub((totals >> 56) as usize) {
            Some(left) => count = left,
            None => {
                let exceeded = (totals + (0x7F - count as u64) * ONES) & ONES << 7;
                return index * 8 + exceeded.trailing_zeros() as usize / 8;
            }
        }
    }
    let start = starts(tail).nth(count).unwrap_or(tail.len());
    bytes.len() - tail.len() + start
}

fn starts(bytes: &[u8]) -> impl DoubleEndedIterator<Item = usize> {
    (0..bytes.len()).filter(|&offset| !matches!(bytes[offset], 0x80..0xC0))
}

impl Ref<Str> {
    /// Where the code point at `index` starts in `as_bytes`. Beyond the last, that is the length.
    #[inline]
    pub fn byte_offset(&self, vm: &Vm, index: usize) -> Result<usize> {
        if self.is_ascii() { Ok(index.min(self.char_count())) } else { self.wide_offset(vm, index) }
    }

    #[inline]
    pub fn byte_range(&self, vm: &Vm, positions: Range<usize>) -> Result<Range<usize>> {
        let start = self.byte_offset(vm, positions.start)?;
        Ok(start..match positions.end.checked_sub(positions.start) {
            _ if positions.end >= self.char_count() => self.as_bytes().len(),
            Some(len @ ..STRIDE) => start + skip(&self.as_bytes()[start..], len),
            _ => self.byte_offset(vm, positions.end)?,
        })
    }

    /// The code points at these positions, which it has.
    #[inline]
    pub(crate) fn substring(&self, vm: &Vm, positions: Range<usize>) -> Result<Self> {
        match positions.len() {
            len if len == self.char_count() && self.as_value().exact_str().is_some() => Ok(self.clone()),
            len => Str::counted(vm, &self.as_bytes()[self.byte_range(vm, positions)?], len),
        }
    }

    /// `byte_offset`, if the index has been made and reaches beyond it.
    #[inline(always)]
    pub(crate) fn indexed_offset(&self, index: usize) -> Option<usize> {
        let table = self.index.get_as::<Bytes>()?;
        let bounds: &[_; 2] = table.as_chunks().0.get(index / STRIDE..)?.first_chunk()?;
        let [start, end] = bounds.map(|it| u32::from_ne_bytes(it) as usize);
        // Most text is ASCII for long stretches.
        let within = index % STRIDE;
        Some(start + if end - start == STRIDE { within } else { skip(&self.as_bytes()[start..], within) })
    }

    fn wide_offset(&self, vm: &Vm, index: usize) -> Result<usize> {
        self.indexed_offset(index).map_or_else(|| self.unindexed_offset(vm, index), Ok)
    }

    #[inline(never)]
    fn unindexed_offset(&self, vm: &Vm, index: usize) -> Result<usize> {
        let bytes = self.as_bytes();
        let Some(following) = self.char_count().checked_sub(index + 1) else { return Ok(bytes.len()) };
        // Immortal strings, which must not be written to, are all short enough to stop here.
        if index < 2 * STRIDE {
            return Ok(skip(bytes, index));
        }
        let table = match self.index.get_as::<Bytes>().filter(|table| index / STRIDE < table.len() / 4) {
            Some(table) => table,
            // A string that is growing is most often looked at near its end.
            None if following < STRIDE => return Ok(starts(bytes).nth_back(following).unwrap_or(0)),
            None => self.complete_index(vm)?,
        };
        let start = u32::from_ne_bytes(table.as_chunks().0[index / STRIDE]) as usize;
        Ok(start + skip(&bytes[start..], index % STRIDE))
    }

    /// A string that has grown in place still has the index of what it was.
    #[cold]
    fn complete_index(&self, vm: &Vm) -> Result<Ref<Bytes>> {
        let (bytes, old) =
            (self.as_bytes(), self.index.take().and_then(|table| table.into_ref::<Bytes>().ok()));
        let last =
            old.as_ref().and_then(|table| table.last_chunk()).map(|&last| u32::from_ne_bytes(last) as usize);
        let mut offset = last.map_or(0, |last| last + skip(&bytes[last..], STRIDE));
        vm.charge_bytes(bytes.len() - offset)?;
        let size = self.char_count().div_ceil(STRIDE) * 4 - old.as_ref().map_or(0, |table| table.len());
        let added = Bytes::build(vm, size, |entries| {
            for entry in entries.as_chunks_mut().0 {
                *entry = (offset as u32).to_ne_bytes();
                offset += skip(&bytes[offset..], STRIDE);
            }
        })?;
        let table = old.map_or(Ok(added.clone()), |old| old.extended(vm, &added))?;
        self.index.set(table.clone());
        Ok(table)
    }

    /// `self[index]`.
    #[inline]
    pub fn char_at(&self, vm: &Vm, index: usize) -> Result<Self> {
        match self.as_bytes().get(index) {
            Some(&byte) if self.is_ascii() => Ok(Str::latin1(byte)),
            _ => self.wide_char_at(vm, index),
        }
    }

    fn wide_char_at(&self, vm: &Vm, index: usize) -> Result<Self> {
        match self.code_point_at(vm, index)? {
            Some(code) => Str::from_code_point(vm, code),
            None => raise!(vm, INDEX_ERROR, "string index out of range"),
        }
    }

    pub fn code_point_at(&self, vm: &Vm, index: usize) -> Result<Option<u32>> {
        Ok(Text::from_bytes(&self.as_bytes()[self.byte_offset(vm, index)?..]).code_points().next())
    }

    /// A slice whose step is not one.
    pub(crate) fn stepped(&self, vm: &Vm, selection: Selection) -> Result<Self> {
        vm.charge(selection.len)?;
        let mut result = StrBuilder::new(vm);
        if selection.step == -1 {
            let before = Text::from_bytes(&self.as_bytes()[..self.byte_offset(vm, selection.start + 1)?]);
            before
                .code_points()
                .rev()
                .take(selection.len)
                .try_for_each(|code| result.push_code_point(code))?;
        } else {
            for index in selection.positions() {
                result.push_code_point(self.code_point_at(vm, index)?.unwrap_or_default())?;
            }
        }
        result.finish()
    }
}

impl Str {
    /// `chr(code)`, for a `code` of at most 0x10FFFF.
    #[inline]
    pub fn from_code_point(vm: &Vm, code: u32) -> Result<Ref<Self>> {
        u8::try_from(code)
            .map_or_else(|_| Self::new(vm, Text::encode(code, &mut [0; 4])), |byte| Ok(Self::latin1(byte)))
    }

    /// The code point, if there is exactly one.
    #[inline]
    pub fn only_code_point(&self) -> Option<u32> {
        self.text().code_points().next().filter(|_| self.char_count() == 1)
    }
}
