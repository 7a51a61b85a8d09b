//! The object that holds a suspended frame: a generator, a coroutine or an asynchronous generator.

use std::cell::Cell;
use std::mem::MaybeUninit;
use std::ptr::NonNull;

use vm_bytecode::CodeFlags;

use super::cursor::Cursor;
use super::frame::{Frame, FrameRef, Then};
use super::program::Entry;
use crate::lower::instruction::Opcode;
use crate::types::code::Code;
use crate::types::function::Function;
use crate::types::generator::{ASYNC_GENERATOR, COROUTINE, GENERATOR};
use crate::value::{Object, Raw};
use crate::{Field, Kind, Payload, Ref, Result, Trace, Tracer, Tuple, Value, Vm};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Created,
    Suspended,
    Running,
    Finished,
}

/// The frame follows the payload, and is alive unless the state is `Finished`.
pub struct Generator {
    pub(super) state: Cell<State>,
    /// The code's flags, which tell the three kinds apart.
    pub flags: CodeFlags,
    pub code: Ref<Code>,
    /// Empty while the code's names serve. Otherwise a renamed function, or the pair of names.
    pub names: Field,
}

impl Payload for Generator {
    const NAME: &'static str = "generator";
    const KIND: Kind = Kind::GENERATOR;

    fn needs_finalizer(&self) -> bool {
        match self.state() {
            State::Created => self.flags.has(CodeFlags::COROUTINE),
            State::Suspended => {
                self.delegate().is_some()
                    || self.finalizer_hook().is_some()
                    || self.with_frame(|frame| self.code.bytecode.handler_at(frame.position()).is_some())
                        == Some(true)
            }
            State::Running | State::Finished => false,
        }
    }
}

impl Generator {
    /// One that is `Finished`, with room for a frame of `size` bytes.
    #[inline(always)]
    fn allocate(vm: &Vm, function: &Ref<Function>, code: &Ref<Code>, size: usize) -> Result<Ref<Self>> {
        let flags = code.bytecode.flags;
        let class = match () {
            () if flags.has(CodeFlags::COROUTINE) => &COROUTINE,
            () if flags.has(CodeFlags::ASYNC_GENERATOR) => &ASYNC_GENERATOR,
            () => &GENERATOR,
        };

        // SAFETY: nothing looks at the frame of one that is finished.
        unsafe {
            vm.alloc_inline_with(
                class,
                size,
                #[inline(always)]
                || Self {
                    state: Cell::new(State::Finished),
                    flags,
                    code: code.clone(),
                    names: function.is_renamed().then(|| function.clone().into()).into(),
                },
            )
        }
    }

    /// Makes one as its function's first instructions would. The caller fills the parameters. `entry` is
    /// that of the function's code, and has a `generator_start`.
    #[inline(always)]
    pub(super) fn create(vm: &Vm, function: &Ref<Function>, entry: Entry) -> Option<Ref<Self>> {
        let (code, closure) = (function.code(), function.closure.get_as::<Tuple>());
        // SAFETY: a program has at least one word.
        let copying = Some(unsafe { *entry.start }).filter(|_| entry.generator_start == 2);
        let (first_free, cells) = match copying {
            Some(copy) => (copy.a, &closure.as_ref().filter(|cells| cells.len() == copy.c.into())?[..]),
            None => (0, &[][..]),
        };
        let generator = Self::allocate(vm, function, &code, entry.frame_size()).ok()?;
        let frame = generator.frame();
        // SAFETY: the object has room for the frame, which is written whole.
        unsafe {
            Frame::initialize(
                frame,
                function.to_value().into_raw(),
                Value::from(code).into_raw(),
                entry,
                &function.globals,
                Then::Store,
            );
            ((*frame).caller, (*frame).pc) =
                (std::ptr::null_mut(), entry.start.add(usize::from(entry.generator_start) - 1));
            ((*frame).is_watched, (*frame).is_in_generator) = (true, true);
        }
        generator.state.set(State::Created);
        generator.cursor().fill(first_free, cells.iter().cloned());
        Some(generator)
    }

    /// Moves the frame at the top of the stack into a new generator. The caller then pops it.
    #[inline(always)]
    pub(super) fn adopt(vm: &Vm, at: Cursor) -> Result<Ref<Self>> {
        let (code, function) = (at.frame_ref().code(), at.frame_ref().function());
        let size = code.lazy.entry.get().frame_size();
        // SAFETY: the object has room for the registers, and takes over all that the frame owns.
        unsafe {
            let generator = Self::allocate(vm, function, code, size)?;
            let frame = generator.frame();
            // The words were written a moment ago, and reading several at once would wait for them.
            for word in 0..size / size_of::<usize>() {
                let source = at.frame.cast::<MaybeUninit<*const ()>>().add(word);
                frame.cast::<MaybeUninit<*const ()>>().add(word).write(source.read_volatile());
            }
            ((*frame).caller, (*frame).pc, (*frame).is_in_generator) = (std::ptr::null_mut(), at.pc, true);
            (*frame).is_watched = true;
            generator.state.set(State::Created);
            if let Some(object) = generator.with_frame(FrameRef::existing_object).flatten() {
                object.link.0.set(frame);
            }
            Ok(generator)
        }
    }

