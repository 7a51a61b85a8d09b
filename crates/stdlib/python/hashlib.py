"""Hashes: MD5, SHA-1, SHA-2, SHA-3, SHAKE and BLAKE2."""

import _hashlib
from _hashlib import (
    md5,
    pbkdf2_hmac,
    sha1,
    sha3_224,
    sha3_256,
    sha3_384,
    sha3_512,
    sha224,
    sha256,
    sha384,
    sha512,
    shake_128,
    shake_256,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "algorithms_available", "algorithms_guaranteed", "blake2b", "blake2s", "file_digest", "md5", "new",
    "pbkdf2_hmac", "scrypt", "sha1", "sha3_224", "sha3_256", "sha3_384", "sha3_512", "sha224", "sha256",
    "sha384", "sha512", "shake_128", "shake_256",
]  # fmt: skip

algorithms_available = set(_hashlib.NAMES)
algorithms_guaranteed = algorithms_available - {"sha512_224", "sha512_256"}


class _Blake2:
    MAX_DIGEST_SIZE: int

    def __init__(
        self,
        data: Any = b"",
        *,
        digest_size: int | None = None,
        key: Any = b"",
        salt: Any = b"",
        person: Any = b"",
        fanout: int = 1,
        depth: int = 1,
        leaf_size: int = 0,
        node_offset: int = 0,
        node_depth: int = 0,
        inner_size: int = 0,
        last_node: bool = False,
        usedforsecurity: bool = True,
    ) -> None:
        shape = fanout, depth, leaf_size, node_offset, node_depth, inner_size
        if min(shape) < 0:
            raise ValueError("a parameter of the tree is out of range")
        tree = b"".join([number.to_bytes(8, "little") for number in shape])
        size = self.MAX_DIGEST_SIZE if digest_size is None else digest_size
        self._hash = _hashlib.blake2(self.MAX_DIGEST_SIZE == 64, size, key, salt, person, tree, last_node)
        self._hash.update(data)

    name = property(lambda self: self._hash.name)
    digest_size = property(lambda self: self._hash.digest_size)
    block_size = property(lambda self: self._hash.block_size)

    def update(self, data: Any, /) -> None:
        self._hash.update(data)

    def digest(self) -> Any:
        return self._hash.digest()

    def hexdigest(self) -> Any:
        return self._hash.hexdigest()

    def copy(self) -> Any:
        twin = object.__new__(type(self))
        twin._hash = self._hash.copy()
        return twin


class blake2b(_Blake2):
    """BLAKE2b, with a digest of up to 64 bytes."""

    MAX_DIGEST_SIZE = MAX_KEY_SIZE = 64
    SALT_SIZE = PERSON_SIZE = 16


class blake2s(_Blake2):
    """BLAKE2s, with a digest of up to 32 bytes."""

    MAX_DIGEST_SIZE = MAX_KEY_SIZE = 32
    SALT_SIZE = PERSON_SIZE = 8


def new(name: str, *args: Any, **kwargs: Any) -> Any:
    """A new hash by the name of its algorithm."""
    if name in ("blake2b", "blake2s"):
        return globals()[name](*args, **kwargs)
    return _hashlib.new(name, *args, **kwargs)


def scrypt(password: Any, *, salt: Any, n: int, r: int, p: int, maxmem: int = 0, dklen: int = 64) -> Any:
    """A key derived as RFC 7914 says. That takes `128 * r * n` bytes, by default 32 MiB at most."""
    n, r, p, maxmem = (range(it).stop for it in (n, r, p, maxmem))
    if n < 2 or n & n - 1:
        raise ValueError("n must be a power of 2.")
    if not 0 <= maxmem < 1 << 31:
        raise ValueError(f"maxmem must be positive and smaller than {(1 << 31) - 1}")
    if min(r, p) < 1 or n.bit_length() > 16 * r:
        raise ValueError("Invalid parameter combination for n, r, p, maxmem.")
    if 128 * r * (n + p + 2) > (maxmem or 32 << 20):
        raise ValueError("memory limit exceeded")
    start = pbkdf2_hmac("sha256", password, salt, 1, 128 * r * p)
    mixed = [_hashlib.scrypt_mix(start[at : at + 128 * r], n) for at in range(0, len(start), 128 * r)]
    return pbkdf2_hmac("sha256", password, b"".join(mixed), 1, dklen)


def file_digest(fileobj: Any, digest: Any, /) -> Any:
    """The hash of a binary file. `digest` is an algorithm's name, or makes a new hash."""
    made = new(digest) if isinstance(digest, str) else digest()
    if hasattr(fileobj, "getbuffer"):
        made.update(fileobj.getbuffer())
        return made
    if not (hasattr(fileobj, "readinto") and hasattr(fileobj, "readable") and fileobj.readable()):
        raise ValueError(f"'{fileobj!r}' is not a file-like object in binary reading mode.")
    room = memoryview(bytearray(1 << 16))
    while count := fileobj.readinto(room):
        made.update(room[:count])
    if count is None:
        raise BlockingIOError("I/O operation would block.")
    return made
