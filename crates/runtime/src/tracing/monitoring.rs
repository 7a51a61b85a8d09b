//! `sys.monitoring`.

use std::cell::{Cell, RefCell};

use super::{Event, Events, refresh};
use crate::engine::watch;
use crate::types::callables::code::Code;
use crate::types::support::object::OBJECT;
use crate::{
    Args, Buf, Dict, Field, NativeModule, Payload, Ref, Result, Str, Trace, Value, Vm, Weak, builtin_type,
    methods, raise,
};

pub(crate) static MODULE: NativeModule = NativeModule {
    name: "sys.monitoring",
    doc: "Tells tools of the events of a running program.",
    functions: &[&FUNCTIONS],
    types: &[],
    populate,
};

fn populate(vm: &Vm, namespace: &Dict) -> Result<()> {
    let (tools, events) = (Tools::of(vm)?, Dict::new(vm)?);
    Event::ALL.iter().try_for_each(|&(event, name)| events.set_str(vm, name, Events::from(event).0))?;
    events.set_str(vm, "NO_EVENTS", 0)?;
    namespace.set_str(
        vm,
        "events",
        vm.call_method(&vm.import("types")?, "SimpleNamespace", [events.as_value()]),
    )?;
    [("DEBUGGER_ID", 0), ("COVERAGE_ID", 1), ("PROFILER_ID", 2), ("OPTIMIZER_ID", 5)]
        .into_iter()
        .try_for_each(|(name, id)| namespace.set_str(vm, name, id))?;
    namespace.set_str(vm, "DISABLE", &tools.disable)?;
    namespace.set_str(vm, "MISSING", &tools.missing)
}

const TOOL_COUNT: usize = 6;
const LOCAL_COUNT: usize = Events::LOCAL.0.count_ones() as usize;

builtin_type! {
    TOOLS: Tools = "monitoring_tools";
    LOCAL: Local = "local_monitoring";
}

#[derive(Trace)]
struct Tools {
    names: Buf<Field>,
    /// For each tool, one for each event.
    callbacks: Buf<Field>,
    events: Cell<[Events; TOOL_COUNT]>,
    /// The code that has a `Local`.
    codes: RefCell<Buf<Weak>>,
    disable: Value,
    missing: Value,
}

/// What the tools want of one code object.
#[derive(Default, Trace)]
struct Local {
    events: Cell<[Events; TOOL_COUNT]>,
    /// For each instruction, a bit for each local event of each tool. It is empty until one is set.
    disabled: RefCell<Buf<Cell<u128>>>,
}

impl Payload for Tools {
    const NAME: &'static str = "monitoring_tools";
}

impl Payload for Local {
    const NAME: &'static str = "local_monitoring";
}

fn union(each: [Events; TOOL_COUNT]) -> Events {
    each.into_iter().fold(Events::NONE, |all, own| all | own)
}

fn change(each: &Cell<[Events; TOOL_COUNT]>, tool: usize, events: Events) {
    each.set(std::array::from_fn(|other| if other == tool { events } else { each.get()[other] }));
}

impl Tools {
    fn of(vm: &Vm) -> Result<Ref<Self>> {
        vm.state(|| {
            let fields = |count: usize| Buf::of_exactly(vm, (0..count).map(|_| Field::empty()));
            let (names, callbacks) = (fields(TOOL_COUNT)?, fields(TOOL_COUNT * Event::ALL.len())?);
            let (disable, missing) = (vm.call(OBJECT.as_value(), [])?, vm.call(OBJECT.as_value(), [])?);
            vm.alloc(
                &TOOLS,
                Self { names, callbacks, events: <_>::default(), codes: <_>::default(), disable, missing },
            )
        })
    }

    fn callback(&self, tool: usize, event: Event) -> &Field {
        &self.callbacks[tool * Event::ALL.len() + event as usize]
    }

    fn local_of(&self, vm: &Vm, code: &Ref<Code>) -> Result<Ref<Local>> {
        if let Some(local) = code.monitoring.get_as() {
            return Ok(local);
        }
        let (local, mut codes) = (vm.alloc(&LOCAL, Local::default())?, self.codes.borrow_mut());
        if codes.len() == codes.capacity() {
            codes.retain(Weak::is_alive);
            let room = codes.len();
            codes.reserve(vm, room)?;
        }
        codes.push(vm, Weak::new(vm, code.as_value()))?;
        code.monitoring.set(local.clone());
        Ok(local)
    }

