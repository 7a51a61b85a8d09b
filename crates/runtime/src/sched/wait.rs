//! The ways to wait. Each lets other threads run, runs signal handlers, and ends at a limit or an interrupt.
//!
//! So script code may run inside any of them, and no borrow may be held across one.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::task::Waker;
use std::time::{Duration, Instant};

use super::outside::{GLANCE, Interest, lock};
use super::thread::Ident;
use super::{idle, limits, scheduler};
use crate::{Result, Trace, Vm, error};

/// How many system threads one interpreter's jobs may have. A job goes on after its caller has given up.
const MAX_WORKERS: usize = 256;
const WORKER_STACK: usize = 512 << 10;

/// Names one wait. Whatever could end the wait keeps only this, so a late wake-up finds nothing and does nothing.
pub(super) type Key = u64;

/// A moment by the scheduler's clock, which follows the host's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Deadline(pub(super) Duration);

impl Deadline {
    pub fn after(vm: &Vm, delay: Duration) -> Self {
        Self(idle::now(vm).saturating_add(delay))
    }

    pub fn has_passed(self, vm: &Vm) -> bool {
        self.0 <= idle::now(vm)
    }
}

struct Wait<'a> {
    vm: &'a Vm,
    key: Key,
    deadline: Option<Deadline>,
    /// Whether something outside the interpreter could end it.
    is_outside: bool,
}

impl<'a> Wait<'a> {
    fn begin(vm: &'a Vm, deadline: Option<Deadline>, is_outside: bool) -> Self {
        vm.sched.last_key.update(|last| last + 1);
        let wait = Self { vm, key: vm.sched.last_key.get(), deadline, is_outside };
        wait.arm();
        deadline.inspect(|&deadline| _ = vm.sched.clock.timers.borrow_mut().insert((deadline, wait.key)));
        vm.sched.outside.expected.update(|count| count + usize::from(is_outside));
        wait
    }

    fn arm(&self) {
        self.vm.sched.waits.borrow_mut().insert(self.key, scheduler::current(self.vm));
    }

    fn is_woken(&self) -> bool {
        !self.vm.sched.waits.borrow().contains_key(&self.key)
    }

    /// False at the deadline, or once `gives_up` says so.
    fn finish(&self, gives_up: &dyn Fn() -> bool) -> Result<bool> {
        while !self.is_woken() {
            if self.deadline.is_some_and(|deadline| deadline.has_passed(self.vm)) || gives_up() {
                return Ok(false);
            }
            scheduler::block(self.vm)?;
        }
        Ok(true)
    }
}

impl Drop for Wait<'_> {
    fn drop(&mut self) {
        let sched = &self.vm.sched;
        sched.waits.borrow_mut().remove(&self.key);
        self.deadline.inspect(|&deadline| _ = sched.clock.timers.borrow_mut().remove(&(deadline, self.key)));
        sched.outside.expected.update(|count| count - usize::from(self.is_outside));
    }
}

/// False if the wait is over already.
pub(super) fn wake(vm: &Vm, key: Key) -> bool {
    let thread = vm.sched.waits.borrow_mut().remove(&key);
    thread.map(|thread| scheduler::make_ready(vm, thread)).is_some()
}

