//! An array's items, between Python values and bytes.

use std::ops::Range;

use vm_runtime::types::text::bytearray::ByteArray;
use vm_runtime::types::text::memoryview::{ItemFormat, ItemKind};
use vm_runtime::{Error, Payload, Ref, Result, Str, Trace, Value, Vm, error, raise};

use super::ARRAY;

pub const TYPECODES: &str = "bBuwhHiIlLqQfd";

#[derive(Trace)]
pub struct Array {
    pub data: Ref<ByteArray>,
    #[untraced]
    pub format: ItemFormat,
}

impl Payload for Array {
    const NAME: &'static str = "array.array";
}

pub fn format_of(vm: &Vm, typecode: u32) -> Result<ItemFormat> {
    let code = TYPECODES.bytes().find(|&code| u32::from(code) == typecode);
    code.and_then(ItemFormat::of).ok_or_else(|| {
        error!(vm, VALUE_ERROR, "bad typecode (must be b, B, u, w, h, H, i, I, l, L, q, Q, f or d)")
    })
}

#[cold]
fn out_of_range(vm: &Vm, code: u8, number: &Value) -> Error {
    let is_negative = vm.clamped_index(number).is_ok_and(|number| number < 0);
    let c_type = match (code, number.as_i64()) {
        (b'I' | b'L', _) if is_negative => Err("can't convert negative value to unsigned int"),
        (b'Q', _) if is_negative => Err("can't convert negative int to unsigned"),
        (b'q' | b'Q', _) => Err("int too big to convert"),
        (b'I', None) if ItemFormat::of(b'L').is_some_and(|long| long.pack_integer(number).is_some()) => {
            Ok("unsigned int")
        }
        (b'I' | b'L', None) => Err("Python int too large to convert to C unsigned long"),
        (b'l' | b'L', _) | (_, None) => Err("Python int too large to convert to C long"),
        (b'b', Some(-0x8000..0x8000)) => Ok("signed char"),
        (b'B', _) => Ok("unsigned byte integer"),
        (b'b' | b'h', _) => Ok("signed short integer"),
        (b'H', Some(-0x8000_0000..0x8000_0000)) => Ok("unsigned short"),
        (b'I', _) => Ok("unsigned int"),
        _ => Ok("signed integer"),
    };
    let bound = if is_negative { "less than minimum" } else { "greater than maximum" };
    match c_type {
        Ok(c_type) => error!(vm, OVERFLOW_ERROR, "{c_type} is {bound}"),
        Err(message) => error!(vm, OVERFLOW_ERROR, "{message}"),
    }
}

impl Array {
    /// A plain array of this one's type.
    pub fn sibling(&self, vm: &Vm, data: Ref<ByteArray>) -> Result<Ref<Self>> {
        vm.alloc(&ARRAY, Self { data, format: self.format })
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.data.len() >> self.format.size().trailing_zeros()
    }

    pub fn is_text(&self) -> bool {
        self.format.kind == ItemKind::CodePoint
    }

    pub fn bytes_of(&self, positions: Range<usize>) -> Range<usize> {
        positions.start * self.format.size()..positions.end * self.format.size()
    }

    #[inline(always)]
    pub fn get(&self, vm: &Vm, position: usize) -> Result<Option<Value>> {
        let bits = self.format.load(&self.data.read(), position.saturating_mul(self.format.size()));
        bits.map(|bits| self.format.unpack(vm, bits)).transpose()
    }

    /// The items, each fetched afresh, so that the array may change along the way.
    pub fn items<'a>(&'a self, vm: &'a Vm) -> impl Iterator<Item = Result<Value>> + 'a {
        (0..).map_while(move |position| vm.charge(1).and_then(|()| self.get(vm, position)).transpose())
    }

    /// The bits of `value` as an item. This may run script code.
    #[inline(always)]
    pub fn pack(&self, vm: &Vm, value: &Value) -> Result<u64> {
        match self.format.kind {
            ItemKind::Float => Ok(self.format.pack_float(vm.to_f64(value)?)),
            ItemKind::CodePoint => pack_character(vm, value),
            _ => {
                let number = vm.index(value)?;
                self.format.pack_integer(&number).ok_or_else(|| out_of_range(vm, self.format.code, &number))
            }
        }
    }

    pub fn check_resizable(&self, vm: &Vm) -> Result<()> {
        if self.data.is_exported() {
            raise!(vm, BUFFER_ERROR, "cannot resize an array that is exporting buffers");
        }
        Ok(())
    }

    /// Replaces the items at `positions` with those whose bytes are `data`.
    pub fn splice(&self, vm: &Vm, positions: Range<usize>, data: &[u8]) -> Result<()> {
        let range = self.bytes_of(positions);
        if range.len() != data.len() {
            self.check_resizable(vm)?;
        }
        if range.start == self.data.len() {
            self.data.push_slice(vm, data)
        } else {
            self.data.splice(vm, range, data)
        }
    }

    pub fn push_bytes(&self, vm: &Vm, data: &[u8]) -> Result<()> {
        if !data.len().is_multiple_of(self.format.size()) {
            raise!(vm, VALUE_ERROR, "bytes length not a multiple of item size");
        }
        self.splice(vm, self.len()..self.len(), data)
    }

    /// Inserts before `position`, or at the end if that is beyond it.
    pub fn insert_bits(&self, vm: &Vm, position: usize, bits: u64) -> Result<()> {
        let (mut item, position) = ([0; 8], position.min(self.len()));
        self.format.store(&mut item, 0, bits);
        self.splice(vm, position..position, &item[..self.format.size()])
    }

    pub fn push_all(&self, vm: &Vm, items: impl IntoIterator<Item = Result<Value>>) -> Result<()> {
        items.into_iter().try_for_each(|item| self.insert_bits(vm, usize::MAX, self.pack(vm, &item?)?))
    }

    /// The first of `positions` whose item equals `value`.
    pub fn find(&self, vm: &Vm, value: &Value, positions: Range<usize>) -> Result<Option<usize>> {
        for position in positions {
            vm.charge(1)?;
            let Some(item) = self.get(vm, position)? else { break };
            if vm.equal(&item, value)? {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }
}

fn pack_character(vm: &Vm, value: &Value) -> Result<u64> {
    let Some(text) = value.downcast::<Str>() else {
        raise!(vm, TYPE_ERROR, "array item must be a unicode character, not {}", value.type_name());
    };
    let len = text.char_count();
    let code = text.only_code_point().map(u64::from);
    code.ok_or_else(|| {
        error!(vm, TYPE_ERROR, "array item must be a unicode character, not a string of length {len}")
    })
}
