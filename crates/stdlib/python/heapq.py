"""Priority queues kept in lists, with the least item first or, for `_max`, the greatest."""

from _heapq import (
    heapify,
    heapify_max,
    heappop,
    heappop_max,
    heappush,
    heappush_max,
    heappushpop,
    heappushpop_max,
    heapreplace,
    heapreplace_max,
)
from itertools import islice

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

    Key = Callable[[Any], Any] | None

__all__ = [
    "heapify",
    "heapify_max",
    "heappop",
    "heappop_max",
    "heappush",
    "heappush_max",
    "heappushpop",
    "heappushpop_max",
    "heapreplace",
    "heapreplace_max",
    "merge",
    "nlargest",
    "nsmallest",
]

# CPython keeps these older names too, and programs use them.
_heapify_max, _heappop_max, _heappush_max = heapify_max, heappop_max, heappush_max
_heappushpop_max, _heapreplace_max = heappushpop_max, heapreplace_max


def merge(*iterables: Iterable[Any], key: Key = None, reverse: bool = False) -> Iterator[Any]:
    """Lazily interleave sorted inputs into one sorted stream. Ties go to the earlier input."""
    arrange, replace, pop = (
        (heapify_max, heapreplace_max, heappop_max) if reverse else (heapify, heapreplace, heappop)
    )
    fronts = [
        (item if key is None else key(item), -number if reverse else number, item, source)
        for number, source in enumerate(map(iter, iterables))
        for item in islice(source, 1)
    ]
    arrange(fronts)
    while fronts:
        _, rank, item, source = fronts[0]
        yield item
        if len(fronts) == 1:
            yield from source
            return
        for item in source:
            replace(fronts, (item if key is None else key(item), rank, item, source))
            break
        else:
            pop(fronts)


def _select(count: int, iterable: Iterable[Any], key: Key, largest: bool) -> list[Any]:
    """The start of a stable sort, holding no more than `count` items at once."""
    if count > 0 and type(iterable) is list and len(iterable) <= 64:
        return sorted(iterable, key=key, reverse=largest)[:count]
    source = iter(iterable)
    if count <= 0:
        return []
    step = -1 if largest else 1
    kept = [
        (item if key is None else key(item), place * step, item)
        for place, item in zip(range(count), source, strict=False)
    ]
    if len(kept) == count:
        (heapify if largest else heapify_max)(kept)
        replace = heapreplace if largest else heapreplace_max
        worst = kept[0][0]
        for item in source:
            rank = item if key is None else key(item)
            if worst < rank if largest else rank < worst:
                replace(kept, (rank, count * step, item))
                worst = kept[0][0]
                count += 1
    # Sorting by place and then by key alone needs no `==` between keys.
    kept.sort(key=lambda entry: entry[1] * step)
    kept.sort(key=lambda entry: entry[0], reverse=largest)
    return [entry[2] for entry in kept]


def nsmallest(n: int, iterable: Iterable[Any], key: Key = None) -> list[Any]:
    """The `n` least items, least first."""
    return _select(n, iterable, key, False)


def nlargest(n: int, iterable: Iterable[Any], key: Key = None) -> list[Any]:
    """The `n` greatest items, greatest first."""
    return _select(n, iterable, key, True)
