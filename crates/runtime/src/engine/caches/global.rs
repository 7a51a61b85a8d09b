//! The cache of an instruction that names a global.
//!
//! It points at the name's entry in the globals or in the built-ins, and its key is the stamp of the globals. A dict
//! loses its stamp whenever a key comes or goes, so the entry has not moved, and no global has come to hide a built-in.
//! An instruction that reads a built-in also keeps the stamp of the built-ins, in its `b` and `c`.

use super::check;
use crate::engine::cursor::{Cache, Cursor};
use crate::engine::isa::Opcode;
use crate::value::Raw;
use crate::{Dict, Ref, Str, Vm};

#[inline(always)]
fn stamp_of(dict: &Dict) -> u64 {
    // SAFETY: a dict runs no script code while it is changing its table, so nothing is changing it now.
    unsafe { (*dict.table.as_ptr()).entries.stamp() }
}

#[inline(always)]
fn scope<'a>(at: Cursor) -> &'a Dict {
    // SAFETY: the frame's function, or the interpreter, keeps its scope alive.
    unsafe { &*(*at.frame).scope }
}

#[inline(always)]
fn entry(at: Cursor) -> Option<*mut Raw> {
    let cache = at.cache();
    (stamp_of(scope(at)) == cache.key as u64).then(|| cache.data.cast_mut().cast())
}

#[inline(always)]
fn read(vm: &Vm, at: Cursor, entry: *mut Raw) -> Raw {
    // SAFETY: the callers have found the stamp of the entry's dict unchanged.
    let value = unsafe { entry.read() };
    if check::is_on(vm) {
        let builtin = || vm.caches.builtins.get_as::<Dict>()?.get_name(vm, at.name());
        check::hit(vm, at.name(), || {
            scope(at).get_name(vm, at.name()).or_else(builtin).is_some_and(|it| it.raw() == value)
        });
    }
    value
}

/// The global, if the cache is current.
#[inline(always)]
pub fn peek(vm: &Vm, at: Cursor) -> Option<Raw> {
    Some(read(vm, at, entry(at)?))
}

#[inline(always)]
pub fn peek_builtin(vm: &Vm, at: Cursor) -> Option<Raw> {
    let entry = entry(at)?;
    let builtins = vm.caches.builtins.raw();
    // SAFETY: the field holds a dict, if anything counted.
    let builtins = builtins.is_counted().then(|| unsafe { &*builtins.pointer().add(1).cast::<Dict>() })?;
    let stamp = u32::from(at.instruction().b) | u32::from(at.instruction().c) << 16;
    (stamp_of(builtins) == stamp.into()).then(|| read(vm, at, entry))
}

/// Where the global's value is, if the cache is current and nothing is looking at the globals.
#[inline(always)]
pub fn place(vm: &Vm, at: Cursor) -> Option<*mut Raw> {
    let entry = entry(at)?;
    read(vm, at, entry);
    scope(at).table.try_borrow_mut().is_ok().then_some(entry)
}

/// The dict's stamp, and the address of the name's value in it.
fn locate(vm: &Vm, dict: &Dict, name: &Ref<Str>) -> (u64, Option<*const ()>) {
    let position = dict.position_of_name(vm, name);
    let entries = &mut dict.table.borrow_mut().entries;
    (entries.take_stamp(vm), position.map(|it| (&raw mut entries.in_place()[it].value).cast_const().cast()))
}

/// Points the instruction's cache at its name's entry, if the frame's names can be cached.
pub fn remember(vm: &Vm, at: Cursor) -> Option<()> {
    let (function, general) = (at.frame_ref().function(), at.instruction().general());
    let globals = function.globals.as_value().downcast_exact::<Dict>()?;
    if !std::ptr::eq(scope(at), &raw const **globals) {
        return None;
    }
    let (key, own) = locate(vm, globals, at.name());
    if let Some(data) = own {
        at.rewrite(general, 0, Cache { key: key as usize, data });
    } else if general == Opcode::LoadGlobal {
        let builtins =
            vm.builtins.get_as::<Dict>().filter(|builtins| function.builtins.is(builtins.as_value()))?;
        let (stamp, data) = locate(vm, &builtins, at.name());
        let (stamp, data) = (u32::try_from(stamp).ok()?, data?);
        vm.caches.builtins.set(builtins);
        at.edit(|word| (word.b, word.c) = (stamp as u16, (stamp >> 16) as u16));
        at.rewrite(Opcode::LoadBuiltin, 0, Cache { key: key as usize, data });
    }
    Some(())
}
