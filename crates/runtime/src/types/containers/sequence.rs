//! What `list` and `tuple` have in common.
//!
//! Items are fetched one at a time, because comparing or showing one may change a list.

use std::ops::Range;

use super::list::LIST;
use super::slice::{Bounds, Slice};
use super::tuple::TUPLE;
use crate::types::iterators::iterator::SequenceIterator;
use crate::types::support::generic_alias::GenericAlias;
use crate::{
    Buf, Builtin, Bytes, CompareOp, Keywords, List, Ref, Result, Special, Str, StrBuilder, Tuple, Type,
    Value, Vm, comparisons, methods, raise, same_bytes,
};

impl Value {
    /// Like `simple_equality`, but also sees through small tuples and tells unlike scalars apart.
    #[inline]
    pub fn plain_equality(&self, other: &Self) -> Option<bool> {
        self.simple_equality(other).or_else(|| compound_equality(self, other, &mut 48))
    }
}

/// A tuple, or an instance of a subclass that compares as one does, such as a named tuple.
#[inline(always)]
fn plain_tuple(value: &Value) -> Option<&Ref<Tuple>> {
    value.downcast().filter(|_| value.inherits(Special::Eq, &TUPLE))
}

/// More items than `budget` are left to the general path, which pays for its time and its stack.
fn compound_equality(left: &Value, right: &Value, budget: &mut usize) -> Option<bool> {
    let (Some(left), Some(right)) = (plain_tuple(left), plain_tuple(right)) else {
        return scalar_equality(left, right);
    };
    *budget = budget.checked_sub(left.len())?;
    for (left, right) in left.iter().zip(right.iter()) {
        if !left.is(right) && !compound_equality(left, right, budget)? {
            return Some(false);
        }
    }
    Some(left.len() == right.len())
}

/// For two values that are not the same object.
#[inline]
fn scalar_equality(left: &Value, right: &Value) -> Option<bool> {
    let is_scalar = |value: &Value| {
        value.is_none() || value.as_small_int().is_some() || value.short_texts(value).is_some()
    };
    if let Some((left, right)) = left.short_texts(right) {
        Some(same_bytes(left, right))
    } else if is_scalar(left) && is_scalar(right) || left.as_bool().and(right.as_bool()).is_some() {
        Some(false)
    } else if let (Some(left), Some(right)) =
        (left.downcast_exact::<Bytes>(), right.downcast_exact::<Bytes>())
    {
        (left.len() < 256).then(|| same_bytes(left, right))
    } else {
        left.simple_order(right).map(|it| it.is_eq()).or_else(|| left.is_stranger_to(right).then_some(false))
    }
}

/// `vm.equal`, tuned for the items of containers.
#[inline]
pub(crate) fn equal_items(vm: &Vm, left: &Value, right: &Value) -> Result<bool> {
    left.plain_equality(right).map_or_else(|| vm.holds(CompareOp::Eq, left, right), Ok)
}

impl Keywords<'_> {
    /// For a constructor without keywords. A subclass that overrides `partner`, the other one of
    /// `__new__` and `__init__`, may have a use for them.
    #[inline]
    pub fn refuse_unless_overridden(self, vm: &Vm, class: &Type, partner: Special) -> Result<()> {
        if !self.is_empty() && class.inherits(partner, class.builtin) {
            raise!(vm, TYPE_ERROR, "{}() takes no keyword arguments", class.builtin.short_name());
        }
        Ok(())
    }
}

pub enum Subscript {
    Index(i64),
    Slice(Bounds),
}

impl Subscript {
    /// May run `__index__`, so read a list's length only afterwards.
    #[inline]
    pub fn new(vm: &Vm, key: &Value, owner: &str) -> Result<Self> {
        if let Some(index) = key.as_small_int() {
            Ok(Self::Index(index))
        } else if let Some(slice) = key.downcast::<Slice>() {
            slice.bounds(vm).map(Self::Slice)
        } else if key.class().has_special(Special::Index) {
            index_sized(vm, key, &crate::exceptions::INDEX_ERROR).map(Self::Index)
        } else {
            raise!(vm, TYPE_ERROR, "{owner} indices must be integers or slices, not {}", key.type_name())
        }
    }
}

pub fn index_sized(vm: &Vm, value: &Value, overflow: &'static Builtin) -> Result<i64> {
    vm.index(value)?.as_i64().ok_or_else(|| {
        vm.error(overflow, format_args!("cannot fit '{}' into an index-sized integer", value.type_name()))
    })
}

