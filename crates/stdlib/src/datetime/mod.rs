//! `_datetime`.
//!
//! A built-in type is constant data, and so cannot hold objects such as `date.min`. These are therefore sealed
//! classes with native methods, which get their payloads from hidden bases.

mod date;
mod gregorian;
mod history;
mod instant;
mod iso;
mod moment;
mod span;
mod text;
mod time;
mod zone;

use vm_runtime::types::support::ty::TYPE;
use vm_runtime::{
    Dict, Field, Flags, IntoValue, Member, NativeModule, Payload, Ref, Result, Trace, Tuple, Type, Value, Vm,
    builtin_type, error,
};

use gregorian::{DAY, LAST_DAY, SECOND};
use moment::{Kind, Moment};
use span::{MAX_DAYS, Span};

pub static MODULE: NativeModule = NativeModule {
    name: "_datetime",
    doc: "Dates, times of day, spans of time and fixed offsets from UTC.",
    functions: &[&gregorian::FUNCTIONS],
    types: &[&zone::TZINFO, &history::CHANGING_ZONE],
    populate,
};

builtin_type! {
    CLASSES: Classes = "_datetime._state";
}

#[derive(Trace)]
pub struct Classes {
    /// In the order of `Kind`.
    moments: [Ref<Type>; 3],
    timedelta: Ref<Type>,
    timezone: Ref<Type>,
    utc: Field,
}

impl Payload for Classes {
    const NAME: &'static str = "_datetime._state";
}

fn class(
    vm: &Vm,
    name: &str,
    doc: &str,
    base: &Ref<Type>,
    tables: &[&'static [Member]],
) -> Result<Ref<Type>> {
    let namespace = Dict::new(vm)?;
    namespace.set_str(vm, "__module__", vm.intern("datetime"))?;
    namespace.set_str(vm, "__doc__", doc)?;
    namespace.set_str(vm, "__slots__", Tuple::empty())?;
    for member in tables.iter().copied().flatten() {
        namespace.set_str(vm, member.get().name, member.constant().handle())?;
    }
    let made =
        vm.call(TYPE.as_value(), [&name.into_value(vm)?, &(base,).into_value(vm)?, namespace.as_value()])?;
    made.into_ref().map_err(|_| error!(vm, TYPE_ERROR, "type() did not make a class"))
}

#[inline]
fn classes(vm: &Vm) -> Result<Ref<Classes>> {
    vm.state(|| {
        let doc = "A year, a month and a day.";
        let date =
            class(vm, "date", doc, &moment::MOMENT, &[&moment::COMMON, &moment::ORDER, &date::METHODS])?;
        let doc = "A time of day, with or without a zone.";
        let time = class(
            vm,
            "time",
            doc,
            &moment::MOMENT,
            &[&moment::COMMON, &moment::ORDER, &time::CLOCK, &time::METHODS],
        )?;
        let doc = "A day and a time, with or without a zone.";
        let datetime = class(vm, "datetime", doc, &date, &[&time::CLOCK, &instant::METHODS])?;
        let doc = "The difference between two moments.";
        let timedelta = class(vm, "timedelta", doc, &span::SPAN, &[&span::METHODS, &span::ORDER])?;
        let timezone =
            class(vm, "timezone", "A zone whose offset never changes.", &zone::TZINFO, &[&zone::FIXED])?;
        vm.alloc(
            &CLASSES,
            Classes { moments: [date, time, datetime], timedelta, timezone, utc: Field::empty() },
        )
    })
}

/// Gives the classes their constants, after which they cannot be changed.
fn complete(vm: &Vm, all: &Classes) -> Result<()> {
    let set = |class: &Ref<Type>, name: &str, value: Value| {
        vm.set_attr(class.as_value(), &vm.intern(name)?, &value)
    };
    let ranges = [
        (Kind::Date, DAY, LAST_DAY * DAY, DAY),
        (Kind::Time, 0, DAY - 1, 1),
        (Kind::DateTime, DAY, (LAST_DAY + 1) * DAY - 1, 1),
    ];
    for (class, (kind, first, last, step)) in all.moments.iter().zip(ranges) {
        set(class, "min", Moment::at(vm, kind, first)?.plain(vm)?)?;
        set(class, "max", Moment::at(vm, kind, last)?.plain(vm)?)?;
        set(class, "resolution", Span::of(vm, step)?)?;
    }
    let longest = i128::from(MAX_DAYS) * i128::from(DAY);
    for (name, micros) in [("min", -longest), ("max", longest + i128::from(DAY) - 1), ("resolution", 1)] {
        set(&all.timedelta, name, Span::of(vm, micros)?)?;
    }
    for (name, micros) in [("min", 60 * SECOND - DAY), ("max", DAY - 60 * SECOND), ("utc", 0)] {
        set(&all.timezone, name, zone::fixed(vm, &Span::of(vm, micros)?, None)?)?;
    }
    all.utc.set(vm.attr(all.timezone.as_value(), "utc")?);
    all.moments
        .iter()
        .chain([&all.timedelta, &all.timezone])
        .for_each(|class| class.set_flags(Flags::SEALED, true));
    Ok(())
}

fn populate(vm: &Vm, namespace: &Dict) -> Result<()> {
    let all = classes(vm)?;
    if all.utc.is_empty() {
        complete(vm, &all)?;
    }
    for class in all.moments.iter().chain([&all.timedelta, &all.timezone]) {
        namespace.set(vm, class.name(vm)?.as_value(), class.to_value())?;
    }
    namespace.set_str(vm, "UTC", all.utc.get())?;
    namespace.set_str(vm, "MINYEAR", 1)?;
    namespace.set_str(vm, "MAXYEAR", 9999)
}

/// Calls a function of the `time` module, which a test may have replaced.
fn clock<const N: usize>(vm: &Vm, function: &str, args: [&Value; N]) -> Result<Value> {
    vm.call_method(&vm.import("time")?, function, args)
}
