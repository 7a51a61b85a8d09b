//! Host functions, and how a script's call reaches one.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use super::closure::{Answer, Body, Pending, Reply};
use crate::convert::Export;
use crate::object::Bridge;
use crate::{FromScript, HostFunction, IntoScript, Outcome};
use vm_runtime::exceptions::TYPE_ERROR;
use vm_runtime::sched::{self, limits, pause};
use vm_runtime::types::callables::method::Method;
use vm_runtime::{Args, Halt, Payload, Trace, Value, Vm, builtin_type, error, methods, raise};

/// A Rust closure that scripts can call.
///
/// - Its parameters are [`FromScript`] types, after an optional [`&Context`](crate::Context). A wrong
///   argument is a `TypeError`. An `Option` may be left out.
/// - It returns an [`IntoScript`] type. An `Err` is raised in the script: an `io::Error` as an `OSError`, an
///   [`Error`](crate::Error) as the exception that it holds, and anything else as a `RuntimeError`.
/// - Or it returns a future of one, which the script waits for as for any call. That needs a call such as
///   [`exec_async`](crate::Interpreter::exec_async).
/// - If it panics, the script is stopped, and then the panic goes on from the host's own call.
///
/// The signature is a name, optionally with the parameters' names, which scripts can then use as keywords.
///
/// ```
/// let python = vm::Interpreter::new()?;
/// let parse = |text: String, radix: Option<u32>| i64::from_str_radix(&text, radix.unwrap_or(10));
/// python.set("parsers", vec![vm::Function::new("parse(text, radix)", parse)])?;
/// assert_eq!(python.eval::<i64>("parsers[0]('12') + parsers[0]('ff', radix=16)")?, 267);
/// # Ok::<(), vm::Error>(())
/// ```
pub struct Function {
    name: String,
    parameters: Vec<String>,
    pub(super) role: Role,
    body: Body,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Function,
    Method,
    /// A method that answers `NotImplemented` to an operand of the wrong type.
    Operator,
    /// `__new__`, whose receiver is the class.
    Constructor,
}

impl Function {
    pub fn new<Shape>(signature: &str, closure: impl HostFunction<Shape>) -> Self {
        Self::of(signature, Role::Function, closure.into_body())
    }

    pub(super) fn of(signature: &str, role: Role, body: Body) -> Self {
        let mut words =
            signature.split(['(', ',', ')', ' ']).filter(|word| !word.is_empty()).map(str::to_owned);
        Self { name: words.next().unwrap_or_default(), parameters: words.collect(), role, body }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }
}

impl IntoScript for Function {
    fn into_script(self, vm: &Vm) -> Outcome<Value> {
        let is_bound = matches!(self.role, Role::Method | Role::Operator);
        vm.alloc(if is_bound { &HOST_METHOD } else { &HOST_FUNCTION }, Callable(self)).map(Into::into)
    }
}

/// One call of a host function.
pub struct Call<'a> {
    pub(super) export: Export<'a>,
    pub(super) receiver: &'a Value,
    function: &'a Function,
    args: Args<'a>,
    /// How many arguments have been converted.
    converted: Cell<usize>,
}

impl Call<'_> {
    #[inline]
    pub(super) fn vm(&self) -> &Vm {
        self.export.vm
    }

    #[inline]
    pub(super) fn next_argument<T: FromScript>(&self) -> Outcome<T> {
        let index = self.converted.get();
        self.export.subject.set(Some((&self.function.name, index + 1)));
        let argument = match self.args.positional().get(index).or_else(|| self.keyword(index)) {
            Some(given) => T::from_script(&self.export, given)?,
            None => T::absent().ok_or_else(|| self.missing(index))?,
        };
        self.export.subject.set(None);
        self.converted.set(index + 1);
        Ok(argument)
    }

    fn keyword(&self, index: usize) -> Option<&Value> {
        let wanted = self.function.parameters.get(index)?.as_str();
        self.args.keywords().iter().find(|(name, _)| name.text() == wanted).map(|(_, value)| value)
    }

    #[cold]
    fn missing(&self, index: usize) -> vm_runtime::Error {
        let Function { name, parameters, .. } = self.function;
        let parameter = parameters.get(index).map(|parameter| format!(" '{parameter}'")).unwrap_or_default();
        error!(self.vm(), TYPE_ERROR, "{name}() missing required argument{parameter} (pos {})", index + 1)
    }

    /// Refuses the arguments that no parameter would take.
    #[cold]
    fn check_surplus(&self) -> Outcome<()> {
        let (vm, given) = (self.vm(), self.args.positional().len());
        let Function { name, parameters, body: Body { arity, .. }, .. } = self.function;
        if given > *arity {
            let s = if *arity == 1 { "" } else { "s" };
            raise!(vm, TYPE_ERROR, "{name}() takes at most {arity} argument{s} ({given} given)");
        }
        for (keyword, _) in self.args.keywords().iter() {
            match parameters.iter().take(*arity).position(|parameter| keyword.text() == &**parameter) {
                None => raise!(vm, TYPE_ERROR, "{name}() got an unexpected keyword argument '{keyword}'"),
                Some(index) if index < given => {
                    raise!(vm, TYPE_ERROR, "{name}() got multiple values for argument '{keyword}'")
                }
                Some(_) => {}
            }
        }
        Ok(())
    }
}

