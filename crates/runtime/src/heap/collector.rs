//! Finds dead cycles by subtracting the references that objects hold to one another.
//!
//! Whatever keeps a count is referred to from outside, by a frame, a handle or an older object,
//! so there is no list of roots.

use super::release::awaits_finalizer;
use super::trace::Pass;
use super::{Contents, Heap, MIN_COLLECTION_STEP, Trace, Tracer};
use crate::sched::housekeeping;
use crate::value::{Attributes, Header, Raw, flag};
use crate::{Value, Vm};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Generation {
    /// The objects made since the last collection.
    Young,
    All,
}

/// What a collection tells its observer.
pub enum Stage<'a> {
    Start,
    /// These are about to be freed, unless the observer answers true. It must run no script code here.
    Found(&'a [Value]),
    /// With the number of objects found.
    Stop(usize),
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
        for object in candidates.iter() {
            object.header().set(flag::CANDIDATE, true);
            object.header().set(flag::OLD, false);
        }
        let mut tracer = Tracer { pass: Pass::Subtract, reached: Vec::new() };
        candidates.iter().for_each(|&object| trace(object, &mut tracer));

        tracer.pass = Pass::Reach;
        for &object in candidates.iter() {
            if object.header().count.get() != 0 && !object.header().has(flag::OLD) {
                object.header().set(flag::OLD, true);
                trace(object, &mut tracer);
                while let Some(reached) = tracer.reached.pop() {
                    trace(reached, &mut tracer);
                }
            }
        }

        tracer.pass = Pass::Restore;
        for &object in candidates.iter().filter(|object| !object.header().has(flag::OLD)) {
            trace(object, &mut tracer);
        }
        candidates.retain(|object| {
            object.header().set(flag::CANDIDATE, false);
            !object.header().has(flag::OLD)
        });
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
        let used = self.used();
        let headroom = self.limit.get().saturating_sub(used);
        self.collect_at.set(used + MIN_COLLECTION_STEP.max(used / 16).min(headroom / 4));
        if after == Generation::All {
            self.collect_all_at.set(used + (4 * MIN_COLLECTION_STEP).max(used).min(headroom / 2));
        }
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
        self.large[Contents::Tracked as usize].borrow().iter().map(|block| block.cast()).for_each(consider);
        found
    }

    /// How many allocations are in use.
    pub(super) fn live_blocks(&self) -> usize {
        self.pools.live_slots() + self.large.iter().map(|list| list.borrow().len()).sum::<usize>()
    }
}

/// Frees dead cycles and returns how many objects were in them. Finalizers run, so script code may.
pub fn collect_garbage(vm: &Vm, generation: Generation) -> usize {
    if vm.collector.running.replace(true) {
        return 0;
    }
    let observer = vm.collector.observer.get();
    observer.inspect(|observe| _ = observe(vm, generation, Stage::Start));
    let mut dead = vm.heap.tracked(generation, if vm.is_finalizing.get() { 0 } else { flag::FROZEN });
    // SAFETY: the scan found live objects, and `held` keeps them so while script code runs.
    let held: Vec<Value> = unsafe {
        keep_unreachable(&mut dead);
        let held: Vec<Value> = dead.iter().map(|object| Value::from_raw(object.retain())).collect();
        // All are severed first, so that a reference that is itself garbage gets no callback.
        let watched = dead.iter().map(|object| object.header()).filter(|it| it.has(flag::WEAKLY_REFERENCED));
        vm.heap.queue_callbacks(watched.flat_map(|it| vm.heap.sever_weak_references(it)).collect());
        let mut finalized_any = false;
        let mut due = Vec::from_iter(held.iter().filter(|object| awaits_finalizer(object.raw())));
        due.sort_by_key(|object| crate::io::closing_order(object));
        for object in due.into_iter().filter(|object| awaits_finalizer(object.raw())) {
            housekeeping::finalize(vm, object);
            finalized_any = true;
        }
        // A finalizer may have stored a reference somewhere alive.
        if finalized_any {
            dead.iter().for_each(|object| object.header().count.update(|count| count - 1));
            keep_unreachable(&mut dead);
            held.iter().for_each(|object| _ = object.raw().retain());
        }
        let is_spared = observer.is_some_and(|observe| {
            let found = dead.iter().map(|object| Value::from_raw(object.retain()));
            observe(vm, generation, Stage::Found(&Vec::from_iter(found.filter(|it| !it.is_private()))))
        });
        for &object in dead.iter().filter(|_| !is_spared) {
            object.header().set(flag::FINALIZED, true);
            (object.header().class().layout.unlink)(object);
            if let Some(attributes) = Attributes::of(object) {
                attributes.spare.unlink();
                attributes.slots.iter().for_each(Trace::unlink);
            }
        }
        held
    };
    drop(held);
    if generation == Generation::All && !vm.is_finalizing.get() {
        vm.interner.forget_unused();
    }
    vm.heap.schedule_collection(generation);
    let mut history = vm.collector.history.get();
    history[generation as usize] += 1;
    history[2 + generation as usize] += dead.len();
    vm.collector.history.set(history);
    observer.inspect(|observe| _ = observe(vm, generation, Stage::Stop(dead.len())));
    vm.collector.running.set(false);
    housekeeping::run_finalizers(vm);
    dead.len()
}
