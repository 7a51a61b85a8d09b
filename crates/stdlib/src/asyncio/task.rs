//! Tasks, which drive coroutines.

use std::cell::Cell;

use vm_runtime::exceptions::STOP_ITERATION;
use vm_runtime::types::callables::method::Method;
use vm_runtime::types::iterators::generator::{COROUTINE, Generator, Step};
use vm_runtime::{
    Args, Error, Field, IntoValue, Ref, Result, Trace, Value, Vm, builtin_type, error, format_str, methods,
    names, raise,
};

use super::future::{FUTURE, Future};
use super::{call_with_keyword, cancelled_class, dispatch, from_package, invalid_state, shared};
use crate::contextvars;

builtin_type! {
    /// Runs a coroutine, and is a future for its result.
    TASK: Future = "_asyncio.Task", base(FUTURE), flags(SUBCLASSABLE, DICT, WEAKREF), members(METHODS);
}

/// What a task has beyond a future.
#[derive(Default, Trace)]
pub struct Task {
    coroutine: Field,
    context: Field,
    /// A string, or the number from which to make one.
    name: Field,
    awaited: Field,
    cancel_requests: Cell<u32>,
    /// Whether the next step is to raise `CancelledError`.
    must_cancel: Cell<bool>,
    /// Whether to complain if it is destroyed while pending.
    pub must_finish: Cell<bool>,
}

fn is_cancellation(vm: &Vm, exception: &Value) -> Result<bool> {
    Ok(cancelled_class(vm)?.downcast().is_some_and(|class| exception.is_a(class)))
}

/// `awaited.cancel(msg=message)`.
fn cancel_awaited(vm: &Vm, awaited: &Value, message: Value) -> Result<bool> {
    vm.truth(&call_with_keyword(vm, awaited, "cancel", &[message], "msg")?)
}

/// Runs a coroutine up to its next wait.
fn resume(vm: &Vm, coroutine: &Value, thrown: Option<Value>) -> Result<Step> {
    let outcome = match (thrown, coroutine.downcast::<Generator>()) {
        (None, Some(coroutine)) => return coroutine.resume(vm, Value::NONE),
        (None, None) => vm.call_method(coroutine, "send", [&Value::NONE]),
        (Some(thrown), _) => vm.call_method(coroutine, "throw", [&thrown]),
    };
    match outcome {
        Err(stop) if stop.matches(&STOP_ITERATION) => {
            Ok(Step::Returned(stop.exception().and_then(|it| it.detail(&names::value)).unwrap_or_default()))
        }
        outcome => outcome.map(Step::Yielded),
    }
}

fn schedule_step(this: &Ref<Future>, vm: &Vm, thrown: Option<&Value>) -> Result<()> {
    let shared = shared(vm)?;
    let step = Method::bind(vm, &shared.step, this.as_value())?;
    dispatch::call_soon(vm, &shared, &this.get_loop(vm)?, step, thrown, this.task.context.or_none())
}

fn fail(this: &Ref<Future>, vm: &Vm, error: Error) -> Result<()> {
    if vm.halted().is_some() {
        return Err(error);
    }
    let (ends_run, exception) = (dispatch::ends_run(vm, &error), error.into_exception(vm));
    if is_cancellation(vm, exception.as_value())? {
        this.outcome.set(exception);
        return Future::cancel(this, vm, None).map(drop);
    }
    Future::set_exception(this, vm, exception.as_value())?;
    if ends_run { Err(exception.into()) } else { Ok(()) }
}

/// Why a task cannot wait for what its coroutine yielded, if it cannot.
fn objection(this: &Ref<Future>, vm: &Vm, awaited: &Value) -> Result<Option<Error>> {
    let (task, other) = (|| vm.repr(this.as_value()), || vm.repr(awaited));
    let (is_blocking, event_loop) = match awaited.downcast_exact::<Future>() {
        Some(future) => (future.is_blocking.get(), future.get_loop(vm)?),
        None => match vm.try_attr(awaited, "_asyncio_future_blocking")?.filter(|it| !it.is_none()) {
            None => return Ok(Some(error!(vm, RUNTIME_ERROR, "Task got bad yield: {}", other()?))),
            Some(is_blocking) => match vm.try_attr(awaited, "get_loop")? {
                Some(get_loop) => (vm.truth(&is_blocking)?, vm.call(&get_loop, [])?),
                None => (vm.truth(&is_blocking)?, vm.attr(awaited, "_loop")?),
            },
        },
    };
    Ok(Some(if !event_loop.is(&this.get_loop(vm)?) {
        error!(vm, RUNTIME_ERROR, "Task {} got Future {} attached to a different loop", task()?, other()?)
    } else if !is_blocking {
        error!(
            vm,
            RUNTIME_ERROR,
            "yield was used instead of yield from in task {} with {}",
            task()?,
            other()?
        )
    } else if awaited.is(this.as_value()) {
        error!(vm, RUNTIME_ERROR, "Task cannot await on itself: {}", task()?)
    } else {
        return Ok(None);
    }))
}

