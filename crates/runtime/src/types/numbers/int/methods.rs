//! The constructor and the methods of `int`.

use super::Integer::{self, Small};
use super::{BOOL, IBig, INT, Int, UBig, arithmetic, big, digits, modular};
use crate::protocol::number::check_conversion;
use crate::types::numbers::int::{int_from_float, with_index};
use crate::types::numbers::number::with_numeral;
use crate::types::text::bytearray::ByteArray;
use crate::{Bytes, IntoValue, Ref, Result, Special, Str, Text, Type, Value, Vm, format, methods, raise};

/// `int(value)`.
pub fn to_int(vm: &Vm, value: &Value) -> Result<Value> {
    if value.is_exactly(&INT) {
        return Ok(value.clone());
    } else if value.raw().is_float() {
        return int_from_float(vm, value.raw().float_value());
    } else if let Some(digits) = value.exact_str().map(|text| text.as_bytes())
        && (1..=18).contains(&digits.len())
        && digits.iter().all(u8::is_ascii_digit)
    {
        return vm.int(digits.iter().fold(0, |high, digit| high * 10 + i64::from(digit - b'0')));
    } else if let Some(method) = value.special(Special::Int) {
        let result = vm.invoke(&method, [value])?;
        check_conversion(vm, &result, &INT, "__int__")?;
        return vm.index(&result);
    } else if value.class().has_special(Special::Index) {
        return vm.index(value);
    }
    parse(vm, value, 10)
}

fn parse(vm: &Vm, source: &Value, base: u32) -> Result<Value> {
    match with_numeral(vm, source, |numeral| digits::parse(vm, numeral, base))? {
        Some(Some(value)) => Ok(value),
        Some(None) => {
            let shown = match source.downcast::<Str>() {
                Some(_) => vm.repr(source)?,
                None => vm.repr(crate::BytesLike::new(vm, source)?.to_bytes(vm)?.as_value())?,
            };
            raise!(vm, VALUE_ERROR, "invalid literal for int() with base {base}: {shown:.200}")
        }
        None => raise!(
            vm,
            TYPE_ERROR,
            "int() argument must be a string, a bytes-like object or a real number, not '{}'",
            source.type_name()
        ),
    }
}

fn is_big_endian(vm: &Vm, byteorder: Option<Text>) -> Result<bool> {
    match byteorder.map(Text::as_bytes) {
        None | Some(b"big") => Ok(true),
        Some(b"little") => Ok(false),
        Some(_) => raise!(vm, VALUE_ERROR, "byteorder must be either 'little' or 'big'"),
    }
}

fn power(vm: &Vm, base: Integer, exponent: Integer, modulus: Option<&Value>) -> Result<Value> {
    match modulus.map(Value::as_integer) {
        None => arithmetic::power(vm, base, exponent),
        Some(Some(modulus)) => modular::power(vm, base, exponent, modulus),
        Some(None) if modulus.and_then(Value::as_float).is_some() => {
            raise!(vm, TYPE_ERROR, "pow() 3rd argument not allowed unless all arguments are integers")
        }
        Some(None) => Ok(Value::NOT_IMPLEMENTED),
    }
}

/// Any `int`, with its handle.
struct Receiver<'a>(&'a Value);

impl<'a> crate::FromValue<'a> for Receiver<'a> {
    const EXPECTED: &'static str = "int";

    fn from_value(_: &Vm, value: &'a Value) -> Result<Option<Self>> {
        Ok(value.as_integer().map(|_| Self(value)))
    }
}

#[methods(METHODS for INT)]
impl Int {
    #[signature("(cls, x=..., /, base=...)")]
    fn __new__(class: &Ref<Type>, vm: &Vm, x: Option<&Value>, base: Option<&Value>) -> Result<Value> {
        if class.is(&BOOL) {
            raise!(vm, TYPE_ERROR, "int.__new__(bool) is not safe, use bool.__new__()");
        }
        let value = match (x, base) {
            (None, None) => Value::from_i32(0),
            (None, Some(_)) => raise!(vm, TYPE_ERROR, "int() missing string argument"),
            (Some(x), None) => to_int(vm, x)?,
            (Some(x), Some(base)) => {
                let base @ (0 | 2..=36) = vm.clamped_index(base)? else {
                    raise!(vm, VALUE_ERROR, "int() base must be >= 2 and <= 36, or 0");
                };
                if x.downcast::<Str>().is_none()
                    && x.downcast::<Bytes>().is_none()
                    && x.downcast::<ByteArray>().is_none()
                {
                    raise!(vm, TYPE_ERROR, "int() can't convert non-string with explicit base");
                }
                parse(vm, x, base as u32)?
            }
        };
        if class.is(&INT) {
            return Ok(value);
        }
        let payload = with_index(vm, &value, |value| Self::new(vm, value.widen().into_owned()))?;
        vm.alloc_instance(class, payload).map(Into::into)
    }

    #[signature("(self, value, mod=None, /)")]
    fn __pow__(this: Integer, vm: &Vm, value: Integer, modulus: Option<&Value>) -> Result<Value> {
        power(vm, this, value, modulus)
    }

    #[signature("(self, value, mod=None, /)")]
    fn __rpow__(this: Integer, vm: &Vm, value: Integer, modulus: Option<&Value>) -> Result<Value> {
        power(vm, value, this, modulus)
    }

    fn __neg__(this: Integer, vm: &Vm) -> Result<Value> {
        arithmetic::subtract(vm, Small(0), this)
    }

    fn __invert__(this: Integer, vm: &Vm) -> Result<Value> {
        arithmetic::subtract(vm, Small(-1), this)
    }

