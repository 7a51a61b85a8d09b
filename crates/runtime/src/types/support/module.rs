//! Modules, and the description of one that is written in Rust.

use super::annotations::{checked_annotate, evaluate};
use crate::{
    Args, Builtin, Dict, Error, IntoValue, Member, Payload, Ref, Result, Str, Trace, Type, Value, Vm,
    builtin_type, error, methods, names,
};

builtin_type! {
    /// A namespace that `import` makes.
    MODULE: Module = "module", flags(SUBCLASSABLE, DICT, WEAKREF), members(METHODS);
}

#[derive(Trace)]
pub struct Module;

impl Payload for Module {
    const NAME: &'static str = "module";
}

/// A module written in Rust.
pub struct NativeModule {
    pub name: &'static str,
    pub doc: &'static str,
    pub functions: &'static [&'static [Member]],
    pub types: &'static [&'static Builtin],
    /// Adds whatever else the namespace holds.
    pub populate: fn(&Vm, &Dict) -> Result<()>,
}

impl NativeModule {
    pub(crate) fn instantiate(&self, vm: &Vm) -> Result<Ref<Module>> {
        self.instantiate_with_room(vm, 0)
    }

    /// `room` is for the entries that `populate` adds.
    pub(crate) fn instantiate_with_room(&self, vm: &Vm, room: usize) -> Result<Ref<Module>> {
        let module = Module::new(vm, &vm.intern(self.name)?)?;
        let namespace = module.dict(vm)?;
        namespace.set_str(vm, "__doc__", self.doc)?;
        namespace.reserve(
            vm,
            room + self.types.len() + self.functions.iter().map(|table| table.len()).sum::<usize>(),
        )?;
        for function in self.functions.iter().copied().flatten() {
            namespace.set_str(vm, function.get().name, function.constant().handle())?;
        }
        for class in self.types {
            namespace.set_str(vm, class.short_name(), class.to_value())?;
        }
        (self.populate)(vm, &namespace)?;
        Ok(module)
    }
}

impl Module {
    pub fn new(vm: &Vm, name: &Ref<Str>) -> Result<Ref<Self>> {
        let module = vm.alloc(&MODULE, Self)?;
        module.reset(vm, name, &Value::NONE)?;
        Ok(module)
    }
}

impl Ref<Module> {
    pub fn dict(&self, vm: &Vm) -> Result<Ref<Dict>> {
        self.as_value().instance_dict(vm)?.map_or_else(|| Dict::new(vm), Ok)
    }

    fn reset(&self, vm: &Vm, name: &Ref<Str>, doc: &Value) -> Result<()> {
        let namespace = self.dict(vm)?;
        namespace.set(vm, names::__name__.as_value(), name.to_value())?;
        namespace.set(vm, names::__doc__.as_value(), doc.clone())?;
        [names::__package__, names::__loader__, names::__spec__]
            .iter()
            .try_for_each(|key| namespace.set(vm, key.as_value(), Value::NONE))
    }

    fn entry(&self, vm: &Vm, key: &Ref<Str>) -> Option<Value> {
        self.as_value().own_attribute(vm, key)
    }

    fn text_entry(&self, vm: &Vm, key: &Ref<Str>) -> Option<Ref<Str>> {
        self.entry(vm, key)?.into_ref().ok()
    }

    pub(crate) fn no_attribute(&self, vm: &Vm, name: &Ref<Str>) -> Error {
        match self.text_entry(vm, &names::__name__).map(|module| module.to_string()) {
            Some(module) if vm.importing.contains(&module) => {
                let file = self
                    .text_entry(vm, &names::__file__)
                    .map(|file| format!(" from '{file}'"))
                    .unwrap_or_default();
                let cause = "most likely due to a circular import";
                error!(
                    vm,
                    ATTRIBUTE_ERROR,
                    "partially initialized module '{module}'{file} has no attribute '{name}' ({cause})"
                )
            }
            Some(module) => error!(vm, ATTRIBUTE_ERROR, "module '{module}' has no attribute '{name}'"),
            None => error!(vm, ATTRIBUTE_ERROR, "module has no attribute '{name}'"),
        }
    }
}

