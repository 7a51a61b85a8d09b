//! `property`, `classmethod`, `staticmethod`, and the descriptors of `__slots__`.

use super::method::Method;
use super::native::descriptor_instance;
use crate::engine::class::{INLINE_SLOTS, Wrapped};
use crate::types::support::object::{CLASSMETHOD_DICT, STATICMETHOD_DICT};
use crate::{
    Args, Dict, Error, Field, FromValue, Payload, Ref, Result, Str, Trace, Type, Value, Vm, builtin_type,
    error, methods, names, raise,
};

builtin_type! {
    /// An attribute whose reads, writes and deletions call functions.
    PROPERTY: Property = "property", flags(SUBCLASSABLE), members(PROPERTY_METHODS);
    /// Binds a function to the class instead of the instance.
    CLASSMETHOD: ClassMethod = "classmethod", flags(SUBCLASSABLE, DICT), members(CLASSMETHOD_METHODS, CLASSMETHOD_WRAPPING, CLASSMETHOD_DICT);
    /// Keeps a function in a class from being bound.
    STATICMETHOD: StaticMethod = "staticmethod", flags(SUBCLASSABLE, DICT), members(STATICMETHOD_METHODS, STATICMETHOD_WRAPPING, STATICMETHOD_DICT);
    MEMBER_DESCRIPTOR: MemberDescriptor = "member_descriptor", members(MEMBER_METHODS);
}

macro_rules! payloads {
    ($($type:ident $name:literal),*) => {$(
        impl Payload for $type {
            const NAME: &'static str = $name;
        }
    )*};
}

payloads!(Property "property", ClassMethod "classmethod", StaticMethod "staticmethod", MemberDescriptor "member_descriptor");

fn is_abstract(vm: &Vm, function: &Field) -> Result<bool> {
    vm.try_get_attr(&function.get().unwrap_or_default(), &names::__isabstractmethod__)?
        .map_or(Ok(false), |flag| vm.truth(&flag))
}

#[derive(Default, Trace)]
pub struct Property {
    pub getter: Field,
    pub setter: Field,
    deleter: Field,
    doc: Field,
    name: Field,
    /// Whether the docstring is the getter's, and so follows a new getter.
    doc_is_inherited: std::cell::Cell<bool>,
}

impl Property {
    fn accessor(&self, vm: &Vm, field: &Field, role: &str, instance: &Value) -> Result<Value> {
        if let Some(function) = field.get() {
            return Ok(function);
        }
        let name =
            self.known_name(vm)?.map(|name| vm.repr(&name)).transpose()?.map(|name| format!(" {name}"));
        let class = instance.class().qualified_name(vm)?;
        raise!(vm, ATTRIBUTE_ERROR, "property{} of '{class}' object has no {role}", name.unwrap_or_default())
    }

    fn known_name(&self, vm: &Vm) -> Result<Option<Value>> {
        self.name
            .get()
            .map_or_else(|| vm.try_get_attr(&self.getter.or_none(), &names::__name__), |name| Ok(Some(name)))
    }
}

impl Ref<Property> {
    /// A copy with one of the three functions replaced.
    fn replacing(&self, vm: &Vm, index: usize, function: &Value) -> Result<Value> {
        let doc = if self.doc_is_inherited.get() { Value::NONE } else { self.doc.or_none() };
        let mut parts = [self.getter.or_none(), self.setter.or_none(), self.deleter.or_none(), doc];
        if !function.is_none() {
            parts[index] = function.clone();
        }
        let copy = vm.call_with(self.as_value().class().as_value(), Args::new(&parts))?;
        copy.downcast::<Property>().inspect(|copy| _ = copy.name.replace(self.name.get()));
        Ok(copy)
    }
}

