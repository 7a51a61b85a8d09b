"""Completing names and attributes as they are typed."""

import builtins
import inspect
import keyword
import re
import readline
import sys
import warnings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Completer"]

# What follows a keyword, where it is not a space.
_ENDINGS = dict.fromkeys(["False", "None", "True", "_", "break", "continue", "else", "pass"], "")
_ENDINGS |= {"try": ":", "finally": ":"}


def _call_opening(value: Any) -> str:
    if not callable(value):
        return ""
    try:
        return "(" if inspect.signature(value).parameters else "()"
    except ValueError, TypeError:
        return "("


class Completer:
    """Completes from a namespace, which is by default that of the main module."""

    def __init__(self, namespace: Any = None) -> None:
        if namespace and not isinstance(namespace, dict):
            raise TypeError("namespace must be a dictionary")
        self.use_main_ns = namespace is None
        self.namespace = vars(sys.modules["__main__"]) if namespace is None else namespace
        self.matches: list[str] = []

    def complete(self, text: str, state: int) -> str | None:
        """The completion numbered `state`, or None after the last. They are found when it is 0."""
        if state == 0:
            with warnings.catch_warnings(action="ignore"):
                find = self.attr_matches if "." in text else self.global_matches
                self.matches = find(text) if text.strip() else ["\t"]
        return self.matches[state] if state < len(self.matches) else None

    def global_matches(self, text: str) -> list[str]:
        """The keywords, globals and built-ins that start with the text."""
        words = [*keyword.kwlist, *keyword.softkwlist]
        found = {word: _ENDINGS.get(word, " ") for word in words if word.startswith(text)}
        for name, value in [*self.namespace.items(), *vars(builtins).items()]:
            if (
                isinstance(name, str)
                and name.startswith(text)
                and name not in found
                and name != "__builtins__"
            ):
                found[name] = _call_opening(value)
        return [name + ending for name, ending in found.items()]

    def attr_matches(self, text: str) -> list[str]:
        """The attributes that complete a dotted name. What is before the last dot is evaluated."""
        if not (found := re.match(r"(\w+(?:\.\w+)*)\.(\w*)", text)):
            return []
        path, start = found.groups()
        try:
            owner = eval(path, self.namespace)
        except Exception:  # noqa: BLE001
            return []
        names = {*dir(owner), "__class__", *dir(type(owner))} - {"__builtins__"}
        names = {name for name in names if name.startswith(start)}
        # Private names are offered only when they are asked for, or there are no others.
        for hidden in {"": ["_", "__"], "_": ["__"]}.get(start, []):
            if shown := {name for name in names if not name.startswith(hidden)}:
                names = shown
                break

        def ending(name: str) -> str:
            is_computed = isinstance(getattr(type(owner), name, None), property)
            return "" if is_computed else _call_opening(getattr(owner, name, None))

        return sorted(f"{path}.{name}{ending(name)}" for name in names)


readline.set_completer(Completer().complete)
