//! The loop.

use super::FrameRef;
use super::cursor::Cursor;
use super::{arithmetic, attribute, call, collection, compare, leave, resume, variable};
use crate::lower::instruction::Opcode;
use crate::{BinaryOp, CompareOp, Error, Result, Value, Vm, execute};

/// A `match` whose first arm is for `Exit`. Without optimisation each other arm gets a stack frame of its own,
/// since one frame for them all would leave room for only a few nested entries into the loop.
macro_rules! handle {
    ($opcode:expr, $exit:block, $($pattern:pat => $handler:expr,)*) => {
        match $opcode {
            Opcode::Exit => $exit,
            $(#[cfg(debug_assertions)] $pattern => std::convert::identity(|| $handler)(),)*
            $(#[cfg(not(debug_assertions))] $pattern => $handler,)*
        }
    };
}

/// Runs until a frame whose result is to exit ends or yields.
#[inline(never)]
pub(super) fn run(vm: &Vm, mut at: Cursor) -> Result<Value> {
    loop {
        // SAFETY: a cursor points at an instruction's first word, which holds an opcode.
        let opcode = unsafe { std::mem::transmute::<u8, Opcode>(at.instruction().opcode) };
        at = handle!(opcode, {
            vm.stack.current.set(at.frame);
            return vm.stack.outcome.take().unwrap_or(Err(Error::HALT));
        },
            Opcode::Copy => variable::copy(vm, at),
            Opcode::Move => variable::take(vm, at),
            Opcode::Clear => variable::clear(vm, at),
            Opcode::LoadConst => variable::load_constant(vm, at),
            Opcode::CheckBound => variable::check_bound(vm, at),
            Opcode::LoadCell => variable::load_cell(vm, at),
            Opcode::StoreCell => variable::store_cell(vm, at),
            Opcode::MakeCell => variable::make_cell(vm, at),
            Opcode::CopyFreeVars => variable::copy_free_variables(vm, at),
            Opcode::Generic => on_list(vm, at, generic),
            Opcode::BuildString => on_list(vm, at, execute::build_string),
            Opcode::FormatValue => on_list(vm, at, execute::format_value),
            Opcode::BuildMap => on_list(vm, at, execute::build_map),
            Opcode::MapAdd => on_list(vm, at, execute::map_add),
            Opcode::SetAdd => on_list(vm, at, execute::set_add),
            Opcode::MakeFunction => on_list(vm, at, execute::make_function),

            Opcode::LoadGlobal => variable::load_global(vm, at),
            Opcode::LoadBuiltin => variable::load_builtin(vm, at),
            Opcode::StoreGlobal => variable::store_global(vm, at),
            Opcode::GetAttr => attribute::get_any(vm, at),
            Opcode::GetField => attribute::get(vm, at, Opcode::GetField),
            Opcode::TakeField => attribute::get(vm, at, Opcode::TakeField),
            Opcode::GetSlot => attribute::get(vm, at, Opcode::GetSlot),
            Opcode::GetFromDict => attribute::get(vm, at, Opcode::GetFromDict),
            Opcode::GetFromClass => attribute::get(vm, at, Opcode::GetFromClass),
            Opcode::GetMethod => attribute::get(vm, at, Opcode::GetMethod),
            Opcode::CallMethod1 => attribute::call_method::<1>(vm, at),
            Opcode::CallMethod2 => attribute::call_method::<2>(vm, at),
            Opcode::CallMethod3 => attribute::call_method::<3>(vm, at),
            Opcode::GetFromType => attribute::get(vm, at, Opcode::GetFromType),
            Opcode::GetProperty => attribute::get(vm, at, Opcode::GetProperty),
            Opcode::SetAttr => attribute::set_any(vm, at),
            Opcode::SetField => attribute::set(vm, at, Opcode::SetField),
            Opcode::SetSlot => attribute::set(vm, at, Opcode::SetSlot),
            Opcode::SetMember => attribute::set(vm, at, Opcode::SetMember),
            Opcode::SetInDict => attribute::set(vm, at, Opcode::SetInDict),
            Opcode::GetSuperMethod => attribute::get_super_method(vm, at),

            Opcode::Add => arithmetic::binary(vm, at, BinaryOp::Add),
            Opcode::Sub => arithmetic::binary(vm, at, BinaryOp::Sub),
            Opcode::Mul => arithmetic::binary(vm, at, BinaryOp::Mul),
            Opcode::TrueDiv => arithmetic::binary(vm, at, BinaryOp::TrueDiv),
            Opcode::FloorDiv => arithmetic::binary(vm, at, BinaryOp::FloorDiv),
            Opcode::Mod => arithmetic::binary(vm, at, BinaryOp::Mod),
            Opcode::And => arithmetic::binary(vm, at, BinaryOp::And),
            Opcode::Or => arithmetic::binary(vm, at, BinaryOp::Or),
            Opcode::Xor => arithmetic::binary(vm, at, BinaryOp::Xor),
            Opcode::LShift => arithmetic::binary(vm, at, BinaryOp::LShift),
            Opcode::RShift => arithmetic::binary(vm, at, BinaryOp::RShift),
            Opcode::Pow => arithmetic::power(vm, at),
            Opcode::AddFloat => arithmetic::binary_float(vm, at, BinaryOp::Add),
            Opcode::SubFloat => arithmetic::binary_float(vm, at, BinaryOp::Sub),
            Opcode::MulFloat => arithmetic::binary_float(vm, at, BinaryOp::Mul),
            Opcode::DivFloat => arithmetic::binary_float(vm, at, BinaryOp::TrueDiv),
            Opcode::MatMul => arithmetic::general(vm, at),
            Opcode::Unary => arithmetic::unary(vm, at),
            Opcode::Not => compare::truth(vm, at),
            Opcode::Compare => compare::value(vm, at),
            Opcode::Is => compare::identity(vm, at),
            Opcode::In | Opcode::JumpIfIn => compare::membership(vm, at),

            Opcode::Jump => at.paying(vm, at.target()),
            Opcode::JumpIfTrue => compare::jump_if_true(vm, at),
            Opcode::JumpIfIs => compare::jump_if_identical(vm, at),
            Opcode::JumpIfLt => compare::jump_if(vm, at, CompareOp::Lt),
            Opcode::JumpIfLe => compare::jump_if(vm, at, CompareOp::Le),
            Opcode::JumpIfEq => compare::jump_if(vm, at, CompareOp::Eq),
            Opcode::JumpIfNe => compare::jump_if(vm, at, CompareOp::Ne),
            Opcode::JumpIfGt => compare::jump_if(vm, at, CompareOp::Gt),
            Opcode::JumpIfGe => compare::jump_if(vm, at, CompareOp::Ge),
            Opcode::SkipIfTrue => compare::skip_if_true(vm, at, true),
            Opcode::SkipIfFalse => compare::skip_if_true(vm, at, false),
            Opcode::SkipIfIs => compare::skip_if_identical(vm, at, true),
            Opcode::SkipIfIsNot => compare::skip_if_identical(vm, at, false),
            Opcode::SkipIfEq => compare::skip_if(vm, at, CompareOp::Eq, true),
            Opcode::SkipIfNe => compare::skip_if(vm, at, CompareOp::Ne, true),
            Opcode::SkipIfLt => compare::skip_if(vm, at, CompareOp::Lt, true),
            Opcode::SkipIfLe => compare::skip_if(vm, at, CompareOp::Le, true),
            Opcode::SkipIfGt => compare::skip_if(vm, at, CompareOp::Gt, true),
            Opcode::SkipIfGe => compare::skip_if(vm, at, CompareOp::Ge, true),
            Opcode::SkipUnlessLt => compare::skip_if(vm, at, CompareOp::Lt, false),
            Opcode::SkipUnlessLe => compare::skip_if(vm, at, CompareOp::Le, false),
            Opcode::SkipUnlessGt => compare::skip_if(vm, at, CompareOp::Gt, false),
            Opcode::SkipUnlessGe => compare::skip_if(vm, at, CompareOp::Ge, false),

            Opcode::GetItem => collection::get_item(vm, at),
            Opcode::SetItem => collection::set_item(vm, at),
            Opcode::GetSlice => collection::get_slice(vm, at),
            Opcode::SetSlice => collection::set_slice(vm, at),
            Opcode::BuildTuple => collection::build_tuple(vm, at),
            Opcode::BuildList => collection::build_list(vm, at),
            Opcode::Append => collection::append(vm, at),
            Opcode::Unpack => collection::unpack(vm, at),
            Opcode::GetIter => collection::get_iterator(vm, at),
            Opcode::Loop => collection::next_turn(vm, at),

            Opcode::Call => call::call_any(vm, at),
            Opcode::Call0 => call::call::<0>(vm, at),
            Opcode::Call1 => call::call::<1>(vm, at),
            Opcode::Call2 => call::call::<2>(vm, at),
            Opcode::Call3 => call::call::<3>(vm, at),
            Opcode::Call4 => call::call::<4>(vm, at),
            Opcode::CallUnpacked => call::call_unpacked(vm, at),
            Opcode::Return => leave::return_value(vm, at),
            Opcode::ReturnGenerator => resume::return_generator(vm, at),
            Opcode::Yield => resume::yield_value(vm, at.frame, at.pc, at.own_b()),
            Opcode::YieldFrom => resume::start_delegating(vm, at),
            Opcode::GetAwaitable => resume::get_awaitable(vm, at),
        );
    }
}

/// Runs an instruction that takes its operands as a list.
#[inline(never)]
fn on_list(vm: &Vm, at: Cursor, meaning: impl FnOnce(&Vm, FrameRef, &[Value]) -> Result<Value>) -> Cursor {
    at.slowly(vm, || {
        let list = at.list(at.instruction().c.into());
        let result = at.with_listed(None, list, |operands| meaning(vm, at.frame_ref(), operands))?;
        at.consume_listed(list);
        at.deliver(result);
        Ok(at.after_list())
    })
}

fn generic(vm: &Vm, frame: FrameRef, operands: &[Value]) -> Result<Value> {
    execute::execute(vm, frame, frame.code().bytecode.ops[frame.position()], operands)
}
