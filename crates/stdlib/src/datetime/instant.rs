//! `datetime`.

use vm_runtime::exceptions::DEPRECATION_WARNING;
use vm_runtime::{
    BinaryOp, IntoValue, Ref, Result, Str, StrBuilder, Type, Value, Vm, methods, raise, report,
};

use super::date::{day_arguments, parse, time_tuple};
use super::gregorian::{DAY, SECOND, checked_ordinal, civil, ordinal};
use super::moment::{Kind, MOMENT, Moment, offset, packed};
use super::span::Span;
use super::time::{changed, pickled_zone};
use super::{clock, iso, text, zone};

const EPOCH: i64 = ordinal(1970, 1, 1) * DAY;

fn local_time(vm: &Vm, universal: i64) -> Result<Value> {
    crate::time::local_time(vm, Some(&vm.int((universal - EPOCH).div_euclid(SECOND))?)).map(Into::into)
}

/// How far ahead of UTC the local clock is, at a time in UTC.
fn local_offset(vm: &Vm, universal: i64) -> Result<i64> {
    Ok(vm.to_i64(&vm.attr(&local_time(vm, universal)?, "tm_gmtoff")?)? * SECOND)
}

fn local_to_universal(vm: &Vm, wall: i64, fold: bool) -> Result<i64> {
    let (before, after) = (local_offset(vm, wall - DAY)?, local_offset(vm, wall + DAY)?);
    let (preferred, other) = if fold { (after, before) } else { (before, after) };
    let only_other_fits =
        local_offset(vm, wall - preferred)? != preferred && local_offset(vm, wall - other)? == other;
    Ok(wall - if only_other_fits { other } else { preferred })
}

fn universal(vm: &Vm, this: &Ref<Moment>) -> Result<i64> {
    offset(vm, this)?
        .map_or_else(|| local_to_universal(vm, this.wall, this.fold), |offset| Ok(this.wall - offset))
}

fn from_seconds(vm: &Vm, timestamp: &Value) -> Result<i64> {
    let (seconds, micros) = match timestamp.as_float() {
        Some(number) if number.is_nan() => raise!(vm, VALUE_ERROR, "Invalid value NaN (not a number)"),
        Some(number) => (number as i64, (number.fract() * 1e6).round_ties_even() as i64),
        None => (vm.clamped_index(timestamp)?, 0),
    };
    if seconds == i64::MAX || seconds == i64::MIN {
        raise!(vm, OVERFLOW_ERROR, "timestamp out of range for platform time_t");
    }
    checked_ordinal(vm, civil((seconds + micros.div_euclid(SECOND)).div_euclid(DAY / SECOND) + EPOCH / DAY))?;
    Ok(EPOCH + seconds * SECOND + micros)
}

fn present(vm: &Vm) -> Result<i64> {
    Ok(EPOCH + vm.to_i64(&clock(vm, "time_ns", [])?)?.div_euclid(1000))
}

/// The instance of a class for a time in UTC, in a zone or else in local time.
fn seen_from(vm: &Vm, class: &Value, universal: i64, zone: &Value) -> Result<Value> {
    if !zone.is_none() {
        let moment = Moment::at(vm, Kind::DateTime, universal)?.zoned(zone, false).instance(vm, class)?;
        return vm.call_method(zone, "fromutc", [&moment]);
    }
    let offset = local_offset(vm, universal)?;
    // A local time repeats only if the clocks have just gone back.
    let is_second = local_offset(vm, universal - DAY)? > offset
        && local_to_universal(vm, universal + offset, false)? != universal;
    checked_ordinal(vm, civil((universal + offset).div_euclid(DAY)))?;
    Moment::at(vm, Kind::DateTime, universal + offset)?.zoned(zone, is_second).instance(vm, class)
}

fn deprecated(vm: &Vm, name: &str, replacement: &str) -> Result<()> {
    let message = format!(
        "datetime.datetime.{name}() is deprecated and scheduled for removal in a future version. \
         Use timezone-aware objects to represent datetimes in UTC: datetime.datetime.{replacement}."
    );
    report::warn(vm, &DEPRECATION_WARNING, &message)
}

struct DateTime;

