//! Works out which events have happened in a frame. `tracing` passes them on to the tools.

use vm_bytecode::{Op, Resumption};

use super::moving::move_back;
use super::{jump, wanted};
use crate::engine::cursor::Cursor;
use crate::engine::frame::resume::{go_on_from_delegate, step_delegate};
use crate::engine::generic::awaiting;
use crate::engine::{FrameObject, FrameRef, Generator, Step};
use crate::tracing::{self, Event, Events};
use crate::types::callables::method::Method;
use crate::types::support::traceback::Traceback;
use crate::{Error, Exception, Field, Kind, List, Ref, Result, Tuple, Value, Vm};

/// Runs a `Watch`.
#[inline(never)]
pub fn pass(vm: &Vm, at: Cursor) -> Cursor {
    let (word, wanted) = (at.instruction(), wanted(vm, at.frame_ref().code()));
    let is_idle = if wanted == Events::NONE { word.y == 0 } else { wanted.0 & word.x as u32 == 0 };
    if is_idle || tracing::is_in_tool(vm) { at.next() } else { stop(vm, at, wanted) }
}

#[inline(never)]
fn stop(vm: &Vm, at: Cursor, wanted: Events) -> Cursor {
    let frame = at.frame_ref();
    let (index, Some(object)) = (frame.code().program().origin(at.pc), frame.existing_object()) else {
        return at.next();
    };
    if wanted == Events::NONE {
        return move_back(vm, at, &object, index).unwrap_or(at.next());
    }
    let place = Place { vm, at, object: &object, index, wanted };
    let outcome = place.report_departure().and_then(|()| place.report_arrival());
    // A jump that is asked for at a yield is made when the generator goes on.
    let is_yielding = outcome.is_ok() && object.code.bytecode.ops[index] == Op::YieldValue;
    match (outcome, object.progress.jump.get().filter(|_| !is_yielding)) {
        (Ok(()), None) => at.next(),
        (Ok(()), Some(target)) => jump::make(vm, at, &object, index, target as usize),
        (Err(error), _) => {
            object.progress.jump.take();
            at.save(vm);
            at.raise(vm, error)
        }
    }
}

/// A frame at the `Watch` of a stack instruction.
struct Place<'a> {
    vm: &'a Vm,
    at: Cursor,
    object: &'a Ref<FrameObject>,
    index: usize,
    wanted: Events,
}

fn offset(index: usize) -> Value {
    Value::from_len(2 * index)
}

