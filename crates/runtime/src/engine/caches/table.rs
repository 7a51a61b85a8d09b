//! The storage of a cache that the whole interpreter shares.

use std::cell::{Cell, OnceCell};

/// How many times larger it becomes.
const GROWTH: usize = 8;

/// It has `N` entries from its first use, and more once it has been refilled often. A short run thus touches few pages.
pub(super) struct Table<T, const N: usize> {
    small: OnceCell<Box<[T]>>,
    large: OnceCell<Box<[T]>>,
    fills: Cell<usize>,
}

impl<T, const N: usize> Default for Table<T, N> {
    fn default() -> Self {
        Self { small: OnceCell::new(), large: OnceCell::new(), fills: Cell::new(0) }
    }
}

impl<T: Default, const N: usize> Table<T, N> {
    /// The one place where something with this key can be.
    #[inline(always)]
    pub fn get(&self, key: usize) -> Option<&T> {
        let entries = self.large.get().or(self.small.get())?;
        entries.get(key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40 & entries.len().wrapping_sub(1))
    }

    /// The place to put something with this key.
    pub fn place(&self, key: usize) -> Option<&T> {
        self.fills.update(|fills| fills + 1);
        let (tier, len) =
            if self.fills.get() > GROWTH * N { (&self.large, GROWTH * N) } else { (&self.small, N) };
        tier.get_or_init(|| (0..len).map(|_| T::default()).collect());
        self.get(key)
    }

    pub fn entries(&self) -> impl Iterator<Item = &T> {
        self.small.get().into_iter().chain(self.large.get()).flatten()
    }
}
