//! Checks a specialised attribute instruction's cache against its object.

use super::plan::metaclass_mark;
use crate::engine::cursor::{Cache, Cursor, Lent, counted, lend};
use crate::value::{Header, Raw, flag::DICT};
use crate::{Dict, Field, Type, Value};

/// What a specialised instruction has cached, or a plan that it is following for once.
#[derive(Clone, Copy)]
pub struct Guess {
    pub y: u32,
    pub cache: Cache,
}

impl Guess {
    #[inline(always)]
    pub fn of(at: Cursor) -> Self {
        Self { y: at.instruction().y, cache: at.cache() }
    }

    /// The header of `object`, if it is counted and of the expected class and version.
    #[inline(always)]
    pub fn header(self, object: &Value) -> Option<&Header> {
        object.counted_header().filter(|header| header.class().version.get().bits() == self.cache.key)
    }

    /// The value that is borrowed from a class. Only for use once its version has been checked.
    #[inline(always)]
    pub fn value(self) -> Lent {
        self.cache.value()
    }

    #[inline(always)]
    pub fn slot(self, object: &Value) -> Option<(&Header, &Field)> {
        let header =
            self.header(object).filter(|header| self.cache.data.addr() < header.capacity.get().into())?;
        // SAFETY: instances of one class have their slots at one offset, and this one has that slot.
        Some((header, unsafe { &*object.raw().pointer().byte_add(self.y as usize).cast() }))
    }

    #[inline(always)]
    pub fn field(self, object: &Value) -> Option<(&Header, &Field)> {
        let (header, slot) = (object.counted_header()?, self.y as usize);
        // SAFETY: a plan names only a slot that the table has.
        let is_there = unsafe { header.class().plain_fields.as_array_of_cells().get_unchecked(slot) }.get()
            == self.cache.data.addr();
        // SAFETY: only classes of plain instances list fields, and this instance has that slot, after the spare word.
        (is_there && slot < header.capacity.get().into())
            .then(|| (header, unsafe { &*object.raw().pointer().add(1).cast::<Field>().add(1 + slot) }))
    }

    #[inline(always)]
    pub fn entry(self, object: &Value) -> Option<&Field> {
        self.header(object).filter(|header| header.has(DICT))?;
        // SAFETY: instances of one class have their attribute block at one offset, which is in the top byte.
        let holder = lend(unsafe { object.raw().pointer().cast::<Raw>().add(self.y as usize >> 24).read() });
        // SAFETY: the table is not borrowed while the loop runs, and the entry is used at once.
        let table = unsafe { &mut *counted::<Dict>(&holder)?.table.as_ptr() };
        let entry = table.entries.get_mut(self.y as usize & 0xFF_FFFF)?;
        let is_expected = entry.key.as_ref().is_some_and(|key| key.is(&self.value()));
        // SAFETY: `Field` and `Value` both wrap an owned `Raw`, and nobody empties it.
        is_expected.then(|| unsafe { &*(&raw mut entry.value).cast() })
    }

    /// The attribute, if `object` is the expected type.
    #[inline(always)]
    pub fn of_type(self, object: &Value) -> Option<Value> {
        let is_current = |class: &Type| class.version.get().bits() == self.cache.key;
        let is_expected = match counted::<Type>(object) {
            Some(class) => is_current(class) && metaclass_mark(object) == self.y & !1,
            None => object.downcast::<Type>().is_some_and(|class| is_current(class)),
        };
        is_expected.then(|| Value::clone(&self.value()))
    }

    /// Whether the object is of the expected class, and has no `__dict__` that could hide the class's attribute.
    #[inline(always)]
    pub fn is_inherited_by(self, object: &Value) -> bool {
        object.class_version() == self.cache.key
            && !object.counted_header().is_some_and(|header| header.has(DICT))
    }
}
