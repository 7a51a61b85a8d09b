//! One interpreter's memory: allocation, accounting, freeing and cycle collection.
//!
//! Every allocation is fallible and counted. Small ones come from size-class pools, whose chunk
//! header leads back to the heap; large ones carry that link in a prefix. So freeing needs only
//! an address.
//!
//! Nothing here runs script code or knows what a file is. What has to run later is queued, or is left to a
//! function that the caller passes in.

#![allow(unsafe_code)]

mod buf;
pub mod census;
mod collector;
mod identity;
mod large;
mod owner;
mod pools;
mod release;
mod stamped;
mod trace;
mod weak;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use allocator_api2::alloc::{AllocError, Allocator, Layout};

pub use buf::Buf;
pub use collector::Generation;
pub use owner::OwnedVm;
pub(crate) use release::free;
pub(crate) use stamped::Stamped;
pub use trace::{Trace, Tracer, holds_no_object};
pub use weak::{Weak, WeakReference};

use crate::value::{Header, Raw, flag};
use crate::{Error, Halt, Result, Value, Vm};

/// The most that one interpreter may hold. Fewer than 2^32 references fit in it, so a reference
/// count cannot overflow.
pub const MAX_MEMORY: usize = (1 << 35) - (1 << 24);

const MAX_RESERVE: usize = 2 << 20;

/// The bounds of the growth between two collections of a small heap.
const MIN_COLLECTION_STEP: usize = 1 << 20;
const MAX_COLLECTION_STEP: usize = 8 << 20;

/// What a block holds. Each has pools of its own, so that objects can be found by scanning.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Contents {
    Buffer,
    /// An object that cannot be part of a cycle.
    Leaf,
    Tracked,
}

pub(crate) struct Heap {
    /// Counts down to the next safe point; see `limits`.
    pub ticks: Cell<i64>,
    /// Ticks set aside to bring that safe point forward.
    pub banked_ticks: Cell<i64>,
    pools: pools::Pools,
    used: Cell<usize>,
    /// The most that had been in use when some was last given back.
    peak: Cell<usize>,
    /// The most that may be in use now: `ceiling`, less what is kept in reserve.
    limit: Cell<usize>,
    ceiling: Cell<Option<usize>>,
    /// What a family of interpreters holds in all, if the limit is theirs together.
    family_total: OnceCell<Arc<AtomicUsize>>,
    pub halted: Cell<Option<Halt>>,
    /// The use of memory at which the collector next runs.
    collect_at: Cell<usize>,
    /// The use of memory at which it next examines old objects too.
    collect_all_at: Cell<usize>,
    collection_step: Cell<usize>,
    /// The large blocks, by their contents.
    large: [large::Blocks; 3],
    last_serial: Cell<u64>,
    free_depth: Cell<u32>,
    /// Dead objects that were too deeply nested to free on the spot.
    dying: RefCell<Vec<Raw>>,
    /// Dead objects, revived until their `__del__` has run.
    pub awaiting_finalizer: RefCell<Vec<Value>>,
    weak_targets: RefCell<HashMap<usize, Weak, foldhash::fast::FixedState>>,
    identities: identity::Identities,
}

impl Heap {
    pub fn new() -> Self {
        Self {
            ticks: Cell::new(0),
            banked_ticks: Cell::new(0),
            pools: pools::Pools::new(),
            used: Cell::new(0),
            peak: Cell::new(0),
            limit: Cell::new(MAX_MEMORY),
            ceiling: Cell::new(None),
            family_total: OnceCell::new(),
            halted: Cell::new(None),
            collect_at: Cell::new(MIN_COLLECTION_STEP),
            collect_all_at: Cell::new(4 * MIN_COLLECTION_STEP),
            collection_step: Cell::new(MIN_COLLECTION_STEP),
            large: <_>::default(),
            last_serial: Cell::new(0),
            free_depth: Cell::new(0),
            dying: RefCell::default(),
            awaiting_finalizer: RefCell::default(),
            weak_targets: RefCell::default(),
            identities: <_>::default(),
        }
    }

    #[inline]
    pub fn used(&self) -> usize {
        self.used.get()
    }

