//! The Python faces of functions, methods and properties that are written in Rust.

use super::method::{FUNCTION_IDENTITY, Method, WRAPPER_IDENTITY};
use crate::types::support::object::Plain;
use crate::{
    Args, FromValue, IntoValue, Native, Owner, Result, Role, Type, Value, Vm, builtin_type, methods, raise,
};

// Only bound methods are allocated; every other instance of these types is a static `Native`.
builtin_type! {
    BUILTIN_FUNCTION: Method = "builtin_function_or_method", flags(WEAKREF), members(FUNCTION_NAMES, FUNCTION_RECEIVER, FUNCTION_IDENTITY);
    METHOD_WRAPPER: Method = "method-wrapper", members(WRAPPER_NAMES, WRAPPER_RECEIVER, WRAPPER_IDENTITY, WRAPPER_OWNER);
    METHOD_DESCRIPTOR: Plain = "method_descriptor", members(METHOD_NAMES, METHOD_BINDING, METHOD_CALL);
    SLOT_WRAPPER: Plain = "wrapper_descriptor", members(SLOT_NAMES, SLOT_BINDING, SLOT_CALL);
    CLASSMETHOD_DESCRIPTOR: Plain = "classmethod_descriptor", members(CLASSMETHOD_NAMES, CLASSMETHOD_BINDING, CLASSMETHOD_CALL);
    GETSET_DESCRIPTOR: Plain = "getset_descriptor", members(GETSET_NAMES, GETSET_BINDING, GETSET_WRITING);
}

/// A native, and what it is bound to.
struct View<'a> {
    native: &'a Native,
    receiver: Option<&'a Value>,
}

impl<'a> FromValue<'a> for View<'a> {
    const EXPECTED: &'static str = "builtin_function_or_method";

    fn from_value(_: &Vm, value: &'a Value) -> Result<Option<Self>> {
        let (function, receiver) =
            value.downcast::<Method>().map_or((value, None), |it| (&it.function, Some(&it.receiver)));
        Ok(function.downcast::<Native>().map(|native| Self { native, receiver }))
    }
}

struct Names;

#[methods(
    FUNCTION_NAMES for BUILTIN_FUNCTION, WRAPPER_NAMES for METHOD_WRAPPER, METHOD_NAMES for METHOD_DESCRIPTOR,
    SLOT_NAMES for SLOT_WRAPPER, CLASSMETHOD_NAMES for CLASSMETHOD_DESCRIPTOR, GETSET_NAMES for GETSET_DESCRIPTOR,
)]
impl Names {
    #[getter]
    fn __name__(this: View) -> &'static str {
        this.native.name
    }

    #[getter]
    fn __qualname__(this: View) -> String {
        this.native.owner_type().map_or_else(|| this.native.name.to_owned(), |_| this.native.to_string())
    }

    #[getter]
    fn __doc__(this: View) -> Option<&'static str> {
        Some(this.native.doc).filter(|doc| !doc.is_empty())
    }

    #[getter]
    fn __text_signature__(this: View) -> Option<&'static str> {
        Some(this.native.parameters.text).filter(|text| !text.is_empty())
    }

    fn __repr__(this: View, vm: &Vm) -> String {
        let name = this.native.name;
        let Some(owner) = this.native.owner_type() else { return format!("<built-in function {name}>") };
        let is_slot = this.native.special.is_some();
        match (this.receiver, this.native.role) {
            (Some(it), _) if is_slot => {
                format!("<method-wrapper '{name}' of {} object at {:#x}>", it.type_name(), vm.id(it))
            }
            (Some(it), _) => {
                format!("<built-in method {name} of {} object at {:#x}>", it.type_name(), vm.id(it))
            }
            (_, Role::Function | Role::Constructor) => {
                format!("<built-in method {name} of type object at {:#x}>", vm.id(owner.as_value()))
            }
            (_, Role::Property(_)) => format!("<attribute '{name}' of '{}' objects>", owner.name),
            _ if is_slot => format!("<slot wrapper '{name}' of '{}' objects>", owner.name),
            _ => format!("<method '{name}' of '{}' objects>", owner.name),
        }
    }

    fn __reduce__(this: View, vm: &Vm) -> Result<Value> {
        match this.receiver.or(this.native.owner_type().map(|owner| owner.as_value())) {
            Some(holder) => (vm.builtin("getattr")?, (holder, this.native.name)).into_value(vm),
            None => this.native.name.into_value(vm),
        }
    }
}

