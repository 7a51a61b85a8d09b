//! Blocks too big for the pools, each taken from the system with a prefix.

use std::alloc::{self, Layout};
use std::cell::RefCell;
use std::ptr::NonNull;

use super::{Contents, Heap};
use crate::value::Header;
use crate::{Error, Result};

const BYTES_PER_TICK: usize = 256;

#[repr(C, align(16))]
struct Prefix {
    heap: *const Heap,
    size: usize,
    contents: Contents,
    /// The block's place in `Heap::large`.
    position: usize,
}

fn layout(size: usize) -> Result<Layout> {
    Layout::from_size_align(size.saturating_add(size_of::<Prefix>()), align_of::<Prefix>())
        .map_err(|_| Error::OUT_OF_MEMORY)
}

fn prefix_of(block: NonNull<u8>) -> *mut Prefix {
    block.as_ptr().cast::<Prefix>().wrapping_sub(1)
}

impl Heap {
    #[inline(never)]
    pub(super) fn allocate_large(&self, size: usize, contents: Contents) -> Result<NonNull<u8>> {
        let block = self.allocate_alone(size, contents)?;
        // Whoever asks is about to fill it, so no way of making a large object is free of charge.
        self.ticks.update(|ticks| ticks.saturating_sub((size / BYTES_PER_TICK) as i64));
        Ok(block)
    }

    pub(super) fn allocate_alone(&self, size: usize, contents: Contents) -> Result<NonNull<u8>> {
        let layout = layout(size)?;
        self.reserve(size)?;
        // SAFETY: the layout is not empty, and has room for the prefix.
        unsafe {
            let Some(prefix) = NonNull::new(alloc::alloc(layout).cast::<Prefix>()) else {
                self.unreserve(size);
                return Err(Error::OUT_OF_MEMORY);
            };
            let mut list = self.large[contents as usize].0.borrow_mut();
            prefix.write(Prefix { heap: self, size, contents, position: list.len() });
            list.push(prefix.add(1).cast());
            Ok(prefix.add(1).cast())
        }
    }

    /// # Safety
    /// `block` must be a large buffer of this heap. On success it must not be used again.
    pub(super) unsafe fn resize_large(&self, block: NonNull<u8>, new_size: usize) -> Result<NonNull<u8>> {
        // SAFETY: the block was allocated with the layout of its recorded size.
        unsafe {
            let old_size = size(block);
            let (old, new) = (layout(old_size)?, layout(new_size)?);
            self.reserve(new_size.saturating_sub(old_size))?;
            let Some(prefix) =
                NonNull::new(alloc::realloc(prefix_of(block).cast(), old, new.size()).cast::<Prefix>())
            else {
                self.unreserve(new_size.saturating_sub(old_size));
                return Err(Error::OUT_OF_MEMORY);
            };
            self.unreserve(old_size.saturating_sub(new_size));
            (*prefix.as_ptr()).size = new_size;
            self.large[Contents::Buffer as usize].0.borrow_mut()[prefix.as_ref().position] =
                prefix.add(1).cast();
            Ok(prefix.add(1).cast())
        }
    }
}

/// The large blocks that are in use, of one kind of contents.
#[derive(Default)]
pub(super) struct Blocks(RefCell<Vec<NonNull<u8>>>);

impl Blocks {
    pub fn len(&self) -> usize {
        self.0.borrow().len()
    }

    pub fn for_each(&self, visit: impl FnMut(NonNull<Header>)) {
        self.0.borrow().iter().map(|block| block.cast()).for_each(visit);
    }
}

/// Whatever has leaked goes with the heap. This must not follow a block's link back to the heap, which is
/// exclusively borrowed while it is dropped.
impl Drop for Blocks {
    fn drop(&mut self) {
        // SAFETY: a listed block is in use, and nothing outlives the heap to use it.
        self.0.get_mut().drain(..).for_each(|block| unsafe { give_back(block) });
    }
}

/// # Safety
/// `block` must be a large block that is no longer listed, and must not be used again.
unsafe fn give_back(block: NonNull<u8>) {
    // SAFETY: it was allocated with the layout of its recorded size.
    unsafe {
        let layout =
            Layout::from_size_align_unchecked(size(block) + size_of::<Prefix>(), align_of::<Prefix>());
        alloc::dealloc(prefix_of(block).cast(), layout);
    }
}

/// # Safety
/// `block` must be a large block in use, and must not be used again.
#[inline(never)]
pub unsafe fn deallocate(block: NonNull<u8>) {
    // SAFETY: a large block has a prefix, and so has every entry of its list.
    unsafe {
        let Prefix { heap, size, contents, position } = *prefix_of(block);
        let mut list = (*heap).large[contents as usize].0.borrow_mut();
        list.swap_remove(position);
        if let Some(&moved) = list.get(position) {
            (*prefix_of(moved)).position = position;
        }
        (*heap).unreserve(size);
        give_back(block);
    }
}

/// # Safety
/// `block` must be a large block in use.
pub unsafe fn heap_of<'a>(block: NonNull<u8>) -> &'a Heap {
    // SAFETY: a large block has a prefix.
    unsafe { &*(*prefix_of(block)).heap }
}

/// # Safety
/// `block` must be a large block in use.
pub unsafe fn size(block: NonNull<u8>) -> usize {
    // SAFETY: a large block has a prefix.
    unsafe { (*prefix_of(block)).size }
}
