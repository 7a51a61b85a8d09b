//! `bisect`.

use vm_runtime::{CompareOp, List, NativeModule, Result, Special, Value, Vm, methods, raise};

pub static MODULE: NativeModule = NativeModule {
    name: "bisect",
    doc: "Binary search in sorted sequences.",
    functions: &[&FUNCTIONS],
    types: &[],
    populate: |vm, namespace| {
        for (alias, name) in [("bisect", "bisect_right"), ("insort", "insort_right")] {
            namespace.set_str(vm, alias, namespace.get_name(vm, &vm.intern(name)?))?;
        }
        Ok(())
    },
};

/// Which side of its equals an item goes on.
#[derive(Clone, Copy)]
enum Side {
    Left,
    Right,
}

struct Search<'a> {
    sequence: &'a Value,
    low: i64,
    high: Option<&'a Value>,
    key: Option<&'a Value>,
    side: Side,
}

impl Search<'_> {
    fn key_of(&self, vm: &Vm, item: Value) -> Result<Value> {
        match self.key {
            Some(key) => vm.call(key, [&item]),
            None => Ok(item),
        }
    }

    fn position(&self, vm: &Vm, wanted: &Value) -> Result<i64> {
        let (sequence, mut low) = (self.sequence, self.low);
        let high = match self.high {
            Some(high) if high.class().has_special(Special::Index) => vm.to_i64(high)?,
            Some(high) => {
                raise!(vm, TYPE_ERROR, "argument should be integer or None, not '{}'", high.type_name())
            }
            None => -1,
        };
        let is_plain = sequence.is_exact_list_or_tuple();
        if low < 0 {
            raise!(vm, VALUE_ERROR, "lo must be non-negative");
        }
        let mut high = if high == -1 { vm.len(sequence)? as i64 } else { high };
        if !is_plain && !sequence.class().has_special(Special::GetItem) {
            raise!(vm, TYPE_ERROR, "'{}' object does not support indexing", sequence.type_name());
        } else if !is_plain && sequence.class().is_builtin() && !sequence.is_sequence() {
            raise!(vm, TYPE_ERROR, "{} is not a sequence", sequence.type_name());
        }
        while low < high {
            let middle = low.midpoint(high);
            let stored = if is_plain { sequence.sequence_item(middle as usize) } else { None };
            let item =
                self.key_of(vm, stored.map_or_else(|| vm.get_item(sequence, &vm.int(middle)?), Ok)?)?;
            let goes_after = match self.side {
                Side::Left => vm.holds(CompareOp::Lt, &item, wanted)?,
                Side::Right => !vm.holds(CompareOp::Lt, wanted, &item)?,
            };
            (low, high) = if goes_after { (middle + 1, high) } else { (low, middle) };
        }
        Ok(low)
    }

    fn insert(&self, vm: &Vm, item: &Value) -> Result<()> {
        let position = self.position(vm, &self.key_of(vm, item.clone())?)?;
        match self.sequence.downcast_exact::<List>() {
            Some(list) => list.insert_at(vm, position, item.clone()),
            None => vm.call_method(self.sequence, "insert", [&vm.int(position)?, item]).map(drop),
        }
    }
}

struct Bisect;

#[methods(FUNCTIONS for "bisect")]
impl Bisect {
    /// Where `x` would go in the sorted `a[lo:hi]`, before any equal items.
    #[signature("(a, x, lo=0, hi=None, *, key=None)")]
    fn bisect_left(
        vm: &Vm,
        a: &Value,
        x: &Value,
        low: i64,
        high: Option<&Value>,
        key: Option<&Value>,
    ) -> Result<i64> {
        Search { sequence: a, low, high, key, side: Side::Left }.position(vm, x)
    }

    /// Where `x` would go in the sorted `a[lo:hi]`, after any equal items.
    #[signature("(a, x, lo=0, hi=None, *, key=None)")]
    fn bisect_right(
        vm: &Vm,
        a: &Value,
        x: &Value,
        low: i64,
        high: Option<&Value>,
        key: Option<&Value>,
    ) -> Result<i64> {
        Search { sequence: a, low, high, key, side: Side::Right }.position(vm, x)
    }

    /// Puts `x` into the sorted `a[lo:hi]`, before any equal items.
    #[signature("(a, x, lo=0, hi=None, *, key=None)")]
    fn insort_left(
        vm: &Vm,
        a: &Value,
        x: &Value,
        low: i64,
        high: Option<&Value>,
        key: Option<&Value>,
    ) -> Result<()> {
        Search { sequence: a, low, high, key, side: Side::Left }.insert(vm, x)
    }

    /// Puts `x` into the sorted `a[lo:hi]`, after any equal items.
    #[signature("(a, x, lo=0, hi=None, *, key=None)")]
    fn insort_right(
        vm: &Vm,
        a: &Value,
        x: &Value,
        low: i64,
        high: Option<&Value>,
        key: Option<&Value>,
    ) -> Result<()> {
        Search { sequence: a, low, high, key, side: Side::Right }.insert(vm, x)
    }
}
