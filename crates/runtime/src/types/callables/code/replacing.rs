//! `code.replace`. The result passes the verifier, as code from a file does.

use std::sync::Arc;

use vm_bytecode::{CodeFlags, Constant, VariableKind};

use super::{Code, Origin};
use crate::types::containers::set::FROZENSET;
use crate::types::numbers::complex::{COMPLEX, to_complex};
use crate::types::numbers::float::FLOAT;
use crate::types::numbers::int::INT;
use crate::{Bytes, Payload, Ref, Result, Str, Tuple, Value, Vm, error, raise};

/// How deep constants may nest, counting those of inner code.
const MAX_DEPTH: usize = 600;
/// How many bytes they may come to, counting a shared one each time that it is used.
const MAX_SIZE: usize = 1 << 28;

/// One keyword argument.
struct Change<'a> {
    vm: &'a Vm,
    field: &'a str,
    value: &'a Value,
}

impl<'a> Change<'a> {
    fn expect<T: Payload>(&self, value: &'a Value) -> Result<&'a Ref<T>> {
        let (field, given) = (self.field, value.type_name());
        value.downcast().ok_or_else(|| {
            error!(self.vm, TYPE_ERROR, "replace() argument '{field}' must be {}, not {given}", T::NAME)
        })
    }

    fn name(&self, value: &'a Value) -> Result<Arc<str>> {
        let name = self.expect::<Str>(value)?.to_utf8(self.vm)?;
        self.vm.intern(name).map(|_| name.into())
    }

    fn names(&self, weight: &mut Weight) -> Result<Vec<Arc<str>>> {
        let names = self.expect::<Tuple>(self.value)?.iter().map(|name| self.name(name));
        names.map(|name| name.and_then(|name| weight.add(name.len()).map(|()| name))).collect()
    }

    fn count(&self) -> Result<u32> {
        u32::try_from(self.vm.to_i64(self.value)?)
            .map_err(|_| error!(self.vm, VALUE_ERROR, "{} must be a positive integer", self.field))
    }
}

/// What the new parts of the code come to.
struct Weight<'a> {
    vm: &'a Vm,
    bytes: usize,
}

impl Weight<'_> {
    fn add(&mut self, bytes: usize) -> Result<()> {
        self.bytes += bytes + size_of::<Constant>();
        if self.bytes > MAX_SIZE {
            raise!(self.vm, VALUE_ERROR, "the names and constants of code are too large");
        }
        self.vm.charge_bytes(bytes)?;
        self.vm.charge(1)?;
        self.vm.check_copy(self.bytes)
    }

    fn constants(&mut self, items: &[Value], depth: usize) -> Result<Vec<Constant>> {
        self.vm.check_stack("")?;
        if depth > MAX_DEPTH {
            raise!(self.vm, VALUE_ERROR, "constants are nested too deeply");
        }
        items.iter().map(|item| self.constant(item, depth + 1)).collect()
    }

    fn constant(&mut self, value: &Value, depth: usize) -> Result<Constant> {
        let vm = self.vm;
        self.add(value.allocated_size())?;
        Ok(if value.is_none() {
            Constant::None
        } else if value.is(&Value::ELLIPSIS) {
            Constant::Ellipsis
        } else if let Some(truth) = value.as_bool() {
            Constant::Bool(truth)
        } else if let Some(number) = value.as_i64().filter(|_| value.is_exactly(&INT)) {
            Constant::Int(number)
        } else if value.is_exactly(&INT) {
            let digits = vm.str(&vm.call_method(value, "__format__", [Str::latin1(b'x').as_value()])?)?;
            self.add(digits.as_bytes().len())?;
            Constant::BigInt(16, digits.to_utf8(vm)?.into())
        } else if let Some(number) = value.as_float().filter(|_| value.is_exactly(&FLOAT)) {
            Constant::Float(number.to_bits())
        } else if value.is_exactly(&COMPLEX) {
            let number = to_complex(vm, value)?;
            Constant::Complex(number.real.to_bits(), number.imag.to_bits())
        } else if let Some(text) = value.downcast_exact::<Str>() {
            Constant::Str(text.as_bytes().into())
        } else if let Some(bytes) = value.downcast_exact::<Bytes>() {
            Constant::Bytes(bytes[..].into())
        } else if let Some(items) = value.downcast_exact::<Tuple>() {
            Constant::Tuple(self.constants(items, depth)?.into())
        } else if value.is_exactly(&FROZENSET) {
            Constant::FrozenSet(self.constants(&vm.collect(value)?, depth)?.into())
        } else if let Some(code) = value.downcast::<Code>() {
            self.add(size_of_val(&*code.bytecode.ops))?;
            self.constants(&code.constants, depth)?;
            Constant::Code(code.bytecode.clone())
        } else {
            raise!(
                vm,
                TYPE_ERROR,
                "co_consts can hold only literals and code, not this '{}'",
                value.type_name()
            )
        })
    }
}

