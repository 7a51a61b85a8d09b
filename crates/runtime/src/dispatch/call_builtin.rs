//! Calls of functions and types that are written in Rust.

use super::call::take_request;
use super::collection::sequence_items;
use super::cursor::{Cursor, counted};
use crate::lower::instruction::{CONSUMED, Opcode, flag};
use crate::object::Shortcut;
use crate::protocol::compare::builtin_len;
use crate::types::range::{RANGE_ITERATOR, RangeIterator};
use crate::types::{object::OBJECT, ty::TYPE};
use crate::{Args, List, Native, Ref, Result, Special, Type, Value, Vm};

/// Ends a short call that has run no script code.
#[inline(always)]
fn finish_quickly(vm: &Vm, at: Cursor, operands: &[u16], result: Value) -> Cursor {
    at.consume_listed(operands);
    at.deliver(result);
    at.tidy(vm);
    at.next()
}

#[inline(always)]
pub(super) fn len(vm: &Vm, at: Cursor, native: &Native, operand: u16) -> Cursor {
    let Some(len) =
        sequence_items(&at.listed(operand)).map(<[Value]>::len).filter(|_| !at.has(flag::DISCARDS))
    else {
        return len_of_any(vm, at, native, operand);
    };
    if operand & CONSUMED != 0 {
        at.release(vm, at.take(operand & !CONSUMED));
    }
    at.store(vm, Value::from_len(len));
    at.next()
}

#[inline(never)]
fn len_of_any(vm: &Vm, at: Cursor, native: &Native, operand: u16) -> Cursor {
    match builtin_len(&at.listed(operand)) {
        Some(len) => finish_quickly(vm, at, &[operand], Value::from_len(len)),
        None => call_native(vm, at, native, [operand]),
    }
}

#[inline(never)]
pub(super) fn take_shortcut(vm: &Vm, at: Cursor, native: &Native, operands: [u16; 2]) -> Cursor {
    let [first, second] = operands.map(|operand| at.listed(operand));
    let result = match native.shortcut {
        Shortcut::IsInstance => vm.quick_instance_check(&first, &second).map(Value::from),
        Shortcut::Append => counted::<List>(&first)
            .and_then(|list| list.push(vm, Value::clone(&second)).ok())
            .map(|()| Value::NONE),
        Shortcut::None | Shortcut::Len => None,
    };
    result.map_or_else(
        || call_native(vm, at, native, operands),
        |result| finish_quickly(vm, at, &operands, result),
    )
}

#[inline(never)]
pub(super) fn call_native<const N: usize>(
    vm: &Vm,
    at: Cursor,
    native: &Native,
    operands: [u16; N],
) -> Cursor {
    at.slowly(vm, || {
        vm.tick()?;
        let values = operands.map(|operand| at.listed(operand));
        let result = Value::as_slice(values.each_ref().map(|value| &**value), |values| {
            native.call(vm, Args::new(values))
        });
        at.consume_listed(&operands);
        match result {
            Ok(result) => at.deliver(result),
            Err(error) => return take_request(vm, at, error),
        }
        Ok(at.next())
    })
}

/// `for _ in range(...)` makes the iterator at once, without the range.
#[inline(always)]
pub(super) fn start_counting(vm: &Vm, at: Cursor, operands: &[u16]) -> Option<Cursor> {
    let iterate = at.next().instruction();
    if !(iterate.is(Opcode::GetIter) && iterate.b == at.instruction().a && iterate.has(flag::CONSUMES_B))
        || at.has(flag::DISCARDS)
    {
        return None;
    }
    let bound = |index: usize| at.listed(operands[index]).as_small_int();
    let (start, stop, step) = match operands.len() {
        1 => (0, bound(0)?, 1),
        2 => (bound(0)?, bound(1)?, 1),
        3 => (bound(0)?, bound(1)?, bound(2).filter(|&step| step != 0)?),
        _ => return None,
    };
    let span = ((stop - start) * step.signum()).max(0) as u64;
    let remaining = if step == 1 { span } else { span.div_ceil(step.unsigned_abs()) };
    let iterator = vm
        .alloc(&RANGE_ITERATOR, RangeIterator { next: start.into(), step, remaining: remaining.into() })
        .ok()?;
    at.next().store(vm, iterator.into());
    Some(at.skip(2))
}

/// Runs `call` on the positional operands, after `first` if there is one.
#[inline(always)]
fn call_listed(
    vm: &Vm,
    at: Cursor,
    first: Option<&Value>,
    operands: &[u16],
    call: impl FnOnce(Args) -> Result<Value>,
) -> Cursor {
    at.slowly(vm, || {
        vm.tick()?;
        let result = at.with_listed(first, operands, |values| call(Args::new(values)));
        at.consume_listed(operands);
        at.consume();
        match result {
            Ok(result) => at.deliver(result),
            Err(error) => return take_request(vm, at, error),
        }
        Ok(at.after_list())
    })
}

/// Calls a native that is bound, or has a long list of arguments.
#[inline(never)]
pub(super) fn call_bound(
    vm: &Vm,
    at: Cursor,
    native: &Native,
    receiver: Option<&Value>,
    operands: &[u16],
) -> Cursor {
    call_listed(vm, at, receiver, operands, |args| native.call(vm, args))
}

/// Calls a built-in type, whose `__new__` and `__init__` are known to take it.
#[inline(never)]
pub(super) fn construct(vm: &Vm, at: Cursor, class: &Ref<Type>, operands: &[u16]) -> Cursor {
    if let (true, &[only]) = (class.is(&TYPE), operands) {
        return finish_quickly(vm, at, operands, at.listed(only).class().into());
    }
    call_listed(vm, at, Some(class.as_value()), operands, |args| {
        let new = class.special(Special::New).filter(|_| class.inherits(Special::Init, &OBJECT));
        match new.as_ref().and_then(Value::downcast::<Native>) {
            Some(new) => (new.function)(vm, new, args),
            None => vm.construct(class, Args::new(&args.values()[1..])),
        }
    })
}
