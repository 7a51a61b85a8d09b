//! Frees an object when its last reference goes.

use std::ptr::NonNull;

use super::{Heap, header_of, large, pools};
use crate::engine::Generator;
use crate::types::callables::cell::Cell;
use crate::types::callables::method::Method;
use crate::types::iterators::iterator::SequenceIterator;
use crate::types::numbers::int::Int;
use crate::value::{Attributes, Header, Raw, flag};
use crate::{Dict, Field, Kind, List, Special, Str, Tuple, Value};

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

/// Whether a counted object's type has a `__del__` that has not been run for it.
#[inline(always)]
pub(super) fn has_unrun_finalizer(header: &Header) -> bool {
    header.class().has_special(Special::Del) && !header.has(flag::FINALIZED)
}

impl Value {
    /// Whether `__del__` is still to run, and has anything to do.
    pub(crate) fn awaits_finalizer(&self) -> bool {
        header_of(self).filter(|header| has_unrun_finalizer(header)).is_some_and(|header| {
            // SAFETY: this handle keeps the object alive, and the layout is its own.
            !header.class().is_builtin() || unsafe { (header.class().layout.needs_finalizer)(self.raw()) }
        })
    }

    /// Notes that `__del__` is not to be run, or not again.
    pub(crate) fn mark_finalized(&self) {
        header_of(self).filter(|it| has_unrun_finalizer(it)).inspect(|it| it.set(flag::FINALIZED, true));
    }
}

/// The commonest objects are freed here without a nested call, unless something dies with them.
///
/// # Safety
/// `object` must be counted, with a count that has just reached zero.
#[inline(never)]
pub(crate) unsafe fn free(object: Raw) {
    // SAFETY: nothing else refers to the object, and its kind tells its payload.
    unsafe {
        let header = &*object.pointer();
        let is_emptied = match header.flags.get() & (flag::LARGE | flag::ATTRIBUTES | flag::WEAKLY_REFERENCED)
        {
            // Without these flags it is of a built-in type.
            0 => match header.kind {
                Kind::FLOAT | Kind::BYTES | Kind::RANGE_ITERATOR => true,
                Kind::INT => return free_leaf::<Int>(object),
                Kind::STR => payload::<Str>(object).index.is_empty(),
                Kind::SEQUENCE_ITERATOR => let_go_of_shared(&payload::<SequenceIterator>(object).sequence),
                Kind::METHOD => {
                    let Method { function, receiver } = payload(object);
                    let is_shared = |part: &Value| part.reference_count() != Some(1);
                    let is_flat = is_shared(function) && is_shared(receiver) && !function.is(receiver);
                    is_flat && !function.raw().decrement() && !receiver.raw().decrement()
                }
                Kind::DICT => payload::<Dict>(object).is_bare(),
                Kind::CELL => let_go_of_shared(&payload::<Cell>(object).contents),
                Kind::TUPLE => {
                    let left = let_go_from_end(payload::<Tuple>(object));
                    Tuple::cut_down(object, left);
                    left == 0
                }
                Kind::LIST => return free_list(object),
                Kind::GENERATOR => {
                    let generator = payload::<Generator>(object);
                    let is_flat = generator.is_finished()
                        && generator.code.as_value().reference_count() != Some(1)
                        && let_go_of_shared(&generator.names);
                    // The code has another holder.
                    is_flat && !generator.code.raw().decrement()
                }
                _ => false,
            },
            flag::ATTRIBUTES if header.kind == Kind::PLAIN && !header.class().has_special(Special::Del) => {
                let block = std::slice::from_raw_parts(
                    object.pointer().add(1).cast::<Field>(),
                    usize::from(header.capacity.get()) + 1,
                );
                let class = header.class.get();
                let has_other_holder = !class.is_counted() || (*class.pointer()).count.get() > 1;
                has_other_holder && block.iter().all(let_go_of_shared) && !class.decrement()
            }
            _ => false,
        };
        if is_emptied {
            pools::deallocate(NonNull::new_unchecked(object.pointer()).cast())
        } else {
            free_nested(object)
        }
    }
}

