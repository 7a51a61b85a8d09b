//! The iterators over sequences, forwards and backwards, and over a callable's results.

use std::cell::Cell;

use crate::exceptions::{INDEX_ERROR, STOP_ITERATION};
use crate::types::containers::sequence::stored_len;
use crate::{
    Buf, Dict, Field, IntoValue, Keywords, List, Next, Payload, Ref, Result, Special, Tag, Trace, Type,
    Value, Vm, builtin_type, methods, names, raise,
};

builtin_type! {
    LIST_ITERATOR: SequenceIterator = "list_iterator", members(LIST_METHODS);
    TUPLE_ITERATOR: SequenceIterator = "tuple_iterator", members(TUPLE_METHODS);
    GET_ITEM_ITERATOR: GetItemIterator = "iterator", members(GET_ITEM_METHODS);
    CALLABLE_ITERATOR: CallableIterator = "callable_iterator", members(CALLABLE_METHODS);
    LIST_REVERSE_ITERATOR: ReverseIterator = "list_reverseiterator", members(LIST_REVERSE_METHODS);
    /// Yields the items of a sequence from the last to the first.
    REVERSED: ReverseIterator = "reversed", flags(SUBCLASSABLE), members(REVERSED_CONSTRUCTOR, REVERSE_METHODS);
}

impl Value {
    /// Whether it can be subscripted with positions, as far as its type tells.
    pub fn is_sequence(&self) -> bool {
        let class = self.class();
        let is_mapping = self.downcast::<Dict>().is_some() || class.builtin.flags.has(crate::Flags::MAPPING);
        class.has_special(Special::GetItem) && !is_mapping
    }
}

/// `sequence[position]`, or `None` if that says that the sequence has ended.
fn item_or_end(vm: &Vm, sequence: &Value, position: usize) -> Result<Option<Value>> {
    match vm.get_item(sequence, &position.into_value(vm)?) {
        Err(error) if error.matches(&INDEX_ERROR) || error.matches(&STOP_ITERATION) => Ok(None),
        other => other.map(Some),
    }
}

/// What `__reduce__` gives for an iterator that `maker` makes from a sequence.
fn reduction(vm: &Vm, maker: Value, sequence: &Field, position: i64, over_list: bool) -> Result<Value> {
    match sequence.get() {
        Some(sequence) => (maker, (sequence,), position).into_value(vm),
        None if over_list => (maker, (Buf::<Value>::new(),)).into_value(vm),
        None => (maker, (crate::Tuple::empty(),)).into_value(vm),
    }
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
    const TAG: Tag<Self> = Tag::SEQUENCE_ITERATOR;
}

impl SequenceIterator {
    #[inline(always)]
    pub fn over(vm: &Vm, sequence: &Value) -> Result<Value> {
        let make = || Self { sequence: Field::new(sequence.clone()), position: Cell::new(0) };
        match sequence.downcast::<List>() {
            Some(_) => vm.alloc_with(&LIST_ITERATOR, make),
            None => vm.alloc_with(&TUPLE_ITERATOR, make),
        }
        .map(Into::into)
    }

    /// The next item. At the end it stays as it is.
    #[inline(always)]
    pub(crate) fn advance_within(&self) -> Option<Value> {
        let item = self.sequence.get()?.sequence_item(self.position.get())?;
        self.position.update(|position| position + 1);
        Some(item)
    }

    #[inline]
    pub fn advance(&self) -> Option<Value> {
        self.advance_within().or_else(|| self.sequence.take().and(None))
    }
}

#[methods(LIST_METHODS for LIST_ITERATOR, TUPLE_METHODS for TUPLE_ITERATOR)]
impl SequenceIterator {
    fn __iter__(this: &Value) -> &Value {
        this
    }

    fn __next__(&self) -> Next {
        Next(self.advance())
    }

    fn __length_hint__(&self) -> usize {
        stored_len(&self.sequence.or_none()).saturating_sub(self.position.get())
    }

    fn __reduce__(this: &Ref<Self>, vm: &Vm) -> Result<Value> {
        let over_list = this.as_value().is_exactly(&LIST_ITERATOR);
        reduction(vm, vm.builtin("iter")?, &this.sequence, this.position.get() as i64, over_list)
    }

