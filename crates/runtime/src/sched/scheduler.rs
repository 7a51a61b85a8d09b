//! Which thread runs next.
//!
//! A thread runs until it waits, or until its turn is over and another is ready. The choosing is done on the
//! root's stack, while the root itself waits.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::mem::ManuallyDrop;
use std::rc::Rc;
use std::time::Duration;

use super::family::Membership;
use super::fiber::{self, Fibers, Reason};
use super::idle::{self, Clock};
use super::outside::Outside;
use super::pause;
use super::signals::{self, Signals};
use super::thread::{self, Ident, Locals, ROOT, Thread};
use super::wait::{Key, WaitQueue};
use crate::{Halt, Result, Vm};

/// How long a built-in may keep the others waiting. Programs count on `list(d.items())` being one step, as it is in
/// CPython, so a thread is switched between instructions if it gets to one in time.
const BUILTIN_PATIENCE: Duration = Duration::from_millis(250);

pub(crate) struct Scheduler {
    /// Whether there is any thread but the root.
    pub(super) has_threads: Cell<bool>,
    /// Whether the next safe point must call `attend`.
    pub(super) is_due: Cell<bool>,
    /// Whether the running thread's turn is over.
    pub(super) owes_switch: Cell<bool>,
    pub(super) current: Cell<Ident>,
    pub(super) main: Cell<Ident>,
    pub(super) last_ident: Cell<Ident>,
    pub(crate) locals: Locals,
    root: OnceCell<Rc<Thread>>,
    pub(super) threads: RefCell<BTreeMap<Ident, Rc<Thread>>>,
    /// Those that a fork left behind. Frame objects may still point into them.
    pub(super) abandoned: ManuallyDrop<RefCell<Vec<Rc<Thread>>>>,
    pub(super) ready: RefCell<VecDeque<Rc<Thread>>>,
    /// The waits that have not been woken.
    pub(super) waits: RefCell<HashMap<Key, Rc<Thread>, foldhash::fast::FixedState>>,
    pub(super) last_key: Cell<Key>,
    /// How many of the host's functions are in progress, in all threads.
    pub(super) pins: Cell<u32>,
    unpinned: WaitQueue,
    /// How many times threads have been unwound without running their handlers.
    pub(super) halts: Cell<u64>,
    /// Since when the running thread has kept another waiting.
    turn_start: Cell<Option<Duration>>,
    polled_at: Cell<Duration>,
    pub(crate) switch_interval: Cell<f64>,
    /// Unless it is zero, threads switch at every chance, in an order that this decides.
    stress_seed: Cell<u64>,
    pub(super) fibers: Fibers,
    pub(super) overflow: super::overflow::Overflow,
    pub(super) membership: Membership,
    pub(super) clock: Clock,
    pub(super) outside: Outside,
    pub(crate) signals: Signals,
}

impl Default for Scheduler {
    fn default() -> Self {
        Self {
            has_threads: Cell::new(false),
            is_due: Cell::new(false),
            owes_switch: Cell::new(false),
            current: Cell::new(ROOT),
            main: Cell::new(ROOT),
            last_ident: Cell::new(ROOT),
            locals: Locals::default(),
            root: OnceCell::new(),
            threads: RefCell::default(),
            abandoned: ManuallyDrop::default(),
            ready: RefCell::default(),
            waits: RefCell::default(),
            last_key: Cell::new(0),
            pins: Cell::new(0),
            unpinned: WaitQueue::default(),
            halts: Cell::new(0),
            turn_start: Cell::new(None),
            polled_at: Cell::default(),
            switch_interval: Cell::new(0.005),
            stress_seed: Cell::new(0),
            fibers: Fibers::default(),
            overflow: <_>::default(),
            membership: Membership::default(),
            clock: Clock::default(),
            outside: Outside::default(),
            signals: Signals::default(),
        }
    }
}

/// Makes threads switch at every chance, in an order that `seed` decides. It is very slow.
pub fn switch_constantly(vm: &Vm, seed: u64) {
    vm.sched.stress_seed.set(seed << 1 | 1);
}

/// Whether there is any thread but the one that the host calls in on.
#[inline]
pub fn has_threads(vm: &Vm) -> bool {
    vm.sched.has_threads.get()
}

