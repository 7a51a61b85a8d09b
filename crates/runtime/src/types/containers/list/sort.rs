//! Sorting values.
//!
//! Keys that are all small integers, all floats or all strings, or tuples that start with such,
//! are first sorted by a 64-bit rank. Only keys of equal rank are then compared in full.

use super::merge_sort::merge_sort;
use crate::sched::housekeeping;
use crate::types::containers::sequence;
use crate::{Buf, CompareOp, Result, Str, Tuple, Value, Vm};

/// Leaves `items` as they were if a key or a comparison fails.
pub(super) fn sort(vm: &Vm, items: &mut Buf<Value>, key: Option<&Value>, reverse: bool) -> Result<()> {
    let mut keys = Buf::new();
    if let Some(key) = key {
        keys.reserve(vm, items.len())?;
        for item in items.iter() {
            vm.tick()?;
            keys.push(vm, vm.call(key, [item])?)?;
        }
    }
    if items.len() < 2 {
        return Ok(());
    }
    let mut sorted = Buf::with_capacity(vm, items.len())?;
    // Reversing before and after keeps equal items in their order.
    if reverse {
        items.reverse();
        keys.reverse();
    }
    let outcome = order(vm, if key.is_some() { &keys } else { items }).and_then(|order| {
        sorted.extend(vm, order.iter().map(|&entry| std::mem::take(&mut items[position(entry)])))?;
        *items = sorted;
        Ok(())
    });
    if reverse {
        items.reverse();
    }
    if key.is_some() {
        // What the keys' finalizers do to the list is a change during the sort.
        drop(keys);
        housekeeping::run_finalizers(vm);
    }
    outcome
}

/// A key's rank in the high half and its position in the low half, so that no two are equal.
type Entry = u128;

fn position(entry: Entry) -> usize {
    entry as usize
}

fn order(vm: &Vm, keys: &[Value]) -> Result<Buf<Entry>> {
    let mut entries = Buf::with_capacity(vm, keys.len())?;
    let in_tuples = keys[0].downcast_exact::<Tuple>().is_some();
    let mut scale = None;
    entries.extend(
        vm,
        keys.iter().enumerate().map_while(|(position, key)| {
            let (found, rank) = rank(if in_tuples { key.downcast_exact::<Tuple>()?.first()? } else { key })?;
            (*scale.get_or_insert(found) == found).then_some(Entry::from(rank) << 64 | position as Entry)
        }),
    )?;
    let by_keys = |left: Entry, right: Entry| is_less(vm, &keys[position(left)], &keys[position(right)]);
    if entries.len() < keys.len() {
        entries.clear();
        entries.extend(vm, (0..keys.len()).map(|position| position as Entry))?;
        merge_sort(vm, &mut entries, by_keys)?;
        return Ok(entries);
    }
    vm.charge(keys.len() * keys.len().ilog2() as usize / 8)?;
    let descents = entries.windows(2).filter(|pair| pair[0] > pair[1]).count();
    if descents <= entries.len() / 64 {
        merge_sort(vm, &mut entries, |left, right| Ok(left < right))?;
    } else {
        entries.sort_unstable();
    }
    if in_tuples || scale == Some(Scale::TextPrefix) {
        for ties in
            entries.chunk_by_mut(|left, right| left >> 64 == right >> 64).filter(|ties| ties.len() > 1)
        {
            merge_sort(vm, ties, by_keys)?;
        }
    }
    Ok(entries)
}

#[derive(Clone, Copy, PartialEq)]
enum Scale {
    Integer,
    Float,
    TextPrefix,
}

/// Of two keys on one scale, the one of lower rank is less.
#[inline]
fn rank(key: &Value) -> Option<(Scale, u64)> {
    const SIGN: u64 = 1 << 63;
    if let Some(number) = key.as_small_int() {
        return Some((Scale::Integer, number as u64 ^ SIGN));
    } else if let Some(text) = key.downcast_exact::<Str>() {
        let mut prefix = [0; 8];
        prefix.iter_mut().zip(text.as_bytes()).for_each(|(slot, byte)| *slot = *byte);
        return Some((Scale::TextPrefix, u64::from_be_bytes(prefix)));
    }
    let number = key
        .as_float()
        .filter(|number| !number.is_nan() && key.is_exactly(&crate::types::numbers::float::FLOAT))?;
    // Adding zero turns -0.0 into 0.0.
    let bits = (number + 0.0).to_bits();
    Some((Scale::Float, if bits & SIGN == 0 { bits | SIGN } else { !bits }))
}

fn is_less(vm: &Vm, left: &Value, right: &Value) -> Result<bool> {
    vm.tick()?;
    if left.downcast_exact::<Tuple>().is_some() && right.downcast_exact::<Tuple>().is_some() {
        return vm.truth(&sequence::compare(vm, CompareOp::Lt, left, right)?);
    }
    vm.holds(CompareOp::Lt, left, right)
}
