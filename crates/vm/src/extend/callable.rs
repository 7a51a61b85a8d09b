//! Host functions, as scripts see them.

use vm_runtime::compile::{self, Request, Source};
use vm_runtime::types::callables::method::Method;
use vm_runtime::{
    Args, Buf, Dict, IntoValue, Mode, Payload, Ref, Str, Trace, Value, Vm, builtin_type, error, import,
    methods, raise,
};

use super::function::{Role, spelling};
use super::signature::{Bound, Parameter};
use super::{Function, Hints, class, construction};
use crate::Outcome;
use crate::durable::Journal;
use crate::object::Bridge;
use crate::waiting::Awaitable;

builtin_type! {
    /// A function of the program that the interpreter is embedded in.
    HOST_FUNCTION: Callable = "host_function", flags(WEAKREF), members(FUNCTION_METHODS);
    /// A method of a class of the program that the interpreter is embedded in.
    HOST_METHOD: Callable = "host_method", flags(WEAKREF, METHOD), members(METHOD_METHODS);
}

#[derive(Trace)]
pub struct Callable {
    #[untraced]
    pub(crate) function: Function,
    pub(crate) name: Ref<Str>,
    defaults: Buf<Option<Value>>,
    /// What an operator tries next.
    pub(super) overload: Option<Ref<Callable>>,
    /// How many positional arguments need no binding, if any number does.
    plain_arity: Option<usize>,
    /// Whether its result can hold instances of host classes.
    pub(super) gives_instances: bool,
    #[untraced]
    pub(crate) journal: Option<Journal>,
}

impl Payload for Callable {
    const NAME: &'static str = "host_function";
}

/// The host's classes that the interpreter has met, by name.
fn known_classes(vm: &Vm) -> Outcome<Ref<Dict>> {
    let namespace = Dict::new(vm)?;
    let known = Vec::from_iter(Bridge::of(vm)?.classes.borrow().iter().map(|it| (it.name, it.class.clone())));
    known.into_iter().try_for_each(|(name, class)| namespace.set_str(vm, name, class)).map(|()| namespace)
}

fn evaluate(vm: &Vm, default: &str) -> Outcome<Value> {
    if default == "None" {
        return Ok(Value::NONE);
    }
    let request = Request::new(Str::new(vm, "<default>")?, Mode::Expression);
    import::run_module(vm, &compile::to_code(vm, Source::Text(default), request)?, &known_classes(vm)?)
}

impl Callable {
    pub(super) fn new(vm: &Vm, function: Function, overload: Option<Ref<Self>>) -> Outcome<Ref<Self>> {
        let (signature, journal) = (&function.signature, Bridge::of(vm)?.journal.get().cloned());
        if let Some(fault) = &signature.fault {
            raise!(vm, TYPE_ERROR, "{fault}");
        } else if signature.is_async && !matches!(function.role, Role::Function | Role::Method) {
            raise!(vm, TYPE_ERROR, "{}() cannot be async", signature.name);
        }
        let defaults = signature.parameters.iter().map(|it| it.default.as_ref().map(|it| evaluate(vm, it)));
        let (defaults, arity) =
            (Buf::try_collect(vm, defaults.map(Option::transpose))?, signature.parameters.len());
        let plain_arity = (signature.positional_count() == arity && !signature.is_async).then_some(arity);
        let mut hints = Hints::default();
        (function.body.outline.returns)(&mut hints);
        let (name, gives_instances) = (vm.intern(function.name())?, !hints.classes.is_empty());
        let is_static = matches!(function.role, Role::Function | Role::Constructor);
        let callable = Self { function, name, defaults, overload, plain_arity, gives_instances, journal };
        vm.alloc(if is_static { &HOST_FUNCTION } else { &HOST_METHOD }, callable)
    }

    pub(super) fn bind(&self, vm: &Vm, args: Args) -> Outcome<Bound> {
        self.function.signature.bind(vm, &self.defaults, args)
    }

