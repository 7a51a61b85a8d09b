"""Header objects: strings that also have the parts of their value as attributes."""

from types import MappingProxyType

from . import _addresses, _words, errors, utils
from . import _header_value_parser as parser  # noqa: F401
from ._addresses import Address, Group
from ._folding import ParsedValue, text_tokens
from ._parameters import read_parameters
from ._text import readable
from ._tokens import ADDRESS_ATOM, ATOM, MIME_ATOM, Token, significant, tokenize, written

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

Address.__module__ = Group.__module__ = __name__


def _restore(name: str, bases: tuple[type, ...], text: str) -> Any:
    return str.__new__(type(name, bases, {}), text)


def _kept(name: str) -> Any:
    return property(lambda self: getattr(self, f"_{name}"))


class BaseHeader(str):
    """The base of every header. The class mixed in before it supplies `parse` and `max_count`."""

    parse: Any
    name, defects = _kept("name"), _kept("defects")

    def __new__(cls, name: str, value: Any) -> Any:
        found: dict[str, Any] = {"defects": []}
        cls.parse(value, found)
        header = super().__new__(cls, readable(found.pop("decoded")))
        header.init(name, **found)
        return header

    def init(self, name: str, *, parse_tree: Any, defects: Any) -> None:
        """Takes what `parse` found."""
        self._name, self._parse_tree, self._defects = name, parse_tree, tuple(defects)

    def fold(self, *, policy: Any) -> Any:
        """The header as lines, encoded as the policy requires."""
        return self._parse_tree.fold_as(self.name, policy)

    def __reduce__(self) -> Any:
        return _restore, (type(self).__name__, type(self).__bases__, str(self)), vars(self)


class _Kind:
    """A kind of header. What `parse` finds under the names in `_fields` become attributes."""

    max_count: int | None = None
    _fields: tuple[str, ...] = ()

    def init(self, *args: Any, **kw: Any) -> None:
        """Takes what `parse` found."""
        for name in self._fields:
            setattr(self, f"_{name}", kw.pop(name))
        super().init(*args, **kw)  # type: ignore[misc]


def _record(kwds: dict[str, Any], tree: ParsedValue, **fields: Any) -> None:
    kwds.update({"parse_tree": tree, "decoded": str(tree)} | fields)
    kwds["defects"] += tree.all_defects


def _free_text(value: str) -> ParsedValue:
    defects: list[Any] = []
    return ParsedValue(text_tokens(_words.split_text(value, defects)), defects)


class UnstructuredHeader(_Kind):
    """Free text."""

    value_parser = staticmethod(_free_text)

    @classmethod
    def parse(cls, value: Any, kwds: dict[str, Any]) -> None:
        """Decodes the encoded words."""
        _record(kwds, cls.value_parser(value))


class UniqueUnstructuredHeader(UnstructuredHeader):
    """Free text that a message has only once."""

    max_count = 1


class DateHeader(_Kind):
    """A date, which can be set from a `datetime`."""

    _fields = ("datetime",)
    datetime = _kept("datetime")

    @classmethod
    def parse(cls, value: Any, kwds: dict[str, Any]) -> None:
        """Reads the date. `datetime` is None if there is none."""
        moment = None
        if not value:
            kwds["defects"].append(errors.HeaderMissingRequiredValue())
        else:
            try:
                moment = utils.parsedate_to_datetime(value) if isinstance(value, str) else value
            except ValueError, OverflowError:
                kwds["defects"].append(errors.InvalidDateDefect("Invalid date value or format"))
        _record(kwds, _free_text(utils.format_datetime(moment) if moment else value or ""), datetime=moment)


class UniqueDateHeader(DateHeader):
    """A date that a message has only once."""

    max_count = 1


