//! Iteration.

use crate::engine::Generator;
use crate::exceptions::STOP_ITERATION;
use crate::protocol::call::invoke_slot;
use crate::types::containers::dict::{DictIterator, DictView, Part};
use crate::types::containers::range::RangeIterator;
use crate::types::containers::sequence::with_items;
use crate::types::containers::set::{Set, SetIterator};
use crate::types::iterators::iterator::{GetItemIterator, ReverseIterator, SequenceIterator};
use crate::types::text::strings::iterator::StringIterator;
use crate::{Buf, Dict, Kind, List, Result, Special, Str, Tuple, Value, Vm, raise};

/// How many items of a built-in container are taken between two safe points.
const BATCH: usize = 256;

/// A Rust iterator over any Python iterable. Each step is a safe point and pays a tick.
pub struct Iter<'vm> {
    vm: &'vm Vm,
    source: Value,
    /// Set when the source is an exact list or tuple, which needs no iterator object.
    position: Option<usize>,
}

impl Iterator for Iter<'_> {
    type Item = Result<Value>;

    #[inline(always)]
    fn next(&mut self) -> Option<Result<Value>> {
        let Some(position) = &mut self.position else { return self.vm.next(&self.source).transpose() };
        if let Err(error) = self.vm.tick() {
            return Some(Err(error));
        }
        *position += 1;
        self.source.sequence_item(*position - 1).map(Ok)
    }
}

impl Iter<'_> {
    /// The next item that `take` declines, which is quicker than a step for each. `take` must not run script code.
    #[inline(always)]
    pub fn next_declined(&mut self, mut take: impl FnMut(&Value) -> Result<bool>) -> Result<Option<Value>> {
        let mut failure = None;
        let declined = self.pass_over(
            #[inline(always)]
            |item| take(item).map_err(|error| failure = Some(error)).unwrap_or(false),
        );
        failure.map_or(declined, Err)
    }

    #[inline(always)]
    fn pass_over(&mut self, mut take: impl FnMut(&Value) -> bool) -> Result<Option<Value>> {
        if let Some(generator) = self.source.downcast::<Generator>() {
            self.vm.tick()?;
            if generator.can_be_iterated() {
                return generator.feed(self.vm, &mut take);
            }
        }
        loop {
            if let Some(position) = &mut self.position {
                let (taken, declined) = with_items(&self.source, |items| {
                    let batch = items.get(*position..).unwrap_or_default().iter().take(BATCH);
                    let declined = batch.clone().position(|item| !take(item));
                    (
                        declined.map_or(batch.len(), |index| index + 1),
                        declined.map(|index| items[*position + index].clone()),
                    )
                });
                *position += taken;
                self.vm.charge(taken)?;
                if declined.is_some() || taken < BATCH {
                    return Ok(declined);
                }
            }
            if self.position.is_none() && self.source.kind() != Kind::OTHER {
                let range = self.source.downcast::<RangeIterator>();
                let mut batch = (0..BATCH)
                    .map_while(|_| range.map_or_else(|| self.source.next_quickly(), |range| range.advance()));
                let mut taken = 0;
                let declined = batch.find(
                    #[inline(always)]
                    |item| {
                        taken += 1;
                        !take(item)
                    },
                );
                self.vm.charge(taken)?;
                if declined.is_some() {
                    return Ok(declined);
                }
            }
            match self.next().transpose()? {
                Some(item) if take(&item) => {}
                declined => return Ok(declined),
            }
        }
    }
}

impl Value {
    /// Whether `iter()` would find a way in.
    pub fn is_iterable(&self) -> bool {
        let class = self.class();
        class.has_special(Special::Iter) || class.has_special(Special::GetItem)
    }

    /// The next item of a built-in iterator over a container, unless it has ended or needs care.
    #[inline(always)]
    pub(crate) fn next_quickly(&self) -> Option<Self> {
        match self.counted_kind()? {
            Kind::DICT_ITERATOR => self.downcast::<DictIterator>()?.advance_quickly(),
            Kind::SET_ITERATOR => self.downcast::<SetIterator>()?.advance_quickly(),
            Kind::STRING_ITERATOR => self.downcast::<StringIterator>()?.advance_quickly(),
            Kind::REVERSE_ITERATOR => self.downcast_exact::<ReverseIterator>()?.advance_quickly(),
            _ => None,
        }
    }

    /// An item of a list or a tuple.
    #[inline(always)]
    pub fn sequence_item(&self, index: usize) -> Option<Self> {
        match self.downcast::<List>() {
            Some(list) => list.get(index),
            None => self.downcast::<Tuple>()?.get(index).cloned(),
        }
    }

    #[inline]
    pub fn is_exact_list_or_tuple(&self) -> bool {
        self.downcast_exact::<List>().is_some() || self.downcast_exact::<Tuple>().is_some()
    }
}

impl Vm {
    /// `iter(iterable)`.
    pub fn iter(&self, iterable: &Value) -> Result<Value> {
        if iterable.is_exact_list_or_tuple() {
            return SequenceIterator::over(self, iterable);
        } else if iterable.is_exactly(&crate::types::iterators::generator::GENERATOR) {
            return Ok(iterable.clone());
        }
        let class = iterable.class();
        match class.special(Special::Iter) {
            Some(method) if let Some(iterator) = invoke_slot(self, &method, [iterable]) => iterator,
            Some(method) if !method.is_none() => checked_iterator(self, self.invoke(&method, [iterable])?),
            None if class.has_special(Special::GetItem) => GetItemIterator::over(self, iterable),
            _ => raise!(self, TYPE_ERROR, "'{class}' object is not iterable"),
        }
    }

