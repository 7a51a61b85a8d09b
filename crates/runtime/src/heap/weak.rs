//! References that do not keep their target alive.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use smallvec::SmallVec;

use super::{Heap, Reservation, header_of};
use crate::value::{Header, Raw, flag};
use crate::{Field, Payload, Ref, Result, Trace, Type, Value, Vm};

/// All weak references to one object share an anchor, which is emptied when the object dies.
#[derive(Clone)]
pub struct Weak(Rc<Anchor>);

/// The first places are for the reference and the proxy that are handed to all who ask for one without a callback.
const SHARED: usize = 2;

/// The `WeakReference` objects of one target. After the shared ones, the oldest come first.
type References = SmallVec<[Option<Raw>; SHARED + 1]>;

struct Anchor {
    target: Cell<Option<Raw>>,
    /// Each takes itself out as it is destroyed.
    references: RefCell<References>,
}

/// A handle to a listed reference. One whose count is zero is waiting to be destroyed, and is left alone.
fn listed(place: &Option<Raw>) -> Option<Value> {
    // SAFETY: it has not been destroyed.
    unsafe { Some(Value::from_raw(place.filter(|it| (*it.pointer()).count.get() != 0)?.retain())) }
}

impl Anchor {
    /// Makes a place for one more reference that is not shared.
    fn new_place(&self) -> usize {
        let mut references = self.references.borrow_mut();
        if references.len() == references.capacity() {
            let mut len = SHARED;
            for old in SHARED..references.len() {
                let Some(reference) = references[old].take() else { continue };
                // SAFETY: it has not been destroyed.
                unsafe { reference.payload::<WeakReference>() }.place.set(len);
                references[len] = Some(reference);
                len += 1;
            }
            references.truncate(len);
            references.reserve(len - SHARED);
        }
        references.push(None);
        references.len() - 1
    }
}

impl Weak {
    pub fn new(vm: &Vm, target: &Value) -> Self {
        let fresh = || {
            let references = References::from_buf_and_len([None; _], SHARED).into();
            Self(Rc::new(Anchor { target: Cell::new(Some(target.raw())), references }))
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
    /// Where its target lists it, if it still does.
    place: Cell<usize>,
    _anchor: Reservation,
}

impl Payload for WeakReference {
    const NAME: &'static str = "weakref.ReferenceType";
}

impl Drop for WeakReference {
    fn drop(&mut self) {
        self.withdraw();
    }
}

impl WeakReference {
    /// Leaves its target's list, so that it gets no callback and is not handed out again.
    pub(super) fn withdraw(&self) {
        if let Some(place) = self.target.0.references.borrow_mut().get_mut(self.place.get()) {
            place.take_if(|it| std::ptr::addr_eq(it.pointer().wrapping_add(1), self));
        }
    }

    /// `place` is 0 for the target's shared reference, and 1 for its shared proxy.
    pub fn obtain(
        vm: &Vm,
        class: &Ref<Type>,
        target: &Value,
        callback: Option<Value>,
        place: Option<usize>,
    ) -> Result<Value> {
        let target = Weak::new(vm, target);
        let place = place.filter(|&place| callback.is_none() && place < SHARED);
        if let Some(shared) = place.and_then(|place| listed(&target.0.references.borrow()[place])) {
            return Ok(shared);
        }
        let _anchor = vm.reserve(2 * size_of::<Anchor>())?;
        let place = place.unwrap_or_else(|| target.0.new_place());
        let reference = vm.alloc_instance_with(class, || Self {
            target,
            callback: callback.into(),
            hash: Cell::new(None),
            place: place.into(),
            _anchor,
        })?;
        reference.target.0.references.borrow_mut()[place] = Some(reference.raw());
        Ok(reference.into())
    }

    /// The newest reference to `target` that is not shared, if there is one.
    pub fn newest_to(vm: &Vm, target: &Value) -> Option<Value> {
        header_of(target).filter(|header| header.has(flag::WEAKLY_REFERENCED))?;
        let targets = vm.heap.weak_targets.borrow();
        listed(targets.get(&target.address())?.0.references.borrow()[SHARED..].last()?)
    }

    /// The live references to `target`: the shared ones, and then the newest first.
    pub fn all_to(vm: &Vm, target: &Value) -> Vec<Value> {
        let target = Weak::new(vm, target);
        let references = target.0.references.borrow();
        references[..SHARED].iter().chain(references[SHARED..].iter().rev()).filter_map(listed).collect()
    }

    /// The callback of an object from the finalizer queue, if that is why it was there.
    pub(crate) fn due_callback(queued: &Value) -> Option<Value> {
        queued.downcast::<Self>().filter(|reference| !reference.target.is_alive())?.callback.take()
    }
}

impl Heap {
    /// Empties the references to a target, and queues those that have callbacks.
    #[inline(never)]
    pub(super) fn sever_weak_references(&self, target: &Header) {
        // A finalizer may yet ask for its identity.
        target.set(flag::WEAKLY_REFERENCED, self.is_numbered(target));
        let weak = self.weak_targets.borrow_mut().remove(&std::ptr::from_ref(target).addr());
        let Some(Weak(anchor)) = weak else { return };
        anchor.target.set(None);
        for watcher in anchor.references.borrow()[SHARED..].iter().rev().filter_map(listed) {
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
        self.sever_weak_references(target);
    }
}