/// Arranges for the next step, given what the coroutine yielded.
fn suspend(this: &Ref<Future>, vm: &Vm, awaited: &Value) -> Result<()> {
    if awaited.is_none() {
        return schedule_step(this, vm, None);
    } else if let Some(objection) = objection(this, vm, awaited)? {
        return schedule_step(this, vm, Some(objection.into_exception(vm).as_value()));
    }
    let (task, wake_up) = (&this.task, Method::bind(vm, &shared(vm)?.wake_up, this.as_value())?);
    task.awaited.set(awaited.clone());
    if let Some(future) = awaited.downcast_exact::<Future>() {
        future.is_blocking.set(false);
        Future::add_done_callback(future, vm, &wake_up, task.context.get().as_ref())?;
    } else {
        vm.set_attr(awaited, &vm.intern("_asyncio_future_blocking")?, &Value::FALSE)?;
        call_with_keyword(vm, awaited, "add_done_callback", &[wake_up, task.context.or_none()], "context")?;
    }
    if task.must_cancel.get() && cancel_awaited(vm, awaited, this.cancel_message.or_none())? {
        task.must_cancel.set(false);
    }
    Ok(())
}

#[methods(METHODS for TASK)]
impl Task {
    #[signature("(self, /, coro, *, loop=None, name=None, context=None, eager_start=False)")]
    fn __init__(
        this: &Ref<Future>,
        vm: &Vm,
        coroutine: &Value,
        event_loop: Option<&Value>,
        name: Option<&Value>,
        context: Option<&Value>,
        eager_start: bool,
    ) -> Result<()> {
        this.__init__(vm, event_loop)?;
        if !coroutine.is_exactly(&COROUTINE)
            && !vm.truth(&vm.call(&from_package(vm, "asyncio.coroutines", "iscoroutine")?, [coroutine])?)?
        {
            raise!(vm, TYPE_ERROR, "a coroutine was expected, got {}", vm.repr(coroutine)?);
        }
        let (task, shared) = (&this.task, shared(vm)?);
        if let Some(name) = name {
            Self::set_name(this, vm, name)?;
        } else {
            shared.tasks_numbered.update(|count| count + 1);
            task.name.set(Value::from_len(shared.tasks_numbered.get()));
        }
        task.context.set(contextvars::given_or_copy(vm, context)?);
        task.coroutine.set(coroutine.clone());
        task.must_finish.set(true);
        if !eager_start || !vm.truth(&vm.call_method(&this.get_loop(vm)?, "is_running", [])?)? {
            return shared.watch(vm, this).and_then(|()| schedule_step(this, vm, None));
        }
        shared.starting.borrow_mut().push(vm, this.clone())?;
        let stepped = contextvars::run_in(vm, &task.context.or_none(), &shared.step, &[this.to_value()]);
        // Another thread's tasks may have come after it.
        let place = shared.starting.borrow().iter().rposition(|it| it.is(this));
        place.map(|place| shared.starting.borrow_mut().remove(place));
        if this.done() {
            task.coroutine.take();
        } else {
            shared.watch(vm, this)?;
        }
        stepped.map(drop)
    }

    /// Resumes the coroutine, with an exception if one is given.
    fn _step(this: &Ref<Future>, vm: &Vm, thrown: Option<&Value>) -> Result<()> {
        let (task, event_loop, mut thrown) = (&this.task, this.get_loop(vm)?, thrown.cloned());
        if this.done() {
            return Err(invalid_state(vm, "the task is already done"));
        }
        if task.must_cancel.take() && !thrown.as_ref().map_or(Ok(false), |it| is_cancellation(vm, it))? {
            thrown = Some(this._make_cancelled_error(vm)?);
        }
        task.awaited.take();
        let outer = dispatch::current_task(vm, &event_loop)?;
        dispatch::set_current_task(vm, &event_loop, this.as_value())?;
        let outcome = match resume(vm, &task.coroutine.or_none(), thrown) {
            Ok(Step::Yielded(awaited)) => suspend(this, vm, &awaited),
            Ok(Step::Returned(_)) if task.must_cancel.take() => {
                Future::cancel(this, vm, this.cancel_message.get().as_ref()).map(drop)
            }
            Ok(Step::Returned(result)) => Future::set_result(this, vm, &result),
            Err(error) => fail(this, vm, error),
        };
        outcome.and(dispatch::set_current_task(vm, &event_loop, &outer))
    }

