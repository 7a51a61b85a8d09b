//! Handlers for arithmetic.

use super::operands::Operands;
use super::{attribute, call_function, subscript};
use crate::engine::caches::global;
use crate::engine::cursor::{Cursor, or_else};
use crate::engine::frame::{OnReturn, enter};
use crate::engine::instruction::flag;
use crate::engine::isa::Opcode;
use crate::engine::objects::{counted, exactly, header_of, lend};
use crate::protocol::call::invoke_slot;
use crate::protocol::operator::{by_methods, first_attempt};
use crate::types::callables::cell::Cell;
use crate::types::numbers::int::{self, INT, Int};
use crate::types::text::str::STR;
use crate::value::{Header, Raw};
use crate::{BinaryOp, Kind, List, Result, Special, Str, UnaryOp, Value, Vm};

/// The result for two immediate integers, if it is one too.
#[inline(always)]
fn on_integers(op: BinaryOp, left: Raw, right: Raw) -> Option<Raw> {
    // A tagged integer is twice its value, plus one.
    let (tagged_left, tagged_right) = (left.bits() as i64, right.bits() as i64);
    let (left, right) = (left.int_value(), right.int_value());
    let tagged = match op {
        BinaryOp::Add => (tagged_left - 1).checked_add(tagged_right)?,
        BinaryOp::Sub => tagged_left.checked_sub(tagged_right - 1)?,
        BinaryOp::Mul => (tagged_left - 1).checked_mul(right)? | 1,
        BinaryOp::And => tagged_left & tagged_right,
        BinaryOp::Or => tagged_left | tagged_right,
        BinaryOp::Xor => (tagged_left ^ tagged_right) | 1,
        // The divisor is often a power of two, and dividing takes a dozen cycles.
        BinaryOp::FloorDiv if right > 0 && right & (right - 1) == 0 => {
            tagged_left >> right.trailing_zeros() | 1
        }
        BinaryOp::Mod if right > 0 && right & (right - 1) == 0 => tagged_left & (tagged_right - 2),
        BinaryOp::FloorDiv if right > 0 => left.div_euclid(right) << 1 | 1,
        BinaryOp::Mod if right > 0 => left.rem_euclid(right) << 1 | 1,
        BinaryOp::RShift if right >= 0 => tagged_left >> right.min(63) | 1,
        BinaryOp::LShift if (0..62).contains(&right) => (tagged_left - 1).checked_mul(1 << right)? | 1,
        BinaryOp::Pow => return Raw::int(left.checked_pow(right.try_into().ok()?)?),
        // Beyond 53 bits, converting each operand first would round twice.
        BinaryOp::TrueDiv if right != 0 && (left.unsigned_abs() | right.unsigned_abs()) >> 53 == 0 => {
            return Raw::float(left as f64 / right as f64);
        }
        _ => return None,
    };
    Some(Raw::immediate(tagged as usize))
}

/// The result for two floats, unless it needs an exception, a complex number or care over signs.
#[inline(always)]
fn on_floats(op: BinaryOp, left: f64, right: f64) -> Option<f64> {
    match op {
        BinaryOp::Add => Some(left + right),
        BinaryOp::Sub => Some(left - right),
        BinaryOp::Mul => Some(left * right),
        BinaryOp::TrueDiv if right != 0.0 => Some(left / right),
        BinaryOp::Pow if left > 0.0 || right == 2.0 => {
            Some(left.powf(right)).filter(|power| power.is_finite())
        }
        _ => None,
    }
}

#[inline(always)]
fn immediate_number(value: Raw) -> Option<f64> {
    if value.is_float() {
        Some(value.float_value())
    } else {
        value.is_int().then(|| value.int_value() as f64)
    }
}

#[inline(always)]
fn on_immediates(op: BinaryOp, left: Raw, right: Raw) -> Option<Raw> {
    if left.bits() & right.bits() & 1 != 0 {
        on_integers(op, left, right)
    } else {
        Raw::float(on_floats(op, immediate_number(left)?, immediate_number(right)?)?)
    }
}

/// The result for two immediate numbers, if it is one too.
#[inline]
pub(crate) fn on_numbers(op: BinaryOp, left: &Value, right: &Value) -> Option<Value> {
    on_immediates(op, left.raw(), right.raw()).map(immediate)
}

#[inline(always)]
fn immediate(raw: Raw) -> Value {
    std::mem::ManuallyDrop::into_inner(lend(raw))
}

#[inline(always)]
fn give(vm: &Vm, at: Cursor, result: Option<Raw>) -> Option<Cursor> {
    at.store(vm, immediate(result?));
    Some(at.next())
}

