"""The part of XPath that finds elements."""  # noqa: N999

import re
from functools import cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NAME = r"(?:\{[^}]*\})?[^][/@!=()\s'\"]+"
_STEP = re.compile(
    rf"""(?P<axis>//|/)\s*(?P<name>{_NAME})|\[\s*(?:(?P<place>-?\d+|last\(\)(?:\s*-\s*\d+)?)
    |(?P<at>@)?(?P<subject>{_NAME})(?:\s*(?P<sign>!?=)\s*(?P<value>'[^']*'|"[^"]*"))?)\s*\]""",
    re.VERBOSE,
)
_cache: dict[str, list[Any]] = {}


def _steps(path: str) -> list[Any]:
    if path.startswith("/"):
        raise SyntaxError("cannot use absolute path on element")
    path, steps, at = "/" + path + "*" * path.endswith("/"), [], 0
    while at < len(path) > 1:
        if not (step := _STEP.match(path, at)):
            raise SyntaxError("invalid predicate" if path[at] == "[" else "invalid path")
        steps.append(step)
        at = step.end()
    return steps


def _expanded(name: str, namespaces: Any, default: Any) -> str:
    prefix, colon, local = name.partition(":")
    if name[0] == "{" or name == "*":
        return name
    if colon and prefix not in namespaces:
        raise SyntaxError(f"prefix {prefix!r} not found in prefix map")
    return f"{{{namespaces[prefix]}}}{local}" if colon else f"{{{default}}}{name}" if default else name


def _named(elements: Any, name: str) -> Any:
    if "*" not in name:
        return (it for it in elements if it.tag == name.removeprefix("{}"))
    space, _, local = name[1:].partition("}")

    def fits(tag: Any) -> bool:
        own_space, _, own = tag.lstrip("{").rpartition("}")
        return space in ("*", own_space) and local in ("*", own)

    return (it for it in elements if name == "*" or (isinstance(it.tag, str) and fits(it.tag)))


def _at_place(found: Any, place: str, parents: Any) -> Any:
    index = int("".join(place[6:].split()) or 0) - 1 if place[0] == "l" else int(place) - 1
    if index < 0 and place[0] != "l":
        raise SyntaxError("XPath position >= 1 expected")

    @cache
    def chosen(parent: Any, tag: Any) -> Any:
        return [it for it in (() if parent is None else parent) if it.tag == tag][index : index + 1 or None]

    return (it for it in found if it in chosen(parents().get(it), it.tag))


def _apply(step: Any, found: Any, namespaces: Any, parents: Any) -> Any:
    if step["place"]:
        return _at_place(found, step["place"], parents)
    name = step["name"] or step["subject"]
    if name not in (".", ".."):
        name = _expanded(name, namespaces, None if step["at"] else namespaces.get(""))
    if step["axis"] == "//":
        return _named((it for top in found for it in top.iter() if it is not top), name)
    if step["axis"] and name == "..":
        return dict.fromkeys(parents()[it] for it in found if it in parents())
    if step["axis"]:
        return found if name == "." else _named((it for parent in found for it in parent), name)

    def holds(element: Any) -> bool:
        if step["at"]:
            texts = [element.get(name)] * (name in element.attrib)
        else:
            texts = ["".join(it.itertext()) for it in ([element] if name == "." else _named(element, name))]
        return any(not step["sign"] or (it == step["value"][1:-1]) == (step["sign"] == "=") for it in texts)

    return filter(holds, found)


def select(root: Any, path: str, namespaces: Any) -> Any:
    parents = cache(lambda: {child: parent for parent in root.iter() for child in parent})
    found = [root] * bool(path)
    if (steps := _cache.get(path)) is None:
        if len(_cache) > 100:
            _cache.clear()
        steps = _cache[path] = _steps(path)
    for step in steps:
        found = _apply(step, found, namespaces, parents)
    return iter(found)
