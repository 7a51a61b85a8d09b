//! Size-class pools: arenas from the system, cut into chunks, cut into slots of one size.
//!
//! Objects that can be part of a cycle have pools of their own. The collector finds them by
//! scanning those chunks, so making and freeing an object does no bookkeeping for it.

use std::alloc::{self, Layout};
use std::cell::{Cell, RefCell};
use std::ptr::{self, NonNull};

use super::{Contents, Heap, large};
use crate::value::Header;
use crate::{Error, Result};

pub const MAX_SIZE: usize = CLASSES * STEP;
/// Takes each slot from the system, where a memory checker can see it. Everything that uses slots stays as it is.
const UNPOOLED: bool = cfg!(feature = "checked");
const STEP: usize = 16;
const CLASSES: usize = 32;
/// The pools are in the order of `Contents`.
const FIRST_TRACKED: usize = Contents::Tracked as usize * CLASSES;
const CHUNK_SIZE: usize = 4096;
const FIRST_SLOT: usize = size_of::<Chunk>().next_multiple_of(STEP);
/// The first arenas have only this many chunks, which is all that an idle interpreter needs.
const SMALL_ARENA: u64 = 0xFFFF;
const SMALL_ARENAS: usize = 2;
/// Empty arenas kept back, so that a program that breathes does not keep asking the system.
const SPARE_ARENAS: usize = 8;

/// The link lies after the reference count, which stays zero for the collector to see.
#[repr(C)]
struct FreeSlot {
    count: u64,
    next: *mut FreeSlot,
}

struct Chunk {
    free: *mut FreeSlot,
    live: u32,
    pool: u32,
    heap: *const Heap,
    arena: *mut Arena,
    /// Neighbours among the pool's partly filled chunks.
    previous: *mut Chunk,
    next: *mut Chunk,
}

/// Each mask has a bit for each chunk.
struct Arena {
    base: *mut u8,
    all: u64,
    free: u64,
    tracked: u64,
    /// Tracked chunks that may hold objects made since the last collection.
    young: u64,
}

struct Pool {
    current: Cell<*mut Chunk>,
    partial: Cell<*mut Chunk>,
}

pub struct Pools {
    pools: [Pool; 3 * CLASSES],
    arenas: RefCell<Vec<*mut Arena>>,
    /// The arenas that have a free chunk.
    open: RefCell<Vec<*mut Arena>>,
    empty_arenas: Cell<usize>,
}

/// Stands in as the current chunk of an unused pool. Only its null `free` is ever read.
const NO_CHUNK: *mut Chunk = ptr::from_ref(&[0usize; size_of::<Chunk>() / 8]).cast_mut().cast();

fn slot_size(pool: usize) -> usize {
    (pool % CLASSES + 1) * STEP
}

#[inline(always)]
fn chunk_of(block: NonNull<u8>) -> *mut Chunk {
    block.as_ptr().map_addr(|address| address & !(CHUNK_SIZE - 1)).cast()
}

fn arena_layout(chunks: u64) -> Layout {
    Layout::from_size_align(CHUNK_SIZE * chunks.count_ones() as usize, CHUNK_SIZE)
        .expect("the chunk size is a power of two")
}

impl Drop for Arena {
    fn drop(&mut self) {
        // SAFETY: the memory was allocated with this layout, and none of its chunks is used again.
        unsafe { alloc::dealloc(self.base, arena_layout(self.all)) };
    }
}

impl Arena {
    fn bit_of(&self, chunk: *mut Chunk) -> u64 {
        1 << ((chunk.addr() - self.base.addr()) / CHUNK_SIZE)
    }

    fn chunks(&self, mask: u64) -> impl Iterator<Item = *mut Chunk> + use<> {
        let (base, mut mask) = (self.base, mask & self.all);
        std::iter::from_fn(move || {
            let bit = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
            mask &= mask - 1;
            Some(base.wrapping_add(bit * CHUNK_SIZE).cast())
        })
    }
}

/// # Safety
/// `chunk` must be a live chunk of objects.
unsafe fn visit_objects(chunk: *mut Chunk, visit: &mut impl FnMut(NonNull<Header>)) {
    // SAFETY: each of its slots starts with a count, which is zero unless it is live.
    unsafe {
        let size = slot_size((*chunk).pool as usize);
        for slot in (FIRST_SLOT..=CHUNK_SIZE - size).step_by(size).map(|offset| chunk.byte_add(offset)) {
            if slot.cast::<u32>().read() != 0 {
                visit(NonNull::new_unchecked(slot.cast()));
            }
        }
    }
}

impl Pools {
    pub fn new() -> Self {
        Self {
            pools: [const { Pool { current: Cell::new(NO_CHUNK), partial: Cell::new(ptr::null_mut()) } };
                3 * CLASSES],
            arenas: RefCell::default(),
            open: RefCell::default(),
            empty_arenas: Cell::new(0),
        }
    }

