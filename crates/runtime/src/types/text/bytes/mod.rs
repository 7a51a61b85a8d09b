//! `bytes`, and the methods that it shares with `bytearray` but not with `str`.

pub(crate) mod hex;

use super::bytearray::BYTEARRAY;
use super::bytearray::ByteArray;
use super::memoryview::{ItemFormat, MemoryView};
use super::str::quote::choose_quote;
use super::strings::{self, Subject};
use crate::codecs::{self, Codec};
use crate::exceptions::{OVERFLOW_ERROR, TYPE_ERROR};
use crate::types::containers::sequence::index_sized;
use crate::{
    Buf, Bytes, BytesLike, Ref, Result, Special, Str, StrBuilder, Type, Value, Vm, builtin_type, methods,
    names, raise,
};

builtin_type! {
    /// bytes(source, encoding, errors) makes an immutable sequence of bytes.
    BYTES: Bytes = "bytes", flags(SUBCLASSABLE, CONCATENATES, MATCHES_SELF), members(
        METHODS,
        BYTES_METHODS,
        crate::format::BYTES_FORMATTING,
        strings::case::BYTES_METHODS,
        strings::combine::BYTES_METHODS,
        strings::pad::BYTES_METHODS,
        strings::search::BYTES_METHODS,
        strings::sequence::BYTES_METHODS,
        strings::sequence::BYTES_ORDER,
        strings::split::BYTES_METHODS,
    );
}

/// What the arguments of `bytes()` or `bytearray()` ask for.
pub(super) enum Source<'a> {
    Zeros(usize),
    Encoded(Ref<Bytes>),
    /// A buffer or an iterable.
    Items(&'a Value),
}

impl<'a> Source<'a> {
    pub fn of(
        vm: &Vm,
        source: Option<&'a Value>,
        encoding: Option<&str>,
        errors: Option<&str>,
    ) -> Result<Self> {
        match (source.and_then(Value::downcast::<Str>), encoding, errors) {
            (Some(text), Some(encoding), _) => {
                return Codec::named(vm, encoding)?
                    .encode(vm, text, errors.unwrap_or("strict"))
                    .map(Self::Encoded);
            }
            (Some(_), None, _) => raise!(vm, TYPE_ERROR, "string argument without an encoding"),
            (None, Some(_), _) => raise!(vm, TYPE_ERROR, "encoding without a string argument"),
            (None, None, Some(_)) => raise!(vm, TYPE_ERROR, "errors without a string argument"),
            (None, None, None) => {}
        }
        let Some(source) = source else { return Ok(Self::Zeros(0)) };
        match source.class().has_special(Special::Index).then(|| index_sized(vm, source, &OVERFLOW_ERROR)) {
            Some(Ok(..0)) => raise!(vm, VALUE_ERROR, "negative count"),
            Some(Ok(count)) => Ok(Self::Zeros(count as usize)),
            Some(Err(error)) if !error.matches(&TYPE_ERROR) => Err(error),
            _ => Ok(Self::Items(source)),
        }
    }
}

/// The integers of an iterable, or `None` if it is not one. `noun` starts the message for a bad one.
pub(super) fn collect_bytes(vm: &Vm, iterable: &Value, noun: &str) -> Result<Option<Buf<u8>>> {
    let items = match vm.iterate(iterable) {
        Err(error) if error.matches(&TYPE_ERROR) => return Ok(None),
        other => other?,
    };
    let mut bytes = Buf::with_capacity(vm, vm.length_hint(iterable)?.unwrap_or(0))?;
    for item in items {
        let Ok(byte) = u8::try_from(vm.clamped_index(&item?)?) else {
            raise!(vm, VALUE_ERROR, "{noun} must be in range(0, 256)");
        };
        bytes.push(vm, byte)?;
    }
    Ok(Some(bytes))
}

