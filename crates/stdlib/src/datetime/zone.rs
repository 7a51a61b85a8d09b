//! `tzinfo` and `timezone`, and the checks on what a zone answers.

use vm_runtime::{
    Args, BinaryOp, Field, IntoValue, Payload, Ref, Result, Str, StrBuilder, Trace, Tuple, Type, Value, Vm,
    builtin_type, format_str, methods, raise,
};

use super::gregorian::DAY;
use super::history::History;
use super::moment::{Kind, Moment};
use super::span::Span;
use super::{classes, text};

builtin_type! {
    /// The base of time zones.
    TZINFO: Zone = "datetime.tzinfo", flags(SUBCLASSABLE), members(METHODS);
}

#[derive(Default, Trace)]
pub struct Zone {
    /// Only a `timezone` has these.
    offset: Option<Ref<Span>>,
    name: Option<Ref<Str>>,
    /// Only a `ZoneInfo` has this.
    pub history: Field,
}

impl Payload for Zone {
    const NAME: &'static str = "datetime.tzinfo";
}

/// A `tzinfo` argument, or None if it was left out.
pub fn checked(vm: &Vm, zone: Option<&Value>) -> Result<Value> {
    match zone {
        Some(zone) if !zone.is_none() && zone.downcast::<Zone>().is_none() => {
            raise!(
                vm,
                TYPE_ERROR,
                "tzinfo argument must be None or of a tzinfo subclass, not type '{}'",
                zone.type_name()
            )
        }
        zone => Ok(zone.cloned().unwrap_or_default()),
    }
}

fn check_offset(vm: &Vm, offset: &Ref<Span>) -> Result<()> {
    if offset.micros().abs() >= DAY.into() {
        let range = "strictly between -timedelta(hours=24) and timedelta(hours=24)";
        raise!(vm, VALUE_ERROR, "offset must be a timedelta {range}, not {}", vm.repr(offset.as_value())?);
    }
    Ok(())
}

/// What a zone, or None, gives for `utcoffset` or `dst`.
pub fn ask(vm: &Vm, zone: &Value, question: &str, moment: &Value) -> Result<Option<Ref<Span>>> {
    let Some(known) = zone.downcast::<Zone>() else { return Ok(None) };
    if known.offset.is_some() {
        return Ok(known.offset.clone().filter(|_| question == "utcoffset"));
    } else if let Some(history) = known.history.get_as::<History>().filter(|history| history.is_standard) {
        let answer =
            history.period(vm, moment)?.map(|it| if question == "dst" { &it.saving } else { &it.offset });
        return answer.map(|span| check_offset(vm, span).map(|()| span.clone())).transpose();
    }
    match vm.call_method(zone, question, [moment])?.into_ref::<Span>() {
        Ok(offset) => check_offset(vm, &offset).map(|()| Some(offset)),
        Err(other) if other.is_none() => Ok(None),
        Err(other) => raise!(
            vm,
            TYPE_ERROR,
            "tzinfo.{question}() must return None or timedelta, not '{}'",
            other.type_name()
        ),
    }
}

pub fn ask_name(vm: &Vm, zone: &Value, moment: &Value) -> Result<Value> {
    let name = if zone.is_none() { Value::NONE } else { vm.call_method(zone, "tzname", [moment])? };
    if !name.is_none() && name.downcast::<Str>().is_none() {
        raise!(vm, TYPE_ERROR, "tzinfo.tzname() must return None or a string, not '{}'", name.type_name());
    }
    Ok(name)
}

/// A `timezone`.
pub fn fixed(vm: &Vm, offset: &Value, name: Option<&Ref<Str>>) -> Result<Value> {
    let all = classes(vm)?;
    let Some(offset) = offset.downcast::<Span>() else {
        raise!(
            vm,
            TYPE_ERROR,
            "timezone() argument 1 must be datetime.timedelta, not {}",
            offset.type_name()
        );
    };
    if let Some(utc) = all.utc.get().filter(|_| name.is_none() && offset.micros() == 0) {
        return Ok(utc);
    }
    check_offset(vm, offset)?;
    vm.alloc_instance(
        &all.timezone,
        Zone { offset: Some(offset.clone()), name: name.cloned(), ..Zone::default() },
    )
    .map(Into::into)
}

pub fn as_datetime(value: &Value) -> Option<&Ref<Moment>> {
    value.downcast::<Moment>().filter(|moment| moment.kind == Kind::DateTime)
}

pub fn check_own<'a>(vm: &Vm, zone: &Value, moment: &'a Value) -> Result<&'a Ref<Moment>> {
    match as_datetime(moment) {
        None => raise!(vm, TYPE_ERROR, "fromutc: argument must be a datetime"),
        Some(moment) if !moment.zone.is(zone) => raise!(vm, VALUE_ERROR, "fromutc: dt.tzinfo is not self"),
        Some(moment) => Ok(moment),
    }
}

