//! The stack machine that runs a pickle.

use vm_runtime::types::containers::set::{FROZENSET, SET, Set};
use vm_runtime::types::text::bytearray::ByteArray;
use vm_runtime::{Buf, Dict, List, Result, Tuple, Value, Vm, raise};

use super::Unpickler;
use super::input::Input;
use crate::pickle::{HIGHEST_PROTOCOL, op, reject};

pub struct Machine<'a> {
    pub vm: &'a Vm,
    pub unpickler: &'a Unpickler,
    /// The unpickler as an object, whose class may override its methods.
    pub owner: Option<&'a Value>,
    pub input: Input<'a>,
    pub stack: Buf<Value>,
    /// The heights of the stack at each mark. Nothing below the last can be reached.
    pub marks: Buf<usize>,
}

impl<'a> Machine<'a> {
    pub fn new(vm: &'a Vm, unpickler: &'a Unpickler, owner: Option<&'a Value>, input: Input<'a>) -> Self {
        Self { vm, unpickler, owner, input, stack: Buf::new(), marks: Buf::new() }
    }

    pub fn run(mut self) -> Result<Value> {
        self.unpickler.protocol.set(0);
        self.stack.reserve(self.vm, 64)?;
        self.execute(None)?;
        self.input.finish().and_then(|()| self.pop())
    }

    /// Takes one opcode that has been read already, or else all up to the end.
    #[inline(never)]
    pub fn execute(&mut self, only: Option<u8>) -> Result<()> {
        loop {
            self.vm.charge(1)?;
            match only.map_or_else(|| self.input.opcode(), Ok)? {
                op::STOP => return Ok(()),
                opcode => self.step(opcode)?,
            }
            if only.is_some() {
                return Ok(());
            }
        }
    }

