//! `sys.settrace` and `sys.setprofile`: two more tools, whose functions belong to a thread and take a frame.

use std::cell::Cell;

use super::{Event, Events, refresh};
use crate::engine::FrameObject;
use crate::engine::generic::raising;
use crate::sched::thread;
use crate::types::callables::method::Method;
use crate::types::callables::native::{BUILTIN_FUNCTION, METHOD_DESCRIPTOR};
use crate::{Args, Field, Native, Ref, Result, Trace, Tuple, Value, Vm, methods};

const FRAME_EVENTS: Events =
    Events::of(&[Event::Start, Event::Resume, Event::Throw, Event::Return, Event::Yield, Event::Unwind]);

#[derive(Default)]
pub(crate) struct ThreadHooks {
    pub trace: Field,
    pub profile: Field,
    pub is_in_tool: Cell<bool>,
}

/// What a frame says about how it is to be traced.
#[derive(Default, Trace)]
pub(crate) struct FrameHook {
    /// `f_trace`.
    pub function: Field,
    pub skips_lines: Cell<bool>,
    steps: Cell<bool>,
    /// The event of this frame that a tool is being told of.
    pub event: Cell<Option<Event>>,
}

impl FrameHook {
    /// `f_trace_opcodes`.
    pub fn steps(&self) -> bool {
        self.steps.get()
    }

    pub fn set_steps(&self, vm: &Vm, on: bool) -> Result<()> {
        let was_on = self.steps.replace(on);
        vm.tracing.stepped_frames.update(|count| count + usize::from(on) - usize::from(was_on));
        if on == was_on { Ok(()) } else { refresh(vm) }
    }
}

pub(super) fn events(vm: &Vm) -> Events {
    let mut events = Events::NONE;
    thread::for_each_locals(vm, |locals| {
        if !locals.hooks.trace.is_empty() {
            let step = if vm.tracing.stepped_frames.get() > 0 { Event::Instruction } else { Event::Line };
            events = events | FRAME_EVENTS | Event::Line | Event::Raise | Event::StopIteration | step;
        }
        if !locals.hooks.profile.is_empty() {
            events = events | FRAME_EVENTS | Event::Call;
        }
    });
    events
}

pub(super) fn report(vm: &Vm, frame: &Ref<FrameObject>, event: Event, details: &[Value]) -> Result<()> {
    let hooks = &thread::locals(vm).hooks;
    if let Some(first) = hooks.trace.get() {
        let told = trace(vm, frame, &first, event, details);
        told.inspect_err(|_| _ = frame.hook.function.take())
            .or_else(|error| give_up(vm, &hooks.trace, error))?;
    }
    let Some(function) = hooks.profile.get() else { return Ok(()) };
    profile(vm, frame, &function, event, details).or_else(|error| give_up(vm, &hooks.profile, error))
}

/// A hook that fails is not called again.
fn give_up(vm: &Vm, hook: &Field, error: crate::Error) -> Result<()> {
    hook.take();
    refresh(vm).and(Err(error))
}

/// The name and the argument of an event that both hooks hear.
fn frame_event(event: Event, details: &[Value]) -> Option<(&'static str, Value)> {
    match event {
        Event::Start | Event::Resume | Event::Throw => Some(("call", Value::NONE)),
        Event::Return | Event::Yield => Some(("return", details.first()?.clone())),
        Event::Unwind => Some(("return", Value::NONE)),
        _ => None,
    }
}

fn call(
    vm: &Vm,
    function: &Value,
    frame: &Ref<FrameObject>,
    (name, argument): (&str, Value),
) -> Result<Value> {
    vm.call(function, [frame.as_value(), vm.intern(name)?.as_value(), &argument])
}

