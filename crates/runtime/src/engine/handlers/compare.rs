//! Handlers for comparisons and truth tests, as values and as jumps.

use super::arithmetic::finish;
use super::operands::Operands;
use crate::engine::cursor::Cursor;
use crate::engine::frame::{OnReturn, enter};
use crate::engine::instruction::{Role, flag};
use crate::engine::isa::Opcode;
use crate::engine::objects::{class_of, exactly, header_of, items_of};
use crate::protocol::call::invoke_slot;
use crate::protocol::compare::{builtin_len, checked_bool, compare_by_methods, first_attempt};
use crate::protocol::container::checked_len;
use crate::types::containers::dict::DICT;
use crate::types::containers::list::LIST;
use crate::types::containers::set::Set;
use crate::types::containers::tuple::TUPLE;
use crate::value::Raw;
use crate::{CompareOp, Dict, Kind, List, Result, Special, Value, Vm, same_bytes};

#[inline(always)]
fn compare<T: PartialOrd>(op: CompareOp, left: T, right: T) -> bool {
    match op {
        CompareOp::Lt => left < right,
        CompareOp::Le => left <= right,
        CompareOp::Eq => left == right,
        CompareOp::Ne => left != right,
        CompareOp::Gt => left > right,
        CompareOp::Ge => left >= right,
    }
}

/// An immediate that a float can stand for exactly.
#[inline(always)]
fn exact_float(value: Raw) -> Option<f64> {
    if value.is_float() {
        return Some(value.float_value());
    }
    i32::try_from(value.int_value()).ok().filter(|_| value.is_int()).map(f64::from)
}

#[inline(always)]
fn on_immediates(op: CompareOp, left: Raw, right: Raw) -> Option<bool> {
    if left.bits() & right.bits() & 1 != 0 {
        return Some(compare(op, left.bits() as i64, right.bits() as i64));
    }
    std::hint::cold_path();
    if Raw::are_floats(left, right) {
        return Some(compare(op, left.float_value(), right.float_value()));
    }
    Some(compare(op, exact_float(left)?, exact_float(right)?))
}

#[inline(always)]
pub fn jump(vm: &Vm, at: Cursor) -> Cursor {
    at.paying(vm, at.target())
}

#[inline(always)]
pub fn jump_if(vm: &Vm, at: Cursor, op: CompareOp) -> Option<Cursor> {
    Some(at.branch(vm, on_immediates(op, at.b().raw(), at.c().raw())?))
}

/// The truth of a value, if a glance tells it.
#[inline(always)]
fn plain_truth(value: &Value) -> Option<bool> {
    match value.raw() {
        raw if raw == Raw::FALSE => Some(false),
        raw if raw == Raw::TRUE => Some(true),
        raw if raw == Raw::NONE => Some(false),
        raw if raw.is_int() => Some(raw.int_value() != 0),
        _ => None,
    }
}

/// The same for the commonest containers, or for an object with no say in the matter.
#[inline(always)]
fn truth_of_object(value: &Value) -> Option<bool> {
    if let Some(text) = value.exact_str() {
        return Some(text.char_count() != 0);
    }
    let class = header_of(value)?.class();
    match exactly::<List>(value, &LIST) {
        Some(list) => Some(!items_of(list)?.is_empty()),
        None if !class.has_special(Special::Bool) && !class.has_special(Special::Len) => Some(true),
        None => exactly::<Dict>(value, &DICT).map(|dict| !dict.is_empty()),
    }
}

/// Skips if the operand's truth is `wanted`, unless that needs more than a glance.
#[inline(always)]
pub fn skip_by_truth(vm: &Vm, at: Operands, wanted: bool) -> Option<Cursor> {
    if let Some(holds) = plain_truth(&at.b()) {
        return Some(at.skip_if(holds == wanted));
    }
    let holds = truth_of_object(&at.b())?;
    at.release_b(vm);
    Some(at.skip_if(holds == wanted))
}

#[inline(always)]
pub fn skip_by_identity(vm: &Vm, at: Operands, wanted: bool) -> Option<Cursor> {
    Some(at.skip_if(are_identical(vm, at) == wanted))
}