    #[inline(always)]
    fn step(&mut self, opcode: u8) -> Result<()> {
        let vm = self.vm;
        let made = match opcode {
            op::PROTO => return self.protocol(),
            op::FRAME => return self.length::<8>("FRAME").and_then(|len| self.input.expect(len)),
            op::MARK => return self.marks.push(vm, self.stack.len()),
            op::POP if self.marks.last() != Some(&self.stack.len()) => return self.pop().map(drop),
            op::POP | op::POP_MARK => return self.mark().map(|start| self.stack.truncate(start)),
            op::DUP => self.top()?.clone(),

            op::MEMOIZE => return self.put(None),
            op::BINPUT | op::LONG_BINPUT | op::PUT => {
                let number = self.memo_number(opcode == op::BINPUT, opcode == op::PUT)?;
                return self.put(Some(number));
            }
            op::BINGET | op::LONG_BINGET | op::GET => self
                .memo_number(opcode == op::BINGET, opcode == op::GET)
                .and_then(|number| self.get(number))?,

            op::NONE => Value::NONE,
            op::NEWTRUE => Value::TRUE,
            op::NEWFALSE => Value::FALSE,
            op::BININT1 => Value::from_i32(self.input.number::<1>()? as i32),
            op::BININT2 => Value::from_i32(self.input.number::<2>()? as i32),
            op::BININT => Value::from_i32(self.input.number::<4>()? as i32),
            op::INT | op::LONG => self.decimal()?,
            op::LONG1 => self.length::<1>("LONG").and_then(|len| self.long_integer(len))?,
            op::LONG4 => self.signed_length("LONG").and_then(|len| self.long_integer(len))?,
            op::BINFLOAT => vm.float(f64::from_bits(self.input.number::<8>()?.swap_bytes()))?,
            op::FLOAT => self.decimal_float()?,

            op::SHORT_BINUNICODE => self.text::<1>()?,
            op::BINUNICODE => self.text::<4>()?,
            op::BINUNICODE8 => self.text::<8>()?,
            op::UNICODE => self.escaped_text()?,
            op::SHORT_BINBYTES => self.bytes::<1>()?.into(),
            op::BINBYTES => self.bytes::<4>()?.into(),
            op::BINBYTES8 => self.bytes::<8>()?.into(),
            op::BYTEARRAY8 => self
                .length::<8>("BYTEARRAY8")
                .and_then(|len| ByteArray::new(vm, self.input.take(len)?))?
                .into(),
            op::STRING | op::BINSTRING | op::SHORT_BINSTRING => self.old_string(opcode)?,
            op::NEXT_BUFFER => self.next_buffer()?,
            op::READONLY_BUFFER => self.read_only_buffer()?,

            op::EMPTY_TUPLE => Tuple::empty().into(),
            op::TUPLE1 => Tuple::new(vm, self.pop_many::<1>()?)?.into(),
            op::TUPLE2 => Tuple::new(vm, self.pop_many::<2>()?)?.into(),
            op::TUPLE3 => Tuple::new(vm, self.pop_many::<3>()?)?.into(),
            op::TUPLE => self.with_marked(|items| Tuple::from_slice(vm, items))?.into(),
            op::EMPTY_LIST => List::new(vm, Buf::new())?.into(),
            op::LIST => self.with_marked(|items| List::from_slice(vm, items))?.into(),
            op::EMPTY_DICT => Dict::new(vm)?.into(),
            op::DICT => {
                let dict = Dict::new(vm)?.into();
                self.with_marked(|items| assign(vm, &dict, items, "DICT")).map(|()| dict)?
            }
            op::EMPTY_SET => Set::new(vm, &SET)?.into(),
            op::FROZENSET => {
                let set = Set::new(vm, &FROZENSET)?;
                self.with_marked(|items| items.iter().try_for_each(|item| set.add(vm, item)))
                    .map(|()| set.into())?
            }
            op::APPEND | op::APPENDS | op::SETITEM | op::SETITEMS | op::ADDITEMS => {
                return self.add_items(opcode);
            }

            op::GLOBAL => self.global()?,
            op::STACK_GLOBAL => self.global_from_stack()?,
            op::EXT1 => self.input.number::<1>().and_then(|code| self.extension(code))?,
            op::EXT2 => self.input.number::<2>().and_then(|code| self.extension(code))?,
            op::EXT4 => self.input.number::<4>().and_then(|code| self.extension(code))?,
            op::REDUCE => self.call()?,
            op::NEWOBJ | op::NEWOBJ_EX => self.new_object(opcode == op::NEWOBJ_EX)?,
            op::INST | op::OBJ => self.old_instance(opcode == op::INST)?,
            op::BUILD => return self.build(),
            op::PERSID | op::BINPERSID => self.persistent(opcode == op::PERSID)?,
            b' '..=b'~' if !b"'\\".contains(&opcode) => {
                reject!(vm, "invalid load key, '{}'.", char::from(opcode))
            }
            _ => reject!(vm, "invalid load key, '\\x{opcode:02x}'."),
        };
        self.stack.push(vm, made)
    }

    fn protocol(&mut self) -> Result<()> {
        let protocol = self.input.number::<1>()? as u8;
        if protocol > HIGHEST_PROTOCOL {
            raise!(self.vm, VALUE_ERROR, "unsupported pickle protocol: {protocol}");
        }
        self.unpickler.protocol.set(protocol);
        Ok(())
    }

    #[inline(always)]
    fn memo_number(&mut self, is_short: bool, is_textual: bool) -> Result<i64> {
        match () {
            () if is_short => self.input.number::<1>().map(|number| number as i64),
            () if is_textual => self.vm.to_i64(&self.decimal()?),
            () => self.input.number::<4>().map(|number| number as i64),
        }
    }

    /// Where the top `count` values start.
    #[inline]
    fn reach(&self, count: usize) -> Result<usize> {
        match (self.stack.len().checked_sub(count), self.marks.last()) {
            (Some(start), mark) if mark.is_none_or(|&mark| mark <= start) => Ok(start),
            (_, Some(_)) => reject!(self.vm, "unexpected MARK found"),
            (_, None) => reject!(self.vm, "unpickling stack underflow"),
        }
    }

