//! The constructor and the methods of `float`.

use super::{FLOAT, Float, Real, arithmetic, decompose, hex};
use crate::protocol::number::check_conversion;
use crate::types::numbers::int::{IBig, int_from_float};
use crate::types::numbers::number::{with_numeral, without_underscores};
use crate::{FromValue, Ref, Result, Special, Str, Text, Type, Value, Vm, format, methods, raise};

/// Reads a bare numeral, for which Rust's grammar is Python's.
pub(crate) fn parse(numeral: &[u8]) -> Option<f64> {
    str::from_utf8(numeral).ok()?.parse().ok()
}

/// `float(value)`, which unlike `to_f64` also reads text.
pub fn to_float(vm: &Vm, value: &Value) -> Result<Value> {
    let class = value.class();
    if class.is(&FLOAT) {
        return Ok(value.clone());
    } else if let Some(small) = value.as_small_int() {
        return vm.float(small as f64);
    } else if let Some(method) = class.special(Special::Float) {
        let result = vm.invoke(&method, [value])?;
        if !result.is_exactly(&FLOAT) {
            check_conversion(vm, &result, &FLOAT, &format!("{class}.__float__"))?;
        }
        return vm.float(vm.to_f64(&result)?);
    } else if class.has_special(Special::Index) {
        return vm.float(vm.to_f64(value)?);
    }
    let read = |numeral: &[u8]| without_underscores(vm, numeral, u8::is_ascii_digit, |bare| Ok(parse(bare)));
    match with_numeral(vm, value, read)? {
        Some(Some(float)) => vm.float(float),
        Some(None) => {
            raise!(vm, VALUE_ERROR, "could not convert string to float: {}", vm.repr(value)?)
        }
        None => {
            raise!(vm, TYPE_ERROR, "float() argument must be a string or a real number, not '{class}'")
        }
    }
}

/// What an alternative constructor returns: `class(value)`.
fn construct(vm: &Vm, class: &Ref<Type>, value: Value) -> Result<Value> {
    if class.is(&FLOAT) { Ok(value) } else { vm.call(class.as_value(), [&value]) }
}

fn power(vm: &Vm, base: f64, exponent: f64, modulus: Option<&Value>) -> Result<Value> {
    if modulus.is_some() {
        raise!(vm, TYPE_ERROR, "pow() 3rd argument not allowed unless all arguments are integers");
    }
    arithmetic::power(vm, base, exponent)
}

/// Any `float`, with its handle, which is a NaN's identity.
struct Receiver<'a>(&'a Value, f64);

impl<'a> FromValue<'a> for Receiver<'a> {
    const EXPECTED: &'static str = "float";

    fn from_value(_: &Vm, value: &'a Value) -> Result<Option<Self>> {
        Ok(value.as_float().map(|float| Self(value, float)))
    }
}

#[methods(METHODS for FLOAT)]
impl Float {
    fn __new__(class: &Ref<Type>, vm: &Vm, x: Option<&Value>, keywords: crate::Keywords) -> Result<Value> {
        keywords.refuse_unless_overridden(vm, class, crate::Special::Init)?;
        let value = x.map_or_else(|| vm.float(0.0), |x| to_float(vm, x))?;
        if class.is(&FLOAT) {
            Ok(value)
        } else {
            vm.alloc_instance(class, Self(vm.to_f64(&value)?)).map(Into::into)
        }
    }

    /// Converts a real number, but not text.
    #[classmethod]
    fn from_number(class: &Ref<Type>, vm: &Vm, number: &Value) -> Result<Value> {
        construct(
            vm,
            class,
            if number.is_exactly(&FLOAT) { number.clone() } else { vm.float(vm.to_f64(number)?)? },
        )
    }

    /// Reads the notation that `hex` writes.
    #[classmethod]
    fn fromhex(class: &Ref<Type>, vm: &Vm, string: Text) -> Result<Value> {
        construct(vm, class, vm.float(hex::parse(vm, string.as_bytes())?)?)
    }

    /// The exact value, in hexadecimal with a binary exponent.
    fn hex(self) -> String {
        hex::show(self.0)
    }