    fn for_each_local(&self, vm: &Vm, mut visit: impl FnMut(&Code, &Local) -> Result<()>) -> Result<()> {
        let codes = Buf::collect(vm, self.codes.borrow().iter().filter_map(Weak::upgrade))?;
        vm.charge(codes.len())?;
        let mut codes = codes.iter().filter_map(Value::downcast::<Code>);
        codes.try_for_each(|code| code.monitoring.get_as().map_or(Ok(()), |it: Ref<Local>| visit(code, &it)))
    }

    /// Undoes what the tool has disabled, or with `None` what any has.
    fn restart(&self, vm: &Vm, tool: Option<usize>) -> Result<()> {
        let kept = tool.map_or(0, |tool| !(u128::from(Events::LOCAL.0) << (tool * LOCAL_COUNT)));
        self.for_each_local(vm, |_, local| {
            local.disabled.borrow().iter().for_each(|bits| bits.update(|bits| bits & kept));
            vm.charge_bytes(local.disabled.borrow().len())
        })
    }
}

impl Local {
    fn bit(tool: usize, event: Event) -> u128 {
        u128::from((Events::from(event) & Events::LOCAL).0) << (tool * LOCAL_COUNT)
    }

    fn is_disabled(&self, index: usize, tool: usize, event: Event) -> bool {
        self.disabled.borrow().get(index).is_some_and(|bits| bits.get() & Self::bit(tool, event) != 0)
    }

    fn set_events(&self, vm: &Vm, code: &Code, tool: usize, events: Events) -> Result<()> {
        change(&self.events, tool, events);
        vm.tracing.has_local_events.set(true);
        watch::set_local_events(vm, code, union(self.events.get()))
    }
}

pub(super) fn events(vm: &Vm) -> Events {
    vm.existing_state::<Tools>().map_or(Events::NONE, |tools| union(tools.events.get()))
}

/// What stands for the first argument of a call that has none.
pub(crate) fn missing(vm: &Vm) -> Result<Value> {
    Ok(Tools::of(vm)?.missing.clone())
}

pub(super) fn report(vm: &Vm, code: &Ref<Code>, event: Event, index: usize, details: &[Value]) -> Result<()> {
    let Some(tools) = vm.existing_state::<Tools>() else { return Ok(()) };
    for tool in (0..TOOL_COUNT).rev() {
        let (local, cause) = (code.monitoring.get_as::<Local>(), event.cause());
        let wanted =
            tools.events.get()[tool] | local.as_ref().map_or(Events::NONE, |it| it.events.get()[tool]);
        if !wanted.has(cause) || local.is_some_and(|local| local.is_disabled(index, tool, cause)) {
            continue;
        }
        // One function for both ways out of a branch is also disabled for both.
        let both = tools.callback(tool, Event::Branch).get().filter(|_| Events::BRANCHES.has(event));
        let Some(callback) = tools.callback(tool, event).get().or(both.clone()) else { continue };
        let place = if event == Event::Line { code.position(index).line as usize } else { 2 * index };
        let mut args = smallvec::SmallVec::<[Value; 4]>::from_iter([code.to_value(), Value::from_len(place)]);
        args.extend(details.iter().cloned());
        if !vm.call_with(&callback, Args::new(&args))?.is(&tools.disable) {
            continue;
        } else if !Events::LOCAL.has(event) {
            tools.callback(tool, event).take();
            raise!(
                vm,
                VALUE_ERROR,
                "Cannot disable {} events. Callback removed.",
                Event::ALL[event as usize].1
            );
        }
        let bits = match both {
            Some(_) => Local::bit(tool, Event::BranchLeft) | Local::bit(tool, Event::BranchRight),
            None => Local::bit(tool, event),
        };
        let local = tools.local_of(vm, code)?;
        let mut disabled = local.disabled.borrow_mut();
        disabled.resize(vm, code.bytecode.ops.len(), Cell::new(0))?;
        disabled[index].update(|others| others | bits);
    }
    Ok(())
}

fn checked_id(vm: &Vm, id: i64) -> Result<usize> {
    match usize::try_from(id) {
        Ok(tool @ ..TOOL_COUNT) => Ok(tool),
        _ => raise!(vm, VALUE_ERROR, "invalid tool {id} (must be between 0 and 5)"),
    }
}

fn tool_in_use(vm: &Vm, id: i64) -> Result<usize> {
    let tool = checked_id(vm, id)?;
    if Tools::of(vm)?.names[tool].is_empty() {
        raise!(vm, VALUE_ERROR, "tool {id} is not in use");
    }
    Ok(tool)
}

