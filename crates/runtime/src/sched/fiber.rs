//! The native stacks of threads, and the switch from one thread to another.
//!
//! The root thread is the one that the host calls in on, and it has no fiber. It alone resumes the others, and
//! they all come back to it. These invariants make the unsafe code here sound:
//!
//! - A thread's frames are swapped in exactly while its native stack runs, so each stack of frames is pushed and
//!   popped as if there were no other.
//! - A fiber is run to its end before the interpreter is dropped, or else it is leaked with its frames.
//! - A fiber holds the host's own frames only while that thread is pinned, and the host does not get control back
//!   while any is. So the interpreter can still move between system threads.

use std::cell::{Cell, RefCell};
use std::ptr::{self, NonNull};

use corosensei::stack::{DefaultStack, Stack};
use corosensei::{Coroutine, CoroutineResult, Yielder};

use super::limits::stack_address;
use super::pause::STACK_MARGIN;
use super::thread::Locals;
use crate::engine::FrameRef;
use crate::engine::stack::ParkedFrames;
use crate::{Reservation, Result, Vm, error};

/// A stack is mapped whole, but paid for in steps of this as it is used.
const STEP: usize = 16 << 10;
/// The least budget of a thread. Script calls take none of it, so it need not match the system's 8 MB.
const LEAST_BUDGET: usize = 1 << 20;
const SPARE_STACKS: usize = 16;

/// Why a thread gives control back to the root.
#[derive(Clone, Copy)]
pub(super) enum Reason {
    Switch,
    /// A run that can pause has spent its slice.
    Pause {
        is_safe_point: bool,
    },
}

#[derive(Default)]
pub(super) struct Fibers {
    /// Null while the root runs.
    yielder: Cell<*const Yielder<(), Reason>>,
    /// The running thread's.
    account: RefCell<Account>,
    root_floor: Cell<usize>,
    spare: RefCell<Vec<(DefaultStack, Reservation)>>,
}

/// How much of a stack may be used, and what has been paid for it.
#[derive(Default)]
struct Account {
    bottom: usize,
    payments: Vec<Reservation>,
}

/// What the interpreter holds for the running thread, while another one runs.
#[derive(Default)]
pub(super) struct Parked {
    frames: ParkedFrames,
    shown: RefCell<Vec<usize>>,
    stack_floor: Cell<usize>,
    pub locals: Locals,
}

impl Parked {
    pub fn frame(&self) -> Option<FrameRef<'_>> {
        self.frames.innermost()
    }

    /// # Safety
    /// The native stack must change to match before any script code runs.
    unsafe fn swap(&self, vm: &Vm) {
        // SAFETY: the caller's promise.
        unsafe { vm.stack.swap(&self.frames) };
        vm.repr_stack.swap(&self.shown);
        vm.meter.stack_floor.swap(&self.stack_floor);
        vm.sched.locals.swap(&self.locals);
    }
}

pub(super) struct Fiber {
    coroutine: Coroutine<(), Reason, ()>,
    account: Account,
}

impl Fiber {
    /// Prepares `body` to run on a stack of its own, with what is in `parked`.
    pub fn new(vm: &Vm, parked: &Parked, budget: usize, body: impl FnOnce(&Vm) + 'static) -> Result<Self> {
        let budget = budget.max(LEAST_BUDGET);
        let size = budget.saturating_add(STACK_MARGIN);
        let spare = vm.sched.fibers.spare.borrow_mut().pop();
        let (stack, payment) = match spare.filter(|(it, _)| it.base().get() - it.limit().get() >= size) {
            Some(spare) => spare,
            None => {
                // The second step pays for the frames that lie below the floor between two checks.
                let payment = vm.reserve(2 * STEP)?;
                let refused = |_| error!(vm, RUNTIME_ERROR, "can't start new thread");
                (DefaultStack::new(size).map_err(refused)?, payment)
            }
        };
        let account = Account { bottom: stack.base().get() - budget, payments: vec![payment] };
        parked.stack_floor.set(stack.base().get() - STEP);
        let pointer = NonNull::from_ref(vm);
        let coroutine = Coroutine::with_stack(stack, move |yielder, ()| {
            // SAFETY: an interpreter does not move, and only it can resume the fiber.
            let vm = unsafe { pointer.as_ref() };
            vm.sched.fibers.yielder.set(yielder);
            body(vm);
            vm.sched.fibers.yielder.set(ptr::null());
        });
        Ok(Self { coroutine, account })
    }

