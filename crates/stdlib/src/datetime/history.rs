//! The base of `zoneinfo.ZoneInfo`: a zone that looks its offsets up in a list of changes, and after the last of
//! them in a yearly rule. Times are seconds since 1970.

use std::cell::Cell;

use vm_runtime::{Buf, Payload, Ref, Result, Trace, Value, Vm, builtin_type, error, methods, raise};

use super::gregorian::{DAY, SECOND, ordinal};
use super::moment::Moment;
use super::span::Span;
use super::zone::{TZINFO, Zone, as_datetime, check_own};

builtin_type! {
    /// A zone whose offset has changed over the years.
    CHANGING_ZONE: Zone = "_datetime._changing_zone", base(TZINFO), flags(SUBCLASSABLE), members(METHODS);
    HISTORY: History = "_datetime._history";
}

const EPOCH: i64 = ordinal(1970, 1, 1);

#[derive(Trace)]
pub struct Period {
    pub offset: Ref<Span>,
    /// How much of the offset is daylight saving.
    pub saving: Ref<Span>,
    name: Value,
}

#[derive(Clone, Copy, Default, Trace)]
struct Change {
    instant: i64,
    /// By `fold`, the local time from which it counts.
    walls: [i64; 2],
    period: usize,
}

impl Change {
    fn new(instant: i64, before: &Period, after: &Period, period: usize) -> Self {
        let [before, after] = [before, after].map(|it| instant.saturating_add(seconds(&it.offset)));
        Self { instant, walls: [before.max(after), before.min(after)], period }
    }
}

#[derive(Trace)]
pub struct History {
    /// The first of them comes before every change.
    periods: Buf<Period>,
    changes: Buf<Change>,
    /// For each of a year's two changes: its month, day, weekday, seconds after midnight in UTC, and period.
    rule: Option<[[i64; 5]; 2]>,
    /// What the rule gives around the year that was last asked about.
    recent: Cell<(i64, [Change; 6])>,
    /// Whether the zone's class overrides nothing, so that its methods need not be looked up.
    pub is_standard: bool,
}

impl Payload for History {
    const NAME: &'static str = "_datetime._history";
}

fn seconds(span: &Span) -> i64 {
    span.days * (DAY / SECOND) + span.rest / SECOND
}

fn seconds_of(moment: &Moment) -> i64 {
    moment.wall / SECOND - EPOCH * (DAY / SECOND)
}

impl History {
    fn around(&self, rule: &[[i64; 5]; 2], year: i64) -> [Change; 6] {
        if self.recent.get().0 != year {
            let mut changes = std::array::from_fn::<_, 6, _>(|index| {
                let ([month, day, weekday, delay, period], other) = (rule[index % 2], rule[1 - index % 2][4]);
                // The rule names the first such weekday from that day on. Month 13 is the next year's first.
                let earliest = ordinal(year - 1 + index as i64 / 2 + month / 13, (month - 1) % 12 + 1, day);
                let number =
                    if weekday < 0 { earliest } else { earliest + (weekday - earliest).rem_euclid(7) };
                let (before, after) = (&self.periods[other as usize], &self.periods[period as usize]);
                Change::new((number - EPOCH) * (DAY / SECOND) + delay, before, after, period as usize)
            });
            changes.sort_by_key(|change| change.instant);
            self.recent.set((year, changes));
        }
        self.recent.get().1
    }

    /// The last change before a moment, on the clock that `time_of` reads.
    fn last_change(&self, moment: &Moment, time_of: impl Fn(&Change) -> i64) -> Option<Change> {
        let now = seconds_of(moment);
        let last =
            |changes: &[Change]| changes[..changes.partition_point(|it| time_of(it) <= now)].last().copied();
        match &self.rule {
            Some(rule) if self.changes.last().is_none_or(|last| time_of(last) < now) => {
                last(&self.around(rule, moment.day_fields()[0]))
            }
            _ => last(&self.changes),
        }
    }

    /// The period of a local time. With no date, there is one only in a zone that has never changed.
    pub fn period(&self, vm: &Vm, moment: &Value) -> Result<Option<&Period>> {
        if let Some(moment) = as_datetime(moment) {
            let change = self.last_change(moment, |change| change.walls[usize::from(moment.fold)]);
            return Ok(self.periods.get(change.map_or(0, |change| change.period)));
        } else if !moment.is_none() {
            raise!(vm, TYPE_ERROR, "argument must be a datetime or None, not {}", moment.type_name());
        }
        let is_fixed = self.rule.is_none() && self.changes.iter().all(|change| change.period == 0);
        Ok(self.periods.first().filter(|_| is_fixed))
    }
}

