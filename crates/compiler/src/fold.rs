//! Constant folding. Whatever could fail, overflow or grow large is left for run time.

use std::sync::Arc;

use vm_bytecode::{BinaryOp, Constant, UnaryOp};
use vm_syntax::ast::{ExprId, ExprKind, Literal, Tree};

use crate::Guard;

/// Bounds both the recursion and the work wasted on an expression that turns out not to be constant.
const MAX_DEPTH: u32 = 12;
const MAX_TEXT_LEN: usize = 4096;

pub fn fold(tree: &Tree, guard: &Guard, expression: ExprId) -> Option<Constant> {
    fold_within(tree, guard, expression, MAX_DEPTH)
}

pub fn fold_all(tree: &Tree, guard: &Guard, items: &[ExprId]) -> Option<Arc<[Constant]>> {
    items.iter().map(|&item| fold(tree, guard, item)).collect()
}

fn fold_within(tree: &Tree, guard: &Guard, expression: ExprId, depth: u32) -> Option<Constant> {
    let inner = |child| fold_within(tree, guard, child, depth.checked_sub(1)?);
    match &tree[expression].kind {
        ExprKind::Literal(value) => Some(literal(value)),
        ExprKind::Tuple(items) => {
            items.iter().map(|&item| inner(item)).collect::<Option<_>>().map(Constant::Tuple)
        }
        ExprKind::Not(operand) => truth(&inner(*operand)?).map(|truth| Constant::Bool(!truth)),
        ExprKind::Unary { op, operand } => unary(*op, inner(*operand)?),
        ExprKind::Binary { left, op, right } => {
            // Long chains lean left, so the right operand is the cheaper one to refuse.
            let right = inner(*right)?;
            binary(*op, inner(*left)?, right).filter(|it| guard.spend(text_len(it)))
        }
        _ => None,
    }
}

pub fn text_len(constant: &Constant) -> usize {
    if let Constant::Str(text) | Constant::Bytes(text) = constant { text.len() } else { 0 }
}

fn literal(value: &Literal) -> Constant {
    match value {
        Literal::None => Constant::None,
        Literal::Ellipsis => Constant::Ellipsis,
        Literal::Bool(truth) => Constant::Bool(*truth),
        Literal::Int(number) => Constant::Int(*number),
        Literal::BigInt { radix, digits } => Constant::BigInt(*radix, Arc::from(&**digits)),
        Literal::Float(number) => Constant::Float(number.to_bits()),
        Literal::Imaginary(number) => Constant::Complex(0, number.to_bits()),
        Literal::Str(text) => Constant::Str(text[..].into()),
        Literal::Bytes(bytes) => Constant::Bytes(bytes[..].into()),
        Literal::Complex(real, imaginary) => Constant::Complex(real.to_bits(), imaginary.to_bits()),
        Literal::Tuple(items) => Constant::Tuple(items.iter().map(literal).collect()),
        Literal::FrozenSet(items) => Constant::FrozenSet(items.iter().map(literal).collect()),
    }
}

pub fn truth(constant: &Constant) -> Option<bool> {
    match constant {
        Constant::None => Some(false),
        Constant::Bool(truth) => Some(*truth),
        Constant::Int(number) => Some(*number != 0),
        Constant::Str(text) | Constant::Bytes(text) => Some(!text.is_empty()),
        _ => None,
    }
}

fn unary(op: UnaryOp, operand: Constant) -> Option<Constant> {
    const SIGN: u64 = 1 << 63;
    Some(match (op, operand) {
        (UnaryOp::Pos, number @ (Constant::Int(_) | Constant::Float(_))) => number,
        (UnaryOp::Neg, Constant::Int(number)) => Constant::Int(number.checked_neg()?),
        (UnaryOp::Neg, Constant::Float(bits)) => Constant::Float(bits ^ SIGN),
        (UnaryOp::Neg, Constant::Complex(real, imaginary)) => {
            Constant::Complex(real ^ SIGN, imaginary ^ SIGN)
        }
        (UnaryOp::Invert, Constant::Int(number)) => Constant::Int(!number),
        _ => return None,
    })
}

fn binary(op: BinaryOp, left: Constant, right: Constant) -> Option<Constant> {
    use Constant::{Bytes, Int, Str};
    let joined = |left: &[u8], right: &[u8]| {
        (left.len() + right.len() <= MAX_TEXT_LEN).then(|| [left, right].concat().into())
    };
    let repeated = |text: &[u8], count: i64| {
        let count = usize::try_from(count).ok()?;
        (text.len().checked_mul(count)? <= MAX_TEXT_LEN).then(|| text.repeat(count).into())
    };
    match (op, &left, &right) {
        (BinaryOp::Add, Str(left), Str(right)) => joined(left, right).map(Str),
        (BinaryOp::Add, Bytes(left), Bytes(right)) => joined(left, right).map(Bytes),
        (BinaryOp::Mul, Str(text), &Int(count)) => repeated(text, count).map(Str),
        (BinaryOp::Mul, Bytes(text), &Int(count)) => repeated(text, count).map(Bytes),
        (_, &Int(left), &Int(right)) if op != BinaryOp::TrueDiv => integer(op, left, right).map(Int),
        _ => real(op, exact_float(&left)?, exact_float(&right)?)
            .map(|number| Constant::Float(number.to_bits())),
    }
}

fn integer(op: BinaryOp, left: i64, right: i64) -> Option<i64> {
    match op {
        BinaryOp::Add => left.checked_add(right),
        BinaryOp::Sub => left.checked_sub(right),
        BinaryOp::Mul => left.checked_mul(right),
        BinaryOp::FloorDiv if right > 0 => Some(left.div_euclid(right)),
        BinaryOp::Mod if right > 0 => Some(left.rem_euclid(right)),
        BinaryOp::Pow => left.checked_pow(right.try_into().ok()?),
        BinaryOp::LShift => left.checked_mul(integer(BinaryOp::Pow, 2, right)?),
        BinaryOp::RShift => left.checked_shr(right.try_into().ok()?),
        BinaryOp::And => Some(left & right),
        BinaryOp::Or => Some(left | right),
        BinaryOp::Xor => Some(left ^ right),
        _ => None,
    }
}

fn exact_float(constant: &Constant) -> Option<f64> {
    match *constant {
        Constant::Float(bits) => Some(f64::from_bits(bits)),
        Constant::Int(number) if number.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS => Some(number as f64),
        _ => None,
    }
}

fn real(op: BinaryOp, left: f64, right: f64) -> Option<f64> {
    let result = match op {
        BinaryOp::Add => left + right,
        BinaryOp::Sub => left - right,
        BinaryOp::Mul => left * right,
        BinaryOp::TrueDiv => left / right,
        _ => return None,
    };
    result.is_finite().then_some(result)
}