/// Threads that wait for another to wake them, in the order in which they came.
#[derive(Default, Trace)]
pub struct WaitQueue(#[untraced] RefCell<VecDeque<Key>>);

impl WaitQueue {
    /// True once woken, and false at the deadline.
    pub fn wait(&self, vm: &Vm, deadline: Option<Deadline>) -> Result<bool> {
        self.wait_after(vm, deadline, &mut || Ok(()))
    }

    /// Joins the queue before it runs `first`, so that a wake-up that this leads to is not missed.
    pub fn wait_after(
        &self,
        vm: &Vm,
        deadline: Option<Deadline>,
        first: &mut dyn FnMut() -> Result<()>,
    ) -> Result<bool> {
        let wait = Wait::begin(vm, deadline, false);
        self.0.borrow_mut().push_back(wait.key);
        let outcome = first().and_then(|()| wait.finish(&|| false));
        if !wait.is_woken() {
            let mut keys = self.0.borrow_mut();
            keys.binary_search(&wait.key).ok().and_then(|place| keys.remove(place));
        } else if outcome.is_err() {
            // A signal handler has raised, and the wake-up must not be lost with it.
            self.wake_one(vm);
        }
        outcome
    }

    /// False if no thread was waiting. Runs no script code.
    #[inline]
    pub fn wake_one(&self, vm: &Vm) -> bool {
        !self.is_empty() && self.wake_next(vm).is_some()
    }

    /// Like `wake_one`, and tells which thread that was.
    pub(super) fn wake_next(&self, vm: &Vm) -> Option<Ident> {
        std::iter::from_fn(|| self.0.borrow_mut().pop_front()).find_map(|key| {
            let ident = vm.sched.waits.borrow().get(&key)?.ident;
            wake(vm, key).then_some(ident)
        })
    }

    pub fn wake_all(&self, vm: &Vm) {
        while self.wake_one(vm) {}
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    pub fn len(&self) -> usize {
        self.0.borrow().len()
    }
}

pub fn sleep(vm: &Vm, length: Duration) -> Result<()> {
    if length.is_zero() {
        return scheduler::yield_now(vm);
    }
    Wait::begin(vm, Some(Deadline::after(vm, length)), false).finish(&|| false).map(drop)
}

/// Waits for one of the system's descriptors. False at the deadline. True may be stale, so be ready to wait again.
pub fn wait_ready(vm: &Vm, descriptor: i32, interest: Interest, deadline: Option<Instant>) -> Result<bool> {
    wait_any(vm, &[(descriptor, interest)], deadline)
}

/// Like `wait_ready`, for the first of several.
pub fn wait_any(vm: &Vm, watched: &[(i32, Interest)], deadline: Option<Instant>) -> Result<bool> {
    let deadline = deadline.map(|it| Deadline::after(vm, it.saturating_duration_since(Instant::now())));
    watch(vm, watched, deadline, &|| false)
}

/// Like `wait_any`, but `nudge` ends it as the deadline would. That spares an event loop a pipe to wake itself by.
pub fn select(vm: &Vm, watched: &[(i32, Interest)], deadline: Option<Deadline>) -> Result<bool> {
    let thread = scheduler::current(vm);
    let mut wait = |until| watch(vm, watched, until, &|| thread.is_nudged.take());
    if watched.is_empty() { wait(deadline) } else { wait_paying(vm, deadline, &mut wait) }
}

/// For a wait that a script can make endless, though the scheduler cannot tell. A host that withholds the clock counts
/// on its fuel limit to end the call, so there the wait costs a unit for each microsecond.
pub fn wait_paying(
    vm: &Vm,
    deadline: Option<Deadline>,
    wait: &mut dyn FnMut(Option<Deadline>) -> Result<bool>,
) -> Result<bool> {
    while limits::has_fuel_limit(vm) && vm.host().monotonic_clock().is_err() {
        let pause = Deadline::after(vm, GLANCE);
        if deadline.is_some_and(|deadline| deadline <= pause) {
            break;
        }
        match wait(Some(pause))? {
            false if pause.has_passed(vm) => vm.charge(GLANCE.as_micros() as usize)?,
            outcome => return Ok(outcome),
        }
    }
    wait(deadline)
}

/// Ends the `select` that a thread is in, or else its next one. With `false`, takes that back.
pub fn nudge(vm: &Vm, ident: Ident, is_nudged: bool) {
    if let Some(thread) = scheduler::find(vm, ident) {
        thread.is_nudged.set(is_nudged);
        if is_nudged && ident != vm.sched.current.get() {
            scheduler::make_ready(vm, thread);
        }
    }
}

fn watch(
    vm: &Vm,
    watched: &[(i32, Interest)],
    deadline: Option<Deadline>,
    gives_up: &dyn Fn() -> bool,
) -> Result<bool> {
    let wait = Wait::begin(vm, deadline, !watched.is_empty());
    if watched.is_empty() {
        return wait.finish(gives_up);
    }
    vm.charge(watched.len())?;
    vm.sched.outside.watch(vm, wait.key, watched).map_err(|cause| vm.os_error(&cause, None))?;
    let outcome = wait.finish(gives_up);
    vm.sched.outside.forget(wait.key, watched);
    outcome
}

/// Waits for another system thread. `is_done` is asked at once, and again each time that the waker is used.
pub fn wait_outside(
    vm: &Vm,
    deadline: Option<Deadline>,
    is_done: &mut dyn FnMut(&Waker) -> bool,
) -> Result<bool> {
    let wait = Wait::begin(vm, deadline, true);
    let waker = vm.sched.outside.waker(wait.key);
    while !is_done(&waker) {
        if !wait.finish(&|| false)? {
            return Ok(false);
        }
        wait.arm();
    }
    Ok(true)
}

/// Carries one answer to a waiting thread, from any system thread.
struct Reply<T> {
    /// Filled when this is dropped, if only with `None`.
    slot: Arc<Mutex<Option<Option<T>>>>,
    waker: Waker,
}

impl<T> Reply<T> {
    fn send(self, answer: T) {
        *lock(&self.slot) = Some(Some(answer));
    }
}

impl<T> Drop for Reply<T> {
    fn drop(&mut self) {
        lock(&self.slot).get_or_insert(None);
        self.waker.wake_by_ref();
    }
}

/// Hands `ask` the means to answer, and waits. `None` if that is dropped unused.
fn await_reply<T>(vm: &Vm, ask: impl FnOnce(Reply<T>)) -> Result<Option<T>> {
    let (slot, mut ask) = (Arc::new(Mutex::new(None)), Some(ask));
    wait_outside(vm, None, &mut |waker| {
        if let Some(ask) = ask.take() {
            ask(Reply { slot: slot.clone(), waker: waker.clone() });
        }
        lock(&slot).is_some()
    })?;
    Ok(lock(&slot).take().flatten())
}

/// Runs what cannot be polled on a system thread of its own. If the wait is cut short, the job still runs to its
/// end, and its result is dropped.
pub fn off_thread<T: Send + 'static>(vm: &Vm, job: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let permit = admit_worker(vm)?;
    let answer = await_reply(vm, |reply| start_worker(permit, Box::new(move || reply.send(job()))))?;
    answer.ok_or_else(|| error!(vm, RUNTIME_ERROR, "can't start new thread"))
}

fn admit_worker(vm: &Vm) -> Result<Arc<()>> {
    vm.charge(1000)?;
    loop {
        let permit = vm.sched.outside.worker_permit();
        if Arc::strong_count(&permit) <= MAX_WORKERS {
            return Ok(permit);
        }
        drop(permit);
        wait_outside(vm, Some(Deadline::after(vm, Duration::from_millis(10))), &mut |_| false)?;
    }
}

fn start_worker(permit: Arc<()>, job: Box<dyn FnOnce() + Send>) {
    _ = std::thread::Builder::new().stack_size(WORKER_STACK).spawn(move || drop((job(), permit)));
}
