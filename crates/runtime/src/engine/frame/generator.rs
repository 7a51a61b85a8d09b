//! The object that holds a suspended frame: a generator, a coroutine or an asynchronous generator.

use std::cell::Cell;
use std::mem::MaybeUninit;
use std::ptr::{self, NonNull};

use vm_bytecode::CodeFlags;

use super::object::FrameObject;
use super::{Frame, FrameRef, OnReturn, Status};
use crate::engine::cursor::Cursor;
use crate::engine::isa::Opcode;
use crate::engine::objects::{counted, lend};
use crate::engine::program::code_of;
use crate::types::callables::code::Code;
use crate::types::callables::function::Function;
use crate::types::iterators::generator::{ASYNC_GENERATOR, COROUTINE, GENERATOR};
use crate::value::{Object, Raw};
use crate::{Builtin, Field, Payload, Ref, Result, Tag, Trace, Tracer, Tuple, Value, Vm};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Created,
    Suspended,
    Running,
    Finished,
}

/// A `State`, or a place in a chain of `yield from`, which stays linked while it is suspended.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
pub enum Phase {
    Created,
    Suspended,
    /// Suspended, as the first of a chain.
    Parked,
    /// Further down a chain, and running or not as the first is.
    Delegate,
    Running,
    Finished,
}

/// The frame follows the payload, and is alive unless the state is `Finished`.
pub struct Generator {
    pub(in crate::engine) phase: Cell<Phase>,
    /// For a delegate, the first frame of its chain. For one that is parked, the last.
    pub(in crate::engine) far_end: Cell<*mut Frame>,
    /// How many links away that is.
    pub(in crate::engine) distance: Cell<u32>,
    /// The code's flags, which tell the three kinds apart.
    pub flags: CodeFlags,
    pub code: Ref<Code>,
    /// Empty while the code's names serve. Otherwise a renamed function, or the pair of names.
    pub names: Field,
}

/// The generator that a live frame lies in.
#[inline(always)]
pub fn generator_of<'a>(frame: *mut Frame) -> &'a Generator {
    // SAFETY: callers pass a frame that lies in a generator.
    unsafe { &*frame.cast::<Generator>().sub(1) }
}

