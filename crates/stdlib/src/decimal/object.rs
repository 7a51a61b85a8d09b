//! The `Decimal` type: how it is made, compared and converted.

use std::borrow::Cow;

use vm_runtime::types::numbers::complex::Complex;
use vm_runtime::types::numbers::float;
use vm_runtime::types::numbers::int::{IBig, big};
use vm_runtime::{
    CompareOp, FromValue, IntoValue, Payload, Ref, Result, Str, Tuple, Type, Value, Vm, builtin_type,
    comparisons, format_str, methods, raise,
};

use super::context::{chosen, current, word};
use super::convert::{KIND_LETTERS, Operand, as_float, exact, from_sequence, is_sequence, real};
use super::natural::Natural;
use super::number::{Kind, Number};
use super::operations::{DECIMAL_OPERATIONS, DECIMAL_SPECIALS};
use super::rounding::{MAX_EMAX, MIN_ETINY, Rounding};
use super::signals::{FLOAT, INVALID, SYNTAX};
use super::{quick, shared, text};

builtin_type! {
    /// A decimal floating-point number, made exactly from text, an integer, a float or a tuple.
    DECIMAL: Number = "decimal.Decimal", flags(SUBCLASSABLE), members(METHODS, COMPARISONS, DECIMAL_OPERATIONS, DECIMAL_SPECIALS);
}

impl Payload for Number {
    const NAME: &'static str = "decimal.Decimal";
}

impl IntoValue for Number {
    #[inline]
    fn into_value(self, vm: &Vm) -> Result<Value> {
        vm.alloc(&DECIMAL, self).map(Into::into)
    }
}

/// The value of anything that the constructor takes. `report` is told of a float, and of text that is not a number.
pub fn convert(
    vm: &Vm,
    value: &Value,
    is_lenient: bool,
    report: &dyn Fn(u16) -> Result<()>,
) -> Result<Number> {
    if let Some(text) = value.downcast::<Str>() {
        text::parse(vm, text.text(), is_lenient)?.map_or_else(|| report(SYNTAX).map(|()| Number::NAN), Ok)
    } else if let Some(float) = as_float(value) {
        report(FLOAT).and_then(|()| Number::of_float(vm, float))
    } else if is_sequence(value) {
        from_sequence(vm, value)
    } else {
        exact(vm, value)
    }
}

comparisons!(Comparisons(&Ref<Number>, &Value), compare; COMPARISONS for DECIMAL);

fn compare(vm: &Vm, op: CompareOp, this: &Ref<Number>, other: &Value) -> Result<Value> {
    if let Some(order) = quick::order(this.as_value(), other) {
        return Ok(op.holds(Some(order)).into());
    }
    let (a, b) = match Operand::<false>::from_value(vm, other)? {
        Some(operand) => (Cow::Borrowed(&**this), operand.0),
        None => match comparable(vm, op, this, other)? {
            Some((a, b)) => (Cow::Owned(a), Cow::Owned(b)),
            None => return Ok(Value::NOT_IMPLEMENTED),
        },
    };
    if !a.is_nan() && !b.is_nan() {
        return Ok(op.holds(Some(a.order(vm, &b)?)).into());
    } else if !op.is_equality() || a.is_snan() || b.is_snan() {
        current(vm)?.report(vm, INVALID)?;
    }
    Ok(op.holds(None).into())
}

/// Two numbers that are ordered as `this` and a float, a complex number or a fraction are.
fn comparable(vm: &Vm, op: CompareOp, this: &Number, other: &Value) -> Result<Option<(Number, Number)>> {
    let complex = other.downcast::<Complex>().filter(|it| op.is_equality() && it.imag == 0.0);
    if let Some(float) = as_float(other).or(complex.map(|it| it.real)) {
        let context = current(vm)?;
        context.flags.bits.update(|bits| bits | FLOAT);
        context.report(vm, if op.is_equality() { 0 } else { FLOAT })?;
        return Ok(Some((this.clone(), Number::of_float(vm, float)?)));
    } else if other.is_none() || !vm.is_instance(other, &shared(vm)?.rational)? {
        return Ok(None);
    }
    let part = |name| exact(vm, &vm.index(&vm.attr(other, name)?)?);
    let coefficient = this.coefficient.times(vm, &part("denominator")?.coefficient)?;
    Ok(Some((Number { coefficient, ..*this }, part("numerator")?)))
}

