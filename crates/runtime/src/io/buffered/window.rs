//! The bytes that a buffered stream holds, and how they get to and from the raw stream.

use crate::exceptions::BLOCKING_IO_ERROR;
use crate::io::base::read_result;
use crate::io::file::FileIo;
use crate::types::text::bytearray::ByteArray;
use crate::types::text::memoryview::{ItemFormat, MemoryView};
use crate::{Buf, Bytes, Error, Result, Trace, Value, Vm, raise};

/// `data[done..]` has been read ahead or, if `is_output`, has yet to be written.
#[derive(Default, Trace)]
pub(super) struct Window {
    data: Buf<u8>,
    done: usize,
    is_output: bool,
}

/// Calls `raw.readinto` or `raw.write` on a view of `memory`. `None` if it would have had to wait.
fn transfer(vm: &Vm, raw: &Value, method: &str, memory: &Value, len: usize) -> Result<Option<usize>> {
    vm.tick()?;
    let view = MemoryView::over(vm, memory, memory, ItemFormat::BYTE)?;
    let count = vm.call_method(raw, method, [view.as_value()])?;
    if count.is_none() {
        return Ok(None);
    }
    match vm.to_i64(&count)? {
        count if (0..=len as i64).contains(&count) => Ok(Some(count as usize)),
        count => {
            raise!(
                vm,
                OS_ERROR,
                "raw {method}() returned invalid length {count} (should have been between 0 and {len})"
            )
        }
    }
}

fn write_some(vm: &Vm, raw: &Value, data: &[u8]) -> Result<usize> {
    let written = match raw.downcast_exact::<FileIo>() {
        Some(file) => file.write_some(vm, data)?.filter(|&count| count > 0),
        None => transfer(vm, raw, "write", Bytes::new(vm, data)?.as_value(), data.len())?,
    };
    written.ok_or_else(|| would_block(vm, 0))
}

/// `taken` is how many of the caller's bytes have been written or are held.
fn would_block(vm: &Vm, taken: usize) -> Error {
    const TRY_AGAIN: i32 = 11;
    vm.error_from(&BLOCKING_IO_ERROR, (TRY_AGAIN, "write could not complete without blocking", taken))
}

impl Window {
    /// What has been read ahead.
    #[inline]
    pub fn ahead(&self) -> &[u8] {
        if self.is_output { &[] } else { &self.data[self.done..] }
    }

    /// Uses up at most `size` of the bytes that have been read ahead.
    #[inline]
    pub fn take(&mut self, size: usize) -> &[u8] {
        let (start, size) = (self.done, size.min(self.ahead().len()));
        self.done += size;
        &self.data[start..start + size]
    }

    /// How far the raw stream's position is from the one that the script sees.
    pub fn lag(&self) -> i64 {
        let held = (self.data.len() - self.done) as i64;
        if self.is_output { held } else { -held }
    }

    /// Moves to `target` if it lies among the bytes that have been read, which end at `end`.
    pub fn move_within(&mut self, target: i64, end: i64) -> bool {
        let behind = end.checked_sub(target).and_then(|behind| usize::try_from(behind).ok());
        let done = behind.and_then(|behind| self.data.len().checked_sub(behind));
        done.map(|done| self.done = done).is_some()
    }

    pub fn clear(&mut self) {
        self.data.clear();
        (self.done, self.is_output) = (0, false);
    }

    /// Writes out what is waiting to be written.
    pub fn drain(&mut self, vm: &Vm, raw: &Value) -> Result<()> {
        if self.is_output {
            while self.done < self.data.len() {
                self.done += write_some(vm, raw, &self.data[self.done..])?;
            }
            self.clear();
        }
        Ok(())
    }

    /// Empties the window, and leaves the raw stream at the position that the script sees.
    pub fn settle(&mut self, vm: &Vm, raw: &Value) -> Result<()> {
        self.drain(vm, raw)?;
        if self.lag() != 0 {
            vm.call_method(raw, "seek", [&vm.int(self.lag())?, &Value::from_i32(1)])?;
        }
        self.clear();
        Ok(())
    }

    #[inline]
    pub fn write(&mut self, vm: &Vm, raw: &Value, data: &[u8], capacity: usize) -> Result<()> {
        let mut rest = data;
        match self.pass_on(vm, raw, &mut rest, capacity) {
            Err(error) if error.matches(&BLOCKING_IO_ERROR) && (self.is_output || self.data.is_empty()) => {
                // The raw stream must not wait, so as much as fits is held for it.
                self.data.splice(vm, 0..std::mem::take(&mut self.done), Buf::new())?;
                let (held, left) = rest.split_at(rest.len().min(capacity.saturating_sub(self.data.len())));
                self.data.extend_from_slice(vm, held)?;
                self.is_output = true;
                if left.is_empty() { Ok(()) } else { Err(would_block(vm, data.len() - left.len())) }
            }
            outcome => outcome,
        }
    }

    /// If this fails, `data` is left as what has been neither written nor held.
    #[inline]
    fn pass_on(&mut self, vm: &Vm, raw: &Value, data: &mut &[u8], capacity: usize) -> Result<()> {
        if !self.is_output || self.data.len() + data.len() > capacity {
            self.settle(vm, raw)?;
        }
        // With no room to hold it back, it can still go out directly.
        if data.len() < capacity && self.data.extend_from_slice(vm, data).is_ok() {
            self.is_output = true;
            return Ok(());
        }
        self.drain(vm, raw)?;
        while !data.is_empty() {
            *data = &data[write_some(vm, raw, data)?..];
        }
        Ok(())
    }

    /// Reads ahead once more, by at most `size`. `None` if the raw stream would have had to wait.
    pub fn fill(&mut self, vm: &Vm, raw: &Value, size: usize) -> Result<Option<usize>> {
        self.drain(vm, raw)?;
        self.data.splice(vm, 0..std::mem::take(&mut self.done), Buf::new())?;
        if let Some(file) = raw.downcast_exact::<FileIo>() {
            return file.read_onto(vm, &mut self.data, size);
        }
        let room = ByteArray::zeroed(vm, size)?;
        let count = transfer(vm, raw, "readinto", room.as_value(), size)?;
        self.data.extend_from_slice(vm, room.read().get(..count.unwrap_or(0)).unwrap_or_default())?;
        Ok(count)
    }

    /// Reads ahead to the end. False if the raw stream would have had to wait.
    pub fn fill_to_end(&mut self, vm: &Vm, raw: &Value) -> Result<bool> {
        self.drain(vm, raw)?;
        if let Some(file) = raw.downcast_exact::<FileIo>() {
            return file.read_rest_onto(vm, &mut self.data);
        }
        let method = if vm.try_attr(raw, "readall")?.is_some() { "readall" } else { "read" };
        let rest = read_result(vm, vm.call_method(raw, method, [])?, method)?;
        rest.map_or(Ok(false), |rest| self.data.extend_from_slice(vm, &rest).map(|()| true))
    }

    /// Gives back the memory that one large read needed.
    pub fn shrink(&mut self, capacity: usize) {
        if self.lag() == 0 && self.data.capacity() / 2 > capacity {
            *self = Self::default();
        }
    }
}
