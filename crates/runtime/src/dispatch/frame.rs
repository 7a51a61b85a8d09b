//! A running call: a header, followed by its registers.

use std::cell::Cell;
use std::marker::PhantomData;
use std::ptr::{self, NonNull};

use super::program::{Entry, REGISTER_GROUP};
use crate::lower::instruction::Instruction;
use crate::types::code::Code;
use crate::types::frame::FrameObject;
use crate::types::function::Function;
use crate::value::Raw;
use crate::{Dict, Field, Ref, Result, Trace, Tracer, Value, Vm};

/// What becomes of a frame's result.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum Then {
    /// It goes in the calling instruction's destination.
    Store,
    Discard,
    /// It leaves the loop, for the Rust code that entered it.
    Exit,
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
    pub code: Raw,
    /// The globals if plain names are looked up in them alone; otherwise a dict that no cache matches.
    pub scope: *const Dict,
    /// The frame object, once one has been asked for.
    pub object: Field,
    /// The exception that an `except` or `finally` block of this frame is handling.
    pub handled: Field,
    pub held: Field,
    pub then: Then,
    /// Whether it has a frame object or lies in a generator, either of which makes leaving it more work.
    pub is_watched: bool,
    /// Whether the frame lies in a generator, and not on the stack.
    pub is_in_generator: bool,
}

impl Frame {
    /// Starts a frame with no arguments yet, which takes the caller's references to `function` and `code`.
    ///
    /// # Safety
    /// There must be room at `frame`, and `entry` must be that of `code`.
    #[inline(always)]
    pub unsafe fn initialize(
        frame: *mut Self,
        function: Raw,
        code: Raw,
        entry: Entry,
        scope: &Dict,
        then: Then,
    ) {
        // SAFETY: there is room for the header and the registers, whose count is a
        // non-zero multiple of the group. The caller fills in the header's other fields.
        unsafe {
            (*frame).function = function;
            (*frame).code = code;
            (*frame).scope = scope;
            (*frame).then = then;
            ((*frame).is_watched, (*frame).is_in_generator) = (false, false);
            (&raw mut (*frame).object).write(Field::empty());
            (&raw mut (*frame).handled).write(Field::empty());
            (&raw mut (*frame).held).write(Field::empty());
            let (from, to) = (
                entry.template.cast::<[Raw; REGISTER_GROUP]>(),
                Self::registers(frame).cast::<[Raw; REGISTER_GROUP]>(),
            );
            to.write(from.read());
            for group in 1..entry.register_count as usize / REGISTER_GROUP {
                // The empty fence keeps this short loop from being turned into a call.
                std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::Release);
                to.add(group).write(from.add(group).read());
            }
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
        self.header().is_in_generator
    }

    pub fn handled(self) -> &'a Field {
        &self.header().handled
    }

    pub(super) fn held(self) -> &'a Field {
        &self.header().held
    }

    /// The index of the stack instruction in progress.
    pub fn position(self) -> usize {
        self.code().program().origin(self.header().pc)
    }

    pub fn caller(self) -> Option<Self> {
        // SAFETY: a caller outlives the call, and a suspended generator has none.
        unsafe { Self::new(self.header().caller) }
    }

    /// This frame and its callers.
    pub fn chain(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |frame| frame.caller())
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

    /// Whoever overwrites one must keep the old value alive for as long as the frame lasts.
    #[inline(always)]
    pub fn variables(self) -> &'a [Field] {
        &self.registers()[..self.code().program().variable_count]
    }

    #[inline(always)]
    pub(super) fn temporaries(self) -> &'a [Field] {
        &self.registers()[self.code().program().first_temporary..]
    }

    #[inline(always)]
    pub(super) fn has_object(self) -> bool {
        !self.header().object.is_empty()
    }

    #[inline]
    pub fn existing_object(self) -> Option<Ref<FrameObject>> {
        self.header().object.get_as()
    }

    pub fn object(self, vm: &Vm) -> Result<Ref<FrameObject>> {
        if let Some(object) = self.existing_object() {
            return Ok(object);
        }
        let object =
            FrameObject::new(vm, FrameLink(Cell::new(self.0.as_ptr())), self.function(), self.code())?;
        self.header().object.set(object.clone());
        // SAFETY: the frame is alive, and the header is not borrowed.
        unsafe { (*self.0.as_ptr()).is_watched = true };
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
        if let Some(object) =
            self.header().object.take().and_then(|object| object.into_ref::<FrameObject>().ok())
        {
            object.link.0.set(ptr::null_mut());
            if object.as_value().reference_count() != Some(1) {
                object.inherit(self.variables(), self.position(), back);
            }
        }
        // SAFETY: the frame owns all of these, and is not used again.
        unsafe {
            self.for_each_owned(|field| field.0.get().release());
            self.header().function.release();
            self.header().code.release();
        }
    }
}

/// A frame object's pointer to its frame, which is cut when the frame ends.
pub(crate) struct FrameLink(pub(super) Cell<*mut Frame>);

impl Trace for FrameLink {}

impl FrameLink {
    /// `inspect` must not run script code, which could end the frame.
    pub fn with<R>(&self, inspect: impl FnOnce(FrameRef) -> R) -> Option<R> {
        // SAFETY: the link is null unless the frame is alive.
        unsafe { FrameRef::new(self.0.get()) }.map(inspect)
    }
}

impl Vm {
    /// The innermost frame. It outlives the native code that it called, which is who asks.
    pub(crate) fn frame(&self) -> Option<FrameRef<'_>> {
        // SAFETY: the loop saves its position before it calls out.
        unsafe { FrameRef::new(self.stack.current.get()) }
    }
}