#[methods(PROPERTY_METHODS for PROPERTY)]
impl Property {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self::default())
    }

    #[signature("(self, /, fget=None, fset=None, fdel=None, doc=None)")]
    fn __init__(
        this: &Ref<Self>,
        vm: &Vm,
        get: Option<&Value>,
        set: Option<&Value>,
        delete: Option<&Value>,
        doc: Option<&Value>,
    ) -> Result<()> {
        for (field, function) in [(&this.getter, get), (&this.setter, set), (&this.deleter, delete)] {
            field.replace(function.cloned());
        }
        let inherited = get
            .filter(|_| doc.is_none())
            .map(|get| vm.try_get_attr(get, &names::__doc__))
            .transpose()?
            .flatten();
        this.doc_is_inherited.set(inherited.as_ref().is_some_and(|doc| !doc.is_none()));
        this.doc.replace(doc.cloned().or(inherited));
        // A subclass has a `__doc__` of its own, which would hide this one.
        if !this.as_value().is_exactly(&PROPERTY) {
            // One with `__slots__` may have no room, which matters only for the getter's docstring.
            return vm
                .set_attr(this.as_value(), &names::__doc__, &this.doc.take().unwrap_or_default())
                .or_else(|error| {
                    let is_harmless =
                        error.matches(&crate::exceptions::ATTRIBUTE_ERROR) && !this.doc_is_inherited.get();
                    if is_harmless { Ok(()) } else { Err(error) }
                });
        }
        Ok(())
    }

    #[signature("(self, instance, owner=None, /)")]
    fn __get__(this: &Ref<Self>, vm: &Vm, instance: &Value, owner: Option<&Value>) -> Result<Value> {
        let Some(instance) = descriptor_instance(vm, instance, owner)? else { return Ok(this.to_value()) };
        vm.call(&this.accessor(vm, &this.getter, "getter", instance)?, [instance])
    }

    fn __set__(&self, vm: &Vm, instance: &Value, value: &Value) -> Result<()> {
        vm.call(&self.accessor(vm, &self.setter, "setter", instance)?, [instance, value]).map(drop)
    }

    fn __delete__(&self, vm: &Vm, instance: &Value) -> Result<()> {
        vm.call(&self.accessor(vm, &self.deleter, "deleter", instance)?, [instance]).map(drop)
    }

    fn __set_name__(&self, vm: &Vm, args: &[Value]) -> Result<()> {
        let [_owner, name] = args else {
            raise!(
                vm,
                TYPE_ERROR,
                "__set_name__() takes 2 positional arguments but {} were given",
                args.len()
            )
        };
        self.name.set(name.clone());
        Ok(())
    }

    /// A copy with another getter.
    fn getter(this: &Ref<Self>, vm: &Vm, function: &Value) -> Result<Value> {
        this.replacing(vm, 0, function)
    }

    /// A copy with another setter.
    fn setter(this: &Ref<Self>, vm: &Vm, function: &Value) -> Result<Value> {
        this.replacing(vm, 1, function)
    }

    /// A copy with another deleter.
    fn deleter(this: &Ref<Self>, vm: &Vm, function: &Value) -> Result<Value> {
        this.replacing(vm, 2, function)
    }

    #[getter]
    fn fget(&self) -> Value {
        self.getter.or_none()
    }

    #[getter]
    fn fset(&self) -> Value {
        self.setter.or_none()
    }

    #[getter]
    fn fdel(&self) -> Value {
        self.deleter.or_none()
    }

    #[getter]
    fn __doc__(&self) -> Value {
        self.doc.or_none()
    }

    #[setter]
    fn set___doc__(&self, value: Option<&Value>) {
        self.doc.replace(value.cloned());
    }

    #[getter]
    fn __name__(&self, vm: &Vm) -> Result<Value> {
        self.known_name(vm)?
            .ok_or_else(|| error!(vm, ATTRIBUTE_ERROR, "'property' object has no attribute '__name__'"))
    }

    #[setter]
    fn set___name__(&self, value: Option<&Value>) {
        self.name.replace(value.cloned());
    }

    #[getter]
    fn __isabstractmethod__(&self, vm: &Vm) -> Result<bool> {
        Ok(is_abstract(vm, &self.getter)?
            || is_abstract(vm, &self.setter)?
            || is_abstract(vm, &self.deleter)?)
    }
}

#[derive(Trace)]
pub struct ClassMethod {
    pub(crate) function: Wrapped,
}

#[derive(Trace)]
pub struct StaticMethod {
    pub(crate) function: Wrapped,
}

#[methods(CLASSMETHOD_METHODS for CLASSMETHOD)]
impl ClassMethod {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self { function: Wrapped::default() })
    }

    #[signature("(self, instance, owner=None, /)")]
    fn __get__(&self, vm: &Vm, instance: &Value, owner: Option<&Value>) -> Result<Value> {
        descriptor_instance(vm, instance, owner)?;
        Method::wrap(
            vm,
            &self.function.get().unwrap_or_default(),
            owner.unwrap_or(instance.class().as_value()),
        )
    }
}

#[methods(STATICMETHOD_METHODS for STATICMETHOD)]
impl StaticMethod {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self { function: Wrapped::default() })
    }

    fn __get__(&self, _instance: &Value, _owner: Option<&Value>) -> Value {
        self.function.get().unwrap_or_default()
    }

    fn __call__(&self, vm: &Vm, args: Args) -> Result<Value> {
        vm.call_with(&self.function.get().unwrap_or_default(), args)
    }
}

/// A class method or a static method.
struct Wrapping<'a> {
    this: &'a Value,
    function: &'a Wrapped,
}

impl<'a> FromValue<'a> for Wrapping<'a> {
    const EXPECTED: &'static str = "classmethod";

    fn from_value(_: &Vm, this: &'a Value) -> Result<Option<Self>> {
        let function = this
            .downcast::<ClassMethod>()
            .map(|it| &it.function)
            .or_else(|| Some(&this.downcast::<StaticMethod>()?.function));
        Ok(function.map(|function| Self { this, function }))
    }
}

struct Wrappers;

#[methods(CLASSMETHOD_WRAPPING for CLASSMETHOD, STATICMETHOD_WRAPPING for STATICMETHOD)]
impl Wrappers {
    fn __init__(wrapper: Wrapping, vm: &Vm, function: &Value) -> Result<()> {
        wrapper.function.set(vm, function.clone())?;
        for name in [names::__module__, names::__name__, names::__qualname__, names::__doc__] {
            vm.try_get_attr(function, &name)?
                .map_or(Ok(()), |value| vm.set_attr(wrapper.this, &name, &value))?;
        }
        Ok(())
    }

