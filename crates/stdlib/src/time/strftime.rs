//! Calendar time as text, in the C locale.
//!
//! The fields are shown as they are given, even where they contradict each other or name no real
//! day, which is why no date library does this.

use vm_runtime::{Ref, Result, Str, StrBuilder, Text, Value, Vm, methods, raise};

use super::calendar;
use super::struct_time::Fields;

const WEEKDAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

enum Piece {
    /// The value, its width, and the flag that says how it is padded.
    Number(i64, usize, u8),
    Word(&'static str),
    Pattern(&'static str),
}

/// The given time or now, with every field in range. Zero stands for a first day or month.
fn checked_fields(vm: &Vm, time: Option<&Value>, function: &str) -> Result<Fields> {
    let time =
        time.map_or_else(|| calendar::local_time(vm, None).map(Into::into), |time| Ok(time.clone()))?;
    let fields = Fields::read(vm, &time, function)?;
    let checks = [
        ("month", fields.month, 12),
        ("day of month", fields.day, 31),
        ("hour", fields.hour, 23),
        ("minute", fields.minute, 59),
        ("seconds", fields.second, 61),
        ("day of week", (fields.weekday + 1) % 7, 6),
        ("day of year", fields.day_of_year, 366),
    ];
    if let Some((name, ..)) = checks.iter().find(|(_, value, most)| !(0..=*most).contains(value)) {
        raise!(vm, VALUE_ERROR, "{name} out of range");
    }
    let [month, day, day_of_year] =
        [fields.month, fields.day, fields.day_of_year].map(|number| number.max(1));
    Ok(Fields { month, day, day_of_year, weekday: fields.weekday.rem_euclid(7), ..fields })
}

/// The ISO 8601 year and week, which are those of the week's Thursday.
fn iso_week(time: &Fields) -> (i64, i64) {
    let days_in = |year: i64| 365 + i64::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
    match time.day_of_year - 1 - time.weekday + 3 {
        thursday @ ..0 => (time.year - 1, (thursday + days_in(time.year - 1)) / 7 + 1),
        thursday if thursday >= days_in(time.year) => (time.year + 1, 1),
        thursday => (time.year, thursday / 7 + 1),
    }
}

/// `None` for an unknown directive.
fn piece(directive: u8, time: &Fields) -> Option<Piece> {
    use Piece::{Number, Pattern, Word};
    let (weekday, month) = (WEEKDAYS[time.weekday as usize], MONTHS[time.month as usize - 1]);
    let (since_sunday, hour_of_12) = ((time.weekday + 1) % 7, (time.hour + 11) % 12 + 1);
    let two_digits = |value: i64| Number(value, 2, b'0');
    Some(match directive {
        b'a' => Word(&weekday[..3]),
        b'A' => Word(weekday),
        b'b' | b'h' => Word(&month[..3]),
        b'B' => Word(month),
        b'c' => Pattern("%a %b %e %T %Y"),
        b'C' => two_digits(time.year.div_euclid(100)),
        b'd' => two_digits(time.day),
        b'D' | b'x' => Pattern("%m/%d/%y"),
        b'e' => Number(time.day, 2, b'_'),
        b'F' => Pattern("%Y-%m-%d"),
        b'g' => two_digits(iso_week(time).0.rem_euclid(100)),
        b'G' => Number(iso_week(time).0, 1, b'0'),
        b'H' => two_digits(time.hour),
        b'I' => two_digits(hour_of_12),
        b'j' => Number(time.day_of_year, 3, b'0'),
        b'k' => Number(time.hour, 2, b'_'),
        b'l' => Number(hour_of_12, 2, b'_'),
        b'm' => two_digits(time.month),
        b'M' => two_digits(time.minute),
        b'n' => Word("\n"),
        b'p' => Word(if time.hour < 12 { "AM" } else { "PM" }),
        b'P' => Word(if time.hour < 12 { "am" } else { "pm" }),
        b'r' => Pattern("%I:%M:%S %p"),
        b'R' => Pattern("%H:%M"),
        b'S' => two_digits(time.second),
        b't' => Word("\t"),
        b'T' | b'X' => Pattern("%H:%M:%S"),
        b'u' => Number(time.weekday + 1, 1, b'0'),
        b'U' => two_digits((time.day_of_year + 6 - since_sunday) / 7),
        b'V' => two_digits(iso_week(time).1),
        b'w' => Number(since_sunday, 1, b'0'),
        b'W' => two_digits((time.day_of_year + 6 - time.weekday) / 7),
        b'y' => two_digits(time.year.rem_euclid(100)),
        b'Y' => Number(time.year, 1, b'0'),
        b'%' => Word("%"),
        _ => return None,
    })
}

fn write(vm: &Vm, out: &mut StrBuilder, mut rest: &[u8], time: &Fields) -> Result<()> {
    while let Some(percent) = rest.iter().position(|&byte| byte == b'%') {
        vm.charge(1 + percent / 16)?;
        out.push(Text::from_bytes(&rest[..percent]))?;
        rest = &rest[percent + 1..];
        let (flag, directive, after) = match *rest {
            [flag @ (b'-' | b'_' | b'0' | b'^' | b'E' | b'O'), directive, ref after @ ..] => {
                (Some(flag), directive, after)
            }
            [directive, ref after @ ..] => (None, directive, after),
            [] => (None, 0, rest),
        };
        match (piece(directive, time), directive) {
            (Some(Piece::Number(value, width, padding)), _) => {
                match flag.filter(|flag| b"-_0".contains(flag)).unwrap_or(padding) {
                    b'-' => write!(out, "{value}")?,
                    b'_' => write!(out, "{value:width$}")?,
                    _ => write!(out, "{value:0width$}")?,
                }
            }
            (Some(Piece::Word(word)), _) if flag == Some(b'^') => out.push(&word.to_ascii_uppercase())?,
            (Some(Piece::Word(word)), _) => out.push(word)?,
            (Some(Piece::Pattern(pattern)), _) => write(vm, out, pattern.as_bytes(), time)?,
            (None, b's') => write!(out, "{}", calendar::local_seconds(vm, time)?)?,
            (None, b'z') if time.is_dst < 0 => {}
            (None, b'z') => {
                let minutes = time.offset.unwrap_or(0) / 60;
                write!(out, "{:+05}", minutes / 60 * 100 + minutes % 60)?;
            }
            (None, b'Z') => match &time.zone {
                Some(zone) => out.push(zone)?,
                None => out.push(&calendar::zone_name(vm, time)?)?,
            },
            (None, _) => {
                out.push("%")?;
                continue;
            }
        }
        rest = after;
    }
    out.push(Text::from_bytes(rest))
}

fn render(vm: &Vm, pattern: Text, time: Option<&Value>, function: &str) -> Result<Ref<Str>> {
    let mut out = StrBuilder::new(vm);
    write(vm, &mut out, pattern.as_bytes(), &checked_fields(vm, time, function)?)?;
    out.finish()
}

struct Functions;

#[methods(FUNCTIONS for "time")]
impl Functions {
    /// Fills the % directives of a pattern from a calendar time, by default the local time now.
    fn strftime(vm: &Vm, format: Text, time: Option<&Value>) -> Result<Ref<Str>> {
        render(vm, format, time, "strftime")
    }

    /// A calendar time in the form 'Thu Jan  1 00:00:00 1970', by default the local time now.
    fn asctime(vm: &Vm, time: Option<&Value>) -> Result<Ref<Str>> {
        render(vm, "%c".into(), time, "asctime")
    }

    /// `asctime(localtime(seconds))`.
    #[signature("(seconds=None, /)")]
    fn ctime(vm: &Vm, seconds: Option<&Value>) -> Result<Ref<Str>> {
        Self::asctime(vm, Some(calendar::local_time(vm, seconds)?.as_value()))
    }
}
