//! Sending and receiving with an address, or with ancillary data.

use std::io::IoSlice;

use socket2::{MsgHdr, SockRef};
use vm_runtime::host::Request;
use vm_runtime::sched::Interest;
use vm_runtime::{Buf, Bytes, BytesLike, IntoValue, Ref, Result, Value, Vm, methods, raise};

use super::transfer::{room, sending, size};
use super::{SOCKET, Socket, address};
use crate::call::{Int, narrow, parse, require_process};
use crate::raw::calls::{self, Message};

/// An ancillary item starts with its length, its level and its type, and is padded to a multiple of a word.
const WORD: usize = size_of::<usize>();
const HEADER_LEN: usize = WORD + 8;

fn pack_ancillary(vm: &Vm, items: &Value) -> Result<Buf<u8>> {
    let mut packed = Buf::new();
    for item in vm.collect(items)?.iter() {
        // It can carry any of the process's descriptors.
        require_process(vm)?;
        let [level, kind, data] = &vm.collect(item)?[..] else {
            raise!(vm, TYPE_ERROR, "an ancillary item must have a level, a type and data");
        };
        let (level, kind, data) =
            (parse::<Int>(vm, level)?.0, parse::<Int>(vm, kind)?.0, BytesLike::new(vm, data)?);
        let len = (HEADER_LEN + data.len()).to_ne_bytes();
        for part in [&len[..], &level.to_ne_bytes(), &kind.to_ne_bytes(), &data.borrow()] {
            packed.extend_from_slice(vm, part)?;
        }
        packed.resize(vm, packed.len().next_multiple_of(WORD), 0)?;
    }
    Ok(packed)
}

fn unpack_ancillary(vm: &Vm, mut packed: &[u8]) -> Result<Buf<Value>> {
    let next = || {
        let (len, rest) = packed.split_first_chunk()?;
        let (level, rest) = rest.split_first_chunk()?;
        let (kind, rest) = rest.split_first_chunk()?;
        let len = usize::from_ne_bytes(*len).checked_sub(HEADER_LEN)?.min(rest.len());
        packed = rest.get(len.next_multiple_of(WORD)..).unwrap_or_default();
        Some(
            (i32::from_ne_bytes(*level), i32::from_ne_bytes(*kind), Bytes::new(vm, &rest[..len]))
                .into_value(vm),
        )
    };
    Buf::try_collect(vm, std::iter::from_fn(next))
}

fn zeroed(vm: &Vm, len: usize) -> Result<Buf<u8>> {
    let mut room = Buf::new();
    room.resize(vm, len, 0).and_then(|()| vm.charge_bytes(len)).map(|()| room)
}

impl Socket {
    /// Gives the data and the ancillary items as well.
    fn receive(
        &self,
        vm: &Vm,
        len: usize,
        ancillary: i64,
        flags: i64,
    ) -> Result<(Buf<u8>, Buf<Value>, Message)> {
        let Ok(ancillary @ ..0x8000_0000) = usize::try_from(ancillary) else {
            raise!(vm, VALUE_ERROR, "invalid ancillary data buffer length");
        };
        if ancillary > 0 {
            require_process(vm)?;
        }
        let (mut data, mut control, flags) = (zeroed(vm, len)?, zeroed(vm, ancillary)?, narrow(vm, flags)?);
        let message = self.attempt(vm, Interest::Read, flags, self.deadline(), &mut |file| {
            Ok(calls::receive(file, &mut data, &mut control, flags | libc::MSG_DONTWAIT))
        })?;
        data.truncate(message.len);
        Ok((data, unpack_ancillary(vm, control.get(..message.control_len).unwrap_or_default())?, message))
    }

    fn transmit(
        &self,
        vm: &Vm,
        data: &[BytesLike],
        control: &[u8],
        flags: i32,
        to: Option<(&Value, &str)>,
    ) -> Result<usize> {
        let convert =
            |(to, function)| address::from_script(vm, self.family(), to, function, Request::Connect);
        let to = to.map(convert).transpose()?;
        let count = self.attempt(vm, Interest::Write, flags, self.deadline(), &mut |file| {
            let borrowed = Vec::from_iter(data.iter().map(BytesLike::borrow));
            let parts = Vec::from_iter(borrowed.iter().map(|part| IoSlice::new(part)));
            let message =
                to.iter().fold(MsgHdr::new().with_buffers(&parts).with_control(control), MsgHdr::with_addr);
            Ok(SockRef::from(file).sendmsg(&message, sending(flags)))
        })?;
        vm.charge_bytes(count).map(|()| count)
    }
}