    fn __setstate__(&self, position: i64) {
        let sequence = self.sequence.or_none();
        if position < 0 && sequence.downcast::<List>().is_some() {
            self.sequence.take();
        }
        self.position.set((position.max(0) as usize).min(stored_len(&sequence)));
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

#[methods(GET_ITEM_METHODS for GET_ITEM_ITERATOR)]
impl GetItemIterator {
    fn __iter__(this: &Value) -> &Value {
        this
    }

    fn __next__(&self, vm: &Vm) -> Result<Next> {
        let Some(sequence) = self.sequence.get() else { return Ok(Next(None)) };
        let position = self.position.get();
        if position >= i64::MAX as usize {
            raise!(vm, OVERFLOW_ERROR, "iter index too large");
        }
        let item = item_or_end(vm, &sequence, position)?;
        match item {
            Some(_) => self.position.update(|position| position + 1),
            None => drop(self.sequence.take()),
        }
        Ok(Next(item))
    }

    fn __length_hint__(&self, vm: &Vm) -> Result<Value> {
        match self.sequence.get() {
            Some(sequence) if !sequence.class().has_special(Special::Len) => Ok(Value::NOT_IMPLEMENTED),
            Some(sequence) => vm.len(&sequence)?.saturating_sub(self.position.get()).into_value(vm),
            None => Ok(Value::from_i32(0)),
        }
    }

    fn __reduce__(&self, vm: &Vm) -> Result<Value> {
        reduction(vm, vm.builtin("iter")?, &self.sequence, self.position.get() as i64, false)
    }

    fn __setstate__(&self, position: i64) {
        self.position.set(position.max(0) as usize);
    }
}

/// What `iter(callable, sentinel)` makes.
#[derive(Trace)]
pub struct CallableIterator {
    callable: Field,
    sentinel: Field,
}

impl Payload for CallableIterator {
    const NAME: &'static str = "callable_iterator";
}

impl CallableIterator {
    pub fn over(vm: &Vm, callable: &Value, sentinel: &Value) -> Result<Value> {
        let (callable, sentinel) = (Field::new(callable.clone()), Field::new(sentinel.clone()));
        vm.alloc(&CALLABLE_ITERATOR, Self { callable, sentinel }).map(Into::into)
    }
}

#[methods(CALLABLE_METHODS for CALLABLE_ITERATOR)]
impl CallableIterator {
    fn __iter__(this: &Value) -> &Value {
        this
    }

    fn __next__(&self, vm: &Vm) -> Result<Next> {
        let Some(callable) = self.callable.get() else { return Ok(Next(None)) };
        match (vm.call(&callable, []), self.sentinel.get()) {
            (Ok(item), Some(sentinel)) if !vm.equal(&sentinel, &item)? => return Ok(Next(Some(item))),
            (Err(error), _) if !error.matches(&STOP_ITERATION) => return Err(error),
            _ => self.unlink(),
        }
        Ok(Next(None))
    }

    fn __reduce__(&self, vm: &Vm) -> Result<Value> {
        let iter = vm.builtin("iter")?;
        match self.callable.get() {
            Some(callable) => (iter, (callable, self.sentinel.or_none())).into_value(vm),
            None => reduction(vm, iter, &self.callable, 0, false),
        }
    }
}

/// Iterates over a sequence from its end.
#[derive(Trace)]
pub struct ReverseIterator {
    sequence: Field,
    /// One more than the next position.
    remaining: Cell<usize>,
    /// Whether to read a list's storage and so bypass any `__getitem__`.
    over_list: bool,
}

impl Payload for ReverseIterator {
    const NAME: &'static str = "reversed";
    const TAG: Tag<Self> = Tag::REVERSE_ITERATOR;
}

impl ReverseIterator {
    pub fn over_list(vm: &Vm, list: &Ref<List>) -> Result<Ref<Self>> {
        let (sequence, remaining) = (Field::new(list.clone()), Cell::new(list.len()));
        vm.alloc(&LIST_REVERSE_ITERATOR, Self { sequence, remaining, over_list: true })
    }

    /// The next item of a list, if there is one.
    #[inline(always)]
    pub(crate) fn advance_quickly(&self) -> Option<Value> {
        let position = self.remaining.get().checked_sub(1).filter(|_| self.over_list)?;
        self.sequence.get_as::<List>()?.get(position).inspect(|_| self.remaining.set(position))
    }

    fn sequence_len(&self, vm: &Vm) -> Result<usize> {
        match self.sequence.get() {
            Some(sequence) if !self.over_list => vm.len(&sequence),
            list => Ok(list.as_ref().map_or(0, stored_len)),
        }
    }
}

#[methods(REVERSED_CONSTRUCTOR for REVERSED)]
impl ReverseIterator {
    fn __new__(class: &Ref<Type>, vm: &Vm, sequence: &Value, keywords: Keywords) -> Result<Value> {
        keywords.refuse_unless_overridden(vm, class, Special::Init)?;
        match sequence.class().lookup(vm, &names::__reversed__) {
            Some(method) if !method.is_none() => vm.invoke(&method, [sequence]),
            None if sequence.is_sequence() => {
                let (remaining, sequence) = (Cell::new(vm.len(sequence)?), Field::new(sequence.clone()));
                vm.alloc_instance(class, Self { sequence, remaining, over_list: false }).map(Into::into)
            }
            _ => raise!(vm, TYPE_ERROR, "'{}' object is not reversible", sequence.type_name()),
        }
    }
}

#[methods(REVERSE_METHODS for REVERSED, LIST_REVERSE_METHODS for LIST_REVERSE_ITERATOR)]
impl ReverseIterator {
    fn __iter__(this: &Value) -> &Value {
        this
    }

    fn __next__(&self, vm: &Vm) -> Result<Next> {
        let item = match (self.sequence.get(), self.remaining.get().checked_sub(1)) {
            (Some(sequence), Some(position)) if self.over_list || sequence.is_exact_list_or_tuple() => {
                Ok(sequence.sequence_item(position))
            }
            (Some(sequence), Some(position)) => item_or_end(vm, &sequence, position),
            _ => Ok(None),
        };
        match item {
            Ok(Some(_)) => self.remaining.update(|remaining| remaining.saturating_sub(1)),
            _ => drop(self.sequence.take()),
        }
        item.map(Next)
    }

    fn __length_hint__(&self, vm: &Vm) -> Result<usize> {
        Ok(if self.sequence_len(vm)? < self.remaining.get() { 0 } else { self.remaining.get() })
    }

    fn __reduce__(this: &Ref<Self>, vm: &Vm) -> Result<Value> {
        let maker = if this.over_list { vm.builtin("reversed")? } else { this.as_value().class().into() };
        reduction(vm, maker, &this.sequence, this.remaining.get() as i64 - 1, this.over_list)
    }

    fn __setstate__(&self, vm: &Vm, position: i64) -> Result<()> {
        self.remaining.set((position.saturating_add(1).max(0) as usize).min(self.sequence_len(vm)?));
        Ok(())
    }
}
