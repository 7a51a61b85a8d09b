//! How the scheduler hears from outside the interpreter: from descriptors, and from other system threads.

use std::cell::{Cell, RefCell};
use std::io::{self, ErrorKind};
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Wake, Waker};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::limits;
use super::wait::Key;
use crate::{Interrupt, Vm};

/// How often a wait looks at what cannot wake it: the flags of an `Interrupt`, which a signal handler may set.
pub(super) const GLANCE: Duration = Duration::from_millis(10);

/// The key of no wait.
const NOBODY: Key = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interest {
    Read,
    Write,
    /// Out-of-band data.
    Urgent,
    /// Only an error or a hang-up, which end the other kinds of wait too.
    Failure,
}

/// Waits for the system's descriptors, on behalf of all of an interpreter's threads.
pub trait Poller: Send {
    /// Has `wait` report `key` once any of these is ready.
    fn watch(&mut self, key: u64, watched: &[(i32, Interest)]) -> io::Result<()>;

    /// Undoes `watch`, whether or not `key` has been reported.
    fn forget(&mut self, key: u64, watched: &[(i32, Interest)]);

    /// Adds to `ready`, or is woken, and gives true. False after `timeout`.
    fn wait(&mut self, timeout: Option<Duration>, ready: &mut Vec<u64>) -> bool;

    /// Ends the `wait` that is in progress, or else the next one.
    fn waker(&self) -> Waker;

    /// From now on, a signal that the process catches must wake it.
    fn hear_signals(&mut self) {}
}

pub(super) fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The poller of an interpreter that has not needed the host's.
#[derive(Default)]
struct Latch {
    is_open: Mutex<bool>,
    opened: Condvar,
}

impl Wake for Latch {
    fn wake(self: Arc<Self>) {
        *lock(&self.is_open) = true;
        self.opened.notify_one();
    }
}

impl Poller for Arc<Latch> {
    fn watch(&mut self, _: u64, _: &[(i32, Interest)]) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }

    fn forget(&mut self, _: u64, _: &[(i32, Interest)]) {}

    fn wait(&mut self, timeout: Option<Duration>, _: &mut Vec<u64>) -> bool {
        let timeout = timeout.unwrap_or(Duration::MAX);
        let waited = self.opened.wait_timeout_while(lock(&self.is_open), timeout, |is_open| !*is_open);
        std::mem::take(&mut *waited.unwrap_or_else(PoisonError::into_inner).0)
    }

    fn waker(&self) -> Waker {
        self.clone().into()
    }
}

/// What an interpreter shares with the system threads that work for it.
struct Shared {
    /// The waits to wake, and whom to tell of the next.
    inbox: Mutex<(Vec<Key>, Option<Waker>)>,
    poller: Mutex<Box<dyn Poller>>,
    /// Each worker holds a copy, which counts them.
    permit: Arc<()>,
}

impl Shared {
    fn post(&self, keys: &[Key]) {
        let mut inbox = lock(&self.inbox);
        inbox.0.extend(keys);
        let listener = inbox.1.take();
        drop(inbox);
        listener.into_iter().for_each(Waker::wake);
    }

    /// False if there is post already.
    fn listen(&self, listener: Waker) -> bool {
        let mut inbox = lock(&self.inbox);
        inbox.1 = inbox.0.is_empty().then_some(listener);
        inbox.1.is_some()
    }
}

struct Cord(Arc<Shared>, Key);

impl Wake for Cord {
    fn wake(self: Arc<Self>) {
        self.0.post(&[self.1]);
    }
}

#[derive(Default)]
pub(super) struct Outside {
    shared: RefCell<Option<Arc<Shared>>>,
    has_host_poller: Cell<bool>,
    /// How many waits something outside could end.
    pub expected: Cell<usize>,
    /// How many of those are for descriptors.
    watching: Cell<usize>,
    /// Whether the host's call is one that must not block its system thread.
    pub is_async: Cell<bool>,
    /// What such a call is to wait for.
    pub nap: Cell<Option<Nap>>,
    /// Whether the host has been asked for something that it can give while the run is paused.
    pub expects_answers: Cell<bool>,
    pub is_repeatable: Cell<bool>,
}

impl Outside {
    fn shared(&self) -> Arc<Shared> {
        let make = || {
            let poller: Box<dyn Poller> = Box::new(Arc::<Latch>::default());
            Arc::new(Shared { inbox: Mutex::default(), poller: Mutex::new(poller), permit: Arc::default() })
        };
        self.shared.borrow_mut().get_or_insert_with(make).clone()
    }

    pub fn waker(&self, key: Key) -> Waker {
        Arc::new(Cord(self.shared(), key)).into()
    }

    pub fn worker_permit(&self) -> Arc<()> {
        self.shared().permit.clone()
    }

    fn use_host_poller(&self, vm: &Vm) -> io::Result<()> {
        if !self.has_host_poller.get() {
            *lock(&self.shared().poller) = vm.host().poller()?;
            self.has_host_poller.set(true);
        }
        Ok(())
    }

    pub fn watch(&self, vm: &Vm, key: Key, watched: &[(i32, Interest)]) -> io::Result<()> {
        self.use_host_poller(vm)?;
        lock(&self.shared().poller).watch(key, watched).map(|()| self.watching.update(|count| count + 1))
    }

    pub fn forget(&self, key: Key, watched: &[(i32, Interest)]) {
        self.watching.update(|count| count - 1);
        lock(&self.shared().poller).forget(key, watched);
    }

