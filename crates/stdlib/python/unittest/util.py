"""Short descriptions of values, for the messages of failures."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Programs raise this to see whole values.
_MAX_LENGTH = 80
# What is kept at each side of a cut, the room for the note about it, and what is kept of a difference.
_EDGE, _NOTE, _DIFFERENCE = 5, 12, 41


def strclass(cls: Any) -> str:
    """A class's full name."""
    return f"{cls.__module__}.{cls.__qualname__}"


def safe_repr(obj: Any, short: bool = False) -> str:
    """A `repr` that cannot fail."""
    try:
        text = repr(obj)
    except Exception:  # noqa: BLE001
        text = object.__repr__(obj)
    return f"{text[:_MAX_LENGTH]} [truncated]..." if short and len(text) >= _MAX_LENGTH else text


def _cut(text: str, head: int, tail: int) -> str:
    skipped = len(text) - head - tail
    return f"{text[:head]}[{skipped} chars]{text[len(text) - tail :]}" if skipped > _NOTE else text


def unequal(first: Any, second: Any, joint: str = " != ") -> str:
    """`first != second`, with long values cut down to where they differ."""
    from os.path import commonprefix

    texts = [safe_repr(first), safe_repr(second)]
    if (longest := max(map(len, texts))) > _MAX_LENGTH:
        shared = commonprefix(texts)
        room = _MAX_LENGTH - (longest - len(shared)) - _EDGE - _NOTE
        rests = [text[len(shared) :] for text in texts]
        start = _cut(shared, _EDGE, max(room, _EDGE))
        texts = [start + (rest if room > _EDGE else _cut(rest, _DIFFERENCE, _EDGE)) for rest in rests]
    return joint.join(texts)
