//! Results that are yet to come.

use std::cell::{Cell, RefCell};

use vm_runtime::exceptions::STOP_ITERATION;
use vm_runtime::types::support::generic_alias::GenericAlias;
use vm_runtime::{
    Args, Buf, Error, Exception, Field, IntoValue, Payload, Ref, Result, Trace, Type, Value, Vm,
    builtin_type, error, methods, raise, sched,
};

use super::task::Task;
use super::{cancelled_class, dispatch, from_package, invalid_state, raised, shared};
use crate::contextvars;

builtin_type! {
    /// A result or an exception that can be awaited.
    FUTURE: Future = "_asyncio.Future", flags(SUBCLASSABLE, DICT, WEAKREF), members(METHODS);
    WAITER: Waiter = "_asyncio.FutureIter", members(WAITER_METHODS);
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Pending,
    Cancelled,
    Succeeded,
    Failed,
}

/// The payload of tasks too, since a type and its base must agree on that.
#[derive(Default, Trace)]
pub struct Future {
    pub(super) event_loop: Field,
    /// The result, the exception, or the `CancelledError` that ended a task until that is next asked for.
    pub(super) outcome: Field,
    /// The exception's traceback as it was given, since each `raise` adds to it.
    traceback: Field,
    pub(super) cancel_message: Field,
    /// Each with its context.
    callbacks: RefCell<Buf<(Value, Value)>>,
    state: Cell<State>,
    /// True on the way from `__await__` to the task, which tells that from a plain `yield`.
    pub(super) is_blocking: Cell<bool>,
    /// Whether it holds an exception that nobody has asked for.
    pub(super) is_unheeded: Cell<bool>,
    pub(super) is_watched: Cell<bool>,
    pub(super) task: Task,
}

impl Payload for Future {
    const NAME: &'static str = "_asyncio.Future";

    fn needs_finalizer(&self) -> bool {
        self.is_unheeded.get() || self.task.must_finish.get() && !self.done()
    }
}

impl Future {
    fn check_pending(&self, vm: &Vm) -> Result<()> {
        self.get_loop(vm)?;
        if self.done() { Err(invalid_state(vm, "invalid state")) } else { Ok(()) }
    }

    /// Ends a pending future, and has the loop tell those who asked.
    fn settle(this: &Ref<Self>, vm: &Vm, state: State) -> Result<()> {
        this.state.set(state);
        let (shared, event_loop) = (shared(vm)?, this.event_loop.or_none());
        for (callback, context) in this.callbacks.take() {
            vm.charge(1)?;
            dispatch::call_soon(vm, &shared, &event_loop, callback, Some(this.as_value()), context)?;
        }
        Ok(())
    }

    /// Raises unless it has a result or an exception.
    fn check_finished(&self, vm: &Vm, complaint: &str) -> Result<()> {
        match self.state.get() {
            State::Pending => Err(invalid_state(vm, complaint)),
            State::Cancelled => Err(raised(vm, self._make_cancelled_error(vm))),
            State::Succeeded | State::Failed => Ok(()),
        }
    }

    /// `result()`, which a subclass may override. Objects that only act as futures have one too.
    pub(super) fn result_of(vm: &Vm, future: &Value) -> Result<Value> {
        match future.downcast_exact::<Self>() {
            Some(future) => future.result(vm),
            None => vm.call_method(future, "result", []),
        }
    }

    /// Leaves a seldom needed method to the function of that name in Python.
    pub(super) fn in_python(vm: &Vm, name: &str, args: Args) -> Result<Value> {
        vm.call_with(&from_package(vm, "asyncio._describing", name)?, args)
    }
}