    #[inline(never)]
    fn call_generally(this: &Ref<Self>, vm: &Vm, args: Args) -> Outcome<Value> {
        let none = Value::NONE;
        let (receiver, args) = match this.function.role {
            Role::Function => (&none, args),
            _ => args
                .split_first()
                .ok_or_else(|| error!(vm, TYPE_ERROR, "{}() needs an argument", this.name))?,
        };
        if this.function.role == Role::Constructor
            && let Some(blank) = construction::postponed(vm, this, receiver, args)?
        {
            return Ok(blank);
        }
        match args.plain().filter(|it| Some(it.len()) == this.plain_arity) {
            Some(arguments) => Self::run_in_role(this, vm, receiver, arguments),
            None if this.function.signature.is_async => {
                Awaitable::of(vm, this, receiver, &this.bind(vm, args)?)
            }
            None => Self::run_in_role(this, vm, receiver, &this.bind(vm, args)?),
        }
    }
}

#[methods(FUNCTION_METHODS for HOST_FUNCTION, METHOD_METHODS for HOST_METHOD)]
impl Callable {
    fn __call__(this: &Ref<Self>, vm: &Vm, args: Args) -> Outcome<Value> {
        let none = Value::NONE;
        let (receiver, arguments) = match (this.function.role, args.plain()) {
            (Role::Function, Some(arguments)) => (&none, arguments),
            (Role::Method, Some([receiver, arguments @ ..])) => (receiver, arguments),
            _ => return Self::call_generally(this, vm, args),
        };
        if Some(arguments.len()) == this.plain_arity {
            this.run(vm, receiver, arguments)
        } else {
            Self::call_generally(this, vm, args)
        }
    }

    /// A function has this too, since it is how `inspect` knows a routine.
    #[signature("(self, instance, owner=None, /)")]
    fn __get__(this: &Value, vm: &Vm, instance: &Value, _owner: Option<&Value>) -> Outcome<Value> {
        let is_unbound = instance.is_none() || this.is_exactly(&HOST_FUNCTION);
        if is_unbound { Ok(this.clone()) } else { Method::wrap(vm, this, instance) }
    }

    #[getter]
    #[name("__name__")]
    #[name("__qualname__")]
    fn own_name(&self) -> &Ref<Str> {
        &self.name
    }

    #[getter]
    fn __module__(&self) -> &str {
        "host"
    }

    #[getter]
    fn __doc__(&self) -> Option<&str> {
        Some(&*self.function.signature.doc).filter(|doc| !doc.is_empty())
    }

    #[getter]
    fn __text_signature__(&self) -> String {
        let (function, hints) = (&self.function, &mut Hints::default());
        let receiver = (function.role != Role::Function).then(|| "self".to_owned());
        let list = Vec::from_iter(receiver.into_iter().chain(function.parameter_list(hints))).join(", ");
        format!("({list}) -> {}", function.return_annotation(hints))
    }

    #[getter]
    fn __signature__(&self, vm: &Vm) -> Outcome<Value> {
        let (function, mut hints) = (&self.function, Hints::default());
        let describe = |(index, parameter): (usize, &Parameter)| {
            let default = self.defaults[index].clone().filter(|_| function.signature.shows_default(index));
            let annotation = function.annotation(index, &mut hints);
            (spelling(&parameter.name), parameter.kind as usize, annotation, Buf::collect(vm, default)?)
                .into_value(vm)
        };
        let parameters =
            Buf::try_collect(vm, function.signature.parameters.iter().enumerate().map(describe))?;
        let returns = (function.role != Role::Constructor).then(|| function.return_annotation(&mut hints));
        hints.classes.iter().try_for_each(|&(id, describe)| class::class_of(vm, id, describe).map(drop))?;
        let (parameters, returns, classes) =
            (parameters.into_value(vm)?, returns.into_value(vm)?, known_classes(vm)?);
        let has_receiver = (function.role != Role::Function).into();
        vm.call_method(
            &vm.import("_host")?,
            "signature",
            [&has_receiver, &parameters, &returns, classes.as_value()],
        )
    }

    #[getter]
    fn __annotations__(this: &Value, vm: &Vm) -> Outcome<Value> {
        vm.call_method(&vm.import("_host")?, "annotations_of", [this])
    }

    /// What `inspect.markcoroutinefunction` would have set.
    #[getter]
    fn _is_coroutine_marker(&self, vm: &Vm) -> Outcome<Option<Value>> {
        self.function
            .signature
            .is_async
            .then(|| vm.call_method(&vm.import("_host")?, "coroutine_mark", []))
            .transpose()
    }

    fn __repr__(&self) -> String {
        format!("<host function {}>", self.name)
    }
}
