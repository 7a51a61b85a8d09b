//! Calls of functions and types that are written in Rust.
//!
//! The fast paths give `None`, with nothing done, if the callee is not of their kind.

use super::call_function::{arguments, lacks_receiver};
use super::operands::Operands;
use crate::engine::cursor::Cursor;
use crate::engine::instruction::{CONSUMED, flag};
use crate::engine::isa::Opcode;
use crate::engine::objects::{Lent, change_items, class_of, counted, exactly, lend, sequence_items};
use crate::protocol::compare::builtin_len;
use crate::protocol::instance_check::quick_instance_check;
use crate::types::callables::method::Method;
use crate::types::containers::list::LIST;
use crate::types::containers::range::{RANGE, RANGE_ITERATOR, RangeIterator};
use crate::types::support::object::OBJECT;
use crate::types::support::ty::TYPE;
use crate::types::text::str::STR;
use crate::value::Raw;
use crate::{Args, Builtin, Kind, List, Native, Result, Shortcut, Special, Type, Value, Vm, protocol};

#[inline(always)]
fn opcode_for(at: Cursor, native: &Native) -> Opcode {
    match (at.instruction().c, native.shortcut) {
        (1, Shortcut::Len) if !at.has(flag::METHOD) => Opcode::CallLen,
        (2, Shortcut::IsInstance) if !at.has(flag::METHOD) => Opcode::CallIsInstance,
        (2, Shortcut::Append) if at.listed(at.list(1)[0]).is_exactly(&LIST) => Opcode::CallAppend,
        (1, _) => Opcode::CallNative1,
        (2, _) => Opcode::CallNative2,
        (3, _) => Opcode::CallNative3,
        _ => Opcode::Call,
    }
}

/// Natives are immortal, so the callee needs no release.
#[inline(always)]
fn is_shortcut(callee: &Value, shortcut: Shortcut) -> bool {
    callee.downcast_immortal::<Native>().is_some_and(|native| native.shortcut == shortcut)
}

#[inline(always)]
fn release_listed(vm: &Vm, at: Cursor, operand: u16) {
    if operand & CONSUMED != 0 {
        at.release(vm, at.take(operand & !CONSUMED));
    }
}

/// In a pair, the argument is lent as `c`.
#[inline(always)]
pub fn len(vm: &Vm, at: Operands) -> Option<Cursor> {
    let operand = at.list(1)[0];
    if !is_shortcut(&at.b(), Shortcut::Len) {
        return None;
    }
    let container = at.lent_c.map_or(at.listed(operand), lend);
    let len = match sequence_items(&container) {
        Some(items) => items.len(),
        None => builtin_len(&container)?,
    };
    if at.lent_c.is_none() {
        release_listed(vm, *at, operand);
    }
    at.conclude(vm, Value::from_len(len));
    Some(at.next())
}

/// In a pair, the class is lent as `c`.
#[inline(always)]
pub fn is_instance(vm: &Vm, at: Operands) -> Option<Cursor> {
    let operands = at.list(2);
    if !is_shortcut(&at.b(), Shortcut::IsInstance) {
        return None;
    }
    let (object, class) = (at.listed(operands[0]), at.lent_c.map_or(at.listed(operands[1]), lend));
    let holds = object.raw_class() == class.raw() || quick_instance_check(&object, &class)?;
    at.consume_listed(if at.lent_c.is_some() { &operands[..1] } else { operands });
    at.conclude(vm, holds.into());
    at.tidy(vm);
    Some(at.next())
}

/// Appends to an exact list that has room, or can get it.
#[inline(always)]
fn push(vm: &Vm, list: &Value, item: impl FnOnce() -> Value) -> Option<()> {
    change_items(
        exactly::<List>(list, &LIST)?,
        #[inline(always)]
        |items| items.reserve(vm, 1).and_then(|()| items.push(vm, item())).ok(),
    )
}

#[inline(always)]
pub fn append(vm: &Vm, at: Cursor) -> Option<Cursor> {
    let operands = at.list(2);
    if !is_shortcut(&at.b(), Shortcut::Append) {
        return None;
    }
    push(
        vm,
        &at.listed(operands[0]),
        #[inline(always)]
        || at.own_listed(operands[1]),
    )?;
    release_listed(vm, at, operands[0]);
    at.conclude(vm, Value::NONE);
    Some(at.next())
}

