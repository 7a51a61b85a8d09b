"""Taking URLs apart, putting them together, and quoting their parts. Most functions take text or bytes."""

from ._quoting import (
    parse_qs,
    parse_qsl,
    quote,
    quote_from_bytes,
    quote_plus,
    unquote,
    unquote_plus,
    unquote_to_bytes,
    urlencode,
)
from ._results import (
    DefragResult,
    DefragResultBytes,
    ParseResult,
    ParseResultBytes,
    SplitResult,
    SplitResultBytes,
)

# Django imports the three private names.
from ._splitting import _coerce_args as _coerce_args
from ._splitting import _splitnetloc as _splitnetloc
from ._splitting import _splitparams as _splitparams
from ._splitting import scheme_chars as scheme_chars
from ._splitting import unwrap as unwrap
from ._splitting import urldefrag, urljoin, urlparse, urlsplit, urlunparse, urlunsplit
from ._splitting import uses_fragment as uses_fragment
from ._splitting import uses_netloc as uses_netloc
from ._splitting import uses_params as uses_params
from ._splitting import uses_query as uses_query
from ._splitting import uses_relative as uses_relative

__all__ = [
    "DefragResult",
    "DefragResultBytes",
    "ParseResult",
    "ParseResultBytes",
    "SplitResult",
    "SplitResultBytes",
    "parse_qs",
    "parse_qsl",
    "quote",
    "quote_from_bytes",
    "quote_plus",
    "unquote",
    "unquote_plus",
    "unquote_to_bytes",
    "urldefrag",
    "urlencode",
    "urljoin",
    "urlparse",
    "urlsplit",
    "urlunparse",
    "urlunsplit",
]


def __getattr__(name: str) -> object:
    if name.startswith(("split", "to_")):
        from ._legacy import find

        if function := find(name):
            return function
    raise AttributeError(f"module 'urllib.parse' has no attribute '{name}'")