#[methods(METHODS for FUTURE)]
impl Future {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self::default())
    }

    #[signature("(self, /, *, loop=None)")]
    pub(super) fn __init__(&self, vm: &Vm, event_loop: Option<&Value>) -> Result<()> {
        let known =
            event_loop.cloned().or_else(|| sched::locals(vm).event_loop.get().filter(|it| !it.is_none()));
        let ask_policy = || vm.call(&from_package(vm, "asyncio.events", "get_event_loop")?, []);
        self.event_loop.set(known.map_or_else(ask_policy, Ok)?);
        Ok(())
    }

    /// The loop that it belongs to.
    pub(super) fn get_loop(&self, vm: &Vm) -> Result<Value> {
        self.event_loop.get().ok_or_else(|| error!(vm, RUNTIME_ERROR, "Future object is not initialized."))
    }

    /// Whether it has a result or an exception, or was cancelled.
    pub(super) fn done(&self) -> bool {
        self.state.get() != State::Pending
    }

    /// Whether it was cancelled.
    fn cancelled(&self) -> bool {
        self.state.get() == State::Cancelled
    }

    pub(super) fn _make_cancelled_error(&self, vm: &Vm) -> Result<Value> {
        if let Some(kept) = self.cancelled().then(|| self.outcome.take()).flatten() {
            return Ok(kept);
        }
        let message = self.cancel_message.get().filter(|it| !it.is_none());
        vm.call_with(&cancelled_class(vm)?, Args::new(message.as_slice()))
    }

    /// Returns the result, or raises the exception.
    fn result(&self, vm: &Vm) -> Result<Value> {
        if self.state.get() == State::Succeeded {
            return Ok(self.outcome.or_none());
        }
        self.check_finished(vm, "Result is not set.")?;
        self.is_unheeded.set(false);
        self.outcome.get_as::<Exception>().inspect(|it| _ = it.traceback(vm).replace(self.traceback.get()));
        Err(raised(vm, Ok(self.outcome.or_none())))
    }

    /// The exception, or None if there is a result.
    fn exception(&self, vm: &Vm) -> Result<Option<Value>> {
        self.check_finished(vm, "Exception is not set.")?;
        self.is_unheeded.set(false);
        Ok(self._exception())
    }

    /// Finishes it with a result.
    pub(super) fn set_result(this: &Ref<Self>, vm: &Vm, result: &Value) -> Result<()> {
        this.check_pending(vm)?;
        this.outcome.set(result.clone());
        Self::settle(this, vm, State::Succeeded)
    }

    /// Finishes it with an exception.
    pub(super) fn set_exception(this: &Ref<Self>, vm: &Vm, given: &Value) -> Result<()> {
        let given = if given.downcast::<Type>().is_some() { vm.call(given, [])? } else { given.clone() };
        this.check_pending(vm)?;
        let Ok(mut exception) = given.into_ref::<Exception>() else {
            raise!(vm, TYPE_ERROR, "invalid exception object");
        };
        if exception.as_value().is_a(&STOP_ITERATION) {
            let message = "StopIteration interacts badly with generators and cannot be raised into a Future";
            let stop =
                std::mem::replace(&mut exception, error!(vm, RUNTIME_ERROR, "{message}").into_exception(vm));
            exception.context.set(stop.clone());
            exception.cause.set(stop);
            exception.suppress_context.set(true);
        }
        shared(vm)?.watch(vm, this)?;
        this.traceback.replace(exception.traceback(vm).get());
        this.outcome.set(exception);
        this.is_unheeded.set(true);
        Self::settle(this, vm, State::Failed)
    }

    /// Cancels it unless it is done, and says whether it did.
    #[signature("(self, /, msg=None)")]
    pub(super) fn cancel(this: &Ref<Self>, vm: &Vm, message: Option<&Value>) -> Result<bool> {
        this.get_loop(vm)?;
        this.is_unheeded.set(false);
        if this.done() {
            return Ok(false);
        }
        this.cancel_message.replace(message.cloned());
        Self::settle(this, vm, State::Cancelled).map(|()| true)
    }

    /// Has the loop call a function with the future once that is done.
    #[signature("(self, fn, /, *, context=None)")]
    pub(super) fn add_done_callback(
        this: &Ref<Self>,
        vm: &Vm,
        callback: &Value,
        context: Option<&Value>,
    ) -> Result<()> {
        let (event_loop, context) = (this.get_loop(vm)?, contextvars::given_or_copy(vm, context)?);
        if this.done() {
            return dispatch::call_soon(
                vm,
                &*shared(vm)?,
                &event_loop,
                callback.clone(),
                Some(this.as_value()),
                context,
            );
        }
        this.callbacks.borrow_mut().push(vm, (callback.clone(), context))
    }

    /// Removes a callback, and says how often it was there.
    fn remove_done_callback(&self, vm: &Vm, unwanted: &Value) -> Result<usize> {
        // A comparison can change the list, so each verdict is kept with what it was about.
        let mut verdicts = Buf::new();
        let at = |index: usize| self.callbacks.borrow().get(index).map(|it| it.0.clone());
        while let Some(callback) = at(verdicts.len()) {
            vm.charge(1)?;
            let is_unwanted = callback.is(unwanted) || vm.equal(&callback, unwanted)?;
            verdicts.push(vm, is_unwanted.then_some(callback))?;
        }
        let (mut callbacks, mut verdicts) = (self.callbacks.borrow_mut(), verdicts.into_iter());
        let before = callbacks.len();
        callbacks.retain(|(callback, _)| !verdicts.next().flatten().is_some_and(|it| it.is(callback)));
        Ok(before - callbacks.len())
    }

    #[name("__await__")]
    #[name("__iter__")]
    fn waiter(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Waiter>> {
        this.get_loop(vm)?;
        vm.alloc(&WAITER, Waiter { future: Field::new(this.clone()), has_yielded: Cell::new(false) })
    }

    fn __del__(this: &Ref<Self>, vm: &Vm) -> Result<()> {
        if this.needs_finalizer() {
            let reported =
                vm.call(&from_package(vm, "asyncio.tasks", "_report_leftover")?, [this.as_value()]);
            this.is_unheeded.set(false);
            this.task.must_finish.set(false);
            reported?;
        }
        Ok(())
    }

    fn __repr__(this: &Ref<Self>, vm: &Vm) -> Result<Value> {
        this.get_loop(vm)?;
        let Some(_guard) = vm.begin_repr(this.as_value()) else { return "...".into_value(vm) };
        Self::in_python(vm, "describe", Args::new(&[this.to_value()]))
    }

    #[classmethod]
    fn __class_getitem__(class: &Value, vm: &Vm, item: &Value) -> Result<Value> {
        GenericAlias::of(vm, class, item)
    }

    #[getter]
    fn _asyncio_future_blocking(&self) -> bool {
        self.is_blocking.get()
    }

    #[setter]
    fn set__asyncio_future_blocking(&self, is_blocking: bool) {
        self.is_blocking.set(is_blocking);
    }

    #[getter]
    fn _log_traceback(&self) -> bool {
        self.is_unheeded.get()
    }

    #[setter]
    fn set__log_traceback(&self, is_wanted: bool) {
        self.is_unheeded.set(is_wanted && self.state.get() == State::Failed);
    }

    #[getter]
    fn _cancel_message(&self) -> Value {
        self.cancel_message.or_none()
    }

    #[setter]
    fn set__cancel_message(&self, message: &Value) {
        self.cancel_message.set(message.clone());
    }

    #[getter]
    fn _state(&self) -> &'static str {
        match self.state.get() {
            State::Pending => "PENDING",
            State::Cancelled => "CANCELLED",
            State::Succeeded | State::Failed => "FINISHED",
        }
    }

    #[getter]
    fn _loop(&self) -> Value {
        self.event_loop.or_none()
    }

    #[getter]
    fn _result(&self) -> Option<Value> {
        self.outcome.get().filter(|_| self.state.get() == State::Succeeded)
    }

    #[getter]
    fn _exception(&self) -> Option<Value> {
        self.outcome.get().filter(|_| self.state.get() == State::Failed)
    }

    #[getter]
    fn _exception_traceback(&self) -> Value {
        self.traceback.or_none()
    }

    #[getter]
    fn _callbacks(&self, vm: &Vm) -> Result<Buf<Value>> {
        vm.charge(self.callbacks.borrow().len())?;
        Buf::try_collect(
            vm,
            self.callbacks.borrow().iter().map(|(callback, context)| (callback, context).into_value(vm)),
        )
    }
}

