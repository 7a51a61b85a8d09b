//! Memory that is held for an interpreter outside its heap, and counts against its limit.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use vm_runtime::Vm;
use vm_runtime::sched::family;

use crate::Halt;

#[derive(Default)]
pub struct Account {
    /// With the heap's own, which the heap adds by itself.
    total: Arc<AtomicUsize>,
    held: AtomicUsize,
    /// Zero until there is an interpreter.
    limit: AtomicUsize,
}

impl Account {
    /// Call it again whenever the limit changes.
    pub fn attach(&self, vm: &Vm, limit: Option<usize>) {
        // Scripts stop short of the limit here too, or the host would have no room to look at the heap.
        self.limit.store(limit.map_or(usize::MAX, |limit| limit - (limit / 8).min(2 << 20)), Relaxed);
        family::count_memory_in(vm, &self.total);
    }

    pub fn held(&self) -> usize {
        self.held.load(Relaxed)
    }

    /// Whether a script may take that much more.
    pub fn check(&self, bytes: usize) -> Result<(), Halt> {
        let fits = self.total.load(Relaxed).saturating_add(bytes) <= self.limit.load(Relaxed);
        if fits { Ok(()) } else { Err(Halt::Memory) }
    }

    pub fn add(&self, bytes: usize) {
        [&*self.total, &self.held].iter().for_each(|count| _ = count.fetch_add(bytes, Relaxed));
    }

    pub fn remove(&self, bytes: usize) {
        [&*self.total, &self.held].iter().for_each(|count| _ = count.fetch_sub(bytes, Relaxed));
    }
}
