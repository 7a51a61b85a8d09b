//! `collections.deque`.

use std::cell::{Cell, RefCell, RefMut};

use vm_runtime::exceptions::INDEX_ERROR;
use vm_runtime::types::containers::sequence::{index_sized, repeat_count};
use vm_runtime::types::containers::slice::position;
use vm_runtime::types::support::generic_alias::GenericAlias;
use vm_runtime::{
    Args, ClampedIndex, CompareOp, Error, IntoValue, Next, Payload, Ref, Result, Special, Str, StrBuilder,
    Trace, Tuple, Type, Value, Vm, builtin_type, comparisons, error, methods, raise,
};

use super::ring::{End, Ring};

builtin_type! {
    /// A sequence that grows and shrinks quickly at both ends.
    DEQUE: Deque = "collections.deque", flags(SUBCLASSABLE, UNHASHABLE, CONCATENATES, SEQUENCE, WEAKREF),
        members(METHODS, ORDER);
    ITERATOR: Cursor = "collections._deque_iterator", members(ITERATOR_METHODS);
    REVERSE_ITERATOR: Cursor = "collections._deque_reverse_iterator", members(REVERSE_ITERATOR_METHODS);
}

#[derive(Default, Trace)]
pub struct Deque {
    ring: RefCell<Ring>,
    limit: Cell<Option<usize>>,
    /// Counts the changes that move items, so that iterators notice them.
    changes: Cell<usize>,
}

impl Payload for Deque {
    const NAME: &'static str = "collections.deque";
}

fn mutated(vm: &Vm) -> Error {
    error!(vm, RUNTIME_ERROR, "deque mutated during iteration")
}

impl Deque {
    #[inline]
    fn edit(&self) -> RefMut<'_, Ring> {
        self.changes.update(|count| count.wrapping_add(1));
        self.ring.borrow_mut()
    }

    #[inline]
    fn get(&self, index: usize) -> Option<Value> {
        self.ring.borrow().get(index)
    }

    #[inline(always)]
    fn push(&self, vm: &Vm, end: End, item: Value) -> Result<()> {
        let mut ring = self.edit();
        let opposite = if matches!(end, End::Left) { End::Right } else { End::Left };
        if self.limit.get() == Some(ring.len()) && ring.pop(opposite).is_none() {
            return Ok(());
        }
        ring.push(vm, end, item)
    }

    #[inline]
    fn take(&self, vm: &Vm, end: End) -> Result<Value> {
        let mut ring = self.edit();
        ring.trim(vm);
        ring.pop(end).ok_or_else(|| error!(vm, INDEX_ERROR, "pop from an empty deque"))
    }

    fn push_all(this: &Ref<Self>, vm: &Vm, end: End, items: &Value) -> Result<()> {
        if items.is(this.as_value()) {
            return vm.collect(items)?.into_iter().try_for_each(|item| this.push(vm, end, item));
        }
        vm.iterate(items)?.try_for_each(|item| this.push(vm, end, item?))
    }

    fn place(&self, vm: &Vm, key: &Value) -> Result<usize> {
        if !key.class().has_special(Special::Index) {
            raise!(vm, TYPE_ERROR, "sequence index must be integer, not '{}'", key.type_name());
        }
        let index = index_sized(vm, key, &INDEX_ERROR)?;
        position(index, self.__len__()).ok_or_else(|| error!(vm, INDEX_ERROR, "deque index out of range"))
    }

    /// `index`, counted from the end if it is negative, and brought within the deque.
    fn clamp(&self, index: i64) -> usize {
        let len = self.__len__() as i64;
        (if index < 0 { index + len } else { index }).clamp(0, len) as usize
    }

    fn find(&self, vm: &Vm, wanted: &Value, range: std::ops::Range<usize>) -> Result<Option<usize>> {
        let changes = self.changes.get();
        for index in range {
            vm.charge(1)?;
            let Some(item) = self.get(index) else { break };
            let is_equal = vm.equal(&item, wanted)?;
            if self.changes.get() != changes {
                return Err(mutated(vm));
            } else if is_equal {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    fn checked_addend<'a>(vm: &Vm, other: &'a Value) -> Result<&'a Value> {
        if other.downcast::<Self>().is_none() {
            raise!(vm, TYPE_ERROR, "can only concatenate deque (not \"{}\") to deque", other.type_name());
        }
        Ok(other)
    }
}

