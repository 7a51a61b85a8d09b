//! The iterator over a `str`, `bytes` or `bytearray`.

use std::cell::Cell;

use super::Subject;
use crate::{
    Bytes, Field, IntoValue, Next, Payload, Result, Str, Tag, Text, Trace, Tuple, Value, Vm, builtin_type,
    methods,
};

builtin_type! {
    STR_ASCII_ITERATOR: StringIterator = "str_ascii_iterator", members(ASCII_METHODS);
    STR_ITERATOR: StringIterator = "str_iterator", members(STR_METHODS);
    BYTES_ITERATOR: StringIterator = "bytes_iterator", members(BYTES_METHODS);
    BYTEARRAY_ITERATOR: StringIterator = "bytearray_iterator", members(BYTEARRAY_METHODS);
}

#[derive(Trace)]
pub struct StringIterator {
    /// Emptied at the end.
    string: Field,
    /// In bytes.
    offset: Cell<usize>,
}

impl Payload for StringIterator {
    const NAME: &'static str = "iterator";
    const TAG: Tag<Self> = Tag::STRING_ITERATOR;
}

impl StringIterator {
    pub(super) fn over(vm: &Vm, string: Subject) -> Result<Value> {
        let class = match string {
            Subject::Str(text) if text.is_ascii() => &STR_ASCII_ITERATOR,
            Subject::Str(_) => &STR_ITERATOR,
            Subject::Bytes(_) => &BYTES_ITERATOR,
            Subject::ByteArray(_) => &BYTEARRAY_ITERATOR,
        };
        vm.alloc(class, Self { string: Field::new(string.value().clone()), offset: Cell::new(0) })
            .map(Into::into)
    }

    /// The next item, if it is an ASCII character or one of a `bytes`.
    #[inline(always)]
    pub(crate) fn advance_quickly(&self) -> Option<Value> {
        let (string, offset) = (self.string.get()?, self.offset.get());
        let item = match string.downcast::<Str>() {
            Some(text) => Str::latin1(*text.as_bytes().get(offset).filter(|it| it.is_ascii())?).into(),
            None => Value::from_i32((*string.downcast::<Bytes>()?.get(offset)?).into()),
        };
        self.offset.set(offset + 1);
        Some(item)
    }

    #[inline]
    pub fn advance(&self, vm: &Vm) -> Result<Option<Value>> {
        let (string, offset) = (self.string.or_none(), self.offset.get());
        let Some(subject) = Subject::of(&string) else { return Ok(None) };
        let data = subject.borrow();
        let (item, len) = match data.get(offset) {
            None => {
                self.string.take();
                return Ok(None);
            }
            Some(&byte) if !subject.is_text() => (Value::from_i32(byte.into()), 1),
            Some(&ascii @ ..0x80) => (Str::latin1(ascii).into(), 1),
            Some(lead) => {
                let len = lead.leading_ones() as usize;
                (subject.make(vm, data.get(offset..offset + len).unwrap_or_default())?, len)
            }
        };
        self.offset.set(offset + len);
        Ok(Some(item))
    }

    /// How many items have been yielded.
    fn position(&self, string: Subject) -> usize {
        let passed = |text: &[u8]| Text::from_bytes(&text[..self.offset.get()]).count_code_points();
        string.wide().map_or(self.offset.get(), |text| passed(text.as_bytes()))
    }
}

#[methods(
    ASCII_METHODS for STR_ASCII_ITERATOR, STR_METHODS for STR_ITERATOR,
    BYTES_METHODS for BYTES_ITERATOR, BYTEARRAY_METHODS for BYTEARRAY_ITERATOR
)]
impl StringIterator {
    fn __iter__(this: &Value) -> &Value {
        this
    }

    fn __next__(&self, vm: &Vm) -> Result<Next> {
        self.advance(vm).map(Next)
    }

    fn __length_hint__(&self) -> usize {
        Subject::of(&self.string.or_none())
            .map_or(0, |string| string.len().saturating_sub(self.position(string)))
    }

    fn __reduce__(this: &crate::Ref<Self>, vm: &Vm) -> Result<Value> {
        let (iter, class) = (vm.builtin("iter")?, this.as_value().class());
        match Subject::of(&this.string.or_none()) {
            Some(string) => (iter, (string.value(),), this.position(string)).into_value(vm),
            None if class.is(&STR_ITERATOR) || class.is(&STR_ASCII_ITERATOR) => (iter, ("",)).into_value(vm),
            None => (iter, (Tuple::empty(),)).into_value(vm),
        }
    }

    fn __setstate__(&self, vm: &Vm, position: i64) -> Result<()> {
        if let Some(string) = Subject::of(&self.string.or_none()) {
            let position = (position.max(0) as usize).min(string.len());
            self.offset.set(string.wide().map_or(Ok(position), |text| text.byte_offset(vm, position))?);
        }
        Ok(())
    }
}
