"""How two collections differ. Each function gives a headline and details, or None if they do not."""

from .util import safe_repr, unequal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _compare_lines(first: list[str], second: list[str], joint: str) -> str:
    from difflib import ndiff

    return "\n" + joint.join(ndiff(first, second))


def _compare_layouts(first: Any, second: Any) -> str:
    from pprint import pformat

    return _compare_lines(pformat(first).splitlines(), pformat(second).splitlines(), "\n")


def of_dicts(first: Any, second: Any) -> Any:
    return (unequal(first, second), _compare_layouts(first, second)) if first != second else None


def of_texts(first: str, second: str, longest: int) -> Any:
    if first == second:
        return None
    if max(len(first), len(second)) > longest:
        return unequal(first, second), ""
    # Where a last line has no end, both get one, so that the lines of the comparison stay apart.
    ending = "\n" * any(text[-1:] not in "\n" for text in (first, second))
    lines = [(text and text + ending).splitlines(True) for text in (first, second)]
    return unequal(first, second), _compare_lines(lines[0], lines[1], "")


def _first_difference(pair: dict[str, Any], kind: str) -> str:
    for index in range(min(map(len, pair.values()))):
        items = []
        for which, sequence in pair.items():
            try:
                items.append(sequence[index])
            except TypeError, IndexError, NotImplementedError:
                return f"\nUnable to index element {index} of {which} {kind}\n"
        if items[0] != items[1]:
            return f"\nFirst differing element {index}:\n" + unequal(items[0], items[1], joint="\n") + "\n"
    return ""


def of_sequences(first: Any, second: Any, required: Any) -> Any:
    pair, kind = {"first": first, "second": second}, required.__name__ if required else "sequence"
    for which, sequence in pair.items():
        if required and not isinstance(sequence, required):
            return f"{which.title()} sequence is not a {kind}: {safe_repr(sequence)}", ""
    for which, sequence in pair.items():
        try:
            len(sequence)
        except TypeError, NotImplementedError:
            return f"{which.title()} {kind} has no length.    Non-sequence?", _compare_layouts(first, second)
    if first == second:
        return None
    text, extra = _first_difference(pair, kind), len(first) - len(second)
    if not (text or extra or required) and type(first) is not type(second):
        return None
    if extra:
        which, index = "first" if extra > 0 else "second", min(len(first), len(second))
        text += f"\n{which.title()} {kind} contains {abs(extra)} additional elements.\n"
        try:
            text += f"First extra element {index}:\n{safe_repr(pair[which][index])}\n"
        except TypeError, IndexError, NotImplementedError:
            text += f"Unable to index element {index} of {which} {kind}\n"
    return f"{kind.capitalize()}s differ: {unequal(first, second)}\n{text}", _compare_layouts(first, second)


def of_sets(first: Any, second: Any) -> Any:
    lines = []
    for which, other, one, another in ("first", "second", first, second), ("second", "first", second, first):
        try:
            only = one.difference(another)
        except TypeError as error:
            return f"invalid type when attempting set difference: {error}", ""
        except AttributeError as error:
            return f"{which} argument does not support set difference: {error}", ""
        lines += [f"Items in the {which} set but not the {other}:", *map(repr, only)] if only else []
    return ("\n".join(lines), "") if lines else None


def of_counts(first: Any, second: Any) -> Any:
    sides = list(first), list(second)
    places: dict[Any, int] = {}
    rows: list[Any] = []
    try:
        hash((*sides[0], *sides[1]))
        is_hashable = True
    except TypeError:
        is_hashable = False
    for side, items in enumerate(sides):
        for item in items:
            if is_hashable:
                place = places.setdefault(item, len(rows))
            else:
                place = next((at for at, row in enumerate(rows) if row[2] == item), len(rows))
            rows += [[0, 0, item]] * (place == len(rows))
            rows[place][side] += 1
    lines = [f"First has {one}, Second has {other}:  {item!r}" for one, other, item in rows if one != other]
    return ("Element counts were not equal:\n", "\n".join(lines)) if lines else None
