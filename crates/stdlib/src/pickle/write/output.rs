//! Gathers a pickle's bytes into frames, and hands them to the file.

use vm_runtime::{Buf, Bytes, Result, Value, Vm};

use crate::pickle::op;

/// A frame ends at the first chance after this size, and data of this size goes outside any.
pub const FRAME_BYTES: usize = 1 << 16;
const HEADER_BYTES: usize = 9;
/// Anything shorter is not worth a header.
const LEAST_FRAME_BYTES: usize = 4;

pub struct Output<'vm> {
    vm: &'vm Vm,
    /// Without a file's `write` method, everything stays in `bytes`.
    write: Option<Value>,
    bytes: Buf<u8>,
    is_framed: bool,
    /// Where the contents of the present frame start.
    start: usize,
}

impl<'vm> Output<'vm> {
    pub fn new(vm: &'vm Vm, write: Option<Value>, is_framed: bool) -> Self {
        Self { vm, write, bytes: Buf::new(), is_framed, start: 0 }
    }

    #[inline]
    pub fn byte(&mut self, byte: u8) -> Result<()> {
        self.bytes.push(self.vm, byte)
    }

    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.bytes.extend_from_slice(self.vm, bytes)
    }

    /// An opcode, and the low `WIDTH` bytes of a number.
    #[inline]
    pub fn number<const WIDTH: usize>(&mut self, opcode: u8, number: u64) -> Result<()> {
        self.byte(opcode)?;
        self.bytes(&number.to_le_bytes()[..WIDTH])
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
        }
        self.start = self.bytes.len();
        Ok(())
    }

    pub fn close_frame(&mut self) {
        let len = self.bytes.len() - self.start;
        if self.is_framed && len >= LEAST_FRAME_BYTES {
            self.bytes[self.start - 8..self.start].copy_from_slice(&(len as u64).to_le_bytes());
        } else if self.is_framed {
            self.bytes.copy_within(self.start.., self.start - HEADER_BYTES);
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
        if self.bytes.len() - self.start < FRAME_BYTES {
            return Ok(());
        }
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
    pub fn finish(mut self) -> Result<Buf<u8>> {
        self.close_frame();
        self.flush().map(|()| self.bytes)
    }
}
