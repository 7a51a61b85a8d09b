"""What a missing name was probably meant to be."""

import sys

from ._stack import walk_tb

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Changing a letter's case costs one; any other edit costs this.
_EDIT = 2
_MAX_CANDIDATES, _MAX_LENGTH = 750, 40


def _distance(first: str, second: str) -> int:
    costs = list(range(0, _EDIT * len(second) + 1, _EDIT))
    for old in first:
        above, costs = costs, [costs[0] + _EDIT]
        for index, new in enumerate(second):
            swap = old != new if old.lower() == new.lower() else _EDIT
            costs.append(min(above[index] + swap, above[index + 1] + _EDIT, costs[-1] + _EDIT))
    return costs[-1]


def _nearest(name: str, candidates: Any, with_private: bool) -> str | None:
    names = [it for it in candidates if isinstance(it, str) and (with_private or it[:1] != "_")]
    if len(names) > _MAX_CANDIDATES or len(name) > _MAX_LENGTH:
        return None
    costs = {it: _distance(name, it) for it in names if it != name and len(it) <= _MAX_LENGTH}
    close = [it for it, cost in costs.items() if cost <= (len(name) + len(it) + 3) * _EDIT // 6]
    return min(close, key=costs.__getitem__, default=None)


def _meant(error: Any, frame: Any) -> str | None:
    name, variables = error.name, frame.f_locals if frame else {}
    has_self = "self" in variables
    if isinstance(error, ImportError):
        wanted = error.name_from
        return _nearest(wanted, dir(sys.modules[name]), wanted[:1] == "_") if wanted else None
    if isinstance(error, AttributeError):
        return _nearest(
            name, dir(error.obj), name[:1] == "_" or (has_self and variables["self"] is error.obj)
        )
    if has_self and hasattr(variables["self"], name):
        return f"self.{name}"
    return _nearest(name, [*variables, *frame.f_globals, *frame.f_builtins], True) if frame else None


def suffix(error: Any, tb: Any) -> str:
    """What to add to the message of a NameError, an AttributeError or an ImportError."""
    frames = [frame for frame, _ in walk_tb(tb)]
    try:
        meant = _meant(error, frames[-1] if frames else None)
    except Exception:  # noqa: BLE001
        meant = None
    hint = f". Did you mean: '{meant}'?" if meant else ""
    if isinstance(error, NameError) and error.name in sys.stdlib_module_names:
        hint += f"{' Or did' if meant else '. Did'} you forget to import '{error.name}'?"
    return hint
