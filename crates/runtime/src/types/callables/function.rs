//! Functions written in Python.

use vm_bytecode::CodeFlags;

use super::cell::Cell;
use super::code::Code;
use super::method::Method;
use crate::engine::{CodeField, request};
use crate::types::support::annotations::{checked_annotate, evaluate};
use crate::types::support::frame::script_frame;
use crate::types::support::object::FUNCTION_DICT;
use crate::{
    Args, Dict, Field, Module, Payload, Ref, Result, Str, Tag, Trace, Tuple, Type, Value, Vm, builtin_type,
    methods, names, raise, report,
};

builtin_type! {
    /// A function that a `def` or a `lambda` made.
    FUNCTION: Function = "function", flags(DICT, WEAKREF), members(METHODS, FUNCTION_DICT);
}

/// The name, qualified name and docstring are the code's until they are set.
#[derive(Trace)]
pub struct Function {
    pub(crate) code: CodeField,
    pub globals: Ref<Dict>,
    pub builtins: Value,
    pub defaults: Field,
    pub keyword_defaults: Field,
    pub closure: Field,
    pub annotate: Field,
    pub type_params: Field,
    annotations: Field,
    name: Field,
    qualified_name: Field,
    module: Field,
    doc: Field,
}

impl Payload for Function {
    const NAME: &'static str = "function";
    const TAG: Tag<Self> = Tag::FUNCTION;
}

impl Function {
    /// A function whose built-ins are those that `globals` names, or else the caller's.
    pub fn new(vm: &Vm, code: &Ref<Code>, globals: &Ref<Dict>) -> Result<Ref<Self>> {
        let builtins = match globals.get_name(vm, &names::__builtins__) {
            Some(builtins) => builtins
                .downcast::<Module>()
                .map_or(Ok(builtins.clone()), |module| module.dict(vm).map(Into::into))?,
            None => current_builtins(vm)?,
        };
        Self::with_builtins(vm, code, globals, builtins)
    }

    pub(crate) fn with_builtins(
        vm: &Vm,
        code: &Ref<Code>,
        globals: &Ref<Dict>,
        builtins: Value,
    ) -> Result<Ref<Self>> {
        // It comes first in a module, which saves hashing it.
        let first = globals.entry_at(0).filter(|(key, ..)| key.is(names::__name__.as_value()));
        let module = first.map(|(.., name)| name).or_else(|| globals.get_name(vm, &names::__name__));
        vm.alloc_with(&FUNCTION, || Self {
            code: CodeField::new(code.clone()),
            globals: globals.clone(),
            builtins,
            defaults: Field::empty(),
            keyword_defaults: Field::empty(),
            closure: Field::empty(),
            annotate: Field::empty(),
            type_params: Field::empty(),
            annotations: Field::empty(),
            name: Field::empty(),
            qualified_name: Field::empty(),
            module: module.into(),
            doc: Field::empty(),
        })
    }

    /// Whether its names are other than its code's.
    #[inline]
    pub(crate) fn is_renamed(&self) -> bool {
        !self.name.is_empty() || !self.qualified_name.is_empty()
    }

    #[inline]
    pub fn code(&self) -> Ref<Code> {
        self.code.get()
    }

    /// Its code with the instructions, which a function of the library or the import cache lacks until it is first needed.
    #[inline]
    pub(crate) fn whole_code(&self, vm: &Vm) -> Result<Ref<Code>> {
        let code = self.code();
        if !code.bytecode.ops.is_empty() {
            return Ok(code);
        }
        let code = Code::resolve(&code, vm)?;
        self.replace_code(vm, code.clone()).map(|()| code)
    }

