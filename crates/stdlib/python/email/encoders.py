"""Functions that give a message's payload a transfer encoding."""

from binascii import b2a_qp

from .base64mime import body_encode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["encode_7or8bit", "encode_base64", "encode_noop", "encode_quopri"]


def encode_base64(msg: Any) -> None:
    """Encodes the payload as base64."""
    msg.set_payload(body_encode(msg.get_payload(decode=True)))
    msg["Content-Transfer-Encoding"] = "base64"


def encode_quopri(msg: Any) -> None:
    """Encodes the payload as quoted-printable, blanks included."""
    msg.set_payload(b2a_qp(msg.get_payload(decode=True), quotetabs=True).replace(b" ", b"=20"))
    msg["Content-Transfer-Encoding"] = "quoted-printable"


def encode_7or8bit(msg: Any) -> None:
    """Only says whether the payload is ASCII."""
    msg["Content-Transfer-Encoding"] = "7bit" if (msg.get_payload(decode=True) or b"").isascii() else "8bit"


def encode_noop(msg: Any) -> None:
    """Leaves the message as it is."""
