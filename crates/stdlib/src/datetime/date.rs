//! `date`. `datetime` inherits most of these methods.

use vm_runtime::types::containers::tuple::TUPLE;
use vm_runtime::{
    Args, IntoValue, Ref, Result, Str, StrBuilder, Tuple, Type, Value, Vm, builtin_type, format_str, methods,
    raise,
};

use super::gregorian::{DAY, civil, from_iso_week, ordinal, to_iso_week, weekday};
use super::moment::{Kind, MOMENT, Moment, lead, packed, shifted};
use super::span::Span;
use super::{clock, iso, text};

builtin_type! {
    /// A day as ISO 8601 numbers it.
    ISO_DAY: Tuple = "datetime.IsoCalendarDate", base(TUPLE), members(ISO_METHODS);
}

struct IsoDay;

#[methods(ISO_METHODS for ISO_DAY)]
impl IsoDay {
    #[getter]
    fn year(this: &Tuple) -> Option<&Value> {
        this.first()
    }

    #[getter]
    fn week(this: &Tuple) -> Option<&Value> {
        this.get(1)
    }

    #[getter]
    fn weekday(this: &Tuple) -> Option<&Value> {
        this.get(2)
    }

    fn __repr__(this: &Tuple, vm: &Vm) -> Result<Ref<Str>> {
        let names = ["year", "week", "weekday"];
        vm_runtime::types::containers::struct_sequence::repr(vm, ISO_DAY.name, &names, this)
    }

    fn __reduce__(this: &Tuple, vm: &Vm) -> Result<Value> {
        (TUPLE.to_value(), (Tuple::from_slice(vm, this)?,)).into_value(vm)
    }
}

/// The first three arguments of a constructor.
pub fn day_arguments(vm: &Vm, year: &Value, month: Option<&Value>, day: Option<&Value>) -> Result<[i64; 3]> {
    match (vm.to_i64(year)?, month, day) {
        (year, Some(month), Some(day)) => Ok([year, vm.to_i64(month)?, vm.to_i64(day)?]),
        (_, None, _) => raise!(vm, TYPE_ERROR, "function missing required argument 'month' (pos 2)"),
        _ => raise!(vm, TYPE_ERROR, "function missing required argument 'day' (pos 3)"),
    }
}

/// The `struct_time` for a time on the wall clock.
pub fn time_tuple(vm: &Vm, moment: &Moment, saving: i64) -> Result<Value> {
    let (number, [year, month, day], [hour, minute, second, _]) =
        (moment.wall / DAY, moment.day_fields(), moment.clock_fields());
    let fields =
        [year, month, day, hour, minute, second, weekday(number), number - ordinal(year, 1, 0), saving];
    clock(vm, "struct_time", [Tuple::try_collect(vm, fields.map(|it| vm.int(it)))?.as_value()])
}

/// Calls a class with those of the fields that `strptime` finds.
pub fn parse(
    vm: &Vm,
    class: &Value,
    text: &Value,
    template: &Value,
    wanted: std::ops::Range<usize>,
) -> Result<Value> {
    let fields =
        vm.collect(&vm.call_method(&vm.import("datetime._strptime")?, "parse", [text, template])?)?;
    vm.call_with(class, Args::new(fields.get(wanted).unwrap_or_default()))
}

fn on_day(vm: &Vm, class: &Value, day: [i64; 3]) -> Result<Value> {
    Moment::of(vm, Kind::Date, day, [0; 4], None, 0)?.instance(vm, class)
}

/// A span in microseconds, of which a date sees only the whole days.
fn step(this: &Moment, span: &Span) -> i128 {
    span.micros() - if this.kind == Kind::Date { span.rest.into() } else { 0 }
}

struct Date;

#[methods(METHODS for MOMENT)]
impl Date {
    #[signature("(cls, /, year, month=..., day=...)")]
    fn __new__(
        class: &Ref<Type>,
        vm: &Vm,
        year: &Value,
        month: Option<&Value>,
        day: Option<&Value>,
    ) -> Result<Ref<Moment>> {
        let day = match packed(vm, year, |state| month.is_none() && (1..=12).contains(&state[2]))? {
            Some([high, low, month, day]) => [high << 8 | low, month, day],
            None => day_arguments(vm, year, month, day)?,
        };
        vm.alloc_instance(class, Moment::of(vm, Kind::Date, day, [0; 4], None, 0)?)
    }

    #[getter]
    fn year(this: &Moment) -> i64 {
        this.day_fields()[0]
    }

    #[getter]
    fn month(this: &Moment) -> i64 {
        this.day_fields()[1]
    }

    #[getter]
    fn day(this: &Moment) -> i64 {
        this.day_fields()[2]
    }

    /// The present, in local time.
    #[classmethod]
    fn today(class: &Value, vm: &Vm) -> Result<Value> {
        vm.call_method(class, "fromtimestamp", [&clock(vm, "time", [])?])
    }

