//! The functions of one or a few floats.

use std::f64::consts::PI;

use vm_runtime::types::numbers::float::FLOAT;
use vm_runtime::types::numbers::int::{Integer, int_from_float, with_index};
use vm_runtime::{Constant, Error, Result, Str, Value, Vm, error, format, methods, names, raise};

const FINITE: &str = "a finite input";
const UNIT_RANGE: &str = "a number in range from -1 up to 1";
const POSITIVE: &str = "a positive input";
const NOT_A_POLE: &str = "a noninteger or positive integer";

#[cold]
fn outside_domain(vm: &Vm, expected: &str, x: f64) -> Error {
    format::float_repr(vm, x)
        .map_or_else(|error| error, |x| error!(vm, VALUE_ERROR, "expected {expected}, got {x}"))
}

#[cold]
fn domain_error(vm: &Vm) -> Error {
    error!(vm, VALUE_ERROR, "math domain error")
}

#[cold]
fn range_error(vm: &Vm) -> Error {
    error!(vm, OVERFLOW_ERROR, "math range error")
}

/// Passes on `result`, unless it is an infinity that no operand accounts for.
#[inline]
fn in_range(vm: &Vm, result: f64, operands: &[f64]) -> Result<f64> {
    if result.is_infinite() && operands.iter().all(|x| x.is_finite()) {
        Err(range_error(vm))
    } else {
        Ok(result)
    }
}

/// Passes on `result`, unless it is a NaN that no operand accounts for.
fn in_domain(vm: &Vm, result: f64, operands: &[f64]) -> Result<f64> {
    if result.is_nan() && !operands.iter().any(|x| x.is_nan()) { Err(domain_error(vm)) } else { Ok(result) }
}

fn is_pole(x: f64) -> bool {
    x <= 0.0 && x.fract() == 0.0
}

