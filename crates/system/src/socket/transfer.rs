//! Sending and receiving. Each call is made so that it cannot wait, and the scheduler does the waiting.

use std::io::{self, ErrorKind};
use std::os::fd::AsRawFd;
use std::time::Instant;

use rustix::net::{RecvFlags, SendFlags};
use socket2::SockRef;
use vm_runtime::exceptions::TIMEOUT_ERROR;
use vm_runtime::sched::{self, Interest};
use vm_runtime::{Buf, Bytes, BytesLike, Ref, Result, Value, Vm, methods, raise};

use super::{CALL_COST, SOCKET, Socket};
use crate::call::{OrRaise, narrow};
use crate::descriptor::Descriptor;

/// The most that one `recv` takes, which is more than any datagram. It is not counted, and is never held in a wait.
const MAX_RECEIVED: usize = 4 << 20;

type Call<'a, T> = &'a mut dyn FnMut(&Descriptor) -> Result<io::Result<T>>;

pub(super) fn sending(flags: i32) -> i32 {
    flags | libc::MSG_DONTWAIT | libc::MSG_NOSIGNAL
}

fn receiving(flags: i32) -> RecvFlags {
    RecvFlags::from_bits_retain(flags as u32) | RecvFlags::DONTWAIT
}

pub(super) fn size(vm: &Vm, size: i64, function: &str) -> Result<usize> {
    usize::try_from(size).or_else(|_| raise!(vm, VALUE_ERROR, "negative buffersize in {function}"))
}

/// A buffer to fill, and how much of it.
pub(super) fn room(vm: &Vm, buffer: &Value, wanted: i64, function: &str) -> Result<(BytesLike, usize)> {
    let buffer = BytesLike::writable(vm, buffer, function)?;
    let len = Some(size(vm, wanted, function)?).filter(|&len| len > 0).unwrap_or(buffer.len());
    if len > buffer.len() {
        raise!(vm, VALUE_ERROR, "buffer too small for requested bytes");
    }
    Ok((buffer, len))
}

impl Socket {
    pub(super) fn deadline(&self) -> Option<Instant> {
        self.timeout.get().and_then(|timeout| Instant::now().checked_add(timeout))
    }

    /// Waits as the timeout says. One that has none waits as the system would, which its own settings may cut short.
    fn wait(&self, vm: &Vm, file: &Descriptor, interest: Interest, deadline: Option<Instant>) -> Result<()> {
        let socket = SockRef::from(file);
        let is_ready = match self.timeout.get() {
            Some(timeout) if timeout.is_zero() => false,
            Some(_) if sched::wait_ready(vm, file.as_raw_fd(), interest, deadline)? => true,
            Some(_) => return Err(vm.error_from(&TIMEOUT_ERROR, ("timed out",))),
            None if socket.nonblocking().or_raise(vm)? => false,
            None => {
                let patience =
                    if interest == Interest::Read { socket.read_timeout() } else { socket.write_timeout() };
                let deadline =
                    patience.or_raise(vm)?.and_then(|patience| Instant::now().checked_add(patience));
                sched::wait_ready(vm, file.as_raw_fd(), interest, deadline)?
            }
        };
        if is_ready { Ok(()) } else { Err(rustix::io::Errno::AGAIN).or_raise(vm) }
    }

    /// Repeats `call` until it need not wait. `flags` are the script's own.
    pub(super) fn attempt<T>(
        &self,
        vm: &Vm,
        interest: Interest,
        flags: i32,
        deadline: Option<Instant>,
        call: Call<T>,
    ) -> Result<T> {
        let may_wait = flags & libc::MSG_DONTWAIT == 0 || self.timeout.get().is_some();
        loop {
            vm.charge(CALL_COST)?;
            let file = self.descriptor(vm)?;
            match call(&file)? {
                Err(cause) if cause.kind() == ErrorKind::WouldBlock && may_wait => {
                    self.wait(vm, &file, interest, deadline)?
                }
                Err(cause) if cause.kind() == ErrorKind::Interrupted => sched::run_signal_handlers(vm)?,
                outcome => return outcome.or_raise(vm),
            }
        }
    }

    /// Whether the system would go on until it had moved all that it was asked to.
    fn is_thorough(&self, flags: i32) -> bool {
        self.timeout.get().is_none() && self.kind() == libc::SOCK_STREAM && flags & libc::MSG_DONTWAIT == 0
    }

