//! Reading, writing, iterating over and comparing a view's items.

use std::cell::Cell;

use super::{ItemKind, Layout, MEMORYVIEW, MemoryView};
use crate::types::containers::slice::Slice;
use crate::types::text::buffer::{Export, Memory, request};
use crate::types::text::strings::sequence::to_index;
use crate::{
    Buf, ClampedIndex, CompareOp, Field, IntoValue, Next, Payload, Ref, Result, Special, Trace, Tuple, Value,
    Vm, builtin_type, exceptions, methods, raise,
};

#[inline]
fn item_at(vm: &Vm, layout: &Layout, memory: &Memory, offset: usize) -> Result<Value> {
    let format = layout.format;
    format.unpack(vm, format.load(&memory.read(offset..offset + format.size()), 0).unwrap_or_default())
}

impl MemoryView {
    #[inline]
    fn item(&self, vm: &Vm, offset: usize) -> Result<Value> {
        if self.layout.format.kind == ItemKind::CodePoint {
            raise!(vm, NOT_IMPLEMENTED_ERROR, "memoryview: format w not supported");
        }
        item_at(vm, &self.layout, &self.export(vm)?.memory, offset)
    }

    fn item_count(&self, vm: &Vm) -> Result<usize> {
        self.export(vm)?;
        match *self.layout.shape {
            [len] => Ok(len),
            [] => raise!(vm, TYPE_ERROR, "invalid indexing of 0-dim memory"),
            _ => raise!(vm, NOT_IMPLEMENTED_ERROR, "multi-dimensional sub-views are not implemented"),
        }
    }

    /// The offset of the item that `key` names, or `None` if it is a slice.
    #[inline]
    fn locate(&self, vm: &Vm, key: &Value) -> Result<Option<usize>> {
        let (layout, dimensions) = (&self.layout, self.layout.shape.len());
        let indices = key.downcast::<Tuple>();
        if dimensions == 0 {
            if !key.is(&Value::ELLIPSIS) && !indices.is_some_and(|indices| indices.is_empty()) {
                raise!(vm, TYPE_ERROR, "invalid indexing of 0-dim memory");
            }
            return Ok(Some(layout.start));
        } else if let Some(index) = to_index(vm, key)? {
            self.item_count(vm)?;
            return layout.step(vm, layout.start, 0, index).map(Some);
        }
        vm.charge(indices.map_or(0, |indices| indices.len()))?;
        match indices {
            None if key.downcast::<Slice>().is_some() => Ok(None),
            Some(indices) if indices.iter().all(|index| index.class().has_special(Special::Index)) => {
                self.locate_by_indices(vm, indices).map(Some)
            }
            Some(slices) if slices.iter().all(|slice| slice.downcast::<Slice>().is_some()) => {
                raise!(vm, NOT_IMPLEMENTED_ERROR, "multi-dimensional slicing is not implemented")
            }
            _ => raise!(vm, TYPE_ERROR, "memoryview: invalid slice key"),
        }
    }

    fn locate_by_indices(&self, vm: &Vm, indices: &[Value]) -> Result<usize> {
        let (dimensions, given) = (self.layout.shape.len(), indices.len());
        if given < dimensions {
            raise!(vm, NOT_IMPLEMENTED_ERROR, "sub-views are not implemented");
        } else if given > dimensions {
            raise!(vm, TYPE_ERROR, "cannot index {dimensions}-dimension view with {given}-element tuple");
        }
        indices.iter().enumerate().try_fold(self.layout.start, |offset, (dimension, index)| {
            self.layout.step(vm, offset, dimension, to_index(vm, index)?.unwrap_or_default())
        })
    }

    fn sliced(&self, vm: &Vm, key: &Value) -> Result<Layout> {
        let bounds = key.downcast::<Slice>().map(|slice| slice.bounds(vm)).transpose()?;
        Ok(bounds
            .map_or_else(|| self.layout.clone(), |it| self.layout.select(it.select(self.layout.shape[0]))))
    }

