//! `type`.

mod creation;
mod order;

pub(crate) use creation::most_derived_metaclass;

use super::annotations::{checked_annotate, evaluate};
use crate::engine::class::Class;
use crate::protocol::attribute::{no_attribute, type_attribute, write_through};
use crate::protocol::call::construct;
use crate::protocol::instance_check::{is_plain_instance, is_plain_subclass};
use crate::types::containers::mapping_proxy::MappingProxy;
use crate::types::support::object::{attribute_name, gather_names};
use crate::{
    Args, Buf, Dict, Flags, Ref, Result, Str, Tuple, Type, Value, Vm, builtin_type, error, methods, names,
    raise,
};

builtin_type! {
    /// The type of types. type(object) gives an object's type; type(name, bases, namespace) makes a class.
    TYPE: Type = "type", flags(SUBCLASSABLE, WEAKREF), members(METHODS, super::union::TYPE_OR);
}

impl Type {
    /// The changeable part, for setting or deleting `attribute`.
    fn mutable(&self, vm: &Vm, attribute: &str) -> Result<&Class> {
        self.class.as_ref().filter(|_| !self.has(Flags::SEALED)).ok_or_else(|| {
            error!(vm, TYPE_ERROR, "cannot set '{attribute}' attribute of immutable type '{self}'")
        })
    }

    /// The changeable part and the new value, for an attribute that cannot be deleted.
    fn assigned<'a>(
        &self,
        vm: &Vm,
        attribute: &str,
        value: Option<&'a Value>,
    ) -> Result<(&Class, &'a Value)> {
        let class = self.mutable(vm, attribute)?;
        Ok((
            class,
            value.ok_or_else(|| {
                error!(vm, TYPE_ERROR, "cannot delete '{attribute}' attribute of immutable type '{self}'")
            })?,
        ))
    }

    fn assigned_name<'a>(
        &self,
        vm: &Vm,
        attribute: &str,
        value: Option<&'a Value>,
    ) -> Result<(&Class, &'a Ref<Str>)> {
        let (class, value) = self.assigned(vm, attribute, value)?;
        match value.downcast() {
            Some(name) => Ok((class, name)),
            None => raise!(
                vm,
                TYPE_ERROR,
                "can only assign string to {self}.{attribute}, not '{}'",
                value.type_name()
            ),
        }
    }

    /// Sets an entry of the namespace that one of `type`'s own descriptors stands in front of.
    fn set_entry(&self, vm: &Vm, name: &Ref<Str>, value: Option<&Value>) -> Result<()> {
        let (_, value) = self.assigned(vm, &name.to_string(), value)?;
        self.set_class_attribute(vm, name, Some(value.clone())).map(drop)
    }

    fn entry(&self, vm: &Vm, name: &Ref<Str>) -> Option<Value> {
        self.class.as_ref()?.entry(vm, name)
    }
}

impl Ref<Type> {
    fn write_attribute(&self, vm: &Vm, name: &Value, value: Option<&Value>) -> Result<()> {
        let name = &vm.intern_str(attribute_name(vm, name)?)?;
        if self.is_builtin() || self.has(Flags::SEALED) {
            self.mutable(vm, &name.to_string())?;
        } else if let Some(descriptor) =
            self.as_value().class().lookup(vm, name).filter(Value::is_data_descriptor)
        {
            write_through(vm, &descriptor, self.as_value(), value)?;
        } else if self.set_class_attribute(vm, name, value.cloned())?.is_none() && value.is_none() {
            return Err(no_attribute(vm, self.as_value(), name));
        }
        Ok(())
    }

    /// The first of these entries that the class has, read as a class attribute.
    fn bound_entry(&self, vm: &Vm, names: &[crate::Constant<Str>]) -> Result<Option<Value>> {
        names
            .iter()
            .find_map(|name| self.entry(vm, name))
            .map(|entry| vm.bind(&entry, None, self))
            .transpose()
    }
}

#[methods(METHODS for TYPE)]
impl Type {
    fn __new__(metaclass: &Ref<Self>, vm: &Vm, args: Args) -> Result<Value> {
        creation::create(vm, metaclass, args)
    }

    fn __init__(_: &Value, vm: &Vm, args: Args) -> Result<()> {
        if !matches!(args.positional().len(), 1 | 3) {
            raise!(vm, TYPE_ERROR, "type.__init__() takes 1 or 3 arguments");
        }
        Ok(())
    }

    fn __call__(this: &Ref<Self>, vm: &Vm, args: Args) -> Result<Value> {
        construct(vm, this, args)
    }

    /// The namespace that a class body runs in.
    #[classmethod]
    fn __prepare__(_: &Value, vm: &Vm, _args: Args) -> Result<Ref<Dict>> {
        Dict::new(vm)
    }

