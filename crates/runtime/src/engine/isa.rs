//! The one table of register instructions.
//!
//! The opcodes, the loop's arms, the listing, the checks of lowered code and the fused pairs all derive from it.
//!
//! A row at the outer level is a *general* instruction, which lowering emits, with the roles of its parts. The rows
//! inside it are its family: they mean the same, and are quicker for some operands. A clause names a function, and any
//! constants to pass it after `vm` and the cursor.
//!
//! | Clause | The function |
//! |---|---|
//! | `runs` | Does the whole work, or what a fast path declined. Without it, the general instruction's does. |
//! | `tries` | Is a fast path: it gives `None`, with nothing done, unless it applies. |
//! | `takes` | Is a fast path that can also be lent those operands, as the second of a pair. |
//! | `lends` | Only finds a result that something else holds. It can be the first of a pair. |
//! | `computes` | The same for a result that is not counted. It can be either one of a pair. |
//! | `when` | Tells from the word alone whether to start as this opcode. The first row that agrees wins. |
//!
//! An opcode without `when` is chosen at run time, by its general instruction's function.

use super::cursor::Cursor;
use super::expand::{Description, Gives, Handler, Op, clause, instructions};
use super::frame::{leave, resume};
use super::fusion::Side;
use super::handlers::{
    arithmetic, attribute, call, call_builtin, call_function, collection, compare, iteration, listed,
    membership, slicing, special, subscript, variable,
};
use super::instruction::{Instruction, Role::*, Roles, flag};
use super::pairs::with_pairs;
use super::{generic, watch};
use crate::BinaryOp::{self, *};
use crate::CompareOp::{self, *};
use crate::Vm;

