//! Which modules an interpreter has.

use vm_runtime::{FrozenModule, NativeModule};

use crate::host::Host;

type Modules = (&'static [&'static NativeModule], &'static [FrozenModule]);

#[cfg(not(feature = "stdlib"))]
pub fn modules_for(_: &dyn Host) -> Modules {
    (&[], &[])
}

#[cfg(all(feature = "stdlib", not(all(feature = "system", target_os = "linux"))))]
pub fn modules_for(_: &dyn Host) -> Modules {
    (vm_stdlib::NATIVE_MODULES, vm_stdlib::FROZEN_MODULES)
}

#[cfg(all(feature = "system", target_os = "linux"))]
pub fn modules_for(host: &dyn Host) -> Modules {
    static ALL: std::sync::LazyLock<Vec<&NativeModule>> = std::sync::LazyLock::new(|| {
        [vm_stdlib::NATIVE_MODULES, vm_system::MODULES, vm_system::PROCESS_MODULES].concat()
    });
    let withheld = if host.is_process() { 0 } else { vm_system::PROCESS_MODULES.len() };
    (&ALL[..ALL.len() - withheld], vm_stdlib::FROZEN_MODULES)
}
