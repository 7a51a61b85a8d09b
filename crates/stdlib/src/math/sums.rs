//! Sums, products and lengths over many numbers, with more than a float's precision on the way.

use vm_runtime::types::numbers::float::FLOAT;
use vm_runtime::types::numbers::int::INT;
use vm_runtime::{BinaryOp, Buf, IntoValue, Result, Value, Vm, methods, raise};

/// The rounded sum, and exactly what rounding lost.
#[inline]
fn two_sum(left: f64, right: f64) -> (f64, f64) {
    let sum = left + right;
    let right_share = sum - left;
    (sum, (left - (sum - right_share)) + (right - right_share))
}

/// A sum of products, carried in three floats of falling magnitude.
#[derive(Clone, Copy, Default)]
struct DotProduct([f64; 3]);

impl DotProduct {
    fn plus(self, left: f64, right: f64) -> Self {
        let ([high, middle, low], product) = (self.0, left * right);
        let (high, carried) = two_sum(high, product);
        let (middle, first_loss) = two_sum(middle, left.mul_add(right, -product));
        let (middle, second_loss) = two_sum(middle, carried);
        Self([high, middle, low + first_loss + second_loss])
    }

    fn value(self) -> f64 {
        let (sum, loss) = two_sum(self.0[1], self.0[0]);
        self.0[2] + loss + sum
    }
}

/// The Euclidean length.
fn norm(parts: &[f64]) -> f64 {
    let largest = parts.iter().fold(0.0, |largest, part| part.abs().max(largest));
    if largest.is_finite() && parts.iter().any(|part| part.is_nan()) {
        return f64::NAN;
    } else if largest.is_infinite() || largest == 0.0 {
        return largest;
    }
    // Scaling by a power of two is exact, and keeps the squares in range.
    let exponent = libm::frexp(largest).1.clamp(-1000, 1000);
    let scale = libm::scalbn(1.0, -exponent);
    let squares = parts.iter().fold(DotProduct::default(), |sum, part| sum.plus(part * scale, part * scale));
    let root = squares.value().sqrt();
    (root + squares.plus(-root, root).value() / (2.0 * root)) / scale
}

/// Shewchuk's exact sum: floats of rising magnitude whose bits do not overlap.
#[derive(Default)]
struct Partials(Buf<f64>);

impl Partials {
    fn add(&mut self, vm: &Vm, mut term: f64) -> Result<()> {
        let mut kept = 0;
        for index in 0..self.0.len() {
            let other = self.0[index];
            let (large, small) = if term.abs() < other.abs() { (other, term) } else { (term, other) };
            term = large + small;
            self.0[kept] = small - (term - large);
            kept += usize::from(self.0[kept] != 0.0);
        }
        self.0.truncate(kept);
        if !term.is_finite() {
            raise!(vm, OVERFLOW_ERROR, "intermediate overflow in fsum");
        }
        if term == 0.0 { Ok(()) } else { self.0.push(vm, term) }
    }

    fn value(mut self) -> f64 {
        let (mut sum, mut loss) = (0.0, 0.0);
        while loss == 0.0
            && let Some(next) = self.0.pop()
        {
            let rounded = sum + next;
            (sum, loss) = (rounded, next - (rounded - sum));
        }
        // What looked like a tie is not one, if smaller partials lean the same way as the loss.
        let leans_further = self.0.last().is_some_and(|next| next.signum() == loss.signum());
        let neighbour = sum + 2.0 * loss;
        if leans_further && neighbour - sum == 2.0 * loss { neighbour } else { sum }
    }
}

/// Two floats, or a float and an integer, whose product runs no script code.
fn float_pair(left: &Value, right: &Value) -> Option<(f64, f64)> {
    let plain = |value: &Value| {
        let is_plain = value.is_exactly(&FLOAT) || value.is_exactly(&INT) || value.as_bool().is_some();
        value.as_float().or_else(|| Some(value.as_integer()?.nearest_float())).filter(|_| is_plain)
    };
    left.as_float().or(right.as_float()).and(plain(left).zip(plain(right)))
}

struct Functions;

