//! `select.epoll`.

use std::cell::RefCell;
use std::mem::MaybeUninit;
use std::os::fd::AsRawFd;

use rustix::event::Timespec;
use rustix::event::epoll::{self, CreateFlags, EventData, EventFlags};
use rustix::io::Errno;
use vm_runtime::io::descriptors::Handle;
use vm_runtime::sched::Interest;
use vm_runtime::{
    Args, Buf, IntoValue, Payload, Ref, Result, Trace, Type, Value, Vm, builtin_type, error, methods, raise,
};

use super::{Patience, number_of, to_number};
use crate::call::OrRaise;
use crate::descriptor::Descriptor;

const MOST_EVENTS: usize = 1024;

builtin_type! {
    /// A set of descriptors to wait for, which the system keeps.
    EPOLL: Epoll = "select.epoll", members(METHODS);
}

#[derive(Trace)]
pub struct Epoll {
    handle: RefCell<Option<Handle>>,
}

impl Payload for Epoll {
    const NAME: &'static str = "select.epoll";
}

impl Epoll {
    fn over(vm: &Vm, handle: Handle) -> Result<Ref<Self>> {
        vm.alloc(&EPOLL, Self { handle: RefCell::new(Some(handle)) })
    }

    fn handle(&self, vm: &Vm) -> Result<Handle> {
        self.handle
            .borrow()
            .clone()
            .ok_or_else(|| error!(vm, VALUE_ERROR, "I/O operation on closed epoll object"))
    }

    /// The set, a file, and what the set is to report that file as.
    fn operands(&self, vm: &Vm, file: &Value) -> Result<(Descriptor, Descriptor, EventData)> {
        let (set, number) = (Descriptor::of(vm, &self.handle(vm)?)?, number_of(vm, file)?);
        Ok((set, Descriptor::numbered(vm, number.into())?, EventData::new_u64(number as u64)))
    }
}

/// At most `most` of the events that are there now.
#[inline(never)]
fn take_events(vm: &Vm, set: &Descriptor, most: usize) -> Result<Buf<Value>> {
    let mut room = [MaybeUninit::<epoll::Event>::uninit(); MOST_EVENTS];
    let found = match epoll::wait(set, &mut room[..most.min(MOST_EVENTS)], Some(&Timespec::default())) {
        Err(Errno::INTR) => return Ok(Buf::new()),
        outcome => outcome.or_raise(vm)?.0,
    };
    Buf::try_collect(
        vm,
        found.iter().map(|&epoll::Event { flags, data, .. }| (data.u64(), flags.bits()).into_value(vm)),
    )
}

#[methods(METHODS for EPOLL)]
impl Epoll {
    #[signature("(cls, /, sizehint=-1, flags=0)")]
    fn __new__(_class: &Ref<Type>, vm: &Vm, sizehint: i64, flags: i64) -> Result<Ref<Self>> {
        if sizehint != -1 && sizehint <= 0 {
            raise!(vm, VALUE_ERROR, "negative sizehint");
        } else if flags != 0 && flags != libc::EPOLL_CLOEXEC.into() {
            raise!(vm, OS_ERROR, "invalid flags");
        }
        let file = vm.host().adopt(epoll::create(CreateFlags::CLOEXEC).or_raise(vm)?).or_raise(vm)?;
        Self::over(vm, Handle::new(file))
    }

    /// Takes charge of a descriptor that stands for such a set.
    #[classmethod]
    fn fromfd(_class: &Value, vm: &Vm, fd: i64) -> Result<Ref<Self>> {
        Self::over(vm, Handle::adopt(vm, fd)?)
    }

    /// The set's own descriptor.
    fn fileno(&self, vm: &Vm) -> Result<usize> {
        self.handle(vm)?.number(vm)
    }

    /// Closes the set.
    fn close(&self, vm: &Vm) -> Result<()> {
        self.handle.take().map_or(Ok(()), |handle| handle.close(vm))
    }

    #[getter]
    fn closed(&self) -> bool {
        self.handle.borrow().is_none()
    }

    /// Adds a descriptor.
    #[signature("(self, /, fd, eventmask=7)")]
    fn register(&self, vm: &Vm, fd: &Value, eventmask: i64) -> Result<()> {
        let (set, file, data) = self.operands(vm, fd)?;
        epoll::add(set, file, data, EventFlags::from_bits_retain(eventmask as u32)).or_raise(vm)
    }

    /// Changes the events that are wanted of a descriptor.
    #[signature("(self, /, fd, eventmask)")]
    fn modify(&self, vm: &Vm, fd: &Value, eventmask: i64) -> Result<()> {
        let (set, file, data) = self.operands(vm, fd)?;
        epoll::modify(set, file, data, EventFlags::from_bits_retain(eventmask as u32)).or_raise(vm)
    }

    /// Takes a descriptor out.
    #[signature("(self, /, fd)")]
    fn unregister(&self, vm: &Vm, fd: &Value) -> Result<()> {
        let (set, file, _) = self.operands(vm, fd)?;
        epoll::delete(set, file).or_raise(vm)
    }

    /// Waits for at most so many seconds, and lists each descriptor that has events, with those.
    #[signature("(self, /, timeout=None, maxevents=-1)")]
    fn poll(&self, vm: &Vm, timeout: Option<&Value>, maxevents: i64) -> Result<Buf<Value>> {
        let set = Descriptor::of(vm, &self.handle(vm)?)?;
        let seconds = timeout.map_or(Ok(-1.0), |timeout| to_number(vm, timeout, "an integer"))?;
        if seconds * 1e3 > i32::MAX.into() {
            raise!(vm, OVERFLOW_ERROR, "timeout is too large");
        } else if maxevents != -1 && maxevents < 1 {
            raise!(vm, VALUE_ERROR, "maxevents must be greater than 0, got {maxevents}");
        }
        let (patience, most) = (Patience::of(vm, seconds)?, maxevents as usize);
        let mut events = take_events(vm, &set, most)?;
        while events.is_empty() && patience.wait(vm, &[(set.as_raw_fd(), Interest::Read)])? {
            events = take_events(vm, &set, most)?;
        }
        vm.charge(10 + events.len()).map(|()| events)
    }

    fn __enter__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Self>> {
        this.handle(vm).map(|_| this.clone())
    }

    fn __exit__(&self, vm: &Vm, _: Args) -> Result<()> {
        self.close(vm)
    }
}