impl Number {
    fn require_finite(&self, vm: &Vm, target: &str) -> Result<&Self> {
        match self.kind {
            Kind::Finite => Ok(self),
            Kind::Infinite => raise!(vm, OVERFLOW_ERROR, "cannot convert Infinity to {target}"),
            _ => raise!(vm, VALUE_ERROR, "cannot convert NaN to {target}"),
        }
    }

    /// Calls a subclass, whose constructor may do more than ours.
    fn into_class(self, vm: &Vm, class: &Ref<Type>) -> Result<Value> {
        let plain = self.into_value(vm)?;
        if class.is(&DECIMAL) { Ok(plain) } else { vm.call(class.as_value(), [&plain]) }
    }
}

#[methods(METHODS for DECIMAL)]
impl Number {
    #[signature("(cls, /, value=..., context=None)")]
    fn __new__(class: &Ref<Type>, vm: &Vm, value: Option<&Value>, context: Option<&Value>) -> Result<Value> {
        if context.is_some() {
            chosen(vm, context)?;
        }
        let report = |conditions| chosen(vm, context)?.report(vm, conditions);
        let mut number = match value {
            Some(value) if value.is_exactly(&DECIMAL) && class.is(&DECIMAL) => return Ok(value.clone()),
            Some(value) => convert(vm, value, true, &report)?,
            None => Self::zero(false),
        };
        if number.exponent < MIN_ETINY || number.adjusted() > MAX_EMAX {
            report(INVALID)?;
            number = Self::NAN;
        }
        if class.is(&DECIMAL) {
            number.into_value(vm)
        } else {
            vm.alloc_instance(class, number).map(Into::into)
        }
    }

    /// The exact value of a float or an integer.
    #[classmethod]
    fn from_float(class: &Ref<Type>, vm: &Vm, f: &Value) -> Result<Value> {
        real(vm, f)?.into_class(vm, class)
    }

    /// The exact value of a float, an integer or a `Decimal`.
    #[classmethod]
    fn from_number(class: &Ref<Type>, vm: &Vm, number: &Value) -> Result<Value> {
        if number.is_exactly(&DECIMAL) && class.is(&DECIMAL) {
            return Ok(number.clone());
        }
        as_float(number)
            .map_or_else(|| exact(vm, number), |float| Self::of_float(vm, float))?
            .into_class(vm, class)
    }

    fn __hash__(this: &Ref<Self>, vm: &Vm) -> Result<i64> {
        match this.kind {
            Kind::Finite => Self::hash(this, vm),
            Kind::Signaling => raise!(vm, TYPE_ERROR, "Cannot hash a signaling NaN value"),
            _ => Ok(float::hash(vm, this.__float__(vm)?, this.as_value())),
        }
    }

    fn __bool__(&self) -> bool {
        !self.is_zero()
    }

    #[name("__int__")]
    #[name("__trunc__")]
    fn truncated(&self, vm: &Vm) -> Result<Value> {
        self.require_finite(vm, "integer")?.to_int(vm, Rounding::Down)
    }

    fn __floor__(&self, vm: &Vm) -> Result<Value> {
        self.require_finite(vm, "integer")?.to_int(vm, Rounding::Floor)
    }

    fn __ceil__(&self, vm: &Vm) -> Result<Value> {
        self.require_finite(vm, "integer")?.to_int(vm, Rounding::Ceiling)
    }

    fn __round__(&self, vm: &Vm, ndigits: Option<&Value>) -> Result<Value> {
        let Some(ndigits) = ndigits else {
            return self.require_finite(vm, "integer")?.to_int(vm, Rounding::HalfEven);
        };
        if ndigits.as_integer().is_none() {
            raise!(vm, TYPE_ERROR, "optional arg must be an integer");
        }
        let unit = Self::finite(false, Natural::ONE, word(vm, ndigits)?.saturating_neg());
        current(vm)?.run(vm, |it| it.quantize(self, &unit)).into_value(vm)
    }

