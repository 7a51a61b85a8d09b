//! Returns: ending a frame, and passing its result to whatever was waiting for it.

use super::{Frame, FrameRef, OnReturn, Status, resume};
use crate::engine::cursor::Cursor;
use crate::engine::handlers::operands::Operands;
use crate::engine::handlers::{arithmetic, compare, iteration};
use crate::engine::isa::Opcode;
use crate::protocol::call::check_init_result;
use crate::{Value, Vm};

/// What a frame that has ended needs in order to go back.
#[derive(Clone, Copy)]
pub struct Return {
    pub caller: *mut Frame,
    pub resume: *const crate::engine::instruction::Instruction,
    pub on_return: OnReturn,
}

impl Return {
    #[inline(always)]
    pub fn of(frame: *mut Frame) -> Self {
        // SAFETY: callers pass a live frame.
        unsafe {
            Self { caller: (*frame).caller, resume: (*frame).resume, on_return: (*frame).status.on_return() }
        }
    }

    #[inline(always)]
    pub fn exits(self) -> bool {
        matches!(self.on_return, OnReturn::Exit | OnReturn::Feed)
    }

    /// The calling instruction. There is none if the frame is to exit.
    #[inline(always)]
    pub fn call_site(self) -> Cursor {
        // SAFETY: a caller outlives the call, and saved its position.
        Cursor { frame: self.caller, pc: unsafe { (*self.caller).pc } }
    }

    /// Makes `result` the calling instruction's.
    #[inline(always)]
    fn hand_over(self, vm: &Vm, result: Value) -> Cursor {
        let site = self.call_site();
        site.conclude(vm, result);
        site.tidy(vm);
        Cursor { frame: self.caller, pc: self.resume }
    }

    /// Passes on a result for `Deliver`, or to the Rust code that is waiting for it.
    #[inline(always)]
    pub fn deliver(self, vm: &Vm, result: Value) -> Cursor {
        if self.on_return == OnReturn::Deliver {
            self.hand_over(vm, result)
        } else {
            Cursor::exit(vm, self.caller, Ok(result))
        }
    }
}

#[inline(always)]
fn status_of(at: Cursor) -> Status {
    // SAFETY: a cursor's frame is alive.
    unsafe { (*at.frame).status }
}

/// Returns from an ordinary call.
#[inline(always)]
pub fn return_quickly(vm: &Vm, at: Operands) -> Option<Cursor> {
    if status_of(*at) != Status::of(OnReturn::Deliver) {
        return None;
    }
    let result = at.own_b();
    Some(pop_plain(vm, *at).hand_over(vm, result))
}

#[inline(always)]
pub fn return_otherwise(vm: &Vm, at: Cursor) -> Cursor {
    // Read afresh, or these tests are merged with the first into a search that does not begin with it.
    // SAFETY: a cursor's frame is alive.
    let status = unsafe { (&raw const (*at.frame).status).read_volatile() };
    if status == Status::of(OnReturn::Initialized) && at.b().is_none() {
        let instance = at.frame_ref().held().take().unwrap_or_default();
        pop_plain(vm, at).hand_over(vm, instance)
    } else if status == Status::of(OnReturn::Operated) && !at.b().is_not_implemented() {
        let (result, back) = (at.own_b(), pop_plain(vm, at));
        back.call_site().consume();
        back.hand_over(vm, result)
    } else if status == Status::of(OnReturn::Exit) {
        let result = at.own_b();
        Cursor::exit(vm, pop_plain(vm, at).caller, Ok(result))
    } else if status == Status::of_generator(OnReturn::Delegate) && !at.frame_ref().has_object() {
        resume::finish_delegate(vm, at)
    } else {
        return_slowly(vm, at)
    }
}

/// Ends a returning frame on the stack that nothing else refers to, and whose result has been taken.
#[inline(always)]
fn pop_plain(vm: &Vm, at: Cursor) -> Return {
    // SAFETY: it has no frame object, and is popped at once.
    unsafe { release_returning(at) };
    vm.stack.pop(at.frame);
    // Nothing has been pushed over the frame yet.
    Return::of(at.frame)
}

/// # Safety
/// The frame must be at a `Return`, have no frame object and hold nothing, and must not be used again.
#[inline(always)]
pub unsafe fn release_returning(at: Cursor) {
    // SAFETY: the frame owns these. Its temporaries are dead, and it is handling no exception.
    unsafe {
        for variable in (0..at.instruction().x as u32 as usize).rev() {
            Frame::registers(at.frame).add(variable).read().release();
        }
        (*at.frame).function.known_counted().release();
    }
}

#[inline(never)]
fn return_slowly(vm: &Vm, at: Cursor) -> Cursor {
    let (back, held) = (Return::of(at.frame), at.frame_ref().held().take());
    if status_of(at).is_plain() {
        let result = at.own_b();
        return conclude(vm, pop_plain(vm, at), held, result);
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
pub fn back_object(vm: &Vm, frame: FrameRef) -> Option<Value> {
    frame.existing_object().filter(|object| object.as_value().reference_count() != Some(2))?;
    frame.caller()?.object(vm).ok().map(Into::into)
}

/// Ends the topmost frame on the stack.
pub fn leave(vm: &Vm, frame: *mut Frame) {
    // SAFETY: callers pass a live frame, and do not use it again.
    if let Some(departing) = unsafe { FrameRef::new(frame) } {
        // SAFETY: as above.
        unsafe { departing.retire(back_object(vm, departing)) };
        vm.stack.pop(frame);
    }
}

/// Passes on any result of a frame that has gone.
#[inline(always)]
pub fn conclude(vm: &Vm, back: Return, held: Option<Value>, result: Value) -> Cursor {
    if back.on_return == OnReturn::Deliver || back.exits() {
        return back.deliver(vm, result);
    }
    match held {
        Some(instance) if result.is_none() => back.hand_over(vm, instance),
        _ => conclude_slowly(vm, back.call_site(), back.on_return, result),
    }
}

#[inline(never)]
fn conclude_slowly(vm: &Vm, site: Cursor, on_return: OnReturn, result: Value) -> Cursor {
    site.slowly(vm, move || {
        match (on_return, site.instruction().general()) {
            // The result is not `None`, so this fails.
            (OnReturn::Initialized, _) => check_init_result(vm, &result).map(|()| site),
            (OnReturn::Operated, _) => arithmetic::conclude(vm, site, result),
            (_, Opcode::GetIter) => iteration::conclude_iterator(vm, site, result),
            (_, Opcode::JumpIfTrue | Opcode::Not) => compare::conclude_truth(vm, site, &result),
            (_, Opcode::In | Opcode::JumpIfIn) => compare::decide(vm, site, vm.truth(&result)?),
            _ => compare::conclude(vm, site, result),
        }
    })
}
