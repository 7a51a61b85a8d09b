//! `time`.

mod calendar;
mod clocks;
mod strftime;
mod struct_time;

use vm_runtime::NativeModule;

pub use self::clocks::to_seconds;

pub static MODULE: NativeModule = NativeModule {
    name: "time",
    doc: "Clocks, sleeping, and calendar time.",
    functions: &[&calendar::FUNCTIONS, &clocks::FUNCTIONS, &strftime::FUNCTIONS],
    types: &[&struct_time::STRUCT_TIME],
    populate: calendar::describe_zone,
};
