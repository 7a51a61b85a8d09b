//! `bytearray`. What it has in common with `bytes` is in `bytes` and `strings`.

mod storage;

pub use storage::ByteArray;

use super::bytes::{self, Source, collect_bytes, push_literal};
use super::memoryview::MemoryView;
use super::strings::{self, Subject, sequence::to_index};
use crate::codecs::Codec;
use crate::types::containers::sequence::repeat_count;
use crate::types::containers::slice::position;
use crate::{
    Args, Bytes, BytesLike, IntoValue, Ref, Result, Special, Str, StrBuilder, Tuple, Type, Value, Vm,
    builtin_type, methods, raise,
};

builtin_type! {
    /// bytearray(source, encoding, errors) makes a mutable sequence of bytes.
    BYTEARRAY: ByteArray = "bytearray", flags(SUBCLASSABLE, UNHASHABLE, CONCATENATES, MATCHES_SELF), members(
        METHODS,
        bytes::BYTEARRAY_METHODS,
        crate::format::BYTEARRAY_FORMATTING,
        strings::case::BYTEARRAY_METHODS,
        strings::combine::BYTEARRAY_METHODS,
        strings::pad::BYTEARRAY_METHODS,
        strings::search::BYTEARRAY_METHODS,
        strings::sequence::BYTEARRAY_METHODS,
        strings::sequence::BYTEARRAY_ORDER,
        strings::split::BYTEARRAY_METHODS,
    );
}

#[inline]
pub(crate) fn to_byte(vm: &Vm, value: &Value) -> Result<u8> {
    match u8::try_from(vm.clamped_index(value)?) {
        Ok(byte) => Ok(byte),
        Err(_) => raise!(vm, VALUE_ERROR, "byte must be in range(0, 256)"),
    }
}

impl Ref<ByteArray> {
    #[inline]
    fn position(&self, vm: &Vm, index: i64) -> Result<usize> {
        match position(index, self.len()) {
            Some(position) => Ok(position),
            None => raise!(vm, INDEX_ERROR, "bytearray index out of range"),
        }
    }

    /// The bytes of a buffer or an iterable, ready to be put in this array. `None` for anything else.
    fn incoming(&self, vm: &Vm, items: &Value) -> Result<Option<BytesLike>> {
        if let Some(buffer) = BytesLike::gathered(vm, items)? {
            return buffer.apart_from(vm, self).map(Some);
        }
        let Some(bytes) = collect_bytes(vm, items, "byte")? else { return Ok(None) };
        BytesLike::of(vm, ByteArray::holding(vm, bytes)?.as_value())
    }

    fn converted(&self, vm: &Vm, items: &Value) -> Result<BytesLike> {
        match self.incoming(vm, items)? {
            Some(bytes) => Ok(bytes),
            None => raise!(vm, TYPE_ERROR, "cannot convert '{}' object to bytearray", items.type_name()),
        }
    }

    fn assign_slice(&self, vm: &Vm, key: &Value, items: &Value) -> Result<()> {
        let bounds = Subject::ByteArray(self).slice_key(vm, key)?.bounds(vm)?;
        let class = items.class();
        if class.has_special(Special::Index)
            || class.has_special(Special::Float)
            || items.downcast::<Str>().is_some()
        {
            raise!(vm, TYPE_ERROR, "can assign only bytes, buffers, or iterables of ints in range(0, 256)");
        }
        let items = self.converted(vm, items)?;
        let (items, selection) = (items.borrow(), bounds.select(self.len()));
        if let Some(range) = selection.contiguous() {
            return self.splice(vm, range, &items);
        } else if items.is_empty() {
            return self.delete(vm, selection, 1);
        } else if items.len() != selection.len {
            let (given, room) = (items.len(), selection.len);
            raise!(
                vm,
                VALUE_ERROR,
                "attempt to assign bytes of size {given} to extended slice of size {room}"
            );
        }
        vm.charge_bytes(items.len())?;
        let data = &mut *self.write(vm)?;
        selection.positions().zip(&*items).for_each(|(position, &byte)| data[position] = byte);
        Ok(())
    }
}

