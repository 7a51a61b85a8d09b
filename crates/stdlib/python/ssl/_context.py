"""Contexts, which hold the settings and certificates that connections share."""

import _ssl
import os
import re
from functools import cache
from types import SimpleNamespace

from . import _certificates, _ciphers
from ._constants import Options, Protocol, TLSVersion, VerifyFlags, VerifyMode
from ._errors import SSLError, error, translate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_CURVES = {"prime256v1": 23, "P-256": 23, "secp384r1": 24, "P-384": 24, "X25519": 29}
# Any certificate that has been loaded can end a chain.
_ALWAYS = VerifyFlags.VERIFY_X509_TRUSTED_FIRST | VerifyFlags.VERIFY_X509_PARTIAL_CHAIN
_system_certificates = cache(_ssl.system_certificates)


def _read(path: Any) -> bytes:
    with open(os.fspath(path), "rb") as file:
        return file.read()


def _unsupported(what: str) -> Any:
    def refuse(*args: Any, **kwargs: Any) -> None:
        raise NotImplementedError(f"{what} is not supported")

    return refuse


def _fixed(value: Any, what: str) -> Any:
    """A setting that has one value."""
    return property(
        lambda _: value, lambda _, new: None if (new or None) == (value or None) else _unsupported(what)()
    )


class _Settings:
    """What a context holds, kept apart from the attributes of its subclasses."""

    def __init__(self, protocol: Protocol) -> None:
        self.protocol, self.checks_name = protocol, protocol == Protocol.PROTOCOL_TLS_CLIENT
        self.mode = VerifyMode.CERT_REQUIRED if self.checks_name else VerifyMode.CERT_NONE
        self.options = Options.OP_ALL | Options.OP_NO_COMPRESSION | Options.OP_NO_SSLv3
        self.options |= Options.OP_CIPHER_SERVER_PREFERENCE | Options.OP_ENABLE_MIDDLEBOX_COMPAT
        self.flags, self.least = _ALWAYS, TLSVersion.TLSv1_2
        self.most = self.least if protocol == Protocol.PROTOCOL_TLSv1_2 else TLSVersion.MAXIMUM_SUPPORTED
        self.suites, self.groups = list(_ciphers.TLS12), set(_CURVES.values())
        self.trusted: dict[bytes, None] = {}
        self.protocols: list[bytes] = []
        self.trusts_system = False
        self.trust: Any = None
        self.identity: Any = None
        self.sni_callback: Any = None

    def _allows(self, version: TLSVersion, switch: Options) -> bool:
        ends = {
            TLSVersion.MINIMUM_SUPPORTED: TLSVersion.TLSv1_2,
            TLSVersion.MAXIMUM_SUPPORTED: TLSVersion.TLSv1_3,
        }
        return (
            ends.get(self.least, self.least) <= version <= ends.get(self.most, self.most)
            and not self.options & switch
        )

    def for_connection(self) -> Any:
        """What the native module reads."""
        if self.mode and self.trust is None:
            self.trust = _ssl.Trust([*self.trusted, *(_system_certificates() if self.trusts_system else ())])
        newer = list(_ciphers.TLS13) * self._allows(TLSVersion.TLSv1_3, Options.OP_NO_TLSv1_3)
        return SimpleNamespace(
            suites=newer + self.suites * self._allows(TLSVersion.TLSv1_2, Options.OP_NO_TLSv1_2),
            groups=self.groups,
            trust=self.trust if self.mode else None,
            is_required=self.mode == VerifyMode.CERT_REQUIRED,
            checks_name=self.checks_name,
            identity=self.identity,
            protocols=self.protocols,
            has_preference=self.options & Options.OP_CIPHER_SERVER_PREFERENCE,
        )


def _setting(name: str, convert: Any) -> Any:
    return property(
        lambda self: getattr(self._tls, name), lambda self, it: setattr(self._tls, name, convert(self, it))
    )


def _mode(context: Any, mode: int) -> VerifyMode:
    if mode == VerifyMode.CERT_NONE and context.check_hostname:
        raise ValueError("Cannot set verify_mode to CERT_NONE when check_hostname is enabled.")
    return VerifyMode(mode)


