//! Runs two instructions as one, where the first only finds or computes an operand of the second.
//!
//! The operand then stays in a machine register and is never counted. Only the first instruction's opcode changes,
//! so the second can still be jumped to, and runs by itself whenever its fast path does not apply.

use super::cursor::{Cursor, lend};
use super::frame::leave;
use super::handlers::operands::Operands;
use super::handlers::{
    arithmetic, attribute, call_builtin, call_function, compare, iteration, subscript, variable,
};
use super::instruction::{CONSUMED, Instruction, Opcode, flag};
use crate::value::Raw;
use crate::{Value, Vm};

/// Which of the second instruction's operands the first one gives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    B,
    C,
}

/// Passes the table to a macro: for each first instruction, those that can follow it, by the operand that it gives.
/// They are the pairs that programs run most.
macro_rules! with_pairs {
    ($user:ident! { $($input:tt)* }) => {
        $user! {
            [
                GetField: B[
                    TakeField SetField CallMethod1 CallMethod2 CallMethod3 CallAppendMethod GetListItem SetListItem
                    GetIter Return SkipIfTrue SkipIfFalse SkipIfIsNot SkipIfNe SkipUnlessLt SkipUnlessGt Add Sub
                    MulFloat
                ] C[
                    SetField GetListItem CallLen SkipIfEq SkipIfNe SkipUnlessLt SkipUnlessGt Add Sub Mul AddFloat
                    SubFloat MulFloat
                ]
                LoadGlobal: B[
                    Call1 Call2 Call3 GetFromType TakeField GetListItem SkipIfFalse Add Mod
                ] C[GetListItem SkipIfEq SkipIfNe SkipUnlessLt Add Mul AddFloat MulFloat]
                LoadBuiltin: B[CallLen] C[]
                LoadCell: B[GetListItem GetTupleItem TakeField] C[]
                GetListItem: B[GetListItem TakeField Return SkipIfEq SkipIfNe Add Sub] C[Add MulFloat]
                Add: B[Add Return StoreGlobal] C[GetListItem SetField]
                Sub: B[Add] C[GetListItem]
                Mul: B[Add] C[Add]
                MulFloat: B[] C[AddFloat SubFloat]
            ]
            $($input)*
        }
    };
}
pub(super) use with_pairs;

/// Holds a pair's opcode in a form that a pattern can name.
pub(super) struct Pair<const FIRST: u8, const SIDE: u8, const SECOND: u8>;

impl<const FIRST: u8, const SIDE: u8, const SECOND: u8> Pair<FIRST, SIDE, SECOND> {
    pub const OPCODE: u8 = {
        let mut index = 0;
        while PAIRS[index].0 as u8 != FIRST || PAIRS[index].1 as u8 != SIDE || PAIRS[index].2 as u8 != SECOND
        {
            index += 1;
        }
        (Opcode::ALL.len() + index) as u8
    };
}

macro_rules! tables {
    ([$($first:ident: B[$($b:ident)*] C[$($c:ident)*])*]) => {
        /// Their opcodes follow those of the single instructions.
        const PAIRS: &[(Opcode, Side, Opcode)] = &[$(
            $((Opcode::$first, Side::B, Opcode::$b),)* $((Opcode::$first, Side::C, Opcode::$c),)*
        )*];

        const fn starts_pairs(first: Opcode) -> bool {
            matches!(first, $(Opcode::$first)|*)
        }

        fn opcode_of_pair(first: Opcode, side: Side, second: Opcode) -> Option<u8> {
            match (first, side, second) {
                $($((Opcode::$first, Side::B, Opcode::$b) => Some(pair!($first B $b)),)*
                $((Opcode::$first, Side::C, Opcode::$c) => Some(pair!($first C $c)),)*)*
                _ => None,
            }
        }
    };
}

macro_rules! pair {
    ($first:ident $side:ident $second:ident) => {
        $crate::engine::fusion::Pair::<
            { Opcode::$first as u8 },
            { Side::$side as u8 },
            { Opcode::$second as u8 },
        >::OPCODE
    };
}
pub(super) use pair;

with_pairs!(tables! {});

const _: () = assert!(Opcode::ALL.len() + PAIRS.len() <= 256);

/// What the instruction does when it runs by itself.
fn own_opcode(instruction: &Instruction) -> Opcode {
    let number = usize::from(instruction.opcode);
    Opcode::ALL.get(number).copied().unwrap_or_else(|| PAIRS[number - Opcode::ALL.len()].0)
}

/// The operand of `second` that is the temporary `source`, if it is used there once and for the last time.
fn side_taking(source: u16, second: &Instruction, opcode: Opcode) -> Option<Side> {
    let list = &second.to_list()[4..];
    let is_listed = list.iter().take(second.c.into()).any(|it| it & !CONSUMED == source);
    let (is_b, is_c) = (second.b == source, second.c == source);
    match opcode {
        _ if second.has(flag::KEYWORDS) => None,
        // Its argument stands in for `c`.
        Opcode::Call | Opcode::CallLen if !is_b => {
            (second.c == 1 && list[0] == source | CONSUMED).then_some(Side::C)
        }
        _ if opcode.is_among(Opcode::Call, Opcode::CallRange) => {
            (is_b && second.has(flag::CONSUMES_B) && !is_listed).then_some(Side::B)
        }
        Opcode::SetItem | Opcode::SetListItem if second.a == source => None,
        // The `c` of a method's read is a destination.
        _ if is_b && second.has(flag::CONSUMES_B) && (!is_c || second.has(flag::METHOD)) => Some(Side::B),
        _ => (is_c && !is_b && second.has(flag::CONSUMES_C)).then_some(Side::C),
    }
}

