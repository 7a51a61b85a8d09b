//! The loop. Its arms come from the table in `isa`.

use super::cursor::Cursor;
use super::isa::dispatch;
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
#[inline(never)]
pub(super) fn run(vm: &Vm, at: Cursor) -> Result<Value> {
    vm.stack.current.set(dispatch(vm, at).frame);
    vm.stack.outcome.take().unwrap_or(Err(Error::HALT))
}
