//! Handlers for registers, cells and globals.

use vm_bytecode::Op;

use super::operands::Operands;
use crate::engine::cursor::{Cache, Cursor, counted, lend, or_else};
use crate::engine::fusion;
use crate::engine::generic::names;
use crate::engine::instruction::Opcode;
use crate::types::callables::cell::Cell;
use crate::value::Raw;
use crate::{Dict, Ref, Str, Tuple, Value, Vm, raise};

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
fn unbound(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || Err(names::unbound_variable(vm, at.frame_ref().code(), at.instruction().b.into())))
}

#[inline(always)]
pub fn peek_cell(at: Cursor) -> Option<Raw> {
    Some(counted::<Cell>(&at.b())?.contents.0.get()).filter(|&value| value != Raw::UNBOUND)
}

#[inline(always)]
pub fn load_cell(vm: &Vm, at: Cursor) -> Cursor {
    let Some(value) = peek_cell(at) else { return unbound(vm, at) };
    at.store(vm, Value::clone(&lend(value)));
    at.next()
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
    let (first, closure) = (at.instruction().a, lend(at.frame_ref().function().closure.0.get()));
    let Some(cells) = counted::<Tuple>(&closure).filter(|it| it.len() == at.instruction().c.into()) else {
        return wrong_closure(vm, at);
    };
    (first..).zip(cells.iter()).for_each(|(register, cell)| drop(at.replace(register, cell.clone())));
    at.next()
}

#[cold]
#[inline(never)]
fn wrong_closure(vm: &Vm, at: Cursor) -> Cursor {
    let len = at.instruction().c;
    at.slowly(vm, || raise!(vm, TYPE_ERROR, "code object requires a closure of exactly length {len}"))
}

/// The dict entry that a global's cache points at, if the frame's globals still have the same keys.
#[inline(always)]
pub fn cached_global(at: Cursor) -> Option<*mut Raw> {
    let cache = at.cache();
    // SAFETY: the frame's function keeps its scope alive.
    (unsafe { (*(*at.frame).scope).stamp.get() } == cache.key as u64).then(|| cache.data.cast_mut().cast())
}

#[inline(always)]
pub fn peek_global(at: Cursor) -> Option<Raw> {
    // SAFETY: entries move only when keys change.
    Some(unsafe { cached_global(at)?.read() })
}

#[inline(always)]
pub fn peek_builtin(vm: &Vm, at: Cursor) -> Option<Raw> {
    // SAFETY: the field was filled before any instruction became a `LoadBuiltin`.
    let builtins = unsafe { &*vm.stack.builtins.0.get().pointer().add(1).cast::<Dict>() };
    if builtins.stamp.get() == at.instruction().y.into() { peek_global(at) } else { None }
}

/// Ends a load of a global or a built-in, given what its cache found.
#[inline(always)]
pub fn load_global(vm: &Vm, at: Cursor, cached: Option<Raw>) -> Cursor {
    let Some(value) = cached else { return load_by_name(vm, at) };
    at.store(vm, Value::clone(&lend(value)));
    at.skip(2)
}

#[inline(always)]
pub fn store_cached(vm: &Vm, at: Operands) -> Option<Cursor> {
    let entry = cached_global(*at)?;
    // SAFETY: entries move only when keys change, and an entry owns its value.
    at.release(vm, unsafe { Value::from_raw(entry.replace(at.own_b().into_raw())) });
    Some(at.skip(2))
}

#[inline(always)]
pub fn store_global(vm: &Vm, at: Cursor) -> Cursor {
    or_else!(store_cached(vm, at.into()), store_by_name(vm, at))
}

fn stamp(vm: &Vm, dict: &Dict) -> u64 {
    if dict.stamp.get() == 0 {
        dict.stamp.set(vm.next_serial());
    }
    dict.stamp.get()
}

fn entry_address(vm: &Vm, dict: &Dict, name: &Ref<Str>) -> Option<*const ()> {
    let position = dict.position_of_name(vm, name)?;
    Some(std::ptr::from_mut(&mut dict.table.borrow_mut().entries[position].value).cast_const().cast())
}

/// Points the instruction's cache at its name's entry, if the frame's names can be cached.
fn remember(vm: &Vm, at: Cursor, is_load: bool) -> Option<()> {
    let function = at.frame_ref().function();
    let (globals, name) = (function.globals.as_value().downcast_exact::<Dict>()?, at.name());
    // SAFETY: a cursor's frame is alive.
    if !std::ptr::eq(unsafe { (*at.frame).scope }, &raw const **globals) {
        return None;
    }
    let key = stamp(vm, globals) as usize;
    if let Some(data) = entry_address(vm, globals, name) {
        let opcode = if is_load { Opcode::LoadGlobal } else { Opcode::StoreGlobal };
        at.rewrite(opcode, 0, Cache { key, data });
        fusion::fuse(at, opcode);
    } else if is_load {
        let builtins = vm.builtins().ok().filter(|builtins| function.builtins.is(builtins.as_value()))?;
        let (data, version) = (entry_address(vm, &builtins, name)?, stamp(vm, &builtins).try_into().ok()?);
        vm.stack.builtins.set(builtins);
        at.rewrite(Opcode::LoadBuiltin, version, Cache { key, data });
        fusion::fuse(at, Opcode::LoadBuiltin);
    }
    Some(())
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
        remember(vm, at, true);
        let namespace = if is_global(at) { None } else { Some(names::namespace(at.frame_ref())) };
        at.deliver(names::load(vm, at.frame_ref(), namespace.as_ref(), at.name())?);
        Ok(at.skip(2))
    })
}

#[cold]
#[inline(never)]
fn store_by_name(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || {
        if is_global(at) {
            at.frame_ref().function().globals.set(vm, at.name().as_value(), at.own_b())?;
        } else {
            names::store(vm, &names::namespace(at.frame_ref()), at.name(), at.own_b())?;
        }
        remember(vm, at, false);
        Ok(at.skip(2))
    })
}
