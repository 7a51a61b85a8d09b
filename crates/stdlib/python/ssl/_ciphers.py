"""The cipher suites, and OpenSSL's language for choosing among them."""

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

TLS13 = {
    0x1302: "TLS_AES_256_GCM_SHA384",
    0x1303: "TLS_CHACHA20_POLY1305_SHA256",
    0x1301: "TLS_AES_128_GCM_SHA256",
}
TLS12 = {
    0xC02C: "ECDHE-ECDSA-AES256-GCM-SHA384",
    0xC030: "ECDHE-RSA-AES256-GCM-SHA384",
    0xC02B: "ECDHE-ECDSA-AES128-GCM-SHA256",
    0xC02F: "ECDHE-RSA-AES128-GCM-SHA256",
    0xCCA9: "ECDHE-ECDSA-CHACHA20-POLY1305",
    0xCCA8: "ECDHE-RSA-CHACHA20-POLY1305",
}
_OF_ALL = {
    "ALL",
    "DEFAULT",
    "HIGH",
    "TLSv1.2",
    "ECDH",
    "ECDHE",
    "EECDH",
    "kECDHE",
    "kEECDH",
    "PROFILE=SYSTEM",
}


def summary(suite: int) -> tuple[str, str, int]:
    """A suite's name, its protocol, and the bits of its key."""
    name = (TLS13 | TLS12)[suite]
    return name, "TLSv1.3" if suite in TLS13 else "TLSv1.2", 128 if "128" in name else 256


def describe(suite: int) -> dict[str, Any]:
    """A suite as `get_ciphers` gives it."""
    name, protocol, bits = summary(suite)
    found = {"id": 0x3000000 | suite, "name": name, "protocol": protocol, "description": f"{name} {protocol}"}
    symmetric = f"aes-{bits}-gcm" if "AES" in name else "chacha20-poly1305"
    kea, auth = ("any", "any") if suite in TLS13 else ("ecdhe", name.split("-")[1].lower())
    found |= {"strength_bits": bits, "alg_bits": bits, "aead": True, "symmetric": symmetric, "digest": None}
    return found | {"kea": f"kx-{kea}", "auth": f"auth-{auth}"}


def _keywords(name: str) -> set[str]:
    _, signer, cipher, *_ = name.split("-")
    words = {name, cipher, *(("aECDSA", "ECDSA") if signer == "ECDSA" else ("aRSA",))}
    return _OF_ALL | words | ({"AES", "AESGCM"} if "AES" in cipher else set())


def choose(text: str) -> list[int]:
    """The suites of TLS 1.2 that a cipher list selects, in its order."""
    chosen: list[int] = []
    banned: set[int] = set()
    for rule, word in re.findall(r"([-!+]?)(@?[^:, @]+)", text):
        if re.fullmatch("@SECLEVEL=[0-2]", word):
            continue
        if word == "@STRENGTH":
            chosen.sort(key=lambda it: -summary(it)[2])
            continue
        if word[0] == "@":
            raise NotImplementedError(f"{word} is not supported")
        found = [it for it, name in TLS12.items() if _keywords(name).issuperset(word.split("+"))]
        banned.update(found if rule == "!" else ())
        if not rule:
            chosen += [it for it in found if it not in chosen and it not in banned]
        else:
            chosen = [it for it in chosen if it not in found] + [
                it for it in chosen if it in found and rule == "+"
            ]
    return chosen
