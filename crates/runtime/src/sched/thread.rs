//! A thread's life: starting, joining, and being stopped.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::fiber::{self, Fiber, Parked};
use super::wait::{Deadline, WaitQueue};
use super::{housekeeping, scheduler};
use crate::engine::{self, FrameRef};
use crate::exceptions::SYSTEM_EXIT;
use crate::{Buf, Dict, Field, Halt, Ref, Result, Tuple, Value, Vm, Weak, raise, report};

/// Names a thread. One interpreter never uses a number twice, and never zero.
pub type Ident = u64;

/// The thread that the host calls in on.
pub(super) const ROOT: Ident = 1;

#[derive(Default)]
pub(super) struct Thread {
    pub ident: Ident,
    /// Empty for the root, and while the thread runs.
    pub fiber: Cell<Option<Fiber>>,
    pub parked: Parked,
    pub is_ready: Cell<bool>,
    pub is_nudged: Cell<bool>,
    pub joiners: WaitQueue,
}

/// What each thread has for itself.
#[derive(Default)]
pub struct Locals {
    /// The current `contextvars.Context`.
    pub context: Field,
    /// The `asyncio` loop that is running.
    pub event_loop: Field,
    /// What `sys.set_asyncgen_hooks` was given.
    pub(crate) generator_hooks: [Field; 2],
    pub(crate) hooks: crate::tracing::ThreadHooks,
    /// The dicts in which this thread has an entry under its ident.
    stores: RefCell<Buf<Weak>>,
    /// How many of the host's functions it is inside.
    pub(super) pins: Cell<u32>,
}

impl Locals {
    fn fields(&self) -> [&Field; 6] {
        let [first_use, finalizer] = &self.generator_hooks;
        [&self.context, &self.event_loop, first_use, finalizer, &self.hooks.trace, &self.hooks.profile]
    }

    pub(super) fn swap(&self, other: &Self) {
        self.fields().into_iter().zip(other.fields()).for_each(|(mine, theirs)| mine.swap(theirs));
        self.stores.swap(&other.stores);
        self.pins.swap(&other.pins);
        self.hooks.is_in_tool.swap(&other.hooks.is_in_tool);
    }

    /// Has this thread's entry in `store`, which is keyed by ident, removed when the thread ends.
    pub fn enrol(&self, vm: &Vm, store: &Ref<Dict>) -> Result<()> {
        let mut stores = self.stores.borrow_mut();
        if stores.len() == stores.capacity() {
            stores.retain(Weak::is_alive);
            let room = stores.len();
            stores.reserve(vm, room)?;
        }
        stores.push(vm, Weak::new(vm, store.as_value()))
    }

    fn leave_stores(&self, vm: &Vm) {
        let key = Value::from_len(current_ident(vm) as usize);
        for store in self.stores.take().iter().filter_map(Weak::upgrade) {
            store.downcast::<Dict>().inspect(|store| _ = store.remove(vm, &key));
        }
    }

    pub(crate) fn clear(&self, vm: &Vm) {
        self.leave_stores(vm);
        self.fields().iter().for_each(|field| _ = field.take());
        if vm.tracing.is_on() {
            // It can fail only when more events are wanted.
            _ = crate::tracing::refresh(vm);
        }
    }
}

#[inline]
pub fn locals(vm: &Vm) -> &Locals {
    &vm.sched.locals
}

/// Visits what each thread has for itself.
pub(crate) fn for_each_locals(vm: &Vm, mut visit: impl FnMut(&Locals)) {
    super::limits::owe(vm, thread_count(vm));
    visit(locals(vm));
    let threads = vm.sched.threads.borrow();
    let others = threads.values().filter(|thread| thread.ident != current_ident(vm));
    others.for_each(|thread| visit(&thread.parked.locals));
}

#[inline]
pub fn current_ident(vm: &Vm) -> Ident {
    vm.sched.current.get()
}

/// The thread that handles signals: the root or, in the child of a fork, the one that forked.
#[inline]
pub fn main_ident(vm: &Vm) -> Ident {
    vm.sched.main.get()
}

/// How many threads have started and not ended, with the main one.
pub fn thread_count(vm: &Vm) -> usize {
    vm.sched.threads.borrow().len().max(1)
}

pub fn is_alive(vm: &Vm, ident: Ident) -> bool {
    ident == current_ident(vm) || vm.sched.threads.borrow().contains_key(&ident)
}

/// Starts `callable(*args, **keywords)` in a new thread, which runs when its turn comes.
pub fn spawn(vm: &Vm, callable: Value, args: Ref<Tuple>, keywords: Ref<Dict>, stack: usize) -> Result<Ident> {
    if vm.is_finalizing.get() {
        raise!(vm, PYTHON_FINALIZATION_ERROR, "can't create new thread at interpreter shutdown");
    }
    // About what mapping a stack costs.
    vm.charge(100)?;
    let (sched, parked) = (&vm.sched, Parked::default());
    let fiber = Fiber::new(vm, &parked, stack, move |vm| live(vm, callable, args, keywords))?;
    scheduler::root(vm);
    sched.last_ident.update(|last| last + 1);
    let (ident, fiber) = (sched.last_ident.get(), Cell::new(Some(fiber)));
    let thread = Rc::new(Thread { ident, fiber, parked, ..Thread::default() });
    sched.threads.borrow_mut().insert(ident, thread.clone());
    sched.has_threads.set(true);
    scheduler::make_ready(vm, thread);
    Ok(ident)
}

