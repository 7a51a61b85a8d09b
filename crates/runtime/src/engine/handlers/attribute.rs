//! Handlers for attributes.

use std::hint::cold_path;

use super::operands::Operands;
use super::{call_builtin, call_function};
use crate::engine::caches::guess::Guess;
use crate::engine::caches::plan::{
    Purpose, has_dict, may_be_called_directly, recall, specialise, switch_function,
};
use crate::engine::cursor::Cursor;
use crate::engine::frame::{OnReturn, enter};
use crate::engine::instruction::flag;
use crate::engine::isa::Opcode;
use crate::engine::objects::lend;
use crate::protocol::attribute::{name_the_attribute, read_through};
use crate::types::callables::descriptor::Property;
use crate::types::callables::function::Function;
use crate::types::callables::method::Method;
use crate::types::support::object::OBJECT;
use crate::value::{Header, Raw};
use crate::{Args, Field, Kind, Native, Ref, Special, Type, Value, Vm};

/// Ends a read whose result takes no receiver.
#[inline(always)]
fn found(vm: &Vm, at: Operands, value: Value) -> Cursor {
    at.store_consuming_b(vm, value);
    if at.has(flag::METHOD) {
        cold_path();
        std::mem::forget(at.take(at.instruction().c));
    }
    at.skip(2)
}

/// Ends a read for a call, whose receiver is the object itself. Both destinations are dead temporaries.
#[inline(always)]
fn found_method(at: Operands, method: &Value) -> Cursor {
    let (method, receiver) = (method.clone(), at.own_b());
    std::mem::forget((at.replace(at.instruction().a, method), at.replace(at.instruction().c, receiver)));
    at.skip(2)
}

#[inline(always)]
pub fn peek_field(vm: &Vm, at: Operands) -> Option<Raw> {
    Some(Guess::of(vm, *at).field(&at.b())?.1.raw()).filter(|&value| value != Raw::UNBOUND)
}

#[inline(always)]
pub fn take_field(vm: &Vm, at: Operands) -> Option<Cursor> {
    let value = Value::clone(&lend(peek_field(vm, at)?));
    // The destination may be the very temporary that holds the object.
    let object = at.lent_b.is_none().then(|| at.take(at.instruction().b));
    at.store(vm, value);
    if let Some(object) = object {
        at.release(vm, object);
    }
    Some(at.skip(2))
}

#[inline(always)]
pub fn get_slot(vm: &Vm, at: Operands) -> Option<Cursor> {
    Some(found(vm, at, Guess::of(vm, *at).slot(&at.b())?.1.get()?))
}

#[inline(always)]
pub fn get_from_dict(vm: &Vm, at: Operands) -> Option<Cursor> {
    Some(found(vm, at, Guess::of(vm, *at).entry(&at.b())?.get()?))
}

#[inline(always)]
pub fn get_from_class(vm: &Vm, at: Operands) -> Option<Cursor> {
    Some(found(vm, at, Value::clone(&*Guess::of(vm, *at).inherited(&at.b())?)))
}

#[inline(always)]
pub fn get_method(vm: &Vm, at: Operands) -> Option<Cursor> {
    Some(found_method(at, &*Guess::of(vm, *at).inherited(&at.b())?))
}

#[inline(always)]
pub fn get_from_type(vm: &Vm, at: Operands) -> Option<Cursor> {
    let value = Guess::of(vm, *at).of_type(&at.b())?;
    let passes_type = at.instruction().y != 0;
    Some(if passes_type { found_method(at, &value) } else { found(vm, at, Value::clone(&value)) })
}

#[inline(always)]
pub fn get_property(vm: &Vm, at: Cursor) -> Option<Cursor> {
    Guess::of(vm, at).descriptor(&at.b()).map(|_| call_getter(vm, at))
}

#[inline(never)]
pub fn get_bound(vm: &Vm, at: Cursor) -> Cursor {
    try_binding(vm, at).unwrap_or_else(|| get_any(vm, at))
}

#[inline(always)]
fn try_binding(vm: &Vm, at: Cursor) -> Option<Cursor> {
    let object = at.b();
    let descriptor = Guess::of(vm, at).unhidden_descriptor(&object)?;
    Some(match descriptor.is_plain_method() {
        true => at.slowly(vm, || Ok(found(vm, at.into(), Method::bind(vm, &descriptor, &object)?))),
        false => read_descriptor(vm, at),
    })
}

/// Reads a method and calls it, with the receiver going straight to the new frame.
#[inline(always)]
pub fn call_method<const N: usize>(vm: &Vm, at: Operands) -> Option<Cursor> {
    call_function::call_fused::<N>(vm, at, &*Guess::of(vm, *at).inherited_by_instance(&at.b())?)
}

