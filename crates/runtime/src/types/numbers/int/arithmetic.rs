//! The binary operators of `int`.

use dashu_int::ops::BitTest;

use super::Integer::{self, Small};
use super::{IBig, INT, big, real};
use crate::types::numbers::float;
use crate::types::numbers::number::operators;
use crate::{BinaryOp, CompareOp, IntoValue, Result, Value, Vm, raise};

operators! {
    OPERATORS for INT: Integer, Integer,
    __add__ __radd__ add,
    __sub__ __rsub__ subtract,
    __mul__ __rmul__ multiply,
    __truediv__ __rtruediv__ divide,
    __floordiv__ __rfloordiv__ floor_divide,
    __mod__ __rmod__ modulo,
    __divmod__ __rdivmod__ div_mod,
    __lshift__ __rlshift__ shift_left,
    __rshift__ __rrshift__ shift_right,
    __and__ __rand__ and,
    __or__ __ror__ or,
    __xor__ __rxor__ xor,
}

crate::comparisons!(Order(Integer, Integer), compare; COMPARISONS for INT);

fn compare(vm: &Vm, op: CompareOp, left: Integer, right: Integer) -> Result<bool> {
    Ok(op.holds(Some(left.order(vm, right)?)))
}

macro_rules! linear_operators {
    ($($name:ident $op:tt $narrow:expr),*) => {$(
        pub(super) fn $name(vm: &Vm, left: Integer, right: Integer) -> Result<Value> {
            if let Some(result) = left.double_word().zip(right.double_word()).and_then($narrow) {
                return result.into_value(vm);
            }
            let (left, right) = (left.widen(), right.widen());
            // A short result is counted once it is made.
            if let words @ 64.. = big::words(&left).max(big::words(&right)) {
                drop(big::afford(vm, words)?);
            }
            vm.big_int(&*left $op &*right)
        }
    )*};
}

linear_operators!(
    add + |(left, right)| left.checked_add(right),
    subtract - |(left, right)| left.checked_sub(right),
    and & |(left, right)| Some(left & right),
    or | |(left, right)| Some(left | right),
    xor ^ |(left, right)| Some(left ^ right)
);

type Operation = fn(&Vm, Integer, Integer) -> Result<Value>;

/// What an operator does with two exact integers, unless that is left to its method.
#[inline(always)]
pub(crate) fn operation(op: BinaryOp) -> Option<Operation> {
    Some(match op {
        BinaryOp::Add => add,
        BinaryOp::Sub => subtract,
        BinaryOp::Mul => multiply,
        BinaryOp::Mod => modulo,
        BinaryOp::FloorDiv => floor_divide,
        BinaryOp::And => and,
        BinaryOp::Or => or,
        BinaryOp::Xor => xor,
        BinaryOp::LShift => shift_left,
        BinaryOp::RShift => shift_right,
        BinaryOp::Pow => power,
        BinaryOp::TrueDiv | BinaryOp::MatMul => return None,
    })
}

fn multiply(vm: &Vm, left: Integer, right: Integer) -> Result<Value> {
    match left.double_word().zip(right.double_word()).and_then(|(left, right)| left.checked_mul(right)) {
        Some(product) => product.into_value(vm),
        None => big::multiply(vm, &left.widen(), &right.widen()).into_value(vm),
    }
}

fn check_divisor(vm: &Vm, divisor: Integer) -> Result<()> {
    if divisor.is_zero() {
        raise!(vm, ZERO_DIVISION_ERROR, "division by zero");
    }
    Ok(())
}

fn divide(vm: &Vm, left: Integer, right: Integer) -> Result<f64> {
    check_divisor(vm, right)?;
    real::divide(vm, left, right)
}

fn div_mod(vm: &Vm, left: Integer, right: Integer) -> Result<(IBig, IBig)> {
    if let (Small(left), Small(right @ 1..)) = (left, right) {
        return Ok((left.div_euclid(right).into(), left.rem_euclid(right).into()));
    }
    check_divisor(vm, right)?;
    big::div_mod(vm, &left.widen(), &right.widen())
}

fn floor_divide(vm: &Vm, left: Integer, right: Integer) -> Result<Value> {
    if let (Integer::Big(left), Integer::Big(right)) = (left, right)
        && let Some(quotient) = big::small_quotient(left, right)
    {
        return vm.int(quotient);
    }
    vm.big_int(div_mod(vm, left, right)?.0)
}

fn modulo(vm: &Vm, left: Integer, right: Integer) -> Result<Value> {
    // Hashes and modular products reduce a number of two words, which needs no quotient.
    if let (Ok(left), Small(right @ 1..)) = (u128::try_from(&*left.widen()), right) {
        return vm.int((left % right as u128) as i64);
    }
    vm.big_int(div_mod(vm, left, right)?.1)
}

fn shift_count(vm: &Vm, count: Integer) -> Result<usize> {
    match usize::try_from(count.clamped()) {
        Ok(count) => Ok(count),
        Err(_) => raise!(vm, VALUE_ERROR, "negative shift count"),
    }
}

fn shift_left(vm: &Vm, value: Integer, count: Integer) -> Result<Value> {
    match (value, shift_count(vm, count)?) {
        (Small(0), _) => Ok(Value::from_i32(0)),
        (Small(value), count @ ..64) => (i128::from(value) << count).into_value(vm),
        _ if matches!(count, Integer::Big(_)) => raise!(vm, OVERFLOW_ERROR, "too many digits in integer"),
        (_, count) => big::shift_left(vm, &value.widen(), count).into_value(vm),
    }
}

fn shift_right(vm: &Vm, value: Integer, count: Integer) -> Result<Value> {
    match (value, shift_count(vm, count)?) {
        (Small(value), count) => vm.int(value >> count.min(63)),
        (value, count) if let Some(narrow) = value.double_word() => (narrow >> count.min(127)).into_value(vm),
        (Integer::Big(value), count) => {
            drop(big::afford(vm, big::words(value))?);
            vm.big_int(value >> count.min(big::bits(value)))
        }
    }
}

pub(super) fn power(vm: &Vm, base: Integer, exponent: Integer) -> Result<Value> {
    let Ok(count) = usize::try_from(exponent.clamped()) else {
        return float::power(vm, base.to_f64(vm)?, exponent.to_f64(vm)?);
    };
    match base {
        _ if count == 0 => Ok(Value::from_i32(1)),
        Small(-1) if !exponent.widen().bit(0) => Ok(Value::from_i32(1)),
        Small(unit @ -1..=1) => vm.int(unit),
        Small(base) if let Some(small) = base.checked_pow(count.min(64) as u32) => vm.int(small),
        _ => big::power(vm, &base.widen(), count).into_value(vm),
    }
}

/// The nearest multiple of a positive `unit`; of two, the even one.
pub(crate) fn round_to_multiple(vm: &Vm, value: &IBig, unit: &IBig) -> Result<IBig> {
    let (quotient, remainder) = big::div_mod(vm, value, unit)?;
    let rounds_up = (&remainder << 1).cmp(unit).then(quotient.bit(0).cmp(&false)).is_gt();
    Ok(if rounds_up { value - remainder + unit } else { value - remainder })
}
