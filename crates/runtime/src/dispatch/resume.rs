//! Suspending and resuming generators.
//!
//! A running generator's frame is linked to its resumer's like any callee's, and holds a reference
//! to its own generator. A chain of `yield from` is a chain of such links, which a yield undoes.

use std::ptr;

use vm_bytecode::{CodeFlags, Op};

use super::arithmetic::finish;
use super::collection::end_loop;
use super::cursor::{Cursor, Lent, counted};
use super::frame::{Frame, Then};
use super::leave::{self, Return};
use super::run::run;
use super::{Generator, State};
use crate::exceptions::STOP_ITERATION;
use crate::execute::awaiting;
use crate::lower::instruction::{Instruction, Opcode};
use crate::types::generator::asynchronous::Turn;
use crate::{Error, Ref, Result, Value, Vm};

/// How far a generator got.
pub(crate) enum Step {
    Yielded(Value),
    Returned(Value),
}

impl Step {
    /// As the iterator protocol reports it.
    pub(crate) fn or_stop(self, vm: &Vm) -> Result<Value> {
        match self {
            Self::Yielded(value) => Ok(value),
            Self::Returned(result) => Err(awaiting::stop_with(vm, result)),
        }
    }
}

#[inline(always)]
fn generator_of<'a>(frame: *mut Frame) -> &'a Generator {
    // SAFETY: callers pass the frame of a running generator, which keeps itself alive.
    unsafe { Generator::owning(frame).payload() }
}

#[inline(never)]
pub fn return_generator(vm: &Vm, at: Cursor) -> Cursor {
    let back = Return::of(at.frame);
    // SAFETY: the frame is alive.
    let held = unsafe { (*at.frame).held.take() };
    match Generator::adopt(vm, at) {
        Ok(generator) => {
            vm.stack.pop(at.frame);
            leave::conclude(vm, back, held, generator.into())
        }
        Err(error) => at.slowly(vm, || Err(error)),
    }
}

/// Makes a generator that is not running or finished the callee of `caller`.
#[inline(always)]
fn link(vm: &Vm, generator: &Generator, caller: *mut Frame, then: Then) {
    generator.state.set(State::Running);
    vm.stack.headroom.update(|headroom| headroom - 1);
    // SAFETY: the frame is alive, and `unlink` gives the reference back.
    unsafe {
        Generator::owning(generator.frame()).retain();
        ((*generator.frame()).caller, (*generator.frame()).then) = (caller, then);
    }
}

/// Undoes `link`, and hands over the reference that the frame held.
#[inline(always)]
fn unlink(vm: &Vm, frame: *mut Frame) -> (Return, Value) {
    let back = Return::of(frame);
    vm.stack.headroom.update(|headroom| headroom + 1);
    // SAFETY: the frame is a running generator's.
    unsafe {
        (*frame).caller = ptr::null_mut();
        (back, Value::from_raw(Generator::owning(frame)))
    }
}

/// Sends a value into a linked generator, and on down through the generators that it delegates to.
#[inline(always)]
fn send(vm: &Vm, generator: &Generator, sent: Value) -> Cursor {
    let mut at = generator.cursor();
    while at.instruction().is(Opcode::YieldFrom) {
        let holder: Lent = at.b();
        match counted::<Generator>(&holder)
            .filter(|inner| inner.state() == State::Suspended && vm.stack.headroom.get() > 0)
        {
            Some(inner) => {
                link(vm, inner, at.frame, Then::Delegate);
                at = inner.cursor();
            }
            None => return send_to_any(vm, at, sent),
        }
    }
    at.deliver(sent);
    at.next()
}

/// Resumes a generator that `Generator::check_resumable` accepts, for the instruction `at`.
#[inline(always)]
pub(super) fn enter_generator(
    vm: &Vm,
    at: Cursor,
    generator: &Generator,
    sent: Value,
    then: Then,
    resume: Cursor,
) -> Result<Cursor> {
    // Charging runs no script code, which could change the generator's state.
    vm.charge(1)?;
    if vm.stack.headroom.get() <= 0 {
        vm.too_deep("")?;
    }
    link(vm, generator, at.frame, then);
    generator.cursor().returning_to(resume);
    Ok(send(vm, generator, sent))
}

/// Like `enter_generator` with nothing to send, if no limit is near.
#[inline(always)]
pub(super) fn enter_quickly(
    vm: &Vm,
    at: Cursor,
    generator: &Generator,
    then: Then,
    resume: Cursor,
) -> Option<Cursor> {
    if vm.heap.ticks.get() <= 0 || vm.stack.headroom.get() <= 0 {
        return None;
    }
    vm.heap.ticks.update(|ticks| ticks - 1);
    at.save(vm);
    link(vm, generator, at.frame, then);
    generator.cursor().returning_to(resume);
    Some(send(vm, generator, Value::NONE))
}

#[inline(always)]
pub fn yield_value(vm: &Vm, mut frame: *mut Frame, pc: *const Instruction, value: Value) -> Cursor {
    // SAFETY: the frame is alive.
    unsafe { (*frame).pc = pc };
    loop {
        generator_of(frame).state.set(State::Suspended);
        let (back, generator) = unlink(vm, frame);
        drop(generator);
        if back.then != Then::Delegate {
            return back.deliver(vm, value);
        }
        frame = back.caller;
    }
}

#[inline(never)]
pub fn start_delegating(vm: &Vm, at: Cursor) -> Cursor {
    let delegate = at.b();
    let fresh = counted::<Generator>(&delegate).filter(|inner| inner.state() == State::Created);
    let entered = fresh.and_then(|inner| enter_quickly(vm, at, inner, Then::Delegate, at.next()));
    entered.unwrap_or_else(|| send_to_any(vm, at, Value::NONE))
}