#[methods(METHODS for BYTEARRAY)]
impl ByteArray {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self::default())
    }

    #[signature("(self, /, source=..., encoding=..., errors=...)")]
    fn __init__(
        this: &Ref<Self>,
        vm: &Vm,
        source: Option<&Value>,
        encoding: Option<&str>,
        errors: Option<&str>,
    ) -> Result<()> {
        this.set_len(vm, 0)?;
        match Source::of(vm, source, encoding, errors)? {
            Source::Zeros(len) => this.set_len(vm, len),
            Source::Encoded(bytes) => this.push_slice(vm, &bytes),
            Source::Items(items) => this.push_slice(vm, &this.converted(vm, items)?.borrow()),
        }
    }

    fn __repr__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Str>> {
        let mut result = StrBuilder::new(vm);
        write!(result, "{}(", this.as_value().type_name())?;
        push_literal(&mut result, vm, &this.read(), true)?;
        result.push(")")?;
        result.finish()
    }

    fn __str__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Str>> {
        crate::report::doubt_bytes(vm, format_args!("str() on a bytearray instance"))?;
        Self::__repr__(this, vm)
    }

    fn __setitem__(this: &Ref<Self>, vm: &Vm, key: &Value, value: &Value) -> Result<()> {
        let Some(index) = to_index(vm, key)? else { return this.assign_slice(vm, key, value) };
        let byte = to_byte(vm, value)?;
        let position = this.position(vm, index)?;
        this.write(vm)?[position] = byte;
        Ok(())
    }

    fn __delitem__(this: &Ref<Self>, vm: &Vm, key: &Value) -> Result<()> {
        if let Some(index) = to_index(vm, key)? {
            let position = this.position(vm, index)?;
            return this.splice(vm, position..position + 1, &[]);
        }
        let bounds = Subject::ByteArray(this).slice_key(vm, key)?.bounds(vm)?;
        this.delete(vm, bounds.select(this.len()), 1)
    }

    fn __iadd__(this: &Ref<Self>, vm: &Vm, other: &Value) -> Result<Value> {
        if let Some(bytes) = other.downcast_exact::<Bytes>() {
            return this.push_slice(vm, bytes).map(|()| this.to_value());
        }
        let Some(other) = BytesLike::of(vm, other)? else {
            raise!(vm, TYPE_ERROR, "can't concat {} to {}", other.type_name(), this.as_value().type_name());
        };
        this.push_slice(vm, &other.borrow())?;
        Ok(this.to_value())
    }

    fn __imul__(this: &Ref<Self>, vm: &Vm, count: &Value) -> Result<Value> {
        this.repeat(vm, repeat_count(vm, count)?)?;
        Ok(this.to_value())
    }

    fn __release_buffer__(this: &Value, vm: &Vm, view: &Value) -> Result<()> {
        MemoryView::give_back(vm, this, view)
    }

    /// How many bytes have been set aside.
    fn __alloc__(&self) -> usize {
        // Scripts expect the count to include a terminator.
        if self.capacity() == 0 { 0 } else { self.capacity() + 1 }
    }

    #[name("__reduce_ex__")]
    #[name("__reduce__")]
    #[signature("(self, protocol=0, /)")]
    fn reduce(this: &Ref<Self>, vm: &Vm, protocol: i64) -> Result<Value> {
        let state = vm.call_method(this.as_value(), "__getstate__", [])?;
        let arguments = match protocol {
            _ if this.is_empty() => Tuple::empty().into(),
            ..3 => (Codec::Latin1.decode(vm, &this.read(), "strict")?, "latin-1").into_value(vm)?,
            _ => (crate::Bytes::new(vm, &this.read())?,).into_value(vm)?,
        };
        (this.as_value().class(), arguments, state).into_value(vm)
    }

    /// Adds one byte at the end.
    fn append(&self, vm: &Vm, item: &Value) -> Result<()> {
        self.push(vm, to_byte(vm, item)?)
    }

    /// Adds the bytes of a buffer, or the integers of an iterable, at the end.
    fn extend(this: &Ref<Self>, vm: &Vm, items: &Value) -> Result<()> {
        if let Some(bytes) = items.downcast_exact::<Bytes>() {
            return this.push_slice(vm, bytes);
        } else if items.downcast::<Str>().is_some_and(|text| text.char_count() > 0) {
            raise!(vm, TYPE_ERROR, "expected iterable of integers; got: 'str'");
        }
        match this.incoming(vm, items)? {
            Some(bytes) => this.push_slice(vm, &bytes.borrow()),
            None => raise!(vm, TYPE_ERROR, "can't extend bytearray with {}", items.type_name()),
        }
    }

    /// Puts one byte before `index`.
    fn insert(&self, vm: &Vm, index: i64, item: &Value) -> Result<()> {
        let byte = to_byte(vm, item)?;

        let position = crate::ClampedIndex(index).resolve(self.len()).min(self.len());
        self.splice(vm, position..position, &[byte])
    }

    /// Removes and returns the byte at `index`.
    #[signature("(self, index=-1, /)")]
    fn pop(&self, vm: &Vm, index: i64) -> Result<u8> {
        let position = match position(index, self.len()) {
            Some(position) => position,
            None if self.is_empty() => raise!(vm, INDEX_ERROR, "pop from empty bytearray"),
            None => raise!(vm, INDEX_ERROR, "pop index out of range"),
        };
        let byte = self.read()[position];
        self.splice(vm, position..position + 1, &[])?;
        Ok(byte)
    }

    /// Removes the first byte that equals `value`.
    fn remove(&self, vm: &Vm, value: &Value) -> Result<()> {
        let byte = to_byte(vm, value)?;
        vm.charge_bytes(self.len())?;
        let Some(position) = memchr::memchr(byte, &self.read()) else {
            raise!(vm, VALUE_ERROR, "value not found in bytearray");
        };
        self.splice(vm, position..position + 1, &[])
    }

    /// Removes every byte.
    fn clear(&self, vm: &Vm) -> Result<()> {
        self.set_len(vm, 0)
    }

    /// A new bytearray with the same bytes.
    fn copy(&self, vm: &Vm) -> Result<Ref<Self>> {
        Self::new(vm, &self.read())
    }

    /// Reverses the bytes in place.
    fn reverse(&self, vm: &Vm) -> Result<()> {
        vm.charge_bytes(self.len())?;
        self.write(vm)?.reverse();
        Ok(())
    }

    /// Truncates to `size` bytes, or extends with zeros.
    fn resize(&self, vm: &Vm, size: i64) -> Result<()> {
        match usize::try_from(size) {
            Ok(len) => self.set_len(vm, len),
            Err(_) => raise!(vm, VALUE_ERROR, "Can only resize to positive sizes, got {size}"),
        }
    }
}
