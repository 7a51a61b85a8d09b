//! The test mode in which each hit of a cache is compared with what the general path would find.
//!
//! These look names up afresh and run no script code. They compare words, and never follow what a cache holds, which
//! may dangle if it is stale.

use std::ptr;

use crate::types::callables::descriptor::{ClassMethod, MemberDescriptor, StaticMethod};
use crate::types::support::object::OBJECT;
use crate::types::support::ty::TYPE;
use crate::value::Raw;
use crate::{Field, Ref, Special, Str, Type, Value, Vm};

/// Panics unless `agrees` holds. It compiles to nothing in an ordinary release build.
#[inline(always)]
pub fn hit(vm: &Vm, name: &Ref<Str>, agrees: impl FnOnce() -> bool) {
    if is_on(vm) {
        assert!(agrees(), "a cache of '{name}' is stale");
    }
}

#[inline(always)]
pub fn is_on(vm: &Vm) -> bool {
    cfg!(any(debug_assertions, feature = "checked")) && vm.caches.is_checked.get()
}

/// Whether reading or writing the attribute, as `hook` says, means just that place in the object.
pub fn is_own(vm: &Vm, object: &Value, name: &Ref<Str>, hook: Special, place: &Field) -> bool {
    let class = object.class();
    let is_slot = |slot| object.inline_slot(slot).is_some_and(|it| ptr::eq(it, place));
    class.inherits(hook, &OBJECT)
        && match class.search(vm, name).filter(Value::is_data_descriptor) {
            Some(descriptor) => descriptor.downcast::<MemberDescriptor>().is_some_and(|it| is_slot(it.slot)),
            None => {
                let slot = class.class.as_ref().and_then(|class| class.key_slot(name));
                object.own_attribute(vm, name).map_or(slot.is_some_and(is_slot), |it| it.raw() == place.raw())
            }
        }
}

/// Whether the class attribute is `cached`, or wraps it.
fn finds(vm: &Vm, class: &Type, name: &Ref<Str>, cached: Raw) -> bool {
    class.search(vm, name).is_some_and(|found| {
        let wrapped = match found.downcast::<StaticMethod>() {
            Some(wrapper) => wrapper.function.get(),
            None => found.downcast::<ClassMethod>().and_then(|wrapper| wrapper.function.get()),
        };
        let is_unbound = found.is_plain_method() || !found.class().has_special(Special::Get);
        wrapped.map_or(found.raw() == cached && (is_unbound || found.kind() == crate::Kind::NATIVE), |it| {
            it.raw() == cached
        })
    })
}

/// Whether the object's class gives the attribute, with nothing to hide it.
pub fn is_inherited(vm: &Vm, object: &Value, name: &Ref<Str>, cached: Raw) -> bool {
    let class = object.class();
    class.reads_plainly() && object.own_attribute(vm, name).is_none() && finds(vm, &class, name, cached)
}

/// Whether the attribute is read through that descriptor, which is not for data.
pub fn is_bound(vm: &Vm, object: &Value, name: &Ref<Str>, cached: Raw) -> bool {
    let class = object.class();
    class.reads_plainly()
        && object.own_attribute(vm, name).is_none()
        && class.search(vm, name).is_some_and(|it| it.raw() == cached && !it.is_data_descriptor())
}

/// Whether the attribute is left to that `__getattr__`.
pub fn is_hooked(vm: &Vm, object: &Value, name: &Ref<Str>, cached: Raw) -> bool {
    let class = object.class();
    class.reads_plainly()
        && object.own_attribute(vm, name).or_else(|| class.search(vm, name)).is_none()
        && class.lookups.raw_special(Special::GetAttr) == cached
}

/// Whether the attribute is read through that data descriptor.
pub fn is_described(vm: &Vm, object: &Value, name: &Ref<Str>, cached: Raw) -> bool {
    let class = object.class();
    (class.reads_plainly() || class.inherits(Special::GetAttribute, &TYPE))
        && class.search(vm, name).is_some_and(|it| it.raw() == cached && it.is_data_descriptor())
}

/// Whether the object is a type that gives the attribute, with nothing in its metaclass coming first.
pub fn is_of_type(vm: &Vm, object: &Value, name: &Ref<Str>, cached: Raw) -> bool {
    object.inherits(Special::GetAttribute, &TYPE)
        && !object.class().search(vm, name).is_some_and(|it| it.is_data_descriptor())
        && object.downcast::<Type>().is_some_and(|class| finds(vm, class, name, cached))
}
