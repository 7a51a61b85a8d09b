//! `_lsprof`, the native side of `cProfile`. It is a tool of `sys.monitoring` like any other.

mod ledger;

use std::cell::{Cell, RefCell};

use ledger::{Ledger, Totals};
use vm_runtime::sched::current_ident;
use vm_runtime::types::callables::method::Method;
use vm_runtime::{
    Args, Buf, Builtin, Field, IntoValue, Native, NativeModule, Owner, Payload, Ref, Result, Role, Trace,
    Tuple, Type, Value, Vm, builtin_type, methods, raise, report, struct_sequence,
};
use vm_syntax::SortCompactly;

pub static MODULE: NativeModule = NativeModule {
    name: "_lsprof",
    doc: "Times the calls of a program.",
    functions: &[],
    types: &[&PROFILER, &profiler_entry::TYPE, &profiler_subentry::TYPE],
    populate: |_, _| Ok(()),
};

builtin_type! {
    /// Counts and times calls while it is enabled.
    PROFILER: Profiler = "_lsprof.Profiler", flags(SUBCLASSABLE), members(METHODS);
}

struct_sequence! {
    /// The totals of one function, and of its calls of each other one.
    profiler_entry = "_lsprof.profiler_entry" [code callcount reccallcount totaltime inlinetime calls], members(ENTRY);
    /// The totals of the calls of one function by another.
    profiler_subentry = "_lsprof.profiler_subentry" [code callcount reccallcount totaltime inlinetime], members(SUBENTRY);
}

use {profiler_entry::TYPE as ENTRY_TYPE, profiler_subentry::TYPE as SUBENTRY_TYPE};

struct Entries;

#[methods(ENTRY for ENTRY_TYPE, SUBENTRY for SUBENTRY_TYPE)]
impl Entries {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<()> {
        raise!(vm, TYPE_ERROR, "cannot create '{class}' instances")
    }
}

/// `sys.monitoring.PROFILER_ID`.
const TOOL: Value = Value::from_i32(2);

/// The method that hears each event.
const CALLBACKS: [(&str, &str); 9] = [
    ("PY_START", "_enter"),
    ("PY_RESUME", "_enter"),
    ("PY_THROW", "_enter"),
    ("PY_RETURN", "_leave"),
    ("PY_YIELD", "_leave"),
    ("PY_UNWIND", "_leave"),
    ("CALL", "_enter_builtin"),
    ("C_RETURN", "_leave_builtin"),
    ("C_RAISE", "_leave_builtin"),
];

#[derive(Trace)]
struct Profiler {
    timer: Field,
    /// The seconds in one unit of the timer.
    unit: Cell<f64>,
    has_pairs: Cell<bool>,
    has_builtins: Cell<bool>,
    is_enabled: Cell<bool>,
    is_in_timer: Cell<bool>,
    ledger: RefCell<Option<Ledger>>,
}

impl Payload for Profiler {
    const NAME: &'static str = "_lsprof.Profiler";
}

/// The built-in function or method that a callee is.
fn builtin_of(callee: &Value) -> Option<&Ref<Native>> {
    let native =
        callee.downcast::<Method>().map_or(callee, |method| &method.function).downcast::<Native>()?;
    native.special.is_none().then_some(native)
}

fn label(vm: &Vm, function: &Value) -> Result<Value> {
    let Some(native) = function.downcast::<Native>() else { return Ok(function.clone()) };
    match (native.owner, native.role) {
        (Owner::Module(module), _) => format!("<built-in method {module}.{}>", native.name),
        (Owner::Type(class), Role::Method) => {
            format!("<method '{}' of '{}' objects>", native.name, class.name)
        }
        _ => format!("<built-in method {}>", native.name),
    }
    .into_value(vm)
}

impl Profiler {
    /// A timer that fails must not make the program fail.
    fn now(&self, vm: &Vm) -> Result<f64> {
        let Some(timer) = self.timer.get() else {
            return vm
                .host()
                .monotonic_clock()
                .map(|it| it.as_secs_f64())
                .map_err(|cause| vm.os_error(&cause, None));
        };
        self.is_in_timer.set(true);
        let reading = vm.call(&timer, []).and_then(|reading| vm.to_f64(&reading));
        self.is_in_timer.set(false);
        reading.map(|reading| reading * self.unit.get()).or_else(|error| {
            report::unraisable(vm, error, "while calling _lsprof timer", &timer);
            vm.check_running().map(|()| 0.0)
        })
    }

    fn refuse_in_timer(&self, vm: &Vm, action: &str) -> Result<()> {
        if self.is_in_timer.get() {
            raise!(vm, RUNTIME_ERROR, "cannot {action} profiler in external timer");
        }
        Ok(())
    }

    fn entry(
        vm: &Vm,
        class: &'static Builtin,
        label: &Value,
        totals: &Totals,
        calls: Option<Value>,
    ) -> Result<Value> {
        let figures = (label, totals.calls, totals.nested_calls, totals.whole, totals.own).into_value(vm)?;
        let mut items = vm.collect(&figures)?;
        items.extend(vm, calls)?;
        Tuple::instance(vm, class, &items).map(Into::into)
    }
}

#[methods(METHODS for PROFILER)]
impl Profiler {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<Ref<Self>> {
        let (is_enabled, is_in_timer, ledger) = <_>::default();
        let (timer, unit, has_pairs, has_builtins) =
            (Field::empty(), Cell::new(1.0), Cell::new(true), Cell::new(true));
        vm.alloc_instance(
            class,
            Self { timer, unit, has_pairs, has_builtins, is_enabled, is_in_timer, ledger },
        )
    }

