//! `gc`.

use vm_runtime::{Buf, Dict, Generation, NativeModule, Result, Vm, methods, raise};

pub static MODULE: NativeModule = NativeModule {
    name: "gc",
    doc: "Controls the collector that frees reference cycles.",
    functions: &[&FUNCTIONS],
    types: &[],
    populate,
};

/// Every dead cycle can be freed, so `garbage` stays empty.
fn populate(vm: &Vm, namespace: &Dict) -> Result<()> {
    namespace.set_str(vm, "garbage", Buf::new())
}

struct Gc;

#[methods(FUNCTIONS for "gc")]
impl Gc {
    /// Frees dead cycles, and returns how many objects were in them. Generation 0 is the newest objects only.
    #[signature("(generation=2)")]
    fn collect(vm: &Vm, generation: i64) -> Result<usize> {
        vm.charge_bytes(vm.memory_used())?;
        match generation {
            0 => Ok(vm.collect_garbage(Generation::Young)),
            1 | 2 => Ok(vm.collect_garbage(Generation::All)),
            _ => raise!(vm, VALUE_ERROR, "invalid generation"),
        }
    }

    /// Lets collections start by themselves.
    fn enable(vm: &Vm) {
        vm.collector.enabled.set(true);
    }

    /// Stops collections from starting by themselves.
    fn disable(vm: &Vm) {
        vm.collector.enabled.set(false);
    }

    /// Whether collections start by themselves.
    fn isenabled(vm: &Vm) -> bool {
        vm.collector.enabled.get()
    }
}
