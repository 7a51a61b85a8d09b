//! The heap stack that frames are pushed on. It grows by whole segments, so a frame never moves.

use std::cell::{Cell, RefCell};
use std::ptr;

use super::postponed::Postponed;
use super::request::Request;
use super::resume::Sink;
use super::{Frame, FrameRef, OnReturn, Status};
use crate::engine::program::{Entry, MAX_SMALL_FRAME_REGISTERS};
use crate::sched::limits;
use crate::types::callables::function::Function;
use crate::value::Raw;
use crate::{Buf, Error, Result, Value, Vm};

const SMALL_FRAME: usize = size_of::<Frame>() + MAX_SMALL_FRAME_REGISTERS * size_of::<Raw>();
const FIRST_SEGMENT: usize = 8 << 10;
const LARGEST_SEGMENT: usize = 1 << 20;
const DEFAULT_RECURSION_LIMIT: i64 = 1000;

pub(crate) struct CallStack {
    /// The frame that last called out of the loop.
    pub(in crate::engine) current: Cell<*mut Frame>,
    pub(in crate::engine) top: Cell<*mut u8>,
    /// The segment that `top` was last seen in. Popping can leave these behind.
    base: Cell<usize>,
    size: Cell<usize>,
    /// How far into that segment any small frame can start.
    size_for_small: Cell<usize>,
    /// How many more frames the recursion limit allows.
    pub(in crate::engine) headroom: Cell<i64>,
    recursion_limit: Cell<i64>,
    /// The host's bound on `recursion_limit`.
    depth_limit: Cell<Option<i64>>,
    segments: RefCell<Vec<Buf<u64>>>,
    /// How many frames are handling an exception, or more.
    pub(crate) handling: Cell<usize>,
    pub(crate) postponed: Postponed,
    /// What the frame that left the loop gave.
    pub(in crate::engine) outcome: Cell<Option<Result<Value>>>,
    pub(in crate::engine) request: Cell<Option<Request>>,
    /// What the innermost generator that runs with `OnReturn::Feed` offers its items to.
    pub(in crate::engine) sink: Cell<Option<Sink>>,
}

impl Default for CallStack {
    fn default() -> Self {
        Self {
            current: Cell::new(ptr::null_mut()),
            top: Cell::new(ptr::null_mut()),
            base: Cell::new(0),
            size: Cell::new(0),
            size_for_small: Cell::new(0),
            headroom: Cell::new(DEFAULT_RECURSION_LIMIT),
            recursion_limit: Cell::new(DEFAULT_RECURSION_LIMIT),
            depth_limit: Cell::new(None),
            segments: RefCell::default(),
            handling: Cell::new(0),
            postponed: Postponed::default(),
            outcome: Cell::new(None),
            request: Cell::new(None),
            sink: Cell::new(None),
        }
    }
}

/// The frames of a thread that is not running.
#[derive(Default)]
pub(crate) struct ParkedFrames {
    current: Cell<*mut Frame>,
    top: Cell<*mut u8>,
    base: Cell<usize>,
    size: Cell<usize>,
    size_for_small: Cell<usize>,
    depth: Cell<i64>,
    segments: RefCell<Vec<Buf<u64>>>,
    sink: Cell<Option<Sink>>,
}

impl ParkedFrames {
    /// No script code may run while the result is in use, since that could resume the thread.
    pub fn innermost(&self) -> Option<FrameRef<'_>> {
        // SAFETY: the thread saved its position before it called out, and is still in that call.
        unsafe { FrameRef::new(self.current.get()) }
    }
}

impl CallStack {
    /// Changes one thread's frames for another's.
    ///
    /// # Safety
    /// The native stack must be changed with them, and `parked` may be dropped only when it has no frames.
    pub unsafe fn swap(&self, parked: &ParkedFrames) {
        self.current.swap(&parked.current);
        self.top.swap(&parked.top);
        self.base.swap(&parked.base);
        self.size.swap(&parked.size);
        self.size_for_small.swap(&parked.size_for_small);
        self.segments.swap(&parked.segments);
        self.sink.swap(&parked.sink);
        let limit = self.recursion_limit.get();
        self.headroom.set(limit - parked.depth.replace(limit - self.headroom.get()));
    }

    /// Hides the frames, which a panic has left in no state to be looked at.
    pub fn forget_frames(&self) {
        self.current.set(ptr::null_mut());
    }

    /// Gives up all memory. No frame may be left, and no code may run afterwards.
    pub fn clear(&self) {
        self.postponed.forget();
        self.segments.take();
        self.size.set(0);
        self.size_for_small.set(0);
    }

