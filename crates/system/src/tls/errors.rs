//! From rustls's errors to the reasons that OpenSSL would give, which programs test for.

use rustls::{CertificateError, Error as TlsError, InvalidMessage, PeerIncompatible};
use vm_runtime::exceptions::EXCEPTION;
use vm_runtime::{Error, Exception, Vm, builtin_type};

builtin_type! {
    /// Its arguments are a reason, a number for some reasons, and a message.
    FAILURE: Exception = "_ssl.Failure", base(EXCEPTION), flags(SUBCLASSABLE, DICT);
}

pub fn failure(vm: &Vm, reason: &str, message: impl ToString) -> Error {
    vm.error_from(&FAILURE, (reason, 0, message.to_string()))
}

/// The `X509_V_ERR_` number.
fn verify_code(error: &CertificateError) -> i32 {
    use CertificateError::*;
    match error {
        BadSignature => 7,
        NotValidYet | NotValidYetContext { .. } => 9,
        Expired | ExpiredContext { .. } => 10,
        UnknownIssuer => 20,
        InvalidPurpose | InvalidPurposeContext { .. } => 26,
        NotValidForName | NotValidForNameContext { .. } => 62,
        _ => 1,
    }
}

pub fn translate(vm: &Vm, error: &TlsError) -> Error {
    use PeerIncompatible::*;
    let (reason, number) = match error {
        TlsError::InvalidCertificate(cause) => ("CERTIFICATE_VERIFY_FAILED", verify_code(cause)),
        TlsError::AlertReceived(alert) => ("ALERT", u8::from(*alert).into()),
        TlsError::InvalidMessage(
            InvalidMessage::InvalidContentType | InvalidMessage::UnknownProtocolVersion,
        ) => ("WRONG_VERSION_NUMBER", 0),
        TlsError::InappropriateMessage { .. } | TlsError::InappropriateHandshakeMessage { .. } => {
            ("UNEXPECTED_MESSAGE", 0)
        }
        TlsError::NoCertificatesPresented => ("PEER_DID_NOT_RETURN_A_CERTIFICATE", 0),
        TlsError::DecryptError => ("DECRYPTION_FAILED_OR_BAD_RECORD_MAC", 0),
        TlsError::InconsistentKeys(_) => ("KEY_VALUES_MISMATCH", 0),
        TlsError::PeerIncompatible(NoCipherSuitesInCommon | NoSignatureSchemesInCommon) => {
            ("NO_SHARED_CIPHER", 0)
        }
        TlsError::PeerIncompatible(NoKxGroupsInCommon) => ("NO_SUITABLE_KEY_SHARE", 0),
        TlsError::PeerIncompatible(_) => ("UNSUPPORTED_PROTOCOL", 0),
        _ => ("BAD_PACKET", 0),
    };
    vm.error_from(&FAILURE, (reason, number, error.to_string()))
}