fn history(vm: &Vm, zone: &Zone) -> Result<Ref<History>> {
    zone.history.get_as().ok_or_else(|| error!(vm, VALUE_ERROR, "the zone has not been loaded"))
}

fn malformed(vm: &Vm) -> vm_runtime::Error {
    error!(vm, VALUE_ERROR, "Invalid TZif file: its periods and changes do not agree")
}

/// Rows of `N` numbers, of which the last is the position of a period.
fn rows<const N: usize>(vm: &Vm, given: &Value, periods: usize) -> Result<Buf<[i64; N]>> {
    let row = |row: Result<Value>| {
        let numbers = Buf::try_collect(vm, vm.iterate(&row?)?.map(|it| vm.to_i64(&it?)))?;
        let row = <[i64; N]>::try_from(&numbers[..]).ok();
        row.filter(|row| (row[N - 1] as usize) < periods).ok_or_else(|| malformed(vm))
    };
    Buf::try_collect(vm, vm.iterate(given)?.map(row))
}

struct Methods;

#[methods(METHODS for CHANGING_ZONE)]
impl Methods {
    /// Takes the periods, each change's instant and period, and the two rows of a rule or none.
    fn _load_(
        this: &Zone,
        vm: &Vm,
        periods: &Value,
        changes: &Value,
        rule: &Value,
        is_standard: bool,
    ) -> Result<()> {
        let period = |period: Result<Value>| {
            let parts = vm.collect(&period?)?;
            let [offset, saving, name] = &parts[..] else { return Err(malformed(vm)) };
            let (offset, saving) = offset.downcast().zip(saving.downcast()).ok_or_else(|| malformed(vm))?;
            Ok(Period { offset: Ref::clone(offset), saving: Ref::clone(saving), name: name.clone() })
        };
        let periods = Buf::try_collect(vm, vm.iterate(periods)?.map(period))?;
        let mut before = 0;
        let changes = rows::<2>(vm, changes, periods.len())?.into_iter().map(|[instant, period]| {
            let period = period as usize;
            Change::new(instant, &periods[std::mem::replace(&mut before, period)], &periods[period], period)
        });
        let changes = Buf::collect(vm, changes)?;
        let rule = <[[i64; 5]; 2]>::try_from(&rows(vm, rule, periods.len())?[..]).ok();
        if periods.is_empty() || rule.iter().flatten().flatten().any(|&number| i32::try_from(number).is_err())
        {
            return Err(malformed(vm));
        }
        this.history.set(
            vm.alloc(&HISTORY, History { periods, changes, rule, recent: Cell::default(), is_standard })?,
        );
        Ok(())
    }

    /// How far ahead of UTC a local time is.
    fn utcoffset(this: &Zone, vm: &Vm, moment: &Value) -> Result<Option<Ref<Span>>> {
        Ok(history(vm, this)?.period(vm, moment)?.map(|period| period.offset.clone()))
    }

    /// How much of the offset is daylight saving.
    fn dst(this: &Zone, vm: &Vm, moment: &Value) -> Result<Option<Ref<Span>>> {
        Ok(history(vm, this)?.period(vm, moment)?.map(|period| period.saving.clone()))
    }

    /// What the zone is called at a local time.
    fn tzname(this: &Zone, vm: &Vm, moment: &Value) -> Result<Option<Value>> {
        Ok(history(vm, this)?.period(vm, moment)?.map(|period| period.name.clone()))
    }

    /// The local time for fields that are in UTC.
    fn fromutc(this: &Ref<Zone>, vm: &Vm, given: &Value) -> Result<Value> {
        let (moment, history) = (check_own(vm, this.as_value(), given)?, history(vm, this)?);
        let change = history.last_change(moment, |change| change.instant);
        let offset = seconds(&history.periods[change.map_or(0, |change| change.period)].offset);
        let local = Moment::at(vm, moment.kind, moment.wall.saturating_add(offset.saturating_mul(SECOND)))?;
        let is_repeated = change.is_some_and(|change| seconds_of(&local) < change.walls[0]);
        local.zoned(&moment.zone, is_repeated).instance(vm, given.class().as_value())
    }
}
