//! The methods of `list` that `tuple` does not share.

use super::{LIST, List};
use crate::types::containers::sequence::{self, Subscript};
use crate::types::containers::slice::position;
use crate::types::iterators::iterator::ReverseIterator;
use crate::{Args, Buf, Error, Keywords, Ref, Result, Special, Type, Value, Vm, error, methods, raise};

fn bad_assignment(vm: &Vm) -> Error {
    error!(vm, INDEX_ERROR, "list assignment index out of range")
}

#[methods(METHODS for LIST)]
impl List {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self::default())
    }

    fn __init__(this: &Ref<Self>, vm: &Vm, iterable: Option<&Value>, keywords: Keywords) -> Result<()> {
        keywords.refuse_unless_overridden(vm, &this.as_value().class(), Special::New)?;
        this.clear();
        iterable.map_or(Ok(()), |iterable| this.extend(vm, iterable))
    }

    fn __getitem__(&self, vm: &Vm, key: &Value) -> Result<Value> {
        match Subscript::new(vm, key, "list")? {
            Subscript::Index(index) => position(index, self.len())
                .and_then(|position| self.get(position))
                .ok_or_else(|| error!(vm, INDEX_ERROR, "list index out of range")),
            Subscript::Slice(bounds) => self.get_slice(vm, bounds).map(Into::into),
        }
    }

    fn __setitem__(&self, vm: &Vm, key: &Value, value: &Value) -> Result<()> {
        match Subscript::new(vm, key, "list")? {
            Subscript::Index(index) => {
                let position = position(index, self.len()).ok_or_else(|| bad_assignment(vm))?;
                self.items.borrow_mut()[position] = value.clone();
                Ok(())
            }
            Subscript::Slice(bounds) => self.set_slice(vm, bounds, value),
        }
    }

    fn __delitem__(&self, vm: &Vm, key: &Value) -> Result<()> {
        match Subscript::new(vm, key, "list")? {
            Subscript::Index(index) => {
                self.remove_at(vm, position(index, self.len()).ok_or_else(|| bad_assignment(vm))?).map(drop)
            }
            Subscript::Slice(bounds) => self.delete_slice(vm, bounds),
        }
    }

    fn __add__(&self, vm: &Vm, other: &Value) -> Result<Buf<Value>> {
        match other.downcast::<Self>() {
            Some(other) => sequence::joined(vm, &self.items.borrow(), &other.items.borrow()),
            None => {
                raise!(vm, TYPE_ERROR, "can only concatenate list (not \"{}\") to list", other.type_name())
            }
        }
    }

    fn __iadd__(this: &Ref<Self>, vm: &Vm, iterable: &Value) -> Result<Ref<Self>> {
        this.extend(vm, iterable).map(|()| this.clone())
    }

    #[name("__mul__")]
    #[name("__rmul__")]
    fn repetition(&self, vm: &Vm, count: &Value) -> Result<Buf<Value>> {
        let count = sequence::repeat_count(vm, count)?;
        sequence::repeated(vm, &self.items.borrow(), count)
    }

    fn __imul__(this: &Ref<Self>, vm: &Vm, count: &Value) -> Result<Ref<Self>> {
        this.items.replace(this.repetition(vm, count)?);
        Ok(this.clone())
    }

    fn __reversed__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<ReverseIterator>> {
        ReverseIterator::over_list(vm, this)
    }

    fn __sizeof__(this: &Ref<Self>) -> usize {
        this.as_value().allocated_size() + this.items.borrow().capacity() * size_of::<Value>()
    }

    /// Adds one item at the end.
    #[shortcut(Append)]
    fn append(&self, vm: &Vm, object: &Value) -> Result<()> {
        self.push(vm, object.clone())
    }

    /// Adds all the items of an iterable at the end.
    #[name("extend")]
    fn extend_method(&self, vm: &Vm, iterable: &Value) -> Result<()> {
        self.extend(vm, iterable)
    }

    /// Puts an item in before the one at `index`.
    fn insert(&self, vm: &Vm, index: i64, object: &Value) -> Result<()> {
        self.insert_at(vm, index, object.clone())
    }

    /// Takes out and returns the item at `index`, by default the last.
    #[signature("(self, index=-1, /)")]
    fn pop(&self, vm: &Vm, index: i64) -> Result<Value> {
        match position(index, self.len()) {
            Some(position) => self.remove_at(vm, position).map(Option::unwrap_or_default),
            None if self.is_empty() => raise!(vm, INDEX_ERROR, "pop from empty list"),
            None => raise!(vm, INDEX_ERROR, "pop index out of range"),
        }
    }

    /// Takes out the first item that is equal to `value`.
    fn remove(this: &Ref<Self>, vm: &Vm, value: &Value) -> Result<()> {
        match sequence::find(vm, this.as_value(), value, 0..usize::MAX)? {
            Some(position) => this.remove_at(vm, position).map(drop),
            None => raise!(vm, VALUE_ERROR, "list.remove(x): x not in list"),
        }
    }

    /// Takes out every item.
    pub fn clear(&self) {
        self.items.take();
    }

    /// A new list of the same items.
    fn copy(&self, vm: &Vm) -> Result<Buf<Value>> {
        sequence::joined(vm, &self.items.borrow(), &[])
    }

    /// Turns the order of the items around.
    fn reverse(&self, vm: &Vm) -> Result<()> {
        vm.charge(self.len() / 8)?;
        self.items.borrow_mut().reverse();
        Ok(())
    }

    /// Orders the items, or what `key` gives for them, with `<`. Equal items keep their order.
    #[signature("(self, /, *, key=None, reverse=False)")]
    pub fn sort(&self, vm: &Vm, key: Option<&Value>, reverse: bool) -> Result<()> {
        // Script code sees an empty list meanwhile, and any storage that it then has betrays a change.
        let mut items = self.items.take();
        let outcome = super::sort::sort(vm, &mut items, key, reverse);
        let intruders = self.items.replace(items);
        outcome?;
        if intruders.capacity() != 0 {
            raise!(vm, VALUE_ERROR, "list modified during sort");
        }
        Ok(())
    }
}
