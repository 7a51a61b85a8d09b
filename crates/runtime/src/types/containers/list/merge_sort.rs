//! A stable merge sort that exploits existing order and spends few comparisons.
//!
//! No index depends on the comparisons being consistent, so any order gives a permutation.

use std::ops::Range;

use smallvec::SmallVec;

use crate::{Buf, Result, Vm};

/// Shorter runs are lengthened by insertion.
const MAX_INSERTION: usize = 64;
/// After this many items in a row from one side, a merge searches for the end of the streak.
const LONG_STREAK: usize = 7;

/// If `is_less` fails, `items` holds nothing of use.
pub(super) fn merge_sort<T: Copy>(
    vm: &Vm,
    items: &mut [T],
    mut is_less: impl FnMut(T, T) -> Result<bool>,
) -> Result<()> {
    let len = items.len();
    // A length that divides the whole into a power of two of runs, or slightly fewer.
    let shortest = len.div_ceil(1 << (len / MAX_INSERTION * 2).checked_ilog2().unwrap_or(0));
    let mut scratch = Buf::new();
    // The start of each run that awaits merging, and the depth of its boundary with the next.
    let mut pending = SmallVec::<[(usize, u32); 16]>::new();
    let mut run = 0..make_run(items, shortest, &mut is_less)?;
    loop {
        let next = run.end..run.end + make_run(&mut items[run.end..], shortest, &mut is_less)?;
        let depth = if next.is_empty() { 0 } else { boundary_depth(&run, &next, len) };
        while let Some(&(start, _)) = pending.last().filter(|(_, earlier)| *earlier >= depth) {
            pending.pop();
            merge(vm, &mut items[start..run.end], run.start - start, &mut scratch, &mut is_less)?;
            run.start = start;
        }
        if next.is_empty() {
            return Ok(());
        }
        pending.push((run.start, depth));
        run = next;
    }
}

/// Munro and Wild's rule: how often the whole is halved before a cut separates the runs' middles.
fn boundary_depth(left: &Range<usize>, right: &Range<usize>, len: usize) -> u32 {
    let middle = |run: &Range<usize>| ((((run.start + run.end) as u128) << 63) / len as u128) as u64;
    (middle(left) ^ middle(right)).leading_zeros() + 1
}

/// Sorts a prefix that is at least `shortest` long, or all of `items`, and gives its length.
fn make_run<T: Copy>(
    items: &mut [T],
    shortest: usize,
    is_less: &mut impl FnMut(T, T) -> Result<bool>,
) -> Result<usize> {
    let mut len = rise_end(items, 1, is_less)?;
    // A run that has not really risen may be the start of a fall.
    if len < items.len() && (len == 1 || !is_less(items[0], items[len - 1])?) {
        len = reverse_fall(items, len, is_less)?;
        len = rise_end(items, len, is_less)?;
    }
    while len < shortest.min(items.len()) {
        let item = items[len];
        let place = bisect(items, 0..len, |other| Ok(!is_less(item, other)?))?;
        items.copy_within(place..len, place + 1);
        items[place] = item;
        len += 1;
    }
    Ok(len)
}

/// The first position from `start` on whose item is less than the one before it.
fn rise_end<T: Copy>(
    items: &[T],
    start: usize,
    is_less: &mut impl FnMut(T, T) -> Result<bool>,
) -> Result<usize> {
    for position in start..items.len() {
        if is_less(items[position], items[position - 1])? {
            return Ok(position);
        }
    }
    Ok(items.len())
}

/// Turns around the falling prefix whose first drop is at `first_drop`, and gives its length.
fn reverse_fall<T: Copy>(
    items: &mut [T],
    first_drop: usize,
    is_less: &mut impl FnMut(T, T) -> Result<bool>,
) -> Result<usize> {
    // Each stretch of equal items is reversed twice, and so keeps its order.
    items[..first_drop].reverse();
    let mut level = first_drop..first_drop + 1;
    while let Some(&item) = items.get(level.end) {
        if is_less(item, items[level.end - 1])? {
            items[level.clone()].reverse();
            level.start = level.end;
        } else if is_less(items[level.end - 1], item)? {
            break;
        }
        level.end += 1;
    }
    items[level.clone()].reverse();
    items[..level.end].reverse();
    Ok(level.end)
}

/// The first position in `range` whose item `precedes` refuses.
fn bisect<T: Copy>(
    items: &[T],
    mut range: Range<usize>,
    mut precedes: impl FnMut(T) -> Result<bool>,
) -> Result<usize> {
    while !range.is_empty() {
        let middle = range.start.midpoint(range.end);
        if precedes(items[middle])? {
            range.start = middle + 1;
        } else {
            range.end = middle;
        }
    }
    Ok(range.start)
}

/// Like `bisect` over all the items, but quick when the answer is near the front.
fn gallop<T: Copy>(items: &[T], mut precedes: impl FnMut(T) -> Result<bool>) -> Result<usize> {
    let (mut known, mut probe) = (0, 0);
    while probe < items.len() && precedes(items[probe])? {
        (known, probe) = (probe + 1, probe * 2 + 1);
    }
    bisect(items, known..probe.min(items.len()), precedes)
}

/// Merges the sorted runs on either side of `middle`.
fn merge<T: Copy>(
    vm: &Vm,
    items: &mut [T],
    middle: usize,
    scratch: &mut Buf<T>,
    is_less: &mut impl FnMut(T, T) -> Result<bool>,
) -> Result<()> {
    let settled = gallop(&items[..middle], |item| Ok(!is_less(items[middle], item)?))?;
    scratch.clear();
    scratch.extend_from_slice(vm, &items[settled..middle])?;
    // The gap before `right` is always as long as `left`.
    let (mut left, mut right) = (&scratch[..], middle);
    let (mut streak, mut right_leads) = (0, false);
    while let (Some(&first), Some(&second)) = (left.first(), items.get(right)) {
        let target = right - left.len();
        let takes_right = is_less(second, first)?;
        streak = if takes_right == right_leads { streak + 1 } else { 1 };
        right_leads = takes_right;
        if streak < LONG_STREAK {
            items[target] = if takes_right { second } else { first };
            right += usize::from(takes_right);
            left = &left[usize::from(!takes_right)..];
        } else if takes_right {
            let count = 1 + gallop(&items[right + 1..], |item| is_less(item, first))?;
            items.copy_within(right..right + count, target);
            right += count;
        } else {
            let count = 1 + gallop(&left[1..], |item| Ok(!is_less(second, item)?))?;
            items[target..target + count].copy_from_slice(&left[..count]);
            left = &left[count..];
        }
    }
    items[right - left.len()..right].copy_from_slice(left);
    Ok(())
}
