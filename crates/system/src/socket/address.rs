//! Addresses, between a script's form and the system's.

use std::ffi::OsStr;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV6};
use std::os::unix::ffi::OsStrExt;

use socket2::SockAddr;
use vm_runtime::host::Request;
use vm_runtime::{
    Bytes, BytesLike, IntoValue, Ref, Result, Str, Tuple, Value, Vm, codecs, error, methods, raise,
};
use vm_stdlib::os::text;

use super::lookup;
use crate::call::{Int, OrRaise, permit, require_process};

/// The room for a path in a Unix address.
const MAX_PATH_LEN: usize = 108;

/// Converts the argument of `function`, looking up any name in it. `request` says what the host is asked.
pub fn from_script(
    vm: &Vm,
    family: i32,
    address: &Value,
    function: &str,
    request: fn(SocketAddr) -> Request<'static>,
) -> Result<SockAddr> {
    let address = match family {
        libc::AF_INET | libc::AF_INET6 => internet(vm, family, address, function)?,
        libc::AF_UNIX => return require_process(vm).and_then(|()| unix(vm, address)),
        _ => raise!(vm, OS_ERROR, "{function}(): bad family"),
    };
    permit(vm, request(address)).map(|()| address.into())
}

fn unix(vm: &Vm, address: &Value) -> Result<SockAddr> {
    let path = match address.downcast::<Str>() {
        Some(path) => codecs::Codec::Utf8.encode(vm, path, "surrogateescape")?,
        None => BytesLike::new(vm, address)?.to_bytes(vm)?,
    };
    if path.len() + usize::from(path.first() != Some(&0)) > MAX_PATH_LEN {
        raise!(vm, OS_ERROR, "AF_UNIX path too long");
    }
    SockAddr::unix(OsStr::from_bytes(&path)).or_raise(vm)
}

pub fn internet(vm: &Vm, family: i32, address: &Value, function: &str) -> Result<SocketAddr> {
    let (name, form, most) = match family {
        libc::AF_INET => ("AF_INET", "a pair (host, port)", 2),
        _ => ("AF_INET6", "a tuple (host, port[, flowinfo[, scopeid]])", 4),
    };
    let Some(parts) = address.downcast::<Tuple>() else {
        raise!(vm, TYPE_ERROR, "{function}(): {name} address must be tuple, not {}", address.type_name());
    };
    if !(2..=most).contains(&parts.len()) {
        raise!(vm, TYPE_ERROR, "{name} address must be {form}");
    }
    let host = lookup::host_name(vm, &parts[0])?;
    let number =
        |index: usize, what: &str, highest: i64| match parts.get(index).map(|it| vm.clamped_index(it)) {
            None => Ok(0),
            Some(Ok(number)) if (0..=highest).contains(&number) => Ok(number as u32),
            Some(found) => {
                found.and(Err(error!(vm, OVERFLOW_ERROR, "{function}(): {what} must be 0-{highest}.")))
            }
        };
    let port = number(1, "port", 0xFFFF)? as u16;
    let (flow, scope) = (number(2, "flowinfo", 0xF_FFFF)?, number(3, "scope_id", u32::MAX.into())?);
    Ok(match lookup::first_address(vm, &host, family)? {
        SocketAddr::V4(found) => SocketAddr::new((*found.ip()).into(), port),
        SocketAddr::V6(found) => {
            SocketAddrV6::new(*found.ip(), port, flow.to_be(), scope.max(found.scope_id())).into()
        }
    })
}

pub fn internet_to_script(vm: &Vm, address: SocketAddr) -> Result<Value> {
    let (host, port) = (address.ip().to_string(), i32::from(address.port()));
    match address {
        SocketAddr::V4(_) => (host, port).into_value(vm),
        SocketAddr::V6(it) => (host, port, u32::from_be(it.flowinfo()), it.scope_id()).into_value(vm),
    }
}

pub fn to_script(vm: &Vm, address: &SockAddr) -> Result<Value> {
    if address.len() == 0 {
        Ok(Value::NONE)
    } else if let Some(address) = address.as_socket() {
        internet_to_script(vm, address)
    } else if let Some(name) = address.as_abstract_namespace() {
        Bytes::new(vm, &[b"\0", name].concat()).into_value(vm)
    } else if address.is_unix() {
        text(vm, address.as_pathname().unwrap_or("".as_ref()))
    } else {
        raise!(vm, OS_ERROR, "addresses of family {} are not supported", address.family())
    }
}

struct Functions;

#[methods(FUNCTIONS for "_socket")]
impl Functions {
    /// The bytes of an address that is given as text.
    fn inet_pton(vm: &Vm, af: Int, ip: &str) -> Result<Ref<Bytes>> {
        match (af.0, ip.parse()) {
            (libc::AF_INET, Ok(IpAddr::V4(address))) => Bytes::new(vm, &address.octets()),
            (libc::AF_INET6, Ok(IpAddr::V6(address))) => Bytes::new(vm, &address.octets()),
            (libc::AF_INET | libc::AF_INET6, _) => {
                raise!(vm, OS_ERROR, "illegal IP address string passed to inet_pton")
            }
            _ => Err(rustix::io::Errno::AFNOSUPPORT).or_raise(vm),
        }
    }

    /// The text of an address that is given as bytes.
    fn inet_ntop(vm: &Vm, af: Int, packed_ip: BytesLike) -> Result<String> {
        let packed = &packed_ip.to_bytes(vm)?[..];
        let text = match af.0 {
            libc::AF_INET => <[u8; 4]>::try_from(packed).map(|it| Ipv4Addr::from(it).to_string()),
            libc::AF_INET6 => <[u8; 16]>::try_from(packed).map(|it| Ipv6Addr::from(it).to_string()),
            other => raise!(vm, VALUE_ERROR, "unknown address family {other}"),
        };
        text.map_err(|_| error!(vm, VALUE_ERROR, "invalid length of packed IP address string"))
    }

    /// The bytes of an IPv4 address, which may be in one of the old short forms.
    fn inet_aton(vm: &Vm, ip: &str) -> Result<Ref<Bytes>> {
        match lookup::spelled(ip, libc::AF_INET) {
            Some(SocketAddr::V4(address)) => Bytes::new(vm, &address.ip().octets()),
            _ => raise!(vm, OS_ERROR, "illegal IP address string passed to inet_aton"),
        }
    }
}
