//! `_socket`.
//!
//! A script that does not own the process gets only TCP sockets and connected pairs, and the host is asked about
//! each address.

mod address;
mod connection;
mod lookup;
mod messages;
mod options;
mod transfer;

use std::cell::{Cell, RefCell};
use std::time::Duration;

use socket2::{Domain, SockRef};
use vm_runtime::exceptions::{OS_ERROR, RESOURCE_WARNING};
use vm_runtime::host::Request;
use vm_runtime::io::descriptors::{Handle, bad_descriptor};
use vm_runtime::{
    Args, Exception, NativeModule, Payload, Ref, Result, Trace, Type, Value, Vm, builtin_type, methods,
    raise, report,
};

use crate::call::{Int, OrRaise, duration, narrow, permit, require_process};
use crate::descriptor::{Descriptor, adopt, adopt_pair};

pub static MODULE: NativeModule = NativeModule {
    name: "_socket",
    doc: "Sockets, and looking up names.",
    functions: &[&FUNCTIONS, &address::FUNCTIONS, &lookup::FUNCTIONS, &messages::FUNCTIONS],
    types: &[&SOCKET, &GAI_ERROR, &H_ERROR],
    populate: options::constants,
};

/// What a system call on a socket costs, in ticks.
const CALL_COST: usize = 100;
/// The flags that may come with a socket's type.
const TYPE_FLAGS: i32 = libc::SOCK_NONBLOCK | libc::SOCK_CLOEXEC;

builtin_type! {
    /// An end of a connection, or a place where connections or datagrams arrive.
    SOCKET: Socket = "_socket.socket", flags(SUBCLASSABLE),
        members(METHODS, connection::METHODS, messages::METHODS, options::METHODS, transfer::METHODS);
    /// An address could not be looked up.
    GAI_ERROR: Exception = "socket.gaierror", base(OS_ERROR), flags(SUBCLASSABLE, DICT);
    /// A host could not be looked up.
    H_ERROR: Exception = "socket.herror", base(OS_ERROR), flags(SUBCLASSABLE, DICT);
    DEFAULTS: Defaults = "_socket.defaults";
}

#[derive(Default, Trace)]
struct Defaults {
    timeout: Cell<Option<Duration>>,
}

impl Payload for Defaults {
    const NAME: &'static str = "_socket.defaults";
}

fn defaults(vm: &Vm) -> Result<Ref<Defaults>> {
    vm.state(|| vm.alloc(&DEFAULTS, Defaults::default()))
}

#[derive(Default, Trace)]
pub struct Socket {
    /// `None` once closed.
    handle: RefCell<Option<Handle>>,
    /// The family, the type and the protocol.
    kind: Cell<[i32; 3]>,
    /// The system's descriptor blocks only if this is `None`, but no call made here ever does.
    timeout: Cell<Option<Duration>>,
    /// Whether the host has agreed to its local address.
    is_bound: Cell<bool>,
}

impl Payload for Socket {
    const NAME: &'static str = "_socket.socket";

    fn needs_finalizer(&self) -> bool {
        self.handle.borrow().is_some()
    }
}

fn to_timeout(vm: &Vm, seconds: &Value) -> Result<Option<Duration>> {
    match (!seconds.is_none()).then(|| duration(vm, seconds)).transpose()? {
        Some(None) => raise!(vm, VALUE_ERROR, "Timeout value out of range"),
        timeout => Ok(timeout.flatten()),
    }
}

fn permit_making(vm: &Vm, [family, kind, protocol]: [i32; 3], plain_families: &[i32]) -> Result<()> {
    let is_plain = plain_families.contains(&family)
        && kind & !TYPE_FLAGS == libc::SOCK_STREAM
        && matches!(protocol, 0 | libc::IPPROTO_TCP);
    vm.charge(10 * CALL_COST)?;
    if is_plain { permit(vm, Request::Socket) } else { require_process(vm) }
}

impl Socket {
    /// Ask again after each wait, since another thread may have closed it.
    pub fn descriptor(&self, vm: &Vm) -> Result<Descriptor> {
        Descriptor::of(vm, &self.handle(vm)?)
    }

    pub fn time_allowed(&self) -> Option<Duration> {
        self.timeout.get()
    }

    fn handle(&self, vm: &Vm) -> Result<Handle> {
        self.handle.borrow().clone().ok_or_else(|| bad_descriptor(vm))
    }

    fn with<T>(&self, vm: &Vm, call: impl FnOnce(SockRef) -> std::io::Result<T>) -> Result<T> {
        vm.charge(CALL_COST)?;
        call(SockRef::from(&self.descriptor(vm)?)).or_raise(vm)
    }

    fn set_timeout(&self, vm: &Vm, timeout: Option<Duration>) -> Result<()> {
        self.timeout.set(timeout);
        rustix::io::ioctl_fionbio(self.descriptor(vm)?, timeout.is_some()).or_raise(vm)
    }

    fn start(&self, vm: &Vm, handle: Handle, [family, kind, protocol]: [i32; 3]) -> Result<()> {
        self.handle.replace(Some(handle));
        self.kind.set([family, kind & !TYPE_FLAGS, protocol]);
        self.is_bound.set(false);
        self.timeout.set(None);
        match defaults(vm)?.timeout.get() {
            _ if kind & libc::SOCK_NONBLOCK != 0 => self.set_timeout(vm, Some(Duration::ZERO)),
            None => Ok(()),
            timeout => self.set_timeout(vm, timeout),
        }
    }
}

