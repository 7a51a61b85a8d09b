//! The Gregorian calendar, extended backwards. The first day of year 1 has the number 1.

use vm_runtime::{Result, Vm, methods, raise};

// In microseconds.
pub const SECOND: i64 = 1_000_000;
pub const DAY: i64 = 86_400 * SECOND;
pub const LAST_DAY: i64 = 3_652_059;

pub const fn ordinal(year: i64, month: i64, day: i64) -> i64 {
    // Years that start in March have their leap day last, and 153 days in every five months.
    let year = if month < 3 { year - 1 } else { year };
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    year * 365 + leap_days + (153 * (month + 9).rem_euclid(12) + 2) / 5 + day - 306
}

/// The inverse of `ordinal`.
pub fn civil(number: i64) -> [i64; 3] {
    let quarters = 4 * number + 1223;
    let in_century = quarters.rem_euclid(146_097) | 3;
    let fifths = in_century % 1461 / 4 * 5 + 2;
    let (month, year) = (fifths / 153, quarters.div_euclid(146_097) * 100 + in_century / 1461);
    [year + i64::from(month > 9), (month + 2) % 12 + 1, fifths % 153 / 5 + 1]
}

pub fn checked_ordinal(vm: &Vm, [year, month, day]: [i64; 3]) -> Result<i64> {
    if !(1..=9999).contains(&year) {
        raise!(vm, VALUE_ERROR, "year must be in 1..9999, not {year}");
    } else if !(1..=12).contains(&month) {
        raise!(vm, VALUE_ERROR, "month must be in 1..12, not {month}");
    } else if !(1..=28).contains(&day) {
        let last = ordinal(year + month / 12, month % 12 + 1, 0) - ordinal(year, month, 0);
        if !(1..=last).contains(&day) {
            raise!(vm, VALUE_ERROR, "day {day} must be in range 1..{last} for month {month} in year {year}");
        }
    }
    Ok(ordinal(year, month, day))
}

/// From 0 for Monday.
pub fn weekday(number: i64) -> i64 {
    (number - 1).rem_euclid(7)
}

/// Where the year's first ISO week starts.
fn first_monday(year: i64) -> i64 {
    ordinal(year, 1, 4) - weekday(ordinal(year, 1, 4))
}

/// The ISO year, week and weekday. A week belongs to the year of its Thursday.
pub fn to_iso_week(number: i64) -> [i64; 3] {
    let [year, ..] = civil(number - weekday(number) + 3);
    [year, (number - first_monday(year)) / 7 + 1, weekday(number) + 1]
}

pub fn from_iso_week(vm: &Vm, [year, week, day]: [i64; 3]) -> Result<i64> {
    checked_ordinal(vm, [year, 1, 1])?;
    if !(1..=(first_monday(year + 1) - first_monday(year)) / 7).contains(&week) {
        raise!(vm, VALUE_ERROR, "Invalid week: {week}");
    } else if !(1..=7).contains(&day) {
        raise!(vm, VALUE_ERROR, "Invalid weekday: {day} (range is [1, 7])");
    }
    checked_ordinal(vm, civil(first_monday(year) + 7 * week + day - 8))
}

struct Functions;

#[methods(FUNCTIONS for "_datetime")]
impl Functions {
    /// The number of a day, which may lie outside its month.
    fn _ordinal(year: i64, month: i64, day: i64) -> i64 {
        let [year, month, day] = [year, month, day].map(|it| i64::from(it as i32));
        ordinal(year, month, day)
    }

    /// The year, month and day that have a number.
    fn _civil(number: i64) -> (i64, i64, i64) {
        civil((number as i32).into()).into()
    }
}