/// For an object of another class than the last, or one with a `__dict__`.
#[inline(never)]
pub fn call_other_method<const N: usize>(vm: &Vm, at: Cursor) -> Cursor {
    let object = at.b();
    if Guess::of(vm, at).header(&object).is_none() {
        switch_function(vm, at);
    }
    let guess = Guess::of(vm, at);
    let Some(method) = guess.inherited_by_instance(&object).or_else(|| guess.inherited_past_dict(&object))
    else {
        return get_any(vm, at);
    };
    call_function::call_fused::<N>(vm, at.into(), &method).unwrap_or_else(|| {
        let at = if may_be_called_directly(&method, N) { at } else { at.becoming(Opcode::GetMethod) };
        found_method(at.into(), &method)
    })
}

/// For a name that only the class's `__getattr__` has.
#[inline(never)]
pub fn get_by_hook(vm: &Vm, at: Cursor) -> Cursor {
    try_hook(vm, at).unwrap_or_else(|| get_any(vm, at))
}

#[inline(always)]
fn try_hook(vm: &Vm, at: Cursor) -> Option<Cursor> {
    let object = at.b();
    let hook = Guess::of(vm, at).hook(&object)?.downcast::<Function>()?.clone();
    Some(at.slowly(vm, || {
        vm.check_stack("")?;
        let args = [&*object, at.name().as_value()];
        let value = Value::as_slice(args, |args| enter::call_function(vm, &hook, Args::new(args)));
        Ok(found(vm, at.into(), value.map_err(|error| name_the_attribute(vm, error, &object, at.name()))?))
    }))
}

/// Reads a built-in's method and calls it, with the receiver left where it is.
#[inline(always)]
pub fn call_native_method<const N: usize>(vm: &Vm, at: Cursor) -> Option<Cursor> {
    call_builtin::call_fused::<N>(vm, at, &*Guess::of(vm, at).inherited(&at.b())?)
}