#[methods(METHODS for SOCKET)]
impl Socket {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self::default())
    }

    #[signature("(self, /, family=-1, type=-1, proto=-1, fileno=None)")]
    fn __init__(&self, vm: &Vm, family: i64, kind: i64, proto: i64, fileno: Option<i64>) -> Result<()> {
        let mut kind: [i32; 3] = [narrow(vm, family)?, narrow(vm, kind)?, narrow(vm, proto)?];
        let Some(number) = fileno else {
            let usual = [libc::AF_INET, libc::SOCK_STREAM, 0];
            kind.iter_mut().zip(usual).filter(|(given, _)| **given == -1).for_each(|(it, usual)| *it = usual);
            permit_making(vm, kind, &[libc::AF_INET, libc::AF_INET6])?;
            let make = || socket2::Socket::new(Domain::from(kind[0]), kind[1].into(), Some(kind[2].into()));
            return self.start(vm, adopt(vm, || make().map(Into::into))?, kind);
        };
        if number < 0 {
            raise!(vm, VALUE_ERROR, "negative file descriptor");
        }
        permit(vm, Request::Socket)?;
        let file = Descriptor::numbered(vm, number)?;
        file.permit_change(vm)?;
        for (given, name) in kind.iter_mut().zip([libc::SO_DOMAIN, libc::SO_TYPE, libc::SO_PROTOCOL]) {
            // The first is asked in any case, to refuse what is not a socket.
            if *given == -1 || name == libc::SO_DOMAIN {
                let found = options::number(&file, libc::SOL_SOCKET, name).or_raise(vm)?;
                *given = if *given == -1 { found } else { *given };
            }
        }
        self.start(vm, Handle::adopt(vm, number)?, kind)
    }

    fn __repr__(&self, vm: &Vm) -> String {
        let ([family, kind, protocol], number) = (self.kind.get(), self.fileno(vm));
        format!("<socket object, fd={number}, family={family}, type={kind}, proto={protocol}>")
    }

    fn __del__(this: &Ref<Self>, vm: &Vm) -> Result<()> {
        if this.handle.borrow().is_none() {
            return Ok(());
        }
        let warned = report::warn(vm, &RESOURCE_WARNING, &format!("unclosed {}", vm.repr(this.as_value())?));
        this.handle.take();
        warned
    }

    /// Closes it, unless it is closed already.
    fn close(&self, vm: &Vm) -> Result<()> {
        self.handle.take().map_or(Ok(()), |handle| handle.close(vm))
    }

    /// Gives up the descriptor without closing it, and returns it.
    fn detach(&self, vm: &Vm) -> Result<i64> {
        self.handle.take().map_or(Ok(-1), |handle| Ok(handle.keep(vm)? as i64))
    }

    /// The descriptor, or -1 once it is closed.
    fn fileno(&self, vm: &Vm) -> i64 {
        self.handle
            .borrow()
            .as_ref()
            .and_then(|handle| handle.number(vm).ok())
            .map_or(-1, |number| number as i64)
    }

    /// Sets how many seconds each call may wait. None waits for ever, and 0 not at all.
    fn settimeout(&self, vm: &Vm, timeout: &Value) -> Result<()> {
        self.set_timeout(vm, to_timeout(vm, timeout)?)
    }

    /// How many seconds each call may wait, or None.
    fn gettimeout(&self) -> Option<f64> {
        self.timeout.get().map(|timeout| timeout.as_nanos() as f64 / 1e9)
    }

    /// Sets the timeout to None or to 0.
    fn setblocking(&self, vm: &Vm, flag: bool) -> Result<()> {
        self.set_timeout(vm, (!flag).then_some(Duration::ZERO))
    }

    /// Whether calls may wait.
    fn getblocking(&self) -> bool {
        self.timeout.get() != Some(Duration::ZERO)
    }

    #[getter]
    fn timeout(&self) -> Option<f64> {
        self.gettimeout()
    }

    #[getter]
    fn family(&self) -> i32 {
        self.kind.get()[0]
    }

    #[getter]
    #[name("type")]
    fn kind(&self) -> i32 {
        self.kind.get()[1]
    }

    #[getter]
    fn proto(&self) -> i32 {
        self.kind.get()[2]
    }
}

struct Functions;

#[methods(FUNCTIONS for "_socket")]
impl Functions {
    /// The timeout of new sockets.
    fn getdefaulttimeout(vm: &Vm) -> Result<Option<f64>> {
        Ok(defaults(vm)?.timeout.get().map(|timeout| timeout.as_nanos() as f64 / 1e9))
    }

    /// Sets the timeout of new sockets.
    fn setdefaulttimeout(vm: &Vm, timeout: &Value) -> Result<()> {
        defaults(vm)?.timeout.set(to_timeout(vm, timeout)?);
        Ok(())
    }

    /// The descriptors of two sockets that are connected to each other.
    fn _pair(vm: &Vm, family: Int, kind: Int, proto: Int) -> Result<(usize, usize)> {
        permit_making(vm, [family.0, kind.0, proto.0], &[libc::AF_UNIX])?;
        let make = || socket2::Socket::pair(family.0.into(), kind.0.into(), Some(proto.0.into()));
        let (first, second) = adopt_pair(vm, || make().map(|(first, second)| (first.into(), second.into())))?;
        Ok((first.keep(vm)?, second.keep(vm)?))
    }
}
