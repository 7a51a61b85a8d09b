"""The enumerations, with OpenSSL's numbers."""

from enum import Enum, IntEnum, IntFlag

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Protocol(IntEnum):
    """Which side a context is for."""

    PROTOCOL_TLS = PROTOCOL_SSLv23 = 2
    PROTOCOL_TLSv1_2 = 5
    PROTOCOL_TLS_CLIENT, PROTOCOL_TLS_SERVER = 16, 17


Protocol.__name__ = Protocol.__qualname__ = "_SSLMethod"


class TLSVersion(IntEnum):
    """A version of the protocol."""

    MINIMUM_SUPPORTED, MAXIMUM_SUPPORTED = -2, -1
    SSLv3, TLSv1, TLSv1_1, TLSv1_2, TLSv1_3 = range(0x300, 0x305)


class VerifyMode(IntEnum):
    """Whether the peer must have a trusted certificate."""

    CERT_NONE, CERT_OPTIONAL, CERT_REQUIRED = range(3)


class VerifyFlags(IntFlag):
    """Further checks of a certificate."""

    VERIFY_DEFAULT, VERIFY_CRL_CHECK_LEAF, VERIFY_CRL_CHECK_CHAIN = 0, 4, 12
    VERIFY_X509_STRICT, VERIFY_ALLOW_PROXY_CERTS = 32, 64
    VERIFY_X509_TRUSTED_FIRST, VERIFY_X509_PARTIAL_CHAIN = 1 << 15, 1 << 19


class Options(IntFlag):
    """Switches of a context. Most turn off something that rustls never does."""

    OP_ALL = 0x80000050
    OP_NO_SSLv2 = OP_SINGLE_DH_USE = OP_SINGLE_ECDH_USE = 0
    OP_LEGACY_SERVER_CONNECT, OP_IGNORE_UNEXPECTED_EOF = 1 << 2, 1 << 7
    OP_NO_TICKET, OP_NO_COMPRESSION = 1 << 14, 1 << 17
    OP_ENABLE_MIDDLEBOX_COMPAT, OP_CIPHER_SERVER_PREFERENCE = 1 << 20, 1 << 22
    OP_NO_SSLv3, OP_NO_TLSv1, OP_NO_TLSv1_2 = 1 << 25, 1 << 26, 1 << 27
    OP_NO_TLSv1_1, OP_NO_TLSv1_3, OP_NO_RENEGOTIATION = 1 << 28, 1 << 29, 1 << 30


class SSLErrorNumber(IntEnum):
    """The `errno` of an `SSLError`."""

    SSL_ERROR_SSL, SSL_ERROR_WANT_READ, SSL_ERROR_WANT_WRITE, SSL_ERROR_WANT_X509_LOOKUP = range(1, 5)
    SSL_ERROR_SYSCALL, SSL_ERROR_ZERO_RETURN, SSL_ERROR_WANT_CONNECT, SSL_ERROR_EOF = range(5, 9)
    SSL_ERROR_INVALID_ERROR_CODE = 10


class Purpose(Enum):
    """Whom a context's certificates are to identify."""

    SERVER_AUTH, CLIENT_AUTH = "1.3.6.1.5.5.7.3.1", "1.3.6.1.5.5.7.3.2"

    oid = property(lambda self: self.value)


_ALERTS = """CLOSE_NOTIFY=0 UNEXPECTED_MESSAGE=10 BAD_RECORD_MAC=20 RECORD_OVERFLOW=22
DECOMPRESSION_FAILURE=30 HANDSHAKE_FAILURE=40 BAD_CERTIFICATE=42 UNSUPPORTED_CERTIFICATE=43
CERTIFICATE_REVOKED=44 CERTIFICATE_EXPIRED=45 CERTIFICATE_UNKNOWN=46 ILLEGAL_PARAMETER=47 UNKNOWN_CA=48
ACCESS_DENIED=49 DECODE_ERROR=50 DECRYPT_ERROR=51 PROTOCOL_VERSION=70 INSUFFICIENT_SECURITY=71
INTERNAL_ERROR=80 USER_CANCELLED=90 NO_RENEGOTIATION=100 UNSUPPORTED_EXTENSION=110
CERTIFICATE_UNOBTAINABLE=111 UNRECOGNIZED_NAME=112 BAD_CERTIFICATE_STATUS_RESPONSE=113
BAD_CERTIFICATE_HASH_VALUE=114 UNKNOWN_PSK_IDENTITY=115"""
ALERT_NAMES = {int(number): name for name, number in (it.split("=") for it in _ALERTS.split())}
_make: Any = IntEnum
AlertDescription = _make(
    "AlertDescription", {f"ALERT_DESCRIPTION_{it}": at for at, it in ALERT_NAMES.items()}
)
