//! A running call: a header, followed by its registers.

pub mod drive;
pub mod enter;
pub mod generator;
pub mod leave;
pub mod object;
mod postponed;
pub mod request;
pub mod resume;
pub mod stack;
pub mod unwind;

use std::marker::PhantomData;
use std::ptr::{self, NonNull};

use super::instruction::Instruction;
use super::program::{REGISTER_GROUP, code_of};
use crate::sched::limits;
use crate::types::callables::code::Code;
use crate::types::callables::function::Function;
use crate::value::{Header, Raw};
use crate::{Dict, Field, Ref, Result, Trace, Tracer, Value, Vm};
use generator::{State, generator_of};
use object::FrameObject;

/// What becomes of a frame's result.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum OnReturn {
    /// It is the calling instruction's own.
    Deliver,
    /// It leaves the loop, for the Rust code that entered it.
    Exit,
    /// The same, but a generator's items are first offered to the stack's `sink`.
    Feed,
    /// It comes from an arithmetic method, whose operands the calling instruction still holds.
    Operated,
    /// It comes from `__init__`, and the instance in `held` takes its place.
    Initialized,
    /// It comes from a special method, and the calling instruction decides what it means.
    Conclude,
    /// It comes from a generator that the caller delegates to, so a yield is the caller's too.
    Delegate,
}

#[repr(C)]
pub(super) struct Frame {
    pub caller: *mut Frame,
    /// The instruction in progress. It is saved only when something else may look.
    pub pc: *const Instruction,
    /// Where the caller goes on.
    pub resume: *const Instruction,
    pub function: Raw,
    /// Borrowed from the function or, once that has other code, from the frame object or the generator.
    pub code: Raw,
    /// The globals if plain names are looked up in them alone; otherwise a dict that no cache matches.
    pub scope: *const Dict,
    /// The frame object, once one has been asked for.
    pub object: Field,
    /// The exception that an `except` or `finally` block of this frame is handling.
    pub handled: Field,
    pub held: Field,
    pub status: Status,
}

/// A `OnReturn`, and what else makes leaving a frame more work. One word, since a wide read of narrow writes stalls.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Status(u32);

impl Status {
    const HAS_OBJECT: u32 = 1 << 8;
    const IN_GENERATOR: u32 = 1 << 9;

    #[inline(always)]
    pub const fn of(on_return: OnReturn) -> Self {
        Self(on_return as u32)
    }

    /// A generator's frame is asked for its object, so that linking it need not read the old status.
    #[inline(always)]
    pub const fn of_generator(on_return: OnReturn) -> Self {
        Self(on_return as u32 | Self::IN_GENERATOR)
    }

    #[inline(always)]
    pub fn on_return(self) -> OnReturn {
        // SAFETY: the low byte was made from one.
        unsafe { std::mem::transmute(self.0 as u8) }
    }

    #[inline(always)]
    pub fn is_plain(self) -> bool {
        self.0 < Self::HAS_OBJECT
    }
}

impl Frame {
    /// Starts a frame with no arguments yet, and gives the address after it.
    ///
    /// # Safety
    /// There must be room at `frame`. The function's code must have been lowered, and the frame takes a reference
    /// to the function, which the caller owes.
    #[inline(always)]
    pub unsafe fn initialize(frame: *mut Self, function: &Function, status: Status) -> *mut u8 {
        // SAFETY: there is room for the header and the registers, whose template is a whole number of groups
        // and then an end mark. The caller fills in the header's other fields.
        unsafe {
            let (code, template) = (function.code.raw(), code_of(function).lazy.entry.get().template);
            (*frame).function = Raw::counted(NonNull::from_ref(function).cast::<Header>().sub(1));
            (*frame).code = code;
            (*frame).scope = function.globals.raw().pointer().add(1).cast();
            (*frame).status = status;
            (&raw mut (*frame).object).write(Field::empty());
            (&raw mut (*frame).handled).write(Field::empty());
            (&raw mut (*frame).held).write(Field::empty());
            let copy = |index: usize| {
                Self::registers(frame)
                    .add(index)
                    .copy_from_nonoverlapping(template.add(index), REGISTER_GROUP);
                index + REGISTER_GROUP
            };
            let mut index = copy(0);
            while template.add(index).read() != Raw::END {
                index = copy(index);
            }
            Self::registers(frame).add(index).cast()
        }
    }

    #[inline(always)]
    pub fn registers(this: *mut Self) -> *mut Raw {
        this.wrapping_add(1).cast()
    }
}

/// A frame that is known to be alive for `'a`.
#[derive(Clone, Copy)]
pub(crate) struct FrameRef<'a>(NonNull<Frame>, PhantomData<&'a Frame>);

impl<'a> FrameRef<'a> {
    /// # Safety
    /// `frame` must be null, or initialised and alive for `'a`.
    #[inline(always)]
    pub(super) unsafe fn new(frame: *mut Frame) -> Option<Self> {
        NonNull::new(frame).map(|frame| Self(frame, PhantomData))
    }

    #[inline(always)]
    pub(super) fn pointer(self) -> *mut Frame {
        self.0.as_ptr()
    }

    #[inline(always)]
    pub(super) fn address(self) -> NonNull<Frame> {
        self.0
    }

