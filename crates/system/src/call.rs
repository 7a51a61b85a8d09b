//! What every module here needs around a system call.

use std::io;

use vm_runtime::host::Request;
use vm_runtime::{Result, Vm};

/// Turns the failure of a system call into an `OSError`.
pub trait OrRaise<T> {
    fn or_raise(self, vm: &Vm) -> Result<T>;
}

impl<T, E: Into<io::Error>> OrRaise<T> for Result<T, E> {
    fn or_raise(self, vm: &Vm) -> Result<T> {
        self.map_err(|cause| vm.os_error(&cause.into(), None))
    }
}

/// Raises `PermissionError` unless the host agrees.
pub fn permit(vm: &Vm, request: Request) -> Result<()> {
    vm.host().permit(request).or_raise(vm)
}

/// Adds constants of the C library to a module's namespace, under their own names.
#[macro_export]
macro_rules! constants {
    ($vm:expr, $namespace:expr, $($name:ident)*) => {{
        const VALUES: &[i64] = &[$(libc::$name as i64),*];
        let mut named = concat!($(stringify!($name), " "),*).split(' ').zip(VALUES);
        named.try_for_each(|(name, value)| $namespace.set_str($vm, name, *value))
    }};
}
