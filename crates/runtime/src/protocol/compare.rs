//! Comparison, truth and hashing.

use std::cmp::Ordering;

use super::call::{invoke_operator, invoke_slot};
use super::operator::{Attempt, own_method};
use crate::protocol::operator::first_answer;
use crate::types::containers::set::Set;
use crate::types::containers::tuple::TUPLE;
use crate::types::numbers::int;
use crate::types::support::object::OBJECT;
use crate::{
    Builtin, Bytes, CompareOp, Dict, Kind, List, Result, Special, Str, Tuple, Value, Vm, raise, same_bytes,
};

/// Longer strings are left to their methods, which pay for comparing them.
const SHORT_TEXT: usize = 4096;

impl Value {
    /// The contents of two exact strings that are quick to compare.
    #[inline(always)]
    pub(crate) fn short_texts<'a>(&'a self, other: &'a Self) -> Option<(&'a [u8], &'a [u8])> {
        let left = self.exact_str()?.as_bytes();
        Some((left, other.exact_str()?.as_bytes())).filter(|_| left.len() <= SHORT_TEXT)
    }

    /// The order of two small integers, two floats or two short strings, found without any call.
    #[inline]
    pub fn simple_order(&self, other: &Self) -> Option<Ordering> {
        if let (Some(left), Some(right)) = (self.as_small_int(), other.as_small_int()) {
            return Some(left.cmp(&right));
        }
        if self.raw().is_float() && other.raw().is_float() {
            return self.raw().float_value().partial_cmp(&other.raw().float_value());
        }
        self.short_texts(other).map(|(left, right)| left.cmp(right))
    }

    /// Whether both are short strings of the same text.
    #[inline(always)]
    pub(crate) fn is_same_text(&self, other: &Self) -> bool {
        self.short_texts(other).is_some_and(|(left, right)| same_bytes(left, right))
    }

    /// Identity or equality, where that can be told without any call.
    #[inline]
    pub fn simple_equality(&self, other: &Self) -> Option<bool> {
        if self.is(other) {
            return Some(true);
        }
        if self.raw().is_int() && other.raw().is_int() {
            return Some(false);
        }
        self.short_texts(other).map(|(left, right)| same_bytes(left, right))
    }

    /// Whether neither has a way to be compared with the other, so that only identity counts.
    #[inline]
    pub(crate) fn is_stranger_to(&self, other: &Self) -> bool {
        let is_core = |kind| {
            matches!(kind, Kind::STR | Kind::BYTES | Kind::TUPLE | Kind::LIST | Kind::DICT | Kind::SET)
        };
        let is_opaque = |value: &Self| {
            value.inherits(Special::Eq, &OBJECT)
                && value.inherits(Special::Ne, &OBJECT)
                && matches!(value.kind(), Kind::PLAIN | Kind::TYPE | Kind::FUNCTION | Kind::OTHER)
        };
        let declines = |value: &Self| {
            value.raw().is_int()
                || value.raw().is_float()
                || value.as_bool().is_some()
                || value.exact_kind().is_some_and(is_core)
        };
        match (is_opaque(self), is_opaque(other)) {
            (true, true) => true,
            (true, false) => declines(other),
            (false, true) => declines(self),
            // Text and bytes may have a warning to give.
            (false, false) => self.exact_kind().zip(other.exact_kind()).is_some_and(|kinds| {
                kinds.0 != kinds.1
                    && [kinds.0, kinds.1].into_iter().all(|it| is_core(it) && it != Kind::BYTES)
            }),
        }
    }
}

/// The first of `attempts`, found at once when the operands are of one type.
#[inline(always)]
pub(crate) fn first_attempt(op: CompareOp, left: &Value, right: &Value) -> Attempt {
    if left.raw_class() == right.raw_class()
        && let Some(method) = left.special(Special::comparison(op))
    {
        return Some((method, false));
    }
    if let Some(method) = own_method(left, right, Special::comparison(op)) {
        return Some((method, false));
    }
    let [first, second] = attempts(op, left, right);
    first.or(second)
}