/// Writes `b'...'`. A `bytearray` escapes single quotes even between double ones.
pub(super) fn push_literal(result: &mut StrBuilder, vm: &Vm, data: &[u8], in_bytearray: bool) -> Result<()> {
    vm.charge(data.len() / 4)?;
    let quote = choose_quote(data);
    write!(result, "b{}", char::from(quote))?;
    let escaped = if in_bytearray { b'\'' } else { quote };
    data.iter().try_for_each(|&byte| result.push_escaped(byte.into(), Some(escaped)))?;
    result.push_code_point(quote.into())
}

impl Bytes {
    /// What `__bytes__` returns, or else the contents of a buffer or of an iterable of integers.
    pub fn from_object(vm: &Vm, object: &Value) -> Result<Ref<Self>> {
        Self::from_method(vm, object)?.map_or_else(|| Self::from_items(vm, object), Ok)
    }

    /// What `__bytes__` returns, if there is one.
    pub fn from_method(vm: &Vm, object: &Value) -> Result<Option<Ref<Self>>> {
        match vm.invoke_named(&names::__bytes__, [object])?.map(Value::into_ref).transpose() {
            Ok(bytes) => Ok(bytes),
            Err(other) => raise!(vm, TYPE_ERROR, "__bytes__ returned non-bytes (type {})", other.type_name()),
        }
    }

    fn from_items(vm: &Vm, object: &Value) -> Result<Ref<Self>> {
        if let Some(buffer) = BytesLike::gathered(vm, object)? {
            return buffer.to_bytes(vm);
        } else if object.downcast::<Str>().is_none()
            && let Some(items) = collect_bytes(vm, object, "bytes")?
        {
            return Self::new(vm, &items);
        }
        raise!(vm, TYPE_ERROR, "cannot convert '{}' object to bytes", object.type_name())
    }
}

#[methods(METHODS for BYTES)]
impl Bytes {
    #[signature("(cls, /, source=..., encoding=..., errors=...)")]
    fn __new__(
        class: &Ref<Type>,
        vm: &Vm,
        source: Option<&Value>,
        encoding: Option<&str>,
        errors: Option<&str>,
    ) -> Result<Ref<Self>> {
        if let Some(array) =
            source.and_then(Value::downcast_exact::<ByteArray>).filter(|_| encoding.or(errors).is_none())
        {
            return Self::instance(vm, class, &array.read());
        }
        let converted = source.filter(|_| encoding.or(errors).is_none()).map(|it| Self::from_method(vm, it));
        let bytes = match converted.transpose()?.flatten() {
            Some(bytes) => bytes,
            None => match Source::of(vm, source, encoding, errors)? {
                Source::Zeros(len) => Self::build(vm, len, |_| {})?,
                Source::Encoded(bytes) => bytes,
                Source::Items(items) => Self::from_items(vm, items)?,
            },
        };
        if class.is(&BYTES) { Ok(bytes) } else { Self::instance(vm, class, &bytes) }
    }

    fn __hash__(this: &Ref<Self>, vm: &Vm) -> i64 {
        this.hash(vm)
    }

    #[name("__repr__")]
    fn literal(&self, vm: &Vm) -> Result<Ref<Str>> {
        let mut result = StrBuilder::new(vm);
        push_literal(&mut result, vm, self, false)?;
        result.finish()
    }

    fn __str__(&self, vm: &Vm) -> Result<Ref<Str>> {
        crate::report::doubt_bytes(vm, format_args!("str() on a bytes instance"))?;
        self.literal(vm)
    }

    fn __bytes__(this: Subject, vm: &Vm) -> Result<Value> {
        this.unchanged(vm)
    }

    fn __getnewargs__(&self, vm: &Vm) -> (Result<Ref<Self>>,) {
        (Self::new(vm, self),)
    }
}

struct Binary;

#[methods(BYTES_METHODS for BYTES, BYTEARRAY_METHODS for BYTEARRAY)]
impl Binary {
    fn __buffer__(this: &Value, vm: &Vm, flags: i64) -> Result<Ref<MemoryView>> {
        if this.downcast::<Bytes>().is_some() && flags & i64::from(super::buffer::request::WRITABLE) != 0 {
            raise!(vm, BUFFER_ERROR, "Object is not writable.");
        }
        MemoryView::over(vm, this, this, ItemFormat::BYTE)
    }

