//! Bound methods.

use super::native::{BUILTIN_FUNCTION, METHOD_WRAPPER};
use crate::protocol::attribute::plain_attribute;
use crate::{
    Args, Native, Payload, Ref, Result, Str, Tag, Trace, Type, Value, Vm, builtin_type, format_str, methods,
    names, raise,
};

builtin_type! {
    /// A function bound to its first argument.
    METHOD: Method = "method", flags(WEAKREF), members(METHODS, IDENTITY);
}

#[derive(Trace)]
pub struct Method {
    pub function: Value,
    pub receiver: Value,
}

impl Payload for Method {
    const NAME: &'static str = "method";
    const TAG: Tag<Self> = Tag::METHOD;
}

impl Method {
    pub fn bind(vm: &Vm, function: &Value, receiver: &Value) -> Result<Value> {
        let class = match function.downcast::<Native>() {
            Some(native) if native.special.is_some() => &METHOD_WRAPPER,
            Some(_) => &BUILTIN_FUNCTION,
            None => &METHOD,
        };
        vm.alloc_with(class, || Self { function: function.clone(), receiver: receiver.clone() })
            .map(Into::into)
    }

    /// A `method`, whatever kind of callable `function` is.
    pub fn wrap(vm: &Vm, function: &Value, receiver: &Value) -> Result<Value> {
        vm.alloc_with(&METHOD, || Self { function: function.clone(), receiver: receiver.clone() })
            .map(Into::into)
    }
}

#[methods(METHODS for METHOD)]
impl Method {
    fn __new__(_: &Ref<Type>, vm: &Vm, function: &Value, receiver: &Value) -> Result<Value> {
        if !function.is_callable() {
            raise!(vm, TYPE_ERROR, "first argument must be callable");
        } else if receiver.is_none() {
            raise!(vm, TYPE_ERROR, "instance must not be None");
        }
        Self::wrap(vm, function, receiver)
    }

    #[getter]
    fn __func__(&self) -> &Value {
        &self.function
    }

    #[getter]
    fn __self__(&self) -> &Value {
        &self.receiver
    }

    #[getter]
    fn __doc__(&self, vm: &Vm) -> Result<Value> {
        vm.get_attr(&self.function, &names::__doc__)
    }

    /// It is bound already.
    fn __get__<'a>(this: &'a Value, _instance: &Value, _owner: Option<&Value>) -> &'a Value {
        this
    }

    fn __getattribute__(this: &Ref<Self>, vm: &Vm, name: &Ref<Str>) -> Result<Value> {
        plain_attribute(vm, this.as_value(), &vm.intern_str(name)?)?
            .map_or_else(|| vm.get_attr(&this.function, name), Ok)
    }

    fn __repr__(&self, vm: &Vm) -> Result<Ref<Str>> {
        let name = match vm.try_get_attr(&self.function, &names::__qualname__)? {
            Some(name) => Some(name),
            None => vm.try_get_attr(&self.function, &names::__name__)?,
        };
        let name = name.and_then(|name| name.into_ref::<Str>().ok()).unwrap_or_else(|| Str::latin1(b'?'));
        format_str!(vm, "<bound method {name} of {}>", vm.repr(&self.receiver)?)
    }

    fn __reduce__(&self, vm: &Vm) -> Result<(Value, (&Value, Value))> {
        Ok((vm.builtin("getattr")?, (&self.receiver, vm.get_attr(&self.function, &names::__name__)?)))
    }
}

/// What bound methods of every kind, and native functions, have in common.
struct Bound;

#[methods(IDENTITY for METHOD, FUNCTION_IDENTITY for BUILTIN_FUNCTION, WRAPPER_IDENTITY for METHOD_WRAPPER)]
impl Bound {
    fn __call__(this: &Value, vm: &Vm, args: Args) -> Result<Value> {
        vm.call_with(this, args)
    }

    fn __eq__(this: &Value, vm: &Vm, other: &Value) -> Result<Value> {
        let (Some(left), Some(right)) = (this.downcast::<Method>(), other.downcast::<Method>()) else {
            return Ok(if this.is(other) { Value::TRUE } else { Value::NOT_IMPLEMENTED });
        };
        Ok((left.receiver.is(&right.receiver) && vm.equal(&left.function, &right.function)?).into())
    }

    fn __hash__(this: &Value, vm: &Vm) -> Result<i64> {
        match this.downcast::<Method>() {
            Some(method) => Ok((vm.identity_hash(&method.receiver) << 2 ^ vm.hash(&method.function)?) >> 2),
            None => Ok(vm.identity_hash(this)),
        }
    }
}