impl Place<'_> {
    fn report(&self, event: Event, details: &[Value]) -> Result<()> {
        if !self.wanted.has(event) || self.object.progress.jump.get().is_some() && event != Event::Resume {
            return Ok(());
        }
        tracing::report(self.vm, self.object, event, self.index, details)
    }

    /// The entries of the stack that the instruction pops, deepest first.
    fn operands(&self, op: Op) -> &[Field] {
        let depth = usize::from(self.at.instruction().c);
        &self.at.frame_ref().temporaries()[depth - op.stack_effect().0 as usize..depth]
    }

    /// What ends the instruction before, while the frame still seems to be there.
    fn report_departure(&self) -> Result<()> {
        let (vm, previous) = (self.vm, self.at.frame_ref().position());
        self.vm.stack.current.set(self.at.frame);
        report_end_of_call(vm, self.object, Event::NativeReturn, previous)?;
        let flow = self.object.code.bytecode.ops[previous].flow();
        let event = match flow.target.filter(|_| flow.falls_through) {
            Some(_) if self.index == previous + 1 => Event::BranchLeft,
            Some(target) if self.index == target.get() => Event::BranchRight,
            _ => return Ok(()),
        };
        if self.wanted.has(event) {
            tracing::report(vm, self.object, event, previous, &[offset(self.index)])
        } else {
            Ok(())
        }
    }

    fn report_arrival(&self) -> Result<()> {
        let (code, previous) = (&*self.object.code.bytecode, self.at.frame_ref().position());
        let (op, line) = (code.ops[self.index], code.positions[self.index].line);
        self.at.save(self.vm);
        match op {
            Op::Resume { after: Resumption::Call } => return self.report(Event::Start, &[]),
            Op::Resume { after: Resumption::Yield } => return self.report(Event::Resume, &[]),
            _ if line == 0 || !self.wanted.has(Event::Line) => {}
            _ if line != code.positions[previous].line
                || matches!(code.ops[previous], Op::Resume { after: Resumption::Call }) =>
            {
                self.report(Event::Line, &[])?;
            }
            _ if previous >= self.index => tracing::report_repeated_line(self.vm, self.object)?,
            _ => {}
        }
        self.report(Event::Instruction, &[])?;
        match op {
            Op::ReturnValue => self.report(Event::Return, &[self.operands(op)[0].or_none()]),
            Op::YieldValue => self.report(Event::Yield, &[self.operands(op)[0].or_none()]),
            Op::Jump { to } | Op::JumpBackward { to } => self.report(Event::Jump, &[offset(to.get())]),
            _ if op.is_call() && self.wanted.has(Event::Call) => self.report_call(op),
            _ => Ok(()),
        }
    }

    fn report_call(&self, op: Op) -> Result<()> {
        let operands = self.operands(op);
        let (callee, mut first) = (operands[0].or_none(), operands[1..].iter().find_map(Field::get));
        if matches!(op, Op::CallFunctionEx | Op::CallWithMapping) {
            first = first.and_then(|all| match all.downcast::<List>() {
                Some(list) => list.items.try_borrow().ok()?.first().cloned(),
                None => all.downcast::<Tuple>()?.first().cloned(),
            });
        }
        let details = [callee, first.map_or_else(|| tracing::missing(self.vm), Ok)?];
        self.report(Event::Call, &details)?;
        let [callee, first] = details;
        if callee.downcast::<Method>().map_or(&callee, |method| &method.function).kind() != Kind::FUNCTION {
            self.object.progress.call.0.set(callee);
            self.object.progress.call.1.set(first);
        }
        Ok(())
    }
}

fn report_end_of_call(vm: &Vm, object: &Ref<FrameObject>, event: Event, index: usize) -> Result<()> {
    let (callee, first) = &object.progress.call;
    let Some((callee, first)) = callee.take().zip(first.take()) else { return Ok(()) };
    tracing::report(vm, object, event, index, &[callee, first])
}

/// Reports an exception that has reached the current frame, and what will become of it there. Gives the exception that
/// travels on, which is another if a tool fails.
#[cold]
pub fn raised(vm: &Vm, frame: FrameRef, mut exception: Ref<Exception>, is_again: bool) -> Ref<Exception> {
    let (index, Some(object)) = (frame.position(), visible_object(vm, frame)) else { return exception };
    let handler = object.code.bytecode.handler_at(index).map(|handler| handler.target.get());
    let steps = [
        (Event::NativeRaise, index),
        (if is_again { Event::Reraise } else { Event::Raise }, index),
        handler.map_or((Event::Unwind, index), |target| (Event::Handled, target)),
    ];
    for (event, index) in steps {
        let outcome = match event {
            Event::NativeRaise => report_end_of_call(vm, &object, event, index),
            _ => tracing::report(vm, &object, event, index, &[exception.to_value()]),
        };
        if let Err(error) = outcome {
            exception = error.into_exception(vm);
            _ = Traceback::record(vm, &exception, frame, frame.position());
        }
    }
    exception
}

fn visible_object(vm: &Vm, frame: FrameRef) -> Option<Ref<FrameObject>> {
    let is_seen = vm.tracing.is_on() && !frame.code().origin.is_hidden && !tracing::is_in_tool(vm);
    (is_seen && vm.halted().is_none()).then(|| frame.object(vm).ok())?
}