/// The right operand of a sequence's `*`.
pub fn repeat_count(vm: &Vm, count: &Value) -> Result<usize> {
    if !count.class().has_special(Special::Index) {
        raise!(vm, TYPE_ERROR, "can't multiply sequence by non-int of type '{}'", count.type_name());
    }
    Ok(index_sized(vm, count, &crate::exceptions::OVERFLOW_ERROR)?.max(0) as usize)
}

pub(crate) fn repeated(vm: &Vm, items: &[Value], count: usize) -> Result<Buf<Value>> {
    let len = items.len().saturating_mul(count);
    let mut result = Buf::with_capacity(vm, len)?;
    vm.charge(len / 8)?;
    match items {
        [] => {}

        [only] => result.resize(vm, len, only.clone())?,
        _ => (0..count).try_for_each(|_| result.extend_values(vm, items))?,
    }
    Ok(result)
}

pub(crate) fn joined(vm: &Vm, front: &[Value], back: &[Value]) -> Result<Buf<Value>> {
    let mut result = Buf::with_capacity(vm, front.len() + back.len())?;
    vm.charge(result.capacity() / 8)?;
    result.extend_values(vm, front)?;
    result.extend_values(vm, back)?;
    Ok(result)
}

/// Lends the items of a list or a tuple. `borrower` must not run script code.
#[inline]
pub(crate) fn with_items<R>(sequence: &Value, borrower: impl FnOnce(&[Value]) -> R) -> R {
    match sequence.downcast::<List>() {
        Some(list) => borrower(&list.items.borrow()),
        None => borrower(sequence.downcast::<Tuple>().map_or(&[], |tuple| tuple)),
    }
}

/// The length of a list or a tuple, whatever a subclass's `__len__` says.
pub(crate) fn stored_len(sequence: &Value) -> usize {
    with_items(sequence, <[Value]>::len)
}

/// Whether a short sequence has `wanted`, if comparing words is enough to tell.
#[inline(always)]
pub(crate) fn has_by_identity(items: &[Value], wanted: &Value) -> Option<bool> {
    if items.len() > 64 || !wanted.raw().is_int() {
        return None;
    }
    let first = items.iter().find(|item| item.is(wanted) || !item.raw().is_int());
    first.map_or(Some(false), |item| item.is(wanted).then_some(true))
}

/// Whether a short sequence has `wanted`, if that can be told without any call.
#[inline(always)]
pub(crate) fn has_plainly(items: &[Value], wanted: &Value) -> Option<bool> {
    for item in Some(items).filter(|items| items.len() <= 32)? {
        let is_equal = match item.short_texts(wanted) {
            Some((left, right)) => same_bytes(left, right),
            None => item.is(wanted) || compound_equality(item, wanted, &mut 8)?,
        };
        if is_equal {
            return Some(true);
        }
    }
    Some(false)
}

/// The first position in `range` that holds an item equal to `wanted`.
pub(crate) fn find(
    vm: &Vm,
    sequence: &Value,
    wanted: &Value,
    mut range: Range<usize>,
) -> Result<Option<usize>> {
    loop {
        let (skipped, candidate) = with_items(sequence, |items| {
            let items = items.get(range.start..range.end.min(items.len())).unwrap_or_default();
            let stop = if wanted.as_small_int().is_some() {
                items.iter().position(|item| item.is(wanted) || item.as_small_int().is_none())
            } else {
                items.iter().position(|item| item.plain_equality(wanted) != Some(false))
            };
            (stop.unwrap_or(items.len()), stop.map(|stop| items[stop].clone()))
        });
        vm.charge(1 + skipped / 2)?;
        let Some(candidate) = candidate else { return Ok(None) };
        if equal_items(vm, &candidate, wanted)? {
            return Ok(Some(range.start + skipped));
        }
        range.start += skipped + 1;
    }
}

