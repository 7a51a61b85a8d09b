"""The structure of URLs, after RFC 3986. Within this module, a part that is absent is `None`."""

from ._results import DefragResult, ParseResult, SplitResult

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _schemes(*names: str) -> list[str]:
    return ["", "http", "https", "shttp", *" ".join(names).split()]


_STREAMS = "imap mms rtsp rtsps rtspu"
uses_relative = _schemes(_STREAMS, "file ftp gopher nntp prospero sftp svn svn+ssh wais ws wss")
uses_netloc = [*uses_relative, "git", "git+ssh", "itms-services", "nfs", "rsync", "snews", "telnet"]
uses_params = _schemes(_STREAMS, "ftp hdl prospero sftp sip sips tel")
uses_query = _schemes(_STREAMS, "gopher sip sips wais")
uses_fragment = _schemes("file ftp gopher hdl news nntp prospero snews wais")
scheme_chars = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-."
_BLANKS = bytes(range(33)).decode()
_HEX = "0123456789abcdefABCDEF"


def _unchanged(result: Any) -> Any:
    return result


def _as_text(*values: Any) -> tuple[Any, Any]:
    """The values as text, after a function that gives a result the type that they had."""
    is_text = isinstance(values[0], str)
    for value in values:
        if value and isinstance(value, str) != is_text:
            raise TypeError("Cannot mix str and non-str arguments")
    if is_text:
        return _unchanged, values
    return (lambda result: result.encode("ascii")), [
        value.decode("ascii") if value else "" for value in values
    ]


def _is_ipv4(text: str) -> bool:
    numbers = text.split(".")
    return len(numbers) == 4 and all(
        len(it) < 4 and it.isdecimal() and it == str(int(it) % 256) for it in numbers
    )


def _is_ipv6(text: str) -> bool:
    address, percent, zone = text.partition("%")
    start, colon, last = address.rpartition(":")
    before, gap, after = (start + colon + "0:0" if _is_ipv4(last) else address).partition("::")
    groups = [group for half in (before, after) if half for group in half.split(":")]
    is_complete = len(groups) < 8 if gap else len(groups) == 8
    return (
        is_complete
        and bool(percent) == bool(zone)
        and "%" not in zone
        and all(0 < len(it) < 5 and not it.strip(_HEX) for it in groups)
    )


def _check_brackets(netloc: str) -> None:
    address = netloc.rpartition("@")[2]
    before, bracket, inside = address.partition("[")
    host, _, after = inside.partition("]")
    if "[" not in netloc or "]" not in netloc or (bracket and (before or after[:1] not in ":")):
        raise ValueError("Invalid IPv6 URL")
    host = host if bracket else address.partition(":")[0]
    if host.startswith(("v", "V")):
        version, _, rest = host[1:].partition(".")
        if not version or version.strip(_HEX) or not rest:
            raise ValueError("IPvFuture address is invalid")
    elif _is_ipv4(host):
        raise ValueError("An IPv4 address cannot be in brackets")
    elif not _is_ipv6(host):
        raise ValueError(f"{host!r} does not appear to be an IPv4 or IPv6 address")


def _check_lookalikes(netloc: str) -> None:
    """Refuses characters that would become delimiters when the host's name is normalized."""
    from unicodedata import normalize

    if set(normalize("NFKC", "".join(it for it in netloc if not it.isascii()))) & set("/?#@:"):
        raise ValueError(f"netloc '{netloc}' contains invalid characters under NFKC normalization")


def _without_breaks(text: str) -> str:
    return text.replace("\t", "").replace("\r", "").replace("\n", "")


def _splitnetloc(url: str, start: int = 0) -> tuple[str, str]:
    netloc = url[start:].partition("/")[0].partition("?")[0].partition("#")[0]
    return netloc, url[start + len(netloc) :]


def _splitparams(path: str) -> tuple[str, str]:
    at = path.find(";", path.rfind("/") + 1)
    return (path, "") if at < 0 else (path[:at], path[at + 1 :])


def _coerce_args(*values: Any) -> tuple[Any, ...]:
    restore, texts = _as_text(*values)
    return *texts, restore


def _split(url: str, allow_fragments: bool = True) -> list[Any]:
    url, scheme, netloc = _without_breaks(url.lstrip(_BLANKS)), None, None
    name, colon, rest = url.partition(":")
    if colon and name[:1].isalpha() and not name.strip(scheme_chars):
        scheme, url = name.lower(), rest
    if url.startswith("//"):
        netloc, url = _splitnetloc(url, 2)
        if "[" in netloc or "]" in netloc:
            _check_brackets(netloc)
        if not netloc.isascii():
            _check_lookalikes(netloc)
    url, hash_sign, fragment = url.partition("#") if allow_fragments else (url, "", "")
    path, question_mark, query = url.partition("?")
    return [scheme, netloc, path, query if question_mark else None, fragment if hash_sign else None]