#[methods(METHODS for MOMENT)]
impl DateTime {
    #[allow(clippy::too_many_arguments)]
    #[signature(
        "(cls, /, year, month=..., day=..., hour=0, minute=0, second=0, microsecond=0, tzinfo=None, *, fold=0)"
    )]
    fn __new__(
        class: &Ref<Type>,
        vm: &Vm,
        year: &Value,
        month: Option<&Value>,
        day: Option<&Value>,
        hour: i64,
        minute: i64,
        second: i64,
        microsecond: i64,
        tzinfo: Option<&Value>,
        fold: i64,
    ) -> Result<Ref<Moment>> {
        let moment = match packed(vm, year, |state| day.is_none() && (1..=12).contains(&(state[2] & 0x7F)))? {
            Some([century, year, folded, day, hour, minute, second, high, middle, low]) => {
                let (day, clock) = (
                    [century << 8 | year, folded & 0x7F, day],
                    [hour, minute, second, high << 16 | middle << 8 | low],
                );
                Moment::of(vm, Kind::DateTime, day, clock, pickled_zone(vm, month)?, folded >> 7)
            }
            None => {
                let day = day_arguments(vm, year, month, day)?;
                Moment::of(vm, Kind::DateTime, day, [hour, minute, second, microsecond], tzinfo, fold)
            }
        };
        vm.alloc_instance(class, moment?)
    }

    /// A copy with some fields changed.
    #[allow(clippy::too_many_arguments)]
    #[name("replace")]
    #[name("__replace__")]
    #[signature(
        "(self, /, year=..., month=..., day=..., hour=..., minute=..., second=..., microsecond=..., tzinfo=..., *, fold=...)"
    )]
    fn replace(
        this: &Ref<Moment>,
        vm: &Vm,
        year: Option<i64>,
        month: Option<i64>,
        day: Option<i64>,
        hour: Option<i64>,
        minute: Option<i64>,
        second: Option<i64>,
        microsecond: Option<i64>,
        tzinfo: Option<&Value>,
        fold: Option<i64>,
    ) -> Result<Value> {
        let day = changed(this.day_fields(), [year, month, day]);
        let clock = changed(this.clock_fields(), [hour, minute, second, microsecond]);
        Moment::of(
            vm,
            Kind::DateTime,
            day,
            clock,
            tzinfo.or(Some(&this.zone)),
            fold.unwrap_or(this.fold.into()),
        )?
        .instance(vm, this.as_value().class().as_value())
    }

    /// The present, in a zone or in local time.
    #[classmethod]
    #[signature("(cls, /, tz=None)")]
    fn now(class: &Value, vm: &Vm, zone: Option<&Value>) -> Result<Value> {
        let zone = zone::checked(vm, zone)?;
        seen_from(vm, class, present(vm)?, &zone)
    }

    /// The moment at a number of seconds since 1970, in a zone or in local time.
    #[classmethod]
    #[signature("(cls, /, timestamp, tz=None)")]
    fn fromtimestamp(class: &Value, vm: &Vm, timestamp: &Value, zone: Option<&Value>) -> Result<Value> {
        seen_from(vm, class, from_seconds(vm, timestamp)?, &zone::checked(vm, zone)?)
    }

    /// The present in UTC, without a zone. Deprecated.
    #[classmethod]
    fn utcnow(class: &Value, vm: &Vm) -> Result<Value> {
        deprecated(vm, "utcnow", "now(datetime.UTC)")?;
        Moment::at(vm, Kind::DateTime, present(vm)?)?.instance(vm, class)
    }

    /// A timestamp in UTC, without a zone. Deprecated.
    #[classmethod]
    fn utcfromtimestamp(class: &Value, vm: &Vm, timestamp: &Value) -> Result<Value> {
        deprecated(vm, "utcfromtimestamp", "fromtimestamp(timestamp, datetime.UTC)")?;
        Moment::at(vm, Kind::DateTime, from_seconds(vm, timestamp)?)?.instance(vm, class)
    }

    /// A time on a day.
    #[classmethod]
    #[signature("(cls, /, date, time, tzinfo=...)")]
    fn combine(class: &Value, vm: &Vm, date: &Value, time: &Value, tzinfo: Option<&Value>) -> Result<Value> {
        let Some(day) = date.downcast::<Moment>().filter(|it| it.kind != Kind::Time) else {
            raise!(vm, TYPE_ERROR, "combine() argument 1 must be datetime.date, not {}", date.type_name());
        };
        let Some(clock) = time.downcast::<Moment>().filter(|it| it.kind == Kind::Time) else {
            raise!(vm, TYPE_ERROR, "combine() argument 2 must be datetime.time, not {}", time.type_name());
        };
        let zone = tzinfo.or(Some(&clock.zone));
        Moment::of(vm, Kind::DateTime, day.day_fields(), clock.clock_fields(), zone, clock.fold.into())?
            .instance(vm, class)
    }

    /// Reads ISO 8601.
    #[classmethod]
    fn fromisoformat(class: &Value, vm: &Vm, text: &Value) -> Result<Value> {
        iso::read(vm, Kind::DateTime, text)?.instance(vm, class)
    }

    /// Reads text that is laid out as a template says.
    #[classmethod]
    fn strptime(class: &Value, vm: &Vm, text: &Value, template: &Value) -> Result<Value> {
        parse(vm, class, text, template, 0..8)
    }

    /// The day alone.
    fn date(this: &Moment, vm: &Vm) -> Result<Value> {
        Moment::at(vm, Kind::Date, this.wall - this.wall % DAY)?.plain(vm)
    }

    /// The time alone, without the zone.
    fn time(this: &Moment, vm: &Vm) -> Result<Value> {
        Moment::at(vm, Kind::Time, this.wall % DAY)?.zoned(&Value::NONE, this.fold).plain(vm)
    }

    /// The time and the zone.
    fn timetz(this: &Moment, vm: &Vm) -> Result<Value> {
        Moment::at(vm, Kind::Time, this.wall % DAY)?.zoned(&this.zone, this.fold).plain(vm)
    }

    /// Seconds since 1970 began in UTC.
    fn timestamp(this: &Ref<Moment>, vm: &Vm) -> Result<Value> {
        vm.binary(BinaryOp::TrueDiv, &vm.int(universal(vm, this)? - EPOCH)?, &SECOND.into_value(vm)?)
    }

    /// The same moment in another zone, by default the local one.
    #[signature("(self, /, tz=None)")]
    fn astimezone(this: &Ref<Moment>, vm: &Vm, zone: Option<&Value>) -> Result<Value> {
        let mut zone = zone::checked(vm, zone)?;
        if !zone.is_none() && zone.is(&this.zone) {
            return Ok(this.to_value());
        }
        let universal = universal(vm, this)?;
        if zone.is_none() {
            let name = vm.attr(&local_time(vm, universal)?, "tm_zone")?;
            zone = zone::fixed(vm, &Span::of(vm, local_offset(vm, universal)?)?, name.downcast())?;
        }
        seen_from(vm, this.as_value().class().as_value(), universal, &zone)
    }

    /// As `timetuple`, but in UTC if the offset is known.
    fn utctimetuple(this: &Ref<Moment>, vm: &Vm) -> Result<Value> {
        time_tuple(vm, &Moment::at(vm, Kind::DateTime, this.wall - offset(vm, this)?.unwrap_or(0))?, 0)
    }

    /// Text such as `2002-12-04T04:05:06+01:00`.
    #[signature("(self, /, sep=..., timespec='auto')")]
    fn isoformat(this: &Ref<Moment>, vm: &Vm, sep: Option<&Value>, timespec: &str) -> Result<Ref<Str>> {
        let mut out = StrBuilder::new(vm);
        text::write_day(&mut out, this.day_fields())?;
        let wanted = "isoformat() argument 1 must be a unicode character";
        match sep.map(|sep| (sep, sep.downcast::<Str>())) {
            None => out.push("T")?,
            Some((_, Some(sep))) if sep.char_count() == 1 => out.push(sep)?,
            Some((_, Some(sep))) => {
                raise!(vm, TYPE_ERROR, "{wanted}, not a string of length {}", sep.char_count())
            }
            Some((other, None)) => raise!(vm, TYPE_ERROR, "{wanted}, not {}", other.type_name()),
        }
        text::write_clock(vm, &mut out, this, timespec)?;
        out.finish()
    }
}