#[methods(METHODS for DEQUE)]
impl Deque {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self::default())
    }

    #[signature("(self, /, iterable=..., maxlen=None)")]
    fn __init__(this: &Ref<Self>, vm: &Vm, items: Option<&Value>, limit: Option<&Value>) -> Result<()> {
        let limit = match limit {
            Some(limit) if !limit.is_a(&vm_runtime::types::numbers::int::INT) => {
                raise!(vm, TYPE_ERROR, "an integer is required")
            }
            Some(limit) => Some(vm.to_i64(limit)?),
            None => None,
        };
        if limit.is_some_and(|limit| limit < 0) {
            raise!(vm, VALUE_ERROR, "maxlen must be non-negative");
        }
        this.limit.set(limit.map(|limit| limit as usize));
        this.clear();
        items.map_or(Ok(()), |items| Self::extend(this, vm, items))
    }

    /// The greatest length, or None if there is none.
    #[getter]
    fn maxlen(&self) -> Option<usize> {
        self.limit.get()
    }

    /// Adds an item on the right.
    fn append(&self, vm: &Vm, item: &Value) -> Result<()> {
        self.push(vm, End::Right, item.clone())
    }

    /// Adds an item on the left.
    fn appendleft(&self, vm: &Vm, item: &Value) -> Result<()> {
        self.push(vm, End::Left, item.clone())
    }

    /// Takes the rightmost item.
    fn pop(&self, vm: &Vm) -> Result<Value> {
        self.take(vm, End::Right)
    }

    /// Takes the leftmost item.
    fn popleft(&self, vm: &Vm) -> Result<Value> {
        self.take(vm, End::Left)
    }

    /// Adds each item on the right.
    fn extend(this: &Ref<Self>, vm: &Vm, iterable: &Value) -> Result<()> {
        Self::push_all(this, vm, End::Right, iterable)
    }

    /// Adds each item on the left, which reverses their order.
    fn extendleft(this: &Ref<Self>, vm: &Vm, iterable: &Value) -> Result<()> {
        Self::push_all(this, vm, End::Left, iterable)
    }

    /// Takes out every item.
    fn clear(&self) {
        *self.edit() = Ring::default();
    }

    /// A deque of the same type, with the same items and limit.
    #[name("copy")]
    #[name("__copy__")]
    fn copy(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Self>> {
        let class = this.as_value().class();
        let copy = match this.limit.get() {
            Some(limit) => vm.call(class.as_value(), [this.as_value(), &limit.into_value(vm)?])?,
            None => vm.call(class.as_value(), [this.as_value()])?,
        };
        copy.into_ref()
            .map_err(|it| error!(vm, TYPE_ERROR, "{class}() must return a deque, not {}", it.type_name()))
    }

    /// How many items equal `value`.
    fn count(&self, vm: &Vm, value: &Value) -> Result<usize> {
        let (mut count, mut start) = (0, 0);
        while let Some(found) = self.find(vm, value, start..usize::MAX)? {
            (count, start) = (count + 1, found + 1);
        }
        Ok(count)
    }

    /// The position of the first item between `start` and `stop` that equals `value`.
    fn index(
        &self,
        vm: &Vm,
        value: &Value,
        start: Option<ClampedIndex>,
        stop: Option<ClampedIndex>,
    ) -> Result<usize> {
        let range = start.map_or(0, |it| self.clamp(it.0))..stop.map_or(usize::MAX, |it| self.clamp(it.0));
        self.find(vm, value, range)?.ok_or_else(|| error!(vm, VALUE_ERROR, "deque.index(x): x not in deque"))
    }

    /// Puts `value` before the item at `index`.
    fn insert(&self, vm: &Vm, index: i64, value: &Value) -> Result<()> {
        if self.limit.get() == Some(self.__len__()) {
            raise!(vm, INDEX_ERROR, "deque already at its maximum size");
        }
        let index = self.clamp(index);
        self.edit().insert(vm, index, value.clone())
    }

    /// Takes out the first item that equals `value`.
    fn remove(&self, vm: &Vm, value: &Value) -> Result<()> {
        let changes = self.changes.get();
        match self.find(vm, value, 0..usize::MAX) {
            Ok(Some(index)) => self.edit().remove(vm, index),
            Ok(None) => raise!(vm, VALUE_ERROR, "deque.remove(x): x not in deque"),
            Err(error)
                if changes == self.changes.get()
                    || !error.matches(&vm_runtime::exceptions::RUNTIME_ERROR) =>
            {
                Err(error)
            }
            Err(_) => raise!(vm, INDEX_ERROR, "deque mutated during iteration"),
        }
    }

    /// Reverses the items in place.
    fn reverse(&self, vm: &Vm) -> Result<()> {
        let mut ring = self.edit();
        let len = ring.len();
        (0..len / 2).for_each(|index| ring.swap(index, len - 1 - index));
        vm.charge_bytes(len * size_of::<Value>())
    }

    /// Moves `n` items from the right end to the left, or the other way if `n` is negative.
    #[signature("(self, n=1, /)")]
    fn rotate(&self, vm: &Vm, steps: i64) -> Result<()> {
        if self.__len__() > 1 { self.edit().rotate(vm, steps) } else { Ok(()) }
    }

    fn __len__(&self) -> usize {
        self.ring.borrow().len()
    }

    fn __contains__(&self, vm: &Vm, value: &Value) -> Result<bool> {
        Ok(self.find(vm, value, 0..usize::MAX)?.is_some())
    }

    fn __getitem__(&self, vm: &Vm, key: &Value) -> Result<Option<Value>> {
        Ok(self.get(self.place(vm, key)?))
    }

    fn __setitem__(&self, vm: &Vm, key: &Value, value: &Value) -> Result<()> {
        self.place(vm, key).map(|index| self.ring.borrow_mut().set(index, value.clone()))
    }

    fn __delitem__(&self, vm: &Vm, key: &Value) -> Result<()> {
        let index = self.place(vm, key)?;
        self.edit().remove(vm, index)
    }

    fn __add__(this: &Ref<Self>, vm: &Vm, other: &Value) -> Result<Ref<Self>> {
        let other = Self::checked_addend(vm, other)?;
        Self::__iadd__(&Self::copy(this, vm)?, vm, other)
    }

    fn __iadd__(this: &Ref<Self>, vm: &Vm, other: &Value) -> Result<Ref<Self>> {
        Self::extend(this, vm, other).map(|()| this.clone())
    }

    #[name("__mul__")]
    #[name("__rmul__")]
    fn __mul__(this: &Ref<Self>, vm: &Vm, count: &Value) -> Result<Ref<Self>> {
        Self::__imul__(&Self::copy(this, vm)?, vm, count)
    }

    fn __imul__(this: &Ref<Self>, vm: &Vm, count: &Value) -> Result<Ref<Self>> {
        let count = repeat_count(vm, count)?;
        let (len, limit) = (this.__len__(), this.limit.get().unwrap_or(usize::MAX));
        let total = len.saturating_mul(count).min(limit);
        drop(vm.reserve(total.checked_mul(size_of::<Value>()).ok_or(Error::OUT_OF_MEMORY)?)?);
        vm.charge(total)?;
        if total == 0 {
            this.clear();
        }
        // Growing leftwards keeps the right end, which is the one that a limit spares.
        for _ in len..total {
            this.push(vm, End::Left, this.get(len - 1).unwrap_or_default())?;
        }
        Ok(this.clone())
    }

    fn __iter__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Cursor>> {
        Cursor::__new__(&ITERATOR, vm, this, None)
    }

    fn __reversed__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Cursor>> {
        Cursor::__new__(&REVERSE_ITERATOR, vm, this, None)
    }

    fn __repr__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Str>> {
        let Some(_guard) = vm.begin_repr(this.as_value()) else { return Str::new(vm, "[...]") };
        let mut text = StrBuilder::new(vm);
        write!(text, "{}([", this.as_value().class().name(vm)?)?;
        text.push_reprs(vm, vm.collect(this.as_value())?)?;
        match this.limit.get() {
            Some(limit) => write!(text, "], maxlen={limit})")?,
            None => text.push("])")?,
        }
        text.finish()
    }

    fn __reduce__(this: &Ref<Self>, vm: &Vm) -> Result<Value> {
        let arguments =
            this.limit.get().map_or(Ok(Tuple::empty().into()), |it| (Tuple::empty(), it).into_value(vm))?;
        let this = this.as_value();
        (this.class(), arguments, vm.call_method(this, "__getstate__", [])?, vm.iter(this)?).into_value(vm)
    }

    fn __sizeof__(this: &Ref<Self>) -> usize {
        this.as_value().allocated_size() + this.ring.borrow().capacity() * size_of::<Value>()
    }

    #[classmethod]
    fn __class_getitem__(class: &Value, vm: &Vm, item: &Value) -> Result<Value> {
        GenericAlias::of(vm, class, item)
    }
}

