//! Values to `marshal` data.

use super::{DIGIT_BITS, MAX_DEPTH, tag};
use dashu_int::ops::{BitTest, UnsignedAbs};
use vm_bytecode::{Encode, container};
use vm_runtime::exceptions::STOP_ITERATION;
use vm_runtime::types::callables::code::Code;
use vm_runtime::types::containers::set::{SET, Set};
use vm_runtime::types::containers::slice::Slice;
use vm_runtime::types::numbers::complex::{COMPLEX, Complex, to_complex};
use vm_runtime::types::numbers::float::FLOAT;
use vm_runtime::types::numbers::int::{INT, big, with_index};
use vm_runtime::{Buf, Bytes, BytesLike, Dict, List, Ref, Result, Str, Tuple, Value, Vm, error, raise};

struct Writer<'vm> {
    vm: &'vm Vm,
    out: Buf<u8>,
    version: i64,
    allow_code: bool,
    /// Each remembered object's number, by its `id`. `kept` stops that from being reused.
    numbers: Ref<Dict>,
    kept: Buf<Value>,
}

pub fn write(vm: &Vm, value: &Value, version: i64, allow_code: bool) -> Result<Ref<Bytes>> {
    let mut writer =
        Writer { vm, out: Buf::new(), version, allow_code, numbers: Dict::new(vm)?, kept: Buf::new() };
    writer.value(value, 0)?;
    Bytes::new(vm, &writer.out)
}

