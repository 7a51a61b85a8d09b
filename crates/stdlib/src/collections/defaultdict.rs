//! `collections.defaultdict`.
//!
//! A `dict`'s payload has no room for the factory, so this is an ordinary class with one slot,
//! whose methods are native.

use vm_runtime::types::containers::dict::{DICT, key_error};
use vm_runtime::{
    Args, Dict, Field, IntoValue, Keywords, Ref, Result, Str, Tuple, Type, Value, Vm, format_str, methods,
    raise,
};

pub fn class(vm: &Vm) -> Result<Value> {
    let doc = "A dict that calls default_factory for the value of a missing key.";
    super::dict_class(vm, "defaultdict", doc, Some("default_factory"), &METHODS)
}

fn factory(this: &Value) -> Value {
    this.first_slot().map_or(Value::NONE, Field::or_none)
}

fn set_factory(this: &Value, factory: &Value) {
    this.first_slot().inspect(|slot| slot.set(factory.clone()));
}

/// One like `this`, with the items of `source`.
fn sibling(vm: &Vm, this: &Value, source: &Value) -> Result<Value> {
    vm.call(this.class().as_value(), [&factory(this), source])
}

fn union(vm: &Vm, this: &Value, left: &Value, right: &Value) -> Result<Value> {
    let result = sibling(vm, this, left)?;
    match result.downcast::<Dict>() {
        Some(dict) => dict.update(vm, right).map(|()| result.clone()),
        None => raise!(vm, TYPE_ERROR, "expected a dict, not {}", result.type_name()),
    }
}

struct DefaultDict;

#[methods(METHODS for DICT)]
impl DefaultDict {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<Value> {
        let this = vm.alloc_instance(class, Dict::default())?.into();
        set_factory(&this, &Value::NONE);
        Ok(this)
    }

    fn __init__(
        this: &Ref<Dict>,
        vm: &Vm,
        factory: Option<&Value>,
        rest: &[Value],
        keywords: Keywords,
    ) -> Result<()> {
        let factory = &factory.cloned().unwrap_or_default();
        if !factory.is_none() && !factory.is_callable() {
            raise!(vm, TYPE_ERROR, "first argument must be callable or None");
        } else if rest.len() > 1 {
            raise!(vm, TYPE_ERROR, "dict expected at most 1 argument, got {}", rest.len());
        }
        set_factory(this.as_value(), factory);
        rest.iter().try_for_each(|source| this.update(vm, source))?;
        keywords.iter().try_for_each(|(name, value)| this.set(vm, name.as_value(), value.clone()))
    }

    /// Stores and returns a new value from the factory, or raises KeyError if there is no factory.
    fn __missing__(this: &Value, vm: &Vm, key: &Value) -> Result<Value> {
        let factory = factory(this);
        if factory.is_none() {
            return Err(key_error(vm, key));
        }
        let value = vm.call(&factory, [])?;
        vm.set_item(this, key, &value).map(|()| value)
    }

    /// One of the same type, with the same factory and items.
    #[name("copy")]
    #[name("__copy__")]
    fn copy(this: &Value, vm: &Vm) -> Result<Value> {
        sibling(vm, this, this)
    }

    fn __or__(this: &Value, vm: &Vm, other: &Ref<Dict>) -> Result<Value> {
        union(vm, this, this, other.as_value())
    }

    fn __ror__(this: &Value, vm: &Vm, other: &Ref<Dict>) -> Result<Value> {
        union(vm, this, other.as_value(), this)
    }

    fn __repr__(this: &Ref<Dict>, vm: &Vm) -> Result<Ref<Str>> {
        let (items, factory) = (Dict::__repr__(this, vm)?, factory(this.as_value()));
        let factory = match vm.begin_repr(&factory) {
            Some(_guard) => vm.repr(&factory)?,
            None => Str::new(vm, "...")?,
        };
        format_str!(vm, "{}({factory}, {items})", this.as_value().class().name(vm)?)
    }

    fn __reduce__(this: &Value, vm: &Vm) -> Result<Value> {
        let factory = Some(factory(this)).filter(|factory| !factory.is_none());
        let items = vm.iter(&vm.call_method(this, "items", [])?)?;
        (this.class(), Tuple::new(vm, factory)?, (), (), items).into_value(vm)
    }
}
