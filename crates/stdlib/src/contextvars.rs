//! `_contextvars`. Each thread has a current context, and copies of a context share its dict until one changes.

use std::cell::Cell;

use vm_runtime::exceptions::LOOKUP_ERROR;
use vm_runtime::types::containers::dict::key_error;
use vm_runtime::types::support::generic_alias::GenericAlias;
use vm_runtime::types::support::ty::TYPE;
use vm_runtime::{
    Args, Dict, Field, IntoValue, NativeModule, Payload, Ref, Result, Str, Trace, Type, Value, Vm,
    builtin_type, error, format_str, methods, raise, sched,
};

pub static MODULE: NativeModule = NativeModule {
    name: "_contextvars",
    doc: "The native part of `contextvars`.",
    functions: &[&FUNCTIONS],
    types: &[&CONTEXT, &VARIABLE],
    populate: |vm, namespace| namespace.set_str(vm, "Token", &token_class(vm)?.0),
};

builtin_type! {
    /// The values of the variables that have been set.
    CONTEXT: Context = "_contextvars.Context", flags(WEAKREF, UNHASHABLE), members(CONTEXT_METHODS);
    /// A key into the current context.
    VARIABLE: Variable = "_contextvars.ContextVar", members(VARIABLE_METHODS, VARIABLE_ALIAS);
    TOKEN: Token = "_contextvars._Token", flags(SUBCLASSABLE, UNHASHABLE), members(TOKEN_METHODS, TOKEN_ALIAS);
    MISSING: Missing = "Token.MISSING", members(MISSING_METHODS);
    TOKEN_CLASS: TokenClass = "_contextvars.token_class";
}

#[derive(Default, Trace)]
struct Context {
    /// A dict, unless nothing has been set.
    values: Field,
    is_entered: Cell<bool>,
    /// The variable that `lookup` last found here, and its value.
    recent: (Field, Field),
    /// What `lookup_and_keep` found here, until anything is set. `decimal` needs its variable for every operation.
    kept: Field,
}

impl Payload for Context {
    const NAME: &'static str = "_contextvars.Context";
}

fn current(vm: &Vm) -> Result<Ref<Context>> {
    let current = &sched::locals(vm).context;
    let make = || vm.alloc(&CONTEXT, Context::default()).inspect(|made| current.set(made.clone()));
    current.get_as().map_or_else(make, Ok)
}

/// What `Variable::lookup_and_keep` found in the current context, if that still holds.
#[inline(always)]
pub fn kept<T: Payload>(vm: &Vm) -> Option<Ref<T>> {
    sched::locals(vm).context.get_as::<Context>()?.kept.get_as()
}

/// The context that was given, or else a copy of the current one.
pub fn given_or_copy(vm: &Vm, given: Option<&Value>) -> Result<Value> {
    given.map_or_else(|| Functions::copy_context(vm).map(Into::into), |given| Ok(given.clone()))
}

/// `context.run(function, *args)`.
pub fn run_in(vm: &Vm, context: &Value, function: &Value, args: &[Value]) -> Result<Value> {
    match context.downcast::<Context>() {
        Some(context) => Context::call_inside(context, vm, function, Args::new(args)),
        None => Args::new(args).prepended(vm, function, |args| vm.call_with(&vm.attr(context, "run")?, args)),
    }
}

impl Context {
    fn call_inside(this: &Ref<Self>, vm: &Vm, function: &Value, args: Args) -> Result<Value> {
        if this.is_entered.replace(true) {
            raise!(
                vm,
                RUNTIME_ERROR,
                "cannot enter context: {} is already entered",
                vm.repr(this.as_value())?
            );
        }
        let outer = sched::locals(vm).context.replace(Some(this.to_value()));
        let result = vm.call_with(function, args);
        sched::locals(vm).context.replace(outer);
        this.is_entered.set(false);
        result
    }

    fn find(&self, vm: &Vm, key: &Value) -> Result<Option<Value>> {
        if key.downcast::<Variable>().is_none() {
            raise!(vm, TYPE_ERROR, "a ContextVar key was expected, got {}", vm.repr(key)?);
        }
        self.values.get_as::<Dict>().map_or(Ok(None), |values| values.get(vm, key))
    }

