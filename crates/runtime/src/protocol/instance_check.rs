//! `isinstance()` and `issubclass()`.

use crate::types::{ty::TYPE, union::Union};
use crate::{Kind, Ref, Result, Tuple, Type, Value, Vm, names, raise};

impl Value {
    /// `isinstance(self, class)`, where that can be told without any call.
    #[inline(always)]
    pub(crate) fn simple_instance_check(&self, class: &Self) -> Option<bool> {
        if self.raw_class() == class.raw() {
            return Some(true);
        }
        let class = class.downcast::<Type>().filter(|_| class.is_exactly(&TYPE))?;
        self.with_class(|actual| match actual.is_subtype(class) {
            true => Some(true),
            false => (actual.is_builtin() && actual.reads_plainly()).then_some(false),
        })
    }
}

impl Vm {
    /// Like `simple_instance_check`, but also for a tuple of types, and for instances that claim no other class.
    #[inline(always)]
    pub(crate) fn quick_instance_check(&self, object: &Value, classes: &Value) -> Option<bool> {
        let classes = classes.downcast_exact::<Tuple>().map_or(std::slice::from_ref(classes), |tuple| tuple);
        for class in Some(classes).filter(|classes| classes.len() <= 16)? {
            let is_candid = |actual: &Type| {
                actual.reads_plainly()
                    && actual.lookup(self, &names::__class__).is_some_and(|it| it.kind() == Kind::NATIVE)
            };
            match object.simple_instance_check(class) {
                Some(true) => return Some(true),
                None if !(class.is_exactly(&TYPE) && object.with_class(is_candid)) => return None,
                _ => {}
            }
        }
        Some(false)
    }

    #[inline]
    pub fn is_instance(&self, object: &Value, class: &Value) -> Result<bool> {
        if let Some(answer) = object.simple_instance_check(class) {
            Ok(answer)
        } else if class.is_exactly(&TYPE) {
            self.is_plain_instance(object, class)
        } else {
            self.ask(class, &names::__instancecheck__, object, Self::is_instance, Self::is_plain_instance)
        }
    }

    pub fn is_subclass(&self, derived: &Value, class: &Value) -> Result<bool> {
        if class.is_exactly(&TYPE) {
            return self.is_plain_subclass(derived, class);
        }
        self.ask(class, &names::__subclasscheck__, derived, Self::is_subclass, Self::is_plain_subclass)
    }

    /// Asks each member of a tuple or a union, or else the hook of `class`'s type, or else applies `plain`.
    fn ask(
        &self,
        class: &Value,
        hook: &Ref<crate::Str>,
        subject: &Value,
        each: fn(&Self, &Value, &Value) -> Result<bool>,
        plain: fn(&Self, &Value, &Value) -> Result<bool>,
    ) -> Result<bool> {
        if let Some(members) = class.downcast::<Tuple>().or_else(|| Some(&class.downcast::<Union>()?.members))
        {
            return self.any_member(members, |member| each(self, subject, member));
        }
        match self.invoke_named(hook, [class, subject])? {
            Some(answer) => self.truth(&answer),
            None => plain(self, subject, class),
        }
    }

    fn any_member(&self, members: &[Value], test: impl Fn(&Value) -> Result<bool>) -> Result<bool> {
        self.check_stack(" in __subclasscheck__")?;
        self.charge(members.len())?;
        members.iter().map(test).find(|answer| !matches!(answer, Ok(false))).unwrap_or(Ok(false))
    }

    /// `type.__instancecheck__`, which also believes an object's `__class__`.
    pub(crate) fn is_plain_instance(&self, object: &Value, class: &Value) -> Result<bool> {
        let actual = object.class();
        match class.downcast::<Type>() {
            Some(class) if actual.is_subtype(class) => return Ok(true),
            None if self.declared_bases(class)?.is_none() => {
                raise!(self, TYPE_ERROR, "isinstance() arg 2 must be a type, a tuple of types, or a union")
            }
            _ => {}
        }
        match (self.try_get_attr(object, &names::__class__)?, class.downcast::<Type>()) {
            (Some(claimed), Some(class)) => Ok(claimed
                .downcast::<Type>()
                .is_some_and(|claimed| !claimed.is(&actual) && claimed.is_subtype(class))),
            (Some(claimed), None) => self.derives_by_bases(&claimed, class),
            (None, _) => Ok(false),
        }
    }

    /// `type.__subclasscheck__`.
    pub(crate) fn is_plain_subclass(&self, derived: &Value, class: &Value) -> Result<bool> {
        if let (Some(derived), Some(class)) = (derived.downcast::<Type>(), class.downcast::<Type>()) {
            return Ok(derived.is_subtype(class));
        }
        if self.declared_bases(derived)?.is_none() {
            raise!(self, TYPE_ERROR, "issubclass() arg 1 must be a class");
        } else if self.declared_bases(class)?.is_none() {
            raise!(self, TYPE_ERROR, "issubclass() arg 2 must be a class, a tuple of classes, or a union");
        }
        self.derives_by_bases(derived, class)
    }

    /// Anything with a tuple of `__bases__` counts as a class.
    fn declared_bases(&self, class: &Value) -> Result<Option<Ref<Tuple>>> {
        Ok(self.try_get_attr(class, &names::__bases__)?.and_then(|bases| bases.into_ref().ok()))
    }

    fn derives_by_bases(&self, derived: &Value, class: &Value) -> Result<bool> {
        if derived.is(class) {
            return Ok(true);
        }
        let bases = self.declared_bases(derived)?.unwrap_or_else(Tuple::empty);
        self.any_member(&bases, |base| self.derives_by_bases(base, class))
    }
}