    /// How many more bytes may be used.
    pub fn headroom(&self) -> usize {
        self.limit.get().saturating_sub(self.counted())
    }

    /// What counts against the limit.
    #[inline]
    fn counted(&self) -> usize {
        self.family_total.get().map_or(self.used(), |total| total.load(Ordering::Relaxed))
    }

    /// From now on, counts in `total` together with the other heaps that do. Without a limit there is no need.
    pub fn share_limit(&self, total: &Arc<AtomicUsize>) {
        if self.ceiling.get().is_some() && self.family_total.set(total.clone()).is_ok() {
            total.fetch_add(self.used(), Ordering::Relaxed);
        }
    }

    /// For a heap that is about to be dropped.
    fn leave_family(&mut self) {
        self.family_total.take().inspect(|total| _ = total.fetch_sub(self.used(), Ordering::Relaxed));
    }

    /// A number that has not been handed out before, and never zero.
    pub fn next_serial(&self) -> u64 {
        self.last_serial.update(|serial| serial + 1);
        self.last_serial.get()
    }

    /// Makes the next check of the tick counter a safe point, without using up fuel.
    pub fn request_safe_point(&self) {
        self.banked_ticks.update(|banked| banked.saturating_add(self.ticks.replace(-1)).saturating_add(1));
    }

    pub fn halt(&self, reason: Halt) -> Error {
        self.halted.set(self.halted.get().or(Some(reason)));
        self.request_safe_point();
        Error::HALT
    }

    pub fn ceiling(&self) -> Option<usize> {
        self.ceiling.get()
    }

    pub fn set_limit(&self, bytes: Option<usize>) {
        self.ceiling.set(bytes.map(|bytes| bytes.min(MAX_MEMORY)));
        self.open_reserve(false);
        self.schedule_collection(Generation::All);
    }

    /// Scripts stop a little short of the ceiling. A call that starts with the heap full gets a part of
    /// the rest, so that the host can still look at it and clear it, and tidying up after a halt gets all of it.
    #[inline]
    pub fn open_reserve(&self, fully: bool) {
        self.limit.set(self.ceiling.get().map_or(MAX_MEMORY, |ceiling| {
            let reserve = if fully { 0 } else { (ceiling / 8).min(MAX_RESERVE) };
            (self.counted() + reserve / 4).clamp(ceiling - reserve, ceiling)
        }));
    }

    #[cold]
    fn refuse(&self) -> Error {
        if self.ceiling.get().is_some() { self.halt(Halt::Memory) } else { Error::OUT_OF_MEMORY }
    }

    fn reserve(&self, bytes: usize) -> Result<()> {
        let used = self.used.get().saturating_add(bytes);
        if used > self.limit.get() {
            return Err(self.refuse());
        } else if let Some(total) = self.family_total.get()
            && total.fetch_add(bytes, Ordering::Relaxed) + bytes > self.limit.get()
        {
            total.fetch_sub(bytes, Ordering::Relaxed);
            return Err(self.refuse());
        }
        self.used.set(used);
        if used > self.collect_at.get() {
            self.request_safe_point();
        }
        Ok(())
    }

    fn unreserve(&self, bytes: usize) {
        self.peak.set(self.peak.get().max(self.used.replace(self.used.get() - bytes)));
        self.family_total.get().inspect(|total| _ = total.fetch_sub(bytes, Ordering::Relaxed));
    }

    /// Memory for an object, and the flags that its header starts with.
    #[inline(always)]
    pub fn allocate_object(&self, size: usize, tracked: bool) -> Result<(NonNull<Header>, u8)> {
        let contents = if tracked { Contents::Tracked } else { Contents::Leaf };
        if size <= pools::MAX_SIZE {
            Ok((self.allocate_small(size, contents)?.cast(), 0))
        } else {
            Ok((self.allocate_large(size, contents)?.cast(), flag::LARGE))
        }
    }

    /// Memory aligned to 16 bytes. `size` must not be zero.
    #[inline(always)]
    pub fn allocate(&self, size: usize) -> Result<NonNull<u8>> {
        if size <= pools::MAX_SIZE {
            self.allocate_small(size, Contents::Buffer)
        } else {
            self.allocate_large(size, Contents::Buffer)
        }
    }
}