class AddressHeader(_Kind):
    """Addresses and groups, which can be set from `Address` and `Group` objects."""

    _fields = ("groups",)
    groups = _kept("groups")

    @property
    def addresses(self) -> tuple[Address, ...]:
        """Every address, whether or not it is in a group."""
        return tuple(address for group in self.groups for address in group.addresses)

    @classmethod
    def parse(cls, value: Any, kwds: dict[str, Any]) -> None:
        """Reads the list."""
        groups = None
        if not isinstance(value, str):
            given = value if hasattr(value, "__iter__") else [value]
            groups = [it if hasattr(it, "addresses") else Group(None, [it]) for it in given]
            value = ", ".join(map(str, groups))
        reader = _addresses.Reader(value)
        entries = reader.entries()
        nodes = [it for _, tokens in entries for it in (Token(",", ","), _addresses.foldable(tokens))][1:]
        tree = ParsedValue(nodes, reader.defects if groups is None else [])
        groups = [group for group, _ in entries if group] if groups is None else groups
        _record(kwds, tree, groups=tuple(groups), decoded=", ".join(map(str, groups)))


class UniqueAddressHeader(AddressHeader):
    """Addresses that a message has only once."""

    max_count = 1


class SingleAddressHeader(AddressHeader):
    """One address."""

    @property
    def address(self) -> Address:
        """The address, if there is exactly one."""
        if len(self.addresses) != 1:
            raise ValueError(
                f"value of single address header {getattr(self, 'name', '')} is not a single address"
            )
        return self.addresses[0]


class UniqueSingleAddressHeader(SingleAddressHeader):
    """One address that a message has only once."""

    max_count = 1


class MIMEVersionHeader(_Kind):
    """The version of MIME. Its parts are None if it is malformed."""

    max_count, _fields = 1, ("major", "minor", "version")
    major, minor, version = map(_kept, _fields)

    @classmethod
    def parse(cls, value: Any, kwds: dict[str, Any]) -> None:
        """Reads the two numbers."""
        defects: list[Any] = []
        tokens = tokenize(value, ADDRESS_ATOM, defects)
        parts = [it.value for it in significant(tokens)]
        numbers = [int(it) if it.isdecimal() and len(it) < 100 else None for it in parts[:3:2]]
        major = minor = version = None
        if not parts:
            defects.append(errors.HeaderMissingRequiredValue("Missing MIME version number (eg: 1.0)"))
        elif None in numbers or parts[1:2] != ["."] or len(parts) != 3:
            defects.append(errors.InvalidHeaderDefect(f"Expected a MIME version but found {value!r}"))
        if parts and None not in numbers and parts[1:2] in ([], ["."]):
            major, minor = [*numbers, 0][:2]
            version = f"{major}.{minor}"
        _record(kwds, ParsedValue(tokens, defects), major=major, minor=minor, version=version)


def _parameterized(value: str, shape: list[str], kwds: dict[str, Any]) -> list[str] | None:
    """Records a value with parameters. Returns the tokens before those, if they fit `shape`."""
    defects: list[Any] = []
    tokens = tokenize(value, MIME_ATOM, defects)
    end = next((at for at, it in enumerate(tokens) if it.kind == ";"), len(tokens))
    head = significant(tokens[:end])
    if not value:
        defects.append(errors.HeaderMissingRequiredValue("Missing value"))
    elif [it.kind for it in head] != shape:
        defects.append(errors.InvalidHeaderDefect(f"Invalid value {written(tokens[:end])!r}"))
    parameters = read_parameters(tokens[end + 1 :], defects)
    params = {readable(name).lower(): readable(text) for name, text in parameters}
    _record(kwds, ParsedValue(tokens[: end if parameters else end + 1], defects, parameters), params=params)
    return [readable(it.value).lower() for it in head] if [it.kind for it in head] == shape else None


class ParameterizedMIMEHeader(_Kind):
    """A value followed by parameters."""

    max_count = 1
    _fields: tuple[str, ...] = ("params",)
    params = property(lambda self: MappingProxyType(self._params))

    @classmethod
    def parse(cls, value: Any, kwds: dict[str, Any]) -> None:
        """Reads the parameters."""
        _parameterized(value, [ATOM], kwds)


class ContentTypeHeader(ParameterizedMIMEHeader):
    """A media type. One that is malformed counts as text/plain."""

    _fields = ("params", "maintype", "subtype")
    maintype, subtype = map(_kept, _fields[1:])
    content_type = property(lambda self: f"{self.maintype}/{self.subtype}")

    @classmethod
    def parse(cls, value: Any, kwds: dict[str, Any]) -> None:
        kwds["maintype"], _, kwds["subtype"] = _parameterized(value, [ATOM, "/", ATOM], kwds) or (
            "text",
            "/",
            "plain",
        )


