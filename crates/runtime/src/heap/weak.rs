//! References that do not keep their target alive.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::{Heap, Reservation, header_of};
use crate::value::{Header, Raw, flag};
use crate::{Field, Payload, Ref, Result, Trace, Type, Value, Vm};

/// All weak references to one object share an anchor, which is emptied when the object dies.
#[derive(Clone)]
pub struct Weak(Rc<Anchor>);

struct Anchor {
    target: Cell<Option<Raw>>,
    watchers: RefCell<Watchers>,
}

/// The `WeakReference` objects that refer to one target. Some may have died.
#[derive(Default)]
struct Watchers {
    /// The reference and the proxy that are handed to all who ask for one without a callback.
    shared: [Option<Weak>; 2],
    /// Oldest first.
    others: Vec<Weak>,
}

impl Weak {
    pub fn new(vm: &Vm, target: &Value) -> Self {
        let fresh =
            || Self(Rc::new(Anchor { target: Cell::new(Some(target.raw())), watchers: RefCell::default() }));
        let Some(header) = header_of(target) else { return fresh() };
        header.set(flag::WEAKLY_REFERENCED, true);
        vm.heap.weak_targets.borrow_mut().entry(target.id()).or_insert_with(fresh).clone()
    }

    pub fn upgrade(&self) -> Option<Value> {
        // SAFETY: the anchor is emptied before its target is freed.
        self.0.target.get().map(|target| unsafe { Value::from_raw(target.retain()) })
    }

    pub fn is_alive(&self) -> bool {
        self.0.target.get().is_some()
    }
}

/// A weak reference or proxy, as scripts see it.
#[derive(Trace)]
pub struct WeakReference {
    pub target: Weak,
    /// Taken out and called once the target has died.
    pub callback: Field,
    pub hash: Cell<Option<i64>>,
    _anchors: Reservation,
}

impl Payload for WeakReference {
    const NAME: &'static str = "weakref.ReferenceType";
}

impl WeakReference {
    /// `place` is 0 for the target's shared reference, and 1 for its shared proxy.
    pub fn obtain(
        vm: &Vm,
        class: &Ref<Type>,
        target: &Value,
        callback: Option<Value>,
        place: Option<usize>,
    ) -> Result<Value> {
        let target = Weak::new(vm, target);
        let place = place.filter(|_| callback.is_none());
        if let Some(shared) =
            place.and_then(|place| target.0.watchers.borrow().shared[place].as_ref()?.upgrade())
        {
            return Ok(shared);
        }
        let (callback, _anchors) = (callback.into(), vm.reserve(3 * size_of::<Anchor>())?);
        let reference = Self { target: target.clone(), callback, hash: Cell::new(None), _anchors };
        let reference: Value = vm.alloc_instance(class, reference)?.into();
        let (watcher, mut watchers) = (Weak::new(vm, &reference), target.0.watchers.borrow_mut());
        match (place, &mut *watchers) {
            (Some(place), Watchers { shared, .. }) => shared[place] = Some(watcher),
            (None, Watchers { others, .. }) => {
                if others.len() == others.capacity() {
                    others.retain(Weak::is_alive);
                    others.reserve(others.len());
                }
                others.push(watcher);
            }
        }
        Ok(reference)
    }

    /// The live references to `target`: the shared ones, and then the newest first.
    pub fn all_to(vm: &Vm, target: &Value) -> Vec<Value> {
        let target = Weak::new(vm, target);
        let watchers = target.0.watchers.borrow();
        watchers
            .shared
            .iter()
            .flatten()
            .chain(watchers.others.iter().rev())
            .filter_map(Weak::upgrade)
            .collect()
    }

    /// The callback of an object from the finalizer queue, if that is why it was there.
    pub(crate) fn due_callback(queued: &Value) -> Option<Value> {
        queued.downcast::<Self>().filter(|reference| !reference.target.is_alive())?.callback.take()
    }
}

impl Heap {
    /// Returns the references that may have callbacks.
    #[cold]
    pub(super) fn sever_weak_references(&self, target: &Header) -> Vec<Weak> {
        target.set(flag::WEAKLY_REFERENCED, false);
        let weak = self.weak_targets.borrow_mut().remove(&std::ptr::from_ref(target).addr());
        weak.map_or_else(Vec::new, |weak| {
            weak.0.target.set(None);
            weak.0.watchers.take().others
        })
    }

    #[cold]
    pub(super) fn queue_callbacks(&self, watchers: Vec<Weak>) {
        for watcher in watchers.iter().rev().filter_map(Weak::upgrade) {
            if watcher.downcast::<WeakReference>().is_some_and(|reference| !reference.callback.is_empty()) {
                self.awaiting_finalizer.borrow_mut().push(watcher);
                self.request_safe_point();
            }
        }
    }

    #[cold]
    #[inline(never)]
    pub(super) fn announce_death(&self, target: &Header) {
        self.queue_callbacks(self.sever_weak_references(target));
    }
}
