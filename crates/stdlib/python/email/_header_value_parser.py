"""The readers that packages call by these names. Each gives an address, and the text after it."""

from types import SimpleNamespace

from ._addresses import Address, Reader
from ._tokens import written
from .errors import HeaderParseError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _result(reader: Reader, found: Address) -> tuple[Any, str]:
    reader.peek()
    fields = {"display_name": found.display_name or None, "domain": found.domain or None}
    fields |= {"local_part": found.username, "addr_spec": found.addr_spec, "all_defects": reader.defects}
    return SimpleNamespace(**fields), written(reader.tokens[reader.at :])


def get_mailbox(value: str) -> tuple[Any, str]:
    """An address, perhaps after a name."""
    return _result(reader := Reader(value), reader.mailbox())


def get_addr_spec(value: str) -> tuple[Any, str]:
    """A bare address."""
    return _result(reader := Reader(value), Address("", *reader.addr_spec()))


def get_angle_addr(value: str) -> tuple[Any, str]:
    """An address in angle brackets."""
    if not (reader := Reader(value)).accept("<"):
        raise HeaderParseError(f"expected angle-addr but found {value!r}")
    return _result(reader, Address("", *reader.angled()))
