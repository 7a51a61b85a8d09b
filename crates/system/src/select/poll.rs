//! `select.poll`.

use std::cell::Cell;
use std::os::fd::AsRawFd;

use libc::{POLLIN, POLLNVAL, POLLOUT, POLLPRI};
use rustix::io::Errno;
use vm_runtime::types::containers::dict::key_error;
use vm_runtime::{
    Buf, Dict, IntoValue, Payload, Ref, Result, Trace, Value, Vm, builtin_type, methods, raise,
};

use super::{Patience, number_of, poll_until, to_number};
use crate::call::OrRaise;
use crate::descriptor::Descriptor;
use crate::poller::entry;

builtin_type! {
    /// A set of descriptors to wait for.
    POLL: Poll = "select.poll", members(METHODS);
}

#[derive(Trace)]
pub struct Poll {
    /// The events that are wanted of each descriptor.
    masks: Ref<Dict>,
    is_polling: Cell<bool>,
}

impl Payload for Poll {
    const NAME: &'static str = "select.poll";
}

fn to_mask(vm: &Vm, mask: &Value) -> Result<Value> {
    match vm.clamped_index(mask)? {
        ..0 => raise!(vm, VALUE_ERROR, "value must be positive"),
        mask @ ..=0xFFFF => Ok(Value::from_i32(mask as i32)),
        _ => raise!(vm, OVERFLOW_ERROR, "Python int too large for C unsigned short"),
    }
}

impl Poll {
    fn gather(&self, vm: &Vm, patience: Patience) -> Result<Buf<Value>> {
        let (mut files, mut entries) = (Buf::new(), Buf::new());
        for (number, mask) in self.masks.items() {
            // A number that means nothing is passed on as one that the system will report as not open.
            let descriptor = Descriptor::numbered(vm, vm.to_i64(&number)?).ok();
            let system_number = descriptor.as_ref().map_or(i32::MAX, AsRawFd::as_raw_fd);
            entries.push(vm, entry(system_number, vm.to_i64(&mask)? as i16 & !POLLNVAL))?;
            files.push(vm, (number, descriptor))?;
        }
        poll_until(vm, &mut entries, patience, |entry| entry.revents != 0)?;
        let ready = files.iter().zip(&entries[..]).filter(|(_, entry)| entry.revents != 0);
        Buf::try_collect(
            vm,
            ready.map(|((number, _), entry)| (number, u32::from(entry.revents as u16)).into_value(vm)),
        )
    }
}

#[methods(METHODS for POLL)]
impl Poll {
    /// Adds a descriptor, or changes the events that are wanted of it.
    fn register(&self, vm: &Vm, fd: &Value, eventmask: Option<&Value>) -> Result<()> {
        let (number, usual) = (number_of(vm, fd)?, Value::from_i32((POLLIN | POLLPRI | POLLOUT).into()));
        self.masks.set(vm, &Value::from_i32(number), to_mask(vm, eventmask.unwrap_or(&usual))?)
    }

    /// Changes the events that are wanted of a descriptor that has been added.
    fn modify(&self, vm: &Vm, fd: &Value, eventmask: &Value) -> Result<()> {
        let (number, mask) = (Value::from_i32(number_of(vm, fd)?), to_mask(vm, eventmask)?);
        if self.masks.contains(vm, &number)? {
            self.masks.set(vm, &number, mask)
        } else {
            Err(Errno::NOENT).or_raise(vm)
        }
    }

    /// Takes a descriptor out.
    fn unregister(&self, vm: &Vm, fd: &Value) -> Result<()> {
        let number = Value::from_i32(number_of(vm, fd)?);
        self.masks.remove(vm, &number)?.map(drop).ok_or_else(|| key_error(vm, &number))
    }

    /// Waits for at most so many milliseconds, and lists each descriptor that has events, with those.
    #[signature("(self, timeout=None, /)")]
    fn poll(&self, vm: &Vm, timeout: Option<&Value>) -> Result<Buf<Value>> {
        let milliseconds = timeout.map_or(Ok(-1.0), |timeout| to_number(vm, timeout, "an integer"))?;
        if !(i32::MIN.into()..=i32::MAX.into()).contains(&milliseconds) {
            raise!(vm, OVERFLOW_ERROR, "timeout is too large");
        }
        let patience = Patience::of(vm, milliseconds / 1e3)?;
        if self.is_polling.replace(true) {
            raise!(vm, RUNTIME_ERROR, "concurrent poll() invocation");
        }
        let ready = self.gather(vm, patience);
        self.is_polling.set(false);
        ready
    }
}

struct Functions;

#[methods(FUNCTIONS for "select")]
impl Functions {
    /// An empty set of descriptors to wait for.
    fn poll(vm: &Vm) -> Result<Ref<Poll>> {
        vm.alloc(&POLL, Poll { masks: Dict::new(vm)?, is_polling: Cell::new(false) })
    }
}