/// Reports an exception at the current frame's instruction, and gives it back.
fn report_error(vm: &Vm, at: Cursor, event: Event, error: Error) -> Result<Error> {
    let Some(object) = visible_object(vm, at.frame_ref()) else { return Ok(error) };
    let exception = error.into_exception(vm);
    tracing::report(vm, &object, event, at.frame_ref().position(), &[exception.to_value()])?;
    Ok(exception.into())
}

/// Reports the `StopIteration` that ends the loop at `at`.
#[inline]
pub fn stopped(vm: &Vm, at: Cursor, stop: Error) -> Result<()> {
    if vm.tracing.is_on() { report_error(vm, at, Event::Raise, stop).map(drop) } else { Ok(()) }
}

/// The same for a generator's result, which takes a `StopIteration` to carry it unless it is `None`.
#[inline]
pub fn returned_to_loop(vm: &Vm, at: Cursor, result: Value) -> Result<()> {
    if vm.tracing.is_on() && !result.is_none() {
        stopped(vm, at, awaiting::stop_with(vm, result))
    } else {
        Ok(())
    }
}

/// Reports that a generator is resumed to raise `error`, and gives what it is to raise.
pub fn thrown(vm: &Vm, at: Cursor, error: Error) -> Error {
    report_error(vm, at, Event::Throw, error).unwrap_or_else(|failure| failure)
}

/// A frame whose delegate has caught what was thrown is resumed only if that has also ended.
pub fn go_on_after_throw(vm: &Vm, at: Cursor, step: Step) -> Result<Step> {
    if let (Step::Returned(result), true) = (&step, vm.tracing.is_on()) {
        let stop = report_error(vm, at, Event::Throw, awaiting::stop_with(vm, result.clone()))?;
        report_error(vm, at, Event::Raise, stop)?;
    }
    Ok(step)
}

/// A watched frame drives its delegate from Rust. In a linked chain it would not hear of each yield.
#[inline(never)]
pub fn start_delegating(vm: &Vm, at: Cursor) -> Cursor {
    go_on_from_delegate(vm, at, step_and_report(vm, at, Value::NONE))
}

#[inline(never)]
pub fn resume_delegating(vm: &Vm, at: Cursor, sent: Value) -> Cursor {
    // Tools expect to find the frame at a `Resume`.
    at.next().save(vm);
    let resumed = report_here(vm, at.next(), Event::Resume, &[]);
    at.save(vm);
    go_on_from_delegate(vm, at, resumed.and_then(|()| step_and_report(vm, at, sent)))
}

fn report_here(vm: &Vm, at: Cursor, event: Event, details: &[Value]) -> Result<()> {
    let Some(object) = at.frame_ref().existing_object() else { return Ok(()) };
    let outcome = tracing::report(vm, &object, event, at.frame_ref().position(), details);
    // The stack is not as it is at a `Watch`.
    match object.progress.jump.take() {
        Some(_) => Err(crate::error!(vm, VALUE_ERROR, "can't jump out of a 'yield from' or an 'await'")),
        None => outcome,
    }
}

fn step_and_report(vm: &Vm, at: Cursor, sent: Value) -> Result<Step> {
    at.save(vm);
    let delegate = Value::clone(&at.b());
    let step = match delegate.downcast::<Generator>() {
        Some(generator) => generator.resume(vm, sent),
        None => step_delegate(vm, &delegate, sent),
    };
    at.save(vm);
    match step? {
        Step::Yielded(value) => {
            report_here(vm, at, Event::Yield, std::slice::from_ref(&value)).map(|()| Step::Yielded(value))
        }
        Step::Returned(result) => {
            if wanted(vm, at.frame_ref().code()).has(Event::StopIteration) {
                let stop = awaiting::stop_with(vm, result.clone()).into_exception(vm);
                report_here(vm, at, Event::StopIteration, &[stop.into()])?;
            }
            Ok(Step::Returned(result))
        }
    }
}
