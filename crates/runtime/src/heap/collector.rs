//! Finds dead cycles by subtracting the references that objects hold to one another.
//!
//! Whatever keeps a count is referred to from outside, by a frame, a handle or an older object,
//! so there is no list of roots.

use super::trace::Pass;
use super::{Contents, Heap, MAX_COLLECTION_STEP, MIN_COLLECTION_STEP, Trace, Tracer, WeakReference};
use crate::types::support::ty::TYPE;
use crate::value::{Attributes, Header, Raw, flag};
use crate::{Kind, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Generation {
    /// The objects made since the last collection.
    Young,
    All,
}

/// What a collection came to.
pub(crate) struct Harvest {
    pub examined: usize,
    pub found: usize,
}

/// # Safety
/// `object` must be counted and alive.
pub(super) unsafe fn trace(object: Raw, tracer: &mut Tracer) {
    // SAFETY: the caller's promise; the layout is the object's own.
    unsafe {
        let header = &*object.pointer();
        tracer.visit(header.class.get());
        (header.class().layout.trace)(object, tracer);
        if let Some(attributes) = Attributes::of(object) {
            attributes.spare.trace(tracer);
            attributes.slots.iter().for_each(|slot| slot.trace(tracer));
        }
    }
}

/// Keeps the candidates that only other candidates refer to, and makes the rest old.
///
/// # Safety
/// The candidates must be distinct, counted and alive.
unsafe fn keep_unreachable(candidates: &mut Vec<Raw>) {
    // SAFETY: nothing is freed while counts are lowered, and every count is restored.
    unsafe {
        candidates.iter().for_each(|object| object.header().set(flag::CANDIDATE, true));
        let mut tracer = Tracer::new(Pass::Subtract);
        for &object in candidates.iter() {
            tracer.has_met_candidate = false;
            trace(object, &mut tracer);
            // One that leads to no other is passed over from here on, as if it had been reached.
            object.header().set(flag::OLD, !tracer.has_met_candidate);
        }

        tracer.pass = Pass::Reach;
        let mut suspects = 0;
        for index in 0..candidates.len() {
            let object = candidates[index];
            if object.header().count.get() == 0 {
                candidates.swap(suspects, index);
                suspects += 1;
            } else if !object.header().has(flag::OLD) {
                object.header().set(flag::OLD, true);
                trace(object, &mut tracer);
                while let Some(reached) = tracer.reached.pop() {
                    trace(reached, &mut tracer);
                }
            }
        }

        let mut dead = 0;
        for index in 0..suspects {
            if candidates[index].header().count.get() == 0 {
                candidates[index].header().set(flag::OLD, false);
                candidates.swap(dead, index);
                dead += 1;
            }
        }
        tracer.pass = Pass::Restore;
        candidates[..dead].iter().for_each(|&object| trace(object, &mut tracer));
        candidates.iter().for_each(|object| object.header().set(flag::CANDIDATE, false));
        candidates.truncate(dead);
    }
}

impl Heap {
    #[inline]
    pub fn collection_due(&self) -> Option<Generation> {
        let used = self.used();
        (used > self.collect_at.get())
            .then(|| if used > self.collect_all_at.get() { Generation::All } else { Generation::Young })
    }

    /// Steps grow with the heap, which keeps the collector's total work linear.
    pub fn schedule_collection(&self, after: Generation) {
        let (used, headroom, step) = (self.used(), self.headroom(), self.collection_step.get());
        self.collect_at.set(used + step.max(used / 16).min(headroom / 4));
        let all_at = used + (3 * step).max(used).min(headroom / 2);
        self.collect_all_at
            .update(|earlier| if after == Generation::All { all_at } else { earlier.min(all_at) });
    }

    /// A program that makes hardly any garbage, as when it is importing, is looked at less often.
    pub fn adapt_to(&self, harvest: &Harvest) {
        self.collection_step.update(|step| match harvest.found < harvest.examined / 32 {
            true => (2 * step).min(MAX_COLLECTION_STEP),
            false => MIN_COLLECTION_STEP,
        });
    }

    /// `exempt` is the flags of objects to leave out.
    fn tracked(&self, generation: Generation, exempt: u8) -> Vec<Raw> {
        let all = generation == Generation::All;
        let exempt = if all { exempt } else { exempt | flag::OLD };
        let mut found = Vec::new();
        let mut consider = |object: std::ptr::NonNull<Header>| {
            // SAFETY: the pools and the list yield live objects. Leaving one out, when memory is
            // short, only makes it look like an outside referrer.
            if !unsafe { object.as_ref() }.has(exempt) && found.try_reserve(1).is_ok() {
                found.push(Raw::counted(object));
            }
        };
        self.pools.scan(all, &mut consider);
        self.large[Contents::Tracked as usize].for_each(consider);
        found
    }

    /// How many allocations are in use.
    pub(super) fn live_blocks(&self) -> usize {
        self.pools.live_slots() + self.large.iter().map(|blocks| blocks.len()).sum::<usize>()
    }
}

impl Heap {
    /// Frees dead cycles.
    ///
    /// `finalize` gets those of their objects that await a `__del__`, and then `inspect` gets them all. Either may
    /// run script code, and what that makes reachable again is spared.
    pub fn collect(
        &self,
        generation: Generation,
        spares_frozen: bool,
        finalize: impl FnOnce(Vec<&Value>),
        inspect: Option<impl FnOnce(Vec<&Value>)>,
    ) -> Harvest {
        let mut dead = self.tracked(generation, if spares_frozen { flag::FROZEN } else { 0 });
        let examined = dead.len();
        // SAFETY: the scan found live objects, and `held` keeps them so while other code runs.
        let (found, held) = unsafe {
            keep_unreachable(&mut dead);
            let held: Vec<Value> = dead.iter().map(|object| Value::from_raw(object.retain())).collect();
            let look_again = |dead: &mut Vec<Raw>| {
                held.iter().for_each(|object| object.raw().header().count.update(|count| count - 1));
                keep_unreachable(dead);
                held.iter().for_each(|object| _ = object.raw().retain());
            };
            // A reference that is itself garbage gets no callback.
            held.iter().filter_map(Value::downcast::<WeakReference>).for_each(|it| it.withdraw());
            let watched =
                dead.iter().map(|object| object.header()).filter(|it| it.has(flag::WEAKLY_REFERENCED));
            watched.rev().for_each(|it| self.sever_weak_references(it));
            let due = Vec::from_iter(held.iter().filter(|object| object.awaits_finalizer()));
            if !due.is_empty() {
                finalize(due);
                look_again(&mut dead);
            }
            let found = dead.len();
            if let Some(inspect) = inspect {
                let is_shown = |it: &&Value| !it.has_survived_collection() && !it.is_private();
                inspect(held.iter().filter(is_shown).collect());
                look_again(&mut dead);
            }
            dead.iter().for_each(|&object| unlink(object));
            (found, held)
        };
        drop(held);
        Harvest { examined, found }
    }
}

/// Breaks any cycle that passes through a changeable part of the object.
///
/// # Safety
/// `object` must be counted and held, and no script may be able to reach it.
unsafe fn unlink(object: Raw) {
    // SAFETY: the caller's promise; the layout is the object's own, and every class has that of `type`.
    unsafe {
        let header = object.header();
        header.set(flag::FINALIZED, true);
        (header.class().layout.unlink)(object);
        if let Some(attributes) = Attributes::of(object) {
            attributes.spare.unlink();
            attributes.slots.iter().for_each(Trace::unlink);
        }
        // By assigning `__class__`, a class can become its own metaclass.
        if header.kind == Kind::TYPE {
            header.class.replace(TYPE.raw()).release();
        }
    }
}
