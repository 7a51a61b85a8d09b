//! A dict's storage: entries in insertion order, and an index of them once there are enough.

mod filling;
mod order;

use std::cell::RefCell;

use smallvec::SmallVec;

use super::DICT;
use super::index::Index;
use crate::heap::Stamped;
use crate::protocol::compare::hash_as;
use crate::{Buf, CompareOp, Payload, Ref, Result, Str, Tag, Trace, Tuple, Value, Vm};

/// Up to this many entries are searched one by one.
const MAX_UNINDEXED: usize = 8;
/// How many keys ahead an iterator asks the processor to fetch.
const PREFETCHED: usize = 6;
/// That of a deleted entry, which searches then pass over. No value has it.
const NO_HASH: i64 = -1;

#[derive(Clone, Trace)]
pub(crate) struct Entry {
    hash: i64,
    /// `None` once deleted.
    pub key: Option<Value>,
    pub value: Value,
}

#[derive(Default, Trace)]
pub(crate) struct Table {
    /// Its stamp names the present set of keys, for the caches of globals.
    pub entries: Stamped<Entry>,
    index: Index,
    /// How many slots of the index have been used. Here it takes no padding, which makes a dict a size smaller.
    taken: u32,
    len: u32,
    /// Where the live entries start, so that a dict used as a queue never walks over the deleted ones.
    first: u32,
    /// Changes whenever a key comes or goes.
    generation: u32,
}

/// No borrow of the table is held while script code runs, so a key's `__eq__` may change the dict.
#[derive(Default, Trace)]
pub struct Dict {
    pub(crate) table: RefCell<Table>,
}

impl Payload for Dict {
    const NAME: &'static str = "dict";
    const TAG: Tag<Self> = Tag::DICT;
}

impl Table {
    /// What `visit` first gives for an entry with this hash and its position. The entry may have been deleted.
    #[inline(always)]
    fn search<'a, R>(&'a self, hash: i64, mut visit: impl FnMut(usize, &'a Entry) -> Option<R>) -> Option<R> {
        if !self.index.exists() {
            return self
                .entries
                .iter()
                .enumerate()
                .filter(|(_, entry)| entry.hash == hash)
                .find_map(|(at, entry)| visit(at, entry));
        }
        self.index.find(
            hash,
            #[inline(always)]
            |at| visit(at, self.entries.get(at).filter(|entry| entry.hash == hash)?),
        )
    }

    /// The first live entry with this hash whose key `accept` takes.
    #[inline(always)]
    fn probe(&self, hash: i64, mut accept: impl FnMut(usize, &Value) -> bool) -> Option<usize> {
        self.search(
            hash,
            #[inline(always)]
            |position, entry| accept(position, entry.key.as_ref()?).then_some(position),
        )
    }

    /// The key's entry and its position, or that it has none, unless the first key with its hash needs a closer look.
    #[inline(always)]
    fn glance(&self, key: &Value, hash: i64) -> Option<Option<(usize, &Entry)>> {
        let Some((position, entry)) = self.search(hash, |position, entry| Some((position, entry))) else {
            return Some(None);
        };
        let other = entry.key.as_ref()?;
        (other.is(key) || other.is_same_text(key)).then_some(Some((position, entry)))
    }

    /// Drops deleted entries, and makes an index for `capacity` live ones, which start at `gap`.
    #[inline(never)]
    fn rebuild(&mut self, vm: &Vm, capacity: usize, gap: usize) -> Result<()> {
        let index =
            if capacity > MAX_UNINDEXED { Index::with_capacity(vm, capacity)? } else { Index::default() };
        let more = capacity.saturating_sub(self.entries.len());
        self.entries.reserve(vm, more)?;
        if self.entries.len() != self.len as usize {
            self.entries.retain(|entry| entry.key.is_some());
            if gap == 0 {
                self.entries.trim(vm);
            }
        }
        if gap > 0 {
            // There is room, so it cannot fail.
            _ = self.entries.resize(
                vm,
                self.len as usize + gap,
                Entry { hash: NO_HASH, key: None, value: Value::NONE },
            );
            self.entries.rotate_right(gap);
        }
        (self.index, self.taken, self.first) = (index, self.len, gap as u32);
        if self.index.exists() {
            self.entries
                .iter()
                .enumerate()
                .skip(gap)
                .for_each(|(position, entry)| _ = self.index.insert(entry.hash, position));
        }
        Ok(())
    }

