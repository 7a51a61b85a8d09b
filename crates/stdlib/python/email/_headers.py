"""A message's headers: an ordered mapping with repeats, and the parameters within their values."""

import re

from . import utils
from ._text import quoted
from .errors import HeaderParseError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

tspecials = re.compile(r'[][ ()<>@,;:\\"/?=]')
_PARAMETER = re.compile(r'(?:\\"|[^;"]|"(?:\\"|[^"])*+"?)*+')


def _formatparam(param: str, value: Any = None, quote: bool = True) -> str:
    """A parameter as it stands in a header. A tuple gives a character set, a language and the text."""
    if not value:
        return param
    if isinstance(value, tuple):
        return f"{param}*={utils.encode_rfc2231(value[2], value[0], value[1])}"
    if not value.isascii():
        return f"{param}*={utils.encode_rfc2231(value, 'utf-8', '')}"
    return f"{param}={quoted(value) if quote or tspecials.search(value) else value}"


def _split_parameters(text: str) -> list[tuple[str, str]]:
    pairs, at = [], 0
    while at <= len(text) and (found := _PARAMETER.match(text, at)):
        name, equals, value = found[0].partition("=")
        pairs.append((name.strip().lower() if equals else name.strip(), value.strip()))
        at = found.end() + 1
    return pairs


def _unquoted(value: Any) -> Any:
    return (*value[:2], utils.unquote(value[2])) if isinstance(value, tuple) else utils.unquote(value)


def _bare_value(header: Any) -> str:
    return str(header).partition(";")[0].strip().lower()


