//! Callbacks that wait for their turn, and the part of a loop that queues and runs them.

use std::cell::Cell;

use vm_runtime::exceptions::{KEYBOARD_INTERRUPT, SYSTEM_EXIT};
use vm_runtime::{
    Args, Error, Field, IntoValue, Payload, Ref, Result, Trace, Tuple, Type, Value, Vm, builtin_type, error,
    methods, raise,
};

use super::{Shared, call_with_keyword, remembered, shared};
use crate::contextvars;

builtin_type! {
    /// The base of `asyncio.Handle`.
    HANDLE: Handle = "_asyncio.Handle", flags(SUBCLASSABLE, WEAKREF), members(HANDLE_METHODS);
    /// A base of `asyncio.BaseEventLoop`.
    DISPATCHER: Dispatcher = "_asyncio.Dispatcher", flags(SUBCLASSABLE), members(DISPATCHER_METHODS);
}

/// Whether an exception ends the loop's run, where others are only reported.
pub fn ends_run(vm: &Vm, error: &Error) -> bool {
    vm.halted().is_some() || error.matches(&SYSTEM_EXIT) || error.matches(&KEYBOARD_INTERRUPT)
}

#[derive(Default, Trace)]
pub struct Handle {
    /// Empty once it is cancelled.
    callback: Field,
    arguments: Field,
    context: Field,
    event_loop: Field,
}

impl Payload for Handle {
    const NAME: &'static str = "asyncio.Handle";
}

#[methods(HANDLE_METHODS for HANDLE)]
impl Handle {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self::default())
    }

    #[signature("(self, /, callback, args, loop, context=None)")]
    fn __init__(
        &self,
        vm: &Vm,
        callback: &Value,
        arguments: &Value,
        event_loop: &Value,
        context: Option<&Value>,
    ) -> Result<()> {
        self.context.set(contextvars::given_or_copy(vm, context)?);
        self.callback.set(callback.clone());
        self.arguments.set(arguments.clone());
        self.event_loop.set(event_loop.clone());
        Ok(())
    }

    /// The context that the callback runs in.
    fn get_context(&self) -> Value {
        self.context.or_none()
    }

    /// Prevents the call.
    fn cancel(&self) {
        self.callback.take();
        self.arguments.take();
    }

    /// Whether the call was prevented.
    fn cancelled(&self) -> bool {
        self.callback.is_empty()
    }

    fn _run(this: &Ref<Self>, vm: &Vm) -> Result<()> {
        let (callback, arguments) = (this.callback.or_none(), this.arguments.or_none());
        let run =
            |arguments: &[Value]| contextvars::run_in(vm, &this.context.or_none(), &callback, arguments);
        let outcome = match arguments.downcast::<Tuple>() {
            Some(arguments) => run(arguments),
            None => vm.collect(&arguments).and_then(|arguments| run(&arguments)),
        };
        match outcome {
            Err(error) if !ends_run(vm, &error) => {
                vm.call_method(this.as_value(), "_report", [&callback, error.into_exception(vm).as_value()])
            }
            outcome => outcome,
        }
        .map(drop)
    }

    #[getter]
    fn _callback(&self) -> Value {
        self.callback.or_none()
    }

    #[getter]
    fn _args(&self) -> Value {
        self.arguments.or_none()
    }

    #[getter]
    fn _context(&self) -> Value {
        self.get_context()
    }

    #[getter]
    fn _loop(&self) -> Value {
        self.event_loop.or_none()
    }
}

#[derive(Default, Trace)]
pub struct Dispatcher {
    /// The deque of handles that are due, and its `append` and `popleft`.
    ready: [Field; 3],
    current_task: Field,
    /// Whether the loop is closed or is being debugged.
    is_checking: Cell<bool>,
}

impl Payload for Dispatcher {
    const NAME: &'static str = "asyncio.BaseEventLoop";
}

impl Dispatcher {
    fn enqueue(
        this: &Ref<Self>,
        vm: &Vm,
        shared: &Shared,
        callback: Value,
        arguments: &[Value],
        context: Value,
    ) -> Result<Ref<Handle>> {
        if this.is_checking.get() {
            vm.call_method(this.as_value(), "_check_call", [&callback, &"call_soon".into_value(vm)?])?;
        }
        let class = remembered(vm, &shared.handle_class, "asyncio.events", "Handle")?;
        let Some(class) = class.downcast() else { raise!(vm, TYPE_ERROR, "asyncio.Handle is not a class") };
        let handle = Handle {
            callback: Field::new(callback),
            arguments: Field::new(Tuple::from_slice(vm, arguments)?),
            context: Field::new(context),
            event_loop: Field::new(this.clone()),
        };
        let (handle, [_, append, _]) = (vm.alloc_instance(class, handle)?, &this.ready);
        vm.call(&part_of_queue(vm, append)?, [handle.as_value()]).map(|_| handle)
    }
}

