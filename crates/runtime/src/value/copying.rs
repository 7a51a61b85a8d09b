//! Copying the short runs of bytes that strings are mostly made of.

/// Copies `part`, without a call for the lengths that most words have.
///
/// # Safety
/// `place` must have room for it, and lie apart from it.
#[inline(always)]
pub(crate) unsafe fn copy_to(part: &[u8], place: *mut u8) {
    let (source, len) = (part.as_ptr(), part.len());
    // SAFETY: each end is at most `len` bytes long.
    let copy_ends = |size: usize| unsafe {
        place.copy_from_nonoverlapping(source, size);
        place.add(len - size).copy_from_nonoverlapping(source.add(len - size), size);
    };
    match len {
        // SAFETY: the caller's promise.
        33.. => unsafe { place.copy_from_nonoverlapping(source, len) },
        16.. => copy_ends(16),
        8.. => copy_ends(8),
        4.. => copy_ends(4),
        2.. => copy_ends(2),
        1 => copy_ends(1),
        0 => {}
    }
}

/// Writes `part` at the start of `target`, which moves past it. Does nothing if it does not fit.
#[inline(always)]
pub(crate) fn put(target: &mut &mut [u8], part: &[u8]) {
    if let Some(place) = target.split_off_mut(..part.len()) {
        // SAFETY: it is as long as the part, and is borrowed exclusively.
        unsafe { copy_to(part, place.as_mut_ptr()) };
    }
}
