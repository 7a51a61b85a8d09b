//! The built-in functions on numbers, and `format`.

use crate::protocol::operator::modular_power;
use crate::types::numbers::int::with_index;
use crate::{BinaryOp, Ref, Result, Special, Str, Value, Vm, error, methods, names, raise};

struct Functions;

#[methods(FUNCTIONS for "builtins")]
impl Functions {
    /// The magnitude of a number.
    fn abs(vm: &Vm, x: &Value) -> Result<Value> {
        if let Some(small) = x.as_small_int() {
            return vm.int(small.abs());
        } else if x.raw().is_float() {
            return vm.float(x.raw().float_value().abs());
        }
        match x.special(Special::Abs) {
            Some(method) => vm.invoke(&method, [x]),
            None => raise!(vm, TYPE_ERROR, "bad operand type for abs(): '{}'", x.type_name()),
        }
    }

    /// An integer in binary, after `0b`.
    fn bin(vm: &Vm, number: &Value) -> Result<Ref<Str>> {
        with_index(vm, number, |number| number.prefixed(vm, "0b", 2))
    }

    /// An integer in octal, after `0o`.
    fn oct(vm: &Vm, number: &Value) -> Result<Ref<Str>> {
        with_index(vm, number, |number| number.prefixed(vm, "0o", 8))
    }

    /// An integer in hexadecimal, after `0x`.
    fn hex(vm: &Vm, number: &Value) -> Result<Ref<Str>> {
        with_index(vm, number, |number| number.prefixed(vm, "0x", 16))
    }

    /// The pair of `x // y` and `x % y`.
    fn divmod(vm: &Vm, x: &Value, y: &Value) -> Result<Value> {
        match (x.as_small_int(), y.as_small_int()) {
            (Some(x), Some(y @ 1..)) => crate::IntoValue::into_value((x.div_euclid(y), x.rem_euclid(y)), vm),
            _ => vm.divmod(x, y),
        }
    }

    /// The text that the value's `__format__` makes for the specification.
    fn format(vm: &Vm, value: &Value, format_spec: Option<&Ref<Str>>) -> Result<Ref<Str>> {
        vm.format(value, format_spec.unwrap_or(&Str::empty()))
    }

    /// `base ** exp`, reduced modulo `mod` along the way if that is given.
    #[signature("(base, exp, mod=None)")]
    fn pow(vm: &Vm, base: &Value, exponent: &Value, modulus: Option<&Value>) -> Result<Value> {
        match modulus {
            Some(modulus) => modular_power(vm, base, exponent, modulus),
            None => vm.binary(BinaryOp::Pow, base, exponent),
        }
    }

    /// Rounds to an integer, or to `ndigits` decimal places. A tie goes to the even digit.
    #[signature("(number, ndigits=None)")]
    fn round(vm: &Vm, number: &Value, ndigits: Option<&Value>) -> Result<Value> {
        let rounded = match ndigits {
            Some(ndigits) => vm.invoke_named(&names::__round__, [number, ndigits])?,
            None => vm.invoke_named(&names::__round__, [number])?,
        };
        rounded.ok_or_else(|| {
            error!(vm, TYPE_ERROR, "type {} doesn't define __round__ method", number.type_name())
        })
    }
}