#[inline(always)]
pub fn integers(_: &Vm, at: Operands, op: BinaryOp) -> Option<Raw> {
    let (left, right) = (at.b().raw(), at.c().raw());
    if left.bits() & right.bits() & 1 != 0 { on_integers(op, left, right) } else { None }
}

#[inline(always)]
pub fn floats(_: &Vm, at: Operands, op: BinaryOp) -> Option<Raw> {
    let (left, right) = (at.b().raw(), at.c().raw());
    if !Raw::are_floats(left, right) {
        return None;
    }
    Raw::float(on_floats(op, left.float_value(), right.float_value())?)
}

/// An operator that has met only integers so far becomes `for_floats` once it meets a float, and runs again.
#[inline(always)]
pub fn or_floats(vm: &Vm, at: Cursor, for_floats: Opcode) -> Cursor {
    if at.b().raw().is_float() || at.c().raw().is_float() { at.becoming(for_floats) } else { general(vm, at) }
}

/// An operator for floats, on any other operands.
#[inline(always)]
pub fn mixed(vm: &Vm, at: Cursor, op: BinaryOp) -> Cursor {
    or_else!(give(vm, at, on_immediates(op, at.b().raw(), at.c().raw())), general(vm, at))
}

#[inline(never)]
pub fn power(vm: &Vm, at: Cursor) -> Cursor {
    or_else!(give(vm, at, on_immediates(BinaryOp::Pow, at.b().raw(), at.c().raw())), general(vm, at))
}

#[inline(always)]
fn operator(at: Cursor) -> BinaryOp {
    BinaryOp::ALL[at.instruction().y as usize]
}

#[inline(never)]
pub fn general(vm: &Vm, at: Cursor) -> Cursor {
    let (left, right) = (at.b(), at.c());
    let is_integer = |value: &Value| value.raw().is_int() || exactly::<Int>(value, &INT).is_some();
    if is_integer(&left) && is_integer(&right) {
        on_any_integers(vm, at)
    } else if operator(at) == BinaryOp::Add && left.is_exactly(&STR) && right.is_exactly(&STR) {
        concatenate(vm, at)
    } else {
        on_objects(vm, at)
    }
}

#[inline(never)]
fn on_any_integers(vm: &Vm, at: Cursor) -> Cursor {
    let (left, right) = (at.b(), at.c());
    match (int::operation(operator(at)), left.as_integer(), right.as_integer()) {
        (Some(operation), Some(left), Some(right)) => {
            at.slowly(vm, || Ok(finish(at, operation(vm, left, right)?)))
        }
        _ => on_any(vm, at),
    }
}

#[inline(never)]
fn concatenate(vm: &Vm, at: Cursor) -> Cursor {
    let (left, right) = (at.b(), at.c());
    let texts = left.downcast::<Str>().zip(right.downcast::<Str>());
    let Some(texts) = texts.filter(|(left, right)| left.char_count().min(right.char_count()) > 0) else {
        return on_any(vm, at);
    };
    at.slowly(vm, || {
        // SAFETY: the result is about to take the place of the string's only holder.
        let grown =
            is_dying_string(vm, at, &left).then(|| unsafe { left.append_in_place(vm, &right) }).flatten();
        Ok(finish(
            at,
            grown.unwrap_or_else(|| {
                Str::concatenated(vm, [&**texts.0, texts.1].into_iter()).map(Into::into)
            })?,
        ))
    })
}

#[inline(never)]
fn on_objects(vm: &Vm, at: Cursor) -> Cursor {
    or_else!(enter_own_method(vm, at).or_else(|| call_own_slot(vm, at)), on_any(vm, at))
}

/// The method that an operator tries first on objects of this class.
#[inline(always)]
fn first_special(at: Cursor, header: &Header) -> Special {
    let in_place = Special::in_place(operator(at));
    if at.has(flag::IN_PLACE) && header.class().has_special(in_place) {
        in_place
    } else {
        Special::forward(operator(at))
    }
}

/// For two objects of one built-in type that has no quicker way.
#[inline(always)]
fn call_own_slot(vm: &Vm, at: Cursor) -> Option<Cursor> {
    let (left, right) = (at.b(), at.c());
    let header = header_of(&left)
        .filter(|it| it.class.get() == right.raw_class() && ![Kind::BYTES, Kind::FLOAT].contains(&it.kind))?;
    let method = lend(header.class().lookups.raw_special(first_special(at, header)));
    at.save(vm);
    let answer = invoke_slot(vm, &method, [&left, &right])?;
    Some(at.slowly(vm, || conclude(vm, at, answer?)))
}

