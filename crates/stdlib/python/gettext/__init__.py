"""Translating messages with GNU catalogs."""

import os

from ._catalogs import GNUTranslations, NullTranslations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "Catalog",
    "GNUTranslations",
    "NullTranslations",
    "bindtextdomain",
    "dgettext",
    "dngettext",
    "dnpgettext",
]
__all__ += [
    "dpgettext",
    "find",
    "gettext",
    "install",
    "ngettext",
    "npgettext",
    "pgettext",
    "textdomain",
    "translation",
]

_SYSTEM_FOLDER = "/usr/share/locale"
_domain = "messages"
_folders: dict[str, Any] = {}
_loaded: dict[Any, Any] = {}


def _variants(language: str) -> list[str]:
    """`de_AT.UTF-8@euro`, and each way of leaving parts of it out, the most exact first."""
    rest, at, modifier = language.partition("@")
    rest, dot, encoding = rest.partition(".")
    base, bar, region = rest.partition("_")
    return [
        base + b + c + a
        for a in (at + modifier, "")
        for b in (bar + region, "")
        for c in (dot + encoding, "")
    ]


def find(domain: str, localedir: Any = None, languages: Any = None, all: bool = False) -> Any:
    """The path of the best catalog or None, or a list of all that there are."""
    if languages is None:
        settings = filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")))
        languages = next(settings, "C").split(":")
    names = [*dict.fromkeys(variant for language in languages for variant in _variants(language)), "C"]
    folder = _SYSTEM_FOLDER if localedir is None else localedir
    paths = [os.path.join(folder, name, "LC_MESSAGES", f"{domain}.mo") for name in names[: names.index("C")]]
    found = [*filter(os.path.exists, paths)]
    return found if all else next(iter(found), None)


def translation(
    domain: str, localedir: Any = None, languages: Any = None, class_: Any = None, fallback: bool = False
) -> Any:
    """The best catalog, with the others as its fallbacks."""
    from copy import copy

    chain = []
    for path in find(domain, localedir, languages, all=True):
        if (key := (class_, os.path.abspath(path))) not in _loaded:
            with open(path, "rb") as file:
                _loaded[key] = (class_ or GNUTranslations)(file)
        chain.append(copy(_loaded[key]))
    if not (chain or fallback):
        raise FileNotFoundError(2, "No translation file found for domain", domain)
    for later in chain[1:]:
        chain[0].add_fallback(later)
    return chain[0] if chain else NullTranslations()


Catalog = translation


def install(domain: str, localedir: Any = None, *, names: Any = None) -> None:
    """Makes `_` a built-in that translates."""
    translation(domain, localedir, fallback=True).install(names)


def textdomain(domain: Any = None) -> str:
    """The current domain, after setting it if one is given."""
    global _domain
    _domain = _domain if domain is None else domain
    return _domain


def bindtextdomain(domain: str, localedir: Any = None) -> Any:
    """The folder of a domain's catalogs, after setting it if one is given."""
    if localedir is not None:
        _folders[domain] = localedir
    return _folders.get(domain, _SYSTEM_FOLDER)


def _lookups(method: str) -> Any:
    """The functions that call one method of a catalog: of the current domain, and of a named one."""

    def in_domain(domain: str, *args: Any) -> Any:
        return getattr(translation(domain, _folders.get(domain), fallback=True), method)(*args)

    return lambda *args: in_domain(_domain, *args), in_domain


gettext, dgettext = _lookups("gettext")
ngettext, dngettext = _lookups("ngettext")
pgettext, dpgettext = _lookups("pgettext")
npgettext, dnpgettext = _lookups("npgettext")