#[methods(METHODS for TZINFO)]
impl Zone {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self::default())
    }

    /// How far ahead of UTC a local time is.
    fn utcoffset(&self, vm: &Vm, _moment: &Value) -> Result<()> {
        raise!(vm, NOT_IMPLEMENTED_ERROR, "a tzinfo subclass must implement utcoffset()")
    }

    /// How much of the offset is daylight saving.
    fn dst(&self, vm: &Vm, _moment: &Value) -> Result<()> {
        raise!(vm, NOT_IMPLEMENTED_ERROR, "a tzinfo subclass must implement dst()")
    }

    /// What the zone is called at a local time.
    fn tzname(&self, vm: &Vm, _moment: &Value) -> Result<()> {
        raise!(vm, NOT_IMPLEMENTED_ERROR, "a tzinfo subclass must implement tzname()")
    }

    /// The local time for fields that are in UTC.
    fn fromutc(this: &Value, vm: &Vm, moment: &Value) -> Result<Value> {
        check_own(vm, this, moment)?;
        let required = |question| match ask(vm, this, question, moment)? {
            Some(answer) => Ok(answer.micros()),
            None => raise!(vm, VALUE_ERROR, "fromutc: non-None {question}() result required"),
        };
        let standard =
            vm.binary(BinaryOp::Add, moment, &Span::of(vm, required("utcoffset")? - required("dst")?)?)?;
        match ask(vm, this, "dst", &standard)? {
            Some(saving) => vm.binary(BinaryOp::Add, &standard, saving.as_value()),
            None => raise!(vm, VALUE_ERROR, "fromutc: tz.dst() gave inconsistent results; cannot convert"),
        }
    }

    fn __reduce__(this: &Value, vm: &Vm) -> Result<Value> {
        let args =
            vm.try_attr(this, "__getinitargs__")?.map_or(Ok(Tuple::empty().into()), |it| vm.call(&it, []))?;
        (this.class(), args, vm.call_method(this, "__getstate__", [])?).into_value(vm)
    }
}

fn check_asked(vm: &Vm, question: &str, moment: &Value) -> Result<()> {
    if !moment.is_none() && as_datetime(moment).is_none() {
        raise!(
            vm,
            TYPE_ERROR,
            "{question}(dt) argument must be a datetime instance or None, not {}",
            moment.type_name()
        );
    }
    Ok(())
}

struct Fixed;

#[methods(FIXED for TZINFO)]
impl Fixed {
    #[signature("(cls, /, offset, name=...)")]
    fn __new__(_class: &Ref<Type>, vm: &Vm, offset: &Value, name: Option<&Value>) -> Result<Value> {
        match name {
            Some(name) if name.downcast::<Str>().is_none() => {
                raise!(vm, TYPE_ERROR, "timezone() argument 2 must be str, not {}", name.type_name())
            }
            name => fixed(vm, offset, name.and_then(Value::downcast)),
        }
    }

    #[classmethod]
    fn __init_subclass__(_class: &Value, vm: &Vm, _: Args) -> Result<()> {
        raise!(vm, TYPE_ERROR, "type 'datetime.timezone' is not an acceptable base type")
    }

    /// The offset.
    fn utcoffset(this: &Zone, vm: &Vm, moment: &Value) -> Result<Option<Ref<Span>>> {
        check_asked(vm, "utcoffset", moment).map(|()| this.offset.clone())
    }

    /// None.
    fn dst(_this: &Zone, vm: &Vm, moment: &Value) -> Result<()> {
        check_asked(vm, "dst", moment)
    }

    /// The name that was given, or else one such as `UTC+01:00`.
    fn tzname(this: &Zone, vm: &Vm, moment: &Value) -> Result<Ref<Str>> {
        check_asked(vm, "tzname", moment).and_then(|()| Self::__str__(this, vm))
    }

    /// The moment plus the offset.
    fn fromutc(this: &Ref<Zone>, vm: &Vm, moment: &Value) -> Result<Value> {
        let moment = check_own(vm, this.as_value(), moment)?;
        super::moment::shifted(vm, moment, this.offset.as_ref().map_or(0, |offset| offset.micros()))
    }

    fn __getinitargs__(this: &Zone, vm: &Vm) -> Result<Value> {
        match &this.name {
            Some(name) => (this.offset.clone(), name).into_value(vm),
            None => (this.offset.clone(),).into_value(vm),
        }
    }

    fn __eq__(this: &Zone, other: &Zone) -> Value {
        let both = this.offset.as_ref().zip(other.offset.as_ref());
        both.map_or(Value::NOT_IMPLEMENTED, |(ours, theirs)| (ours.micros() == theirs.micros()).into())
    }

    fn __hash__(this: &Zone) -> i64 {
        this.offset.as_ref().map_or(0, |offset| offset.__hash__())
    }

    fn __repr__(this: &Ref<Zone>, vm: &Vm) -> Result<Ref<Str>> {
        let offset = vm.repr(&this.offset.clone().into_value(vm)?)?;
        match &this.name {
            Some(name) => format_str!(vm, "datetime.timezone({offset}, {})", vm.repr(name.as_value())?),
            None if classes(vm)?.utc.or_none().is(this.as_value()) => Str::new(vm, "datetime.timezone.utc"),
            None => format_str!(vm, "datetime.timezone({offset})"),
        }
    }

    fn __str__(this: &Zone, vm: &Vm) -> Result<Ref<Str>> {
        if let Some(name) = &this.name {
            return Ok(name.clone());
        }
        let mut out = StrBuilder::new(vm);
        out.push("UTC")?;
        text::write_offset(
            &mut out,
            this.offset.as_ref().map(|it| it.micros() as i64).filter(|&it| it != 0),
            ":",
        )?;
        out.finish()
    }
}
