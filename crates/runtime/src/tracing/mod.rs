//! Passes a program's events to its tools: those of `sys.monitoring`, and the two hooks of each thread.
//!
//! `engine::watch` finds the events.

mod event;
mod hooks;
mod monitoring;

use std::cell::{Cell, RefCell};

use crate::engine::{FrameObject, watch};
use crate::sched::thread;
use crate::{Ref, Result, Value, Vm, Weak};
pub(crate) use event::{Event, Events};
pub(crate) use hooks::{FUNCTIONS as HOOK_FUNCTIONS, FrameHook, ThreadHooks};
pub(crate) use monitoring::{MODULE as MONITORING, missing};

#[derive(Default)]
pub(crate) struct Tracing {
    /// What some tool wants from all code.
    events: Cell<Events>,
    /// How many frames have `f_trace_opcodes` set, or more.
    stepped_frames: Cell<usize>,
    /// The code that has been lowered or restored since all code was last watched. `None` until it first is.
    pub unwatched: RefCell<Option<Vec<Weak>>>,
    /// Whether a tool has ever wanted events from some code alone.
    has_local_events: Cell<bool>,
}

impl Tracing {
    #[inline(always)]
    pub fn events(&self) -> Events {
        self.events.get()
    }

    /// False if no tool can want any event.
    #[inline(always)]
    pub fn is_on(&self) -> bool {
        self.events() != Events::NONE || self.has_local_events.get()
    }
}

/// Whether this thread is running a tool's function, whose own events nobody hears.
#[inline(always)]
pub(crate) fn is_in_tool(vm: &Vm) -> bool {
    thread::locals(vm).hooks.is_in_tool.get()
}

/// Must follow any change in what the tools want from all code.
pub(crate) fn refresh(vm: &Vm) -> Result<()> {
    let events = hooks::events(vm) | monitoring::events(vm);
    let was_watched = vm.tracing.events.replace(events) & Events::LOCAL != Events::NONE;
    if !was_watched && events & Events::LOCAL != Events::NONE { watch::watch_everything(vm) } else { Ok(()) }
}

/// Tells the tools of an event at the stack instruction `index`. The details are those that `sys.monitoring` documents.
pub(crate) fn report(
    vm: &Vm,
    frame: &Ref<FrameObject>,
    event: Event,
    index: usize,
    details: &[Value],
) -> Result<()> {
    if !(vm.tracing.events() | watch::local_events(&frame.code)).has(event.cause()) {
        return Ok(());
    }
    as_tool(vm, frame, event, || {
        hooks::report(vm, frame, event, details)?;
        monitoring::report(vm, &frame.code, event, index, details)
    })
}

/// A loop that turns within one line counts as that line again, but only for `sys.settrace`.
pub(crate) fn report_repeated_line(vm: &Vm, frame: &Ref<FrameObject>) -> Result<()> {
    as_tool(vm, frame, Event::Line, || hooks::report(vm, frame, Event::Line, &[]))
}

#[inline(always)]
fn as_tool(vm: &Vm, frame: &FrameObject, event: Event, tell: impl FnOnce() -> Result<()>) -> Result<()> {
    let is_in_tool = &thread::locals(vm).hooks.is_in_tool;
    if is_in_tool.replace(true) {
        return Ok(());
    }
    frame.hook.event.set(Some(event));
    let outcome = tell();
    frame.hook.event.set(None);
    is_in_tool.set(false);
    outcome
}
