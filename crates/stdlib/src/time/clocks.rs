//! The host's clocks, and sleeping.

use std::io;
use std::time::{Duration, UNIX_EPOCH};

use vm_runtime::sched;
use vm_runtime::{Dict, Result, Special, Value, Vm, methods, raise};

fn nanoseconds(vm: &Vm, reading: io::Result<Duration>) -> Result<i128> {
    reading.map(|elapsed| elapsed.as_nanos() as i128).map_err(|cause| vm.os_error(&cause, None))
}

fn seconds(nanoseconds: i128) -> f64 {
    nanoseconds as f64 / 1e9
}

/// An argument that is a number of seconds.
pub fn to_seconds(vm: &Vm, value: &Value) -> Result<f64> {
    match value.as_float() {
        Some(float) if float.is_nan() => raise!(vm, VALUE_ERROR, "Invalid value NaN (not a number)"),
        Some(float) => Ok(float),
        None if value.class().has_special(Special::Index) => Ok(vm.clamped_index(value)? as f64),
        None => raise!(
            vm,
            TYPE_ERROR,
            "'{}' object cannot be interpreted as an integer or float",
            value.type_name()
        ),
    }
}

pub(super) fn now(vm: &Vm) -> Result<f64> {
    Functions::time_ns(vm).map(seconds)
}

struct Functions;

#[methods(FUNCTIONS for "time")]
impl Functions {
    /// The seconds since the start of 1970, UTC.
    fn time(vm: &Vm) -> Result<f64> {
        now(vm)
    }

    /// Like `time`, in whole nanoseconds.
    fn time_ns(vm: &Vm) -> Result<i128> {
        match vm.host().wall_clock().map_err(|cause| vm.os_error(&cause, None))?.duration_since(UNIX_EPOCH) {
            Ok(after) => Ok(after.as_nanos() as i128),
            Err(before) => Ok(-(before.duration().as_nanos() as i128)),
        }
    }

    /// Seconds on a clock that never goes back. Only differences have meaning.
    #[name("monotonic")]
    #[name("perf_counter")]
    fn monotonic(vm: &Vm) -> Result<f64> {
        Self::monotonic_ns(vm).map(seconds)
    }

    /// Whole nanoseconds on a clock that never goes back.
    #[name("monotonic_ns")]
    #[name("perf_counter_ns")]
    fn monotonic_ns(vm: &Vm) -> Result<i128> {
        nanoseconds(vm, vm.host().monotonic_clock())
    }

    /// The seconds of processor time used so far.
    #[name("process_time")]
    #[name("thread_time")]
    fn process_time(vm: &Vm) -> Result<f64> {
        Self::process_time_ns(vm).map(seconds)
    }

    /// The whole nanoseconds of processor time used so far.
    #[name("process_time_ns")]
    #[name("thread_time_ns")]
    fn process_time_ns(vm: &Vm) -> Result<i128> {
        nanoseconds(vm, vm.host().processor_clock())
    }

    /// The properties of the clock that one of this module's functions reads.
    fn get_clock_info(vm: &Vm, name: &str) -> Result<Value> {
        if !["time", "monotonic", "perf_counter", "process_time", "thread_time"].contains(&name) {
            raise!(vm, VALUE_ERROR, "unknown clock");
        }
        let facts = Dict::new(vm)?;
        facts.set_str(vm, "adjustable", name == "time")?;
        facts.set_str(vm, "implementation", "host")?;
        facts.set_str(vm, "monotonic", name != "time")?;
        facts.set_str(vm, "resolution", 1e-9)?;
        vm.call_method(&vm.import("types")?, "SimpleNamespace", [facts.as_value()])
    }

    /// Waits for at least that many seconds.
    fn sleep(vm: &Vm, seconds: &Value) -> Result<()> {
        let nanoseconds = to_seconds(vm, seconds)? * 1e9;
        if nanoseconds.abs() >= i64::MAX as f64 {
            raise!(vm, OVERFLOW_ERROR, "timestamp out of range for C PyTime_t");
        } else if nanoseconds < 0.0 {
            raise!(vm, VALUE_ERROR, "sleep length must be non-negative");
        }
        // The host says whether scripts may sleep at all.
        vm.host().sleep(Duration::ZERO).map_err(|cause| vm.os_error(&cause, None))?;
        sched::sleep(vm, Duration::from_nanos(nanoseconds.ceil() as u64))
    }
}
