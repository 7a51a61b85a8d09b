//! Asynchronous generators, and the awaitables that drive them.

use std::cell::Cell;

use vm_bytecode::{AwaitContext, CodeFlags};

use super::{ASYNC_COMMON, Code, FrameObject, Generator, State, deprecate_long_form, introspection, thrown};
use crate::engine::Step;
use crate::engine::generic::awaiting;
use crate::exceptions::{GENERATOR_EXIT, RUNTIME_WARNING, STOP_ASYNC_ITERATION, STOP_ITERATION};
use crate::{
    Error, Field, IntoValue, Payload, Ref, Result, Trace, Tuple, Value, Vm, builtin_type, methods, raise,
    report,
};

builtin_type! {
    /// A suspended call of an `async def` function that yields.
    ASYNC_GENERATOR: Generator = "async_generator", flags(WEAKREF), members(ASYNC_COMMON, METHODS);
    ASEND: Turn = "async_generator_asend", members(ASEND_METHODS);
    ATHROW: Turn = "async_generator_athrow", members(ATHROW_METHODS);
    ANEXT_AWAITABLE: Defaulted = "anext_awaitable", members(DEFAULTED_METHODS);
}

introspection! {
    Asynchronous, METHODS for ASYNC_GENERATOR, ["ag_code", "ag_frame", "ag_running", "ag_suspended", "ag_await"],

    fn __aiter__(this: &Value) -> &Value {
        this
    }

    fn __anext__(this: &Ref<Generator>, vm: &Vm) -> Result<Ref<Turn>> {
        Turn::new(vm, this, Action::Send, Value::NONE)
    }

    /// An awaitable that resumes it with a value.
    fn asend(this: &Ref<Generator>, vm: &Vm, value: &Value) -> Result<Ref<Turn>> {
        Turn::new(vm, this, Action::Send, value.clone())
    }

    /// An awaitable that raises an exception where it is suspended.
    fn athrow(this: &Ref<Generator>, vm: &Vm, class: &Value, value: Option<&Value>, traceback: Option<&Value>) -> Result<Ref<Turn>> {
        deprecate_long_form(vm, "athrow", value)?;
        Turn::new(vm, this, Action::Throw, (class, value, traceback).into_value(vm)?)
    }

    /// An awaitable that raises GeneratorExit where it is suspended.
    fn aclose(this: &Ref<Generator>, vm: &Vm) -> Result<Ref<Turn>> {
        Turn::new(vm, this, Action::Close, (GENERATOR_EXIT.as_value(), (), ()).into_value(vm)?)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Action {
    Send,
    Throw,
    Close,
}

/// One run of an asynchronous generator, through any number of awaits, to its next `yield`.
#[derive(Trace)]
pub struct Turn {
    generator: Ref<Generator>,
    #[untraced]
    action: Action,
    /// What to send first, or the three arguments of what to throw. Empty once the turn has begun.
    opening: Field,
    is_over: Cell<bool>,
}

impl Payload for Turn {
    const NAME: &'static str = "async_generator_asend";

    fn needs_finalizer(&self) -> bool {
        !self.opening.is_empty() && !self.is_over.get()
    }
}

impl Turn {
    fn new(vm: &Vm, generator: &Ref<Generator>, action: Action, opening: Value) -> Result<Ref<Self>> {
        super::hooks::announce(vm, generator)?;
        let turn = Self {
            generator: generator.clone(),
            action,
            opening: Field::new(opening),
            is_over: Cell::new(false),
        };
        vm.alloc(if action == Action::Send { &ASEND } else { &ATHROW }, turn)
    }

    /// Checks that the turn may go on, and gives its opening if it has not begun.
    fn begin(&self, vm: &Vm) -> Result<Option<Value>> {
        if self.is_over.get() {
            let methods =
                if self.action == Action::Send { "__anext__()/asend()" } else { "aclose()/athrow()" };
            raise!(vm, RUNTIME_ERROR, "cannot reuse already awaited {methods}");
        } else if !self.opening.is_empty() && Asynchronous::running(&self.generator) {
            self.is_over.set(true);
            let method = ["anext(): ", "athrow(): ", "aclose(): "][self.action as usize];
            raise!(vm, RUNTIME_ERROR, "{method}asynchronous generator is already running");
        }
        Ok(self.opening.take())
    }

    /// `send`, without making an exception to carry the result.
    pub(crate) fn advance(&self, vm: &Vm, value: &Value) -> Result<Step> {
        let step = match (self.begin(vm)?, self.action) {
            (Some(opening), Action::Send) if value.is_none() => self.generator.resume(vm, opening),
            (None, _) | (_, Action::Send) => self.generator.resume(vm, value.clone()),
            _ if self.generator.state() == State::Finished => {
                self.is_over.set(true);
                return Err(Error::STOP);
            }
            _ if !value.is_none() => {
                raise!(vm, RUNTIME_ERROR, "can't send non-None value to a just-started coroutine")
            }
            (Some(opening), _) => {
                let Some([class, value, traceback]) = opening.downcast::<Tuple>().map(|it| &it[..]) else {
                    return Err(Error::STOP);
                };
                let error = thrown(vm, class, Some(value), Some(traceback))
                    .inspect_err(|_| self.is_over.set(true))?;
                self.generator.throw(vm, error, false)
            }
        };
        self.report(vm, step)
    }

    /// Passes on what an `await` inside yields, and turns anything else into the turn's end.
    fn report(&self, vm: &Vm, step: Result<Step>) -> Result<Step> {
        let is_closing = self.action == Action::Close;
        if is_closing {
            // One that is being closed does not go back to the event loop for that.
            self.generator.set_finalizer_hook(Value::NONE);
        }
        self.is_over.set(step.is_err() || self.generator.delegate().is_none());
        match step {
            Ok(Step::Yielded(value)) if !self.is_over.get() => Ok(Step::Yielded(value)),
            Ok(Step::Yielded(_)) if is_closing => {
                raise!(vm, RUNTIME_ERROR, "async generator ignored GeneratorExit")
            }
            Ok(Step::Yielded(value)) => Ok(Step::Returned(value)),
            Ok(Step::Returned(_)) if is_closing => Err(Error::STOP),
            Ok(Step::Returned(_)) => Err(vm.error_from(&STOP_ASYNC_ITERATION, ())),
            Err(error) if is_closing && error.matches(&GENERATOR_EXIT) => Err(Error::STOP),
            Err(error) => Err(error),
        }
    }
}

#[methods(ASEND_METHODS for ASEND, ATHROW_METHODS for ATHROW)]
impl Turn {
    #[name("__iter__")]
    #[name("__await__")]
    fn itself(this: &Value) -> &Value {
        this
    }

    fn __next__(&self, vm: &Vm) -> Result<Value> {
        self.send(vm, &Value::NONE)
    }

    fn send(&self, vm: &Vm, value: &Value) -> Result<Value> {
        self.advance(vm, value)?.or_stop(vm)
    }

    fn throw(
        &self,
        vm: &Vm,
        class: &Value,
        value: Option<&Value>,
        traceback: Option<&Value>,
    ) -> Result<Value> {
        deprecate_long_form(vm, "throw", value)?;
        let error = thrown(vm, class, value, traceback)?;
        self.begin(vm)?;
        self.report(vm, self.generator.throw(vm, error, false))?.or_stop(vm)
    }

    fn __del__(&self, vm: &Vm) -> Result<()> {
        if !self.needs_finalizer() {
            return Ok(());
        }
        let (method, [_, name]) =
            (["asend", "athrow", "aclose"][self.action as usize], self.generator.names());
        report::warn(
            vm,
            &RUNTIME_WARNING,
            &format!("coroutine method '{method}' of '{name}' was never awaited"),
        )
    }

    fn close(&self, vm: &Vm) -> Result<()> {
        if self.is_over.get() {
            return Ok(());
        }
        match self.throw(vm, GENERATOR_EXIT.as_value(), None, None) {
            Ok(_) => raise!(vm, RUNTIME_ERROR, "coroutine ignored GeneratorExit"),
            Err(error)
                if [&GENERATOR_EXIT, &STOP_ITERATION, &STOP_ASYNC_ITERATION]
                    .into_iter()
                    .any(|it| error.matches(it)) =>
            {
                Ok(())
            }
            Err(error) => Err(error),
        }
    }
}

/// What `anext(iterator, default)` returns.
#[derive(Trace)]
pub struct Defaulted {
    awaitable: Value,
    /// Its iterator, once it has been awaited.
    delegate: Field,
    default: Value,
}

impl Payload for Defaulted {
    const NAME: &'static str = "anext_awaitable";
}

pub fn anext_with_default(vm: &Vm, awaitable: &Value, default: &Value) -> Result<Value> {
    let payload =
        Defaulted { awaitable: awaitable.clone(), delegate: Field::empty(), default: default.clone() };
    vm.alloc(&ANEXT_AWAITABLE, payload).map(Into::into)
}

impl Defaulted {
    fn delegate(&self, vm: &Vm) -> Result<Value> {
        if self.delegate.is_empty() {
            self.delegate.set(awaiting::awaitable(vm, &self.awaitable, AwaitContext::Await)?);
        }
        Ok(self.delegate.or_none())
    }

    fn report(&self, vm: &Vm, step: Result<Value>) -> Result<Value> {
        step.map_err(|error| {
            if error.matches(&STOP_ASYNC_ITERATION) {
                awaiting::stop_with(vm, self.default.clone())
            } else {
                error
            }
        })
    }
}

#[methods(DEFAULTED_METHODS for ANEXT_AWAITABLE)]
impl Defaulted {
    #[name("__iter__")]
    #[name("__await__")]
    fn itself(this: &Value) -> &Value {
        this
    }

    fn __next__(&self, vm: &Vm) -> Result<Value> {
        if self.delegate(vm)?.downcast::<Generator>().is_some() {
            self.send(vm, &Value::NONE)
        } else {
            self.report(vm, vm.next_or_raise(&self.delegate(vm)?))
        }
    }

    fn send(&self, vm: &Vm, value: &Value) -> Result<Value> {
        self.report(vm, vm.call_method(&self.delegate(vm)?, "send", [value]))
    }

    fn throw(&self, vm: &Vm, args: crate::Args) -> Result<Value> {
        self.report(vm, vm.call_with(&vm.attr(&self.delegate(vm)?, "throw")?, args))
    }

    fn close(&self, vm: &Vm) -> Result<Value> {
        vm.call_method(&self.delegate(vm)?, "close", [])
    }
}
