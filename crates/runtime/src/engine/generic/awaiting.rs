//! The rules of `await` and `yield from`.

use vm_bytecode::{AwaitContext, CodeFlags};

use super::raising;
use crate::engine::{Generator, Step};
use crate::exceptions::{STOP_ASYNC_ITERATION, STOP_ITERATION};
use crate::types::iterators::generator::asynchronous::Turn;
use crate::{Error, Result, Special, Value, Vm, error, names, raise};

fn flags_of(value: &Value) -> CodeFlags {
    value.downcast::<Generator>().map(|generator| generator.flags).unwrap_or_default()
}

fn is_coroutine(value: &Value) -> bool {
    flags_of(value).has(CodeFlags::COROUTINE) || flags_of(value).has(CodeFlags::ITERABLE_COROUTINE)
}

/// What a message calls a generator with these flags.
pub fn noun(flags: CodeFlags) -> &'static str {
    match () {
        () if flags.has(CodeFlags::COROUTINE) => "coroutine",
        () if flags.has(CodeFlags::ASYNC_GENERATOR) => "async generator",
        () => "generator",
    }
}

/// The iterator that `await value` delegates to.
pub fn awaitable(vm: &Vm, value: &Value, context: AwaitContext) -> Result<Value> {
    if is_coroutine(value) {
        if value
            .downcast::<Generator>()
            .is_some_and(|it| it.flags.has(CodeFlags::COROUTINE) && it.delegate().is_some())
        {
            raise!(vm, RUNTIME_ERROR, "coroutine is being awaited already");
        }
        return Ok(value.clone());
    } else if value.downcast::<Turn>().is_some() {
        return Ok(value.clone());
    }
    let class = value.class();
    let invalid_next =
        || error!(vm, TYPE_ERROR, "'async for' received an invalid object from __anext__: {class}");
    let Some(method) = class.special(Special::Await) else {
        let from = |method| {
            error!(
                vm,
                TYPE_ERROR,
                "'async with' received an object from {method} that does not implement __await__: {class}"
            )
        };
        return Err(match context {
            AwaitContext::Await => error!(vm, TYPE_ERROR, "'{class}' object can't be awaited"),
            AwaitContext::AsyncEnter => from("__aenter__"),
            AwaitContext::AsyncExit => from("__aexit__"),
            AwaitContext::AsyncNext => invalid_next(),
        });
    };
    await_iterator(vm, &method, value).map_err(|error| match context {
        AwaitContext::AsyncNext if vm.halted().is_none() => caused_by(vm, invalid_next(), error),
        _ => error,
    })
}

fn await_iterator(vm: &Vm, method: &Value, value: &Value) -> Result<Value> {
    let iterator = vm.invoke(method, [value])?;
    if is_coroutine(&iterator) {
        raise!(vm, TYPE_ERROR, "__await__() returned a coroutine");
    } else if !iterator.class().has_special(Special::Next) {
        raise!(vm, TYPE_ERROR, "__await__() returned non-iterator of type '{}'", iterator.type_name());
    }
    Ok(iterator)
}

/// The iterator that `yield from source` delegates to, in code with these flags.
pub fn delegate(vm: &Vm, source: &Value, flags: CodeFlags) -> Result<Value> {
    if flags_of(source).has(CodeFlags::COROUTINE) && !flags.has(CodeFlags::ITERABLE_COROUTINE) {
        raise!(vm, TYPE_ERROR, "cannot 'yield from' a coroutine object in a non-coroutine generator");
    }
    if is_coroutine(source) { Ok(source.clone()) } else { vm.iter(source) }
}

pub fn async_iterator(vm: &Vm, iterable: &Value) -> Result<Value> {
    let Some(method) = iterable.special(Special::AIter) else {
        raise!(
            vm,
            TYPE_ERROR,
            "'async for' requires an object with __aiter__ method, got {}",
            iterable.type_name()
        );
    };
    let iterator = vm.invoke(&method, [iterable])?;
    if !iterator.class().has_special(Special::ANext) {
        raise!(
            vm,
            TYPE_ERROR,
            "'async for' received an object from __aiter__ that does not implement __anext__: {}",
            iterator.type_name()
        );
    }
    Ok(iterator)
}

/// The `StopIteration` that carries a generator's result.
pub fn stop_with(vm: &Vm, result: Value) -> Error {
    if result.is_none() { Error::STOP } else { vm.error_from(&STOP_ITERATION, (result,)) }
}

pub fn stop_value(stop: &Error) -> Value {
    stop.exception().and_then(|exception| exception.detail(&names::value)).unwrap_or_default()
}

/// What an exception becomes as it leaves a generator, where a stop would be taken for its end.
pub fn escaping(vm: &Vm, error: Error, flags: CodeFlags) -> Error {
    let stops = [(&STOP_ITERATION, true), (&STOP_ASYNC_ITERATION, flags.has(CodeFlags::ASYNC_GENERATOR))];
    let Some((stop, _)) = stops.into_iter().find(|&(stop, applies)| applies && error.matches(stop)) else {
        return error;
    };
    caused_by(vm, error!(vm, RUNTIME_ERROR, "{} raised {}", noun(flags), stop.name), error)
}

fn caused_by(vm: &Vm, wrapper: Error, cause: Error) -> Error {
    let (cause, wrapper) = (cause.into_exception(vm), wrapper.into_exception(vm));
    wrapper.context.set(cause.clone());
    wrapper.cause.set(cause);
    wrapper.suppress_context.set(true);
    wrapper.into()
}

/// Passes a thrown exception to a delegate. Gives what its `throw` gave, or else what to raise outside it.
pub fn throw_into(vm: &Vm, delegate: &Value, error: Error, closing: bool) -> Result<Result<Value>> {
    match vm.try_get_attr(delegate, if closing { &names::close } else { &names::throw })? {
        Some(close) if closing => vm.call(&close, []).and(Err(error)),
        Some(throw) => Ok(vm.call(&throw, [error.into_exception(vm).as_value()])),
        None => Err(error),
    }
}

/// Chains a thrown exception to the one that the generator itself is handling.
pub fn chained_to(vm: &Vm, error: Error, handled: Option<Value>) -> Error {
    let Some(handled) = handled else { return error };
    let exception = error.into_exception(vm);
    raising::chain(vm, &exception, handled.into_ref().ok());
    exception.into()
}

/// What `close` gives, once `GeneratorExit` has been thrown into a generator with these flags.
pub fn closed(vm: &Vm, flags: CodeFlags, step: Result<Step>) -> Result<Value> {
    match step {
        Ok(Step::Yielded(_)) => raise!(vm, RUNTIME_ERROR, "{} ignored GeneratorExit", noun(flags)),
        Ok(Step::Returned(value)) => Ok(value),
        Err(error) if error.matches(&crate::exceptions::GENERATOR_EXIT) => Ok(Value::NONE),
        Err(error) => Err(error),
    }
}
