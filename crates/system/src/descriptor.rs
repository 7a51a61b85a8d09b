//! From the number that a script has for an open file to the one that the system has.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd, RawFd};

use vm_runtime::exceptions::RUNTIME_WARNING;
use vm_runtime::io::descriptors::{Handle, bad_descriptor};
use vm_runtime::io::with_spare_descriptor;
use vm_runtime::{FromValue, Result, Special, Value, Vm, error, raise, report};

use crate::call::{OrRaise, require_process};

/// An open file of the system's. As a parameter it takes a number, or an object with a `fileno` method.
pub struct Descriptor {
    system_number: RawFd,
    /// Where numbers are private, this keeps the file open. Otherwise a script could close it in another
    /// thread, and be left with a number that the system has since given to the host.
    _share: Option<Handle>,
}

impl Descriptor {
    /// Fails with `EBADF` for a file that the host serves by itself, such as a captured stream.
    pub fn numbered(vm: &Vm, number: i64) -> Result<Self> {
        if !vm.host().is_process() {
            return Self::of(vm, &Handle::numbered(vm, number)?);
        }
        match RawFd::try_from(number) {
            Ok(system_number @ 0..) => Ok(Self { system_number, _share: None }),
            Ok(_) => Err(bad_descriptor(vm)),
            Err(_) => raise!(vm, OVERFLOW_ERROR, "Python int too large to convert to C int"),
        }
    }

    pub fn of(vm: &Vm, handle: &Handle) -> Result<Self> {
        let number = handle.with(vm, |file| Ok(file.system_number()))?;
        let system_number = number.filter(|&it| it >= 0).ok_or_else(|| bad_descriptor(vm))?;
        Ok(Self { system_number, _share: (!vm.host().is_process()).then(|| handle.duplicate()) })
    }

    /// Refuses to have the mode of one of the host's own standard streams changed.
    pub fn permit_change(&self, vm: &Vm) -> Result<()> {
        if self.system_number > libc::STDERR_FILENO { Ok(()) } else { require_process(vm) }
    }
}

/// Makes a pipe or a socket the script's. It has no number until one is asked for.
pub fn adopt(vm: &Vm, mut make: impl FnMut() -> io::Result<OwnedFd>) -> Result<Handle> {
    with_spare_descriptor(vm, || vm.host().adopt(make()?)).map(Handle::new).or_raise(vm)
}

pub fn adopt_pair(
    vm: &Vm,
    mut make: impl FnMut() -> io::Result<(OwnedFd, OwnedFd)>,
) -> Result<(Handle, Handle)> {
    let pair = with_spare_descriptor(vm, || {
        let (first, second) = make()?;
        Ok((vm.host().adopt(first)?, vm.host().adopt(second)?))
    });
    pair.map(|(first, second)| (Handle::new(first), Handle::new(second))).or_raise(vm)
}

/// The script's own number for a file that it gives as a number or as an object with a `fileno` method.
pub fn script_number(vm: &Vm, file: &Value) -> Result<i64> {
    if file.as_bool().is_some() {
        report::warn(vm, &RUNTIME_WARNING, "bool is used as a file descriptor")?;
    }
    if file.class().has_special(Special::Index) {
        return vm.to_i64(file);
    }
    let Some(method) = vm.try_attr(file, "fileno")? else {
        raise!(vm, TYPE_ERROR, "argument must be an int, or have a fileno() method.");
    };
    vm.call(&method, [])?.as_i64().ok_or_else(|| error!(vm, TYPE_ERROR, "fileno() returned a non-integer"))
}

impl FromValue<'_> for Descriptor {
    const EXPECTED: &'static str = "int";

    fn from_value(vm: &Vm, value: &Value) -> Result<Option<Self>> {
        Self::numbered(vm, script_number(vm, value)?).map(Some)
    }
}

impl AsRawFd for Descriptor {
    fn as_raw_fd(&self) -> RawFd {
        self.system_number
    }
}

impl AsFd for Descriptor {
    #[allow(unsafe_code)]
    fn as_fd(&self) -> BorrowedFd<'_> {
        // SAFETY: the number is not negative. Either the share keeps it open, or the host has given scripts
        // all of the process's descriptors, and one that is closed only makes a call fail.
        unsafe { BorrowedFd::borrow_raw(self.system_number) }
    }
}

/// Names a descriptor that its user keeps open. If a script has closed it anyway, a call only fails.
#[allow(unsafe_code)]
pub(crate) fn unchecked(system_number: RawFd) -> BorrowedFd<'static> {
    // SAFETY: as for `Descriptor`. A negative number is replaced with one that is never open.
    unsafe { BorrowedFd::borrow_raw(if system_number < 0 { RawFd::MAX } else { system_number }) }
}
