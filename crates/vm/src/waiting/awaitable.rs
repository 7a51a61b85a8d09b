//! What calling an `async` host function gives. It acts as a coroutine, so nothing happens until it is awaited.

use vm_runtime::exceptions::{RUNTIME_WARNING, STOP_ITERATION};
use vm_runtime::{
    Args, Exception, Field, Payload, Ref, Str, Trace, Tuple, Type, Value, Vm, builtin_type, methods, raise,
    report, sched,
};

use super::Request;
use crate::Outcome;
use crate::extend::{Callable, Started};

builtin_type! {
    /// A call of an async function of the program that the interpreter is embedded in.
    HOST_COROUTINE: Awaitable = "host_coroutine", flags(WEAKREF), members(METHODS);
}

#[derive(Trace)]
pub struct Awaitable {
    callable: Ref<Callable>,
    receiver: Value,
    /// A tuple, until the call has been made.
    arguments: Field,
    request: Field,
}

impl Payload for Awaitable {
    const NAME: &'static str = "host_coroutine";

    fn needs_finalizer(&self) -> bool {
        !self.arguments.is_empty() || !self.request.is_empty()
    }
}

impl Awaitable {
    pub fn of(vm: &Vm, callable: &Ref<Callable>, receiver: &Value, arguments: &[Value]) -> Outcome<Value> {
        let (arguments, request) = (Field::new(Tuple::from_slice(vm, arguments)?), Field::empty());
        let awaitable = Self { callable: callable.clone(), receiver: receiver.clone(), arguments, request };
        vm.alloc(&HOST_COROUTINE, awaitable).map(Into::into)
    }
}

#[methods(METHODS for HOST_COROUTINE)]
impl Awaitable {
    /// Makes the call, or looks whether it has been answered. Gives an `asyncio` future to wait on if not.
    #[name("send")]
    #[name("__next__")]
    fn send(&self, vm: &Vm, _value: Option<&Value>) -> Outcome<Value> {
        let finish = |result| Err(vm.error_from(&STOP_ITERATION, (result,)));
        let request =
            match (self.arguments.take().and_then(|it| it.into_ref::<Tuple>().ok()), self.request.take()) {
                (Some(arguments), _) => match self.callable.start(vm, &self.receiver, &arguments)? {
                    Started::Done(result) => return finish(result),
                    Started::Waiting(request) => request,
                },
                (None, request) => match request.and_then(|it| it.into_ref::<Request>().ok()) {
                    Some(request) => request,
                    None => raise!(vm, RUNTIME_ERROR, "cannot reuse already awaited coroutine"),
                },
            };
        let event_loop = sched::locals(vm).event_loop.or_none();
        if event_loop.is_none() || !request.outcome.is_empty() {
            return finish(request.wait(vm)?);
        }
        self.request.set(request.clone());
        if !request.signal.is_empty() {
            raise!(vm, RUNTIME_ERROR, "coroutine is being awaited already");
        }
        let signal = vm.call_method(&event_loop, "create_future", [])?;
        vm.set_attr(&signal, &vm.intern("_asyncio_future_blocking")?, &Value::TRUE)?;
        request.signal.set(signal.clone());
        Ok(signal)
    }

    /// Cancels the call, and raises an exception in its place.
    fn throw(&self, vm: &Vm, raised: &Value, _more: &[Value]) -> Outcome<Value> {
        self.close(vm);
        let raised = if raised.downcast::<Type>().is_some() {
            vm.call_with(raised, Args::new(&[]))?
        } else {
            raised.clone()
        };
        match raised.into_ref::<Exception>() {
            Ok(exception) => Err(exception.into()),
            Err(_) => raise!(vm, TYPE_ERROR, "exceptions must derive from BaseException"),
        }
    }

    /// Cancels the call, which drops the host's future.
    fn close(&self, vm: &Vm) {
        self.arguments.take();
        self.request.take().and_then(|it| it.into_ref::<Request>().ok()).inspect(|request| request.close(vm));
    }

    #[name("__await__")]
    #[name("__iter__")]
    fn itself(this: &Value) -> &Value {
        this
    }

    fn __del__(&self, vm: &Vm) -> Outcome<()> {
        let was_started = self.arguments.is_empty();
        self.close(vm);
        if was_started {
            return Ok(());
        }
        report::warn(vm, &RUNTIME_WARNING, &format!("coroutine '{}' was never awaited", self.callable.name))
    }

    #[getter]
    #[name("__name__")]
    #[name("__qualname__")]
    fn own_name(&self) -> &Ref<Str> {
        &self.callable.name
    }

    fn __repr__(this: &Ref<Self>, vm: &Vm) -> String {
        format!("<coroutine object {} at {:#x}>", this.callable.name, vm.id(this.as_value()))
    }
}