#[methods(METHODS for MODULE)]
impl Module {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self)
    }

    #[signature("(self, /, name, doc=None)")]
    fn __init__(this: &Ref<Self>, vm: &Vm, name: &Ref<Str>, doc: Option<&Value>) -> Result<()> {
        this.reset(vm, name, doc.unwrap_or(&Value::NONE))
    }

    fn __repr__(this: &Ref<Self>, vm: &Vm) -> Result<String> {
        let name = this.entry(vm, &names::__name__).unwrap_or_else(|| Str::latin1(b'?').into());
        let set = |key: &Ref<Str>| this.entry(vm, key).filter(|it| !it.is_none());
        let of_spec = |name| set(&names::__spec__).map_or(Ok(None), |spec| vm.try_attr(&spec, name));
        let is_native = native_module_names(vm)
            .any(|other| name.downcast::<Str>().is_some_and(|name| name.text() == other));
        let origin = match (set(&names::__file__), of_spec("origin")?.filter(|it| !it.is_none())) {
            (Some(file), _) => format!(" from {}", vm.repr(&file)?),
            (_, Some(origin)) => format!(" ({})", vm.str(&origin)?),
            _ if is_native => " (built-in)".to_owned(),
            _ => match (
                set(&names::__loader__),
                of_spec("submodule_search_locations")?.filter(|it| !it.is_none()),
            ) {
                (_, Some(folders)) => {
                    format!(" (namespace) from {}", vm.repr(&vm.collect(&folders).into_value(vm)?)?)
                }
                (Some(loader), _) => format!(" ({})", vm.repr(&loader)?),
                _ => String::new(),
            },
        };
        Ok(format!("<module {}{origin}>", vm.repr(&name)?))
    }

    fn __dir__(this: &Ref<Self>, vm: &Vm) -> Result<Value> {
        if vm.get_attr(this.as_value(), &names::__dict__)?.downcast::<Dict>().is_none() {
            crate::raise!(vm, TYPE_ERROR, "<module>.__dict__ is not a dictionary");
        }
        match this.entry(vm, &names::__dir__) {
            Some(hook) => vm.call(&hook, []),
            None => vm.collect(this.dict(vm)?.as_value()).into_value(vm),
        }
    }

    #[getter]
    fn __dict__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Dict>> {
        this.dict(vm)
    }

    #[getter]
    fn __loader__(this: &Ref<Self>, vm: &Vm) -> Result<Value> {
        match this.entry(vm, &names::__loader__) {
            None => Err(this.no_attribute(vm, &names::__loader__)),
            Some(unset) if unset.is_none() => {
                crate::import::postponed_loader(vm, this.entry(vm, &names::__spec__))
            }
            Some(loader) => Ok(loader),
        }
    }

    #[setter]
    fn set___loader__(this: &Ref<Self>, vm: &Vm, value: Option<&Value>) -> Result<()> {
        let (namespace, key) = (this.dict(vm)?, names::__loader__);
        match value {
            Some(value) => namespace.set(vm, key.as_value(), value.clone()),
            None => {
                namespace.remove(vm, key.as_value())?.map(drop).ok_or_else(|| this.no_attribute(vm, &key))
            }
        }
    }

    #[getter]
    fn __annotate__(this: &Ref<Self>, vm: &Vm) -> Option<Value> {
        this.entry(vm, &names::__annotate__)
    }

    #[setter]
    fn set___annotate__(this: &Ref<Self>, vm: &Vm, value: Option<&Value>) -> Result<()> {
        let (namespace, value) = (this.dict(vm)?, checked_annotate(vm, value)?);
        if !value.is_none() {
            namespace.remove(vm, names::__annotations__.as_value())?;
        }
        namespace.set(vm, names::__annotate__.as_value(), value.clone())
    }

    #[getter]
    fn __annotations__(this: &Ref<Self>, vm: &Vm) -> Result<Value> {
        if let Some(known) = this.entry(vm, &names::__annotations__) {
            return Ok(known);
        }
        let annotations = evaluate(vm, this.entry(vm, &names::__annotate__))?;
        // A module that is still running may have more to come.
        if !this.text_entry(vm, &names::__name__).is_some_and(|name| vm.importing.contains(&name.to_string()))
        {
            this.dict(vm)?.set(vm, names::__annotations__.as_value(), annotations.clone())?;
        }
        Ok(annotations)
    }

    #[setter]
    fn set___annotations__(this: &Ref<Self>, vm: &Vm, value: Option<&Value>) -> Result<()> {
        let (namespace, key) = (this.dict(vm)?, names::__annotations__);
        match value {
            Some(value) => namespace.set(vm, key.as_value(), value.clone())?,
            None => drop(
                namespace
                    .remove(vm, key.as_value())?
                    .ok_or_else(|| error!(vm, ATTRIBUTE_ERROR, "__annotations__"))?,
            ),
        }
        namespace.remove(vm, names::__annotate__.as_value()).map(drop)
    }
}

impl Vm {
    /// An entry of the `builtins` module, such as the `iter` that `__reduce__` methods name.
    pub fn builtin(&self, name: &str) -> Result<Value> {
        self.builtins()?
            .get_name(self, &self.intern(name)?)
            .ok_or_else(|| error!(self, ATTRIBUTE_ERROR, "{name}"))
    }
}

/// The names of the modules that are written in Rust.
pub fn native_module_names(vm: &Vm) -> impl Iterator<Item = &'static str> {
    ["builtins", "sys"].into_iter().chain(vm.config.native_modules.iter().map(|module| module.name))
}

/// Asks a module's own `__getattr__` for an attribute that it lacks.
pub(crate) fn module_fallback(vm: &Vm, object: &Value, name: &Ref<Str>) -> Result<Option<Value>> {
    let Some(module) = object.downcast::<Module>() else { return Ok(None) };
    let has_spec = || module.entry(vm, &names::__spec__).is_some_and(|spec| !spec.is_none());
    if name.is(&names::__file__)
        && let Some(own) = module.text_entry(vm, &names::__name__).filter(|_| has_spec())
        && let Some(file) = crate::import::nominal_file(vm, &own.to_string())
    {
        return file.into_value(vm).map(Some);
    }
    module.entry(vm, &names::__getattr__).map(|hook| vm.call(&hook, [name.as_value()])).transpose()
}
