//! Remembers what a name means in a type.
//!
//! An entry borrows its result from a class's namespace, so that it prolongs no life. That is
//! sound because a class takes a new version before anything leaves its namespace or its bases'.

use std::cell::{Cell, OnceCell};

use super::{Field, Raw, Ref, Str, Value, Version};

const ENTRIES: usize = 512;

struct Entry {
    version: Cell<Version>,
    name: Field,
    found: Cell<Option<Raw>>,
}

/// Made at the first lookup.
#[derive(Default)]
pub(crate) struct LookupCache(OnceCell<Box<[Entry; ENTRIES]>>);

impl LookupCache {
    #[cold]
    fn allocate() -> Box<[Entry; ENTRIES]> {
        let empty =
            |_| Entry { version: Cell::new(Version::NONE), name: Field::empty(), found: Cell::new(None) };
        // An array would be made on the stack first, whose fresh pages slow a start.
        (0..ENTRIES).map(empty).collect::<Box<[_]>>().try_into().ok().expect("the length is right")
    }

    #[inline]
    pub fn get_or(
        &self,
        version: Version,
        name: &Ref<Str>,
        search: impl FnOnce() -> Option<Value>,
    ) -> Option<Value> {
        let mixed = (version.bits() ^ name.raw().bits() << 8).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let entry = &self.0.get_or_init(Self::allocate)[mixed >> (usize::BITS - ENTRIES.ilog2())];
        if entry.version.get() == version && entry.name.0.get() == name.raw() {
            // SAFETY: the version is current, so the namespace still holds the value.
            return entry.found.get().map(|raw| unsafe { Value::from_raw(raw.retain()) });
        }
        let found = search();
        entry.version.set(version);
        entry.name.set(name.clone());
        entry.found.set(found.as_ref().map(Value::raw));
        found
    }

    pub fn clear(&self) {
        for entry in self.0.get().into_iter().flat_map(|entries| entries.iter()) {
            entry.name.take();
        }
    }
}
