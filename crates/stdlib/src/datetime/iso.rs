//! Reads ISO 8601.

use vm_runtime::{Result, Str, Text, Value, Vm, raise};

use super::gregorian::{SECOND, checked_ordinal, civil, from_iso_week};
use super::moment::{Kind, Moment};
use super::span::Span;
use super::zone;

#[derive(Clone, Copy)]
struct Reader<'a>(&'a [u8]);

/// What the text says, before any check of the ranges.
#[derive(Default)]
struct Parts {
    day: [i64; 3],
    is_by_week: bool,
    clock: [i64; 4],
    offset: Option<i64>,
}

impl Reader<'_> {
    fn eat(&mut self, choices: &[u8]) -> bool {
        let found = self.0.split_first().filter(|(first, _)| choices.contains(first));
        found.map(|(_, rest)| self.0 = rest).is_some()
    }

    /// A number of that many digits, after a separator.
    fn number(&mut self, separator: &[u8], width: usize) -> Option<i64> {
        let (digits, rest) = self.0.strip_prefix(separator)?.split_at_checked(width)?;
        let number = digits
            .iter()
            .try_fold(0, |sum, digit| digit.is_ascii_digit().then(|| sum * 10 + i64::from(digit - b'0')))?;
        self.0 = rest;
        Some(number)
    }

    fn clock(&mut self) -> Option<[i64; 4]> {
        let hour = self.number(b"", 2)?;
        let colon: &[u8] = if self.0.starts_with(b":") { b":" } else { b"" };
        let Some(minute) = self.number(colon, 2) else { return Some([hour, 0, 0, 0]) };
        let Some(second) = self.number(colon, 2) else { return Some([hour, minute, 0, 0]) };
        if !self.eat(b".,") {
            return Some([hour, minute, second, 0]);
        }
        let len =
            Some(self.0.iter().take_while(|byte| byte.is_ascii_digit()).count()).filter(|&len| len > 0)?;
        let micro = { *self }.number(b"", len.min(6))? * 10i64.pow(6 - len.min(6) as u32);
        self.0 = &self.0[len..];
        Some([hour, minute, second, micro])
    }

    /// Reads a time, which must be all that is left.
    fn time(mut self, parts: Parts) -> Option<Parts> {
        let (clock, sign) = (self.clock()?, if self.0.starts_with(b"-") { -1 } else { 1 });
        let offset = if self.eat(b"+-") {
            let [hours, minutes, seconds, micros] = self.clock()?;
            Some(sign * (((hours * 60 + minutes) * 60 + seconds) * SECOND + micros))
        } else {
            self.eat(b"Z").then_some(0)
        };
        self.0.is_empty().then_some(Parts { clock, offset, ..parts })
    }

    /// Reads what follows a day: nothing, or else any one character and a time.
    fn after_day(self, kind: Kind, day: [i64; 3], is_by_week: bool) -> Option<Parts> {
        let (parts, mut codes) =
            (Parts { day, is_by_week, ..Parts::default() }, Text::from_bytes(self.0).code_points());
        match codes.next() {
            None => Some(parts),
            Some(_) => Reader(codes.rest().as_bytes()).time(parts).filter(|_| kind == Kind::DateTime),
        }
    }

    fn parts(mut self, kind: Kind) -> Option<Parts> {
        if kind == Kind::Time {
            self.eat(b"T");
            return self.time(Parts::default());
        }
        let year = self.number(b"", 4)?;
        let dash: &[u8] = if self.eat(b"-") { b"-" } else { b"" };
        let Some(week) = self.number(b"W", 2) else {
            let day = [year, self.number(b"", 2)?, self.number(dash, 2)?];
            return self.after_day(kind, day, false);
        };
        // What looks like a weekday may be the separator, or the start of the hour.
        let mut further = self;
        let with_weekday =
            further.number(dash, 1).and_then(|weekday| further.after_day(kind, [year, week, weekday], true));
        with_weekday.or_else(|| self.after_day(kind, [year, week, 1], true))
    }
}

pub fn read(vm: &Vm, kind: Kind, text: &Value) -> Result<Moment> {
    let Some(bytes) = text.downcast::<Str>().map(|text| text.as_bytes()) else {
        raise!(vm, TYPE_ERROR, "fromisoformat: argument must be str");
    };
    vm.charge_bytes(bytes.len())?;
    let Some(Parts { mut day, is_by_week, mut clock, offset }) = Reader(bytes).parts(kind) else {
        raise!(vm, VALUE_ERROR, "Invalid isoformat string: {}", vm.repr(text)?);
    };
    if is_by_week {
        day = civil(from_iso_week(vm, day)?);
    }
    let zone = offset.map(|offset| zone::fixed(vm, &Span::of(vm, offset)?, None)).transpose()?;
    if clock[0] == 24 {
        if kind == Kind::DateTime {
            day = civil(checked_ordinal(vm, day)? + 1);
        }
        if clock[1..] != [0; 3] {
            raise!(vm, VALUE_ERROR, "minute, second, and microsecond must be 0 when hour is 24");
        }
        clock[0] = 0;
    }
    Moment::of(vm, kind, day, clock, zone.as_ref(), 0)
}
