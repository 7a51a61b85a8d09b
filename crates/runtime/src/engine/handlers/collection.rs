//! Handlers for displays and unpacking.

use crate::engine::cursor::Cursor;
use crate::engine::generic::unpacking;
use crate::engine::instruction::flag;
use crate::engine::objects::{change_items, counted, sequence_items};
use crate::{List, Tuple, Value, Vm};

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
pub fn build_short_tuple<const N: usize>(vm: &Vm, at: Cursor) -> Option<Cursor> {
    let tuple = Tuple::quickly::<N>(
        vm,
        #[inline(always)]
        |index| at.own_listed(at.list(N)[index]),
    )?;
    at.store(vm, tuple.into());
    Some(at.after(N))
}

#[inline(never)]
pub fn build_list(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || {
        at.deliver(List::of_exactly(vm, listed_values(at))?.into());
        Ok(at.after_list())
    })
}

#[inline(always)]
pub fn append(vm: &Vm, at: Cursor) -> Option<Cursor> {
    change_items(
        counted::<List>(&at.b()).filter(|_| !at.has(flag::CONSUMES_B))?,
        // Where there is room, pushing cannot fail.
        #[inline(always)]
        |items| (items.len() < items.capacity()).then(|| _ = items.push(vm, at.own_c())),
    )?;
    Some(at.next())
}

#[cold]
#[inline(never)]
pub fn append_growing(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || {
        if let Some(list) = counted::<List>(&at.b()) {
            list.push(vm, at.own_c())?;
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

/// `known_len` is the instruction's `c`, if its opcode tells that.
#[inline(always)]
pub fn unpack(vm: &Vm, at: Cursor, known_len: Option<usize>) -> Option<Cursor> {
    let (source, len) = (at.b(), known_len.unwrap_or(at.instruction().c.into()));
    let items = sequence_items(&source).filter(|items| items.len() == len)?;
    let source = at.own_b();
    scatter(at, items);
    drop(source);
    at.tidy(vm);
    Some(at.after(len))
}

#[inline(never)]
pub fn unpack_any(vm: &Vm, at: Cursor) -> Cursor {
    let source = at.own_b();
    at.slowly(vm, move || {
        scatter(at, &unpacking::exactly(vm, &source, at.instruction().c.into())?);
        Ok(at.after_list())
    })
}
