//! What a script may learn of the objects that the collector watches.

use super::collector::trace;
use super::release::has_unrun_finalizer;
use super::trace::{Pass, Tracer};
use super::{Contents, WeakReference, header_of};
use crate::value::{Raw, flag};
use crate::{Buf, Dict, Ref, Result, Str, Type, Value, Vm};

impl Ref<Dict> {
    /// Keeps a class's namespace out of every census, since caches borrow from it.
    pub(crate) fn make_private(&self) {
        header_of(self.as_value()).inspect(|header| header.set(flag::PRIVATE, true));
    }
}

impl Value {
    fn has_flag(&self, flag: u8) -> bool {
        header_of(self).is_some_and(|header| header.has(flag))
    }

    pub(super) fn is_private(&self) -> bool {
        self.has_flag(flag::PRIVATE) && self.downcast_exact::<Dict>().is_some()
    }

    /// Whether the collector looks inside it.
    pub fn is_tracked(&self) -> bool {
        self.raw().is_counted() && (self.class().layout.holds_values || self.has_flag(flag::ATTRIBUTES))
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
            header_of(self).inspect(|header| header.set(flag::FROZEN, on));
        }
    }

    /// What it holds, a built-in type of its own aside.
    fn references(&self) -> Vec<Self> {
        let mut tracer = Tracer::new(Pass::List);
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

/// Visits every live object. The heap's lists are being walked, so `visit` must not allocate on it or free anything.
fn for_each_object(vm: &Vm, mut visit: impl FnMut(&Value)) {
    // SAFETY: the objects are alive, and are only lent.
    let mut lend =
        |object| visit(&std::mem::ManuallyDrop::new(unsafe { Value::from_raw(Raw::counted(object)) }));
    vm.heap.pools.for_each_object(&mut lend);
    vm.heap.large[Contents::Leaf as usize..].iter().for_each(|blocks| blocks.for_each(&mut lend));
}

/// The objects that the collector looks inside.
pub fn tracked_objects(vm: &Vm) -> Result<Buf<Value>> {
    vm.charge_bytes(vm.memory_used())?;
    let mut found = Vec::new();
    for_each_object(vm, |it| found.extend((it.is_tracked() && !it.is_private()).then(|| it.clone())));
    Buf::collect(vm, found)
}

/// The objects that await a `__del__`, whatever holds them.
pub(crate) fn unfinalized(vm: &Vm) -> Vec<Value> {
    let mut found = watched_for_death(vm);
    found.retain(Value::awaits_finalizer);
    found
}

/// The objects that may await a `__del__`, and the weak references that have callbacks.
pub(crate) fn watched_for_death(vm: &Vm) -> Vec<Value> {
    let has_callback = |it: &Value| it.downcast::<WeakReference>().is_some_and(|it| !it.callback.is_empty());
    let mut found = Vec::new();
    for_each_object(vm, |it| {
        found
            .extend((header_of(it).is_some_and(has_unrun_finalizer) || has_callback(it)).then(|| it.clone()));
    });
    found
}

/// Each type that has live objects, with their number and the bytes that they take themselves.
pub(crate) fn totals(vm: &Vm) -> Vec<(Ref<Type>, usize, usize)> {
    let mut totals = std::collections::HashMap::new();
    for_each_object(vm, |object| {
        let (_, count, bytes) =
            totals.entry(object.raw_class().bits()).or_insert_with(|| (object.class(), 0, 0));
        (*count, *bytes) = (*count + 1, *bytes + object.allocated_size());
    });
    totals.into_values().collect()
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
