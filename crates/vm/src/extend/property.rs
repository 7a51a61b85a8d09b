//! The attributes of host classes: computed ones, and fields.

use std::any::{Any, TypeId};
use std::sync::Arc;

use vm_runtime::{Payload, Ref, Str, Trace, Value, Vm, builtin_type, methods, raise};

use super::closure::{Body, Outline};
use super::function::Role;
use super::hints::Hint;
use super::instance::{self, Instance, Lens, View, instantiate};
use super::{Call, Callable, Function, Reply, class, copies};
use crate::{FromScript, HostClass, IntoScript, Outcome};

/// One attribute, as the host describes it.
#[derive(Default)]
pub struct Accessors {
    pub name: String,
    pub getter: Option<Function>,
    pub setter: Option<Function>,
    pub is_field: bool,
}

pub type Get<T, F> = fn(&T) -> &F;
pub type GetMut<T, F> = fn(&mut T) -> &mut F;

struct FieldLens<T, F>(Get<T, F>, Option<GetMut<T, F>>);

impl<T: Any, F: Any> Lens for FieldLens<T, F> {
    fn get<'a>(&self, whole: &'a dyn Any) -> Option<&'a dyn Any> {
        Some(self.0(whole.downcast_ref()?))
    }

    fn get_mut<'a>(&self, whole: &'a mut dyn Any) -> Option<&'a mut dyn Any> {
        Some(self.1?(whole.downcast_mut()?))
    }
}

fn reader(
    description: &str,
    returns: Hint,
    read: impl Fn(&Call) -> Outcome<Value> + Send + 'static,
) -> Function {
    let run = move |call: &Call| call.recall()?.map_or_else(|| read(call).map(Reply::Now), Ok);
    Function::of(description, Role::Method, Body::new(Outline { returns, ..Outline::untyped(0) }, run))
}

/// Reads a field of a host class as an object that stands for the field itself.
pub fn view_getter<T: HostClass, F: IntoScript + Any>(
    description: &str,
    (id, describe): (TypeId, class::Describe),
    get: Get<T, F>,
    get_mut: Option<GetMut<T, F>>,
) -> Function {
    let lens: Arc<dyn Lens> = Arc::new(FieldLens(get, get_mut));
    reader(description, F::given_as, move |call| {
        let (vm, whole) = (call.vm(), instance::instance_of::<T>(&call.export, call.receiver)?);
        drop(instance::borrow::<T>(&call.export, call.receiver)?);
        let view = View {
            whole: whole.clone(),
            lens: lens.clone(),
            tenancy: whole.tenancy(vm, &call.callable.name)?,
        };
        instantiate(vm, &class::class_of(vm, id, describe)?, Instance::viewing(view)).map(Into::into)
    })
}

pub fn field_getter<T: HostClass, F: IntoScript + Clone + Any>(
    description: &str,
    get: Get<T, F>,
    get_mut: Option<GetMut<T, F>>,
) -> Function {
    match F::host_class() {
        Some(class) => view_getter(description, class, get, get_mut),
        None => reader(description, F::given_as, move |call| {
            let copy = get(&*instance::borrow::<T>(&call.export, call.receiver)?).clone();
            copy.into_script(call.vm())
        }),
    }
}

pub fn field_setter<T: HostClass, F: FromScript + Any + Send>(name: &str, get_mut: GetMut<T, F>) -> Function {
    let run = move |call: &Call| {
        let new = F::from_script(&call.export, call.next_argument())?;
        if let Some(recorded) = call.recall()? {
            return Ok(recorded);
        }
        let old = std::mem::replace(get_mut(&mut *instance::borrow_mut::<T>(call, call.receiver)?), new);
        instance::instance_of::<T>(&call.export, call.receiver)?.end_tenancy(
            call.vm(),
            &call.callable.name,
            old,
        )?;
        Ok(Reply::Now(Value::NONE))
    };
    let outline = Outline { parameters: vec![(F::taken_as, false)], ..Outline::untyped(0) };
    Function::of(name, Role::Method, Body::new(outline, run))
}

builtin_type! {
    /// An attribute of a class of the program that the interpreter is embedded in.
    HOST_PROPERTY: Property = "host_property", members(METHODS);
}

#[derive(Trace)]
struct Property {
    name: Ref<Str>,
    getter: Option<Ref<Callable>>,
    setter: Option<Ref<Callable>>,
    is_field: bool,
}

impl Payload for Property {
    const NAME: &'static str = "host_property";
}

impl Accessors {
    pub fn into_descriptor(self, vm: &Vm) -> Outcome<Value> {
        let Self { name, getter, setter, is_field } = self;
        let make = |function: Option<Function>, arity| match &function {
            Some(it) if it.signature.parameters.len() != arity || it.signature.is_async => {
                raise!(
                    vm,
                    TYPE_ERROR,
                    "an accessor of '{name}' must take {arity} arguments, and cannot be async"
                )
            }
            _ => function.map(|it| Callable::new(vm, it, None)).transpose(),
        };
        let property = Property {
            name: vm.intern(&*name)?,
            getter: make(getter, 0)?,
            setter: make(setter, 1)?,
            is_field,
        };
        vm.alloc(&HOST_PROPERTY, property).map(Into::into)
    }
}

#[methods(METHODS for HOST_PROPERTY)]
impl Property {
    #[signature("(self, instance, owner=None, /)")]
    fn __get__(this: &Ref<Self>, vm: &Vm, instance: &Value, _owner: Option<&Value>) -> Outcome<Value> {
        if instance.is_none() {
            return Ok(this.to_value());
        }
        let Some(getter) = &this.getter else {
            raise!(
                vm,
                ATTRIBUTE_ERROR,
                "property '{}' of '{}' object has no getter",
                this.name,
                instance.type_name()
            );
        };
        let result = getter.run(vm, instance, &[])?;
        match this.is_field {
            true => copies::protect(vm, getter, result, true),
            false if getter.gives_instances => {
                copies::link_attribute(vm, (getter, this.setter.as_ref()), instance, result)
            }
            false => Ok(result),
        }
    }

    fn __set__(&self, vm: &Vm, instance: &Value, value: &Value) -> Outcome<()> {
        let Some(setter) = &self.setter else {
            raise!(
                vm,
                ATTRIBUTE_ERROR,
                "property '{}' of '{}' object has no setter",
                self.name,
                instance.type_name()
            );
        };
        setter.run(vm, instance, std::slice::from_ref(value))?;
        let owner = instance.downcast::<Instance>().filter(|_| !self.is_field);
        owner.map_or(Ok(()), |owner| owner.end_tenancy(vm, &self.name, ()))
    }

    fn __delete__(&self, vm: &Vm, instance: &Value) -> Outcome<()> {
        raise!(
            vm,
            ATTRIBUTE_ERROR,
            "property '{}' of '{}' object has no deleter",
            self.name,
            instance.type_name()
        )
    }

    #[getter]
    fn __name__(&self) -> &Ref<Str> {
        &self.name
    }

    #[getter]
    fn __doc__(&self, vm: &Vm) -> Outcome<Option<Value>> {
        self.getter.as_ref().map(|getter| vm.attr(getter.as_value(), "__doc__")).transpose()
    }
}