    fn dict(&self, vm: &Vm) -> Result<Ref<Dict>> {
        self.values.get_as().map_or_else(|| Dict::new(vm), Ok)
    }

    /// The dict, once nothing else shares it.
    fn own_dict(&self, vm: &Vm) -> Result<Ref<Dict>> {
        self.recent.0.take();
        self.recent.1.take();
        self.kept.take();
        let mut values = self.dict(vm)?;
        if values.as_value().reference_count() > Some(2) {
            values = values.copy(vm)?;
        }
        self.values.set(values.clone());
        Ok(values)
    }
}

#[methods(CONTEXT_METHODS for CONTEXT)]
impl Context {
    fn __new__(class: &Ref<Type>, vm: &Vm, args: Args) -> Result<Ref<Self>> {
        if !args.values().is_empty() {
            raise!(vm, TYPE_ERROR, "Context() does not accept any arguments");
        }
        vm.alloc_instance(class, Self::default())
    }

    /// Calls a function with this as the current context.
    fn run(this: &Ref<Self>, vm: &Vm, args: Args) -> Result<Value> {
        let Some((function, args)) = args.split_first() else {
            raise!(vm, TYPE_ERROR, "run() missing 1 required positional argument");
        };
        Self::call_inside(this, vm, function, args)
    }

    /// A context that starts with the same values.
    fn copy(&self, vm: &Vm) -> Result<Ref<Self>> {
        let values = self.values.get().map_or_else(Field::empty, Field::new);
        vm.alloc(&CONTEXT, Self { values, ..Self::default() })
    }

    /// A variable's value in this context, or else `default`.
    fn get(&self, vm: &Vm, key: &Value, default: Option<&Value>) -> Result<Option<Value>> {
        Ok(self.find(vm, key)?.or_else(|| default.cloned()))
    }

    /// The variables that have been set.
    fn keys(&self, vm: &Vm) -> Result<Value> {
        vm.call_method(self.dict(vm)?.as_value(), "keys", [])
    }

    /// Their values.
    fn values(&self, vm: &Vm) -> Result<Value> {
        vm.call_method(self.dict(vm)?.as_value(), "values", [])
    }

    /// Each variable with its value.
    fn items(&self, vm: &Vm) -> Result<Value> {
        vm.call_method(self.dict(vm)?.as_value(), "items", [])
    }

    fn __getitem__(&self, vm: &Vm, key: &Value) -> Result<Value> {
        self.find(vm, key)?.ok_or_else(|| key_error(vm, key))
    }

    fn __contains__(&self, vm: &Vm, key: &Value) -> Result<bool> {
        Ok(self.find(vm, key)?.is_some())
    }

    fn __iter__(&self, vm: &Vm) -> Result<Value> {
        vm.iter(self.dict(vm)?.as_value())
    }

    fn __len__(&self) -> usize {
        self.values.get_as::<Dict>().map_or(0, |values| values.len())
    }

    fn __eq__(&self, vm: &Vm, other: &Self) -> Result<bool> {
        vm.equal(self.dict(vm)?.as_value(), other.dict(vm)?.as_value())
    }
}

#[derive(Trace)]
pub struct Variable {
    name: Ref<Str>,
    default: Option<Value>,
}

impl Payload for Variable {
    const NAME: &'static str = "_contextvars.ContextVar";
}

impl Variable {
    pub fn named(vm: &Vm, name: &str) -> Result<Ref<Self>> {
        vm.alloc(&VARIABLE, Self { name: Str::new(vm, name)?, default: None })
    }

    /// The value in the current context, if it has been set.
    #[inline]
    pub fn lookup(this: &Ref<Self>, vm: &Vm) -> Result<Option<Value>> {
        let context = current(vm)?;
        let (variable, value) = &context.recent;
        if !variable.get().is_some_and(|it| it.is(this.as_value())) {
            value.replace(context.find(vm, this.as_value())?);
            variable.set(this.clone());
        }
        Ok(value.get())
    }

