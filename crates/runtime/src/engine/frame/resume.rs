//! Suspending and resuming generators.
//!
//! A running generator's frame is linked to its resumer's like any callee's, and holds a reference
//! to its own generator. A chain of `yield from` is a chain of such links, each held by the one before.
//! A yield undoes only the first, so it costs the same however long the chain is.

use std::ptr::NonNull;

use vm_bytecode::{CodeFlags, Op};

use super::generator::{Phase, generator_of};
use super::leave::{self, Return};
use super::{Frame, OnReturn, Status};
use crate::engine::cursor::Cursor;
use crate::engine::handlers::arithmetic::finish;
use crate::engine::handlers::iteration::end_loop;
use crate::engine::objects::{Lent, counted};
use crate::sched::limits;

use crate::engine::generic::awaiting;
use crate::engine::isa::Opcode;
use crate::engine::{Generator, State, Step, watch};
use crate::exceptions::STOP_ITERATION;
use crate::types::iterators::generator::asynchronous::Turn;
use crate::{Result, Value, Vm};

/// Takes an item without running script code, or declines it.
pub type Sink = NonNull<dyn FnMut(&Value) -> bool>;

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

/// Makes a generator that stands alone, or is parked, the callee of `caller`.
#[inline(always)]
fn link(vm: &Vm, generator: &Generator, caller: *mut Frame, on_return: OnReturn) {
    generator.phase.set(Phase::Running);
    vm.stack.headroom.update(|headroom| headroom - 1);
    // SAFETY: the frame is alive, and `unlink` gives the reference back.
    unsafe {
        (*Generator::owning(generator.frame()).pointer()).count.update(|count| count + 1);
        ((*generator.frame()).caller, (*generator.frame()).status) =
            (caller, Status::of_generator(on_return));
    }
}

/// Adds a generator that stands alone to the chain that ends with `caller`, a generator's frame.
#[inline(always)]
fn link_delegate(vm: &Vm, generator: &Generator, caller: *mut Frame) {
    let outer = generator_of(caller);
    let (first, distance) = match outer.phase.get() {
        Phase::Delegate => (outer.far_end.get(), outer.distance.get() + 1),
        _ => (caller, 1),
    };
    generator.phase.set(Phase::Delegate);
    generator.far_end.set(first);
    generator.distance.set(distance);
    vm.stack.headroom.update(|headroom| headroom - 1);
    // SAFETY: the frame is alive.
    unsafe {
        ((*generator.frame()).caller, (*generator.frame()).status) =
            (caller, Status::of_generator(OnReturn::Delegate))
    };
}

/// Undoes the link of the innermost running generator, and hands over any reference that its frame held.
#[inline(always)]
fn unlink(vm: &Vm, frame: *mut Frame, phase: Phase) -> (Return, Option<Value>) {
    vm.stack.headroom.update(|headroom| headroom + 1);
    let was_first = generator_of(frame).phase.replace(phase) == Phase::Running;
    // SAFETY: `link` took that reference.
    (Return::of(frame), was_first.then(|| unsafe { Value::from_raw(Generator::owning(frame)) }))
}

/// Links a generator that `Generator::check_resumable` accepts, and gives where its chain stopped.
/// There must be headroom for one frame.
#[inline(always)]
pub fn link_chain(vm: &Vm, generator: &Generator, caller: *mut Frame, on_return: OnReturn) -> Cursor {
    let mut last = generator;
    if generator.phase.get() > Phase::Suspended {
        let distance = i64::from(generator.distance.get());
        if generator.phase.get() == Phase::Parked && vm.stack.headroom.get() > distance {
            vm.stack.headroom.update(|headroom| headroom - distance);
            last = generator_of(generator.far_end.get());
        } else {
            generator.stand_alone();
        }
    }
    link(vm, generator, caller, on_return);
    last.cursor()
}

