//! Runs that can pause and be resumed.
//!
//! Such a run has a native stack of its own, so it can pause inside any built-in that is calling back
//! into the script. That stack holds only the runtime's own frames whenever it is suspended, which is why
//! the interpreter can still move between threads.

use std::cell::Cell;
use std::ptr::{self, NonNull};

use corosensei::stack::{DefaultStack, Stack};
use corosensei::{Coroutine, CoroutineResult, Yielder};

use crate::{Buf, Error, Halt, Named, Result, Value, Vm};

/// Room below the budget, for the frames between two checks of it.
const STACK_MARGIN: usize = 128 << 10;

#[derive(Default)]
pub(crate) struct Pauser {
    /// The run, while it is not running.
    run: Cell<Option<Run>>,
    spare_stack: Cell<Option<DefaultStack>>,
    /// Null unless the code that is running may pause.
    yielder: Cell<*const Yielder<(), ()>>,
    is_inside_builtin: Cell<bool>,
}

struct Run {
    coroutine: Coroutine<(), (), Result<Value>>,
    stack_floor: usize,
}

impl Vm {
    /// Prepares a call for `resume` to carry out, in place of any that is paused.
    pub fn start_run(&self, callable: Value, values: Buf<Value>, names: Buf<Value>) -> Result<()> {
        self.cancel_run();
        let size = self.meter.native_stack.get().saturating_add(STACK_MARGIN);
        let spare = self.pauser.spare_stack.take().filter(|it| it.base().get() - it.limit().get() >= size);
        let stack = spare.map_or_else(|| DefaultStack::new(size), Ok).map_err(|_| Error::OUT_OF_MEMORY)?;
        let stack_floor = stack.base().get() - self.meter.native_stack.get();
        let vm = NonNull::from_ref(self);
        let coroutine = Coroutine::with_stack(stack, move |yielder, ()| {
            // SAFETY: an interpreter does not move, and ends its run before it is dropped.
            let vm = unsafe { vm.as_ref() };
            vm.check_running()?;
            vm.pauser.yielder.set(yielder);
            let result = vm.call_with(&callable, Named::new(&values, &names).args());
            vm.pauser.yielder.set(ptr::null());
            result
        });
        self.pauser.run.set(Some(Run { coroutine, stack_floor }));
        Ok(())
    }

    pub fn has_run(&self) -> bool {
        let run = self.pauser.run.take();
        let has_run = run.is_some();
        self.pauser.run.set(run);
        has_run
    }

    /// Whether a run is paused where its built-in is not ready for any other code to run.
    #[inline]
    pub fn is_busy(&self) -> bool {
        self.pauser.is_inside_builtin.get()
    }

    /// Goes on with the run until it ends, or else waits or uses about `fuel`, which gives `None`.
    pub fn resume_run(&self, fuel: u64) -> Option<Result<Value>> {
        let Run { mut coroutine, stack_floor } = self.pauser.run.take()?;
        let used = self.fuel_used();
        self.meter.slice_end.set(Some(used.saturating_add(fuel)));
        if self.halted().is_none() {
            self.grant(used);
        }
        let outer_floor = self.meter.stack_floor.replace(stack_floor);
        let step = coroutine.resume(());
        self.meter.stack_floor.set(outer_floor);
        self.meter.slice_end.set(None);
        match step {
            CoroutineResult::Yield(()) => {
                self.pauser.run.set(Some(Run { coroutine, stack_floor }));
                None
            }
            CoroutineResult::Return(result) => {
                self.pauser.spare_stack.set(Some(coroutine.into_stack()));
                Some(result)
            }
        }
    }

    /// Unwinds a paused run as a halt does.
    pub fn cancel_run(&self) {
        if self.has_run() {
            self.halt(Halt::Interrupted);
            self.enter(|| {
                drop(self.resume_run(0));
                self.run_finalizers();
            });
        }
    }

    pub fn can_pause(&self) -> bool {
        !self.pauser.yielder.get().is_null()
    }

    /// Gives control back to whoever resumed the run, if there is one.
    #[cold]
    pub fn pause(&self, is_safe_point: bool) -> Result<()> {
        let yielder = self.pauser.yielder.replace(ptr::null());
        // SAFETY: the pointer is set only while its coroutine is the one that is running.
        if let Some(yielder) = unsafe { yielder.as_ref() } {
            self.pauser.is_inside_builtin.set(!is_safe_point);
            yielder.suspend(());
            self.pauser.is_inside_builtin.set(false);
        }
        self.pauser.yielder.set(yielder);
        self.check_clock()
    }

    /// Runs the host's own code, whose frames may be tied to their thread. A pause waits until it returns.
    #[inline]
    pub fn without_pausing<R>(&self, work: impl FnOnce() -> R) -> R {
        let yielder = self.pauser.yielder.replace(ptr::null());
        let result = work();
        self.pauser.yielder.set(yielder);
        result
    }
}
