//! The built-in functions that look at objects and classes.

use crate::types::callables::cell::Cell;
use crate::types::callables::function::Function;
use crate::types::support::frame::{current_globals, frame_object};
use crate::types::support::object::attribute_name;
use crate::types::support::ty::{TYPE, most_derived_metaclass};
use crate::{
    Buf, Dict, Keywords, List, Ref, Result, Special, Str, Tuple, Type, Value, Vm, engine, error, methods,
    names, raise,
};

struct Introspection;

#[methods(FUNCTIONS for "builtins")]
impl Introspection {
    /// An attribute of an object, or `default` if it has no such attribute and one is given.
    fn getattr(vm: &Vm, object: &Value, name: &Value, default: Option<&Value>) -> Result<Value> {
        let name = attribute_name(vm, name)?;
        match default {
            Some(default) => Ok(vm.try_get_attr(object, name)?.unwrap_or_else(|| default.clone())),
            None => vm.get_attr(object, name),
        }
    }

    /// Whether reading the attribute succeeds.
    fn hasattr(vm: &Vm, object: &Value, name: &Value) -> Result<bool> {
        vm.has_attr(object, attribute_name(vm, name)?)
    }

    /// Sets an attribute of an object.
    fn setattr(vm: &Vm, object: &Value, name: &Value, value: &Value) -> Result<()> {
        vm.set_attr(object, attribute_name(vm, name)?, value)
    }

    /// Deletes an attribute of an object.
    fn delattr(vm: &Vm, object: &Value, name: &Value) -> Result<()> {
        vm.del_attr(object, attribute_name(vm, name)?)
    }

    /// Whether an object is an instance of a class, or of any in a tuple or union.
    #[shortcut(IsInstance)]
    fn isinstance(vm: &Vm, object: &Value, class: &Value) -> Result<bool> {
        vm.is_instance(object, class)
    }

    /// Whether a class derives from another, or from any in a tuple or union.
    fn issubclass(vm: &Vm, derived: &Value, class: &Value) -> Result<bool> {
        vm.is_subclass(derived, class)
    }

    /// Whether an object can be called.
    fn callable(object: &Value) -> bool {
        object.is_callable()
    }

    /// A number that no other object has while this one lives.
    fn id(vm: &Vm, object: &Value) -> usize {
        vm.id(object)
    }

    /// An object's hash. Equal objects have the same one.
    fn hash(vm: &Vm, object: &Value) -> Result<i64> {
        vm.hash(object)
    }

    /// Text that stands for an object, as source code would where that is possible.
    fn repr(vm: &Vm, object: &Value) -> Result<Ref<Str>> {
        vm.repr(object)
    }

    /// The running code's global variables.
    fn globals(vm: &Vm) -> Result<Ref<Dict>> {
        current_globals(vm).ok_or_else(|| error!(vm, SYSTEM_ERROR, "globals(): no current frame"))
    }

    /// The running code's local variables. In a function this is a copy.
    pub fn locals(vm: &Vm) -> Result<Value> {
        frame_object(vm, 0)?.ok_or_else(|| error!(vm, SYSTEM_ERROR, "frame does not exist"))?.locals(vm)
    }

    /// An object's `__dict__`, or the local variables.
    fn vars(vm: &Vm, object: Option<&Value>) -> Result<Value> {
        let Some(object) = object else { return Self::locals(vm) };
        vm.try_get_attr(object, &names::__dict__)?
            .ok_or_else(|| error!(vm, TYPE_ERROR, "vars() argument must have __dict__ attribute"))
    }

    /// The sorted names of an object's attributes, or of the local variables.
    fn dir(vm: &Vm, object: Option<&Value>) -> Result<Ref<List>> {
        let found = match object {
            Some(object) => vm.invoke_named(&names::__dir__, [object])?.unwrap_or_default(),
            None => vm.call_method(&Self::locals(vm)?, "keys", [])?,
        };
        let found = List::new(vm, vm.collect(&found)?)?;
        found.sort(vm, None, false).map(|()| found)
    }

    /// Prints a description of an object, or of the module or built-in with that name.
    #[signature("(request=..., /)")]
    fn help(vm: &Vm, request: Option<&Value>) -> Result<Value> {
        let helper = vm.attr(&vm.import("pydoc")?, "help")?;
        request.map_or_else(|| vm.call(&helper, []), |request| vm.call(&helper, [request]))
    }

