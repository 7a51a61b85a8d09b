//! Moments as text.

use vm_runtime::{IntoValue, Ref, Result, Str, StrBuilder, Text, Tuple, Value, Vm, raise};

use super::gregorian::SECOND;
use super::moment::{Kind, Moment, offset, subject};
use super::{clock, zone};

/// Writes a separator and then the last `WIDTH` digits of a number.
fn digits<const WIDTH: usize>(out: &mut StrBuilder, separator: &str, mut number: i64) -> Result<()> {
    let mut bytes = [b'0'; WIDTH];
    for byte in bytes.iter_mut().rev() {
        (*byte, number) = (b'0' + (number % 10) as u8, number / 10);
    }
    out.push(separator)?;
    out.push(Text::from_bytes(&bytes))
}

pub fn write_offset(out: &mut StrBuilder, offset: Option<i64>, colon: &str) -> Result<()> {
    let Some(offset) = offset else { return Ok(()) };
    let (seconds, micros) = (offset.abs() / SECOND, offset.abs() % SECOND);
    digits::<2>(out, if offset < 0 { "-" } else { "+" }, seconds / 3600)?;
    digits::<2>(out, colon, seconds / 60 % 60)?;
    if seconds % 60 != 0 || micros != 0 {
        digits::<2>(out, colon, seconds % 60)?;
    }
    if micros == 0 { Ok(()) } else { digits::<6>(out, ".", micros) }
}

pub fn write_day(out: &mut StrBuilder, [year, month, day]: [i64; 3]) -> Result<()> {
    digits::<4>(out, "", year)?;
    digits::<2>(out, "-", month)?;
    digits::<2>(out, "-", day)
}

pub fn write_clock(vm: &Vm, out: &mut StrBuilder, this: &Ref<Moment>, timespec: &str) -> Result<()> {
    let fields = this.clock_fields();
    let timespec = if timespec != "auto" {
        timespec
    } else if fields[3] == 0 {
        "seconds"
    } else {
        "microseconds"
    };
    let Some(level) =
        ["hours", "minutes", "seconds", "milliseconds", "microseconds"].iter().position(|&it| it == timespec)
    else {
        raise!(vm, VALUE_ERROR, "Unknown timespec value");
    };
    (0..=level.min(2))
        .try_for_each(|index| digits::<2>(out, if index == 0 { "" } else { ":" }, fields[index]))?;
    match level {
        3 => digits::<3>(out, ".", fields[3] / 1000)?,
        4 => digits::<6>(out, ".", fields[3])?,
        _ => {}
    }
    write_offset(out, offset(vm, this)?, ":")
}

pub fn repr(vm: &Vm, this: &Ref<Moment>) -> Result<Ref<Str>> {
    let omitted = match this.clock_fields() {
        _ if this.kind == Kind::Date => 0,
        [.., second, 0] => 1 + usize::from(second == 0),
        _ => 0,
    };
    let mut out = StrBuilder::new(vm);
    write!(out, "{}", this.as_value().type_name())?;
    for (index, number) in this.numbers().take(this.numbers().count() - omitted).enumerate() {
        write!(out, "{}{number}", if index == 0 { "(" } else { ", " })?;
    }
    let fold = |kind| if this.fold && this.kind == kind { ", fold=1" } else { "" };
    out.push(fold(Kind::DateTime))?;
    if !this.zone.is_none() {
        write!(out, ", tzinfo={}", vm.repr(&this.zone)?)?;
    }
    write!(out, "{})", fold(Kind::Time))?;
    out.finish()
}

/// Fills in the directives that `time.strftime` cannot know, and leaves the rest to it.
pub fn strftime(vm: &Vm, this: &Ref<Moment>, template: &Value) -> Result<Value> {
    let Some(template) = template.downcast::<Str>() else {
        raise!(vm, TYPE_ERROR, "strftime() argument 1 must be str, not {}", template.type_name());
    };
    let [hour, minute, second, micro] = this.clock_fields();
    let fields = match this.kind {
        Kind::Time => {
            Tuple::try_collect(vm, [1900, 1, 1, hour, minute, second, 0, 1, -1].map(|it| vm.int(it)))?.into()
        }
        _ => vm.call_method(this.as_value(), "timetuple", [])?,
    };
    let is_early = this.kind != Kind::Time && this.day_fields()[0] <= 1000;
    let (mut out, mut rest) = (StrBuilder::new(vm), template.as_bytes());
    while let Some(percent) = memchr::memchr(b'%', rest) {
        vm.charge(1 + percent / 64)?;
        out.push(Text::from_bytes(&rest[..percent]))?;
        rest = &rest[percent + 1..];
        let mut used = 1;
        match *rest {
            [b'%', ..] => out.push("%%")?,
            [b'f', ..] => digits::<6>(&mut out, "", micro)?,
            [b'z', ..] => write_offset(&mut out, offset(vm, this)?, "")?,
            [b':', b'z', ..] => write_offset(&mut out, offset(vm, this)?, ":").map(|()| used = 2)?,
            [b'Z', ..] => {
                let name = zone::ask_name(vm, &this.zone, &subject(this))?;
                if !name.is_none() {
                    let escaped =
                        vm.call_method(&name, "replace", [&"%".into_value(vm)?, &"%%".into_value(vm)?])?;
                    match escaped.downcast::<Str>() {
                        Some(escaped) => out.push(escaped)?,
                        None => raise!(vm, TYPE_ERROR, "tzname.replace() did not return a string"),
                    }
                }
            }
            [b'Y', ..] if is_early => out.push("%04Y")?,
            [b'G', ..] if is_early => out.push("%04G")?,
            [b'F', ..] if is_early => out.push("%04Y-%m-%d")?,
            _ => out.push("%").map(|()| used = 0)?,
        }
        rest = &rest[used..];
    }
    out.push(Text::from_bytes(rest))?;
    clock(vm, "strftime", [out.finish()?.as_value(), &fields])
}