/// The opcode for a `first`, which is followed by `second`.
#[inline(never)]
pub(super) fn paired(first: Opcode, instruction: &Instruction, second: &Instruction) -> u8 {
    let opcode = own_opcode(second);
    let pair = side_taking(instruction.a, second, opcode).and_then(|side| {
        // One that has yet to run is taken to be of the commonest kind, and `refit` corrects that.
        let likely = match (opcode, side) {
            (Opcode::GetAttr, _) => Opcode::TakeField,
            (Opcode::SetAttr, _) => Opcode::SetField,
            (Opcode::GetItem, _) => Opcode::GetListItem,
            (Opcode::SetItem, _) => Opcode::SetListItem,
            (Opcode::Call, Side::B) if first == Opcode::LoadBuiltin => {
                (second.c == 1 && !second.has(flag::METHOD)).then_some(Opcode::CallLen)?
            }
            (Opcode::Call, Side::B) => call_function::direct_opcode(second.c.into())?,
            (Opcode::Call, Side::C) => Opcode::CallLen,
            _ => opcode,
        };
        opcode_of_pair(first, side, likely).or_else(|| opcode_of_pair(first, side, likely.for_floats()?))
    });
    // What is lent from an object must not be the only reference to that.
    let lends_from_temporary = first == Opcode::GetListItem && instruction.has(flag::CONSUMES_B);
    pair.filter(|_| !lends_from_temporary).unwrap_or(first as u8)
}

#[inline(always)]
const fn words_of(first: Opcode) -> usize {
    if matches!(first, Opcode::GetField | Opcode::LoadGlobal | Opcode::LoadBuiltin) { 2 } else { 1 }
}

/// Gives the instruction the opcode `first`, or that of a pair that starts with it.
#[inline]
pub(super) fn fuse(at: Cursor, first: Opcode) {
    at.renumber(match starts_pairs(first) {
        true => paired(first, at.instruction(), at.skip(words_of(first)).instruction()),
        false => first as u8,
    });
}

#[inline(always)]
fn peek(vm: &Vm, at: Cursor, first: Opcode) -> Option<Raw> {
    match first {
        Opcode::GetField => attribute::peek_field(at.into()),
        Opcode::LoadGlobal => variable::peek_global(at),
        Opcode::LoadBuiltin => variable::peek_builtin(vm, at),
        Opcode::LoadCell => variable::peek_cell(at),
        Opcode::GetListItem => subscript::peek(at.into(), first),
        _ => arithmetic::peek(at.into(), first),
    }
}

/// `None`, with nothing done, unless the fast path applies.
#[inline(always)]
fn finish(vm: &Vm, at: Operands, second: Opcode) -> Option<Cursor> {
    match second {
        Opcode::StoreGlobal => variable::store_cached(vm, at),
        Opcode::GetListItem | Opcode::GetTupleItem => subscript::get_quickly(vm, at, second),
        Opcode::SetListItem => subscript::set_quickly(vm, at),
        Opcode::GetIter => iteration::start_quickly(vm, at),
        Opcode::Return => leave::return_quickly(vm, at),
        Opcode::CallLen => call_builtin::len(vm, at),

        Opcode::Call1 => call_function::call::<1>(vm, at),
        Opcode::Call2 => call_function::call::<2>(vm, at),
        Opcode::Call3 => call_function::call::<3>(vm, at),
        _ if second.is_among(Opcode::GetAttr, Opcode::SetInDict) => attribute::quickly(vm, at, second),
        _ if second.is_among(Opcode::Add, Opcode::DivFloat) => arithmetic::quickly(vm, at, second),
        _ => compare::skip_quickly(vm, at, second),
    }
}

#[inline(always)]
pub(super) fn run(vm: &Vm, at: Cursor, first: Opcode, side: Side, second: Opcode) -> Cursor {
    let Some(operand) = peek(vm, at, first) else {
        std::hint::cold_path();
        return match first {
            // These pair up again once their cache is refilled.
            Opcode::GetField => attribute::get_any(vm, at),
            Opcode::LoadGlobal | Opcode::LoadBuiltin => variable::load_by_name(vm, at),
            _ => at.becoming(first),
        };
    };
    let next = at.skip(words_of(first));
    let (lent_b, lent_c) = if side == Side::B { (Some(operand), None) } else { (None, Some(operand)) };
    super::cursor::or_else!(finish(vm, Operands { at: next, lent_b, lent_c }, second), refit(vm, at, operand))
}

const MISSES_ALLOWED: u16 = 8;

impl Cursor {
    /// Adds to a count that the first instruction of a pair keeps in a field that it has no other use for.
    fn count_miss(self, first: Opcode) -> u16 {
        // SAFETY: a program's words are cells.
        let instruction = unsafe { &mut *self.pc.cast_mut() };
        if words_of(first) == 2 {
            instruction.c = instruction.c.saturating_add(1);
            instruction.c
        } else {
            instruction.x = (instruction.x + 1).min(u16::MAX.into());
            instruction.x as u16
        }
    }
}

/// Ends the first instruction alone. It pairs up with what the second has become, until that has failed too often.
#[cold]
#[inline(never)]
fn refit(vm: &Vm, at: Cursor, operand: Raw) -> Cursor {
    let first = own_opcode(at.instruction());
    let next = at.skip(words_of(first));
    let refitted = paired(first, at.instruction(), next.instruction());
    // A fresh instruction has yet to be specialised, and a call leaves its fast path whenever a limit needs a look.
    let is_passing = vm.heap.ticks.get() <= 0 || at.count_miss(first) <= MISSES_ALLOWED;
    at.renumber(if is_passing { refitted } else { first as u8 });
    at.store(vm, Value::clone(&lend(operand)));
    next
}