class HeaderBlock:
    """The half of `Message` that deals in headers."""

    policy: Any
    _headers: list[tuple[str, Any]]
    _default_type: str

    def __len__(self) -> int:
        return len(self._headers)

    def __iter__(self) -> Any:
        return (name for name, _ in self._headers)

    def __contains__(self, name: str) -> bool:
        return self._position(name) is not None

    def __getitem__(self, name: str) -> Any:
        return self.get(name)

    def __setitem__(self, name: str, val: Any) -> None:
        limit = self.policy.header_max_count(name)
        if limit and [it.lower() for it in self].count(name.lower()) >= limit:
            raise ValueError(f"There may be at most {limit} {name} headers in a message")
        self._headers.append(self.policy.header_store_parse(name, val))

    def __delitem__(self, name: str) -> None:
        self._headers = [it for it in self._headers if it[0].lower() != name.lower()]

    def _position(self, name: str) -> int | None:
        wanted = name.lower()
        for at, header in enumerate(self._headers):
            if header[0].lower() == wanted:
                return at
        return None

    def keys(self) -> list[str]:
        """The name of each header."""
        return [name for name, _ in self._headers]

    def values(self) -> list[Any]:
        """The value of each header."""
        return [self.policy.header_fetch_parse(*header) for header in self._headers]

    def items(self) -> list[tuple[str, Any]]:
        """The name and value of each header."""
        return [(header[0], self.policy.header_fetch_parse(*header)) for header in self._headers]

    def get(self, name: str, failobj: Any = None) -> Any:
        """The value of the first header of a name."""
        at = self._position(name)
        return failobj if at is None else self.policy.header_fetch_parse(*self._headers[at])

    def get_all(self, name: str, failobj: Any = None) -> Any:
        """The values of all the headers of a name."""
        wanted = name.lower()
        return [
            self.policy.header_fetch_parse(*it) for it in self._headers if it[0].lower() == wanted
        ] or failobj

    def set_raw(self, name: str, value: Any) -> None:
        """Adds a header without asking the policy, as a parser does."""
        self._headers.append((name, value))

    def raw_items(self) -> Any:
        """The headers as they are stored, for a generator."""
        return iter(list(self._headers))

    def add_header(self, _name: str, _value: Any, **_params: Any) -> None:
        """Adds a header with parameters. An underscore in a keyword stands for a dash."""
        parameters = [_formatparam(key.replace("_", "-"), it) for key, it in _params.items()]
        self[_name] = "; ".join(parameters if _value is None else [_value, *parameters])

    def replace_header(self, _name: str, _value: Any) -> None:
        """Changes the first header of a name, where it stands."""
        if (at := self._position(_name)) is None:
            raise KeyError(_name.lower())
        self._headers[at] = self.policy.header_store_parse(self._headers[at][0], _value)

    def get_content_type(self) -> str:
        """The type, in lower case. One that is malformed counts as text/plain."""
        if (header := self.get("content-type")) is None:
            return self.get_default_type()
        return kind if (kind := _bare_value(header)).count("/") == 1 else "text/plain"

    def get_content_maintype(self) -> str:
        """The type before its slash."""
        return self.get_content_type().partition("/")[0]

    def get_content_subtype(self) -> str:
        """The type after its slash."""
        return self.get_content_type().partition("/")[2]

    def get_default_type(self) -> str:
        """The type to assume without a Content-Type."""
        return self._default_type

    def set_default_type(self, ctype: str) -> None:
        """Sets the type to assume without a Content-Type."""
        self._default_type = ctype

    def get_content_disposition(self) -> str | None:
        """The disposition without its parameters, in lower case."""
        return None if (header := self.get("content-disposition")) is None else _bare_value(header)

    def get_params(self, failobj: Any = None, header: str = "content-type", unquote: bool = True) -> Any:
        """The header's value and then its parameters, as pairs."""
        if (value := self.get(header)) is None:
            return failobj
        pairs = utils.decode_params(_split_parameters(str(value)))
        return [(name, _unquoted(it)) for name, it in pairs] if unquote else pairs

    def get_param(
        self, param: str, failobj: Any = None, header: str = "content-type", unquote: bool = True
    ) -> Any:
        """One parameter: text, or a character set, a language and text."""
        pairs = self.get_params((), header, unquote)
        return next((value for name, value in pairs if name.lower() == param.lower()), failobj)

    def _rewrite(self, header: str, pairs: Any, requote: bool, in_place: bool) -> None:
        text = "; ".join(_formatparam(name, value, requote) for name, value in pairs)
        if text == self.get(header):
            return
        if in_place:
            self.replace_header(header, text)
        else:
            del self[header]
            self[header] = text

    def set_param(
        self,
        param: str,
        value: Any,
        header: str = "Content-Type",
        requote: bool = True,
        charset: str | None = None,
        language: str = "",
        replace: bool = False,
    ) -> None:
        """Adds or changes a parameter. The header moves to the end unless `replace` is true."""
        if charset and not isinstance(value, tuple):
            value = charset, language, value
        if self.get_param(param, header=header):
            pairs = self.get_params(header=header, unquote=requote)
            pairs = [(param, value) if pair[0].lower() == param.lower() else pair for pair in pairs]
        else:
            start = self.get(header, "text/plain" if header.lower() == "content-type" else None)
            pairs = [(str(start), None), (param, value)] if start else [(param, value)]
        self._rewrite(header, pairs, requote, replace)

    def del_param(self, param: str, header: str = "content-type", requote: bool = True) -> None:
        """Removes a parameter."""
        if pairs := self.get_params(header=header, unquote=requote):
            self._rewrite(header, [it for it in pairs if it[0].lower() != param.lower()], requote, False)

    def set_type(self, type: str, header: str = "Content-Type", requote: bool = True) -> None:
        """Changes the type, and keeps its parameters."""
        if type.count("/") != 1:
            raise ValueError(f"{type!r} is not of the form maintype/subtype")
        if header.lower() == "content-type":
            del self["mime-version"]
            self["MIME-Version"] = "1.0"
        pairs = self.get_params([], header, requote)
        del self[header]
        self._rewrite(header, [(type, None), *pairs[1:]], requote, False)

    def get_filename(self, failobj: Any = None) -> Any:
        """The `filename` of the disposition, or else the `name` of the type."""
        if (name := self.get_param("filename", None, "content-disposition")) is None:
            name = self.get_param("name")
        return failobj if name is None else utils.collapse_rfc2231_value(name).strip()

    def get_boundary(self, failobj: Any = None) -> Any:
        """The boundary between the parts."""
        boundary = self.get_param("boundary")
        return failobj if boundary is None else utils.collapse_rfc2231_value(boundary).rstrip()

    def set_boundary(self, boundary: str) -> None:
        """Sets the boundary between the parts. The header keeps its place."""
        if (pairs := self.get_params(unquote=False)) is None:
            raise HeaderParseError("No Content-Type header found")
        new = "boundary", f'"{boundary}"'
        pairs = [new if pair[0].lower() == "boundary" else pair for pair in pairs]
        written = (
            _formatparam(name, _unquoted(it)) if isinstance(it, tuple) else f"{name}={it}" if it else name
            for name, it in (pairs if new in pairs else [*pairs, new])
        )
        self.replace_header("content-type", "; ".join(written))

    def get_content_charset(self, failobj: Any = None) -> Any:
        """The `charset` of the type, in lower case."""
        charset = self.get_param("charset")
        if isinstance(charset, tuple):
            try:
                charset = charset[2].encode("raw-unicode-escape").decode(charset[0] or "ascii")
            except LookupError, UnicodeError:
                charset = charset[2]
        return charset.lower() if charset is not None and charset.isascii() else failobj