pub(super) fn replace<'a>(
    vm: &Vm,
    code: &Ref<Code>,
    changes: impl Iterator<Item = (String, &'a Value)>,
) -> Result<Ref<Code>> {
    let mut copy = vm_bytecode::Code::clone(&code.bytecode);
    let (mut constants, mut origin) = (code.constants.clone(), code.origin.clone());
    let (mut weight, mut needs_checking) = (Weight { vm, bytes: 0 }, false);
    vm.charge(copy.ops.len())?;
    for (field, value) in changes {
        let change = Change { vm, field: &field, value };
        let mut rename = |kind| {
            let names = change.names(&mut weight)?;
            if names.len() != code.listed(kind).count() {
                raise!(vm, VALUE_ERROR, "the length of {field} cannot be changed");
            }
            code.listed(kind).zip(names).for_each(|(index, name)| copy.variables[index].name = name);
            Ok(())
        };
        match change.field {
            "co_varnames" => rename(VariableKind::Local)?,
            "co_cellvars" => rename(VariableKind::Cell)?,
            "co_freevars" => rename(VariableKind::Free)?,
            "co_name" => copy.name = change.name(value)?,
            "co_qualname" => copy.qualified_name = change.name(value)?,
            "co_filename" => {
                origin =
                    Origin { filename: change.expect::<Str>(value)?.clone(), source: None, is_hidden: false }
            }
            "co_firstlineno" => {
                let shift = change.count()?.wrapping_sub(copy.first_line) as i32;
                let lines = copy
                    .positions
                    .iter_mut()
                    .filter(|at| at.line != 0)
                    .flat_map(|at| [&mut at.line, &mut at.end_line]);
                lines
                    .chain([&mut copy.first_line])
                    .for_each(|line| *line = line.saturating_add_signed(shift));
            }
            "co_flags" => copy.flags = CodeFlags(change.count()?),
            "co_argcount" => copy.positional_count = change.count()?,
            "co_posonlyargcount" => copy.positional_only_count = change.count()?,
            "co_kwonlyargcount" => copy.keyword_only_count = change.count()?,
            "co_stacksize" => copy.stack_size = change.count()?,
            "co_names" => copy.names = change.names(&mut weight)?,
            "co_consts" => {
                constants = Tuple::from_slice(vm, change.expect::<Tuple>(value)?)?;
                copy.constants = weight.constants(&constants, 0)?;
            }
            "co_code" | "co_exceptiontable" | "co_linetable" | "co_nlocals" => {
                if !vm.equal(value, &vm.attr(code.as_value(), change.field)?)? {
                    raise!(vm, VALUE_ERROR, "{field} cannot be changed");
                }
            }
            _ => raise!(vm, TYPE_ERROR, "replace() got an unexpected keyword argument '{field}'"),
        }
        needs_checking |=
            !matches!(change.field, "co_name" | "co_qualname" | "co_filename" | "co_firstlineno");
    }
    if needs_checking {
        vm_bytecode::verify(&copy).map_err(|defect| error!(vm, VALUE_ERROR, "code: {defect}"))?;
    }
    // The copies are counted for as long as the code lives.
    Code::assemble(vm, Arc::new(copy), constants, origin, weight.bytes, None)
}