/// What `await future` drives. It yields the future once, unless that is done, and then gives its result.
#[derive(Trace)]
pub struct Waiter {
    /// Empty once the wait is over.
    future: Field,
    has_yielded: Cell<bool>,
}

impl Payload for Waiter {
    const NAME: &'static str = "_asyncio.FutureIter";
}

#[methods(WAITER_METHODS for WAITER)]
impl Waiter {
    fn __iter__(this: &Value) -> &Value {
        this
    }

    fn __next__(&self, vm: &Vm) -> Result<Value> {
        let future = self.future.get_as::<Future>().ok_or(Error::STOP)?;
        if !future.done() && !self.has_yielded.replace(true) {
            future.is_blocking.set(true);
            return Ok(future.into());
        }
        self.close();
        if !future.done() {
            raise!(vm, RUNTIME_ERROR, "await wasn't used with future");
        }
        let result = Future::result_of(vm, future.as_value())?;
        Err(if result.is_none() { Error::STOP } else { vm.error_from(&STOP_ITERATION, (result,)) })
    }

    /// The same as `next()`.
    fn send(&self, vm: &Vm, _value: &Value) -> Result<Value> {
        self.__next__(vm)
    }

    /// Ends the wait with an exception.
    fn throw(
        &self,
        vm: &Vm,
        thrown: &Value,
        value: Option<&Value>,
        _traceback: Option<&Value>,
    ) -> Result<()> {
        self.close();
        let made = match (thrown.downcast::<Type>(), value.filter(|it| !it.is_none()).cloned()) {
            (None, _) => Ok(thrown.clone()),
            (Some(class), Some(value)) if value.is_a(class) => Ok(value),
            (Some(_), value) => vm.call_with(thrown, Args::new(value.as_slice())),
        };
        Err(raised(vm, made))
    }

    /// Ends the wait.
    fn close(&self) {
        self.future.take();
    }
}
