//! Interpreters that a script makes. Each runs on a system thread of its own while it is called, with its maker's
//! grants, and the whole family draws on one allowance of memory and fuel.
//!
//! Members share no object. Only bytes pass between them.

use std::any::Any;
use std::cell::{Cell, OnceCell};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, OnceLock};

use super::outside::lock;
use super::{housekeeping, limits, off_thread, thread};
use crate::{Config, Halt, Interrupt, Limits, OwnedVm, Result, Vm, lifecycle, raise};

/// Dropping an interpreter drops those that it has made, on the same native stack.
const MAX_GENERATIONS: u32 = 4;
/// What an interpreter takes beside its heap.
const OVERHEAD: usize = 64 << 10;

#[derive(Default)]
struct Family {
    memory: Arc<AtomicUsize>,
    /// What all members have used since the host's last call began.
    fuel: AtomicU64,
    last_id: AtomicU64,
    common: OnceLock<Arc<dyn Any + Send + Sync>>,
}

#[derive(Default)]
pub(crate) struct Membership {
    family: OnceCell<Arc<Family>>,
    /// Zero for the host's own interpreter.
    id: Cell<u64>,
    generation: Cell<u32>,
    /// How much of this call's fuel the family has been told of.
    reported_fuel: Cell<u64>,
}

fn family(vm: &Vm) -> &Arc<Family> {
    let family = vm.sched.membership.family.get_or_init(Arc::default);
    vm.heap.share_limit(&family.memory);
    family
}

/// Has the memory limit apply to `total`, in which the host counts what it holds for the interpreter. Call it before any
/// script runs, and again when the limit changes.
pub fn count_memory_in(vm: &Vm, total: &Arc<AtomicUsize>) {
    vm.sched
        .membership
        .family
        .get_or_init(|| Arc::new(Family { memory: total.clone(), ..Family::default() }));
    family(vm);
}

/// The number of this interpreter.
pub fn id(vm: &Vm) -> u64 {
    vm.sched.membership.id.get()
}

/// Whether any member has made another.
pub(crate) fn has_grown(vm: &Vm) -> bool {
    vm.sched.membership.family.get().is_some_and(|family| family.last_id.load(Relaxed) > 0)
}

/// The one `T` that all members have in common, unless they have something of another type.
pub fn common<T: Any + Default + Send + Sync>(vm: &Vm) -> Option<Arc<T>> {
    family(vm).common.get_or_init(|| Arc::<T>::default()).clone().downcast().ok()
}

#[inline]
pub(super) fn begin_call(vm: &Vm) {
    let membership = &vm.sched.membership;
    if let Some(family) = membership.family.get() {
        membership.reported_fuel.set(0);
        if membership.id.get() == 0 {
            family.fuel.store(0, Relaxed);
        }
    }
}

/// The fuel that the whole family has used, given what this member has.
pub(super) fn total_fuel(vm: &Vm, used: u64) -> u64 {
    let membership = &vm.sched.membership;
    membership.family.get().map_or(used, |family| {
        let fresh = used.saturating_sub(membership.reported_fuel.replace(used));
        family.fuel.fetch_add(fresh, Relaxed).saturating_add(fresh)
    })
}

/// Counts memory against the family's limit, on any system thread, until it is dropped.
struct Share(Arc<AtomicUsize>, usize);

impl Share {
    fn new(vm: &Vm, bytes: usize) -> Result<Self> {
        let memory = family(vm).memory.clone();
        drop(vm.reserve(bytes)?);
        memory.fetch_add(bytes, Relaxed);
        Ok(Self(memory, bytes))
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.0.fetch_sub(self.1, Relaxed);
    }
}