    /// Visits the live tracked objects: all of them, or those in young chunks. All chunks become old.
    pub fn scan(&self, all: bool, mut visit: impl FnMut(NonNull<Header>)) {
        // SAFETY: arenas, their chunks in use, and the current chunks are all live.
        unsafe {
            for &arena in self.arenas.borrow().iter() {
                let young = std::mem::take(&mut (*arena).young);
                for chunk in (*arena).chunks(if all { (*arena).tracked } else { young }) {
                    visit_objects(chunk, &mut visit);
                }
            }
            for chunk in self.pools[FIRST_TRACKED..].iter().map(|pool| pool.current.get()) {
                if !(*chunk).arena.is_null() {
                    (*(*chunk).arena).young |= (*(*chunk).arena).bit_of(chunk);
                }
            }
        }
    }

    pub fn for_each_object(&self, mut visit: impl FnMut(NonNull<Header>)) {
        // SAFETY: a chunk that is not free has a header.
        unsafe {
            for chunk in self.arenas.borrow().iter().flat_map(|&arena| (*arena).chunks(!(*arena).free)) {
                if (*chunk).pool as usize / CLASSES != Contents::Buffer as usize {
                    visit_objects(chunk, &mut visit);
                }
            }
        }
    }

    /// How many slots are in use.
    pub fn live_slots(&self) -> usize {
        // SAFETY: a chunk that is not free has a header.
        unsafe {
            let arenas = self.arenas.borrow();
            arenas
                .iter()
                .flat_map(|&arena| (*arena).chunks(!(*arena).free))
                .map(|chunk| (*chunk).live as usize)
                .sum()
        }
    }
}

impl Drop for Pools {
    fn drop(&mut self) {
        for arena in self.arenas.take() {
            // SAFETY: the heap is going away, and it made each arena.
            drop(unsafe { Box::from_raw(arena) });
        }
    }
}

impl Heap {
    /// `size` must be from 1 to `MAX_SIZE`.
    #[inline(always)]
    pub(super) fn allocate_small(&self, size: usize, contents: Contents) -> Result<NonNull<u8>> {
        self.take_slot(size, contents).ok_or(Error::OUT_OF_MEMORY)
    }

    #[inline(always)]
    fn take_slot(&self, size: usize, contents: Contents) -> Option<NonNull<u8>> {
        let pool = (size - 1) / STEP % CLASSES + contents as usize * CLASSES;
        if UNPOOLED {
            return self.allocate_alone(slot_size(pool), contents).ok();
        }
        let mut chunk = self.pools.pools[pool].current.get();
        // SAFETY: the current chunk is live, and its free list links unused slots.
        unsafe {
            if (*chunk).free.is_null() {
                chunk = self.next_chunk(pool)?.as_ptr();
            }
            let slot = (*chunk).free;
            (*chunk).free = (*slot).next;
            (*chunk).live += 1;
            Some(NonNull::new_unchecked(slot.cast()))
        }
    }

    /// Memory for an object of at most `MAX_SIZE` bytes, for a fast path that has no use for an error.
    #[inline(always)]
    pub fn allocate_quickly(&self, size: usize, tracked: bool) -> Option<NonNull<Header>> {
        let contents = if tracked { Contents::Tracked } else { Contents::Leaf };
        if size > MAX_SIZE {
            return None;
        }
        self.take_slot(size, contents).map(NonNull::cast)
    }

    /// Replaces a pool's full current chunk.
    #[cold]
    #[inline(never)]
    fn next_chunk(&self, index: usize) -> Option<NonNull<Chunk>> {
        let pool = &self.pools.pools[index];
        // SAFETY: listed chunks and their arenas are live.
        unsafe {
            let mut chunk = pool.partial.get();
            if chunk.is_null() {
                chunk = self.new_chunk(index)?;
            } else {
                unlist(pool, chunk);
            }
            if index >= FIRST_TRACKED {
                let arena = &mut *(*chunk).arena;
                arena.tracked |= arena.bit_of(chunk);
                arena.young |= arena.bit_of(chunk);
            }
            pool.current.set(chunk);
            NonNull::new(chunk)
        }
    }

