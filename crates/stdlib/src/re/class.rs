//! Sets of characters, and the flags that shape them.

use vm_runtime::types::text::str::{casing, unicode};
use vm_runtime::{Result, Vm};

pub mod flag {
    pub const IGNORECASE: u32 = 2;
    pub const LOCALE: u32 = 4;
    pub const MULTILINE: u32 = 8;
    pub const DOTALL: u32 = 16;
    pub const UNICODE: u32 = 32;
    pub const VERBOSE: u32 = 64;
    pub const DEBUG: u32 = 128;
    pub const ASCII: u32 = 256;
    /// Those that say what a letter is. There is only the C locale, whose letters are ASCII.
    pub const ALPHABETS: u32 = ASCII | LOCALE | UNICODE;
}

/// No later character has a case.
const LAST_CASED: u32 = 0x1E943;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct ByteSet([u64; 4]);

impl ByteSet {
    pub const ALL: Self = Self([u64::MAX; 4]);

    pub fn of(has: impl Fn(u8) -> bool) -> Self {
        (0..=255).filter(|&byte| has(byte)).fold(Self::default(), Self::with)
    }

    pub fn with(mut self, byte: u8) -> Self {
        self.0[usize::from(byte >> 6)] |= 1 << (byte & 63);
        self
    }

    #[inline(always)]
    pub fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte >> 6)] >> (byte & 63) & 1 != 0
    }

    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.0.iter().zip(other.0).any(|(left, right)| left & right != 0)
    }
}

#[inline]
pub fn is_word(code: u32, is_unicode: bool) -> bool {
    match u8::try_from(code) {
        Ok(byte @ ..128) => byte.is_ascii_alphanumeric() || byte == b'_',
        _ => is_unicode && unicode::is_alphanumeric(code),
    }
}

pub fn lower(code: u32, is_unicode: bool) -> u32 {
    match code {
        0x41..=0x5A => code + 32,
        128.. if is_unicode => casing::lower(code).first().copied().unwrap_or(code),
        _ => code,
    }
}

/// One character that stands for all those that differ from `code` only in case.
fn representative(code: u32, is_unicode: bool) -> u32 {
    match code {
        _ if code < 128 || !is_unicode => lower(code, false),
        // These pairs share an upper case of several characters.
        0x1FD3 => 0x390,
        0x1FE3 => 0x3B0,
        0xFB05 => 0xFB06,
        _ => lower(if let [upper] = casing::upper(code)[..] { upper } else { code }, true),
    }
}

#[derive(Default)]
pub struct Class {
    /// Inclusive. Sorted and disjoint once the class is finished.
    pub ranges: Vec<(u32, u32)>,
    /// The letters of escapes such as `\d`.
    pub categories: Vec<u8>,
    pub is_negated: bool,
    flags: u32,
    /// The answers for the first 256 characters.
    pub narrow: ByteSet,
}

impl Class {
    pub fn single(code: u32) -> Self {
        Self { ranges: vec![(code, code)], ..Self::default() }
    }

    pub fn finish(mut self, vm: &Vm, flags: u32) -> Result<Self> {
        self.flags = flags;
        self.categories.sort_unstable();
        self.categories.dedup();
        self.merge_ranges();
        if flags & flag::IGNORECASE != 0 {
            let is_unicode = flags & flag::UNICODE != 0;
            for (low, high) in self.ranges.clone() {
                let last = high.min(if is_unicode { LAST_CASED } else { 127 });
                vm.charge(last.saturating_sub(low) as usize)?;
                let others = (low..=last)
                    .filter(|&code| unicode::may_have_case(code))
                    .map(|code| representative(code, is_unicode));
                self.ranges
                    .extend(others.filter(|code| !(low..=high).contains(code)).map(|code| (code, code)));
            }
            self.merge_ranges();
        }
        vm.charge(256)?;
        self.narrow = ByteSet::of(|byte| self.decide(byte.into()));
        Ok(self)
    }

    fn merge_ranges(&mut self) {
        self.ranges.sort_unstable();
        self.ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1 + 1;
            kept.1 = if touches { kept.1.max(next.1) } else { kept.1 };
            touches
        });
        self.ranges.shrink_to_fit();
    }

    fn decide(&self, code: u32) -> bool {
        let is_unicode = self.flags & flag::UNICODE != 0;
        let in_category = |letter: &u8| {
            letter.is_ascii_lowercase()
                == match letter.to_ascii_lowercase() {
                    b'd' => (is_unicode || code < 128) && unicode::is_decimal(code),
                    b's' if is_unicode => unicode::is_space(code),
                    b's' => matches!(code, 9..=13 | 32),
                    _ => is_word(code, is_unicode),
                }
        };
        let is_folded = self.flags & flag::IGNORECASE != 0 && !self.ranges.is_empty();
        let key = if is_folded { representative(code, is_unicode) } else { code };
        let range = self.ranges.get(self.ranges.partition_point(|range| range.1 < key));
        (range.is_some_and(|range| range.0 <= key) || self.categories.iter().any(in_category))
            != self.is_negated
    }

    #[inline]
    pub fn has(&self, code: u32) -> bool {
        u8::try_from(code).map_or_else(|_| self.decide(code), |byte| self.narrow.has(byte))
    }

    /// The bytes that a member can start with, and perhaps more.
    pub fn first_bytes(&self, is_text: bool) -> ByteSet {
        let is_ascii = !self.is_negated
            && self.categories.is_empty()
            && self.flags & flag::IGNORECASE == 0
            && self.ranges.last().is_none_or(|range| range.1 < 128);
        let ByteSet([first, second, ..]) = self.narrow;
        if is_text && !is_ascii { ByteSet([first, second, 0, u64::MAX]) } else { self.narrow }
    }
}