impl Writer<'_> {
    fn bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.out.extend_from_slice(self.vm, bytes)
    }

    fn len(&mut self, len: usize) -> Result<()> {
        self.bytes(
            &i32::try_from(len)
                .map_err(|_| error!(self.vm, VALUE_ERROR, "unmarshallable object"))?
                .to_le_bytes(),
        )
    }

    fn counted(&mut self, bytes: &[u8]) -> Result<()> {
        self.vm.charge_bytes(bytes.len())?;
        self.len(bytes.len()).and_then(|()| self.bytes(bytes))
    }

    fn value(&mut self, value: &Value, depth: usize) -> Result<()> {
        let vm = self.vm;
        if depth >= MAX_DEPTH || vm.check_stack("").is_err() {
            raise!(vm, VALUE_ERROR, "object too deeply nested to marshal");
        }
        vm.charge(1)?;
        let singletons = [
            (Value::NONE, tag::NONE),
            (Value::FALSE, tag::FALSE),
            (Value::TRUE, tag::TRUE),
            (Value::ELLIPSIS, tag::ELLIPSIS),
            (STOP_ITERATION.to_value(), tag::STOP_ITERATION),
        ];
        if let Some((_, tag)) = singletons.iter().find(|(singleton, _)| singleton.is(value)) {
            return self.bytes(&[*tag]);
        }
        let may_recur = value.reference_count().map_or(value.downcast::<Str>().is_some(), |count| count > 1);
        let mut remembered = 0;
        if self.version >= 3 && may_recur {
            let id = Value::from_len(value.address());
            if let Some(number) = self.numbers.get(vm, &id)? {
                return self.bytes(&[tag::REFERENCE]).and_then(|()| self.len(vm.to_i64(&number)? as usize));
            }
            self.numbers.set(vm, &id, Value::from_len(self.kept.len()))?;
            self.kept.push(vm, value.clone())?;
            remembered = tag::REMEMBERED;
        }
        // The tag is known only once the contents have been looked at.
        let start = self.out.len();
        self.bytes(&[0])?;
        self.out[start] = self.contents(value, depth + 1)? | remembered;
        Ok(())
    }

    fn items(&mut self, items: &[Value], depth: usize) -> Result<()> {
        items.iter().try_for_each(|item| self.value(item, depth))
    }

    /// Writes what follows the tag, and returns the tag.
    fn contents(&mut self, value: &Value, depth: usize) -> Result<u8> {
        let vm = self.vm;
        if value.is_exactly(&INT) {
            self.integer(value)
        } else if let Some(number) = value.as_float().filter(|_| value.is_exactly(&FLOAT)) {
            self.floats(&[number], [tag::TEXT_FLOAT, tag::FLOAT])
        } else if value.is_exactly(&COMPLEX) {
            let Complex { real, imag } = to_complex(vm, value)?;
            self.floats(&[real, imag], [tag::TEXT_COMPLEX, tag::COMPLEX])
        } else if let Some(text) = value.downcast_exact::<Str>() {
            self.text(text)
        } else if let Some(short) =
            value.downcast_exact::<Tuple>().filter(|tuple| self.version >= 4 && tuple.len() < 256)
        {
            self.bytes(&[short.len() as u8])?;
            self.items(short, depth).map(|()| tag::SHORT_TUPLE)
        } else if value.is_exact_list_or_tuple() || value.downcast_exact::<Set>().is_some() {
            let items = vm.collect(value)?;
            self.len(items.len())?;
            self.items(&items, depth)?;
            Ok(match value.downcast::<Set>() {
                Some(_) => {
                    if value.is_exactly(&SET) {
                        tag::SET
                    } else {
                        tag::FROZENSET
                    }
                }
                None => {
                    if value.downcast::<List>().is_some() {
                        tag::LIST
                    } else {
                        tag::TUPLE
                    }
                }
            })
        } else if let Some(dict) = value.downcast_exact::<Dict>() {
            dict.items().try_for_each(|pair| self.items(&<[Value; 2]>::from(pair), depth))?;
            self.bytes(&[tag::END]).map(|()| tag::DICT)
        } else if let Some(slice) = value.downcast::<Slice>().filter(|_| self.version >= 5) {
            [&slice.start, &slice.stop, &slice.step]
                .into_iter()
                .try_for_each(|part| self.value(part, depth))
                .map(|()| tag::SLICE)
        } else if let Some(code) = value.downcast::<Code>() {
            if !self.allow_code {
                raise!(vm, VALUE_ERROR, "marshalling code objects is disallowed");
            }
            self.bytes(&container::fingerprint().to_le_bytes())?;
            self.counted(code.origin.filename.as_bytes())?;
            self.counted(&code.bytecode.to_bytes()).map(|()| tag::CODE)
        } else if let Some(buffer) = BytesLike::of(vm, value)? {
            self.counted(&buffer.to_bytes(vm)?).map(|()| tag::BYTES)
        } else {
            raise!(vm, VALUE_ERROR, "unmarshallable object")
        }
    }

    fn integer(&mut self, value: &Value) -> Result<u8> {
        if let Some(small) = value.as_i64().and_then(|number| i32::try_from(number).ok()) {
            return self.bytes(&small.to_le_bytes()).map(|()| tag::INT);
        }
        let number = with_index(self.vm, value, |number| Ok(number.widen().into_owned()))?;
        let (sign, magnitude) = (if big::is_negative(&number) { -1 } else { 1 }, number.unsigned_abs());
        let digits = magnitude.bit_len().div_ceil(DIGIT_BITS);
        self.vm.charge(digits)?;
        self.bytes(&(sign * digits as i32).to_le_bytes())?;
        for digit in 0..digits {
            let bits = (0..DIGIT_BITS).map(|bit| u16::from(magnitude.bit(digit * DIGIT_BITS + bit)) << bit);
            self.bytes(&bits.sum::<u16>().to_le_bytes())?;
        }
        Ok(tag::LONG)
    }

    fn floats(&mut self, numbers: &[f64], [as_text, as_bits]: [u8; 2]) -> Result<u8> {
        for &number in numbers {
            if self.version >= 2 {
                self.bytes(&number.to_le_bytes())?;
            } else {
                let text = self.vm.repr(&self.vm.float(number)?)?;
                self.bytes(&[text.char_count() as u8]).and_then(|()| self.bytes(text.as_bytes()))?;
            }
        }
        Ok(if self.version >= 2 { as_bits } else { as_text })
    }

    fn text(&mut self, text: &Ref<Str>) -> Result<u8> {
        let tags = match u8::try_from(text.char_count()) {
            _ if self.version < 4 || !text.is_ascii() => {
                self.counted(text.as_bytes()).map(|()| [tag::STR, tag::INTERNED])?
            }
            Err(_) => self.counted(text.as_bytes()).map(|()| [tag::ASCII, tag::ASCII_INTERNED])?,
            Ok(len) => {
                self.bytes(&[len]).and_then(|()| self.bytes(text.as_bytes()))?;
                [tag::SHORT_ASCII, tag::SHORT_ASCII_INTERNED]
            }
        };
        Ok(tags[usize::from(self.version >= 3 && text.is_interned())])
    }
}
