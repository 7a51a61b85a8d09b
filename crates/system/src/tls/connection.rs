//! One end of a TLS connection.

use std::cell::RefCell;
use std::io::{ErrorKind, Read, Write};
use std::sync::{Arc, OnceLock};

use rustls::client::Resumption;
use rustls::crypto::{CryptoProvider, ring};
use rustls::pki_types::ServerName;
use rustls::server::{Accepted, AcceptedAlert, Acceptor, NoServerSessionStorage};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{ClientConfig, ClientConnection, ServerConfig};
use vm_runtime::{
    Buf, Bytes, BytesLike, Error, IntoValue, Payload, Ref, Reservation, Result, Trace, Type, Value, Vm,
    builtin_type, error, methods,
};

use super::credentials::{Identity, Trust, copies};
use super::errors::{failure, translate};
use super::verifier::Verifier;
use crate::call::OrRaise;

/// About the most that rustls buffers.
const MEMORY: usize = 96 << 10;
const RECORD: usize = 16 << 10;
/// What the arithmetic of a handshake costs.
const HANDSHAKE_TICKS: usize = 20_000;

builtin_type! {
    /// It waits for a client's hello, unless `connect` is called first.
    CONNECTION: Connection = "_ssl.Connection", members(METHODS);
}

#[derive(Default)]
enum Stage {
    Listening(Box<Acceptor>),
    /// The hello has come, and the script may choose its settings by the name in it.
    Greeted(Box<Accepted>),
    Open(Box<rustls::Connection>, Arc<Verifier>),
    Refused(AcceptedAlert),
    #[default]
    Over,
}

#[derive(Trace)]
pub struct Connection {
    #[untraced]
    stage: RefCell<Stage>,
    _memory: Reservation,
}

impl Payload for Connection {
    const NAME: &'static str = "_ssl.Connection";
}

struct Settings {
    provider: Arc<CryptoProvider>,
    verifier: Arc<Verifier>,
    identity: Option<Arc<CertifiedKey>>,
    protocols: Vec<Vec<u8>>,
}

impl Settings {
    /// The versions that are allowed follow from the suites.
    fn read(vm: &Vm, source: &Value) -> Result<Self> {
        let has = |name, number: u16| vm.contains(&vm.attr(source, name)?, &Value::from_i32(number.into()));
        // rustls deprecates ring for its lack of post-quantum key exchange. The other provider is megabytes larger.
        #[allow(deprecated)]
        let mut provider = ring::default_provider();
        let (suites, groups) =
            (std::mem::take(&mut provider.cipher_suites), std::mem::take(&mut provider.kx_groups));
        for wanted in vm.iterate(&vm.attr(source, "suites")?)? {
            let wanted = wanted?.as_i64();
            let found = suites.iter().find(|it| wanted == Some(u16::from(it.suite()).into()));
            provider.cipher_suites.extend(found.filter(|it| !provider.cipher_suites.contains(it)));
        }
        for group in groups {
            provider.kx_groups.extend(has("groups", group.name().into())?.then_some(group));
        }
        let trust = vm.attr(source, "trust")?;
        let verifier = Verifier {
            roots: (!trust.is_none())
                .then(|| trust.downcast::<Trust>().map(|it| it.roots.clone()).unwrap_or_default()),
            is_required: vm.truth(&vm.attr(source, "is_required")?)?,
            checks_name: vm.truth(&vm.attr(source, "checks_name")?)?,
            algorithms: provider.signature_verification_algorithms,
            seen: OnceLock::new(),
            verified: OnceLock::new(),
        };
        let identity = vm.attr(source, "identity")?.downcast::<Identity>().map(|it| it.key.clone());
        let protocols = copies(vm, &vm.attr(source, "protocols")?)?.0;
        // rustls asserts that these fit their fields.
        if protocols.iter().any(|it| !(1..256).contains(&it.len())) || protocols.len() > 128 {
            return Err(error!(
                vm,
                VALUE_ERROR, "ALPN protocols must be 1 to 255 in length, and at most 128"
            ));
        }
        vm.charge(HANDSHAKE_TICKS)?;
        Ok(Self { provider: Arc::new(provider), verifier: Arc::new(verifier), identity, protocols })
    }
}

fn list(vm: &Vm, items: &[impl AsRef<[u8]>]) -> Result<Buf<Value>> {
    Buf::try_collect(vm, items.iter().map(|it| Bytes::new(vm, it.as_ref()).into_value(vm)))
}

