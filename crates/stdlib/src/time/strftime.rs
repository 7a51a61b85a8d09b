//! Calendar time as text, in the C locale.
//!
//! The fields are shown as they are given, even where they contradict each other or name no real
//! day, which is why no date library does this.

use vm_runtime::{IntoValue, Ref, Result, Str, StrBuilder, Text, Value, Vm, methods, raise};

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

/// What may stand between the `%` and the letter, as in glibc.
#[derive(Clone, Copy, Default)]
struct Style {
    padding: Option<u8>,
    is_upper: bool,
    swaps_case: bool,
    width: usize,
}

/// The style, the directive, and what follows.
fn read_directive(mut rest: &[u8]) -> (Style, u8, &[u8]) {
    let mut style = Style::default();
    while let [flag @ (b'-' | b'_' | b'0' | b'^' | b'#'), after @ ..] = rest {
        match flag {
            b'^' => style.is_upper = true,
            b'#' => style.swaps_case = true,
            _ => style.padding = Some(*flag),
        }
        rest = after;
    }
    while let [digit @ b'0'..=b'9', after @ ..] = rest {
        style.width = (style.width * 10 + usize::from(digit - b'0')).min(i32::MAX as usize);
        rest = after;
    }
    match *rest {
        [b'E' | b'O', directive, ref after @ ..] | [directive, ref after @ ..] => (style, directive, after),
        [] => (style, 0, rest),
    }
}

impl Style {
    fn number(self, out: &mut StrBuilder, value: i64, width: usize, padding: u8) -> Result<()> {
        let padding = self.padding.unwrap_or(padding);
        let width = if padding == b'-' { self.width } else { self.width.max(width) };
        let (sign, magnitude) = (if value < 0 { "-" } else { "" }, value.unsigned_abs());
        let gap = width.saturating_sub(sign.len() + magnitude.checked_ilog10().unwrap_or(0) as usize + 1);
        let (spaces, zeros) = if padding == b'0' { (0, gap) } else { (gap, 0) };
        out.push_repeated(' '.into(), spaces)?;
        out.push(sign)?;
        out.push_repeated('0'.into(), zeros)?;
        write!(out, "{magnitude}")
    }

    fn word(self, out: &mut StrBuilder, word: Text, directive: u8) -> Result<()> {
        let filler = if self.padding == Some(b'0') { '0' } else { ' ' };
        out.push_repeated(filler.into(), self.width.saturating_sub(word.count_code_points()))?;
        let change = match directive {
            b'P' => return out.push(word),
            b'p' | b'Z' if self.swaps_case => <[u8]>::to_ascii_lowercase,
            _ if self.is_upper || self.swaps_case && b"aAbBh".contains(&directive) => {
                <[u8]>::to_ascii_uppercase
            }
            _ => return out.push(word),
        };
        out.push(Text::from_bytes(&change(word.as_bytes())))
    }
}

fn write(vm: &Vm, out: &mut StrBuilder, mut rest: &[u8], time: &Fields) -> Result<()> {
    while let Some(percent) = rest.iter().position(|&byte| byte == b'%') {
        out.push(Text::from_bytes(&rest[..percent]))?;
        rest = &rest[percent + 1..];
        let (style, directive, after) = read_directive(rest);
        vm.charge(1 + (percent + rest.len() - after.len() + style.width) / 16)?;
        match (piece(directive, time), directive) {
            (Some(Piece::Number(value, width, padding)), _) => style.number(out, value, width, padding)?,
            (Some(Piece::Word(word)), _) => style.word(out, word.into(), directive)?,
            (Some(Piece::Pattern(pattern)), _) => {
                let mut inner = StrBuilder::new(vm);
                write(vm, &mut inner, pattern.as_bytes(), time)?;
                style.word(out, inner.text(), directive)?;
            }
            (None, b's') => style.number(out, calendar::local_seconds(vm, time)?, 1, b'_')?,
            (None, b'z') if time.is_dst < 0 => {}
            (None, b'z') => {
                let minutes = time.offset.unwrap_or(0) / 60;
                out.push(if minutes < 0 { "-" } else { "+" })?;
                style.number(out, (minutes / 60 * 100 + minutes % 60).abs(), 4, b'0')?;
            }
            (None, b'Z') => {
                let zone = time
                    .zone
                    .clone()
                    .map_or_else(|| calendar::zone_name(vm, time)?.into_value(vm), |it| Ok(it.into()))?;
                style.word(out, vm.str(&zone)?.text(), directive)?;
            }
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