    #[inline(always)]
    fn header(self) -> &'a Frame {
        // SAFETY: the frame is alive.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    pub fn code(self) -> &'a Ref<Code> {
        // SAFETY: the field holds a code object, and does not change.
        unsafe { &*ptr::from_ref(&self.header().code).cast() }
    }

    #[inline(always)]
    pub fn function(self) -> &'a Ref<Function> {
        // SAFETY: the field holds a function, and does not change.
        unsafe { &*ptr::from_ref(&self.header().function).cast() }
    }

    #[inline(always)]
    pub(super) fn is_in_generator(self) -> bool {
        self.header().status.0 & Status::IN_GENERATOR != 0
    }

    /// The exception that an `except` or `finally` block of this frame is handling.
    pub fn handled_exception(self) -> Option<Value> {
        self.handled().get()
    }

    pub(in crate::engine) fn handled(self) -> &'a Field {
        &self.header().handled
    }

    pub(super) fn held(self) -> &'a Field {
        &self.header().held
    }

    /// The index of the stack instruction in progress.
    #[inline(always)]
    pub fn position(self) -> usize {
        self.code().program().origin(self.header().pc)
    }

    pub fn caller(self) -> Option<Self> {
        let is_suspended = self.is_in_generator() && generator_of(self.pointer()).state() != State::Running;
        // SAFETY: a caller outlives the call.
        if is_suspended { None } else { unsafe { Self::new(self.header().caller) } }
    }

    /// This frame and its callers. A script chooses how many they are, so each step takes a tick.
    pub fn chain(self, vm: &Vm) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |frame| frame.caller().inspect(|_| limits::owe(vm, 1)))
    }

    #[inline(always)]
    pub(super) fn registers(self) -> &'a [Field] {
        // SAFETY: the registers follow the header, and `Field` wraps `Raw` transparently.
        unsafe {
            std::slice::from_raw_parts(
                Frame::registers(self.0.as_ptr()).cast(),
                self.code().program().register_count(),
            )
        }
    }

    pub fn variable(self, index: usize) -> Option<Value> {
        self.variables()[index].get()
    }

    /// Whoever overwrites one that is a register must keep the old value alive for as long as the frame lasts.
    #[inline(always)]
    pub(in crate::engine) fn variables(self) -> &'a [Field] {
        // SAFETY: the range lies among the registers.
        unsafe { self.registers().get_unchecked(self.code().program().variables.clone()) }
    }

    #[inline(always)]
    pub(super) fn temporaries(self) -> &'a [Field] {
        // SAFETY: the range lies among the registers.
        unsafe { self.registers().get_unchecked(self.code().program().temporaries.clone()) }
    }

    #[inline(always)]
    pub(super) fn has_object(self) -> bool {
        !self.header().object.is_empty()
    }

    #[inline]
    pub fn existing_object(self) -> Option<Ref<FrameObject>> {
        // SAFETY: the field is empty or holds a frame object.
        self.header().object.get().map(|object| unsafe { Ref::from_raw(object.into_raw()) })
    }

    #[inline]
    pub fn object(self, vm: &Vm) -> Result<Ref<FrameObject>> {
        self.existing_object().map_or_else(|| self.make_object(vm), Ok)
    }

    fn make_object(self, vm: &Vm) -> Result<Ref<FrameObject>> {
        let object = FrameObject::new(vm, self)?;
        self.header().object.set(object.clone());
        // SAFETY: the frame is alive, and the header is not borrowed.
        unsafe { (*self.0.as_ptr()).status.0 |= Status::HAS_OBJECT };
        Ok(object)
    }

    /// The fields that own their values, in the order in which they are released.
    #[inline(always)]
    fn for_each_owned(self, mut visit: impl FnMut(&Field)) {
        let Frame { object, handled, held, .. } = self.header();
        self.temporaries().iter().rev().for_each(&mut visit);
        self.variables().iter().rev().for_each(&mut visit);
        [handled, held, object].into_iter().for_each(visit);
    }

    pub(super) fn trace(self, tracer: &mut Tracer) {
        self.function().trace(tracer);
        self.for_each_owned(|field| field.trace(tracer));
    }

    /// Releases everything that the frame owns. Its frame object, if that lives on, takes the variables.
    ///
    /// # Safety
    /// The frame must not be used again.
    pub(super) unsafe fn retire(self, back: Option<Value>) {
        // It is kept to the end, because it may be all that holds the code.
        let object = self.header().object.take();
        if let Some(object) = object.as_ref().and_then(Value::downcast::<FrameObject>) {
            object.cut_link();
            if object.as_value().reference_count() != Some(1) {
                object.inherit(self.variables(), self.position(), back);
            }
        }
        // SAFETY: the frame owns all of these, and is not used again.
        unsafe {
            self.for_each_owned(|field| field.raw().release());
            self.header().function.release();
        }
    }
}

/// Must come before a function is given other code. Its running frames borrow the old code from it.
pub(in crate::engine) fn secure_code_of(vm: &Vm, function: &Function) -> Result<()> {
    crate::sched::thread::for_each_frame(vm, |_, innermost| {
        let mut own = innermost.chain(vm).filter(|frame| ptr::eq(&raw const **frame.function(), function));
        own.try_for_each(|frame| frame.object(vm).map(drop))
    })
}

/// The innermost frame. It outlives the native code that it called, which is who asks.
pub(crate) fn current_frame(vm: &Vm) -> Option<FrameRef<'_>> {
    // SAFETY: the loop saves its position before it calls out.
    unsafe { FrameRef::new(vm.stack.current.get()) }
}
