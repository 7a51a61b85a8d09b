//! `slice`.

use std::num::NonZero;

use crate::{ClampedIndex, FromValue, Kind, Payload, Ref, Result, Trace, Value, Vm, builtin_type, raise};

builtin_type! {
    /// The bounds and step of an extended subscript.
    SLICE: Slice = "slice";
}

#[derive(Trace)]
pub struct Slice {
    pub start: Value,
    pub stop: Value,
    pub step: Value,
}

impl Payload for Slice {
    const NAME: &'static str = "slice";
    const KIND: Kind = Kind::SLICE;
}

/// A slice whose parts have been turned into integers.
#[derive(Clone, Copy)]
pub struct Bounds {
    start: Option<i64>,
    stop: Option<i64>,
    step: NonZero<i64>,
}

/// The positions that a slice selects from a sequence of known length.
#[derive(Clone, Copy)]
pub struct Selection {
    /// With a step of one, at most the sequence's length. Otherwise meaningless if `len` is zero.
    pub start: usize,
    pub step: i64,
    pub len: usize,
}

impl Slice {
    pub fn new(vm: &Vm, start: Value, stop: Value, step: Value) -> Result<Ref<Self>> {
        vm.alloc(&SLICE, Self { start, stop, step })
    }

    /// May run `__index__`, so read a mutable sequence's length only afterwards.
    #[inline]
    pub fn bounds(&self, vm: &Vm) -> Result<Bounds> {
        Bounds::new(vm, &self.start, &self.stop, &self.step)
    }
}

impl Bounds {
    #[inline]
    pub fn new(vm: &Vm, start: &Value, stop: &Value, step: &Value) -> Result<Self> {
        let part = |part: &Value| {
            if part.is_none() {
                Ok(None)
            } else {
                ClampedIndex::from_value(vm, part).map(|it| it.map(|index| index.0))
            }
        };
        let Some(step) = NonZero::new(part(step)?.unwrap_or(1).max(-i64::MAX)) else {
            raise!(vm, VALUE_ERROR, "slice step cannot be zero");
        };
        Ok(Self { start: part(start)?, stop: part(stop)?, step })
    }

    #[inline]
    pub fn select(self, len: usize) -> Selection {
        let (len, step) = (len as i64, self.step.get());
        let (lowest, highest) = if step > 0 { (0, len) } else { (-1, len - 1) };
        let resolve = |index: i64| if index < 0 { (index + len).max(lowest) } else { index.min(highest) };
        let (first, last) = if step > 0 { (lowest, highest) } else { (highest, lowest) };
        let (start, stop) = (self.start.map_or(first, resolve), self.stop.map_or(last, resolve));
        let span = ((stop - start) * step.signum()).max(0) as u64;
        let len = if step.abs() == 1 { span } else { span.div_ceil(step.unsigned_abs()) };
        Selection { start: start.max(0) as usize, step, len: len as usize }
    }
}

impl Selection {
    #[inline]
    pub fn positions(self) -> impl ExactSizeIterator<Item = usize> + DoubleEndedIterator {
        (0..self.len).map(move |index| (self.start as i64 + index as i64 * self.step) as usize)
    }

    /// The positions as a range, if the step is one.
    #[inline]
    pub fn contiguous(self) -> Option<std::ops::Range<usize>> {
        (self.step == 1).then(|| self.start..self.start + self.len)
    }
}

/// Where `index`, which counts from the end if negative, falls in a sequence of that length.
#[inline(always)]
pub fn position(index: i64, len: usize) -> Option<usize> {
    Some(if index < 0 { index.wrapping_add(len as i64) } else { index } as usize)
        .filter(|&position| position < len)
}
