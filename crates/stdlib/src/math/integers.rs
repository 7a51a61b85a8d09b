//! The functions of integers.

use vm_runtime::types::numbers::int::Integer::{self, Small};
use vm_runtime::types::numbers::int::{IBig, big, with_index};
use vm_runtime::{IntoValue, Result, Value, Vm, methods, raise};

/// `top * (top - 1) * ...` with `count` factors, multiplied as a balanced tree.
fn falling_product(vm: &Vm, top: &IBig, count: u64) -> Result<IBig> {
    vm.charge(1)?;
    if count <= 1 {
        return Ok(if count == 0 { IBig::ONE } else { top.clone() });
    } else if (big::bits(top) as u64).saturating_mul(count) <= 128
        && let Ok(top) = u128::try_from(top)
    {
        return Ok((0..count).map(|index| top - u128::from(index)).product::<u128>().into());
    }
    let upper = falling_product(vm, top, count / 2)?;
    let _room = big::afford(vm, 2 * big::words(&upper))?;
    big::multiply(vm, &upper, &falling_product(vm, &(top - count / 2), count - count / 2)?)
}

/// For `k <= n`.
fn permutations(vm: &Vm, n: &IBig, k: u64) -> Result<IBig> {
    // A result that cannot fit is refused before any work is done.
    drop(vm.reserve(big::bits(n).saturating_sub(3).saturating_mul(k as usize) / 8)?);
    falling_product(vm, n, k)
}

/// For `k <= n`. `None` if the arithmetic overflows.
fn small_combinations(n: u64, k: u64) -> Option<u64> {
    (0..k).try_fold(1, |ways, taken| {
        u64::try_from(u128::from(ways) * u128::from(n - taken) / u128::from(taken + 1)).ok()
    })
}

/// Lends `count` the arguments of `comb` or `perm`, unless the answer is zero.
fn choose(vm: &Vm, n: &Value, k: &Value, count: impl FnOnce(&IBig, &IBig) -> Result<IBig>) -> Result<IBig> {
    with_indices(vm, n, k, |n, k| {
        if n.is_negative() || k.is_negative() {
            raise!(
                vm,
                VALUE_ERROR,
                "{} must be a non-negative integer",
                if n.is_negative() { "n" } else { "k" }
            );
        }
        if k.order(vm, n)?.is_gt() { Ok(IBig::ZERO) } else { count(&n.widen(), &k.widen()) }
    })
}

fn with_indices<R>(
    vm: &Vm,
    left: &Value,
    right: &Value,
    borrower: impl FnOnce(Integer, Integer) -> Result<R>,
) -> Result<R> {
    with_index(vm, left, |left| with_index(vm, right, |right| borrower(left, right)))
}

fn factor_count(vm: &Vm, count: &IBig, complaint: &str) -> Result<u64> {
    match i64::try_from(count) {
        Ok(count) => Ok(count as u64),
        Err(_) => raise!(vm, OVERFLOW_ERROR, "{complaint} not exceed {}", i64::MAX),
    }
}

fn gcd(vm: &Vm, left: Integer, right: Integer) -> Result<IBig> {
    let (Small(left), Small(right)) = (left, right) else {
        return big::gcd(vm, &left.widen(), &right.widen());
    };
    let (mut left, mut right) = (left.unsigned_abs(), right.unsigned_abs());
    while right != 0 {
        (left, right) = (right, left % right);
    }
    Ok(left.into())
}

fn lcm(vm: &Vm, left: Integer, right: Integer) -> Result<IBig> {
    if left.is_zero() || right.is_zero() {
        return Ok(IBig::ZERO);
    }
    let (share, _) = big::div_mod(vm, &right.widen(), &gcd(vm, left, right)?)?;
    Ok(big::multiply(vm, &left.widen(), &share)?.into_parts().1.into())
}

fn fold(
    vm: &Vm,
    integers: &[Value],
    identity: i32,
    combine: fn(&Vm, Integer, Integer) -> Result<IBig>,
) -> Result<Value> {
    vm.charge(integers.len())?;
    integers.iter().try_fold(Value::from_i32(identity), |result, next| {
        with_indices(vm, &result, next, |result, next| combine(vm, result, next)).into_value(vm)
    })
}

struct Functions;

#[methods(FUNCTIONS for "math")]
impl Functions {
    /// The product of the integers from 1 to n.
    fn factorial(vm: &Vm, n: &Value) -> Result<IBig> {
        with_index(vm, n, |n| {
            if n.is_negative() {
                raise!(vm, VALUE_ERROR, "factorial() not defined for negative values");
            }
            permutations(vm, &n.widen(), factor_count(vm, &n.widen(), "factorial() argument should")?)
        })
    }

    /// The number of ordered choices of k things out of n. k defaults to n.
    #[signature("(n, k=None, /)")]
    fn perm(vm: &Vm, n: &Value, k: Option<&Value>) -> Result<IBig> {
        let Some(k) = k else { return Self::factorial(vm, n) };
        choose(vm, n, k, |n, k| permutations(vm, n, factor_count(vm, k, "k must")?))
    }

    /// The number of unordered choices of k things out of n.
    fn comb(vm: &Vm, n: &Value, k: &Value) -> Result<IBig> {
        choose(vm, n, k, |n, k| {
            let k = factor_count(vm, k.min(&(n - k)), "min(n - k, k) must")?;
            if let Some(small) = u64::try_from(n).ok().and_then(|n| small_combinations(n, k)) {
                return Ok(small.into());
            }
            Ok(big::div_mod(vm, &permutations(vm, n, k)?, &permutations(vm, &k.into(), k)?)?.0)
        })
    }

    /// The greatest common divisor.
    fn gcd(vm: &Vm, integers: &[Value]) -> Result<Value> {
        fold(vm, integers, 0, gcd)
    }

    /// The least common multiple.
    fn lcm(vm: &Vm, integers: &[Value]) -> Result<Value> {
        fold(vm, integers, 1, lcm)
    }

    /// The greatest integer whose square is not above n.
    fn isqrt(vm: &Vm, n: &Value) -> Result<Value> {
        with_index(vm, n, |n| match n {
            _ if n.is_negative() => raise!(vm, VALUE_ERROR, "isqrt() argument must be nonnegative"),
            Small(n) => vm.int(n.isqrt()),
            Integer::Big(n) => big::square_root(vm, n).into_value(vm),
        })
    }
}