    /// As `lookup`, and lets `kept` give the value from then on. Only one variable may be read in this way.
    pub fn lookup_and_keep(this: &Ref<Self>, vm: &Vm) -> Result<Option<Value>> {
        let found = Self::lookup(this, vm)?;
        current(vm)?.kept.replace(found.clone());
        Ok(found)
    }

    /// Has a halt give the variable this value again in the current context, until `owner` takes that back.
    pub fn restore_at_halt(this: &Ref<Self>, vm: &Vm, owner: &Value, value: Value) -> Result<()> {
        let restore: sched::undo::Restore = |vm, [context, variable, value]| {
            context
                .downcast::<Context>()
                .map_or(Ok(()), |it| it.own_dict(vm)?.set(vm, variable, value.clone()))
        };
        sched::undo::note(vm, owner, restore, [current(vm)?.into(), this.to_value(), value])
    }

    /// As `set`, with no way back.
    pub fn assign(this: &Ref<Self>, vm: &Vm, value: &Value) -> Result<()> {
        current(vm)?.own_dict(vm)?.set(vm, this.as_value(), value.clone())
    }
}

#[methods(VARIABLE_METHODS for VARIABLE)]
impl Variable {
    #[signature("(cls, name, /, *, default=...)")]
    fn __new__(class: &Ref<Type>, vm: &Vm, name: &Value, default: Option<&Value>) -> Result<Ref<Self>> {
        let Some(text) = name.downcast::<Str>() else {
            raise!(vm, TYPE_ERROR, "context variable name must be a str")
        };
        Dict::hash_key(vm, name)?;
        vm.alloc_instance(class, Self { name: text.clone(), default: default.cloned() })
    }

    #[getter]
    fn name(&self) -> &Ref<Str> {
        &self.name
    }

    /// The current value, or else the default given here, or else the variable's own.
    fn get(this: &Ref<Self>, vm: &Vm, default: Option<&Value>) -> Result<Value> {
        Self::lookup(this, vm)?
            .or_else(|| default.or(this.default.as_ref()).cloned())
            .ok_or_else(|| vm.error_from(&LOOKUP_ERROR, (this,)))
    }

    /// Sets the value, and returns a token that can undo that.
    fn set(this: &Ref<Self>, vm: &Vm, value: &Value) -> Result<Ref<Token>> {
        let context = current(vm)?;
        let values = context.own_dict(vm)?;
        let old = values.get(vm, this.as_value())?;
        values.set(vm, this.as_value(), value.clone())?;
        vm.alloc_instance(
            &token_class(vm)?.0,
            Token { context, variable: this.clone(), old, is_used: Cell::new(false) },
        )
    }

    /// Restores the value from before the `set` that returned the token.
    fn reset(this: &Ref<Self>, vm: &Vm, given: &Value) -> Result<()> {
        let Some(token) = given.downcast::<Token>() else {
            raise!(vm, TYPE_ERROR, "expected an instance of Token, got {}", vm.repr(given)?);
        };
        if token.is_used.get() {
            raise!(vm, RUNTIME_ERROR, "{} has already been used once", vm.repr(given)?);
        } else if !token.variable.is(this) {
            raise!(vm, VALUE_ERROR, "{} was created by a different ContextVar", vm.repr(given)?);
        } else if !token.context.is(&current(vm)?) {
            raise!(vm, VALUE_ERROR, "{} was created in a different Context", vm.repr(given)?);
        }
        token.is_used.set(true);
        let values = token.context.own_dict(vm)?;
        match &token.old {
            Some(old) => values.set(vm, this.as_value(), old.clone()),
            None => values
                .remove(vm, this.as_value())?
                .map(drop)
                .ok_or_else(|| vm.error_from(&LOOKUP_ERROR, (this,))),
        }
    }

