//! Remembers what a name means in a type.

use std::cell::{Cell, OnceCell};

use super::check;
use crate::value::Raw;
use crate::{Field, Ref, Str, Type, Value, Vm};

const ENTRIES: usize = 512;

#[derive(Default)]
struct Entry {
    version: Cell<usize>,
    name: Field,
    found: Cell<Option<Raw>>,
}

/// Made at the first lookup.
#[derive(Default)]
pub(super) struct LookupCache(OnceCell<Box<[Entry; ENTRIES]>>);

impl LookupCache {
    #[cold]
    fn allocate() -> Box<[Entry; ENTRIES]> {
        // An array would be made on the stack first, whose fresh pages slow a start.
        let entries: Box<[_]> = (0..ENTRIES).map(|_| Entry::default()).collect();
        entries.try_into().ok().expect("the length is right")
    }

    pub fn clear(&self) {
        for entry in self.0.get().into_iter().flat_map(|entries| entries.iter()) {
            entry.name.take();
        }
    }
}

impl Type {
    /// What the first ancestor that binds `name` binds it to. No descriptor is invoked.
    #[inline]
    pub fn lookup(&self, vm: &Vm, name: &Ref<Str>) -> Option<Value> {
        let version = self.lookups.version();
        let mixed = (version ^ name.raw().bits() << 8).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let entry =
            &vm.caches.lookups.0.get_or_init(LookupCache::allocate)[mixed >> (usize::BITS - ENTRIES.ilog2())];
        if entry.version.get() == version && entry.name.raw() == name.raw() {
            check::hit(vm, name, || self.search(vm, name).map(|it| it.raw()) == entry.found.get());
            // SAFETY: the version is current, so the namespace still holds the value.
            return entry.found.get().map(|raw| unsafe { Value::from_raw(raw.retain()) });
        }
        self.watch(vm);
        let found = self.search(vm, name);
        entry.version.set(version);
        entry.name.set(name.clone());
        entry.found.set(found.as_ref().map(Value::raw));
        found
    }
}
