//! The operators of `complex`.
//!
//! They follow Annex G of the C standard: a real operand has no imaginary part to disturb signs or
//! make NaNs with, and an infinite operand is not lost in a NaN result.

use super::{COMPLEX, Complex};
use crate::types::numbers::float::Real;
use crate::types::numbers::number::operators;
use crate::{CompareOp, FromValue, Result, Value, Vm, raise};

#[derive(Clone, Copy)]
pub(super) struct Operand {
    real: f64,
    imag: Option<f64>,
}

impl From<&Complex> for Operand {
    fn from(value: &Complex) -> Self {
        Self { real: value.real, imag: Some(value.imag) }
    }
}

impl From<Operand> for Complex {
    fn from(operand: Operand) -> Self {
        Self::new(operand.real, operand.imag.unwrap_or(0.0))
    }
}

impl FromValue<'_> for Operand {
    const EXPECTED: &'static str = "complex";

    #[inline]
    fn from_value(vm: &Vm, value: &Value) -> Result<Option<Self>> {
        match value.downcast::<Complex>() {
            Some(complex) => Ok(Some((&**complex).into())),
            None => Ok(Real::from_value(vm, value)?.map(|real| Self { real: real.0, imag: None })),
        }
    }
}

operators! {
    OPERATORS for COMPLEX: &Complex, Operand,
    __add__ __radd__ add,
    __sub__ __rsub__ subtract,
    __mul__ __rmul__ multiply,
    __truediv__ __rtruediv__ divide,
}

crate::comparisons!(Order(&Complex, &Value) [], compare; COMPARISONS for COMPLEX);

fn compare(_: &Vm, op: CompareOp, left: &Complex, right: &Value) -> Value {
    let is_equal = if let Some(right) = right.downcast::<Complex>() {
        *left == **right
    } else if let Some(right) = right.as_float() {
        *left == right.into()
    } else if let Some(right) = right.as_integer() {
        left.imag == 0.0 && CompareOp::Eq.holds(right.order_with_float(left.real))
    } else {
        return Value::NOT_IMPLEMENTED;
    };
    (is_equal == (op == CompareOp::Eq)).into()
}

// Adding negative zero changes nothing, not even the sign of a zero.
fn add(_: &Vm, left: Operand, right: Operand) -> Complex {
    Complex::new(left.real + right.real, left.imag.unwrap_or(-0.0) + right.imag.unwrap_or(-0.0))
}

fn subtract(_: &Vm, left: Operand, right: Operand) -> Complex {
    Complex::new(left.real - right.real, left.imag.unwrap_or(-0.0) - right.imag.unwrap_or(0.0))
}

fn multiply(_: &Vm, left: Operand, right: Operand) -> Complex {
    match (left.imag, right.imag) {
        (None, _) => Complex::from(right).map(|part| part * left.real),
        (_, None) => Complex::from(left).map(|part| part * right.real),
        _ => Complex::from(left).times(right.into()),
    }
}

fn divide(vm: &Vm, left: Operand, right: Operand) -> Result<Complex> {
    if Complex::from(right).is_zero() {
        raise!(vm, ZERO_DIVISION_ERROR, "division by zero");
    }
    Ok(match right.imag {
        None => Complex::from(left).map(|part| part / right.real),
        Some(_) => quotient(left, right.into()),
    })
}

/// Smith's method, which scales by the divisor's larger part to avoid overflow.
fn quotient(dividend: Operand, divisor: Complex) -> Complex {
    let (a, c, d) = (dividend.real, divisor.real, divisor.imag);
    let (scaled, scale) = if c.abs() >= d.abs() {
        let ratio = d / c;
        (dividend.imag.map_or((a, -a * ratio), |b| (a + b * ratio, b - a * ratio)), c + d * ratio)
    } else {
        let ratio = c / d;
        (dividend.imag.map_or((a * ratio, -a), |b| (a * ratio + b, b * ratio - a)), c * ratio + d)
    };
    let (result, whole) = (Complex::new(scaled.0 / scale, scaled.1 / scale), Complex::from(dividend));
    if !result.is_all_nan() {
        result
    } else if dividend.imag.is_some() && whole.is_infinite() && divisor.is_finite() {
        whole.direction().plain_product(divisor.conjugated()).map(|part| part * f64::INFINITY)
    } else if divisor.is_infinite() && whole.is_finite() {
        let towards = divisor.direction().conjugated();
        let product =
            if dividend.imag.is_some() { whole.plain_product(towards) } else { towards.map(|part| part * a) };
        product.map(|part| part * 0.0)
    } else {
        result
    }
}

