//! Enters script code for what is not a call instruction: an operator, a property, or Rust.

use std::ptr::NonNull;

use super::leave::leave;
use super::{Frame, OnReturn};
use crate::engine::cursor::Cursor;
use crate::engine::generic::binding;
use crate::engine::handlers::call_function::{enter_directly, entry_of};
use crate::engine::run::run;
use crate::engine::stack;
use crate::protocol::call::{invoke_operator, invoke_slot};
use crate::protocol::operator::Attempt;
use crate::types::callables::function::Function;
use crate::{Args, Kind, Ref, Result, Value, Vm};

/// Pushes a frame for any arguments.
#[inline(always)]
pub fn enter(
    vm: &Vm,
    caller: *mut Frame,
    function: &Ref<Function>,
    args: Args,
    on_return: OnReturn,
) -> Result<Cursor> {
    // The cursor is made up afterwards, because three words would be returned through memory.
    let frame = push_bound(vm, caller, function, args, on_return)?.as_ptr();
    // SAFETY: the frame is alive.
    Ok(Cursor { frame, pc: unsafe { (*frame).pc } })
}

#[inline(never)]
fn push_bound(
    vm: &Vm,
    caller: *mut Frame,
    function: &Ref<Function>,
    args: Args,
    on_return: OnReturn,
) -> Result<NonNull<Frame>> {
    if entry_of(function).start.is_null()
        || !vm.stack.has_room(entry_of(function))
        || vm.halted().is_some()
        || !vm.take_tick()
    {
        prepare(vm, function)?;
    }
    let entry = entry_of(function);
    // SAFETY: there is room, the code has been lowered, and the frame gets a reference to the function.
    let entered = unsafe {
        std::mem::forget(function.clone());
        let frame = vm.stack.push(function, on_return);
        ((*frame).caller, (*frame).pc) = (caller, entry.start);
        Cursor { frame, pc: entry.start }
    };
    match args.plain().filter(|values| entry.arity as usize == values.len()) {
        Some(values) => entered.fill(0, values.iter().cloned()),
        None => binding::bind(vm, entered.frame_ref(), args).inspect_err(|_| leave(vm, entered.frame))?,
    }
    Ok(entered.frame_ref().address())
}

/// Pays for a call, lowers its code and makes room for its frame.
#[cold]
#[inline(never)]
fn prepare(vm: &Vm, function: &Function) -> Result<()> {
    crate::sched::housekeeping::tick_between_instructions(vm)?;
    vm.check_running()?;
    stack::make_room(vm, function.whole_code(vm)?.entry(vm)?)
}

/// Pushes a frame for a special method that is a script's function. The operands stay where they are.
#[inline(always)]
pub fn enter_method<const N: usize>(
    vm: &Vm,
    at: Cursor,
    method: &Value,
    args: [&Value; N],
    on_return: OnReturn,
    resume: Cursor,
) -> Result<Cursor> {
    if let Some(entered) = enter_directly(vm, at, method, args, on_return, resume) {
        return Ok(entered);
    }
    let Some(function) = method.downcast::<Function>() else { unreachable!("callers check the kind") };
    Ok(Value::as_slice(args, |args| enter(vm, at.frame, function, Args::new(args), on_return))?
        .returning_to(resume))
}

/// Tries an operator's first method. `conclude` gets its answer, now or when its frame returns.
#[inline(always)]
pub fn try_operator(
    vm: &Vm,
    at: Cursor,
    attempt: Attempt,
    on_return: OnReturn,
    conclude: impl FnOnce(&Vm, Cursor, Value) -> Result<Cursor>,
) -> Result<Cursor> {
    let (left, right) = (at.b(), at.c());
    let answer = match attempt {
        Some((method, is_reflected)) => {
            let operands: [&Value; 2] = if is_reflected { [&right, &left] } else { [&left, &right] };
            if method.kind() == Kind::FUNCTION {
                return enter_method(vm, at, &method, operands, on_return, at.next());
            }
            invoke_slot(vm, &method, operands).unwrap_or_else(|| invoke_operator(vm, &method, operands))?
        }
        None => Value::NOT_IMPLEMENTED,
    };
    conclude(vm, at, answer)
}

/// Hands an instruction's whole work to a special method of any kind, and consumes its operands.
#[inline(always)]
pub fn delegate_to_method<const N: usize>(
    vm: &Vm,
    at: Cursor,
    method: &Value,
    args: [&Value; N],
    resume: Cursor,
) -> Result<Cursor> {
    if method.kind() == Kind::FUNCTION {
        return enter_method(vm, at, method, args, OnReturn::Deliver, resume).inspect(|_| at.consume());
    }
    let result = invoke_slot(vm, method, args).unwrap_or_else(|| vm.invoke(method, args))?;
    at.consume();
    at.deliver(result);
    Ok(resume)
}

/// Calls a script's function from Rust, by entering the loop again.
#[inline(always)]
pub(crate) fn call_function(vm: &Vm, function: &Ref<Function>, args: Args) -> Result<Value> {
    run(vm, enter(vm, vm.stack.current.get(), function, args, OnReturn::Exit)?)
}

/// Runs the code of a module or a class body, whose names live in `namespace`.
pub(crate) fn run_in_namespace(vm: &Vm, function: &Ref<Function>, namespace: &Value) -> Result<Value> {
    vm.check_stack("")?;
    let entered = enter(vm, vm.stack.current.get(), function, Args::new(&[]), OnReturn::Exit)?;
    if !namespace.is(function.globals.as_value()) && !function.code().is_function() {
        // SAFETY: the frame is alive, and the interpreter outlives it.
        unsafe { (*entered.frame).scope = &raw const vm.caches.no_scope };
        let object = entered.frame_ref().object(vm).inspect_err(|_| leave(vm, entered.frame))?;
        object.namespace.set(namespace.clone());
    }
    run(vm, entered)
}
