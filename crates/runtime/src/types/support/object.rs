//! `object`.

use super::module::MODULE;
use crate::engine::class::assign_class;
use crate::protocol::attribute::{no_attribute, plain_attribute, write_plain_attribute};
use crate::types::callables::descriptor::{CLASSMETHOD, STATICMETHOD};
use crate::types::callables::function::FUNCTION;
use crate::{
    Args, Buf, CompareOp, Dict, Flags, IntoValue, List, Payload, Ref, Result, Special, Str, Tag, Trace, Type,
    Value, Vm, builtin_type, methods, names, raise,
};

builtin_type! {
    /// The base of every class.
    OBJECT: Plain = "object", flags(SUBCLASSABLE, ROOT), members(METHODS);
}

/// The payload of an instance that has nothing but attributes.
#[derive(Trace)]
pub struct Plain;

impl Payload for Plain {
    const NAME: &'static str = "object";
    const TAG: Tag<Self> = Tag::PLAIN;
}

fn refuse_abstract(vm: &Vm, class: &Ref<Type>) -> Result<()> {
    let methods = List::new(vm, vm.collect(&vm.get_attr(class.as_value(), &names::__abstractmethods__)?)?)?;
    methods.sort(vm, None, false)?;
    let list = vm.call_method(Str::new(vm, "', '")?.as_value(), "join", [methods.as_value()])?;
    let s = if methods.len() == 1 { "" } else { "s" };
    raise!(
        vm,
        TYPE_ERROR,
        "Can't instantiate abstract class {class} without an implementation for abstract method{s} '{}'",
        vm.str(&list)?
    )
}

/// `object`'s setters would go behind the back of a built-in type that has its own.
fn write(vm: &Vm, this: &Value, special: Special, name: &Value, value: Option<&Value>) -> Result<()> {
    if !this.class().builtin.inherits(special, &OBJECT) {
        raise!(vm, TYPE_ERROR, "can't apply this {} to {} object", special.name().text(), this.type_name());
    }
    write_plain_attribute(vm, this, attribute_name(vm, name)?, value)
}

#[inline(always)]
pub fn attribute_name<'a>(vm: &Vm, name: &'a Value) -> Result<&'a Ref<Str>> {
    name.downcast().ok_or_else(|| {
        crate::error!(vm, TYPE_ERROR, "attribute name must be string, not '{}'", name.type_name())
    })
}

/// Adds the names in `holder.__dict__` to `found`, if it has one.
pub(crate) fn gather_names(vm: &Vm, holder: &Value, found: &Dict) -> Result<()> {
    let Some(namespace) = vm.try_get_attr(holder, &names::__dict__)?.filter(Value::is_iterable) else {
        return Ok(());
    };
    vm.iterate(&namespace)?.try_for_each(|name| found.set(vm, &name?, Value::NONE))
}

#[methods(METHODS for OBJECT)]
impl Plain {
    fn __new__(class: &Ref<Type>, vm: &Vm, args: Args) -> Result<Ref<Self>> {
        if !args.is_empty() && !class.inherits(Special::New, &OBJECT) {
            raise!(vm, TYPE_ERROR, "object.__new__() takes exactly one argument (the type to instantiate)");
        } else if !args.is_empty() && class.inherits(Special::Init, &OBJECT) {
            raise!(vm, TYPE_ERROR, "{class}() takes no arguments");
        } else if class.has(Flags::ABSTRACT) {
            refuse_abstract(vm, class)?;
        } else if !class.builtin.is(&OBJECT) {
            return Err(class.foreign_layout(vm, "object"));
        }
        vm.alloc_instance(class, Self)
    }

    fn __init__(this: &Value, vm: &Vm, args: Args) -> Result<()> {
        let class = this.class();
        if !args.is_empty() && !class.inherits(Special::Init, &OBJECT) {
            raise!(
                vm,
                TYPE_ERROR,
                "object.__init__() takes exactly one argument (the instance to initialize)"
            );
        } else if !args.is_empty() && class.inherits(Special::New, &OBJECT) {
            raise!(
                vm,
                TYPE_ERROR,
                "{class}.__init__() takes exactly one argument (the instance to initialize)"
            );
        }
        Ok(())
    }

