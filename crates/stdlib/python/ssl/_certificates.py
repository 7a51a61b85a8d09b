"""Certificates as PEM text, and as the dicts that `getpeercert` gives. Nothing here decides whom to trust."""

import re
import time
from binascii import a2b_base64, b2a_base64

from ._errors import error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_HEADER, _FOOTER = "-----BEGIN CERTIFICATE-----", "-----END CERTIFICATE-----"
_BLOCK = re.compile(rb"-----BEGIN ([A-Z0-9 ]+)-----((?:[^-]|-(?!-))*+)-----END \1-----")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_NAMES = """commonName=3 surname=4 serialNumber=5 countryName=6 localityName=7 stateOrProvinceName=8
streetAddress=9 organizationName=10 organizationalUnitName=11 title=12 description=13 businessCategory=15
postalCode=17 givenName=42 organizationIdentifier=97"""
_ATTRIBUTES = {f"2.5.4.{number}": name for name, number in (it.split("=") for it in _NAMES.split())}
_ATTRIBUTES |= {"1.2.840.113549.1.9.1": "emailAddress", "0.9.2342.19200300.100.1.25": "domainComponent"}
_ATTRIBUTES["0.9.2342.19200300.100.1.1"] = "userId"
_AUTHORITY_URLS = {"1.3.6.1.5.5.7.48.1": "OCSP", "1.3.6.1.5.5.7.48.2": "caIssuers"}
_URI = 0x86


def DER_cert_to_PEM_cert(der_cert_bytes: bytes) -> str:
    """A certificate as text."""
    lines = (b2a_base64(der_cert_bytes[at : at + 48]).decode() for at in range(0, len(der_cert_bytes), 48))
    return f"{_HEADER}\n{''.join(lines)}{_FOOTER}\n"


def PEM_cert_to_DER_cert(pem_cert_string: str) -> bytes:
    """A certificate as bytes."""
    if not pem_cert_string.startswith(_HEADER):
        raise ValueError(f"Invalid PEM encoding; must start with {_HEADER}")
    if not pem_cert_string.strip().endswith(_FOOTER):
        raise ValueError(f"Invalid PEM encoding; must end with {_FOOTER}")
    return a2b_base64(pem_cert_string.strip()[len(_HEADER) : -len(_FOOTER)])


def pem_blocks(text: bytes, ending: bytes) -> list[bytes]:
    """The contents of the blocks whose label has an ending."""
    blocks = [(label, body) for label, body in _BLOCK.findall(text) if label.endswith(ending)]
    if any(b"ENCRYPTED" in label or b"DEK-Info:" in body for label, body in blocks):
        raise error("UNSUPPORTED_ENCRYPTION", "the key must be stored without a password", library="PEM")
    try:
        return [a2b_base64(body) for _, body in blocks]
    except ValueError:
        raise error("BAD_BASE64_DECODE", library="PEM") from None


def cert_time_to_seconds(cert_time: str) -> int:
    """The timestamp of a date such as `Jan  5 09:34:43 2018 GMT`."""
    from calendar import timegm

    if cert_time[:3].title() not in _MONTHS:
        raise ValueError(f'time data {cert_time!r} does not match format "%b %d %H:%M:%S %Y GMT"')
    fields = time.strptime(cert_time[3:], " %d %H:%M:%S %Y GMT")
    return timegm((fields[0], _MONTHS.index(cert_time[:3].title()) + 1, *fields[2:6]))


def elements(data: bytes, keeps_heads: bool = False) -> list[tuple[int, bytes]]:
    """The tag and contents of each DER element in some bytes."""
    found, at = [], 0
    while at < len(data):
        size, start = data[at + 1], at + 2
        if size > 0x7F:
            start += size & 0x7F
            size = int.from_bytes(data[at + 2 : start])
        if start + size > len(data):
            raise ValueError("an element runs past the end")
        found.append((data[at], data[at if keeps_heads else start : start + size]))
        at = start + size
    return found


def _contents(data: bytes) -> list[bytes]:
    return [contents for _, contents in elements(data)]


