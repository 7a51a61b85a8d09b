//! `cmath`.

mod functions;

use std::f64::consts::LN_10;

use vm_runtime::types::numbers::complex::{Complex, to_complex};
use vm_runtime::{BinaryOp, Dict, IntoValue, NativeModule, Result, Value, Vm, methods, raise};

use self::functions::{self as f, Pair, is_finite, times, turned};

pub static MODULE: NativeModule = NativeModule {
    name: "cmath",
    doc: "Mathematical functions of complex numbers.",
    functions: &[&UNARY_FUNCTIONS, &FUNCTIONS],
    types: &[],
    populate,
};

fn populate(vm: &Vm, namespace: &Dict) -> Result<()> {
    (crate::math::MODULE.populate)(vm, namespace)?;
    namespace.set_str(vm, "infj", Complex::new(0.0, f64::INFINITY))?;
    namespace.set_str(vm, "nanj", Complex::new(0.0, f64::NAN))
}

fn pair(vm: &Vm, value: &Value) -> Result<Pair> {
    to_complex(vm, value).map(|z| (z.real, z.imag))
}

fn has_nan((x, y): Pair) -> bool {
    x.is_nan() || y.is_nan()
}

/// Refuses a NaN that `z` does not account for, and such an infinity: a pole unless the function `grows`.
fn checked(vm: &Vm, z: Pair, result: Pair, grows: bool) -> Result<Complex> {
    if has_nan(result) && !has_nan(z) || !grows && is_finite(z) && !is_finite(result) {
        raise!(vm, VALUE_ERROR, "math domain error");
    } else if is_finite(z) && !is_finite(result) {
        raise!(vm, OVERFLOW_ERROR, "math range error");
    }
    Ok(Complex::new(result.0, result.1))
}

macro_rules! unary_functions {
    ($z:ident; $(#[doc = $doc:tt] $name:ident = $result:expr, grows: $grows:literal;)*) => {
        struct Unary;

        #[methods(UNARY_FUNCTIONS for "cmath")]
        impl Unary {$(
            #[doc = $doc]
            fn $name(vm: &Vm, z: &Value) -> Result<Complex> {
                let $z = pair(vm, z)?;
                checked(vm, $z, $result, $grows)
            }
        )*}
    };
}

unary_functions! {
    z;
    /// The inverse cosine.
    acos = f::acos(z), grows: false;
    /// The inverse hyperbolic cosine.
    acosh = f::acosh(z), grows: false;
    /// The inverse sine.
    asin = turned(f::asinh, z), grows: false;
    /// The inverse hyperbolic sine.
    asinh = f::asinh(z), grows: false;
    /// The inverse tangent.
    atan = turned(f::atanh, z), grows: false;
    /// The inverse hyperbolic tangent.
    atanh = f::atanh(z), grows: false;
    /// The cosine.
    cos = f::cosh((-z.1, z.0)), grows: true;
    /// The hyperbolic cosine.
    cosh = f::cosh(z), grows: true;
    /// e to the power of z.
    exp = f::exp(z), grows: true;
    /// The logarithm to base 10.
    log10 = { let (real, imag) = f::log(z); (real / LN_10, imag / LN_10) }, grows: false;
    /// The sine.
    sin = turned(f::sinh, z), grows: true;
    /// The hyperbolic sine.
    sinh = f::sinh(z), grows: true;
    /// The square root whose real part is not negative.
    sqrt = f::sqrt(z), grows: false;
    /// The tangent.
    tan = turned(f::tanh, z), grows: false;
    /// The hyperbolic tangent.
    tanh = f::tanh(z), grows: false;
}

struct Functions;

#[methods(FUNCTIONS for "cmath")]
impl Functions {
    /// The logarithm, natural unless a base is given.
    fn log(vm: &Vm, z: &Value, base: Option<&Value>) -> Result<Value> {
        let natural = |z| pair(vm, z).and_then(|z| checked(vm, z, f::log(z), false));
        match (natural(z)?, base.map(natural).transpose()?) {
            (logarithm, None) => logarithm.into_value(vm),
            (_, Some(divisor)) if divisor == 0.0.into() => raise!(vm, VALUE_ERROR, "math domain error"),
            (logarithm, Some(divisor)) => {
                vm.binary(BinaryOp::TrueDiv, &logarithm.into_value(vm)?, &divisor.into_value(vm)?)
            }
        }
    }

    /// The angle from the positive real axis, from -pi to pi.
    fn phase(vm: &Vm, z: &Value) -> Result<f64> {
        pair(vm, z).map(|(x, y)| y.atan2(x))
    }

    /// The modulus and the phase.
    fn polar(vm: &Vm, z: &Value) -> Result<(f64, f64)> {
        let z @ (x, y) = pair(vm, z)?;
        checked(vm, z, (x.hypot(y), y.atan2(x)), true).map(|polar| (polar.real, polar.imag))
    }

    /// The number with this modulus and phase.
    fn rect(vm: &Vm, r: f64, phi: f64) -> Result<Complex> {
        let is_lost = r.is_infinite() && !phi.is_finite();
        let result =
            if is_lost { (f64::INFINITY, f64::NAN) } else { (times(r, phi.cos()), times(r, phi.sin())) };
        checked(vm, (r, phi), result, true)
    }

    /// Whether both parts are finite.
    fn isfinite(vm: &Vm, z: &Value) -> Result<bool> {
        pair(vm, z).map(is_finite)
    }

    /// Whether either part is infinite.
    fn isinf(vm: &Vm, z: &Value) -> Result<bool> {
        pair(vm, z).map(|(x, y)| x.is_infinite() || y.is_infinite())
    }

    /// Whether either part is a NaN.
    fn isnan(vm: &Vm, z: &Value) -> Result<bool> {
        pair(vm, z).map(has_nan)
    }

    /// Whether two numbers are no further apart than either tolerance allows.
    #[signature("(a, b, *, rel_tol=1e-09, abs_tol=0.0)")]
    fn isclose(vm: &Vm, a: &Value, b: &Value, rel_tol: f64, abs_tol: f64) -> Result<bool> {
        let (a, b) = (pair(vm, a)?, pair(vm, b)?);
        if rel_tol < 0.0 || abs_tol < 0.0 {
            raise!(vm, VALUE_ERROR, "tolerances must be non-negative");
        }
        let tolerance = abs_tol.max(rel_tol * a.0.hypot(a.1).max(b.0.hypot(b.1)));
        Ok(a == b || is_finite(a) && is_finite(b) && (a.0 - b.0).hypot(a.1 - b.1) <= tolerance)
    }
}
