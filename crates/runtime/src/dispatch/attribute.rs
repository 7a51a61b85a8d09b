//! Handlers for attributes. A specialised one returns `None`, having done nothing, if its cache misses.

use std::ptr::NonNull;

use vm_bytecode::Op;

use super::attribute_plan::{Plan, Purpose, plan};
use super::call;
use super::cursor::{Cache, Cursor, Lent, counted, lend};
use super::frame::Then;
use crate::lower::instruction::{CONSUMED, Opcode, flag};
use crate::types::descriptor::Property;
use crate::types::object::OBJECT;
use crate::types::sup::{SUPER, Super};
use crate::value::{Header, Raw, flag::DICT};
use crate::{Dict, Field, Kind, Special, Type, Value, Vm};

/// The header of `object`, if it is counted and of the class and version that were cached.
#[inline(always)]
fn expected(at: Cursor, object: &Value) -> Option<&Header> {
    object.counted_header().filter(|header| header.class().version.get().bits() == at.cache().key)
}

/// The value that the cache borrows from a class. Only for use once its version has been checked.
#[inline(always)]
fn cached_value(at: Cursor) -> Lent {
    // SAFETY: the data was made from a value, which is never null.
    lend(Raw::counted(unsafe { NonNull::new_unchecked(at.cache().data.cast_mut().cast()) }))
}

#[inline(always)]
fn cached_slot(at: Cursor, object: &Value) -> Option<(&Header, &Field)> {
    let header =
        expected(at, object).filter(|header| at.cache().data.addr() < header.capacity.get().into())?;
    // SAFETY: instances of one class have their slots at one offset, and this one has that slot.
    Some((header, unsafe { &*object.raw().pointer().byte_add(at.instruction().y as usize).cast() }))
}

#[inline(always)]
fn cached_entry(at: Cursor, object: &Value) -> Option<&Field> {
    expected(at, object).filter(|header| header.has(DICT))?;
    let holder = lend(object.attributes()?.spare.0.get());
    // SAFETY: the table is not borrowed while the loop runs, and the entry is used at once.
    let table = unsafe { &mut *counted::<Dict>(&holder)?.table.as_ptr() };
    let entry = table.entries.get_mut(at.instruction().y as usize)?;
    let is_expected = entry.key.as_ref().is_some_and(|key| key.is(&cached_value(at)));
    // SAFETY: `Field` and `Value` both wrap an owned `Raw`, and nobody empties it.
    is_expected.then(|| unsafe { &*(&raw mut entry.value).cast() })
}

/// Ends a read whose result takes no receiver.
#[inline(always)]
fn found(vm: &Vm, at: Cursor, value: Value) -> Cursor {
    at.store_consuming_b(vm, value);
    if at.has(flag::METHOD) {
        std::mem::forget(at.take(at.instruction().c));
    }
    at.skip(2)
}

/// Ends a read for a call, whose receiver is the object itself. Both destinations are dead temporaries.
#[inline(always)]
fn found_method(at: Cursor, method: Value) -> Cursor {
    let receiver = at.own_b();
    std::mem::forget((at.replace(at.instruction().a, method), at.replace(at.instruction().c, receiver)));
    at.skip(2)
}

#[inline(always)]
pub fn get_slot(vm: &Vm, at: Cursor) -> Option<Cursor> {
    Some(found(vm, at, cached_slot(at, &at.b())?.1.get()?))
}

#[inline(always)]
pub fn get_from_dict(vm: &Vm, at: Cursor) -> Option<Cursor> {
    Some(found(vm, at, cached_entry(at, &at.b())?.get()?))
}

/// Whether the object is of the cached class, and has no `__dict__` that could hide the class's attribute.
#[inline(always)]
fn inherits_cached(at: Cursor, object: &Value) -> bool {
    match object.counted_header() {
        Some(header) => header.class().version.get().bits() == at.cache().key && !header.has(DICT),
        None => object.class().version.get().bits() == at.cache().key,
    }
}

