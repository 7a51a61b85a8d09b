//! `isinstance()` and `issubclass()`.

use crate::types::support::object::OBJECT;
use crate::types::support::ty::TYPE;
use crate::types::support::union::Union;
use crate::{Kind, Ref, Result, Special, Tuple, Type, Value, Vm, names, raise};

impl Value {
    /// Whether its `__class__` is known to be its type.
    #[inline(always)]
    fn is_candid(&self) -> bool {
        self.inherits(Special::Class, &OBJECT)
            && (self.inherits(Special::GetAttribute, &OBJECT)
                || self.kind() == Kind::TYPE && self.inherits(Special::GetAttribute, &TYPE))
    }

    /// `isinstance(self, class)`, where that can be told without any call.
    #[inline(always)]
    fn simple_instance_check(&self, class: &Self) -> Option<bool> {
        if self.raw_class() == class.raw() {
            return Some(true);
        }
        let class = class.downcast::<Type>().filter(|_| class.inherits(Special::InstanceCheck, &TYPE))?;
        if self.is_a(class) { Some(true) } else { self.is_candid().then_some(false) }
    }
}

impl Vm {
    #[inline]
    pub fn is_instance(&self, object: &Value, class: &Value) -> Result<bool> {
        if let Some(answer) = object.simple_instance_check(class) {
            Ok(answer)
        } else if class.is_exactly(&TYPE) {
            is_plain_instance(self, object, class)
        } else {
            let hook = class.special(Special::InstanceCheck);
            ask(self, class, hook, object, Self::is_instance, is_plain_instance)
        }
    }

    pub fn is_subclass(&self, derived: &Value, class: &Value) -> Result<bool> {
        if class.is_exactly(&TYPE) {
            return is_plain_subclass(self, derived, class);
        }
        let hook = members_of(class)
            .is_none()
            .then(|| class.class().lookup(self, &names::__subclasscheck__))
            .flatten();
        ask(self, class, hook, derived, Self::is_subclass, is_plain_subclass)
    }
}

/// Like `simple_instance_check`, but also for a short tuple or union of types.
#[inline(always)]
pub(crate) fn quick_instance_check(object: &Value, classes: &Value) -> Option<bool> {
    let classes = members_of(classes).map_or(std::slice::from_ref(classes), |tuple| tuple);
    for class in Some(classes).filter(|classes| classes.len() <= 32)? {
        if object.simple_instance_check(class)? {
            return Some(true);
        }
    }
    Some(false)
}

#[inline(always)]
fn members_of(classes: &Value) -> Option<&Ref<Tuple>> {
    classes.downcast::<Tuple>().or_else(|| Some(&classes.downcast::<Union>()?.members))
}

/// Asks each member of a tuple or a union, or else the hook of `class`'s type, or else applies `plain`.
fn ask(
    vm: &Vm,
    class: &Value,
    hook: Option<Value>,
    subject: &Value,
    each: fn(&Vm, &Value, &Value) -> Result<bool>,
    plain: fn(&Vm, &Value, &Value) -> Result<bool>,
) -> Result<bool> {
    if let Some(members) = members_of(class) {
        return any_member(vm, members, |member| each(vm, subject, member));
    }
    match hook {
        Some(hook) => vm.truth(&vm.invoke(&hook, [class, subject])?),
        None => plain(vm, subject, class),
    }
}

fn any_member(vm: &Vm, members: &[Value], test: impl Fn(&Value) -> Result<bool>) -> Result<bool> {
    vm.check_stack(" in __subclasscheck__")?;
    vm.charge(members.len())?;
    members.iter().map(test).find(|answer| !matches!(answer, Ok(false))).unwrap_or(Ok(false))
}

/// `type.__instancecheck__`, which also believes an object's `__class__`.
pub(crate) fn is_plain_instance(vm: &Vm, object: &Value, class: &Value) -> Result<bool> {
    let actual = object.class();
    match class.downcast::<Type>() {
        Some(class) if actual.is_subtype(class) => return Ok(true),
        None if declared_bases(vm, class)?.is_none() => {
            raise!(vm, TYPE_ERROR, "isinstance() arg 2 must be a type, a tuple of types, or a union")
        }
        _ => {}
    }
    match (vm.try_get_attr(object, &names::__class__)?, class.downcast::<Type>()) {
        (Some(claimed), Some(class)) => Ok(claimed
            .downcast::<Type>()
            .is_some_and(|claimed| !claimed.is(&actual) && claimed.is_subtype(class))),
        (Some(claimed), None) => derives_by_bases(vm, &claimed, class),
        (None, _) => Ok(false),
    }
}

/// `type.__subclasscheck__`.
pub(crate) fn is_plain_subclass(vm: &Vm, derived: &Value, class: &Value) -> Result<bool> {
    if let (Some(derived), Some(class)) = (derived.downcast::<Type>(), class.downcast::<Type>()) {
        return Ok(derived.is_subtype(class));
    }
    if declared_bases(vm, derived)?.is_none() {
        raise!(vm, TYPE_ERROR, "issubclass() arg 1 must be a class");
    } else if declared_bases(vm, class)?.is_none() {
        raise!(vm, TYPE_ERROR, "issubclass() arg 2 must be a class, a tuple of classes, or a union");
    }
    derives_by_bases(vm, derived, class)
}

/// Anything with a tuple of `__bases__` counts as a class.
fn declared_bases(vm: &Vm, class: &Value) -> Result<Option<Ref<Tuple>>> {
    Ok(vm.try_get_attr(class, &names::__bases__)?.and_then(|bases| bases.into_ref().ok()))
}

fn derives_by_bases(vm: &Vm, derived: &Value, class: &Value) -> Result<bool> {
    if derived.is(class) {
        return Ok(true);
    }
    let bases = declared_bases(vm, derived)?.unwrap_or_else(Tuple::empty);
    any_member(vm, &bases, |base| derives_by_bases(vm, base, class))
}
