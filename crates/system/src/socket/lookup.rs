//! Looking up names, which may take long and cannot be polled.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use dns_lookup::{AddrInfo, AddrInfoHints, LookupError};
use vm_runtime::host::Request;
use vm_runtime::{
    Buf, Bytes, BytesLike, Error, IntoValue, Result, Str, Tuple, Value, Vm, methods, raise, sched,
};
use vm_stdlib::os::{Location, text};

use super::{CALL_COST, GAI_ERROR, address};
use crate::call::{ENVIRONMENT, Int, OrRaise, permit, require_process};

/// Longer than any name, with room for an address's scope.
const MAX_NAME_LEN: usize = 1024;

fn failure(vm: &Vm, cause: LookupError) -> Error {
    let (number, cause) = (cause.error_num(), io::Error::from(cause));
    if number == libc::EAI_SYSTEM {
        return vm.os_error(&cause, None);
    }
    let message = cause.to_string();
    vm.error_from(&GAI_ERROR, (number, message.rsplit(": ").next()))
}

fn off_thread<T: Send + 'static>(
    vm: &Vm,
    job: impl FnOnce() -> Result<T, LookupError> + Send + 'static,
) -> Result<T> {
    sched::off_thread(vm, || (ENVIRONMENT.read(), job()).1)?.map_err(|cause| failure(vm, cause))
}

/// A host's name as the resolver wants it.
pub fn host_name(vm: &Vm, host: &Value) -> Result<String> {
    let name = match (host.downcast::<Str>(), BytesLike::of(vm, host)?) {
        (Some(name), _) if name.is_ascii() => Bytes::new(vm, name.as_bytes())?,
        (Some(_), _) => Bytes::from_object(vm, &vm.call_method(host, "encode", [&"idna".into_value(vm)?])?)?,
        (_, Some(name)) => name.to_bytes(vm)?,
        _ => raise!(vm, TYPE_ERROR, "str, bytes or bytearray expected, not {}", host.type_name()),
    };
    if name.contains(&0) {
        raise!(vm, TYPE_ERROR, "host name must not contain null character");
    } else if name.len() > MAX_NAME_LEN {
        raise!(vm, UNICODE_ERROR, "host name too long");
    }
    Ok(String::from_utf8_lossy(&name).into())
}

fn query(
    host: Option<&str>,
    service: Option<&str>,
    hints: AddrInfoHints,
) -> Result<Vec<AddrInfo>, LookupError> {
    if host.is_none() && service.is_none() {
        return Err(LookupError::new(libc::EAI_NONAME));
    }
    Ok(dns_lookup::getaddrinfo(host, service, Some(hints))?.flatten().collect())
}

/// The address that `host` spells, which takes no lookup.
pub fn spelled(host: &str, family: i32) -> Option<SocketAddr> {
    let hints = AddrInfoHints {
        flags: libc::AI_NUMERICHOST,
        address: family,
        socktype: libc::SOCK_STREAM,
        protocol: 0,
    };
    Some(query(Some(host), None, hints).ok()?.first()?.sockaddr)
}

fn addresses(
    vm: &Vm,
    host: Option<String>,
    service: Option<String>,
    hints: AddrInfoHints,
) -> Result<Vec<AddrInfo>> {
    vm.charge(10 * CALL_COST)?;
    let is_name =
        |host: &String| hints.flags & libc::AI_NUMERICHOST == 0 && spelled(host, libc::AF_UNSPEC).is_none();
    let Some(name) = host.clone().filter(is_name) else {
        let hints = AddrInfoHints { flags: hints.flags | libc::AI_NUMERICHOST, ..hints };
        return query(host.as_deref(), service.as_deref(), hints).map_err(|cause| failure(vm, cause));
    };
    permit(vm, Request::LookUp(&name))?;
    let found = off_thread(vm, move || query(host.as_deref(), service.as_deref(), hints))?;
    vm.host().learn_addresses(&name, &Vec::from_iter(found.iter().map(|it| it.sockaddr.ip())));
    Ok(found)
}

