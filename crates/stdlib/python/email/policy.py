"""Policies, which say how messages are parsed and written."""

from ._policybase import Compat32, Policy, compat32, split_source, validate_header_name
from ._text import LINE_END, has_raw_bytes
from .contentmanager import raw_data_manager
from .headerregistry import HeaderRegistry
from .message import EmailMessage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["HTTP", "SMTP", "Compat32", "EmailPolicy", "Policy", "compat32", "default", "strict"]


class EmailPolicy(Policy):
    """Follows the current RFCs. Headers are objects that `header_factory` makes."""

    content_manager = raw_data_manager
    header_factory: Any = HeaderRegistry()
    message_factory = EmailMessage
    refold_source = "long"
    utf8 = False

    def __init__(self, **kw: Any) -> None:
        # Each has a registry of its own, so that changing one policy's leaves the others alone.
        super().__init__(**{"header_factory": HeaderRegistry()} | kw)

    def header_max_count(self, name: str) -> Any:
        """The `max_count` of the header's class."""
        return self.header_factory[name].max_count

    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, Any]:
        """The name, and the value as it stood."""
        return split_source(sourcelines)

    def header_store_parse(self, name: str, value: Any) -> tuple[str, Any]:
        """The name and a header object. A value of several lines is refused."""
        validate_header_name(name)
        if hasattr(value, "name") and value.name.lower() == name.lower():
            return name, value
        if isinstance(value, str) and len(value.splitlines()) > 1:
            raise ValueError("Header values may not contain linefeed or carriage return characters")
        return name, self.header_factory(name, value)

    def header_fetch_parse(self, name: str, value: Any) -> Any:
        """A header object."""
        return value if hasattr(value, "name") else self.header_factory(name, LINE_END.sub("", value))

    def _lines(self, name: str, value: Any, keeps_bytes: bool) -> Any:
        if not hasattr(value, "name"):
            lines, width = LINE_END.split(value), self.max_line_length
            is_long = width and max(len(name) + 2 + len(lines[0]), *map(len, lines)) > width
            if has_raw_bytes(value):
                must_encode = not keeps_bytes
            else:
                must_encode = not (self.utf8 or value.isascii())
            if not (must_encode or self.refold_source == "all" or (self.refold_source == "long" and is_long)):
                return f"{name}: {self.linesep.join(lines)}{self.linesep}"
            value = self.header_factory(name, "".join(lines))
        return value.fold(policy=self)

    def fold(self, name: str, value: Any) -> Any:
        """Lines of text. A parsed header keeps its own unless `refold_source` says otherwise."""
        return self._lines(name, value, False)

    def fold_binary(self, name: str, value: Any) -> Any:
        """Lines of bytes. Undecoded bytes are kept unless `cte_type` is 7bit."""
        text = self._lines(name, value, self.cte_type != "7bit")
        return text.encode("utf-8" if self.utf8 else "ascii", "surrogateescape")


default = EmailPolicy()
# Adding `default` to another policy must not replace that one's registry.
del vars(default)["header_factory"]
strict = default.clone(raise_on_defect=True)
SMTP = default.clone(linesep="\r\n")
SMTPUTF8 = SMTP.clone(utf8=True)
HTTP = SMTP.clone(max_line_length=None)