    /// Runs when a class is derived. This one does nothing.
    #[classmethod]
    fn __init_subclass__(class: &Ref<Type>, vm: &Vm, args: Args) -> Result<()> {
        if !args.names().is_empty() {
            raise!(
                vm,
                TYPE_ERROR,
                "{}.__init_subclass__() takes no keyword arguments",
                class.qualified_name(vm)?
            );
        } else if !args.is_empty() {
            raise!(
                vm,
                TYPE_ERROR,
                "{}.__init_subclass__() takes no arguments ({} given)",
                class.qualified_name(vm)?,
                args.values().len()
            );
        }
        Ok(())
    }

    /// Lets an abstract base class decide `issubclass`. This one leaves it undecided.
    #[classmethod]
    fn __subclasshook__(_: &Value, _subclass: &Value) -> Value {
        Value::NOT_IMPLEMENTED
    }

    fn __repr__(this: &Value, vm: &Vm) -> String {
        format!("<{} object at {:#x}>", this.class().full_name(vm, false), vm.id(this))
    }

    fn __str__(this: &Value, vm: &Vm) -> Result<Value> {
        vm.invoke(&this.special(Special::Repr).unwrap_or_default(), [this])
    }

    fn __format__(this: &Value, vm: &Vm, spec: &Ref<Str>) -> Result<Ref<Str>> {
        if !spec.text().is_empty() {
            raise!(vm, TYPE_ERROR, "unsupported format string passed to {}.__format__", this.type_name());
        }
        vm.str(this)
    }

    fn __hash__(this: &Value, vm: &Vm) -> i64 {
        vm.identity_hash(this)
    }

    fn __eq__(this: &Value, other: &Value) -> Value {
        if this.is(other) { Value::TRUE } else { Value::NOT_IMPLEMENTED }
    }

    fn __ne__(this: &Value, vm: &Vm, other: &Value) -> Result<Value> {
        let equal =
            vm.invoke(&this.special(Special::comparison(CompareOp::Eq)).unwrap_or_default(), [this, other])?;
        if equal.is_not_implemented() { Ok(equal) } else { Ok((!vm.truth(&equal)?).into()) }
    }

    #[name("__lt__")]
    #[name("__le__")]
    #[name("__gt__")]
    #[name("__ge__")]
    fn unordered(_: &Value, _other: &Value) -> Value {
        Value::NOT_IMPLEMENTED
    }

    fn __getattribute__(this: &Value, vm: &Vm, name: &Value) -> Result<Value> {
        let name = &vm.intern_str(attribute_name(vm, name)?)?;
        plain_attribute(vm, this, name)?.ok_or_else(|| no_attribute(vm, this, name))
    }

    fn __setattr__(this: &Value, vm: &Vm, name: &Value, value: &Value) -> Result<()> {
        write(vm, this, Special::SetAttr, name, Some(value))
    }

    fn __delattr__(this: &Value, vm: &Vm, name: &Value) -> Result<()> {
        write(vm, this, Special::DelAttr, name, None)
    }

    /// The names of the object's attributes and of its class's.
    fn __dir__(this: &Value, vm: &Vm) -> Result<Buf<Value>> {
        let found = Dict::new(vm)?;
        gather_names(vm, this, &found)?;
        if let Some(class) =
            vm.try_get_attr(this, &names::__class__)?.and_then(|class| class.into_ref::<Type>().ok())
        {
            class.ancestry().try_for_each(|ancestor| gather_names(vm, ancestor.as_value(), &found))?;
        }
        vm.collect(found.as_value())
    }

    /// The bytes that the object itself takes.
    fn __sizeof__(this: &Value) -> usize {
        this.allocated_size()
    }

    /// The attributes that pickling and copying keep.
    fn __getstate__(this: &Value, vm: &Vm) -> Result<Value> {
        super::reduce::state(vm, this)
    }

    /// How to rebuild the object, for pickling and copying.
    fn __reduce__(this: &Value, vm: &Vm) -> Result<Value> {
        super::reduce::reduce(vm, this, 0)
    }