/// Goes on with a value from where a linked generator stopped.
#[inline(always)]
pub fn send(vm: &Vm, at: Cursor, sent: Value) -> Cursor {
    if matches!(at.opcode(), Opcode::YieldFrom | Opcode::WatchedYieldFrom | Opcode::Diverted) {
        return send_down(vm, at, sent);
    }
    at.deliver(sent);
    at.next()
}

/// Sends a value on through the generators that the `YieldFrom` at `at` delegates to.
#[inline(never)]
fn send_down(vm: &Vm, mut at: Cursor, sent: Value) -> Cursor {
    while at.instruction().general() == Opcode::YieldFrom {
        if at.opcode() == Opcode::WatchedYieldFrom {
            return watch::resume_delegating(vm, at, sent);
        }
        let holder: Lent = at.b();
        let can_join = |inner: &&Generator| inner.state() == State::Suspended && vm.stack.headroom.get() > 0;
        let Some(inner) = counted::<Generator>(&holder).filter(can_join) else {
            return send_to_any(vm, at, sent);
        };
        inner.stand_alone();
        link_delegate(vm, inner, at.frame);
        at = inner.cursor();
    }
    at.deliver(sent);
    at.next()
}

/// Resumes a generator that `Generator::check_resumable` accepts, for the instruction `at`.
#[inline(always)]
pub fn enter_generator(
    vm: &Vm,
    at: Cursor,
    generator: &Generator,
    sent: Value,
    resume: Cursor,
) -> Result<Cursor> {
    pay_for_frame(vm)?;
    generator.cursor().returning_to(resume);
    Ok(send(vm, link_chain(vm, generator, at.frame, OnReturn::Deliver), sent))
}

/// This runs no script code, which could change a generator's state.
#[inline(always)]
fn pay_for_frame(vm: &Vm) -> Result<()> {
    vm.charge(1)?;
    if vm.stack.headroom.get() <= 0 { limits::too_deep(vm, "") } else { Ok(()) }
}

/// Like `enter_generator` with nothing to send, if it can be resumed and no limit is near.
#[inline(always)]
pub fn enter_quickly(vm: &Vm, at: Cursor, generator: &Generator, resume: Cursor) -> Option<Cursor> {
    if generator.phase.get() > Phase::Parked || vm.stack.headroom.get() <= 0 || !vm.take_tick() {
        return None;
    }
    at.save(vm);
    generator.cursor().returning_to(resume);
    Some(send(vm, link_chain(vm, generator, at.frame, OnReturn::Deliver), Value::NONE))
}

#[inline(always)]
pub fn yield_value(vm: &Vm, at: Cursor) -> Cursor {
    if Return::of(at.frame).on_return == OnReturn::Feed
        && let Some(mut sink) = vm.stack.sink.get()
    {
        at.save(vm);
        // SAFETY: `feed` set the sink for as long as this frame runs, and it does not come back into the loop.
        if unsafe { sink.as_mut() }(&at.b()) {
            at.release_b(vm);
            at.conclude(vm, Value::NONE);
            return at.paying(vm, at.next());
        }
    }
    suspend(vm, at, at.own_b())
}

#[inline(always)]
fn suspend(vm: &Vm, at: Cursor, value: Value) -> Cursor {
    // SAFETY: the frame is alive.
    unsafe { (*at.frame).pc = at.pc };
    let (last, mut first, mut phase) = (generator_of(at.frame), at.frame, Phase::Suspended);
    if last.phase.get() == Phase::Delegate {
        (first, phase) = (last.far_end.get(), Phase::Parked);
        generator_of(first).far_end.set(at.frame);
        generator_of(first).distance.set(last.distance.get());
        vm.stack.headroom.update(|headroom| headroom + i64::from(last.distance.get()));
    }
    let (back, generator) = unlink(vm, first, phase);
    drop(generator);
    back.deliver(vm, value)
}

#[inline(always)]
pub fn start_delegating(vm: &Vm, at: Cursor) -> Cursor {
    let delegate = at.b();
    match counted::<Generator>(&delegate) {
        Some(inner)
            if inner.phase.get() == Phase::Created && vm.stack.headroom.get() > 0 && vm.take_tick() =>
        {
            at.save(vm);
            link_delegate(vm, inner, at.frame);
            inner.cursor().next()
        }
        _ => send_to_any(vm, at, Value::NONE),
    }
}