/// Enters the left operand's method, if that is a script's function and plainly comes first.
#[inline(always)]
fn enter_own_method(vm: &Vm, at: Cursor) -> Option<Cursor> {
    let (left, right) = (at.b(), at.c());
    let header = header_of(&left).filter(|header| header.class.get().is_counted())?;
    let is_rival = |other: &Header| other.class.get().is_counted() && other.class != header.class;
    if header_of(&right).is_some_and(is_rival) {
        return None;
    }
    let special = first_special(at, header);
    call_function::enter_special(vm, at, header, special, [&left, &right], OnReturn::Operated)
}

#[inline(never)]
fn on_any(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || {
        let (op, left, right) = (operator(at), at.b(), at.c());
        let plain_number = |value: &Value| {
            immediate_number(value.raw())
                .or_else(|| value.downcast_exact::<crate::types::numbers::float::Float>().map(|it| it.0))
        };
        let result = if left.raw().is_int() && right.raw().is_int() {
            None
        } else if let (Some(left), Some(right)) = (plain_number(&left), plain_number(&right)) {
            on_floats(op, left, right).map(|result| vm.float(result))
        } else if op == BinaryOp::Add && is_dying_string(vm, at, &left) {
            // SAFETY: the result is about to take the place of the string's only holder.
            unsafe { left.append_in_place(vm, &right) }
        } else {
            None
        };
        if let Some(result) = result {
            return Ok(finish(at, result?));
        }
        enter::try_operator(
            vm,
            at,
            first_attempt(op, at.has(flag::IN_PLACE), &left, &right),
            OnReturn::Operated,
            conclude,
        )
    })
}

/// Ends a binary operation, given what the first method that was tried returned.
#[inline(always)]
pub fn conclude(vm: &Vm, at: Cursor, answer: Value) -> Result<Cursor> {
    if answer.is_not_implemented() {
        return Ok(finish(at, by_methods(vm, operator(at), at.has(flag::IN_PLACE), &at.b(), &at.c(), 1)?));
    }
    Ok(finish(at, answer))
}

/// Ends a one-word instruction in a slow path.
#[inline(always)]
pub fn finish(at: Cursor, result: Value) -> Cursor {
    at.consume();
    at.deliver(result);
    at.next()
}

/// Whether `left` is a string that nothing will refer to once the sum has been stored.
#[inline(always)]
fn is_dying_string(vm: &Vm, at: Cursor, left: &Value) -> bool {
    let (sum, is_temporary) = (at.instruction(), at.has(flag::CONSUMES_B));
    match header_of(left)
        .filter(|header| header.kind == Kind::STR || header.kind == Kind::BYTES)
        .map(|it| it.count.get())
    {
        Some(1) => is_temporary || sum.a == sum.b,
        Some(2) => is_temporary && overwritten_by(vm, at.next(), sum.a).is_some_and(|old| old.is(left)),
        _ => false,
    }
}

/// If the instruction does nothing but store the temporary `source` somewhere, what is there now.
fn overwritten_by(vm: &Vm, at: Cursor, source: u16) -> Option<Value> {
    let store = at.instruction();
    match store.general() {
        Opcode::StoreGlobal if store.b == source => global::peek(vm, at).map(|old| Value::clone(&lend(old))),
        Opcode::StoreCell if store.c == source => counted::<Cell>(&at.b())?.contents.get(),
        Opcode::SetItem if store.a == source && store.b != source && store.c != source => {
            let (container, key) = (at.b(), at.c());
            match container.downcast_exact::<List>() {
                Some(list) => {
                    list.get(crate::types::containers::slice::position(key.as_small_int()?, list.len())?)
                }
                None => subscript::plain_dict(&container, Special::SetItem)?.get_plainly(vm, &key),
            }
        }
        Opcode::SetAttr if store.c == source && store.b != source => attribute::about_to_be_replaced(vm, at),
        _ => None,
    }
}

#[inline(always)]
pub fn unary(vm: &Vm, at: Cursor) -> Cursor {
    let operand = at.b().raw();
    let result = match at.instruction().y {
        op if op == UnaryOp::Invert as u16 => {
            operand.is_int().then(|| immediate(Raw::immediate(!operand.bits() | 1)))
        }
        op if op != UnaryOp::Neg as u16 => None,
        _ if operand.is_float() => Value::small_float(-operand.float_value()),
        _ => operand.is_int().then(|| Value::small_int(-operand.int_value())).flatten(),
    };
    let Some(result) = result else { return general_unary(vm, at) };
    at.store(vm, result);
    at.next()
}

#[inline(never)]
fn general_unary(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || {
        let (op, operand) = (UnaryOp::ALL[at.instruction().y as usize], at.b());
        match operand.special(Special::unary(op)) {
            Some(method) => enter::delegate_to_method(vm, at, &method, [&operand], at.next()),
            None => Ok(finish(at, vm.unary(op, &operand)?)),
        }
    })
}
