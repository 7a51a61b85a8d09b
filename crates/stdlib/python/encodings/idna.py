"""International domain names, as in RFC 3490."""

from . import _contents

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

ace_prefix, sace_prefix = b"xn--", "xn--"
globals().update(_contents("idna"))


def nameprep(label: str) -> Any:
    """A label in the form in which labels are compared."""
    return __import__("codecs._domains", fromlist=["prepare"]).prepare(label)


def ToASCII(label: str) -> bytes:
    """A label as it is looked up."""
    if not label:
        raise UnicodeEncodeError("idna", label, 0, 1, "label empty")
    return label.encode("idna")


def ToUnicode(label: Any) -> Any:
    """A label as it is shown."""
    return (ToASCII(label) if isinstance(label, str) else label).decode("idna")