    /// Gives it `closure`, which must be a tuple with a cell for each of the code's free variables.
    pub fn close_over(&self, vm: &Vm, closure: Option<&Value>) -> Result<()> {
        let code = self.code();
        let cells = match closure.map(Value::downcast::<Tuple>) {
            Some(Some(cells)) => cells.clone(),
            None if code.free_count() == 0 => return Ok(()),
            None => raise!(vm, TYPE_ERROR, "arg 5 (closure) must be tuple"),
            Some(None) => raise!(vm, TYPE_ERROR, "arg 5 (closure) must be None or tuple"),
        };
        if cells.len() != code.free_count() {
            raise!(
                vm,
                VALUE_ERROR,
                "{} requires closure of length {}, not {}",
                code.name,
                code.free_count(),
                cells.len()
            );
        } else if let Some(other) = cells.iter().find(|cell| cell.downcast::<Cell>().is_none()) {
            raise!(vm, TYPE_ERROR, "arg 5 (closure) expected cell, found {}", other.type_name());
        }
        self.closure.replace((!cells.is_empty()).then(|| cells.into()));
        Ok(())
    }
}

/// The built-ins of the running code.
pub(crate) fn current_builtins(vm: &Vm) -> Result<Value> {
    script_frame(vm)
        .map_or_else(|| vm.builtins().map(Into::into), |frame| Ok(frame.function().builtins.clone()))
}

/// Sets an attribute that holds a `T`. Where `optional`, deleting it or setting it to None empties it.
fn assign<T: Payload>(
    vm: &Vm,
    field: &Field,
    attribute: &str,
    value: Option<&Value>,
    optional: bool,
) -> Result<()> {
    let value = value.filter(|value| !value.is_none());
    if value.map_or(!optional, |value| value.downcast::<T>().is_none()) {
        let expected = if T::NAME == "str" { "string" } else { T::NAME };
        raise!(vm, TYPE_ERROR, "{attribute} must be set to a {expected} object");
    }
    field.replace(value.cloned());
    Ok(())
}

#[methods(METHODS for FUNCTION)]
impl Function {
    #[signature("(cls, /, code, globals, name=None, argdefs=None, closure=None, kwdefaults=None)")]
    fn __new__(
        _: &Ref<Type>,
        vm: &Vm,
        code: &Ref<Code>,
        globals: &Ref<Dict>,
        name: Option<&Ref<Str>>,
        defaults: Option<&Value>,
        closure: Option<&Value>,
        keyword_defaults: Option<&Value>,
    ) -> Result<Ref<Self>> {
        if defaults.is_some_and(|defaults| defaults.downcast::<Tuple>().is_none()) {
            raise!(vm, TYPE_ERROR, "arg 4 (defaults) must be None or tuple");
        } else if keyword_defaults.is_some_and(|defaults| defaults.downcast::<Dict>().is_none()) {
            raise!(vm, TYPE_ERROR, "arg 6 (kwdefaults) must be None or dict");
        }
        let function = Self::new(vm, code, globals)?;
        function.close_over(vm, closure)?;
        function.name.replace(name.map(Ref::to_value));
        function.defaults.replace(defaults.cloned());
        function.keyword_defaults.replace(keyword_defaults.cloned());
        Ok(function)
    }

    fn __call__(this: &Ref<Self>, vm: &Vm, args: Args) -> Result<Value> {
        Err(request::call(vm, this.clone(), args))
    }

    #[signature("(self, instance, owner=None, /)")]
    fn __get__(this: &Ref<Self>, vm: &Vm, instance: &Value, owner: Option<&Value>) -> Result<Value> {
        let instance = super::native::descriptor_instance(vm, instance, owner)?;
        instance.map_or_else(|| Ok(this.to_value()), |instance| Method::bind(vm, this.as_value(), instance))
    }

    fn __repr__(this: &Ref<Self>, vm: &Vm) -> String {
        format!("<function {} at {:#x}>", this.qualified_name(), vm.id(this.as_value()))
    }

    #[getter]
    #[name("__name__")]
    pub fn name(&self) -> Ref<Str> {
        self.name.get_as().unwrap_or_else(|| self.code().name.clone())
    }

    #[setter]
    fn set___name__(&self, vm: &Vm, value: Option<&Value>) -> Result<()> {
        assign::<Str>(vm, &self.name, "__name__", value, false)
    }

    #[getter]
    #[name("__qualname__")]
    pub fn qualified_name(&self) -> Ref<Str> {
        self.qualified_name.get_as().unwrap_or_else(|| self.code().qualified_name.clone())
    }

