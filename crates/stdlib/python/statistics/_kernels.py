"""Kernel density estimation."""

from bisect import bisect_left, bisect_right
from math import acos, asin, atan, cos, cosh, erfc, exp, log, pi, sin, sqrt, tan, tau

from ._exact import StatisticsError
from ._normal import probit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    type Curve = Callable[[float], float]

# For each kernel: its density, the integral of that, and the integral's inverse if it has a closed form.
_KERNELS: dict[str, tuple[Curve, Curve, Curve | None]] = {
    "normal": (lambda t: exp(-t * t / 2) / sqrt(tau), lambda t: erfc(-t / sqrt(2)) / 2, probit),
    "logistic": (lambda t: 0.5 / (1 + cosh(t)), lambda t: 1 - 1 / (exp(t) + 1), lambda p: log(p / (1 - p))),
    "sigmoid": (lambda t: 1 / pi / cosh(t), lambda t: 2 / pi * atan(exp(t)), lambda p: log(tan(p * pi / 2))),
    "rectangular": (lambda t: 0.5, lambda t: t / 2 + 0.5, lambda p: 2 * p - 1),
    "triangular": (
        lambda t: 1 - abs(t),
        lambda t: -t * abs(t) / 2 + t + 0.5,
        lambda p: sqrt(2 * p) - 1 if p < 0.5 else 1 - sqrt(2 - 2 * p),
    ),
    "parabolic": (
        lambda t: 0.75 * (1 - t * t),
        lambda t: -(t**3) / 4 + 0.75 * t + 0.5,
        lambda p: 2 * cos((acos(2 * p - 1) + pi) / 3),
    ),
    "quartic": (
        lambda t: 15 / 16 * (1 - t * t) ** 2,
        lambda t: (3 * t**5 - 10 * t**3 + 15 * t + 8) / 16,
        None,
    ),
    "triweight": (
        lambda t: 35 / 32 * (1 - t * t) ** 3,
        lambda t: (-5 * t**7 + 21 * t**5 - 35 * t**3 + 35 * t + 16) / 32,
        None,
    ),
    "cosine": (
        lambda t: pi / 4 * cos(pi / 2 * t),
        lambda t: sin(pi / 2 * t) / 2 + 0.5,
        lambda p: 2 * asin(2 * p - 1) / pi,
    ),
}
_ALIASES = {"gauss": "normal", "uniform": "rectangular", "epanechnikov": "parabolic", "biweight": "quartic"}
_UNBOUNDED = "normal", "gauss", "logistic", "sigmoid"


def _choose(data: Any, h: float, kernel: str) -> tuple[Curve, Curve, Curve | None]:
    if not len(data):
        raise StatisticsError("Empty data sequence")
    if not isinstance(data[0], (int, float)):
        raise TypeError("Data sequence must contain ints or floats")
    if h <= 0:
        raise StatisticsError(f"Bandwidth h must be positive, not h={h!r}")
    if (name := _ALIASES.get(kernel, kernel)) not in _KERNELS:
        raise StatisticsError(f"Unknown kernel name: {kernel!r}")
    return _KERNELS[name]


def kde(data: Any, h: float, kernel: str = "normal", *, cumulative: bool = False) -> Curve:
    """A smooth density, or its integral, made by putting a kernel of bandwidth `h` on each value."""
    density, integral, _ = _choose(data, h, kernel)
    curve = integral if cumulative else density
    ordered: list[float] = []

    def estimate(x: float) -> float:
        start, near = 0, data
        if kernel not in _UNBOUNDED:
            if len(ordered) != len(data):
                ordered[:] = sorted(data)
            start = bisect_left(ordered, x - h)
            near = ordered[start : bisect_right(ordered, x + h)]
        total = sum((curve((x - value) / h) for value in near), start if cumulative else 0)
        return total / (len(data) if cumulative else len(data) * h)

    estimate.__name__ = "cdf" if cumulative else "pdf"
    estimate.__doc__ = f"{'CDF' if cumulative else 'PDF'} estimate with {h=} and {kernel=}"
    return estimate


def kde_random(data: Any, h: float, kernel: str = "normal", *, seed: Any = None) -> Callable[[], float]:
    """A function that draws from the distribution that `kde` gives."""
    from random import Random

    density, integral, inverse = _choose(data, h, kernel)
    source = Random(seed)

    def solve(p: float) -> float:
        # From the point of inflection, Newton's method approaches the answer from one side.
        t = 0.0
        while abs(miss := integral(t) - p) > 1e-14:
            t -= miss / density(t)
        return t

    def draw() -> float:
        centre: float = source.choice(data)
        return centre + h * (inverse or solve)(source.random())

    draw.__doc__ = f"Random KDE selection with {h=} and {kernel=}"
    return draw
