//! Puts off the traceback entry of the frame that catches an exception.
//!
//! Most exceptions die in their handler, unseen. Their entry would need a frame object, which also sends the frame's
//! return down the slow path. So it is only noted here, and is made if the traceback is asked for, if anything else is
//! raised, or if the exception outlives its handler.

use std::cell::Cell;

use super::FrameRef;
use crate::sched::thread::for_each_frame;
use crate::types::support::traceback::Traceback;
use crate::{Exception, Field, Ref, Special, Value, Vm};

#[derive(Default)]
pub(crate) struct Postponed {
    exception: Field,
    /// The frame's address, which is only ever compared with those of live frames.
    frame: Cell<usize>,
    position: Cell<usize>,
}

impl Postponed {
    /// Tells whether the entry can wait. Any other must have been settled.
    #[inline(always)]
    pub(super) fn put_off(&self, exception: &Ref<Exception>, frame: FrameRef) -> bool {
        // A generator's frame could be suspended, and would then not be found.
        let can_wait = !frame.is_in_generator() && !exception.as_value().class().has_special(Special::Del);
        if can_wait {
            self.exception.set(exception.clone());
            self.frame.set(frame.address().addr().get());
            self.position.set(frame.position());
        }
        can_wait
    }

    /// Makes the entry that was put off, if there is one.
    #[inline(always)]
    pub fn settle(&self, vm: &Vm) {
        if !self.exception.is_empty() {
            self.record(vm);
        }
    }

    #[inline(never)]
    fn record(&self, vm: &Vm) {
        let Some(Ok(exception)) = self.exception.take().map(Value::into_ref::<Exception>) else { return };
        let mut is_pending = vm.halted().is_none();
        _ = for_each_frame(vm, |_, innermost| {
            let mut frames = innermost.chain(vm).take_while(|_| is_pending);
            let Some(frame) = frames.find(|it| it.address().addr().get() == self.frame.get()) else {
                return Ok(());
            };
            is_pending = false;
            Traceback::record(vm, &exception, frame, self.position.get())
        });
    }

    /// For the exception that a frame has just stopped handling.
    #[inline(always)]
    pub(in crate::engine) fn end_handling(&self, vm: &Vm, exception: &Value) {
        if self.exception.raw() == exception.raw() {
            if exception.reference_count() == Some(2) { self.forget() } else { self.record(vm) }
        }
    }

    pub fn forget(&self) {
        self.exception.take();
    }
}