    /// The bytes as text; `errors` names what to do with those that the encoding does not allow.
    #[signature("(self, /, encoding=..., errors=...)")]
    fn decode(this: Subject, vm: &Vm, encoding: Option<&str>, errors: Option<&str>) -> Result<Ref<Str>> {
        codecs::decode(vm, &this.borrow(), encoding, errors)
    }

    /// A copy with `new` in place of `old`, at most `count` times if that is not negative.
    #[signature("(self, old, new, count=-1, /)")]
    fn replace(this: Subject, vm: &Vm, old: &Value, new: &Value, count: i64) -> Result<Value> {
        this.replace(vm, old, new, count)
    }

    /// Two hexadecimal digits for each byte, with `sep` between groups of `bytes_per_sep`.
    #[signature("(self, /, sep=..., bytes_per_sep=1)")]
    fn hex(this: Subject, vm: &Vm, sep: Option<&Value>, bytes_per_sep: i64) -> Result<Ref<Str>> {
        let grouping = hex::Grouping::new(vm, sep, bytes_per_sep)?;
        hex::encode(vm, &this.borrow(), grouping)
    }

    /// The bytes that pairs of hexadecimal digits spell. Whitespace may stand between pairs.
    #[classmethod]
    fn fromhex(class: &Ref<Type>, vm: &Vm, string: &Value) -> Result<Value> {
        let data = hex::decode(vm, string)?;
        let plain = match class.is_subtype(&BYTES) {
            true => Value::from(Bytes::new(vm, &data)?),
            false => super::bytearray::ByteArray::holding(vm, data)?.into(),
        };
        if class.is_builtin() { Ok(plain) } else { vm.call(class.as_value(), [&plain]) }
    }

    /// Drops the bytes in `delete`, and replaces each other with its entry in the 256-byte `table`.
    #[signature("(self, table, /, delete=...)")]
    fn translate(this: Subject, vm: &Vm, table: &Value, delete: Option<&Value>) -> Result<Value> {
        let mut mapping: [u8; 256] = std::array::from_fn(|byte| byte as u8);
        if !table.is_none() {
            let Ok(table) = (*BytesLike::new(vm, table)?.borrow()).try_into() else {
                raise!(vm, VALUE_ERROR, "translation table must be 256 characters long");
            };
            mapping = table;
        }
        let delete = delete.map(|delete| BytesLike::new(vm, delete)).transpose()?;
        let (data, mut is_kept) = (this.borrow(), [true; 256]);
        vm.charge_bytes(data.len() + delete.as_ref().map_or(0, BytesLike::len))?;
        delete
            .iter()
            .for_each(|delete| delete.borrow().iter().for_each(|&byte| is_kept[usize::from(byte)] = false));
        let kept = || data.iter().map(|&byte| usize::from(byte)).filter(|&byte| is_kept[byte]);
        let len = if delete.is_some() { kept().count() } else { data.len() };
        if len == data.len() && kept().all(|byte| usize::from(mapping[byte]) == byte) {
            return this.unchanged(vm);
        }
        this.build(vm, len, |target| {
            target.iter_mut().zip(kept()).for_each(|(place, byte)| *place = mapping[byte])
        })
    }

    /// A table for `translate` that turns each byte of `frm` into its counterpart in `to`.
    #[staticmethod]
    fn maketrans(vm: &Vm, frm: BytesLike, to: BytesLike) -> Result<Ref<Bytes>> {
        if frm.len() != to.len() {
            raise!(vm, VALUE_ERROR, "maketrans arguments must have same length");
        }
        vm.charge_bytes(frm.len())?;
        let mut table: [u8; 256] = std::array::from_fn(|byte| byte as u8);
        frm.borrow().iter().zip(&*to.borrow()).for_each(|(&from, &to)| table[usize::from(from)] = to);
        Bytes::new(vm, &table)
    }
}
