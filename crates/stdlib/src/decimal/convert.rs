//! Python's values as numbers.

use std::borrow::Cow;
use std::ops::Deref;

use vm_runtime::types::numbers::float::Float;
use vm_runtime::{Buf, FromValue, List, Result, Str, Tuple, Value, Vm, raise};

use super::context::word;
use super::natural::Natural;
use super::number::{Kind, Number, VAST_EXPONENT};

/// What stands in place of the exponent in the tuple of a number that is not finite.
pub const KIND_LETTERS: [(&str, Kind); 3] =
    [("F", Kind::Infinite), ("n", Kind::Quiet), ("N", Kind::Signaling)];

/// A `Decimal` or an `int`. Anything else raises if `IS_STRICT`, and otherwise leaves an operator unimplemented.
pub struct Operand<'a, const IS_STRICT: bool = true>(pub Cow<'a, Number>);

impl<'a, const IS_STRICT: bool> FromValue<'a> for Operand<'a, IS_STRICT> {
    const EXPECTED: &'static str = "Decimal or int";

    #[inline(always)]
    fn from_value(vm: &Vm, value: &'a Value) -> Result<Option<Self>> {
        match value.downcast::<Number>() {
            Some(number) => Ok(Some(Self(Cow::Borrowed(number)))),
            None if IS_STRICT || value.as_integer().is_some() => {
                Ok(Some(Self(Cow::Owned(exact(vm, value)?))))
            }
            None => Ok(None),
        }
    }
}

impl<const IS_STRICT: bool> Deref for Operand<'_, IS_STRICT> {
    type Target = Number;

    #[inline(always)]
    fn deref(&self) -> &Number {
        &self.0
    }
}

/// The value of a `Decimal` or an `int`.
#[inline(never)]
pub fn exact(vm: &Vm, value: &Value) -> Result<Number> {
    match (value.as_integer(), value.downcast::<Number>()) {
        (Some(integer), _) => Number::of_integer(vm, integer),
        (_, Some(number)) => Ok(Number::clone(number)),
        _ => raise!(vm, TYPE_ERROR, "conversion from {} to Decimal is not supported", value.type_name()),
    }
}

pub fn as_float(value: &Value) -> Option<f64> {
    value.as_float().or_else(|| value.downcast::<Float>().map(|float| (**float).0))
}

/// The value of a `float` or an `int`.
pub fn real(vm: &Vm, value: &Value) -> Result<Number> {
    match (as_float(value), value.as_integer()) {
        (Some(float), _) => Number::of_float(vm, float),
        (_, Some(integer)) => Number::of_integer(vm, integer),
        _ => raise!(vm, TYPE_ERROR, "argument must be int or float"),
    }
}

pub fn is_sequence(value: &Value) -> bool {
    value.downcast::<Tuple>().is_some() || value.downcast::<List>().is_some()
}

/// The number with this sign, these digits and this exponent.
pub fn from_sequence(vm: &Vm, value: &Value) -> Result<Number> {
    let [sign, digits, exponent] = &*vm.collect(value)? else {
        raise!(vm, VALUE_ERROR, "argument must be a sequence of length 3");
    };
    let Some(sign @ (0 | 1)) = sign.as_i64() else {
        raise!(vm, VALUE_ERROR, "sign must be an integer with the value 0 or 1");
    };
    let (kind, exponent) = match exponent.downcast::<Str>() {
        Some(text) => match KIND_LETTERS.iter().find(|(letter, _)| text.text() == *letter) {
            Some(&(_, kind)) => (kind, 0),
            None => raise!(vm, VALUE_ERROR, "string argument in the third position must be 'F', 'n' or 'N'"),
        },
        None if exponent.as_integer().is_none() => raise!(vm, VALUE_ERROR, "exponent must be an integer"),
        None => (Kind::Finite, word(vm, exponent)?.clamp(-VAST_EXPONENT, VAST_EXPONENT)),
    };
    let items = if is_sequence(digits) { Some(vm.collect(digits)?) } else { None };
    let Some(items) = items.filter(|items| items.iter().all(|item| matches!(item.as_i64(), Some(0..=9))))
    else {
        raise!(vm, VALUE_ERROR, "coefficient must be a tuple of digits");
    };
    let digits = Buf::collect(vm, items.iter().filter_map(Value::as_i64).map(|digit| b'0' + digit as u8))?;
    let coefficient =
        if kind == Kind::Infinite { Natural::ZERO } else { Natural::from_digits(vm, &digits, &[])? };
    Ok(Number { coefficient, exponent, is_negative: sign == 1, kind })
}
