//! The loop's position, and the register operations that handlers are written with.

use std::hint::cold_path;
use std::mem::ManuallyDrop;

use super::frame::{Frame, FrameRef};
use super::instruction::{CONSUMED, Instruction, Register, flag};
use super::objects::{Lent, lend};
use crate::engine::isa::Opcode;
use crate::engine::request;
use crate::sched::housekeeping;
use crate::value::Raw;
use crate::{Error, Ref, Result, Str, Value, Vm};

/// An instruction of a live frame. Both stay in machine registers.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    pub frame: *mut Frame,
    pub pc: *const Instruction,
}

/// The word after an instruction that has a cache.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Cache {
    pub key: usize,
    pub data: *const (),
}

impl Cache {
    /// The data, in a cache where that is a borrowed value and is known to be current.
    #[inline(always)]
    pub fn value(self) -> Lent {
        // SAFETY: the data was made from a value, which is never null.
        lend(Raw::counted(unsafe { std::ptr::NonNull::new_unchecked(self.data.cast_mut().cast()) }))
    }
}

static EXIT: Instruction = Instruction::new(Opcode::Exit);

impl Cursor {
    /// Ends the loop with `outcome`, and makes `caller` the current frame again.
    #[inline(always)]
    pub fn exit(vm: &Vm, caller: *mut Frame, outcome: Result<Value>) -> Self {
        // The loop takes each outcome at once, so there is none to drop.
        std::mem::forget(vm.stack.outcome.replace(Some(outcome)));
        Self { frame: caller, pc: &raw const EXIT }
    }

    #[inline(always)]
    pub fn instruction<'a>(self) -> &'a Instruction {
        // SAFETY: `pc` points into the frame's program.
        unsafe { &*self.pc }
    }

    #[inline(always)]
    pub fn opcode(self) -> Opcode {
        // SAFETY: a cursor points at an instruction's first word, which holds an opcode.
        unsafe { std::mem::transmute(self.instruction().opcode) }
    }

    #[inline(always)]
    pub fn has(self, flag: u8) -> bool {
        self.instruction().has(flag)
    }

    #[inline(always)]
    pub fn skip(self, words: usize) -> Self {
        Self { pc: self.pc.wrapping_add(words), ..self }
    }

    #[inline(always)]
    pub fn next(self) -> Self {
        self.skip(1)
    }

    /// The instruction after this one, whose list is known to have that length.
    #[inline(always)]
    pub fn after(self, len: usize) -> Self {
        self.skip(Instruction::words_with_list(len))
    }

    #[inline(always)]
    pub fn after_list(self) -> Self {
        self.after(self.instruction().c.into())
    }

    #[inline(always)]
    pub fn target(self) -> Self {
        Self { pc: self.pc.wrapping_offset(self.instruction().x as isize), ..self }
    }

    #[inline(always)]
    pub fn frame_ref<'a>(self) -> FrameRef<'a> {
        // SAFETY: a cursor's frame is alive.
        unsafe { FrameRef::new(self.frame).unwrap_unchecked() }
    }

    /// The name that `x` is the index of.
    #[inline(always)]
    pub fn name<'a>(self) -> &'a Ref<Str> {
        &self.frame_ref().code().names[self.instruction().x as usize]
    }

    #[inline(always)]
    pub fn cache(self) -> Cache {
        // SAFETY: only handlers of instructions with a cache word ask.
        unsafe { self.pc.add(1).cast::<Cache>().read() }
    }

    #[inline(always)]
    pub fn edit(self, change: impl FnOnce(&mut Instruction)) {
        // SAFETY: a program's words are cells, and `change` does nothing else.
        change(unsafe { &mut *self.pc.cast_mut() });
    }

    /// Specialises an instruction that has a cache word.
    #[inline(always)]
    pub fn rewrite(self, opcode: Opcode, y: u16, cache: Cache) {
        self.edit(|word| word.y = y);
        self.becoming(opcode).refill(cache);
    }

    #[inline(always)]
    pub fn refill(self, cache: Cache) {
        // SAFETY: a program's words are cells, and only handlers of instructions with a cache word ask.
        unsafe { self.pc.add(1).cast::<Cache>().cast_mut().write(cache) };
    }

    /// Gives the instruction another opcode of its family.
    #[inline(always)]
    pub fn becoming(self, opcode: Opcode) -> Self {
        if self.opcode() != opcode {
            self.retag(opcode);
        }
        self
    }

    /// The first `len` entries of the operand list.
    #[inline(always)]
    pub fn list<'a>(self, len: usize) -> &'a [u16] {
        // SAFETY: the list starts at `y`, and only handlers that know its length ask.
        unsafe { std::slice::from_raw_parts((&raw const (*self.pc).y).cast(), len) }
    }