/// Changes whenever threads have been unwound by a halt, and so have left their locks held.
#[inline]
pub fn halt_count(vm: &Vm) -> u64 {
    vm.sched.halts.get()
}

/// The root's record, which a program that never waits does without.
pub(super) fn root(vm: &Vm) -> &Rc<Thread> {
    vm.sched.root.get_or_init(|| {
        let root = Rc::new(Thread { ident: ROOT, ..Thread::default() });
        vm.sched.threads.borrow_mut().insert(ROOT, root.clone());
        root
    })
}

pub(super) fn find(vm: &Vm, ident: Ident) -> Option<Rc<Thread>> {
    root(vm);
    vm.sched.threads.borrow().get(&ident).cloned()
}

pub(super) fn current(vm: &Vm) -> Rc<Thread> {
    find(vm, vm.sched.current.get()).unwrap_or_else(|| root(vm).clone())
}

pub(super) fn make_ready(vm: &Vm, thread: Rc<Thread>) {
    if !thread.is_ready.replace(true) {
        vm.sched.ready.borrow_mut().push_back(thread);
    }
}

/// Puts a thread ahead of all that are ready.
pub(super) fn make_next(vm: &Vm, thread: Rc<Thread>) {
    let mut ready = vm.sched.ready.borrow_mut();
    if thread.is_ready.replace(true)
        && let Some(place) = ready.iter().rposition(|other| Rc::ptr_eq(other, &thread))
    {
        ready.remove(place);
    }
    ready.push_front(thread);
}

/// Has the next safe point call `attend`.
pub(super) fn request_attention(vm: &Vm) {
    vm.sched.is_due.set(true);
    vm.heap.request_safe_point();
}

fn begin_turn(vm: &Vm) {
    vm.sched.turn_start.set(None);
    vm.sched.owes_switch.set(false);
    if vm.sched.stress_seed.get() != 0 {
        request_attention(vm);
    }
}

/// Lets the others run until this thread is made ready. It may also return for no reason.
pub(super) fn block(vm: &Vm) -> Result<()> {
    vm.check_running()?;
    if fiber::is_on_root(vm) {
        run_others(vm)?;
    } else {
        fiber::suspend(vm, Reason::Switch);
    }
    vm.check_running()?;
    signals::run_caught(vm)
}

fn run_others(vm: &Vm) -> Result<()> {
    loop {
        vm.check_running()?;
        let next = vm.sched.ready.borrow_mut().pop_front();
        let Some(next) = next else {
            idle::wait(vm)?;
            continue;
        };
        next.is_ready.set(false);
        begin_turn(vm);
        if next.ident == ROOT {
            return Ok(());
        }
        match run(vm, &next) {
            // Where a slice ends must not change the order of the threads.
            true if vm.sched.outside.is_repeatable.get() => pause::suspend(vm, true)?,
            true => pause_root(vm)?,
            false => {}
        }
    }
}

/// Gives control to the host, whose own calls run as the root and may use up what would have woken it.
pub(super) fn pause_root(vm: &Vm) -> Result<()> {
    let resumed = pause::suspend(vm, true);
    make_ready(vm, root(vm).clone());
    resumed
}

/// Runs a thread until it waits or ends. True if it asks for a pause.
pub(super) fn run(vm: &Vm, thread: &Rc<Thread>) -> bool {
    let (sched, root) = (&vm.sched, root(vm));
    let Some(mut fiber) = thread.fiber.take() else { return false };
    let reason = loop {
        sched.current.set(thread.ident);
        let reason = fiber.resume(vm, &root.parked, &thread.parked);
        sched.current.set(ROOT);
        match reason {
            // Its built-in is not ready for anything else to run, even to be unwound.
            Some(Reason::Pause { is_safe_point: false }) => pause::leave_run(vm, false),
            _ => break reason,
        }
    };
    match reason {
        Some(_) => thread.fiber.set(Some(fiber)),
        None => {
            fiber.recycle(vm);
            sched.threads.borrow_mut().remove(&thread.ident);
            sched.has_threads.set(sched.threads.borrow().keys().any(|&ident| ident != ROOT));
            thread.joiners.wake_all(vm);
        }
    }
    matches!(reason, Some(Reason::Pause { .. }))
}

/// Has the root pause the run, and then go on with this thread.
pub(super) fn pause_thread(vm: &Vm, is_safe_point: bool) {
    if is_safe_point {
        make_next(vm, current(vm));
    }
    fiber::suspend(vm, Reason::Pause { is_safe_point });
}

