//! What a script may learn of the objects that the collector watches.

use super::collector::trace;
use super::trace::{Pass, Tracer};
use crate::heap::for_each_object;
use crate::value::{Raw, flag};
use crate::{Buf, Dict, Ref, Result, Str, Value, Vm};

impl Ref<Dict> {
    /// Keeps a class's namespace out of every census, since caches borrow from it.
    pub(crate) fn make_private(&self) {
        self.as_value().counted_header().inspect(|header| header.set(flag::PRIVATE, true));
    }
}

impl Value {
    fn has_flag(&self, flag: u8) -> bool {
        self.counted_header().is_some_and(|header| header.has(flag))
    }

    pub(super) fn is_private(&self) -> bool {
        self.has_flag(flag::PRIVATE) && self.downcast_exact::<Dict>().is_some()
    }

    /// Whether the collector looks inside it.
    pub fn is_tracked(&self) -> bool {
        self.raw().is_counted() && (self.class().layout.holds_values || self.attributes().is_some())
    }

    pub fn is_finalized(&self) -> bool {
        self.has_flag(flag::FINALIZED)
    }

    pub fn has_survived_collection(&self) -> bool {
        self.has_flag(flag::OLD)
    }

    pub fn is_frozen(&self) -> bool {
        self.has_flag(flag::FROZEN) && self.downcast::<Str>().is_none()
    }

    /// Hides a tracked object from the collector, or shows it again.
    pub fn set_frozen(&self, on: bool) {
        if self.is_tracked() && self.downcast::<Str>().is_none() {
            self.counted_header().inspect(|header| header.set(flag::FROZEN, on));
        }
    }

    /// What it holds, a built-in type of its own aside.
    fn references(&self) -> Vec<Self> {
        let mut tracer = Tracer { pass: Pass::List, reached: Vec::new() };
        // SAFETY: this handle keeps the object alive, and so all that it refers to.
        unsafe {
            if self.is_tracked() {
                trace(self.raw(), &mut tracer);
            }
            let all = tracer.reached.into_iter().skip(self.class().is_builtin().into());
            all.filter(|&raw| raw != Raw::UNBOUND).map(|raw| Self::from_raw(raw.retain())).collect()
        }
    }
}

/// The tracked objects for which `is_wanted` holds. It must not allocate on the heap or run script code.
pub fn tracked_objects(vm: &Vm, is_wanted: &mut dyn FnMut(&Value) -> bool) -> Result<Buf<Value>> {
    vm.charge_bytes(vm.memory_used())?;
    let mut found = Vec::new();
    for_each_object(vm, |object| {
        if object.is_tracked() && !object.is_private() && is_wanted(object) {
            found.push(object.clone());
        }
    });
    Buf::collect(vm, found)
}

/// What an object holds. A class shows the contents of its namespace in place of the namespace.
pub fn referents(object: &Value) -> Vec<Value> {
    let (private, mut found): (Vec<_>, Vec<_>) = object.references().into_iter().partition(Value::is_private);
    found.extend(private.iter().flat_map(Value::references));
    found
}

/// How many allocations are in use.
pub(crate) fn allocated_blocks(vm: &Vm) -> usize {
    vm.heap.live_blocks()
}