    #[signature("(self, /, timer=None, timeunit=..., subcalls=True, builtins=True)")]
    fn __init__(&self, timer: Option<&Value>, unit: Option<f64>, subcalls: bool, builtins: bool) {
        self.timer.replace(timer.cloned());
        self.unit.set(unit.filter(|&unit| unit > 0.0).unwrap_or(1.0));
        self.has_pairs.set(subcalls);
        self.has_builtins.set(builtins);
    }

    /// Starts to measure, in every thread.
    #[signature("(self, /, subcalls=..., builtins=...)")]
    fn enable(this: &Ref<Self>, vm: &Vm, subcalls: Option<bool>, builtins: Option<bool>) -> Result<()> {
        this.has_pairs.update(|old| subcalls.unwrap_or(old));
        this.has_builtins.update(|old| builtins.unwrap_or(old));
        let monitoring = vm.attr(&vm.import("sys")?, "monitoring")?;
        if !vm.call_method(&monitoring, "get_tool", [&TOOL])?.is_none() {
            raise!(vm, VALUE_ERROR, "Another profiling tool is already active");
        }
        vm.call_method(&monitoring, "use_tool_id", [&TOOL, &"cProfile".into_value(vm)?])?;
        this.is_enabled.set(true);
        let (events, mut wanted) = (vm.attr(&monitoring, "events")?, 0);
        for (name, method) in &CALLBACKS[..if this.has_builtins.get() { 9 } else { 6 }] {
            let (event, method) = (vm.attr(&events, name)?, vm.attr(PROFILER.as_value(), method)?);
            wanted |= vm.to_i64(&event)?;
            let callback = Method::bind(vm, &method, this.as_value())?;
            vm.call_method(&monitoring, "register_callback", [&TOOL, &event, &callback])?;
        }
        vm.call_method(&monitoring, "set_events", [&TOOL, &vm.int(wanted)?]).map(drop)
    }

    /// Stops, and ends the calls that are in progress.
    fn disable(&self, vm: &Vm) -> Result<()> {
        self.refuse_in_timer(vm, "disable")?;
        if self.is_enabled.take() {
            vm.call_method(&vm.attr(&vm.import("sys")?, "monitoring")?, "free_tool_id", [&TOOL])?;
            let now = self.now(vm)?;
            self.ledger.borrow_mut().iter_mut().for_each(|ledger| ledger.leave_all(now));
        }
        Ok(())
    }

    /// Forgets all that has been measured.
    fn clear(&self, vm: &Vm) -> Result<()> {
        self.refuse_in_timer(vm, "clear").map(|()| _ = self.ledger.take())
    }

    /// An entry for each function that has been called.
    fn getstats(&self, vm: &Vm) -> Result<Buf<Value>> {
        let (mut totals, mut labels, mut pairs) = (Buf::new(), Buf::new(), Buf::new());
        if let Some(ledger) = &*self.ledger.borrow() {
            totals.extend(vm, ledger.functions.iter().map(|&(_, totals)| totals))?;
            labels = Buf::try_collect(vm, ledger.functions.iter().map(|(function, _)| label(vm, function)))?;
            pairs.extend(vm, ledger.pairs.iter().copied().filter(|_| self.has_pairs.get()))?;
        }
        vm.charge(totals.len() + pairs.len())?;
        pairs.retain(|(_, totals)| totals.calls > 0);
        pairs.sort_compactly_by_key(|&(pair, _)| pair);
        let (mut entries, mut rest) = (Buf::new(), &pairs[..]);
        for (function, (totals, label)) in totals.iter().zip(labels.iter()).enumerate() {
            let own = rest
                .split_off(..rest.partition_point(|((caller, _), _)| *caller == function))
                .unwrap_or_default();
            let calls = own.iter().filter_map(|((_, callee), totals)| {
                Some(Self::entry(vm, &SUBENTRY_TYPE, labels.get(*callee)?, totals, None))
            });
            let calls =
                Some(Buf::try_collect(vm, calls)?).filter(|calls| !calls.is_empty()).into_value(vm)?;
            entries.push(vm, Self::entry(vm, &ENTRY_TYPE, label, totals, Some(calls))?)?;
        }
        Ok(entries)
    }

    fn _enter(&self, vm: &Vm, function: &Value, _details: &[Value]) -> Result<()> {
        let now = self.now(vm)?;
        // It is taken out meanwhile, since a script that finds its dicts through `gc` can have them run its code.
        let mut ledger = self.ledger.take().map_or_else(|| Ledger::new(vm), Ok)?;
        let outcome = ledger.enter(vm, current_ident(vm), function, now);
        self.ledger.replace(Some(ledger));
        outcome
    }

    fn _leave(&self, vm: &Vm, function: &Value, _details: &[Value]) -> Result<()> {
        let now = self.now(vm)?;
        self.ledger.borrow_mut().iter_mut().for_each(|ledger| ledger.leave(current_ident(vm), function, now));
        Ok(())
    }

    fn _enter_builtin(
        &self,
        vm: &Vm,
        _code: &Value,
        _offset: &Value,
        callee: &Value,
        _first: &Value,
    ) -> Result<()> {
        builtin_of(callee).map_or(Ok(()), |native| self._enter(vm, native.as_value(), &[]))
    }

    fn _leave_builtin(
        &self,
        vm: &Vm,
        _code: &Value,
        _offset: &Value,
        callee: &Value,
        _first: &Value,
    ) -> Result<()> {
        builtin_of(callee).map_or(Ok(()), |native| self._leave(vm, native.as_value(), &[]))
    }
}
