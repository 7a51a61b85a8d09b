//! A socket's options, and the module's constants.

use std::io;

use vm_runtime::{Bytes, BytesLike, Dict, IntoValue, Result, Special, Value, Vm, methods, raise};

use super::{CALL_COST, SOCKET, Socket};
use crate::call::{Id, Int, OrRaise, parse, require_process};
use crate::descriptor::Descriptor;
use crate::raw::calls;

pub fn constants(vm: &Vm, into: &Dict) -> Result<()> {
    crate::constants!(vm, into, AF_UNSPEC AF_UNIX AF_INET AF_INET6 SOCK_STREAM SOCK_DGRAM SOCK_RAW SOCK_RDM
        SOCK_SEQPACKET SOCK_CLOEXEC SOCK_NONBLOCK SHUT_RD SHUT_WR SHUT_RDWR SOMAXCONN SOL_SOCKET SOL_IP SOL_TCP SOL_UDP
        SO_DEBUG SO_ACCEPTCONN SO_REUSEADDR SO_REUSEPORT SO_KEEPALIVE SO_DONTROUTE SO_BROADCAST SO_LINGER SO_OOBINLINE
        SO_SNDBUF SO_RCVBUF SO_SNDLOWAT SO_RCVLOWAT SO_SNDTIMEO SO_RCVTIMEO SO_ERROR SO_TYPE SO_DOMAIN SO_PROTOCOL
        SO_PASSCRED SO_PEERCRED SO_BINDTODEVICE SO_PRIORITY SO_MARK SCM_RIGHTS SCM_CREDENTIALS MSG_OOB MSG_PEEK
        MSG_DONTROUTE MSG_DONTWAIT MSG_EOR MSG_TRUNC MSG_CTRUNC MSG_WAITALL MSG_NOSIGNAL MSG_CMSG_CLOEXEC MSG_ERRQUEUE
        MSG_CONFIRM MSG_MORE MSG_FASTOPEN IPPROTO_IP IPPROTO_HOPOPTS IPPROTO_ICMP IPPROTO_IGMP IPPROTO_TCP IPPROTO_UDP
        IPPROTO_IPV6 IPPROTO_ICMPV6 IPPROTO_SCTP IPPROTO_UDPLITE IPPROTO_MPTCP IPPROTO_RAW INADDR_ANY INADDR_BROADCAST
        INADDR_LOOPBACK INADDR_NONE IP_TOS IP_TTL IP_HDRINCL IP_OPTIONS IP_PKTINFO IP_RECVTOS IP_RECVERR IP_FREEBIND
        IP_TRANSPARENT IP_BIND_ADDRESS_NO_PORT IP_MULTICAST_IF IP_MULTICAST_TTL IP_MULTICAST_LOOP IP_ADD_MEMBERSHIP
        IP_DROP_MEMBERSHIP IP_ADD_SOURCE_MEMBERSHIP IP_DROP_SOURCE_MEMBERSHIP IPV6_V6ONLY IPV6_UNICAST_HOPS
        IPV6_MULTICAST_IF IPV6_MULTICAST_HOPS IPV6_MULTICAST_LOOP IPV6_RECVPKTINFO IPV6_PKTINFO IPV6_RECVHOPLIMIT
        IPV6_HOPLIMIT IPV6_RECVTCLASS IPV6_TCLASS TCP_NODELAY TCP_MAXSEG TCP_CORK TCP_KEEPIDLE TCP_KEEPINTVL
        TCP_KEEPCNT TCP_SYNCNT TCP_LINGER2 TCP_DEFER_ACCEPT TCP_WINDOW_CLAMP TCP_INFO TCP_QUICKACK TCP_CONGESTION
        TCP_USER_TIMEOUT TCP_FASTOPEN TCP_NOTSENT_LOWAT AI_PASSIVE AI_CANONNAME AI_NUMERICHOST AI_NUMERICSERV
        AI_V4MAPPED AI_ALL AI_ADDRCONFIG NI_NUMERICHOST NI_NUMERICSERV NI_NOFQDN NI_NAMEREQD NI_DGRAM NI_MAXHOST
        EAI_BADFLAGS EAI_NONAME EAI_AGAIN EAI_FAIL EAI_NODATA EAI_FAMILY EAI_SOCKTYPE EAI_SERVICE EAI_MEMORY EAI_SYSTEM
        EAI_OVERFLOW)?;
    into.set_str(vm, "IPV6_JOIN_GROUP", libc::IPV6_ADD_MEMBERSHIP)?;
    into.set_str(vm, "IPV6_LEAVE_GROUP", libc::IPV6_DROP_MEMBERSHIP)
}