/// Lets every thread that could run have a turn.
pub fn yield_now(vm: &Vm) -> Result<()> {
    if vm.sched.has_threads.get() {
        idle::gather(vm);
        switch(vm)?;
    }
    Ok(())
}

/// Lets one thread run now, and goes on straight after its turn.
pub fn yield_to(vm: &Vm, ident: Ident) -> Result<()> {
    let Some(thread) = find(vm, ident) else { return Ok(()) };
    make_next(vm, current(vm));
    make_next(vm, thread);
    block(vm)
}

fn switch(vm: &Vm) -> Result<()> {
    make_ready(vm, current(vm));
    block(vm)
}

/// Does the scheduler's part of a safe point: runs signal handlers, and ends a turn that is over.
pub(super) fn attend(vm: &Vm, is_between_instructions: bool) -> Result<()> {
    let sched = &vm.sched;
    let mut may_switch = is_between_instructions;
    if sched.is_due.take() {
        signals::run_caught(vm)?;
        may_switch |= sched.has_threads.get() && !sched.outside.is_repeatable.get() && review_turn(vm);
    }
    // The host's function may hold a lock of its own, which it would deadlock on in another thread.
    if !sched.owes_switch.get() || sched.locals.pins.get() > 0 {
        sched.owes_switch.set(false);
    } else if may_switch {
        switch(vm)?;
    } else {
        vm.heap.request_safe_point();
    }
    Ok(())
}

/// Decides whether the turn is over. True if it is so long over that even a built-in must give way.
fn review_turn(vm: &Vm) -> bool {
    let sched = &vm.sched;
    if sched.stress_seed.get() != 0 {
        shuffle(vm);
        return true;
    }
    let interval = Duration::try_from_secs_f64(sched.switch_interval.get()).unwrap_or(Duration::MAX);
    let (now, waiting) = (idle::now(vm), || sched.ready.borrow().len());
    if now.saturating_sub(sched.polled_at.get()) >= interval {
        sched.polled_at.set(now);
        let before = waiting();
        idle::gather(vm);
        // What has just been found may have been waiting for a whole interval.
        sched.owes_switch.update(|owes| owes || waiting() > before);
    }
    let start = sched.turn_start.get().unwrap_or(now);
    sched.turn_start.set((waiting() > 0).then_some(start));
    let length = now.saturating_sub(start);
    sched.owes_switch.update(|owes| owes || waiting() > 0 && length >= interval);
    length >= BUILTIN_PATIENCE
}

fn shuffle(vm: &Vm) {
    let sched = &vm.sched;
    idle::gather(vm);
    sched.stress_seed.update(|seed| seed.wrapping_mul(0xD134_2543_DE82_EF95));
    let mut ready = sched.ready.borrow_mut();
    let skipped = (sched.stress_seed.get() >> 40) as usize % ready.len().max(1);
    ready.rotate_left(skipped);
    sched.owes_switch.set(true);
}

/// Runs the host's own code, whose frames may be tied to their system thread. Until it returns, the run does not
/// pause, the host's call does not end, and this thread gives way to others only if it waits.
#[inline]
pub fn pinned<R>(vm: &Vm, work: impl FnOnce() -> R) -> R {
    let counts = [&vm.sched.pins, &vm.sched.locals.pins];
    counts.iter().for_each(|pins| pins.update(|count| count + 1));
    let result = work();
    counts.iter().for_each(|pins| pins.update(|count| count - 1));
    if vm.sched.has_threads.get() {
        vm.sched.unpinned.wake_all(vm);
    }
    result
}

/// Holds up the end of the host's call until no thread is inside one of the host's functions.
#[cold]
pub(super) fn await_pinned(vm: &Vm) -> Result<()> {
    while vm.sched.pins.get() > 0 && vm.sched.locals.pins.get() == 0 {
        vm.sched.unpinned.wait(vm, None)?;
    }
    Ok(())
}

/// Leaves the threads fit for the host to have control. A halt ends them all.
#[cold]
pub(super) fn settle(vm: &Vm) {
    if vm.sched.pins.get() > 0 {
        vm.halt(Halt::Interrupted);
    }
    if vm.halted().is_some() {
        thread::stop_all(vm);
    }
}