    #[getter]
    #[name("__func__")]
    #[name("__wrapped__")]
    fn function(wrapper: Wrapping) -> Value {
        wrapper.function.get().unwrap_or_default()
    }

    #[getter]
    fn __annotations__(wrapper: Wrapping, vm: &Vm) -> Result<Value> {
        vm.get_attr(&wrapper.function.get().unwrap_or_default(), &names::__annotations__)
    }

    #[getter]
    fn __annotate__(wrapper: Wrapping, vm: &Vm) -> Result<Value> {
        vm.get_attr(&wrapper.function.get().unwrap_or_default(), &names::__annotate__)
    }

    #[getter]
    fn __isabstractmethod__(wrapper: Wrapping, vm: &Vm) -> Result<bool> {
        is_abstract(vm, &wrapper.function.get().into())
    }

    fn __repr__(wrapper: Wrapping, vm: &Vm) -> Result<String> {
        Ok(format!(
            "<{}({})>",
            wrapper.this.class().builtin.name,
            vm.repr(&wrapper.function.get().unwrap_or_default())?
        ))
    }

    #[classmethod]
    fn __class_getitem__(class: &Value, vm: &Vm, key: &Value) -> Result<Value> {
        crate::types::support::generic_alias::GenericAlias::of(vm, class, key)
    }
}

/// One of a class's `__slots__`.
#[derive(Trace)]
pub struct MemberDescriptor {
    pub owner: Ref<Type>,
    pub name: Ref<Str>,
    pub slot: usize,
}

impl MemberDescriptor {
    fn place<'a>(&self, vm: &Vm, instance: &'a Value) -> Result<&'a Field> {
        let slot = instance.inline_slot(self.slot.min(INLINE_SLOTS)).filter(|_| instance.is_a(&self.owner));
        let Self { owner, name, .. } = self;
        slot.ok_or_else(|| {
            error!(
                vm,
                TYPE_ERROR,
                "descriptor '{name}' for '{owner}' objects doesn't apply to a '{}' object",
                instance.type_name()
            )
        })
    }

    /// Its key in the dict that holds the slots for which an instance has no room, if it is one of those.
    fn overflow_key(&self) -> Option<Value> {
        (self.slot >= INLINE_SLOTS).then(|| Value::from_len(self.slot))
    }

    #[inline]
    pub(crate) fn read(&self, vm: &Vm, instance: &Value) -> Result<Option<Value>> {
        let place = self.place(vm, instance)?;
        let Some(key) = self.overflow_key() else { return Ok(place.get()) };
        place.get_as::<Dict>().map_or(Ok(None), |rest| rest.get(vm, &key))
    }

    /// Sets or empties the slot, and gives what it held.
    fn write(&self, vm: &Vm, instance: &Value, value: Option<Value>) -> Result<Option<Value>> {
        let place = self.place(vm, instance)?;
        let Some(key) = self.overflow_key() else { return Ok(place.replace(value)) };
        let rest = place.get_as().map_or_else(|| Dict::new(vm), Ok)?;
        place.set(rest.clone());
        let old = rest.remove(vm, &key)?;
        value.map_or(Ok(()), |value| rest.set(vm, &key, value)).map(|()| old)
    }

    fn unset(&self, vm: &Vm, instance: &Value) -> Error {
        error!(
            vm,
            ATTRIBUTE_ERROR,
            "'{}' object has no attribute '{}'",
            instance.class().full_name(vm, true),
            self.name
        )
    }
}

#[methods(MEMBER_METHODS for MEMBER_DESCRIPTOR)]
impl MemberDescriptor {
    #[signature("(self, instance, owner=None, /)")]
    fn __get__(this: &Ref<Self>, vm: &Vm, instance: &Value, owner: Option<&Value>) -> Result<Value> {
        let Some(instance) = descriptor_instance(vm, instance, owner)? else { return Ok(this.to_value()) };
        this.read(vm, instance)?.ok_or_else(|| this.unset(vm, instance))
    }

    fn __set__(&self, vm: &Vm, instance: &Value, value: &Value) -> Result<()> {
        self.write(vm, instance, Some(value.clone())).map(drop)
    }

    fn __delete__(&self, vm: &Vm, instance: &Value) -> Result<()> {
        self.write(vm, instance, None)?.map(drop).ok_or_else(|| error!(vm, ATTRIBUTE_ERROR, "{}", self.name))
    }

    #[getter]
    fn __name__(&self) -> &Ref<Str> {
        &self.name
    }

    #[getter]
    fn __qualname__(&self, vm: &Vm) -> Result<String> {
        Ok(format!("{}.{}", self.owner.qualified_name(vm)?, self.name))
    }

    #[getter]
    fn __objclass__(&self) -> &Ref<Type> {
        &self.owner
    }

    fn __repr__(&self) -> String {
        format!("<member '{}' of '{}' objects>", self.name, self.owner)
    }
}
