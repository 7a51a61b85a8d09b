//! Safe points: the places where finalizers and the collector, and so script code, may run.

use vm_syntax::SortCompactly;

use super::{collection, limits, scheduler};
use crate::sys::flush_standard_streams;
use crate::{Result, Special, Value, Vm, report};

/// Leaves nothing undone that the host's call has caused. Fails if the script has been halted.
#[inline]
pub fn end_call(vm: &Vm) -> Result<()> {
    if !vm.heap.awaiting_finalizer.borrow().is_empty() {
        run_finalizers(vm);
    }
    if vm.sched.has_threads.get() {
        scheduler::await_pinned(vm)?;
    }
    vm.check_running()?;
    if vm.config.buffers_output { flush_standard_streams(vm) } else { Ok(()) }
}

#[inline]
pub(crate) fn is_due(vm: &Vm) -> bool {
    !vm.heap.awaiting_finalizer.borrow().is_empty() || collection::is_due(vm) || is_scheduler_due(vm)
}

#[inline]
fn is_scheduler_due(vm: &Vm) -> bool {
    vm.sched.is_due.get() || vm.sched.owes_switch.get()
}

/// Checks the limits, then runs due finalizers, collections and signal handlers. Script code may run.
#[cold]
#[inline(never)]
pub fn safe_point(vm: &Vm) -> Result<()> {
    pass(vm, false)
}

/// A safe point at a jump or at the start of a call, where threads also take turns.
#[cold]
#[inline(never)]
pub(crate) fn between_instructions(vm: &Vm) -> Result<()> {
    pass(vm, true)
}

/// Pays one tick at such a place.
#[inline(always)]
pub(crate) fn tick_between_instructions(vm: &Vm) -> Result<()> {
    vm.heap.ticks.set(vm.heap.ticks.get().wrapping_sub(1));
    if vm.heap.ticks.get() < 0 { between_instructions(vm) } else { Ok(()) }
}

fn pass(vm: &Vm, is_between_instructions: bool) -> Result<()> {
    limits::check(vm, true)?;
    run(vm);
    if vm.halted().is_some() {
        limits::check(vm, true)
    } else if is_scheduler_due(vm) {
        scheduler::attend(vm, is_between_instructions)
    } else {
        Ok(())
    }
}

/// Runs due finalizers and collections.
#[cold]
#[inline(never)]
pub(crate) fn run(vm: &Vm) {
    run_finalizers(vm);
    collection::collect_if_due(vm);
}

/// Runs `__del__` for the objects that have died. What each held is dealt with before the next.
pub(crate) fn run_finalizers(vm: &Vm) {
    let mut pending = Vec::new();
    loop {
        pending.extend(vm.heap.awaiting_finalizer.borrow_mut().drain(..).rev());
        let Some(object) = pending.pop() else { return };
        match crate::WeakReference::due_callback(&object) {
            None => finalize(vm, &object),
            Some(_) if !may_run_finalizers(vm) => {}
            Some(callback) => {
                if let Err(error) = vm.call(&callback, [&object]) {
                    report::unraisable(vm, error, "while calling weakref callback", &callback);
                }
            }
        }
    }
}

fn may_run_finalizers(vm: &Vm) -> bool {
    vm.halted().is_none() && !vm.is_past_finalizers.get()
}

/// Finalizes objects that die together. A file is closed only after whatever may still write to it.
pub(crate) fn finalize_in_order(vm: &Vm, mut due: Vec<&Value>) {
    due.sort_compactly_by_key(|object| crate::io::closing_order(object));
    due.into_iter().filter(|object| object.awaits_finalizer()).for_each(|object| finalize(vm, object));
}

pub(crate) fn finalize(vm: &Vm, object: &Value) {
    object.mark_finalized();
    if !may_run_finalizers(vm) {
        limits::tidy_up(vm, || crate::io::salvage(vm, object));
    } else if let Some(method) = object.special(Special::Del)
        && let Err(error) = vm.invoke(&method, [object])
    {
        report::unraisable(vm, error, "while calling deallocator", &method);
    }
}