    /// The local day at a number of seconds since 1970.
    #[classmethod]
    fn fromtimestamp(class: &Value, vm: &Vm, timestamp: &Value) -> Result<Value> {
        let seconds = if timestamp.as_float().is_some() { timestamp.clone() } else { vm.index(timestamp)? };
        let local = clock(vm, "localtime", [&seconds])?;
        let field = |name| vm.to_i64(&vm.attr(&local, name)?);
        on_day(vm, class, [field("tm_year")?, field("tm_mon")?, field("tm_mday")?])
    }

    /// The day that has this number, counting the first of year 1 as 1.
    #[classmethod]
    fn fromordinal(class: &Value, vm: &Vm, number: i64) -> Result<Value> {
        match i32::try_from(number) {
            Ok(1..) => on_day(vm, class, civil(number)),
            Ok(_) => raise!(vm, VALUE_ERROR, "ordinal must be >= 1"),
            Err(_) => raise!(vm, OVERFLOW_ERROR, "Python int too large to convert to C int"),
        }
    }

    /// The inverse of `isocalendar`.
    #[classmethod]
    #[signature("(cls, /, year, week, day)")]
    fn fromisocalendar(class: &Value, vm: &Vm, year: &Value, week: &Value, day: &Value) -> Result<Value> {
        let parts = [vm.clamped_index(year)?, vm.clamped_index(week)?, vm.clamped_index(day)?];
        on_day(vm, class, civil(from_iso_week(vm, parts)?))
    }

    /// Reads ISO 8601.
    #[classmethod]
    fn fromisoformat(class: &Value, vm: &Vm, text: &Value) -> Result<Value> {
        iso::read(vm, Kind::Date, text)?.instance(vm, class)
    }

    /// Reads text that is laid out as a template says.
    #[classmethod]
    fn strptime(class: &Value, vm: &Vm, text: &Value, template: &Value) -> Result<Value> {
        parse(vm, class, text, template, 0..3)
    }

    /// A copy with some fields changed.
    #[name("replace")]
    #[name("__replace__")]
    #[signature("(self, /, year=..., month=..., day=...)")]
    fn replace(
        this: &Ref<Moment>,
        vm: &Vm,
        year: Option<i64>,
        month: Option<i64>,
        day: Option<i64>,
    ) -> Result<Value> {
        on_day(
            vm,
            this.as_value().class().as_value(),
            super::time::changed(this.day_fields(), [year, month, day]),
        )
    }

    /// The inverse of `fromordinal`.
    fn toordinal(this: &Moment) -> i64 {
        this.wall / DAY
    }

    /// From 0 for Monday to 6 for Sunday.
    fn weekday(this: &Moment) -> i64 {
        weekday(this.wall / DAY)
    }

    /// From 1 for Monday to 7 for Sunday.
    fn isoweekday(this: &Moment) -> i64 {
        weekday(this.wall / DAY) + 1
    }

    /// The ISO year, week and weekday.
    fn isocalendar(this: &Moment, vm: &Vm) -> Result<Ref<Tuple>> {
        Tuple::instance(vm, &ISO_DAY, &to_iso_week(this.wall / DAY).map(|it| Value::from_i32(it as i32)))
    }

    /// The fields in the form that the `time` module uses.
    fn timetuple(this: &Ref<Moment>, vm: &Vm) -> Result<Value> {
        let saving = super::zone::ask(vm, &this.zone, "dst", this.as_value())?;
        time_tuple(vm, this, saving.map_or(-1, |saving| (saving.micros() != 0).into()))
    }

    /// Text such as `Wed Dec  4 00:00:00 2002`.
    fn ctime(this: &Moment, vm: &Vm) -> Result<Ref<Str>> {
        let start = clock(vm, "strftime", [&"%a %b %e %T".into_value(vm)?, &time_tuple(vm, this, -1)?])?;
        format_str!(vm, "{} {:04}", vm.str(&start)?, this.day_fields()[0])
    }

    /// Text such as `2002-12-04`.
    fn isoformat(this: &Moment, vm: &Vm) -> Result<Ref<Str>> {
        let mut out = StrBuilder::new(vm);
        text::write_day(&mut out, this.day_fields())?;
        out.finish()
    }

    fn __add__(this: &Ref<Moment>, vm: &Vm, span: &Span) -> Result<Value> {
        shifted(vm, this, step(this, span))
    }

    fn __radd__(this: &Ref<Moment>, vm: &Vm, span: &Span) -> Result<Value> {
        Self::__add__(this, vm, span)
    }

    fn __sub__(this: &Ref<Moment>, vm: &Vm, other: &Value) -> Result<Value> {
        if let Some(span) = other.downcast::<Span>() {
            return shifted(vm, this, -step(this, span));
        }
        let Some(other) = other.downcast::<Moment>().filter(|other| other.kind == this.kind) else {
            return Ok(Value::NOT_IMPLEMENTED);
        };
        match lead(vm, this, other)? {
            Some(lead) => Span::of(vm, lead),
            None => raise!(vm, TYPE_ERROR, "can't subtract offset-naive and offset-aware datetimes"),
        }
    }
}