    /// How this machine stores a C 'double' or 'float'.
    #[classmethod]
    fn __getformat__(_: &Ref<Type>, vm: &Vm, typestr: Text) -> Result<&'static str> {
        if typestr != "double" && typestr != "float" {
            raise!(vm, VALUE_ERROR, "__getformat__() argument 1 must be 'double' or 'float'");
        }
        Ok(if cfg!(target_endian = "big") { "IEEE, big-endian" } else { "IEEE, little-endian" })
    }

    #[signature("(self, value, mod=None, /)")]
    fn __pow__(self, vm: &Vm, value: Real, modulus: Option<&Value>) -> Result<Value> {
        power(vm, self.0, value.0, modulus)
    }

    #[signature("(self, value, mod=None, /)")]
    fn __rpow__(self, vm: &Vm, value: Real, modulus: Option<&Value>) -> Result<Value> {
        power(vm, value.0, self.0, modulus)
    }

    fn __neg__(self) -> f64 {
        -self.0
    }

    fn __abs__(self) -> f64 {
        self.0.abs()
    }

    fn __bool__(self) -> bool {
        self.0 != 0.0
    }

    /// The same value, as an exact float.
    #[name("__pos__")]
    #[name("__float__")]
    #[name("conjugate")]
    fn exact(this: Receiver, vm: &Vm) -> Result<Value> {
        if this.0.is_exactly(&FLOAT) { Ok(this.0.clone()) } else { vm.float(this.1) }
    }

    #[getter]
    fn real(this: Receiver, vm: &Vm) -> Result<Value> {
        Self::exact(this, vm)
    }

    #[getter]
    fn imag(self) -> f64 {
        0.0
    }

    #[name("__int__")]
    #[name("__trunc__")]
    fn truncate(self, vm: &Vm) -> Result<Value> {
        int_from_float(vm, self.0)
    }

    fn __floor__(self, vm: &Vm) -> Result<Value> {
        int_from_float(vm, self.0.floor())
    }

    fn __ceil__(self, vm: &Vm) -> Result<Value> {
        int_from_float(vm, self.0.ceil())
    }

    /// Rounds to an int, or to a float with `ndigits` decimal places; ties go to the even digit.
    #[signature("(self, ndigits=None, /)")]
    fn __round__(self, vm: &Vm, ndigits: Option<&Value>) -> Result<Value> {
        match ndigits {
            None => int_from_float(vm, self.0.round_ties_even()),
            Some(ndigits) => vm.float(arithmetic::round(vm, self.0, vm.clamped_index(ndigits)?)?),
        }
    }

    fn __hash__(this: Receiver, vm: &Vm) -> i64 {
        arithmetic::hash(vm, this.1, this.0)
    }

    fn __repr__(self, vm: &Vm) -> Result<Ref<Str>> {
        format::float_repr(vm, self.0)
    }

    fn __format__(this: Receiver, vm: &Vm, spec: Text) -> Result<Ref<Str>> {
        format::builtin(vm, this.0, spec)
    }

    fn __getnewargs__(self) -> (f64,) {
        (self.0,)
    }

    /// Whether the value is finite and whole.
    fn is_integer(self) -> bool {
        self.0.fract() == 0.0
    }

    /// The exact value as a fraction in lowest terms, with a positive denominator.
    fn as_integer_ratio(self, vm: &Vm) -> Result<(IBig, IBig)> {
        if self.0.is_nan() {
            raise!(vm, VALUE_ERROR, "cannot convert NaN to integer ratio");
        } else if self.0.is_infinite() {
            raise!(vm, OVERFLOW_ERROR, "cannot convert Infinity to integer ratio");
        } else if self.is_integer() {
            return Ok((crate::types::numbers::int::whole_part(self.0), IBig::ONE));
        }
        let (mantissa, exponent) = decompose(self.0);
        let twos = mantissa.trailing_zeros();
        let numerator = (mantissa >> twos) as i64 * self.0.signum() as i64;
        Ok((numerator.into(), IBig::ONE << (exponent.unsigned_abs() - twos) as usize))
    }
}