def _checks_name(context: Any, checks: Any) -> bool:
    if checks and context.verify_mode == VerifyMode.CERT_NONE:
        context.verify_mode = VerifyMode.CERT_REQUIRED
    return bool(checks)


def _flags(context: Any, flags: int) -> VerifyFlags:
    if flags & ~int(_ALWAYS | VerifyFlags.VERIFY_X509_STRICT):
        raise NotImplementedError("revocation lists and proxy certificates are not supported")
    return VerifyFlags(flags) | _ALWAYS


def _version(context: Any, version: int) -> TLSVersion:
    if context.protocol == Protocol.PROTOCOL_TLSv1_2:
        raise ValueError("The context's protocol doesn't support modification of highest and lowest version.")
    return TLSVersion(version)


def _callback(context: Any, callback: Any) -> Any:
    if context.protocol == Protocol.PROTOCOL_TLS_CLIENT:
        raise ValueError("sni_callback cannot be set on TLS_CLIENT context")
    if callback is not None and not callable(callback):
        raise TypeError("not a callable object")
    return callback


class _SSLContext:
    """The settings. truststore, which pip uses, reaches them through `super(SSLContext, SSLContext)`."""

    verify_mode, check_hostname = _setting("mode", _mode), _setting("checks_name", _checks_name)
    minimum_version, maximum_version = _setting("least", _version), _setting("most", _version)
    verify_flags, sni_callback = _setting("flags", _flags), _setting("sni_callback", _callback)
    options = _setting("options", lambda _, options: Options(options))


