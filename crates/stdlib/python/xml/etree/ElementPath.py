"""The part of XPath that finds elements. A path becomes a list of steps, each from elements to elements."""  # noqa: N999

import re
from itertools import chain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NAME = r"(?:\{[^}]*\})?[^][/@!=()\s'\"]+"
_STEP = rf"""(?x)(?P<axis>//|/)\s*(?P<name>{_NAME})|\[\s*(?:(?P<place>-?\d+|last\(\)(?:\s*[-+]\s*\d+)?)
    |(?P<at>@)?(?P<subject>{_NAME})(?:\s*(?P<sign>!?=)\s*(?P<value>'[^']*'|"[^"]*"))?)\s*\]"""
_cache: dict[Any, list[Any]] = {}


class _Parents(dict[object, object]):
    """Each element's parent, which is worked out only if a step asks."""

    __slots__ = ("root",)
    root: Any

    def __missing__(self, element: Any) -> Any:
        if not self:
            self.update({child: parent for parent in self.root.iter() for child in parent})
        return self.setdefault(element)


def _expanded(name: str, namespaces: Any, default: Any) -> str:
    prefix, colon, local = name.partition(":")
    if name[0] == "{" or name in ("*", ".", ".."):
        return name
    if colon and prefix not in namespaces:
        raise SyntaxError(f"prefix {prefix!r} not found in prefix map")
    return f"{{{namespaces[prefix]}}}{local}" if colon else f"{{{default}}}{name}" if default else name


def _filter_for(name: str) -> Any:
    """What keeps the elements that have a name, in which the namespace or the local part may be `*`."""
    if name == "*":
        return iter
    space, _, local = name[1:].partition("}")
    if name[0] != "{" or "*" not in (space, local):
        tag = name.removeprefix("{}")
        return lambda elements: (it for it in elements if it.tag == tag)

    def fits(tag: str) -> bool:
        own_space, _, own = tag.lstrip("{").rpartition("}")
        return space in ("*", own_space) and local in ("*", own)

    return lambda elements: (it for it in elements if isinstance(it.tag, str) and fits(it.tag))


def _along(axis: str, name: str) -> Any:
    named, tag = _filter_for(name), None if "*" in name else name.removeprefix("{}")
    if axis == "//" and name in (".", ".."):
        raise SyntaxError("invalid descendant")
    if axis == "//" and tag:
        return lambda found, _: (it for top in found for it in top.iter(tag) if it is not top)
    if axis == "//":
        return lambda found, _: named(it for top in found for it in top.iter() if it is not top)
    if name == "..":
        return lambda found, parents: dict.fromkeys(parents[it] for it in found if parents[it] is not None)
    return lambda found, _: named(chain.from_iterable(found))


def _at_place(place: str) -> Any:
    index = int("".join(place[6:].split()) or 0) - 1 if place[0] == "l" else int(place) - 1
    if place[0] != "l" and index < 0:
        raise SyntaxError("XPath position >= 1 expected")
    if place[0] == "l" and place != "last()" and index > -2:
        raise SyntaxError("XPath offset from last() must be negative")

    def step(found: Any, parents: Any) -> Any:
        chosen = {}
        for element in found:
            if (key := (parent := parents[element], element.tag)) not in chosen:
                kin = [it for it in (() if parent is None else parent) if it.tag == element.tag]
                chosen[key] = kin[index : index + 1 or None]
            if element in chosen[key]:
                yield element

    return step


def _having(name: str, is_attribute: bool, sign: str | None, value: str) -> Any:
    named, wants_equal = _filter_for(name), sign == "="
    if is_attribute and not sign:
        return lambda found, _: (it for it in found if it.get(name) is not None)
    if is_attribute:
        return lambda found, _: (
            it for it in found if (own := it.get(name)) is not None and (own == value) == wants_equal
        )

    def holds(element: Any) -> bool:
        subjects = [element] if name == "." else named(element)
        return any(not sign or ("".join(it.itertext()) == value) == wants_equal for it in subjects)

    return lambda found, _: filter(holds, found)


def _steps(path: str, namespaces: Any) -> list[Any]:
    if path.startswith("/"):
        raise SyntaxError("cannot use absolute path on element")
    path, steps, at = "/" + path + "*" * path.endswith("/"), [], 0
    while at < len(path) > 1:
        if not (step := re.compile(_STEP).match(path, at)):
            raise SyntaxError("invalid predicate" if path[at] == "[" else "invalid path")
        at, name = step.end(), step["name"] or step["subject"]
        name = name and _expanded(name, namespaces, None if step["at"] else namespaces.get(""))
        if step["place"]:
            steps.append(_at_place(step["place"]))
        elif not step["axis"]:
            steps.append(_having(name, bool(step["at"]), step["sign"], (step["value"] or "")[1:-1]))
        elif (step["axis"], name) != ("/", "."):
            steps.append(_along(step["axis"], name))
    return steps


def iterfind(elem: Any, path: Any, namespaces: Any = None) -> Any:
    """The elements that a path leads to."""
    key = (path, *namespaces.items()) if namespaces else path
    if (steps := _cache.get(key)) is None:
        if len(_cache) > 100:
            _cache.clear()
        steps = _cache[key] = _steps(str(path), namespaces or {})
    found, parents = (elem,) if path else (), _Parents()
    parents.root = elem
    for step in steps:
        found = step(found, parents)
    return iter(found)


def findall(elem: Any, path: Any, namespaces: Any = None) -> list[Any]:
    """A list of them."""
    return [*iterfind(elem, path, namespaces)]


def find(elem: Any, path: Any, namespaces: Any = None) -> Any:
    """The first of them, or None."""
    return next(iterfind(elem, path, namespaces), None)


def findtext(elem: Any, path: Any, default: Any = None, namespaces: Any = None) -> Any:
    """The text of the first."""
    found = find(elem, path, namespaces)
    return default if found is None else "" if found.text is None else found.text
