//! An instance's own attributes.
//!
//! They live inline, in the slots that the class's shared keys name, until a `__dict__` is asked
//! for or the slots run out. Slot order normally is insertion order; when it is not, the spare
//! word records the real order.

use super::{Attributes, flag};
use crate::{Buf, Bytes, Dict, Field, Flags, Ref, Result, Str, Value, Vm};

/// In `next_slot`: the spare word holds the order, so every first store takes the slow path.
const ORDER_RECORDED: u8 = u8::MAX;

impl Attributes<'_> {
    #[inline]
    pub(crate) fn dict(&self) -> Option<Ref<Dict>> {
        self.spare.get_as()
    }

    /// The filled slots beyond the `__slots__`, in insertion order.
    fn order(&self, vm: &Vm) -> Result<Buf<u8>> {
        let is_filled = |slot: &u8| self.slots.get(usize::from(*slot)).is_some_and(|field| !field.is_empty());
        match self.spare.get_as::<Bytes>() {
            Some(recorded) => Buf::collect(vm, recorded.iter().copied().filter(is_filled)),
            None => Buf::collect(vm, (self.slot_count()..self.header.capacity.get()).filter(is_filled)),
        }
    }

    fn slot_count(&self) -> u8 {
        self.header.class().class.as_ref().map_or(0, |class| class.inline_slot_count())
    }

    fn fill(&self, vm: &Vm, slot: usize, value: Value) -> Result<()> {
        if self.slots[slot].is_empty() {
            if slot >= usize::from(self.header.next_slot.get()) {
                self.header.next_slot.set(slot as u8 + 1);
            } else {
                let mut order = self.order(vm)?;
                order.push(vm, slot as u8)?;
                self.spare.set(Bytes::new(vm, &order)?);
                self.header.next_slot.set(ORDER_RECORDED);
            }
        }
        self.slots[slot].set(value);
        Ok(())
    }

    /// Drops the inline attributes in favour of `dict`.
    fn adopt(&self, dict: Ref<Dict>) {
        let slot_count = self.slot_count().min(self.header.capacity.get());
        self.slots[usize::from(slot_count)..].iter().for_each(|slot| _ = slot.take());
        self.header.capacity.set(slot_count);
        self.header.set(flag::DICT, true);
        self.spare.set(dict);
    }
}

impl Value {
    #[inline]
    fn open_attributes(&self) -> Option<Attributes<'_>> {
        self.attributes().filter(|attributes| attributes.header.class().has(Flags::DICT))
    }

    /// The inline slot of that number, if the instance has it.
    #[inline]
    pub(crate) fn inline_slot(&self, slot: usize) -> Option<&Field> {
        self.attributes()?.slots.get(slot)
    }

    /// The first of its class's `__slots__`, where a class with native methods keeps its own state.
    #[inline]
    pub fn first_slot(&self) -> Option<&Field> {
        self.attributes().filter(|attributes| attributes.slot_count() > 0)?.slots.first()
    }

    /// The instance's own attribute of that interned name.
    #[inline]
    pub fn own_attribute(&self, vm: &Vm, name: &Ref<Str>) -> Option<Self> {
        let attributes = self.attributes()?;
        if attributes.header.has(flag::DICT) {
            return attributes.dict()?.get_name(vm, name);
        }
        attributes.slots.get(attributes.header.class().class.as_ref()?.key_slot(name)?)?.get()
    }

    /// Sets an own attribute of that interned name. False if the instance can have none.
    pub fn set_own_attribute(&self, vm: &Vm, name: &Ref<Str>, value: Self) -> Result<bool> {
        let Some(attributes) = self.open_attributes() else { return Ok(false) };
        let class = self.class();
        if !attributes.header.has(flag::DICT) {
            let known = class.class.as_ref().and_then(|class| class.key_slot(name));
            let slot = if known.is_some() { known } else { class.add_key(vm, name)? };
            if let Some(slot) = slot.filter(|&slot| slot < attributes.slots.len()) {
                return attributes.fill(vm, slot, value).map(|()| true);
            }
        }
        let Some(dict) = self.instance_dict(vm)? else { return Ok(false) };
        dict.set(vm, name.as_value(), value).map(|()| true)
    }

    /// Deletes an own attribute of that interned name. False if there was none.
    pub fn delete_own_attribute(&self, vm: &Vm, name: &Ref<Str>) -> Result<bool> {
        let Some(attributes) = self.open_attributes() else { return Ok(false) };
        if let Some(dict) = attributes.dict() {
            return Ok(dict.remove(vm, name.as_value())?.is_some());
        }
        let slot = attributes.header.class().class.as_ref().and_then(|class| class.key_slot(name));
        Ok(slot.and_then(|slot| attributes.slots.get(slot)?.take()).is_some())
    }

    /// The `__dict__`, made now if need be. `None` if the instance cannot have one.
    pub fn instance_dict(&self, vm: &Vm) -> Result<Option<Ref<Dict>>> {
        let Some(attributes) = self.open_attributes() else { return Ok(None) };
        if let Some(dict) = attributes.dict() {
            return Ok(Some(dict));
        }
        Ok(self.attributes_as_dict(vm)?.inspect(|dict| attributes.adopt(dict.clone())))
    }

    /// The `__dict__` if it has been made, or else a new dict of the attributes, which stay in their quick form.
    pub fn attributes_as_dict(&self, vm: &Vm) -> Result<Option<Ref<Dict>>> {
        let Some(attributes) = self.open_attributes() else { return Ok(None) };
        if let Some(dict) = attributes.dict() {
            return Ok(Some(dict));
        }
        let (class, order) = (self.class(), attributes.order(vm)?);
        let Some(class) = &class.class else { return Dict::new(vm).map(Some) };
        let name = |index: usize| class.key_of(order[index].into()).map_or(Value::NONE, Value::from);
        Dict::of_indexed(vm, order.len(), name, |index| attributes.slots[usize::from(order[index])].or_none())
            .map(Some)
    }

    /// Replaces the `__dict__`. False if the instance cannot have one.
    pub fn set_instance_dict(&self, dict: Ref<Dict>) -> bool {
        self.open_attributes().map(|attributes| attributes.adopt(dict)).is_some()
    }
}
