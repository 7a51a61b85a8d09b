//! `timedelta`.

use vm_runtime::types::numbers::int::{INT, hash_i64};
use vm_runtime::{
    BinaryOp, CompareOp, IntoValue, Payload, Ref, Result, Str, StrBuilder, Trace, Tuple, Type, Value, Vm,
    builtin_type, comparisons, error, methods, raise,
};

use super::classes;
use super::gregorian::{DAY, SECOND};

pub const MAX_DAYS: i64 = 999_999_999;

builtin_type! {
    SPAN: Span = "_datetime._span", flags(SUBCLASSABLE);
}

#[derive(Trace)]
pub struct Span {
    pub days: i64,
    /// Microseconds, less than a day and not negative.
    pub rest: i64,
}

impl Payload for Span {
    const NAME: &'static str = "datetime.timedelta";
}

fn too_large(vm: &Vm) -> vm_runtime::Error {
    error!(vm, OVERFLOW_ERROR, "Python int too large to convert to C int")
}

fn to_i128(vm: &Vm, integer: &Value) -> Result<i128> {
    let wide = || i128::try_from(&*integer.as_integer()?.widen()).ok();
    integer.as_i64().map(Into::into).or_else(wide).ok_or_else(|| too_large(vm))
}

/// The nearest integer to a ratio. Ties go to the even one.
fn nearest(vm: &Vm, numerator: &Value, denominator: &Value) -> Result<i128> {
    let parts = vm.collect(&vm.divmod(numerator, denominator)?)?;
    let [quotient, rest] = &parts[..] else {
        raise!(vm, TYPE_ERROR, "divmod() returned a tuple of size {}", parts.len())
    };
    let (quotient, twice) = (to_i128(vm, quotient)?, vm.binary(BinaryOp::Add, rest, rest)?);
    let beyond = if vm.holds(CompareOp::Gt, denominator, &Value::from_i32(0))? {
        CompareOp::Gt
    } else {
        CompareOp::Lt
    };
    let rounds_up =
        vm.holds(beyond, &twice, denominator)? || quotient % 2 != 0 && vm.equal(&twice, denominator)?;
    Ok(quotient.saturating_add(rounds_up.into()))
}

impl Span {
    fn new(vm: &Vm, micros: i128) -> Result<Self> {
        let (days, rest) = match i64::try_from(micros) {
            Ok(micros) => (micros.div_euclid(DAY).into(), micros.rem_euclid(DAY)),
            Err(_) => (micros.div_euclid(DAY.into()), micros.rem_euclid(DAY.into()) as i64),
        };
        match i32::try_from(days).map(i64::from) {
            Ok(days) if days.abs() <= MAX_DAYS => Ok(Self { days, rest }),
            Ok(days) => raise!(vm, OVERFLOW_ERROR, "days={days}; must have magnitude <= {MAX_DAYS}"),
            Err(_) => Err(too_large(vm)),
        }
    }

    pub fn of(vm: &Vm, micros: impl Into<i128>) -> Result<Value> {
        vm.alloc_instance(&classes(vm)?.timedelta, Self::new(vm, micros.into())?).map(Into::into)
    }

    pub fn micros(&self) -> i128 {
        i128::from(self.days) * i128::from(DAY) + i128::from(self.rest)
    }

    /// Applies an operator to this many microseconds and another number, as Python's integers do.
    fn apply(&self, vm: &Vm, op: BinaryOp, other: impl IntoValue) -> Result<Value> {
        vm.binary(op, &self.micros().into_value(vm)?, &other.into_value(vm)?)
    }

    /// The product with a number, or else the quotient.
    fn scaled(&self, vm: &Vm, number: &Value, is_product: bool) -> Result<Value> {
        let (top, bottom) = if number.as_float().is_some() {
            let ratio = vm.call_method(number, "as_integer_ratio", [])?;
            match ratio.downcast::<Tuple>().map(|pair| &pair[..]) {
                Some([top, bottom]) => (vm.index(top)?, vm.index(bottom)?),
                Some(_) => raise!(vm, VALUE_ERROR, "as_integer_ratio() must return a 2-tuple"),
                None => raise!(
                    vm,
                    TYPE_ERROR,
                    "unexpected return type from as_integer_ratio(): expected tuple, not '{}'",
                    ratio.type_name()
                ),
            }
        } else if !number.is_a(&INT) {
            return Ok(Value::NOT_IMPLEMENTED);
        } else if let Some(product) =
            number.as_i64().and_then(|it| self.micros().checked_mul(it.into())).filter(|_| is_product)
        {
            return Self::of(vm, product);
        } else {
            (vm.index(number)?, Value::from_i32(1))
        };
        let (top, bottom) = if is_product { (top, bottom) } else { (bottom, top) };
        Self::of(vm, nearest(vm, &self.apply(vm, BinaryOp::Mul, top)?, &bottom)?)
    }
}

fn compare(_: &Vm, op: CompareOp, left: &Span, right: &Span) -> bool {
    op.holds(Some((left.days, left.rest).cmp(&(right.days, right.rest))))
}

comparisons!(Order(&Span, &Span), compare; ORDER for SPAN);

