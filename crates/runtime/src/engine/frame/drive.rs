//! Runs a generator for Rust code, by entering the loop again.

use std::ptr::NonNull;

use super::OnReturn;
use super::resume::{Sink, after_delegate, link_chain, send};
use crate::engine::cursor::Cursor;
use crate::engine::generic::awaiting;
use crate::engine::run::run;
use crate::engine::{Generator, State};
use crate::exceptions::STOP_ITERATION;
use crate::sched::{housekeeping, limits};
use crate::{Error, Ref, Result, Value, Vm};

/// How far a generator got.
pub(crate) enum Step {
    Yielded(Value),
    Returned(Value),
}

impl Step {
    #[inline(always)]
    fn item(self) -> Option<Value> {
        match self {
            Self::Yielded(value) => Some(value),
            Self::Returned(_) => None,
        }
    }

    /// As the iterator protocol reports it.
    pub(crate) fn or_stop(self, vm: &Vm) -> Result<Value> {
        match self {
            Self::Yielded(value) => Ok(value),
            Self::Returned(result) => Err(awaiting::stop_with(vm, result)),
        }
    }
}

impl Ref<Generator> {
    /// Links it for a run from Rust, and runs from the cursor that `start` gives.
    #[inline(always)]
    fn drive(&self, vm: &Vm, on_return: OnReturn, start: impl FnOnce(Cursor) -> Cursor) -> Result<Step> {
        vm.check_stack("")?;
        vm.check_running()?;
        if vm.stack.headroom.get() <= 0 {
            limits::too_deep(vm, "")?;
        }
        let value = run(vm, start(link_chain(vm, self, vm.stack.current.get(), on_return)))?;
        if !self.is_finished() {
            return Ok(Step::Yielded(value));
        }
        if vm.heap.ticks.get() < 0 {
            housekeeping::run_finalizers(vm);
        }
        Ok(Step::Returned(value))
    }

    /// `next()` from Rust, for a generator that `can_be_iterated`.
    #[inline(always)]
    pub(crate) fn advance(&self, vm: &Vm) -> Result<Option<Value>> {
        self.drive(vm, OnReturn::Exit, |at| send(vm, at, Value::NONE)).map(Step::item)
    }

    /// Like `advance`, but runs on past each item that `take` accepts. `take` must not run script code.
    pub(crate) fn feed(&self, vm: &Vm, take: &mut dyn FnMut(&Value) -> bool) -> Result<Option<Value>> {
        // SAFETY: this only extends a lifetime, and the sink is taken away again before that ends.
        let sink = unsafe {
            std::mem::transmute::<NonNull<dyn FnMut(&Value) -> bool + '_>, Sink>(NonNull::from_mut(take))
        };
        let outer = vm.stack.sink.replace(Some(sink));
        let step = self.drive(vm, OnReturn::Feed, |at| send(vm, at, Value::NONE));
        vm.stack.sink.set(outer);
        step.map(Step::item)
    }

    /// Resumes it from Rust.
    #[inline]
    pub(crate) fn resume(&self, vm: &Vm, sent: Value) -> Result<Step> {
        self.check_resumable(vm, &sent)?;
        if self.state() == State::Finished {
            return Ok(Step::Returned(Value::NONE));
        }
        self.drive(vm, OnReturn::Exit, |at| send(vm, at, sent))
    }

    /// Raises `error` where it is suspended, or in its delegate. `closing` closes the delegate instead.
    pub(crate) fn throw(&self, vm: &Vm, error: Error, closing: bool) -> Result<Step> {
        self.check_resumable(vm, &Value::NONE)?;
        if self.state() == State::Finished {
            return Err(error);
        }
        let delegate = self.delegate();
        self.stand_alone();
        self.drive(vm, OnReturn::Exit, |at| {
            at.save(vm);
            let passed_on = match delegate {
                Some(delegate) => awaiting::throw_into(vm, &delegate, error, closing),
                None => Err(error),
            };
            let raise_here =
                |error| at.raise(vm, awaiting::chained_to(vm, error, at.frame_ref().handled().get()));
            match passed_on {
                Ok(Err(error)) if !error.matches(&STOP_ITERATION) => raise_here(error),
                Ok(step) => after_delegate(vm, at, step),
                Err(error) => raise_here(error),
            }
        })
    }

    /// Sets what `next()` gives if the generator, which is about to be resumed, finishes.
    pub(in crate::engine) fn set_default(&self, default: Option<Value>) {
        // SAFETY: a generator that can be resumed has a frame.
        unsafe { (*self.frame()).held.replace(default) };
    }
}
