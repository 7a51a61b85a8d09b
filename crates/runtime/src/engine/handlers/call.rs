//! Calls of any kind. Calling script code pushes a frame, and never recurses natively.

use vm_bytecode::Op;

use super::call_binding::call_binding;
use super::call_builtin;
use super::call_function::{self, arguments, entry_of, plain_initializer};
use crate::engine::cursor::Cursor;
use crate::engine::frame::OnReturn;
use crate::engine::frame::enter::enter;
use crate::engine::generic::unpacking;
use crate::engine::instruction::{CONSUMED, flag};
use crate::engine::isa::Opcode;
use crate::engine::objects::{counted, exactly};
use crate::engine::request;
use crate::protocol::call::{construct, with_arguments};
use crate::types::callables::function::Function;
use crate::types::callables::method::Method;
use crate::types::containers::dict::DICT;
use crate::types::containers::list::LIST;
use crate::types::support::object::Plain;
use crate::types::support::ty::TYPE;
use crate::{Args, Dict, Kind, List, Named, Native, Result, Role, Special, Tuple, Type, Value, Vm};

/// The opcode that suits a function, which need not always be able to make the call.
#[inline(always)]
fn opcode_for(at: Cursor, function: &Function) -> Option<Opcode> {
    let entry = entry_of(function);
    if entry.arity == u32::MAX {
        return entry.named_parameters.map(|_| Opcode::CallBinding);
    }
    let fits = entry.arity as usize == arguments(at).len() && !at.has(flag::KEYWORDS);
    match entry.direct_arity {
        u32::MAX => (fits && entry.generator_start != 0).then_some(Opcode::CallGenerator),
        _ => call_function::direct_opcode(at.instruction().c.into())
            .filter(|_| fits)
            .or(Some(Opcode::CallInOrder)),
    }
}

/// Makes a call that no fast path has, and readies the instruction for the next one like it.
#[inline(never)]
pub fn call_any(vm: &Vm, at: Cursor) -> Cursor {
    let callee = at.b();
    let is_short = at.instruction().c <= 4 && !at.has(flag::KEYWORDS);
    if let Some(function) = counted::<Function>(&callee) {
        return bind_and_call(vm, at.becoming(opcode_for(at, function).unwrap_or(Opcode::Call)));
    }
    match callee.kind() {
        Kind::METHOD if is_short => call_method(vm, at.becoming(Opcode::CallBound)),
        Kind::METHOD => bind_and_call(vm, at.becoming(Opcode::CallBinding)),
        Kind::NATIVE if !at.has(flag::KEYWORDS) => call_builtin::call_any(vm, at),
        Kind::TYPE if is_short && !callee.raw().is_counted() => call_builtin::construct_any(vm, at),
        _ => call_object(vm, at.becoming(Opcode::Call)).unwrap_or_else(|| call_generally(vm, at)),
    }
}

/// Calls a function, which may be bound, and matches its arguments to its parameters.
#[inline(never)]
pub fn bind_and_call(vm: &Vm, at: Cursor) -> Cursor {
    let callee = at.b();
    let (function, receiver) = counted::<Method>(&callee)
        .map_or((&*callee, None), |method| (&method.function, Some(&method.receiver)));
    call_binding(vm, at, function, receiver, OnReturn::Deliver).unwrap_or_else(|| {
        // Without a receiver, another kind of callee may have a better way.
        let is_other = receiver.is_none() && callee.kind() != Kind::FUNCTION;
        if is_other { call_any(vm, at) } else { call_generally(vm, at) }
    })
}

/// Calls a bound method with at most four operands and no keywords.
#[inline(never)]
pub fn call_method(vm: &Vm, at: Cursor) -> Cursor {
    match counted::<Method>(&at.b()).map(|method| method.function.downcast_immortal::<Native>()) {
        Some(Some(_)) => call_builtin::call_bound(vm, at.becoming(Opcode::CallBoundNative)),
        Some(None) => bind_and_call(vm, at),
        None => call_any(vm, at),
    }
}

/// Calls a plain class, or anything whose `__call__` is a function or a native.
#[inline(never)]
fn call_object(vm: &Vm, at: Cursor) -> Option<Cursor> {
    let callee = at.b();
    let Some(class) = callee.downcast::<Type>().filter(|_| callee.inherits(Special::Call, &TYPE)) else {
        let method = callee.special(Special::Call)?;
        let is_short = at.instruction().c <= 4 && !at.has(flag::KEYWORDS);
        return match method
            .downcast::<Native>()
            .filter(|native| matches!(native.role, Role::Method) && is_short)
        {
            Some(_) if callee.exact_kind() == Some(Kind::OTHER) => {
                Some(call_builtin::call_object(vm, at.becoming(Opcode::CallObject)))
            }
            Some(native) => Some(call_builtin::call_on(vm, at, native, &callee)),
            None => call_function::call_on(vm, at, &method, &callee)
                .or_else(|| call_binding(vm, at, &method, Some(&callee), OnReturn::Deliver)),
        };
    };
    // The instance is thrown away if the arguments do not fit, which a `__del__` would notice.
    let init = plain_initializer(class).filter(|_| !class.has_special(Special::Del))?;
    let arity = entry_of(counted::<Function>(&init)?).direct_arity as usize;
    if arity == arguments(at).len() + 1 && at.instruction().c <= 4 && !at.has(flag::KEYWORDS) {
        at.becoming(Opcode::CallClass);
    }
    let instance = vm.alloc_plain(class)?;
    call_binding(vm, at, &init, Some(&instance), OnReturn::Initialized)
        .map(|entered| entered.holding(instance))
}

