//! Modules, and the description of one that is written in Rust.

use crate::{
    Builtin, Dict, Error, Member, Payload, Ref, Result, Str, Trace, Value, Vm, builtin_type, error, names,
};

builtin_type! {
    /// A namespace that `import` makes.
    MODULE: Module = "module", flags(SUBCLASSABLE, DICT, WEAKREF);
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
        let module = Module::new(vm, &vm.intern(self.name)?)?;
        let namespace = module.dict(vm)?;
        namespace.set_str(vm, "__doc__", self.doc)?;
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

    pub(crate) fn no_attribute(&self, vm: &Vm, name: &Ref<Str>) -> Error {
        error!(vm, ATTRIBUTE_ERROR, "module has no attribute '{name}'")
    }
}

impl Vm {
    /// Asks a module's own `__getattr__` for an attribute that it lacks.
    pub(crate) fn module_fallback(&self, object: &Value, name: &Ref<Str>) -> Result<Option<Value>> {
        let hook = object.downcast::<Module>().and_then(|_| object.own_attribute(self, &names::__getattr__));
        hook.map(|hook| self.call(&hook, [name.as_value()])).transpose()
    }

    /// An entry of the `builtins` module, such as the `iter` that `__reduce__` methods name.
    pub fn builtin(&self, name: &str) -> Result<Value> {
        self.builtins()?
            .get_name(self, &self.intern(name)?)
            .ok_or_else(|| error!(self, ATTRIBUTE_ERROR, "{name}"))
    }
}
