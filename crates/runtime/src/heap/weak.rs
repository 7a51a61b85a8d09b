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
    /// The reference and the proxy that are handed to all who ask for one without a callback. Each takes itself out
    /// as it is destroyed.
    shared: [Cell<Option<Raw>>; 2],
    /// The other `WeakReference` objects, oldest first. Some may have died.
    others: RefCell<Vec<Weak>>,
}

impl Anchor {
    fn shared(&self, place: usize) -> Option<Value> {
        // SAFETY: it has not been destroyed. One whose count is zero is waiting to be, and is left alone.
        unsafe {
            let reference = self.shared[place].get().filter(|it| (*it.pointer()).count.get() != 0)?;
            Some(Value::from_raw(reference.retain()))
        }
    }
}

impl Weak {
    pub fn new(vm: &Vm, target: &Value) -> Self {
        let fresh = || {
            let target = Cell::new(Some(target.raw()));
            Self(Rc::new(Anchor { target, shared: <_>::default(), others: RefCell::default() }))
        };
        let Some(header) = header_of(target) else { return fresh() };
        header.set(flag::WEAKLY_REFERENCED, true);
        vm.heap.weak_targets.borrow_mut().entry(target.address()).or_insert_with(fresh).clone()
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

impl Drop for WeakReference {
    fn drop(&mut self) {
        let is_this = |it: Raw| std::ptr::addr_eq(it.pointer().wrapping_add(1), self);
        self.target
            .0
            .shared
            .iter()
            .filter(|place| place.get().is_some_and(is_this))
            .for_each(|it| it.set(None));
    }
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
        if let Some(shared) = place.and_then(|place| target.0.shared(place)) {
            return Ok(shared);
        }
        let (callback, _anchors) = (callback.into(), vm.reserve(3 * size_of::<Anchor>())?);
        let reference = Self { target: target.clone(), callback, hash: Cell::new(None), _anchors };
        let reference: Value = vm.alloc_instance(class, reference)?.into();
        if let Some(place) = place {
            target.0.shared[place].set(Some(reference.raw()));
        } else {
            let mut others = target.0.others.borrow_mut();
            if others.len() == others.capacity() {
                others.retain(Weak::is_alive);
                let len = others.len();
                others.reserve(len);
            }
            others.push(Weak::new(vm, &reference));
        }
        Ok(reference)
    }

    /// The live references to `target`: the shared ones, and then the newest first.
    pub fn all_to(vm: &Vm, target: &Value) -> Vec<Value> {
        let target = Weak::new(vm, target);
        let others = target.0.others.borrow();
        (0..2)
            .filter_map(|place| target.0.shared(place))
            .chain(others.iter().rev().filter_map(Weak::upgrade))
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
        // A finalizer may yet ask for its identity.
        target.set(flag::WEAKLY_REFERENCED, self.is_numbered(target));
        let weak = self.weak_targets.borrow_mut().remove(&std::ptr::from_ref(target).addr());
        weak.map_or_else(Vec::new, |weak| {
            weak.0.target.set(None);
            weak.0.others.take()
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
        self.forget_identity(target);
        self.queue_callbacks(self.sever_weak_references(target));
    }
}
