//! An array's subscripts, operators and iterator.

use std::cell::Cell;

use vm_runtime::types::containers::sequence::repeat_count;
use vm_runtime::types::containers::slice::{Selection, Slice, position};
use vm_runtime::types::text::bytearray::ByteArray;
use vm_runtime::types::text::strings::sequence::to_index;
use vm_runtime::{
    Buf, CompareOp, Field, IntoValue, Next, Payload, Ref, Result, Trace, Tuple, Value, Vm, builtin_type,
    comparisons, error, methods, raise,
};

use super::{ARRAY, Array};

impl Array {
    fn select(&self, vm: &Vm, key: &Value) -> Result<Selection> {
        let Some(slice) = key.downcast::<Slice>() else {
            raise!(vm, TYPE_ERROR, "array indices must be integers")
        };
        Ok(slice.bounds(vm)?.select(self.len()))
    }

    fn slice(&self, vm: &Vm, key: &Value) -> Result<Value> {
        let selection = self.select(vm, key)?;
        let data = self.data.read();
        let part = match selection.contiguous() {
            Some(positions) => ByteArray::new(vm, &data[self.bytes_of(positions)])?,
            None => {
                vm.charge(selection.len)?;
                let mut part = Buf::with_capacity(vm, selection.len * self.format.size())?;
                selection
                    .positions()
                    .try_for_each(|at| part.extend_from_slice(vm, &data[self.bytes_of(at..at + 1)]))?;
                ByteArray::holding(vm, part)?
            }
        };
        self.sibling(vm, part).map(Into::into)
    }

    fn assign_slice(&self, vm: &Vm, key: &Value, value: &Value) -> Result<()> {
        let selection = self.select(vm, key)?;
        let Some(other) = value.downcast::<Self>() else {
            raise!(vm, TYPE_ERROR, "can only assign array (not \"{}\") to array slice", value.type_name());
        };
        self.check_same_type(vm, other)?;
        let source = if other.data.is(&self.data) {
            ByteArray::new(vm, &other.data.read())?
        } else {
            other.data.clone()
        };
        if let Some(positions) = selection.contiguous() {
            return self.splice(vm, positions, &source.read());
        } else if source.is_empty() {
            return self.delete(vm, selection);
        } else if other.len() != selection.len {
            let (given, room) = (other.len(), selection.len);
            raise!(
                vm,
                VALUE_ERROR,
                "attempt to assign array of size {given} to extended slice of size {room}"
            );
        }
        vm.charge(selection.len)?;
        let mut data = self.data.write(vm)?;
        for (at, item) in selection.positions().zip(source.read().chunks(self.format.size())) {
            data[self.bytes_of(at..at + 1)].copy_from_slice(item);
        }
        Ok(())
    }

    fn delete(&self, vm: &Vm, selection: Selection) -> Result<()> {
        if selection.len > 0 {
            self.check_resizable(vm)?;
        }
        self.data.delete(vm, selection, self.format.size())
    }

    fn check_same_type(&self, vm: &Vm, other: &Self) -> Result<()> {
        if self.format != other.format {
            raise!(vm, TYPE_ERROR, "bad argument type for built-in operation");
        }
        Ok(())
    }

    #[inline(always)]
    fn place(&self, vm: &Vm, index: i64) -> Result<usize> {
        position(index, self.len())
            .ok_or_else(|| error!(vm, INDEX_ERROR, "array assignment index out of range"))
    }
}

#[methods(METHODS for ARRAY)]
impl Array {
    fn __len__(&self) -> usize {
        self.len()
    }

    #[inline]
    fn __getitem__(&self, vm: &Vm, key: &Value) -> Result<Value> {
        let Some(index) = to_index(vm, key)? else { return self.slice(vm, key) };
        let position = if index < 0 { index.wrapping_add(self.len() as i64) } else { index };
        self.get(vm, position as usize)?.ok_or_else(|| error!(vm, INDEX_ERROR, "array index out of range"))
    }

    #[inline]
    fn __setitem__(&self, vm: &Vm, key: &Value, value: &Value) -> Result<()> {
        let Some(index) = to_index(vm, key)? else { return self.assign_slice(vm, key, value) };
        let (offset, bits) = (self.place(vm, index)? * self.format.size(), self.pack(vm, value)?);
        // Converting the value may have shortened the array.
        let stored = self.format.store(&mut self.data.write(vm)?, offset, bits);
        stored.ok_or_else(|| error!(vm, INDEX_ERROR, "array assignment index out of range"))
    }

