//! `slice`.

use std::num::NonZero;

use crate::{
    BinaryOp, ClampedIndex, CompareOp, FromValue, IntoValue, Payload, Ref, Result, Special, Str, StrBuilder,
    Tag, Trace, Tuple, Type, Value, Vm, builtin_type, methods, raise,
};

builtin_type! {
    /// The bounds and step of an extended subscript.
    SLICE: Slice = "slice", members(METHODS, COMPARISONS);
}

#[derive(Trace)]
pub struct Slice {
    pub start: Value,
    pub stop: Value,
    pub step: Value,
}

impl Payload for Slice {
    const NAME: &'static str = "slice";
    const TAG: Tag<Self> = Tag::SLICE;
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

    fn parts(&self) -> [&Value; 3] {
        [&self.start, &self.stop, &self.step]
    }

    /// The start, stop and step for a sequence whose length, an `int`, may be of any size.
    pub(crate) fn resolve(&self, vm: &Vm, len: &Value) -> Result<[Value; 3]> {
        if let (Some(bounds), Some(len)) =
            (Bounds::of_small(&self.start, &self.stop, &self.step), len.as_small_int())
        {
            let (start, stop) = bounds.clamp(len);
            return Ok([vm.int(start)?, vm.int(stop)?, vm.int(bounds.step.get())?]);
        }
        let integer = |part: &Value| {
            if !part.class().has_special(Special::Index) {
                raise!(vm, TYPE_ERROR, "slice indices must be integers or None or have an __index__ method");
            }
            vm.index(part)
        };
        let step = if self.step.is_none() { Value::from_i32(1) } else { integer(&self.step)? };
        let lowest = match vm.clamped_index(&step)? {
            0 => raise!(vm, VALUE_ERROR, "slice step cannot be zero"),
            step => Value::from_i32(-i32::from(step < 0)),
        };
        let highest = vm.binary(BinaryOp::Add, len, &lowest)?;
        let clamp = |part: &Value, default: &Value| {
            if part.is_none() {
                return Ok(default.clone());
            }
            let index = integer(part)?;
            let (index, beyond, bound) = if vm.clamped_index(&index)? < 0 {
                (vm.binary(BinaryOp::Add, &index, len)?, CompareOp::Lt, &lowest)
            } else {
                (index, CompareOp::Gt, &highest)
            };
            vm.holds(beyond, &index, bound).map(|is_beyond| if is_beyond { bound.clone() } else { index })
        };
        let (first, last) = if vm.truth(&lowest)? { (&highest, &lowest) } else { (&lowest, &highest) };
        Ok([clamp(&self.start, first)?, clamp(&self.stop, last)?, step])
    }
}

crate::comparisons!(Order(&Slice, &Slice), compare; COMPARISONS for SLICE);

fn compare(vm: &Vm, op: CompareOp, left: &Slice, right: &Slice) -> Result<Value> {
    let [left, right] = [left, right].map(|slice| Tuple::new(vm, slice.parts().map(Value::clone)));
    vm.compare(op, left?.as_value(), right?.as_value())
}

#[methods(METHODS for SLICE)]
impl Slice {
    fn __new__(
        _: &Ref<Type>,
        vm: &Vm,
        first: &Value,
        stop: Option<&Value>,
        step: Option<&Value>,
    ) -> Result<Ref<Self>> {
        match stop {
            Some(stop) => Self::new(vm, first.clone(), stop.clone(), step.cloned().unwrap_or_default()),
            None => Self::new(vm, Value::NONE, first.clone(), Value::NONE),
        }
    }

    #[getter]
    fn start(&self) -> &Value {
        &self.start
    }

    #[getter]
    fn stop(&self) -> &Value {
        &self.stop
    }

    #[getter]
    fn step(&self) -> &Value {
        &self.step
    }

    /// The start, stop and step that this slice means for a sequence of the given length.
    fn indices(&self, vm: &Vm, length: &Value) -> Result<Ref<Tuple>> {
        let length = vm.index(length)?;
        if vm.clamped_index(&length)? < 0 {
            raise!(vm, VALUE_ERROR, "length should not be negative");
        }
        Tuple::new(vm, self.resolve(vm, &length)?)
    }

    fn __repr__(&self, vm: &Vm) -> Result<Ref<Str>> {
        let mut out = StrBuilder::new(vm);
        for (before, part) in ["slice(", ", ", ", "].into_iter().zip(self.parts()) {
            out.push(before)?;
            out.push(&vm.repr(part)?)?;
        }
        out.push(")")?;
        out.finish()
    }

    /// A tuple's hash, before the length is mixed in.
    fn __hash__(&self, vm: &Vm) -> Result<i64> {
        const LENGTH_TERM: i64 = 3 ^ 0x27D4_EB2F_1656_67C5 ^ 3_527_539;
        Ok(Tuple::new(vm, self.parts().map(Value::clone))?.hash(vm)?.wrapping_sub(LENGTH_TERM))
    }

    fn __reduce__(&self) -> impl IntoValue {
        (SLICE.to_value(), (&self.start, &self.stop, &self.step))
    }
}

impl Bounds {
    /// `None` unless each part is `None` or a small integer, and the step is not zero.
    #[inline(always)]
    pub(crate) fn of_small(start: &Value, stop: &Value, step: &Value) -> Option<Self> {
        let part = |part: &Value| if part.is_none() { Some(None) } else { part.as_small_int().map(Some) };
        Some(Self { start: part(start)?, stop: part(stop)?, step: NonZero::new(part(step)?.unwrap_or(1))? })
    }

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

    /// The start and the stop, for a sequence of that length.
    #[inline(always)]
    fn clamp(self, len: i64) -> (i64, i64) {
        let step = self.step.get();
        let (lowest, highest) = if step > 0 { (0, len) } else { (-1, len - 1) };
        let resolve = |index: i64| if index < 0 { (index + len).max(lowest) } else { index.min(highest) };
        let (first, last) = if step > 0 { (lowest, highest) } else { (highest, lowest) };
        (self.start.map_or(first, resolve), self.stop.map_or(last, resolve))
    }

    #[inline(always)]
    pub fn select(self, len: usize) -> Selection {
        let ((start, stop), step) = (self.clamp(len as i64), self.step.get());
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

/// The positions between two bounds, if each is `None` or a small integer.
#[inline(always)]
pub(crate) fn between(start: &Value, stop: &Value, len: usize) -> Option<std::ops::Range<usize>> {
    let place = |bound: &Value, default: usize| match bound.as_small_int() {
        Some(index) => Some((if index < 0 { (index + len as i64).max(0) } else { index } as usize).min(len)),
        None => bound.is_none().then_some(default),
    };
    let stop = place(stop, len)?;
    Some(place(start, 0)?.min(stop)..stop)
}

/// Where `index`, which counts from the end if negative, falls in a sequence of that length.
#[inline(always)]
pub fn position(index: i64, len: usize) -> Option<usize> {
    if (index as usize) < len {
        return Some(index as usize);
    }
    std::hint::cold_path();
    Some(index.wrapping_add(len as i64) as usize).filter(|&position| index < 0 && position < len)
}
