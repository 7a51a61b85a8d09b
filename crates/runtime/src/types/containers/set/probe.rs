//! The order in which a set's slots are searched, which is CPython's.

use crate::{Result, Vm};

/// How many neighbouring slots are tried before jumping elsewhere.
const CLUSTER: usize = 10;
/// A search is paid for each time that it has jumped this often, since a script can choose members that lengthen it.
const JUMPS_PER_PAYMENT: usize = 16;

/// The endless sequence of slots in which a hash is looked for.
pub(super) struct Probe {
    mask: usize,
    unused_bits: usize,
    cluster_start: usize,
    offset: usize,
    jumps: usize,
}

impl Probe {
    #[inline(always)]
    pub fn new(hash: i64, slots: usize) -> Self {
        let mask = slots.wrapping_sub(1);
        Self { mask, unused_bits: hash as usize, cluster_start: hash as usize & mask, offset: 0, jumps: 0 }
    }

    #[inline(always)]
    pub fn position(&self) -> usize {
        self.cluster_start + self.offset
    }

    /// Moves on, and gives `None` if a payment is due.
    #[inline(always)]
    pub fn advance_freely(&mut self) -> Option<()> {
        self.offset += 1;
        // A cluster that would run off the end is cut down to its first slot.
        if self.offset < CLUSTER && self.cluster_start + CLUSTER <= self.mask + 1 {
            return Some(());
        }
        self.unused_bits >>= 5;
        self.cluster_start = (self.cluster_start * 5 + 1).wrapping_add(self.unused_bits) & self.mask;
        (self.offset, self.jumps) = (0, self.jumps + 1);
        (!self.jumps.is_multiple_of(JUMPS_PER_PAYMENT)).then_some(())
    }

    #[inline(always)]
    pub fn advance(&mut self, vm: &Vm) -> Result<()> {
        self.advance_freely().map_or_else(|| vm.charge(JUMPS_PER_PAYMENT * 4), Ok)
    }
}
