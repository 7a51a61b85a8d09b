"""Scanners, which read one value for a decoder."""

import re
from functools import partial

from .decoder import JSONDecoder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["make_scanner"]

NUMBER_RE = re.compile(r"(-?(?:0|[1-9]\d*))(\.\d+)?([eE][-+]?\d+)?", re.ASCII)


def make_scanner(context: Any) -> Any:
    """The quick scanner, which uses a decoder's hooks but not its parsers of strings, arrays and objects."""
    return partial(JSONDecoder.scan_once, context)


c_make_scanner = make_scanner


def py_make_scanner(context: Any) -> Any:
    """A scanner that calls a decoder's `parse_string`, `parse_array` and `parse_object`."""

    def scan_once(string: str, idx: int) -> Any:
        match string[idx : idx + 1]:
            case '"':
                return context.parse_string(string, idx + 1, context.strict)
            case "[":
                return context.parse_array((string, idx + 1), scan_once)
            case "{":
                hooks = context.object_hook, context.object_pairs_hook
                return context.parse_object((string, idx + 1), context.strict, scan_once, *hooks, {})
        return JSONDecoder.scan_once(context, string, idx)

    return scan_once