#[inline(always)]
pub fn skip_by(_: &Vm, at: Operands, op: CompareOp, wanted: bool) -> Option<Cursor> {
    Some(at.skip_if(on_immediates(op, at.b().raw(), at.c().raw())? == wanted))
}

#[inline(always)]
fn equal_texts(left: &Value, right: &Value) -> Option<bool> {
    left.short_texts(right).map(|(mine, theirs)| left.is(right) || same_bytes(mine, theirs))
}

#[inline(always)]
pub fn skip_by_text(vm: &Vm, at: Operands, wanted: bool) -> Option<Cursor> {
    let equal = equal_texts(&at.b(), &at.c())?;
    at.release_b(vm);
    at.release_c(vm);
    Some(at.skip_if(equal == wanted))
}

/// A test of equality for numbers becomes `other` once it meets text, and the other way round. Then it runs again.
#[inline(never)]
pub fn choose_equality(vm: &Vm, at: Cursor, other: Opcode) -> Cursor {
    let suits = match other {
        Opcode::SkipIfEq | Opcode::SkipIfNe => {
            on_immediates(CompareOp::Eq, at.b().raw(), at.c().raw()).is_some()
        }
        _ => at.b().short_texts(&at.c()).is_some(),
    };
    if suits { at.becoming(other) } else { general(vm, at) }
}

#[inline(always)]
pub fn not(vm: &Vm, at: Cursor) -> Cursor {
    let Some(holds) = plain_truth(&at.b()) else { return truth(vm, at) };
    at.store(vm, (!holds).into());
    at.next()
}

#[inline(always)]
fn operator(at: Cursor) -> CompareOp {
    CompareOp::ALL[at.instruction().y as usize]
}

#[inline(always)]
pub fn value(vm: &Vm, at: Cursor) -> Cursor {
    let Some((left, right)) = at.b().as_small_int().zip(at.c().as_small_int()) else {
        return value_of_any(vm, at);
    };
    // For each operator in turn, three bits say whether it holds for less, equal and greater.
    const HOLDS: u32 = 0b110_100_101_010_011_001;
    let outcome = 3 * u32::from(at.instruction().y) + u32::from(left >= right) + u32::from(left > right);
    at.store(vm, (HOLDS.wrapping_shr(outcome) & 1 != 0).into());
    at.next()
}

#[inline(never)]
fn value_of_any(vm: &Vm, at: Cursor) -> Cursor {
    let Some(holds) = on_immediates(operator(at), at.b().raw(), at.c().raw()) else { return general(vm, at) };
    at.store(vm, holds.into());
    at.next()
}

#[inline(never)]
pub fn general(vm: &Vm, at: Cursor) -> Cursor {
    let (op, left, right) = (operator(at), at.b(), at.c());
    if left.downcast_exact::<Set>().is_some() {
        return compare_sets(vm, at);
    }
    match simple_comparison(op, &left, &right) {
        Some(holds) => decide_quickly(vm, at, holds),
        None => ask_methods(vm, at),
    }
}

#[inline(never)]
fn compare_sets(vm: &Vm, at: Cursor) -> Cursor {
    let (left, right) = (at.b(), at.c());
    let Some((left, right)) = left.downcast_exact::<Set>().zip(right.downcast_exact::<Set>()) else {
        return ask_methods(vm, at);
    };
    at.save(vm);
    match Set::compare(vm, operator(at), left, right) {
        Ok(holds) => decide_quickly(vm, at, holds),
        Err(error) => at.raise(vm, error),
    }
}

#[inline(never)]
fn ask_methods(vm: &Vm, at: Cursor) -> Cursor {
    let (op, left, right) = (operator(at), at.b(), at.c());
    at.slowly(vm, || {
        enter::try_operator(vm, at, first_attempt(op, &left, &right), OnReturn::Conclude, conclude)
    })
}

