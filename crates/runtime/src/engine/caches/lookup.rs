//! Remembers what a name means in a type.

use std::cell::Cell;

use super::check;
use super::table::Table;
use crate::value::Raw;
use crate::{Field, Ref, Str, Type, Value, Vm};

#[derive(Default)]
struct Entry {
    version: Cell<usize>,
    /// For `super`, the version of the class that the search starts after. Otherwise zero.
    after: Cell<usize>,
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
        self.recall(vm, None, name)
    }

    /// `lookup` among the ancestors that come after `class`, as `super` does it.
    pub(crate) fn lookup_after(&self, vm: &Vm, class: &Self, name: &Ref<Str>) -> Option<Value> {
        self.recall(vm, Some(class), name)
    }

    #[inline(always)]
    fn recall(&self, vm: &Vm, after: Option<&Self>, name: &Ref<Str>) -> Option<Value> {
        let versions = self.versions(after);
        let entry = vm.caches.lookups.0.get(key_of(versions.0 ^ versions.1 << 24, name));
        let fits =
            |it: &&Entry| (it.version.get(), it.after.get()) == versions && it.name.raw() == name.raw();
        let Some(entry) = entry.filter(fits) else { return self.lookup_afresh(vm, after, name) };
        check::hit(vm, name, || self.search_after(vm, after, name).map(|it| it.raw()) == entry.found.get());
        // SAFETY: the version is current, so the namespace still holds the value.
        entry.found.get().map(|raw| unsafe { Value::from_raw(raw.retain()) })
    }

    #[inline(always)]
    fn versions(&self, after: Option<&Self>) -> (usize, usize) {
        (self.lookups.version(), after.map_or(0, |class| class.lookups.version()))
    }

    #[inline(never)]
    fn lookup_afresh(&self, vm: &Vm, after: Option<&Self>, name: &Ref<Str>) -> Option<Value> {
        self.watch(vm);
        let (versions, found) = (self.versions(after), self.search_after(vm, after, name));
        if let Some(entry) = vm.caches.lookups.0.place(key_of(versions.0 ^ versions.1 << 24, name)) {
            entry.version.set(versions.0);
            entry.after.set(versions.1);
            entry.name.set(name.clone());
            entry.found.set(found.as_ref().map(Value::raw));
        }
        found
    }
}