    fn __getattribute__(this: &Ref<Self>, vm: &Vm, name: &Value) -> Result<Value> {
        let name = &vm.intern_str(attribute_name(vm, name)?)?;
        type_attribute(vm, this, name)?.ok_or_else(|| no_attribute(vm, this.as_value(), name))
    }

    fn __setattr__(this: &Ref<Self>, vm: &Vm, name: &Value, value: &Value) -> Result<()> {
        this.write_attribute(vm, name, Some(value))
    }

    fn __delattr__(this: &Ref<Self>, vm: &Vm, name: &Value) -> Result<()> {
        this.write_attribute(vm, name, None)
    }

    fn __repr__(&self, vm: &Vm) -> String {
        format!("<class '{}'>", self.full_name(vm, false))
    }

    fn __instancecheck__(this: &Value, vm: &Vm, instance: &Value) -> Result<bool> {
        is_plain_instance(vm, instance, this)
    }

    fn __subclasscheck__(this: &Value, vm: &Vm, subclass: &Value) -> Result<bool> {
        is_plain_subclass(vm, subclass, this)
    }

    /// The live classes that have this one as a direct base.
    fn __subclasses__(this: &Ref<Self>, vm: &Vm) -> Result<Buf<Value>> {
        let builtins = crate::builtins::types().map(|builtin| builtin.constant().handle());
        let mut direct = Buf::new();
        for candidate in builtins.filter(|_| this.is_builtin()).chain(this.descendants(vm)?) {
            if candidate.bases(vm)?.iter().any(|base| base.is(this.as_value())) {
                direct.push(vm, candidate.into())?;
            }
        }
        Ok(direct)
    }

    /// Works out the method resolution order from the bases.
    fn mro(this: &Ref<Self>, vm: &Vm) -> Result<Buf<Value>> {
        order::linearize(vm, this)
    }

    fn __dir__(&self, vm: &Vm) -> Result<Buf<Value>> {
        let found = Dict::new(vm)?;
        self.ancestry().try_for_each(|ancestor| gather_names(vm, ancestor.as_value(), &found))?;
        vm.collect(found.as_value())
    }

    #[getter]
    fn __name__(&self, vm: &Vm) -> Result<Ref<Str>> {
        self.name(vm)
    }

    #[setter]
    fn set___name__(&self, vm: &Vm, value: Option<&Value>) -> Result<()> {
        let (class, name) = self.assigned_name(vm, "__name__", value)?;
        creation::check_name(vm, name).map(|()| class.name.set(name.clone()))
    }

    #[getter]
    fn __qualname__(&self, vm: &Vm) -> Result<Ref<Str>> {
        self.qualified_name(vm)
    }

    #[setter]
    fn set___qualname__(&self, vm: &Vm, value: Option<&Value>) -> Result<()> {
        self.assigned_name(vm, "__qualname__", value)
            .map(|(class, name)| class.qualified_name.set(name.clone()))
    }

    #[getter]
    fn __module__(&self, vm: &Vm) -> Result<Value> {
        if self.is_builtin() {
            return vm.intern(self.builtin.module_name()).map(Into::into);
        }
        self.entry(vm, &names::__module__).ok_or_else(|| error!(vm, ATTRIBUTE_ERROR, "__module__"))
    }

    #[setter]
    fn set___module__(&self, vm: &Vm, value: Option<&Value>) -> Result<()> {
        self.set_entry(vm, &names::__module__, value)?;
        // The line was one of the old module's.
        self.set_class_attribute(vm, &vm.intern("__firstlineno__")?, None).map(drop)
    }

    #[getter]
    fn __doc__(this: &Ref<Self>, vm: &Vm) -> Result<Option<Value>> {
        match this.builtin.doc {
            doc if this.is_builtin() && !doc.is_empty() => Ok(Some(Str::new(vm, doc)?.into())),
            _ => this.bound_entry(vm, &[names::__doc__]),
        }
    }

    #[setter]
    fn set___doc__(&self, vm: &Vm, value: Option<&Value>) -> Result<()> {
        self.set_entry(vm, &names::__doc__, value)
    }

    #[getter]
    fn __type_params__(&self, vm: &Vm) -> Value {
        self.entry(vm, &names::__type_params__).unwrap_or_else(|| Tuple::empty().into())
    }

    #[setter]
    fn set___type_params__(&self, vm: &Vm, value: Option<&Value>) -> Result<()> {
        self.set_entry(vm, &names::__type_params__, value)
    }

    #[getter]
    fn __abstractmethods__(&self, vm: &Vm) -> Result<Value> {
        self.entry(vm, &names::__abstractmethods__)
            .ok_or_else(|| error!(vm, ATTRIBUTE_ERROR, "__abstractmethods__"))
    }

    #[setter]
    fn set___abstractmethods__(&self, vm: &Vm, value: Option<&Value>) -> Result<()> {
        self.set_flags(Flags::ABSTRACT, value.map_or(Ok(false), |methods| vm.truth(methods))?);
        if self.set_class_attribute(vm, &names::__abstractmethods__, value.cloned())?.is_none()
            && value.is_none()
        {
            raise!(vm, ATTRIBUTE_ERROR, "__abstractmethods__");
        }
        Ok(())
    }

