//! Makes script objects of serde types.

use serde::ser::{self, Serialize, Serializer};
use vm_runtime::{Buf, Bytes, Dict, IntoValue, Ref, Tuple, Value, Vm};

use super::{Export, Failure, IntoScript, Serde};
use crate::Outcome;

type Made<T = Value> = Result<T, Failure>;

impl<T: Serialize> IntoScript for Serde<T> {
    fn into_script(self, vm: &Vm) -> Outcome<Value> {
        Maker(vm).make(&self.0).map_err(|failure| failure.raised(&Export::new(vm)))
    }
}

impl ser::Error for Failure {
    fn custom<T: std::fmt::Display>(message: T) -> Self {
        Self::Message(message.to_string())
    }
}

#[derive(Clone, Copy)]
struct Maker<'a>(&'a Vm);

impl<'a> Maker<'a> {
    fn make(self, value: &(impl Serialize + ?Sized)) -> Made {
        self.0.check_stack(" while converting a host value")?;
        value.serialize(self)
    }

    /// The contents of an enum's variant go in a dict, under its name.
    fn tagged(self, variant: Option<&str>, value: Value) -> Made {
        let Some(variant) = variant else { return Ok(value) };
        let dict = Dict::new(self.0)?;
        dict.set_str(self.0, variant, value)?;
        Ok(dict.into())
    }

    fn items(self, variant: Option<&'static str>, is_tuple: bool) -> Made<Items<'a>> {
        Ok(Items { maker: self, variant, items: Buf::new(), is_tuple })
    }

    fn entries(self, variant: Option<&'static str>) -> Made<Entries<'a>> {
        Ok(Entries { maker: self, variant, dict: Dict::new(self.0)?, key: Value::NONE })
    }
}

macro_rules! scalars {
    ($($method:ident $type:ty,)*) => {$(
        fn $method(self, value: $type) -> Made {
            Ok(value.into_script(self.0)?)
        }
    )*};
}

impl<'a> Serializer for Maker<'a> {
    type Ok = Value;
    type Error = Failure;
    type SerializeSeq = Items<'a>;
    type SerializeTuple = Items<'a>;
    type SerializeTupleStruct = Items<'a>;
    type SerializeTupleVariant = Items<'a>;
    type SerializeMap = Entries<'a>;
    type SerializeStruct = Entries<'a>;
    type SerializeStructVariant = Entries<'a>;

    scalars! {
        serialize_bool bool, serialize_char char, serialize_str &str, serialize_f32 f32, serialize_f64 f64,
        serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64, serialize_i128 i128,
        serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64, serialize_u128 u128,
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Made {
        Ok(Bytes::new(self.0, bytes)?.into())
    }

    fn serialize_none(self) -> Made {
        Ok(Value::NONE)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Made {
        self.make(value)
    }

    fn serialize_unit(self) -> Made {
        Ok(Value::NONE)
    }

    fn serialize_unit_struct(self, _: &str) -> Made {
        Ok(Value::NONE)
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Made {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Made {
        self.make(value)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        variant: &str,
        value: &T,
    ) -> Made {
        self.tagged(Some(variant), self.make(value)?)
    }

    fn serialize_seq(self, _: Option<usize>) -> Made<Items<'a>> {
        self.items(None, false)
    }

    fn serialize_tuple(self, _: usize) -> Made<Items<'a>> {
        self.items(None, true)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Made<Items<'a>> {
        self.items(None, true)
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, variant: &'static str, _: usize) -> Made<Items<'a>> {
        self.items(Some(variant), true)
    }

    fn serialize_map(self, _: Option<usize>) -> Made<Entries<'a>> {
        self.entries(None)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Made<Entries<'a>> {
        self.entries(None)
    }

    fn serialize_struct_variant(self, _: &str, _: u32, variant: &'static str, _: usize) -> Made<Entries<'a>> {
        self.entries(Some(variant))
    }
}

struct Items<'a> {
    maker: Maker<'a>,
    variant: Option<&'static str>,
    items: Buf<Value>,
    is_tuple: bool,
}

macro_rules! sequences {
    ($($kind:ident $method:ident,)*) => {$(
        impl ser::$kind for Items<'_> {
            type Ok = Value;
            type Error = Failure;

            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Made<()> {
                Ok(self.items.push(self.maker.0, self.maker.make(value)?)?)
            }

            fn end(self) -> Made {
                let vm = self.maker.0;
                let made = if self.is_tuple { Tuple::new(vm, self.items)?.into() } else { self.items.into_value(vm)? };
                self.maker.tagged(self.variant, made)
            }
        }
    )*};
}

sequences! {
    SerializeSeq serialize_element, SerializeTuple serialize_element,
    SerializeTupleStruct serialize_field, SerializeTupleVariant serialize_field,
}

struct Entries<'a> {
    maker: Maker<'a>,
    variant: Option<&'static str>,
    dict: Ref<Dict>,
    key: Value,
}

impl ser::SerializeMap for Entries<'_> {
    type Ok = Value;
    type Error = Failure;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Made<()> {
        self.maker.make(key).map(|key| self.key = key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Made<()> {
        Ok(self.dict.set(self.maker.0, &self.key, self.maker.make(value)?)?)
    }

    fn end(self) -> Made {
        self.maker.tagged(self.variant, self.dict.into())
    }
}

macro_rules! structs {
    ($($kind:ident)*) => {$(
        impl ser::$kind for Entries<'_> {
            type Ok = Value;
            type Error = Failure;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &str, value: &T) -> Made<()> {
                Ok(self.dict.set_str(self.maker.0, name, self.maker.make(value)?)?)
            }

            fn end(self) -> Made {
                ser::SerializeMap::end(self)
            }
        }
    )*};
}

structs!(SerializeStruct SerializeStructVariant);
