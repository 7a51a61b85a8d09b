"""Measures of where data lie."""

import math
from collections import Counter

from ._exact import StatisticsError, Sums

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def mean(data: Any) -> Any:
    """The arithmetic mean, worked out exactly and given in the type of the data."""
    if not (sums := Sums(data)).count:
        raise StatisticsError("mean requires at least one data point")
    return sums.convert(sums.total / sums.count)


def fmean(data: Any, weights: Any = None) -> float:
    """The arithmetic mean as a float."""
    data = list(data)
    if weights is None:
        if not data:
            raise StatisticsError("fmean requires at least one data point")
        return math.fsum(data) / len(data)
    if len(weights := list(weights)) != len(data):
        raise StatisticsError("data and weights must be the same length")
    if not (whole := math.fsum(weights)):
        raise StatisticsError("sum of weights must be non-zero")
    return math.sumprod(data, weights) / whole


def geometric_mean(data: Any) -> float:
    """The nth root of the product of n numbers, as a float."""
    if not (data := list(data)):
        raise StatisticsError("Must have a non-empty dataset")
    for number in data:
        if not math.isnan(number) and number < 0:
            raise StatisticsError("No negative inputs allowed", number)
    total = math.fsum(math.log(number) for number in data if number)
    if not all(data):
        return 0.0 if math.isfinite(total) else math.nan
    return math.exp(total / len(data))


def _not_negative(number: Any) -> Any:
    if number < 0:
        raise StatisticsError("harmonic mean does not support negative values")
    return number


def harmonic_mean(data: Any, weights: Any = None) -> Any:
    """The reciprocal of the mean of the reciprocals."""
    if not (data := list(data)):
        raise StatisticsError("harmonic_mean requires at least one data point")
    if len(data) == 1 and weights is None:
        Sums(data)
        return _not_negative(data[0])
    if len(weights := [1] * len(data) if weights is None else list(weights)) != len(data):
        raise StatisticsError("Number of weights does not match data size")
    whole = Sums(map(_not_negative, weights)).total
    try:
        sums = Sums(
            weight / number if weight else 0
            for weight, number in zip(weights, map(_not_negative, data), strict=True)
        )
    except ZeroDivisionError:
        return 0
    if sums.total <= 0:
        raise StatisticsError("Weighted sum must be positive")
    return sums.convert(whole / sums.total)


def _in_order(data: Any) -> list[Any]:
    if not (ordered := sorted(data)):
        raise StatisticsError("no median for empty data")
    return ordered


def median(data: Any) -> Any:
    """The middle value, or the mean of the middle two."""
    half, is_odd = divmod(len(data := _in_order(data)), 2)
    return data[half] if is_odd else (data[half - 1] + data[half]) / 2


def median_low(data: Any) -> Any:
    """The middle value, or the lower of the middle two."""
    return (data := _in_order(data))[(len(data) - 1) // 2]


def median_high(data: Any) -> Any:
    """The middle value, or the higher of the middle two."""
    return (data := _in_order(data))[len(data) // 2]


def median_grouped(data: Any, interval: Any = 1.0) -> float:
    """The median of values that stand for the midpoints of bins, each `interval` wide."""
    middle = (data := _in_order(data))[len(data) // 2]
    try:
        width, centre = float(interval), float(middle)
    except ValueError:
        raise TypeError("Value cannot be converted to a float") from None
    below: int = data.index(middle)
    within: int = data.count(middle)
    return centre - width / 2 + width * (len(data) / 2 - below) / within


def multimode(data: Any) -> list[Any]:
    """The commonest values, in the order first seen."""
    counts = Counter(iter(data))
    most = max(counts.values(), default=0)
    return [value for value in counts if counts[value] == most]


def mode(data: Any) -> Any:
    """The first of the commonest values."""
    if not (commonest := multimode(data)):
        raise StatisticsError("no mode for empty data")
    return commonest[0]


def quantiles(data: Any, *, n: int = 4, method: str = "exclusive") -> list[Any]:
    """The points that cut the data into `n` equal parts. Inclusive data hold the population's extremes."""
    if n < 1:
        raise StatisticsError("n must be at least 1")
    if not (data := sorted(data)):
        raise StatisticsError("must have at least one data point")
    if len(data) == 1:
        return data * (n - 1)
    if method not in ("exclusive", "inclusive"):
        raise ValueError(f"Unknown method: {method!r}")
    cuts = []
    for cut in range(1, n):
        # In nths of the step from one value to the next.
        place = cut * (len(data) - 1) if method == "inclusive" else cut * (len(data) + 1) - n
        at = min(max(place // n, 0), len(data) - 2)
        beyond = place - at * n
        cuts.append((data[at] * (n - beyond) + data[at + 1] * beyond) / n)
    return cuts