    /// Runs the thread until it gives control back, or ends, which gives `None`. `parked` is what `new` was given.
    pub fn resume(&mut self, vm: &Vm, root: &Parked, parked: &Parked) -> Option<Reason> {
        let fibers = &vm.sched.fibers;
        assert!(is_on_root(vm), "only the root resumes threads");
        fibers.root_floor.set(vm.meter.stack_floor.get());
        std::mem::swap(&mut *fibers.account.borrow_mut(), &mut self.account);
        // SAFETY: the thread's frames are in place for just as long as its native stack runs.
        let step = unsafe {
            root.swap(vm);
            parked.swap(vm);
            let step = self.coroutine.resume(());
            parked.swap(vm);
            root.swap(vm);
            step
        };
        std::mem::swap(&mut *fibers.account.borrow_mut(), &mut self.account);
        match step {
            CoroutineResult::Yield(reason) => Some(reason),
            CoroutineResult::Return(()) => None,
        }
    }

    /// Keeps the stack of a thread that has ended for another one, unless much of it has been touched.
    pub fn recycle(mut self, vm: &Vm) {
        let mut spare = vm.sched.fibers.spare.borrow_mut();
        if let (Some(payment), true) = (self.account.payments.pop(), self.account.payments.is_empty())
            && spare.len() < SPARE_STACKS
        {
            spare.push((self.coroutine.into_stack(), payment));
        }
    }
}

pub(crate) fn free_spare_stacks(vm: &Vm) {
    vm.sched.fibers.spare.take();
    vm.sched.overflow.spare.take();
}

/// The lowest that the running thread's floor can go.
pub(super) fn bottom(vm: &Vm) -> usize {
    if is_on_root(vm) { vm.meter.stack_floor.get() } else { vm.sched.fibers.account.borrow().bottom }
}

/// For a thread that moves to another stack.
pub(super) fn replace_bottom(vm: &Vm, bottom: usize) -> usize {
    std::mem::replace(&mut vm.sched.fibers.account.borrow_mut().bottom, bottom)
}

#[inline]
pub(super) fn is_on_root(vm: &Vm) -> bool {
    vm.sched.fibers.yielder.get().is_null()
}

/// Goes back to the root, until that resumes this thread.
pub(super) fn suspend(vm: &Vm, reason: Reason) {
    let yielder = vm.sched.fibers.yielder.replace(ptr::null());
    // SAFETY: the pointer is set only while its coroutine is the one that is running.
    if let Some(yielder) = unsafe { yielder.as_ref() } {
        yielder.suspend(reason);
    }
    vm.sched.fibers.yielder.set(yielder);
}

/// Pays for more of a thread's stack, which has passed its floor. False if there is no more.
pub(super) fn lower_floor(vm: &Vm) -> Result<bool> {
    let (mut account, floor) = (vm.sched.fibers.account.borrow_mut(), stack_address().saturating_sub(STEP));
    if is_on_root(vm) || floor < account.bottom {
        return Ok(false);
    }
    account.payments.push(vm.reserve(vm.meter.stack_floor.get().saturating_sub(floor))?);
    vm.meter.stack_floor.set(floor);
    Ok(true)
}

/// Runs a recursion that keeps to a budget of bytes by itself, as the compiler does. A thread borrows the root's
/// stack for it, since nothing would tell how much of its own to pay for.
pub fn with_stack_budget<R>(vm: &Vm, work: impl FnOnce(usize) -> R + Send) -> R {
    let fibers = &vm.sched.fibers;
    // SAFETY: as in `suspend`. `work` is `Send`, so it cannot reach the interpreter.
    let (yielder, root_floor) = (unsafe { fibers.yielder.get().as_ref() }, fibers.root_floor.get());
    match yielder {
        Some(yielder) => yielder.on_parent_stack(move || work(stack_address().saturating_sub(root_floor))),
        None => work(stack_address().saturating_sub(vm.meter.stack_floor.get())),
    }
}