fn live(vm: &Vm, callable: Value, args: Ref<Tuple>, keywords: Ref<Dict>) {
    match vm.check_running().and_then(|()| vm.call_with_dict(&callable, &args, &keywords)) {
        Err(error) if !error.matches(&SYSTEM_EXIT) => {
            report::unraisable(vm, error, "in thread started by", &callable);
        }
        _ => {}
    }
    drop((callable, args, keywords));
    locals(vm).leave_stores(vm);
    if vm.halted().is_none() {
        housekeeping::run_finalizers(vm);
    }
    if current_ident(vm) == main_ident(vm) {
        _ = end_forked_process(vm);
    }
    locals(vm).clear(vm);
}

/// When a thread forks, the child has no other code to go back to.
fn end_forked_process(vm: &Vm) -> Result<Value> {
    join_threads(vm);
    _ = crate::flush_standard_streams(vm);
    vm.call_method(&vm.import("os")?, "_exit", [&Value::from_i32(0)])
}

/// Waits for a thread to end. False at the deadline.
pub fn join(vm: &Vm, ident: Ident, deadline: Option<Deadline>) -> Result<bool> {
    if ident == current_ident(vm) {
        raise!(vm, RUNTIME_ERROR, "Cannot join current thread");
    }
    scheduler::find(vm, ident).map_or(Ok(true), |thread| thread.joiners.wait(vm, deadline))
}

/// Waits for the threads that are not daemons, as a program does at its end.
pub fn join_threads(vm: &Vm) {
    let threading = vm.intern("threading").ok().and_then(|name| vm.modules().ok()?.get_name(vm, &name));
    if let Some(threading) = threading.filter(|_| vm.halted().is_none())
        && let Ok(Some(shut_down)) = vm.try_attr(&threading, "_shutdown")
        && let Err(error) = vm.call(&shut_down, [])
    {
        report::unraisable(vm, error, "on threading shutdown of", &threading);
    }
}

/// Unwinds every thread but the root, as a halt does, whether or not there has been one.
pub(crate) fn stop_all(vm: &Vm) {
    let sched = &vm.sched;
    if sched.has_threads.get() && fiber::is_on_root(vm) {
        let (halted, trail) = (vm.halted(), vm.meter.trail.take());
        vm.halt(Halt::Interrupted);
        let threads = Vec::from_iter(sched.threads.borrow().values().cloned());
        threads
            .iter()
            .filter(|thread| thread.ident != ROOT)
            .for_each(|thread| _ = scheduler::run(vm, thread));
        sched.ready.borrow_mut().retain(|thread| thread.ident == ROOT);
        housekeeping::run_finalizers(vm);
        sched.halts.update(|halts| halts + 1);
        vm.meter.trail.replace(trail);
        vm.heap.halted.set(halted);
    }
    fiber::free_spare_stacks(vm);
}

/// Must be called in the child of a fork, which has only the thread that forked.
///
/// The others are not unwound, because what they hold, such as a temporary folder, still belongs to the parent.
pub fn after_fork(vm: &Vm) {
    let (sched, survivor) = (&vm.sched, current_ident(vm));
    let mut threads = sched.threads.borrow_mut();
    sched.abandoned.borrow_mut().extend(threads.extract_if(.., |&ident, _| ident != survivor).map(|it| it.1));
    sched.ready.borrow_mut().retain(|thread| thread.ident == survivor);
    sched.waits.borrow_mut().retain(|_, thread| thread.ident == survivor);
    sched.pins.set(sched.locals.pins.get());
    sched.has_threads.set(survivor != ROOT);
    sched.main.set(survivor);
    sched.signals.forget_caught();
    sched.outside.disown();
}

/// Visits the innermost frame of every thread that has one, even of those that a fork has left behind.
pub(crate) fn for_each_frame(vm: &Vm, mut visit: impl FnMut(Ident, FrameRef) -> Result<()>) -> Result<()> {
    engine::current_frame(vm).map_or(Ok(()), |frame| visit(current_ident(vm), frame))?;
    let (threads, abandoned) = (vm.sched.threads.borrow(), vm.sched.abandoned.borrow());
    let mut all = threads.values().chain(abandoned.iter());
    all.try_for_each(|thread| thread.parked.frame().map_or(Ok(()), |frame| visit(thread.ident, frame)))
}

/// What `sys._current_frames` gives or, with `exceptions`, `sys._current_exceptions`.
pub(crate) fn snapshot(vm: &Vm, exceptions: bool) -> Result<Ref<Dict>> {
    let found = Dict::new(vm)?;
    vm.charge(thread_count(vm))?;
    for_each_frame(vm, |ident, frame| {
        let value = match frame.chain(vm).find(|frame| !frame.code().origin.is_hidden) {
            Some(_) if exceptions => {
                frame.chain(vm).find_map(|it| it.handled_exception()).unwrap_or_default()
            }
            Some(frame) => frame.object(vm)?.into(),
            None => return Ok(()),
        };
        if is_alive(vm, ident) { found.set(vm, &Value::from_len(ident as usize), value) } else { Ok(()) }
    })?;
    Ok(found)
}