fn trace(vm: &Vm, frame: &Ref<FrameObject>, first: &Value, event: Event, details: &[Value]) -> Result<()> {
    let is_entry = matches!(event, Event::Start | Event::Resume | Event::Throw);
    let function = if is_entry { Some(first.clone()) } else { frame.hook.function.get() };
    let Some(function) = function else { return Ok(()) };
    let news = match (event, details) {
        (Event::Line, _) if !frame.hook.skips_lines.get() => Some(("line", Value::NONE)),
        (Event::Instruction, _) if frame.hook.steps() => Some(("opcode", Value::NONE)),
        (Event::Raise | Event::StopIteration, [exception]) => {
            Some(("exception", raising::exc_info(vm, exception.downcast())?))
        }
        _ => frame_event(event, details),
    };
    let next = news.map(|news| call(vm, &function, frame, news)).transpose()?;
    next.into_iter().filter(|next| !next.is_none()).for_each(|next| frame.hook.function.set(next));
    Ok(())
}

fn profile(
    vm: &Vm,
    frame: &Ref<FrameObject>,
    function: &Value,
    event: Event,
    details: &[Value],
) -> Result<()> {
    let name = match event {
        Event::Call => "c_call",
        Event::NativeReturn => "c_return",
        Event::NativeRaise => "c_exception",
        _ => return frame_event(event, details).map_or(Ok(()), |it| call(vm, function, frame, it).map(drop)),
    };
    let builtin = match details {
        [callee, _] if callee.is_exactly(&BUILTIN_FUNCTION) => callee.clone(),
        [callee, first]
            if callee.is_exactly(&METHOD_DESCRIPTOR)
                && callee.downcast::<Native>().is_some_and(|native| native.suits(first)) =>
        {
            Method::bind(vm, callee, first)?
        }
        [callee, _]
            if let Some(method) = callee.downcast::<Method>()
                && method.function.is_exactly(&BUILTIN_FUNCTION) =>
        {
            method.function.clone()
        }
        _ => return Ok(()),
    };
    call(vm, function, frame, (name, builtin)).map(drop)
}

fn install(vm: &Vm, hook: &Field, function: &Value) -> Result<()> {
    hook.replace((!function.is_none()).then(|| function.clone()));
    refresh(vm)
}

/// Sets one of the hooks of every thread.
fn install_everywhere(vm: &Vm, hook: fn(&ThreadHooks) -> &Field, function: &Value) -> Result<()> {
    thread::for_each_locals(vm, |it| {
        _ = hook(&it.hooks).replace((!function.is_none()).then(|| function.clone()))
    });
    refresh(vm)
}

struct Functions;

#[methods(FUNCTIONS for "sys")]
impl Functions {
    /// Has `function(frame, event, arg)` called as this thread enters each frame. What it returns hears of the rest.
    fn settrace(vm: &Vm, function: &Value) -> Result<()> {
        install(vm, &thread::locals(vm).hooks.trace, function)
    }

    /// Has `function(frame, event, arg)` called at each of this thread's calls and returns.
    fn setprofile(vm: &Vm, function: &Value) -> Result<()> {
        install(vm, &thread::locals(vm).hooks.profile, function)
    }

    /// What `settrace` was given, or None.
    fn gettrace(vm: &Vm) -> Value {
        thread::locals(vm).hooks.trace.or_none()
    }

    /// What `setprofile` was given, or None.
    fn getprofile(vm: &Vm) -> Value {
        thread::locals(vm).hooks.profile.or_none()
    }

    /// `settrace` for every thread.
    fn _settraceallthreads(vm: &Vm, function: &Value) -> Result<()> {
        install_everywhere(vm, |hooks| &hooks.trace, function)
    }

    /// `setprofile` for every thread.
    fn _setprofileallthreads(vm: &Vm, function: &Value) -> Result<()> {
        install_everywhere(vm, |hooks| &hooks.profile, function)
    }

    /// Calls a function with its events reported, even from inside a trace function.
    fn call_tracing(vm: &Vm, function: &Value, args: &Tuple) -> Result<Value> {
        let is_in_tool = &thread::locals(vm).hooks.is_in_tool;
        let was_in_tool = is_in_tool.take();
        let outcome = vm.call_with(function, Args::new(args));
        is_in_tool.set(was_in_tool);
        outcome
    }
}
