"""Message authentication codes, as RFC 2104 has them."""

import _hashlib
from _hashlib import compare_digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["HMAC", "compare_digest", "digest", "new"]

_INNER_PAD, _OUTER_PAD = (bytes([byte ^ pad for byte in range(256)]) for pad in (0x36, 0x5C))


class HMAC:
    """The code for the message so far. `digestmod` is a hash's name, constructor or module."""

    __slots__ = "_hashes", "block_size", "digest_size"

    def __init__(self, key: Any, msg: Any = None, digestmod: Any = "") -> None:
        if not isinstance(key, (bytes, bytearray)):
            raise TypeError(f"key: expected bytes or bytearray, but got {type(key).__name__!r}")
        if not digestmod:
            raise TypeError("Missing required argument 'digestmod'.")
        if isinstance(digestmod, str):
            inner = _hashlib.new(digestmod)
        else:
            inner = digestmod() if callable(digestmod) else digestmod.new()
        self.digest_size, self.block_size = inner.digest_size, getattr(inner, "block_size", 64)
        if len(key) > self.block_size:
            shortened = inner.copy()
            shortened.update(key)
            key = shortened.digest()
        self._hashes = inner, inner.copy()
        for state, pad in zip(self._hashes, (_INNER_PAD, _OUTER_PAD), strict=True):
            state.update(key.ljust(self.block_size, b"\0").translate(pad))
        if msg is not None:
            inner.update(msg)

    @property
    def name(self) -> str:
        return f"hmac-{self._hashes[0].name}"

    def update(self, msg: Any) -> None:
        """Adds to the message."""
        self._hashes[0].update(msg)

    def copy(self) -> HMAC:
        """A code that goes on separately from here."""
        twin = object.__new__(type(self))
        twin._hashes = self._hashes[0].copy(), self._hashes[1]
        twin.digest_size, twin.block_size = self.digest_size, self.block_size
        return twin

    def digest(self) -> bytes:
        """The code so far."""
        outer = self._hashes[1].copy()
        outer.update(self._hashes[0].digest())
        return bytes(outer.digest())

    def hexdigest(self) -> str:
        """The code so far, in hexadecimal."""
        return self.digest().hex()


def new(key: Any, msg: Any = None, digestmod: Any = "") -> HMAC:
    """A new `HMAC`."""
    return HMAC(key, msg, digestmod)


def digest(key: Any, msg: Any, digest: Any) -> bytes:
    """The code for a whole message."""
    return HMAC(bytes(memoryview(key)), msg, digest).digest()
