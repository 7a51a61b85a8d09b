//! The opcodes that carry numbers, text and bytes.

use dashu_int::IBig;
use vm_runtime::codecs::{self, Codec};
use vm_runtime::types::numbers::int::{big, to_int};
use vm_runtime::{Bytes, Ref, Result, Str, Value, raise};

use super::machine::Machine;
use crate::pickle::buffer::{has_property, view_of};
use crate::pickle::{op, reject};

impl Machine<'_> {
    #[inline]
    pub fn length<const WIDTH: usize>(&mut self, opcode: &str) -> Result<usize> {
        match isize::try_from(self.input.number::<WIDTH>()?) {
            Ok(len) => Ok(len as usize),
            Err(_) => raise!(
                self.vm,
                OVERFLOW_ERROR,
                "{opcode} exceeds system's maximum size of {} bytes",
                isize::MAX
            ),
        }
    }

    pub fn signed_length(&mut self, opcode: &str) -> Result<usize> {
        let Ok(len) = usize::try_from(self.input.number::<4>()? as i32) else {
            reject!(self.vm, "{opcode} pickle has negative byte count");
        };
        Ok(len)
    }

    /// A line that may not be empty.
    pub fn word(&mut self) -> Result<&[u8]> {
        let vm = self.vm;
        match self.input.line()? {
            [] => reject!(vm, "pickle data was truncated"),
            line => Ok(line),
        }
    }

    pub fn decimal(&mut self) -> Result<Value> {
        let vm = self.vm;
        match self.word()? {
            b"00" => Ok(Value::FALSE),
            b"01" => Ok(Value::TRUE),
            line => {
                let digits = line.strip_suffix(b"L").unwrap_or(line);
                match str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok()) {
                    Some(number) => vm.int(number),
                    None => to_int(vm, Codec::Latin1.decode(vm, digits, "strict")?.as_value()),
                }
            }
        }
    }

    pub fn decimal_float(&mut self) -> Result<Value> {
        let vm = self.vm;
        let text = Codec::Latin1.decode(vm, self.word()?, "strict")?;
        match text.text().as_str().and_then(|text| text.parse().ok()) {
            Some(number) => vm.float(number),
            None => {
                raise!(vm, VALUE_ERROR, "could not convert string to float: {}", vm.repr(text.as_value())?)
            }
        }
    }

    /// An integer in two's complement, with its lowest byte first.
    pub fn long_integer(&mut self, len: usize) -> Result<Value> {
        let vm = self.vm;
        let digits = self.input.take(len)?;
        if len > 8 {
            let _room = big::afford(vm, len / 4)?;
            return vm.big_int(IBig::from_le_bytes(digits));
        }
        let mut word = [if digits.last().is_some_and(|&top| top >= 0x80) { 0xFF } else { 0 }; 8];
        word[..len].copy_from_slice(digits);
        vm.int(i64::from_le_bytes(word))
    }

    #[inline]
    pub fn text<const WIDTH: usize>(&mut self) -> Result<Value> {
        let len = self.length::<WIDTH>("BINUNICODE")?;
        let (vm, data) = (self.vm, self.input.take(len)?);
        if data.is_ascii() { Str::ascii(vm, data) } else { Codec::Utf8.decode(vm, data, "surrogatepass") }
            .map(Into::into)
    }

    pub fn escaped_text(&mut self) -> Result<Value> {
        Codec::RawUnicodeEscape.decode(self.vm, self.input.line()?, "strict").map(Into::into)
    }

    #[inline]
    pub fn bytes<const WIDTH: usize>(&mut self) -> Result<Ref<Bytes>> {
        self.length::<WIDTH>("BINBYTES").and_then(|len| self.input.take_bytes(len))
    }

    /// A `str` of Python 2, which could be either text or bytes.
    pub fn old_string(&mut self, opcode: u8) -> Result<Value> {
        let vm = self.vm;
        let data = match opcode {
            op::SHORT_BINSTRING => self.bytes::<1>()?,
            op::BINSTRING => self.signed_length("BINSTRING").and_then(|len| self.input.take_bytes(len))?,
            _ => match self.input.line()? {
                [first @ (b'\'' | b'"'), inner @ .., last] if first == last => {
                    Codec::Latin1.encode(vm, &Codec::UnicodeEscape.decode(vm, inner, "strict")?, "strict")?
                }
                _ => reject!(vm, "the STRING opcode argument must be quoted"),
            },
        };
        let [encoding, errors] =
            [&self.unpickler.encoding, &self.unpickler.errors].map(|it| it.get_as::<Str>());
        let errors = errors.as_ref().map(|errors| errors.to_utf8(vm)).transpose()?;
        match encoding.as_ref().map_or(Ok("ascii"), |encoding| encoding.to_utf8(vm))? {
            "bytes" => Ok(data.into()),
            encoding => codecs::decode(vm, &data, Some(encoding), errors).map(Into::into),
        }
    }

    pub fn next_buffer(&mut self) -> Result<Value> {
        let Some(buffers) = self.unpickler.buffers.get() else {
            reject!(self.vm, "pickle stream refers to out-of-band data but no *buffers* argument was given");
        };
        let Some(buffer) = self.vm.next(&buffers)? else {
            reject!(self.vm, "not enough out-of-band buffers")
        };
        Ok(buffer)
    }

    pub fn read_only_buffer(&mut self) -> Result<Value> {
        let (vm, buffer) = (self.vm, self.pop()?);
        let view = view_of(vm, &buffer)?;
        if has_property(vm, &view, "readonly")? {
            Ok(buffer)
        } else {
            vm.call_method(&view, "toreadonly", [])
        }
    }
}