    #[inline(always)]
    fn append(&mut self, vm: &Vm, entry: Entry) -> Result<()> {
        let (len, used) = (self.len as usize, self.entries.len());
        let is_full = match self.index.exists() {
            true => {
                !self.index.has_room_for(used, self.taken)
                    || used == self.entries.capacity() && len < used / 2
            }
            false => used == MAX_UNINDEXED,
        };
        if is_full {
            // Leaving the small form for an index that is soon full again would rebuild twice.
            self.rebuild(
                vm,
                (len + len / 4 + 1).max(if len >= MAX_UNINDEXED { 2 * MAX_UNINDEXED } else { 0 }),
                0,
            )?;
        } else if self.entries.capacity() == 0 {
            *self.entries = Buf::with_capacity(vm, MAX_UNINDEXED / 2)?;
        }
        let (hash, position) = (entry.hash, self.entries.len());
        self.entries.push(vm, entry)?;
        if self.index.exists() {
            self.taken += u32::from(self.index.insert(hash, position));
        }
        self.len += 1;
        Ok(())
    }

    fn take(&mut self, position: usize) -> Option<(Value, Value)> {
        let entry = self.entries.get_mut(position)?;
        let pair = (entry.key.take()?, std::mem::take(&mut entry.value));
        self.index.relocate(std::mem::replace(&mut entry.hash, NO_HASH), position, None);
        self.len -= 1;
        self.skip_deleted();
        Some(pair)
    }

    fn skip_deleted(&mut self) {
        while self.entries.get(self.first as usize).is_some_and(|entry| entry.key.is_none()) {
            self.first += 1;
        }
    }
}

impl Dict {
    #[inline]
    pub fn new(vm: &Vm) -> Result<Ref<Self>> {
        vm.alloc_with(&DICT, Self::default)
    }

    /// Makes room for that many more entries.
    pub fn reserve(&self, vm: &Vm, additional: usize) -> Result<()> {
        let capacity = self.len().saturating_add(additional);
        self.reshape().rebuild(vm, capacity, 0)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.table.borrow().len as usize
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Changes whenever a key comes or goes.
    #[inline]
    pub fn generation(&self) -> u32 {
        self.table.borrow().generation
    }

    /// Borrows the table in order to add or remove keys.
    #[inline]
    fn reshape(&self) -> std::cell::RefMut<'_, Table> {
        let mut table = self.table.borrow_mut();
        table.generation = table.generation.wrapping_add(1);
        table
    }

    /// The position of `key`'s entry.
    #[inline(always)]
    fn find(&self, vm: &Vm, key: &Value, hash: i64) -> Result<Option<usize>> {
        let glance = self.table.borrow().glance(key, hash).map(|found| found.map(|(position, _)| position));
        glance.map_or_else(|| self.find_equal(vm, key, hash), Ok)
    }

    #[inline(never)]
    fn find_equal(&self, vm: &Vm, key: &Value, hash: i64) -> Result<Option<usize>> {
        let mut unclear = None;
        let found = self.table.borrow().probe(hash, |_, other| {
            other.plain_equality(key).unwrap_or_else(|| {
                unclear = Some(other.clone());
                true
            })
        });
        let Some(other) = unclear else { return Ok(found) };
        // The first key with the hash is nearly always the one.
        let generation = self.generation();
        vm.charge(1)?;
        let is_equal = vm.holds(CompareOp::Eq, &other, key)?;
        match self.generation() == generation {
            true if is_equal => Ok(found),
            true => self.find_by_calls(vm, key, hash, Some(&other), 2),
            false if is_equal && let Some(position) = self.position_of(&other, hash) => Ok(Some(position)),
            false => self.find_by_calls(vm, key, hash, None, 1),
        }
    }

    /// The position of this very key.
    fn position_of(&self, key: &Value, hash: i64) -> Option<usize> {
        self.table.borrow().probe(hash, |_, present| present.is(key))
    }

    /// Asks all but the key that is known to differ. Looks again if an `__eq__` changed the keys, but only so often:
    /// it may change them every time.
    #[inline(never)]
    fn find_by_calls(
        &self,
        vm: &Vm,
        key: &Value,
        hash: i64,
        unlike: Option<&Value>,
        looks: u8,
    ) -> Result<Option<usize>> {
        for _ in 0..looks {
            let generation = self.generation();
            let mut candidates = SmallVec::<[(usize, Value); 2]>::new();
            self.table.borrow().probe(hash, |position, other| {
                candidates.extend(unlike.is_none_or(|it| !it.is(other)).then(|| (position, other.clone())));
                false
            });
            vm.charge(candidates.len())?;
            for (position, other) in &candidates {
                let present_position = || match self.generation() == generation {
                    true => Some(*position),
                    false => self.position_of(other, hash),
                };
                if present_position().is_some()
                    && vm.equal(other, key)?
                    && let Some(position) = present_position()
                {
                    return Ok(Some(position));
                }
            }
            if self.generation() == generation {
                break;
            }
        }
        Ok(None)
    }

