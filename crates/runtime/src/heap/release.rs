//! Frees an object when its last reference goes.

use std::ptr::NonNull;

use super::{Heap, large, pools};
use crate::value::{Attributes, Header, Raw, flag};
use crate::{Kind, Special, Tuple, Value};

/// How deep freeing nests before the rest goes on the work list.
const MAX_DEPTH: u32 = 24;

/// # Safety
/// `object` must be counted and not yet deallocated.
#[inline(always)]
pub(super) unsafe fn heap_of<'a>(object: Raw) -> &'a Heap {
    // SAFETY: the flag tells which allocator the object came from.
    unsafe {
        let block = NonNull::new_unchecked(object.pointer()).cast();
        if (*object.pointer()).has(flag::LARGE) { large::heap_of(block) } else { pools::heap_of(block) }
    }
}

/// Whether `__del__` is still to run for a live counted object.
#[inline(always)]
pub(super) unsafe fn awaits_finalizer(object: Raw) -> bool {
    // SAFETY: the caller's promise.
    unsafe {
        let header = &*object.pointer();
        let class = header.class();
        class.has_special(Special::Del)
            && !header.has(flag::FINALIZED)
            && (!class.is_builtin() || (class.layout.needs_finalizer)(object))
    }
}

/// # Safety
/// `object` must be counted, with a count that has just reached zero.
#[inline(never)]
pub(crate) unsafe fn free(object: Raw) {
    // SAFETY: nothing else refers to the object, or to those on the work list.
    unsafe {
        let heap = heap_of(object);
        if awaits_finalizer(object) {
            return revive(heap, object);
        }
        if (*object.pointer()).has(flag::WEAKLY_REFERENCED) {
            heap.announce_death(&*object.pointer());
        }
        let depth = heap.free_depth.get();
        if depth >= MAX_DEPTH {
            return postpone(heap, object);
        }
        heap.free_depth.set(depth + 1);
        destroy(object);
        if depth == 0 && !(*heap.dying.as_ptr()).is_empty() {
            drain(heap);
        }
        heap.free_depth.set(depth);
    }
}

#[cold]
unsafe fn revive(heap: &Heap, object: Raw) {
    // SAFETY: the queue takes the only reference.
    heap.awaiting_finalizer.borrow_mut().push(unsafe { Value::from_raw(object.retain()) });
    heap.request_safe_point();
}

#[cold]
fn postpone(heap: &Heap, object: Raw) {
    heap.dying.borrow_mut().push(object);
}

#[cold]
unsafe fn drain(heap: &Heap) {
    let next = || heap.dying.borrow_mut().pop();
    while let Some(object) = next() {
        // SAFETY: the work list holds dead objects.
        unsafe { destroy(object) };
    }
}

#[inline(always)]
unsafe fn destroy(object: Raw) {
    // SAFETY: the object is dead, so each part is released exactly once, its memory last.
    unsafe {
        let header: &Header = &*object.pointer();
        if let Some(attributes) = Attributes::of(object) {
            attributes.spare.0.get().release();
            attributes.slots.iter().for_each(|slot| slot.0.get().release());
        }
        match header.kind {
            Kind::PLAIN | Kind::FLOAT | Kind::BYTES | Kind::RANGE_ITERATOR => {}
            Kind::TUPLE => object.pointer().add(1).cast::<Tuple>().drop_in_place(),
            _ => (header.class().layout.drop)(object),
        }
        let (class, block) = (header.class.get(), NonNull::new_unchecked(object.pointer()).cast());
        if header.has(flag::LARGE) {
            large::deallocate(block)
        } else {
            pools::deallocate(block)
        }
        class.release();
    }
}
