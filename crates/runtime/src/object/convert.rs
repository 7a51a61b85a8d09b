//! Between Python values and the Rust types in a native function's signature.

use crate::exceptions::UNICODE_ENCODE_ERROR;
use crate::{Buf, Error, List, Payload, Ref, Result, Str, Text, Tuple, Value, Vm};

/// A type that a native function can take.
pub trait FromValue<'a>: Sized {
    /// Fills the blank in "must be ___, not int".
    const EXPECTED: &'static str;

    /// `None` for a value of the wrong type. The caller then raises `TypeError` or, in an
    /// operator method, returns `NotImplemented`.
    fn from_value(vm: &Vm, value: &'a Value) -> Result<Option<Self>>;
}

macro_rules! from_value {
    ($($({$generic:ident})? $type:ty, $expected:expr, |$vm:pat_param, $value:ident| $body:expr;)*) => {$(
        impl<'a $(, $generic: Payload)?> FromValue<'a> for $type {
            const EXPECTED: &'static str = $expected;

            #[inline(always)]
            fn from_value($vm: &Vm, $value: &'a Value) -> Result<Option<Self>> {
                Ok($body)
            }
        }
    )*};
}

from_value! {
    &'a Value, "object", |_, value| Some(value);
    {T} &'a Ref<T>, T::NAME, |_, value| value.downcast();
    {T} &'a T, T::NAME, |_, value| value.downcast::<T>().map(|handle| &**handle);
    Text<'a>, "str", |_, value| value.downcast::<Str>().map(|text| text.text());
    &'a str, "str", |vm, value| value.downcast::<Str>().map(|text| text.to_utf8(vm)).transpose()?;
    bool, "bool", |vm, value| Some(vm.truth(value)?);
    i64, "int", |vm, value| Some(vm.to_i64(value)?);
    f64, "float", |vm, value| Some(vm.to_f64(value)?);
}

/// A type that a native function can return.
pub trait IntoValue {
    fn into_value(self, vm: &Vm) -> Result<Value>;
}

/// What `__next__` returns: `Next(None)` ends the iteration.
pub struct Next<T = Value>(pub Option<T>);

macro_rules! into_value {
    ($($({$($generics:tt)*})? $type:ty, |$vm:pat_param, $value:pat_param| $body:expr;)*) => {$(
        impl$(<$($generics)*>)? IntoValue for $type {
            #[inline(always)]
            fn into_value(self, $vm: &Vm) -> Result<Value> {
                let $value = self;
                $body
            }
        }
    )*};
}

into_value! {
    Value, |_, value| Ok(value);
    &Value, |_, value| Ok(value.clone());
    {T} Ref<T>, |_, handle| Ok(handle.into());
    {T} &Ref<T>, |_, handle| Ok(handle.to_value());
    {T: IntoValue} Result<T>, |vm, result| result?.into_value(vm);
    {T: IntoValue} Option<T>, |vm, option| option.map_or(Ok(Value::NONE), |value| value.into_value(vm));
    {T: IntoValue} Next<T>, |vm, next| next.0.ok_or(Error::STOP)?.into_value(vm);
    (), |_, ()| Ok(Value::NONE);
    bool, |_, truth| Ok(truth.into());
    u8, |_, number| Ok(Value::from_i32(number.into()));
    i32, |_, number| Ok(Value::from_i32(number));
    u32, |_, number| Ok(Value::from_len(number as usize));
    i64, |vm, number| vm.int(number);
    u64, |vm, number| i64::try_from(number).map_or_else(|_| vm.big_int(number.into()), |number| vm.int(number));
    usize, |vm, number| (number as u64).into_value(vm);
    f64, |vm, number| vm.float(number);
    &str, |vm, text| Str::new(vm, text).map(Into::into);
    String, |vm, text| Str::new(vm, &text).map(Into::into);
    Text<'_>, |vm, text| Str::new(vm, text).map(Into::into);
    Buf<Value>, |vm, items| List::new(vm, items).map(Into::into);
}

macro_rules! tuples_into_value {
    ($(($($item:ident)*))*) => {$(
        #[allow(non_snake_case)]
        impl<$($item: IntoValue),*> IntoValue for ($($item,)*) {
            #[inline]
            fn into_value(self, vm: &Vm) -> Result<Value> {
                let ($($item,)*) = self;
                Tuple::new(vm, [$($item.into_value(vm)?),*]).map(Into::into)
            }
        }
    )*};
}

tuples_into_value!((A) (A B) (A B C) (A B C D) (A B C D E));

impl Ref<Str> {
    /// The text, if it has no surrogate.
    pub fn to_utf8(&self, vm: &Vm) -> Result<&str> {
        vm.charge_bytes(self.as_bytes().len())?;
        self.text().as_str().ok_or_else(|| {
            let start = self.text().code_points().take_while(|&code| char::from_u32(code).is_some()).count();
            vm.error_from(&UNICODE_ENCODE_ERROR, ("utf-8", self, start, start + 1, "surrogates not allowed"))
        })
    }
}
