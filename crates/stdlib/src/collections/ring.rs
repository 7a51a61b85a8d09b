//! The storage of a `deque`.

use std::mem::take;

use vm_runtime::{Buf, Result, Trace, Value, Vm};

#[derive(Clone, Copy)]
pub enum End {
    Left,
    Right,
}

/// A circular buffer. Its size is a power of two, and its unused slots hold `None`.
#[derive(Default, Trace)]
pub struct Ring {
    slots: Buf<Value>,
    head: usize,
    len: usize,
}

impl Ring {
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn capacity(&self) -> usize {
        self.slots.len()
    }

    #[inline]
    fn slot(&self, index: usize) -> usize {
        self.head.wrapping_add(index) & self.slots.len().wrapping_sub(1)
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<Value> {
        (index < self.len).then(|| self.slots[self.slot(index)].clone())
    }

    pub fn set(&mut self, index: usize, item: Value) {
        let slot = self.slot(index);
        self.slots[slot] = item;
    }

    pub fn swap(&mut self, first: usize, second: usize) {
        let (first, second) = (self.slot(first), self.slot(second));
        self.slots.swap(first, second);
    }

    /// Doubles a full ring where it lies, if the allocator can.
    #[cold]
    fn grow(&mut self, vm: &Vm) -> Result<()> {
        self.slots.resize(vm, (self.len * 2).max(8), Value::NONE)?;
        let (old, new) = self.slots.split_at_mut(self.len);
        old[..self.head].swap_with_slice(&mut new[..self.head]);
        Ok(())
    }

    #[cold]
    fn shrink(&mut self, vm: &Vm, capacity: usize) -> Result<()> {
        let mut slots = Buf::of_exactly(vm, (0..capacity).map(|_| Value::NONE))?;
        for (index, target) in slots.iter_mut().enumerate().take(self.len) {
            let slot = self.slot(index);
            *target = take(&mut self.slots[slot]);
        }
        (self.slots, self.head) = (slots, 0);
        Ok(())
    }

    /// Gives back the memory of a ring that has mostly emptied.
    #[inline]
    pub fn trim(&mut self, vm: &Vm) {
        if self.capacity() > 256 && self.len < self.capacity() / 8 {
            _ = self.shrink(vm, self.capacity() / 4);
        }
    }

    #[inline(always)]
    pub fn push(&mut self, vm: &Vm, end: End, item: Value) -> Result<()> {
        if self.len == self.capacity() {
            self.grow(vm)?;
        }
        let slot = match end {
            End::Left => {
                self.head = self.slot(usize::MAX);
                self.head
            }
            End::Right => self.slot(self.len),
        };
        self.len += 1;
        // An unused slot holds nothing to release.
        std::mem::forget(std::mem::replace(&mut self.slots[slot], item));
        Ok(())
    }

    #[inline]
    pub fn pop(&mut self, end: End) -> Option<Value> {
        self.len = self.len.checked_sub(1)?;
        let slot = match end {
            End::Left => {
                let following = self.slot(1);
                std::mem::replace(&mut self.head, following)
            }
            End::Right => self.slot(self.len),
        };
        Some(take(&mut self.slots[slot]))
    }

    /// Moves the item at `from` to `to`, and shifts those between.
    fn shift(&mut self, vm: &Vm, from: usize, to: usize) -> Result<()> {
        (from..to).for_each(|index| self.swap(index, index + 1));
        (to..from).rev().for_each(|index| self.swap(index, index + 1));
        vm.charge_bytes(from.abs_diff(to) * size_of::<Value>())
    }

    pub fn insert(&mut self, vm: &Vm, index: usize, item: Value) -> Result<()> {
        let (end, from) = if index < self.len / 2 { (End::Left, 0) } else { (End::Right, self.len) };
        self.push(vm, end, item)?;
        self.shift(vm, from, index)
    }

    pub fn remove(&mut self, vm: &Vm, index: usize) -> Result<()> {
        let (end, to) = if index < self.len / 2 { (End::Left, 0) } else { (End::Right, self.len - 1) };
        let paid = self.shift(vm, index, to);
        self.pop(end);
        paid
    }

    pub fn rotate(&mut self, vm: &Vm, steps: i64) -> Result<()> {
        let right = steps.checked_rem_euclid(self.len as i64).unwrap_or(0) as usize;
        let (count, from, to) = match right <= self.len / 2 {
            true => (right, End::Right, End::Left),
            false => (self.len - right, End::Left, End::Right),
        };
        vm.charge_bytes(count * size_of::<Value>())?;
        (0..count).try_for_each(|_| self.pop(from).map_or(Ok(()), |item| self.push(vm, to, item)))
    }
}
