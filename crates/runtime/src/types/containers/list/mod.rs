//! `list`.

mod merge_sort;
mod methods;
mod sort;

use std::cell::RefCell;

use super::sequence::{LIST_COMMON, LIST_ORDER};
use super::slice::{Bounds, Selection};
use crate::exceptions::TYPE_ERROR;
use crate::protocol::iterate::stored_items;
use crate::{Buf, Payload, Ref, Result, Tag, Trace, Value, Vm, builtin_type, raise};

builtin_type! {
    /// A mutable sequence.
    LIST: List = "list", flags(SUBCLASSABLE, UNHASHABLE, CONCATENATES, SEQUENCE, MATCHES_SELF),
        members(methods::METHODS, LIST_COMMON, LIST_ORDER);
}

#[derive(Default, Trace)]
pub struct List {
    pub items: RefCell<Buf<Value>>,
}

impl Payload for List {
    const NAME: &'static str = "list";
    const TAG: Tag<Self> = Tag::LIST;
}

impl List {
    #[inline(always)]
    pub fn new(vm: &Vm, items: Buf<Value>) -> Result<Ref<Self>> {
        vm.alloc(&LIST, Self { items: RefCell::new(items) })
    }

    /// A list of the items of an iterator that knows its length, and runs no script code.
    #[inline(always)]
    pub fn of_exactly(vm: &Vm, items: impl ExactSizeIterator<Item = Value>) -> Result<Ref<Self>> {
        let list = vm.alloc_with(&LIST, Self::default)?;
        // The empty buffer that this replaces owns nothing.
        std::mem::forget(list.items.replace(Buf::of_exactly(vm, items)?));
        Ok(list)
    }