    /// Resumes the coroutine, now that what it awaited is done.
    fn task_wakeup(this: &Ref<Future>, vm: &Vm, awaited: &Value) -> Result<()> {
        match Future::result_of(vm, awaited) {
            Ok(_) => Self::_step(this, vm, None),
            Err(error) if vm.halted().is_some() => Err(error),
            Err(error) => Self::_step(this, vm, Some(error.into_exception(vm).as_value())),
        }
    }

    /// The coroutine.
    fn get_coro(this: &Future) -> Value {
        this.task.coroutine.or_none()
    }

    /// The context that it runs in.
    fn get_context(this: &Future) -> Value {
        this.task.context.or_none()
    }

    /// The task's name.
    fn get_name(this: &Future, vm: &Vm) -> Result<Value> {
        if let Some(number) = this.task.name.or_none().as_small_int() {
            this.task.name.set(format_str!(vm, "Task-{number}")?);
        }
        Ok(this.task.name.or_none())
    }

    /// Renames the task.
    fn set_name(this: &Future, vm: &Vm, name: &Value) -> Result<()> {
        vm.str(name).map(|name| this.task.name.set(name))
    }

    /// Raises `RuntimeError`, since only the coroutine gives a task its result.
    fn set_result(_: &Future, vm: &Vm, _result: &Value) -> Result<()> {
        raise!(vm, RUNTIME_ERROR, "Task does not support set_result operation")
    }

    /// Raises `RuntimeError`, since only the coroutine gives a task its exception.
    fn set_exception(_: &Future, vm: &Vm, _exception: &Value) -> Result<()> {
        raise!(vm, RUNTIME_ERROR, "Task does not support set_exception operation")
    }

    /// Asks for `CancelledError` to be raised in the coroutine, and says whether it is in time.
    #[signature("(self, /, msg=None)")]
    fn cancel(this: &Future, vm: &Vm, message: Option<&Value>) -> Result<bool> {
        let (task, message) = (&this.task, message.into_value(vm)?);
        this.is_unheeded.set(false);
        if this.done() {
            return Ok(false);
        }
        task.cancel_requests.update(|count| count.saturating_add(1));
        if !task.awaited.get().map_or(Ok(false), |awaited| cancel_awaited(vm, &awaited, message.clone()))? {
            task.must_cancel.set(true);
            this.cancel_message.set(message);
        }
        Ok(true)
    }

    /// How many requests to cancel stand.
    fn cancelling(this: &Future) -> u32 {
        this.task.cancel_requests.get()
    }

    /// Takes back one request, and says how many are left.
    fn uncancel(this: &Future) -> u32 {
        let task = &this.task;
        if task.cancel_requests.get() == 1 {
            task.must_cancel.set(false);
        }
        task.cancel_requests.update(|count| count.saturating_sub(1));
        task.cancel_requests.get()
    }

    /// The coroutine's frame, or the frames that its exception passed through. It takes a `limit`.
    fn get_stack(this: &Value, vm: &Vm, args: Args) -> Result<Value> {
        args.prepended(vm, this, |args| Future::in_python(vm, "get_stack", args))
    }

    /// Prints those frames. It takes a `limit` and a `file`.
    fn print_stack(this: &Value, vm: &Vm, args: Args) -> Result<Value> {
        args.prepended(vm, this, |args| Future::in_python(vm, "print_stack", args))
    }

    #[getter]
    fn _coro(this: &Future) -> Value {
        Self::get_coro(this)
    }

    #[getter]
    fn _fut_waiter(this: &Future) -> Value {
        this.task.awaited.or_none()
    }

    #[getter]
    fn _must_cancel(this: &Future) -> bool {
        this.task.must_cancel.get()
    }

    #[getter]
    fn _log_destroy_pending(this: &Future) -> bool {
        this.task.must_finish.get()
    }

    #[setter]
    fn set__log_destroy_pending(this: &Future, must_finish: bool) {
        this.task.must_finish.set(must_finish);
    }
}