    /// The asynchronous iterator of an asynchronous iterable.
    fn aiter(vm: &Vm, iterable: &Value) -> Result<Value> {
        let Some(method) = iterable.special(Special::AIter) else {
            raise!(vm, TYPE_ERROR, "'{}' object is not an async iterable", iterable.type_name())
        };
        let iterator = vm.invoke(&method, [iterable])?;
        if !iterator.class().has_special(Special::ANext) {
            raise!(
                vm,
                TYPE_ERROR,
                "aiter() returned not an async iterator of type '{}'",
                iterator.type_name()
            );
        }
        Ok(iterator)
    }

    /// An awaitable for an asynchronous iterator's next item, or for `default` at its end.
    fn anext(vm: &Vm, iterator: &Value, default: Option<&Value>) -> Result<Value> {
        let Some(method) = iterator.special(Special::ANext) else {
            raise!(vm, TYPE_ERROR, "'{}' object is not an async iterator", iterator.type_name())
        };
        let awaitable = vm.invoke(&method, [iterator])?;
        default.map_or(Ok(awaitable.clone()), |default| {
            crate::types::iterators::generator::anext_with_default(vm, &awaitable, default)
        })
    }

    /// What a `class` statement calls.
    #[signature("(func, name, /, *bases, metaclass=..., **kwds)")]
    fn __build_class__(
        vm: &Vm,
        body: &Ref<Function>,
        name: &Ref<Str>,
        written: &[Value],
        metaclass: Option<&Value>,
        keywords: Keywords,
    ) -> Result<Value> {
        let (written, keywords) = (Tuple::from_slice(vm, written)?, keywords.to_dict(vm)?);
        let bases = resolve_bases(vm, &written)?;
        let metaclass = match metaclass
            .cloned()
            .or_else(|| bases.first().map(|base| base.class().into()))
            .unwrap_or_else(|| TYPE.to_value())
            .into_ref::<Type>()
        {
            Ok(metaclass) => most_derived_metaclass(vm, &metaclass, &bases)?.into(),
            Err(callable) => callable,
        };
        let namespace = match vm.try_get_attr(&metaclass, &names::__prepare__)? {
            Some(prepare) => vm.call_with_dict(&prepare, &[name.to_value(), bases.to_value()], &keywords)?,
            None => Dict::new(vm)?.into(),
        };
        if !namespace.class().has_special(Special::GetItem) {
            let owner =
                metaclass.downcast::<Type>().map_or_else(|| "<metaclass>".to_owned(), ToString::to_string);
            raise!(
                vm,
                TYPE_ERROR,
                "{owner}.__prepare__() must return a mapping, not {}",
                namespace.type_name()
            );
        }
        let cell = engine::run_in_namespace(vm, body, &namespace)?;
        if !bases.is(&written) {
            vm.set_item(&namespace, names::__orig_bases__.as_value(), written.as_value())?;
        }
        let class = vm.call_with_dict(&metaclass, &[name.to_value(), bases.into(), namespace], &keywords)?;
        match cell
            .downcast::<Cell>()
            .filter(|_| class.downcast::<Type>().is_some())
            .map(|cell| cell.contents.get())
        {
            Some(None) => {
                let class = vm.repr(&class)?;
                raise!(
                    vm,
                    RUNTIME_ERROR,
                    "__class__ not set defining '{name}' as {class}. Was __classcell__ propagated to type.__new__?"
                )
            }
            Some(Some(other)) if !other.is(&class) => {
                raise!(
                    vm,
                    TYPE_ERROR,
                    "__class__ set to {} defining '{name}' as {}",
                    vm.repr(&other)?,
                    vm.repr(&class)?
                )
            }
            _ => Ok(class),
        }
    }
}

/// Replaces each base that is not a class with its `__mro_entries__`. Gives `written` itself if none has any.
fn resolve_bases(vm: &Vm, written: &Ref<Tuple>) -> Result<Ref<Tuple>> {
    let (mut bases, mut changed) = (Buf::new(), false);
    for base in written.iter() {
        let hook = base
            .downcast::<Type>()
            .is_none()
            .then(|| vm.try_get_attr(base, &names::__mro_entries__))
            .transpose()?
            .flatten();
        changed |= hook.is_some();
        match hook.map(|hook| vm.call(&hook, [written.as_value()])).transpose()?.map(Value::into_ref::<Tuple>)
        {
            Some(Ok(entries)) => bases.extend_from_slice(vm, &entries)?,
            Some(Err(_)) => raise!(vm, TYPE_ERROR, "__mro_entries__ must return a tuple"),
            None => bases.push(vm, base.clone())?,
        }
    }
    if changed { Tuple::new(vm, bases) } else { Ok(written.clone()) }
}