#[methods(METHODS for SPAN)]
impl Span {
    #[allow(clippy::too_many_arguments)]
    #[signature(
        "(cls, /, days=..., seconds=..., microseconds=..., milliseconds=..., minutes=..., hours=..., weeks=...)"
    )]
    fn __new__(
        class: &Ref<Type>,
        vm: &Vm,
        days: Option<&Value>,
        seconds: Option<&Value>,
        microseconds: Option<&Value>,
        milliseconds: Option<&Value>,
        minutes: Option<&Value>,
        hours: Option<&Value>,
        weeks: Option<&Value>,
    ) -> Result<Ref<Self>> {
        let amounts = [
            (microseconds, "microseconds", 1),
            (milliseconds, "milliseconds", 1000),
            (seconds, "seconds", SECOND),
            (minutes, "minutes", 60 * SECOND),
            (hours, "hours", 3600 * SECOND),
            (days, "days", DAY),
            (weeks, "weeks", 7 * DAY),
        ];
        let (mut total, mut leftover) = (0i128, 0.0);
        for (amount, name, unit) in amounts {
            let Some(amount) = amount else { continue };
            let (whole, part) = match amount.as_float() {
                Some(number) => (
                    to_i128(vm, &vm.call(INT.as_value(), [&vm.float(number)?])?)?,
                    number.fract() * unit as f64,
                ),
                None if amount.as_integer().is_some() => (to_i128(vm, amount)?, 0.0),
                None => raise!(
                    vm,
                    TYPE_ERROR,
                    "unsupported type for timedelta {name} component: {}",
                    amount.type_name()
                ),
            };
            let added = whole
                .checked_mul(unit.into())
                .and_then(|it| it.checked_add((part as i64).into())?.checked_add(total));
            (total, leftover) = (added.ok_or_else(|| too_large(vm))?, leftover + part.fract());
        }
        // A tie goes to the even total.
        let parity = (total & 1) as f64;
        let carry = if leftover.fract().abs() == 0.5 {
            (leftover + parity).round_ties_even() - parity
        } else {
            leftover.round()
        };
        vm.alloc_instance(class, Self::new(vm, total.saturating_add((carry as i64).into()))?)
    }

    #[getter]
    fn days(&self) -> i64 {
        self.days
    }

    #[getter]
    fn seconds(&self) -> i64 {
        self.rest / SECOND
    }

    #[getter]
    fn microseconds(&self) -> i64 {
        self.rest % SECOND
    }

    /// The whole span in seconds.
    fn total_seconds(&self, vm: &Vm) -> Result<Value> {
        self.apply(vm, BinaryOp::TrueDiv, SECOND)
    }

    pub fn __hash__(&self) -> i64 {
        hash_i64(self.micros() as i64)
    }

    fn __bool__(&self) -> bool {
        self.micros() != 0
    }

    fn __neg__(&self, vm: &Vm) -> Result<Value> {
        Self::of(vm, -self.micros())
    }

    fn __pos__(&self, vm: &Vm) -> Result<Value> {
        Self::of(vm, self.micros())
    }

    fn __abs__(&self, vm: &Vm) -> Result<Value> {
        Self::of(vm, self.micros().abs())
    }

    #[name("__add__")]
    #[name("__radd__")]
    fn add(&self, vm: &Vm, other: &Value) -> Result<Value> {
        other
            .downcast::<Self>()
            .map_or(Ok(Value::NOT_IMPLEMENTED), |it| Self::of(vm, self.micros() + it.micros()))
    }

    fn __sub__(&self, vm: &Vm, other: &Self) -> Result<Value> {
        Self::of(vm, self.micros() - other.micros())
    }

    fn __rsub__(&self, vm: &Vm, other: &Self) -> Result<Value> {
        other.__sub__(vm, self)
    }

    #[name("__mul__")]
    #[name("__rmul__")]
    fn multiply(&self, vm: &Vm, other: &Value) -> Result<Value> {
        self.scaled(vm, other, true)
    }

    fn __truediv__(&self, vm: &Vm, other: &Value) -> Result<Value> {
        match other.downcast::<Self>() {
            Some(other) => self.apply(vm, BinaryOp::TrueDiv, other.micros()),
            None => self.scaled(vm, other, false),
        }
    }

    fn __floordiv__(&self, vm: &Vm, other: &Value) -> Result<Value> {
        match other.downcast::<Self>() {
            Some(other) => self.apply(vm, BinaryOp::FloorDiv, other.micros()),
            None if other.is_a(&INT) => {
                Self::of(vm, to_i128(vm, &self.apply(vm, BinaryOp::FloorDiv, vm.index(other))?)?)
            }
            None => Ok(Value::NOT_IMPLEMENTED),
        }
    }

    fn __mod__(&self, vm: &Vm, other: &Self) -> Result<Value> {
        Self::of(vm, to_i128(vm, &self.apply(vm, BinaryOp::Mod, other.micros())?)?)
    }

    fn __divmod__(&self, vm: &Vm, other: &Self) -> Result<(Value, Value)> {
        Ok((self.apply(vm, BinaryOp::FloorDiv, other.micros())?, self.__mod__(vm, other)?))
    }

    fn __reduce__(this: &Ref<Self>, vm: &Vm) -> Result<Value> {
        (this.as_value().class(), (this.days, this.seconds(), this.microseconds())).into_value(vm)
    }

    fn __repr__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Str>> {
        let parts = [("days", this.days), ("seconds", this.seconds()), ("microseconds", this.microseconds())];
        let mut out = StrBuilder::new(vm);
        write!(out, "{}(", this.as_value().type_name())?;
        for (index, (name, amount)) in parts.iter().filter(|part| part.1 != 0).enumerate() {
            write!(out, "{}{name}={amount}", if index == 0 { "" } else { ", " })?;
        }
        out.push(if this.__bool__() { ")" } else { "0)" })?;
        out.finish()
    }

    fn __str__(&self, vm: &Vm) -> Result<Ref<Str>> {
        let (mut out, seconds) = (StrBuilder::new(vm), self.seconds());
        if self.days != 0 {
            write!(out, "{} day{}, ", self.days, if self.days.abs() == 1 { "" } else { "s" })?;
        }
        write!(out, "{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)?;
        if self.microseconds() != 0 {
            write!(out, ".{:06}", self.microseconds())?;
        }
        out.finish()
    }
}
