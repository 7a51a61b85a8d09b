//! `time`.

mod calendar;
mod clocks;
mod strftime;
mod struct_time;

use vm_runtime::{NativeModule, Str, Value};

pub(crate) use self::calendar::local_time;
pub use self::clocks::to_seconds;

pub static MODULE: NativeModule = NativeModule {
    name: "time",
    doc: "Clocks, sleeping, and calendar time.",
    functions: &[&calendar::FUNCTIONS, &clocks::FUNCTIONS, &strftime::FUNCTIONS],
    types: &[&struct_time::STRUCT_TIME],
    populate: |vm, namespace| {
        if let Some(clocks) = vm.host().is_process().then(|| vm.import("_clocks").ok()).flatten() {
            let names = clocks.instance_dict(vm)?;
            let is_public =
                |name: &Value| name.downcast::<Str>().is_some_and(|it| !it.as_bytes().starts_with(b"_"));
            let mut items = names.iter().flat_map(|names| names.items()).filter(|(name, _)| is_public(name));
            items.try_for_each(|(name, value)| namespace.set(vm, &name, value))?;
        }
        calendar::describe_zone(vm, namespace)
    },
};