/// Returns from a delegate that has no frame object.
#[inline(always)]
pub fn finish_delegate(vm: &Vm, at: Cursor) -> Cursor {
    let (result, site) = (at.own_b(), Return::of(at.frame).call_site());
    vm.stack.headroom.update(|headroom| headroom + 1);
    at.frame_ref().held().take();
    generator_of(at.frame).retire_returning(at);
    drop(site.take(site.instruction().b));
    site.conclude(vm, result);
    site.tidy(vm);
    site.next()
}

/// One step of the `YieldFrom` at `at`.
#[inline(never)]
fn send_to_any(vm: &Vm, at: Cursor, sent: Value) -> Cursor {
    at.save(vm);
    let delegate = at.b();
    let step = match delegate.downcast::<Generator>().filter(|inner| inner.state() != State::Finished) {
        Some(inner) => {
            if let Err(error) = inner.check_resumable(vm, &sent).and_then(|()| pay_for_frame(vm)) {
                return at.raise(vm, error);
            }
            inner.stand_alone();
            link_delegate(vm, inner, at.frame);
            return send(vm, inner.cursor(), sent);
        }
        None => step_delegate(vm, &delegate, sent),
    };
    go_on_from_delegate(vm, at, step)
}

/// Sends a value to a delegate from Rust.
#[inline(always)]
pub fn step_delegate(vm: &Vm, delegate: &Value, sent: Value) -> Result<Step> {
    if let Some(turn) = delegate.downcast::<Turn>() {
        turn.advance(vm, &sent).or_else(|error| step_of(Err(error)))
    } else if sent.is_none() && delegate.class().has_special(crate::Special::Next) {
        step_of(vm.next_or_raise(delegate))
    } else {
        step_of(vm.call_method(delegate, "send", [&sent]))
    }
}

/// What a call of a delegate's method gave, as a step.
#[inline(always)]
pub fn step_of(outcome: Result<Value>) -> Result<Step> {
    match outcome {
        Err(error) if error.matches(&STOP_ITERATION) => Ok(Step::Returned(awaiting::stop_value(&error))),
        outcome => outcome.map(Step::Yielded),
    }
}

/// Goes on from a `YieldFrom`, given how far its delegate got.
pub fn go_on_from_delegate(vm: &Vm, at: Cursor, step: Result<Step>) -> Cursor {
    match step {
        Ok(Step::Yielded(value)) => suspend(vm, at, value),
        Ok(Step::Returned(result)) => at.slowly(vm, || Ok(finish(at, result))),
        Err(error) => at.raise(vm, error),
    }
}

/// Ends a running generator's frame.
pub fn retire_generator(vm: &Vm, frame: *mut Frame) -> Return {
    let (back, _generator) = unlink(vm, frame, Phase::Suspended);
    generator_of(frame).retire(None);
    back
}

/// `default` is what `next()` was told to give at the end.
#[inline(always)]
pub fn finish_generator(vm: &Vm, at: Cursor, default: Option<Value>) -> Cursor {
    let (back, result) = if at.frame_ref().has_object() {
        at.save(vm);
        let result = Value::clone(&at.b());
        (retire_generator(vm, at.frame), result)
    } else {
        let (result, (back, _generator)) = (at.own_b(), unlink(vm, at.frame, Phase::Suspended));
        generator_of(at.frame).retire_returning(at);
        (back, result)
    };
    if back.exits() {
        return Cursor::exit(vm, back.caller, Ok(result));
    }
    let site = back.call_site();
    if back.on_return == OnReturn::Delegate {
        site.slowly(vm, || Ok(finish(site, result)))
    } else if site.instruction().general() == Opcode::Loop {
        site.slowly(vm, || watch::returned_to_loop(vm, site, result).map(|()| end_loop(site)))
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