impl Connection {
    fn open<T>(&self, work: impl FnOnce(&mut rustls::Connection, &Verifier) -> T) -> Option<T> {
        match &mut *self.stage.borrow_mut() {
            Stage::Open(connection, verifier) => Some(work(connection, verifier)),
            _ => None,
        }
    }

    fn take_in(&self, mut data: &[u8]) -> std::result::Result<usize, rustls::Error> {
        let (stage, general) = (&mut *self.stage.borrow_mut(), |cause: std::io::Error| {
            rustls::Error::General(cause.to_string())
        });
        match stage {
            Stage::Open(connection, _) => {
                let count = connection.read_tls(&mut data).map_err(general)?;
                connection.process_new_packets().map(|_| count)
            }
            Stage::Listening(acceptor) => {
                let count = acceptor.read_tls(&mut data).map_err(general)?;
                match acceptor.accept() {
                    Ok(None) => {}
                    Ok(Some(accepted)) => *stage = Stage::Greeted(Box::new(accepted)),
                    Err((cause, alert)) => {
                        *stage = Stage::Refused(alert);
                        return Err(cause);
                    }
                }
                Ok(count)
            }
            _ => Err(rustls::Error::HandshakeNotComplete),
        }
    }
}

fn no_protocols(vm: &Vm) -> impl Fn(rustls::Error) -> Error {
    move |cause| failure(vm, "NO_PROTOCOLS_AVAILABLE", cause)
}

#[methods(METHODS for CONNECTION)]
impl Connection {
    fn __new__(class: &Ref<Type>, vm: &Vm) -> Result<Ref<Self>> {
        // rustls takes both from the system, so the script must have been granted them.
        vm.host().wall_clock().and_then(|_| vm.host().fill_with_entropy(&mut [0])).or_raise(vm)?;
        let stage = RefCell::new(Stage::Listening(Box::default()));
        vm.alloc_instance(class, Self { stage, _memory: vm.reserve(MEMORY)? })
    }

