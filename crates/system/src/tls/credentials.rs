//! Who we are, and whom we trust. Both are parsed once, and shared by a context's connections.

use std::sync::Arc;

use rustls::crypto::ring;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, TrustAnchor};
use rustls::sign::CertifiedKey;
use vm_runtime::{
    Bytes, Payload, Ref, Reservation, Result, Trace, Type, Value, Vm, builtin_type, error, methods,
};

use super::errors::{failure, translate};

builtin_type! {
    /// A chain of certificates, and the key of the first.
    IDENTITY: Identity = "_ssl.Identity", members(IDENTITY_METHODS);
    /// The certificates that a peer's chain may end in.
    TRUST: Trust = "_ssl.Trust", members(TRUST_METHODS);
}

#[derive(Trace)]
pub struct Identity {
    #[untraced]
    pub key: Arc<CertifiedKey>,
    _memory: Reservation,
}

#[derive(Debug, Default)]
pub struct Roots {
    pub certificates: Vec<CertificateDer<'static>>,
    pub anchors: Vec<TrustAnchor<'static>>,
}

#[derive(Trace)]
pub struct Trust {
    #[untraced]
    pub roots: Arc<Roots>,
    _memory: Reservation,
}

impl Payload for Identity {
    const NAME: &'static str = "_ssl.Identity";
}

impl Payload for Trust {
    const NAME: &'static str = "_ssl.Trust";
}

/// Copies of some bytes objects, and what was paid for them and for as much again.
pub fn copies(vm: &Vm, items: &Value) -> Result<(Vec<Vec<u8>>, Reservation)> {
    let items = vm.collect(items)?;
    let found = || {
        items
            .iter()
            .map(|it| it.downcast::<Bytes>().ok_or_else(|| error!(vm, TYPE_ERROR, "bytes are required")))
    };
    let size = found().try_fold(0usize, |size, it| it.map(|it| size.saturating_add(2 * it.len() + 128)))?;
    let memory = vm.charge_bytes(size).and_then(|()| vm.reserve(size))?;
    Ok((found().map(|it| it.map(|it| it.to_vec())).collect::<Result<_>>()?, memory))
}

#[methods(IDENTITY_METHODS for IDENTITY)]
impl Identity {
    fn __new__(class: &Ref<Type>, vm: &Vm, chain: &Value, key: &Bytes) -> Result<Ref<Self>> {
        let (chain, _memory) = copies(vm, chain)?;
        vm.charge(10_000 + key.len())?;
        let key = PrivateKeyDer::try_from(&key[..]).map_err(|cause| failure(vm, "BAD_KEY", cause))?;
        let key = ring::sign::any_supported_type(&key).map_err(|cause| failure(vm, "BAD_KEY", cause))?;
        let key = CertifiedKey::new(chain.into_iter().map(Into::into).collect(), key);
        key.keys_match().map_err(|cause| translate(vm, &cause))?;
        vm.alloc_instance(class, Self { key: Arc::new(key), _memory })
    }
}

#[methods(TRUST_METHODS for TRUST)]
impl Trust {
    /// One that cannot be parsed is left out, so nothing is trusted through it.
    fn __new__(class: &Ref<Type>, vm: &Vm, certificates: &Value) -> Result<Ref<Self>> {
        let (certificates, _memory) = copies(vm, certificates)?;
        let certificates: Vec<CertificateDer> = certificates.into_iter().map(Into::into).collect();
        let anchors =
            certificates.iter().filter_map(|it| Some(webpki::anchor_from_trusted_cert(it).ok()?.to_owned()));
        let roots = Arc::new(Roots { anchors: anchors.collect(), certificates });
        vm.alloc_instance(class, Self { roots, _memory })
    }
}