/// # Safety
/// `object` must be counted, and hold a `T`.
#[inline(always)]
unsafe fn payload<'a, T>(object: Raw) -> &'a T {
    // SAFETY: the payload follows the header.
    unsafe { &*object.pointer().add(1).cast() }
}

/// # Safety
/// As for `free`. It must be a `T` of a built-in type that holds no values and lies in a pool, with no weak references.
#[inline(never)]
unsafe fn free_leaf<T>(object: Raw) {
    // SAFETY: the caller's promise.
    unsafe {
        object.pointer().add(1).cast::<T>().drop_in_place();
        pools::deallocate(NonNull::new_unchecked(object.pointer()).cast());
    }
}

/// # Safety
/// As for `free`. It must be an exact list that lies in a pool, with no weak references.
#[inline(never)]
unsafe fn free_list(object: Raw) {
    // SAFETY: nothing else refers to the list, which forgets the items that have been let go.
    unsafe {
        let items = &mut *payload::<List>(object).items.as_ptr();
        items.forget_from(if Value::are_uncounted(items) { 0 } else { let_go_from_end(items) });
        if !items.is_empty() {
            return free_nested(object);
        }
        std::ptr::from_mut(items).drop_in_place();
        pools::deallocate(NonNull::new_unchecked(object.pointer()).cast());
    }
}

/// Gives up references from the last on, as far as one that is the last to its object. Tells how many are left.
///
/// # Safety
/// The owner must forget the others.
#[inline(always)]
unsafe fn let_go_from_end(items: &[Value]) -> usize {
    let mut left = items;
    while let [earlier @ .., last] = left {
        if let Some(header) = header_of(last) {
            match header.count.get() - 1 {
                0 => break,
                count => header.count.set(count),
            }
        }
        left = earlier;
    }
    left.len()
}

/// Takes any counted value out of a dead object's field, unless it holds the last reference to that.
#[inline(always)]
fn let_go_of_shared(field: &Field) -> bool {
    let raw = field.raw();
    if raw.is_counted() {
        // SAFETY: the field keeps its value alive, and gives up the reference that is taken off the count.
        unsafe {
            let count = &(*raw.pointer()).count;
            if count.get() == 1 {
                return false;
            }
            count.set(count.get() - 1);
            field.exchange(Raw::UNBOUND);
        }
    }
    true
}

#[inline(never)]
unsafe fn free_nested(object: Raw) {
    // SAFETY: as for `free`.
    unsafe {
        let heap = heap_of(object);
        if has_unrun_finalizer(&*object.pointer()) && revive(heap, object) {
            return;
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

/// Queues a dead object for its `__del__`, if that has anything to do. Tells whether it is alive again.
#[inline(never)]
unsafe fn revive(heap: &Heap, object: Raw) -> bool {
    // It is held while its payload is asked, which could reach it through a weak reference.
    // SAFETY: it has not been destroyed.
    let held = unsafe { Value::from_raw(object.retain()) };
    if !held.awaits_finalizer() {
        // SAFETY: the reference was the handle's own, and the caller frees the object if it was the last.
        return !unsafe { held.into_raw().decrement() };
    }
    heap.awaiting_finalizer.borrow_mut().push(held);
    heap.request_safe_point();
    true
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
            attributes.spare.raw().release();
            attributes.slots.iter().for_each(|slot| slot.raw().release());
        }
        match header.kind {
            Kind::PLAIN | Kind::FLOAT | Kind::BYTES | Kind::RANGE_ITERATOR => {}
            Kind::TUPLE => object.pointer().add(1).cast::<Tuple>().drop_in_place(),
            Kind::LIST => object.pointer().add(1).cast::<List>().drop_in_place(),
            Kind::DICT => object.pointer().add(1).cast::<Dict>().drop_in_place(),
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
