//! Finds a dict's entries by their hashes.
//!
//! A hash's low bits name its first slot, so keys that count up never collide and are met in the order of
//! memory. The later slots depend on all of its bits, so keys that differ only in the high ones spread out too.

use crate::{Buf, Error, Result, Trace, Vm};

const UNUSED: u32 = 0;
/// Reads as a position that no entry has.
const VACATED: u32 = u32::MAX;

/// A search is paid for each time that it has gone this far, since a script can choose keys that lengthen it.
const STEPS_PER_PAYMENT: u32 = 32;

/// A slot holds one more than a position in its low bits, and some bits of the hash in the rest.
#[derive(Default, Trace)]
pub(super) struct Index {
    /// None, or a power of two. At least half are unused, which ends every search.
    slots: Buf<u32>,
}

/// The endless sequence of slots in which a hash is looked for.
struct Probe {
    slot: usize,
    mask: usize,
    state: u64,
    tag: u32,
    steps: u32,
}

impl Probe {
    #[inline(always)]
    fn new(hash: i64, slots: usize) -> Self {
        let (mask, product) = (slots.wrapping_sub(1), u128::from(hash as u64) * 0x9E37_79B9_7F4A_7C15);
        let state = product as u64 ^ (product >> 64) as u64;
        Self { slot: hash as usize & mask, mask, state, tag: state as u32 & !mask as u32, steps: 0 }
    }

    /// The generator has a full period, so every slot comes up.
    #[inline(always)]
    fn advance(&mut self, slots: &Buf<u32>) {
        self.steps = self.steps.wrapping_add(1);
        if self.steps.is_multiple_of(STEPS_PER_PAYMENT) {
            slots.pay(STEPS_PER_PAYMENT);
        }
        self.state = self.state.wrapping_mul(0x5851_F42D_4C95_7F2D).wrapping_add(1);
        self.slot = (self.state >> 32) as usize & self.mask;
    }

    #[inline(always)]
    fn word_for(&self, position: usize) -> u32 {
        self.tag | (position as u32 + 1)
    }
}

impl Index {
    pub fn with_capacity(vm: &Vm, capacity: usize) -> Result<Self> {
        let half = u32::try_from(capacity)
            .ok()
            .filter(|&it| it <= 1 << 31)
            .ok_or(Error::OUT_OF_MEMORY)?
            .next_power_of_two();
        Ok(Self { slots: Buf::of_exactly(vm, std::iter::repeat_n(UNUSED, 2 * half as usize))? })
    }

    pub fn duplicate(&self, vm: &Vm) -> Result<Self> {
        Ok(Self { slots: Buf::from_slice(vm, &self.slots)? })
    }

    #[inline(always)]
    pub fn exists(&self) -> bool {
        !self.slots.is_empty()
    }

    /// Whether an entry at this position can be added, given how many slots have ever been taken.
    #[inline(always)]
    pub fn has_room_for(&self, position: usize, taken: u32) -> bool {
        (taken as usize) < self.slots.len() / 2 && position + 2 < self.slots.len()
    }

    pub fn size(&self) -> usize {
        size_of_val(&*self.slots)
    }

    /// What `visit` first gives for a position that may have this hash. It may also be shown one beyond the entries.
    #[inline(always)]
    pub fn find<R>(&self, hash: i64, mut visit: impl FnMut(usize) -> Option<R>) -> Option<R> {
        let mut probe = Probe::new(hash, self.slots.len());
        loop {
            let word = *self.slots.get(probe.slot).filter(|&&word| word != UNUSED)?;
            let number = (word ^ probe.tag) as usize;
            if number <= probe.mask
                && let Some(found) = visit(number.wrapping_sub(1))
            {
                return Some(found);
            }
            probe.advance(&self.slots);
        }
    }

    /// There must be room for it. Tells whether it took a slot that had never been used.
    #[inline(always)]
    pub fn insert(&mut self, hash: i64, position: usize) -> bool {
        let mut probe = Probe::new(hash, self.slots.len());
        while !matches!(self.slots[probe.slot], UNUSED | VACATED) {
            probe.advance(&self.slots);
        }
        std::mem::replace(&mut self.slots[probe.slot], probe.word_for(position)) == UNUSED
    }

    /// Notes that the entry at `from` has moved, or has gone.
    #[inline]
    pub fn relocate(&mut self, hash: i64, from: usize, to: Option<usize>) {
        let mut probe = Probe::new(hash, self.slots.len());
        while let Some(word) = self.slots.get_mut(probe.slot).filter(|word| **word != UNUSED) {
            if *word == probe.word_for(from) {
                *word = to.map_or(VACATED, |to| probe.word_for(to));
                return;
            }
            probe.advance(&self.slots);
        }
    }
}
