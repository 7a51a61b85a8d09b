//! A set's storage: open addressing, with the sizes and the probe order that put numbers where
//! CPython has them, because programs print sets.

use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;

use super::probe::Probe;
use crate::{Buf, Payload, Result, Tag, Trace, Value, Vm};

const MIN_SLOTS: usize = 8;

/// The hash in a slot whose member was removed. No value has it.
const VACATED: i64 = -1;

#[derive(Clone, Default, Trace)]
struct Slot {
    hash: i64,
    member: Option<Value>,
}

#[derive(Default, Trace)]
struct Table {
    /// None at first, which stands for `MIN_SLOTS` unused ones; then a power of two.
    slots: Buf<Slot>,
    len: usize,
    /// The slots that hold a member or once did. Some slot is always unused, which ends every probe.
    touched: usize,
    /// A bit for each of the first slots that holds a member. Testing a sparse table's slots in turn is unpredictable.
    occupied: u64,
    /// Whether any member may need releasing.
    has_objects: bool,
}

fn bit(position: usize) -> u64 {
    if position < u64::BITS as usize { 1 << position } else { 0 }
}

/// A bit for each of at most 64 slots that holds a member.
#[inline(always)]
fn members_among(slots: &[Slot]) -> u64 {
    slots.iter().rev().fold(0, |bits, slot| bits << 1 | u64::from(slot.member.is_some()))
}

/// The payload of `set` and `frozenset`. No borrow is held while script code runs.
#[derive(Default, Trace)]
pub struct Set {
    table: RefCell<Table>,
    /// Where `pop` resumes.
    cursor: Cell<u32>,
    /// Changes whenever members move to other slots.
    arrangement: Cell<u32>,
    /// A frozenset's hash, or zero until computed.
    pub(super) hash: Cell<i64>,
}

impl Payload for Set {
    const NAME: &'static str = "set";
    const TAG: Tag<Self> = Tag::SET;
}

enum Place {
    Found(usize),
    /// Where the value would go.
    Free(usize),
}

impl Table {
    fn is_crowded_by(&self, more: usize) -> bool {
        (self.touched + more) * 5 >= (self.slots.len().max(MIN_SLOTS) - 1) * 3
    }

    /// A size that leaves room to grow.
    fn roomy_size(&self) -> usize {
        self.len * if self.len > 50_000 { 2 } else { 4 }
    }

    /// Adds a member that is known to be absent, to a table that has no vacated slot. `member` is told its position.
    #[inline(always)]
    fn place(&mut self, vm: &Vm, hash: i64, member: impl FnOnce(usize) -> Option<Value>) -> Result<()> {
        let mut probe = Probe::new(hash, self.slots.len());
        while self.slots[probe.position()].member.is_some() {
            probe.advance(vm)?;
        }
        let member = member(probe.position());
        self.has_objects |= member.as_ref().is_some_and(|it| it.raw().is_counted());
        // An unused slot holds nothing.
        std::mem::forget(std::mem::replace(&mut self.slots[probe.position()], Slot { hash, member }));
        self.occupied |= bit(probe.position());
        self.len += 1;
        self.touched += 1;
        Ok(())
    }

    /// Moves every member to `other`, or none if that is interrupted.
    #[inline(always)]
    fn move_to(&mut self, vm: &Vm, other: &mut Self) -> Result<()> {
        let mut walk = Walk::over(self);
        while let Some(position) = walk.next(self) {
            // Each leaves its new position behind, by which it can be fetched back.
            let Slot { hash, member } = &mut self.slots[position];
            if let Err(error) = other.place(vm, *hash, |place| member.replace(Value::from_len(place))) {
                for member in self.slots[..position].iter_mut().map(|slot| &mut slot.member) {
                    let place = member.as_ref().and_then(Value::as_small_int);
                    *member = place.and_then(|place| other.slots[place as usize].member.take());
                }
                return Err(error);
            }
        }
        self.has_objects = false;
        Ok(())
    }

    /// Settles the common cases, where the very object, the same text or an unused slot comes soon, and before any other with its hash.
    #[inline(always)]
    fn locate_identical(&self, value: &Value, hash: i64) -> Option<Place> {
        let mut probe = Probe::new(hash, self.slots.len());
        loop {
            let position = probe.position();
            let Some(slot) = self.slots.get(position) else {
                return Some(Place::Free(hash as usize % MIN_SLOTS));
            };
            match &slot.member {
                Some(member) if slot.hash == hash => {
                    return (member.is(value) || member.is_same_text(value))
                        .then_some(Place::Found(position));
                }
                Some(_) => probe.advance_freely()?,
                None => return (slot.hash != VACATED).then_some(Place::Free(position)),
            }
        }
    }