    /// Starts as a client.
    fn connect(&self, vm: &Vm, settings: &Value, name: &str) -> Result<()> {
        let Settings { provider, verifier, identity, protocols } = Settings::read(vm, settings)?;
        let name = match ServerName::try_from(name) {
            Ok(name) => name.to_owned(),
            // An address is not sent to the server.
            Err(_) if !verifier.checks_name => ServerName::from(std::net::Ipv4Addr::UNSPECIFIED),
            Err(_) => return Err(error!(vm, VALUE_ERROR, "server_hostname is not a valid name or address")),
        };
        let versions = versions(&provider);
        let builder = ClientConfig::builder_with_provider(provider)
            .with_protocol_versions(&versions)
            .map_err(no_protocols(vm))?;
        let builder = builder.dangerous().with_custom_certificate_verifier(verifier.clone());
        let mut config = match identity {
            Some(key) => builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(key))),
            None => builder.with_no_client_auth(),
        };
        (config.alpn_protocols, config.resumption) = (protocols, Resumption::disabled());
        let connection =
            ClientConnection::new(Arc::new(config), name).map_err(|cause| translate(vm, &cause))?;
        self.stage.replace(Stage::Open(Box::new(connection.into()), verifier));
        Ok(())
    }

    /// The name that the client asked for, or "", once its hello is waiting for `accept`.
    fn greeting(&self) -> Option<String> {
        let Stage::Greeted(accepted) = &*self.stage.borrow() else { return None };
        Some(accepted.client_hello().server_name().unwrap_or_default().to_owned())
    }

    /// Answers the hello, as a server.
    fn accept(&self, vm: &Vm, settings: &Value) -> Result<()> {
        let Settings { provider, verifier, identity, mut protocols } = Settings::read(vm, settings)?;
        let ignores_client_order = vm.truth(&vm.attr(settings, "has_preference")?)?;
        let (Stage::Greeted(accepted), Some(key)) = (self.stage.take(), identity) else {
            return Err(failure(vm, "NO_SHARED_CIPHER", "the server has no certificate"));
        };
        // Having no protocol in common is not an error in Python.
        protocols.retain(|ours| {
            accepted.client_hello().alpn().is_some_and(|mut theirs| theirs.any(|it| it == ours))
        });
        let versions = versions(&provider);
        let builder = ServerConfig::builder_with_provider(provider)
            .with_protocol_versions(&versions)
            .map_err(no_protocols(vm))?;
        let mut config = builder
            .with_client_cert_verifier(verifier.clone())
            .with_cert_resolver(Arc::new(SingleCertAndKey::from(key)));
        (config.alpn_protocols, config.ignore_client_order) = (protocols, ignores_client_order);
        (config.session_storage, config.send_tls13_tickets) = (Arc::new(NoServerSessionStorage {}), 0);
        match accepted.into_connection(Arc::new(config)) {
            Ok(connection) => {
                self.stage.replace(Stage::Open(Box::new(connection.into()), verifier));
                Ok(())
            }
            Err((cause, alert)) => {
                self.stage.replace(Stage::Refused(alert));
                Err(translate(vm, &cause))
            }
        }
    }

    /// Takes bytes from the peer, no more than up to the end of a record.
    fn feed(&self, vm: &Vm, data: &Bytes) -> Result<()> {
        vm.charge(20 + data.len() / 32)?;
        let mut rest = &data[..];
        while !rest.is_empty()
            && let count @ 1.. = self.take_in(rest).map_err(|cause| translate(vm, &cause))?
        {
            rest = rest.get(count..).unwrap_or_default();
        }
        Ok(())
    }

    /// The bytes that are due to the peer.
    fn drain(&self, vm: &Vm) -> Result<Ref<Bytes>> {
        let mut data = Vec::new();
        match &mut *self.stage.borrow_mut() {
            Stage::Open(connection, _) => {
                while connection.wants_write() && connection.write_tls(&mut data).is_ok() {}
            }
            Stage::Refused(alert) => _ = alert.write_all(&mut data),
            _ => {}
        }
        Bytes::new(vm, &data)
    }

    /// What has been decrypted. It is empty once the peer has closed, and `None` if more must come first.
    fn read(&self, vm: &Vm, most: i64) -> Result<Option<Ref<Bytes>>> {
        let mut buffer = vec![0; (most.max(1) as usize).min(Self::pending(self).max(1))];
        match self.open(|connection, _| connection.reader().read(&mut buffer)) {
            Some(Ok(count)) => Bytes::new(vm, &buffer[..count]).map(Some),
            Some(Err(cause)) if cause.kind() != ErrorKind::WouldBlock => {
                Err(failure(vm, "BAD_PACKET", cause))
            }
            _ => Ok(None),
        }
    }

    /// How many bytes `read` has ready.
    fn pending(&self) -> usize {
        let state = self.open(|connection, _| connection.process_new_packets().ok());
        state.flatten().map_or(0, |state| state.plaintext_bytes_to_read())
    }

    /// Encrypts some of the data, and says how much.
    fn write(&self, vm: &Vm, data: BytesLike) -> Result<usize> {
        vm.charge(20 + data.len().min(4 * RECORD) / 32)?;
        let written = self.open(|connection, _| connection.writer().write(&data.borrow()));
        written.unwrap_or(Ok(0)).or_raise(vm)
    }

    /// Tells the peer that nothing more will be sent.
    fn close(&self) {
        self.open(|connection, _| connection.send_close_notify());
    }

    fn is_established(&self) -> bool {
        self.open(|connection, _| !connection.is_handshaking()).unwrap_or(false)
    }

    /// The number of the cipher suite, and the application's protocol.
    fn agreement(&self) -> (Option<i32>, Option<String>) {
        let found = self.open(|connection, _| {
            let suite = connection.negotiated_cipher_suite().map(|it| u16::from(it.suite()).into());
            (suite, connection.alpn_protocol().map(|it| String::from_utf8_lossy(it).into_owned()))
        });
        found.unwrap_or_default()
    }

    /// The chain that the peer sent, and the one that was verified. After a refusal, the first is only its start.
    fn chains(&self, vm: &Vm) -> Result<(Buf<Value>, Buf<Value>)> {
        let found = self.open(|connection, verifier| {
            let sent = connection.peer_certificates().map(|all| all.iter().map(|it| it.to_vec()).collect());
            (
                sent.unwrap_or_else(|| Vec::from_iter(verifier.seen.get().cloned())),
                verifier.verified.get().cloned(),
            )
        });
        let (sent, verified) = found.unwrap_or_default();
        Ok((list(vm, &sent)?, list(vm, &verified.unwrap_or_default())?))
    }
}

fn versions(provider: &CryptoProvider) -> Vec<&'static rustls::SupportedProtocolVersion> {
    let is_used = |version: &&rustls::SupportedProtocolVersion| {
        provider.cipher_suites.iter().any(|it| it.version() == *version)
    };
    rustls::ALL_VERSIONS.iter().copied().filter(is_used).collect()
}
