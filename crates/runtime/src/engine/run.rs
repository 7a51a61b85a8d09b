//! The loop. Its arms come from the table in `isa`.

use super::cursor::Cursor;
use super::isa::dispatch;
use crate::sched::overflow;
use crate::{Error, Result, Value, Vm};

/// Without optimisation each handler gets a stack frame of its own, since one frame for them all would leave room
/// for only a few nested entries into the loop.
macro_rules! arm {
    ($body:expr) => {{
        #[cfg(debug_assertions)]
        let next = std::convert::identity(|| $body)();
        #[cfg(not(debug_assertions))]
        let next = $body;
        next
    }};
}
pub(super) use arm;

/// Runs until a frame whose result is to exit ends or yields.
#[inline(always)]
pub(super) fn run(vm: &Vm, at: Cursor) -> Result<Value> {
    if overflow::is_low(vm) { overflow::with_room(vm, move || run_here(vm, at)) } else { run_here(vm, at) }
}

#[inline(never)]
fn run_here(vm: &Vm, at: Cursor) -> Result<Value> {
    vm.stack.current.set(dispatch(vm, at).frame);
    // This starts the function on a cache line. Otherwise the jump that all arms share straddles two in one build of
    // four, and every script is then a tenth slower.
    #[cfg(target_arch = "x86_64")]
    // SAFETY: it only pads.
    unsafe {
        std::arch::asm!(".p2align 6", options(nomem, nostack, preserves_flags));
    }
    vm.stack.outcome.take().unwrap_or(Err(Error::HALT))
}