    fn __abs__(this: Receiver, vm: &Vm) -> Result<Value> {
        match this.0.as_integer() {
            Some(value) if value.is_negative() => Self::__neg__(value, vm),
            _ => vm.index(this.0),
        }
    }

    /// The same value, as an exact int.
    #[name("__pos__")]
    #[name("__int__")]
    #[name("__index__")]
    #[name("__trunc__")]
    #[name("__floor__")]
    #[name("__ceil__")]
    #[name("conjugate")]
    fn exact(this: Receiver, vm: &Vm) -> Result<Value> {
        vm.index(this.0)
    }

    #[getter]
    #[name("real")]
    #[name("numerator")]
    fn real(this: Receiver, vm: &Vm) -> Result<Value> {
        vm.index(this.0)
    }

    #[getter]
    fn imag(_: Integer) -> i32 {
        0
    }

    #[getter]
    fn denominator(_: Integer) -> i32 {
        1
    }

    fn __bool__(this: Integer) -> bool {
        !this.is_zero()
    }

    fn __float__(this: Integer, vm: &Vm) -> Result<f64> {
        this.to_f64(vm)
    }

    fn __hash__(this: Integer, vm: &Vm) -> Result<i64> {
        this.hash(vm)
    }

    fn __repr__(this: Integer, vm: &Vm) -> Result<Ref<Str>> {
        this.repr(vm)
    }

    fn __format__(this: Receiver, vm: &Vm, spec: Text) -> Result<Ref<Str>> {
        format::builtin(vm, this.0, spec)
    }

    fn __getnewargs__(this: Receiver, vm: &Vm) -> impl IntoValue {
        (vm.index(this.0),)
    }

    /// Rounds to a multiple of a power of ten when `ndigits` is negative; ties go to the even one.
    #[signature("(self, ndigits=None, /)")]
    fn __round__(this: Receiver, vm: &Vm, ndigits: Option<&Value>) -> Result<Value> {
        let ndigits = ndigits.map_or(Ok(0), |ndigits| vm.clamped_index(ndigits))?;
        let places = ndigits.unsigned_abs() as usize;
        match this.0.as_integer().filter(|_| ndigits < 0) {
            None => vm.index(this.0),
            Some(value) if places > value.bit_length() => Ok(Value::from_i32(0)),
            Some(value) => {
                arithmetic::round_to_multiple(vm, &value.widen(), &big::power(vm, &10.into(), places)?)
                    .into_value(vm)
            }
        }
    }

    /// The number of binary digits in the magnitude.
    fn bit_length(this: Integer) -> usize {
        this.bit_length()
    }

    /// The number of ones among the binary digits of the magnitude.
    fn bit_count(this: Integer, vm: &Vm) -> Result<usize> {
        let value = this.widen();
        vm.charge(big::words(&value) / 8)?;
        Ok(value.as_sign_words().1.iter().map(|word| word.count_ones() as usize).sum())
    }

    /// The pair of this integer and 1.
    fn as_integer_ratio(this: Receiver, vm: &Vm) -> impl IntoValue {
        (vm.index(this.0), 1)
    }

    /// Always true.
    fn is_integer(_: Integer) -> bool {
        true
    }

    /// Encodes in exactly `length` bytes, as two's complement if `signed`.
    #[signature("(self, /, length=1, byteorder=..., *, signed=False)")]
    fn to_bytes(
        this: Integer,
        vm: &Vm,
        length: i64,
        byteorder: Option<Text>,
        signed: bool,
    ) -> Result<Ref<Bytes>> {
        let (is_big_endian, is_negative) = (is_big_endian(vm, byteorder)?, this.is_negative());
        let Ok(length) = usize::try_from(length) else {
            raise!(vm, VALUE_ERROR, "length argument must be non-negative");
        };
        if is_negative && !signed {
            raise!(vm, OVERFLOW_ERROR, "can't convert negative int to unsigned");
        }
        let mut value = this.widen();
        let _room = big::afford(vm, big::words(&value))?;
        if is_negative {
            value = std::borrow::Cow::Owned(!&*value);
        }
        if (big::bits(&value) + usize::from(signed && !this.is_zero())).div_ceil(8) > length {
            raise!(vm, OVERFLOW_ERROR, "int too big to convert");
        }
        Bytes::build(vm, length, |target| {
            let source = value.as_sign_words().1.iter().flat_map(|word| word.to_le_bytes());
            target.iter_mut().zip(source).for_each(|(place, byte)| *place = byte);
            if is_negative {
                target.iter_mut().for_each(|byte| *byte = !*byte);
            }
            if is_big_endian {
                target.reverse();
            }
        })
    }

    /// Decodes bytes, as two's complement if `signed`.
    #[classmethod]
    #[signature("(cls, /, bytes, byteorder=..., *, signed=False)")]
    fn from_bytes(
        class: &Ref<Type>,
        vm: &Vm,
        bytes: &Value,
        byteorder: Option<Text>,
        signed: bool,
    ) -> Result<Value> {
        let is_big_endian = is_big_endian(vm, byteorder)?;
        let bytes = bytes
            .downcast_exact::<Bytes>()
            .map_or_else(|| Bytes::from_object(vm, bytes), |exact| Ok(exact.clone()))?;
        drop(big::afford(vm, bytes.len() / 8)?);
        let value = vm.big_int(match (signed, is_big_endian) {
            (true, true) => IBig::from_be_bytes(&bytes),
            (true, false) => IBig::from_le_bytes(&bytes),
            (false, true) => UBig::from_be_bytes(&bytes).into(),
            (false, false) => UBig::from_le_bytes(&bytes).into(),
        })?;
        if class.is(&INT) { Ok(value) } else { vm.call(class.as_value(), [&value]) }
    }
}
