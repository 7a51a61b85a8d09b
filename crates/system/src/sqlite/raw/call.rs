//! One call into SQLite, and the way back out to the interpreter from inside it.

use std::cell::Cell;
use std::convert::Infallible;
use std::ptr;

use corosensei::stack::Stack;
use corosensei::{Coroutine, Yielder};
use vm_runtime::sched::limits;
use vm_runtime::{Error, Result, Vm};

use super::Hooks;
use super::database::Shared;

/// How much of its stack SQLite may use before its allocations fail. The rest is for finding its way out.
const STACK_BUDGET: usize = 4 << 20;
const STRIDES_PER_SLICE: u32 = 64;

// SQLite's allocator takes no context. This holds no handle, and is set only while a call is in progress.
thread_local!(static CURRENT: Cell<*const ()> = const { Cell::new(ptr::null()) });

/// Out of line, so that no caller keeps the variable's address across a move to another system thread.
#[inline(never)]
fn replace_current(call: *const ()) -> *const () {
    CURRENT.replace(call)
}

/// Makes a closure acceptable to `on_parent_stack`.
struct SameThread<F>(F);

// SAFETY: the parent stack belongs to the same system thread, and nothing moves while the closure is carried to it.
unsafe impl<F> Send for SameThread<F> {}

impl<R, F: FnOnce() -> R> SameThread<F> {
    fn run(self) -> R {
        self.0()
    }
}

pub(super) struct Call<'a> {
    /// Missing while the interpreter is being dropped.
    pub vm: Option<&'a Vm>,
    /// Missing where no script code may run.
    hooks: Option<&'a dyn Hooks>,
    pub database: &'a Shared,
    /// What stopped the call: a limit, or an exception from a signal handler.
    failure: Cell<Option<Error>>,
    has_failed: Cell<bool>,
    /// Null unless SQLite is on a stack of its own.
    yielder: Cell<*const Yielder<(), Infallible>>,
    stack_floor: Cell<usize>,
    strides: Cell<u32>,
}

impl<'a> Call<'a> {
    #[inline]
    pub fn new(vm: Option<&'a Vm>, hooks: Option<&'a dyn Hooks>, database: &'a Shared) -> Self {
        let (failure, has_failed, stack_floor, strides) = Default::default();
        Self {
            vm,
            hooks,
            database,
            failure,
            has_failed,
            yielder: Cell::new(ptr::null()),
            stack_floor,
            strides,
        }
    }

    /// # Safety
    /// Only for a callback of SQLite's, which must not keep the result.
    #[inline]
    pub unsafe fn current() -> Option<&'a Self> {
        // SAFETY: `shallow` sets the pointer for no longer than its call lives.
        unsafe { CURRENT.get().cast::<Self>().as_ref() }
    }

    /// For work that does not recurse.
    #[inline]
    pub fn shallow<R>(&self, work: impl FnOnce() -> R) -> R {
        let outer = replace_current(ptr::from_ref(self).cast());
        let result = work();
        replace_current(outer);
        result
    }

    /// For work that recurses as deeply as the SQL nests, which the interpreter's stack could not bear.
    #[inline]
    pub fn deep<R>(&self, work: impl FnOnce() -> R) -> Option<R> {
        let (mut work, mut result) = (Some(work), None);
        self.on_own_stack(&mut || result = work.take().map(|work| work()));
        result
    }

    fn on_own_stack(&self, work: &mut dyn FnMut()) {
        let engine = &self.database.engine;
        let (stack, payment) = match engine.take_stack(self.vm) {
            Ok(taken) => taken,
            Err(error) => return self.fail(error),
        };
        self.stack_floor.set(stack.base().get() - STACK_BUDGET);
        let body = |yielder: &Yielder<(), Infallible>, ()| {
            self.yielder.set(yielder);
            self.shallow(work);
        };
        // SAFETY: it cannot yield, so it ends here, while all that it borrows is alive.
        let mut coroutine = unsafe { Coroutine::with_stack_unchecked(stack, body) };
        coroutine.resume(());
        self.yielder.set(ptr::null());
        self.stack_floor.set(0);
        engine.keep_stack((coroutine.into_stack(), payment));
    }

    pub fn is_too_deep(&self) -> bool {
        let marker = 0u8;
        (&raw const marker).addr() < self.stack_floor.get()
    }

    pub fn runs_script(&self) -> bool {
        self.hooks.is_some()
    }

    /// Counts one stride of a query, and says whether it is other threads' turn.
    pub fn is_slice_spent(&self) -> bool {
        self.strides.update(|count| count.wrapping_add(1));
        self.strides.get().is_multiple_of(STRIDES_PER_SLICE)
    }

    fn has_failed(&self) -> bool {
        self.has_failed.get()
    }

    pub fn fail(&self, error: Error) {
        if !self.has_failed.replace(true) {
            self.failure.set(Some(error));
        }
    }

    #[inline]
    pub fn outcome(&self) -> Result<()> {
        if self.has_failed.take() { self.failure.take().map_or(Ok(()), Err) } else { Ok(()) }
    }

    /// Steps out of SQLite, to where the interpreter can be used.
    pub fn outside<R>(&self, work: impl FnOnce() -> R) -> R {
        let inside = replace_current(ptr::null());
        let work = SameThread(work);
        // SAFETY: the yielder is set only while its coroutine runs, and that is where a callback comes from.
        let result = match unsafe { self.yielder.get().as_ref() } {
            Some(yielder) => yielder.on_parent_stack(move || work.run()),
            None => work.run(),
        };
        replace_current(inside);
        result
    }

    /// Runs script code from a callback. `None` if that failed or may not be done, and the query must stop.
    ///
    /// With `may_query`, the script may use this database meanwhile.
    pub fn script<R>(&self, may_query: bool, work: impl FnOnce(&Vm, &dyn Hooks) -> Result<R>) -> Option<R> {
        let (vm, hooks) = self.vm.zip(self.hooks).filter(|_| !self.has_failed())?;
        let was_sealed = self.database.is_sealed.replace(!may_query);
        let outcome = self.outside(|| work(vm, hooks).and_then(|result| vm.check_running().map(|()| result)));
        self.database.is_sealed.set(was_sealed);
        outcome.map_err(|error| self.fail(error)).ok()
    }

    /// Looks at the deadline, without running script code.
    pub fn has_time(&self) -> bool {
        let Some(vm) = self.vm.filter(|_| self.hooks.is_some()) else { return true };
        self.outside(|| limits::check_clock(vm)).map_err(|error| self.fail(error)).is_ok()
    }
}
