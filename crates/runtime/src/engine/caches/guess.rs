//! Checks a specialised attribute instruction's cache against its object.
//!
//! | Guess | `y` | Key | Data |
//! |---|---|---|---|
//! | field | the slot | | the name, as the class's `plain_fields` must list it |
//! | slot | its offset in the object | the class's version | the slot |
//! | entry | its position in the `__dict__` | the class's version | the name |
//! | the others | | the version of the class, or of the type that is read | what was found |

use super::check;
use crate::engine::cursor::{Cache, Cursor};
use crate::engine::objects::{Lent, class_of, counted, header_of, lend};
use crate::value::{Header, Raw, flag::DICT};
use crate::{Dict, Field, Special, Type, Value, Vm};

/// What a specialised instruction has cached.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Guess<'a> {
    vm: &'a Vm,
    at: Cursor,
    pub y: u16,
    pub cache: Cache,
}

impl<'a> Guess<'a> {
    #[inline(always)]
    pub fn of(vm: &'a Vm, at: Cursor) -> Self {
        Self { vm, at, y: at.instruction().y, cache: at.cache() }
    }

    /// The header of `object`, if it is counted and of the expected class and version.
    #[inline(always)]
    pub fn header(self, object: &Value) -> Option<&Header> {
        header_of(object).filter(|header| header.class().lookups.version() == self.cache.key)
    }

    #[inline(always)]
    fn checked_place<'b>(self, object: &Value, place: &'b Field) -> &'b Field {
        if check::is_on(self.vm) {
            let is_write = self.at.instruction().general() == crate::engine::isa::Opcode::SetAttr;
            let hook = if is_write { Special::SetAttr } else { Special::GetAttribute };
            // A read that finds the place empty goes to the general path anyway.
            let agrees = || {
                !is_write && place.is_empty() || check::is_own(self.vm, object, self.at.name(), hook, place)
            };
            check::hit(self.vm, self.at.name(), agrees);
        }
        place
    }

    #[inline(always)]
    fn checked_value(
        self,
        object: &Value,
        agrees: fn(&Vm, &Value, &crate::Ref<crate::Str>, Raw) -> bool,
    ) -> Lent {
        if check::is_on(self.vm) {
            check::hit(self.vm, self.at.name(), || {
                agrees(self.vm, object, self.at.name(), self.cache.value().raw())
            });
        }
        self.cache.value()
    }

    #[inline(always)]
    pub fn slot(self, object: &Value) -> Option<(&Header, &Field)> {
        let header =
            self.header(object).filter(|header| self.cache.data.addr() < header.capacity.get().into())?;
        // SAFETY: instances of one class have their slots at one offset, and this one has that slot.
        Some((
            header,
            self.checked_place(object, unsafe { &*object.raw().pointer().byte_add(self.y.into()).cast() }),
        ))
    }

    #[inline(always)]
    pub fn field(self, object: &Value) -> Option<(&Header, &Field)> {
        let (header, slot) = (header_of(object)?, usize::from(self.y));
        // SAFETY: a plan names only a slot that the table has.
        let listed =
            unsafe { header.class().lookups.plain_fields.as_array_of_cells().get_unchecked(slot) }.get();
        if listed != self.cache.data.addr() || slot >= header.capacity.get().into() {
            return None;
        }
        // SAFETY: only classes of plain instances list fields, and this instance has that slot, after the spare word.
        Some((
            header,
            self.checked_place(object, unsafe {
                &*object.raw().pointer().add(1).cast::<Field>().add(1 + slot)
            }),
        ))
    }

    /// The entry is for use before anything else can touch the dict, and must not be emptied.
    #[inline(always)]
    pub fn entry(self, object: &Value) -> Option<&Field> {
        let offset = self.header(object).filter(|header| header.has(DICT))?.class().layout.size;
        // SAFETY: a plan is made only for a class whose attribute block follows the payload at once.
        let holder = lend(unsafe { object.raw().pointer().byte_add(offset).cast::<Raw>().read() });
        let place: *mut Value = {
            let mut table = counted::<Dict>(&holder)?.table.try_borrow_mut().ok()?;
            let entry = table.entries.in_place().get_mut(usize::from(self.y))?;
            entry.key.as_ref().filter(|key| key.is(&self.cache.value()))?;
            &raw mut entry.value
        };
        // SAFETY: `Field` and `Value` both wrap an owned `Raw`, and nothing has borrowed the table.
        Some(self.checked_place(object, unsafe { &*place.cast() }))
    }

    /// The attribute, if `object` is the expected type.
    #[inline(always)]
    pub fn of_type(self, object: &Value) -> Option<Lent> {
        let class = counted::<Type>(object).or_else(|| object.downcast_immortal())?;
        (class.lookups.version() == self.cache.key).then(|| self.checked_value(object, check::is_of_type))
    }

    /// The class's attribute, if the object is of the expected class and has no `__dict__` that could hide it.
    #[inline(always)]
    pub fn inherited(self, object: &Value) -> Option<Lent> {
        (class_of(object).lookups.version() == self.cache.key
            && !header_of(object).is_some_and(|it| it.has(DICT)))
        .then(|| self.checked_value(object, check::is_inherited))
    }

    /// `inherited`, for an object that is expected to be counted.
    #[inline(always)]
    pub fn inherited_by_instance(self, object: &Value) -> Option<Lent> {
        self.header(object).filter(|header| !header.has(DICT))?;
        Some(self.checked_value(object, check::is_inherited))
    }

    /// `inherited`, for an object whose `__dict__` has to be searched.
    #[inline(always)]
    pub fn inherited_past_dict(self, object: &Value) -> Option<Lent> {
        self.header(object).filter(|_| object.own_attribute(self.vm, self.at.name()).is_none())?;
        Some(self.checked_value(object, check::is_inherited))
    }

    /// The descriptor that is not for data, if the object is of the expected class and does not hide it.
    #[inline(always)]
    pub fn unhidden_descriptor(self, object: &Value) -> Option<Lent> {
        self.leaves_to_class(object).then(|| self.checked_value(object, check::is_bound))
    }

    /// The class's `__getattr__`, if the object is of the expected class and lacks the attribute too.
    #[inline(always)]
    pub fn hook(self, object: &Value) -> Option<Lent> {
        self.leaves_to_class(object).then(|| self.checked_value(object, check::is_hooked))
    }

    #[inline(always)]
    fn leaves_to_class(self, object: &Value) -> bool {
        class_of(object).lookups.version() == self.cache.key
            && !(super::plan::has_dict(object) && object.own_attribute(self.vm, self.at.name()).is_some())
    }

    /// The data descriptor, if the object is of the expected class.
    #[inline(always)]
    pub fn descriptor(self, object: &Value) -> Option<Lent> {
        (class_of(object).lookups.version() == self.cache.key)
            .then(|| self.checked_value(object, check::is_described))
    }
}