    /// The first position from `start` on that holds a member.
    #[inline(always)]
    fn next_member(&self, start: usize) -> Option<usize> {
        const TRACKED: usize = u64::BITS as usize;
        match self.occupied.checked_shr(start.min(TRACKED) as u32) {
            Some(bits @ 1..) => Some(start + bits.trailing_zeros() as usize),
            _ => {
                let mut start = start.max(TRACKED);
                while let Some(group) = self.slots.get(start..)?.first_chunk::<8>() {
                    match members_among(group) {
                        0 => start += group.len(),
                        bits => return Some(start + bits.trailing_zeros() as usize),
                    }
                }
                (start..self.slots.len()).find(|&position| self.slots[position].member.is_some())
            }
        }
    }

    #[inline(never)]
    fn answers_by_identity(&self, other: &Self, answer: bool) -> Option<bool> {
        let mut walk = Walk::over(other);
        for _ in 0..other.len {
            let Slot { hash, member } = other.slots.get(walk.next(other)?)?;
            if matches!(self.locate_identical(member.as_ref()?, *hash)?, Place::Found(_)) != answer {
                return Some(false);
            }
        }
        Some(true)
    }

    /// The slots that hold a member.
    #[inline(always)]
    fn members(&self) -> impl Iterator<Item = &Slot> {
        let mut walk = Walk::over(self);
        std::iter::from_fn(move || self.slots.get(walk.next(self)?))
    }

    fn take(&mut self, position: usize) -> Option<Value> {
        self.occupied &= !bit(position);
        let slot = &mut self.slots[position];
        slot.hash = VACATED;
        self.len -= 1;
        slot.member.take()
    }
}

/// Goes through the positions of a table's members, finding those of 64 slots at a time.
struct Walk {
    start: usize,
    bits: u64,
}

impl Walk {
    #[inline(always)]
    fn over(table: &Table) -> Self {
        Self { start: 0, bits: table.occupied }
    }

    #[inline(always)]
    fn next(&mut self, table: &Table) -> Option<usize> {
        while self.bits == 0 {
            self.start += u64::BITS as usize;
            self.bits = members_among(table.slots.get(self.start..)?.first_chunk::<64>()?);
        }
        let position = self.start + self.bits.trailing_zeros() as usize;
        self.bits &= self.bits - 1;
        Some(position)
    }
}

impl Drop for Table {
    /// Visits only the members, in order, and not even those if all are numbers.
    #[inline]
    fn drop(&mut self) {
        if self.has_objects {
            let mut walk = Walk::over(self);
            while let Some(position) = walk.next(self) {
                self.slots[position].member = None;
            }
        }
        self.slots.forget_from(0);
    }
}

