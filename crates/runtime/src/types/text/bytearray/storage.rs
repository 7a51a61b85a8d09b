//! The resizable memory of a `bytearray`, which `array` and `BytesIO` also keep their contents in.

use std::cell::{self, Cell, RefCell, RefMut};
use std::ops::Range;

use super::BYTEARRAY;
use crate::types::containers::slice::Selection;
use crate::types::text::strings::fill_with_copies;
use crate::{Buf, Error, Payload, Ref, Result, Trace, Vm, error};

#[derive(Default, Trace)]
struct Storage {
    buffer: Buf<u8>,
    /// How many bytes at the front have been deleted. Leaving them there makes a queue cheap.
    start: usize,
}

impl Storage {
    /// Gives back the room of deleted bytes, once they outnumber the rest.
    fn compact(&mut self, vm: &Vm) {
        let len = self.buffer.len() - self.start;
        if self.start > len {
            self.buffer.copy_within(std::mem::take(&mut self.start).., 0);
            self.buffer.truncate(len);
        }
        self.buffer.trim(vm);
    }
}

#[derive(Default, Trace)]
pub struct ByteArray {
    storage: RefCell<Storage>,
    /// How many buffers are lent. While there are any, the length cannot change.
    pub(crate) exports: Cell<usize>,
}

impl Payload for ByteArray {
    const NAME: &'static str = "bytearray";
}

#[cold]
fn in_use(vm: &Vm) -> Error {
    error!(vm, BUFFER_ERROR, "Existing exports of data: object cannot be re-sized")
}

impl ByteArray {
    pub fn new(vm: &Vm, data: &[u8]) -> Result<Ref<Self>> {
        vm.charge_bytes(data.len())?;
        Self::holding(vm, Buf::from_slice(vm, data)?)
    }

    pub fn holding(vm: &Vm, buffer: Buf<u8>) -> Result<Ref<Self>> {
        vm.alloc(
            &BYTEARRAY,
            Self { storage: RefCell::new(Storage { buffer, start: 0 }), exports: Cell::new(0) },
        )
    }

    pub fn zeroed(vm: &Vm, len: usize) -> Result<Ref<Self>> {
        let array = Self::holding(vm, Buf::with_capacity(vm, len)?)?;
        array.set_len(vm, len)?;
        Ok(array)
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        let storage = self.storage.borrow();
        storage.buffer.len() - storage.start
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn capacity(&self) -> usize {
        self.storage.borrow().buffer.capacity()
    }

    pub fn is_exported(&self) -> bool {
        self.exports.get() != 0
    }

    #[inline(always)]
    pub fn read(&self) -> cell::Ref<'_, [u8]> {
        cell::Ref::map(self.storage.borrow(), |storage| &storage.buffer[storage.start..])
    }

    #[inline(always)]
    pub fn write(&self, vm: &Vm) -> Result<RefMut<'_, [u8]>> {
        let storage = self.storage.try_borrow_mut().map_err(|_| in_use(vm))?;
        Ok(RefMut::map(storage, |storage| &mut storage.buffer[storage.start..]))
    }

    #[inline(always)]
    fn resizable(&self, vm: &Vm) -> Result<RefMut<'_, Storage>> {
        self.storage.try_borrow_mut().ok().filter(|_| !self.is_exported()).ok_or_else(|| in_use(vm))
    }

    #[inline]
    pub fn push(&self, vm: &Vm, byte: u8) -> Result<()> {
        self.resizable(vm)?.buffer.push(vm, byte)
    }

    #[inline]
    pub fn push_slice(&self, vm: &Vm, data: &[u8]) -> Result<()> {
        vm.charge_bytes(data.len())?;
        if data.is_empty() { Ok(()) } else { self.resizable(vm)?.buffer.extend_from_slice(vm, data) }
    }

    /// Truncates, or extends with zeros.
    pub fn set_len(&self, vm: &Vm, len: usize) -> Result<()> {
        let added = len.saturating_sub(self.len());
        if len == self.len() {
            return Ok(());
        }
        let storage = &mut *self.resizable(vm)?;
        storage.buffer.reserve(vm, added)?;
        vm.charge_bytes(added)?;
        storage.buffer.resize(vm, storage.start + len, 0)?;
        storage.compact(vm);
        Ok(())
    }

    /// Replaces `range`, which lies within the contents, with `data`.
    pub fn splice(&self, vm: &Vm, range: Range<usize>, data: &[u8]) -> Result<()> {
        let (len, end) = (self.len(), range.start + data.len());
        let new_len = len - range.len() + data.len();
        vm.charge_bytes(data.len())?;
        if new_len < len && range.start == 0 {
            let mut storage = self.resizable(vm)?;
            storage.start += len - new_len;
            storage.compact(vm);
        } else if new_len != len {
            vm.charge_bytes(len - range.end)?;
            self.resizable(vm)?;
            self.set_len(vm, new_len.max(len))?;
            self.write(vm)?.copy_within(range.end..len, end);
            self.set_len(vm, new_len)?;
        }
        self.write(vm)?[range.start..end].copy_from_slice(data);
        Ok(())
    }

    /// Deletes the selected items, each of which is `size` bytes.
    pub fn delete(&self, vm: &Vm, selection: Selection, size: usize) -> Result<()> {
        let (Some(first), Some(last)) = (selection.positions().next(), selection.positions().next_back())
        else {
            return Ok(());
        };
        let (lowest, step) = (first.min(last), selection.step.unsigned_abs() as usize);
        if step == 1 || selection.len == 1 {
            return self.splice(vm, lowest * size..(lowest + selection.len) * size, &[]);
        }
        self.resizable(vm)?;
        vm.charge_bytes(self.len())?;
        let mut data = self.write(vm)?;
        for removed in 1..=selection.len {
            let start = (lowest + (removed - 1) * step + 1) * size;
            let end = if removed == selection.len { data.len() } else { start + (step - 1) * size };
            data.copy_within(start..end, start - removed * size);
        }
        drop(data);
        self.set_len(vm, self.len() - selection.len * size)
    }

    /// `self *= count`.
    pub fn repeat(&self, vm: &Vm, count: usize) -> Result<()> {
        let len = self.len();
        self.set_len(vm, len.checked_mul(count).ok_or(Error::OUT_OF_MEMORY)?)?;
        if let Some((unit, rest)) = self.write(vm)?.split_at_mut_checked(len) {
            fill_with_copies(rest, unit);
        }
        Ok(())
    }
}
