//! Turning values into integers and floats, as `__index__` and `__float__` allow.

use crate::exceptions::DEPRECATION_WARNING;
use crate::types::numbers::float::FLOAT;
use crate::types::numbers::int::{INT, Int};
use crate::{FromValue, Result, Special, Value, Vm, raise, report};

/// A parameter that is a position, such as `start`: anything out of range is the nearest `i64`.
#[derive(Clone, Copy)]
pub struct ClampedIndex(pub i64);

impl FromValue<'_> for ClampedIndex {
    const EXPECTED: &'static str = "int";

    #[inline]
    fn from_value(vm: &Vm, value: &Value) -> Result<Option<Self>> {
        if let Some(small) = value.as_small_int() {
            return Ok(Some(Self(small)));
        } else if !value.class().has_special(Special::Index) {
            raise!(vm, TYPE_ERROR, "slice indices must be integers or None or have an __index__ method");
        }
        vm.clamped_index(value).map(|index| Some(Self(index)))
    }
}

impl Vm {
    /// `operator.index(value)`: always an exact `int`.
    #[inline]
    pub fn index(&self, value: &Value) -> Result<Value> {
        if value.is_exactly(&INT) { Ok(value.clone()) } else { index_of_object(self, value) }
    }

    #[inline]
    pub fn to_i64(&self, value: &Value) -> Result<i64> {
        if let Some(small) = value.as_small_int() {
            return Ok(small);
        }
        match self.index(value)?.as_i64() {
            Some(number) => Ok(number),
            None => raise!(self, OVERFLOW_ERROR, "Python int too large to convert to C ssize_t"),
        }
    }

    /// Like `to_i64`, but gives the nearest `i64` in place of an `OverflowError`.
    #[inline]
    pub fn clamped_index(&self, value: &Value) -> Result<i64> {
        if let Some(small) = value.as_small_int() {
            return Ok(small);
        }
        let number = self.index(value)?;
        let is_negative = number.downcast::<Int>().is_some_and(|big| *big.get() < dashu_int::IBig::ZERO);
        Ok(number.as_i64().unwrap_or(if is_negative { i64::MIN } else { i64::MAX }))
    }

    /// A real number as a float. Text is not parsed.
    #[inline]
    pub fn to_f64(&self, value: &Value) -> Result<f64> {
        match (value.as_float(), value.as_small_int()) {
            (Some(float), _) => Ok(float),
            (_, Some(small)) => Ok(small as f64),
            _ => float_of_object(self, value),
        }
    }
}

fn index_of_object(vm: &Vm, value: &Value) -> Result<Value> {
    if let Some(truth) = value.as_bool() {
        return Ok(Value::from_i32(truth.into()));
    } else if let Some(derived) = value.downcast::<Int>() {
        return vm.big_int(derived.get().clone());
    }
    let Some(method) = value.special(Special::Index) else {
        raise!(vm, TYPE_ERROR, "'{}' object cannot be interpreted as an integer", value.type_name());
    };
    let result = vm.invoke(&method, [value])?;
    check_conversion(vm, &result, &INT, "__index__")?;
    vm.index(&result)
}

/// Checks that a method such as `__int__` returned an `expected`; a subclass is deprecated.
pub fn check_conversion(
    vm: &Vm,
    result: &Value,
    expected: &'static crate::Builtin,
    method: &str,
) -> Result<()> {
    if result.is_exactly(expected) {
        return Ok(());
    }
    let name = expected.name;
    let complaint = format!("{method} returned non-{name} (type {})", result.type_name());
    if !result.is_a(expected) {
        raise!(vm, TYPE_ERROR, "{complaint}");
    }
    let advice = format!(
        "The ability to return an instance of a strict subclass of {name} is deprecated, \
         and may be removed in a future version of Python."
    );
    report::warn(vm, &DEPRECATION_WARNING, &format!("{complaint}.  {advice}"))
}

fn float_of_object(vm: &Vm, value: &Value) -> Result<f64> {
    let class = value.class();
    if let Some(method) = class.special(Special::Float) {
        let result = vm.invoke(&method, [value])?;
        if !result.is_exactly(&FLOAT) {
            check_conversion(vm, &result, &FLOAT, &format!("{class}.__float__"))?;
        }
        vm.to_f64(&result)
    } else if class.has_special(Special::Index) && !value.is_exactly(&INT) {
        vm.to_f64(&vm.index(value)?)
    } else {
        raise!(vm, TYPE_ERROR, "must be real number, not {class}")
    }
}