impl Set {
    #[inline]
    pub fn len(&self) -> usize {
        self.table.borrow().len
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Moves the members to the smallest table with more than `least` slots.
    #[inline(never)]
    fn resize(&self, vm: &Vm, least: usize) -> Result<()> {
        let size = (least + 1).next_power_of_two().max(MIN_SLOTS);
        vm.charge(size / 8)?;
        let slots = Buf::of_exactly(vm, (0..size).map(|_| Slot::default()))?;
        let mut larger = Table { slots, len: 0, touched: 0, occupied: 0, has_objects: false };
        self.table.borrow_mut().move_to(vm, &mut larger)?;
        self.replace_table(larger);
        Ok(())
    }

    #[inline(always)]
    fn replace_table(&self, table: Table) -> Table {
        self.arrangement.update(|arrangement| arrangement.wrapping_add(1));
        self.table.replace(table)
    }

    #[inline(always)]
    fn locate(&self, vm: &Vm, value: &Value, hash: i64) -> Result<Place> {
        let found = self.table.borrow().locate_identical(value, hash);
        found.map_or_else(|| self.locate_equal(vm, value, hash), Ok)
    }

    #[inline(never)]
    fn locate_equal(&self, vm: &Vm, value: &Value, hash: i64) -> Result<Place> {
        let mut table = self.table.borrow();
        let (mut probe, mut vacated) = (Probe::new(hash, table.slots.len()), None);
        loop {
            let position = probe.position();
            let Some(slot) = table.slots.get(position) else {
                return Ok(Place::Free(hash as usize % MIN_SLOTS));
            };
            match &slot.member {
                None if slot.hash == VACATED => vacated = Some(position),
                None => return Ok(Place::Free(vacated.unwrap_or(position))),
                Some(member) if slot.hash == hash => match member.plain_equality(value) {
                    Some(true) => return Ok(Place::Found(position)),
                    Some(false) => vm.charge(1)?,
                    None => {
                        let member = member.clone();
                        drop(table);
                        let verdict = self.ask(vm, position, &member, value)?;
                        table = self.table.borrow();
                        match verdict {
                            Some(true) => return Ok(Place::Found(position)),
                            Some(false) => vacated = vacated.filter(|&it| table.slots[it].member.is_none()),
                            None => {
                                (probe, vacated) = (Probe::new(hash, table.slots.len()), None);
                                continue;
                            }
                        }
                    }
                },
                Some(_) => {}
            }
            probe.advance(vm)?;
        }
    }

    /// Whether the member at `position` equals `value`; `None` if asking moved it.
    #[inline(never)]
    fn ask(&self, vm: &Vm, position: usize, member: &Value, value: &Value) -> Result<Option<bool>> {
        let arrangement = self.arrangement.get();
        let equal = vm.equal(member, value)?;
        let table = self.table.borrow();
        let present = table.slots.get(position).and_then(|slot| slot.member.as_ref());
        Ok((self.arrangement.get() == arrangement && present.is_some_and(|it| it.is(member)))
            .then_some(equal))
    }

    /// Whether it is a member, unless that needs a closer look.
    #[inline(always)]
    pub(crate) fn evidently_has(&self, value: &Value, hash: i64) -> Option<bool> {
        self.table.borrow().locate_identical(value, hash).map(|place| matches!(place, Place::Found(_)))
    }

    #[inline(always)]
    pub fn contains_hashed(&self, vm: &Vm, value: &Value, hash: i64) -> Result<bool> {
        Ok(matches!(self.locate(vm, value, hash)?, Place::Found(_)))
    }

    #[inline(always)]
    pub fn add_hashed(&self, vm: &Vm, value: &Value, hash: i64) -> Result<()> {
        let Place::Free(position) = self.locate(vm, value, hash)? else { return Ok(()) };
        self.fill(vm, position, value, hash)
    }

    /// Adds a value, unless that could run script code. Tells whether it is now a member.
    #[inline(always)]
    pub(super) fn add_quickly(&self, vm: &Vm, value: &Value) -> Result<bool> {
        let Some(hash) = vm.simple_hash(value) else { return Ok(false) };
        let place = self.table.borrow().locate_identical(value, hash);
        match place {
            Some(Place::Free(position)) => self.fill(vm, position, value, hash).map(|()| true),
            place => Ok(place.is_some()),
        }
    }

    #[inline(always)]
    fn fill(&self, vm: &Vm, position: usize, value: &Value, hash: i64) -> Result<()> {
        if self.table.borrow().slots.is_empty() {
            self.resize(vm, 0)?;
        }
        let mut table = self.table.borrow_mut();
        // A free slot holds no member.
        let old = ManuallyDrop::new(std::mem::replace(
            &mut table.slots[position],
            Slot { hash, member: Some(value.clone()) },
        ));
        table.occupied |= bit(position);
        table.has_objects |= value.raw().is_counted();
        table.len += 1;
        table.touched += usize::from(old.hash != VACATED);
        if old.hash == VACATED || !table.is_crowded_by(0) {
            return Ok(());
        }
        drop(table);
        self.grow_after_adding(vm, position, old.hash)
    }

    #[inline(never)]
    fn grow_after_adding(&self, vm: &Vm, position: usize, old_hash: i64) -> Result<()> {
        let size = self.table.borrow().roomy_size();
        // A table that cannot grow must not fill up, so the member is taken back.
        self.resize(vm, size).inspect_err(|_| {
            let mut table = self.table.borrow_mut();
            table.slots[position] = Slot { hash: old_hash, member: None };
            table.occupied &= !bit(position);
            table.len -= 1;
            table.touched -= 1;
        })
    }

    /// Whether membership is `answer` for every member of `other`, if comparing words is enough to tell.
    #[inline(always)]
    pub(super) fn answers_by_identity(&self, other: &Self, answer: bool) -> Option<bool> {
        self.table.borrow().answers_by_identity(&other.table.borrow(), answer)
    }

    /// Fills a new set with the members of `source` whose presence in `filter` is as wanted, for as long as comparing
    /// words is enough to tell. Gives the position in `source` that it got to.
    #[inline(always)]
    pub(super) fn add_by_identity(
        &self,
        vm: &Vm,
        source: &Self,
        wanted: bool,
        filter: &Self,
    ) -> Result<usize> {
        let (source, filter, mut start) = (source.table.borrow(), filter.table.borrow(), 0);
        let mut walk = Walk::over(&source);
        while let Some(position) = walk.next(&source) {
            let slot = &source.slots[position];
            let Some(place) =
                slot.member.as_ref().and_then(|member| filter.locate_identical(member, slot.hash))
            else {
                break;
            };
            if matches!(place, Place::Found(_)) == wanted {
                if self.slot_count() == 0 {
                    self.resize(vm, 0)?;
                }
                let mut table = self.table.borrow_mut();
                table.place(vm, slot.hash, |_| slot.member.clone())?;
                if let Some(size) = table.is_crowded_by(0).then(|| table.roomy_size()) {
                    drop(table);
                    self.resize(vm, size)?;
                }
            }
            start = position + 1;
        }
        Ok(start)
    }

    /// Whether the value was there.
    pub fn discard_hashed(&self, vm: &Vm, value: &Value, hash: i64) -> Result<bool> {
        let Place::Found(position) = self.locate(vm, value, hash)? else { return Ok(false) };
        Ok(self.table.borrow_mut().take(position).is_some())
    }

    /// Takes any one member out.
    pub(super) fn take_next(&self) -> Option<Value> {
        let mut table = self.table.borrow_mut();
        let mask = table.slots.len().checked_sub(1).filter(|_| table.len != 0)?;
        let mut positions = (self.cursor.get() as usize..).map(|position| position & mask);
        let position = positions.find(|&position| table.slots[position].member.is_some())?;
        self.cursor.set((position + 1) as u32);
        table.take(position)
    }

    pub(super) fn empty_out(&self) {
        self.replace_table(Table::default());
    }

    /// Takes over the members of `other`, and leaves it empty.
    pub(super) fn adopt(&self, other: &Self) {
        self.replace_table(other.replace_table(Table::default()));
    }

    /// Grows once, ahead of that many additions.
    pub(super) fn expect(&self, vm: &Vm, more: usize) -> Result<()> {
        let is_crowded = self.table.borrow().is_crowded_by(more);
        if is_crowded { self.resize(vm, (self.len() + more) * 2) } else { Ok(()) }
    }

    /// Rebuilds the table if more than a quarter of it is vacated.
    pub(super) fn tidy(&self, vm: &Vm) -> Result<()> {
        let table = self.table.borrow();
        let size =
            (table.touched - table.len > table.slots.len().saturating_sub(1) / 4).then(|| table.roomy_size());
        drop(table);
        size.map_or(Ok(()), |size| self.resize(vm, size))
    }

    /// Adds every member of `other`, without hashing any again.
    pub(super) fn merge(&self, vm: &Vm, other: &Self) -> Result<()> {
        if std::ptr::eq(self, other) || other.is_empty() {
            return Ok(());
        }
        vm.charge(other.slot_count() / 4)?;
        self.expect(vm, other.len())?;
        if self.table.borrow().touched != 0 {
            return other.entries().try_for_each(|(member, hash)| self.add_hashed(vm, &member, hash));
        } else if self.slot_count() == 0 {
            self.resize(vm, 0)?;
        }
        let (mut table, source) = (self.table.borrow_mut(), other.table.borrow());
        if table.slots.len() == source.slots.len() && source.touched == source.len {
            table.slots.clone_from_slice(&source.slots);
            (table.len, table.touched, table.occupied) = (source.len, source.len, source.occupied);
            table.has_objects = source.has_objects;
        } else {
            source.members().try_for_each(|slot| table.place(vm, slot.hash, |_| slot.member.clone()))?;
        }
        Ok(())
    }

    #[inline]
    pub(super) fn slot_count(&self) -> usize {
        self.table.borrow().slots.len()
    }

    pub(super) fn storage_size(&self) -> usize {
        self.slot_count() * size_of::<Slot>()
    }

    /// The first member from `position` on, with its hash. `position` moves past it.
    #[inline(always)]
    pub(super) fn next_entry(&self, position: &mut usize) -> Option<(Value, i64)> {
        let table = self.table.borrow();
        let found = table.next_member(*position);
        *position = found.map_or(table.slots.len().max(*position), |found| found + 1);
        let slot = table.slots.get(found?)?;
        Some((slot.member.clone()?, slot.hash))
    }

    pub(crate) fn collect(&self, vm: &Vm) -> Result<Buf<Value>> {
        vm.charge(self.slot_count() / 4)?;
        let table = self.table.borrow();
        Buf::with_first(vm, table.len, table.members().filter_map(|slot| slot.member.clone()))
    }

    /// The members and their hashes. The set may change meanwhile.
    pub fn entries(&self) -> impl Iterator<Item = (Value, i64)> {
        let mut position = 0;
        std::iter::from_fn(move || self.next_entry(&mut position))
    }
}