    #[inline(always)]
    pub(super) fn frame(&self) -> *mut Frame {
        std::ptr::from_ref(self).wrapping_add(1).cast_mut().cast()
    }

    /// The object that a generator's frame lies in.
    #[inline(always)]
    pub(super) fn owning(frame: *mut Frame) -> Raw {
        let object = frame.wrapping_byte_sub(size_of::<Object<Self>>());
        // SAFETY: the frame lies in an object, whose address is not null.
        Raw::counted(unsafe { NonNull::new_unchecked(object.cast()) })
    }

    #[inline(always)]
    pub fn state(&self) -> State {
        self.state.get()
    }

    /// Whether a `for` loop can resume it directly.
    #[inline(always)]
    pub(crate) fn can_be_iterated(&self) -> bool {
        self.flags.has(CodeFlags::GENERATOR) && matches!(self.state(), State::Created | State::Suspended)
    }

    /// `inspect` must not run script code, which could end the frame.
    pub(crate) fn with_frame<'a, R>(&'a self, inspect: impl FnOnce(FrameRef<'a>) -> R) -> Option<R> {
        // SAFETY: the frame is alive in every other state.
        (self.state() != State::Finished).then(|| unsafe { FrameRef::new(self.frame()) })?.map(inspect)
    }

    /// Where it stopped. Only for one that is not finished.
    #[inline(always)]
    pub(super) fn cursor(&self) -> Cursor {
        // SAFETY: the frame is alive, and saved its position.
        Cursor { frame: self.frame(), pc: unsafe { (*self.frame()).pc } }
    }

    /// Where an unfinished asynchronous generator keeps its event loop's finalizer. Empty until its first use.
    pub(crate) fn finalizer(&self) -> Option<&Field> {
        self.with_frame(FrameRef::held).filter(|_| self.flags.has(CodeFlags::ASYNC_GENERATOR))
    }

    pub(crate) fn finalizer_hook(&self) -> Option<Value> {
        self.finalizer()?.get().filter(|hook| !hook.is_none())
    }

    /// What it is suspended in `yield from` or `await` on.
    pub fn delegate(&self) -> Option<Value> {
        let is_delegating =
            self.state() == State::Suspended && self.cursor().instruction().is(Opcode::YieldFrom);
        is_delegating.then(|| Value::clone(&self.cursor().b()))
    }

    /// Ends it without running any more of it. `back` is what its frame object's `f_back` becomes.
    #[inline(always)]
    pub(super) fn retire(&self, back: Option<Value>) {
        if self.state.replace(State::Finished) != State::Finished {
            // SAFETY: the frame was alive, and the state now says that it is not.
            unsafe { FrameRef::new(self.frame()).inspect(|frame| frame.retire(back)) };
        }
    }

    /// Ends one whose frame is returning and has no frame object, so that only its variables hold anything.
    #[inline(always)]
    pub(super) fn retire_returning(&self, at: Cursor) {
        self.state.set(State::Finished);
        // SAFETY: the frame was alive, and the state now says that it is not.
        unsafe { super::leave::release_returning(at) };
    }

    /// Ends it without running any more of it, unless it is running.
    pub fn abandon(&self) {
        if self.state() != State::Running {
            self.retire(None);
        }
    }
}

impl Trace for Generator {
    const HOLDS_VALUES: bool = true;

    fn trace(&self, tracer: &mut Tracer) {
        self.names.trace(tracer);
        self.with_frame(|frame| frame.trace(tracer));
    }

    fn unlink(&self) {
        self.names.unlink();
        self.abandon();
    }
}

impl Drop for Generator {
    fn drop(&mut self) {
        self.retire(None);
    }
}

impl FrameRef<'_> {
    /// The generator that the frame lies in, if any.
    pub(crate) fn generator(self) -> Option<Ref<Generator>> {
        let owner = self.is_in_generator().then(|| Generator::owning(self.pointer()))?;
        // SAFETY: a live frame's generator has not been destroyed, though it may be waiting for that.
        unsafe { (owner.header().count.get() > 0).then(|| Value::from_raw(owner.retain()))?.into_ref().ok() }
    }
}
