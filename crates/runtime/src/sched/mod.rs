//! When script code runs and when it stops: the counter, the limits, pauses, threads and waiting.
//!
//! A script's threads all run on the system thread that the host calls in on, and switch only where script code
//! could have run anyway. So nothing else in the runtime needs a lock.

pub(crate) mod collection;
pub mod family;
#[allow(unsafe_code)]
mod fiber;
pub mod housekeeping;
mod idle;
pub mod limits;
mod lock;
mod outside;
pub(crate) mod overflow;
#[allow(unsafe_code)]
pub mod pause;
mod scheduler;
pub mod signals;
pub(crate) mod thread;
pub mod undo;
mod wait;

pub(crate) use fiber::free_spare_stacks;
pub use fiber::with_stack_budget;
pub use lock::{Exclusive, Guard, Lock};
pub use outside::{Interest, Nap, Poller, expect_answers, make_repeatable, nap_for, set_async, take_nap};
pub(crate) use pause::Pauser;
pub(crate) use scheduler::Scheduler;
pub use scheduler::{halt_count, has_threads, pinned, switch_constantly, yield_now, yield_to};
pub use signals::run_signal_handlers;
pub use thread::{
    Ident, Locals, after_fork, current_ident, is_alive, join, join_threads, locals, main_ident, spawn,
    thread_count,
};
pub use wait::{
    Deadline, WaitQueue, nudge, off_thread, select, sleep, wait_any, wait_outside, wait_paying, wait_ready,
};
