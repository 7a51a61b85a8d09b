"""TLS 1.2 and 1.3, on rustls. A setting that rustls cannot honour raises an error."""

import os
from _ssl import OPENSSL_VERSION  # noqa: F401
from collections import namedtuple
from socket import SOCK_STREAM as SOCK_STREAM
from socket import create_connection

from . import _constants
from ._certificates import DER_cert_to_PEM_cert as DER_cert_to_PEM_cert
from ._certificates import PEM_cert_to_DER_cert as PEM_cert_to_DER_cert
from ._certificates import cert_time_to_seconds as cert_time_to_seconds
from ._constants import (  # noqa: F401
    AlertDescription,
    Options,
    Purpose,
    SSLErrorNumber,
    TLSVersion,
    VerifyFlags,
    VerifyMode,
)
from ._context import SSLContext
from ._errors import (  # noqa: F401
    SSLCertVerificationError,
    SSLEOFError,
    SSLError,
    SSLSyscallError,
    SSLWantReadError,
    SSLWantWriteError,
    SSLZeroReturnError,
)
from ._streams import MemoryBIO, SSLObject, SSLSession, SSLSocket  # noqa: F401

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

OPENSSL_VERSION_INFO, OPENSSL_VERSION_NUMBER = (0, 23, 0, 0, 15), 0x0170000F
HAS_ALPN = HAS_ECDH = HAS_NEVER_CHECK_COMMON_NAME = HAS_SNI = HAS_TLSv1_2 = HAS_TLSv1_3 = True
HAS_NPN = HAS_PHA = HAS_PSK = HAS_SSLv2 = HAS_SSLv3 = HAS_TLSv1 = HAS_TLSv1_1 = False
CHANNEL_BINDING_TYPES: list[str] = []
CertificateError, socket_error, _SSLMethod = SSLCertVerificationError, OSError, _constants.Protocol
DefaultVerifyPaths = namedtuple(
    "DefaultVerifyPaths", "cafile capath openssl_cafile_env openssl_cafile openssl_capath_env openssl_capath"
)

for _class in [
    it for it in globals().values() if isinstance(it, type) and it.__module__.startswith(__name__)
]:
    _class.__module__ = __name__
for _kind in AlertDescription, Options, SSLErrorNumber, VerifyFlags, VerifyMode, _SSLMethod:
    globals().update(_kind.__members__)
SSLContext.sslobject_class, SSLContext.sslsocket_class = SSLObject, SSLSocket


def create_default_context(
    purpose: Any = Purpose.SERVER_AUTH, *, cafile: Any = None, capath: Any = None, cadata: Any = None
) -> Any:
    """A context for a client, which checks the server, or with `Purpose.CLIENT_AUTH` for a server."""
    if not isinstance(purpose, Purpose):
        raise TypeError(purpose)
    is_client = purpose == Purpose.SERVER_AUTH
    context = SSLContext(_SSLMethod.PROTOCOL_TLS_CLIENT if is_client else _SSLMethod.PROTOCOL_TLS_SERVER)
    context.verify_flags |= VerifyFlags.VERIFY_X509_STRICT
    if cafile or capath or cadata:
        context.load_verify_locations(cafile, capath, cadata)
    elif is_client:
        context.load_default_certs()
    return context


def _create_unverified_context(
    protocol: Any = None,
    *,
    cert_reqs: Any = VerifyMode.CERT_NONE,
    check_hostname: bool = False,
    purpose: Any = Purpose.SERVER_AUTH,
    certfile: Any = None,
    keyfile: Any = None,
    cafile: Any = None,
    capath: Any = None,
    cadata: Any = None,
) -> Any:
    """A context that by default trusts anyone. PEP 476 gives this name as the way to opt out."""
    usual = (
        _SSLMethod.PROTOCOL_TLS_CLIENT if purpose == Purpose.SERVER_AUTH else _SSLMethod.PROTOCOL_TLS_SERVER
    )
    context = SSLContext(usual if protocol is None else protocol)
    context.check_hostname = check_hostname
    if cert_reqs is not None:
        context.verify_mode = cert_reqs
    if certfile or keyfile:
        context.load_cert_chain(certfile, keyfile)
    if cafile or capath or cadata:
        context.load_verify_locations(cafile, capath, cadata)
    elif context.verify_mode:
        context.load_default_certs()
    return context


_create_default_https_context, _create_stdlib_context = create_default_context, _create_unverified_context


def get_server_certificate(
    addr: Any, ssl_version: Any = None, ca_certs: Any = None, timeout: Any = ...
) -> str:
    """A server's certificate as PEM. It is checked only if `ca_certs` is given."""
    mode = VerifyMode.CERT_NONE if ca_certs is None else VerifyMode.CERT_REQUIRED
    context = _create_unverified_context(ssl_version, cert_reqs=mode, cafile=ca_certs)
    with (
        create_connection(addr) if timeout is ... else create_connection(addr, timeout) as plain,
        context.wrap_socket(plain, server_hostname=addr[0]) as secure,
    ):
        return DER_cert_to_PEM_cert(secure.getpeercert(True))


def get_default_verify_paths() -> Any:
    """The variables that name the system's certificates, and where those are if they exist."""
    usual = "SSL_CERT_FILE", "/etc/ssl/certs/ca-certificates.crt", "SSL_CERT_DIR", "/etc/ssl/certs"
    file, folder = os.environ.get(*usual[:2]), os.environ.get(*usual[2:])
    return DefaultVerifyPaths(
        file if os.path.isfile(file) else None, folder if os.path.isdir(folder) else None, *usual
    )


def RAND_bytes(n: int, /) -> bytes:
    """Random bytes that are fit for keys."""
    return os.urandom(n)


def RAND_status() -> bool:
    """Always true, since randomness comes straight from the system."""
    return True
