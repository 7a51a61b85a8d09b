//! `time`, and what `datetime` has in common with it.

use vm_runtime::{Ref, Result, Str, StrBuilder, Type, Value, Vm, methods, raise};

use super::moment::{Kind, MOMENT, Moment, packed, reduce, subject};
use super::span::Span;
use super::{date, iso, text, zone};

/// Some fields, with those replaced that are given.
pub fn changed<const N: usize>(old: [i64; N], new: [Option<i64>; N]) -> [i64; N] {
    std::array::from_fn(|index| new[index].unwrap_or(old[index]))
}

/// The zone that a pickle passes after the bytes.
pub fn pickled_zone<'a>(vm: &Vm, given: Option<&'a Value>) -> Result<Option<&'a Value>> {
    if zone::checked(vm, given).is_err() {
        raise!(vm, TYPE_ERROR, "bad tzinfo state arg");
    }
    Ok(given)
}

struct Clock;

#[methods(CLOCK for MOMENT)]
impl Clock {
    #[getter]
    fn hour(this: &Moment) -> i64 {
        this.clock_fields()[0]
    }

    #[getter]
    fn minute(this: &Moment) -> i64 {
        this.clock_fields()[1]
    }

    #[getter]
    fn second(this: &Moment) -> i64 {
        this.clock_fields()[2]
    }

    #[getter]
    fn microsecond(this: &Moment) -> i64 {
        this.clock_fields()[3]
    }

    #[getter]
    fn tzinfo(this: &Moment) -> Value {
        this.zone.clone()
    }

    #[getter]
    fn fold(this: &Moment) -> u8 {
        this.fold.into()
    }

    /// How far ahead of UTC this is, or None if that is not known.
    fn utcoffset(this: &Ref<Moment>, vm: &Vm) -> Result<Option<Ref<Span>>> {
        zone::ask(vm, &this.zone, "utcoffset", &subject(this))
    }

    /// How much of the offset is daylight saving, or None.
    fn dst(this: &Ref<Moment>, vm: &Vm) -> Result<Option<Ref<Span>>> {
        zone::ask(vm, &this.zone, "dst", &subject(this))
    }

    /// What the zone is called, or None.
    fn tzname(this: &Ref<Moment>, vm: &Vm) -> Result<Value> {
        zone::ask_name(vm, &this.zone, &subject(this))
    }

    fn __reduce_ex__(this: &Ref<Moment>, vm: &Vm, protocol: i64) -> Result<Value> {
        reduce(vm, this, protocol)
    }
}

struct Time;

#[methods(METHODS for MOMENT)]
impl Time {
    #[allow(clippy::too_many_arguments)]
    #[signature("(cls, /, hour=..., minute=..., second=0, microsecond=0, tzinfo=None, *, fold=0)")]
    fn __new__(
        class: &Ref<Type>,
        vm: &Vm,
        hour: Option<&Value>,
        minute: Option<&Value>,
        second: i64,
        microsecond: i64,
        tzinfo: Option<&Value>,
        fold: i64,
    ) -> Result<Ref<Moment>> {
        let number = |given: Option<&Value>| given.map_or(Ok(0), |it| vm.to_i64(it));
        let (clock, zone, fold) =
            match packed(vm, hour.unwrap_or(&Value::NONE), |state| state[0] & 0x7F < 24)? {
                Some([hour, minutes, second, high, middle, low]) => (
                    [hour & 0x7F, minutes, second, high << 16 | middle << 8 | low],
                    pickled_zone(vm, minute)?,
                    hour >> 7,
                ),
                None => ([number(hour)?, number(minute)?, second, microsecond], tzinfo, fold),
            };
        vm.alloc_instance(class, Moment::of(vm, Kind::Time, [0; 3], clock, zone, fold)?)
    }

    /// A copy with some fields changed.
    #[allow(clippy::too_many_arguments)]
    #[name("replace")]
    #[name("__replace__")]
    #[signature("(self, /, hour=..., minute=..., second=..., microsecond=..., tzinfo=..., *, fold=...)")]
    fn replace(
        this: &Ref<Moment>,
        vm: &Vm,
        hour: Option<i64>,
        minute: Option<i64>,
        second: Option<i64>,
        microsecond: Option<i64>,
        tzinfo: Option<&Value>,
        fold: Option<i64>,
    ) -> Result<Value> {
        let clock = changed(this.clock_fields(), [hour, minute, second, microsecond]);
        Moment::of(
            vm,
            Kind::Time,
            [0; 3],
            clock,
            tzinfo.or(Some(&this.zone)),
            fold.unwrap_or(this.fold.into()),
        )?
        .instance(vm, this.as_value().class().as_value())
    }

    /// Reads ISO 8601.
    #[classmethod]
    fn fromisoformat(class: &Value, vm: &Vm, text: &Value) -> Result<Value> {
        iso::read(vm, Kind::Time, text)?.instance(vm, class)
    }

    /// Reads text that is laid out as a template says.
    #[classmethod]
    fn strptime(class: &Value, vm: &Vm, text: &Value, template: &Value) -> Result<Value> {
        date::parse(vm, class, text, template, 3..8)
    }

    /// Text such as `04:05:06.000007+01:00`.
    #[signature("(self, /, timespec='auto')")]
    fn isoformat(this: &Ref<Moment>, vm: &Vm, timespec: &str) -> Result<Ref<Str>> {
        let mut out = StrBuilder::new(vm);
        text::write_clock(vm, &mut out, this, timespec)?;
        out.finish()
    }
}
