"""Replacing the XInclude elements in a tree with what they name."""  # noqa: N999

import copy
from urllib.parse import urljoin

from . import ElementTree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

XINCLUDE = "{http://www.w3.org/2001/XInclude}"
XINCLUDE_INCLUDE, XINCLUDE_FALLBACK, DEFAULT_MAX_INCLUSION_DEPTH = (
    f"{XINCLUDE}include",
    f"{XINCLUDE}fallback",
    6,
)


class FatalIncludeError(SyntaxError):
    """Something cannot be included."""


class LimitedRecursiveIncludeError(FatalIncludeError):
    """Inclusions nest too deeply."""


def default_loader(href: str, parse: str, encoding: str | None = None) -> Any:
    """The root element or the text of a file."""
    if parse == "xml":
        return ElementTree.parse(href).getroot()
    with open(href, encoding=encoding or "utf-8") as file:
        return file.read()


def include(
    elem: Any, loader: Any = None, base_url: Any = None, max_depth: Any = DEFAULT_MAX_INCLUSION_DEPTH
) -> None:
    """Carries out the inclusions in a tree."""
    if max_depth is not None and max_depth < 0:
        raise ValueError(f"expected non-negative depth or None for 'max_depth', got {max_depth!r}")
    _fill(
        elem.getroot() if hasattr(elem, "getroot") else elem,
        loader or default_loader,
        base_url,
        max_depth,
        (),
    )


def _fill(parent: Any, loader: Any, base: Any, most: Any, within: tuple[str, ...]) -> None:
    kept: list[Any] = []
    for child in parent:
        if child.tag == XINCLUDE_FALLBACK:
            raise FatalIncludeError(f"xi:fallback tag must be child of xi:include ({child.tag!r})")
        if child.tag != XINCLUDE_INCLUDE:
            _fill(child, loader, base, most, within)
            kept.append(child)
            continue
        url, kind = urljoin(base, child.get("href")) if base else child.get("href"), child.get("parse", "xml")
        if kind not in ("xml", "text"):
            raise FatalIncludeError(f"unknown parse type in xi:include tag ({kind!r})")
        if kind == "xml" and url in within:
            raise FatalIncludeError(f"recursive include of {url}")
        if kind == "xml" and len(within) == most:
            raise LimitedRecursiveIncludeError(f"maximum xinclude depth reached when including file {url}")
        if (
            found := loader(url, kind) if kind == "xml" else loader(url, kind, child.get("encoding"))
        ) is None:
            raise FatalIncludeError(f"cannot load {url!r} as {kind!r}")
        if kind == "xml":
            kept.append(copy.deepcopy(found))
            _fill(kept[-1], loader, url, most, (*within, url))
        if text := ("" if kind == "xml" else found) + (child.tail or ""):
            holder, slot = (kept[-1], "tail") if kept else (parent, "text")
            setattr(holder, slot, (getattr(holder, slot) or "") + text)
    parent[:] = kept
