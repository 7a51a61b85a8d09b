//! What a `date`, a `time` and a `datetime` hold, and how they compare.

use vm_runtime::types::numbers::int::hash_i64;
use vm_runtime::{
    Buf, Bytes, CompareOp, IntoValue, Named, Payload, Ref, Result, Str, Trace, Type, Value, Vm, builtin_type,
    comparisons, methods, raise,
};

use super::gregorian::{DAY, LAST_DAY, SECOND, checked_ordinal, civil};
use super::{classes, text, zone};

builtin_type! {
    MOMENT: Moment = "_datetime._moment", flags(SUBCLASSABLE);
}

#[derive(Clone, Copy, PartialEq, Trace)]
pub enum Kind {
    Date,
    Time,
    DateTime,
}

#[derive(Clone, Trace)]
pub struct Moment {
    /// Microseconds on the local clock since day zero began. A time lies in that day.
    pub wall: i64,
    pub zone: Value,
    /// The year, month and day, which `wall` implies.
    civil: [u16; 3],
    pub kind: Kind,
    pub fold: bool,
}

impl Payload for Moment {
    const NAME: &'static str = "datetime.date";
}

impl Moment {
    /// One without a zone.
    pub fn at(vm: &Vm, kind: Kind, wall: i64) -> Result<Self> {
        if kind != Kind::Time && !(DAY..(LAST_DAY + 1) * DAY).contains(&wall) {
            raise!(vm, OVERFLOW_ERROR, "date value out of range");
        }
        Ok(Self { wall, zone: Value::NONE, civil: civil(wall / DAY).map(|it| it as u16), kind, fold: false })
    }

    /// Checks the fields. A time has no `day`.
    pub fn of(
        vm: &Vm,
        kind: Kind,
        day: [i64; 3],
        clock: [i64; 4],
        zone: Option<&Value>,
        fold: i64,
    ) -> Result<Self> {
        let mut wall = if kind == Kind::Time { 0 } else { checked_ordinal(vm, day)? };
        for (number, (name, limit)) in
            clock.into_iter().zip([("hour", 24), ("minute", 60), ("second", 60), ("microsecond", SECOND)])
        {
            if !(0..limit).contains(&number) {
                raise!(vm, VALUE_ERROR, "{name} must be in 0..{}, not {number}", limit - 1);
            }
            wall = wall * limit + number;
        }
        if !(0..=1).contains(&fold) {
            raise!(vm, VALUE_ERROR, "fold must be either 0 or 1, not {fold}");
        }
        Ok(Self {
            wall,
            zone: zone::checked(vm, zone)?,
            civil: day.map(|it| it as u16),
            kind,
            fold: fold == 1,
        })
    }

    pub fn zoned(self, zone: &Value, fold: bool) -> Self {
        Self { zone: zone.clone(), fold, ..self }
    }

    pub fn day_fields(&self) -> [i64; 3] {
        self.civil.map(Into::into)
    }

    pub fn clock_fields(&self) -> [i64; 4] {
        let seconds = self.wall % DAY / SECOND;
        [seconds / 3600, seconds / 60 % 60, seconds % 60, self.wall % SECOND]
    }

    /// The numbers that its constructor takes.
    pub fn numbers(&self) -> impl Iterator<Item = i64> {
        let day = self.day_fields().into_iter().filter(|_| self.kind != Kind::Time);
        day.chain(self.clock_fields().into_iter().filter(|_| self.kind != Kind::Date))
    }

    /// As an instance of the module's own class.
    pub fn plain(self, vm: &Vm) -> Result<Value> {
        vm.alloc_instance(&classes(vm)?.moments[self.kind as usize], self).map(Into::into)
    }

    /// As an instance of a class, whose constructor is called if it is a script's.
    pub fn instance(self, vm: &Vm, class: &Value) -> Result<Value> {
        let own = &classes(vm)?.moments[self.kind as usize];
        if own.as_value().is(class) {
            return vm.alloc_instance(own, self).map(Into::into);
        }
        let mut values = Buf::try_collect(vm, self.numbers().map(|number| vm.int(number)))?;
        values.extend(vm, (self.kind != Kind::Date).then(|| self.zone.clone()))?;
        values.extend(vm, self.fold.then_some(Value::from_i32(1)))?;
        let names = ["fold".into_value(vm)?];
        vm.call_with(class, Named::new(&values, &names[..self.fold.into()]).args())
    }
}

/// Another of the same class and zone, that many microseconds later.
pub fn shifted(vm: &Vm, this: &Ref<Moment>, micros: i128) -> Result<Value> {
    let wall = i64::try_from(i128::from(this.wall) + micros).unwrap_or(i64::MAX);
    Moment::at(vm, this.kind, wall)?.zoned(&this.zone, false).instance(vm, this.as_value().class().as_value())
}

/// What its zone is asked about.
pub fn subject(this: &Ref<Moment>) -> Value {
    if this.kind == Kind::Time { Value::NONE } else { this.to_value() }
}

/// How many microseconds it is ahead of UTC, if that is known.
pub fn offset(vm: &Vm, this: &Ref<Moment>) -> Result<Option<i64>> {
    Ok(zone::ask(vm, &this.zone, "utcoffset", &subject(this))?.map(|offset| offset.micros() as i64))
}

/// The offset that it would have with that `fold`.
fn offset_with_fold(vm: &Vm, this: &Ref<Moment>, fold: bool) -> Result<Option<i64>> {
    if this.fold == fold || this.kind == Kind::Time {
        return offset(vm, this);
    }
    let class: Ref<Type> = this.as_value().class();
    offset(vm, &vm.alloc_instance(&class, Moment { fold, ..Moment::clone(this) })?)
}

