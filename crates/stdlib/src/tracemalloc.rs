//! `tracemalloc`: how much the interpreter's heap has grown. Where each block was allocated is not recorded.

use std::cell::Cell;

use vm_runtime::{NativeModule, Payload, Ref, Result, Trace, Value, Vm, builtin_type, methods, raise};

pub static MODULE: NativeModule = NativeModule {
    name: "tracemalloc",
    doc: "Measures the memory that a program uses.",
    functions: &[&FUNCTIONS],
    types: &[],
    populate: |_, _| Ok(()),
};

builtin_type! {
    MEASUREMENT: Measurement = "memory_measurement";
}

#[derive(Default, Trace)]
struct Measurement {
    /// The bytes that were in use when it began. `None` while there is no measurement.
    baseline: Cell<Option<usize>>,
    frames: Cell<i64>,
}

impl Payload for Measurement {
    const NAME: &'static str = "memory_measurement";
}

fn measurement(vm: &Vm) -> Result<Ref<Measurement>> {
    vm.state(|| vm.alloc(&MEASUREMENT, Measurement::default()))
}

#[methods(FUNCTIONS for "tracemalloc")]
impl Measurement {
    /// Starts to measure, unless that has been done.
    fn start(vm: &Vm, frames: Option<i64>) -> Result<()> {
        let (this, frames @ 1..=65535) = (measurement(vm)?, frames.unwrap_or(1)) else {
            raise!(vm, VALUE_ERROR, "the number of frames must be in range [1; 65535]")
        };
        if this.baseline.get().is_none() {
            this.frames.set(frames);
            this.baseline.set(Some(0));
            Self::clear_traces(vm)?;
        }
        Ok(())
    }

    /// Stops measuring.
    fn stop(vm: &Vm) -> Result<()> {
        measurement(vm).map(|this| this.baseline.set(None))
    }

    /// Whether memory is being measured.
    fn is_tracing(vm: &Vm) -> Result<bool> {
        Ok(measurement(vm)?.baseline.get().is_some())
    }

    /// Starts the measurement again from zero.
    fn clear_traces(vm: &Vm) -> Result<()> {
        measurement(vm)?.baseline.update(|baseline| baseline.map(|_| vm.memory_used()));
        vm.forget_peak_memory();
        Ok(())
    }

    /// The bytes by which the heap has grown since the start, and the most that this has been.
    fn get_traced_memory(vm: &Vm) -> Result<(usize, usize)> {
        let baseline = measurement(vm)?.baseline.get().unwrap_or(usize::MAX);
        Ok((vm.memory_used().saturating_sub(baseline), vm.peak_memory().saturating_sub(baseline)))
    }

    /// Makes the present size the peak.
    fn reset_peak(vm: &Vm) {
        vm.forget_peak_memory();
    }

    /// What `start` was given.
    fn get_traceback_limit(vm: &Vm) -> Result<i64> {
        Ok(measurement(vm)?.frames.get().max(1))
    }

    /// 0, because measuring takes no memory.
    fn get_tracemalloc_memory() -> i64 {
        0
    }

    /// None, which says that the object's origin is not known.
    fn get_object_traceback(_object: &Value) {}

    /// Raises NotImplementedError.
    fn take_snapshot(vm: &Vm) -> Result<()> {
        raise!(vm, NOT_IMPLEMENTED_ERROR, "only the totals of memory are measured; use get_traced_memory()")
    }
}
