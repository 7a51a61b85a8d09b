//! Handlers for displays and unpacking.

use crate::engine::cursor::{Cursor, counted, exactly, or_else};
use crate::engine::generic::unpacking;
use crate::engine::instruction::{Instruction, flag};
use crate::types::containers::list::LIST;
use crate::types::containers::tuple::TUPLE;
use crate::{Buf, List, Tuple, Value, Vm};

/// A list's items, for use before anything else can touch the list.
#[inline(always)]
#[allow(clippy::mut_from_ref)]
pub fn items_of(list: &List) -> &mut Buf<Value> {
    // SAFETY: built-ins hold no borrow while script code runs.
    unsafe { &mut *list.items.as_ptr() }
}

/// The items of an exact list or tuple, for use before anything else can touch it.
#[inline(always)]
pub fn sequence_items(value: &Value) -> Option<&[Value]> {
    match exactly::<List>(value, &LIST) {
        Some(list) => Some(items_of(list)),
        None => exactly::<Tuple>(value, &TUPLE).map(|tuple| &**tuple),
    }
}

#[inline(always)]
fn listed_values(at: Cursor) -> impl ExactSizeIterator<Item = Value> {
    at.list(at.instruction().c.into()).iter().map(move |&operand| at.own_listed(operand))
}

#[inline(never)]
pub fn build_tuple(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || {
        at.deliver(Tuple::new(vm, listed_values(at))?.into());
        Ok(at.after_list())
    })
}

#[inline(always)]
pub fn build_short_tuple<const N: usize>(vm: &Vm, at: Cursor) -> Cursor {
    let tuple = Tuple::quickly::<N>(
        vm,
        #[inline(always)]
        |index| at.own_listed(at.list(N)[index]),
    );
    or_else!(tuple.map(|tuple| at.store(vm, tuple.into())).map(|()| at.next()), build_tuple(vm, at))
}

#[inline(never)]
pub fn build_list(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || {
        at.deliver(List::of_exactly(vm, listed_values(at))?.into());
        Ok(at.after_list())
    })
}

#[inline(always)]
pub fn append(vm: &Vm, at: Cursor) -> Cursor {
    match counted::<List>(&at.b())
        .map(items_of)
        .filter(|items| items.len() < items.capacity() && !at.has(flag::CONSUMES_B))
    {
        // There is room, so it cannot fail.
        Some(items) => _ = items.push(vm, at.own_c()),
        None => return append_growing(vm, at),
    }
    at.next()
}

#[cold]
#[inline(never)]
fn append_growing(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || {
        if let Some(list) = counted::<List>(&at.b()) {
            items_of(list).push(vm, at.own_c())?;
        }
        at.consume();
        Ok(at.next())
    })
}

/// Stores into the listed destinations. Finalizers are left for later, so `items` stay as they are.
#[inline(always)]
fn scatter(at: Cursor, items: &[Value]) {
    for (&register, item) in at.list(items.len()).iter().zip(items) {
        drop(at.replace(register, item.clone()));
    }
}

/// `len` is the instruction's `c`.
#[inline(always)]
pub fn unpack(vm: &Vm, at: Cursor, len: usize) -> Cursor {
    let source = at.b();
    let Some(items) = sequence_items(&source).filter(|items| items.len() == len) else {
        std::hint::cold_path();
        return unpack_any(vm, at);
    };
    let source = at.own_b();
    scatter(at, items);
    drop(source);
    at.tidy(vm);
    at.skip(Instruction::words_with_list(len))
}

#[inline(never)]
fn unpack_any(vm: &Vm, at: Cursor) -> Cursor {
    let source = at.own_b();
    at.slowly(vm, move || {
        scatter(at, &unpacking::exactly(vm, &source, at.instruction().c.into())?);
        Ok(at.after_list())
    })
}
