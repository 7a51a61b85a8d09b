//! `super`.

use vm_bytecode::VariableKind;

use super::cell::Cell;
use crate::protocol::attribute::{no_attribute, plain_attribute};
use crate::{
    Args, Field, Payload, Ref, Result, Str, Trace, Type, Value, Vm, builtin_type, engine, methods, names,
    raise,
};

builtin_type! {
    /// Looks attributes up in the classes that come after one in an object's method resolution order.
    SUPER: Super = "super", flags(SUBCLASSABLE), members(METHODS);
}

#[derive(Default, Trace)]
pub struct Super {
    class: Field,
    object: Field,
    /// The class whose order is followed.
    object_class: Field,
}

impl Payload for Super {
    const NAME: &'static str = "super";
}

impl Super {
    /// `super(*args)`, for at most two arguments.
    #[inline(never)]
    pub(crate) fn make(vm: &Vm, args: &[Value]) -> Result<Value> {
        let this = vm.alloc_with(&SUPER, Self::default)?;
        this.__init__(vm, args.first(), args.get(1)).map(|()| this.into())
    }

    fn attach(&self, vm: &Vm, class: &Ref<Type>, object: Option<&Value>) -> Result<()> {
        let object_class = object.map(|object| order_owner(vm, class, object)).transpose()?;
        self.class.set(class.clone());
        self.object.replace(object.cloned());
        self.object_class.replace(object_class.map(Into::into));
        Ok(())
    }
}

fn order_owner(vm: &Vm, class: &Ref<Type>, object: &Value) -> Result<Ref<Type>> {
    let derived =
        |candidate: Value| candidate.into_ref::<Type>().ok().filter(|candidate| candidate.is_subtype(class));
    if let Some(found) = derived(object.clone()).or_else(|| derived(object.class().into())) {
        return Ok(found);
    } else if let Some(claimed) = vm.try_get_attr(object, &names::__class__)?.and_then(derived) {
        return Ok(claimed);
    }
    let given = object
        .downcast::<Type>()
        .map_or_else(|| format!("instance of {}", object.type_name()), |it| format!("type {it}"));
    raise!(vm, TYPE_ERROR, "super(type, obj): obj ({given}) is not an instance or subtype of type ({class}).")
}

/// The class that the running function was defined in, and its first argument.
fn implicit_arguments(vm: &Vm) -> Result<(Ref<Type>, Value)> {
    let Some(frame) = engine::current_frame(vm).filter(|frame| frame.code().bytecode.positional_count > 0)
    else {
        raise!(vm, RUNTIME_ERROR, "super(): no arguments");
    };
    let variables = &frame.code().bytecode.variables;
    let read = |index: usize| match variables[index].kind {
        VariableKind::Local => frame.variable(index),
        _ => frame.variable(index)?.downcast::<Cell>()?.contents.get(),
    };
    let Some(object) = read(0) else { raise!(vm, RUNTIME_ERROR, "super(): arg[0] deleted") };
    let cell = variables
        .iter()
        .rposition(|variable| variable.kind == VariableKind::Free && &*variable.name == "__class__");
    match cell.map(|index| read(index).map(Value::into_ref)) {
        Some(Some(Ok(class))) => Ok((class, object)),
        Some(Some(Err(other))) => {
            raise!(vm, RUNTIME_ERROR, "super(): __class__ is not a type ({})", other.type_name())
        }
        Some(None) => raise!(vm, RUNTIME_ERROR, "super(): empty __class__ cell"),
        None => raise!(vm, RUNTIME_ERROR, "super(): __class__ cell not found"),
    }
}

#[methods(METHODS for SUPER)]
impl Super {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self::default())
    }

    fn __init__(&self, vm: &Vm, class: Option<&Value>, object: Option<&Value>) -> Result<()> {
        match class.map(|class| class.downcast::<Type>().ok_or(class)) {
            Some(Ok(class)) => self.attach(vm, class, object.filter(|object| !object.is_none())),
            Some(Err(other)) => {
                raise!(vm, TYPE_ERROR, "super() argument 1 must be a type, not {}", other.type_name())
            }
            None => implicit_arguments(vm).and_then(|(class, object)| self.attach(vm, &class, Some(&object))),
        }
    }

    fn __getattribute__(this: &Ref<Self>, vm: &Vm, name: &Ref<Str>) -> Result<Value> {
        let name = &vm.intern_str(name)?;
        if let (Some(class), Some(actual), false) =
            (this.class.get_as(), this.object_class.get_as::<Type>(), name.is(&names::__class__))
            && let Some(found) = actual.lookup_after(vm, &class, name)
        {
            return vm.bind(
                &found,
                this.object.get().filter(|object| !object.is(actual.as_value())).as_ref(),
                &actual,
            );
        }
        plain_attribute(vm, this.as_value(), name)?.ok_or_else(|| no_attribute(vm, this.as_value(), name))
    }

    fn __get__(this: &Ref<Self>, vm: &Vm, instance: &Value, _owner: Option<&Value>) -> Result<Value> {
        if instance.is_none() || !this.object.is_empty() {
            return Ok(this.to_value());
        }
        vm.call(this.as_value().class().as_value(), [&this.class.or_none(), instance])
    }

    #[getter]
    fn __thisclass__(&self) -> Value {
        self.class.or_none()
    }

    #[getter]
    fn __self__(&self) -> Value {
        self.object.or_none()
    }

    #[getter]
    fn __self_class__(&self) -> Value {
        self.object_class.or_none()
    }

    fn __repr__(&self) -> String {
        let class = self.class.get_as::<Type>().map_or_else(|| "NULL".to_owned(), |class| class.to_string());
        let object = self
            .object_class
            .get_as::<Type>()
            .map_or_else(|| "NULL".to_owned(), |class| format!("<{class} object>"));
        format!("<super: <class '{class}'>, {object}>")
    }
}