/// Compares two lists or two tuples by their first items that differ.
pub(crate) fn compare(vm: &Vm, op: CompareOp, left: &Value, right: &Value) -> Result<Value> {
    if left.kind() != right.kind() {
        return Ok(Value::NOT_IMPLEMENTED);
    } else if op.is_equality() && left.downcast::<List>().is_some() && stored_len(left) != stored_len(right) {
        return Ok((op == CompareOp::Ne).into());
    }
    let mut position = with_items(left, |mine| {
        with_items(right, |theirs| {
            mine.iter().zip(theirs).take_while(|(mine, theirs)| mine.is(theirs)).count()
        })
    });
    vm.charge(position / 8)?;
    while let (Some(mine), Some(theirs)) = (left.sequence_item(position), right.sequence_item(position)) {
        vm.charge(1)?;
        match mine.simple_order(&theirs).or_else(|| Some(mine.as_bool()?.cmp(&theirs.as_bool()?))) {
            Some(order) if order.is_ne() => return Ok(op.holds(Some(order)).into()),
            None if !equal_items(vm, &mine, &theirs)? => break,
            _ => position += 1,
        }
    }
    match (left.sequence_item(position), right.sequence_item(position)) {
        (Some(_), Some(_)) if op.is_equality() => Ok((op == CompareOp::Ne).into()),
        (Some(mine), Some(theirs)) => vm.compare(op, &mine, &theirs),
        _ => Ok(op.holds(Some(stored_len(left).cmp(&stored_len(right)))).into()),
    }
}

comparisons!(Order, compare; LIST_ORDER for LIST, TUPLE_ORDER for TUPLE);

impl StrBuilder<'_> {
    /// Appends the `repr` of each item, with commas between.
    pub fn push_reprs(&mut self, vm: &Vm, items: impl IntoIterator<Item = Value>) -> Result<()> {
        for (index, item) in items.into_iter().enumerate() {
            self.push(if index == 0 { "" } else { ", " })?;
            self.push(&vm.repr(&item)?)?;
        }
        Ok(())
    }
}

struct Sequence;

#[methods(LIST_COMMON for LIST, TUPLE_COMMON for TUPLE)]
impl Sequence {
    fn __len__(this: &Value) -> usize {
        stored_len(this)
    }

    fn __iter__(this: &Value, vm: &Vm) -> Result<Value> {
        SequenceIterator::over(vm, this)
    }

    fn __contains__(this: &Value, vm: &Vm, item: &Value) -> Result<bool> {
        Ok(find(vm, this, item, 0..usize::MAX)?.is_some())
    }

    fn __repr__(this: &Value, vm: &Vm) -> Result<Ref<Str>> {
        let is_list = this.downcast::<List>().is_some();
        let (open, close) = if is_list { ("[", "]") } else { ("(", ")") };
        let mut text = StrBuilder::new(vm);
        text.push(open)?;
        match vm.begin_repr(this) {
            Some(_guard) => {
                text.push_reprs(vm, (0..).map_while(|position| this.sequence_item(position)))?;
                text.push(if !is_list && stored_len(this) == 1 { "," } else { "" })?;
            }
            None => text.push("...")?,
        }
        text.push(close)?;
        text.finish()
    }

    /// The position of the first item equal to `value`, looking from `start` up to `stop`.
    #[signature("(self, value, start=..., stop=..., /)")]
    fn index(
        this: &Value,
        vm: &Vm,
        value: &Value,
        start: Option<&Value>,
        stop: Option<&Value>,
    ) -> Result<usize> {
        let bound = |bound: Option<&Value>, default: i64| match bound {
            Some(bound) if bound.class().has_special(Special::Index) => vm.clamped_index(bound),
            Some(_) => raise!(vm, TYPE_ERROR, "slice indices must be integers or have an __index__ method"),
            None => Ok(default),
        };
        let [start, stop] = [bound(start, 0)?, bound(stop, i64::MAX)?]
            .map(|bound| if bound < 0 { (bound + stored_len(this) as i64).max(0) } else { bound } as usize);
        let Some(position) = find(vm, this, value, start..stop)? else {
            let name = this.class().builtin.name;
            raise!(vm, VALUE_ERROR, "{name}.index(x): x not in {name}");
        };
        Ok(position)
    }

    /// How many items are equal to `value`.
    fn count(this: &Value, vm: &Vm, value: &Value) -> Result<usize> {
        let (mut count, mut start) = (0, 0);
        while let Some(position) = find(vm, this, value, start..usize::MAX)? {
            (count, start) = (count + 1, position + 1);
        }
        Ok(count)
    }

    #[classmethod]
    fn __class_getitem__(class: &Value, vm: &Vm, key: &Value) -> Result<Value> {
        GenericAlias::of(vm, class, key)
    }
}