impl Payload for Generator {
    const NAME: &'static str = "generator";
    const TAG: Tag<Self> = Tag::GENERATOR;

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
    #[inline(always)]
    fn class_for(flags: CodeFlags) -> &'static Builtin {
        match () {
            () if flags.has(CodeFlags::COROUTINE) => &COROUTINE,
            () if flags.has(CodeFlags::ASYNC_GENERATOR) => &ASYNC_GENERATOR,
            () => &GENERATOR,
        }
    }

    #[inline(always)]
    fn new(phase: Phase, flags: CodeFlags, code: Ref<Code>, names: Field) -> Self {
        Self {
            phase: Cell::new(phase),
            far_end: Cell::new(ptr::null_mut()),
            distance: Cell::new(0),
            flags,
            code,
            names,
        }
    }

    /// Makes a small one as its function's first instructions would. The caller fills the parameters.
    ///
    /// # Safety
    /// The function's entry must have a `generator_start`, and the caller then owes the frame a reference to it.
    #[inline(always)]
    pub(in crate::engine) unsafe fn create(vm: &Vm, function: &Function) -> Option<(Value, Cursor)> {
        let (entry, flags) = (code_of(function).lazy.entry.get(), code_of(function).bytecode.flags);
        let closure = lend(function.closure.raw());
        // SAFETY: a program has at least one word. The object has room for the frame, which is written whole.
        unsafe {
            let cells = match entry.generator_start {
                2 => &counted::<Tuple>(&closure).filter(|cells| cells.len() == (*entry.start).c.into())?[..],
                _ => &[],
            };
            if function.is_renamed() {
                return None;
            }
            let generator = vm.alloc_quickly(
                Self::class_for(flags),
                entry.frame_size as usize,
                #[inline(always)]
                || {
                    Self::new(
                        Phase::Created,
                        flags,
                        Ref::from_raw(function.code.raw().retain()),
                        Field::empty(),
                    )
                },
            )?;
            let frame = generator.raw().pointer().cast::<Object<Self>>().add(1).cast::<Frame>();
            Frame::initialize(frame, function, Status::of_generator(OnReturn::Deliver));
            let at = Cursor { frame, pc: entry.start.add(usize::from(entry.generator_start) - 1) };
            (*frame).pc = at.pc;
            at.fill((*entry.start).y.into(), cells.iter().cloned());
            Some((generator.into(), at))
        }
    }

    /// Moves the frame at the top of the stack into a new generator. The caller then pops it.
    #[inline(always)]
    pub(in crate::engine) fn adopt(vm: &Vm, at: Cursor) -> Result<Ref<Self>> {
        let (code, function) = (at.frame_ref().code(), at.frame_ref().function());
        let (size, flags) = (code.lazy.entry.get().frame_size as usize, code.bytecode.flags);
        let names = || function.is_renamed().then(|| function.to_value()).into();
        // SAFETY: the object has room for the registers, and takes over all that the frame owns.
        unsafe {
            let generator = vm.alloc_inline_with(Self::class_for(flags), size, || {
                Self::new(Phase::Finished, flags, code.clone(), names())
            })?;
            let frame = generator.frame();
            // The words were written a moment ago, and reading several at once would wait for them.
            for word in 0..size_of::<Frame>() / size_of::<usize>() + code.program().register_count() {
                let source = at.frame.cast::<MaybeUninit<*const ()>>().add(word);
                frame.cast::<MaybeUninit<*const ()>>().add(word).write(source.read_volatile());
            }
            ((*frame).pc, (*frame).status) = (at.pc, Status::of_generator(OnReturn::Deliver));
            generator.phase.set(Phase::Created);
            if let Some(object) = generator.with_frame(FrameRef::existing_object).flatten() {
                object.link.set(frame);
            }
            Ok(generator)
        }
    }

    #[inline(always)]
    pub(in crate::engine) fn frame(&self) -> *mut Frame {
        std::ptr::from_ref(self).wrapping_add(1).cast_mut().cast()
    }

    /// The object that a generator's frame lies in.
    #[inline(always)]
    pub(in crate::engine) fn owning(frame: *mut Frame) -> Raw {
        let object = frame.wrapping_byte_sub(size_of::<Object<Self>>());
        // SAFETY: the frame lies in an object, whose address is not null.
        Raw::counted(unsafe { NonNull::new_unchecked(object.cast()) })
    }

    #[inline(always)]
    pub fn state(&self) -> State {
        match self.phase.get() {
            Phase::Created => State::Created,
            Phase::Delegate if generator_of(self.far_end.get()).phase.get() == Phase::Running => {
                State::Running
            }
            Phase::Suspended | Phase::Parked | Phase::Delegate => State::Suspended,
            Phase::Running => State::Running,
            Phase::Finished => State::Finished,
        }
    }

    #[inline(always)]
    pub(crate) fn is_finished(&self) -> bool {
        self.phase.get() == Phase::Finished
    }

    /// Undoes the links of any suspended chain that it is part of. Only for one that is not running.
    #[inline(always)]
    pub(in crate::engine) fn stand_alone(&self) {
        if matches!(self.phase.get(), Phase::Parked | Phase::Delegate) {
            self.break_chain();
        }
    }

    #[cold]
    fn break_chain(&self) {
        let first = if self.phase.get() == Phase::Parked { self } else { generator_of(self.far_end.get()) };
        let mut frame = first.far_end.get();
        while generator_of(frame).phase.replace(Phase::Suspended) == Phase::Delegate {
            // SAFETY: each frame of a chain is alive, and names the one that delegates to it.
            frame = unsafe { (*frame).caller };
        }
    }

    /// Whether a `for` loop can resume it directly.
    #[inline(always)]
    pub(crate) fn can_be_iterated(&self) -> bool {
        self.flags.has(CodeFlags::GENERATOR) && matches!(self.state(), State::Created | State::Suspended)
    }

    /// `inspect` must not run script code, which could end the frame.
    fn with_frame<'a, R>(&'a self, inspect: impl FnOnce(FrameRef<'a>) -> R) -> Option<R> {
        // SAFETY: the frame is alive in every other state.
        (!self.is_finished()).then(|| unsafe { FrameRef::new(self.frame()) })?.map(inspect)
    }

    pub(crate) fn frame_object(&self, vm: &Vm) -> Result<Option<Ref<FrameObject>>> {
        self.with_frame(|frame| frame.object(vm)).transpose()
    }

    /// Where it stopped. Only for one that is not finished.
    #[inline(always)]
    pub(in crate::engine) fn cursor(&self) -> Cursor {
        // SAFETY: the frame is alive, and saved its position.
        Cursor { frame: self.frame(), pc: unsafe { (*self.frame()).pc } }
    }

    /// An unfinished asynchronous generator keeps its event loop's finalizer in its frame, from its first use on.
    fn finalizer(&self) -> Option<&Field> {
        self.with_frame(FrameRef::held).filter(|_| self.flags.has(CodeFlags::ASYNC_GENERATOR))
    }

    /// Whether it is an asynchronous generator that has yet to be used.
    pub(crate) fn lacks_finalizer_hook(&self) -> bool {
        self.finalizer().is_some_and(Field::is_empty)
    }

    pub(crate) fn set_finalizer_hook(&self, hook: Value) {
        self.finalizer().inspect(|place| place.set(hook));
    }

    pub(crate) fn finalizer_hook(&self) -> Option<Value> {
        self.finalizer()?.get().filter(|hook| !hook.is_none())
    }

    /// What it is suspended in `yield from` or `await` on.
    pub fn delegate(&self) -> Option<Value> {
        let is_delegating =
            self.state() == State::Suspended && self.cursor().instruction().general() == Opcode::YieldFrom;
        is_delegating.then(|| Value::clone(&self.cursor().b()))
    }

    /// Ends it without running any more of it. `back` is what its frame object's `f_back` becomes.
    #[inline(always)]
    pub(in crate::engine) fn retire(&self, back: Option<Value>) {
        self.stand_alone();
        if self.phase.replace(Phase::Finished) != Phase::Finished {
            // SAFETY: the frame was alive, and the state now says that it is not.
            unsafe { FrameRef::new(self.frame()).inspect(|frame| frame.retire(back)) };
        }
    }

    /// Ends one whose frame is returning and has no frame object, so that only its variables hold anything.
    #[inline(always)]
    pub(in crate::engine) fn retire_returning(&self, at: Cursor) {
        self.phase.set(Phase::Finished);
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

// SAFETY: it owns its code, its names and all that its frame does.
unsafe impl Trace for Generator {
    const HOLDS_VALUES: bool = true;

    fn trace(&self, tracer: &mut Tracer) {
        self.code.trace(tracer);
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