    fn assign_slice(&self, vm: &Vm, key: &Value, source: &Value) -> Result<()> {
        if self.layout.shape.len() != 1 {
            raise!(
                vm,
                NOT_IMPLEMENTED_ERROR,
                "memoryview slice assignments are currently restricted to ndim = 1"
            );
        }
        let Some((source, given)) = Export::request(vm, source, request::FULL_READ_ONLY)? else {
            raise!(vm, TYPE_ERROR, "a bytes-like object is required, not '{}'", source.type_name());
        };
        let target = self.sliced(vm, key)?;
        let export = self.export(vm)?;
        if given.format != target.format || given.shape != target.shape {
            raise!(vm, VALUE_ERROR, "memoryview assignment: lvalue and rvalue have different structures");
        }
        // The two may overlap.
        let data = given.gather(vm, &source.memory)?;
        if let Some(range) = target.contiguous() {
            export.memory.write(vm, range)?.copy_from_slice(&data);
            return Ok(());
        }
        for (offset, item) in target.row_offsets().zip(data.chunks(target.row_size())) {
            export.memory.write(vm, offset..offset + item.len())?.copy_from_slice(item);
        }
        Ok(())
    }

    /// The items from `offset` on, nested by the dimensions from `dimension` on.
    fn nested(&self, vm: &Vm, offset: usize, dimension: usize) -> Result<Value> {
        let Some(&len) = self.layout.shape.get(dimension) else { return self.item(vm, offset) };
        vm.check_stack("")?;
        vm.charge(len)?;
        let part = |index| self.nested(vm, self.layout.step(vm, offset, dimension, index)?, dimension + 1);
        Buf::try_collect(vm, (0..len as i64).map(part))?.into_value(vm)
    }

    /// `None` if `other` is not a buffer.
    fn equals(this: &Ref<Self>, vm: &Vm, other: &Value) -> Result<Option<bool>> {
        let Some(mine) = this.export.borrow().clone() else { return Ok(Some(this.as_value().is(other))) };
        if other.downcast::<Self>().is_some_and(|other| other.export.borrow().is_none()) {
            return Ok(Some(false));
        }
        let (theirs, right) = match Export::request(vm, other, request::FULL_READ_ONLY) {
            Ok(Some(export)) => export,
            Err(error) if !error.matches(&exceptions::EXCEPTION) => return Err(error),
            _ => return Ok(None),
        };
        let left = &this.layout;
        if left.shape != right.shape {
            return Ok(Some(false));
        }
        vm.charge_bytes(left.byte_count())?;
        if left.format == right.format
            && !matches!(left.format.kind, ItemKind::Float | ItemKind::Bool)
            && let (Some(left), Some(right)) = (left.contiguous(), right.contiguous())
        {
            return Ok(Some(*mine.memory.read(left) == *theirs.memory.read(right)));
        }
        for (here, there) in left.item_offsets().zip(right.item_offsets()) {
            let (here, there) =
                (item_at(vm, left, &mine.memory, here)?, item_at(vm, &right, &theirs.memory, there)?);
            vm.charge(1)?;
            if !vm.holds(CompareOp::Eq, &here, &there)? {
                return Ok(Some(false));
            }
        }
        Ok(Some(true))
    }

    fn has_at(&self, vm: &Vm, index: usize, value: &Value) -> Result<bool> {
        vm.charge(1)?;
        vm.equal(&self.item(vm, self.layout.step(vm, self.layout.start, 0, index as i64)?)?, value)
    }
}

#[methods(METHODS for MEMORYVIEW)]
impl MemoryView {
    fn __len__(&self, vm: &Vm) -> Result<usize> {
        match self.open(vm)?.shape.first() {
            Some(&len) => Ok(len),
            None => raise!(vm, TYPE_ERROR, "0-dim memory has no length"),
        }
    }

