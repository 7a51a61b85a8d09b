//! `complex`.

mod arithmetic;

use arithmetic::Operand;

use super::float;
use super::number::{trim, with_numeral, without_underscores};
use crate::exceptions::DEPRECATION_WARNING;
use crate::protocol::number::check_conversion;
use crate::types::numbers::float::to_float;
use crate::{
    IntoValue, Payload, Ref, Result, Special, Str, Text, Trace, Type, Value, Vm, builtin_type, error, format,
    methods, names, raise, report,
};

builtin_type! {
    /// A pair of floats, the real and the imaginary part.
    COMPLEX: Complex = "complex", flags(SUBCLASSABLE), members(arithmetic::OPERATORS, arithmetic::COMPARISONS, METHODS);
}

#[derive(Clone, Copy, PartialEq, Trace)]
pub struct Complex {
    pub real: f64,
    pub imag: f64,
}

impl Payload for Complex {
    const NAME: &'static str = "complex";
}

impl From<f64> for Complex {
    fn from(real: f64) -> Self {
        Self::new(real, 0.0)
    }
}

impl IntoValue for Complex {
    #[inline]
    fn into_value(self, vm: &Vm) -> Result<Value> {
        vm.alloc(&COMPLEX, self).map(Into::into)
    }
}

impl Vm {
    pub fn complex(&self, real: f64, imag: f64) -> Result<Value> {
        Complex::new(real, imag).into_value(self)
    }
}

/// Any number as a complex one. Text is not parsed.
pub fn to_complex(vm: &Vm, value: &Value) -> Result<Complex> {
    match value.downcast::<Complex>() {
        Some(complex) => Ok(**complex),
        None => Complex::from_method(vm, value)?.map_or_else(|| vm.to_f64(value).map(Into::into), Ok),
    }
}

fn is_real(value: &Value) -> bool {
    let class = value.class();
    class.has_special(Special::Float) || class.has_special(Special::Index)
}

impl Complex {
    pub const fn new(real: f64, imag: f64) -> Self {
        Self { real, imag }
    }

    /// What `__complex__` returns, if there is one.
    fn from_method(vm: &Vm, value: &Value) -> Result<Option<Self>> {
        let Some(result) = vm.invoke_named(&names::__complex__, [value])? else { return Ok(None) };
        check_conversion(vm, &result, &COMPLEX, "__complex__")?;
        Ok(result.downcast::<Self>().map(|complex| **complex))
    }

    /// `complex(value)`.
    fn from_one(vm: &Vm, value: &Value) -> Result<Self> {
        if value.downcast::<Str>().is_some() {
            let malformed = || error!(vm, VALUE_ERROR, "complex() arg is a malformed string");
            let read = |bare: &[u8]| Self::parse(bare).map(Some).ok_or_else(malformed);
            match with_numeral(vm, value, |numeral| {
                without_underscores(vm, numeral, u8::is_ascii_digit, read)
            })?
            .flatten()
            {
                Some(parsed) => Ok(parsed),
                None => raise!(vm, VALUE_ERROR, "could not convert string to complex: {}", vm.repr(value)?),
            }
        } else if let Some(converted) = Self::from_method(vm, value)? {
            Ok(converted)
        } else if is_real(value) {
            vm.to_f64(value).map(Into::into)
        } else {
            raise!(
                vm,
                TYPE_ERROR,
                "complex() argument must be a string or a number, not {}",
                value.type_name()
            )
        }
    }

    /// The real and, if it has one, the imaginary part of the argument called `name`.
    fn argument(vm: &Vm, name: &str, given: Option<&Value>) -> Result<(f64, Option<f64>)> {
        let Some(given) = given else { return Ok((0.0, None)) };
        let complaint =
            || format!("complex() argument '{name}' must be a real number, not {}", given.type_name());
        let converted = if name == "real" { Self::from_method(vm, given)? } else { None };
        match converted.or_else(|| given.downcast::<Self>().map(|complex| **complex)) {
            Some(complex) => {
                if converted.is_none() || !is_real(given) {
                    report::warn(vm, &DEPRECATION_WARNING, &complaint())?;
                }
                Ok((complex.real, Some(complex.imag)))
            }
            None if is_real(given) => Ok((vm.to_f64(&to_float(vm, given)?)?, None)),
            None => raise!(vm, TYPE_ERROR, "{}", complaint()),
        }
    }

