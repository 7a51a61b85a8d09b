//! Arithmetic operators: which operand's method is tried, and in what order.

use crate::protocol::call::invoke_operator;
use crate::{BinaryOp, Flags, Native, Result, Special, UnaryOp, Value, Vm, raise};

/// Whether `method` is a built-in sequence's `+` or `*`, which only applies once all else declines.
fn concatenates(method: &Value) -> bool {
    use Special::{Add, IAdd, IMul, Mul, RMul};
    method.downcast::<Native>().is_some_and(|native| {
        matches!(native.special, Some(Add | IAdd | Mul | RMul | IMul))
            && native.owner_type().is_some_and(|owner| owner.flags.has(Flags::CONCATENATES))
    })
}

/// A method to try, and whether it belongs to the right operand.
pub(crate) type Attempt = Option<(Value, bool)>;

/// The first of `attempts`, found at once when the operands are of one type.
#[inline(always)]
pub(crate) fn first_attempt(op: BinaryOp, in_place: bool, left: &Value, right: &Value) -> Attempt {
    let in_place = in_place.then(|| Special::in_place(op));
    if left.raw_class() == right.raw_class() {
        let class = left.class();
        return in_place
            .and_then(|special| class.special(special))
            .or_else(|| class.special(Special::forward(op)))
            .map(|it| (it, false));
    }
    if let Some(method) = own_method(left, right, Special::forward(op))
        .filter(|_| in_place.is_none_or(|it| left.special(it).is_none()))
    {
        return Some((method, false));
    }
    let forward = || left.special(Special::forward(op));
    if right.special(Special::reflected(op)).is_none() {
        return in_place.and_then(|special| left.special(special)).or_else(forward).map(|it| (it, false));
    }
    // `int` derives from no other built-in type, and its methods decline a sequence.
    if right.raw().is_int()
        && !left.raw_class().is_counted()
        && in_place.is_none()
        && let Some(method) = forward()
    {
        return Some((method, false));
    }
    let [first, second, third] =
        attempts(in_place, Special::forward(op), Special::reflected(op), left, right);
    first.or(second).or(third)
}

/// The left operand's method, where it plainly comes first: a built-in type derives from no script's class.
#[inline(always)]
pub(super) fn own_method(left: &Value, right: &Value, special: Special) -> Option<Value> {
    let applies = left.raw_class().is_counted() && !right.raw_class().is_counted();
    applies.then(|| left.special(special))?.filter(|method| method.kind() == crate::Kind::FUNCTION)
}

/// The methods that can answer for these operands, in order. `in_place` is for augmented assignment.
fn attempts(
    in_place: Option<Special>,
    forward: Special,
    reflected: Special,
    left: &Value,
    right: &Value,
) -> [Attempt; 3] {
    let (left_class, right_class) = (left.class(), right.class());
    let mut attempts = [
        in_place.and_then(|special| left_class.special(special)).map(|method| (method, false)),
        left_class.special(forward).map(|method| (method, false)),
        None,
    ];
    if left_class.is(&right_class) {
        return attempts;
    }
    attempts[2] = right_class.special(reflected).map(|method| (method, true));
    if attempts[2].as_ref().is_some_and(|(method, _)| !concatenates(method)) {
        if !right_class.inherits(reflected, &left_class) && right_class.is_subtype(&left_class) {
            attempts.swap(1, 2);
        }
        // A `+=` that a script's class inherits keeps its place.
        let settled = usize::from(in_place == Some(Special::IAdd) && !left_class.is_builtin());
        attempts[settled..]
            .sort_by_key(|attempt| attempt.as_ref().is_some_and(|(method, _)| concatenates(method)));
    }
    attempts
}

impl Vm {
    pub fn binary(&self, op: BinaryOp, left: &Value, right: &Value) -> Result<Value> {
        crate::engine::on_numbers(op, left, right)
            .map_or_else(|| by_methods(self, op, false, left, right, 0), Ok)
    }

    pub fn in_place(&self, op: BinaryOp, left: &Value, right: &Value) -> Result<Value> {
        crate::engine::on_numbers(op, left, right)
            .map_or_else(|| by_methods(self, op, true, left, right, 0), Ok)
    }

    pub fn divmod(&self, left: &Value, right: &Value) -> Result<Value> {
        let attempts = attempts(None, Special::DivMod, Special::RDivMod, left, right);
        match first_answer(self, attempts.iter().flatten(), left, right)? {
            Some(result) => Ok(result),
            None => raise!(
                self,
                TYPE_ERROR,
                "unsupported operand type(s) for divmod(): '{}' and '{}'",
                left.type_name(),
                right.type_name()
            ),
        }
    }

    pub fn unary(&self, op: UnaryOp, operand: &Value) -> Result<Value> {
        match operand.special(Special::unary(op)) {
            Some(method) => self.invoke(&method, [operand]),
            None => raise!(
                self,
                TYPE_ERROR,
                "bad operand type for unary {}: '{}'",
                op.symbol(),
                operand.type_name()
            ),
        }
    }
}

/// Applies an operator, passing over the first `declined` methods, which have been tried.
pub(crate) fn by_methods(
    vm: &Vm,
    op: BinaryOp,
    in_place: bool,
    left: &Value,
    right: &Value,
    declined: usize,
) -> Result<Value> {
    let attempts = attempts(
        in_place.then(|| Special::in_place(op)),
        Special::forward(op),
        Special::reflected(op),
        left,
        right,
    );
    if let Some(result) = first_answer(vm, attempts.iter().flatten().skip(declined), left, right)? {
        return Ok(result);
    }
    let (symbol, suffix) = (
        op.symbol(),
        if in_place {
            "="
        } else if op == BinaryOp::Pow {
            " or pow()"
        } else {
            ""
        },
    );
    raise!(
        vm,
        TYPE_ERROR,
        "unsupported operand type(s) for {symbol}{suffix}: '{}' and '{}'",
        left.type_name(),
        right.type_name()
    )
}

/// `pow()` with three arguments.
pub fn modular_power(vm: &Vm, base: &Value, exponent: &Value, modulus: &Value) -> Result<Value> {
    for (method, reflected) in attempts(None, Special::Pow, Special::RPow, base, exponent).iter().flatten() {
        let result = vm
            .invoke(method, if *reflected { [exponent, base, modulus] } else { [base, exponent, modulus] })?;
        if !result.is_not_implemented() {
            return Ok(result);
        }
    }
    let [base, exponent, modulus] = [base, exponent, modulus].map(Value::type_name);
    raise!(vm, TYPE_ERROR, "unsupported operand type(s) for ** or pow(): '{base}', '{exponent}', '{modulus}'")
}

#[inline]
pub(super) fn first_answer<'a>(
    vm: &Vm,
    attempts: impl Iterator<Item = &'a (Value, bool)>,
    left: &Value,
    right: &Value,
) -> Result<Option<Value>> {
    for (method, reflected) in attempts {
        let result = invoke_operator(vm, method, if *reflected { [right, left] } else { [left, right] })?;
        if !result.is_not_implemented() {
            return Ok(Some(result));
        }
    }
    Ok(None)
}
