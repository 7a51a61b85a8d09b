//! Reads serde types out of script objects.

use std::time::Duration;

use serde::de::value::{MapAccessDeserializer, MapDeserializer};
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, IntoDeserializer, SeqAccess, Visitor,
};
use vm_runtime::{BytesLike, Dict, Iter, Ref, Str, Value, raise};

use super::{Bytes, Export, Failure, FromScript, ITEM_SIZE, Serde, structure};
use crate::Outcome;

/// The host goes on to drop, print and compare what it is given, by recursion of its own.
const MAX_DEPTH: usize = 128;

impl<T: DeserializeOwned> FromScript for Serde<T> {
    fn from_script(export: &Export, value: &Value) -> Outcome<Self> {
        T::deserialize(Reader { export, value: value.clone(), depth: 0 })
            .map(Self)
            .map_err(|it| it.raised(export))
    }
}

impl de::Error for Failure {
    fn custom<T: std::fmt::Display>(message: T) -> Self {
        Self::Message(message.to_string())
    }
}

struct Reader<'a, 'vm> {
    export: &'a Export<'vm>,
    value: Value,
    depth: usize,
}

impl Reader<'_, '_> {
    fn inner(&self, value: Value) -> Self {
        Self { export: self.export, value, depth: self.depth + 1 }
    }

    fn pay(&self) -> Outcome<()> {
        let vm = self.export.vm;
        if self.depth > MAX_DEPTH {
            raise!(vm, RECURSION_ERROR, "a value for the host is nested more than {MAX_DEPTH} deep");
        }
        vm.check_stack(" while converting a value for the host")?;
        self.export.count(ITEM_SIZE)
    }

    /// The entries of a mapping, or the fields of a dataclass.
    fn dict(&self) -> Outcome<Option<Ref<Dict>>> {
        match structure::mapping(self.export.vm, &self.value)? {
            None if !self.value.class().is_builtin() => {
                structure::dataclass_fields(self.export.vm, &self.value)
            }
            found => Ok(found),
        }
    }

    fn entries<'de>(
        &self,
        entries: impl Iterator<Item = (Value, Value)>,
    ) -> MapDeserializer<'de, impl Iterator<Item = (Self, Self)>, Failure> {
        MapDeserializer::new(entries.map(|(key, value)| (self.inner(key), self.inner(value))))
    }
}

impl IntoDeserializer<'_, Failure> for Reader<'_, '_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for Reader<'_, '_> {
    type Error = Failure;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
        let (export, value) = (self.export, &self.value);
        self.pay()?;
        if value.is_none() {
            visitor.visit_unit()
        } else if let Some(truth) = value.as_bool() {
            visitor.visit_bool(truth)
        } else if let Some(integer) = value.as_integer() {
            match (value.as_i64(), u64::try_from(&*integer.widen())) {
                (Some(number), _) => visitor.visit_i64(number),
                (_, Ok(number)) => visitor.visit_u64(number),
                _ if integer.is_negative() => visitor.visit_i128(i128::from_script(export, value)?),
                _ => visitor.visit_u128(u128::from_script(export, value)?),
            }
        } else if let Some(number) = value.as_float() {
            visitor.visit_f64(number)
        } else if value.downcast::<Str>().is_some() {
            visitor.visit_str(export.text(value)?)
        } else if !value.class().is_builtin() && structure::is_member(export.vm, value)? {
            self.inner(export.vm.attr(value, "name")?).deserialize_any(visitor)
        } else if let Some(dict) = self.dict()? {
            self.entries(dict.items()).deserialize_any(visitor)
        } else if BytesLike::of(export.vm, value)?.is_some() {
            visitor.visit_byte_buf(Bytes::from_script(export, value)?.0)
        } else if value.is_iterable() {
            self.deserialize_seq(visitor)
        } else if let Some(text) = structure::usual_text(export.vm, value)? {
            self.inner(text.into()).deserialize_any(visitor)
        } else if structure::is_from_datetime(export.vm, value, &["timedelta"])? {
            // As serde lays out a `Duration`.
            let span = Duration::from_script(export, value)?;
            MapDeserializer::new(
                [("secs", span.as_secs()), ("nanos", span.subsec_nanos().into())].into_iter(),
            )
            .deserialize_any(visitor)
        } else {
            Err(export.mismatch("plain data", value).into())
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
        self.pay()?;
        let mut items = Items { rest: self.export.iterate(&self.value)?, owner: &self };
        let made = visitor.visit_seq(&mut items)?;
        items.rest.next().transpose()?.map_or(Ok(made), |_| Err(de::Error::custom("too many items")))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
        self.pay()?;
        if self.value.is_none() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Failure> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &[&str],
        visitor: V,
    ) -> Result<V::Value, Failure> {
        if self.value.class().is_builtin() && self.value.instance_dict(self.export.vm)?.is_none()
            || structure::is_mapping(self.export.vm, &self.value)
            || fields == ["secs", "nanos"]
                && structure::is_from_datetime(self.export.vm, &self.value, &["timedelta"])?
        {
            return self.deserialize_any(visitor);
        }
        self.pay()?;
        let (vm, mut found) = (self.export.vm, Vec::new());
        for &field in fields {
            let name = vm.intern(field)?;
            found.extend(vm.try_get_attr(&self.value, &name)?.map(|value| (name.into(), value)));
        }
        self.entries(found.into_iter()).deserialize_any(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &[&str],
        visitor: V,
    ) -> Result<V::Value, Failure> {
        let (export, value) = (self.export, &self.value);
        self.pay()?;
        if !value.class().is_builtin() && structure::is_member(export.vm, value)? {
            // Python writes `DARK_RED` where Rust writes `DarkRed`.
            let folded = |name: &str| name.replace('_', "").to_lowercase();
            let [inner, name] = [export.vm.attr(value, "value")?, export.vm.attr(value, "name")?];
            let (inner, name) =
                (inner.downcast::<Str>().and_then(|it| it.text().as_str()), export.text(&name)?);
            let by_value = variants.iter().find(|it| Some(**it) == inner);
            let variant = by_value.or_else(|| variants.iter().find(|it| folded(it) == folded(name)));
            return visitor.visit_enum(variant.copied().unwrap_or(name).into_deserializer());
        }
        match structure::mapping(export.vm, value)?.filter(|dict| dict.len() == 1) {
            Some(dict) => visitor.visit_enum(MapAccessDeserializer::new(self.entries(dict.items()))),
            None => visitor.visit_enum(export.text(value)?.into_deserializer()),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
        unit unit_struct tuple tuple_struct map identifier
    }
}

struct Items<'a, 'vm> {
    rest: Iter<'a>,
    owner: &'a Reader<'a, 'vm>,
}

impl<'de> SeqAccess<'de> for Items<'_, '_> {
    type Error = Failure;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Failure> {
        self.owner.export.count(size_of::<T::Value>())?;
        self.rest.next().transpose()?.map(|item| seed.deserialize(self.owner.inner(item))).transpose()
    }
}
