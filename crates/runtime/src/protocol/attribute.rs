//! Reading, writing and deleting attributes, and the descriptor rules behind them.

use crate::exceptions::ATTRIBUTE_ERROR;
use crate::protocol::call::invoke_slot;
use crate::types::callables::descriptor::MemberDescriptor;
use crate::types::callables::method::Method;
use crate::types::support::module::{MODULE, module_fallback};
use crate::types::support::object::OBJECT;
use crate::types::support::ty::TYPE;
use crate::{
    Args, Error, Flags, Kind, Native, Ref, Result, Role, Special, Str, Type, Value, Vm, error, names, raise,
};

/// Turns an `AttributeError` into `None`.
fn found(result: Result<Value>) -> Result<Option<Value>> {
    match result {
        Err(error) if error.matches(&ATTRIBUTE_ERROR) => Ok(None),
        other => other.map(Some),
    }
}

impl Vm {
    /// `object.name`, for a name written in Rust.
    pub fn attr(&self, object: &Value, name: &str) -> Result<Value> {
        self.get_attr(object, &self.intern(name)?)
    }

    /// Like `attr`, with `None` in place of an `AttributeError`.
    pub fn try_attr(&self, object: &Value, name: &str) -> Result<Option<Value>> {
        self.try_get_attr(object, &self.intern(name)?)
    }

    pub fn get_attr(&self, object: &Value, name: &Ref<Str>) -> Result<Value> {
        match find_attr(self, object, name) {
            Ok(Some(value)) => Ok(value),
            Ok(None) => Err(no_attribute(self, object, name)),
            Err(error) => Err(name_the_attribute(self, error, object, name)),
        }
    }

    /// Like `get_attr`, with `None` in place of an `AttributeError`.
    pub fn try_get_attr(&self, object: &Value, name: &Ref<Str>) -> Result<Option<Value>> {
        find_attr(self, object, name).transpose().map_or(Ok(None), found)
    }

    /// `hasattr`, which binds no method.
    pub fn has_attr(&self, object: &Value, name: &Ref<Str>) -> Result<bool> {
        if !object.has_no_attribute_hooks() || !name.is_interned() {
            return Ok(self.try_get_attr(object, name)?.is_some());
        }
        match object.class().lookup(self, name) {
            None => Ok(object.own_attribute(self, name).is_some()),
            Some(inherited)
                if inherited.is_plain_method() || !inherited.class().has_special(Special::Get) =>
            {
                Ok(true)
            }
            Some(_) => Ok(self.try_get_attr(object, name)?.is_some()),
        }
    }

    /// What `attribute`, found in `owner`, becomes when read through `instance` or the class itself.
    pub fn bind(&self, attribute: &Value, instance: Option<&Value>, owner: &Ref<Type>) -> Result<Value> {
        if let Some(native) = attribute.downcast::<Native>() {
            return match (native.role, instance) {
                (Role::ClassMethod, _) => Method::bind(self, attribute, owner.as_value()),
                (Role::Method, Some(instance)) => Method::bind(self, attribute, instance),
                (Role::Property(_), Some(instance)) => {
                    self.check_stack("")?;
                    native.call(self, Args::new(std::slice::from_ref(instance)))
                }
                _ => Ok(attribute.clone()),
            };
        }
        if attribute.kind() == Kind::FUNCTION {
            return instance
                .map_or_else(|| Ok(attribute.clone()), |instance| Method::bind(self, attribute, instance));
        }
        if let (Some(member), Some(instance)) = (attribute.downcast::<MemberDescriptor>(), instance)
            && let Some(value) = member.read(self, instance)?
        {
            return Ok(value);
        }
        match attribute.special(Special::Get) {
            Some(get) => {
                let none = Value::NONE;
                let args = [attribute, instance.unwrap_or(&none), owner.as_value()];
                self.check_stack("")?;
                invoke_slot(self, &get, args).unwrap_or_else(|| self.call(&get, args))
            }
            None => Ok(attribute.clone()),
        }
    }

    pub fn set_attr(&self, object: &Value, name: &Ref<Str>, value: &Value) -> Result<()> {
        let class = object.class();
        if class.inherits(Special::SetAttr, &OBJECT) {
            return write_plain_attribute(self, object, name, Some(value));
        }
        self.invoke(&class.special(Special::SetAttr).unwrap_or_default(), [object, name.as_value(), value])
            .map(drop)
    }

    pub fn del_attr(&self, object: &Value, name: &Ref<Str>) -> Result<()> {
        self.invoke(&object.special(Special::DelAttr).unwrap_or_default(), [object, name.as_value()])
            .map(drop)
    }
}

/// `get_attr`, where it is known to come down to this descriptor.
#[inline]
pub(crate) fn read_through(vm: &Vm, descriptor: &Value, object: &Value, name: &Ref<Str>) -> Result<Value> {
    vm.bind(descriptor, Some(object), &object.class())
        .map_err(|error| name_the_attribute(vm, error, object, name))
}

impl Value {
    /// Whether `object.__getattribute__` has the last word. A module may have a `__getattr__` among its names.
    #[inline(always)]
    fn has_no_attribute_hooks(&self) -> bool {
        self.inherits(Special::GetAttribute, &OBJECT)
            && self.inherits(Special::GetAttr, &OBJECT)
            && !std::ptr::eq(self.builtin_base(), &MODULE)
    }
}

/// Gives `None` when the standard rules find nothing, which spares making the exception.
#[inline(always)]
fn find_attr(vm: &Vm, object: &Value, name: &Ref<Str>) -> Result<Option<Value>> {
    if object.has_no_attribute_hooks() && name.is_interned() {
        plain_attribute(vm, object, name)
    } else {
        find_by_hooks(vm, object, name)
    }
}