    fn __getitem__(&self, vm: &Vm, key: &Value) -> Result<Value> {
        self.export(vm)?;
        if let Some(offset) = self.locate(vm, key)? {
            return self.item(vm, offset);
        }
        let export = self.export(vm)?.clone();
        Self::new(vm, export, self.sliced(vm, key)?).map(Into::into)
    }

    fn __setitem__(&self, vm: &Vm, key: &Value, value: &Value) -> Result<()> {
        if self.open(vm)?.is_read_only {
            raise!(vm, TYPE_ERROR, "cannot modify read-only memory");
        }
        let Some(offset) = self.locate(vm, key)? else { return self.assign_slice(vm, key, value) };
        let format = self.layout.format;
        let bits = format.pack(vm, value)?;
        format.store(&mut self.export(vm)?.memory.write(vm, offset..offset + format.size())?, 0, bits);
        Ok(())
    }

    fn __delitem__(&self, vm: &Vm, _key: &Value) -> Result<()> {
        if self.open(vm)?.is_read_only {
            raise!(vm, TYPE_ERROR, "cannot modify read-only memory");
        }
        raise!(vm, TYPE_ERROR, "cannot delete memory")
    }

    fn __iter__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<MemoryIterator>> {
        this.item_count(vm)?;
        vm.alloc(&MEMORY_ITERATOR, MemoryIterator { view: Field::new(this.clone()), position: Cell::new(0) })
    }

    fn __eq__(this: &Ref<Self>, vm: &Vm, other: &Value) -> Result<Value> {
        Ok(Self::equals(this, vm, other)?.map_or(Value::NOT_IMPLEMENTED, Value::from))
    }

    fn __ne__(this: &Ref<Self>, vm: &Vm, other: &Value) -> Result<Value> {
        Ok(Self::equals(this, vm, other)?.map_or(Value::NOT_IMPLEMENTED, |equal| (!equal).into()))
    }

    /// The items as a list, nested once for each further dimension.
    fn tolist(&self, vm: &Vm) -> Result<Value> {
        self.nested(vm, self.open(vm)?.start, 0)
    }

    /// How many items equal `value`.
    fn count(&self, vm: &Vm, value: &Value) -> Result<usize> {
        (0..self.item_count(vm)?).map(|index| self.has_at(vm, index, value).map(usize::from)).sum()
    }

    /// The position of the first item within `[start:stop]` that equals `value`.
    fn index(
        &self,
        vm: &Vm,
        value: &Value,
        start: Option<ClampedIndex>,
        stop: Option<ClampedIndex>,
    ) -> Result<usize> {
        for index in ClampedIndex::range(start, stop, self.item_count(vm)?) {
            if self.has_at(vm, index, value)? {
                return Ok(index);
            }
        }
        raise!(vm, VALUE_ERROR, "memoryview.index(x): x not found")
    }
}

builtin_type! {
    MEMORY_ITERATOR: MemoryIterator = "memory_iterator", members(ITERATOR_METHODS);
}

#[derive(Trace)]
pub struct MemoryIterator {
    /// Emptied at the end.
    view: Field,
    position: Cell<usize>,
}

impl Payload for MemoryIterator {
    const NAME: &'static str = "memory_iterator";
}

#[methods(ITERATOR_METHODS for MEMORY_ITERATOR)]
impl MemoryIterator {
    fn __iter__(this: &Value) -> &Value {
        this
    }

    fn __next__(&self, vm: &Vm) -> Result<Next> {
        let position = self.position.get();
        let Some(view) = self.view.get_as::<MemoryView>().filter(|view| position < view.layout.shape[0])
        else {
            self.view.take();
            return Ok(Next(None));
        };
        self.position.set(position + 1);
        view.item(vm, view.layout.step(vm, view.layout.start, 0, position as i64)?)
            .map(|item| Next(Some(item)))
    }
}
