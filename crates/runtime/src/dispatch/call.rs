//! Calls of any kind. Calling script code pushes a frame, and never recurses natively.

use super::call_builtin::{self, call_bound};
use super::call_function::{self, arguments, call_binding, entry_of, plain_initializer};
use super::cursor::{Cursor, counted};
use super::enter::enter;
use super::frame::Then;
use crate::execute::unpacking;
use crate::lower::instruction::{Opcode, flag};
use crate::types::function::Function;
use crate::types::method::Method;
use crate::types::object::Plain;
use crate::types::ty::TYPE;
use crate::{Args, Dict, Kind, Named, Native, Result, Role, Special, Tuple, Type, Value, Vm};

/// The opcode that suits the callee, which need not always be able to make the call.
#[inline(always)]
fn suited_opcode(at: Cursor) -> Option<Opcode> {
    let (callee, given, listed) = (at.b(), arguments(at).len(), usize::from(at.instruction().c));
    let is_short = listed <= 4 && !at.has(flag::KEYWORDS);
    if let Some(entry) = counted::<Function>(&callee).map(entry_of) {
        let fits = entry.arity as usize == given && !at.has(flag::KEYWORDS);
        return match entry.direct_arity {
            u32::MAX => (fits && entry.generator_start != 0).then_some(Opcode::CallGenerator),
            _ if fits && is_short => call_function::direct_opcode(listed),
            _ => Some(Opcode::CallInOrder),
        };
    }
    match callee.downcast::<Type>() {
        _ if !is_short => None,
        Some(class) if callee.raw().is_counted() => {
            let arity = entry_of(counted::<Function>(&*plain_initializer(class)?)?).direct_arity;
            (arity as usize == given + 1).then_some(Opcode::CallClass)
        }
        _ => call_builtin::suited_opcode(at),
    }
}

/// Makes a call that no fast path has, and readies the instruction for the next one like it.
#[inline(never)]
pub fn call_any(vm: &Vm, at: Cursor) -> Cursor {
    at.becoming(suited_opcode(at).unwrap_or(Opcode::Call));
    let callee = at.b();
    let (holder, receiver) = counted::<Method>(&callee)
        .map_or((&*callee, None), |method| (&method.function, Some(&method.receiver)));
    match holder.kind() {
        Kind::FUNCTION => bind_and_call(vm, at, holder, receiver),
        Kind::NATIVE if let Some(native) = holder.downcast().filter(|_| !at.has(flag::KEYWORDS)) => {
            call_bound(vm, at, native, receiver)
        }
        Kind::TYPE
            if let Some(class) =
                callee.downcast().filter(|_| !callee.raw().is_counted() && !at.has(flag::KEYWORDS)) =>
        {
            call_builtin::construct(vm, at, class)
        }
        _ => call_object(vm, at).unwrap_or_else(|| call_generally(vm, at)),
    }
}

#[inline(never)]
fn bind_and_call(vm: &Vm, at: Cursor, function: &Value, receiver: Option<&Value>) -> Cursor {
    call_binding(vm, at, function, receiver, Then::Deliver).unwrap_or_else(|| call_generally(vm, at))
}

/// Calls a plain class, or an instance whose `__call__` is a function or a native.
#[inline(never)]
fn call_object(vm: &Vm, at: Cursor) -> Option<Cursor> {
    let callee = at.b();
    let Some(class) = callee.downcast::<Type>() else {
        let method = callee.special(Special::Call)?;
        let native = method.downcast::<Native>();
        return match native.filter(|native| matches!(native.role, Role::Method) && !at.has(flag::KEYWORDS)) {
            Some(native) => Some(call_bound(vm, at, native, Some(&callee))),
            None => call_binding(vm, at, &method, Some(&callee), Then::Deliver),
        };
    };
    // The instance is thrown away if the arguments do not fit, which a `__del__` would notice.
    let init = plain_initializer(class).filter(|_| !class.has_special(Special::Del))?;
    let instance = Value::from(vm.alloc_instance(class, Plain).ok()?);
    call_binding(vm, at, &init, Some(&instance), Then::Initialized).map(|entered| entered.holding(instance))
}

#[inline(never)]
fn call_generally(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || {
        let operands = arguments(at);
        let started = at.with_listed(None, operands, |values| {
            let named = match values.split_last() {
                Some((names, values)) if at.has(flag::KEYWORDS) => {
                    Named::new(values, names.downcast::<Tuple>().map_or(&[], |it| it))
                }
                _ => Named::new(values, &[]),
            };
            start(vm, at, &at.b(), named.args())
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
        let positional = unpacking::positional_arguments(vm, &callee, &positional)?;
        let started = match keywords.downcast::<Dict>() {
            Some(keywords) => {
                let (values, names) = vm.flatten_arguments(&positional, keywords)?;
                start(vm, at, &callee, Named::new(&values, &names).args())
            }
            None => start(vm, at, &callee, Args::new(&positional)),
        };
        at.consume_listed(operands);
        proceed(vm, at, started)
    })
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
        Err(error) => return vm.take_request(error)?.start(vm, at, at.after_list()),
    }
    Ok(at.after_list())
}

/// Starts any call for the instruction `at`.
fn start(vm: &Vm, at: Cursor, callee: &Value, args: Args) -> Result<Started> {
    vm.check_stack("")?;
    vm.check_running()?;
    if let Some(function) = callee.downcast::<Function>() {
        return enter(vm, at.frame, function, args, Then::Deliver).map(Started::Entered);
    } else if let Some(native) = callee.downcast::<Native>() {
        return native.call(vm, args).map(Started::Returned);
    } else if let Some(method) = callee.downcast::<Method>() {
        return args.prepended(&method.receiver, |args| start(vm, at, &method.function, args));
    } else if let Some(class) = callee.downcast::<Type>() {
        if let Some(init) = plain_initializer(class).and_then(|init| init.downcast::<Function>().cloned()) {
            let instance = Value::from(vm.alloc_instance(class, Plain)?);
            let entered =
                args.prepended(&instance, |args| enter(vm, at.frame, &init, args, Then::Initialized))?;
            return Ok(Started::Entered(entered.holding(instance)));
        } else if callee.is_exactly(&TYPE) {
            return vm.construct(class, args).map(Started::Returned);
        }
    }
    match callee.special(Special::Call).filter(|method| method.kind() == Kind::FUNCTION) {
        Some(method) => args.prepended(callee, |args| start(vm, at, &method, args)),
        None => vm.call_with(callee, args).map(Started::Returned),
    }
}