#[inline(always)]
pub fn get_from_class(vm: &Vm, at: Cursor) -> Option<Cursor> {
    inherits_cached(at, &at.b()).then(|| found(vm, at, Value::clone(&cached_value(at))))
}

#[inline(always)]
pub fn get_method(_: &Vm, at: Cursor) -> Option<Cursor> {
    inherits_cached(at, &at.b()).then(|| found_method(at, Value::clone(&cached_value(at))))
}

#[inline(always)]
pub fn get_from_type(vm: &Vm, at: Cursor) -> Option<Cursor> {
    at.b().downcast::<Type>().filter(|class| class.version.get().bits() == at.cache().key)?;
    let value = Value::clone(&cached_value(at));
    Some(if at.instruction().y == 0 { found(vm, at, value) } else { found_method(at, value) })
}

#[inline(never)]
pub fn get_property(vm: &Vm, at: Cursor) -> Cursor {
    call_getter(vm, at).unwrap_or_else(|| get(vm, at))
}

#[inline(always)]
fn call_getter(vm: &Vm, at: Cursor) -> Option<Cursor> {
    let object = at.b();
    expected(at, &object)?;
    let getter = cached_value(at)
        .downcast::<Property>()?
        .getter
        .get()
        .filter(|getter| getter.kind() == Kind::FUNCTION)?;
    Some(at.slowly(vm, || {
        let next = call::delegate_to_method(vm, at, &getter, [&object], Then::Store, at.skip(2))?;
        if at.has(flag::METHOD) {
            at.take(at.instruction().c);
        }
        Ok(next)
    }))
}

fn specialise(vm: &Vm, at: Cursor, purpose: Purpose) -> Opcode {
    let Plan(opcode, y, cache) = plan(vm, &at.b(), at.name(), purpose);
    at.rewrite(opcode, y, cache);
    opcode
}

#[inline(never)]
pub fn get(vm: &Vm, at: Cursor) -> Cursor {
    let retried = match specialise(vm, at, if at.has(flag::METHOD) { Purpose::Call } else { Purpose::Read }) {
        Opcode::GetSlot => get_slot(vm, at),
        // The plan has just looked in any `__dict__`.
        Opcode::GetMethod => Some(found_method(at, Value::clone(&cached_value(at)))),
        Opcode::GetFromClass => Some(found(vm, at, Value::clone(&cached_value(at)))),
        Opcode::GetFromDict => get_from_dict(vm, at),
        Opcode::GetFromType => get_from_type(vm, at),
        Opcode::GetProperty => call_getter(vm, at),
        _ => None,
    };
    retried.unwrap_or_else(|| at.slowly(vm, || Ok(found(vm, at, vm.get_attr(&at.b(), at.name())?))))
}

#[inline(always)]
fn assign(vm: &Vm, at: Cursor, place: &Field) -> Cursor {
    if let Some(old) = place.replace(Some(at.own_c())) {
        at.release(vm, old);
    }
    at.release_b(vm);
    at.skip(2)
}

/// `ORDERED` is for the attributes that a `__dict__` would list, as opposed to `__slots__`.
#[inline(always)]
pub fn set_slot<const ORDERED: bool>(vm: &Vm, at: Cursor) -> Option<Cursor> {
    let object = at.b();
    let (header, slot) = cached_slot(at, &object)?;
    if ORDERED && slot.is_empty() {
        let number = Some(at.cache().data.addr() as u8).filter(|&number| number >= header.next_slot.get())?;
        header.next_slot.set(number + 1);
    }
    Some(assign(vm, at, slot))
}

#[inline(always)]
pub fn set_in_dict(vm: &Vm, at: Cursor) -> Option<Cursor> {
    Some(assign(vm, at, cached_entry(at, &at.b())?))
}

