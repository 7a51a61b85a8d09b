//! Gathers a pickle's bytes into frames, and hands them to the file.

use std::mem::take;

use vm_runtime::{Buf, Bytes, Result, Trace, Value, Vm};

use crate::pickle::op;

/// A frame ends at the first chance after this size, and data of this size goes outside any.
pub const FRAME_BYTES: usize = 1 << 16;
const FIRST_BYTES: usize = 512;
const HEADER_BYTES: usize = 9;
/// Anything shorter is not worth a header.
const LEAST_FRAME_BYTES: usize = 4;

/// What has not gone to the file yet.
#[derive(Default, Trace)]
pub struct Unsent {
    bytes: Buf<u8>,
    is_framed: bool,
    /// Where the contents of the present frame start, or zero if none is open.
    start: usize,
}

pub struct Output<'vm> {
    vm: &'vm Vm,
    /// Without a file's `write` method, everything stays in `bytes`.
    write: Option<Value>,
    bytes: Buf<u8>,
    is_framed: bool,
    start: usize,
}

impl<'vm> Output<'vm> {
    pub fn new(vm: &'vm Vm, write: Option<Value>) -> Self {
        Self { vm, write, bytes: Buf::new(), is_framed: false, start: 0 }
    }

    pub fn begin_pickle(&mut self, protocol: u8) -> Result<()> {
        self.bytes.clear();
        self.bytes.reserve(self.vm, FIRST_BYTES)?;
        self.start = 0;
        if protocol >= 2 {
            self.bytes(&[op::PROTO, protocol])?;
        }
        self.is_framed = protocol >= 4;
        self.open_frame()
    }

    /// Gives up the present frame, so that another writer can go on with it.
    pub fn suspend(&mut self) -> Result<Unsent> {
        if !self.is_framed && !self.bytes.is_empty() {
            self.flush()?;
        }
        let (bytes, is_framed, start) =
            (take(&mut self.bytes), take(&mut self.is_framed), take(&mut self.start));
        Ok(Unsent { bytes, is_framed, start })
    }

    pub fn resume(&mut self, unsent: Unsent) {
        Unsent { bytes: self.bytes, is_framed: self.is_framed, start: self.start } = unsent;
    }

    #[inline(always)]
    pub fn byte(&mut self, byte: u8) -> Result<()> {
        self.bytes.push(self.vm, byte)
    }

    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.bytes.extend_bytes(self.vm, bytes)
    }

    /// An opcode, and the low `WIDTH` bytes of a number.
    #[inline(always)]
    pub fn number<const WIDTH: usize>(&mut self, opcode: u8, number: u64) -> Result<()> {
        // They are joined in registers. Reading them back from the stack would wait for both writes.
        let both = (u128::from(number) << 8 | u128::from(opcode)).to_le_bytes();
        self.bytes.extend_from_slice(self.vm, &both[..=WIDTH])
    }

    pub fn line(&mut self, opcode: u8, text: &[u8]) -> Result<()> {
        self.vm.charge_bytes(text.len())?;
        self.byte(opcode)?;
        self.bytes(text)?;
        self.byte(b'\n')
    }

    pub fn open_frame(&mut self) -> Result<()> {
        if self.is_framed {
            self.number::<8>(op::FRAME, 0)?;
            self.start = self.bytes.len();
        }
        Ok(())
    }

    pub fn close_frame(&mut self) {
        let start @ 1.. = take(&mut self.start) else { return };
        let len = self.bytes.len() - start;
        if len >= LEAST_FRAME_BYTES {
            self.bytes[start - 8..start].copy_from_slice(&(len as u64).to_le_bytes());
        } else {
            self.bytes.copy_within(start.., start - HEADER_BYTES);
            self.bytes.truncate(self.bytes.len() - HEADER_BYTES);
        }
    }

    fn flush(&mut self) -> Result<()> {
        if let Some(write) = &self.write {
            self.vm.call(write, [Bytes::new(self.vm, &self.bytes)?.as_value()])?;
            self.bytes.clear();
        }
        Ok(())
    }

    /// Call this between opcodes.
    #[inline]
    pub fn end_frame_if_full(&mut self) -> Result<()> {
        if self.is_frame_full() { self.end_frame() } else { Ok(()) }
    }

    #[inline(always)]
    pub fn is_frame_full(&self) -> bool {
        self.bytes.len() - self.start >= FRAME_BYTES
    }

    #[cold]
    pub fn end_frame(&mut self) -> Result<()> {
        self.close_frame();
        self.flush()?;
        self.open_frame()
    }

    /// Writes large data after its opcode and length, once the frame is closed. `object` holds just that data.
    pub fn unframed(&mut self, data: &[u8], object: Option<&Value>) -> Result<()> {
        self.vm.charge_bytes(data.len())?;
        if let Some(write) = self.write.clone() {
            self.flush()?;
            let object =
                object.map_or_else(|| Bytes::new(self.vm, data).map(Into::into), |it| Ok(it.clone()))?;
            self.vm.call(&write, [&object])?;
        } else {
            self.bytes(data)?;
        }
        self.open_frame()
    }

    /// Gives the whole pickle, unless it went to a file.
    pub fn finish(&mut self) -> Result<Buf<u8>> {
        self.close_frame();
        self.is_framed = false;
        self.flush().map(|()| take(&mut self.bytes))
    }
}
