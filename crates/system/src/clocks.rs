//! `_clocks`: the part of `time` that names the system's clocks.

use nix::sys::time::TimeSpec;
use nix::time::ClockId;
use vm_runtime::{NativeModule, Result, Vm, methods};

use crate::call::{Int, OrRaise};
use crate::constants;

pub static MODULE: NativeModule = NativeModule {
    name: "_clocks",
    doc: "The system's clocks.",
    functions: &[&FUNCTIONS],
    types: &[],
    populate: |vm, namespace| {
        constants!(vm, namespace, CLOCK_REALTIME CLOCK_MONOTONIC CLOCK_MONOTONIC_RAW CLOCK_BOOTTIME CLOCK_TAI
            CLOCK_PROCESS_CPUTIME_ID CLOCK_THREAD_CPUTIME_ID)
    },
};

const BILLION: i64 = 1_000_000_000;

fn nanoseconds(time: TimeSpec) -> i128 {
    i128::from(time.tv_sec()) * i128::from(BILLION) + i128::from(time.tv_nsec())
}

struct Functions;

#[methods(FUNCTIONS for "time")]
impl Functions {
    /// The seconds on one of the `CLOCK_` clocks.
    fn clock_gettime(vm: &Vm, clock: Int) -> Result<f64> {
        Ok(Self::clock_gettime_ns(vm, clock)? as f64 / 1e9)
    }

    /// The whole nanoseconds on a clock.
    fn clock_gettime_ns(vm: &Vm, clock: Int) -> Result<i128> {
        ClockId::from_raw(clock.0).now().map(nanoseconds).or_raise(vm)
    }

    /// The seconds between a clock's ticks.
    fn clock_getres(vm: &Vm, clock: Int) -> Result<f64> {
        Ok(nanoseconds(ClockId::from_raw(clock.0).res().or_raise(vm)?) as f64 / 1e9)
    }

    /// Sets a clock, in seconds.
    fn clock_settime(vm: &Vm, clock: Int, time: f64) -> Result<()> {
        Self::clock_settime_ns(vm, clock, (time * 1e9) as i64)
    }

    /// Sets a clock, in nanoseconds.
    fn clock_settime_ns(vm: &Vm, clock: Int, time: i64) -> Result<()> {
        let time = TimeSpec::new(time.div_euclid(BILLION) as _, time.rem_euclid(BILLION) as _);
        ClockId::from_raw(clock.0).set_time(time).or_raise(vm)
    }
}