/// With port 0. An empty name stands for every local address.
pub fn first_address(vm: &Vm, host: &str, family: i32) -> Result<SocketAddr> {
    let address = match (family, host, host.parse()) {
        (libc::AF_INET, "", _) => Ipv4Addr::UNSPECIFIED.into(),
        (libc::AF_INET, "<broadcast>", _) => Ipv4Addr::BROADCAST.into(),
        (_, "", _) => Ipv6Addr::UNSPECIFIED.into(),
        (libc::AF_INET, _, Ok(address @ IpAddr::V4(_)))
        | (libc::AF_INET6, _, Ok(address @ IpAddr::V6(_))) => address,
        _ => {
            let hints = AddrInfoHints { flags: 0, address: family, socktype: libc::SOCK_STREAM, protocol: 0 };
            let found = addresses(vm, Some(host.into()), None, hints)?;
            return found
                .first()
                .map(|it| it.sockaddr)
                .ok_or_else(|| failure(vm, LookupError::new(libc::EAI_NONAME)));
        }
    };
    Ok(SocketAddr::new(address, 0))
}

struct Functions;

#[methods(FUNCTIONS for "_socket")]
impl Functions {
    /// The ways to reach a service: each a family, a type, a protocol, a canonical name and an address.
    #[signature("(host, port, family=0, type=0, proto=0, flags=0)")]
    fn getaddrinfo(
        vm: &Vm,
        host: &Value,
        port: &Value,
        family: i64,
        kind: i64,
        proto: i64,
        flags: i64,
    ) -> Result<Buf<Value>> {
        let host = (!host.is_none()).then(|| host_name(vm, host)).transpose()?;
        let service = match vm.index(port) {
            _ if port.is_none() => None,
            Ok(number) => Some(vm.str(&number)?.to_string()),
            Err(_) if port.downcast::<Str>().is_some() || BytesLike::of(vm, port)?.is_some() => {
                Some(host_name(vm, port)?)
            }
            Err(_) => raise!(vm, OS_ERROR, "Int or String expected"),
        };
        let [flags, address, socktype, protocol] = [flags, family, kind, proto].map(|it| it as i32);
        let found = addresses(vm, host, service, AddrInfoHints { flags, address, socktype, protocol })?;
        let describe = |it: AddrInfo| {
            let (name, address) =
                (it.canonname.unwrap_or_default(), address::internet_to_script(vm, it.sockaddr));
            (it.address, it.socktype, it.protocol, name, address).into_value(vm)
        };
        Buf::try_collect(vm, found.into_iter().map(describe))
    }

    /// The names of the host and the service at an address.
    fn getnameinfo(vm: &Vm, sockaddr: &Value, flags: Int) -> Result<(String, String)> {
        let Some(host) = sockaddr.downcast::<Tuple>().and_then(|parts| parts.first()) else {
            raise!(vm, TYPE_ERROR, "getnameinfo() argument 1 must be a tuple");
        };
        let family = match spelled(&host_name(vm, host)?, libc::AF_UNSPEC) {
            Some(SocketAddr::V4(_)) => libc::AF_INET,
            Some(SocketAddr::V6(_)) => libc::AF_INET6,
            None => return Err(failure(vm, LookupError::new(libc::EAI_NONAME))),
        };
        let address = address::internet(vm, family, sockaddr, "getnameinfo")?;
        if flags.0 & libc::NI_NUMERICHOST == 0 {
            permit(vm, Request::LookUp(&address.ip().to_string()))?;
        }
        off_thread(vm, move || dns_lookup::getnameinfo(&address, flags.0))
    }

    /// The IPv4 address of a host.
    fn gethostbyname(vm: &Vm, host: &Value) -> Result<String> {
        Ok(first_address(vm, &host_name(vm, host)?, libc::AF_INET)?.ip().to_string())
    }

    /// This machine's name, or nothing for a script that does not own the process.
    fn gethostname(vm: &Vm) -> Result<Value> {
        text(vm, if vm.host().is_process() { nix::unistd::gethostname().or_raise(vm)? } else { "".into() })
    }

    /// Sets this machine's name.
    fn sethostname(vm: &Vm, name: Location) -> Result<()> {
        require_process(vm)?;
        nix::unistd::sethostname(name.path).or_raise(vm)
    }

    /// The number and the name of each network interface.
    fn if_nameindex(vm: &Vm) -> Result<Buf<Value>> {
        require_process(vm)?;
        let all = nix::net::if_::if_nameindex().or_raise(vm)?;
        Buf::try_collect(vm, all.iter().map(|it| (it.index(), &*it.name().to_string_lossy()).into_value(vm)))
    }
}
