//! Making instances of host classes, and of scripts' subclasses of them.
//!
//! `__new__` runs the constructor, unless a subclass has an `__init__` of its own. Then `super().__init__(...)` does,
//! or failing that the instance's first use, with the arguments that `__new__` was given.

use vm_runtime::types::support::object::OBJECT;
use vm_runtime::{Args, IntoValue, Named, Ref, Special, Tuple, Type, Value, Vm, methods, names, raise};

use super::Callable;
use super::instance::{HOST_OBJECT, Instance, instantiate};
use crate::Outcome;

/// An instance without a value yet, if `class` has an `__init__` that may ask for one.
pub(super) fn postponed(
    vm: &Vm,
    constructor: &Ref<Callable>,
    class: &Value,
    args: Args,
) -> Outcome<Option<Value>> {
    if class.downcast::<Type>().is_some_and(|class| class.inherits(Special::Init, &HOST_OBJECT)) {
        return Ok(None);
    }
    let blank = instantiate(vm, class, Instance::default())?;
    let (values, names) = (Tuple::from_slice(vm, args.values())?, Tuple::from_slice(vm, args.names())?);
    blank.blueprint.set((constructor, values, names).into_value(vm)?);
    Ok(Some(blank.into()))
}

/// Moves what a constructor has just made into an instance of `class`, which may be a script's subclass.
pub(super) fn adopt(vm: &Vm, class: &Value, made: Value) -> Outcome<Value> {
    if made.downcast::<Instance>().is_none()
        || made.reference_count() != Some(1)
        || made.class().as_value().is(class)
    {
        return Ok(made);
    }
    let instance = instantiate(vm, class, Instance::default())?;
    Instance::take_value_of(&instance, vm, &made).map(|()| instance.into())
}

fn construct(vm: &Vm, this: &Ref<Instance>, constructor: &Callable, args: Args) -> Outcome<()> {
    let made = constructor.run(vm, this.as_value().class().as_value(), &constructor.bind(vm, args)?)?;
    Instance::take_value_of(this, vm, &made).map(|()| drop(this.blueprint.take()))
}

/// Gives an instance the value that the arguments of its `__new__` make.
pub(super) fn construct_late(vm: &Vm, this: &Ref<Instance>) -> Outcome<()> {
    let blueprint = this.blueprint.get_as::<Tuple>().unwrap_or_else(Tuple::empty);
    if let [constructor, values, names] = &blueprint[..]
        && let (Some(constructor), Some(values), Some(names)) =
            (constructor.downcast::<Callable>(), values.downcast::<Tuple>(), names.downcast::<Tuple>())
    {
        return construct(vm, this, constructor, Named::new(values, names).args());
    }
    raise!(vm, TYPE_ERROR, "the {} has not been given a value", this.as_value().type_name())
}

#[methods(METHODS for HOST_OBJECT)]
impl Instance {
    fn __init__(this: &Ref<Self>, vm: &Vm, args: Args) -> Outcome<()> {
        let class = this.as_value().class();
        if class.inherits(Special::Init, &HOST_OBJECT) {
            // `__new__` has done the work, but a further base may have some of its own.
            let further = class.ancestry().skip_while(|it| !it.is(&HOST_OBJECT)).skip(1);
            let init = further
                .take_while(|it| !it.is(&OBJECT))
                .find_map(|it| it.own_attribute(vm, &names::__init__));
            let Some(init) = init else { return Ok(()) };
            return args.prepended(vm, this.as_value(), |args| vm.invoke_with(&init, args)).map(drop);
        }
        let constructor = class
            .ancestry()
            .find_map(|it| it.own_attribute(vm, &names::__new__)?.into_ref::<Callable>().ok());
        match constructor {
            // A bare `super().__init__()` leaves the arguments to `__new__`, if the constructor needs any.
            Some(it) if !args.is_empty() || it.bind(vm, args).is_ok() => construct(vm, this, &it, args),
            _ if this.is_empty() => construct_late(vm, this),
            _ => Ok(()),
        }
    }
}