    fn parse(text: &[u8]) -> Option<Self> {
        let text = text.strip_prefix(b"(").map_or(Some(text), |inner| inner.strip_suffix(b")").map(trim))?;
        let [both @ .., b'j' | b'J'] = text else { return float::parse(text).map(Into::into) };
        let starts_second =
            |pair: &[u8]| matches!(pair, [before, b'+' | b'-'] if !matches!(before, b'e' | b'E'));
        let (real, imag) = match both.windows(2).position(starts_second) {
            Some(last) => (float::parse(&both[..=last])?, &both[last + 1..]),
            None => (0.0, both),
        };
        let imag = match imag {
            b"" | b"+" => 1.0,
            b"-" => -1.0,
            _ => float::parse(imag)?,
        };
        Some(Self::new(real, imag))
    }

    fn checked_power(self, vm: &Vm, exponent: Self, modulus: Option<&Value>) -> Result<Self> {
        if modulus.is_some() {
            raise!(vm, VALUE_ERROR, "complex modulo");
        }
        self.power(vm, exponent)
    }
}

#[methods(METHODS for COMPLEX)]
impl Complex {
    #[signature("(cls, /, real=..., imag=...)")]
    fn __new__(class: &Ref<Type>, vm: &Vm, real: Option<&Value>, imag: Option<&Value>) -> Result<Value> {
        let value = match (real, imag) {
            (Some(only), None) if only.is_exactly(&COMPLEX) && class.is(&COMPLEX) => return Ok(only.clone()),
            (Some(only), None) => Self::from_one(vm, only)?,
            _ => {
                let (first, second) = (Self::argument(vm, "real", real)?, Self::argument(vm, "imag", imag)?);
                Self::new(first.0 - second.1.unwrap_or(0.0), second.0 + first.1.unwrap_or(-0.0))
            }
        };
        vm.alloc_instance(class, value).map(Into::into)
    }

    /// Converts a number, but not text.
    #[classmethod]
    fn from_number(class: &Ref<Type>, vm: &Vm, number: &Value) -> Result<Value> {
        let value = if number.is_exactly(&COMPLEX) {
            number.clone()
        } else {
            to_complex(vm, number).into_value(vm)?
        };
        if class.is(&COMPLEX) { Ok(value) } else { vm.call(class.as_value(), [&value]) }
    }

    #[getter]
    fn real(&self) -> f64 {
        self.real
    }

    #[getter]
    fn imag(&self) -> f64 {
        self.imag
    }

    /// The same number with the sign of its imaginary part reversed.
    fn conjugate(&self) -> Self {
        self.conjugated()
    }

    #[signature("(self, value, mod=None, /)")]
    fn __pow__(&self, vm: &Vm, value: Operand, modulus: Option<&Value>) -> Result<Self> {
        self.checked_power(vm, value.into(), modulus)
    }

    #[signature("(self, value, mod=None, /)")]
    fn __rpow__(&self, vm: &Vm, value: Operand, modulus: Option<&Value>) -> Result<Self> {
        Self::from(value).checked_power(vm, *self, modulus)
    }

    #[name("__pos__")]
    #[name("__complex__")]
    fn exact(this: &Ref<Self>, vm: &Vm) -> Result<Value> {
        if this.as_value().is_exactly(&COMPLEX) { Ok(this.to_value()) } else { (**this).into_value(vm) }
    }

    fn __neg__(&self) -> Self {
        Self::new(-self.real, -self.imag)
    }

    fn __abs__(&self, vm: &Vm) -> Result<f64> {
        let length = self.real.hypot(self.imag);
        if length.is_infinite() && self.is_finite() {
            raise!(vm, OVERFLOW_ERROR, "absolute value too large");
        }
        Ok(length)
    }

    fn __bool__(&self) -> bool {
        !self.is_zero()
    }

    fn __hash__(this: &Ref<Self>, vm: &Vm) -> i64 {
        let [real, imag] = [this.real, this.imag].map(|part| float::hash(vm, part, this.as_value()));
        match real.wrapping_add(imag.wrapping_mul(1_000_003)) {
            -1 => -2,
            hash => hash,
        }
    }

    fn __repr__(&self, vm: &Vm) -> Result<Ref<Str>> {
        format::complex_repr(vm, *self)
    }

    fn __format__(this: &Ref<Self>, vm: &Vm, spec: Text) -> Result<Ref<Str>> {
        format::builtin(vm, this.as_value(), spec)
    }

    fn __getnewargs__(&self) -> (f64, f64) {
        (self.real, self.imag)
    }
}
