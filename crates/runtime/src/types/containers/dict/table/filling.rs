//! Giving a dict many items at once.
//!
//! A table is filled where it lies. Moving one that has just been written stalls the processor.

use std::borrow::Borrow;

use super::{Dict, Entry, MAX_UNINDEXED};
use crate::{Buf, Ref, Result, Value, Vm, raise};

impl Dict {
    /// A dict of alternating keys and values.
    #[inline(always)]
    pub(crate) fn of_pairs(vm: &Vm, items: &[Value]) -> Result<Ref<Self>> {
        let pairs = items.as_chunks::<2>().0;
        Self::of_indexed(vm, pairs.len(), |index| &pairs[index][0], |index| pairs[index][1].clone())
    }

    /// A dict of that many items. Each value is asked for once, and neither function may run script code.
    #[inline(always)]
    pub(crate) fn of_indexed<K: Borrow<Value>>(
        vm: &Vm,
        len: usize,
        key: impl Fn(usize) -> K,
        value: impl Fn(usize) -> Value,
    ) -> Result<Ref<Self>> {
        let (dict, mut hashes) = (Self::new(vm)?, [0; MAX_UNINDEXED]);
        let mut distinct = 0;
        while distinct < len.min(MAX_UNINDEXED)
            && let Some(hash) = vm.simple_hash(key(distinct).borrow())
            && hashes[..distinct].iter().all(|&other| other != hash)
        {
            hashes[distinct] = hash;
            distinct += 1;
        }
        if distinct < len {
            dict.reserve(vm, len)?;
            (0..len).try_for_each(|index| dict.set(vm, key(index).borrow(), value(index)))?;
        } else if len > 0 {
            dict.take_entries(Buf::with_capacity(vm, len.max(MAX_UNINDEXED / 2))?, len as u32);
            let entries = &mut *dict.reshape().entries;
            for (index, &hash) in hashes[..len].iter().enumerate() {
                // There is room, so it cannot fail.
                _ = entries
                    .push(vm, Entry { hash, key: Some(key(index).borrow().clone()), value: value(index) });
            }
        }
        Ok(dict)
    }

    /// For a dict that has no storage yet.
    #[inline(always)]
    fn take_entries(&self, entries: Buf<Entry>, len: u32) {
        let mut table = self.reshape();
        std::mem::forget(std::mem::replace(&mut *table.entries, entries));
        table.len = len;
    }

    /// An exact `dict` with the same items. No script code runs.
    pub fn copy(&self, vm: &Vm) -> Result<Ref<Self>> {
        let copy = Self::new(vm)?;
        copy.copy_items(vm, self).map(|()| copy)
    }

    /// For a dict that has no storage yet.
    fn copy_items(&self, vm: &Vm, other: &Self) -> Result<()> {
        vm.charge(other.end_position() / 4)?;
        let source = other.table.borrow();
        self.take_entries(Buf::from_slice(vm, &source.entries)?, source.len);
        let is_compact = source.entries.len() == source.len as usize;
        let indexed = match is_compact && source.index.size() <= 64 * source.entries.len() {
            true if !source.index.exists() => Ok(()),
            true => source.index.duplicate(vm).map(|index| {
                let mut table = self.reshape();
                (table.index, table.taken) = (index, source.taken);
            }),
            false => self.reshape().rebuild(vm, source.len as usize, 0),
        };
        indexed.inspect_err(|_| self.clear())
    }

    /// Stores every item of `other`, without hashing any key again.
    pub fn merge(&self, vm: &Vm, other: &Self) -> Result<()> {
        if std::ptr::eq(self, other) || other.is_empty() {
            return Ok(());
        } else if self.is_empty() {
            if !self.is_bare() {
                self.clear();
            }
            return self.copy_items(vm, other);
        }
        let end = other.end_position();
        vm.charge(end)?;
        for (key, hash, value) in other.entries() {
            self.set_hashed(vm, &key, hash, value)?;
            if other.end_position() != end {
                raise!(vm, RUNTIME_ERROR, "dict mutated during update");
            }
        }
        Ok(())
    }
}