/// Makes the call that follows the read of a list's `append`.
#[inline(always)]
pub fn append_fused(vm: &Vm, at: Operands) -> Option<Cursor> {
    let call = at.skip(2);
    push(
        vm,
        &at.b(),
        #[inline(always)]
        || Value::clone(&lend(at.get(call.list(2)[1]))),
    )?;
    at.release_b(vm);
    call.conclude(vm, Value::NONE);
    Some(call.next())
}

#[inline(always)]
fn lent_slice<const N: usize>(values: &[Lent; N]) -> &[Value] {
    // SAFETY: `Lent` wraps `Value` transparently.
    unsafe { std::slice::from_raw_parts(values.as_ptr().cast(), N) }
}

/// A call with a list of `N` and no keywords.
#[inline(always)]
pub fn call<const N: usize>(vm: &Vm, at: Cursor) -> Option<Cursor> {
    let (callee, operands) = (at.b(), at.list(N));
    let native = callee.downcast_immortal::<Native>()?;
    let mut values = [const { lend(Raw::NONE) }; N];
    for index in 0..N {
        values[index] = at.listed(operands[index]);
    }
    let values = &lent_slice(&values)[usize::from(lacks_receiver(at))..];
    if values.first().is_some_and(|first| !native.suits(first)) || !vm.take_tick() {
        return None;
    }
    at.save(vm);
    let result = (native.function)(vm, native, Args::new(values));
    at.consume_listed(operands);
    Some(at.after_native(vm, result, at.next()))
}

/// Makes the call that follows the method read `at`, whose other `N - 1` operands are not temporaries.
/// `method` is a native that suits the receiver.
#[inline(always)]
pub fn call_fused<const N: usize>(vm: &Vm, at: Cursor, method: &Value) -> Option<Cursor> {
    // SAFETY: the caller's plan found a native.
    let (native, call) = (unsafe { method.raw().payload::<Native>() }, at.skip(2));
    if !vm.take_tick() {
        return None;
    }
    let mut values = [const { lend(Raw::NONE) }; N];
    values[0] = at.b();
    for (index, value) in values.iter_mut().enumerate().skip(1) {
        *value = lend(at.get(call.list(N)[index]));
    }
    call.save(vm);
    let result = (native.function)(vm, native, Args::new(lent_slice(&values)));
    if at.has(flag::CONSUMES_B) {
        drop(at.take(at.instruction().b));
    }
    Some(call.after_native(vm, result, call.next()))
}

/// Whether the call's result is only iterated over.
fn is_iterated(at: Cursor) -> bool {
    let iterate = at.after_list().instruction();
    iterate.general() == Opcode::GetIter
        && iterate.b == at.instruction().a
        && iterate.has(flag::CONSUMES_B)
        && !at.has(flag::DISCARDS | flag::METHOD)
}

/// `for _ in range(...)` makes the iterator at once, without the range.
#[inline(always)]
pub fn start_counting(vm: &Vm, at: Cursor) -> Option<Cursor> {
    let bound = |index: usize| at.listed(at.list(3)[index]).as_small_int();
    let (start, stop, step) = match at.instruction().c {
        _ if !at.b().is(RANGE.as_value()) => return None,
        1 => (0, bound(0)?, 1),
        2 => (bound(0)?, bound(1)?, 1),
        3 => (bound(0)?, bound(1)?, bound(2).filter(|&step| step != 0)?),
        _ => return None,
    };
    let span = ((stop - start) * step.signum()).max(0) as u64;
    let remaining = if step.abs() == 1 { span } else { span.div_ceil(step.unsigned_abs()) };
    let make = || RangeIterator { next: start.into(), step, remaining: remaining.into() };
    // SAFETY: the class has this payload.
    at.next().store(vm, unsafe { vm.alloc_quickly(&RANGE_ITERATOR, 0, make)? }.into());
    Some(at.skip(2))
}

/// Calls a native without keywords, and readies the instruction for the next such call.
#[inline(never)]
pub fn call_any(vm: &Vm, at: Cursor) -> Cursor {
    let (callee, operands) = (at.b(), arguments(at));
    let Some(native) = callee.downcast::<Native>() else { return at.becoming(Opcode::Call) };
    at.becoming(opcode_for(at, native)).save(vm);
    let result =
        vm.tick().and_then(|()| at.with_listed(None, operands, |values| native.call(vm, Args::new(values))));
    at.consume_listed(operands);
    at.after_native(vm, result, at.after_list())
}