/// One step of the `YieldFrom` at `at`.
#[inline(never)]
fn send_to_any(vm: &Vm, at: Cursor, sent: Value) -> Cursor {
    at.save(vm);
    let delegate = at.b();
    let step = match delegate.downcast::<Generator>().filter(|inner| inner.state() != State::Finished) {
        Some(inner) => {
            let entered = inner
                .check_resumable(vm, &sent)
                .and_then(|()| enter_generator(vm, at, inner, sent, Then::Delegate, at.next()));
            return entered.unwrap_or_else(|error| at.raise(vm, error));
        }
        None if let Some(turn) = delegate.downcast::<Turn>() => match turn.advance(vm, &sent) {
            Ok(Step::Returned(result)) => return at.slowly(vm, || Ok(finish(at, result))),
            step => step.and_then(|step| step.or_stop(vm)),
        },
        None if sent.is_none() && delegate.class().has_special(crate::Special::Next) => {
            vm.next_or_raise(&delegate)
        }
        None => vm.call_method(&delegate, "send", [&sent]),
    };
    after_delegate(vm, at, step)
}

/// Goes on from a `YieldFrom`, given what calling the delegate gave.
fn after_delegate(vm: &Vm, at: Cursor, step: Result<Value>) -> Cursor {
    match step {
        Ok(value) => yield_value(vm, at.frame, at.pc, value),
        Err(error) if error.matches(&STOP_ITERATION) => {
            at.slowly(vm, || Ok(finish(at, awaiting::stop_value(&error))))
        }
        Err(error) => at.raise(vm, error),
    }
}

/// Ends a running generator's frame.
pub(super) fn retire_generator(vm: &Vm, frame: *mut Frame) -> Return {
    let (back, _generator) = unlink(vm, frame);
    generator_of(frame).retire(None);
    back
}

/// `default` is what `next()` was told to give at the end.
#[inline(always)]
pub(super) fn finish_generator(vm: &Vm, at: Cursor, default: Option<Value>) -> Cursor {
    let (back, result) = if at.frame_ref().has_object() {
        at.save(vm);
        let result = Value::clone(&at.b());
        (retire_generator(vm, at.frame), result)
    } else {
        let (result, (back, _generator)) = (at.own_b(), unlink(vm, at.frame));
        generator_of(at.frame).retire_returning(at);
        (back, result)
    };
    if back.then == Then::Exit {
        return Cursor::exit(vm, back.caller, Ok(result));
    }
    let site = back.call_site();
    if back.then == Then::Delegate {
        site.slowly(vm, || Ok(finish(site, result)))
    } else if site.instruction().is(Opcode::Loop) {
        site.slowly(vm, || Ok(end_loop(site)))
    } else if let Some(default) = default {
        back.deliver(vm, default)
    } else {
        site.slowly(vm, || Err(awaiting::stop_with(vm, result)))
    }
}

#[inline(always)]
pub fn get_awaitable(vm: &Vm, at: Cursor) -> Cursor {
    let is_fresh = |it: &Generator| it.flags.has(CodeFlags::COROUTINE) && it.state() == State::Created;
    if !counted::<Generator>(&at.b()).is_some_and(is_fresh) {
        return get_any_awaitable(vm, at);
    }
    at.store(vm, at.own_b());
    at.next()
}

#[inline(never)]
fn get_any_awaitable(vm: &Vm, at: Cursor) -> Cursor {
    at.slowly(vm, || {
        let frame = at.frame_ref();
        let Op::GetAwaitable { context } = frame.code().bytecode.ops[frame.position()] else {
            return Ok(at.next());
        };
        Ok(finish(at, awaiting::awaitable(vm, &at.b(), context)?))
    })
}

impl Ref<Generator> {
    /// Links it for a run from Rust, and runs from the cursor that `start` gives.
    #[inline(always)]
    fn drive(&self, vm: &Vm, start: impl FnOnce(Cursor) -> Cursor) -> Result<Step> {
        vm.check_stack("")?;
        vm.check_running()?;
        if vm.stack.headroom.get() <= 0 {
            vm.too_deep("")?;
        }
        link(vm, self, vm.stack.current.get(), Then::Exit);
        let value = run(vm, start(self.cursor()))?;
        if self.state() != State::Finished {
            return Ok(Step::Yielded(value));
        }
        if vm.heap.ticks.get() < 0 {
            vm.run_finalizers();
        }
        Ok(Step::Returned(value))
    }

    /// `next()` from Rust, for a generator that `can_be_iterated`.
    #[inline(always)]
    pub(crate) fn advance(&self, vm: &Vm) -> Result<Option<Value>> {
        Ok(match self.drive(vm, |_| send(vm, self, Value::NONE))? {
            Step::Yielded(value) => Some(value),
            Step::Returned(_) => None,
        })
    }

    /// Resumes it from Rust.
    #[inline]
    pub(crate) fn resume(&self, vm: &Vm, sent: Value) -> Result<Step> {
        self.check_resumable(vm, &sent)?;
        if self.state() == State::Finished {
            return Ok(Step::Returned(Value::NONE));
        }
        self.drive(vm, |_| send(vm, self, sent))
    }

    /// Raises `error` where it is suspended, or in its delegate. `closing` closes the delegate instead.
    pub(crate) fn throw(&self, vm: &Vm, error: Error, closing: bool) -> Result<Step> {
        self.check_resumable(vm, &Value::NONE)?;
        if self.state() == State::Finished {
            return Err(error);
        }
        let delegate = self.delegate();
        self.drive(vm, |at| {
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
    pub(super) fn set_default(&self, default: Option<Value>) {
        // SAFETY: a generator that can be resumed has a frame.
        unsafe { (*self.frame()).held.replace(default) };
    }
}
