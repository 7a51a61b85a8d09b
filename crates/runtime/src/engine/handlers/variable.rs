//! Handlers for registers, cells and globals.

use vm_bytecode::Op;

use super::operands::Operands;
use crate::engine::caches::global;
use crate::engine::cursor::Cursor;
use crate::engine::generic::{names, variables};
use crate::engine::objects::{counted, lend};
use crate::types::callables::cell::Cell;
use crate::value::Raw;
use crate::{Tuple, Value, Vm};

#[inline(always)]
pub fn copy(vm: &Vm, at: Cursor) -> Cursor {
    at.assign(vm, Value::clone(&at.b()));
    at.next()
}

#[inline(always)]
pub fn take(vm: &Vm, at: Cursor) -> Cursor {
    at.assign(vm, at.take(at.instruction().b));
    at.next()
}

/// Ends a `FormatValue` of a string, which is its own text.
#[inline(always)]
pub fn pass_text(vm: &Vm, at: Cursor) -> Option<Cursor> {
    at.listed(at.list(1)[0]).exact_str()?;
    at.store(vm, at.own_listed(at.list(1)[0]));
    Some(at.next())
}

#[inline(always)]
pub fn clear(vm: &Vm, at: Cursor) -> Cursor {
    at.release(vm, at.take(at.instruction().a));
    at.next()
}

#[inline(always)]
pub fn load_constant(vm: &Vm, at: Cursor) -> Cursor {
    at.store(vm, at.frame_ref().code().constants[at.instruction().x as usize].clone());
    at.next()
}

#[inline(always)]
pub fn check_bound(vm: &Vm, at: Cursor) -> Cursor {
    if at.b().raw() == Raw::UNBOUND { unbound(vm, at) } else { at.next() }
}

#[cold]
#[inline(never)]
pub fn unbound(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || Err(names::unbound_variable(vm, at.frame_ref().code(), at.instruction().b.into())))
}

#[inline(always)]
pub fn peek_cell(_: &Vm, at: Operands) -> Option<Raw> {
    Some(counted::<Cell>(&at.b())?.contents.raw()).filter(|&value| value != Raw::UNBOUND)
}

#[inline(always)]
pub fn store_cell(vm: &Vm, at: Cursor) -> Cursor {
    let holder = at.b();
    let Some(cell) = counted::<Cell>(&holder) else { return unbound(vm, at) };
    if let Some(old) = cell.contents.replace(Some(at.own_c())) {
        at.release(vm, old);
    }
    at.next()
}

#[inline(never)]
pub fn make_cell(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || {
        let contents = Some(at.take(at.instruction().a)).filter(|value| value.raw() != Raw::UNBOUND);
        at.deliver(Cell::new(vm, contents)?.into());
        Ok(at.next())
    })
}

#[inline(always)]
pub fn copy_free_variables(vm: &Vm, at: Cursor) -> Cursor {
    let (first, closure) = (at.instruction().y, lend(at.frame_ref().function().closure.raw()));
    let Some(cells) = counted::<Tuple>(&closure).filter(|it| it.len() == at.instruction().c.into()) else {
        return wrong_closure(vm, at);
    };
    (first..).zip(cells.iter()).for_each(|(register, cell)| drop(at.replace(register, cell.clone())));
    at.next()
}

#[cold]
#[inline(never)]
fn wrong_closure(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || Err(variables::wrong_closure(vm, at.instruction().c.into())))
}

#[inline(always)]
pub fn peek_global(vm: &Vm, at: Operands) -> Option<Raw> {
    global::peek(vm, *at)
}

#[inline(always)]
pub fn peek_builtin(vm: &Vm, at: Operands) -> Option<Raw> {
    global::peek_builtin(vm, *at)
}

#[inline(always)]
pub fn store_global(vm: &Vm, at: Operands) -> Option<Cursor> {
    let place = global::place(vm, *at)?;
    // SAFETY: it is a live entry's value, which the entry owns.
    at.release(vm, unsafe { Value::from_raw(place.replace(at.own_b().into_raw())) });
    Some(at.skip(2))
}

/// Whether the stack instruction behind this one names a global outright.
fn is_global(at: Cursor) -> bool {
    let frame = at.frame_ref();
    matches!(frame.code().bytecode.ops[frame.position()], Op::LoadGlobal { .. } | Op::StoreGlobal { .. })
}

#[cold]
#[inline(never)]
pub fn load_by_name(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || {
        global::remember(vm, at);
        let namespace = if is_global(at) { None } else { Some(names::namespace(at.frame_ref())) };
        at.deliver(names::load(vm, at.frame_ref(), namespace.as_ref(), at.name())?);
        Ok(at.skip(2))
    })
}

#[cold]
#[inline(never)]
pub fn store_by_name(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || {
        if is_global(at) {
            at.frame_ref().function().globals.set(vm, at.name().as_value(), at.own_b())?;
        } else {
            names::store(vm, &names::namespace(at.frame_ref()), at.name(), at.own_b())?;
        }
        global::remember(vm, at);
        Ok(at.skip(2))
    })
}
