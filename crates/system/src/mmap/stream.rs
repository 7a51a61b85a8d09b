//! A mapping as a file, with a position.

use vm_runtime::{Bytes, BytesLike, ClampedIndex, Ref, Result, Vm, error, methods, raise};

use super::{MMAP, Mmap, span};

impl Mmap {
    /// Takes as much from the position on as `choose` says of what is left.
    fn take(&self, vm: &Vm, choose: impl FnOnce(&[u8]) -> usize) -> Result<Ref<Bytes>> {
        let memory = self.memory(vm)?;
        let all = memory.read();
        let rest = all.get(self.position.get()..).unwrap_or_default();
        let taken = Bytes::new(vm, &rest[..choose(rest).min(rest.len())])?;
        self.position.update(|position| position + taken.len());
        drop(all);
        vm.charge_bytes(taken.len()).map(|()| taken)
    }

    fn put(&self, vm: &Vm, data: &[u8], complaint: &str) -> Result<()> {
        let (memory, start) = (self.to_change(vm)?, self.position.get());
        match memory.write(vm)?.get_mut(start..start + data.len()) {
            Some(room) => room.copy_from_slice(data),
            None => raise!(vm, VALUE_ERROR, "{complaint} out of range"),
        }
        self.position.set(start + data.len());
        vm.charge_bytes(data.len())
    }

    fn search(
        &self,
        vm: &Vm,
        bounds: [Option<ClampedIndex>; 2],
        find: impl Fn(&[u8]) -> Option<usize>,
    ) -> Result<i64> {
        let memory = self.memory(vm)?;
        let len = memory.read().len() as i64;
        let place =
            |index: ClampedIndex| (if index.0 < 0 { index.0 + len } else { index.0 }).clamp(0, len) as usize;
        let [start, end] = bounds;
        let (start, end) = (start.map_or(self.position.get(), place), end.map_or(len as usize, place));
        let found = memory.read().get(start..end).and_then(find).map(|at| start + at);
        vm.charge_bytes(found.unwrap_or(end).saturating_sub(start))?;
        Ok(found.map_or(-1, |at| at as i64))
    }
}

#[methods(METHODS for MMAP)]
impl Mmap {
    /// The next `n` bytes, or all that are left.
    #[signature("(self, n=None, /)")]
    fn read(&self, vm: &Vm, n: Option<i64>) -> Result<Ref<Bytes>> {
        self.take(vm, |_| n.and_then(|n| n.try_into().ok()).unwrap_or(usize::MAX))
    }

    /// The next byte, as a number.
    fn read_byte(&self, vm: &Vm) -> Result<u8> {
        self.take(vm, |_| 1)?
            .first()
            .copied()
            .ok_or_else(|| error!(vm, VALUE_ERROR, "read byte out of range"))
    }

    /// The next line, with its ending.
    fn readline(&self, vm: &Vm) -> Result<Ref<Bytes>> {
        self.take(vm, |rest| memchr::memchr(b'\n', rest).map_or(usize::MAX, |end| end + 1))
    }

    /// Writes all of `data` at the position, and returns its length.
    fn write(&self, vm: &Vm, data: BytesLike) -> Result<usize> {
        // It may be a view of this very memory.
        self.put(vm, &data.to_bytes(vm)?, "data").map(|()| data.len())
    }

    /// Writes one byte, given as a number.
    fn write_byte(&self, vm: &Vm, byte: i64) -> Result<()> {
        let byte =
            u8::try_from(byte).map_err(|_| error!(vm, OVERFLOW_ERROR, "byte must be in range(0, 256)"))?;
        self.put(vm, &[byte], "write byte")
    }

    /// Where `sub` first is, from the position or between the bounds, or -1.
    fn find(
        &self,
        vm: &Vm,
        sub: BytesLike,
        start: Option<ClampedIndex>,
        end: Option<ClampedIndex>,
    ) -> Result<i64> {
        self.search(vm, [start, end], |part| memchr::memmem::find(part, &sub.borrow()))
    }

    /// Like `find`, for the last place.
    fn rfind(
        &self,
        vm: &Vm,
        sub: BytesLike,
        start: Option<ClampedIndex>,
        end: Option<ClampedIndex>,
    ) -> Result<i64> {
        self.search(vm, [start, end], |part| memchr::memmem::rfind(part, &sub.borrow()))
    }

    /// Moves to `pos` from the start, the position or the end, for `whence` 0, 1 or 2.
    #[signature("(self, pos, whence=0, /)")]
    fn seek(&self, vm: &Vm, pos: i64, whence: i64) -> Result<usize> {
        let len = self.__len__(vm)?;
        let Some(&base) = [0, self.position.get(), len].get(whence as usize) else {
            raise!(vm, VALUE_ERROR, "unknown seek type");
        };
        let Some(target) = span(pos.saturating_add(base as i64), 0, len) else {
            raise!(vm, VALUE_ERROR, "seek out of range");
        };
        self.position.set(target.start);
        Ok(target.start)
    }

    fn seekable(&self) -> bool {
        true
    }

    /// The position.
    fn tell(&self, vm: &Vm) -> Result<usize> {
        self.memory(vm).map(|_| self.position.get())
    }
}
