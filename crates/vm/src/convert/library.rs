//! The conversions whose Python side is a class of the library, or of a script.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use vm_runtime::exceptions::{OVERFLOW_ERROR, TYPE_ERROR};
use vm_runtime::{Args, BinaryOp, Buf, Value, Vm};

use super::{Export, FromScript, IntoScript, structure};
use crate::extend::Hints;
use crate::{Callee, Outcome};

/// Python's `datetime.date`.
///
/// ```
/// let python = vm::Interpreter::new()?;
/// python.set("day", vm::Date { year: 2024, month: 2, day: 28 })?;
/// python.set("span", std::time::Duration::from_hours(48))?;
/// assert_eq!(python.eval::<vm::Date>("day + span")?, vm::Date { year: 2024, month: 3, day: 1 });
/// # Ok::<(), vm::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Date {
    /// From 1 to 9999.
    pub year: u16,
    /// From 1.
    pub month: u8,
    /// From 1.
    pub day: u8,
}

/// Gives a script a value as one of its own classes, which is named as for [`call`](crate::Context::call).
///
/// A dict becomes a dataclass, by the annotations of its fields, to any depth. A name or a value becomes a member of an
/// enum, and text a date, a time, a decimal or a UUID. [`Serde`](crate::Serde) reads all those back.
///
/// ```
/// #[derive(serde::Serialize, serde::Deserialize, PartialEq, Debug)]
/// enum Size { Small, Large }
/// #[derive(serde::Serialize, serde::Deserialize, PartialEq, Debug)]
/// struct Order { sizes: Vec<Size>, due: String }
///
/// let python = vm::Interpreter::new()?;
/// python.exec("
/// import dataclasses, datetime, enum
/// Size = enum.Enum('Size', 'SMALL LARGE')
/// @dataclasses.dataclass
/// class Order:
///     sizes: list[Size]
///     due: datetime.date
/// ")?;
/// let order = Order { sizes: vec![Size::Large], due: "2025-03-01".into() };
/// python.set("order", vm::As("Order", vm::Serde(&order)))?;
/// assert!(python.eval::<bool>("order.sizes[0] is Size.LARGE and order.due.month == 3")?);
/// assert_eq!(python.get::<vm::Serde<Order>>("order")?.0, order);
/// # Ok::<(), vm::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct As<C, T>(pub C, pub T);

impl<C: Callee, T: IntoScript> IntoScript for As<C, T> {
    fn into_script(self, vm: &Vm) -> Outcome<Value> {
        vm.call_method(&vm.import("_host")?, "build", [&self.0.find(vm)?, &self.1.into_script(vm)?])
    }
}

fn make(vm: &Vm, class: &str, numbers: &[u64], more: Option<Value>) -> Outcome<Value> {
    let arguments =
        Buf::try_collect(vm, numbers.iter().map(|number| number.into_script(vm)).chain(more.map(Ok)))?;
    vm.call_with(&vm.attr(&vm.import("datetime")?, class)?, Args::new(&arguments))
}

fn epoch(vm: &Vm) -> Outcome<Value> {
    make(vm, "datetime", &[1970, 1, 1, 0, 0, 0, 0], Some(vm.attr(&vm.import("datetime")?, "UTC")?))
}

impl Export<'_> {
    fn expect(&self, value: &Value, class: &str) -> Outcome<()> {
        if structure::is_from_datetime(self.vm, value, &[class])? {
            Ok(())
        } else {
            Err(self.mismatch(class, value))
        }
    }

    fn attribute<T: FromScript>(&self, value: &Value, name: &str) -> Outcome<T> {
        T::from_script(self, &self.vm.attr(value, name)?)
    }

    /// Whether a `timedelta` is negative, and its size.
    fn span(&self, value: &Value) -> Outcome<(bool, Duration)> {
        let part = |name| self.attribute::<i32>(value, name).map(i128::from);
        let micros = (part("days")? * 86_400 + part("seconds")?) * 1_000_000 + part("microseconds")?;
        let size = micros.unsigned_abs();
        Ok((micros < 0, Duration::new((size / 1_000_000) as u64, (size % 1_000_000) as u32 * 1000)))
    }
}

macro_rules! both_ways {
    ($($type:ty as $hint:literal, |$vm:ident, $given:ident| $into:expr, |$export:ident, $value:ident| $from:expr;)*) => {$(
        impl IntoScript for $type {
            fn into_script(self, $vm: &Vm) -> Outcome<Value> {
                let $given = self;
                $into
            }

            fn given_as(_: &mut Hints) -> String {
                $hint.to_owned()
            }
        }

        impl FromScript for $type {
            fn from_script($export: &Export, $value: &Value) -> Outcome<Self> {
                $export.expect($value, $hint)?;
                $from
            }

            fn taken_as(_: &mut Hints) -> String {
                $hint.to_owned()
            }
        }
    )*};
}

both_ways! {
    Date as "date",
        |vm, date| make(vm, "date", &[date.year.into(), date.month.into(), date.day.into()], None),
        |export, value| match structure::is_from_datetime(export.vm, value, &["datetime"])? {
            // Its time would be lost.
            true => Err(export.mismatch("date", value)),
            false => Ok(Self {
                year: export.attribute(value, "year")?,
                month: export.attribute(value, "month")?,
                day: export.attribute(value, "day")?,
            }),
        };
    Duration as "timedelta",
        |vm, span| make(vm, "timedelta", &[0, span.as_secs(), span.subsec_micros().into()], None),
        |export, value| match export.span(value)? {
            (false, size) => Ok(size),
            (true, _) => Err(export.error(&OVERFLOW_ERROR, format_args!("a negative timedelta does not fit in Duration"))),
        };
    SystemTime as "datetime",
        |vm, time| match time.duration_since(UNIX_EPOCH) {
            Ok(after) => vm.binary(BinaryOp::Add, &epoch(vm)?, &after.into_script(vm)?),
            Err(before) => vm.binary(BinaryOp::Sub, &epoch(vm)?, &before.duration().into_script(vm)?),
        },
        |export, value| {
            let vm = export.vm;
            if vm.call_method(value, "utcoffset", [])?.is_none() {
                return Err(export.error(&TYPE_ERROR, format_args!("expected a datetime with a time zone")));
            }
            let (is_before, size) = export.span(&vm.binary(BinaryOp::Sub, value, &epoch(vm)?)?)?;
            let time = if is_before { UNIX_EPOCH.checked_sub(size) } else { UNIX_EPOCH.checked_add(size) };
            time.ok_or_else(|| export.error(&OVERFLOW_ERROR, format_args!("datetime does not fit in SystemTime")))
        };
}
