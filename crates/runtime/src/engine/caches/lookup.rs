//! Remembers what a name means in a type.

use std::cell::Cell;

use super::check;
use super::table::Table;
use crate::value::Raw;
use crate::{Field, Ref, Str, Type, Value, Vm};

#[derive(Default)]
struct Entry {
    version: Cell<usize>,
    name: Field,
    found: Cell<Option<Raw>>,
}

#[derive(Default)]
pub(super) struct LookupCache(Table<Entry, 512>);

impl LookupCache {
    pub fn clear(&self) {
        self.0.entries().for_each(|entry| _ = entry.name.take());
    }
}

#[inline(always)]
pub(super) fn key_of(version: usize, name: &Ref<Str>) -> usize {
    version ^ name.raw().bits() << 8
}

impl Type {
    /// What the first ancestor that binds `name` binds it to. No descriptor is invoked.
    #[inline]
    pub fn lookup(&self, vm: &Vm, name: &Ref<Str>) -> Option<Value> {
        let version = self.lookups.version();
        let entry = vm.caches.lookups.0.get(key_of(version, name));
        let Some(entry) = entry.filter(|it| it.version.get() == version && it.name.raw() == name.raw())
        else {
            return self.lookup_afresh(vm, name);
        };
        check::hit(vm, name, || self.search(vm, name).map(|it| it.raw()) == entry.found.get());
        // SAFETY: the version is current, so the namespace still holds the value.
        entry.found.get().map(|raw| unsafe { Value::from_raw(raw.retain()) })
    }

    #[inline(never)]
    fn lookup_afresh(&self, vm: &Vm, name: &Ref<Str>) -> Option<Value> {
        self.watch(vm);
        let (version, found) = (self.lookups.version(), self.search(vm, name));
        if let Some(entry) = vm.caches.lookups.0.place(key_of(version, name)) {
            entry.version.set(version);
            entry.name.set(name.clone());
            entry.found.set(found.as_ref().map(Value::raw));
        }
        found
    }
}