    fn new_chunk(&self, pool: usize) -> Option<*mut Chunk> {
        self.reserve(CHUNK_SIZE).ok()?;
        let mut open = self.pools.open.borrow_mut();
        // SAFETY: an open arena has a free chunk, and every write stays inside that chunk.
        unsafe {
            if open.is_empty() {
                let all =
                    if self.pools.arenas.borrow().len() < SMALL_ARENAS { SMALL_ARENA } else { u64::MAX };
                let base = alloc::alloc(arena_layout(all));
                if base.is_null() {
                    self.unreserve(CHUNK_SIZE);
                    return None;
                }
                open.push(Box::into_raw(Box::new(Arena { base, all, free: all, tracked: 0, young: 0 })));
                self.pools.arenas.borrow_mut().push(open[0]);
                self.pools.empty_arenas.update(|count| count + 1);
            }
            let arena = *open.last()?;
            if (*arena).free == (*arena).all {
                self.pools.empty_arenas.update(|count| count - 1);
            }
            let chunk =
                (*arena).base.add((*arena).free.trailing_zeros() as usize * CHUNK_SIZE).cast::<Chunk>();
            (*arena).free &= (*arena).free - 1;
            if (*arena).free == 0 {
                open.pop();
            }
            let size = slot_size(pool);
            let mut free = ptr::null_mut();
            for index in (0..(CHUNK_SIZE - FIRST_SLOT) / size).rev() {
                let slot = chunk.byte_add(FIRST_SLOT + index * size).cast::<FreeSlot>();
                slot.write(FreeSlot { count: 0, next: free });
                free = slot;
            }
            let unlisted = ptr::null_mut();
            chunk.write(Chunk {
                free,
                live: 0,
                pool: pool as u32,
                heap: self,
                arena,
                previous: unlisted,
                next: unlisted,
            });
            Some(chunk)
        }
    }

    /// # Safety
    /// `chunk` must be empty and in no pool.
    unsafe fn release_chunk(&self, chunk: *mut Chunk) {
        self.unreserve(CHUNK_SIZE);
        // SAFETY: a chunk's arena is live, and is freed only once none of its chunks is in use.
        unsafe {
            let arena = (*chunk).arena;
            let bit = (*arena).bit_of(chunk);
            if (*arena).free == 0 {
                self.pools.open.borrow_mut().push(arena);
            }
            (*arena).free |= bit;
            (*arena).tracked &= !bit;
            (*arena).young &= !bit;
            if (*arena).free != (*arena).all {
                return;
            }
            if self.pools.empty_arenas.get() < SPARE_ARENAS {
                return self.pools.empty_arenas.update(|count| count + 1);
            }
            for list in [&self.pools.open, &self.pools.arenas] {
                let mut list = list.borrow_mut();
                if let Some(position) = list.iter().rposition(|&other| other == arena) {
                    list.swap_remove(position);
                }
            }
            drop(Box::from_raw(arena));
        }
    }
}

/// # Safety
/// `chunk` must be in `pool`'s list of partly filled chunks.
unsafe fn unlist(pool: &Pool, chunk: *mut Chunk) {
    // SAFETY: the neighbours are live chunks or null.
    unsafe {
        let Chunk { previous, next, .. } = *chunk;
        match previous.as_mut() {
            Some(previous) => previous.next = next,
            None => pool.partial.set(next),
        }
        if let Some(next) = next.as_mut() {
            next.previous = previous;
        }
    }
}

/// # Safety
/// `block` must be a slot in use, and must not be used again.
#[inline(always)]
pub unsafe fn deallocate(block: NonNull<u8>) {
    let (chunk, slot) = (chunk_of(block), block.as_ptr().cast::<FreeSlot>());
    // SAFETY: a slot in use lies in a live chunk.
    unsafe {
        if UNPOOLED {
            return large::deallocate(block);
        }
        let was_full = (*chunk).free.is_null();
        (*slot).next = (*chunk).free;
        (*chunk).free = slot;
        (*chunk).live -= 1;
        if was_full || (*chunk).live == 0 {
            refile(chunk, was_full);
        }
    }
}

/// Moves a chunk that was full, or is now empty, to where it belongs.
#[inline(never)]
unsafe fn refile(chunk: *mut Chunk, was_full: bool) {
    // SAFETY: a chunk that is neither current nor full is in its pool's list.
    unsafe {
        let heap = &*(*chunk).heap;
        let pool = &heap.pools.pools[(*chunk).pool as usize];
        if pool.current.get() == chunk {
            return;
        }
        if was_full {
            (*chunk).previous = ptr::null_mut();
            (*chunk).next = pool.partial.replace(chunk);
            if let Some(next) = (*chunk).next.as_mut() {
                next.previous = chunk;
            }
        } else {
            unlist(pool, chunk);
            heap.release_chunk(chunk);
        }
    }
}

/// # Safety
/// `block` must be a slot in use.
#[inline(always)]
pub unsafe fn heap_of<'a>(block: NonNull<u8>) -> &'a Heap {
    // SAFETY: a slot in use lies in a live chunk.
    unsafe { if UNPOOLED { large::heap_of(block) } else { &*(*chunk_of(block)).heap } }
}

/// # Safety
/// `block` must be a slot in use.
pub unsafe fn size(block: NonNull<u8>) -> usize {
    // SAFETY: a slot in use lies in a live chunk.
    unsafe { if UNPOOLED { large::size(block) } else { slot_size((*chunk_of(block)).pool as usize) } }
}
