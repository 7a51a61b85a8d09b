"""How data vary, alone and together."""

import math
from collections import namedtuple

from ._exact import StatisticsError, Sums

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LinearRegression = namedtuple("LinearRegression", "slope intercept", module="statistics")


def _variance(name: str, data: Any, centre: Any, is_sample: bool) -> tuple[Sums, Any]:
    sums = Sums(data, True) if centre is None else Sums((gap := number - centre) * gap for number in data)
    if sums.count <= is_sample:
        raise StatisticsError(
            f"{name} requires at least {'two data points' if is_sample else 'one data point'}"
        )
    scatter = sums.squares - sums.total**2 / sums.count if centre is None and sums.is_finite else sums.total
    return sums, scatter / (sums.count - is_sample)


def _deviation(sums: Sums, spread: Any) -> Any:
    if not sums.is_finite:
        raise ValueError("inf or nan encountered in data")
    return sums.root(spread)


def variance(data: Any, xbar: Any = None) -> Any:
    """The variance of a sample, about its mean or about `xbar`."""
    return Sums.convert(*_variance("variance", data, xbar, True))


def pvariance(data: Any, mu: Any = None) -> Any:
    """The variance of a whole population, about its mean or about `mu`."""
    return Sums.convert(*_variance("pvariance", data, mu, False))


def stdev(data: Any, xbar: Any = None) -> Any:
    """The square root of `variance`."""
    return _deviation(*_variance("stdev", data, xbar, True))


def pstdev(data: Any, mu: Any = None) -> Any:
    """The square root of `pvariance`."""
    return _deviation(*_variance("pstdev", data, mu, False))


def _check_pairs(name: str, x: Any, y: Any) -> None:
    if len(x) != len(y):
        raise StatisticsError(f"{name} requires that both inputs have same number of data points")
    if len(x) < 2:
        raise StatisticsError(f"{name} requires at least two data points")


def _centred(data: Any) -> list[float]:
    centre = math.fsum(data) / len(data)
    return [number - centre for number in data]


def _ranks(data: Any) -> list[float]:
    """Equal values share the mean of their places."""
    from bisect import bisect_left, bisect_right

    ordered = sorted(data)
    return [(bisect_left(ordered, value) + bisect_right(ordered, value)) / 2 for value in data]


def covariance(x: Any, y: Any, /) -> float:
    """The sample covariance of two inputs."""
    _check_pairs("covariance", x, y)
    return math.sumprod(_centred(x), _centred(y)) / (len(x) - 1)


def correlation(x: Any, y: Any, /, *, method: str = "linear") -> float:
    """Pearson's coefficient, or with `method="ranked"` Spearman's."""
    _check_pairs("correlation", x, y)
    if method not in ("linear", "ranked"):
        raise ValueError(f"Unknown method: {method!r}")
    x, y = (_centred(_ranks(data) if method == "ranked" else data) for data in (x, y))
    squares = Sums((math.sumprod(x, x), math.sumprod(y, y)), True)
    # Half of (a + b)² - (a² + b²) is the product, which as a fraction can neither overflow nor vanish.
    scale: float = (
        squares.root((squares.total**2 - squares.squares) / 2) if squares.is_finite else squares.total
    )
    if not scale:
        raise StatisticsError("at least one of the inputs is constant")
    return math.sumprod(x, y) / scale


def linear_regression(x: Any, y: Any, /, *, proportional: bool = False) -> LinearRegression:
    """The least-squares line. A proportional one passes through the origin."""
    _check_pairs("linear regression", x, y)
    across, up = (x, y) if proportional else (_centred(x), _centred(y))
    if not (scatter := math.sumprod(across, across)):
        raise StatisticsError("x is constant")
    slope = float(math.sumprod(across, up)) / scatter
    return LinearRegression(
        slope, 0.0 if proportional else math.fsum(y) / len(y) - slope * (math.fsum(x) / len(x))
    )