fn part_of_queue(vm: &Vm, part: &Field) -> Result<Value> {
    part.get().ok_or_else(|| error!(vm, ATTRIBUTE_ERROR, "the loop's __init__() was not called"))
}

#[methods(DISPATCHER_METHODS for DISPATCHER)]
impl Dispatcher {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self::default())
    }

    /// Has a callback called after those that are already waiting.
    #[signature("(self, /, callback, *args, context=None)")]
    fn call_soon(
        this: &Ref<Self>,
        vm: &Vm,
        callback: &Value,
        args: &[Value],
        context: Option<&Value>,
    ) -> Result<Ref<Handle>> {
        Self::enqueue(
            this,
            vm,
            &*shared(vm)?,
            callback.clone(),
            args,
            contextvars::given_or_copy(vm, context)?,
        )
    }

    /// Runs the handles that are due now, and none that those add.
    fn _run_ready(this: &Ref<Self>, vm: &Vm) -> Result<()> {
        let (shared, [ready, _, take]) = (shared(vm)?, &this.ready);
        let take = part_of_queue(vm, take)?;
        for _ in 0..vm.len(&ready.or_none())? {
            vm.tick()?;
            let next = vm.call(&take, [])?;
            match next.downcast::<Handle>() {
                Some(handle) if handle.cancelled() => {}
                _ if this.is_checking.get() => _ = vm.call_method(this.as_value(), "_run_timed", [&next])?,
                Some(handle) if shared.run_handle.is_intact(vm, &next) => Handle::_run(handle, vm)?,
                _ => _ = vm.call_method(&next, "_run", [])?,
            }
        }
        Ok(())
    }

    fn _set_checking(&self, is_checking: bool) {
        self.is_checking.set(is_checking);
    }

    #[getter]
    fn _ready(&self, vm: &Vm) -> Result<Value> {
        part_of_queue(vm, &self.ready[0])
    }

    #[setter]
    fn set__ready(&self, vm: &Vm, ready: &Value) -> Result<()> {
        let parts = [ready.clone(), vm.attr(ready, "append")?, vm.attr(ready, "popleft")?];
        self.ready.iter().zip(parts).for_each(|(place, part)| place.set(part));
        Ok(())
    }

    #[getter]
    fn _current_task(&self) -> Value {
        self.current_task.or_none()
    }

    #[setter]
    fn set__current_task(&self, task: &Value) {
        self.current_task.set(task.clone());
    }
}

/// `event_loop.call_soon(callback, argument, context=context)`, with or without the argument.
pub fn call_soon(
    vm: &Vm,
    shared: &Shared,
    event_loop: &Value,
    callback: Value,
    argument: Option<&Value>,
    context: Value,
) -> Result<()> {
    let arguments = argument.map_or(&[][..], std::slice::from_ref);
    match event_loop.downcast::<Dispatcher>().filter(|_| shared.call_soon.is_intact(vm, event_loop)) {
        Some(dispatcher) => {
            Dispatcher::enqueue(dispatcher, vm, shared, callback, arguments, context).map(drop)
        }
        None => {
            let values = [&[callback], arguments, &[context]].concat();
            call_with_keyword(vm, event_loop, "call_soon", &values, "context").map(drop)
        }
    }
}

/// The task that is taking a step on a loop, or None. A loop of another make keeps it in a plain attribute.
pub fn current_task(vm: &Vm, event_loop: &Value) -> Result<Value> {
    match event_loop.downcast::<Dispatcher>() {
        Some(dispatcher) => Ok(dispatcher._current_task()),
        None => vm.try_attr(event_loop, "_current_task").map(Option::unwrap_or_default),
    }
}

pub fn set_current_task(vm: &Vm, event_loop: &Value, task: &Value) -> Result<()> {
    match event_loop.downcast::<Dispatcher>() {
        Some(dispatcher) => dispatcher.set__current_task(task),
        None => vm.set_attr(event_loop, &vm.intern("_current_task")?, task)?,
    }
    Ok(())
}
