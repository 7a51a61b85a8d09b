//! What every module here needs around a system call.

use std::ffi::CString;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStringExt;
use std::sync::RwLock;
use std::time::Duration;

use rustix::fs::{OFlags, fcntl_getfl, fcntl_setfl};
use vm_runtime::host::Request;
use vm_runtime::io::to_path;
use vm_runtime::{FromValue, Result, Special, Value, Vm, error, raise};

/// The C library reads the environment as it looks up a name, which it does on another system thread.
pub(crate) static ENVIRONMENT: RwLock<()> = RwLock::new(());

/// A parameter that is a C `int`.
#[derive(Clone, Copy)]
pub struct Int(pub i32);

impl FromValue<'_> for Int {
    const EXPECTED: &'static str = "int";

    fn from_value(vm: &Vm, value: &Value) -> Result<Option<Self>> {
        narrow(vm, vm.to_i64(value)?).map(|number| Some(Self(number)))
    }
}

/// A parameter that is a user, a group or a mode. -1 stands for the highest.
#[derive(Clone, Copy)]
pub struct Id(pub u32);

impl FromValue<'_> for Id {
    const EXPECTED: &'static str = "int";

    fn from_value(vm: &Vm, value: &Value) -> Result<Option<Self>> {
        match vm.to_i64(value)? {
            -1 => Ok(Some(Self(u32::MAX))),
            number => narrow(vm, number).map(|number| Some(Self(number))),
        }
    }
}

pub fn narrow<T: TryFrom<i64>>(vm: &Vm, number: i64) -> Result<T> {
    T::try_from(number).map_err(|_| error!(vm, OVERFLOW_ERROR, "{number} is out of range for the system"))
}

/// Converts a value as if it were an argument.
pub fn parse<'a, T: FromValue<'a>>(vm: &Vm, value: &'a Value) -> Result<T> {
    T::from_value(vm, value)?
        .ok_or_else(|| error!(vm, TYPE_ERROR, "expected {}, not {}", T::EXPECTED, value.type_name()))
}

/// A `str`, `bytes` or path-like object.
pub fn c_string(vm: &Vm, value: &Value) -> Result<CString> {
    CString::new(to_path(vm, value)?.into_os_string().into_vec()).or_raise(vm)
}

/// A number of seconds, or `None` if that is negative.
pub fn duration(vm: &Vm, seconds: &Value) -> Result<Option<Duration>> {
    let is_whole = seconds.as_float().is_none() && seconds.class().has_special(Special::Index);
    let seconds = if is_whole { vm.to_i64(seconds)? as f64 } else { vm.to_f64(seconds)? };
    if seconds.is_nan() {
        raise!(vm, VALUE_ERROR, "Invalid value NaN (not a number)");
    } else if (seconds * 1e9).abs() >= i64::MAX as f64 {
        raise!(vm, OVERFLOW_ERROR, "timestamp out of range for C PyTime_t");
    }
    Ok((seconds >= 0.0).then(|| Duration::from_nanos((seconds * 1e9).ceil() as u64)))
}

/// Makes a call that has no flag to keep it from waiting, with `file` non-blocking for that long. `None` if it would
/// have waited.
pub fn without_waiting<T>(file: impl AsFd, call: impl FnOnce() -> io::Result<T>) -> io::Result<Option<T>> {
    let flags = fcntl_getfl(&file)?;
    if flags.contains(OFlags::NONBLOCK) {
        return call().map(Some);
    }
    fcntl_setfl(&file, flags | OFlags::NONBLOCK)?;
    let outcome = call();
    fcntl_setfl(&file, flags)?;
    match outcome {
        Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => Ok(None),
        outcome => outcome.map(Some),
    }
}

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

/// Raises `PermissionError` unless the script owns the process.
pub fn require_process(vm: &Vm) -> Result<()> {
    vm.host().process_claim().map(drop).ok_or(io::ErrorKind::PermissionDenied).or_raise(vm)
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
