//! The types of `None`, `NotImplemented` and `...`.

use super::object::Plain;
use crate::{Ref, Result, Type, Value, Vm, builtin_type, methods, raise};

builtin_type! {
    /// The type of the None singleton.
    NONE_TYPE: Plain = "NoneType", members(NONE_METHODS, NONE_COMMON);
    /// The type of the NotImplemented singleton.
    NOT_IMPLEMENTED_TYPE: Plain = "NotImplementedType", members(NOT_IMPLEMENTED_METHODS, NOT_IMPLEMENTED_COMMON);
    /// The type of the Ellipsis singleton.
    ELLIPSIS_TYPE: Plain = "ellipsis", members(ELLIPSIS_COMMON);
}

struct Singleton;

#[methods(NONE_COMMON for NONE_TYPE, NOT_IMPLEMENTED_COMMON for NOT_IMPLEMENTED_TYPE, ELLIPSIS_COMMON for ELLIPSIS_TYPE)]
impl Singleton {
    fn __new__(class: &Ref<Type>) -> Option<Value> {
        [Value::NOT_IMPLEMENTED, Value::ELLIPSIS].into_iter().find(|singleton| singleton.class().is(class))
    }

    #[name("__repr__")]
    #[name("__reduce__")]
    fn name(this: &Value) -> &'static str {
        match this {
            _ if this.is_none() => "None",
            _ if this.is_not_implemented() => "NotImplemented",
            _ => "Ellipsis",
        }
    }
}

struct NoneType;

#[methods(NONE_METHODS for NONE_TYPE)]
impl NoneType {
    fn __bool__(_: &Value) -> bool {
        false
    }

    /// A constant, so that sets holding None iterate alike on every run.
    fn __hash__(_: &Value) -> i64 {
        0xFCA8_6420
    }
}

struct NotImplementedType;

#[methods(NOT_IMPLEMENTED_METHODS for NOT_IMPLEMENTED_TYPE)]
impl NotImplementedType {
    fn __bool__(_: &Value, vm: &Vm) -> Result<bool> {
        raise!(vm, TYPE_ERROR, "NotImplemented should not be used in a boolean context")
    }
}