#[inline(never)]
fn call_getter(vm: &Vm, at: Cursor) -> Cursor {
    let (object, descriptor) = (at.b(), at.cache().value());
    if let Some(native) = descriptor.downcast_immortal::<Native>() {
        return read_natively(vm, at, native);
    }
    let getter = descriptor.downcast_exact::<Property>().map(|property| lend(property.getter.raw()));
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
fn read_natively(vm: &Vm, at: Cursor, getter: &Native) -> Cursor {
    let object = at.b();
    if getter.slot == Some(Special::Class) && object.inherits(Special::Class, &OBJECT) {
        return found(vm, at.into(), object.class().into());
    } else if !getter.suits(&object) {
        return read_descriptor(vm, at);
    }
    at.slowly(vm, || {
        vm.check_stack("")?;
        let value = (getter.function)(vm, getter, Args::new(std::slice::from_ref(&object)));
        Ok(found(vm, at.into(), value.map_err(|error| name_the_attribute(vm, error, &object, at.name()))?))
    })
}

#[inline(never)]
fn read_descriptor(vm: &Vm, at: Cursor) -> Cursor {
    let (object, descriptor) = (at.b(), Value::clone(&at.cache().value()));
    let getter = descriptor.downcast_exact::<Property>().and_then(|property| property.getter.get());
    at.slowly(vm, move || {
        let Some(getter) = getter.filter(|getter| getter.kind() == Kind::FUNCTION) else {
            return Ok(found(vm, at.into(), read_through(vm, &descriptor, &object, at.name())?));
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

#[inline(never)]
pub fn get_any(vm: &Vm, at: Cursor) -> Cursor {
    use Opcode::*;
    // The guess may have failed only because the object has a `__dict__`, which need not hide the class's attribute.
    let past_dict = || Guess::of(vm, at).inherited_past_dict(&at.b());
    match at.instruction().own() {
        GetFromClass if let Some(value) = past_dict() => return found(vm, at.into(), Value::clone(&value)),
        GetMethod | CallMethod1 | CallMethod2 | CallMethod3 | CallNativeMethod1 | CallNativeMethod2
        | CallNativeMethod3 | CallAppendMethod
            if let Some(method) = past_dict() =>
        {
            return found_method(at.into(), &method);
        }
        _ => {}
    }
    match recall(vm, at, purpose_of(at)) {
        Some(GetMethod) if let Some(next) = get_method(vm, at.into()) => next,
        Some(GetField) if let Some(value) = peek_field(vm, at.into()) => {
            found(vm, at.into(), Value::clone(&lend(value)))
        }
        Some(plan) if !has_dict(&at.b()) || plan == GetFromType => follow(vm, at, plan),
        Some(GetMethod) if let Some(method) = past_dict() => found_method(at.into(), &method),
        Some(GetFromClass) if let Some(value) = past_dict() => found(vm, at.into(), Value::clone(&value)),
        Some(GetFromDict) if let Some(next) = get_from_dict(vm, at.into()) => next,
        Some(GetProperty) if let Some(next) = get_property(vm, at) => next,
        _ => get_by_new_plan(vm, at),
    }
}

#[inline(never)]
fn get_by_new_plan(vm: &Vm, at: Cursor) -> Cursor {
    // That a type has no plan is not remembered, so this is all that tells.
    let is_known = |class: &Ref<Type>| class.lookups.version() == at.cache().key;
    if at.opcode() == Opcode::GetAttr && at.b().downcast().is_some_and(is_known) {
        return get_slowly(vm, at);
    }
    follow(vm, at, specialise(vm, at, purpose_of(at)))
}

/// Reads by the plan that the instruction has just adopted. Running the instruction again could fail for ever.
#[inline(never)]
fn follow(vm: &Vm, at: Cursor, plan: Opcode) -> Cursor {
    let operands = at.into();
    let next = match plan {
        // The plan has just looked in any `__dict__`.
        Opcode::GetMethod => Some(found_method(operands, &at.cache().value())),
        Opcode::GetFromClass => Some(found(vm, operands, Value::clone(&at.cache().value()))),
        Opcode::GetField => {
            peek_field(vm, operands).map(|value| found(vm, operands, Value::clone(&lend(value))))
        }
        Opcode::GetSlot => get_slot(vm, operands),
        Opcode::GetFromDict => get_from_dict(vm, operands),
        Opcode::GetFromType => get_from_type(vm, operands),
        Opcode::GetProperty => get_property(vm, at),
        Opcode::GetBound => try_binding(vm, at),
        Opcode::GetByHook => try_hook(vm, at),
        _ => None,
    };
    next.unwrap_or_else(|| get_slowly(vm, at))
}

#[inline(never)]
fn get_slowly(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || Ok(found(vm, at.into(), vm.get_attr(&at.b(), at.name())?)))
}

/// The slot, unless filling it now would make insertion order differ from slot order.
#[inline(always)]
fn in_order<'a>((header, slot): (&Header, &'a Field), number: u8) -> Option<&'a Field> {
    if slot.is_empty() {
        header.next_slot.set((number >= header.next_slot.get()).then(|| number + 1)?);
    }
    Some(slot)
}

#[inline(always)]
fn store(vm: &Vm, at: Operands, place: &Field) -> Cursor {
    // SAFETY: the field owned what it held, and an empty one holds no counted object.
    at.release(vm, unsafe { Value::from_raw(place.exchange(at.own_c().into_raw())) });
    at.release_b(vm);
    at.skip(2)
}

#[inline(always)]
pub fn set_field(vm: &Vm, at: Operands) -> Option<Cursor> {
    let guess = Guess::of(vm, *at);
    Some(store(vm, at, in_order(guess.field(&at.b())?, guess.y as u8)?))
}

#[inline(always)]
pub fn set_slot(vm: &Vm, at: Operands) -> Option<Cursor> {
    let guess = Guess::of(vm, *at);
    Some(store(vm, at, in_order(guess.slot(&at.b())?, guess.cache.data.addr() as u8)?))
}

/// One of the `__slots__`, which have no order to keep.
#[inline(always)]
pub fn set_member(vm: &Vm, at: Operands) -> Option<Cursor> {
    Some(store(vm, at, Guess::of(vm, *at).slot(&at.b())?.1))
}

#[inline(always)]
pub fn set_in_dict(vm: &Vm, at: Operands) -> Option<Cursor> {
    Some(store(vm, at, Guess::of(vm, *at).entry(&at.b())?))
}

/// If the instruction is a cached store that will hit, the value that it will replace.
pub fn about_to_be_replaced(vm: &Vm, at: Cursor) -> Option<Value> {
    match at.instruction().own() {
        Opcode::SetSlot | Opcode::SetMember => Guess::of(vm, at).slot(&at.b())?.1.get(),
        Opcode::SetField => Guess::of(vm, at).field(&at.b())?.1.get(),
        Opcode::SetInDict => Guess::of(vm, at).entry(&at.b())?.get(),
        _ => None,
    }
}

#[inline(never)]
pub fn set_any(vm: &Vm, at: Cursor) -> Cursor {
    let next = match recall(vm, at, Purpose::Write).unwrap_or_else(|| specialise(vm, at, Purpose::Write)) {
        Opcode::SetField => set_field(vm, at.into()),
        Opcode::SetSlot => set_slot(vm, at.into()),
        Opcode::SetMember => set_member(vm, at.into()),
        Opcode::SetInDict => set_in_dict(vm, at.into()),
        _ => None,
    };
    next.unwrap_or_else(|| set_slowly(vm, at))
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
