//! `range`.

mod iterator;

pub use iterator::{RANGE_ITERATOR, RangeIterator};

use super::slice::Slice;
use crate::BinaryOp::{Add, FloorDiv, Mod, Mul, Sub};
use crate::types::numbers::int::INT;
use crate::{
    CompareOp, IntoValue, Payload, Ref, Result, Special, Str, Trace, Tuple, Type, UnaryOp, Value, Vm,
    builtin_type, error, format_str, methods, raise,
};

builtin_type! {
    /// The integers from a start up to, but not including, a stop, at even steps.
    RANGE: Range = "range", flags(SEQUENCE), members(METHODS, COMPARISONS);
}

const ZERO: Value = Value::from_i32(0);
const ONE: Value = Value::from_i32(1);

/// Every field is an exact `int`.
#[derive(Trace)]
pub struct Range {
    start: Value,
    stop: Value,
    step: Value,
    len: Value,
}

/// Integers cannot be part of a cycle.
impl Payload for Range {
    const NAME: &'static str = "range";
}

impl Range {
    /// Takes exact integers.
    #[inline]
    pub fn new(vm: &Vm, start: Value, stop: Value, step: Value) -> Result<Ref<Self>> {
        let len = match (start.as_small_int(), stop.as_small_int(), step.as_small_int()) {
            (_, _, Some(0)) => raise!(vm, VALUE_ERROR, "range() arg 3 must not be zero"),
            (Some(start), Some(stop), Some(1)) => vm.int((stop - start).max(0))?,
            (Some(start), Some(stop), Some(step)) => (((stop - start) * step.signum()).max(0) as u64)
                .div_ceil(step.unsigned_abs())
                .into_value(vm)?,
            _ => {
                let negated = vm.binary(FloorDiv, &vm.binary(Sub, &start, &stop)?, &step)?;
                if vm.clamped_index(&negated)? < 0 { vm.unary(UnaryOp::Neg, &negated)? } else { ZERO }
            }
        };
        vm.alloc(&RANGE, Self { start, stop, step, len })
    }

    /// `start + index * step`, whether or not that lies in the range.
    fn item(&self, vm: &Vm, index: &Value) -> Result<Value> {
        match (self.start.as_small_int(), self.step.as_small_int(), index.as_small_int()) {
            (Some(start), Some(step), Some(index)) => {
                (i128::from(start) + i128::from(step) * i128::from(index)).into_value(vm)
            }
            _ => vm.binary(Add, &self.start, &vm.binary(Mul, &self.step, index)?),
        }
    }

    fn has_index(&self, vm: &Vm, index: &Value) -> Result<bool> {
        Ok(vm.clamped_index(index)? >= 0 && vm.holds(CompareOp::Lt, index, &self.len)?)
    }

    /// The position of an exact `int` or a `bool`.
    fn position(&self, vm: &Vm, integer: &Value) -> Result<Option<Value>> {
        if let [Some(integer), Some(start), Some(step), Some(len)] =
            [integer, &self.start, &self.step, &self.len].map(Value::as_small_int)
        {
            let (index, rest) = ((integer - start) / step, (integer - start) % step);
            return Ok((rest == 0 && (0..len).contains(&index)).then(|| Value::from_len(index as usize)));
        }
        let offset = vm.binary(Sub, integer, &self.start)?;
        let index = vm.binary(FloorDiv, &offset, &self.step)?;
        Ok((self.has_index(vm, &index)? && !vm.truth(&vm.binary(Mod, &offset, &self.step)?)?)
            .then_some(index))
    }

    /// What decides equality: the length, then the start and the step where they matter.
    fn essence(&self) -> [Value; 3] {
        let part = |part: &Value, least: i64| {
            if self.len.as_small_int().is_some_and(|len| len < least) { Value::NONE } else { part.clone() }
        };
        [self.len.clone(), part(&self.start, 1), part(&self.step, 2)]
    }
}

fn is_plain_integer(value: &Value) -> bool {
    value.is_exactly(&INT) || value.as_bool().is_some()
}

/// Whether each item in turn equals `value`, which may have an `__eq__` of its own.
fn matches(vm: &Vm, range: &Ref<Range>, value: &Value) -> Result<impl Iterator<Item = Result<bool>>> {
    Ok(vm.iterate(range.as_value())?.map(move |item| vm.equal(&item?, value)))
}