class SSLContext(_SSLContext):
    """Settings for connections. With `PROTOCOL_TLS_CLIENT`, they check the server's certificate and name."""

    sslobject_class: Any
    sslsocket_class: Any
    _tls: _Settings

    protocol = property(lambda self: self._tls.protocol)
    security_level = property(lambda _: 2)
    # None tells programs that it is not available.
    post_handshake_auth = property(lambda _: None)
    hostname_checks_common_name = _fixed(False, "matching a host against the common name")
    keylog_filename, num_tickets = _fixed(None, "logging keys"), _fixed(0, "resuming sessions")
    load_dh_params, set_npn_protocols = _unsupported("DHE"), _unsupported("NPN")
    set_psk_client_callback = set_psk_server_callback = _unsupported("PSK")

    def __new__(cls, protocol: Any = None, *args: Any, **kwargs: Any) -> Any:
        if protocol is not None and protocol not in Protocol:
            raise ValueError(f"invalid or unsupported protocol version {protocol}")
        chosen = Protocol(protocol or Protocol.PROTOCOL_TLS)
        if chosen < Protocol.PROTOCOL_TLS_CLIENT:
            import warnings

            warnings.warn(f"ssl.{chosen.name} is deprecated", DeprecationWarning, stacklevel=2)
        context = super().__new__(cls)
        context._tls = _Settings(chosen)
        return context

    def __reduce__(self) -> Any:
        raise TypeError(f"cannot pickle {type(self).__name__!r} object")

    def load_cert_chain(self, certfile: Any, keyfile: Any = None, password: Any = None) -> None:
        """Sets our own certificates and key, from PEM files. A key that needs a password is refused."""
        text = _read(certfile)
        chain = _certificates.pem_blocks(text, b"CERTIFICATE")
        keys = _certificates.pem_blocks(text if keyfile is None else _read(keyfile), b"PRIVATE KEY")
        if not (chain and keys):
            raise SSLError(524297, f"[SSL] PEM lib: no {'private key' if chain else 'certificate'} was found")
        try:
            self._tls.identity = _ssl.Identity(chain, keys[0])
        except _ssl.Failure as failure:
            raise translate(failure) from None

    def load_verify_locations(self, cafile: Any = None, capath: Any = None, cadata: Any = None) -> None:
        """Trusts the certificates in a PEM file, a folder of files named by hash, or PEM text or DER."""
        if cafile is None and capath is None and cadata is None:
            raise TypeError("cafile, capath and cadata cannot be all omitted")
        found = []
        if cadata is not None and not isinstance(cadata, str):
            try:
                found = [whole for _, whole in _certificates.elements(bytes(memoryview(cadata)), True)]
            except ValueError, LookupError:
                found = []
            cadata = "" if not found or not all(map(_certificates.describe, found)) else None
        for text in (
            *([] if cadata is None else [cadata.encode()]),
            *([] if cafile is None else [_read(cafile)]),
        ):
            if not (blocks := _certificates.pem_blocks(text, b"CERTIFICATE")):
                raise error("NO_CERTIFICATE_OR_CRL_FOUND", library="X509")
            found += blocks
        for name in os.listdir(folder := os.fsdecode(capath)) if capath is not None else ():
            if re.fullmatch(r"[0-9a-f]{8}\.[0-9]+", name) and os.path.isfile(
                path := os.path.join(folder, name)
            ):
                found += _certificates.pem_blocks(_read(path), b"CERTIFICATE")
        self._tls.trusted |= dict.fromkeys(found)
        self._tls.trust = None

    def set_default_verify_paths(self) -> None:
        """Trusts the system's certificates, which are read at the first connection."""
        self._tls.trusts_system, self._tls.trust = True, None

    def load_default_certs(self, purpose: Any = None) -> None:
        """Trusts the system's certificates."""
        self.set_default_verify_paths()

    def _all_trusted(self) -> list[bytes]:
        return list(
            dict.fromkeys([*self._tls.trusted, *(_system_certificates() if self._tls.trusts_system else ())])
        )

    def get_ca_certs(self, binary_form: bool = False) -> list[Any]:
        """The trusted certificates that are authorities."""
        found = filter(_certificates.is_authority, self._all_trusted())
        return list(found) if binary_form else [_certificates.describe(it) for it in found]

    def cert_store_stats(self) -> dict[str, int]:
        """How many certificates are trusted."""
        return {"x509": len(self._all_trusted()), "crl": 0, "x509_ca": len(self.get_ca_certs(True))}

    def set_ciphers(self, cipherlist: str, /) -> None:
        """Chooses among the suites of TLS 1.2, by a list in OpenSSL's form."""
        if not (suites := _ciphers.choose(cipherlist)):
            raise SSLError("No cipher can be selected.")
        self._tls.suites = suites

    def get_ciphers(self) -> list[dict[str, Any]]:
        """The suites that are enabled."""
        return [_ciphers.describe(it) for it in (*_ciphers.TLS13, *self._tls.suites)]

    def set_ecdh_curve(self, name: Any, /) -> None:
        """Allows only one curve for agreeing on keys."""
        if os.fsdecode(name) not in _CURVES:
            raise ValueError(f"unknown elliptic curve name {name!r}")
        self._tls.groups = {_CURVES[os.fsdecode(name)]}

    def set_alpn_protocols(self, alpn_protocols: Any) -> None:
        """Sets the application's protocols, the best first."""
        names = [bytes(it, "ascii") for it in alpn_protocols]
        if not all(0 < len(it) < 256 for it in names):
            raise SSLError("ALPN protocols must be 1 to 255 in length")
        self._tls.protocols = names

    def set_servername_callback(self, server_name_callback: Any) -> None:
        """Sets `sni_callback` to a function that gets the name decoded from IDNA."""

        def decoding(stream: Any, name: str | None, context: Any) -> Any:
            return server_name_callback(stream, name and name.encode().decode("idna"), context)

        self.sni_callback = _callback(self, server_name_callback) and decoding

    def wrap_socket(
        self,
        sock: Any,
        server_side: bool = False,
        do_handshake_on_connect: bool = True,
        suppress_ragged_eofs: bool = True,
        server_hostname: Any = None,
        session: Any = None,
    ) -> Any:
        """Takes over a socket, and returns an `SSLSocket` in its place."""
        return self.sslsocket_class._around(
            sock, self, server_side, server_hostname, session, do_handshake_on_connect, suppress_ragged_eofs
        )

    def wrap_bio(
        self,
        incoming: Any,
        outgoing: Any,
        server_side: bool = False,
        server_hostname: Any = None,
        session: Any = None,
    ) -> Any:
        """An `SSLObject` that talks through two buffers."""
        return self.sslobject_class._between(incoming, outgoing, self, server_side, server_hostname, session)