def _join(scheme: str | None, netloc: str | None, path: str, query: str | None, fragment: str | None) -> str:
    if netloc is not None or path.startswith("//"):
        path = f"//{netloc or ''}{'/' * (path[:1] not in '/')}{path}"
    ending = ("" if query is None else "?" + query) + ("" if fragment is None else "#" + fragment)
    return (f"{scheme}:" if scheme else "") + path + ending


def _filled(url: str, scheme: str, allow_fragments: bool) -> tuple[str, str, str, str, str]:
    found, netloc, path, query, fragment = _split(url, allow_fragments)
    if not found:
        found = _without_breaks(scheme.strip(_BLANKS)) if scheme else ""
    return found, netloc or "", path, query or "", fragment or ""


def urlsplit(url: Any, scheme: Any = "", allow_fragments: bool = True) -> Any:
    """The scheme, netloc, path, query and fragment. `scheme` is for a URL that has none."""
    restore, (url, scheme) = _as_text(url, scheme)
    return restore(tuple.__new__(SplitResult, _filled(url, scheme, allow_fragments)))


def urlparse(url: Any, scheme: Any = "", allow_fragments: bool = True) -> Any:
    """As `urlsplit`, but the parameters of the path's last segment are a part of their own."""
    restore, (url, scheme) = _as_text(url, scheme)
    scheme, netloc, path, query, fragment = _filled(url, scheme, allow_fragments)
    path, params = _splitparams(path) if ";" in path and scheme in uses_params else (path, "")
    return restore(tuple.__new__(ParseResult, (scheme, netloc, path, params, query, fragment)))


def urlunsplit(components: Any) -> Any:
    """The inverse of `urlsplit`, less the delimiters of empty parts."""
    restore, (scheme, netloc, path, query, fragment) = _as_text(*components)
    has_netloc = netloc or (scheme and scheme in uses_netloc and (path or "/")[0] == "/")
    return restore(
        _join(scheme, netloc or "" if has_netloc else None, path or "", query or None, fragment or None)
    )


def urlunparse(components: Any) -> Any:
    """The inverse of `urlparse`, less the delimiters of empty parts."""
    restore, (scheme, netloc, path, params, query, fragment) = _as_text(*components)
    return restore(urlunsplit((scheme, netloc, f"{path};{params}" if params else path, query, fragment)))


def _resolve(base: str, path: str) -> str:
    segments = path.split("/")
    if segments[0]:
        segments[:0] = base.split("/")[:-1] if base else [""]
        segments = [it for at, it in enumerate(segments) if it or at in (0, len(segments) - 1)]
    kept: list[str] = []
    for segment in segments:
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    return "/".join(kept + [""] * (segments[-1] in (".", ".."))) or "/"


def urljoin(base: Any, url: Any, allow_fragments: bool = True) -> Any:
    """Where a link leads from the page at `base`."""
    if not base or not url:
        return base or url
    restore, (base, url) = _as_text(base, url)
    outer = _split(base, allow_fragments)
    scheme, netloc, path, query, fragment = _split(url, allow_fragments)
    if (scheme := scheme or outer[0]) != outer[0] or (scheme and scheme not in uses_relative):
        return restore(url)
    if not scheme or scheme in uses_netloc:
        if netloc:
            return restore(_join(scheme, netloc, path, query, fragment))
        netloc = outer[1]
    if path:
        return restore(_join(scheme, netloc, _resolve(outer[2], path), query, fragment))
    if query is None:
        query, fragment = outer[3], outer[4] if fragment is None else fragment
    return restore(_join(scheme, netloc, outer[2], query, fragment))


def urldefrag(url: Any) -> Any:
    """The URL without its fragment, and the fragment."""
    restore, (url,) = _as_text(url)
    if "#" not in url:
        return restore(DefragResult(url, ""))
    scheme, netloc, path, query, fragment = _split(url)
    return restore(DefragResult(_join(scheme, netloc, path, query, None), fragment or ""))


def unwrap(url: object) -> str:
    """The URL in `<URL:scheme://host/path>`, where the brackets and the label are optional."""
    text = str(url).strip()
    return (text[1:-1].strip() if text[:1] + text[-1:] == "<>" else text).removeprefix("URL:").strip()
