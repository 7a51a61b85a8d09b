//! Carries an exception up through frames until something handles it.

use vm_bytecode::Op;

use crate::engine::cursor::Cursor;
use crate::engine::handlers::iteration::end_loop;

use super::leave::{Return, leave};
use super::resume::retire_generator;
use crate::engine::generic::{awaiting, raising};
use crate::engine::isa::Opcode;
use crate::engine::watch;
use crate::exceptions::STOP_ITERATION;

use crate::types::support::traceback::Traceback;
use crate::{Error, Place, Vm};

/// How many of the innermost frames a halt reports.
const TRAIL_LENGTH: usize = 100;

impl Cursor {
    /// Raises `error` at this instruction, whose position has been saved.
    #[cold]
    #[inline(never)]
    pub(in crate::engine) fn raise(self, vm: &Vm, mut error: Error) -> Self {
        // Bytecode from outside can make a loop of nothing but a handler.
        error = vm.charge(1).err().unwrap_or(error);
        vm.stack.postponed.settle(vm);
        let mut at = self;
        let op = &self.frame_ref().code().bytecode.ops[self.frame_ref().position()];
        // An exception that is raised again already has this frame in its traceback.
        let mut is_recorded = matches!(
            op,
            Op::Reraise | Op::Propagate | Op::EndAsyncFor | Op::RaiseVarargs { len: vm_bytecode::Count(0) }
        );
        if is_recorded && !matches!(op, Op::Propagate) {
            self.frame_ref()
                .existing_object()
                .inspect(|object| object.note_raise(self.frame_ref().position()));
        }
        loop {
            at.save(vm);
            let frame = at.frame_ref();
            if vm.halted().is_some() {
                error = Error::HALT;
                let mut trail = vm.meter.trail.borrow_mut();
                if trail.len() < TRAIL_LENGTH && !frame.code().origin.is_hidden {
                    trail.push(Place::new(frame.code(), frame.position()));
                }
            } else {
                let mut exception = error.into_exception(vm);
                if exception.traceback(vm).is_empty() && at.frame == self.frame {
                    is_recorded &= matches!(op, Op::Reraise | Op::Propagate);
                    if !is_recorded && exception.context.is_empty() {
                        raising::chain(vm, &exception, raising::handled_exception(vm));
                    }
                }
                let is_reraised = std::mem::take(&mut is_recorded);
                let find_handler = || frame.code().bytecode.handler_at(frame.position());
                let mut handler = find_handler();
                let is_put_off = || {
                    handler.is_some() && !vm.tracing.is_on() && vm.stack.postponed.put_off(&exception, frame)
                };
                if !is_reraised && !frame.code().origin.is_hidden && !is_put_off() {
                    // With no memory for an entry, the exception still has to travel.
                    _ = Traceback::record(vm, &exception, frame, frame.position());
                }
                if vm.tracing.is_on() {
                    exception = watch::raised(vm, frame, exception, is_reraised);
                    // The frame may have moved to the watched form of its code.
                    handler = find_handler();
                }
                let (code, program) = (&frame.code().bytecode, frame.code().program());
                // Making the exception may itself have used up the memory.
                if let Some(handler) = handler.filter(|_| vm.halted().is_none()) {
                    let abandoned = &frame.temporaries()[handler.depth as usize..];
                    abandoned.iter().rev().for_each(|temporary| _ = temporary.take());
                    abandoned[0].set(exception);
                    let target = program.handler_targets[code.handlers.element_offset(handler).unwrap_or(0)];
                    at.tidy(vm);
                    return Self { frame: at.frame, pc: program.start().wrapping_add(target as usize) };
                }
                error = exception.into();
            }

            let back = if frame.is_in_generator() {
                error = awaiting::escaping(vm, error, frame.code().bytecode.flags);
                retire_generator(vm, at.frame)
            } else {
                let back = Return::of(at.frame);
                leave(vm, at.frame);
                back
            };
            if back.exits() {
                return Self::exit(vm, back.caller, Err(error));
            }
            at = back.call_site();
            if at.instruction().general() == Opcode::Loop && error.matches(&STOP_ITERATION) {
                return at.slowly(vm, || watch::stopped(vm, at, error).map(|()| end_loop(at)));
            }
        }
    }
}
