//! The loop.

use super::cursor::{Cursor, or_else};
use super::frame::{leave, resume};
use super::fusion::{self, Side, pair, with_pairs};
use super::handlers::{
    arithmetic, attribute, call, call_builtin, call_function, collection, compare, iteration, slicing,
    subscript, variable,
};
use super::instruction::Opcode;
use super::{FrameRef, generic};
use crate::{CompareOp, Error, Result, Value, Vm};

/// Holds an opcode's number in a form that a pattern can name.
struct Single<const OPCODE: u8>;

impl<const OPCODE: u8> Single<OPCODE> {
    const OPCODE: u8 = OPCODE;
}

/// Without optimisation each handler gets a stack frame of its own, since one frame for them all would leave room
/// for only a few nested entries into the loop.
macro_rules! handler {
    ($body:expr) => {{
        #[cfg(debug_assertions)]
        let next = std::convert::identity(|| $body)();
        #[cfg(not(debug_assertions))]
        let next = $body;
        next
    }};
}

/// A `match` with an arm for each opcode of a row, in which `$opcode` is a constant, and one for each pair.
macro_rules! handle {
    (
        [$($first:ident: B[$($b:ident)*] C[$($c:ident)*])*]
        $vm:ident, $at:ident, $opcode:ident, Exit => $exit:block $($($name:ident)|+ => $body:expr,)*
    ) => {{
        const _: () = match Opcode::Exit { Opcode::Exit $($(| Opcode::$name)+)* => () };
        match $at.instruction().opcode {
            Single::<{ Opcode::Exit as u8 }>::OPCODE => $exit
            $($(Single::<{ Opcode::$name as u8 }>::OPCODE => {
                #[allow(unused_variables)]
                let $opcode = Opcode::$name;
                handler!($body)
            })+)*
            $($(pair!($first B $b) => handler!(fusion::run($vm, $at, Opcode::$first, Side::B, Opcode::$b)),)*
            $(pair!($first C $c) => handler!(fusion::run($vm, $at, Opcode::$first, Side::C, Opcode::$c)),)*)*
            // SAFETY: a cursor points at an instruction's first word, which holds an opcode.
            _ => unsafe { std::hint::unreachable_unchecked() },
        }
    }};
}