    fn waits_for_all(&self, flags: i32) -> bool {
        flags & (libc::MSG_WAITALL | libc::MSG_PEEK) == libc::MSG_WAITALL && self.is_thorough(flags)
    }

    fn send_from(&self, vm: &Vm, data: &BytesLike, flags: i64, sends_all: bool) -> Result<usize> {
        let (flags, deadline, mut done) = (narrow(vm, flags)?, self.deadline(), 0);
        let system_flags = SendFlags::from_bits_retain(sending(flags) as u32);
        loop {
            let send: Call<_> = &mut |file| {
                Ok(rustix::net::send(file, &data.borrow()[done..], system_flags).map_err(Into::into))
            };
            let count = match self.attempt(vm, Interest::Write, flags, deadline, send) {
                Err(error) if done > 0 && !sends_all && error.matches(&vm_runtime::exceptions::OS_ERROR) => {
                    return Ok(done);
                }
                count => count?,
            };
            done += count;
            vm.charge_bytes(count)?;
            if done >= data.len() || !sends_all && !self.is_thorough(flags) {
                return Ok(done);
            }
        }
    }
}

#[methods(METHODS for SOCKET)]
impl Socket {
    /// At most `bufsize` bytes, once any have come. None come after the other end has finished.
    #[signature("(self, bufsize, flags=0, /)")]
    fn recv(&self, vm: &Vm, bufsize: i64, flags: i64) -> Result<Ref<Bytes>> {
        let (wanted, flags, deadline) = (size(vm, bufsize, "recv")?, narrow(vm, flags)?, self.deadline());
        let receive = |len: usize| {
            self.attempt(vm, Interest::Read, flags, deadline, &mut |file| {
                let mut room = Vec::<u8>::with_capacity(len.min(MAX_RECEIVED));
                let room = &mut room.spare_capacity_mut()[..len.min(MAX_RECEIVED)];
                // With `MSG_TRUNC`, TCP counts bytes that it has not written.
                match rustix::net::recv(file, room, receiving(flags & !libc::MSG_TRUNC)) {
                    Ok(((data, _), _)) => Bytes::new(vm, data).map(Ok),
                    Err(cause) => Ok(Err(cause.into())),
                }
            })
        };
        let mut part = if wanted == 0 { Bytes::new(vm, &[])? } else { receive(wanted)? };
        if self.waits_for_all(flags) {
            let mut all = Buf::from_slice(vm, &part)?;
            while all.len() < wanted && !part.is_empty() {
                part = receive(wanted - all.len())?;
                all.extend_from_slice(vm, &part)?;
            }
            part = Bytes::new(vm, &all)?;
        }
        vm.charge_bytes(part.len()).map(|()| part)
    }

    /// Like `recv`, into a buffer. Returns how many bytes came.
    #[signature("(self, /, buffer, nbytes=0, flags=0)")]
    fn recv_into(&self, vm: &Vm, buffer: &Value, nbytes: i64, flags: i64) -> Result<usize> {
        let ((buffer, len), flags) = (room(vm, buffer, nbytes, "recv_into")?, narrow(vm, flags)?);
        let (deadline, mut done) = (self.deadline(), 0);
        while done < len {
            let count = self.attempt(vm, Interest::Read, flags, deadline, &mut |file| {
                let received =
                    rustix::net::recv(file, &mut buffer.borrow_mut(vm)?[done..len], receiving(flags));
                Ok(received.map(|(_, count)| count).map_err(Into::into))
            })?;
            done += count;
            if count == 0 || !self.waits_for_all(flags) {
                break;
            }
        }
        vm.charge_bytes(done).map(|()| done)
    }

    /// Sends as much of `data` as it can, and returns how many bytes went.
    #[signature("(self, data, flags=0, /)")]
    fn send(&self, vm: &Vm, data: BytesLike, flags: i64) -> Result<usize> {
        self.send_from(vm, &data, flags, false)
    }

    /// Sends all of `data`. The timeout is for the whole of it.
    #[signature("(self, data, flags=0, /)")]
    fn sendall(&self, vm: &Vm, data: BytesLike, flags: i64) -> Result<()> {
        self.send_from(vm, &data, flags, true).map(drop)
    }
}
