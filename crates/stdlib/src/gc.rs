//! `gc`. There are two generations here: the objects made since the last collection, and the rest.

use std::cell::{Cell, RefCell};

use vm_runtime::{
    Buf, Dict, Generation, IntoValue, List, NativeModule, Payload, Ref, Result, Stage, Trace, Value, Vm,
    builtin_type, census, collect_garbage, methods, raise, report,
};

pub static MODULE: NativeModule = NativeModule {
    name: "gc",
    doc: "Controls the collector that frees reference cycles.",
    functions: &[&FUNCTIONS],
    types: &[],
    populate,
};

const STATS: i64 = 1;
const COLLECTABLE: i64 = 2;
const UNCOLLECTABLE: i64 = 4;
const SAVE_ALL: i64 = 32;

builtin_type! {
    SETTINGS: Settings = "gc.settings";
}

#[derive(Trace)]
struct Settings {
    callbacks: Ref<List>,
    garbage: Ref<List>,
    is_enabled: Cell<bool>,
    thresholds: Cell<[i64; 3]>,
    debug: Cell<i64>,
    /// Lines of debugging output, which wait until script code may run.
    log: RefCell<Buf<u8>>,
}

impl Payload for Settings {
    const NAME: &'static str = "gc.settings";
}

fn settings(vm: &Vm) -> Result<Ref<Settings>> {
    vm.state(|| {
        let settings = Settings {
            callbacks: List::new(vm, Buf::new())?,
            garbage: List::new(vm, Buf::new())?,
            is_enabled: Cell::new(vm.collector.enabled.get()),
            thresholds: Cell::new([2000, 10, 10]),
            debug: Cell::new(0),
            log: RefCell::default(),
        };
        vm.alloc(&SETTINGS, settings)
    })
}

fn populate(vm: &Vm, namespace: &Dict) -> Result<()> {
    let settings = settings(vm)?;
    vm.collector.observer.set(Some(observe));
    namespace.set_str(vm, "callbacks", &settings.callbacks)?;
    namespace.set_str(vm, "garbage", &settings.garbage)?;
    let flags = [
        ("DEBUG_STATS", STATS),
        ("DEBUG_COLLECTABLE", COLLECTABLE),
        ("DEBUG_UNCOLLECTABLE", UNCOLLECTABLE),
        ("DEBUG_SAVEALL", SAVE_ALL),
        ("DEBUG_LEAK", COLLECTABLE | UNCOLLECTABLE | SAVE_ALL),
    ];
    flags.into_iter().try_for_each(|(name, flag)| namespace.set_str(vm, name, flag))
}

fn observe(vm: &Vm, generation: Generation, stage: Stage) {
    let Some(settings) = vm.existing_state::<Settings>() else { return };
    let number = 2 * generation as i64;
    let outcome = match stage {
        Stage::Found(dead) => settings.record(vm, dead),
        Stage::Start => settings.announce(vm, "start", number, 0),
        Stage::Stop(count) => settings.announce(vm, "stop", number, count),
    };
    outcome.unwrap_or_else(|error| report::unraisable(vm, error, "while calling GC callback", &Value::NONE));
}

fn record_of(vm: &Vm, fields: [(&str, i64); 3]) -> Result<Value> {
    let record = Dict::new(vm)?;
    fields.into_iter().try_for_each(|(name, value)| record.set_str(vm, name, value))?;
    Ok(record.into())
}

impl Settings {
    fn debugs(&self, flag: i64) -> bool {
        self.debug.get() & flag != 0
    }

    fn record(&self, vm: &Vm, dead: &[&Value]) -> Result<()> {
        for object in dead.iter().filter(|_| self.debugs(COLLECTABLE)) {
            let line = format!("gc: collectable <{} {:#x}>\n", object.type_name(), vm.id(object));
            self.log.borrow_mut().extend_from_slice(vm, line.as_bytes())?;
        }
        for &object in dead.iter().filter(|_| self.debugs(SAVE_ALL)) {
            self.garbage.push(vm, object.clone())?;
        }
        Ok(())
    }

    fn announce(&self, vm: &Vm, phase: &str, generation: i64, count: usize) -> Result<()> {
        let mut log = String::from_utf8_lossy(&self.log.take()).into_owned();
        if self.debugs(STATS) {
            log += &match phase {
                "start" => format!("gc: collecting generation {generation}...\n"),
                _ => format!("gc: done, {count} unreachable, 0 uncollectable\n"),
            };
        }
        if !log.is_empty() {
            report::write_error(vm, &log)?;
        }
        for callback in vm.collect(self.callbacks.as_value())? {
            let info = record_of(
                vm,
                [("generation", generation), ("collected", count as i64), ("uncollectable", 0)],
            )?;
            if let Err(error) = vm.call(&callback, [&phase.into_value(vm)?, &info]) {
                report::unraisable(vm, error, "while calling GC callback", &callback);
            }
        }
        Ok(())
    }

    fn apply(&self, vm: &Vm) {
        vm.collector.enabled.set(self.is_enabled.get() && self.thresholds.get()[0] != 0);
    }
}

fn switch(vm: &Vm, on: bool) -> Result<()> {
    let settings = settings(vm)?;
    settings.is_enabled.set(on);
    settings.apply(vm);
    Ok(())
}

fn count(vm: &Vm, is_counted: impl Fn(&Value) -> bool) -> Result<usize> {
    let mut count = 0;
    for_each(vm, |object| count += usize::from(is_counted(object))).map(|()| count)
}