    /// `next(iterator)`, with `None` at the end. It is a safe point and pays a tick.
    #[inline]
    pub fn next(&self, iterator: &Value) -> Result<Option<Value>> {
        if let Some(sequence) = iterator.downcast::<SequenceIterator>()
            && self.heap.ticks.get() > 0
            && let Some(item) = sequence.advance_within()
        {
            self.heap.ticks.update(|ticks| ticks - 1);
            return Ok(Some(item));
        }
        if iterator.kind() == Kind::OTHER {
            next_of_other(self, iterator)
        } else {
            next_of_core(self, iterator)
        }
    }

    /// `next(iterator)`, which leaves the `StopIteration` and its value to the caller.
    #[inline(always)]
    pub fn next_or_raise(&self, iterator: &Value) -> Result<Value> {
        match iterator.special(Special::Next) {
            Some(method) => {
                invoke_slot(self, &method, [iterator]).unwrap_or_else(|| self.invoke(&method, [iterator]))
            }
            None => raise!(self, TYPE_ERROR, "'{}' object is not an iterator", iterator.type_name()),
        }
    }

    /// For `for item in vm.iterate(iterable)? { let item = item?; ... }`.
    #[inline(always)]
    pub fn iterate(&self, iterable: &Value) -> Result<Iter<'_>> {
        Ok(if iterable.is_exact_list_or_tuple() {
            Iter { vm: self, source: iterable.clone(), position: Some(0) }
        } else {
            Iter { vm: self, source: self.iter(iterable)?, position: None }
        })
    }

    /// All the items of an iterable.
    pub fn collect(&self, iterable: &Value) -> Result<Buf<Value>> {
        let items = if let Some(list) = iterable.downcast_exact::<List>() {
            Buf::of_values(self, &list.items.borrow())?
        } else if let Some(tuple) = iterable.downcast_exact::<Tuple>() {
            Buf::from_slice(self, tuple)?
        } else if let Some(text) = iterable.exact_str().filter(|text| text.is_ascii()) {
            Buf::of_exactly(self, text.as_bytes().iter().map(|&byte| Str::latin1(byte).into()))?
        } else if let Some(items) = stored_items(self, iterable) {
            items?
        } else {
            let mut source = self.iterate(iterable)?;
            // Asking is observable, and refuses an impossible size before any work is done.
            let mut items = Buf::with_capacity(self, self.length_hint(iterable)?.unwrap_or(0))?;
            while let Some(item) =
                source.next_declined(|item| items.push(self, item.clone()).map(|()| true))?
            {
                items.push(self, item)?;
            }
            items.trim(self);
            return Ok(items);
        };
        self.charge_bytes(size_of_val(&*items))?;
        Ok(items)
    }
}

/// What iterating over a dict, a view of one or a set would give, taken in one go.
#[inline(never)]
pub(crate) fn stored_items(vm: &Vm, iterable: &Value) -> Option<Result<Buf<Value>>> {
    Some(match iterable.exact_kind()? {
        Kind::DICT => iterable.downcast::<Dict>()?.collect(vm, Part::Keys),
        Kind::SET => iterable.downcast::<Set>()?.collect(vm),
        _ => iterable.downcast::<DictView>().map(|view| view.dict.collect(vm, view.part))?,
    })
}

pub(crate) fn checked_iterator(vm: &Vm, iterator: Value) -> Result<Value> {
    if !iterator.class().has_special(Special::Next) {
        raise!(vm, TYPE_ERROR, "iter() returned non-iterator of type '{}'", iterator.type_name());
    }
    Ok(iterator)
}

#[inline(never)]
fn next_of_core(vm: &Vm, iterator: &Value) -> Result<Option<Value>> {
    vm.tick()?;
    if let Some(item) = iterator.next_quickly() {
        Ok(Some(item))
    } else if let Some(sequence) = iterator.downcast::<SequenceIterator>() {
        Ok(sequence.advance())
    } else if let Some(generator) = iterator.downcast::<Generator>().filter(|it| it.can_be_iterated()) {
        generator.advance(vm)
    } else if let Some(range) = iterator.downcast::<RangeIterator>() {
        Ok(range.advance())
    } else if let Some(dict) = iterator.downcast::<DictIterator>() {
        dict.advance(vm)
    } else if let Some(set) = iterator.downcast::<SetIterator>() {
        set.advance(vm)
    } else if let Some(string) = iterator.downcast::<StringIterator>() {
        string.advance(vm)
    } else {
        next_by_method(vm, iterator)
    }
}

#[inline(never)]
fn next_of_other(vm: &Vm, iterator: &Value) -> Result<Option<Value>> {
    vm.tick()?;
    next_by_method(vm, iterator)
}

#[inline(always)]
pub(crate) fn next_by_method(vm: &Vm, iterator: &Value) -> Result<Option<Value>> {
    match vm.next_or_raise(iterator) {
        Err(error) if error.is(&crate::Error::STOP) || error.matches(&STOP_ITERATION) => Ok(None),
        other => other.map(Some),
    }
}
