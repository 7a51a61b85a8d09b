//! The Python faces of generators and coroutines. `dispatch` suspends and resumes them.

pub(crate) mod asynchronous;
pub(crate) mod hooks;

use vm_bytecode::CodeFlags;

pub use asynchronous::{ASYNC_GENERATOR, anext_with_default};

use crate::engine::generic::{awaiting, raising};
use crate::engine::{FrameObject, request};
pub use crate::engine::{Generator, State, Step};
use crate::exceptions::{DEPRECATION_WARNING, GENERATOR_EXIT, RUNTIME_WARNING};
use crate::types::callables::code::Code;
use crate::types::callables::function::Function;
use crate::types::support::traceback::Traceback;
use crate::{
    Error, IntoValue, Payload, Ref, Result, Str, Trace, Tuple, Value, Vm, builtin_type, methods, raise,
    report,
};

builtin_type! {
    /// A suspended call of a function that yields.
    GENERATOR: Generator = "generator", flags(WEAKREF), members(GENERATOR_COMMON, GENERATOR_DRIVING, GENERATOR_METHODS);
    /// A suspended call of an `async def` function.
    COROUTINE: Generator = "coroutine", flags(WEAKREF), members(COROUTINE_COMMON, COROUTINE_DRIVING, COROUTINE_METHODS);
    COROUTINE_WRAPPER: Wrapper = "coroutine_wrapper", members(WRAPPER_METHODS);
}

impl Generator {
    /// Refuses what cannot be sent in the present state. A finished generator is not refused.
    #[inline]
    pub(crate) fn check_resumable(&self, vm: &Vm, sent: &Value) -> Result<()> {
        let noun = || awaiting::noun(self.flags);
        match self.state() {
            State::Running => raise!(vm, VALUE_ERROR, "{} already executing", noun()),
            State::Created if !sent.is_none() => {
                raise!(vm, TYPE_ERROR, "can't send non-None value to a just-started {}", noun())
            }
            State::Finished if self.flags.has(CodeFlags::COROUTINE) => {
                raise!(vm, RUNTIME_ERROR, "cannot reuse already awaited coroutine")
            }
            _ => Ok(()),
        }
    }

    /// `__name__` and `__qualname__`.
    fn names(&self) -> [Ref<Str>; 2] {
        let from_function = |function: Ref<Function>| [function.name(), function.qualified_name()];
        let from_pair = || {
            self.names
                .get_as::<Tuple>()
                .map(|pair| [0, 1].map(|index| pair[index].downcast().cloned().unwrap_or_else(Str::empty)))
        };
        self.names
            .get_as()
            .map(from_function)
            .or_else(from_pair)
            .unwrap_or_else(|| [self.code.name.clone(), self.code.qualified_name.clone()])
    }
}

fn deprecate_long_form(vm: &Vm, method: &str, value: Option<&Value>) -> Result<()> {
    value.map_or(Ok(()), |_| {
        let advice = "use the single-arg signature instead.";
        report::warn(
            vm,
            &DEPRECATION_WARNING,
            &format!("the (type, exc, tb) signature of {method}() is deprecated, {advice}"),
        )
    })
}

/// The exception that `throw`'s arguments describe, or that making it raised.
fn thrown(vm: &Vm, class: &Value, value: Option<&Value>, traceback: Option<&Value>) -> Result<Error> {
    let (value, traceback) =
        (value.filter(|value| !value.is_none()), traceback.filter(|traceback| !traceback.is_none()));
    if traceback.is_some_and(|traceback| traceback.downcast::<Traceback>().is_none()) {
        raise!(vm, TYPE_ERROR, "throw() third argument must be a traceback object");
    } else if value.is_some() && class.downcast::<crate::Exception>().is_some() {
        raise!(vm, TYPE_ERROR, "instance exception may not have a separate value");
    }
    let source =
        value.filter(|value| class.downcast().is_some_and(|class| value.is_a(class))).unwrap_or(class);
    let args = value.map_or(&[][..], |value| {
        value.downcast::<Tuple>().map_or(std::slice::from_ref(value), |tuple| tuple)
    });
    let made = match raising::instantiate(vm, source, args) {
        Ok(made) => made,
        Err(error) => return vm.check_running().map(|()| error),
    };
    let Some(exception) = made else {
        raise!(
            vm,
            TYPE_ERROR,
            "exceptions must be classes or instances deriving from BaseException, not {}",
            class.type_name()
        );
    };
    traceback.inspect(|&traceback| exception.traceback(vm).set(traceback.clone()));
    // An empty context would be filled in with what the thrower is handling.
    exception.context.set(exception.context.or_none());
    Ok(exception.into())
}

/// Raises `GeneratorExit` in it, and gives what it then returns.
fn close(vm: &Vm, generator: &Ref<Generator>) -> Result<Value> {
    if generator.state() != State::Running
        && (generator.state() == State::Created || !generator.needs_finalizer())
    {
        generator.abandon();
        return Ok(Value::NONE);
    }
    awaiting::closed(vm, generator.flags, generator.throw(vm, vm.error_from(&GENERATOR_EXIT, ()), true))
}

struct Common;

#[methods(GENERATOR_COMMON for GENERATOR, COROUTINE_COMMON for COROUTINE, ASYNC_COMMON for ASYNC_GENERATOR)]
impl Common {
    #[getter]
    fn __name__(this: &Generator) -> Ref<Str> {
        let [name, _] = this.names();
        name
    }

    #[setter]
    fn set___name__(this: &Generator, vm: &Vm, name: &Ref<Str>) -> Result<()> {
        (name, Self::__qualname__(this)).into_value(vm).map(|pair| this.names.set(pair))
    }