fn for_each(vm: &Vm, visit: impl FnMut(&Value)) -> Result<()> {
    census::tracked_objects(vm).map(|objects| objects.iter().for_each(visit))
}

fn tracked_where(vm: &Vm, is_wanted: impl FnMut(&Value) -> bool) -> Result<Buf<Value>> {
    let mut objects = census::tracked_objects(vm)?;
    objects.retain(is_wanted);
    objects.trim(vm);
    Ok(objects)
}

struct Gc;

#[methods(FUNCTIONS for "gc")]
impl Gc {
    /// Frees dead cycles, and returns how many objects were in them. Generation 0 is the newest objects only.
    #[signature("(generation=2)")]
    fn collect(vm: &Vm, generation: i64) -> Result<usize> {
        vm.charge_bytes(vm.memory_used())?;
        match generation {
            0 => Ok(collect_garbage(vm, Generation::Young)),
            1 | 2 => Ok(collect_garbage(vm, Generation::All)),
            _ => raise!(vm, VALUE_ERROR, "invalid generation"),
        }
    }

    /// Lets collections start by themselves.
    fn enable(vm: &Vm) -> Result<()> {
        switch(vm, true)
    }

    /// Stops collections from starting by themselves.
    fn disable(vm: &Vm) -> Result<()> {
        switch(vm, false)
    }

    /// Whether collections start by themselves.
    fn isenabled(vm: &Vm) -> Result<bool> {
        Ok(settings(vm)?.is_enabled.get())
    }

    /// The thresholds that were last set.
    fn get_threshold(vm: &Vm) -> Result<(i64, i64, i64)> {
        Ok(settings(vm)?.thresholds.get().into())
    }

    /// A first threshold of 0 stops automatic collections. Otherwise they go by the growth of memory.
    fn set_threshold(vm: &Vm, first: i64, second: Option<i64>, third: Option<i64>) -> Result<()> {
        let settings = settings(vm)?;
        settings.thresholds.update(|old| [first, second.unwrap_or(old[1]), third.unwrap_or(old[2])]);
        settings.apply(vm);
        Ok(())
    }

    /// How many tracked objects have been made since the last collection, and two zeros.
    fn get_count(vm: &Vm) -> Result<(usize, i64, i64)> {
        Ok((count(vm, |object| !object.has_survived_collection() && !object.is_frozen())?, 0, 0))
    }

    /// For each generation, how many collections there have been and what they have freed.
    fn get_stats(vm: &Vm) -> Result<Buf<Value>> {
        let [young, full, freed_young, freed_old] = vm.collector.history.get().map(|count| count as i64);
        let rows = [(young, freed_young), (0, 0), (full, freed_old)];
        let row = |(runs, freed)| {
            record_of(vm, [("collections", runs), ("collected", freed), ("uncollectable", 0)])
        };
        Buf::try_collect(vm, rows.map(row))
    }

    /// The DEBUG flags that are set.
    fn get_debug(vm: &Vm) -> Result<i64> {
        Ok(settings(vm)?.debug.get())
    }

    /// Sets the DEBUG flags.
    fn set_debug(vm: &Vm, flags: i64) -> Result<()> {
        vm.collector.shows_garbage.set(flags & (COLLECTABLE | SAVE_ALL) != 0);
        settings(vm).map(|settings| settings.debug.set(flags))
    }

    /// The tracked objects, or those of one generation.
    #[signature("(generation=None)")]
    fn get_objects(vm: &Vm, generation: Option<i64>) -> Result<Buf<Value>> {
        match generation {
            Some(..-1) => raise!(vm, VALUE_ERROR, "generation parameter cannot be negative"),
            Some(3..) => {
                raise!(
                    vm,
                    VALUE_ERROR,
                    "generation parameter must be less than the number of available generations (3)"
                )
            }
            _ => tracked_where(vm, |object| {
                let own = 2 * i64::from(object.has_survived_collection());
                !object.is_frozen() && generation.is_none_or(|wanted| wanted == own || wanted == -1)
            }),
        }
    }

    /// The objects that these refer to directly.
    fn get_referents(vm: &Vm, objects: &[Value]) -> Result<Buf<Value>> {
        let mut found = Buf::new();
        for referents in objects.iter().map(census::referents) {
            vm.charge(referents.len())?;
            found.extend(vm, referents)?;
        }
        Ok(found)
    }

    /// The tracked objects that refer directly to any of these.
    fn get_referrers(vm: &Vm, objects: &[Value]) -> Result<Buf<Value>> {
        let mut wanted = Buf::collect(vm, objects.iter().map(Value::address))?;
        wanted.sort_unstable();
        tracked_where(vm, |object| {
            census::referents(object).iter().any(|it| wanted.binary_search(&it.address()).is_ok())
        })
    }

    /// Whether the collector looks inside the object.
    fn is_tracked(object: &Value) -> bool {
        object.is_tracked()
    }

    /// Whether the object's `__del__` has run.
    fn is_finalized(object: &Value) -> bool {
        object.is_finalized()
    }

    /// Leaves all the present objects out of future collections.
    fn freeze(vm: &Vm) -> Result<()> {
        for_each(vm, |object| object.set_frozen(true))
    }

    /// Undoes `freeze`.
    fn unfreeze(vm: &Vm) -> Result<()> {
        for_each(vm, |object| object.set_frozen(false))
    }

    /// How many objects are frozen.
    fn get_freeze_count(vm: &Vm) -> Result<usize> {
        count(vm, Value::is_frozen)
    }
}