/// Bytes on their way between members.
pub struct Parcel(Vec<u8>, #[expect(dead_code, reason = "it is only dropped")] Share);

impl Parcel {
    pub fn new(vm: &Vm, bytes: &[u8]) -> Result<Self> {
        vm.charge_bytes(bytes.len())?;
        Share::new(vm, bytes.len().saturating_add(2 * size_of::<Self>()))
            .map(|share| Self(bytes.into(), share))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}

/// An interpreter that runs no script code when it is dropped, since its maker may be in no state to wait for that.
struct Dormant(OwnedVm, #[expect(dead_code, reason = "it is only dropped")] Share);

impl Drop for Dormant {
    fn drop(&mut self) {
        self.0.halt(Halt::Interrupted);
    }
}

/// An interpreter, as its maker holds it.
pub struct Child {
    pub id: u64,
    /// Empty while it runs.
    slot: Arc<Mutex<Option<Dormant>>>,
    interrupt: Interrupt,
}

impl Child {
    pub fn new(vm: &Vm) -> Result<Self> {
        let generation = vm.sched.membership.generation.get() + 1;
        if generation > MAX_GENERATIONS {
            raise!(vm, RECURSION_ERROR, "interpreters may be nested only {MAX_GENERATIONS} deep");
        }
        vm.charge(5000)?;
        let (family, overhead) = (family(vm), Share::new(vm, OVERHEAD)?);
        let host = vm.host().for_another_interpreter().map_err(|cause| vm.os_error(&cause, None))?;
        // SAFETY: only what is `Send` passes to or from the child, and no handle is.
        #[allow(unsafe_code)]
        let made = unsafe { OwnedVm::new(Config { host, limits: Limits::default(), ..vm.config }) }?;
        let (membership, id) = (&made.sched.membership, family.last_id.fetch_add(1, Relaxed) + 1);
        membership.family.get_or_init(|| family.clone());
        membership.id.set(id);
        membership.generation.set(generation);
        made.caches_imports.set(vm.caches_imports.get());
        let interrupt = limits::interrupt(&made);
        Ok(Self { id, slot: Arc::new(Mutex::new(Some(Dormant(made, overhead)))), interrupt })
    }

    pub fn is_running(&self) -> bool {
        lock(&self.slot).is_none()
    }

    /// Waits while the child answers a request. `None` if it is running already, or `serve` fails.
    pub fn call(
        &self,
        vm: &Vm,
        request: Parcel,
        serve: fn(&Vm, Parcel) -> Result<Parcel>,
    ) -> Result<Option<Parcel>> {
        let work = move |child: &Vm| {
            let answer = child.check_running().and_then(|()| serve(child, request)).ok();
            _ = housekeeping::end_call(child)
                .or_else(|_| limits::tidy_up(child, || crate::flush_standard_streams(child)));
            answer
        };
        self.run(vm, move |child| child.enter(|| work(child)))
    }

    /// Waits for the child's threads, and runs its finalizers. False if it is running.
    pub fn close(&self, vm: &Vm) -> Result<bool> {
        let closed = self.run(vm, |child| {
            child.enter(|| thread::join_threads(child));
            lifecycle::shut_down(child);
            Some(())
        });
        Ok(closed?.is_some())
    }

    fn run<T: Send + 'static>(
        &self,
        vm: &Vm,
        work: impl FnOnce(&Vm) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        // Its output must come after what this interpreter has printed.
        _ = crate::flush_standard_streams(vm);
        let (allowance, slot) = (limits::for_child(vm), self.slot.clone());
        let stack = Share::new(vm, allowance.native_stack)?;
        total_fuel(vm, limits::fuel_used(vm));
        let Some(child) = lock(&self.slot).take() else { return Ok(None) };
        self.interrupt.cancel();
        let outcome = off_thread(vm, move || {
            limits::set(&child.0, &allowance);
            family(&child.0);
            limits::begin_call(&child.0);
            let outcome = (work(&child.0), child.0.halted());
            total_fuel(&child.0, limits::fuel_used(&child.0));
            *lock(&slot) = Some(child);
            drop(stack);
            outcome
        });
        match outcome.inspect_err(|_| self.interrupt.trigger())? {
            (_, Some(limit)) => Err(vm.halt(limit)),
            (answer, None) => Ok(answer),
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.interrupt.trigger();
    }
}