    /// The position of a string key's entry. Keys of other types are never asked.
    #[inline]
    pub(crate) fn position_of_name(&self, vm: &Vm, name: &Ref<Str>) -> Option<usize> {
        self.table.borrow().probe(name.hash(vm), |_, key| {
            key.is(name.as_value())
                || key.downcast::<Str>().is_some_and(|key| key.as_bytes() == name.as_bytes())
        })
    }

    #[inline(always)]
    fn value_at(&self, position: usize) -> Value {
        self.table.borrow().entries[position].value.clone()
    }

    #[inline(always)]
    pub fn get(&self, vm: &Vm, key: &Value) -> Result<Option<Value>> {
        self.get_hashed(vm, key, Self::hash_key(vm, key)?)
    }

    #[inline(always)]
    pub fn hash_key(vm: &Vm, key: &Value) -> Result<i64> {
        hash_as(vm, key, "a dict key")
    }

    #[inline(always)]
    pub fn get_hashed(&self, vm: &Vm, key: &Value, hash: i64) -> Result<Option<Value>> {
        let glance =
            self.table.borrow().glance(key, hash).map(|found| found.map(|(_, entry)| entry.value.clone()));
        match glance {
            Some(found) => Ok(found),
            None => Ok(self.find_equal(vm, key, hash)?.map(|position| self.value_at(position))),
        }
    }

    /// What `inspect` makes of the key's position and value, or of its absence, unless finding it needs a closer look.
    #[inline(always)]
    pub(crate) fn with_evident<R>(
        &self,
        key: &Value,
        hash: i64,
        inspect: impl FnOnce(Option<(usize, &Value)>) -> R,
    ) -> Option<R> {
        Some(inspect(
            self.table.borrow().glance(key, hash)?.map(|(position, entry)| (position, &entry.value)),
        ))
    }

    /// The value at a position, if this very key is there.
    #[inline(always)]
    pub(crate) fn get_at(&self, position: usize, key: &Value) -> Option<Value> {
        let table = self.table.try_borrow().ok()?;
        let entry = table.entries.get(position)?;
        entry.key.as_ref()?.is(key).then(|| entry.value.clone())
    }

    /// Looks a string up without running script code, as namespaces do.
    #[inline]
    pub fn get_name(&self, vm: &Vm, name: &Ref<Str>) -> Option<Value> {
        self.position_of_name(vm, name).map(|position| self.value_at(position))
    }

    /// Binds or, given `None`, unbinds a string without running script code. Gives what it was bound to.
    pub(crate) fn replace_name(
        &self,
        vm: &Vm,
        name: &Ref<Str>,
        value: Option<Value>,
    ) -> Result<Option<Value>> {
        Ok(match (self.position_of_name(vm, name), value) {
            (Some(position), Some(value)) => Some(std::mem::replace(
                &mut self.table.borrow_mut().entries.in_place()[position].value,
                value,
            )),
            (Some(position), None) => self.reshape().take(position).map(|(_, value)| value),
            (None, Some(value)) => {
                self.reshape()
                    .append(vm, Entry { hash: name.hash(vm), key: Some(name.to_value()), value })?;
                None
            }
            (None, None) => None,
        })
    }

    /// Looks a key up, if that plainly needs no script code to run.
    pub(crate) fn get_plainly(&self, vm: &Vm, key: &Value) -> Option<Value> {
        let hash = match key.downcast_exact::<Tuple>() {
            Some(tuple) => tuple.known_hash()?,
            None => (key.raw().is_int() || key.exact_str().is_some()).then(|| vm.hash(key).ok())??,
        };
        let position =
            self.table.borrow().probe(hash, |_, other| other.plain_equality(key) != Some(false))?;
        let (other, _, value) = self.entry_at(position)?;
        other.plain_equality(key).map(|_| value)
    }

    #[inline(always)]
    pub fn contains(&self, vm: &Vm, key: &Value) -> Result<bool> {
        Ok(self.find(vm, key, Self::hash_key(vm, key)?)?.is_some())
    }

    #[inline(never)]
    pub fn set(&self, vm: &Vm, key: &Value, value: Value) -> Result<()> {
        self.set_inline(vm, key, value)
    }

    #[inline(always)]
    pub(crate) fn set_inline(&self, vm: &Vm, key: &Value, value: Value) -> Result<()> {
        self.store(vm, key, Self::hash_key(vm, key)?, value)
    }

    #[inline(never)]
    pub fn set_hashed(&self, vm: &Vm, key: &Value, hash: i64, value: Value) -> Result<()> {
        self.store(vm, key, hash, value)
    }

    #[inline(always)]
    fn store(&self, vm: &Vm, key: &Value, hash: i64, value: Value) -> Result<()> {
        match self.find(vm, key, hash)? {
            Some(position) => self.table.borrow_mut().entries.in_place()[position].value = value,
            None => self.reshape().append(vm, Entry { hash, key: Some(key.clone()), value })?,
        }
        Ok(())
    }

