//! Values that have no parts.

use dashu_int::ops::BitTest;
use vm_runtime::codecs::Codec;
use vm_runtime::types::numbers::float::FLOAT;
use vm_runtime::types::numbers::int::{INT, big, with_index};
use vm_runtime::types::text::bytearray::ByteArray;
use vm_runtime::{Bytes, BytesLike, Ref, Result, Str, StrBuilder, Value, raise};

use super::output::FRAME_BYTES;
use super::writer::Writer;
use crate::pickle::buffer::{has_property, view_of};
use crate::pickle::memo::Numbers;
use crate::pickle::{op, refuse};

/// The opcodes for data whose length takes one, four and eight bytes.
type Widths = (Option<u8>, Option<u8>, u8);

const BYTES: Widths = (Some(op::SHORT_BINBYTES), Some(op::BINBYTES), op::BINBYTES8);
const BYTEARRAY: Widths = (None, None, op::BYTEARRAY8);

impl Writer<'_> {
    /// Writes one of the commonest values, in any protocol but 0, unless the frame is full. It runs no script code
    /// and pays for nothing.
    #[inline(always)]
    pub fn simple(&mut self, memo: &mut Numbers, value: &Value) -> Result<bool> {
        if self.out.is_frame_full() {
            return Ok(false);
        } else if let Some(text) = value.downcast_exact::<Str>() {
            let (data, number) = (text.as_bytes(), memo.len());
            match memo.find(value) {
                Ok(number) => self.recall(number)?,
                Err(_) if data.len() >= 0x100 || self.pickler.fast.get() != 0 => return Ok(false),
                Err(vacancy) => {
                    match self.protocol {
                        4.. => self.out.number::<1>(op::SHORT_BINUNICODE, data.len() as u64)?,
                        _ => self.out.number::<4>(op::BINUNICODE, data.len() as u64)?,
                    }
                    self.out.bytes(data)?;
                    memo.fill(self.vm, vacancy, value, number)?;
                    self.assign(number)?;
                }
            }
        } else {
            return self.scalar(value);
        }
        Ok(true)
    }

    /// Writes a value that is never remembered. False for any other.
    #[inline(always)]
    fn scalar(&mut self, value: &Value) -> Result<bool> {
        if let Some(number) = value.as_small_int().and_then(|it| i32::try_from(it).ok()) {
            match number {
                _ if self.protocol == 0 => self.textual_scalar(value)?,
                0..0x100 => self.out.number::<1>(op::BININT1, number as u64)?,
                0x100..0x10000 => self.out.number::<2>(op::BININT2, number as u64)?,
                _ => self.out.number::<4>(op::BININT, number as u64)?,
            }
        } else if value.is_none() {
            self.out.byte(op::NONE)?;
        } else if let Some(truth) = value.as_bool() {
            match self.protocol {
                2.. => self.out.byte(if truth { op::NEWTRUE } else { op::NEWFALSE })?,
                _ => self.textual_scalar(value)?,
            }
        } else if let Some(number) = value.as_float().filter(|_| value.is_exactly(&FLOAT)) {
            match self.protocol {
                0 => self.textual_scalar(value)?,
                _ => self.out.number::<8>(op::BINFLOAT, number.to_bits().swap_bytes())?,
            }
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    #[inline(never)]
    fn textual_scalar(&mut self, value: &Value) -> Result<()> {
        match (value.as_bool(), value.as_small_int()) {
            (Some(truth), _) => self.out.line(op::INT, if truth { b"01" } else { b"00" }),
            (_, Some(number)) => self.out.line(op::INT, number.to_string().as_bytes()),
            _ => self.out.line(op::FLOAT, self.vm.repr(value)?.as_bytes()),
        }
    }

    /// Writes a value that has no parts, or has been written before. False for any other.
    #[inline(never)]
    pub fn atom(&mut self, value: &Value) -> Result<bool> {
        self.vm.charge(1)?;
        self.out.end_frame_if_full()?;
        if self.scalar(value)? {
            return Ok(true);
        } else if let Some(number) = self.number_of(value)? {
            self.recall(number)?;
        } else if let Some(text) = value.downcast_exact::<Str>() {
            self.text(text)?;
        } else if value.is_exactly(&INT) {
            self.long_integer(value)?;
        } else if let Some(data) = value.downcast_exact::<Bytes>().filter(|_| self.protocol >= 3) {
            self.counted(value, data, BYTES)?;
        } else if self.protocol >= 5 && value.downcast_exact::<ByteArray>().is_some() {
            self.counted(value, &BytesLike::new(self.vm, value)?.to_bytes(self.vm)?, BYTEARRAY)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn long_integer(&mut self, value: &Value) -> Result<()> {
        let vm = self.vm;
        if self.protocol < 2 {
            return self.out.line(op::LONG, format!("{}L", vm.repr(value)?).as_bytes());
        } else if let Some(number) = value.as_i64() {
            let len = (64 - number.max(!number).leading_zeros() as usize) / 8 + 1;
            self.out.number::<1>(op::LONG1, len as u64)?;
            return self.out.bytes(&number.to_le_bytes()[..len]);
        }
        with_index(vm, value, |number| {
            let number = number.widen();
            let _room = big::afford(vm, 2 * big::words(&number))?;
            let is_negative = big::is_negative(&number);
            let len = if is_negative { (!&*number).bit_len() } else { number.bit_len() } / 8 + 1;
            let mut digits = number.to_le_bytes().into_vec();
            digits.resize(len, if is_negative { 0xFF } else { 0 });
            match len {
                ..0x100 => self.out.number::<1>(op::LONG1, len as u64)?,
                0x100..0x8000_0000 => self.out.number::<4>(op::LONG4, len as u64)?,
                _ => raise!(vm, OVERFLOW_ERROR, "int too large to pickle"),
            }
            self.out.bytes(&digits)
        })
    }

    #[inline]
    fn text(&mut self, text: &Ref<Str>) -> Result<()> {
        if self.protocol > 0 {
            let short = (self.protocol >= 4).then_some(op::SHORT_BINUNICODE);
            return self.counted(
                text.as_value(),
                text.as_bytes(),
                (short, Some(op::BINUNICODE), op::BINUNICODE8),
            );
        }
        let mut escaped = StrBuilder::new(self.vm);
        for code in text.text().code_points() {
            match code {
                0 | 0x0A | 0x0D | 0x1A | 0x5C => write!(escaped, "\\u{code:04x}")?,
                _ => escaped.push_code_point(code)?,
            }
        }
        self.out
            .line(op::UNICODE, &Codec::RawUnicodeEscape.encode(self.vm, &escaped.finish()?, "strict")?)?;
        self.remember(text.as_value())
    }

    /// Writes an object's data after its length.
    #[inline]
    fn counted(&mut self, object: &Value, data: &[u8], widths: Widths) -> Result<()> {
        let (len, is_large) = (data.len() as u64, data.len() >= FRAME_BYTES);
        if is_large {
            self.out.close_frame();
        }
        match widths {
            (Some(short), ..) if len < 0x100 => self.out.number::<1>(short, len)?,
            (_, Some(medium), _) if len < 1 << 32 => self.out.number::<4>(medium, len)?,
            (.., long) if self.protocol >= 4 => self.out.number::<8>(long, len)?,
            _ => raise!(
                self.vm,
                OVERFLOW_ERROR,
                "serializing an object larger than 4 GiB requires pickle protocol 4 or higher"
            ),
        }
        if is_large {
            self.out.unframed(data, Some(object).filter(|it| it.downcast::<Bytes>().is_some()))?;
        } else {
            self.vm.charge_bytes(data.len())?;
            self.out.bytes(data)?;
        }
        self.remember(object)
    }

    pub fn buffer(&mut self, buffer: &Value) -> Result<()> {
        let vm = self.vm;
        if self.protocol < 5 {
            refuse!(vm, "PickleBuffer can only be pickled with protocol >= 5");
        }
        let view = view_of(vm, buffer)?;
        if !has_property(vm, &view, "contiguous")? {
            refuse!(vm, "PickleBuffer can not be pickled when pointing to a non-contiguous buffer");
        }
        let is_read_only = has_property(vm, &view, "readonly")?;
        if let Some(callback) = self.pickler.buffer_callback.get()
            && !vm.truth(&vm.call(&callback, [buffer])?)?
        {
            return self.out.bytes(&[op::NEXT_BUFFER, op::READONLY_BUFFER][..1 + usize::from(is_read_only)]);
        }
        let data = BytesLike::new(vm, &view)?.to_bytes(vm)?;
        self.counted(buffer, &data, if is_read_only { BYTES } else { BYTEARRAY })
    }

    /// Writes a persistent id in the one form that protocol 0 has.
    pub fn textual_key(&mut self, key: &Value) -> Result<()> {
        let text = self.vm.str(key)?;
        if !text.is_ascii() {
            refuse!(self.vm, "persistent IDs in protocol 0 must be ASCII strings");
        } else if text.as_bytes().contains(&b'\n') {
            refuse!(self.vm, "persistent IDs in protocol 0 must not contain newlines");
        }
        self.out.line(op::PERSID, text.as_bytes())
    }
}
