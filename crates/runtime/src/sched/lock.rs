//! Locks between an interpreter's threads.

use std::cell::{Cell, RefCell, RefMut};
use std::ops::{Deref, DerefMut};

use super::thread::{Ident, current_ident, is_alive};
use super::wait::{Deadline, WaitQueue};
use crate::{Result, Trace, Vm};

/// A lock that any thread may release.
///
/// The running thread may take it ahead of one that has been woken for it, since otherwise two busy threads would
/// switch at every use. Threads that have lost it in that way are then promised it in turn, so that none can starve.
#[derive(Default, Trace)]
pub struct Lock {
    /// Zero while it is free.
    holder: Cell<Ident>,
    /// The loser that has been woken for it, or zero.
    heir: Cell<Ident>,
    waiters: WaitQueue,
    losers: WaitQueue,
}

impl Lock {
    /// The thread that took it.
    #[inline]
    pub fn holder(&self) -> Option<Ident> {
        Some(self.holder.get()).filter(|&ident| ident != 0)
    }

    #[inline]
    pub fn try_acquire(&self, vm: &Vm) -> bool {
        let is_free = self.holder.get() == 0;
        if is_free {
            self.holder.set(current_ident(vm));
        }
        is_free
    }

    /// False at the deadline.
    #[inline]
    pub fn acquire(&self, vm: &Vm, deadline: Option<Deadline>) -> Result<bool> {
        if self.heir.get() == 0 && self.try_acquire(vm) { Ok(true) } else { self.contend(vm, deadline) }
    }

    #[cold]
    fn contend(&self, vm: &Vm, deadline: Option<Deadline>) -> Result<bool> {
        let mut queue = &self.waiters;
        while self.is_promised(vm) || !self.try_acquire(vm) {
            let outcome = queue.wait(vm, deadline);
            self.heir.update(|heir| if heir == current_ident(vm) { 0 } else { heir });
            if !matches!(outcome, Ok(true)) {
                // It may have been the only one awake.
                self.offer(vm);
                return outcome;
            }
            queue = &self.losers;
        }
        Ok(true)
    }

    /// A fork may have left the heir behind.
    #[inline]
    fn is_promised(&self, vm: &Vm) -> bool {
        self.heir.get() != 0 && is_alive(vm, self.heir.get())
    }

    /// Runs no script code.
    #[inline]
    pub fn release(&self, vm: &Vm) {
        self.holder.set(0);
        if !self.waiters.is_empty() || !self.losers.is_empty() {
            self.offer(vm);
        }
    }

    /// Wakes whoever is next, if it is free.
    fn offer(&self, vm: &Vm) {
        if self.holder.get() == 0 && !self.is_promised(vm) {
            self.heir.set(self.losers.wake_next(vm).unwrap_or(0));
            if self.heir.get() == 0 {
                self.waiters.wake_one(vm);
            }
        }
    }
}

/// A `RefCell` that may stay borrowed while its thread waits or runs script code. Other threads wait their turn.
#[derive(Default, Trace)]
pub struct Exclusive<T: Trace + Default> {
    lock: Lock,
    contents: RefCell<T>,
}

pub struct Guard<'a, T> {
    vm: &'a Vm,
    lock: &'a Lock,
    contents: RefMut<'a, T>,
}

impl<T: Trace + Default> Exclusive<T> {
    #[inline]
    pub fn is_taken_by_another(&self, vm: &Vm) -> bool {
        self.lock.holder().is_some_and(|holder| holder != current_ident(vm))
    }

    /// `None` if this thread has it already, or one that a fork has left behind does.
    #[inline]
    pub fn enter<'a>(&'a self, vm: &'a Vm) -> Result<Option<Guard<'a, T>>> {
        if self.lock.holder().is_some_and(|holder| holder == current_ident(vm) || !is_alive(vm, holder)) {
            return Ok(None);
        }
        self.lock.acquire(vm, None)?;
        Ok(Some(Guard { vm, lock: &self.lock, contents: self.contents.borrow_mut() }))
    }
}

impl<T> Deref for Guard<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.contents
    }
}

impl<T> DerefMut for Guard<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.contents
    }
}

impl<T> Drop for Guard<'_, T> {
    #[inline]
    fn drop(&mut self) {
        self.lock.release(self.vm);
    }
}