/// The methods that can answer a comparison, in order.
#[inline]
fn attempts(op: CompareOp, left: &Value, right: &Value) -> [Attempt; 2] {
    let (left_class, right_class) = (left.class(), right.class());
    let forward = left_class.special(Special::comparison(op)).map(|method| (method, false));
    let reflected = right_class.special(Special::comparison(op.swapped())).map(|method| (method, true));
    if !left_class.is(&right_class) && right_class.is_subtype(&left_class) {
        [reflected, forward]
    } else {
        [forward, reflected]
    }
}

impl Vm {
    /// What the operator gives, which need not be a `bool`.
    #[inline]
    pub fn compare(&self, op: CompareOp, left: &Value, right: &Value) -> Result<Value> {
        match left.simple_order(right) {
            Some(order) => Ok(op.holds(Some(order)).into()),
            None => compare_by_methods(self, op, left, right, 0),
        }
    }

    /// The truth of a comparison.
    #[inline]
    pub fn holds(&self, op: CompareOp, left: &Value, right: &Value) -> Result<bool> {
        match left.as_small_int().zip(right.as_small_int()) {
            Some((left, right)) => Ok(op.holds(Some(left.cmp(&right)))),
            None => self.truth(&self.compare(op, left, right)?),
        }
    }

    /// `left is right or left == right`, as containers compare their items.
    #[inline]
    pub fn equal(&self, left: &Value, right: &Value) -> Result<bool> {
        left.simple_equality(right).map_or_else(|| self.holds(CompareOp::Eq, left, right), Ok)
    }

    #[inline]
    pub fn truth(&self, value: &Value) -> Result<bool> {
        value.as_bool().map_or_else(|| truth_of_object(self, value), Ok)
    }

    /// The hash of a small integer, of a string or of what is hashed by identity, none of which can fail.
    #[inline(always)]
    pub(crate) fn simple_hash(&self, value: &Value) -> Option<i64> {
        if let Some(number) = value.as_small_int() {
            Some(int::hash_i64(number))
        } else if let Some(text) = value.exact_str() {
            Some(text.hash(self))
        } else {
            value.inherits(Special::Hash, &OBJECT).then(|| self.identity_hash(value))
        }
    }

    #[inline(always)]
    pub fn hash(&self, value: &Value) -> Result<i64> {
        if let Some(number) = value.as_small_int() {
            Ok(int::hash_i64(number))
        } else if let Some(text) = value.exact_str() {
            Ok(text.hash(self))
        } else {
            hash_object(self, value)
        }
    }
}

/// Passes over the first `declined` methods, which have been tried.
pub(crate) fn compare_by_methods(
    vm: &Vm,
    op: CompareOp,
    left: &Value,
    right: &Value,
    declined: usize,
) -> Result<Value> {
    vm.check_stack(" in comparison")?;
    vm.charge(1)?;
    let mut declined = declined;
    if declined == 0
        && left.raw_class() == right.raw_class()
        && let Some(method) = left.special(Special::comparison(op))
    {
        let answer = invoke_slot(vm, &method, [left, right])
            .unwrap_or_else(|| invoke_operator(vm, &method, [left, right]))?;
        if !answer.is_not_implemented() {
            return Ok(answer);
        }
        declined = 1;
    }
    if let Some(result) =
        first_answer(vm, attempts(op, left, right).iter().flatten().skip(declined), left, right)?
    {
        return Ok(result);
    }
    if !op.is_equality() {
        let (left, right) = (left.type_name(), right.type_name());
        raise!(vm, TYPE_ERROR, "'{}' not supported between instances of '{left}' and '{right}'", op.symbol());
    }
    Ok((left.is(right) == (op == CompareOp::Eq)).into())
}