impl Complex {
    fn map(self, change: impl Fn(f64) -> f64) -> Self {
        Self::new(change(self.real), change(self.imag))
    }

    pub(super) fn conjugated(self) -> Self {
        Self::new(self.real, -self.imag)
    }

    pub(super) fn is_zero(self) -> bool {
        self.real == 0.0 && self.imag == 0.0
    }

    pub(super) fn is_finite(self) -> bool {
        self.real.is_finite() && self.imag.is_finite()
    }

    fn is_infinite(self) -> bool {
        self.real.is_infinite() || self.imag.is_infinite()
    }

    fn is_all_nan(self) -> bool {
        self.real.is_nan() && self.imag.is_nan()
    }

    /// Infinite parts become one and the others zero, with their signs kept.
    fn direction(self) -> Self {
        self.map(|part| f64::from(u8::from(part.is_infinite())).copysign(part))
    }

    fn plain_product(self, other: Self) -> Self {
        Self::new(
            self.real * other.real - self.imag * other.imag,
            self.real * other.imag + self.imag * other.real,
        )
    }

    fn times(self, other: Self) -> Self {
        let product = self.plain_product(other);
        let overflows = || {
            self.map(|part| part * other.real).is_infinite()
                || self.map(|part| part * other.imag).is_infinite()
        };
        if !product.is_all_nan() || !(self.is_infinite() || other.is_infinite() || overflows()) {
            return product;
        }
        let tame = |factor: Self| {
            if factor.is_infinite() {
                return factor.direction();
            }
            factor.map(|part| if part.is_nan() { 0f64.copysign(part) } else { part })
        };
        tame(self).plain_product(tame(other)).map(|part| part * f64::INFINITY)
    }

    pub(crate) fn power(self, vm: &Vm, exponent: Self) -> Result<Self> {
        let undefined = || crate::error!(vm, ZERO_DIVISION_ERROR, "zero to a negative or complex power");
        let result = if exponent.imag == 0.0 && exponent.real.fract() == 0.0 && exponent.real.abs() <= 100.0 {
            match self.whole_power(exponent.real.abs() as u8) {
                power if exponent.real >= 0.0 => power,
                power if power.is_zero() => return Err(undefined()),
                power => quotient((&Self::from(1.0)).into(), power),
            }
        } else if !self.is_zero() {
            self.polar_power(exponent).ok_or_else(undefined)?
        } else if exponent.imag != 0.0 || exponent.real < 0.0 {
            return Err(undefined());
        } else {
            Self::from(0.0)
        };
        if result.is_infinite() {
            raise!(vm, OVERFLOW_ERROR, "complex exponentiation");
        }
        Ok(result)
    }

    fn whole_power(self, mut count: u8) -> Self {
        let (mut result, mut square) = (Self::from(1.0), self);
        while count != 0 {
            if count & 1 == 1 {
                result = result.times(square);
            }
            (square, count) = (square.times(square), count >> 1);
        }
        result
    }

    /// `None` if the angle is infinite.
    fn polar_power(self, exponent: Self) -> Option<Self> {
        let (radius, angle) = (self.real.hypot(self.imag), self.imag.atan2(self.real));
        let (mut length, mut phase) = (radius.powf(exponent.real), angle * exponent.real);
        if exponent.imag != 0.0 {
            length *= (-angle * exponent.imag).exp();
            phase += exponent.imag * radius.ln();
        }
        (!phase.is_infinite()).then(|| Self::new(length * phase.cos(), length * phase.sin()))
    }
}
