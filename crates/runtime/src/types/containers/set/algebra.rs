//! Operations between a set and an iterable.
//!
//! Which operand is walked, and when a table is rebuilt, decide the order of the result.

use super::{FROZENSET, SET, Set};
use crate::protocol::compare::hash_as;
use crate::{Builtin, CompareOp, Dict, Ref, Result, Value, Vm};

impl Set {
    /// An empty `SET` or `FROZENSET`.
    pub fn new(vm: &Vm, class: &'static Builtin) -> Result<Ref<Self>> {
        vm.alloc_with(class, Self::default)
    }

    pub fn from_iterable(vm: &Vm, class: &'static Builtin, iterable: &Value) -> Result<Ref<Self>> {
        let set = Self::new(vm, class)?;
        set.update(vm, iterable).map(|()| set)
    }

    #[inline]
    fn hash_member(vm: &Vm, value: &Value) -> Result<i64> {
        hash_as(vm, value, "a set element")
    }

    /// The hash to look `value` up by. A `set` stands for the `frozenset` that equals it.
    #[inline]
    pub(super) fn lookup_hash(vm: &Vm, value: &Value) -> Result<i64> {
        Self::hash_member(vm, value).or_else(|error| match value.downcast::<Self>() {
            Some(set) if value.is_a(&SET) && error.matches(&crate::exceptions::TYPE_ERROR) => {
                set.content_hash(vm)
            }
            _ => Err(error),
        })
    }

    /// Independent of order, with the constants that give CPython's values.
    pub(super) fn content_hash(&self, vm: &Vm) -> Result<i64> {
        vm.charge(self.slot_count() / 4)?;
        let scrambled = |hash: u64| (hash ^ hash << 16 ^ 89_869_747).wrapping_mul(3_644_798_167);
        let seed = (self.len() as u64 + 1).wrapping_mul(1_927_868_237);
        let mixed = self.entries().fold(seed, |mixed, (_, hash)| mixed ^ scrambled(hash as u64));
        Ok(match (mixed ^ mixed >> 11 ^ mixed >> 25).wrapping_mul(69_069).wrapping_add(907_133_923) as i64 {
            -1 => 590_923_713,
            hash => hash,
        })
    }

    #[inline]
    pub fn add(&self, vm: &Vm, value: &Value) -> Result<()> {
        self.add_hashed(vm, value, Self::hash_member(vm, value)?)
    }

    /// `value in self`.
    #[inline]
    pub fn contains(&self, vm: &Vm, value: &Value) -> Result<bool> {
        self.contains_hashed(vm, value, Self::lookup_hash(vm, value)?)
    }

    pub fn update(&self, vm: &Vm, iterable: &Value) -> Result<()> {
        if let Some(other) = iterable.downcast::<Self>() {
            return self.merge(vm, other);
        } else if let Some(dict) = iterable.downcast_exact::<Dict>() {
            self.expect(vm, dict.len())?;
        } else {
            let mut items = vm.iterate(iterable)?;
            while let Some(item) = items.next_declined(|item| self.add_quickly(vm, item))? {
                self.add(vm, &item)?;
            }
            return Ok(());
        }
        all(vm, iterable, |value, hash| self.add_hashed(vm, value, hash).map(|()| true)).map(drop)
    }

    /// Takes out whatever `iterable` yields.
    pub fn subtract(&self, vm: &Vm, iterable: &Value) -> Result<()> {
        let doomed = match iterable.downcast::<Self>() {
            Some(other) if std::ptr::eq(self, &raw const **other) => {
                self.empty_out();
                return Ok(());
            }
            Some(other) if other.len() / 8 > self.len() => self.common_as(vm, &SET, iterable)?.into(),
            _ => iterable.clone(),
        };
        all(vm, &doomed, |value, hash| self.discard_hashed(vm, value, hash).map(|_| true))?;
        self.tidy(vm)
    }

    /// Takes out what `iterable` also has, and adds the rest of it.
    pub fn toggle(&self, vm: &Vm, iterable: &Value) -> Result<()> {
        let distinct = match iterable.downcast::<Self>() {
            Some(other) if std::ptr::eq(self, &raw const **other) => {
                self.empty_out();
                return Ok(());
            }
            None if iterable.downcast_exact::<Dict>().is_none() => {
                Self::from_iterable(vm, &SET, iterable)?.into()
            }
            _ => iterable.clone(),
        };
        let toggle_one = |value: &Value, hash| {
            if !self.discard_hashed(vm, value, hash)? {
                self.add_hashed(vm, value, hash)?;
            }
            Ok(true)
        };
        all(vm, &distinct, toggle_one).map(drop)
    }

    fn common_as(&self, vm: &Vm, class: &'static Builtin, iterable: &Value) -> Result<Ref<Self>> {
        let result = Self::new(vm, class)?;
        match iterable.downcast::<Self>() {
            Some(other) if std::ptr::eq(self, &raw const **other) => result.merge(vm, self)?,
            Some(other) if other.len() > self.len() => result.add_where(vm, self, true, other)?,
            Some(other) => result.add_where(vm, other, true, self)?,
            None => {
                for value in vm.iterate(iterable)? {
                    let value = value?;
                    let hash = vm.hash(&value)?;
                    if self.contains_hashed(vm, &value, hash)? {
                        result.add_hashed(vm, &value, hash)?;
                        if result.len() >= self.len() {
                            break;
                        }
                    }
                }
            }
        }
        Ok(result)
    }