#[inline(never)]
fn call_generally(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || {
        let operands = arguments(at);
        let callee = at.b();
        let (target, receiver) = counted::<Method>(&callee)
            .map_or((&*callee, None), |method| (&method.function, Some(&method.receiver)));
        let started = at.with_listed(receiver, operands, |values| {
            let named = match values.split_last() {
                Some((names, values)) if at.has(flag::KEYWORDS) => {
                    Named::new(values, names.downcast::<Tuple>().map_or(&[], |it| it))
                }
                _ => Named::new(values, &[]),
            };
            start(vm, at, target, named.args())
        });
        at.consume_listed(operands);
        at.consume();
        proceed(vm, at, started)
    })
}

#[inline(never)]
pub fn call_unpacked(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || {
        let operands = at.list(3);
        let [callee, positional, keywords] = [0, 1, 2].map(|index| at.listed(operands[index]));
        // A list that was made for this call gives up its items.
        let is_sole = operands[1] & CONSUMED != 0 && positional.reference_count() == Some(1);
        let started = start_unpacking(vm, at, &callee, (&positional, is_sole), &keywords);
        at.consume_listed(operands);
        proceed(vm, at, started)
    })
}

#[inline(always)]
fn start_unpacking(
    vm: &Vm,
    at: Cursor,
    callee: &Value,
    (positional, is_sole): (&Value, bool),
    keywords: &Value,
) -> Result<Started> {
    let frame = at.frame_ref();
    let (merged, collected);
    let keywords = match exactly::<Dict>(keywords, &DICT) {
        // Nothing can change it while the others are collected.
        Some(dict) if positional.is_exact_list_or_tuple() => Some(dict),
        _ if keywords.is_none()
            && matches!(frame.code().bytecode.ops[frame.position()], Op::CallFunctionEx) =>
        {
            None
        }
        _ => {
            merged = Dict::new(vm)?;
            unpacking::merge_keywords(vm, callee, &merged, keywords)?;
            Some(&*merged)
        }
    };
    let positional: &[Value] = match positional.downcast_exact::<Tuple>() {
        Some(tuple) => tuple,
        None => {
            collected = match exactly::<List>(positional, &LIST).filter(|_| is_sole) {
                Some(list) => list.items.take(),
                None => unpacking::positional_arguments(vm, callee, positional)?,
            };
            &collected
        }
    };
    with_arguments(vm, positional, keywords, |args| start(vm, at, callee, args))
}

enum Started {
    Entered(Cursor),
    Returned(Value),
}

#[inline(always)]
fn proceed(vm: &Vm, at: Cursor, started: Result<Started>) -> Result<Cursor> {
    match started {
        Ok(Started::Entered(entered)) => return Ok(entered.returning_to(at.after_list())),
        Ok(Started::Returned(result)) => at.deliver(result),
        Err(error) => return request::take(vm, error)?.start(vm, at, at.after_list()),
    }
    Ok(at.after_list())
}

/// Starts any call for the instruction `at`.
#[inline(always)]
fn start(vm: &Vm, at: Cursor, callee: &Value, args: Args) -> Result<Started> {
    match callee.downcast::<Function>() {
        Some(function) => enter(vm, at.frame, function, args, OnReturn::Deliver).map(Started::Entered),
        None => start_other(vm, at, callee, args),
    }
}

fn start_other(vm: &Vm, at: Cursor, callee: &Value, args: Args) -> Result<Started> {
    vm.check_stack("")?;
    vm.check_running()?;
    if let Some(native) = callee.downcast::<Native>() {
        return native.call(vm, args).map(Started::Returned);
    } else if let Some(method) = callee.downcast::<Method>() {
        return args.prepended(vm, &method.receiver, |args| start(vm, at, &method.function, args));
    } else if let Some(class) = callee.downcast::<Type>() {
        if let Some(init) = plain_initializer(class).and_then(|init| init.downcast::<Function>().cloned()) {
            let instance = Value::from(vm.alloc_instance(class, Plain)?);
            let entered = args
                .prepended(vm, &instance, |args| enter(vm, at.frame, &init, args, OnReturn::Initialized))?;
            return Ok(Started::Entered(entered.holding(instance)));
        } else if callee.is_exactly(&TYPE) {
            return construct(vm, class, args).map(Started::Returned);
        }
    }
    match callee.special(Special::Call).filter(|method| method.kind() == Kind::FUNCTION) {
        Some(method) => args.prepended(vm, callee, |args| start(vm, at, &method, args)),
        None => vm.call_with(callee, args).map(Started::Returned),
    }
}