    /// The waits that have been ended from outside. With `polls`, it looks at the descriptors too.
    pub fn take_ended(&self, polls: bool) -> Vec<Key> {
        let Some(shared) = self.shared.borrow().clone().filter(|_| self.expected.get() > 0 || !polls) else {
            return Vec::new();
        };
        let mut keys = std::mem::take(&mut *lock(&shared.inbox)).0;
        if polls && self.watching.get() > 0 {
            lock(&shared.poller).wait(Some(Duration::ZERO), &mut keys);
        }
        keys
    }

    pub fn nap(&self, vm: &Vm, timer: Option<Duration>) -> Nap {
        let (signals, interrupt) = (&vm.sched.signals, limits::shared_interrupt(vm));
        let mut timeout = timer.into_iter().chain(limits::time_left(vm)).min();
        if signals.has_source() && self.use_host_poller(vm).is_ok() {
            lock(&self.shared().poller).hear_signals();
            timeout = if signals.have_arrived() { Some(Duration::ZERO) } else { timeout };
        } else if signals.has_source() {
            timeout = Some(timeout.map_or(GLANCE, |timeout| timeout.min(GLANCE)));
        }
        let needs_watcher = timeout.is_some() || interrupt.is_some() || self.has_host_poller.get();
        Nap {
            timer,
            vigil: Vigil { shared: self.shared(), timeout, interrupt },
            needs_watcher,
            watcher: None,
        }
    }

    /// After a fork, the poller is the parent's too, and a worker that is gone may hold the inbox.
    pub fn disown(&self) {
        if let Some(shared) = self.shared.take() {
            *lock(&shared.poller) = Box::new(Arc::<Latch>::default());
            std::mem::forget(shared);
        }
        self.has_host_poller.set(false);
    }
}

#[derive(Clone)]
struct Vigil {
    shared: Arc<Shared>,
    timeout: Option<Duration>,
    interrupt: Option<Interrupt>,
}

impl Vigil {
    /// Blocks until the poller has something to tell, the time is up, or there is an interrupt.
    fn keep(&self) -> Vec<Key> {
        let (mut poller, mut keys) = (lock(&self.shared.poller), Vec::new());
        let Some(interrupt) = &self.interrupt else {
            poller.wait(self.timeout, &mut keys);
            return keys;
        };
        let start = Instant::now();
        loop {
            let left = self.timeout.unwrap_or(Duration::MAX).saturating_sub(start.elapsed());
            if poller.wait(Some(left.min(GLANCE)), &mut keys) || left <= GLANCE || interrupt.is_pending() {
                return keys;
            }
        }
    }
}

/// The time for which no thread can run. As a future it works on any executor, because a system thread of its own
/// does the blocking.
pub struct Nap {
    /// How long it was until the next of the script's own timeouts.
    pub timer: Option<Duration>,
    vigil: Vigil,
    needs_watcher: bool,
    /// With what wakes it, and whether it has stopped waiting.
    watcher: Option<(JoinHandle<()>, Waker, Arc<AtomicBool>)>,
}

impl Nap {
    /// Blocks, and gives the waits that the poller has ended.
    pub(super) fn take(self) -> Vec<Key> {
        let waker = lock(&self.vigil.shared.poller).waker();
        if self.vigil.shared.listen(waker) { self.vigil.keep() } else { Vec::new() }
    }
}

impl Future for Nap {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, task: &mut Context) -> Poll<()> {
        if !self.vigil.shared.listen(task.waker().clone()) {
            return Poll::Ready(());
        } else if std::mem::take(&mut self.needs_watcher) {
            let (vigil, is_done) = (self.vigil.clone(), Arc::<AtomicBool>::default());
            let (waker, done) = (lock(&vigil.shared.poller).waker(), is_done.clone());
            let watch = move || {
                let mut keys = vigil.keep();
                keys.push(NOBODY);
                done.store(true, Ordering::Release);
                vigil.shared.post(&keys);
            };
            match std::thread::Builder::new().spawn(watch) {
                Ok(watcher) => self.watcher = Some((watcher, waker, is_done)),
                // The scheduler will look around, and ask again.
                Err(_) => return Poll::Ready(()),
            }
        }
        Poll::Pending
    }
}

impl Drop for Nap {
    fn drop(&mut self) {
        if let Some((watcher, waker, is_done)) = self.watcher.take() {
            // The watcher must not wake a task that may be the one that is joining it.
            lock(&self.vigil.shared.inbox).1 = None;
            if !is_done.load(Ordering::Acquire) {
                waker.wake();
            }
            _ = watcher.join();
        }
    }
}

/// Says whether the host's call must not block. Then a run that can pause does so when no thread can run.
pub fn set_async(vm: &Vm, is_async: bool) {
    vm.sched.outside.is_async.set(is_async);
}

/// Says whether the host may yet wake a thread, so that a run whose threads all wait is not stuck.
pub fn expect_answers(vm: &Vm, are_expected: bool) {
    vm.sched.outside.expects_answers.set(are_expected);
}

/// Makes the schedule depend on nothing but what the host answers. Threads then switch only where they wait, and a run
/// in which none can go on is always paused, for the host to move the clock.
pub fn make_repeatable(vm: &Vm) {
    vm.sched.outside.is_repeatable.set(true);
}

/// A nap that ends after `timer`, or at a limit or an interrupt.
pub fn nap_for(vm: &Vm, timer: Option<Duration>) -> Nap {
    vm.sched.outside.nap(vm, timer)
}

/// What to wait for before a paused run is resumed, if it paused because no thread could run.
pub fn take_nap(vm: &Vm) -> Option<Nap> {
    vm.sched.outside.nap.take()
}