    fn __float__(&self, vm: &Vm) -> Result<f64> {
        let size = match self.kind {
            Kind::Finite => return self.to_float(vm),
            Kind::Infinite => f64::INFINITY,
            Kind::Quiet => f64::NAN,
            Kind::Signaling => raise!(vm, VALUE_ERROR, "cannot convert signaling NaN to float"),
        };
        Ok(if self.is_negative { -size } else { size })
    }

    fn __complex__(&self, vm: &Vm) -> Result<Complex> {
        self.__float__(vm).map(Into::into)
    }

    /// The number as a fraction in its lowest terms.
    fn as_integer_ratio(&self, vm: &Vm) -> Result<(IBig, IBig)> {
        let top = self.require_finite(vm, "integer ratio")?.coefficient.scaled(vm, self.exponent.max(0))?;
        let bottom = Natural::ten(vm, if self.is_zero() { 0 } else { (-self.exponent).max(0) })?;
        let common = big::gcd(vm, &top.widen(), &bottom.widen())?;
        let reduced = |part: &Natural| big::div_mod(vm, &part.widen(), &common).map(|both| both.0);
        Ok((if self.is_negative { -reduced(&top)? } else { reduced(&top)? }, reduced(&bottom)?))
    }

    /// The sign, the digits and the exponent.
    fn as_tuple(&self, vm: &Vm) -> Result<Value> {
        let text = self.coefficient.text(vm)?;
        let text = if self.is_nan() && self.coefficient.is_zero() { &[] } else { &text[..] };
        let digits = Tuple::new(vm, text.iter().map(|digit| Value::from_i32((digit - b'0').into())))?;
        let letter = KIND_LETTERS.iter().find(|(_, kind)| *kind == self.kind);
        let exponent = letter.map_or_else(|| vm.int(self.exponent), |(letter, _)| letter.into_value(vm))?;
        vm.call(
            &shared(vm)?.tuple_class,
            [&Value::from_i32(self.is_negative.into()), digits.as_value(), &exponent],
        )
    }

    /// The exponent of the leading digit.
    #[name("adjusted")]
    fn leading_exponent(&self) -> i64 {
        self.adjusted()
    }

    /// Always true, since there is only one encoding.
    fn is_canonical(&self) -> bool {
        true
    }

    /// The number itself.
    #[name("conjugate")]
    #[name("canonical")]
    #[name("__copy__")]
    fn itself(this: &Ref<Self>) -> &Ref<Self> {
        this
    }

    fn __deepcopy__(this: &Ref<Self>, _memo: &Value) -> Ref<Self> {
        this.clone()
    }

    #[getter]
    fn real(this: &Ref<Self>) -> &Ref<Self> {
        this
    }

    #[getter]
    fn imag(&self) -> Self {
        Self::zero(false)
    }

    fn __sizeof__(this: &Ref<Self>) -> usize {
        let digits = &this.coefficient;
        this.as_value().allocated_size()
            + digits.small().map_or_else(|| 8 * big::words(&digits.widen()), |_| 0)
    }

    fn __reduce__(this: &Ref<Self>, vm: &Vm) -> Result<(Ref<Type>, (Ref<Str>,))> {
        Ok((this.as_value().class(), (this.__str__(vm)?,)))
    }

    fn __str__(&self, vm: &Vm) -> Result<Ref<Str>> {
        text::show(vm, self, false, &|| Ok(current(vm)?.settings.get().capitals))
    }

    fn __repr__(&self, vm: &Vm) -> Result<Ref<Str>> {
        format_str!(vm, "Decimal('{}')", self.__str__(vm)?)
    }

    fn __format__(&self, vm: &Vm, spec: &Value) -> Result<Ref<Str>> {
        match spec.downcast::<Str>() {
            Some(spec) if spec.text().is_empty() => self.__str__(vm),
            Some(spec) => current(vm)?.run(vm, |it| it.format(self, spec.text())),
            None => raise!(vm, TYPE_ERROR, "format arg must be str"),
        }
    }
}