def _identifier(data: bytes) -> str:
    arcs = [0]
    for byte in data[:100]:
        arcs[-1] = arcs[-1] << 7 | byte & 0x7F
        arcs += [0] * (byte < 0x80)
    first = min(arcs[0] // 40, 2)
    return ".".join(map(str, [first, arcs[0] - 40 * first, *arcs[1:-1]]))


def _name(data: bytes) -> Any:
    def attribute(pair: bytes) -> tuple[str, str]:
        (_, kind), (tag, text) = elements(pair)
        codec = {0x14: "latin-1", 0x1C: "utf-32-be", 0x1E: "utf-16-be"}.get(tag, "utf-8")
        return _ATTRIBUTES.get(_identifier(kind), _identifier(kind)), text.decode(codec)

    return tuple(tuple(map(attribute, _contents(group))) for group in _contents(data))


def _date(tag: int, data: bytes) -> str:
    text = data.decode()
    text = text if tag == 0x18 else ("19" if text >= "50" else "20") + text
    clock = f"{text[8:10]}:{text[10:12]}:{text[12:14]}"
    return f"{_MONTHS[int(text[4:6]) - 1]} {int(text[6:8]):2} {clock} {text[:4]} GMT"


def _other_name(tag: int, data: bytes) -> tuple[str, Any]:
    match tag:
        case 0x87 if len(data) == 16:
            return "IP Address", ":".join(f"{int.from_bytes(data[at : at + 2]):X}" for at in range(0, 16, 2))
        case 0x87:
            return "IP Address", ".".join(map(str, data)) if len(data) == 4 else "<invalid>"
        case 0x81 | 0x82 | 0x86:
            return {0x81: "email", 0x82: "DNS", _URI: "URI"}[tag], data.decode("latin-1")
        case 0xA4:
            return "DirName", _name(_contents(data)[0])
        case 0x88:
            return "Registered ID", _identifier(data)
    return "othername", "<unsupported>"


def _fields(certificate: bytes) -> tuple[int, list[bytes], dict[str, bytes]]:
    """The version, the fields from the serial number on, and the extensions."""
    found = elements(_contents(_contents(certificate)[0])[0])
    version = int.from_bytes(_contents(found.pop(0)[1])[0]) + 1 if found[0][0] == 0xA0 else 1
    listed = [_contents(it) for tag, data in found if tag == 0xA3 for it in _contents(_contents(data)[0])]
    return version, [data for _, data in found], {_identifier(it[0]): _contents(it[-1])[0] for it in listed}


def _described(certificate: bytes) -> dict[str, Any]:
    version, (serial, _, issuer, validity, subject, *_), extensions = _fields(certificate)
    found: dict[str, Any] = {"subject": _name(subject), "issuer": _name(issuer), "version": version}
    found["serialNumber"] = (serial.lstrip(b"\0") or b"\0").hex().upper()
    found["notBefore"], found["notAfter"] = (_date(*it) for it in elements(validity))
    lists: dict[str, list[Any]] = {
        "subjectAltName": [_other_name(*it) for it in elements(extensions.get("2.5.29.17", b""))]
    }
    for (_, method), (tag, url) in map(elements, _contents(extensions.get("1.3.6.1.5.5.7.1.1", b""))):
        if tag == _URI and _identifier(method) in _AUTHORITY_URLS:
            lists.setdefault(_AUTHORITY_URLS[_identifier(method)], []).append(url.decode("latin-1"))
    places = elements(extensions.get("2.5.29.31", b""))
    for _ in range(3):
        places = [inner for tag, data in places if tag in (0x30, 0xA0) for inner in elements(data)]
    lists["crlDistributionPoints"] = [url.decode("latin-1") for tag, url in places if tag == _URI]
    return found | {key: tuple(items) for key, items in lists.items() if items}


def describe(certificate: bytes) -> dict[str, Any]:
    """What a certificate says."""
    try:
        return _described(certificate)
    except (ValueError, LookupError) as cause:
        raise error("BAD_OBJECT_HEADER", library="ASN1") from cause


def is_self_signed(certificate: bytes) -> bool:
    """Whether a certificate names itself as its issuer."""
    try:
        fields = _fields(certificate)[1]
        return fields[2] == fields[4]
    except ValueError, LookupError:
        return False


def is_authority(certificate: bytes) -> bool:
    """Whether a certificate may sign others."""
    try:
        version, _, extensions = _fields(certificate)
    except ValueError, LookupError:
        return False
    return version == 1 or extensions.get("2.5.29.19", b"").startswith(b"\x01\x01\xff")