fn truth_of_object(vm: &Vm, value: &Value) -> Result<bool> {
    if let Some(number) = value.as_small_int() {
        return Ok(number != 0);
    } else if value.is_none() {
        return Ok(false);
    } else if let Some(len) = builtin_len(value) {
        return Ok(len != 0);
    }
    let class = value.class();
    match class.special(Special::Bool) {
        Some(method) if method.is_none() => {
            raise!(vm, TYPE_ERROR, "'{class}' cannot be interpreted as a boolean")
        }
        Some(method) => checked_bool(vm, &vm.invoke(&method, [value])?),
        None => Ok(!class.has_special(Special::Len) || vm.len(value)? != 0),
    }
}

pub(crate) fn checked_bool(vm: &Vm, result: &Value) -> Result<bool> {
    match result.as_bool() {
        Some(truth) => Ok(truth),
        None => raise!(vm, TYPE_ERROR, "__bool__ should return bool, returned {}", result.type_name()),
    }
}

#[inline(never)]
fn hash_object(vm: &Vm, value: &Value) -> Result<i64> {
    match value.inherits(Special::Hash, &OBJECT) {
        true => Ok(vm.identity_hash(value)),
        false => hash_contents(vm, value),
    }
}

#[inline(never)]
fn hash_contents(vm: &Vm, value: &Value) -> Result<i64> {
    // A tuple's hash takes all 64 bits, so going through `__hash__` would box it.
    let inherits = |builtin: &'static Builtin| value.inherits(Special::Hash, builtin);
    if let Some(tuple) = value.downcast::<Tuple>().filter(|_| inherits(&TUPLE)) {
        return tuple.hash(vm);
    } else if let Some(bytes) = value.downcast_exact::<Bytes>() {
        return Ok(bytes.hash(vm));
    } else if let Some(number) = value.as_integer().filter(|_| inherits(&int::INT)) {
        return number.hash(vm);
    }
    let Some(method) = value.special(Special::Hash).filter(|method| !method.is_none()) else {
        raise!(vm, TYPE_ERROR, "unhashable type: '{}'", value.type_name());
    };
    let result = invoke_slot(vm, &method, [value]).unwrap_or_else(|| vm.invoke(&method, [value]))?;
    if !result.is_a(&int::INT) {
        raise!(vm, TYPE_ERROR, "__hash__ method should return an integer");
    }
    match result.as_i64() {
        Some(hash) => Ok(if hash == -1 { -2 } else { hash }),
        None => vm.hash(&vm.index(&result)?),
    }
}

/// Like `hash`, with a message that says what the value was to be used as, such as "a dict key".
#[inline(always)]
pub fn hash_as(vm: &Vm, value: &Value, purpose: &str) -> Result<i64> {
    vm.hash(value).map_err(|error| explain_unhashable(vm, error, value, purpose))
}

#[cold]
fn explain_unhashable(vm: &Vm, error: crate::Error, value: &Value, purpose: &str) -> crate::Error {
    let Some(exception) =
        error.exception().filter(|it| it.as_value().is_exactly(&crate::exceptions::TYPE_ERROR))
    else {
        return error;
    };
    let name = value.class().full_name(vm, true);
    vm.str(exception.as_value()).map_or_else(
        |error| error,
        |cause| crate::error!(vm, TYPE_ERROR, "cannot use '{name}' as {purpose} ({cause})"),
    )
}

/// The length of an instance of one of the core containers themselves, as opposed to a subclass.
#[inline(always)]
pub(crate) fn builtin_len(value: &Value) -> Option<usize> {
    match value.exact_kind()? {
        Kind::LIST => value.downcast::<List>().map(|list| list.len()),
        Kind::STR => value.downcast::<Str>().map(|text| text.char_count()),
        Kind::TUPLE => value.downcast::<Tuple>().map(|tuple| tuple.len()),
        Kind::DICT => value.downcast::<Dict>().map(|dict| dict.len()),
        Kind::SET => value.downcast::<Set>().map(|set| set.len()),
        Kind::BYTES => value.downcast::<Bytes>().map(|bytes| bytes.len()),
        _ => None,
    }
}