with_pairs!(instructions! {
    Copy(a: Written, b: Read) runs(variable::copy);
    Move(a: Written, b: Read) runs(variable::take);
    Clear(a: Changed) runs(variable::clear);
    LoadConst(a: Written, x: Constant) runs(variable::load_constant);
    CheckBound(b: Read) runs(variable::check_bound);
    LoadCell(a: Written, b: Read) lends(variable::peek_cell) runs(variable::unbound);
    /// Stores `c` in the cell `b`.
    StoreCell(b: Read, c: Read) runs(variable::store_cell);
    MakeCell(a: Changed) runs(variable::make_cell);
    /// Fills the `c` variables from `y` on.
    CopyFreeVars(c: Count, y: Count) runs(variable::copy_free_variables);
    LoadGlobal(a: Written, x: Name, cache: Inline) lends(variable::peek_global) runs(variable::load_by_name) {
        LoadBuiltin lends(variable::peek_builtin);
    };
    StoreGlobal(b: Read, x: Name, cache: Inline) takes([B], variable::store_global) runs(variable::store_by_name);

    /// Runs the stack instruction that it came from; see `generic`.
    Generic(a: Written, c: Count, list: Read) runs(listed::any);
    // The commonest of those skip the search for their meaning.
    BuildString(a: Written, c: Count, list: Read) runs(listed::many, generic::build_string);
    BuildMap(a: Written, c: Count, list: Read) runs(listed::many, generic::build_map);
    FormatValue(a: Written, c: Count, list: Read) tries(variable::pass_text) runs(listed::few::<1>, generic::format_value);
    MapAdd(a: Written, c: Count, list: Read) runs(listed::few::<3>, generic::map_add);
    SetAdd(a: Written, c: Count, list: Read) runs(listed::few::<2>, generic::set_add);
    ListExtend(a: Written, c: Count, list: Read) runs(listed::few::<2>, generic::list_extend);
    Raise(a: Written, c: Count, list: Read) runs(listed::many, generic::raise);
    MakeFunction(a: Written, c: Count, list: Read) runs(listed::few::<1>, generic::make_function);
    SwapHandled(a: Written, c: Count, list: Read) runs(listed::few::<1>, generic::swap_handled);
    MatchException(a: Written, c: Count, list: Read) runs(listed::few::<2>, generic::match_exception);
    SetFunctionAttribute(a: Written, c: Count, list: Read) runs(listed::few::<2>, generic::set_function_attribute);

    GetAttr(a: Written, b: Read, c: Receiver, x: Name, cache: Inline) runs(attribute::get_any) {
        /// An inline slot of a plain instance, of any class that keeps the name there.
        GetField lends(attribute::peek_field);
        /// `GetField` that consumes its object.
        TakeField takes([B], attribute::take_field);
        GetSlot takes([B], attribute::get_slot);
        GetFromDict takes([B], attribute::get_from_dict);
        GetFromClass takes([B], attribute::get_from_class);
        GetFromType takes([B], attribute::get_from_type);
        GetProperty tries(attribute::get_property);
        /// Any other class attribute that has a `__get__`.
        GetBound runs(attribute::get_bound);
        GetByHook runs(attribute::get_by_hook);
        GetMethod takes([B], attribute::get_method);
        /// `GetMethod` of a function, which also makes the call of that length that comes next.
        CallMethod1 takes([B], attribute::call_method::<1>) runs(attribute::call_other_method::<1>);
        CallMethod2 takes([B], attribute::call_method::<2>) runs(attribute::call_other_method::<2>);
        CallMethod3 takes([B], attribute::call_method::<3>) runs(attribute::call_other_method::<3>);
        /// The same for a built-in's method.
        CallNativeMethod1 tries(attribute::call_native_method::<1>);
        CallNativeMethod2 tries(attribute::call_native_method::<2>);
        CallNativeMethod3 tries(attribute::call_native_method::<3>);
        CallAppendMethod takes([B], call_builtin::append_fused);
    };
    /// Stores `c` in an attribute of `b`.
    SetAttr(b: Read, c: Read, x: Name, cache: Inline) runs(attribute::set_any) {
        SetField takes([B, C], attribute::set_field);
        SetSlot takes([B, C], attribute::set_slot);
        SetMember takes([B, C], attribute::set_member);
        SetInDict takes([B, C], attribute::set_in_dict);
    };
    /// Binds the method of a context manager that `y` stands for.
    GetContextMethod(a: Written, b: Read, y: Count) runs(special::get_context_method);
    /// Reads a method of `super` into `a`, and its receiver into `b`. The list has the callee and its two arguments.
    GetSuperMethod(a: Written, b: Written, c: Count, list: Read, cache: Inline) runs(special::get_super_method);

    Binary(a: Written, b: Read, c: Read, y: Operator) runs(arithmetic::general) {
        Add when(applies, Add) computes(arithmetic::integers, Add) runs(arithmetic::or_floats, Opcode::AddFloat);
        Sub when(applies, Sub) computes(arithmetic::integers, Sub) runs(arithmetic::or_floats, Opcode::SubFloat);
        Mul when(applies, Mul) computes(arithmetic::integers, Mul) runs(arithmetic::or_floats, Opcode::MulFloat);
        TrueDiv when(applies, TrueDiv) computes(arithmetic::integers, TrueDiv) runs(arithmetic::or_floats, Opcode::DivFloat);
        FloorDiv when(applies, FloorDiv) computes(arithmetic::integers, FloorDiv);
        Mod when(applies, Mod) computes(arithmetic::integers, Mod);
        And when(applies, And) computes(arithmetic::integers, And);
        Or when(applies, Or) computes(arithmetic::integers, Or);
        Xor when(applies, Xor) computes(arithmetic::integers, Xor);
        LShift when(applies, LShift) computes(arithmetic::integers, LShift);
        RShift when(applies, RShift) computes(arithmetic::integers, RShift);
        Pow when(applies, Pow) runs(arithmetic::power);
        AddFloat computes(arithmetic::floats, Add) runs(arithmetic::mixed, Add);
        SubFloat computes(arithmetic::floats, Sub) runs(arithmetic::mixed, Sub);
        MulFloat computes(arithmetic::floats, Mul) runs(arithmetic::mixed, Mul);
        DivFloat computes(arithmetic::floats, TrueDiv) runs(arithmetic::mixed, TrueDiv);
    };
    Unary(a: Written, b: Read, y: Operator) runs(arithmetic::unary);
    Not(a: Written, b: Read) runs(compare::not);
    Compare(a: Written, b: Read, c: Read, y: Operator) runs(compare::value);
    Is(a: Written, b: Read, c: Read) runs(compare::identity);
    In(a: Written, b: Read, c: Read) runs(membership::any);

    // A jump that goes forwards is a skip, which need pay no tick, and whose opcode says which way it tests.
    Jump(x: Jump) runs(compare::jump);
    JumpIfTrue(b: Read, x: Jump) runs(compare::jump_if_true) {
        SkipIfTrue when(skips, true) takes([B], compare::skip_by_truth, true) runs(compare::truth);
        SkipIfFalse when(skips, false) takes([B], compare::skip_by_truth, false) runs(compare::truth);
    };
    JumpIfIs(b: Read, c: Read, x: Jump) runs(compare::jump_if_identical) {
        SkipIfIs when(skips, true) takes([B, C], compare::skip_by_identity, true);
        SkipIfIsNot when(skips, false) takes([B, C], compare::skip_by_identity, false);
    };
    JumpIfIn(b: Read, c: Read, x: Jump) runs(membership::any) {
        JumpIfInSet runs(membership::jump_if, membership::set_has);
        JumpIfInDict runs(membership::jump_if, membership::dict_has);
    };
    JumpIf(b: Read, c: Read, x: Jump, y: Operator) runs(compare::general) {
        SkipIfEq when(skips_by, Eq, true) takes([B, C], compare::skip_by, Eq, true) runs(compare::choose_equality, Opcode::SkipIfSameText);
        SkipIfNe when(skips_by, Eq, false) takes([B, C], compare::skip_by, Eq, false) runs(compare::choose_equality, Opcode::SkipIfOtherText);
        SkipIfSameText takes([B, C], compare::skip_by_text, true) runs(compare::choose_equality, Opcode::SkipIfEq);
        SkipIfOtherText takes([B, C], compare::skip_by_text, false) runs(compare::choose_equality, Opcode::SkipIfNe);
        SkipIfLt when(skips_by, Lt, true) takes([B, C], compare::skip_by, Lt, true);
        SkipIfLe when(skips_by, Le, true) takes([B, C], compare::skip_by, Le, true);
        SkipIfGt when(skips_by, Gt, true) takes([B, C], compare::skip_by, Gt, true);
        SkipIfGe when(skips_by, Ge, true) takes([B, C], compare::skip_by, Ge, true);
        SkipUnlessLt when(skips_by, Lt, false) takes([B, C], compare::skip_by, Lt, false);
        SkipUnlessLe when(skips_by, Le, false) takes([B, C], compare::skip_by, Le, false);
        SkipUnlessGt when(skips_by, Gt, false) takes([B, C], compare::skip_by, Gt, false);
        SkipUnlessGe when(skips_by, Ge, false) takes([B, C], compare::skip_by, Ge, false);
        JumpIfLt when(compares, Lt) tries(compare::jump_if, Lt);
        JumpIfLe when(compares, Le) tries(compare::jump_if, Le);
        JumpIfEq when(compares, Eq) tries(compare::jump_if, Eq);
        JumpIfNe when(compares, Ne) tries(compare::jump_if, Ne);
        JumpIfGt when(compares, Gt) tries(compare::jump_if, Gt);
        JumpIfGe when(compares, Ge) tries(compare::jump_if, Ge);
    };

    GetItem(a: Written, b: Read, c: Read) runs(subscript::get_any) {
        GetListItem lends(subscript::peek_list) takes([B, C], subscript::get_with, subscript::peek_list);
        GetTupleItem lends(subscript::peek_tuple) takes([B, C], subscript::get_with, subscript::peek_tuple);
        GetStringItem runs(subscript::get_from_string);
        GetCharacter runs(subscript::get_character);
        GetDictItem runs(subscript::get_from_dict);
        GetRecordItem takes([B], subscript::get_from_record) runs(subscript::get_from_other_record);
        GetNativeItem tries(subscript::get_natively);
    };
    /// `b[c] = a`.
    SetItem(a: Read, b: Read, c: Read) runs(subscript::set_any) {
        SetListItem takes([B, C], subscript::set_in_list);
        SetDictItem runs(subscript::set_in_dict);
        SetNativeItem tries(subscript::set_natively);
    };
    GetSlice(a: Written, c: Count, list: Read) runs(slicing::get_slice);
    SetSlice(a: Written, c: Count, list: Read) runs(slicing::set_slice);
    BuildTuple(a: Written, c: Count, list: Read) runs(collection::build_tuple) {
        BuildSingle when(lists, 1) tries(collection::build_short_tuple::<1>);
        BuildPair when(lists, 2) tries(collection::build_short_tuple::<2>);
        BuildTriple when(lists, 3) tries(collection::build_short_tuple::<3>);
    };
    BuildList(a: Written, c: Count, list: Read) runs(collection::build_list);
    Append(b: Read, c: Read) tries(collection::append) runs(collection::append_growing);
    Unpack(b: Read, c: Count, list: Written) tries(collection::unpack, None) runs(collection::unpack_any) {
        UnpackPair when(lists, 2) tries(collection::unpack, Some(2));
        UnpackTriple when(lists, 3) tries(collection::unpack, Some(3));
    };
    /// Gives the items that its stack instruction unpacks as one tuple, last first.
    UnpackAndGather(a: Written, c: Count, list: Read) runs(listed::few::<1>, generic::unpack_and_gather);

    GetIter(a: Written, b: Read) takes([B], iteration::start) runs(iteration::start_on_any);
    /// Jumps with the next item of `b` or, at its end, clears `b` and goes on.
    Loop(a: Written, b: Read, x: Jump) runs(iteration::turn) {
        LoopOverRange runs(iteration::turn_over_range);
        LoopOverSequence runs(iteration::turn_over_sequence);
        LoopOverString tries(iteration::turn_over_string);
        LoopOverNative runs(iteration::turn_natively);
        LoopOverGenerator runs(iteration::turn_over_generator);
        LoopOverPairs runs(iteration::turn_over_pairs);
    };

    /// Calls `b` with the operands of its list.
    Call(a: Written, b: Read, c: Count, list: Read) runs(call::call_any) {
        /// For a function that takes just the arguments, for each short length of list.
        Call0 takes([B], call_function::call::<0>);
        Call1 takes([B], call_function::call::<1>);
        Call2 takes([B], call_function::call::<2>);
        Call3 takes([B], call_function::call::<3>);
        Call4 takes([B], call_function::call::<4>);
        /// For a function whose parameters the arguments fill in order, and its defaults after them.
        CallInOrder tries(call_function::call_in_order);
        CallClass tries(call_function::construct);
        CallGenerator tries(call_function::start_generator);
        /// For one whose arguments have to be matched to its parameters.
        CallBinding runs(call::bind_and_call);
        CallBound tries(call_function::call_bound) runs(call::call_method);
        CallBoundNative runs(call_builtin::call_bound);
        CallObject runs(call_builtin::call_object);
        CallType runs(call_builtin::construct);
        CallConversion tries(call_builtin::convert) runs(call_builtin::construct);
        CallNative1 tries(call_builtin::call::<1>);
        CallNative2 tries(call_builtin::call::<2>);
        CallNative3 tries(call_builtin::call::<3>);
        CallLen takes([B, C], call_builtin::len);
        CallIsInstance takes([C], call_builtin::is_instance);
        CallAppend tries(call_builtin::append);
        CallRange tries(call_builtin::start_counting);
    };
    /// Its list holds the callee, the arguments and the keyword arguments.
    CallUnpacked(a: Written, c: Count, list: Read) runs(call::call_unpacked);
    /// `x` is the number of registers that may hold anything.
    Return(b: Read, x: Count) takes([B], leave::return_quickly) runs(leave::return_otherwise);
    ReturnGenerator() runs(resume::return_generator);
    Yield(a: Written, b: Read) runs(resume::yield_value);
    GetAwaitable(a: Written, b: Read) runs(resume::get_awaitable);
    /// Passes values to and from the delegate `b` until it ends. `y` is 1 in watched code.
    YieldFrom(a: Written, b: Read, y: Count) runs(resume::start_delegating) {
        WatchedYieldFrom when(is_watched) runs(watch::start_delegating);
    };
    /// Stands in for an instruction of code that a tool has asked about. `link` has that one's general opcode.
    Diverted() runs(watch::arrive);
    /// Reports any of the events `x` that a tool wants. The stack is `c` deep, and `y` is 1 if a jump leads here.
    Watch(c: Count, x: Count, y: Count) runs(watch::pass);
});

fn applies(word: &Instruction, op: BinaryOp) -> bool {
    word.y == op as u16
}

fn compares(word: &Instruction, op: CompareOp) -> bool {
    word.y == op as u16
}

fn is_watched(word: &Instruction) -> bool {
    word.y != 0
}

fn lists(word: &Instruction, len: u16) -> bool {
    word.c == len
}

/// Whether it jumps forwards when its test gives `outcome`.
fn skips(word: &Instruction, outcome: bool) -> bool {
    word.x > 0 && word.has(flag::NEGATED) != outcome
}

fn skips_by(word: &Instruction, op: CompareOp, outcome: bool) -> bool {
    compares(word, op) && skips(word, outcome) || op == Eq && compares(word, Ne) && skips(word, !outcome)
}
