//! Turns the operations into methods of `Decimal` and of `Context`.

use vm_runtime::{FromValue, IntoValue, Ref, Result, Str, Value, Vm, methods, raise};

use super::context::{CONTEXT, Context, chosen, current};
use super::convert::{Operand, exact, real};
use super::number::Number;
use super::object::{DECIMAL, convert};
use super::quick::{self, Operation};
use super::rounding::{Calculation, Rounding};
use super::signals::SYNTAX;

/// Each name is a method of `Number` if it is `plain`, and otherwise of `Calculation`.
macro_rules! operations {
    (
        plain { $($(#$plain_doc:tt)* $plain:ident,)* }
        unary { $($(#$unary_doc:tt)* $unary:ident,)* }
        binary { $($(#$binary_doc:tt)* $binary:ident,)* }
        integral { $($(#$integral_doc:tt)* $integral:ident = $rounder:ident,)* }
        prefix { $($(#$prefix_doc:tt)* $prefix:ident = $operator:ident,)* }
        infix { $($(#$infix_doc:tt)* $infix:ident = $forward:ident $reflected:ident $quick:expr,)* }
    ) => {
        struct OnDecimal;

        #[methods(DECIMAL_OPERATIONS for DECIMAL)]
        impl OnDecimal {
            $($(#$plain_doc)*
            fn $plain(this: &Number) -> impl IntoValue {
                this.$plain()
            })*

            $($(#$unary_doc)*
            #[signature("(self, /, context=None)")]
            fn $unary(this: &Number, vm: &Vm, context: Option<&Value>) -> Result<Value> {
                apply_unary(vm, &*chosen(vm, context)?, this, |it, a| it.$unary(a))
            })*

            $($(#$binary_doc)*
            #[signature("(self, /, other, context=None)")]
            fn $binary(this: &Number, vm: &Vm, other: Operand, context: Option<&Value>) -> Result<Value> {
                apply_binary(vm, &*chosen(vm, context)?, this, &other, |it, a, b| it.$binary(a, b))
            })*

            $($(#$integral_doc)*
            #[signature("(self, /, rounding=None, context=None)")]
            fn $integral(this: &Number, vm: &Vm, rounding: Option<Rounding>, context: Option<&Value>) -> Result<Number> {
                chosen(vm, context)?.run_rounding(vm, rounding, |it| it.$rounder(this))
            })*

            $(fn $operator(this: &Number, vm: &Vm) -> Result<Value> {
                apply_unary(vm, &*current(vm)?, this, |it, a| it.$prefix(a))
            })*

            $(fn $forward(this: &Ref<Number>, vm: &Vm, value: &Value) -> Result<Value> {
                apply_operator(vm, this.as_value(), value, $quick, |it, a, b| it.$infix(a, b))
            }

            fn $reflected(this: &Ref<Number>, vm: &Vm, value: &Value) -> Result<Value> {
                apply_operator(vm, value, this.as_value(), $quick, |it, a, b| it.$infix(a, b))
            })*
        }

        operations! {
            plain { $($(#$plain_doc)* $plain,)* }
            unary {
                $($(#$unary_doc)* $unary = $unary,)*
                $($(#$integral_doc)* $integral = $rounder,)*
                $($(#$prefix_doc)* $prefix = $prefix,)*
            }
            binary { $($(#$binary_doc)* $binary,)* $($(#$infix_doc)* $infix,)* }
        }
    };
    (
        plain { $($(#$plain_doc:tt)* $plain:ident,)* }
        unary { $($(#$unary_doc:tt)* $unary:ident = $operation:ident,)* }
        binary { $($(#$binary_doc:tt)* $binary:ident,)* }
    ) => {
        struct OnContext;

        #[methods(CONTEXT_OPERATIONS for CONTEXT)]
        impl OnContext {
            $($(#$plain_doc)*
            fn $plain(_this: &Context, vm: &Vm, x: Operand) -> Result<Value> {
                x.$plain().into_value(vm)
            })*

            $($(#$unary_doc)*
            fn $unary(this: &Context, vm: &Vm, x: Operand) -> Result<Value> {
                apply_unary(vm, this, &x, |it, a| it.$operation(a))
            })*

            $($(#$binary_doc)*
            fn $binary(this: &Context, vm: &Vm, x: Operand, y: Operand) -> Result<Value> {
                apply_binary(vm, this, &x, &y, |it, a, b| it.$binary(a, b))
            })*
        }
    };
}

// These take a function pointer, so that the methods share their code.
#[inline(never)]
fn apply_unary<T: IntoValue>(
    vm: &Vm,
    context: &Context,
    a: &Number,
    operation: fn(&Calculation, &Number) -> Result<T>,
) -> Result<Value> {
    context.run(vm, |it| operation(it, a)).into_value(vm)
}

#[inline(never)]
fn apply_binary<T: IntoValue>(
    vm: &Vm,
    context: &Context,
    a: &Number,
    b: &Number,
    operation: fn(&Calculation, &Number, &Number) -> Result<T>,
) -> Result<Value> {
    context.run(vm, |it| operation(it, a, b)).into_value(vm)
}

#[inline(never)]
fn apply_operator<T: IntoValue>(
    vm: &Vm,
    a: &Value,
    b: &Value,
    quickly: Option<Operation>,
    operation: fn(&Calculation, &Number, &Number) -> Result<T>,
) -> Result<Value> {
    let context = current(vm)?;
    if let Some(result) = quickly.and_then(|it| quick::operate(vm, &context, it, a, b)) {
        return result;
    }
    match (Operand::<false>::from_value(vm, a)?, Operand::<false>::from_value(vm, b)?) {
        (Some(a), Some(b)) => apply_binary(vm, &context, &a, &b, operation),
        _ => Ok(Value::NOT_IMPLEMENTED),
    }
}

#[inline(never)]
fn quantized(vm: &Vm, context: &Context, a: &Value, b: &Value, rounding: Option<Rounding>) -> Result<Value> {
    quick::quantize(vm, context, a, b, rounding).unwrap_or_else(|| {
        let (a, b) = (exact(vm, a)?, exact(vm, b)?);
        context.run_rounding(vm, rounding, |it| it.quantize(&a, &b)).into_value(vm)
    })
}

operations! {
    plain {
        /// Whether it is neither infinite nor a NaN.
        is_finite,
        /// Whether it is an infinity.
        is_infinite,
        /// Whether it is a NaN of either kind.
        is_nan,
        /// Whether it is a quiet NaN.
        is_qnan,
        /// Whether it is a signaling NaN.
        is_snan,
        /// Whether it has a minus sign, as a zero or a NaN can.
        is_signed,
        /// Whether it is a zero.
        is_zero,
        /// The number without its sign, unrounded.
        copy_abs,
        /// The number with the other sign, unrounded.
        copy_negate,
    }
    unary {
        /// The square root.
        sqrt,
        /// The number, rounded and without trailing zeros.
        normalize,
        /// The exponent of the leading digit.
        logb,
        /// e to this power.
        exp,
        /// The natural logarithm.
        ln,
        /// The logarithm to base ten.
        log10,
        /// The least number above this one that the context can hold.
        next_plus,
        /// The greatest number below this one that the context can hold.
        next_minus,
        /// Which of the specification's ten classes the number is in.
        number_class,
        /// Whether it is finite, and neither zero nor subnormal.
        is_normal,
        /// Whether it is not zero, but smaller than `Emin` allows with every digit.
        is_subnormal,
        /// Swaps the zeros and ones of a number, over the whole precision.
        logical_invert,
        /// The number as text, in which any exponent is a multiple of three.
        to_eng_string,
    }
    binary {
        /// What is left after taking away the nearest multiple.
        remainder_near,
        /// The number times a power of ten.
        scaleb,
        /// -1, 0 or 1 as the first is below, equal to or above the second, or a NaN.
        compare,
        /// As `compare`, but any NaN signals.
        compare_signal,
        /// Compares representations, so that every two that differ have an order.
        compare_total,
        /// As `compare_total`, ignoring signs.
        compare_total_mag,
        /// The next number in the direction of another.
        next_toward,
        /// The greater number. A quiet NaN loses to any number.
        max,
        /// The lesser number. A quiet NaN loses to any number.
        min,
        /// As `max`, ignoring signs.
        max_mag,
        /// As `min`, ignoring signs.
        min_mag,
        /// A one wherever both numbers have one.
        logical_and,
        /// A one wherever either number has one.
        logical_or,
        /// A one wherever just one of the numbers has one.
        logical_xor,
        /// As `shift`, but digits that leave at one end come in at the other.
        rotate,
        /// Moves the digits to the left within the precision, or to the right for a negative count.
        shift,
        /// The first number with the sign of the second.
        copy_sign,
        /// Whether the two have the same exponent.
        same_quantum,
    }
    integral {
        /// The number, rounded to a whole one.
        to_integral_exact = to_integral_exact,
        /// The number, rounded to a whole one without signalling that.
        to_integral_value = to_integral_value,
        /// Another name for `to_integral_value`.
        to_integral = to_integral_value,
    }
    prefix {
        /// The number, rounded.
        plus = __pos__,
        /// The opposite, rounded.
        minus = __neg__,
        /// The absolute value, rounded.
        abs = __abs__,
    }
    infix {
        /// The sum.
        add = __add__ __radd__ Some(Operation::Add),
        /// The difference.
        subtract = __sub__ __rsub__ Some(Operation::Subtract),
        /// The product.
        multiply = __mul__ __rmul__ Some(Operation::Multiply),
        /// The quotient.
        divide = __truediv__ __rtruediv__ Some(Operation::Divide),
        /// The quotient, truncated to a whole number.
        divide_int = __floordiv__ __rfloordiv__ None,
        /// What a truncated division leaves. It has the sign of the dividend.
        remainder = __mod__ __rmod__ None,
        /// The truncated quotient and the remainder.
        divmod = __divmod__ __rdivmod__ None,
    }
}

fn raised(vm: &Vm, context: &Context, a: &Number, b: &Number, modulus: Option<&Number>) -> Result<Number> {
    context.run(vm, |it| modulus.map_or_else(|| it.power(a, b), |modulus| it.modular_power(a, b, modulus)))
}

fn power_operator(vm: &Vm, a: &Number, b: &Number, modulus: Option<&Value>) -> Result<Value> {
    match modulus.map(|it| Operand::<false>::from_value(vm, it)).transpose()? {
        Some(None) => Ok(Value::NOT_IMPLEMENTED),
        modulus => raised(vm, &*current(vm)?, a, b, modulus.flatten().as_deref()).into_value(vm),
    }
}

/// The methods whose signatures fit no row.
struct DecimalSpecials;

#[methods(DECIMAL_SPECIALS for DECIMAL)]
impl DecimalSpecials {
    /// The number, rounded to the exponent of another.
    #[signature("(self, /, exp, rounding=None, context=None)")]
    fn quantize(
        this: &Ref<Number>,
        vm: &Vm,
        exp: &Value,
        rounding: Option<Rounding>,
        context: Option<&Value>,
    ) -> Result<Value> {
        quantized(vm, &*chosen(vm, context)?, this.as_value(), exp, rounding)
    }

    /// `self * other + third`, rounded only once.
    #[signature("(self, /, other, third, context=None)")]
    fn fma(
        this: &Number,
        vm: &Vm,
        other: Operand,
        third: Operand,
        context: Option<&Value>,
    ) -> Result<Number> {
        chosen(vm, context)?.run(vm, |it| it.fma(this, &other, &third))
    }

    #[signature("(self, value, mod=None, /)")]
    fn __pow__(this: &Number, vm: &Vm, value: Operand<false>, modulus: Option<&Value>) -> Result<Value> {
        power_operator(vm, this, &value, modulus)
    }

    #[signature("(self, value, mod=None, /)")]
    fn __rpow__(this: &Number, vm: &Vm, value: Operand<false>, modulus: Option<&Value>) -> Result<Value> {
        power_operator(vm, &value, this, modulus)
    }

    /// Ten.
    fn radix(_this: &Number) -> Number {
        10.into()
    }
}

struct ContextSpecials;

#[methods(CONTEXT_SPECIALS for CONTEXT)]
impl ContextSpecials {
    /// The number, rounded to the exponent of another.
    fn quantize(this: &Context, vm: &Vm, x: &Value, y: &Value) -> Result<Value> {
        quantized(vm, this, x, y, None)
    }

    /// `x * y + z`, rounded only once.
    fn fma(this: &Context, vm: &Vm, x: Operand, y: Operand, z: Operand) -> Result<Number> {
        this.run(vm, |it| it.fma(&x, &y, &z))
    }

    /// `a ** b`, or with a modulus `a ** b % modulo` exactly.
    #[signature("(self, /, a, b, modulo=None)")]
    fn power(this: &Context, vm: &Vm, a: Operand, b: Operand, modulo: Option<Operand>) -> Result<Number> {
        raised(vm, this, &a, &b, modulo.as_deref())
    }

    /// A number that is rounded to this context. Text may have no spaces or underscores.
    fn create_decimal(this: &Context, vm: &Vm, num: Option<&Value>) -> Result<Number> {
        let number = convert(vm, num.unwrap_or(&Value::from_i32(0)), false, &|conditions| {
            this.report(vm, conditions)
        })?;
        this.run(vm, |it| {
            let diagnostic = Some(&number.coefficient).filter(|digits| number.is_nan() && !digits.is_zero());
            let is_too_long = diagnostic.is_some_and(|digits| digits.digits() > it.diagnostic_digits());
            if is_too_long { it.refuse(SYNTAX) } else { it.fitted(&number) }
        })
    }

    /// A float or an integer, rounded to this context.
    fn create_decimal_from_float(this: &Context, vm: &Vm, f: &Value) -> Result<Value> {
        apply_unary(vm, this, &real(vm, f)?, |it, a| it.fitted(a))
    }

    /// As `plus`, but it keeps the sign of a zero and lets a signaling NaN pass.
    fn _apply(this: &Context, vm: &Vm, x: Operand) -> Result<Value> {
        apply_unary(vm, this, &x, |it, a| it.fitted(a))
    }

    /// The number, unrounded.
    fn copy_decimal(_this: &Context, vm: &Vm, x: &Value) -> Result<Value> {
        if x.downcast::<Number>().is_some() { Ok(x.clone()) } else { exact(vm, x).into_value(vm) }
    }

    /// The number as text.
    fn to_sci_string(this: &Context, vm: &Vm, x: Operand) -> Result<Ref<Str>> {
        this.run(vm, |it| it.to_sci_string(&x))
    }

    /// The number itself.
    fn canonical(_this: &Context, vm: &Vm, x: &Value) -> Result<Value> {
        if x.downcast::<Number>().is_none() {
            raise!(vm, TYPE_ERROR, "argument must be a Decimal");
        }
        Ok(x.clone())
    }

    /// Always true, since there is only one encoding.
    fn is_canonical(this: &Context, vm: &Vm, x: &Value) -> Result<bool> {
        Self::canonical(this, vm, x).map(|_| true)
    }

    /// Ten.
    fn radix(_this: &Context) -> Number {
        10.into()
    }
}
