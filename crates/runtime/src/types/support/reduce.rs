//! The default way to take an object apart for pickling and copying.

use super::object::OBJECT;
use crate::types::callables::descriptor::MemberDescriptor;
use crate::types::support::object::attribute_name;
use crate::{Buf, Dict, IntoValue, List, Ref, Result, Special, Str, Tuple, Type, Value, Vm, names, raise};

/// The `__slots__` of a class and its bases, unless its `__slotnames__` says otherwise.
fn slot_names(vm: &Vm, class: &Type) -> Result<Buf<Value>> {
    let listed = class.class.as_ref().and_then(|_| class.own_attribute(vm, &names::__slotnames__));
    if let Some(listed) = listed.filter(|it| !it.is_none()) {
        return vm.collect(&listed);
    }
    let mut names = Buf::new();
    // A sealed class stands for a built-in one, whose slots are not attributes.
    for ancestor in class.ancestry().filter(|ancestor| !ancestor.has(crate::Flags::SEALED)) {
        let members = ancestor.class.iter().flat_map(|class| class.entries());
        names.extend(
            vm,
            members.filter_map(|(_, it)| Some(it.downcast::<MemberDescriptor>()?.name.to_value())),
        )?;
    }
    Ok(names)
}

/// `object.__getstate__`: the `__dict__` or None, paired with the `__slots__` if any is set.
pub fn state(vm: &Vm, object: &Value) -> Result<Value> {
    let attributes = match object.attributes_as_dict(vm)?.filter(|dict| !dict.is_empty()) {
        Some(held) if held.as_value().reference_count() != Some(1) => Some(held.copy(vm)?),
        made => made,
    };
    let names = slot_names(vm, &object.class())?;
    if names.is_empty() {
        return attributes.into_value(vm);
    }
    let slots = Dict::new(vm)?;
    for name in names {
        if let Some(value) = vm.try_get_attr(object, attribute_name(vm, &name)?)? {
            slots.set(vm, &name, value)?;
        }
    }
    if slots.is_empty() { attributes.into_value(vm) } else { (attributes, slots).into_value(vm) }
}

/// Whether `reduce` finds no more in an instance than its class and its `__dict__`.
pub fn is_plain(vm: &Vm, class: &Type) -> Result<bool> {
    let hooks = [names::__reduce_ex__, names::__reduce__, names::__getstate__, names::__class__];
    let more_hooks = [names::__getnewargs__, names::__getnewargs_ex__, names::__getattribute__];
    let is_default = |name: &Ref<Str>| match (class.lookup(vm, name), OBJECT.lookup(vm, name)) {
        (Some(own), Some(default)) => own.is(&default),
        (own, _) => own.is_none(),
    };
    Ok(class.builtin.is(&OBJECT)
        && class.has_special(Special::New)
        && hooks.iter().chain(&more_hooks).all(|name| is_default(name))
        && slot_names(vm, class)?.is_empty())
}

type Arguments = (Ref<Tuple>, Option<Ref<Dict>>);

/// The positional and keyword arguments for `__new__`, if the object says what they are.
fn constructor_arguments(vm: &Vm, object: &Value) -> Result<Option<Arguments>> {
    if let Some(both) = vm.invoke_named(&names::__getnewargs_ex__, [object])? {
        let Some([positional, keywords]) = both.downcast::<Tuple>().map(|pair| &pair[..]) else {
            raise!(vm, TYPE_ERROR, "__getnewargs_ex__ should return a tuple of length 2");
        };
        let (Some(positional), Some(keywords)) =
            (positional.downcast::<Tuple>(), keywords.downcast::<Dict>())
        else {
            raise!(vm, TYPE_ERROR, "__getnewargs_ex__ should return a tuple and a dict");
        };
        return Ok(Some((
            positional.clone(),
            Some(keywords.clone()).filter(|keywords| !keywords.is_empty()),
        )));
    }
    match vm.invoke_named(&names::__getnewargs__, [object])?.map(Value::into_ref) {
        Some(Err(other)) => {
            raise!(vm, TYPE_ERROR, "__getnewargs__ should return a tuple, not '{}'", other.type_name())
        }
        found => Ok(found.and_then(Result::ok).map(|positional| (positional, None))),
    }
}

pub fn reduce(vm: &Vm, object: &Value, protocol: i64) -> Result<Value> {
    let class = object.class();
    let (is_list, is_dict) = (object.downcast::<List>().is_some(), object.downcast::<Dict>().is_some());
    let arguments = if protocol < 2 { None } else { constructor_arguments(vm, object)? };
    let has_own_state = class
        .lookup(vm, &names::__getstate__)
        .zip(OBJECT.lookup(vm, &names::__getstate__))
        .is_some_and(|(own, default)| !own.is(&default));
    let is_rebuildable = class.builtin.is(&OBJECT)
        || if protocol < 2 {
            !class.is_builtin()
        } else {
            arguments.is_some() || is_list || is_dict || has_own_state
        };
    if !is_rebuildable || !class.has_special(Special::New) {
        raise!(vm, TYPE_ERROR, "cannot pickle '{class}' object");
    }
    if protocol < 2 && !has_own_state && !slot_names(vm, &class)?.is_empty() {
        raise!(
            vm,
            TYPE_ERROR,
            "a class that defines __slots__ without defining __getstate__ cannot be pickled"
        );
    }
    let helper = |name| vm.attr(&vm.import("copyreg")?, name);
    let state = vm.call(&vm.get_attr(object, &names::__getstate__)?, [])?;
    if protocol < 2 {
        let base = class.builtin.as_value();
        let value = (!class.builtin.is(&OBJECT)).then(|| vm.call(base, [object])).transpose()?;
        let (function, args) = (helper("_reconstructor")?, (&class, base, value));
        return if vm.truth(&state)? {
            (function, args, state).into_value(vm)
        } else {
            (function, args).into_value(vm)
        };
    }
    let (function, args) = match arguments.unwrap_or_else(|| (Tuple::empty(), None)) {
        (positional, Some(keywords)) => {
            (helper("__newobj_ex__")?, (&class, positional, keywords).into_value(vm)?)
        }
        (positional, None) => (
            helper("__newobj__")?,
            Value::prepended(vm, class.as_value(), &positional, |all| Tuple::from_slice(vm, all))?.into(),
        ),
    };
    let items = is_list.then(|| vm.iter(object));
    let pairs = is_dict.then(|| vm.iter(&vm.call_method(object, "items", [])?));
    (function, args, state, items, pairs).into_value(vm)
}
