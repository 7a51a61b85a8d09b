//! What `bool` does differently from `int`.

use super::{BOOL, Integer, arithmetic};
use crate::exceptions::DEPRECATION_WARNING;
use crate::{Ref, Result, Type, Value, Vm, methods, report};

struct Bool;

/// Gives a `bool` if both operands are.
fn logical(
    vm: &Vm,
    left: &Value,
    right: &Value,
    operator: fn(&Vm, Integer, Integer) -> Result<Value>,
) -> Result<Value> {
    let Some((first, second)) = left.as_integer().zip(right.as_integer()) else {
        return Ok(Value::NOT_IMPLEMENTED);
    };
    let result = operator(vm, first, second)?;
    Ok(if left.as_bool().and(right.as_bool()).is_some() {
        (result.as_small_int() == Some(1)).into()
    } else {
        result
    })
}

#[methods(METHODS for BOOL)]
impl Bool {
    #[signature("(cls, object=False, /)")]
    fn __new__(_: &Ref<Type>, object: bool) -> bool {
        object
    }

    fn __repr__(this: Integer) -> &'static str {
        if this.is_zero() { "False" } else { "True" }
    }

    #[name("__and__")]
    #[name("__rand__")]
    fn and(this: &Value, vm: &Vm, value: &Value) -> Result<Value> {
        logical(vm, this, value, arithmetic::and)
    }

    #[name("__or__")]
    #[name("__ror__")]
    fn or(this: &Value, vm: &Vm, value: &Value) -> Result<Value> {
        logical(vm, this, value, arithmetic::or)
    }

    #[name("__xor__")]
    #[name("__rxor__")]
    fn xor(this: &Value, vm: &Vm, value: &Value) -> Result<Value> {
        logical(vm, this, value, arithmetic::xor)
    }

    fn __invert__(this: Integer, vm: &Vm) -> Result<i64> {
        report::warn(
            vm,
            &DEPRECATION_WARNING,
            "Bitwise inversion '~' on bool is deprecated and will be removed in Python 3.16. This returns the \
             bitwise inversion of the underlying int object and is usually not what you expect from negating a \
             bool. Use the 'not' operator for boolean negation or ~int(x) if you really want the bitwise \
             inversion of the underlying int.",
        )?;
        Ok(!this.clamped())
    }
}
