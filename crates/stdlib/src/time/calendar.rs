//! Between seconds and calendar time, in UTC or in the host's zone.

use std::cell::RefCell;
use std::path::Path;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};
use vm_runtime::host::Access;
use vm_runtime::{
    Args, Buf, Dict, IntoValue, Payload, Ref, Result, Str, Trace, Tuple, Value, Vm, builtin_type, error,
    methods,
};
use vm_syntax::SortCompactly;

use super::clocks;
use super::struct_time::{self, Fields};

const DAY: i64 = 86_400;
/// The seconds in 400 years, after which the calendar repeats.
const CYCLE: i64 = 146_097 * DAY;
/// Far more than any real zone file holds.
const MAX_ZONE_FILE: usize = 1 << 16;

builtin_type! {
    LOCAL_ZONE: LocalZone = "time.local_zone";
}

#[derive(Trace)]
struct LocalZone(#[untraced] RefCell<TimeZone>);

impl Payload for LocalZone {
    const NAME: &'static str = "time.local_zone";
}

fn read_zone(vm: &Vm, path: &Path) -> Option<TimeZone> {
    let mut file = vm.host().open(path, Access { read: true, ..Access::default() }).ok()?;
    let (mut data, mut len) = (vec![0; MAX_ZONE_FILE], 0);
    while let read @ 1.. = file.read(data.get_mut(len..)?).ok()? {
        len += read;
    }
    TimeZone::tzif("local", data.get(..len)?).ok()
}

/// What a value of `TZ` or else the system names, as far as the host shows either. Otherwise UTC.
fn find_zone(vm: &Vm, setting: Option<&str>) -> TimeZone {
    let found = match setting.map(|name| name.trim_start_matches(':')) {
        None => read_zone(vm, Path::new("/etc/localtime")),
        Some(name) => {
            read_zone(vm, &Path::new("/usr/share/zoneinfo").join(name)).or_else(|| {
                // Where a daylight zone comes without its dates, C libraries take those of the United States.
                TimeZone::posix(name).or_else(|_| TimeZone::posix(&format!("{name},M3.2.0,M11.1.0"))).ok()
            })
        }
    };
    found.unwrap_or(TimeZone::UTC)
}

fn zone_in_use(vm: &Vm) -> Result<Ref<LocalZone>> {
    vm.state(|| {
        let setting = vm.host().environment().into_iter().find(|(name, _)| name == "TZ");
        let zone = find_zone(vm, setting.as_ref().and_then(|(_, value)| value.to_str()));
        vm.alloc(&LOCAL_ZONE, LocalZone(RefCell::new(zone)))
    })
}

fn local_zone(vm: &Vm) -> Result<TimeZone> {
    Ok((*zone_in_use(vm)?).0.borrow().clone())
}

/// The name and the offset of standard time and of daylight saving time, around `year`.
fn seasons(zone: &TimeZone, year: i64) -> [(String, i64); 2] {
    let mut seasons = [15, 196].map(|day| {
        let moment = Timestamp::from_second(((year - 1970) * 146_097 / 400 + day) * DAY).unwrap_or_default();
        let info = zone.to_offset_info(moment);
        (info.abbreviation().to_owned(), i64::from(info.offset().seconds()))
    });
    seasons.sort_compactly_by_key(|(_, offset)| *offset);
    seasons
}

/// The local zone's name, when it is known whether daylight saving time is in force.
pub(super) fn zone_name(vm: &Vm, fields: &Fields) -> Result<String> {
    let [standard, daylight] = seasons(&local_zone(vm)?, fields.year);
    Ok(match fields.is_dst {
        ..0 => String::new(),
        0 => standard.0,
        1.. => daylight.0,
    })
}

pub(super) fn describe_zone(vm: &Vm, namespace: &Dict) -> Result<()> {
    let year = 1970 + (clocks::now(vm).unwrap_or(0.0) / DAY as f64 / 365.2425) as i64;
    let [standard, daylight] = seasons(&local_zone(vm)?, year);
    namespace.set_str(vm, "timezone", -standard.1)?;
    namespace.set_str(vm, "altzone", -daylight.1)?;
    namespace.set_str(vm, "daylight", i32::from(standard.1 != daylight.1))?;
    namespace.set_str(vm, "tzname", (standard.0, daylight.0))
}

/// How many of `cycles` to take away, for a time within the years that jiff can hold.
fn excess(cycles: i64) -> i64 {
    cycles - cycles.clamp(-18, 18)
}

fn break_down(vm: &Vm, seconds: Option<&Value>, zone: Option<&TimeZone>) -> Result<Ref<Tuple>> {
    let seconds = seconds.map_or_else(|| clocks::now(vm), |seconds| clocks::to_seconds(vm, seconds))?;
    let out_of_range = || error!(vm, OVERFLOW_ERROR, "timestamp out of range for platform time_t");
    let seconds = seconds.floor() as i64;
    let cycles = excess(seconds / CYCLE);
    let moment = Timestamp::from_second(seconds - cycles * CYCLE).map_err(|_| out_of_range())?;
    let info = zone.map(|zone| zone.to_offset_info(moment));
    let (offset, is_dst, name) = info.as_ref().map_or((Offset::UTC, false, "GMT"), |info| {
        (info.offset(), info.dst().is_dst(), info.abbreviation())
    });
    let time = offset.to_datetime(moment);
    let small = [
        time.month(),
        time.day(),
        time.hour(),
        time.minute(),
        time.second(),
        time.weekday().to_monday_zero_offset(),
    ];
    let year = i32::try_from(i64::from(time.year()) + cycles * 400).map_err(|_| out_of_range())?;
    let numbers =
        [year].into_iter().chain(small.map(i32::from)).chain([time.day_of_year().into(), is_dst.into()]);
    let mut fields = Buf::collect(vm, numbers.map(Value::from_i32))?;
    fields.extend(vm, [name.into_value(vm)?, Value::from_i32(offset.seconds())])?;
    struct_time::new(vm, &fields)
}

pub fn local_time(vm: &Vm, seconds: Option<&Value>) -> Result<Ref<Tuple>> {
    break_down(vm, seconds, Some(&local_zone(vm)?))
}

/// A field that is out of range carries into the next.
fn to_seconds(zone: &TimeZone, fields: &Fields) -> Option<i64> {
    let cycles = excess(fields.year / 400);
    let year = fields.year - cycles * 400;
    let months = year * 12 + fields.month - 1;
    let first = Date::new(months.div_euclid(12).try_into().ok()?, months.rem_euclid(12) as i8 + 1, 1).ok()?;
    let clock = fields.hour * 3600 + fields.minute * 60 + fields.second;
    let wall = Offset::UTC.to_timestamp(first.into()).ok()?.as_second() + (fields.day - 1) * DAY + clock;
    let wall_time = Offset::UTC.to_datetime(Timestamp::from_second(wall).ok()?);
    let (AmbiguousOffset::Unambiguous { offset }
    | AmbiguousOffset::Gap { before: offset, .. }
    | AmbiguousOffset::Fold { before: offset, .. }) = zone.to_ambiguous_timestamp(wall_time).offset();
    let guess = wall - i64::from(offset.seconds());
    let is_dst = zone.to_offset_info(Timestamp::from_second(guess).ok()?).dst().is_dst();
    if fields.is_dst < 0 || is_dst == (fields.is_dst > 0) {
        return Some(guess + cycles * CYCLE);
    }
    Some(wall + cycles * CYCLE - seasons(zone, year)[usize::from(fields.is_dst > 0)].1)
}

pub(super) fn local_seconds(vm: &Vm, fields: &Fields) -> Result<i64> {
    to_seconds(&local_zone(vm)?, fields)
        .ok_or_else(|| error!(vm, OVERFLOW_ERROR, "mktime argument out of range"))
}

struct Functions;

#[methods(FUNCTIONS for "time")]
impl Functions {
    /// The calendar time in UTC, at that many seconds since 1970 or now.
    #[signature("(seconds=None, /)")]
    fn gmtime(vm: &Vm, seconds: Option<&Value>) -> Result<Ref<Tuple>> {
        break_down(vm, seconds, None)
    }

    /// The local calendar time, at that many seconds since 1970 or now.
    #[signature("(seconds=None, /)")]
    fn localtime(vm: &Vm, seconds: Option<&Value>) -> Result<Ref<Tuple>> {
        local_time(vm, seconds)
    }

    /// Takes up the zone that `TZ` now names in `os.environ`.
    fn tzset(vm: &Vm) -> Result<()> {
        let setting = vm.call_method(&vm.import("os")?, "getenv", [&"TZ".into_value(vm)?])?;
        let zone = find_zone(vm, setting.downcast::<Str>().and_then(|name| name.text().as_str()));
        (*zone_in_use(vm)?).0.replace(zone);
        vm.import("time")?.instance_dict(vm)?.map_or(Ok(()), |namespace| describe_zone(vm, &namespace))
    }

    /// The calendar time that a string gives, read as a format says or else as `ctime` writes it.
    fn strptime(vm: &Vm, arguments: &[Value]) -> Result<Value> {
        vm.call_with(&vm.attr(&vm.import("datetime._strptime")?, "parse_struct")?, Args::new(arguments))
    }

    /// The seconds since 1970 at a local calendar time.
    fn mktime(vm: &Vm, time: &Value) -> Result<f64> {
        Ok(local_seconds(vm, &Fields::read(vm, time, "mktime")?)? as f64)
    }
}