class ContentDispositionHeader(ParameterizedMIMEHeader):
    """Whether a part is shown inline or is an attachment."""

    _fields = ("params", "content_disposition")
    content_disposition = _kept("content_disposition")

    @classmethod
    def parse(cls, value: Any, kwds: dict[str, Any]) -> None:
        found = _parameterized(value, [ATOM], kwds)
        kwds["content_disposition"] = found[0] if found else None


class ContentTransferEncodingHeader(_Kind):
    """How a body is encoded."""

    max_count, _fields = 1, ("cte",)
    cte = _kept("cte")

    @classmethod
    def parse(cls, value: Any, kwds: dict[str, Any]) -> None:
        """Reads the name of the encoding."""
        defects: list[Any] = []
        words = significant(tokens := tokenize(value, MIME_ATOM, defects))
        if not value:
            defects.append(errors.HeaderMissingRequiredValue("Missing content transfer encoding"))
        elif [it.kind for it in words] != [ATOM]:
            defects.append(
                errors.InvalidHeaderDefect(f"Expected content transfer encoding but found {value!r}")
            )
        name = readable(words[0].value).lower() if words and words[0].kind == ATOM else "7bit"
        _record(kwds, ParsedValue(tokens, defects), cte=name)


class ReferencesHeader(_Kind):
    """Message identifiers. They are never encoded or cut, since programs match them as they stand."""

    max_count = 1

    @classmethod
    def parse(cls, value: Any, kwds: dict[str, Any]) -> None:
        """Checks the identifiers."""
        import re

        defects: list[Any] = []
        kinds = "".join(it.kind[0] for it in significant(tokenize(value, ADDRESS_ATOM, defects)))
        if not re.fullmatch(rf"(?:<[aq](?:\.[aq])*@(?:l|a(?:\.a)*)>){'*' if cls._is_list() else ''}", kinds):
            defects.append(errors.InvalidHeaderDefect(f"Invalid msg-id: {value!r}"))
        _record(kwds, ParsedValue(text_tokens(_words.split_text(value, []), ATOM), defects))

    @classmethod
    def _is_list(cls) -> bool:
        return not issubclass(cls, MessageIDHeader)


class MessageIDHeader(ReferencesHeader):
    """One message identifier."""


_KINDS: dict[str, type] = {
    **dict.fromkeys(("from", "to", "cc", "bcc", "reply-to"), UniqueAddressHeader),
    **dict.fromkeys(("resent-from", "resent-to", "resent-cc", "resent-bcc"), AddressHeader),
    **dict.fromkeys(("date", "orig-date"), UniqueDateHeader),
    **dict.fromkeys(("in-reply-to", "references"), ReferencesHeader),
    "content-disposition": ContentDispositionHeader,
    "content-transfer-encoding": ContentTransferEncodingHeader,
    "content-type": ContentTypeHeader,
    "message-id": MessageIDHeader,
    "mime-version": MIMEVersionHeader,
    "resent-date": DateHeader,
    "resent-sender": SingleAddressHeader,
    "sender": UniqueSingleAddressHeader,
    "subject": UniqueUnstructuredHeader,
}
_combined: dict[tuple[type, type], type] = {}


class HeaderRegistry:
    """Makes a header of the class that suits its name."""

    def __init__(
        self,
        base_class: type = BaseHeader,
        default_class: type = UnstructuredHeader,
        use_default_map: bool = True,
    ) -> None:
        self.base_class, self.default_class = base_class, default_class
        self.registry = dict(_KINDS) if use_default_map else {}

    def map_to_type(self, name: str, cls: type) -> None:
        """Sets the kind of the headers of a name."""
        self.registry[name.lower()] = cls

    def __getitem__(self, name: str) -> type:
        bases = self.registry.get(name.lower(), self.default_class), self.base_class
        if bases not in _combined:
            _combined[bases] = type(f"_{bases[0].__name__}", bases, {})
        return _combined[bases]

    def __call__(self, name: str, value: Any) -> Any:
        return self[name](name, value)