    /// Fills a new set with the members of `source` whose presence in `filter` is as wanted.
    fn add_where(&self, vm: &Vm, source: &Self, wanted: bool, filter: &Self) -> Result<()> {
        vm.charge(source.slot_count() / 2)?;
        let mut position = self.add_by_identity(vm, source, wanted, filter)?;
        while let Some((member, hash)) = source.next_entry(&mut position) {
            if filter.contains_hashed(vm, &member, hash)? == wanted {
                self.add_hashed(vm, &member, hash)?;
            }
        }
        Ok(())
    }

    /// Whether membership is `answer` for everything that `iterable` yields.
    #[inline(always)]
    pub(super) fn answers_all(&self, vm: &Vm, iterable: &Value, answer: bool) -> Result<bool> {
        if let Some(other) = iterable.downcast::<Self>() {
            vm.charge(1 + other.slot_count() / 2)?;
            if let Some(holds) = self.answers_by_identity(other, answer) {
                return Ok(holds);
            }
        }
        self.asks_all(vm, iterable, answer)
    }

    #[inline(never)]
    fn asks_all(&self, vm: &Vm, iterable: &Value, answer: bool) -> Result<bool> {
        all(vm, iterable, |value, hash| Ok(self.contains_hashed(vm, value, hash)? == answer))
    }

    #[inline(always)]
    pub(crate) fn compare(vm: &Vm, op: CompareOp, left: &Ref<Self>, right: &Ref<Self>) -> Result<bool> {
        let (part, whole) =
            if matches!(op, CompareOp::Gt | CompareOp::Ge) { (right, left) } else { (left, right) };
        let negated = op == CompareOp::Ne;
        let sizes_fit = op.holds(Some(left.len().cmp(&right.len()))) != negated;
        Ok((sizes_fit && whole.answers_all(vm, part.as_value(), true)?) != negated)
    }
}

impl Ref<Set> {
    /// Results are plain sets or frozensets, even for a subclass.
    pub(super) fn plain_class(&self) -> &'static Builtin {
        if self.as_value().is_a(&SET) { &SET } else { &FROZENSET }
    }

    pub(super) fn duplicate(&self, vm: &Vm) -> Result<Self> {
        Set::from_iterable(vm, self.plain_class(), self.as_value())
    }

    /// The intersection.
    pub fn common(&self, vm: &Vm, iterable: &Value) -> Result<Self> {
        self.common_as(vm, self.plain_class(), iterable)
    }

    /// The difference.
    pub(super) fn without(&self, vm: &Vm, iterable: &Value) -> Result<Self> {
        let result = Set::new(vm, self.plain_class())?;
        let is_large = |len: usize| len >= self.len() / 4;
        if let Some(other) = iterable.downcast::<Set>().filter(|other| is_large(other.len())) {
            result.add_where(vm, self, false, other)?;
        } else if let Some(dict) = iterable.downcast_exact::<Dict>().filter(|dict| is_large(dict.len())) {
            all(vm, self.as_value(), |member, hash| match dict.get_hashed(vm, member, hash)? {
                Some(_) => Ok(true),
                None => result.add_hashed(vm, member, hash).map(|()| true),
            })?;
        } else {
            result.merge(vm, self)?;
            result.subtract(vm, iterable)?;
        }
        Ok(result)
    }
}

/// Shows `accept` each item and its hash until it refuses one. Sets and dicts know the hashes already.
#[inline]
fn all(vm: &Vm, iterable: &Value, mut accept: impl FnMut(&Value, i64) -> Result<bool>) -> Result<bool> {
    if let Some(set) = iterable.downcast::<Set>() {
        vm.charge(1 + set.slot_count() / 2)?;
        for (member, hash) in set.entries() {
            if !accept(&member, hash)? {
                return Ok(false);
            }
        }
        return Ok(true);
    }
    let (mut keys, mut items);
    let entries: &mut dyn Iterator<Item = Result<(Value, i64)>> =
        if let Some(dict) = iterable.downcast_exact::<Dict>() {
            keys = dict.entries().map(|(key, hash, _)| Ok((key, hash)));
            &mut keys
        } else {
            items = vm
                .iterate(iterable)?
                .map(|item| item.and_then(|item| Set::hash_member(vm, &item).map(|hash| (item, hash))));
            &mut items
        };
    for entry in entries {
        let (value, hash) = entry?;
        vm.charge(1)?;
        if !accept(&value, hash)? {
            return Ok(false);
        }
    }
    Ok(true)
}

pub(super) fn compare(vm: &Vm, op: CompareOp, this: &Value, other: &Value) -> Result<Value> {
    match this.downcast::<Set>().zip(other.downcast::<Set>()) {
        Some((left, right)) => Set::compare(vm, op, left, right).map(Into::into),
        None => Ok(Value::NOT_IMPLEMENTED),
    }
}