    #[inline(always)]
    pub fn from_slice(vm: &Vm, items: &[Value]) -> Result<Ref<Self>> {
        let items = Buf::of_values(vm, items)?;
        vm.alloc_with(&LIST, || Self { items: RefCell::new(items) })
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.items.borrow().len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<Value> {
        self.items.borrow().get(index).cloned()
    }

    #[inline]
    pub fn push(&self, vm: &Vm, item: Value) -> Result<()> {
        self.items.borrow_mut().push(vm, item)
    }

    /// Appends each item as it arrives, so those before a failure stay.
    pub fn extend(&self, vm: &Vm, iterable: &Value) -> Result<()> {
        if let Some(tuple) = iterable.downcast_exact::<crate::Tuple>() {
            return self.extend_from_slice(vm, tuple);
        } else if let Some(other) = iterable.downcast::<Self>() {
            if std::ptr::eq(self, &raw const **other) {
                let copy = Buf::from_slice(vm, &self.items.borrow())?;
                return self.extend_from_slice(vm, &copy);
            } else if iterable.is_exactly(&LIST) {
                return self.extend_from_slice(vm, &other.items.borrow());
            }
        }
        if let Some(more) = stored_items(vm, iterable) {
            let mut items = self.items.borrow_mut();
            return if items.is_empty() { more.map(|more| *items = more) } else { items.extend(vm, more?) };
        }
        let mut source = vm.iterate(iterable)?;
        // A hint that cannot be true is ignored; one that is merely too big is refused at once.
        let hint = vm.length_hint(iterable)?.filter(|&hint| hint <= isize::MAX as usize - self.len());
        self.items.borrow_mut().reserve(vm, hint.unwrap_or(0))?;
        while let Some(item) = source.next_declined(|item| self.push(vm, item.clone()).map(|()| true))? {
            self.push(vm, item)?;
        }
        self.items.borrow_mut().trim(vm);
        Ok(())
    }

    fn extend_from_slice(&self, vm: &Vm, items: &[Value]) -> Result<()> {
        vm.charge_bytes(size_of_val(items))?;
        self.items.borrow_mut().extend_values(vm, items)
    }

    /// Inserts before `index`, which counts from the end if negative and may lie beyond either end.
    pub fn insert_at(&self, vm: &Vm, index: i64, item: Value) -> Result<()> {
        let len = self.len() as i64;
        let position = if index < 0 { index + len } else { index }.clamp(0, len);
        vm.charge_bytes((len - position) as usize * size_of::<Value>())?;
        self.items.borrow_mut().insert(vm, position as usize, item)
    }

    /// Takes the item at `position` out, if there is one.
    #[inline]
    fn remove_at(&self, vm: &Vm, position: usize) -> Result<Option<Value>> {
        vm.charge_bytes(self.len().saturating_sub(position) * size_of::<Value>())?;
        let mut items = self.items.borrow_mut();
        let item = if position + 1 == items.len() { items.pop() } else { items.remove(position) };
        items.trim(vm);
        Ok(item)
    }

    #[inline]
    pub fn get_slice(&self, vm: &Vm, bounds: Bounds) -> Result<Ref<Self>> {
        let selection = bounds.select(self.len());
        vm.charge_bytes(selection.len * size_of::<Value>())?;
        let items = self.items.borrow();
        match selection.contiguous() {
            Some(range) => Self::from_slice(vm, &items[range]),
            None if selection.step == -1 && selection.len > 0 => Self::of_exactly(
                vm,
                items[selection.start + 1 - selection.len..=selection.start].iter().rev().cloned(),
            ),
            None => Self::of_exactly(vm, selection.positions().map(|position| items[position].clone())),
        }
    }

    #[inline]
    pub fn set_slice(&self, vm: &Vm, bounds: Bounds, iterable: &Value) -> Result<()> {
        let selection = bounds.select(self.len());
        let other =
            iterable.downcast_exact::<Self>().filter(|other| !std::ptr::eq(self, &raw const ***other));
        let Some(other) = other.filter(|other| other.len() == selection.len) else {
            return self.replace_slice(vm, bounds, iterable);
        };
        vm.charge_bytes(selection.len * size_of::<Value>())?;
        let mut items = self.items.borrow_mut();
        selection
            .positions()
            .zip(other.items.borrow().iter())
            .for_each(|(position, item)| items[position] = item.clone());
        Ok(())
    }

    #[inline(never)]
    fn replace_slice(&self, vm: &Vm, bounds: Bounds, iterable: &Value) -> Result<()> {
        let replacement = if iterable.is_exact_list_or_tuple() {
            vm.collect(iterable)?
        } else {
            match vm.iter(iterable) {
                Err(error) if error.matches(&TYPE_ERROR) => {
                    raise!(vm, TYPE_ERROR, "must assign iterable to extended slice")
                }
                iterator => vm.collect(&iterator?)?,
            }
        };
        let selection = bounds.select(self.len());
        if let Some(range) = selection.contiguous() {
            return self.splice(vm, range, replacement);
        } else if replacement.len() != selection.len {
            let (given, wanted) = (replacement.len(), selection.len);
            raise!(
                vm,
                VALUE_ERROR,
                "attempt to assign sequence of size {given} to extended slice of size {wanted}"
            );
        }
        let mut items = self.items.borrow_mut();
        selection.positions().zip(replacement).for_each(|(position, item)| items[position] = item);
        Ok(())
    }

    pub fn delete_slice(&self, vm: &Vm, bounds: Bounds) -> Result<()> {
        let selection @ Selection { step, len, .. } = bounds.select(self.len());
        let lowest = if step > 0 { selection.positions().next() } else { selection.positions().next_back() };
        let Some(lowest) = lowest else { return Ok(()) };
        let stride = step.unsigned_abs() as usize;
        if stride == 1 {
            return self.splice(vm, lowest..lowest + len, Buf::new());
        }
        vm.charge(self.len() / 4)?;
        let mut doomed = (0..len).map(|index| lowest + index * stride).peekable();
        let mut position = 0;
        let mut items = self.items.borrow_mut();
        items.retain(|_| {
            position += 1;
            doomed.next_if_eq(&(position - 1)).is_none()
        });
        items.trim(vm);
        Ok(())
    }

    fn splice(&self, vm: &Vm, range: std::ops::Range<usize>, replacement: Buf<Value>) -> Result<()> {
        let touched = if range.len() == replacement.len() { range.len() } else { self.len() - range.start };
        vm.charge_bytes(touched * size_of::<Value>())?;
        let mut items = self.items.borrow_mut();
        items.splice(vm, range, replacement)?;
        items.trim(vm);
        Ok(())
    }
}