pub fn number(socket: &Descriptor, level: i32, name: i32) -> io::Result<i32> {
    let mut room = [0; 4];
    calls::socket_option(socket, level, name, &mut room).map(|_| i32::from_ne_bytes(room))
}

/// Whether an option only tunes a connection. Others reroute packets, load filters, or have `close` block.
fn is_harmless(level: i32, name: i32) -> bool {
    use libc::*;
    let harmless: &[i32] = match level {
        SOL_SOCKET => &[
            SO_REUSEADDR,
            SO_KEEPALIVE,
            SO_SNDBUF,
            SO_RCVBUF,
            SO_SNDTIMEO,
            SO_RCVTIMEO,
            SO_ERROR,
            SO_TYPE,
            SO_DOMAIN,
            SO_PROTOCOL,
            SO_ACCEPTCONN,
        ],
        IPPROTO_TCP => {
            &[TCP_NODELAY, TCP_CORK, TCP_QUICKACK, TCP_KEEPIDLE, TCP_KEEPINTVL, TCP_KEEPCNT, TCP_USER_TIMEOUT]
        }
        IPPROTO_IPV6 => &[IPV6_V6ONLY],
        _ => &[],
    };
    harmless.contains(&name)
}

impl Socket {
    fn for_option(&self, vm: &Vm, level: Int, name: Int) -> Result<Descriptor> {
        if !is_harmless(level.0, name.0) {
            require_process(vm)?;
        }
        vm.charge(CALL_COST).and_then(|()| self.descriptor(vm))
    }
}

#[methods(METHODS for SOCKET)]
impl Socket {
    /// An option's value: a number, or at most `buflen` bytes.
    #[signature("(self, level, option, buflen=0, /)")]
    fn getsockopt(&self, vm: &Vm, level: Int, option: Int, buflen: i64) -> Result<Value> {
        let (socket, mut room) = (self.for_option(vm, level, option)?, [0; 1024]);
        match room.get_mut(..buflen as usize) {
            Some([]) => number(&socket, level.0, option.0).or_raise(vm).into_value(vm),
            Some(room) => {
                let len = calls::socket_option(&socket, level.0, option.0, room).or_raise(vm)?;
                Bytes::new(vm, &room[..len]).into_value(vm)
            }
            None => raise!(vm, OS_ERROR, "getsockopt buflen out of range"),
        }
    }

    /// Sets an option to a number or to bytes, or else to None with a length.
    fn setsockopt(&self, vm: &Vm, level: Int, option: Int, value: &Value, optlen: Option<Id>) -> Result<()> {
        let data = match optlen {
            Some(len) if value.is_none() => Err(len.0),
            Some(_) => raise!(vm, TYPE_ERROR, "setsockopt() takes a length only with None"),
            None if value.class().has_special(Special::Index) => {
                Ok(Bytes::new(vm, &parse::<Int>(vm, value)?.0.to_ne_bytes())?)
            }
            None => Ok(BytesLike::new(vm, value)?.to_bytes(vm)?),
        };
        let data = data.as_ref().map(|data| &data[..]).map_err(|len| *len);
        calls::set_socket_option(&self.for_option(vm, level, option)?, level.0, option.0, data).or_raise(vm)
    }
}