#[inline(always)]
fn simple_comparison(op: CompareOp, left: &Value, right: &Value) -> Option<bool> {
    if !op.is_equality() {
        return left.simple_order(right).map(|order| op.holds(Some(order)));
    }
    let equal = match equal_texts(left, right) {
        Some(equal) => equal,
        _ if left.is_exactly(&TUPLE) && right.is_exactly(&TUPLE) => left.plain_equality(right)?,
        _ if left.is_stranger_to(right) => left.is(right),
        _ => return None,
    };
    Some(equal == (op == CompareOp::Eq))
}

/// Ends a comparison, given what the first method that was tried returned.
#[inline]
pub fn conclude(vm: &Vm, at: Cursor, mut answer: Value) -> Result<Cursor> {
    if answer.is_not_implemented() {
        answer = compare_by_methods(vm, operator(at), &at.b(), &at.c(), 1)?;
    }
    if at.instruction().general() == Opcode::Compare {
        Ok(finish(at, answer))
    } else {
        decide(vm, at, vm.truth(&answer)?)
    }
}

/// Ends a test in a slow path, with a jump or a `bool` as the instruction has it.
#[inline(always)]
pub fn decide(vm: &Vm, at: Cursor, holds: bool) -> Result<Cursor> {
    let holds = holds != at.has(flag::NEGATED);
    if at.instruction().roles().x != Role::Jump {
        return Ok(finish(at, holds.into()));
    }
    at.consume();
    if holds {
        crate::sched::housekeeping::tick_between_instructions(vm).map(|()| at.target())
    } else {
        Ok(at.next())
    }
}

#[inline(always)]
pub fn jump_if_true(vm: &Vm, at: Cursor) -> Cursor {
    match plain_truth(&at.b()) {
        Some(holds) => at.branch(vm, holds),
        None => truth(vm, at),
    }
}

#[inline(never)]
pub fn truth(vm: &Vm, at: Cursor) -> Cursor {
    let value = at.b();
    let is_always_true =
        |class: &crate::Type| !class.has_special(Special::Bool) && !class.has_special(Special::Len);
    let holds = value.as_bool().or_else(|| builtin_len(&value).map(|len| len != 0));
    match holds.or_else(|| is_always_true(class_of(&value)).then_some(true)) {
        Some(holds) => decide_quickly(vm, at, holds),
        None => ask_truth(vm, at),
    }
}

/// Ends a test that has run no script code.
#[inline(always)]
pub fn decide_quickly(vm: &Vm, at: Cursor, holds: bool) -> Cursor {
    at.release_b(vm);
    at.release_c(vm);
    if at.instruction().roles().x == Role::Jump {
        return at.branch(vm, holds);
    }
    at.store(vm, (holds != at.has(flag::NEGATED)).into());
    at.next()
}

#[inline(never)]
fn ask_truth(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || {
        let value = at.b();
        match value.special(Special::Bool).or_else(|| value.special(Special::Len)) {
            Some(method) if method.kind() == Kind::FUNCTION => {
                enter::enter_method(vm, at, &method, [&value], OnReturn::Conclude, at.next())
            }
            Some(method) if let Some(answer) = invoke_slot(vm, &method, [&value]) => {
                conclude_truth(vm, at, &answer?)
            }
            _ => decide(vm, at, vm.truth(&value)?),
        }
    })
}

/// Ends a truth test, given what `__bool__` or `__len__` returned.
pub fn conclude_truth(vm: &Vm, at: Cursor, answer: &Value) -> Result<Cursor> {
    let has_bool = at.b().class().has_special(Special::Bool);
    decide(vm, at, if has_bool { checked_bool(vm, answer)? } else { checked_len(vm, answer)? != 0 })
}

#[inline(always)]
fn are_identical(vm: &Vm, at: Operands) -> bool {
    let identical = at.b().is(&at.c());
    at.release_b(vm);
    at.release_c(vm);
    identical
}

#[inline(always)]
pub fn jump_if_identical(vm: &Vm, at: Cursor) -> Cursor {
    at.branch(vm, are_identical(vm, at.into()))
}

#[inline(always)]
pub fn identity(vm: &Vm, at: Cursor) -> Cursor {
    at.store(vm, (are_identical(vm, at.into()) != at.has(flag::NEGATED)).into());
    at.next()
}
