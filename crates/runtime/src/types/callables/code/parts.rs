//! A code object's instructions and positions as tools read them, and code that is made again from its attributes.

use std::sync::Arc;

use vm_bytecode::{Encode, Op, Position, Reader, container};

use super::{CODE, Code, Origin, replacing};
use crate::exceptions::DEPRECATION_WARNING;
use crate::{Args, Buf, Bytes, IntoValue, Ref, Result, Str, Tuple, Type, Value, Vm, error, methods, raise};

/// The arguments of the class, in order. The last two may be left out.
const FIELDS: [&str; 18] = [
    "co_argcount",
    "co_posonlyargcount",
    "co_kwonlyargcount",
    "co_nlocals",
    "co_stacksize",
    "co_flags",
    "co_code",
    "co_consts",
    "co_names",
    "co_varnames",
    "co_filename",
    "co_name",
    "co_qualname",
    "co_firstlineno",
    "co_linetable",
    "co_exceptiontable",
    "co_freevars",
    "co_cellvars",
];

/// The code that `co_exceptiontable` and `co_linetable` describe, without its names and constants.
fn read_outline(outline: &[u8], positions: &[u8]) -> Option<vm_bytecode::Code> {
    let (writer, rest) = outline.split_first_chunk()?;
    container::can_read_code_of(u64::from_le_bytes(*writer)).then_some(())?;
    let outline = vm_bytecode::Code::read(&mut Reader { rest, depth: 1 })?;
    let positions = Vec::<Position>::read(&mut Reader { rest: positions, depth: 1 })?;
    Some(vm_bytecode::Code { positions, constants: Vec::new(), ..outline })
}

fn iterator_of(vm: &Vm, items: impl Iterator<Item = impl IntoValue>) -> Result<Value> {
    vm.iter(Tuple::try_collect(vm, items.map(|item| item.into_value(vm)))?.as_value())
}

struct Parts;

#[methods(METHODS for CODE)]
impl Parts {
    /// The instructions and tables must be those of a code object of this interpreter.
    fn __new__(_: &Ref<Type>, vm: &Vm, args: Args) -> Result<Ref<Code>> {
        let Some(values) =
            args.plain().filter(|values| (FIELDS.len() - 2..=FIELDS.len()).contains(&values.len()))
        else {
            raise!(vm, TYPE_ERROR, "code expected from 16 to 18 positional arguments")
        };
        let (Some(positions), Some(outline)) =
            (values[14].downcast::<Bytes>(), values[15].downcast::<Bytes>())
        else {
            raise!(vm, TYPE_ERROR, "code() takes its tables as bytes")
        };
        let size = positions.len() + outline.len();
        let _scratch = vm.charge(size).and_then(|()| vm.reserve(size.saturating_mul(128)))?;
        let outline = read_outline(outline, positions).ok_or_else(|| {
            error!(vm, VALUE_ERROR, "code: these are not the instructions of this interpreter")
        })?;
        let origin = Origin { filename: Str::empty(), source: None, is_hidden: false };
        let bare = Code::assemble(vm, Arc::new(outline), Tuple::empty(), origin, 0, None)?;
        replacing::replace(vm, &bare, FIELDS.iter().map(|&field| field.to_owned()).zip(values))
    }

    /// Two bytes for each instruction: its opcode, and the low byte of its first operand or of the distance that it jumps.
    #[getter]
    fn co_code(this: &Code, vm: &Vm) -> Result<Ref<Bytes>> {
        let pair = |(index, op): (usize, &Op)| {
            let distance = op.flow().target.map(|target| target.get().abs_diff(index + 1) as u32);
            [op.opcode().0, distance.or(op.operands().next().map(|it| it.number())).unwrap_or(0) as u8]
        };
        vm.charge(this.bytecode.ops.len() / 8)?;
        Bytes::new(vm, &Vec::from_iter(this.bytecode.ops.iter().enumerate().flat_map(pair)))
    }

    /// The exception table, and all else that the other attributes leave out.
    #[getter]
    fn co_exceptiontable(this: &Code, vm: &Vm) -> Result<Ref<Bytes>> {
        let (names, constants, positions) = <_>::default();
        let outline =
            vm_bytecode::Code { names, constants, positions, ..vm_bytecode::Code::clone(&this.bytecode) };
        vm.charge(outline.ops.len())?;
        Bytes::new(vm, &[&container::fingerprint().to_le_bytes()[..], &outline.to_bytes()].concat())
    }

    #[getter]
    fn co_linetable(this: &Code, vm: &Vm) -> Result<Ref<Bytes>> {
        Bytes::new(vm, &this.bytecode.positions.to_bytes())
    }

    /// For each instruction, its first and last line and its first and last column.
    fn co_positions(this: &Code, vm: &Vm) -> Result<Value> {
        let known = |(index, at): (usize, &Position)| {
            let is_known = line_of(this, index).is_some();
            <(_, _, _, _)>::from(
                [at.line, at.end_line, at.column, at.end_column].map(|it| is_known.then_some(it)),
            )
        };
        iterator_of(vm, this.bytecode.positions.iter().enumerate().map(known))
    }

    /// For each run of instructions on one line, where it starts and ends, and that line.
    fn co_lines(this: &Code, vm: &Vm) -> Result<Value> {
        let runs = this.bytecode.positions.chunk_by(|first, second| first.line == second.line);
        let runs = runs.scan(0, |end, run| {
            let start = std::mem::replace(end, *end + run.len());
            Some((2 * start, 2 * *end, line_of(this, start)))
        });
        iterator_of(vm, runs)
    }

    /// Pairs of bytes: how far the offset moves on, and then the line. It is deprecated, but `dill` still reads it.
    #[getter]
    fn co_lnotab(this: &Code, vm: &Vm) -> Result<Ref<Bytes>> {
        crate::report::warn(vm, &DEPRECATION_WARNING, "co_lnotab is deprecated, use co_lines instead.")?;
        let (mut table, mut offset, mut line) = (Buf::new(), 0, i64::from(this.bytecode.first_line));
        for index in 0..this.bytecode.ops.len() {
            let Some(target) = line_of(this, index).map(i64::from) else { continue };
            while line != target {
                vm.charge(1)?;
                let ahead = (2 * index - offset).min(255);
                offset += ahead;
                let down = if offset == 2 * index { (target - line).clamp(-128, 127) } else { 0 };
                line += down;
                table.extend_bytes(vm, &[ahead as u8, down as u8])?;
            }
        }
        Bytes::new(vm, &table)
    }

    /// For each branch, its offset and those of the two ways on from it.
    fn co_branches(this: &Code, vm: &Vm) -> Result<Value> {
        let branches = this.bytecode.ops.iter().enumerate().filter(|(_, op)| op.flow().falls_through);
        iterator_of(
            vm,
            branches.filter_map(|(at, op)| Some((2 * at, 2 * at + 2, 2 * op.flow().target?.get()))),
        )
    }
}

/// A module starts on line zero. Anywhere else that means no line.
fn line_of(code: &Code, index: usize) -> Option<u32> {
    Some(code.bytecode.positions[index].line).filter(|&line| line != 0 || index == 0)
}