/// Runs `call` on `first` and the call's operands, of which there are at most four.
#[inline(always)]
fn call_after(vm: &Vm, at: Cursor, first: &Value, call: impl FnOnce(&[Value]) -> Result<Value>) -> Cursor {
    let (operands, mut values) = (arguments(at), [const { std::mem::MaybeUninit::<Raw>::uninit() }; 5]);
    values[0].write(first.raw());
    for index in (0..4).take_while(|&index| index < operands.len()) {
        values[1 + index].write(at.listed(operands[index]).raw());
    }
    at.save(vm);
    // SAFETY: those were written, `Value` wraps `Raw`, and the registers keep them alive.
    let values = unsafe { std::slice::from_raw_parts(values.as_ptr().cast(), 1 + operands.len().min(4)) };
    let result = match vm.tick() {
        Ok(()) => call(values),
        Err(error) => Err(error),
    };
    at.consume_listed(operands);
    if at.has(flag::CONSUMES_B) {
        drop(at.take(at.instruction().b));
    }
    at.after_native(vm, result, at.after_list())
}

/// Calls a built-in's bound method with at most four operands and no keywords.
#[inline(never)]
pub fn call_bound(vm: &Vm, at: Cursor) -> Cursor {
    let callee = at.b();
    match counted::<Method>(&callee).map(|method| (method.function.downcast_immortal(), &method.receiver)) {
        Some((Some(native), receiver)) => call_on(vm, at, native, receiver),
        _ => super::call::call_any(vm, at),
    }
}

/// For a call with at most four operands and no keywords.
#[inline(always)]
pub fn call_on(vm: &Vm, at: Cursor, native: &Native, receiver: &Value) -> Cursor {
    call_after(
        vm,
        at,
        receiver,
        #[inline(always)]
        |values| native.call(vm, Args::new(values)),
    )
}

/// `type(x)`, and `str(x)` of a string.
#[inline(always)]
pub fn convert(vm: &Vm, at: Cursor) -> Option<Cursor> {
    let (callee, operand) = (at.b(), at.list(1)[0]);
    let result = match at.listed(operand) {
        given if callee.is(TYPE.as_value()) => given.class().into(),
        given if callee.is(STR.as_value()) => given.exact_str()?.to_value(),
        _ => return None,
    };
    release_listed(vm, at, operand);
    at.conclude(vm, result);
    Some(at.next())
}

/// Calls an object of a built-in type, such as a host's function, with at most four operands and no keywords.
#[inline(never)]
pub fn call_object(vm: &Vm, at: Cursor) -> Cursor {
    let callee = at.b();
    let method = lend(class_of(&callee).lookups.raw_special(Special::Call));
    let Some(native) =
        method.downcast_immortal::<Native>().filter(|_| callee.exact_kind() == Some(Kind::OTHER))
    else {
        return super::call::call_any(vm, at);
    };
    call_after(
        vm,
        at,
        &callee,
        #[inline(always)]
        |values| (native.function)(vm, native, Args::new(values)),
    )
}

/// Calls a built-in type with at most four operands and no keywords, and readies the instruction for the next such call.
#[inline(never)]
pub fn construct_any(vm: &Vm, at: Cursor) -> Cursor {
    let is = |class: &'static Builtin| at.b().is(class.as_value());
    let opcode = match at.instruction().c {
        _ if is(&RANGE) && is_iterated(at) => Opcode::CallRange,
        1 if (is(&TYPE) || is(&STR)) && !at.has(flag::METHOD) => Opcode::CallConversion,
        _ => Opcode::CallType,
    };
    construct(vm, at.becoming(opcode))
}

/// A built-in type's `__new__` and `__init__` are known to take it.
#[inline(never)]
pub fn construct(vm: &Vm, at: Cursor) -> Cursor {
    let callee = at.b();
    let Some(class) = callee.downcast_immortal::<Type>() else { return super::call::call_any(vm, at) };
    call_after(
        vm,
        at,
        &callee,
        #[inline(always)]
        |values| {
            if let Some(made) = protocol::call::construct_directly(vm, &callee, &values[1..]) {
                return made;
            }
            let new = lend(class.lookups.raw_special(Special::New));
            match new.downcast_immortal::<Native>().filter(|_| class.inherits(Special::Init, &OBJECT)) {
                Some(new) => (new.function)(vm, new, Args::new(values)),
                None => protocol::call::construct(vm, class.builtin, Args::new(&values[1..])),
            }
        },
    )
}