/// How many microseconds later the first is, unless only one of the two has an offset.
pub fn lead(vm: &Vm, this: &Ref<Moment>, other: &Ref<Moment>) -> Result<Option<i64>> {
    let lead = this.wall - other.wall;
    Ok(match if this.zone.is(&other.zone) { (None, None) } else { (offset(vm, this)?, offset(vm, other)?) } {
        (None, None) => Some(lead),
        (ours, theirs) => ours.zip(theirs).map(|(ours, theirs)| lead - ours + theirs),
    })
}

fn compare(vm: &Vm, op: CompareOp, this: &Ref<Moment>, other: &Ref<Moment>) -> Result<Value> {
    if this.kind != other.kind {
        return Ok(Value::NOT_IMPLEMENTED);
    }
    let lead = lead(vm, this, other)?;
    if matches!(op, CompareOp::Eq | CompareOp::Ne) {
        // The hash ignores `fold`, so a time that it would move equals nothing in another zone.
        let is_steady =
            |it| -> Result<bool> { Ok(offset_with_fold(vm, it, false)? == offset_with_fold(vm, it, true)?) };
        let is_equal =
            lead == Some(0) && (this.zone.is(&other.zone) || is_steady(this)? && is_steady(other)?);
        return Ok((is_equal == (op == CompareOp::Eq)).into());
    }
    match lead {
        Some(lead) => Ok(op.holds(Some(lead.cmp(&0))).into()),
        None if this.kind == Kind::Time => {
            raise!(vm, TYPE_ERROR, "can't compare offset-naive and offset-aware times")
        }
        None => raise!(vm, TYPE_ERROR, "can't compare offset-naive and offset-aware datetimes"),
    }
}

comparisons!(Order(&Ref<Moment>, &Ref<Moment>), compare; ORDER for MOMENT);

/// The `N` bytes that a pickle passes in place of the fields. Python 2 wrote them as text.
pub fn packed<const N: usize>(
    vm: &Vm,
    state: &Value,
    is_plausible: impl Fn(&[i64; N]) -> bool,
) -> Result<Option<[i64; N]>> {
    let codes: Vec<i64> = match (state.downcast::<Bytes>(), state.downcast::<Str>()) {
        (Some(bytes), _) if bytes.len() == N => bytes.iter().map(|&byte| byte.into()).collect(),
        (_, Some(text)) if text.char_count() == N => text.text().code_points().map(Into::into).collect(),
        _ => return Ok(None),
    };
    let codes = codes.try_into().ok().filter(is_plausible);
    if codes.is_some_and(|codes| codes.iter().any(|&code| code > 0xFF)) {
        raise!(
            vm,
            VALUE_ERROR,
            "Failed to encode latin1 string when unpickling. pickle.load(data, encoding='latin1') is assumed."
        );
    }
    Ok(codes)
}

/// The recipe for a pickle. Only protocols from 4 on keep the fold.
pub fn reduce(vm: &Vm, this: &Ref<Moment>, protocol: i64) -> Result<Value> {
    let ([year, month, day], [hour, minute, second, micro]) = (this.day_fields(), this.clock_fields());
    let mut all = [year >> 8, year, month, day, hour, minute, second, micro >> 16, micro >> 8, micro]
        .map(|it| it as u8);
    let (state, folded) = match this.kind {
        Kind::Date => (&mut all[..4], 2),
        Kind::Time => (&mut all[4..], 0),
        Kind::DateTime => (&mut all[..], 2),
    };
    state[folded] |= u8::from(this.fold && protocol > 3) << 7;
    let (class, state) = (this.as_value().class(), Bytes::new(vm, state)?);
    if this.zone.is_none() {
        (class, (state,)).into_value(vm)
    } else {
        (class, (state, &this.zone)).into_value(vm)
    }
}

#[methods(COMMON for MOMENT)]
impl Moment {
    fn __hash__(this: &Ref<Self>, vm: &Vm) -> Result<i64> {
        let offset = if this.zone.is_none() { None } else { offset_with_fold(vm, this, false)? };
        // The low bits, which choose a dict's slot, are the same for all whole days.
        let mixed = (this.wall - offset.unwrap_or(0)).wrapping_mul(0x2545_F491_4F6C_DD1D);
        Ok(hash_i64(mixed ^ mixed >> 32))
    }

    fn __reduce__(this: &Ref<Self>, vm: &Vm) -> Result<Value> {
        reduce(vm, this, 2)
    }

    fn __repr__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Str>> {
        text::repr(vm, this)
    }

    fn __str__(this: &Ref<Self>, vm: &Vm) -> Result<Value> {
        match this.kind {
            Kind::DateTime => vm.call_method(this.as_value(), "isoformat", [Str::latin1(b' ').as_value()]),
            _ => vm.call_method(this.as_value(), "isoformat", []),
        }
    }

    fn __format__(this: &Value, vm: &Vm, spec: &Value) -> Result<Value> {
        match spec.downcast::<Str>().map(|spec| spec.char_count()) {
            None => raise!(vm, TYPE_ERROR, "__format__() argument 1 must be str, not {}", spec.type_name()),
            Some(0) => vm.str(this).map(Into::into),
            Some(_) => vm.call_method(this, "strftime", [spec]),
        }
    }

    /// Text that is laid out as a template says.
    #[signature("(self, /, format)")]
    fn strftime(this: &Ref<Self>, vm: &Vm, format: &Value) -> Result<Value> {
        text::strftime(vm, this, format)
    }
}
