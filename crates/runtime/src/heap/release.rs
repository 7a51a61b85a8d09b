//! Frees an object when its last reference goes.

use std::ptr::NonNull;

use super::{Heap, large, pools};
use crate::dispatch::{Generator, State};
use crate::types::iterator::SequenceIterator;
use crate::value::{Attributes, Header, Raw, flag};
use crate::{Field, Kind, List, Special, Str, Tuple, Value};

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
        let header = &*object.pointer();
        // Without these flags it is of a built-in type, and these hold nothing that would die with them.
        if !header.has(flag::LARGE | flag::ATTRIBUTES | flag::WEAKLY_REFERENCED) {
            let is_flat = match header.kind {
                Kind::FLOAT | Kind::BYTES | Kind::RANGE_ITERATOR => true,
                Kind::STR => object.payload::<Str>().index.is_empty(),
                Kind::SEQUENCE_ITERATOR => let_go_of_shared(&object.payload::<SequenceIterator>().sequence),
                Kind::GENERATOR => {
                    let generator = object.payload::<Generator>();
                    let is_flat = generator.state() == State::Finished
                        && generator.code.as_value().reference_count() != Some(1)
                        && let_go_of_shared(&generator.names);
                    // The code has another holder.
                    is_flat && !generator.code.raw().decrement()
                }
                _ => false,
            };
            if is_flat {
                return pools::deallocate(NonNull::new_unchecked(object.pointer()).cast());
            }
        }
        free_nested(object);
    }
}

/// Empties a field, unless it holds the last reference to its value.
#[inline(always)]
fn let_go_of_shared(field: &Field) -> bool {
    let raw = field.0.get();
    // SAFETY: the field keeps its value alive, and gives up a reference that is not the last.
    unsafe {
        let is_shared = !raw.is_counted() || (*raw.pointer()).count.get() > 1;
        if is_shared {
            field.0.replace(Raw::UNBOUND).decrement();
        }
        is_shared
    }
}

#[inline(never)]
unsafe fn free_nested(object: Raw) {
    // SAFETY: as for `free`.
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
            Kind::LIST => object.pointer().add(1).cast::<List>().drop_in_place(),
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
