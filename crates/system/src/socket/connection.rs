//! Making and accepting connections.

use std::io;
use std::os::fd::AsRawFd;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use socket2::SockRef;
use vm_runtime::exceptions::TIMEOUT_ERROR;
use vm_runtime::host::Request;
use vm_runtime::io::descriptors::Handle;
use vm_runtime::io::with_spare_descriptor;
use vm_runtime::sched::{self, Interest};
use vm_runtime::{Result, Value, Vm, methods};

use super::{SOCKET, Socket, address};
use crate::call::{Int, OrRaise, require_process, without_waiting};
use crate::descriptor::Descriptor;

/// How long to wait before knocking again at a Unix socket whose queue is full, which cannot be polled.
const PATIENCE: std::time::Duration = std::time::Duration::from_millis(2);

fn is_ready(file: &Descriptor, event: PollFlags) -> bool {
    poll(&mut [PollFd::new(file, event)], Some(&Timespec::default())) == Ok(1)
}

impl Socket {
    /// The inner error is the connection's, and `None` a timeout.
    fn establish(&self, vm: &Vm, address: &Value, function: &str) -> Result<Option<io::Result<()>>> {
        let address = address::from_script(vm, self.family(), address, function, Request::Connect)?;
        let deadline = self.deadline();
        loop {
            match self.with(vm, |socket| Ok(without_waiting(&*socket, || socket.connect(&address))))? {
                Ok(None) => sched::sleep(vm, PATIENCE)?,
                Err(cause) if cause.raw_os_error() == Some(libc::EINPROGRESS) && self.getblocking() => break,
                outcome => return Ok(Some(outcome.map(drop))),
            }
        }
        loop {
            let file = self.descriptor(vm)?;
            if is_ready(&file, PollFlags::OUT) {
                let socket = SockRef::from(&file);
                // Asking again is what has the system count the attempt as over, so that another can be made.
                return Ok(Some(socket.take_error().and_then(|failure| match failure {
                    Some(cause) => Err((rustix::net::connect_unspec(&file), cause).1),
                    None => without_waiting(&file, || socket.connect(&address)).map(drop).or(Ok(())),
                })));
            } else if !sched::wait_ready(vm, file.as_raw_fd(), Interest::Write, deadline)? {
                return Ok(None);
            }
        }
    }
}

#[methods(METHODS for SOCKET)]
impl Socket {
    /// Gives it a local address.
    fn bind(&self, vm: &Vm, address: &Value) -> Result<()> {
        let address = address::from_script(vm, self.family(), address, "bind", Request::Listen)?;
        self.with(vm, |socket| socket.bind(&address)).map(|()| self.is_bound.set(true))
    }

    /// Starts to take connections, of which `backlog` may wait to be accepted.
    fn listen(&self, vm: &Vm, backlog: Option<Int>) -> Result<()> {
        // Without an address, the system would listen on all of them.
        if !self.is_bound.get() {
            require_process(vm)?;
        }
        self.with(vm, |socket| socket.listen(backlog.map_or(128, |backlog| backlog.0.max(0))))
    }

    /// Waits for a connection, and returns its descriptor and the address of its other end.
    fn _accept(&self, vm: &Vm) -> Result<(usize, Value)> {
        let (file, peer) = self.attempt(vm, Interest::Read, 0, self.deadline(), &mut |listener| {
            let socket = SockRef::from(listener);
            let accept = || with_spare_descriptor(vm, || socket.accept());
            Ok(match self.timeout.get() {
                Some(_) => accept(),
                None if !is_ready(listener, PollFlags::IN) && socket.is_listener().unwrap_or(false) => {
                    Err(io::ErrorKind::WouldBlock.into())
                }
                // Another process may take the connection first.
                None => without_waiting(listener, accept)
                    .and_then(|it| it.ok_or(io::ErrorKind::WouldBlock.into())),
            })
        })?;
        let peer = address::to_script(vm, &peer)?;
        let adopted = match vm.host().is_process() {
            true => vm.host().adopt(file.into()),
            // The host may have no room for it until garbage is collected, and takes what it is given either way.
            false => with_spare_descriptor(vm, || vm.host().adopt(file.try_clone()?.into())),
        };
        Ok((Handle::new(adopted.or_raise(vm)?).keep(vm)?, peer))
    }

    /// Connects to an address.
    fn connect(&self, vm: &Vm, address: &Value) -> Result<()> {
        let outcome = self.establish(vm, address, "connect")?;
        outcome.ok_or_else(|| vm.error_from(&TIMEOUT_ERROR, ("timed out",)))?.or_raise(vm)
    }

    /// Like `connect`, but returns an error number, or 0.
    fn connect_ex(&self, vm: &Vm, address: &Value) -> Result<i32> {
        Ok(match self.establish(vm, address, "connect_ex")? {
            Some(outcome) => outcome.err().and_then(|cause| cause.raw_os_error()).unwrap_or(0),
            None => libc::EAGAIN,
        })
    }

    /// Ends reading, writing or both.
    fn shutdown(&self, vm: &Vm, how: Int) -> Result<()> {
        use std::net::Shutdown::{Both, Read, Write};
        let how = [Read, Write, Both].get(how.0 as usize).copied().ok_or(io::ErrorKind::InvalidInput);
        self.with(vm, |socket| socket.shutdown(how?))
    }

    /// The address of this end.
    fn getsockname(&self, vm: &Vm) -> Result<Value> {
        address::to_script(vm, &self.with(vm, |socket| socket.local_addr())?)
    }

    /// The address of the other end.
    fn getpeername(&self, vm: &Vm) -> Result<Value> {
        address::to_script(vm, &self.with(vm, |socket| socket.peer_addr())?)
    }
}