    /// Whether `push` can go ahead.
    #[inline(always)]
    pub(in crate::engine) fn has_room(&self, entry: Entry) -> bool {
        let used = self.top.get().addr().wrapping_sub(self.base.get());
        // A segment is far smaller than the address space, so the sum wraps only if the first test has failed.
        self.headroom.get() > 0
            && used <= self.size.get()
            && used.wrapping_add(entry.frame_size as usize) <= self.size.get()
    }

    #[inline(always)]
    pub(in crate::engine) fn has_room_for_small_frame(&self) -> bool {
        self.headroom.get() > 0
            && self.top.get().addr().wrapping_sub(self.base.get()) < self.size_for_small.get()
    }

    /// Pushes a frame with no arguments yet.
    ///
    /// # Safety
    /// As for `Frame::initialize`.
    #[inline(always)]
    pub(in crate::engine) unsafe fn push(&self, function: &Function, on_return: OnReturn) -> *mut Frame {
        let frame = self.top.get().cast::<Frame>();
        // SAFETY: the caller's promise.
        self.top.set(unsafe { Frame::initialize(frame, function, Status::of(on_return)) });
        self.headroom.set(self.headroom.get() - 1);
        frame
    }

    /// Gives back the memory of the topmost frame.
    #[inline(always)]
    pub(in crate::engine) fn pop(&self, frame: *mut Frame) {
        self.top.set(frame.cast());
        self.headroom.set(self.headroom.get() + 1);
    }
}

#[inline]
pub(in crate::engine) fn make_room(vm: &Vm, entry: Entry) -> Result<()> {
    if vm.stack.has_room(entry) { Ok(()) } else { change_segment(vm, entry) }
}

#[cold]
fn change_segment(vm: &Vm, entry: Entry) -> Result<()> {
    let stack = &vm.stack;
    if stack.headroom.get() <= 0 {
        return limits::too_deep(vm, "");
    }
    let mut segments = stack.segments.borrow_mut();
    let size = |segment: &Buf<u64>| segment.capacity() * size_of::<u64>();
    let select = |segment: &Buf<u64>| {
        stack.base.set(segment.as_ptr().addr());
        stack.size.set(size(segment));
        stack.size_for_small.set(size(segment) - SMALL_FRAME);
    };
    let holds_top =
        |segment: &Buf<u64>| stack.top.get().addr().wrapping_sub(segment.as_ptr().addr()) <= size(segment);
    let next = segments.iter().rposition(holds_top).map_or(0, |index| index + 1);
    if let Some(current) = next.checked_sub(1) {
        select(&segments[current]);
        // One spare segment stops a loop at a boundary from allocating on every call.
        segments.truncate(next + 1);
        if stack.has_room(entry) {
            return Ok(());
        }
    }
    if segments.get(next).is_none_or(|spare| size(spare) < entry.frame_size as usize) {
        let wanted = FIRST_SEGMENT
            .saturating_mul(1 << next.min(16))
            .min(LARGEST_SEGMENT)
            .max(entry.frame_size as usize);
        segments.truncate(next);
        segments.try_reserve(1).map_err(|_| Error::OUT_OF_MEMORY)?;
        segments.push(Buf::with_capacity(vm, wanted / size_of::<u64>())?);
    }
    select(&segments[next]);
    stack.top.set(segments[next].as_mut_ptr().cast());
    Ok(())
}

pub fn recursion_limit(vm: &Vm) -> i64 {
    vm.stack.recursion_limit.get()
}

/// How many frames are running.
pub fn recursion_depth(vm: &Vm) -> i64 {
    recursion_limit(vm) - vm.stack.headroom.get()
}

pub fn set_recursion_limit(vm: &Vm, limit: i64) {
    let limit = limit.min(vm.stack.depth_limit.get().unwrap_or(limit));
    vm.stack.headroom.set(limit - recursion_depth(vm));
    vm.stack.recursion_limit.set(limit);
}

pub(crate) fn depth_limit(vm: &Vm) -> Option<u32> {
    vm.stack.depth_limit.get().map(|limit| limit as u32)
}

pub(crate) fn set_depth_limit(vm: &Vm, depth: Option<u32>) {
    let depth = depth.map(i64::from);
    if vm.stack.depth_limit.replace(depth) != depth {
        set_recursion_limit(vm, depth.unwrap_or(DEFAULT_RECURSION_LIMIT));
    }
}

pub(crate) fn is_at_depth_limit(vm: &Vm) -> bool {
    vm.stack.depth_limit.get().is_some_and(|limit| recursion_depth(vm) >= limit)
}
