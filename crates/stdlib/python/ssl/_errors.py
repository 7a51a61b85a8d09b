"""The exceptions, with the reasons and messages that programs know from OpenSSL."""

from ._constants import ALERT_NAMES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_VERDICTS = {
    7: "certificate signature failure",
    9: "certificate is not yet valid",
    10: "certificate has expired",
    18: "self-signed certificate",
    20: "unable to get local issuer certificate",
    26: "unsuitable certificate purpose",
}


class SSLError(OSError):
    """TLS has failed. `reason` says how, in a word."""

    library: str | None = None
    reason: str | None = None

    def __str__(self) -> str:
        return self.strerror if isinstance(self.strerror, str) else str(self.args)


class SSLZeroReturnError(SSLError):
    """The peer has closed the connection properly."""


class SSLWantReadError(SSLError):
    """More must come from the peer first."""


class SSLWantWriteError(SSLError):
    """More must go to the peer first."""


class SSLSyscallError(SSLError):
    """Never raised, since the socket's own error is."""


class SSLEOFError(SSLError):
    """The connection ended without being closed properly."""


class SSLCertVerificationError(SSLError, ValueError):
    """The peer's certificate is refused."""

    verify_code: int
    verify_message: str


def error(reason: str, detail: str = "", kind: Any = SSLError, number: int = 1, library: str = "SSL") -> Any:
    """An exception for a reason."""
    made = kind(number, f"[{library}: {reason}] {reason.lower().replace('_', ' ')}{detail and ': '}{detail}")
    made.library, made.reason = library, reason
    return made


def translate(failure: Exception, hostname: str | None = None, is_self_signed: bool = False) -> Any:
    """The exception for what the native module raised."""
    reason, number, message = failure.args
    if reason == "ALERT":
        name = ALERT_NAMES.get(number, "UNKNOWN")
        special = {116: "TLSV13_ALERT_CERTIFICATE_REQUIRED", 120: "TLSV1_ALERT_NO_APPLICATION_PROTOCOL"}
        family = (
            "TLSV1" if number >= 110 else "TLSV1_ALERT" if number >= 48 or number == 22 else "SSLV3_ALERT"
        )
        return error(special.get(number, f"{family}_{name}"))
    if reason != "CERTIFICATE_VERIFY_FAILED":
        return error(reason, message, library="X509" if reason == "KEY_VALUES_MISMATCH" else "SSL")
    number = 18 if number == 20 and is_self_signed else number
    if number == 62:
        is_address = ":" in str(hostname) or str(hostname).replace(".", "").isdigit()
        number, what = (64, "IP address") if is_address else (62, "Hostname")
        message = f"{what} mismatch, certificate is not valid for '{hostname}'."
    made = error(reason, message := _VERDICTS.get(number, message), SSLCertVerificationError)
    made.verify_code, made.verify_message = number, message
    return made
