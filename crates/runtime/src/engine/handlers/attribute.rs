//! Handlers for attributes.

use std::hint::cold_path;

use vm_bytecode::Op;

use super::operands::Operands;
use super::{call_builtin, call_function};
use crate::engine::caches::guess::Guess;
use crate::engine::caches::plan::{Plan, Purpose, recall, specialise, switch_function};
use crate::engine::cursor::{Cache, Cursor, lend, or_else};
use crate::engine::frame::{OnReturn, enter};
use crate::engine::instruction::{Opcode, flag};
use crate::protocol::attribute::read_through;
use crate::types::callables::descriptor::Property;
use crate::types::callables::sup::{SUPER, Super};
use crate::types::support::object::OBJECT;
use crate::value::flag::DICT;
use crate::value::{Header, Raw};
use crate::{Field, Kind, Special, Type, Value, Vm};

/// Ends a read whose result takes no receiver.
#[inline(always)]
fn found(vm: &Vm, at: Cursor, value: Value) -> Cursor {
    at.store_consuming_b(vm, value);
    if at.has(flag::METHOD) {
        cold_path();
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

/// The value that a `GetField` would read.
#[inline(always)]
pub fn peek_field(at: Operands) -> Option<Raw> {
    Some(Guess::of(*at).field(&at.b())?.1.0.get()).filter(|&value| value != Raw::UNBOUND)
}

/// Runs a specialised instruction whose object is lent. `None`, with nothing done, if it is no longer such.
#[inline(always)]
pub fn quickly(vm: &Vm, at: Operands, opcode: Opcode) -> Option<Cursor> {
    if !at.instruction().is(opcode) {
        return None;
    }
    match opcode {
        Opcode::TakeField => at.store(vm, Value::clone(&lend(peek_field(at)?))),
        Opcode::GetFromType if !at.has(flag::METHOD) => at.store(vm, Guess::of(*at).of_type(&at.b())?),
        Opcode::SetField => return write(vm, at, opcode, Guess::of(*at)),
        Opcode::CallMethod1 => return call_own::<1>(vm, at),
        Opcode::CallMethod2 => return call_own::<2>(vm, at),
        Opcode::CallMethod3 => return call_own::<3>(vm, at),
        Opcode::CallAppendMethod => return call_builtin::append_fused(vm, at),
        _ => return None,
    }
    Some(at.skip(2))
}

/// Reads an attribute in the way that `opcode` stands for. `None`, with nothing done, if the guess is wrong.
#[inline(always)]
fn read(vm: &Vm, at: Cursor, opcode: Opcode, guess: Guess) -> Option<Cursor> {
    let object = at.b();
    match opcode {
        Opcode::GetField => {
            at.store(vm, guess.field(&object)?.1.get()?);
            Some(at.skip(2))
        }
        Opcode::TakeField => {
            let (value, object) = (guess.field(&object)?.1.get()?, at.take(at.instruction().b));
            at.store(vm, value);
            at.release(vm, object);
            Some(at.skip(2))
        }
        Opcode::GetSlot => Some(found(vm, at, guess.slot(&object)?.1.get()?)),
        Opcode::GetFromDict => Some(found(vm, at, guess.entry(&object)?.get()?)),
        Opcode::GetFromClass => {
            guess.is_inherited_by(&object).then(|| found(vm, at, Value::clone(&guess.value())))
        }
        Opcode::GetMethod => {
            guess.is_inherited_by(&object).then(|| found_method(at, Value::clone(&guess.value())))
        }
        Opcode::GetFromType => {
            let value = guess.of_type(&object)?;
            Some(if guess.y & 1 == 0 { found(vm, at, value) } else { found_method(at, value) })
        }
        Opcode::GetProperty => (object.class_version() == guess.cache.key).then(|| call_getter(vm, at)),
        _ => None,
    }
}

#[inline(always)]
pub fn get(vm: &Vm, at: Cursor, opcode: Opcode) -> Cursor {
    or_else!(read(vm, at, opcode, Guess::of(at)), get_any(vm, at))
}

#[inline(always)]
fn call_own<const N: usize>(vm: &Vm, at: Operands) -> Option<Cursor> {
    let guess = Guess::of(*at);
    guess.header(&at.b()).filter(|header| !header.has(DICT))?;
    call_function::call_fused::<N>(vm, at, &guess.value())
}

/// Reads a method and calls it, with the receiver going straight to the new frame.
#[inline(always)]
pub fn call_method<const N: usize>(vm: &Vm, at: Cursor) -> Cursor {
    or_else!(call_own::<N>(vm, at.into()), call_other_method(vm, at))
}

/// A site that sees several classes takes up this one's function, if it is remembered, and runs again.
#[inline(never)]
fn call_other_method(vm: &Vm, at: Cursor) -> Cursor {
    if switch_function(vm, at) { at } else { get_method(vm, at) }
}

#[inline(never)]
fn get_method(vm: &Vm, at: Cursor) -> Cursor {
    get(vm, at, Opcode::GetMethod)
}

/// Reads a built-in's method and calls it, with the receiver left where it is.
#[inline(always)]
pub fn call_native_method<const N: usize>(vm: &Vm, at: Cursor) -> Cursor {
    let guess = Guess::of(at);
    if !guess.is_inherited_by(&at.b()) {
        cold_path();
        return get_any(vm, at);
    }
    or_else!(call_builtin::call_fused::<N>(vm, at, &guess.value()), get_any(vm, at))
}

#[inline(never)]
fn call_getter(vm: &Vm, at: Cursor) -> Cursor {
    let (object, descriptor) = (at.b(), Guess::of(at).value());
    let getter = descriptor.downcast_exact::<Property>().map(|property| lend(property.getter.0.get()));
    let entered = getter
        .and_then(|it| call_function::enter_directly(vm, at, &it, [&object], OnReturn::Deliver, at.skip(2)));
    let Some(entered) = entered else { return read_descriptor(vm, at) };
    at.consume();
    if at.has(flag::METHOD) {
        at.take(at.instruction().c);
    }
    entered
}

#[inline(never)]
fn read_descriptor(vm: &Vm, at: Cursor) -> Cursor {
    let (object, descriptor) = (at.b(), Value::clone(&Guess::of(at).value()));
    let getter = descriptor.downcast_exact::<Property>().and_then(|property| property.getter.get());
    at.slowly(vm, move || {
        let Some(getter) = getter.filter(|getter| getter.kind() == Kind::FUNCTION) else {
            return Ok(found(vm, at, read_through(vm, &descriptor, &object, at.name())?));
        };
        let next = enter::delegate_to_method(vm, at, &getter, [&object], at.skip(2))?;
        if at.has(flag::METHOD) {
            at.take(at.instruction().c);
        }
        Ok(next)
    })
}

#[inline(always)]
fn purpose_of(at: Cursor) -> Purpose {
    if at.has(flag::METHOD) { Purpose::Call } else { Purpose::Read }
}

#[inline(always)]
fn plan(vm: &Vm, at: Cursor, purpose: Purpose) -> (Opcode, Guess) {
    let Plan(opcode, y, cache) = recall(vm, at, purpose).unwrap_or_else(|| specialise(vm, at, purpose));
    (opcode, Guess { y, cache })
}

#[inline(never)]
pub fn get_any(vm: &Vm, at: Cursor) -> Cursor {
    let (object, guess) = (at.b(), Guess::of(at));
    // The guess may have failed only because the object has a `__dict__`, which need not hide the class's attribute.
    if at.instruction().is_among(Opcode::GetFromClass, Opcode::CallAppendMethod)
        && guess.header(&object).is_some()
        && object.own_attribute(vm, at.name()).is_none()
    {
        let value = Value::clone(&guess.value());
        return if at.instruction().is(Opcode::GetFromClass) {
            found(vm, at, value)
        } else {
            found_method(at, value)
        };
    }
    let recalled = match recall(vm, at, purpose_of(at)) {
        Some(Plan(Opcode::GetMethod, y, cache)) => {
            Some(found_method(at, Value::clone(&Guess { y, cache }.value())))
        }

        Some(Plan(Opcode::GetField, y, cache)) => Guess { y, cache }
            .field(&object)
            .and_then(|(_, field)| field.get())
            .map(|value| found(vm, at, value)),
        _ => None,
    };
    recalled.unwrap_or_else(|| get_by_plan(vm, at))
}

#[inline(never)]
fn get_by_plan(vm: &Vm, at: Cursor) -> Cursor {
    let (object, guess) = (at.b(), Guess::of(at));
    // A type's plans are not remembered, so this is all that tells that it has none.
    if at.instruction().is(Opcode::GetAttr)
        && object.downcast::<Type>().is_some_and(|it| it.version.get().bits() == guess.cache.key)
    {
        return get_slowly(vm, at);
    }
    let retried = match plan(vm, at, purpose_of(at)) {
        // The plan has just looked in any `__dict__`.
        (Opcode::GetMethod, guess) => Some(found_method(at, Value::clone(&guess.value()))),
        (Opcode::GetField, guess) => {
            guess.field(&object).and_then(|(_, field)| field.get()).map(|value| found(vm, at, value))
        }
        (opcode, guess) => read(vm, at, opcode, guess),
    };
    retried.unwrap_or_else(|| get_slowly(vm, at))
}

#[inline(never)]
fn get_slowly(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || Ok(found(vm, at, vm.get_attr(&at.b(), at.name())?)))
}

/// The slot, unless filling it now would make insertion order differ from slot order.
#[inline(always)]
fn in_order<'a>((header, slot): (&Header, &'a Field), number: u8) -> Option<&'a Field> {
    if slot.is_empty() {
        header.next_slot.set((number >= header.next_slot.get()).then(|| number + 1)?);
    }
    Some(slot)
}