struct Receiver;

#[methods(FUNCTION_RECEIVER for BUILTIN_FUNCTION, WRAPPER_RECEIVER for METHOD_WRAPPER)]
impl Receiver {
    #[getter]
    fn __self__(this: View, vm: &Vm) -> Result<Option<Value>> {
        match (this.receiver, this.native.owner, this.native.role) {
            (Some(receiver), ..) => Ok(Some(receiver.clone())),
            (_, Owner::Module(name), _) => vm.import(name).map(Some),
            (_, Owner::Type(owner), role) => Ok(matches!(role, Role::Constructor).then(|| owner.to_value())),
        }
    }

    #[getter]
    fn __module__(this: View) -> Option<&'static str> {
        if let Owner::Module(name) = this.native.owner { Some(name) } else { None }
    }
}

struct WrapperOwner;

#[methods(WRAPPER_OWNER for METHOD_WRAPPER)]
impl WrapperOwner {
    #[getter]
    fn __objclass__(this: View) -> Option<Value> {
        Binding::__objclass__(this.native)
    }
}

struct Binding;

#[methods(
    METHOD_BINDING for METHOD_DESCRIPTOR, SLOT_BINDING for SLOT_WRAPPER,
    CLASSMETHOD_BINDING for CLASSMETHOD_DESCRIPTOR, GETSET_BINDING for GETSET_DESCRIPTOR,
)]
impl Binding {
    #[getter]
    fn __objclass__(this: &Native) -> Option<Value> {
        this.owner_type().map(|owner| owner.to_value())
    }

    #[signature("(self, instance, owner=None, /)")]
    fn __get__(this: &crate::Ref<Native>, vm: &Vm, instance: &Value, owner: Option<&Value>) -> Result<Value> {
        let instance = descriptor_instance(vm, instance, owner)?;
        let class = owner.cloned().or(instance.map(|instance| instance.class().into())).unwrap_or_default();
        let receiver = if matches!(this.role, Role::ClassMethod) { Some(&class) } else { instance };
        if let (Some(receiver), Some(expected)) = (receiver, this.owner_type()) {
            this.check_receiver(vm, expected, receiver)?;
        }
        vm.bind(
            this.as_value(),
            instance,
            class.downcast::<Type>().unwrap_or(&crate::types::support::object::OBJECT),
        )
    }
}

/// The instance that a `__get__` was called for, if any.
pub fn descriptor_instance<'a>(
    vm: &Vm,
    instance: &'a Value,
    owner: Option<&Value>,
) -> Result<Option<&'a Value>> {
    if instance.is_none() && owner.is_none() {
        raise!(vm, TYPE_ERROR, "__get__(None, None) is invalid");
    }
    Ok(Some(instance).filter(|instance| !instance.is_none()))
}

struct Calling;

#[methods(METHOD_CALL for METHOD_DESCRIPTOR, SLOT_CALL for SLOT_WRAPPER, CLASSMETHOD_CALL for CLASSMETHOD_DESCRIPTOR)]
impl Calling {
    fn __call__(this: &Value, vm: &Vm, args: Args) -> Result<Value> {
        vm.call_with(this, args)
    }
}

struct Writing;

#[methods(GETSET_WRITING for GETSET_DESCRIPTOR)]
impl Writing {
    fn __set__(this: &Native, vm: &Vm, instance: &Value, value: &Value) -> Result<Value> {
        Value::as_slice([instance, value], |args| write(vm, this, args))
    }

    fn __delete__(this: &Native, vm: &Vm, instance: &Value) -> Result<Value> {
        write(vm, this, std::slice::from_ref(instance))
    }
}

fn write(vm: &Vm, property: &Native, args: &[Value]) -> Result<Value> {
    let owner = property.owner_type().unwrap_or(&crate::types::support::object::OBJECT);
    property.check_receiver(vm, owner, &args[0])?;
    match property.role {
        Role::Property(Some(setter)) => setter(vm, property, Args::new(args)),
        _ => raise!(
            vm,
            ATTRIBUTE_ERROR,
            "attribute '{}' of '{}' objects is not writable",
            property.name,
            owner.name
        ),
    }
}