fn search(vm: &Vm, range: &Ref<Range>, value: &Value) -> Result<Option<usize>> {
    for (index, is_equal) in matches(vm, range, value)?.enumerate() {
        if is_equal? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

crate::comparisons!(Order(&Range, &Range) [], compare; COMPARISONS for RANGE);

fn compare(vm: &Vm, op: CompareOp, left: &Range, right: &Range) -> Result<Value> {
    vm.compare(op, Tuple::new(vm, left.essence())?.as_value(), Tuple::new(vm, right.essence())?.as_value())
}

#[methods(METHODS for RANGE)]
impl Range {
    fn __new__(
        _: &Ref<Type>,
        vm: &Vm,
        first: &Value,
        stop: Option<&Value>,
        step: Option<&Value>,
    ) -> Result<Ref<Self>> {
        match stop {
            None => Self::new(vm, ZERO, vm.index(first)?, ONE),
            Some(stop) => {
                Self::new(vm, vm.index(first)?, vm.index(stop)?, step.map_or(Ok(ONE), |step| vm.index(step))?)
            }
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

    fn __iter__(&self, vm: &Vm) -> Result<Value> {
        iterator::over(vm, &self.start, &self.step, &self.len)
    }

    fn __reversed__(&self, vm: &Vm) -> Result<Value> {
        let last = self.item(vm, &vm.binary(Sub, &self.len, &ONE)?)?;
        iterator::over(vm, &last, &vm.unary(UnaryOp::Neg, &self.step)?, &self.len)
    }

    fn __len__(&self, vm: &Vm) -> Result<i64> {
        vm.to_i64(&self.len)
    }

    fn __bool__(&self) -> bool {
        !self.len.is(&ZERO)
    }

    fn __getitem__(&self, vm: &Vm, key: &Value) -> Result<Value> {
        if let Some(slice) = key.downcast::<Slice>() {
            let [start, stop, step] = slice.resolve(vm, &self.len)?;
            let step = vm.binary(Mul, &self.step, &step)?;
            return Self::new(vm, self.item(vm, &start)?, self.item(vm, &stop)?, step).map(Into::into);
        } else if !key.class().has_special(Special::Index) {
            raise!(vm, TYPE_ERROR, "range indices must be integers or slices, not {}", key.type_name());
        }
        let index = vm.index(key)?;
        let index = if vm.clamped_index(&index)? < 0 { vm.binary(Add, &index, &self.len)? } else { index };
        if !self.has_index(vm, &index)? {
            raise!(vm, INDEX_ERROR, "range object index out of range");
        }
        self.item(vm, &index)
    }

    fn __contains__(this: &Ref<Self>, vm: &Vm, value: &Value) -> Result<bool> {
        Ok(if is_plain_integer(value) {
            this.position(vm, value)?.is_some()
        } else {
            search(vm, this, value)?.is_some()
        })
    }

    /// How many items equal the value.
    fn count(this: &Ref<Self>, vm: &Vm, value: &Value) -> Result<usize> {
        if is_plain_integer(value) {
            return Ok(this.position(vm, value)?.is_some().into());
        }
        matches(vm, this, value)?.map(|is_equal| is_equal.map(usize::from)).sum()
    }

    /// The position of the first item that equals the value.
    fn index(this: &Ref<Self>, vm: &Vm, value: &Value) -> Result<Value> {
        let (found, kind) = if is_plain_integer(value) {
            (this.position(vm, value)?, "range")
        } else {
            (search(vm, this, value)?.map(Value::from_len), "sequence")
        };
        found.ok_or_else(|| error!(vm, VALUE_ERROR, "{kind}.index(x): x not in {kind}"))
    }

    fn __hash__(&self, vm: &Vm) -> Result<i64> {
        Tuple::new(vm, self.essence())?.hash(vm)
    }

    fn __repr__(&self, vm: &Vm) -> Result<Ref<Str>> {
        let (start, stop) = (vm.repr(&self.start)?, vm.repr(&self.stop)?);
        if self.step.is(&ONE) {
            return format_str!(vm, "range({start}, {stop})");
        }
        format_str!(vm, "range({start}, {stop}, {})", vm.repr(&self.step)?)
    }

    fn __reduce__(&self) -> impl IntoValue {
        (RANGE.to_value(), (&self.start, &self.stop, &self.step))
    }
}
