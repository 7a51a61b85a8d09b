//! Keeps an interpreter at one address, because its allocations point back to it.

use std::ops::Deref;
use std::ptr::NonNull;

use crate::{Config, Result, Vm, lifecycle};

/// An interpreter and everything in it.
pub struct OwnedVm(NonNull<Vm>);

// SAFETY: an interpreter shares nothing mutable with any other, its host is `Send`, and handles
// are not, so all that refers into the heap moves together.
unsafe impl Send for OwnedVm {}

impl OwnedVm {
    /// # Safety
    /// Handles carry no lifetime, which would spread to every built-in. So the caller must keep each of this
    /// interpreter's handles from outliving it, from staying behind when it moves to another thread, and from
    /// entering another interpreter. A built-in could do those only through a thread-local, which clippy refuses.
    pub unsafe fn new(config: Config) -> Result<Self> {
        let vm = Self(NonNull::from_mut(Box::leak(Box::new(Vm::new(config)))));
        // The error may live on the heap that is about to go.
        lifecycle::start(&vm).map_err(|_| crate::Error::OUT_OF_MEMORY)?;
        Ok(vm)
    }

    /// Shuts down, and returns how many allocations nothing accounts for. More than none is a bug.
    pub fn count_leaks(&self) -> usize {
        lifecycle::shut_down(self);
        self.heap.live_blocks()
    }
}

impl Deref for OwnedVm {
    type Target = Vm;

    #[inline]
    fn deref(&self) -> &Vm {
        // SAFETY: this owns the allocation.
        unsafe { self.0.as_ref() }
    }
}

impl Drop for OwnedVm {
    fn drop(&mut self) {
        // A panic that passed through the frames left them in no state to be released.
        if !crate::sched::limits::is_wrecked(self) {
            lifecycle::shut_down(self);
            // SAFETY: the allocation came from a box, and is not used again.
            unsafe { Box::from_raw(self.0.as_ptr()) }.heap.leave_family();
        }
    }
}
