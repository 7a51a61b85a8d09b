//! What the writer and the reader of the tables agree on.

use std::ops::RangeInclusive;

/// The Hangul syllables, whose names are spelt from their parts.
pub const SYLLABLES: RangeInclusive<u32> = 0xAC00..=0xD7A3;

/// One entry in this many is stored whole, so that reading can start there.
pub const BLOCK: usize = 16;

/// Every name has fewer words than this.
pub const WORDS_LIMIT: usize = 16;

/// A slot of the hash table that holds no entry.
pub const VACANT: u16 = u16::MAX;

/// The slots in which a name may be, in a table of `len`. The hash is FNV-1a, which is the same on every machine.
pub fn probes(name: &str, len: usize) -> impl Iterator<Item = usize> + use<> {
    let hash =
        name.bytes().fold(0x811C_9DC5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    let home = hash as usize % len;
    (home..len).chain(0..home)
}
