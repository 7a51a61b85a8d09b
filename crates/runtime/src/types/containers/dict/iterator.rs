//! Iterators over a dict's keys, values or items, in either direction.

use std::cell::Cell;

use super::Dict;
use crate::{
    Buf, Field, Next, Payload, Ref, Result, Tag, Trace, Tuple, Value, Vm, builtin_type, methods, raise,
};

builtin_type! {
    KEY_ITERATOR: DictIterator = "dict_keyiterator", members(KEYS);
    VALUE_ITERATOR: DictIterator = "dict_valueiterator", members(VALUES);
    ITEM_ITERATOR: DictIterator = "dict_itemiterator", members(ITEMS);
    REVERSE_KEY_ITERATOR: DictIterator = "dict_reversekeyiterator", members(REVERSE_KEYS);
    REVERSE_VALUE_ITERATOR: DictIterator = "dict_reversevalueiterator", members(REVERSE_VALUES);
    REVERSE_ITEM_ITERATOR: DictIterator = "dict_reverseitemiterator", members(REVERSE_ITEMS);
}

/// What a view or an iterator shows of each entry.
#[derive(Clone, Copy, PartialEq, Eq, Trace)]
pub enum Part {
    Keys,
    Values,
    Items,
}

#[derive(Trace)]
pub struct DictIterator {
    /// Emptied at the end.
    dict: Field,
    /// The boundary between the entries that have been passed and the rest.
    position: Cell<usize>,
    remaining: Cell<usize>,
    /// `None` once the dict has been seen with another size.
    expected_len: Cell<Option<u32>>,
    pub part: Part,
    is_reversed: bool,
}

impl Payload for DictIterator {
    const NAME: &'static str = "dict_iterator";
    const TAG: Tag<Self> = Tag::DICT_ITERATOR;
}

impl DictIterator {
    #[inline(always)]
    pub fn new(vm: &Vm, dict: &Ref<Dict>, part: Part, is_reversed: bool) -> Result<Ref<Self>> {
        let (classes, position) = match is_reversed {
            false => ([&KEY_ITERATOR, &VALUE_ITERATOR, &ITEM_ITERATOR], 0),
            true => (
                [&REVERSE_KEY_ITERATOR, &REVERSE_VALUE_ITERATOR, &REVERSE_ITEM_ITERATOR],
                dict.end_position(),
            ),
        };
        vm.alloc_with(classes[part as usize], || Self {
            dict: Field::new(dict.clone()),
            position: Cell::new(position),
            remaining: Cell::new(dict.len()),
            expected_len: Cell::new(Some(dict.len() as u32)),
            part,
            is_reversed,
        })
    }

    /// Takes what `pick` makes of the next key and value, if nothing about the step is unusual.
    #[inline(always)]
    pub(crate) fn step_quickly<R>(&self, pick: impl FnOnce(&Value, &Value) -> R) -> Option<R> {
        let (dict, remaining) = (self.dict.get_as::<Dict>()?, self.remaining.get().checked_sub(1)?);
        if self.is_reversed || self.expected_len.get() != Some(dict.len() as u32) {
            return None;
        }
        dict.with_nearby(self.position.get(), self.part != Part::Values, |position, key, value| {
            self.position.set(position + 1);
            self.remaining.set(remaining);
            pick(key, value)
        })
    }

    #[inline(always)]
    pub(crate) fn advance_quickly(&self) -> Option<Value> {
        match self.part {
            Part::Keys => self.step_quickly(|key, _| key.clone()),
            Part::Values => self.step_quickly(|_, value| value.clone()),
            Part::Items => None,
        }
    }

    /// Whether it has passed the last entry of a dict that has not changed.
    #[inline(always)]
    pub(crate) fn has_plainly_ended(&self) -> bool {
        self.dict.get_as::<Dict>().is_some_and(|dict| {
            let is_unchanged = self.expected_len.get() == Some(dict.len() as u32);
            is_unchanged && !self.is_reversed && self.position.get() == dict.end_position()
        })
    }

    /// The next key and value, whichever part the iterator shows. No script code runs.
    #[inline]
    pub fn advance_pair(&self, vm: &Vm) -> Result<Option<(Value, Value)>> {
        let Some(dict) = self.dict.get_as::<Dict>() else { return Ok(None) };
        if self.expected_len.get() != Some(dict.len() as u32) {
            self.expected_len.set(None);
            raise!(vm, RUNTIME_ERROR, "dictionary changed size during iteration");
        }
        let start = self.position.get();
        let found = if self.is_reversed { dict.previous_position(start) } else { dict.next_position(start) };
        vm.charge_bytes(found.map_or(0, |position| position.abs_diff(start)) * size_of::<Value>())?;
        let Some(position) = found.filter(|_| self.remaining.get() != 0) else {
            self.dict.take();
            if found.is_some() && !self.is_reversed {
                raise!(vm, RUNTIME_ERROR, "dictionary keys changed during iteration");
            }
            return Ok(None);
        };
        self.position.set(position + usize::from(!self.is_reversed));
        self.remaining.update(|remaining| remaining - 1);
        Ok(dict.entry_at(position).map(|(key, _, value)| (key, value)))
    }

    #[inline]
    pub fn advance(&self, vm: &Vm) -> Result<Option<Value>> {
        let Some((key, value)) = self.advance_pair(vm)? else { return Ok(None) };
        Ok(Some(match self.part {
            Part::Keys => key,
            Part::Values => value,
            Part::Items => Tuple::new(vm, [key, value])?.into(),
        }))
    }
}

#[methods(
    KEYS for KEY_ITERATOR, VALUES for VALUE_ITERATOR, ITEMS for ITEM_ITERATOR,
    REVERSE_KEYS for REVERSE_KEY_ITERATOR, REVERSE_VALUES for REVERSE_VALUE_ITERATOR,
    REVERSE_ITEMS for REVERSE_ITEM_ITERATOR,
)]
impl DictIterator {
    fn __iter__(this: &Value) -> &Value {
        this
    }

    fn __next__(&self, vm: &Vm) -> Result<Next> {
        self.advance(vm).map(Next)
    }

    fn __length_hint__(&self) -> usize {
        let is_valid =
            self.dict.get_as::<Dict>().is_some_and(|dict| self.expected_len.get() == Some(dict.len() as u32));
        if is_valid { self.remaining.get() } else { 0 }
    }

    fn __reduce__(&self, vm: &Vm) -> Result<(Value, (Buf<Value>,))> {
        let twin = Self {
            dict: self.dict.get().into(),
            position: self.position.clone(),
            remaining: self.remaining.clone(),
            expected_len: self.expected_len.clone(),
            ..*self
        };
        vm.charge(twin.remaining.get())?;
        let rest = Buf::try_collect(vm, std::iter::from_fn(|| twin.advance(vm).transpose()))?;
        Ok((vm.builtin("iter")?, (rest,)))
    }
}