    #[inline]
    pub fn top(&self) -> Result<&Value> {
        self.reach(1).map(|start| &self.stack[start])
    }

    #[inline]
    pub fn pop(&mut self) -> Result<Value> {
        self.pop_many().map(|[value]| value)
    }

    #[inline]
    pub fn pop_many<const N: usize>(&mut self) -> Result<[Value; N]> {
        let start = self.reach(N)?;
        let values = std::array::from_fn(|index| std::mem::take(&mut self.stack[start + index]));
        self.stack.truncate(start);
        Ok(values)
    }

    /// Takes off the last mark, and gives its height.
    #[inline]
    fn mark(&mut self) -> Result<usize> {
        let Some(start) = self.marks.pop() else { reject!(self.vm, "could not find MARK") };
        Ok(start)
    }

    /// Uses up the last mark and all that is above it.
    #[inline]
    pub fn with_marked<R>(&mut self, consume: impl FnOnce(&[Value]) -> Result<R>) -> Result<R> {
        let start = self.mark()?;
        let made = consume(&self.stack[start..]);
        self.stack.truncate(start);
        made
    }

    #[inline(always)]
    fn put(&mut self, number: Option<i64>) -> Result<()> {
        if number.is_some_and(|number| number < 0) {
            raise!(self.vm, VALUE_ERROR, "negative PUT argument");
        }
        let (object, mut memo) = (self.top()?.clone(), self.unpickler.memo.borrow_mut());
        let number = number.map_or(memo.len(), |number| number as usize);
        memo.set(self.vm, number, object)
    }

    #[inline(always)]
    fn get(&self, number: i64) -> Result<Value> {
        let found = self.unpickler.memo.borrow().get(self.vm, number as usize)?;
        let Some(object) = found else { reject!(self.vm, "Memo value not found at index {number}") };
        Ok(object)
    }

    /// Moves values from the stack into the container below them.
    fn add_items(&mut self, opcode: u8) -> Result<()> {
        let vm = self.vm;
        let count = match opcode {
            op::APPEND => 1,
            op::SETITEM => 2,
            _ => self.mark().map(|start| self.stack.len() - start)?,
        };
        let start = self.reach(count + 1)?;
        let (target, items) = (&self.stack[start], &self.stack[start + 1..]);
        match opcode {
            _ if items.is_empty() => {}
            op::SETITEM | op::SETITEMS => assign(vm, target, items, "SETITEMS")?,
            op::ADDITEMS => match target.downcast::<Set>().filter(|_| target.is_exactly(&SET)) {
                Some(set) => items.iter().try_for_each(|item| set.add(vm, item))?,
                None => call_for_each(vm, target, "add", items)?,
            },
            _ if let Some(list) = target.downcast_exact::<List>() => {
                list.items.borrow_mut().extend_values(vm, items)?
            }
            _ => match vm.try_attr(target, "extend")? {
                Some(extend) => drop(vm.call(&extend, [List::from_slice(vm, items)?.as_value()])?),
                None => call_for_each(vm, target, "append", items)?,
            },
        }
        self.stack.truncate(start + 1);
        Ok(())
    }
}

fn call_for_each(vm: &Vm, target: &Value, method: &str, items: &[Value]) -> Result<()> {
    let method = vm.attr(target, method)?;
    items.iter().try_for_each(|item| vm.call(&method, [item]).map(drop))
}

/// Stores keys and values that come in turn.
fn assign(vm: &Vm, target: &Value, items: &[Value], opcode: &str) -> Result<()> {
    let (pairs, []) = items.as_chunks() else { reject!(vm, "odd number of items for {opcode}") };
    let Some(dict) = target.downcast_exact::<Dict>() else {
        return pairs.iter().try_for_each(|[key, value]| vm.set_item(target, key, value));
    };
    if dict.is_empty() {
        dict.reserve(vm, pairs.len())?;
    }
    pairs.iter().try_for_each(|[key, value]| dict.set(vm, key, value.clone()))
}
