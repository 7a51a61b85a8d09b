//! A growable array on an interpreter's heap.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Range};
use std::ptr::{self, NonNull};

use super::{deallocate, large, pools};
use crate::{Error, Result, Value, Vm};

/// The bytes that one starts with when it grows.
const FIRST_SIZE: usize = 64;

/// Like `Vec`, but counted against the memory limit, and growth can fail.
///
/// Use it for anything whose size a script decides.
pub struct Buf<T> {
    start: NonNull<T>,
    len: usize,
    capacity: usize,
    owns: PhantomData<T>,
}

impl<T> Buf<T> {
    pub const fn new() -> Self {
        const { assert!(size_of::<T>() > 0 && align_of::<T>() <= 16) };
        Self { start: NonNull::dangling(), len: 0, capacity: 0, owns: PhantomData }
    }

    #[inline(always)]
    pub fn with_capacity(vm: &Vm, capacity: usize) -> Result<Self> {
        if capacity == 0 {
            return Ok(Self::new());
        }
        let size = capacity.checked_mul(size_of::<T>()).ok_or(Error::OUT_OF_MEMORY)?;
        Ok(Self { start: vm.heap.allocate(size)?.cast(), len: 0, capacity, owns: PhantomData })
    }

    #[inline(always)]
    pub fn collect(vm: &Vm, items: impl IntoIterator<Item = T>) -> Result<Self> {
        let items = items.into_iter();
        let mut buf = Self::with_capacity(vm, items.size_hint().0)?;
        buf.extend(vm, items)?;
        Ok(buf)
    }

    /// Like `collect`, for an iterator that knows its length. The result can stay in registers.
    #[inline(always)]
    pub fn of_exactly(vm: &Vm, items: impl ExactSizeIterator<Item = T>) -> Result<Self> {
        Self::with_first(vm, items.len(), items)
    }

    /// Like `with_capacity`, with as many of the items as there is room for.
    #[inline(always)]
    pub fn with_first(vm: &Vm, capacity: usize, items: impl Iterator<Item = T>) -> Result<Self> {
        let room = std::mem::ManuallyDrop::new(Self::with_capacity(vm, capacity)?);
        let (start, capacity, mut len) = (room.start, room.capacity, 0);
        for item in items.take(capacity) {
            // SAFETY: no more items are taken than there is room for.
            unsafe { start.add(len).write(item) };
            len += 1;
        }
        Ok(Self { start, len, capacity, owns: PhantomData })
    }

    pub fn try_collect(vm: &Vm, items: impl IntoIterator<Item = Result<T>>) -> Result<Self> {
        let mut buf = Self::new();
        items.into_iter().try_for_each(|item| buf.push(vm, item?))?;
        Ok(buf)
    }

    #[inline]
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// Takes ticks from its interpreter, for work on it by code that cannot fail. The next check of the limits sees them.
    #[cold]
    pub(crate) fn pay(&self, ticks: u32) {
        if self.capacity != 0 {
            let (block, is_small) = (self.start.cast(), self.capacity * size_of::<T>() <= pools::MAX_SIZE);
            // SAFETY: the size tells which allocator the block came from.
            let heap = unsafe { if is_small { pools::heap_of(block) } else { large::heap_of(block) } };
            heap.ticks.update(|left| left.saturating_sub(ticks.into()));
        }
    }

    /// Makes room for `additional` more items.
    #[inline]
    pub fn reserve(&mut self, vm: &Vm, additional: usize) -> Result<()> {
        if additional > self.capacity - self.len { self.grow(vm, additional) } else { Ok(()) }
    }

    #[inline(never)]
    fn grow(&mut self, vm: &Vm, additional: usize) -> Result<()> {
        let needed = self.len.checked_add(additional).ok_or(Error::OUT_OF_MEMORY)?;
        let step = if self.capacity < 1024 { self.capacity } else { self.capacity / 4 };
        let capacity = needed.max(self.capacity + step).max(FIRST_SIZE / size_of::<T>());
        if self.capacity == 0 {
            // An empty one owns nothing.
            std::mem::forget(std::mem::replace(self, Self::with_capacity(vm, capacity)?));
            return Ok(());
        }
        self.reallocate(vm, capacity)
    }

    /// Gives memory back once three quarters of it are unused.
    #[inline]
    pub fn trim(&mut self, vm: &Vm) {
        if self.capacity > 32 && self.len < self.capacity / 4 {
            // Failing to shrink loses nothing.
            _ = self.reallocate(vm, self.len * 2);
        }
    }

