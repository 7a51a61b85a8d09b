"""The quoted-printable encoding of RFC 2045."""

from binascii import a2b_qp, b2a_qp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["decode", "decodestring", "encode", "encodestring"]


def encodestring(s: bytes, quotetabs: bool = False, header: bool = False) -> bytes:
    """Encodes bytes. `quotetabs` also escapes inner blanks, and `header` writes a space as `_`."""
    return b2a_qp(s, quotetabs=quotetabs, header=header)


def decodestring(s: Any, header: bool = False) -> bytes:
    """Decodes bytes."""
    return a2b_qp(s, header=header)


def encode(input: Any, output: Any, quotetabs: bool, header: bool = False) -> None:
    """Encodes one binary file into another."""
    output.write(encodestring(input.read(), quotetabs, header))


def decode(input: Any, output: Any, header: bool = False) -> None:
    """Decodes one binary file into another."""
    output.write(decodestring(input.read(), header))


if __name__ == "__main__":
    __import__("_commands").run("quopri")
