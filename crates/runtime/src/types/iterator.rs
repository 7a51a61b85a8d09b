//! The iterators over sequences.

use std::cell::Cell;

use crate::{Field, Kind, List, Payload, Result, Trace, Value, Vm, builtin_type};

builtin_type! {
    LIST_ITERATOR: SequenceIterator = "list_iterator";
    TUPLE_ITERATOR: SequenceIterator = "tuple_iterator";
    GET_ITEM_ITERATOR: GetItemIterator = "iterator";
}

/// Iterates over a list or a tuple.
#[derive(Trace)]
pub struct SequenceIterator {
    /// Emptied at the end, so that a list that grows later does not revive the iterator.
    pub sequence: Field,
    pub position: Cell<usize>,
}

impl Payload for SequenceIterator {
    const NAME: &'static str = "iterator";
    const KIND: Kind = Kind::SEQUENCE_ITERATOR;
}

impl SequenceIterator {
    #[inline]
    pub fn over(vm: &Vm, sequence: &Value) -> Result<Value> {
        let class = if sequence.downcast::<List>().is_some() { &LIST_ITERATOR } else { &TUPLE_ITERATOR };
        vm.alloc(class, Self { sequence: Field::new(sequence.clone()), position: Cell::new(0) })
            .map(Into::into)
    }

    #[inline]
    pub fn advance(&self) -> Option<Value> {
        let item = self.sequence.get()?.sequence_item(self.position.get());
        match item {
            Some(_) => self.position.update(|position| position + 1),
            None => drop(self.sequence.take()),
        }
        item
    }
}

/// Iterates by calling `__getitem__` with 0, 1, 2 and so on.
#[derive(Trace)]
pub struct GetItemIterator {
    pub sequence: Field,
    pub position: Cell<usize>,
}

impl Payload for GetItemIterator {
    const NAME: &'static str = "iterator";
}

impl GetItemIterator {
    pub fn over(vm: &Vm, sequence: &Value) -> Result<Value> {
        vm.alloc(&GET_ITEM_ITERATOR, Self { sequence: Field::new(sequence.clone()), position: Cell::new(0) })
            .map(Into::into)
    }
}