/// Each row: the name, the result, and which arguments are refused and what is expected instead.
macro_rules! unary_functions {
    ($x:ident; $(#[doc = $doc:tt] $name:ident = $result:expr $(, unless $refused:expr => $expected:expr)?;)*) => {
        struct Unary;

        #[methods(UNARY_FUNCTIONS for "math")]
        impl Unary {$(
            #[doc = $doc]
            fn $name(vm: &Vm, $x: f64) -> Result<f64> {
                $(if $refused {
                    return Err(outside_domain(vm, $expected, $x));
                })?
                in_range(vm, $result, &[$x])
            }
        )*}
    };
}

unary_functions! {
    x;
    /// The angle, in radians, whose cosine is x.
    acos = x.acos(), unless x.abs() > 1.0 => UNIT_RANGE;
    /// The number whose hyperbolic cosine is x.
    acosh = libm::acosh(x), unless x < 1.0 => "argument value not less than 1";
    /// The angle, in radians, whose sine is x.
    asin = x.asin(), unless x.abs() > 1.0 => UNIT_RANGE;
    /// The number whose hyperbolic sine is x.
    asinh = libm::asinh(x);
    /// The angle, in radians, whose tangent is x.
    atan = x.atan();
    /// The number whose hyperbolic tangent is x.
    atanh = libm::atanh(x), unless x.abs() >= 1.0 => "a number between -1 and 1";
    /// The cube root.
    cbrt = x.cbrt();
    /// The cosine of x radians.
    cos = x.cos(), unless x.is_infinite() => FINITE;
    /// The hyperbolic cosine.
    cosh = x.cosh();
    /// The error function.
    erf = libm::erf(x);
    /// One minus the error function, accurate for large x.
    erfc = libm::erfc(x);
    /// e to the power x.
    exp = x.exp();
    /// 2 to the power x.
    exp2 = x.exp2();
    /// exp(x) - 1, accurate for small x.
    expm1 = x.exp_m1();
    /// The magnitude, as a float.
    fabs = x.abs();
    /// The gamma function.
    gamma = gamma(x), unless is_pole(x) || x == f64::NEG_INFINITY => NOT_A_POLE;
    /// The natural logarithm of the gamma function's magnitude.
    lgamma = libm::lgamma(x), unless is_pole(x) => NOT_A_POLE;
    /// log(1 + x), accurate for small x.
    log1p = x.ln_1p(), unless x <= -1.0 => "argument value > -1";
    /// The sine of x radians.
    sin = x.sin(), unless x.is_infinite() => FINITE;
    /// The hyperbolic sine.
    sinh = x.sinh();
    /// The square root.
    sqrt = x.sqrt(), unless x < 0.0 => "a nonnegative input";
    /// The tangent of x radians.
    tan = x.tan(), unless x.is_infinite() => FINITE;
    /// The hyperbolic tangent.
    tanh = x.tanh();
}

fn gamma(x: f64) -> f64 {
    // So close to its pole, the function is 1/x to the last bit.
    if x.abs() < 1e-20 { x.recip() } else { libm::tgamma(x) }
}

/// Also takes integers that are too large for a float.
#[inline]
fn logarithm(vm: &Vm, x: &Value, log: fn(f64) -> f64) -> Result<f64> {
    let Some(integer) = x.as_integer() else {
        let x = vm.to_f64(x)?;
        return if x <= 0.0 { Err(outside_domain(vm, POSITIVE, x)) } else { Ok(log(x)) };
    };
    match integer.nearest_float() {
        ..=0.0 => raise!(vm, VALUE_ERROR, "expected {POSITIVE}"),
        f64::INFINITY => {
            let ignored = integer.bit_length() - 1000;
            let (fraction, exponent) =
                libm::frexp(Integer::from(&(&*integer.widen() >> ignored)).nearest_float());
            Ok(log(fraction) + log(2.0) * (ignored as f64 + f64::from(exponent)))
        }
        float => Ok(log(float)),
    }
}

#[inline]
fn to_whole(vm: &Vm, x: &Value, method: Constant<Str>, round: fn(f64) -> f64) -> Result<Value> {
    if !x.is_exactly(&FLOAT)
        && let Some(result) = vm.invoke_named(&method, [x])?
    {
        return Ok(result);
    }
    int_from_float(vm, round(vm.to_f64(x)?))
}

/// Numbers the floats in order, with both zeros at 0.
fn rank(x: f64) -> i128 {
    i128::from(x.abs().to_bits()) * x.signum() as i128
}

struct Functions;

#[methods(FUNCTIONS for "math")]
impl Functions {
    /// The logarithm of x, natural unless a base is given.
    fn log(vm: &Vm, x: &Value, base: Option<&Value>) -> Result<f64> {
        let natural = logarithm(vm, x, f64::ln)?;
        match base.map(|base| logarithm(vm, base, f64::ln)).transpose()? {
            None => Ok(natural),
            Some(0.0) => raise!(vm, ZERO_DIVISION_ERROR, "division by zero"),
            Some(divisor) => Ok(natural / divisor),
        }
    }

    /// The logarithm to base 2.
    fn log2(vm: &Vm, x: &Value) -> Result<f64> {
        logarithm(vm, x, f64::log2)
    }

    /// The logarithm to base 10.
    fn log10(vm: &Vm, x: &Value) -> Result<f64> {
        logarithm(vm, x, f64::log10)
    }

    /// The least integer that is not below x.
    fn ceil(vm: &Vm, x: &Value) -> Result<Value> {
        to_whole(vm, x, names::__ceil__, f64::ceil)
    }

    /// The greatest integer that is not above x.
    fn floor(vm: &Vm, x: &Value) -> Result<Value> {
        to_whole(vm, x, names::__floor__, f64::floor)
    }

    /// x rounded towards zero, as an integer.
    fn trunc(vm: &Vm, x: &Value) -> Result<Value> {
        let result = vm.invoke_named(&names::__trunc__, [x])?;
        result.ok_or_else(|| error!(vm, TYPE_ERROR, "type {} doesn't define __trunc__ method", x.type_name()))
    }

    /// An angle of x radians, in degrees.
    fn degrees(x: f64) -> f64 {
        x * (180.0 / PI)
    }

    /// An angle of x degrees, in radians.
    fn radians(x: f64) -> f64 {
        x * (PI / 180.0)
    }

    /// The angle, in radians, of the point (x, y).
    fn atan2(y: f64, x: f64) -> f64 {
        y.atan2(x)
    }

    /// The magnitude of x with the sign of y.
    fn copysign(x: f64, y: f64) -> f64 {
        x.copysign(y)
    }

    /// x to the power y, as a float.
    fn pow(vm: &Vm, x: f64, y: f64) -> Result<f64> {
        if x == 0.0 && y < 0.0 && y.is_finite() {
            return Err(domain_error(vm));
        }
        in_range(vm, in_domain(vm, x.powf(y), &[x, y])?, &[x, y])
    }

    /// The remainder of x / y that has the sign of x.
    fn fmod(vm: &Vm, x: f64, y: f64) -> Result<f64> {
        in_domain(vm, x % y, &[x, y])
    }

    /// x minus the nearest multiple of y; of two, the even one.
    fn remainder(vm: &Vm, x: f64, y: f64) -> Result<f64> {
        in_domain(vm, libm::remainder(x, y), &[x, y])
    }

    /// x * y + z, rounded only once.
    fn fma(vm: &Vm, x: f64, y: f64, z: f64) -> Result<f64> {
        let (result, operands) = (x.mul_add(y, z), [x, y, z]);
        let result = in_domain(vm, result, &operands)
            .map_err(|_| error!(vm, VALUE_ERROR, "invalid operation in fma"))?;
        in_range(vm, result, &operands).map_err(|_| error!(vm, OVERFLOW_ERROR, "overflow in fma"))
    }

    /// The pair (m, e) for which x == m * 2**e, with the magnitude of m from 0.5 up to 1.
    fn frexp(x: f64) -> (f64, i32) {
        libm::frexp(x)
    }

    /// x * 2**i.
    fn ldexp(vm: &Vm, x: f64, i: &Value) -> Result<f64> {
        let Some(exponent) = i.as_integer() else {
            raise!(vm, TYPE_ERROR, "Expected an int as second argument to ldexp.")
        };
        in_range(vm, libm::scalbn(x, exponent.clamped().clamp(-4000, 4000) as i32), &[x])
    }

    /// The fractional and the whole part, both with the sign of x.
    fn modf(x: f64) -> (f64, f64) {
        libm::modf(x)
    }

    /// Whether x is neither infinite nor NaN.
    fn isfinite(x: f64) -> bool {
        x.is_finite()
    }

    /// Whether x is infinite.
    fn isinf(x: f64) -> bool {
        x.is_infinite()
    }

    /// Whether x is NaN.
    fn isnan(x: f64) -> bool {
        x.is_nan()
    }

    /// Whether a and b differ by at most `abs_tol`, or by at most `rel_tol` times the larger.
    #[signature("(a, b, *, rel_tol=1e-09, abs_tol=0.0)")]
    fn isclose(vm: &Vm, a: f64, b: f64, rel_tol: f64, abs_tol: f64) -> Result<bool> {
        if rel_tol < 0.0 || abs_tol < 0.0 {
            raise!(vm, VALUE_ERROR, "tolerances must be non-negative");
        }
        let tolerance = abs_tol.max(rel_tol * a.abs().max(b.abs()));
        Ok(a == b || a.is_finite() && b.is_finite() && (a - b).abs() <= tolerance)
    }

    /// The float that lies `steps` floats from x in the direction of y, but not beyond y.
    #[signature("(x, y, /, *, steps=None)")]
    fn nextafter(vm: &Vm, x: f64, y: f64, steps: Option<&Value>) -> Result<f64> {
        let count =
            |steps: Integer| Ok(i128::try_from(&*steps.widen()).unwrap_or(i128::from(steps.clamped()) << 8));
        let steps = steps.map_or(Ok(1), |steps| with_index(vm, steps, count))?;
        if steps < 0 {
            raise!(vm, VALUE_ERROR, "steps must be a non-negative integer");
        }
        let distance = rank(y) - rank(x);
        Ok(if steps == 0 || x.is_nan() {
            x
        } else if y.is_nan() || distance.abs() < steps {
            y
        } else {
            let reached = rank(x) + steps * distance.signum();
            f64::from_bits(reached.unsigned_abs() as u64).copysign(if reached == 0 {
                x
            } else {
                reached as f64
            })
        })
    }

    /// The value of the last bit of x.
    fn ulp(x: f64) -> f64 {
        match x.abs() {
            x if !x.is_finite() => x,
            f64::MAX => f64::MAX - f64::MAX.next_down(),
            x => x.next_up() - x,
        }
    }
}
