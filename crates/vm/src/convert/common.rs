//! The conversions of the standard library's types.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::{BuildHasher, Hash};

use dashu_int::IBig;
use vm_runtime::exceptions::OVERFLOW_ERROR;
use vm_runtime::types::containers::set::{SET, Set};
use vm_runtime::{Buf, BytesLike, Dict, IntoValue, Str, Tuple, Value, Vm};

use super::{Bytes, Export, FromScript, ITEM_SIZE, IntoScript, structure};
use crate::extend::{Hints, raise_for};
use crate::object::Bridge;
use crate::{Object, Outcome};

macro_rules! into_script {
    ($($({$($generics:tt)*})? $type:ty as $hint:literal $([$($part:ident)*])?, |$vm:pat_param, $value:pat_param| $body:expr;)*) => {$(
        impl$(<$($generics)*>)? IntoScript for $type {
            #[inline]
            fn into_script(self, $vm: &Vm) -> Outcome<Value> {
                let $value = self;
                $body
            }

            fn given_as(_hints: &mut Hints) -> String {
                annotation($hint, &[$($($part::given_as(_hints)),*)?])
            }
        }
    )*};
}

macro_rules! from_script {
    ($($({$($generics:tt)*})? $type:ty as $hint:literal $([$($part:ident)*])?, |$export:pat_param, $value:pat_param| $body:expr;)*) => {$(
        impl$(<$($generics)*>)? FromScript for $type {
            #[inline]
            fn from_script($export: &Export, $value: &Value) -> Outcome<Self> {
                $body
            }

            fn taken_as(_hints: &mut Hints) -> String {
                annotation($hint, &[$($($part::taken_as(_hints)),*)?])
            }
        }
    )*};
}

/// Puts the annotations of a type's parts in the place of `_`.
fn annotation(whole: &str, parts: &[String]) -> String {
    whole.replace('_', &parts.join(", "))
}

fn list(vm: &Vm, items: impl IntoIterator<Item: IntoScript>) -> Outcome<Value> {
    Buf::try_collect(vm, items.into_iter().map(|item| item.into_script(vm))).into_value(vm)
}

fn set(vm: &Vm, items: impl IntoIterator<Item: IntoScript>) -> Outcome<Value> {
    Set::from_iterable(vm, &SET, &list(vm, items)?).map(Into::into)
}

fn dict(vm: &Vm, entries: impl IntoIterator<Item = (impl IntoScript, impl IntoScript)>) -> Outcome<Value> {
    let dict = Dict::new(vm)?;
    for (key, value) in entries {
        dict.set(vm, &key.into_script(vm)?, value.into_script(vm)?)?;
    }
    Ok(dict.into())
}

into_script! {
    () as "None", |_, ()| Ok(Value::NONE);
    bool as "bool", |_, truth| Ok(truth.into());
    f64 as "float", |vm, number| vm.float(number);
    f32 as "float", |vm, number| vm.float(number.into());
    char as "str", |vm, character| (&*character.encode_utf8(&mut [0; 4])).into_value(vm);
    &str as "str", |vm, text| text.into_value(vm);
    &String as "str", |vm, text| text.as_str().into_value(vm);
    String as "str", |vm, text| text.into_value(vm);
    IBig as "int", |vm, number| vm.big_int(number);
    Bytes as "bytes", |vm, Bytes(bytes)| vm_runtime::Bytes::new(vm, &bytes).map(Into::into);
    &Object as "Any", |vm, object| Bridge::of(vm)?.value(vm, object);
    Object as "Any", |vm, object| (&object).into_script(vm);
    {T: IntoScript} Option<T> as "_ | None" [T], |vm, option| option.map_or(Ok(Value::NONE), |value| value.into_script(vm));
    {T: IntoScript} Vec<T> as "list[_]" [T], |vm, items| list(vm, items);
    {T: IntoScript} VecDeque<T> as "list[_]" [T], |vm, items| list(vm, items);
    {T: IntoScript, const N: usize} [T; N] as "list[_]" [T], |vm, items| list(vm, items);
    {T: IntoScript + Clone} &[T] as "list[_]" [T], |vm, items| list(vm, items.iter().cloned());
    {T: IntoScript} BTreeSet<T> as "set[_]" [T], |vm, items| set(vm, items);
    {T: IntoScript, S} HashSet<T, S> as "set[_]" [T], |vm, items| set(vm, items);
    {K: IntoScript, V: IntoScript} BTreeMap<K, V> as "dict[_]" [K V], |vm, entries| dict(vm, entries);
    {K: IntoScript, V: IntoScript, S} HashMap<K, V, S> as "dict[_]" [K V], |vm, entries| dict(vm, entries);
    {T: IntoScript, E: Into<Box<dyn std::error::Error + Send + Sync>>} Result<T, E> as "_" [T],
        |vm, result| result.map_err(|error| raise_for(vm, Box::into(error.into())))?.into_script(vm);
}

