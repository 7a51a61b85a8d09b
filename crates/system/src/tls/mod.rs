//! `_ssl`: TLS as a machine that bytes go into and come out of. The package `ssl` carries them to sockets.

mod connection;
mod credentials;
mod errors;
mod verifier;

use vm_runtime::host::Request;
use vm_runtime::{Buf, Bytes, IntoValue, NativeModule, Result, Value, Vm, methods};

use crate::call::permit;

pub static MODULE: NativeModule = NativeModule {
    name: "_ssl",
    doc: "The native part of `ssl`.",
    functions: &[&FUNCTIONS],
    types: &[&connection::CONNECTION, &credentials::IDENTITY, &credentials::TRUST, &errors::FAILURE],
    populate: |vm, namespace| namespace.set_str(vm, "OPENSSL_VERSION", "rustls 0.23"),
};

struct Functions;

#[methods(FUNCTIONS for "_ssl")]
impl Functions {
    /// The system's certificates, which a script may have if it may use the network.
    fn system_certificates(vm: &Vm) -> Result<Buf<Value>> {
        permit(vm, Request::Socket)?;
        vm.charge(100_000)?;
        let found = rustls_native_certs::load_native_certs().certs;
        Buf::try_collect(vm, found.iter().map(|it| Bytes::new(vm, it).into_value(vm)))
    }
}
