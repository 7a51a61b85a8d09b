//! Runs that can pause and be resumed.
//!
//! Such a run has a native stack of its own, so it can pause inside any built-in that is calling back
//! into the script. That stack holds only the runtime's own frames whenever it is suspended, which is why
//! the interpreter can still move between threads.

use std::cell::Cell;
use std::ptr::{self, NonNull};

use corosensei::stack::{DefaultStack, Stack};
use corosensei::{Coroutine, CoroutineResult, Yielder};

use crate::sched::{fiber, housekeeping, limits, scheduler};
use crate::{Buf, Error, Halt, Named, Result, Value, Vm};

/// Room below the budget, for the frames between two checks of it.
pub(super) const STACK_MARGIN: usize = 128 << 10;

#[derive(Default)]
pub(crate) struct Pauser {
    /// The run, while it is not running.
    run: Cell<Option<Run>>,
    spare_stack: Cell<Option<DefaultStack>>,
    /// Null unless the run is running, or a thread that it has resumed is.
    yielder: Cell<*const Yielder<(), ()>>,
    is_inside_builtin: Cell<bool>,
}

struct Run {
    coroutine: Coroutine<(), (), Result<Value>>,
    stack_floor: usize,
}

/// Prepares a call for `resume` to carry out, in place of any that is paused.
pub fn start_run(vm: &Vm, callable: Value, values: Buf<Value>, names: Buf<Value>) -> Result<()> {
    cancel_run(vm);
    let size = vm.meter.native_stack.get().saturating_add(STACK_MARGIN);
    let spare = vm.pauser.spare_stack.take().filter(|it| it.base().get() - it.limit().get() >= size);
    let stack = spare.map_or_else(|| DefaultStack::new(size), Ok).map_err(|_| Error::OUT_OF_MEMORY)?;
    let stack_floor = stack.base().get() - vm.meter.native_stack.get();
    let pointer = NonNull::from_ref(vm);
    let coroutine = Coroutine::with_stack(stack, move |yielder, ()| {
        // SAFETY: an interpreter does not move, and ends its run before it is dropped.
        let vm = unsafe { pointer.as_ref() };
        vm.check_running()?;
        vm.pauser.yielder.set(yielder);
        let result = vm.call_with(&callable, Named::new(&values, &names).args());
        vm.pauser.yielder.set(ptr::null());
        result
    });
    vm.pauser.run.set(Some(Run { coroutine, stack_floor }));
    Ok(())
}

pub fn has_run(vm: &Vm) -> bool {
    let run = vm.pauser.run.take();
    let has_run = run.is_some();
    vm.pauser.run.set(run);
    has_run
}

/// Whether a run is paused where its built-in is not ready for any other code to run.
#[inline]
pub fn is_busy(vm: &Vm) -> bool {
    vm.pauser.is_inside_builtin.get()
}

/// Goes on with the run until it ends, or else waits or uses about `fuel`, which gives `None`.
pub fn resume_run(vm: &Vm, fuel: u64) -> Option<Result<Value>> {
    assert!(fiber::is_on_root(vm), "only the host resumes a run");
    let Run { mut coroutine, stack_floor } = vm.pauser.run.take()?;
    let used = limits::fuel_used(vm);
    vm.meter.slice_end.set(Some(used.saturating_add(fuel)));
    if vm.halted().is_none() {
        limits::grant(vm, used);
    }
    let outer_floor = vm.meter.stack_floor.replace(stack_floor);
    let step = coroutine.resume(());
    let stack_floor = vm.meter.stack_floor.replace(outer_floor);
    vm.meter.slice_end.set(None);
    match step {
        CoroutineResult::Yield(()) => {
            vm.pauser.run.set(Some(Run { coroutine, stack_floor }));
            None
        }
        CoroutineResult::Return(result) => {
            vm.pauser.spare_stack.set(Some(coroutine.into_stack()));
            Some(result)
        }
    }
}

/// Unwinds a paused run as a halt does.
pub fn cancel_run(vm: &Vm) {
    if has_run(vm) {
        vm.halt(Halt::Interrupted);
        vm.enter(|| {
            drop(resume_run(vm, 0));
            housekeeping::run_finalizers(vm);
        });
    }
}

pub fn can_pause(vm: &Vm) -> bool {
    !vm.pauser.yielder.get().is_null() && vm.sched.pins.get() == 0
}

/// Gives control back to whoever resumed the run, if it can pause.
#[cold]
pub(super) fn suspend(vm: &Vm, is_safe_point: bool) -> Result<()> {
    match can_pause(vm) {
        true if fiber::is_on_root(vm) => leave_run(vm, is_safe_point),
        true => scheduler::pause_thread(vm, is_safe_point),
        false => {}
    }
    limits::check_clock(vm)
}

/// For the root alone.
pub(super) fn leave_run(vm: &Vm, is_safe_point: bool) {
    let yielder = vm.pauser.yielder.replace(ptr::null());
    // SAFETY: the pointer is set only while its coroutine is running, and on the root that is the innermost one.
    if let Some(yielder) = unsafe { yielder.as_ref() }.filter(|_| fiber::is_on_root(vm)) {
        vm.pauser.is_inside_builtin.set(!is_safe_point);
        yielder.suspend(());
        vm.pauser.is_inside_builtin.set(false);
    }
    vm.pauser.yielder.set(yielder);
}