#[methods(FUNCTIONS for "math")]
impl Functions {
    /// The sum of the numbers, rounded only once.
    fn fsum(vm: &Vm, seq: &Value) -> Result<f64> {
        let (mut partials, mut infinities, mut non_finite) = (Partials::default(), 0.0, 0.0);
        for term in vm.iterate(seq)? {
            let term = vm.to_f64(&term?)?;
            if term.is_finite() {
                partials.add(vm, term)?;
            } else {
                partials.0.clear();
                non_finite += term;
                infinities += if term.is_nan() { 0.0 } else { term };
            }
        }
        if infinities.is_nan() {
            raise!(vm, VALUE_ERROR, "-inf + inf in fsum");
        }
        Ok(if non_finite == 0.0 { partials.value() } else { non_finite })
    }

    /// `start` times all the items.
    #[signature("(iterable, /, *, start=...)")]
    fn prod(vm: &Vm, iterable: &Value, start: Option<&Value>) -> Result<Value> {
        vm.iterate(iterable)?.try_fold(start.cloned().unwrap_or(Value::from_i32(1)), |product, factor| {
            let factor = factor?;
            match (product.as_small_int().zip(factor.as_small_int()), float_pair(&product, &factor)) {
                (Some((left, right)), _) => (i128::from(left) * i128::from(right)).into_value(vm),
                (_, Some((left, right))) if (left * right).is_finite() => vm.float(left * right),
                _ => vm.binary(BinaryOp::Mul, &product, &factor),
            }
        })
    }

    /// The sum of the products of corresponding items.
    fn sumprod(vm: &Vm, p: &Value, q: &Value) -> Result<Value> {
        let (mut lefts, mut rights) = (vm.iterate(p)?, vm.iterate(q)?);
        let (mut total, mut floats) = (Value::from_i32(0), None::<DotProduct>);
        // Extra precision ends for good at the first pair that it cannot take.
        let mut is_precise = true;
        let settle = |total: Value, floats: Option<DotProduct>| match floats {
            Some(floats) => vm.binary(BinaryOp::Add, &total, &vm.float(floats.value())?),
            None => Ok(total),
        };
        loop {
            let (left, right) = match (lefts.next().transpose()?, rights.next().transpose()?) {
                (Some(left), Some(right)) => (left, right),
                (None, None) => return settle(total, floats),
                _ => raise!(vm, VALUE_ERROR, "Inputs are not the same length"),
            };
            let extended =
                float_pair(&left, &right).map(|(left, right)| floats.unwrap_or_default().plus(left, right));
            if let Some(extended) = extended.filter(|sum| is_precise && sum.value().is_finite()) {
                floats = Some(extended);
            } else if let (None, [Some(sum), Some(left), Some(right)]) =
                (floats, [&total, &left, &right].map(Value::as_small_int))
            {
                total = (i128::from(sum) + i128::from(left) * i128::from(right)).into_value(vm)?;
            } else {
                is_precise = false;
                total = vm.binary(
                    BinaryOp::Add,
                    &settle(total, floats.take())?,
                    &vm.binary(BinaryOp::Mul, &left, &right)?,
                )?;
            }
        }
    }

    /// The distance from the origin to the point with these coordinates.
    fn hypot(vm: &Vm, coordinates: &[Value]) -> Result<f64> {
        vm.charge(coordinates.len())?;
        Ok(norm(&Buf::try_collect(vm, coordinates.iter().map(|coordinate| vm.to_f64(coordinate)))?))
    }

    /// The Euclidean distance between two points.
    fn dist(vm: &Vm, p: &Value, q: &Value) -> Result<f64> {
        let (p, q) = (vm.collect(p)?, vm.collect(q)?);
        if p.len() != q.len() {
            raise!(vm, VALUE_ERROR, "both points must have the same number of dimensions");
        }
        vm.charge(p.len())?;
        Ok(norm(&Buf::try_collect(
            vm,
            p.iter().zip(q.iter()).map(|(p, q)| Ok(vm.to_f64(p)? - vm.to_f64(q)?)),
        )?))
    }
}
