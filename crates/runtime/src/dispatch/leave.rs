//! Returns: ending a frame, and passing its result to whatever was waiting for it.

use super::cursor::Cursor;
use super::frame::{Frame, FrameRef, Then};
use super::{arithmetic, collection, compare, resume};
use crate::lower::instruction::Opcode;
use crate::{Value, Vm};

/// What a frame that has ended needs in order to go back.
#[derive(Clone, Copy)]
pub(super) struct Return {
    pub caller: *mut Frame,
    pub resume: *const crate::lower::instruction::Instruction,
    pub then: Then,
}

impl Return {
    #[inline(always)]
    pub fn of(frame: *mut Frame) -> Self {
        // SAFETY: callers pass a live frame.
        unsafe { Self { caller: (*frame).caller, resume: (*frame).resume, then: (*frame).then } }
    }

    /// The calling instruction. There is none if the frame is to exit.
    #[inline(always)]
    pub fn call_site(self) -> Cursor {
        // SAFETY: a caller outlives the call, and saved its position.
        Cursor { frame: self.caller, pc: unsafe { (*self.caller).pc } }
    }

    /// Passes on a result for `Store`, `Discard` or `Exit`.
    #[inline(always)]
    pub fn deliver(self, vm: &Vm, result: Value) -> Cursor {
        if self.then == Then::Exit {
            return Cursor::exit(vm, self.caller, Ok(result));
        }
        let site = self.call_site();
        drop(if self.then == Then::Store { site.replace(site.instruction().a, result) } else { result });
        site.tidy(vm);
        Cursor { frame: self.caller, pc: self.resume }
    }
}

#[inline(always)]
pub fn return_value(vm: &Vm, at: Cursor) -> Cursor {
    // SAFETY: the frame is alive until it is popped.
    let (then, is_watched) = unsafe { ((*at.frame).then, (*at.frame).is_watched) };
    if u16::from_le_bytes([then as u8, is_watched.into()]) > Then::Discard as u16 {
        std::hint::cold_path();
        return return_slowly(vm, at);
    }
    let result = pop_unwatched(vm, at);
    // SAFETY: nothing has been pushed over the frame yet.
    let next = unsafe { Cursor { frame: (*at.frame).caller, pc: (*at.frame).resume } };
    // SAFETY: a caller outlives the call, and saved its position.
    let site = Cursor { pc: unsafe { (*next.frame).pc }, ..next };
    drop(if then == Then::Store { site.replace(site.instruction().a, result) } else { result });
    site.tidy(vm);
    next
}

/// Ends a returning frame that nothing else refers to, and gives its result.
#[inline(always)]
fn pop_unwatched(vm: &Vm, at: Cursor) -> Value {
    let result = at.own_b();
    // SAFETY: it is unwatched, and is popped at once.
    unsafe { release_returning(at) };
    vm.stack.pop(at.frame);
    result
}

/// # Safety
/// The frame must be at a `Return`, have no frame object and hold nothing, and must not be used again.
#[inline(always)]
pub(super) unsafe fn release_returning(at: Cursor) {
    // SAFETY: the frame owns these. Its temporaries are dead, and it is handling no exception.
    unsafe {
        (0..at.instruction().x as u16).rev().for_each(|variable| at.get(variable).release());
        (*at.frame).function.release_counted();
        (*at.frame).code.release_counted();
    }
}

#[inline(never)]
fn return_slowly(vm: &Vm, at: Cursor) -> Cursor {
    let back = Return::of(at.frame);
    // SAFETY: the frame is alive until it is left.
    let (held, is_watched) = unsafe { ((*at.frame).held.take(), (*at.frame).is_watched) };
    if !is_watched {
        return conclude(vm, back, held, pop_unwatched(vm, at));
    }
    if at.frame_ref().is_in_generator() {
        return resume::finish_generator(vm, at, held);
    }
    at.save(vm);
    let result = Value::clone(&at.b());
    leave(vm, at.frame);
    conclude(vm, back, held, result)
}

/// The frame object that a departing frame's own object will name as its `f_back`, if that lives on.
pub(super) fn back_object(vm: &Vm, frame: FrameRef) -> Option<Value> {
    frame.existing_object().filter(|object| object.as_value().reference_count() != Some(2))?;
    frame.caller()?.object(vm).ok().map(Into::into)
}

/// Ends the topmost frame on the stack.
pub(super) fn leave(vm: &Vm, frame: *mut Frame) {
    // SAFETY: callers pass a live frame, and do not use it again.
    if let Some(departing) = unsafe { FrameRef::new(frame) } {
        // SAFETY: as above.
        unsafe { departing.retire(back_object(vm, departing)) };
        vm.stack.pop(frame);
    }
}

/// Passes on any result of a frame that has gone.
#[inline(always)]
pub(super) fn conclude(vm: &Vm, back: Return, held: Option<Value>, result: Value) -> Cursor {
    if back.then as u8 <= Then::Exit as u8 {
        return back.deliver(vm, result);
    }
    let site = back.call_site();
    match held {
        Some(instance) if result.is_none() => {
            site.deliver(instance);
            site.tidy(vm);
            Cursor { frame: back.caller, pc: back.resume }
        }
        held => conclude_slowly(vm, site, held, result),
    }
}

#[inline(never)]
fn conclude_slowly(vm: &Vm, site: Cursor, held: Option<Value>, result: Value) -> Cursor {
    site.slowly(vm, move || {
        let is = |opcode| site.instruction().is(opcode);
        if held.is_some() {
            // The result is not `None`, so this fails.
            vm.check_init_result(&result).map(|()| site)
        } else if site.instruction().opcode <= Opcode::MatMul as u8 {
            arithmetic::conclude(vm, site, result)
        } else if is(Opcode::GetIter) {
            collection::conclude_iterator(vm, site, result)
        } else if [Opcode::JumpIfTrue, Opcode::SkipIfTrue, Opcode::SkipIfFalse, Opcode::Not]
            .into_iter()
            .any(is)
        {
            compare::conclude_truth(vm, site, &result)
        } else if is(Opcode::In) || is(Opcode::JumpIfIn) {
            compare::decide(vm, site, vm.truth(&result)?)
        } else {
            compare::conclude(vm, site, result)
        }
    })
}