fn compare(vm: &Vm, op: CompareOp, left: &Value, right: &Value) -> Result<Value> {
    let (Some(first), Some(second)) = (left.downcast::<Deque>(), right.downcast::<Deque>()) else {
        return Ok(Value::NOT_IMPLEMENTED);
    };
    if matches!(op, CompareOp::Eq | CompareOp::Ne)
        && (first.is(second) || first.__len__() != second.__len__())
    {
        return Ok((first.is(second) == (op == CompareOp::Eq)).into());
    }
    for (left, right) in vm.iterate(left)?.zip(vm.iterate(right)?) {
        let (left, right) = (left?, right?);
        if !vm.equal(&left, &right)? {
            return vm.holds(op, &left, &right).map(Into::into);
        }
    }
    vm.compare(op, &Value::from_len(first.__len__()), &Value::from_len(second.__len__()))
}

comparisons!(Order, compare; ORDER for DEQUE);

#[derive(Trace)]
pub struct Cursor {
    deque: Ref<Deque>,
    changes: usize,
    remaining: Cell<usize>,
    is_reversed: bool,
}

impl Payload for Cursor {
    const NAME: &'static str = "collections._deque_iterator";
}

#[methods(ITERATOR_METHODS for ITERATOR, REVERSE_ITERATOR_METHODS for REVERSE_ITERATOR)]
impl Cursor {
    fn __new__(class: &Ref<Type>, vm: &Vm, deque: &Ref<Deque>, passed: Option<i64>) -> Result<Ref<Self>> {
        let remaining = Cell::new(deque.__len__().saturating_sub(passed.unwrap_or(0).max(0) as usize));
        let (changes, is_reversed) = (deque.changes.get(), class.is(&REVERSE_ITERATOR));
        vm.alloc_instance(class, Self { deque: deque.clone(), changes, remaining, is_reversed })
    }

    fn __iter__(this: &Value) -> &Value {
        this
    }

    fn __next__(&self, vm: &Vm) -> Result<Next> {
        let remaining = self.remaining.take();
        if self.changes != self.deque.changes.get() && !(self.is_reversed && remaining == 0) {
            return Err(mutated(vm));
        }
        let Some(left) = remaining.checked_sub(1) else { return Ok(Next(None)) };
        self.remaining.set(left);
        let ring = self.deque.ring.borrow();
        Ok(Next(ring.get(if self.is_reversed { left } else { ring.len().wrapping_sub(remaining) })))
    }

    fn __length_hint__(&self) -> usize {
        self.remaining.get()
    }

    fn __reduce__(this: &Ref<Self>, vm: &Vm) -> Result<Value> {
        let passed = this.deque.__len__().saturating_sub(this.remaining.get());
        (this.as_value().class(), (&this.deque, passed)).into_value(vm)
    }
}
