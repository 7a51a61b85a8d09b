//! Memory that a file, or nothing, is mapped into.
//!
//! Another process may change these bytes while they are borrowed, and touching a page that a shortened file no longer
//! has raises `SIGBUS`. So this is only for a script that owns the process.

use std::io;
use std::os::fd::RawFd;
use std::ptr::null_mut;

use vm_runtime::types::text::region::Region;

use super::checked;

pub struct Mapping {
    start: *mut u8,
    len: usize,
    is_writable: bool,
}

// SAFETY: it owns its memory, which belongs to no thread.
unsafe impl Send for Mapping {}

fn mapped(start: *mut libc::c_void) -> io::Result<*mut u8> {
    if start == libc::MAP_FAILED { Err(io::Error::last_os_error()) } else { Ok(start.cast()) }
}

impl Mapping {
    pub fn new(file: RawFd, offset: i64, len: usize, protection: i32, flags: i32) -> io::Result<Self> {
        let (protection, flags) = (protection | libc::PROT_READ, flags & !libc::MAP_FIXED);
        // SAFETY: the kernel picks the place, so nothing is replaced.
        let start = mapped(unsafe { libc::mmap(null_mut(), len, protection, flags, file, offset as _) })?;
        Ok(Self { start, len, is_writable: protection & libc::PROT_WRITE != 0 })
    }

    pub fn resize(&mut self, len: usize) -> io::Result<()> {
        // SAFETY: this is the whole mapping, and nothing borrows it.
        self.start = mapped(unsafe { libc::mremap(self.start.cast(), self.len, len, libc::MREMAP_MAYMOVE) })?;
        self.len = len;
        Ok(())
    }

    /// Writes a part to the file, or else gives the kernel `advice` about it.
    pub fn flush_or_advise(&mut self, part: std::ops::Range<usize>, advice: Option<i32>) -> io::Result<()> {
        let part = self.bytes().get(part).ok_or(io::ErrorKind::InvalidInput)?;
        let (start, len) = (part.as_ptr().cast_mut().cast(), part.len());
        // SAFETY: the part lies in the mapping, which nothing else borrows.
        checked(unsafe {
            advice.map_or_else(|| libc::msync(start, len, libc::MS_SYNC), |it| libc::madvise(start, len, it))
        })
        .map(drop)
    }
}

impl Region for Mapping {
    fn bytes(&self) -> &[u8] {
        // SAFETY: that much is mapped, and readable.
        unsafe { std::slice::from_raw_parts(self.start, self.len) }
    }

    fn bytes_mut(&mut self) -> Option<&mut [u8]> {
        // SAFETY: that much is mapped, and writable.
        self.is_writable.then(|| unsafe { std::slice::from_raw_parts_mut(self.start, self.len) })
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: this is the whole mapping, and nothing borrows it.
        unsafe { libc::munmap(self.start.cast(), self.len) };
    }
}
