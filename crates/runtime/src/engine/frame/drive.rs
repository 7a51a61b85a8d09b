//! Runs a generator for Rust code, by entering the loop again.

use std::ptr::NonNull;

use super::OnReturn;
use super::resume::{Sink, go_on_from_delegate, link_chain, send, step_of};
use crate::engine::cursor::Cursor;
use crate::engine::generic::awaiting;
use crate::engine::run::run;
use crate::engine::{Generator, State, watch};
use crate::exceptions::GENERATOR_EXIT;
use crate::sched::{housekeeping, limits};
use crate::{Error, Ref, Result, Value, Vm};

/// How far a generator got.
pub enum Step {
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
    /// Links it for a run from Rust, and gives where it stopped.
    #[inline(always)]
    fn link_for_rust(&self, vm: &Vm, on_return: OnReturn) -> Result<Cursor> {
        vm.check_stack("")?;
        vm.check_running()?;
        if vm.stack.headroom.get() <= 0 {
            limits::too_deep(vm, "")?;
        }
        Ok(link_chain(vm, self, vm.stack.current.get(), on_return))
    }

    /// Runs a generator that `link_for_rust` has linked.
    #[inline(always)]
    fn run_from(&self, vm: &Vm, at: Cursor) -> Result<Step> {
        let value = run(vm, at)?;
        if !self.is_finished() {
            return Ok(Step::Yielded(value));
        }
        if vm.heap.ticks.get() < 0 {
            housekeeping::run_finalizers(vm);
        }
        Ok(Step::Returned(value))
    }

    #[inline(always)]
    fn drive(&self, vm: &Vm, on_return: OnReturn, sent: Value) -> Result<Step> {
        self.run_from(vm, send(vm, self.link_for_rust(vm, on_return)?, sent))
    }

    /// `next()` from Rust, for a generator that `can_be_iterated`.
    #[inline(always)]
    pub(crate) fn advance(&self, vm: &Vm) -> Result<Option<Value>> {
        self.drive(vm, OnReturn::Exit, Value::NONE).map(Step::item)
    }

    /// Like `advance`, but runs on past each item that `take` accepts. `take` must not run script code.
    pub(crate) fn feed(&self, vm: &Vm, take: &mut dyn FnMut(&Value) -> bool) -> Result<Option<Value>> {
        // SAFETY: this only extends a lifetime, and the sink is taken away again before that ends.
        let sink = unsafe {
            std::mem::transmute::<NonNull<dyn FnMut(&Value) -> bool + '_>, Sink>(NonNull::from_mut(take))
        };
        let outer = vm.stack.sink.replace(Some(sink));
        let step = self.drive(vm, OnReturn::Feed, Value::NONE);
        vm.stack.sink.set(outer);
        step.map(Step::item)
    }

    /// Resumes it from Rust.
    #[inline]
    pub fn resume(&self, vm: &Vm, sent: Value) -> Result<Step> {
        self.check_resumable(vm, &sent)?;
        if self.state() == State::Finished {
            return Ok(Step::Returned(Value::NONE));
        }
        self.drive(vm, OnReturn::Exit, sent)
    }

    /// Raises `error` where it is suspended, or in its delegate. `closing` closes the delegate instead.
    ///
    /// A chain of delegates may be far deeper than the native stack, so this links them all and then works outwards.
    pub(crate) fn throw(&self, vm: &Vm, error: Error, closing: bool) -> Result<Step> {
        self.check_resumable(vm, &Value::NONE)?;
        if self.state() == State::Finished {
            return Err(error);
        }
        let (mut current, mut delegate) = (self.clone(), self.link_for_throw(vm)?);
        let mut outer = Vec::new();
        while let Some(inner) = delegate.as_ref().and_then(Value::downcast::<Generator>).cloned()
            && inner.state() == State::Suspended
            && let Ok(further) = inner.link_for_throw(vm)
        {
            outer.push(std::mem::replace(&mut current, inner));
            delegate = further;
        }
        // Each delegate that is closed gets a `GeneratorExit` of its own.
        let mut error = Some(error);
        let mut error_for = |is_delegate: bool| {
            let original = if closing && is_delegate { None } else { error.take() };
            original.unwrap_or_else(|| vm.error_from(&GENERATOR_EXIT, ()))
        };
        let mut passed_on = match (delegate, error_for(!outer.is_empty())) {
            (Some(delegate), error) => awaiting::throw_into(vm, &delegate, error, closing),
            (None, error) => Err(error),
        };
        loop {
            let step = current.go_on_after_throw(vm, passed_on);
            let Some(next) = outer.pop() else { return step };
            passed_on = match closing {
                true => {
                    awaiting::closed(vm, current.flags, step).and_then(|_| Err(error_for(!outer.is_empty())))
                }
                false => Ok(step.and_then(|step| step.or_stop(vm))),
            };
            current = next;
        }
    }

    /// Makes it the running frame, and gives its delegate.
    fn link_for_throw(&self, vm: &Vm) -> Result<Option<Value>> {
        let delegate = self.delegate();
        self.stand_alone();
        self.link_for_rust(vm, OnReturn::Exit)?.save(vm);
        Ok(delegate)
    }

    /// `passed_on` is what the delegate's `throw` gave, or else what to raise here.
    fn go_on_after_throw(&self, vm: &Vm, passed_on: Result<Result<Value>>) -> Result<Step> {
        let at = self.cursor();
        at.save(vm);
        let start = match passed_on.and_then(step_of).and_then(|step| watch::go_on_after_throw(vm, at, step))
        {
            Ok(step) => go_on_from_delegate(vm, at, Ok(step)),
            Err(error) => {
                let error = awaiting::chained_to(vm, error, at.frame_ref().handled().get());
                at.raise(vm, watch::thrown(vm, at, error))
            }
        };
        self.run_from(vm, start)
    }

    /// Sets what `next()` gives if the generator, which is about to be resumed, finishes.
    pub(in crate::engine) fn set_default(&self, default: Option<Value>) {
        // SAFETY: a generator that can be resumed has a frame.
        unsafe { (*self.frame()).held.replace(default) };
    }
}