    fn __repr__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Str>> {
        let (name, address) = (vm.repr(this.name.as_value())?, vm.id(this.as_value()));
        match &this.default {
            Some(default) => {
                format_str!(vm, "<ContextVar name={name} default={} at {address:#x}>", vm.repr(default)?)
            }
            None => format_str!(vm, "<ContextVar name={name} at {address:#x}>"),
        }
    }
}

#[derive(Trace)]
struct Token {
    context: Ref<Context>,
    variable: Ref<Variable>,
    old: Option<Value>,
    is_used: Cell<bool>,
}

impl Payload for Token {
    const NAME: &'static str = "_contextvars.Token";
}

#[methods(TOKEN_METHODS for TOKEN)]
impl Token {
    fn __new__(_class: &Ref<Type>, vm: &Vm, _: Args) -> Result<()> {
        Err(error!(vm, RUNTIME_ERROR, "Tokens can only be created by ContextVars"))
    }

    #[classmethod]
    fn __init_subclass__(_class: &Value, vm: &Vm, _: Args) -> Result<()> {
        if vm.existing_state::<TokenClass>().is_some() {
            raise!(vm, TYPE_ERROR, "type '_contextvars.Token' is not an acceptable base type");
        }
        Ok(())
    }

    #[getter]
    fn var(&self) -> &Ref<Variable> {
        &self.variable
    }

    #[getter]
    fn old_value(&self, vm: &Vm) -> Result<Value> {
        self.old.clone().map_or_else(|| vm.attr(token_class(vm)?.0.as_value(), "MISSING"), Ok)
    }

    fn __enter__(this: &Value) -> &Value {
        this
    }

    fn __exit__(this: &Ref<Self>, vm: &Vm, _: Args) -> Result<()> {
        Variable::reset(&this.variable, vm, this.as_value())
    }

    fn __repr__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Str>> {
        let (used, variable) =
            (if this.is_used.get() { " used" } else { "" }, vm.repr(this.variable.as_value())?);
        format_str!(vm, "<Token{used} var={variable} at {:#x}>", vm.id(this.as_value()))
    }
}

/// A built-in type can hold no constant, so `Token` is an ordinary class that adds `MISSING` to one.
#[derive(Trace)]
struct TokenClass(Ref<Type>);

impl Payload for TokenClass {
    const NAME: &'static str = "_contextvars.token_class";
}

fn token_class(vm: &Vm) -> Result<Ref<TokenClass>> {
    vm.state(|| {
        let namespace = Dict::new(vm)?;
        namespace.set_str(vm, "__module__", "_contextvars")?;
        namespace.set_str(
            vm,
            "__doc__",
            "Undoes a `set`, through `reset` or at the end of a `with` block.",
        )?;
        namespace.set_str(vm, "__slots__", vm_runtime::Tuple::empty())?;
        namespace.set_str(vm, "MISSING", vm.alloc(&MISSING, Missing))?;
        let (name, bases) = ("Token".into_value(vm)?, (TOKEN.to_value(),).into_value(vm)?);
        let class = vm.call(TYPE.as_value(), [&name, &bases, namespace.as_value()])?;
        vm.alloc(
            &TOKEN_CLASS,
            TokenClass(class.into_ref().map_err(|_| error!(vm, TYPE_ERROR, "not a class"))?),
        )
    })
}

#[derive(Trace)]
struct Missing;

impl Payload for Missing {
    const NAME: &'static str = "Token.MISSING";
}

#[methods(MISSING_METHODS for MISSING)]
impl Missing {
    fn __repr__(&self) -> &'static str {
        "<Token.MISSING>"
    }
}

struct Alias;

#[methods(VARIABLE_ALIAS for VARIABLE, TOKEN_ALIAS for TOKEN)]
impl Alias {
    #[classmethod]
    fn __class_getitem__(class: &Value, vm: &Vm, item: &Value) -> Result<Value> {
        GenericAlias::of(vm, class, item)
    }
}

struct Functions;

#[methods(FUNCTIONS for "_contextvars")]
impl Functions {
    /// A copy of the current context.
    fn copy_context(vm: &Vm) -> Result<Ref<Context>> {
        current(vm)?.copy(vm)
    }
}
