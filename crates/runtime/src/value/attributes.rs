//! The block after an instance's payload: one spare word, then inline attribute slots.
//!
//! The class decides which name each slot stands for; see `instance`.

use std::ptr::NonNull;

use super::{Field, Header, Kind, Raw, Value, flag};

#[derive(Clone, Copy)]
pub(crate) struct Attributes<'a> {
    pub header: &'a Header,
    /// Empty, a record of insertion order, or the `__dict__`.
    pub spare: &'a Field,
    pub slots: &'a [Field],
}

impl Attributes<'_> {
    pub const fn size(capacity: u8) -> usize {
        (1 + capacity as usize) * size_of::<Field>()
    }

    /// # Safety
    /// `object` must have a header, and `size(capacity)` unused bytes at `offset`.
    #[inline(always)]
    pub unsafe fn initialize(object: NonNull<Header>, offset: usize, capacity: u8) {
        // SAFETY: the caller's promise.
        unsafe {
            object.as_ref().set(flag::ATTRIBUTES, true);
            object.as_ref().capacity.set(capacity);
            let block = object.byte_add(offset).cast::<Raw>();
            // Two at a time from the end, so that this short loop is not made a call or a long vector loop.
            let mut left = usize::from(capacity) + 1;
            while left > 2 {
                left -= 2;
                block.add(left).cast::<[Raw; 2]>().write([Raw::UNBOUND; 2]);
                std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::Release);
            }
            block.write(Raw::UNBOUND);
            block.add(left - 1).write(Raw::UNBOUND);
        }
    }

    /// # Safety
    /// `object` must be counted, and its payload intact for as long as the result is used.
    #[inline(always)]
    pub unsafe fn of(object: Raw) -> Option<Self> {
        // SAFETY: the flag says that a block lies at the payload's end, and the capacity never grows.
        unsafe {
            let header = &*object.pointer();
            if !header.has(flag::ATTRIBUTES) {
                return None;
            }
            let offset = if header.kind == Kind::PLAIN {
                size_of::<Header>()
            } else {
                (header.class().layout.end)(object)
            };
            let block = object.pointer().byte_add(offset).cast::<Field>();
            let slots = std::slice::from_raw_parts(block.add(1), usize::from(header.capacity.get()));
            Some(Self { header, spare: &*block, slots })
        }
    }
}

impl Value {
    #[inline(always)]
    pub(super) fn attributes(&self) -> Option<Attributes<'_>> {
        // SAFETY: this handle keeps the object alive.
        if self.raw().is_counted() { unsafe { Attributes::of(self.raw()) } } else { None }
    }
}