/// The futures that threads are waiting for, which the host's `async` call polls. `None` outside such a call.
pub(crate) type Exchange = Option<Vec<(Pending, sched::Reply<Answer>)>>;

/// Runs the host's code. A panic halts the script, and is kept until that has been unwound.
#[inline]
fn guarded<T>(vm: &Vm, work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    vm.check_running()?;
    match sched::pinned(vm, || catch_unwind(AssertUnwindSafe(work))) {
        // The host caught a panic from its own call back into the script. Returning would run on in the wreck.
        Ok(_) if limits::is_wrecked(vm) => resume_unwind(Box::new(crate::Error::Wrecked.to_string())),
        Ok(outcome) => vm.check_running().and(outcome),
        Err(payload) if limits::is_wrecked(vm) => resume_unwind(payload),
        Err(payload) => {
            Bridge::of(vm)?.panic.set(Some(payload));
            Err(vm.halt(Halt::Interrupted))
        }
    }
}

fn wait_for(vm: &Vm, name: &str, future: Pending) -> Outcome<Value> {
    let bridge = Bridge::of(vm)?;
    if bridge.exchange.borrow().is_none() {
        raise!(vm, RUNTIME_ERROR, "cannot wait for {name}(): the host is not in an async call");
    } else if !pause::can_pause(vm) {
        raise!(vm, RUNTIME_ERROR, "cannot wait for {name}(): a host function that is not async is running");
    }
    let hand_over = |reply| bridge.exchange.borrow_mut().get_or_insert_default().push((future, reply));
    match sched::await_reply(vm, hand_over)? {
        Some(answer) => guarded(vm, || answer(vm)),
        None => raise!(vm, RUNTIME_ERROR, "cannot wait for {name}(): the host's async call has ended"),
    }
}

builtin_type! {
    /// A function of the program that the interpreter is embedded in.
    HOST_FUNCTION: Callable = "host_function", members(FUNCTION_METHODS);
    /// A method of a class of the program that the interpreter is embedded in.
    HOST_METHOD: Callable = "host_method", members(METHOD_METHODS, BINDING);
}

#[derive(Trace)]
pub struct Callable(#[untraced] Function);

impl Payload for Callable {
    const NAME: &'static str = "host_function";
}

#[methods(FUNCTION_METHODS for HOST_FUNCTION, METHOD_METHODS for HOST_METHOD)]
impl Callable {
    fn __call__(&self, vm: &Vm, args: Args) -> Outcome<Value> {
        let (function, nothing) = (&self.0, Value::NONE);
        let (receiver, args) = match function.role {
            Role::Function => (&nothing, args),
            _ => args
                .split_first()
                .ok_or_else(|| error!(vm, TYPE_ERROR, "{}() needs an argument", function.name))?,
        };
        let call = Call { export: Export::new(vm), receiver, function, args, converted: Cell::new(0) };
        if args.values().len() > function.body.arity || !args.names().is_empty() {
            call.check_surplus()?;
        }
        let result = match guarded(vm, || (function.body.run)(&call)) {
            Ok(Reply::Now(result)) => result,
            Ok(Reply::Later(future)) => wait_for(vm, &function.name, future)?,
            Err(error)
                if function.role == Role::Operator
                    && call.converted.get() == 0
                    && error.matches(&TYPE_ERROR) =>
            {
                Value::NOT_IMPLEMENTED
            }
            Err(error) => return Err(error),
        };
        if function.role == Role::Constructor {
            super::class::adopt(vm, receiver, result)
        } else {
            Ok(result)
        }
    }

    #[getter]
    #[name("__name__")]
    #[name("__qualname__")]
    fn name(&self) -> &str {
        &self.0.name
    }

    fn __repr__(&self) -> String {
        format!("<host function {}>", self.0.name)
    }
}

struct Binding;

#[methods(BINDING for HOST_METHOD)]
impl Binding {
    #[signature("(self, instance, owner=None, /)")]
    fn __get__(this: &Value, vm: &Vm, instance: &Value, _owner: Option<&Value>) -> Outcome<Value> {
        if instance.is_none() { Ok(this.clone()) } else { Method::wrap(vm, this, instance) }
    }
}