#[methods(METHODS for SOCKET)]
impl Socket {
    /// Like `recv`, but also returns the sender's address.
    #[signature("(self, bufsize, flags=0, /)")]
    fn recvfrom(&self, vm: &Vm, bufsize: i64, flags: i64) -> Result<(Ref<Bytes>, Value)> {
        let (data, _, message) = self.receive(vm, size(vm, bufsize, "recvfrom")?, 0, flags)?;
        Ok((Bytes::new(vm, &data)?, address::to_script(vm, &message.sender)?))
    }

    /// Like `recv_into`, but also returns the sender's address.
    #[signature("(self, /, buffer, nbytes=0, flags=0)")]
    fn recvfrom_into(&self, vm: &Vm, buffer: &Value, nbytes: i64, flags: i64) -> Result<(usize, Value)> {
        let (buffer, len) = room(vm, buffer, nbytes, "recvfrom_into")?;
        let (data, _, message) = self.receive(vm, len, 0, flags)?;
        buffer.borrow_mut(vm)?[..data.len()].copy_from_slice(&data);
        Ok((message.len, address::to_script(vm, &message.sender)?))
    }

    /// The data, the ancillary items, the flags and the sender's address of one message.
    #[signature("(self, bufsize, ancbufsize=0, flags=0, /)")]
    fn recvmsg(&self, vm: &Vm, bufsize: i64, ancbufsize: i64, flags: i64) -> Result<Value> {
        let (data, items, message) = self.receive(vm, size(vm, bufsize, "recvmsg")?, ancbufsize, flags)?;
        (Bytes::new(vm, &data), items, message.flags, address::to_script(vm, &message.sender)).into_value(vm)
    }

    /// Like `recvmsg`, but fills the buffers in turn, and returns a count in place of the data.
    #[signature("(self, buffers, ancbufsize=0, flags=0, /)")]
    fn recvmsg_into(&self, vm: &Vm, buffers: &Value, ancbufsize: i64, flags: i64) -> Result<Value> {
        let buffers = Buf::try_collect(
            vm,
            vm.collect(buffers)?.iter().map(|it| BytesLike::writable(vm, it, "recvmsg_into")),
        )?;
        let (data, items, message) =
            self.receive(vm, buffers.iter().map(BytesLike::len).sum(), ancbufsize, flags)?;
        let mut rest = &data[..];
        for buffer in buffers.iter() {
            let part = rest.split_off(..buffer.len().min(rest.len())).unwrap_or_default();
            buffer.borrow_mut(vm)?[..part.len()].copy_from_slice(part);
        }
        (message.len, items, message.flags, address::to_script(vm, &message.sender)).into_value(vm)
    }

    /// Sends `data` to an address, which comes last, after any flags.
    fn sendto(&self, vm: &Vm, data: BytesLike, second: &Value, third: Option<&Value>) -> Result<usize> {
        let flags = third.map_or(Ok(0), |_| parse::<Int>(vm, second).map(|flags| flags.0))?;
        self.transmit(vm, &[data], &[], flags, Some((third.unwrap_or(second), "sendto")))
    }

    /// Sends the buffers as one message, with ancillary items that are each a level, a type and data.
    #[signature("(self, buffers, ancdata=..., flags=0, address=None, /)")]
    fn sendmsg(
        &self,
        vm: &Vm,
        buffers: &Value,
        ancdata: Option<&Value>,
        flags: i64,
        address: Option<&Value>,
    ) -> Result<usize> {
        const MAX_BUFFERS: usize = 1024;
        let data = Buf::try_collect(vm, vm.collect(buffers)?.iter().map(|it| BytesLike::new(vm, it)))?;
        if data.len() > MAX_BUFFERS {
            return Err(vm.os_error(&rustix::io::Errno::MSGSIZE.into(), None));
        }
        let control = ancdata.map_or(Ok(Buf::new()), |items| pack_ancillary(vm, items))?;
        self.transmit(vm, &data, &control, narrow(vm, flags)?, address.map(|address| (address, "sendmsg")))
    }
}

fn item_len(vm: &Vm, length: i64, step: usize) -> Result<usize> {
    match u32::try_from(length).map(|length| HEADER_LEN + (length as usize).next_multiple_of(step)) {
        Ok(len @ ..0x8000_0000) => Ok(len),
        _ => raise!(vm, OVERFLOW_ERROR, "the length of ancillary data is out of range"),
    }
}

struct Functions;

#[methods(FUNCTIONS for "_socket")]
impl Functions {
    /// The length of an ancillary item with that much data.
    #[name("CMSG_LEN")]
    fn unpadded(vm: &Vm, length: i64) -> Result<usize> {
        item_len(vm, length, 1)
    }

    /// The room that an ancillary item with that much data takes.
    #[name("CMSG_SPACE")]
    fn padded(vm: &Vm, length: i64) -> Result<usize> {
        item_len(vm, length, WORD)
    }
}