#[inline(never)]
fn find_by_hooks(vm: &Vm, object: &Value, name: &Ref<Str>) -> Result<Option<Value>> {
    let class = object.class();
    let first = if class.reads_plainly() {
        plain_attribute(vm, object, &vm.intern_str(name)?)
    } else if let Some(subject) =
        object.downcast::<Type>().filter(|_| class.inherits(Special::GetAttribute, &TYPE))
    {
        type_attribute(vm, subject, &vm.intern_str(name)?)
    } else {
        vm.invoke(&class.special(Special::GetAttribute).unwrap_or_default(), [object, name.as_value()])
            .map(Some)
    };
    match (&first, class.special(Special::GetAttr)) {
        (Ok(None), Some(fallback)) => vm.invoke(&fallback, [object, name.as_value()]).map(Some),
        (Err(error), Some(fallback)) if error.matches(&ATTRIBUTE_ERROR) => {
            vm.invoke(&fallback, [object, name.as_value()]).map(Some)
        }
        (Ok(None), None) => module_fallback(vm, object, name),
        _ => first,
    }
}

/// `object.__getattribute__`, for an interned name.
#[inline]
pub fn plain_attribute(vm: &Vm, object: &Value, name: &Ref<Str>) -> Result<Option<Value>> {
    let class = object.class();
    let inherited = class.lookup(vm, name);
    if !inherited.as_ref().is_some_and(overrides_reads)
        && let Some(own) = object.own_attribute(vm, name)
    {
        return Ok(Some(own));
    }
    inherited.map(|inherited| vm.bind(&inherited, Some(object), &class)).transpose()
}

/// `type.__getattribute__`, for an interned name.
pub(crate) fn type_attribute(vm: &Vm, class: &Ref<Type>, name: &Ref<Str>) -> Result<Option<Value>> {
    let metaclass = class.as_value().class();
    let inherited = metaclass.lookup(vm, name);
    if !inherited.as_ref().is_some_and(overrides_reads)
        && let Some(own) = class.lookup(vm, name)
    {
        return vm.bind(&own, None, class).map(Some);
    }
    inherited.map(|inherited| vm.bind(&inherited, Some(class.as_value()), &metaclass)).transpose()
}

/// `object.__setattr__` or, given `None`, `object.__delattr__`.
pub fn write_plain_attribute(vm: &Vm, object: &Value, name: &Ref<Str>, value: Option<&Value>) -> Result<()> {
    let (class, name) = (object.class(), &vm.intern_str(name)?);
    let inherited = class.lookup(vm, name);
    if let Some(descriptor) = inherited.as_ref().filter(|it| it.is_data_descriptor()) {
        return write_through(vm, descriptor, object, value);
    }
    let done = match value {
        Some(value) => object.set_own_attribute(vm, name, value.clone())?,
        None => object.delete_own_attribute(vm, name)?,
    };
    let error = if done {
        return Ok(());
    } else if class.has(Flags::DICT) || inherited.is_none() && !class.inherits(Special::SetAttr, &OBJECT) {
        error!(vm, ATTRIBUTE_ERROR, "'{class}' object has no attribute '{name}'")
    } else if inherited.is_some() {
        error!(vm, ATTRIBUTE_ERROR, "'{class}' object attribute '{name}' is read-only")
    } else {
        error!(
            vm,
            ATTRIBUTE_ERROR,
            "'{class}' object has no attribute '{name}' and no __dict__ for setting new attributes"
        )
    };
    Err(name_the_attribute(vm, error, object, name))
}

/// Calls a data descriptor's `__set__` or, given `None`, its `__delete__`.
pub(crate) fn write_through(
    vm: &Vm,
    descriptor: &Value,
    object: &Value,
    value: Option<&Value>,
) -> Result<()> {
    let special = if value.is_some() { Special::Set } else { Special::Delete };
    let Some(method) = descriptor.special(special) else {
        raise!(vm, ATTRIBUTE_ERROR, "{}", special.name().text());
    };
    match value {
        Some(value) => vm.invoke(&method, [descriptor, object, value]).map(drop),
        None => vm.invoke(&method, [descriptor, object]).map(drop),
    }
}

#[cold]
pub fn no_attribute(vm: &Vm, object: &Value, name: &Ref<Str>) -> Error {
    let error = match object.downcast::<Type>() {
        Some(class) => error!(vm, ATTRIBUTE_ERROR, "type object '{class}' has no attribute '{name}'"),
        None => match object.downcast::<crate::Module>() {
            Some(module) => module.no_attribute(vm, name),
            None => {
                error!(vm, ATTRIBUTE_ERROR, "'{}' object has no attribute '{name}'", object.type_name())
            }
        },
    };
    name_the_attribute(vm, error, object, name)
}

/// Whether a class attribute wins over an instance's own.
#[inline(always)]
fn overrides_reads(attribute: &Value) -> bool {
    attribute.is_data_descriptor() && attribute.class().has_special(Special::Get)
}

/// Fills in an `AttributeError`'s `name` and `obj`.
pub(crate) fn name_the_attribute(vm: &Vm, error: Error, object: &Value, name: &Ref<Str>) -> Error {
    if let Some(exception) = error.exception().filter(|_| error.matches(&ATTRIBUTE_ERROR))
        && exception.detail(&names::name).is_none()
    {
        _ = exception.set_detail(vm, &names::name, name.to_value());
        _ = exception.set_detail(vm, &names::obj, object.clone());
    }
    error
}
