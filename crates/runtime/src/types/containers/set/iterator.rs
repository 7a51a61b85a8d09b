//! The iterator over a set.

use std::cell::Cell;

use super::Set;
use crate::{Buf, Field, Next, Payload, Ref, Result, Tag, Trace, Value, Vm, builtin_type, methods, raise};

builtin_type! {
    SET_ITERATOR: SetIterator = "set_iterator", members(METHODS);
}

#[derive(Trace)]
pub struct SetIterator {
    /// Emptied at the end.
    set: Field,
    position: Cell<usize>,
    remaining: Cell<usize>,
    /// No set's size, once this one has been seen with another.
    expected_len: Cell<usize>,
}

impl Payload for SetIterator {
    const NAME: &'static str = "set_iterator";
    const TAG: Tag<Self> = Tag::SET_ITERATOR;
}

impl SetIterator {
    pub fn new(vm: &Vm, set: &Ref<Set>) -> Result<Ref<Self>> {
        let (remaining, expected_len) = (Cell::new(set.len()), Cell::new(set.len()));
        vm.alloc_with(&SET_ITERATOR, || Self {
            set: Field::new(set.clone()),
            position: Cell::new(0),
            remaining,
            expected_len,
        })
    }

    /// The next member, if there is one and the empty slots are too few to pay for.
    #[inline(always)]
    pub(crate) fn advance_quickly(&self) -> Option<Value> {
        let (set, mut position) = (self.set.get_as::<Set>()?, self.position.get());
        let is_usual = self.expected_len.get() == set.len() && set.slot_count() <= 256 + 16 * set.len();
        let (member, _) = is_usual.then(|| set.next_entry(&mut position))??;
        self.position.set(position);
        self.remaining.update(|remaining| remaining.saturating_sub(1));
        Some(member)
    }

    /// No script code runs.
    #[inline(always)]
    pub fn advance(&self, vm: &Vm) -> Result<Option<Value>> {
        let Some(set) = self.set.get_as::<Set>() else { return Ok(None) };
        if self.expected_len.get() != set.len() {
            self.expected_len.set(usize::MAX);
            raise!(vm, RUNTIME_ERROR, "Set changed size during iteration");
        }
        let mut position = self.position.get();
        let member = set.next_entry(&mut position).map(|(member, _)| member);
        vm.charge_bytes((position - self.position.get()) * size_of::<Value>())?;
        self.position.set(position);
        match member {
            Some(_) => self.remaining.update(|remaining| remaining.saturating_sub(1)),
            None => drop(self.set.take()),
        }
        Ok(member)
    }
}

#[methods(METHODS for SET_ITERATOR)]
impl SetIterator {
    fn __iter__(this: &Value) -> &Value {
        this
    }

    fn __next__(&self, vm: &Vm) -> Result<Next> {
        self.advance(vm).map(Next)
    }

    fn __length_hint__(&self) -> usize {
        let is_valid = self.set.get_as::<Set>().is_some_and(|set| set.len() == self.expected_len.get());
        if is_valid { self.remaining.get() } else { 0 }
    }

    fn __reduce__(&self, vm: &Vm) -> Result<(Value, (Buf<Value>,))> {
        let twin = Self {
            set: self.set.get().into(),
            position: self.position.clone(),
            remaining: self.remaining.clone(),
            expected_len: self.expected_len.clone(),
        };
        vm.charge(twin.remaining.get())?;
        let rest = Buf::try_collect(vm, std::iter::from_fn(|| twin.advance(vm).transpose()))?;
        Ok((vm.builtin("iter")?, (rest,)))
    }
}
