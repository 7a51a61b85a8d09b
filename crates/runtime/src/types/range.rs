//! `range`.

use std::cell::Cell;

use crate::{Kind, Payload, Trace, Value, builtin_type};

builtin_type! {
    RANGE_ITERATOR: RangeIterator = "range_iterator";
}

/// Iterates over a range all of whose items are immediate integers.
#[derive(Trace)]
pub struct RangeIterator {
    pub next: Cell<i64>,
    pub step: i64,
    pub remaining: Cell<u64>,
}

impl Payload for RangeIterator {
    const NAME: &'static str = "range_iterator";
    const KIND: Kind = Kind::RANGE_ITERATOR;
}

impl RangeIterator {
    #[inline(always)]
    pub fn advance(&self) -> Option<Value> {
        self.remaining.set(self.remaining.get().checked_sub(1)?);
        Some(Value::from_len(self.next.replace(self.next.get().wrapping_add(self.step)) as usize))
    }
}