    #[getter]
    fn __annotate__(this: &Ref<Self>, vm: &Vm) -> Result<Option<Value>> {
        if this.is_builtin() {
            return Err(no_attribute(vm, this.as_value(), &names::__annotate__));
        }
        this.bound_entry(vm, &[names::__annotate__, names::__annotate_func__])
    }

    #[setter]
    fn set___annotate__(&self, vm: &Vm, value: Option<&Value>) -> Result<()> {
        let value = checked_annotate(vm, value)?;
        if !value.is_none() {
            self.set_class_attribute(vm, &names::__annotations_cache__, None)?;
        }
        self.set_entry(vm, &names::__annotate_func__, Some(value))
    }

    #[getter]
    fn __annotations__(this: &Ref<Self>, vm: &Vm) -> Result<Value> {
        if this.is_builtin() {
            return Err(no_attribute(vm, this.as_value(), &names::__annotations__));
        } else if let Some(known) =
            this.bound_entry(vm, &[names::__annotations__, names::__annotations_cache__])?
        {
            return Ok(known);
        }
        let annotations = evaluate(vm, vm.try_get_attr(this.as_value(), &names::__annotate__)?)?;
        this.set_class_attribute(vm, &names::__annotations_cache__, Some(annotations.clone()))
            .map(|_| annotations)
    }

    #[setter]
    fn set___annotations__(&self, vm: &Vm, value: Option<&Value>) -> Result<()> {
        self.mutable(vm, "__annotations__")?;
        let key = if self.entry(vm, &names::__annotations__).is_some() {
            names::__annotations__
        } else {
            names::__annotations_cache__
        };
        if self.set_class_attribute(vm, &key, value.cloned())?.is_none() && value.is_none() {
            raise!(vm, ATTRIBUTE_ERROR, "__annotations__");
        }
        [names::__annotate__, names::__annotate_func__]
            .iter()
            .try_for_each(|name| self.set_class_attribute(vm, name, None).map(drop))
    }

    #[getter]
    pub(super) fn __dict__(this: &Ref<Self>, vm: &Vm) -> Result<Value> {
        if let Some(class) = &this.class {
            return class.view(vm);
        }
        let namespace = Dict::new(vm)?;
        namespace.set_str(vm, "__doc__", Self::__doc__(this, vm))?;
        this.builtin
            .own_members()
            .try_for_each(|member| namespace.set_str(vm, member.get().name, member.constant().handle()))?;
        // The descriptor of `object` stands in for every other class's entry, and is not one that scripts may copy.
        if this.base().is_none() {
            namespace.set_str(vm, "__doc__", Self::__doc__(this, vm))?;
        }
        if this.has(Flags::UNHASHABLE) {
            namespace.set_str(vm, "__hash__", ())?;
        }
        MappingProxy::new(vm, namespace.into())
    }

    #[getter]
    fn __mro__(&self, vm: &Vm) -> Result<Value> {
        match &self.class {
            Some(class) => Ok(class.order().map(Into::into).unwrap_or_default()),
            None => {
                Tuple::try_collect(vm, self.ancestry().map(|ancestor| Ok(ancestor.into()))).map(Into::into)
            }
        }
    }

    #[getter]
    fn __base__(&self) -> Option<Ref<Self>> {
        self.base()
    }

    #[getter]
    fn __bases__(&self, vm: &Vm) -> Result<Ref<Tuple>> {
        self.bases(vm)
    }

    #[setter]
    fn set___bases__(this: &Ref<Self>, vm: &Vm, value: Option<&Value>) -> Result<()> {
        this.assigned(vm, "__bases__", value)
            .and_then(|(class, bases)| order::replace_bases(vm, this, class, bases))
    }

    /// The parameters of a built-in type's constructor, where they are known.
    #[getter]
    fn __text_signature__(&self) -> Option<String> {
        let constructors =
            self.builtin.own_members().map(|member| member.get()).filter(|_| self.is_builtin());
        let text = constructors
            .filter(|member| matches!(member.name, "__new__" | "__init__"))
            .find_map(|member| Some(member.parameters.text.split_once(", ")?.1))?;
        Some(format!("({}", text.trim_start_matches("/, ")))
    }

    #[getter]
    fn __flags__(&self) -> u32 {
        let bits =
            [(Flags::SEQUENCE, 5), (Flags::MAPPING, 6), (Flags::SUBCLASSABLE, 10), (Flags::ABSTRACT, 20)];
        let immutable_or_heap = if self.is_builtin() { 1 << 8 } else { 1 << 9 };
        bits.into_iter()
            .filter(|&(flag, _)| self.has(flag))
            .fold(immutable_or_heap, |flags, (_, bit)| flags | 1 << bit)
    }
}