    #[inline(always)]
    pub fn get(self, register: Register) -> Raw {
        // SAFETY: lowering names only registers that the frame has.
        unsafe { Frame::registers(self.frame).add(register.into()).read() }
    }

    /// Writes a register, and hands over what it held.
    #[inline(always)]
    pub fn replace(self, register: Register, value: Value) -> Value {
        // SAFETY: lowering writes only to variables and temporaries, which own their values.
        unsafe {
            Value::from_raw(Frame::registers(self.frame).add(register.into()).replace(value.into_raw()))
        }
    }

    /// Empties a register, and hands over what it held.
    #[inline(always)]
    pub fn take(self, register: Register) -> Value {
        self.replace(register, ManuallyDrop::into_inner(lend(Raw::UNBOUND)))
    }

    #[inline(always)]
    pub fn b(self) -> Lent {
        lend(self.get(self.instruction().b))
    }

    #[inline(always)]
    pub fn c(self) -> Lent {
        lend(self.get(self.instruction().c))
    }

    /// An operand to keep: a consumed temporary's own reference, or else a new one.
    #[inline(always)]
    pub fn own(self, register: Register, is_consumed: bool) -> Value {
        if is_consumed { self.take(register) } else { Value::clone(&lend(self.get(register))) }
    }

    #[inline(always)]
    pub fn own_b(self) -> Value {
        self.own(self.instruction().b, self.has(flag::CONSUMES_B))
    }

    #[inline(always)]
    pub fn own_c(self) -> Value {
        self.own(self.instruction().c, self.has(flag::CONSUMES_C))
    }

    #[inline(always)]
    pub fn listed(self, operand: u16) -> Lent {
        lend(self.get(operand & !CONSUMED))
    }

    #[inline(always)]
    pub fn own_listed(self, operand: u16) -> Value {
        self.own(operand & !CONSUMED, operand & CONSUMED != 0)
    }

    /// Lends the listed operands as a slice, after `first` if there is one.
    #[inline(always)]
    pub fn with_listed<R>(
        self,
        first: Option<&Value>,
        list: &[u16],
        borrower: impl FnOnce(&[Value]) -> R,
    ) -> R {
        let mut few = [const { std::mem::MaybeUninit::<Raw>::uninit() }; 25];
        let mut many = ManuallyDrop::new(Vec::new());
        let is_long = list.len() >= few.len();
        let room = if is_long {
            cold_path();
            many.reserve_exact(list.len() + 1);
            many.spare_capacity_mut()
        } else {
            &mut few
        };
        first.inspect(|first| _ = room[0].write(first.raw()));
        for (slot, &operand) in room[1..].iter_mut().zip(list) {
            // Volatile, or this short loop is vectorised, which is slower.
            // SAFETY: the slot is a reference.
            unsafe { slot.as_mut_ptr().write_volatile(self.get(operand & !CONSUMED)) };
        }
        let written = &room[usize::from(first.is_none())..=list.len()];
        // SAFETY: those were written, `Value` wraps `Raw`, and the registers keep them alive.
        let result = borrower(unsafe { std::slice::from_raw_parts(written.as_ptr().cast(), written.len()) });
        if is_long {
            drop(ManuallyDrop::into_inner(many));
        }
        result
    }

    #[inline(always)]
    pub fn consume_listed(self, list: &[u16]) {
        list.iter()
            .filter(|&&operand| operand & CONSUMED != 0)
            .for_each(|&operand| drop(self.take(operand & !CONSUMED)));
    }

    /// Releases the consumed ones of `a`, `b` and `c`. Finalizers are left for later.
    #[inline(always)]
    pub fn consume(self) {
        let &Instruction { a, b, c, flags, .. } = self.instruction();
        for (register, flag) in [(b, flag::CONSUMES_B), (c, flag::CONSUMES_C), (a, flag::CONSUMES_A)] {
            if flags & flag != 0 {
                drop(self.take(register));
            }
        }
    }

    /// Stores or discards the result, in a slow path. Finalizers are left for later.
    #[inline(always)]
    pub fn deliver(self, result: Value) {
        drop(if self.has(flag::DISCARDS) { result } else { self.replace(self.instruction().a, result) });
    }

    /// Drops a value in a fast path, running any `__del__` at once. Nothing lent may be used afterwards.
    #[inline(always)]
    pub fn release(self, vm: &Vm, value: Value) {
        let raw = value.into_raw();
        // SAFETY: the reference was the value's own.
        if unsafe { raw.decrement() } {
            cold_path();
            self.free(vm, raw);
        }
    }

    #[inline(never)]
    fn free(self, vm: &Vm, dead: Raw) {
        // SAFETY: its count has just reached zero.
        unsafe { crate::heap::free(dead) };
        self.tidy(vm);
    }