/// The events that a number asks for, which must be among `allowed`.
fn checked_events(vm: &Vm, number: i64, allowed: Events) -> Result<Events> {
    let (ends, kind) =
        (Event::NativeReturn | Event::NativeRaise, if allowed == Events::LOCAL { "local " } else { "" });
    let asked = Events(u32::try_from(number).unwrap_or(u32::MAX));
    if asked.0 >> Event::ALL.len() == 0 && asked & ends != Events::NONE && asked | ends | Event::Call != asked
    {
        raise!(vm, VALUE_ERROR, "cannot set C_RETURN or C_RAISE events independently");
    }
    let events = Events(asked.0 & !(ends | Event::Branch).0);
    if events & allowed != events {
        raise!(vm, VALUE_ERROR, "invalid {kind}event set {number:#x}");
    }
    Ok(if asked.has(Event::Branch) { events | Events::BRANCHES } else { events })
}

#[methods(FUNCTIONS for "sys.monitoring")]
impl Tools {
    /// Claims one of the numbers from 0 to 5 for a tool.
    fn use_tool_id(vm: &Vm, id: i64, name: &Value) -> Result<()> {
        let (tool, tools) = (checked_id(vm, id)?, Self::of(vm)?);
        if name.downcast::<Str>().is_none() {
            raise!(vm, VALUE_ERROR, "tool name must be a str");
        } else if !tools.names[tool].is_empty() {
            raise!(vm, VALUE_ERROR, "tool {id} is already in use");
        }
        tools.names[tool].set(name.clone());
        Ok(())
    }

    /// Takes away all the events and the callbacks of a tool.
    fn clear_tool_id(vm: &Vm, id: i64) -> Result<()> {
        let (tool, tools) = (checked_id(vm, id)?, Self::of(vm)?);
        Event::ALL.iter().for_each(|&(event, _)| _ = tools.callback(tool, event).take());
        change(&tools.events, tool, Events::NONE);
        tools.for_each_local(vm, |code, local| local.set_events(vm, code, tool, Events::NONE))?;
        tools.restart(vm, Some(tool))?;
        refresh(vm)
    }

    /// Clears a tool, and gives its number up.
    fn free_tool_id(vm: &Vm, id: i64) -> Result<()> {
        Self::clear_tool_id(vm, id)?;
        Self::of(vm)?.names[checked_id(vm, id)?].take();
        Ok(())
    }

    /// The name of the tool that has this number, or None.
    fn get_tool(vm: &Vm, id: i64) -> Result<Value> {
        Ok(Self::of(vm)?.names[checked_id(vm, id)?].or_none())
    }

    /// Sets a tool's function for an event, and returns the one that it had.
    fn register_callback(vm: &Vm, id: i64, event: i64, function: &Value) -> Result<Option<Value>> {
        let (tool, tools) = (checked_id(vm, id)?, Self::of(vm)?);
        if event.count_ones() != 1 {
            raise!(vm, VALUE_ERROR, "The callback can only be set for one event at a time");
        }
        let Some(&(event, _)) = Event::ALL.get(event.trailing_zeros() as usize) else {
            raise!(vm, VALUE_ERROR, "invalid event {event}")
        };
        Ok(tools.callback(tool, event).replace((!function.is_none()).then(|| function.clone())))
    }

    /// The events that a tool wants from all code.
    fn get_events(vm: &Vm, id: i64) -> Result<u32> {
        Ok(Self::of(vm)?.events.get()[checked_id(vm, id)?].0)
    }

    /// Sets the events that a tool wants from all code.
    fn set_events(vm: &Vm, id: i64, events: i64) -> Result<()> {
        let events = checked_events(vm, events, Events((1 << Event::ALL.len()) - 1))?;
        change(&Self::of(vm)?.events, tool_in_use(vm, id)?, events);
        refresh(vm)
    }

    /// The further events that a tool wants from this code.
    fn get_local_events(vm: &Vm, id: i64, code: &Code) -> Result<u32> {
        let tool = checked_id(vm, id)?;
        Ok(code.monitoring.get_as::<Local>().map_or(0, |local| local.events.get()[tool].0))
    }

    /// Sets the further events that a tool wants from this code.
    fn set_local_events(vm: &Vm, id: i64, code: &Ref<Code>, events: i64) -> Result<()> {
        let (events, tool) = (checked_events(vm, events, Events::LOCAL)?, tool_in_use(vm, id)?);
        Self::of(vm)?.local_of(vm, code)?.set_events(vm, code, tool, events)
    }

    /// Undoes what callbacks have turned off by returning `DISABLE`.
    fn restart_events(vm: &Vm) -> Result<()> {
        Self::of(vm)?.restart(vm, None)
    }
}
