//! Length, subscripts and comparison.

use super::Subject;
use super::iterator::StringIterator;
use crate::types::containers::sequence::index_sized;
use crate::types::containers::slice::{Selection, Slice, position};
use crate::types::text::bytearray::BYTEARRAY;
use crate::types::text::bytes::BYTES;
use crate::types::text::str::STR;
use crate::{
    BytesLike, ClampedIndex, CompareOp, Result, Special, Value, Vm, comparisons, exceptions, methods, raise,
};

impl ClampedIndex {
    /// The place in a sequence of `len` items, or beyond its end.
    #[inline(always)]
    pub fn resolve(self, len: usize) -> usize {
        (if self.0 < 0 { (self.0 + len as i64).max(0) } else { self.0 }) as usize
    }

    /// The positions that a search's optional bounds cover. The start may lie beyond the end.
    #[inline(always)]
    pub fn range(start: Option<Self>, end: Option<Self>, len: usize) -> std::ops::Range<usize> {
        start.map_or(0, |start| start.resolve(len))..end.map_or(len, |end| end.resolve(len).min(len))
    }
}

/// A subscript, if it is an integer.
#[inline(always)]
pub fn to_index(vm: &Vm, key: &Value) -> Result<Option<i64>> {
    match key.as_small_int() {
        None if key.class().has_special(Special::Index) => {
            index_sized(vm, key, &exceptions::INDEX_ERROR).map(Some)
        }
        index => Ok(index),
    }
}

impl Subject<'_> {
    /// The subscript as a slice, once it is known not to be an integer.
    pub(crate) fn slice_key<'v>(self, vm: &Vm, key: &'v Value) -> Result<&'v Slice> {
        match key.downcast::<Slice>() {
            Some(slice) => Ok(slice),
            None if self.is_text() => {
                raise!(vm, TYPE_ERROR, "string indices must be integers, not '{}'", key.type_name())
            }
            None => {
                raise!(
                    vm,
                    TYPE_ERROR,
                    "{} indices must be integers or slices, not {}",
                    self.noun(),
                    key.type_name()
                )
            }
        }
    }

    /// What a slice of the subject's present length gives.
    pub(crate) fn select(self, vm: &Vm, selection: Selection) -> Result<Value> {
        let data = &*self.borrow();
        match (selection.contiguous(), self.wide()) {
            (Some(range), None) => self.part(vm, data, range),
            (Some(range), Some(text)) => self.part(vm, data, text.byte_range(vm, range)?),
            (None, Some(text)) => text.stepped(vm, selection).map(Into::into),
            (None, None) => self.build(vm, selection.len, |target| {
                if selection.step == -1 && selection.len > 0 {
                    target.copy_from_slice(&data[selection.start + 1 - selection.len..=selection.start]);
                    return target.reverse();
                }
                target.iter_mut().zip(selection.positions()).for_each(|(place, at)| *place = data[at]);
            }),
        }
    }

    fn compare(self, vm: &Vm, op: CompareOp, other: &Value) -> Result<Value> {
        let holds = |right: &[u8]| {
            let left = &*self.borrow();
            vm.charge_bytes(left.len().min(right.len()))?;
            Ok(match op {
                CompareOp::Eq => left == right,
                CompareOp::Ne => left != right,
                _ => op.holds(Some(left.cmp(right))),
            }
            .into())
        };
        match (self, Subject::of(other)) {
            (Self::Str(_), Some(Subject::Str(right))) => holds(right.as_bytes()),
            (Self::Bytes(_), Some(Subject::Bytes(right))) => holds(right),
            (Self::ByteArray(_), _) => match BytesLike::of(vm, other) {
                Ok(Some(right)) => holds(&right.borrow()),
                Err(error) if !error.matches(&exceptions::EXCEPTION) => Err(error),
                _ => Ok(Value::NOT_IMPLEMENTED),
            },
            _ => Ok(Value::NOT_IMPLEMENTED),
        }
    }
}

struct Sequence;

#[methods(STR_METHODS for STR, BYTES_METHODS for BYTES, BYTEARRAY_METHODS for BYTEARRAY)]
impl Sequence {
    fn __len__(this: Subject) -> Value {
        Value::from_len(this.len())
    }

    fn __iter__(this: Subject, vm: &Vm) -> Result<Value> {
        StringIterator::over(vm, this)
    }

    fn __getitem__(this: Subject, vm: &Vm, key: &Value) -> Result<Value> {
        let Some(index) = to_index(vm, key)? else {
            let bounds = this.slice_key(vm, key)?.bounds(vm)?;
            return this.select(vm, bounds.select(this.len()));
        };
        match (position(index, this.len()), this) {
            (Some(index), Subject::Str(text)) => text.char_at(vm, index).map(Into::into),
            (Some(index), _) => Ok(Value::from_i32(this.borrow()[index].into())),
            (None, Subject::Bytes(_)) => raise!(vm, INDEX_ERROR, "index out of range"),
            (None, _) => raise!(vm, INDEX_ERROR, "{} index out of range", this.noun()),
        }
    }
}

fn compare(vm: &Vm, op: CompareOp, left: &Value, right: &Value) -> Result<Value> {
    let Some(subject) = Subject::of(left) else { return Ok(Value::NOT_IMPLEMENTED) };
    let answer = subject.compare(vm, op, right)?;
    if answer.is_not_implemented() && op.is_equality() && !matches!(subject, Subject::Str(_)) {
        let other = match () {
            () if right.downcast::<crate::Str>().is_some() => "string",
            () if right.as_integer().is_some() && matches!(subject, Subject::Bytes(_)) => "int",
            () => return Ok(answer),
        };
        let own = if matches!(subject, Subject::Bytes(_)) { "bytes" } else { "bytearray" };
        crate::report::doubt_bytes(vm, format_args!("Comparison between {own} and {other}"))?;
    }
    Ok(answer)
}

comparisons!(Order, compare; STR_ORDER for STR, BYTES_ORDER for BYTES, BYTEARRAY_ORDER for BYTEARRAY);