    /// Sets a key that is written in Rust.
    pub fn set_str(&self, vm: &Vm, key: &str, value: impl crate::IntoValue) -> Result<()> {
        self.set(vm, vm.intern(key)?.as_value(), value.into_value(vm)?)
    }

    pub fn remove(&self, vm: &Vm, key: &Value) -> Result<Option<Value>> {
        let position = self.find(vm, key, Self::hash_key(vm, key)?)?;
        Ok(position.and_then(|position| self.reshape().take(position)).map(|(_, value)| value))
    }

    pub fn clear(&self) {
        let mut table = self.reshape();
        let old = std::mem::take(&mut *table);
        table.generation = old.generation;
    }

    /// The value for `key`, which is first set to `default` if absent.
    pub fn get_or_insert(&self, vm: &Vm, key: &Value, default: &Value) -> Result<Value> {
        let hash = Self::hash_key(vm, key)?;
        if let Some(value) = self.get_hashed(vm, key, hash)? {
            return Ok(value);
        }
        self.reshape().append(vm, Entry { hash, key: Some(key.clone()), value: default.clone() })?;
        Ok(default.clone())
    }

    /// The bytes that the entries and their index take.
    pub(super) fn storage_size(&self) -> usize {
        let table = self.table.borrow();
        table.entries.capacity() * size_of::<Entry>() + table.index.size()
    }

    /// Whether dropping it would have nothing to do.
    #[inline(always)]
    pub(crate) fn is_bare(&self) -> bool {
        self.table.try_borrow().is_ok_and(|table| table.entries.capacity() == 0 && !table.index.exists())
    }

    /// Lends each key and value in order. `visit` must not run script code.
    #[inline(always)]
    pub(crate) fn try_for_each(&self, mut visit: impl FnMut(&Value, &Value) -> Result<()>) -> Result<()> {
        let table = self.table.borrow();
        table
            .entries
            .iter()
            .try_for_each(|entry| entry.key.as_ref().map_or(Ok(()), |key| visit(key, &entry.value)))
    }

    /// One past the last position. Deleted entries keep theirs until a key is added.
    pub fn end_position(&self) -> usize {
        self.table.borrow().entries.len()
    }

    /// The key, hash and value at a position, unless it is deleted or beyond the end.
    #[inline]
    pub fn entry_at(&self, position: usize) -> Option<(Value, i64, Value)> {
        let table = self.table.borrow();
        let entry = table.entries.get(position)?;
        Some((entry.key.clone()?, entry.hash, entry.value.clone()))
    }

    /// Lends the first live entry from `start` on, with its position, if it is among the next few.
    #[inline(always)]
    pub(super) fn with_nearby<R>(
        &self,
        start: usize,
        reads_keys: bool,
        inspect: impl FnOnce(usize, &Value, &Value) -> R,
    ) -> Option<R> {
        let table = self.table.borrow();
        let (offset, entry) =
            table.entries.get(start..)?.iter().take(16).enumerate().find(|it| it.1.key.is_some())?;
        // A loop over a large structure is about to wait for these.
        let ahead = table.entries.iter().skip(start + offset + 1).take(PREFETCHED);
        let fetch = |entry: &Entry| entry.key.iter().for_each(Value::prefetch);
        match start {
            _ if !reads_keys => {}
            0 => ahead.for_each(fetch),
            _ => ahead.skip(PREFETCHED - 1).for_each(fetch),
        }
        Some(inspect(start + offset, entry.key.as_ref()?, &entry.value))
    }

    /// The first position from `start` on that holds an item.
    #[inline]
    pub fn next_position(&self, start: usize) -> Option<usize> {
        let table = self.table.borrow();
        (start.max(table.first as usize)..table.entries.len())
            .find(|&position| table.entries[position].key.is_some())
    }

    /// The last position before `end` that holds an item.
    pub fn previous_position(&self, end: usize) -> Option<usize> {
        let table = self.table.borrow();
        table.entries[..end.min(table.entries.len())].iter().rposition(|entry| entry.key.is_some())
    }

    /// The keys, hashes and values in order. The dict may change meanwhile.
    pub fn entries(&self) -> impl Iterator<Item = (Value, i64, Value)> {
        let mut start = 0;
        std::iter::from_fn(move || {
            start = self.next_position(start)? + 1;
            self.entry_at(start - 1)
        })
    }

    /// The keys and values in order. The dict may change meanwhile.
    pub fn items(&self) -> impl Iterator<Item = (Value, Value)> {
        self.entries().map(|(key, _, value)| (key, value))
    }
}
