//! The iterators over ranges.

use std::cell::Cell;

use super::Range;
use crate::BinaryOp::{Add, Mul, Sub};
use crate::{
    CompareOp, Field, IntoValue, Next, Payload, Ref, Result, Tag, Trace, Value, Vm, builtin_type, methods,
};

builtin_type! {
    RANGE_ITERATOR: RangeIterator = "range_iterator", members(METHODS);
    BIG_RANGE_ITERATOR: BigRangeIterator = "longrange_iterator", members(BIG_METHODS);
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
    const TAG: Tag<Self> = Tag::RANGE_ITERATOR;
}

impl RangeIterator {
    #[inline(always)]
    pub fn advance(&self) -> Option<Value> {
        self.remaining.set(self.remaining.get().checked_sub(1)?);
        Some(Value::from_len(self.next.replace(self.next.get().wrapping_add(self.step)) as usize))
    }
}

/// An iterator over `count` items, all of which are exact integers.
#[inline]
pub(super) fn over(vm: &Vm, first: &Value, step: &Value, count: &Value) -> Result<Value> {
    if let (Some(first), Some(step), Some(count)) =
        (first.as_small_int(), step.as_small_int(), count.as_small_int())
        && step.checked_mul(count - 1).and_then(|span| Value::small_int(span.checked_add(first)?)).is_some()
    {
        let iterator = RangeIterator { next: Cell::new(first), step, remaining: Cell::new(count as u64) };
        return vm.alloc(&RANGE_ITERATOR, iterator).map(Into::into);
    }
    let iterator = BigRangeIterator {
        next: Field::new(first.clone()),
        step: step.clone(),
        remaining: Field::new(count.clone()),
    };
    vm.alloc(&BIG_RANGE_ITERATOR, iterator).map(Into::into)
}

fn reduce(vm: &Vm, next: Value, step: Value, remaining: &Value) -> Result<Value> {
    let stop = vm.binary(Add, &next, &vm.binary(Mul, &step, remaining)?)?;
    (vm.builtin("iter")?, (Range::new(vm, next, stop, step)?,), ()).into_value(vm)
}

#[methods(METHODS for RANGE_ITERATOR)]
impl RangeIterator {
    fn __iter__(this: &Ref<Self>) -> &Ref<Self> {
        this
    }

    fn __next__(&self) -> Next {
        Next(self.advance())
    }

    fn __length_hint__(&self) -> u64 {
        self.remaining.get()
    }

    fn __reduce__(&self, vm: &Vm) -> Result<Value> {
        reduce(vm, vm.int(self.next.get())?, vm.int(self.step)?, &self.remaining.get().into_value(vm)?)
    }

    /// Skips that many items.
    fn __setstate__(&self, count: i64) {
        let count = count.clamp(0, self.remaining.get() as i64);
        self.next.update(|next| next.wrapping_add(count.wrapping_mul(self.step)));
        self.remaining.update(|remaining| remaining - count as u64);
    }
}

/// Iterates over any other range.
#[derive(Trace)]
pub struct BigRangeIterator {
    next: Field,
    step: Value,
    remaining: Field,
}

impl Payload for BigRangeIterator {
    const NAME: &'static str = "longrange_iterator";
}

impl BigRangeIterator {
    fn skip(&self, vm: &Vm, count: &Value) -> Result<()> {
        let next = vm.binary(Add, &self.next.or_none(), &vm.binary(Mul, &self.step, count)?)?;
        self.remaining.set(vm.binary(Sub, &self.remaining.or_none(), count)?);
        self.next.set(next);
        Ok(())
    }
}

#[methods(BIG_METHODS for BIG_RANGE_ITERATOR)]
impl BigRangeIterator {
    fn __iter__(this: &Ref<Self>) -> &Ref<Self> {
        this
    }

    fn __next__(&self, vm: &Vm) -> Result<Next> {
        if !vm.truth(&self.remaining.or_none())? {
            return Ok(Next(None));
        }
        let item = self.next.get();
        self.skip(vm, &Value::from_i32(1))?;
        Ok(Next(item))
    }

    fn __length_hint__(&self) -> Value {
        self.remaining.or_none()
    }

    fn __reduce__(&self, vm: &Vm) -> Result<Value> {
        reduce(vm, self.next.or_none(), self.step.clone(), &self.remaining.or_none())
    }

    /// Skips that many items.
    fn __setstate__(&self, vm: &Vm, count: &Value) -> Result<()> {
        let (count, remaining) = (vm.index(count)?, self.remaining.or_none());
        if vm.clamped_index(&count)? <= 0 {
            return Ok(());
        }
        self.skip(vm, if vm.holds(CompareOp::Gt, &count, &remaining)? { &remaining } else { &count })
    }
}
