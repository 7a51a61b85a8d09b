//! An array that caches may point into.

use std::cell::Cell;
use std::ops::{Deref, DerefMut};

use crate::{Buf, Trace, Vm};

/// A `Buf` whose items stay where they are for as long as its stamp is unchanged. They are dropped in order.
#[derive(Trace)]
pub(crate) struct Stamped<T: Trace> {
    /// Zero until a cache asks for one, and after anything that could move an item.
    stamp: Cell<u64>,
    items: Buf<T>,
}

impl<T: Trace> Stamped<T> {
    #[inline(always)]
    pub fn stamp(&self) -> u64 {
        self.stamp.get()
    }

    /// Its stamp, which no other array of this interpreter has had.
    pub fn take_stamp(&self, vm: &Vm) -> u64 {
        if self.stamp() == 0 {
            self.stamp.set(vm.heap.next_serial());
        }
        self.stamp()
    }

    /// Changing an item moves none, so this keeps the stamp.
    #[inline(always)]
    pub fn in_place(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<T: Trace> From<Buf<T>> for Stamped<T> {
    #[inline(always)]
    fn from(items: Buf<T>) -> Self {
        Self { stamp: Cell::new(0), items }
    }
}

impl<T: Trace> Default for Stamped<T> {
    #[inline(always)]
    fn default() -> Self {
        Buf::new().into()
    }
}

impl<T: Trace> Deref for Stamped<T> {
    type Target = Buf<T>;

    #[inline(always)]
    fn deref(&self) -> &Buf<T> {
        &self.items
    }
}

impl<T: Trace> DerefMut for Stamped<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Buf<T> {
        self.stamp.set(0);
        &mut self.items
    }
}

impl<T: Trace> Drop for Stamped<T> {
    #[inline(always)]
    fn drop(&mut self) {
        self.items.clear_in_order();
    }
}