    #[getter]
    fn __qualname__(this: &Generator) -> Ref<Str> {
        let [_, qualified_name] = this.names();
        qualified_name
    }

    #[setter]
    fn set___qualname__(this: &Generator, vm: &Vm, name: &Ref<Str>) -> Result<()> {
        (Self::__name__(this), name).into_value(vm).map(|pair| this.names.set(pair))
    }

    fn __repr__(this: &Ref<Generator>, vm: &Vm) -> String {
        format!(
            "<{} object {} at {:#x}>",
            this.as_value().type_name(),
            Self::__qualname__(this),
            vm.id(this.as_value())
        )
    }

    fn __del__(this: &Ref<Generator>, vm: &Vm) {
        let outcome = if this.state() == State::Created && this.flags.has(CodeFlags::COROUTINE) {
            this.abandon();
            report::warn(
                vm,
                &RUNTIME_WARNING,
                &format!("coroutine '{}' was never awaited", Self::__qualname__(this)),
            )
        } else if let Some(hook) = this.finalizer_hook() {
            vm.call(&hook, [this.as_value()]).map(drop)
        } else {
            close(vm, this).map(drop)
        };
        outcome.unwrap_or_else(|error| {
            report::unraisable(vm, error, "while closing generator", this.as_value())
        });
    }

    #[classmethod]
    fn __class_getitem__(class: &Value, vm: &Vm, key: &Value) -> Result<Value> {
        crate::types::support::generic_alias::GenericAlias::of(vm, class, key)
    }
}

struct Driving;

#[methods(GENERATOR_DRIVING for GENERATOR, COROUTINE_DRIVING for COROUTINE)]
impl Driving {
    /// Resumes it with a value, and returns what it yields next.
    fn send(this: &Ref<Generator>, vm: &Vm, value: &Value) -> Result<Value> {
        request::resume(vm, this, value.clone(), None)
    }

    /// Raises an exception where it is suspended, and returns what it yields next.
    fn throw(
        this: &Ref<Generator>,
        vm: &Vm,
        class: &Value,
        value: Option<&Value>,
        traceback: Option<&Value>,
    ) -> Result<Value> {
        deprecate_long_form(vm, "throw", value)?;
        let error = thrown(vm, class, value, traceback)?;
        let closing = error.matches(&GENERATOR_EXIT);
        this.throw(vm, error, closing)?.or_stop(vm)
    }

    /// Raises GeneratorExit where it is suspended.
    fn close(this: &Ref<Generator>, vm: &Vm) -> Result<Value> {
        close(vm, this)
    }
}

/// A table of the attributes that each kind has under its own prefix, and of its further methods.
macro_rules! introspection {
    ($holder:ident, $table:ident for $class:ident, [$code:literal, $frame:literal, $running:literal, $suspended:literal, $delegate:literal], $($rest:tt)*) => {
        struct $holder;

        #[methods($table for $class)]
        impl $holder {
            #[getter]
            #[name($code)]
            fn code(this: &Generator) -> &Ref<Code> {
                &this.code
            }

            #[getter]
            #[name($frame)]
            fn frame(this: &Generator, vm: &Vm) -> Result<Option<Ref<FrameObject>>> {
                this.frame_object(vm)
            }

            #[getter]
            #[name($running)]
            fn running(this: &Generator) -> bool {
                this.state() == State::Running || this.flags.has(CodeFlags::ASYNC_GENERATOR) && this.delegate().is_some()
            }

            #[getter]
            #[name($suspended)]
            fn suspended(this: &Generator) -> bool {
                this.state() == State::Suspended
            }

            #[getter]
            #[name($delegate)]
            fn delegate(this: &Generator) -> Option<Value> {
                this.delegate()
            }

            $($rest)*
        }
    };
}

use introspection;

introspection! {
    Plain, GENERATOR_METHODS for GENERATOR, ["gi_code", "gi_frame", "gi_running", "gi_suspended", "gi_yieldfrom"],

    fn __iter__(this: &Value) -> &Value {
        this
    }

    fn __next__(this: &Ref<Generator>, vm: &Vm) -> Result<Value> {
        request::resume(vm, this, Value::NONE, None)
    }
}

introspection! {
    Coroutine, COROUTINE_METHODS for COROUTINE, ["cr_code", "cr_frame", "cr_running", "cr_suspended", "cr_await"],

    fn __await__(this: &Ref<Generator>, vm: &Vm) -> Result<Ref<Wrapper>> {
        vm.alloc(&COROUTINE_WRAPPER, Wrapper(this.clone()))
    }

    #[getter]
    fn cr_origin(_: &Generator) {}
}

/// Makes a coroutine, which is not itself iterable, into the iterator that `__await__` must give.
#[derive(Trace)]
pub struct Wrapper(Ref<Generator>);

impl Payload for Wrapper {
    const NAME: &'static str = "coroutine_wrapper";
}

#[methods(WRAPPER_METHODS for COROUTINE_WRAPPER)]
impl Wrapper {
    fn __iter__(this: &Value) -> &Value {
        this
    }

    fn __next__(&self, vm: &Vm) -> Result<Value> {
        self.send(vm, &Value::NONE)
    }

    fn send(&self, vm: &Vm, value: &Value) -> Result<Value> {
        Driving::send(&self.0, vm, value)
    }

    fn throw(
        &self,
        vm: &Vm,
        class: &Value,
        value: Option<&Value>,
        traceback: Option<&Value>,
    ) -> Result<Value> {
        Driving::throw(&self.0, vm, class, value, traceback)
    }

    fn close(&self, vm: &Vm) -> Result<Value> {
        close(vm, &self.0)
    }
}