/// # Safety
/// `block` must have come from `Heap::allocate(size)`, and must not be used again.
#[inline]
pub(crate) unsafe fn deallocate(block: NonNull<u8>, size: usize) {
    // SAFETY: the size tells which allocator the block came from.
    unsafe { if size <= pools::MAX_SIZE { pools::deallocate(block) } else { large::deallocate(block) } }
}

/// The bytes available to an object.
///
/// # Safety
/// `object` must be counted and alive.
pub(crate) unsafe fn allocated_size(object: Raw) -> usize {
    // SAFETY: the flag tells which allocator the object came from.
    unsafe {
        let block = NonNull::new_unchecked(object.pointer()).cast();
        if object.header().has(flag::LARGE) { large::size(block) } else { pools::size(block) }
    }
}

impl Value {
    /// The bytes that the object itself takes, without what it points to.
    pub fn allocated_size(&self) -> usize {
        // SAFETY: this handle keeps the object alive.
        if self.raw().is_counted() { unsafe { allocated_size(self.raw()) } } else { size_of::<Self>() }
    }
}

/// Lets a hashbrown table live on an interpreter's heap.
#[derive(Clone, Copy)]
pub struct HeapAllocator(NonNull<Heap>);

// SAFETY: blocks stay valid until they are deallocated, because the heap outlives its objects.
unsafe impl Allocator for HeapAllocator {
    fn allocate(&self, layout: Layout) -> std::result::Result<NonNull<[u8]>, AllocError> {
        if layout.align() > 16 {
            return Err(AllocError);
        }
        // SAFETY: the heap outlives everything allocated in it.
        let block = unsafe { self.0.as_ref() }.allocate(layout.size().max(1)).map_err(|_| AllocError)?;
        Ok(NonNull::slice_from_raw_parts(block, layout.size()))
    }

    unsafe fn deallocate(&self, block: NonNull<u8>, layout: Layout) {
        // SAFETY: the block came from `allocate` with this layout.
        unsafe { deallocate(block, layout.size()) }
    }
}

/// Counts memory that a library allocates by itself, until this is dropped.
pub struct Reservation {
    heap: NonNull<Heap>,
    bytes: usize,
}

impl Drop for Reservation {
    fn drop(&mut self) {
        // SAFETY: the heap outlives everything counted against it.
        unsafe { self.heap.as_ref() }.unreserve(self.bytes);
    }
}

#[cold]
fn system_has(bytes: usize) -> bool {
    // Or the optimiser would do away with the allocation.
    std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes).is_ok()
}

impl Vm {
    pub fn allocator(&self) -> HeapAllocator {
        HeapAllocator(NonNull::from_ref(&self.heap))
    }

    /// Counts `bytes` against the memory limit. Call it before the library allocates.
    #[inline]
    pub fn reserve(&self, bytes: usize) -> Result<Reservation> {
        self.heap.reserve(bytes)?;
        let reservation = Reservation { heap: NonNull::from_ref(&self.heap), bytes };
        // A library aborts when the system refuses it, so a large request is tried here first.
        if bytes > 1 << 24 && !system_has(bytes) {
            return Err(Error::OUT_OF_MEMORY);
        }
        Ok(reservation)
    }

    /// Refuses a copy for the host that is bigger than the interpreter itself may be.
    #[inline]
    pub fn check_copy(&self, bytes: usize) -> Result<()> {
        if bytes > self.heap.limit.get() { Err(self.heap.refuse()) } else { Ok(()) }
    }

    /// The bytes that this interpreter holds.
    pub fn memory_used(&self) -> usize {
        self.heap.used()
    }

    /// The most that it has held since `forget_peak_memory`.
    pub fn peak_memory(&self) -> usize {
        self.heap.peak.get().max(self.heap.used())
    }

    pub fn forget_peak_memory(&self) {
        self.heap.peak.set(0);
    }
}

/// The header of a counted object.
#[inline(always)]
fn header_of(value: &Value) -> Option<&Header> {
    // SAFETY: the handle keeps the object alive.
    value.raw().is_counted().then(|| unsafe { &*value.raw().pointer() })
}
