//! Converting between SQLite's values and Python's.

use std::ffi::CString;

use vm_runtime::types::numbers::float::FLOAT;
use vm_runtime::types::numbers::int::{INT, Int};
use vm_runtime::{Bytes, BytesLike, Error, IntoValue, Result, Str, Value, Vm, codecs, error, raise};

use super::raw::{Datum, Stored};

#[inline]
pub fn decode(vm: &Vm, text: &[u8]) -> Result<Value> {
    match str::from_utf8(text) {
        Ok(text) => text.into_value(vm),
        Err(_) => codecs::decode(vm, text, None, None).map(Into::into),
    }
}

#[inline]
pub fn from_stored(vm: &Vm, value: Stored) -> Result<Value> {
    match value {
        Stored::Null => Ok(Value::NONE),
        Stored::Integer(number) => vm.int(number),
        Stored::Real(number) => vm.float(number),
        Stored::Text(text) => decode(vm, text),
        Stored::Blob(data) => Bytes::new(vm, data).map(Into::into),
    }
}

/// Whether it is exactly of a type that SQLite has, so that it needs no adapter unless one was set for that type.
#[inline]
pub fn is_basic(value: &Value) -> bool {
    value.as_small_int().is_some()
        || value.downcast_exact::<Str>().is_some()
        || value.is_exactly(&FLOAT)
        || value.is_none()
        || value.as_bool().is_some()
        || value.is_exactly(&INT)
        || value.downcast_exact::<Bytes>().is_some()
}

/// `None` for a type that SQLite has no place for.
#[inline]
pub fn to_datum(vm: &Vm, value: &Value) -> Result<Option<Datum>> {
    Ok(Some(if let Some(number) = value.as_small_int() {
        Datum::Integer(number)
    } else if let Some(text) = value.downcast::<Str>() {
        if !text.is_ascii() {
            text.to_utf8(vm)?;
        }
        vm.charge_bytes(text.as_bytes().len())?;
        Datum::Text(text.clone())
    } else if value.is_none() {
        Datum::Null
    } else if let Some(number) = value.as_float() {
        Datum::Real(number)
    } else if value.as_bool().is_some() || value.downcast::<Int>().is_some() {
        let Some(number) = value.as_i64() else {
            raise!(vm, OVERFLOW_ERROR, "Python int too large to convert to SQLite INTEGER");
        };
        Datum::Integer(number)
    } else if let Some(data) = BytesLike::of(vm, value)? {
        vm.charge_bytes(data.len())?;
        Datum::Blob(data.to_bytes(vm)?)
    } else {
        return Ok(None);
    }))
}

pub fn c_string(vm: &Vm, text: impl Into<Vec<u8>>) -> Result<CString> {
    CString::new(text).map_err(|_| error!(vm, VALUE_ERROR, "embedded null character"))
}

pub fn c_int(vm: &Vm, number: i64) -> Result<i32> {
    number
        .try_into()
        .map_err(|_| -> Error { error!(vm, OVERFLOW_ERROR, "Python int too large to convert to C int") })
}