/// If the instruction is a cached store that will hit, the value that it will replace.
pub(super) fn about_to_be_replaced(at: Cursor) -> Option<Value> {
    match at.instruction() {
        store if store.is(Opcode::SetSlot) || store.is(Opcode::SetMember) => {
            cached_slot(at, &at.b())?.1.get()
        }
        store if store.is(Opcode::SetInDict) => cached_entry(at, &at.b())?.get(),
        _ => None,
    }
}

#[inline(never)]
pub fn set(vm: &Vm, at: Cursor) -> Cursor {
    let retried = match specialise(vm, at, Purpose::Write) {
        Opcode::SetSlot => set_slot::<true>(vm, at),
        Opcode::SetMember => set_slot::<false>(vm, at),
        Opcode::SetInDict => set_in_dict(vm, at),
        _ => None,
    };
    retried.unwrap_or_else(|| {
        at.slowly(vm, || {
            let (object, value, class) = (at.b(), at.c(), at.b().class());
            let setter = class
                .lookup(vm, at.name())
                .and_then(|found| found.downcast_exact::<Property>()?.setter.get());
            if let Some(setter) =
                setter.filter(|it| it.kind() == Kind::FUNCTION && class.inherits(Special::SetAttr, &OBJECT))
            {
                return call::delegate_to_method(
                    vm,
                    at,
                    &setter,
                    [&object, &value],
                    Then::Discard,
                    at.skip(2),
                );
            }
            vm.set_attr(&object, at.name(), &value)?;
            at.consume();
            Ok(at.skip(2))
        })
    })
}

#[inline(never)]
pub fn get_super_method(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || {
        let (frame, list) = (at.frame_ref(), at.list(3));
        let [callee, class, instance] = [0, 1, 2].map(|index| lend(at.get(list[index] & !CONSUMED)));
        let Op::LoadSuperMethod { name, implicit } = frame.code().bytecode.ops[frame.position()] else {
            return Ok(at.skip(2));
        };
        let name = &frame.code().names[name.get()];
        let is_builtin = callee.is(SUPER.as_value());
        let method = is_builtin.then(|| super_method(vm, at, &class, &instance, name)).flatten();
        let (attribute, receiver) = match method {
            Some(method) => (method, Some(Value::clone(&instance))),
            None if implicit && !is_builtin => (vm.get_attr(&vm.call(&callee, [])?, name)?, None),
            None => (vm.get_attr(&vm.call(&callee, [&class, &instance])?, name)?, None),
        };
        at.consume_listed(list);
        at.deliver(attribute);
        drop(match receiver {
            Some(receiver) => at.replace(at.instruction().c, receiver),
            None => at.take(at.instruction().c),
        });
        Ok(at.skip(2))
    })
}

/// The plain method that `super(class, instance).name` binds, if it is one.
fn super_method(
    vm: &Vm,
    at: Cursor,
    class: &Value,
    instance: &Value,
    name: &crate::Ref<crate::Str>,
) -> Option<Value> {
    let (class, actual) = (class.downcast::<Type>()?, instance.class());
    // Versions of classes are small numbers, so two fit in the key.
    let halves = [class, &actual]
        .map(|class| u32::try_from(class.version.get().bits()).ok().filter(|_| !class.is_builtin()));
    let key = halves[0]
        .zip(halves[1])
        .map(|(high, low)| (high as usize) << 32 | low as usize)
        .filter(|&key| key != usize::MAX);
    if key == Some(at.cache().key) {
        return Some(Value::clone(&cached_value(at)));
    }
    let method = Super::find(vm, class, &actual, name)
        .filter(|method| method.is_plain_method() && instance.kind() != Kind::TYPE)?;
    if let Some(key) = key {
        at.rewrite(
            Opcode::GetSuperMethod,
            at.instruction().y,
            Cache { key, data: method.raw().pointer().cast_const().cast() },
        );
    }
    Some(method)
}