    /// How to rebuild the object under the given pickle protocol.
    fn __reduce_ex__(this: &Value, vm: &Vm, protocol: i64) -> Result<Value> {
        let own = this.class().lookup(vm, &names::__reduce__).zip(OBJECT.lookup(vm, &names::__reduce__));
        if own.is_some_and(|(own, default)| !own.is(&default)) {
            return vm.call_method(this, "__reduce__", []);
        }
        super::reduce::reduce(vm, this, protocol)
    }

    #[getter]
    fn __doc__(this: &Value, vm: &Vm) -> Result<Value> {
        let of_type = || Some(this.class().builtin.doc).filter(|doc| !doc.is_empty()).into_value(vm);
        this.own_attribute(vm, &names::__doc__).map_or_else(of_type, Ok)
    }

    #[setter]
    fn set___doc__(this: &Value, vm: &Vm, doc: &Value) -> Result<()> {
        if !this.set_own_attribute(vm, &names::__doc__, doc.clone())? {
            raise!(vm, ATTRIBUTE_ERROR, "'{}' object attribute '__doc__' is read-only", this.type_name());
        }
        Ok(())
    }

    #[getter]
    fn __class__(this: &Value) -> Ref<Type> {
        this.class()
    }

    #[setter]
    fn set___class__(this: &Value, vm: &Vm, value: Option<&Value>) -> Result<()> {
        let Some(value) = value else { raise!(vm, TYPE_ERROR, "can't delete __class__ attribute") };
        let Some(new) = value.downcast::<Type>() else {
            raise!(vm, TYPE_ERROR, "__class__ must be set to a class, not '{}' object", value.type_name());
        };
        let old = this.class();
        let is_fixed = |class: &Type| class.is_builtin() || class.has(Flags::SEALED);
        if (is_fixed(&old) || is_fixed(new)) && !(old.is_subtype(&MODULE) && new.is_subtype(&MODULE)) {
            raise!(
                vm,
                TYPE_ERROR,
                "__class__ assignment only supported for mutable types or ModuleType subclasses"
            );
        }
        if !assign_class(vm, this, new)? {
            raise!(vm, TYPE_ERROR, "__class__ assignment: '{new}' object layout differs from '{old}'");
        }
        Ok(())
    }
}

struct Namespace;

#[methods(
    INSTANCE_DICT for OBJECT, FUNCTION_DICT for FUNCTION, CLASSMETHOD_DICT for CLASSMETHOD, STATICMETHOD_DICT for STATICMETHOD,
)]
impl Namespace {
    #[getter]
    fn __dict__(this: &Value, vm: &Vm) -> Result<Value> {
        if let Some(class) = this.downcast::<Type>() {
            return Type::__dict__(class, vm);
        }
        this.instance_dict(vm)?.map(Value::from).ok_or_else(|| no_attribute(vm, this, &names::__dict__))
    }

    #[setter]
    fn set___dict__(this: &Value, vm: &Vm, value: Option<&Value>) -> Result<()> {
        if this.downcast::<Type>().is_some() || this.is_a(&MODULE) {
            raise!(
                vm,
                ATTRIBUTE_ERROR,
                "attribute '__dict__' of '{}' objects is not writable",
                this.type_name()
            );
        }
        let dict = match value.map(|value| value.downcast::<Dict>().ok_or(value)) {
            Some(Ok(dict)) => dict.clone(),
            Some(Err(other)) => {
                raise!(vm, TYPE_ERROR, "__dict__ must be set to a dictionary, not a '{}'", other.type_name())
            }
            None if this.class().is_builtin() => raise!(vm, TYPE_ERROR, "cannot delete __dict__"),
            None => Dict::new(vm)?,
        };
        if this.set_instance_dict(dict) { Ok(()) } else { Err(no_attribute(vm, this, &names::__dict__)) }
    }
}

struct WeakReferences;

#[methods(INSTANCE_WEAKREF for OBJECT)]
impl WeakReferences {
    #[getter]
    fn __weakref__(this: &Value, vm: &Vm) -> Option<Value> {
        crate::WeakReference::all_to(vm, this).into_iter().next()
    }
}