/// Writes an attribute in the way that `opcode` stands for. `None`, with nothing done, if the guess is wrong.
#[inline(always)]
fn write(vm: &Vm, at: Operands, opcode: Opcode, guess: Guess) -> Option<Cursor> {
    let object = at.b();
    let place = match opcode {
        Opcode::SetInDict => guess.entry(&object)?,
        Opcode::SetMember => guess.slot(&object)?.1,
        Opcode::SetField => in_order(guess.field(&object)?, guess.y as u8)?,
        Opcode::SetSlot => in_order(guess.slot(&object)?, guess.cache.data.addr() as u8)?,
        _ => return None,
    };
    // SAFETY: the field owned what it held, and an empty one holds no counted object.
    at.release(vm, unsafe { Value::from_raw(place.0.replace(at.own_c().into_raw())) });
    at.release_b(vm);
    Some(at.skip(2))
}

#[inline(always)]
pub fn set(vm: &Vm, at: Cursor, opcode: Opcode) -> Cursor {
    or_else!(write(vm, at.into(), opcode, Guess::of(at)), set_any(vm, at))
}

/// If the instruction is a cached store that will hit, the value that it will replace.
pub fn about_to_be_replaced(at: Cursor) -> Option<Value> {
    match at.instruction() {
        store if store.is(Opcode::SetSlot) || store.is(Opcode::SetMember) => {
            Guess::of(at).slot(&at.b())?.1.get()
        }
        store if store.is(Opcode::SetField) => Guess::of(at).field(&at.b())?.1.get(),
        store if store.is(Opcode::SetInDict) => Guess::of(at).entry(&at.b())?.get(),
        _ => None,
    }
}

#[inline(never)]
pub fn set_any(vm: &Vm, at: Cursor) -> Cursor {
    let (opcode, guess) = plan(vm, at, Purpose::Write);
    write(vm, at.into(), opcode, guess).unwrap_or_else(|| set_slowly(vm, at))
}

#[inline(never)]
fn set_slowly(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || {
        let (object, value, class) = (at.b(), at.c(), at.b().class());
        let setter =
            class.lookup(vm, at.name()).and_then(|found| found.downcast_exact::<Property>()?.setter.get());
        if let Some(setter) =
            setter.filter(|it| it.kind() == Kind::FUNCTION && class.inherits(Special::SetAttr, &OBJECT))
        {
            return enter::delegate_to_method(vm, at, &setter, [&object, &value], at.skip(2));
        }
        vm.set_attr(&object, at.name(), &value)?;
        at.consume();
        Ok(at.skip(2))
    })
}

#[inline(never)]
pub fn get_super_method(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || {
        let (frame, list) = (at.frame_ref(), at.list(3));
        let [callee, class, instance] = [0, 1, 2].map(|index| at.listed(list[index]));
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
        return Some(Value::clone(&Guess::of(at).value()));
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