    #[setter]
    fn set___qualname__(&self, vm: &Vm, value: Option<&Value>) -> Result<()> {
        assign::<Str>(vm, &self.qualified_name, "__qualname__", value, false)
    }

    #[getter]
    fn __doc__(&self) -> Option<Value> {
        self.doc.get().or_else(|| self.code().docstring().cloned())
    }

    #[setter]
    fn set___doc__(&self, value: Option<&Value>) {
        self.doc.set(value.cloned().unwrap_or_default());
    }

    #[getter]
    fn __module__(&self) -> Value {
        self.module.or_none()
    }

    #[setter]
    fn set___module__(&self, value: Option<&Value>) {
        self.module.replace(value.cloned());
    }

    #[getter]
    fn __code__(&self, vm: &Vm) -> Result<Ref<Code>> {
        self.whole_code(vm)
    }

    #[setter]
    fn set___code__(&self, vm: &Vm, code: &Ref<Code>) -> Result<()> {
        let kinds = [CodeFlags::GENERATOR, CodeFlags::COROUTINE, CodeFlags::ASYNC_GENERATOR];
        if kinds.into_iter().any(|kind| code.bytecode.flags.has(kind) != self.code().bytecode.flags.has(kind))
        {
            report::warn(
                vm,
                &crate::exceptions::DEPRECATION_WARNING,
                "Assigning a code object of non-matching type is deprecated (e.g., from a generator to a plain function)",
            )?;
        }
        let cells = self.closure.get_as::<Tuple>().map_or(0, |closure| closure.len());
        if cells != code.free_count() {
            raise!(
                vm,
                VALUE_ERROR,
                "{}() requires a code object with {cells} free vars, not {}",
                self.name(),
                code.free_count()
            );
        }
        self.name.set(self.name());
        self.qualified_name.set(self.qualified_name());
        self.doc.set(self.__doc__().unwrap_or_default());
        self.replace_code(vm, code.clone())
    }

    #[getter]
    fn __globals__(&self) -> &Ref<Dict> {
        &self.globals
    }

    #[getter]
    fn __builtins__(&self) -> &Value {
        &self.builtins
    }

    #[getter]
    fn __closure__(&self) -> Value {
        self.closure.or_none()
    }

    #[getter]
    fn __defaults__(&self) -> Value {
        self.defaults.or_none()
    }

    #[setter]
    fn set___defaults__(&self, vm: &Vm, value: Option<&Value>) -> Result<()> {
        assign::<Tuple>(vm, &self.defaults, "__defaults__", value, true)
    }

    #[getter]
    fn __kwdefaults__(&self) -> Value {
        self.keyword_defaults.or_none()
    }

    #[setter]
    fn set___kwdefaults__(&self, vm: &Vm, value: Option<&Value>) -> Result<()> {
        assign::<Dict>(vm, &self.keyword_defaults, "__kwdefaults__", value, true)
    }

    #[getter]
    fn __type_params__(&self) -> Value {
        self.type_params.get().unwrap_or_else(|| Tuple::empty().into())
    }

    #[setter]
    fn set___type_params__(&self, vm: &Vm, value: Option<&Value>) -> Result<()> {
        assign::<Tuple>(vm, &self.type_params, "__type_params__", value, false)
    }

    #[getter]
    fn __annotate__(&self) -> Value {
        self.annotate.or_none()
    }

    #[setter]
    fn set___annotate__(&self, vm: &Vm, value: Option<&Value>) -> Result<()> {
        self.annotate.set(checked_annotate(vm, value)?.clone());
        if !self.annotate.or_none().is_none() {
            self.annotations.take();
        }
        Ok(())
    }

    #[getter]
    fn __annotations__(&self, vm: &Vm) -> Result<Value> {
        if self.annotations.is_empty() {
            self.annotations.set(evaluate(vm, self.annotate.get())?);
        }
        Ok(self.annotations.or_none())
    }

    #[setter]
    fn set___annotations__(&self, vm: &Vm, value: Option<&Value>) -> Result<()> {
        assign::<Dict>(vm, &self.annotations, "__annotations__", value, true)
            .inspect(|()| _ = self.annotate.take())
    }
}
