//! When the collector runs, and what goes with a collection: finalizers, the observer and the interner.

use std::cell::Cell;

use super::housekeeping;
use crate::{Generation, Value, Vm};

/// What a collection tells its observer.
pub enum Stage<'a> {
    Start,
    /// These are about to be freed, unless the observer keeps them.
    Found(&'a [&'a Value]),
    /// With the number of objects found.
    Stop(usize),
}

type Observer = fn(&Vm, Generation, Stage);

pub struct Collector {
    pub enabled: Cell<bool>,
    /// The young collections, the full ones, and the objects that each kind has freed.
    pub history: Cell<[usize; 4]>,
    pub observer: Cell<Option<Observer>>,
    /// Like `observer`, for the embedding layer. It must run no script code.
    pub host_observer: Cell<Option<Observer>>,
    /// Whether the observer hears of `Stage::Found`, which makes a collection look at the garbage twice.
    pub shows_garbage: Cell<bool>,
    is_running: Cell<bool>,
    stress: Cell<Option<Stress>>,
}

/// Paces the mode that collects constantly, to shake out wrong counts and missing traces.
///
/// A small script gets a full collection at every safe point. Once that has cost `ALLOWANCE`, most collections are
/// young ones, and they slowly thin out, so that a long script or a large heap can be run in this mode too.
#[derive(Clone, Copy, Default)]
struct Stress {
    safe_points: usize,
    next_collection: usize,
    examined: usize,
}

impl Stress {
    /// In objects examined.
    const ALLOWANCE: usize = 200_000;
    const EARNED_BY_SAFE_POINT: usize = 2;
    /// The gap between collections grows by one after this many safe points.
    const THINNING: usize = 128;

    fn due(&mut self) -> Option<Generation> {
        self.safe_points += 1;
        let can_afford_all = self.examined <= Self::ALLOWANCE + self.safe_points * Self::EARNED_BY_SAFE_POINT;
        (self.safe_points > self.next_collection).then(|| {
            self.next_collection = self.safe_points + self.safe_points / Self::THINNING;
            if can_afford_all { Generation::All } else { Generation::Young }
        })
    }
}

impl Default for Collector {
    fn default() -> Self {
        Self {
            enabled: Cell::new(true),
            history: Cell::default(),
            observer: Cell::new(None),
            host_observer: Cell::new(None),
            shows_garbage: Cell::new(false),
            is_running: Cell::new(false),
            stress: Cell::new(None),
        }
    }
}

impl Collector {
    #[inline]
    fn may_start(&self) -> bool {
        self.enabled.get() && !self.is_running.get()
    }
}

/// The test mode: the collector runs at every chance, and a debug build checks each hit of a cache.
pub fn stress(vm: &Vm) {
    vm.collector.stress.set(Some(Stress::default()));
    vm.caches.is_checked.set(true);
}

#[inline]
pub(super) fn is_due(vm: &Vm) -> bool {
    (vm.heap.collection_due().is_some() || vm.collector.stress.get().is_some()) && vm.collector.may_start()
}

pub(super) fn collect_if_due(vm: &Vm) {
    let mut stress = vm.collector.stress.get();
    let forced = stress.as_mut().and_then(Stress::due);
    vm.collector.stress.set(stress);
    if let Some(generation) = vm.heap.collection_due().or(forced).filter(|_| vm.collector.may_start()) {
        collect_garbage(vm, generation);
    }
    if stress.is_some() {
        vm.heap.request_safe_point();
    }
}

/// Frees dead cycles and returns how many objects were in them. Finalizers run, so script code may.
pub fn collect_garbage(vm: &Vm, generation: Generation) -> usize {
    let collector = &vm.collector;
    if collector.is_running.replace(true) {
        return 0;
    }
    let observer = collector.observer.get();
    observer.inspect(|observe| observe(vm, generation, Stage::Start));
    let host_observer = collector.host_observer.get();
    host_observer.inspect(|observe| observe(vm, generation, Stage::Start));
    let harvest = vm.heap.collect(
        generation,
        !vm.is_finalizing.get(),
        |due| housekeeping::finalize_in_order(vm, due),
        observer
            .filter(|_| collector.shows_garbage.get())
            .map(|observe| move |dead: Vec<&Value>| observe(vm, generation, Stage::Found(&dead))),
    );
    host_observer.inspect(|observe| observe(vm, generation, Stage::Stop(harvest.found)));
    if generation == Generation::All && !vm.is_finalizing.get() {
        vm.interner.forget_unused();
    }
    vm.heap.adapt_to(&harvest);
    vm.heap.schedule_collection(generation);
    let mut history = collector.history.get();
    history[generation as usize] += 1;
    history[2 + generation as usize] += harvest.found;
    collector.history.set(history);
    collector
        .stress
        .update(|stress| stress.map(|it| Stress { examined: it.examined + harvest.examined, ..it }));
    observer.inspect(|observe| observe(vm, generation, Stage::Stop(harvest.found)));
    collector.is_running.set(false);
    housekeeping::run_finalizers(vm);
    harvest.found
}