/// Runs until a frame whose result is to exit ends or yields.
#[inline(never)]
pub(super) fn run(vm: &Vm, mut at: Cursor) -> Result<Value> {
    loop {
        at = with_pairs!(handle! {
            vm, at, opcode,
            Exit => {
                vm.stack.current.set(at.frame);
                return vm.stack.outcome.take().unwrap_or(Err(Error::HALT));
            }
            Copy => variable::copy(vm, at),
            Move => variable::take(vm, at),
            Clear => variable::clear(vm, at),
            LoadConst => variable::load_constant(vm, at),
            CheckBound => variable::check_bound(vm, at),
            LoadCell => variable::load_cell(vm, at),
            StoreCell => variable::store_cell(vm, at),
            MakeCell => variable::make_cell(vm, at),
            CopyFreeVars => variable::copy_free_variables(vm, at),
            Generic => match at.instruction().c {
                1 => on_few::<1>(vm, at, any_generic),
                2 => on_few::<2>(vm, at, any_generic),
                _ => on_list(vm, at, any_generic),
            },
            BuildString => on_list(vm, at, generic::build_string),
            BuildMap => on_list(vm, at, generic::build_map),
            FormatValue => or_else!(variable::pass_text(vm, at), on_few::<1>(vm, at, generic::format_value)),
            MapAdd => on_few::<3>(vm, at, generic::map_add),
            SetAdd => on_few::<2>(vm, at, generic::set_add),
            MakeFunction => on_few::<1>(vm, at, generic::make_function),
            SetFunctionAttribute => on_few::<2>(vm, at, generic::set_function_attribute),

            LoadGlobal => variable::load_global(vm, at, variable::peek_global(at)),
            LoadBuiltin => variable::load_global(vm, at, variable::peek_builtin(vm, at)),
            StoreGlobal => variable::store_global(vm, at),
            GetAttr => attribute::get_any(vm, at),
            GetField | TakeField | GetSlot | GetFromDict | GetFromClass | GetMethod | GetFromType | GetProperty
                => attribute::get(vm, at, opcode),
            CallMethod1 => attribute::call_method::<1>(vm, at),
            CallMethod2 => attribute::call_method::<2>(vm, at),
            CallMethod3 => attribute::call_method::<3>(vm, at),
            CallNativeMethod1 => attribute::call_native_method::<1>(vm, at),
            CallNativeMethod2 => attribute::call_native_method::<2>(vm, at),
            CallNativeMethod3 => attribute::call_native_method::<3>(vm, at),
            CallAppendMethod => or_else!(call_builtin::append_fused(vm, at.into()), attribute::get_any(vm, at)),
            SetAttr => attribute::set_any(vm, at),
            SetField | SetSlot | SetMember | SetInDict => attribute::set(vm, at, opcode),
            GetSuperMethod => attribute::get_super_method(vm, at),

            Add | Sub | Mul | TrueDiv | FloorDiv | Mod | And | Or | Xor | LShift | RShift
                => arithmetic::binary(vm, at, opcode),
            AddFloat | SubFloat | MulFloat | DivFloat => arithmetic::binary_float(vm, at, opcode),
            Pow => arithmetic::power(vm, at),
            MatMul => arithmetic::general(vm, at),
            Unary => arithmetic::unary(vm, at),
            Not => compare::not(vm, at),
            Compare => compare::value(vm, at),
            Is => compare::identity(vm, at),
            In | JumpIfIn => compare::membership(vm, at),

            Jump => at.paying(vm, at.target()),
            JumpIfTrue => compare::jump_if_true(vm, at),
            JumpIfIs => compare::jump_if_identical(vm, at),
            JumpIfLt => compare::jump_if(vm, at, CompareOp::Lt),
            JumpIfLe => compare::jump_if(vm, at, CompareOp::Le),
            JumpIfEq => compare::jump_if(vm, at, CompareOp::Eq),
            JumpIfNe => compare::jump_if(vm, at, CompareOp::Ne),
            JumpIfGt => compare::jump_if(vm, at, CompareOp::Gt),
            JumpIfGe => compare::jump_if(vm, at, CompareOp::Ge),
            SkipIfTrue | SkipIfFalse | SkipIfIs | SkipIfIsNot | SkipIfEq | SkipIfNe | SkipIfLt | SkipIfLe | SkipIfGt
                | SkipIfGe | SkipUnlessLt | SkipUnlessLe | SkipUnlessGt | SkipUnlessGe
                => compare::skip(vm, at, opcode),

            GetItem => subscript::get_any(vm, at),
            GetListItem | GetTupleItem => subscript::get(vm, at, opcode),
            GetStringItem => subscript::get_from_string(vm, at),
            GetDictItem => subscript::get_from_dict(vm, at),
            GetNativeItem => subscript::get_natively(vm, at),
            SetItem => subscript::set_any(vm, at),
            SetListItem => subscript::set_in_list(vm, at),
            SetDictItem => subscript::set_in_dict(vm, at),
            SetNativeItem => subscript::set_natively(vm, at),
            GetSlice => slicing::get_slice(vm, at),
            SetSlice => slicing::set_slice(vm, at),
            BuildTuple => collection::build_tuple(vm, at),
            BuildPair => collection::build_short_tuple::<2>(vm, at),
            BuildTriple => collection::build_short_tuple::<3>(vm, at),
            BuildList => collection::build_list(vm, at),
            Append => collection::append(vm, at),
            Unpack => collection::unpack(vm, at, at.instruction().c.into()),
            UnpackPair => collection::unpack(vm, at, 2),
            UnpackTriple => collection::unpack(vm, at, 3),
            GetIter => iteration::start(vm, at),
            Loop => iteration::turn(vm, at),
            LoopOverRange => iteration::turn_over_range(vm, at),
            LoopOverSequence => iteration::turn_over_sequence(vm, at),
            LoopOverGenerator => iteration::turn_over_generator(vm, at),
            LoopOverPairs => iteration::turn_over_pairs(vm, at),

            Call => call::call_any(vm, at),
            Call0 => or_else!(call_function::call::<0>(vm, at.into()), call::call_any(vm, at)),
            Call1 => or_else!(call_function::call::<1>(vm, at.into()), call::call_any(vm, at)),
            Call2 => or_else!(call_function::call::<2>(vm, at.into()), call::call_any(vm, at)),
            Call3 => or_else!(call_function::call::<3>(vm, at.into()), call::call_any(vm, at)),
            Call4 => or_else!(call_function::call::<4>(vm, at.into()), call::call_any(vm, at)),
            CallInOrder => or_else!(call_function::call_in_order(vm, at), call::call_any(vm, at)),
            CallClass => or_else!(call_function::construct(vm, at), call::call_any(vm, at)),
            CallGenerator => or_else!(call_function::start_generator(vm, at), call::call_any(vm, at)),
            CallNative1 => or_else!(call_builtin::call::<1>(vm, at), call::call_any(vm, at)),
            CallNative2 => or_else!(call_builtin::call::<2>(vm, at), call::call_any(vm, at)),
            CallNative3 => or_else!(call_builtin::call::<3>(vm, at), call::call_any(vm, at)),
            CallLen => or_else!(call_builtin::len(vm, at.into()), call::call_any(vm, at)),
            CallIsInstance => or_else!(call_builtin::is_instance(vm, at), call::call_any(vm, at)),
            CallAppend => or_else!(call_builtin::append(vm, at), call::call_any(vm, at)),
            CallRange => or_else!(call_builtin::start_counting(vm, at), call::call_any(vm, at)),
            CallBound => call::call_method(vm, at),
            CallType => call_builtin::construct(vm, at),
            CallUnpacked => call::call_unpacked(vm, at),
            Return => leave::return_value(vm, at),
            ReturnGenerator => resume::return_generator(vm, at),
            Yield => resume::yield_value(vm, at),
            YieldFrom => resume::start_delegating(vm, at),
            GetAwaitable => resume::get_awaitable(vm, at),
        });
    }
}

/// Like `on_list`, for an instruction that always has `N` operands.
#[inline(never)]
fn on_few<const N: usize>(
    vm: &Vm,
    at: Cursor,
    meaning: impl FnOnce(&Vm, FrameRef, &[Value]) -> Result<Value>,
) -> Cursor {
    at.slowly(vm, || {
        let operands: [_; N] = std::array::from_fn(|index| at.listed(at.list(N)[index]));
        let result = Value::as_slice(operands.each_ref().map(|it| &**it), |values| {
            meaning(vm, at.frame_ref(), values)
        })?;
        at.consume_listed(at.list(N));
        at.deliver(result);
        Ok(at.next())
    })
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

#[inline(never)]
fn any_generic(vm: &Vm, frame: FrameRef, operands: &[Value]) -> Result<Value> {
    generic::execute(vm, frame, &frame.code().bytecode.ops[frame.position()], operands)
}
