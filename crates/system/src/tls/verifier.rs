//! Checking a peer's certificate, as far as the context asks. Its signatures in the handshake are always checked.

use std::sync::{Arc, OnceLock};

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::{
    CertificateError, DigitallySignedStruct, DistinguishedName, Error, OtherError, SignatureScheme,
};
use webpki::{EndEntityCert, KeyUsage};

use super::credentials::Roots;

#[derive(Debug)]
pub struct Verifier {
    /// Without them, any certificate will do.
    pub roots: Option<Arc<Roots>>,
    pub is_required: bool,
    pub checks_name: bool,
    pub algorithms: WebPkiSupportedAlgorithms,
    /// The peer's certificate, even if it was refused.
    pub seen: OnceLock<Vec<u8>>,
    /// The chain from that to a trusted one.
    pub verified: OnceLock<Vec<Vec<u8>>>,
}

fn refusal(cause: webpki::Error) -> Error {
    use webpki::Error::*;
    Error::InvalidCertificate(match cause {
        CertExpired { .. } | InvalidCertValidity => CertificateError::Expired,
        CertNotValidYet { .. } => CertificateError::NotValidYet,
        CertNotValidForName(_) => CertificateError::NotValidForName,
        UnknownIssuer | CaUsedAsEndEntity => CertificateError::UnknownIssuer,
        InvalidSignatureForPublicKey => CertificateError::BadSignature,
        RequiredEkuNotFoundContext(_) => CertificateError::InvalidPurpose,
        other => CertificateError::Other(OtherError(Arc::new(other))),
    })
}

impl Verifier {
    fn verify(
        &self,
        peer: &CertificateDer,
        others: &[CertificateDer],
        name: Option<&ServerName>,
        now: UnixTime,
    ) -> Result<(), webpki::Error> {
        self.seen.get_or_init(|| peer.to_vec());
        let Some(roots) = &self.roots else { return Ok(()) };
        let (parsed, mut chain) = (EndEntityCert::try_from(peer)?, vec![peer.to_vec()]);
        let usage = if name.is_some() { KeyUsage::server_auth() } else { KeyUsage::client_auth() };
        match parsed.verify_for_usage(self.algorithms.all, &roots.anchors, others, now, usage, None, None) {
            Ok(path) => {
                chain.extend(path.intermediate_certificates().map(|it| it.der().to_vec()));
                let is_anchor = |it: &&CertificateDer| {
                    webpki::anchor_from_trusted_cert(it).is_ok_and(|it| it == *path.anchor())
                };
                chain.extend(
                    roots.certificates.iter().find(is_anchor).filter(|&it| it != peer).map(|it| it.to_vec()),
                );
            }
            // `openssl req -x509` marks its certificates as authorities. One that is itself trusted is accepted, as
            // OpenSSL accepts it. Its dates have been checked by the time that this error comes.
            Err(webpki::Error::CaUsedAsEndEntity) if roots.certificates.iter().any(|it| it == peer) => {}
            Err(cause) => return Err(cause),
        }
        if let Some(name) = name.filter(|_| self.checks_name) {
            parsed.verify_is_valid_for_subject_name(name)?;
        }
        self.verified.get_or_init(|| chain);
        Ok(())
    }
}

/// The methods that the two traits have alike.
macro_rules! signature_methods {
    ($($name:ident)*) => {
        $(fn $name(&self, message: &[u8], signer: &CertificateDer, signed: &DigitallySignedStruct) -> Result<HandshakeSignatureValid, Error> {
            crypto::$name(message, signer, signed, &self.algorithms)
        })*

        fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
            self.algorithms.supported_schemes()
        }
    };
}

impl ServerCertVerifier for Verifier {
    signature_methods!(verify_tls12_signature verify_tls13_signature);

    fn verify_server_cert(
        &self,
        peer: &CertificateDer,
        others: &[CertificateDer],
        name: &ServerName,
        _: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        self.verify(peer, others, Some(name), now).map(|()| ServerCertVerified::assertion()).map_err(refusal)
    }
}

impl ClientCertVerifier for Verifier {
    signature_methods!(verify_tls12_signature verify_tls13_signature);

    fn offer_client_auth(&self) -> bool {
        self.roots.is_some()
    }

    fn client_auth_mandatory(&self) -> bool {
        self.is_required
    }

    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        &[]
    }

    fn verify_client_cert(
        &self,
        peer: &CertificateDer,
        others: &[CertificateDer],
        now: UnixTime,
    ) -> Result<ClientCertVerified, Error> {
        self.verify(peer, others, None, now).map(|()| ClientCertVerified::assertion()).map_err(refusal)
    }
}
