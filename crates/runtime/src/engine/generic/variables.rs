//! Variables that are not registers, because their function has more than an instruction can name.

use vm_bytecode::{Op, VariableKind};

use super::names;
use crate::engine::FrameRef;
use crate::types::callables::cell::Cell;
use crate::{Error, Field, Result, Tuple, Value, Vm, error, raise};

pub fn wrong_closure(vm: &Vm, len: usize) -> Error {
    error!(vm, TYPE_ERROR, "code object requires a closure of exactly length {len}")
}

/// No instruction is ever lent one of these, so they can be overwritten freely.
#[cold]
pub fn access(vm: &Vm, frame: FrameRef, op: Op, operands: &[Value]) -> Result<Value> {
    let (code, variables) = (frame.code(), frame.variables());
    let unbound = |index: usize| names::unbound_variable(vm, code, index);
    match (op, operands) {
        (Op::LoadFast { variable }, []) => {
            return variables[variable.get()].get().ok_or_else(|| unbound(variable.get()));
        }
        (Op::LoadDeref { variable }, []) => return names::with_cell(vm, frame, variable.get(), Field::get),
        (Op::StoreFast { variable }, [value]) => variables[variable.get()].set(value.clone()),
        (Op::StoreDeref { variable }, [value]) => {
            let cell = variables[variable.get()].get_as::<Cell>().ok_or_else(|| unbound(variable.get()))?;
            cell.contents.set(value.clone());
        }
        (Op::DeleteFast { variable }, []) => {
            _ = variables[variable.get()].take().ok_or_else(|| unbound(variable.get()))?
        }
        (Op::ClearFast { variable }, []) => _ = variables[variable.get()].take(),
        (Op::MakeCell { variable }, []) => {
            variables[variable.get()].set(Cell::new(vm, variables[variable.get()].take())?);
        }
        (Op::CopyFreeVars, []) => {
            let closure =
                frame.function().closure.get_as::<Tuple>().filter(|it| it.len() == code.free_count());
            let cells = closure.ok_or_else(|| wrong_closure(vm, code.free_count()))?;
            let free = variables
                .iter()
                .zip(&code.bytecode.variables)
                .filter(|(_, it)| it.kind == VariableKind::Free);
            free.zip(cells.iter()).for_each(|((variable, _), cell)| variable.set(cell.clone()));
        }
        _ => raise!(vm, SYSTEM_ERROR, "an instruction has no generic form"),
    }
    Ok(Value::NONE)
}