    /// Stores the result of a fast path whose operands need no release.
    #[inline(always)]
    pub fn store(self, vm: &Vm, result: Value) {
        // Most destinations are temporaries, which hold nothing.
        let old = self.replace(self.instruction().a, result);
        if old.raw().is_counted() {
            cold_path();
            self.release(vm, old);
        }
    }

    /// Like `store`, where the destination is usually a variable.
    #[inline(always)]
    pub fn assign(self, vm: &Vm, result: Value) {
        self.release(vm, self.replace(self.instruction().a, result));
    }

    /// Stores or discards the result of a fast path whose operands have been released.
    #[inline(always)]
    pub fn conclude(self, vm: &Vm, result: Value) {
        if self.has(flag::DISCARDS) { self.release(vm, result) } else { self.store(vm, result) }
    }

    /// Stores the result of a fast path, and releases `b` if it is consumed.
    #[inline(always)]
    pub fn store_consuming_b(self, vm: &Vm, result: Value) {
        if self.has(flag::CONSUMES_B) {
            let operand = self.take(self.instruction().b);
            self.store(vm, result);
            self.release(vm, operand);
        } else {
            self.store(vm, result);
        }
    }

    #[inline(always)]
    pub fn release_b(self, vm: &Vm) {
        if self.has(flag::CONSUMES_B) {
            self.release(vm, self.take(self.instruction().b));
        }
    }

    #[inline(always)]
    pub fn release_c(self, vm: &Vm) {
        if self.has(flag::CONSUMES_C) {
            self.release(vm, self.take(self.instruction().c));
        }
    }

    /// Lets tracebacks, `sys._getframe` and new frames see where the loop is.
    #[inline(always)]
    pub fn save(self, vm: &Vm) {
        vm.stack.current.set(self.frame);
        // SAFETY: a cursor's frame is alive.
        unsafe { (*self.frame).pc = self.pc };
    }

    /// Runs the finalizers and collections that have come due.
    #[inline(always)]
    pub fn tidy(self, vm: &Vm) {
        if vm.heap.ticks.get() < 0 {
            cold_path();
            self.save(vm);
            housekeeping::run(vm);
        }
    }

    /// Runs the general form of an instruction, which may fail, run script code or push a frame.
    #[inline(always)]
    pub fn slowly(self, vm: &Vm, general: impl FnOnce() -> Result<Self>) -> Self {
        self.save(vm);
        match general() {
            Ok(next) => {
                if next.frame == self.frame {
                    self.tidy(vm);
                }
                next
            }
            Err(error) => self.raise(vm, error),
        }
    }

    /// Goes on from a call of a built-in whose operands have been released. `save` must have come before it.
    #[inline(always)]
    pub fn after_native(self, vm: &Vm, result: Result<Value>, next: Self) -> Self {
        match result {
            Ok(result) => {
                self.conclude(vm, result);
                self.tidy(vm);
                next
            }
            Err(error) => self.take_request(vm, error, next.pc),
        }
    }

    /// Carries on with what a built-in handed over, if its "error" was that.
    #[cold]
    #[inline(never)]
    fn take_request(self, vm: &Vm, error: Error, resume: *const Instruction) -> Self {
        self.slowly(vm, || request::take(vm, error)?.start(vm, self, Self { pc: resume, ..self }))
    }

    /// Goes to `next`, paying a tick.
    #[inline(always)]
    pub fn paying(self, vm: &Vm, next: Self) -> Self {
        let left = vm.heap.ticks.get().wrapping_sub(1);
        vm.heap.ticks.set(left);
        if left < 0 { self.safe_point(vm, next) } else { next }
    }

    #[cold]
    #[inline(never)]
    fn safe_point(self, vm: &Vm, next: Self) -> Self {
        self.save(vm);
        housekeeping::between_instructions(vm).map_or_else(|error| self.raise(vm, error), |()| next)
    }

    /// Jumps forwards if `holds`.
    #[inline(always)]
    pub fn skip_if(self, holds: bool) -> Self {
        if !holds {
            return self.next();
        }
        // Keeps this a branch. As a conditional move, it would hold up the next dispatch.
        std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::Release);
        self.target()
    }

    /// Jumps if `holds`, or if it does not and the instruction is negated.
    #[inline(always)]
    pub fn branch(self, vm: &Vm, holds: bool) -> Self {
        if holds == self.has(flag::NEGATED) { self.next() } else { self.paying(vm, self.target()) }
    }
}

/// A fast path's outcome, or else that of the general path, which is out of line.
macro_rules! or_else {
    ($fast:expr, $general:expr) => {
        match $fast {
            Some(next) => next,
            None => {
                std::hint::cold_path();
                $general
            }
        }
    };
}
pub(super) use or_else;