impl Export<'_> {
    fn item<T: FromScript>(&self, value: &Value) -> Outcome<T> {
        self.count(size_of::<T>().max(ITEM_SIZE))?;
        T::from_script(self, value)
    }

    pub(super) fn iterate(&self, value: &Value) -> Outcome<vm_runtime::Iter<'_>> {
        if !value.is_iterable() || value.downcast::<Str>().is_some() || structure::is_mapping(self.vm, value)
        {
            return Err(self.mismatch("a sequence", value));
        }
        self.vm.iterate(value)
    }

    fn items<T: FromScript, C: FromIterator<T>>(&self, value: &Value) -> Outcome<C> {
        self.iterate(value)?.map(|item| self.item(&item?)).collect()
    }

    fn entries<K: FromScript, V: FromScript, C: FromIterator<(K, V)>>(&self, value: &Value) -> Outcome<C> {
        let dict = structure::mapping(self.vm, value)?.ok_or_else(|| self.mismatch("dict", value))?;
        dict.items().map(|(key, value)| Ok((self.item(&key)?, self.item(&value)?))).collect()
    }

    pub(crate) fn text<'v>(&self, value: &'v Value) -> Outcome<&'v str> {
        let text = value.downcast::<Str>().ok_or_else(|| self.mismatch("str", value))?.to_utf8(self.vm)?;
        self.count(text.len()).map(|()| text)
    }

    #[inline]
    fn integer<T: TryFrom<i64> + for<'i> TryFrom<&'i IBig>>(&self, value: &Value, name: &str) -> Outcome<T> {
        let fitted = match value.as_small_int() {
            Some(number) => number.try_into().ok(),
            None => {
                T::try_from(&*value.as_integer().ok_or_else(|| self.mismatch("int", value))?.widen()).ok()
            }
        };
        fitted.ok_or_else(|| self.error(&OVERFLOW_ERROR, format_args!("int does not fit in {name}")))
    }
}

from_script! {
    () as "object", |_, _| Ok(());
    bool as "bool", |export, value| value.as_bool().ok_or_else(|| export.mismatch("bool", value));
    f64 as "float", |export, value| match value.as_float() {
        None if value.as_integer().is_some() => export.vm.to_f64(value),
        number => number.ok_or_else(|| export.mismatch("float", value)),
    };
    f32 as "float", |export, value| f64::from_script(export, value).map(|number| number as f32);
    char as "str", |export, value| export.text(value)?.parse().map_err(|_| export.mismatch("one character", value));
    String as "str", |export, value| export.text(value).map(str::to_owned);
    IBig as "int", |export, value| {
        let integer = value.as_integer().ok_or_else(|| export.mismatch("int", value))?;
        export.count(integer.bit_length() / 8).map(|()| integer.widen().into_owned())
    };
    Bytes as "bytes", |export, value| {
        let bytes = BytesLike::of(export.vm, value)?.ok_or_else(|| export.mismatch("bytes", value))?;
        export.count(bytes.len()).map(|()| Self(bytes.borrow().to_vec()))
    };
    Object as "Any", |export, value| Bridge::of(export.vm)?.root(export.vm, value);
    {T: FromScript} Vec<T> as "Iterable[_]" [T], |export, value| export.items(value);
    {T: FromScript} VecDeque<T> as "Iterable[_]" [T], |export, value| export.items(value);
    {T: FromScript, const N: usize} [T; N] as "Iterable[_]" [T],
        |export, value| fixed::<N>(export, value)?.iter().map(|it| export.item(it)).collect::<Outcome<Vec<T>>>()?
            .try_into().map_err(|_| export.mismatch("a sequence", value));
    {T: FromScript + Ord} BTreeSet<T> as "Iterable[_]" [T], |export, value| export.items(value);
    {T: FromScript + Eq + Hash, S: BuildHasher + Default} HashSet<T, S> as "Iterable[_]" [T], |export, value| export.items(value);
    {K: FromScript + Ord, V: FromScript} BTreeMap<K, V> as "Mapping[_]" [K V], |export, value| export.entries(value);
    {K: FromScript + Eq + Hash, V: FromScript, S: BuildHasher + Default} HashMap<K, V, S> as "Mapping[_]" [K V],
        |export, value| export.entries(value);
}

impl<T: FromScript> FromScript for Option<T> {
    #[inline]
    fn from_script(export: &Export, value: &Value) -> Outcome<Self> {
        (!value.is_none()).then(|| T::from_script(export, value)).transpose()
    }

    fn taken_as(hints: &mut Hints) -> String {
        T::taken_as(hints) + " | None"
    }

    const IS_OPTIONAL: bool = true;
}

macro_rules! integers {
    ($($type:ident)*) => {
        into_script! {
            $($type as "int", |vm, number| i64::try_from(number).map_or_else(|_| vm.big_int(number.into()), |it| vm.int(it));)*
        }
        from_script! {
            $($type as "int", |export, value| export.integer(value, stringify!($type));)*
        }
    };
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

/// The items of a sequence that must have exactly `N`.
fn fixed<const N: usize>(export: &Export, value: &Value) -> Outcome<[Value; N]> {
    let items = export.iterate(value)?.take(N + 1).collect::<Outcome<Vec<_>>>()?;
    items.try_into().map_err(|_| export.mismatch(&format!("a sequence of {N} items"), value))
}

macro_rules! tuples {
    ($(($($type:ident $item:ident)*))*) => {
        into_script! {$(
            {$($type: IntoScript),*} ($($type,)*) as "tuple[_]" [$($type)*],
                |vm, ($($item,)*)| Tuple::new(vm, [$($item.into_script(vm)?),*]).map(Into::into);
        )*}
        from_script! {$(
            {$($type: FromScript),*} ($($type,)*) as "tuple[_]" [$($type)*], |export, value| {
                let [$($item),*] = fixed(export, value)?;
                Ok(($($type::from_script(export, &$item)?,)*))
            };
        )*}
    };
}

tuples!((A a) (A a B b) (A a B b C c) (A a B b C c D d) (A a B b C c D d E e) (A a B b C c D d E e F f));
tuples!((A a B b C c D d E e F f G g) (A a B b C c D d E e F f G g H h));