    fn __delitem__(&self, vm: &Vm, key: &Value) -> Result<()> {
        let Some(index) = to_index(vm, key)? else { return self.delete(vm, self.select(vm, key)?) };
        self.delete(vm, Selection { start: self.place(vm, index)?, step: 1, len: 1 })
    }

    fn __contains__(&self, vm: &Vm, value: &Value) -> Result<bool> {
        Ok(self.find(vm, value, 0..usize::MAX)?.is_some())
    }

    fn __iter__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<ArrayIterator>> {
        vm.alloc(&ARRAY_ITERATOR, ArrayIterator { array: Field::new(this.clone()), position: Cell::new(0) })
    }

    fn __add__(&self, vm: &Vm, other: &Value) -> Result<Ref<Self>> {
        let Some(other) = other.downcast::<Self>() else {
            raise!(vm, TYPE_ERROR, "can only append array (not \"{}\") to array", other.type_name());
        };
        self.check_same_type(vm, other)?;
        let sum = self.__copy__(vm, None)?;
        sum.push_bytes(vm, &other.data.read()).map(|()| sum)
    }

    fn __iadd__(this: &Ref<Self>, vm: &Vm, other: &Value) -> Result<Value> {
        if other.downcast::<Self>().is_none() {
            raise!(vm, TYPE_ERROR, "can only extend array with array (not \"{}\")", other.type_name());
        }
        this.extend(vm, other).map(|()| this.to_value())
    }

    #[name("__mul__")]
    #[name("__rmul__")]
    fn repeated(&self, vm: &Vm, count: &Value) -> Result<Ref<Self>> {
        let count = repeat_count(vm, count)?;
        let product = self.__copy__(vm, None)?;
        product.data.repeat(vm, count).map(|()| product)
    }

    fn __imul__(this: &Ref<Self>, vm: &Vm, count: &Value) -> Result<Value> {
        let count = repeat_count(vm, count)?;
        if count != 1 && this.len() > 0 {
            this.check_resizable(vm)?;
        }
        this.data.repeat(vm, count).map(|()| this.to_value())
    }
}

fn compare(vm: &Vm, op: CompareOp, left: &Value, right: &Value) -> Result<Value> {
    let (Some(left), Some(right)) = (left.downcast::<Array>(), right.downcast::<Array>()) else {
        return Ok(Value::NOT_IMPLEMENTED);
    };
    if !op.is_equality() || left.len() == right.len() {
        for (mine, theirs) in left.items(vm).zip(right.items(vm)) {
            let (mine, theirs) = (mine?, theirs?);
            if !vm.holds(CompareOp::Eq, &mine, &theirs)? {
                return vm.compare(op, &mine, &theirs);
            }
        }
    }
    Ok(op.holds(Some(left.len().cmp(&right.len()))).into())
}

comparisons!(Order, compare; ORDER for ARRAY);

builtin_type! {
    ARRAY_ITERATOR: ArrayIterator = "array.arrayiterator", members(ITERATOR_METHODS);
}

#[derive(Trace)]
pub struct ArrayIterator {
    /// Emptied at the end.
    array: Field,
    position: Cell<usize>,
}

impl Payload for ArrayIterator {
    const NAME: &'static str = "array.arrayiterator";
}

#[methods(ITERATOR_METHODS for ARRAY_ITERATOR)]
impl ArrayIterator {
    fn __iter__(this: &Value) -> &Value {
        this
    }

    fn __next__(&self, vm: &Vm) -> Result<Next> {
        let item =
            self.array.get_as::<Array>().map_or(Ok(None), |array| array.get(vm, self.position.get()))?;
        match item {
            Some(_) => self.position.update(|position| position + 1),
            None => drop(self.array.take()),
        }
        Ok(Next(item))
    }

    fn __reduce__(&self, vm: &Vm) -> Result<Value> {
        match self.array.get() {
            Some(array) => (vm.builtin("iter")?, (array,), self.position.get()).into_value(vm),
            None => (vm.builtin("iter")?, (Tuple::empty(),)).into_value(vm),
        }
    }

    fn __setstate__(&self, position: i64) {
        let len = self.array.get_as::<Array>().map_or(0, |array| array.len());
        self.position.set((position.max(0) as usize).min(len));
    }
}