    fn reallocate(&mut self, vm: &Vm, capacity: usize) -> Result<()> {
        let size = capacity.checked_mul(size_of::<T>()).ok_or(Error::OUT_OF_MEMORY)?;
        // SAFETY: `capacity` is at least `len`, so the items fit; the old block is not used again.
        unsafe {
            if size.min(self.capacity * size_of::<T>()) > pools::MAX_SIZE {
                self.start = vm.heap.resize_large(self.start.cast(), size)?.cast();
                self.capacity = capacity;
            } else {
                let start = if size == 0 { NonNull::dangling() } else { vm.heap.allocate(size)?.cast() };
                start.copy_from_nonoverlapping(self.start, self.len);
                let old = (
                    std::mem::replace(&mut self.start, start),
                    std::mem::replace(&mut self.capacity, capacity),
                );
                if old.1 != 0 {
                    deallocate(old.0.cast(), old.1 * size_of::<T>());
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub fn push(&mut self, vm: &Vm, item: T) -> Result<()> {
        if self.len == self.capacity {
            self.grow(vm, 1)?;
        }
        // SAFETY: there is room for one more.
        unsafe { self.start.add(self.len).write(item) };
        self.len += 1;
        Ok(())
    }

    #[inline]
    pub fn extend(&mut self, vm: &Vm, items: impl IntoIterator<Item = T>) -> Result<()> {
        let mut items = items.into_iter().fuse();
        self.reserve(vm, items.size_hint().0)?;
        let mut len = self.len;
        for item in items.by_ref().take(self.capacity - len) {
            // SAFETY: no more items are taken than there is room for.
            unsafe { self.start.add(len).write(item) };
            len += 1;
        }
        self.len = len;
        items.try_for_each(|item| self.push(vm, item))
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        // SAFETY: the item was initialised, and is now beyond the length.
        Some(unsafe { self.start.add(self.len).read() })
    }

    /// Inserts before `index`, or at the end if that is beyond it.
    pub fn insert(&mut self, vm: &Vm, index: usize, item: T) -> Result<()> {
        self.reserve(vm, 1)?;
        let index = index.min(self.len);
        // SAFETY: there is room for the tail to move up by one.
        unsafe {
            let place = self.start.add(index);
            place.copy_to(place.add(1), self.len - index);
            place.write(item);
        }
        self.len += 1;
        Ok(())
    }

    pub fn remove(&mut self, index: usize) -> Option<T> {
        let tail = self.len.checked_sub(index)?.checked_sub(1)?;
        self.len -= 1;
        // SAFETY: the item is read out before the tail moves over it.
        unsafe {
            let place = self.start.add(index);
            let item = place.read();
            place.copy_from(place.add(1), tail);
            Some(item)
        }
    }

    /// Replaces the items in `range`, which is clamped to the length, with those of `replacement`.
    pub fn splice(&mut self, vm: &Vm, range: Range<usize>, mut replacement: Self) -> Result<()> {
        let end = range.end.min(self.len);
        let start = range.start.min(end);
        self.reserve(vm, replacement.len.saturating_sub(end - start))?;
        let (len, added) = (std::mem::take(&mut self.len), std::mem::take(&mut replacement.len));
        // SAFETY: the range is dropped once, and the tail and the replacement are moved, within capacity.
        unsafe {
            let place = self.start.add(start);
            ptr::slice_from_raw_parts_mut(place.as_ptr(), end - start).drop_in_place();
            if added != end - start {
                self.start.add(end).copy_to(place.add(added), len - end);
            }
            place.copy_from_nonoverlapping(replacement.start, added);
        }
        self.len = len - (end - start) + added;
        Ok(())
    }

    /// Drops items from the back, which is the order in which Python releases a list's.
    #[inline]
    pub fn truncate(&mut self, len: usize) {
        let (start, old_len) = (self.start, self.len);
        self.len = old_len.min(len);
        // SAFETY: these items were initialised, and are now beyond the length.
        (len..old_len).rev().for_each(|index| unsafe { start.add(index).drop_in_place() });
    }

    /// Shortens it without dropping anything.
    #[inline(always)]
    pub(crate) fn forget_from(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    #[inline]
    pub fn clear(&mut self) {
        self.truncate(0);
    }

    /// Like `clear`, from the front.
    #[inline(always)]
    pub(super) fn clear_in_order(&mut self) {
        let items = ptr::slice_from_raw_parts_mut(self.start.as_ptr(), std::mem::take(&mut self.len));
        // SAFETY: these items were initialised, and are now beyond the length.
        unsafe { items.drop_in_place() };
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        let mut kept = 0;
        for index in 0..self.len {
            if keep(&self[index]) {
                self.swap(kept, index);
                kept += 1;
            }
        }
        self.truncate(kept);
    }
}

impl<T: Clone> Buf<T> {
    #[inline(always)]
    pub fn from_slice(vm: &Vm, items: &[T]) -> Result<Self> {
        let room = std::mem::ManuallyDrop::new(Self::with_capacity(vm, items.len())?);
        for (index, item) in items.iter().enumerate() {
            // SAFETY: there is room for all the items.
            unsafe { room.start.add(index).write(item.clone()) };
        }
        Ok(Self { start: room.start, len: items.len(), capacity: items.len(), owns: PhantomData })
    }

    #[inline]
    pub fn extend_from_slice(&mut self, vm: &Vm, items: &[T]) -> Result<()> {
        self.reserve(vm, items.len())?;
        // SAFETY: there is room for all the items.
        let room =
            unsafe { std::slice::from_raw_parts_mut(self.start.add(self.len).cast().as_ptr(), items.len()) };
        <[std::mem::MaybeUninit<T>]>::write_clone_of_slice(room, items);
        self.len += items.len();
        Ok(())
    }

    pub fn resize(&mut self, vm: &Vm, len: usize, filler: T) -> Result<()> {
        self.truncate(len);
        self.extend(vm, std::iter::repeat_n(filler, len - self.len))
    }
}

impl Buf<u8> {
    /// Like `extend_from_slice`, but quicker for a few.
    #[inline(always)]
    pub fn extend_bytes(&mut self, vm: &Vm, bytes: &[u8]) -> Result<()> {
        self.reserve(vm, bytes.len())?;
        // SAFETY: there is room, which nothing else can have borrowed.
        unsafe { crate::value::copy_to(bytes, self.start.add(self.len).as_ptr()) };
        self.len += bytes.len();
        Ok(())
    }
}

impl Buf<Value> {
    /// Like `extend_from_slice`, but quicker for numbers.
    #[inline(always)]
    pub fn extend_values(&mut self, vm: &Vm, items: &[Value]) -> Result<()> {
        if !Value::are_uncounted(items) {
            return self.extend_from_slice(vm, items);
        }
        self.reserve(vm, items.len())?;
        // SAFETY: there is room, and a copy of a value that is not counted is a clone.
        unsafe { self.start.add(self.len).as_ptr().copy_from_nonoverlapping(items.as_ptr(), items.len()) };
        self.len += items.len();
        Ok(())
    }

    /// Like `from_slice`, but quicker for numbers.
    #[inline(always)]
    pub fn of_values(vm: &Vm, items: &[Value]) -> Result<Self> {
        if items.len() < 16 {
            return Self::from_slice(vm, items);
        }
        let mut copy = Self::with_capacity(vm, items.len())?;
        copy.extend_values(vm, items).map(|()| copy)
    }
}

impl<T> Default for Buf<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Deref for Buf<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the first `len` items are initialised.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.len) }
    }
}

impl<T> DerefMut for Buf<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: the first `len` items are initialised.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr(), self.len) }
    }
}

impl<T> Drop for Buf<T> {
    #[inline]
    fn drop(&mut self) {
        if self.capacity != 0 {
            self.clear();
            // SAFETY: the block was allocated with this size.
            unsafe { deallocate(self.start.cast(), self.capacity * size_of::<T>()) };
        }
    }
}

pub struct IntoIter<T> {
    /// Has length zero: the items in `left` belong to the iterator.
    storage: Buf<T>,
    left: Range<usize>,
}

impl<T> IntoIterator for Buf<T> {
    type Item = T;
    type IntoIter = IntoIter<T>;

    fn into_iter(mut self) -> IntoIter<T> {
        IntoIter { left: 0..std::mem::take(&mut self.len), storage: self }
    }
}

impl<T> Iterator for IntoIter<T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        // SAFETY: each index is initialised and is yielded once.
        self.left.next().map(|index| unsafe { self.storage.start.add(index).read() })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.left.size_hint()
    }
}

impl<T> ExactSizeIterator for IntoIter<T> {}

impl<T> Drop for IntoIter<T> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: these items are initialised and have not been yielded.
        self.left.clone().for_each(|index| unsafe { self.storage.start.add(index).drop_in_place() });
    }
}
