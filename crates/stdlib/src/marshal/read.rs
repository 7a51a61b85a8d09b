//! `marshal` data to values. A length is never trusted: memory grows only as data arrives.

use super::{DIGIT_BITS, MAX_DEPTH, tag};
use dashu_int::{IBig, UBig};
use vm_bytecode::{container, is_text};
use vm_runtime::exceptions::STOP_ITERATION;
use vm_runtime::types::callables::code::{Code, Origin};
use vm_runtime::types::containers::set::{FROZENSET, SET, Set};
use vm_runtime::types::containers::slice::Slice;
use vm_runtime::{
    Buf, Bytes, Dict, Error, List, Ref, Result, Str, Text, Tuple, Value, Vm, codecs, error, import, raise,
};

pub enum Input {
    Memory(Ref<Bytes>),
    /// A file's `read` method.
    File(Value),
}

struct Reader<'vm> {
    vm: &'vm Vm,
    input: Input,
    position: usize,
    allow_code: bool,
    /// `None` for an immutable object whose parts are still being read.
    remembered: Buf<Option<Value>>,
}

pub fn read(vm: &Vm, input: Input, allow_code: bool) -> Result<Value> {
    Reader { vm, input, position: 0, allow_code, remembered: Buf::new() }.value(0)
}

impl Reader<'_> {
    fn bad(&self, what: impl std::fmt::Display) -> Error {
        error!(self.vm, VALUE_ERROR, "bad marshal data ({what})")
    }

    fn take(&mut self, len: usize) -> Result<Buf<u8>> {
        let vm = self.vm;
        let too_short = || error!(vm, EOF_ERROR, "marshal data too short");
        match &self.input {
            Input::Memory(data) => {
                let taken = data[self.position..].get(..len).ok_or_else(too_short)?;
                self.position += len;
                vm.charge_bytes(len).and_then(|()| Buf::from_slice(vm, taken))
            }
            Input::File(read) => {
                let mut taken = Buf::new();
                while taken.len() < len {
                    let wanted = (len - taken.len()).min(1 << 16);
                    match vm.call(read, [&Value::from_len(wanted)])?.into_ref::<Bytes>() {
                        Ok(block) if block.is_empty() => return Err(too_short()),
                        Ok(block) if block.len() > wanted => {
                            raise!(vm, VALUE_ERROR, "read() returned too much data")
                        }
                        Ok(block) => taken.extend_from_slice(vm, &block)?,
                        Err(other) => {
                            raise!(vm, TYPE_ERROR, "file.read() returned not bytes but {}", other.type_name())
                        }
                    }
                }
                Ok(taken)
            }
        }
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.take(N).map(|bytes| std::array::from_fn(|index| bytes[index]))
    }

    fn len(&mut self, is_short: bool) -> Result<usize> {
        let len = if is_short { self.array::<1>()?[0].into() } else { i32::from_le_bytes(self.array()?) };
        usize::try_from(len).map_err(|_| self.bad("size out of range"))
    }

    fn counted(&mut self, is_short: bool) -> Result<Buf<u8>> {
        self.len(is_short).and_then(|len| self.take(len))
    }

    fn value(&mut self, depth: usize) -> Result<Value> {
        self.value_or_end(depth)?.ok_or_else(|| self.bad("an end mark where an object belongs"))
    }

    fn value_or_end(&mut self, depth: usize) -> Result<Option<Value>> {
        let vm = self.vm;
        if depth >= MAX_DEPTH || vm.check_stack("").is_err() {
            raise!(vm, VALUE_ERROR, "recursion limit exceeded");
        }
        vm.charge(1)?;
        let is_end = |error: &Error| error.matches(&vm_runtime::exceptions::EOF_ERROR);
        let [byte] = self.array().map_err(|error| {
            if is_end(&error) { error!(vm, EOF_ERROR, "EOF read where object expected") } else { error }
        })?;
        let value = match byte & !tag::REMEMBERED {
            tag::END => return Ok(None),
            tag::NONE => Value::NONE,
            tag::FALSE => Value::FALSE,
            tag::TRUE => Value::TRUE,
            tag::ELLIPSIS => Value::ELLIPSIS,
            tag::STOP_ITERATION => STOP_ITERATION.to_value(),
            tag::REFERENCE => {
                let number = u32::from_le_bytes(self.array()?) as usize;
                self.remembered.get(number).cloned().flatten().ok_or_else(|| self.bad("invalid reference"))?
            }
            tag => {
                let number = (byte != tag).then_some(self.remembered.len());
                self.remembered.extend(vm, number.map(|_| None))?;
                let value = self.contents(tag, number, depth + 1)?;
                self.remember(number, &value);
                value
            }
        };
        Ok(Some(value))
    }

    fn remember(&mut self, number: Option<usize>, value: &Value) {
        if let Some(number) = number {
            self.remembered[number] = Some(value.clone());
        }
    }

    fn for_each_item(
        &mut self,
        is_short: bool,
        depth: usize,
        mut add: impl FnMut(Value) -> Result<()>,
    ) -> Result<()> {
        (0..self.len(is_short)?).try_for_each(|_| add(self.value(depth)?))
    }

    fn contents(&mut self, tag: u8, number: Option<usize>, depth: usize) -> Result<Value> {
        let vm = self.vm;
        let is_bad_key = |error: &Error| {
            error.matches(&vm_runtime::exceptions::TYPE_ERROR)
                || error.matches(&vm_runtime::exceptions::RECURSION_ERROR)
        };
        let hashed = |error| {
            if is_bad_key(&error) {
                error!(vm, VALUE_ERROR, "bad marshal data (unhashable key)")
            } else {
                error
            }
        };
        match tag {
            tag::INT => Ok(Value::from_i32(i32::from_le_bytes(self.array()?))),
            tag::INT64 => vm.int(i64::from_le_bytes(self.array()?)),
            tag::LONG => self.long(),
            tag::FLOAT | tag::TEXT_FLOAT => vm.float(self.float(tag == tag::FLOAT)?),
            tag::COMPLEX | tag::TEXT_COMPLEX => {
                vm.complex(self.float(tag == tag::COMPLEX)?, self.float(tag == tag::COMPLEX)?)
            }
            tag::BYTES => Bytes::new(vm, &self.counted(false)?).map(Into::into),
            tag::STR
            | tag::INTERNED
            | tag::ASCII
            | tag::ASCII_INTERNED
            | tag::SHORT_ASCII
            | tag::SHORT_ASCII_INTERNED => {
                let bytes = self.counted(matches!(tag, tag::SHORT_ASCII | tag::SHORT_ASCII_INTERNED))?;
                let encoding = if matches!(tag, tag::STR | tag::INTERNED) { "utf-8" } else { "latin-1" };
                let text = codecs::decode(vm, &bytes, Some(encoding), Some("surrogatepass"))?;
                Ok(if matches!(tag, tag::STR | tag::ASCII | tag::SHORT_ASCII) {
                    text
                } else {
                    vm.intern_str(&text)?
                }
                .into())
            }
            tag::TUPLE | tag::SHORT_TUPLE => {
                let mut items = Buf::new();
                self.for_each_item(tag == tag::SHORT_TUPLE, depth, |item| items.push(vm, item))?;
                Tuple::new(vm, items).map(Into::into)
            }
            tag::LIST => {
                let list = List::new(vm, Buf::new())?;
                self.remember(number, list.as_value());
                self.for_each_item(false, depth, |item| list.push(vm, item)).map(|()| list.into())
            }
            tag::SET | tag::FROZENSET => {
                let set = Set::new(vm, if tag == tag::SET { &SET } else { &FROZENSET })?;
                self.for_each_item(false, depth, |item| set.add(vm, &item).map_err(hashed))
                    .map(|()| set.into())
            }
            tag::DICT => {
                let dict = Dict::new(vm)?;
                self.remember(number, dict.as_value());
                while let Some(key) = self.value_or_end(depth)? {
                    dict.set(vm, &key, self.value(depth)?).map_err(hashed)?;
                }
                Ok(dict.into())
            }
            tag::SLICE => {
                Slice::new(vm, self.value(depth)?, self.value(depth)?, self.value(depth)?).map(Into::into)
            }
            tag::CODE | tag::CPYTHON_CODE if !self.allow_code => {
                raise!(vm, VALUE_ERROR, "unmarshalling code objects is disallowed")
            }
            tag::CODE => self.code(),
            tag::CPYTHON_CODE => Err(self.bad("a code object of CPython's, which vm cannot run")),
            _ => Err(self.bad("unknown type code")),
        }
    }

    fn float(&mut self, is_binary: bool) -> Result<f64> {
        if is_binary {
            return self.array().map(f64::from_le_bytes);
        }
        let text = self.counted(true)?;
        str::from_utf8(&text).ok().and_then(|text| text.parse().ok()).ok_or_else(|| self.bad("invalid float"))
    }

    fn long(&mut self) -> Result<Value> {
        let signed_len = i32::from_le_bytes(self.array()?);
        let stored = self.take(2 * signed_len.unsigned_abs() as usize)?;
        let digits = stored.as_chunks().0;
        if digits.iter().any(|&digit| u16::from_le_bytes(digit) >> DIGIT_BITS != 0) {
            return Err(self.bad("digit out of range in long"));
        } else if digits.last() == Some(&[0, 0]) {
            return Err(self.bad("unnormalized long data"));
        }
        // Eight digits are fifteen bytes exactly.
        let packed = digits.chunks(8).flat_map(|group| {
            let bits = group
                .iter()
                .rev()
                .fold(0u128, |bits, &digit| bits << DIGIT_BITS | u128::from(u16::from_le_bytes(digit)));
            bits.to_le_bytes().into_iter().take(DIGIT_BITS)
        });
        let magnitude = IBig::from(UBig::from_le_bytes(&Buf::collect(self.vm, packed)?));
        self.vm.big_int(if signed_len < 0 { -magnitude } else { magnitude })
    }

    fn code(&mut self) -> Result<Value> {
        if !container::can_read_code_of(u64::from_le_bytes(self.array()?)) {
            return Err(self.bad("a code object from another release of vm"));
        }
        let (filename, encoded) = (self.counted(false)?, self.counted(false)?);
        if !is_text(&filename) {
            return Err(self.bad("a file name is not UTF-8"));
        }
        let bytecode = import::read_code(self.vm, &encoded)?.map_err(|defect| self.bad(defect))?;
        let origin = Origin {
            filename: Str::new(self.vm, Text::from_bytes(&filename))?,
            source: None,
            is_hidden: false,
        };
        Code::load(self.vm, &bytecode, &origin).map(Into::into)
    }
}
