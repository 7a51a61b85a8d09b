//! The tagged word itself, which owns nothing.

use std::num::NonZero;
use std::ptr::NonNull;

use super::{Header, Object};
use crate::heap;

/// A value whose reference count is the user's business.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct Raw(NonNull<u8>);

const IMMORTAL_TAG: usize = 4;
const SINGLETON_LIMIT: usize = 64;

/// Moves the exponents around 1.0, and those of zero and infinity, to where bits 61 and 60 are `10`.
const FLOAT_BIAS: u64 = (128 << 52) + (2 << 60);

impl Raw {
    /// An empty variable or field. Scripts never see it.
    pub const UNBOUND: Self = Self::singleton(0);
    pub const NONE: Self = Self::singleton(1);
    pub const FALSE: Self = Self::singleton(2);
    pub const TRUE: Self = Self::singleton(3);
    pub const NOT_IMPLEMENTED: Self = Self::singleton(4);
    pub const ELLIPSIS: Self = Self::singleton(5);
    /// Ends an array of words. It is no value.
    pub const END: Self = Self::singleton(6);

    const fn singleton(index: usize) -> Self {
        Self::immediate(index * 8 + IMMORTAL_TAG)
    }

    /// `bits` must have one of its three low bits set.
    #[inline(always)]
    pub const fn immediate(bits: usize) -> Self {
        debug_assert!(bits & 7 != 0);
        // SAFETY: a tagged word is not zero.
        Self(NonNull::without_provenance(unsafe { NonZero::new_unchecked(bits) }))
    }

    #[inline(always)]
    pub const fn counted(object: NonNull<Header>) -> Self {
        Self(object.cast())
    }

    pub const fn immortal<T>(object: &'static T) -> Self {
        // SAFETY: an object is longer than the tag.
        Self(unsafe { NonNull::from_ref(object).cast::<u8>().add(IMMORTAL_TAG) })
    }

    #[inline(always)]
    pub fn bits(self) -> usize {
        self.0.addr().get()
    }

    #[inline(always)]
    pub const fn bool(value: bool) -> Self {
        Self::singleton(2 + value as usize)
    }

    #[inline(always)]
    pub const fn int(value: i64) -> Option<Self> {
        match value.checked_add(value) {
            Some(doubled) => Some(Self::immediate(doubled as usize | 1)),
            None => None,
        }
    }

    #[inline(always)]
    pub fn is_int(self) -> bool {
        self.bits() & 1 != 0
    }

    #[inline(always)]
    pub fn int_value(self) -> i64 {
        self.bits() as i64 >> 1
    }

    /// NaN is always boxed, because containers compare it by identity.
    #[inline(always)]
    pub fn float(value: f64) -> Option<Self> {
        let bits = value.to_bits().wrapping_add(FLOAT_BIAS).rotate_left(4) as usize;
        if bits & 3 != 2 {
            std::hint::cold_path();
            return None;
        }
        if value.is_nan() {
            std::hint::cold_path();
            return None;
        }
        Some(Self::immediate(bits))
    }

    #[inline(always)]
    pub fn is_float(self) -> bool {
        self.bits() & 3 == 2
    }

    #[inline(always)]
    pub fn are_floats(left: Self, right: Self) -> bool {
        (left.bits().wrapping_sub(2) | right.bits().wrapping_sub(2)) & 3 == 0
    }

    #[inline(always)]
    pub fn float_value(self) -> f64 {
        f64::from_bits((self.bits() as u64).rotate_right(4).wrapping_sub(FLOAT_BIAS))
    }

    #[inline(always)]
    pub fn is_counted(self) -> bool {
        self.bits() & 7 == 0
    }

    /// Whether there is a header behind this word.
    #[inline(always)]
    pub fn is_object(self) -> bool {
        self.bits() & 3 == 0 && self.bits() >= SINGLETON_LIMIT
    }

    #[inline(always)]
    pub fn is_immortal(self) -> bool {
        self.bits().wrapping_sub(IMMORTAL_TAG) & 7 == 0 && self.bits() >= SINGLETON_LIMIT
    }

    /// # Safety
    /// This must be an immortal object.
    #[inline(always)]
    pub unsafe fn immortal_header(self) -> &'static Header {
        // SAFETY: the caller's promise.
        unsafe { self.0.sub(IMMORTAL_TAG).cast().as_ref() }
    }

    /// The address of a counted object, without masking the tag.
    #[inline(always)]
    pub fn pointer(self) -> *mut Header {
        self.0.as_ptr().cast()
    }

    /// # Safety
    /// This must be an object that lives for `'a`.
    #[inline(always)]
    pub unsafe fn header<'a>(self) -> &'a Header {
        // SAFETY: the caller's promise.
        unsafe { &*self.0.as_ptr().map_addr(|address| address & !7).cast() }
    }

    /// # Safety
    /// This must be an object that holds a `T` and lives for `'a`.
    #[inline(always)]
    pub unsafe fn payload<'a, T>(self) -> &'a T {
        // SAFETY: the caller's promise.
        unsafe { &(*self.0.as_ptr().map_addr(|address| address & !7).cast::<Object<T>>()).payload }
    }

    /// Adds a reference. The heap's size limit keeps the count from overflowing.
    ///
    /// # Safety
    /// The value must be alive.
    #[inline(always)]
    pub unsafe fn retain(self) -> Self {
        if self.is_counted() {
            // SAFETY: a live counted value points at a header.
            let count = unsafe { &(*self.pointer()).count };
            count.set(count.get().wrapping_add(1));
        }
        self
    }

    /// Takes a reference away, and tells whether it was the last.
    ///
    /// # Safety
    /// The caller must own that reference, and free the object if it was the last.
    #[inline(always)]
    pub unsafe fn decrement(self) -> bool {
        self.is_counted() && {
            // SAFETY: an owned counted value points at a header.
            let count = unsafe { &(*self.pointer()).count };
            count.set(count.get().wrapping_sub(1));
            count.get() == 0
        }
    }

    /// Spares later tests of the tag.
    ///
    /// # Safety
    /// The value must be counted.
    #[inline(always)]
    pub unsafe fn known_counted(self) -> Self {
        // SAFETY: the caller's promise.
        unsafe { std::hint::assert_unchecked(self.is_counted()) };
        self
    }

    /// # Safety
    /// The caller must own the reference that it gives up.
    #[inline(always)]
    pub unsafe fn release(self) {
        // SAFETY: the caller's promise; nothing else refers to an object whose count is zero.
        unsafe {
            if self.decrement() {
                heap::free(self);
            }
        }
    }
}
