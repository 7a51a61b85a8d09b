"""The normal distribution."""

import math

from ._averages import mean
from ._exact import StatisticsError
from ._spread import stdev

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Wichura's algorithm AS 241 (Applied Statistics 37, 1988): for the centre, the tails and the far tails,
# the coefficients of a numerator and of a denominator, from the highest power down.
_CENTRE, _TAIL, _FAR_TAIL = (
    [[float(word) for word in half.split()] for half in text.split("/")]
    for text in (
        """2509.0809287301226727 33430.575583588128105 67265.770927008700853 45921.953931549871457
        13731.693765509461125 1971.5909503065514427 133.14166789178437745 3.387132872796366608 /
        5226.495278852854561 28729.085735721942674 39307.89580009271061 21213.794301586595867
        5394.1960214247511077 687.1870074920579083 42.313330701600911252 1""",
        """7.7454501427834140764e-4 .022723844989269184583 .24178072517745061177 1.2704582524523683826
        3.647848324763204605 5.7694972214606914055 4.6303378461565452959 1.4234371107496835773 /
        1.0507500716444168432e-9 5.475938084995344946e-4 .015198666563616457197 .14810397642748007459
        .68976733498510000455 1.6763848301838038494 2.0531916266377588219 1""",
        """2.0103343992922881327e-7 2.7115555687434875782e-5 .0012426609473880784386 .026532189526576123093
        .29656057182850489123 1.7848265399172913358 5.4637849111641143699 6.6579046435011037772 /
        2.0442631033899397856e-15 1.4215117583164458887e-7 1.8463183175100546818e-5 7.868691311456132591e-4
        .014875361290850614853 .13692988092273580531 .59983220655588793769 1""",
    )
)


def _rational(coefficients: list[list[float]], at: float, factor: float) -> float:
    top = bottom = 0.0
    for upper, lower in zip(*coefficients, strict=True):
        top, bottom = top * at + upper, bottom * at + lower
    return top * factor / bottom


def probit(p: float) -> float:
    """The point below which lies a share `p` of the standard normal distribution."""
    if abs(lean := p - 0.5) <= 0.425:
        return _rational(_CENTRE, 0.180625 - lean * lean, lean)
    depth, side = math.sqrt(-math.log(min(p, 1 - p))), math.copysign(1, lean)
    return _rational(_TAIL, depth - 1.6, side) if depth <= 5 else _rational(_FAR_TAIL, depth - 5, side)


class NormalDist:
    """A normal distribution, by its mean and its standard deviation."""

    __module__ = "statistics"
    __slots__ = {"_mu": "The mean.", "_sigma": "The standard deviation."}
    mean = median = mode = property(lambda self: self._mu, doc="The centre of the distribution.")
    stdev = property(lambda self: self._sigma, doc="The standard deviation.")
    variance = property(lambda self: self._sigma * self._sigma, doc="The square of the standard deviation.")

    def __init__(self, mu: float = 0.0, sigma: float = 1.0) -> None:
        if sigma < 0:
            raise StatisticsError("sigma must be non-negative")
        self._mu, self._sigma = float(mu), float(sigma)

    @classmethod
    def from_samples(cls, data: Any) -> Any:
        """The distribution that has the mean and the sample deviation of some data."""
        spread = stdev(data := list(data))
        return cls(float(mean(data)), float(spread))

    def samples(self, n: int, *, seed: Any = None) -> list[float]:
        """Random draws."""
        import random

        draw = random.random if seed is None else random.Random(seed).random
        return [self._mu + probit(draw()) * self._sigma for _ in range(n)]

    def _check_spread(self, name: str) -> None:
        if not self._sigma:
            raise StatisticsError(f"{name}() not defined when sigma is zero")

    def pdf(self, x: float) -> float:
        """The density at a point."""
        self._check_spread("pdf")
        gap: float = x - self._mu
        return math.exp(gap * gap / (-2 * self.variance)) / math.sqrt(math.tau * self.variance)

    def cdf(self, x: float) -> float:
        """The probability of a value up to `x`."""
        self._check_spread("cdf")
        return math.erfc((self._mu - x) / (self._sigma * math.sqrt(2))) / 2

    def inv_cdf(self, p: float) -> float:
        """The inverse of `cdf`."""
        if p <= 0 or p >= 1:
            raise StatisticsError("p must be in the range 0.0 < p < 1.0")
        return self._mu + probit(float(p)) * self._sigma

    def quantiles(self, n: int = 4) -> list[float]:
        """The points that cut the distribution into `n` equally likely parts."""
        return [self.inv_cdf(cut / n) for cut in range(1, n)]

    def zscore(self, x: float) -> float:
        """How many standard deviations a point is above the mean."""
        self._check_spread("zscore")
        return (x - self._mu) / self._sigma

    def overlap(self, other: NormalDist) -> float:
        """The area that lies under both densities."""
        if not isinstance(other, NormalDist):
            raise TypeError("Expected another NormalDist instance")
        narrow, wide = sorted((self, other), key=lambda it: (it._sigma, it._mu))
        narrow._check_spread("overlap")
        apart, excess = abs(wide._mu - narrow._mu), wide.variance - narrow.variance
        if not excess:
            return math.erfc(apart / (2 * narrow._sigma * math.sqrt(2)))
        # The densities cross at the two roots of a quadratic.
        middle = narrow._mu * wide.variance - wide._mu * narrow.variance
        reach = (
            narrow._sigma
            * wide._sigma
            * math.sqrt(apart * apart + excess * math.log(wide.variance / narrow.variance))
        )
        return 1 - sum(
            abs(wide.cdf(at) - narrow.cdf(at))
            for at in ((middle + reach) / excess, (middle - reach) / excess)
        )

    def __add__(self, other: Any) -> NormalDist:
        shift, spread = (other._mu, other._sigma) if isinstance(other, NormalDist) else (other, 0)
        return NormalDist(self._mu + shift, math.hypot(self._sigma, spread))

    def __sub__(self, other: Any) -> NormalDist:
        return self.__add__(-other)

    def __rsub__(self, other: Any) -> Any:
        return -(self - other)

    def __mul__(self, factor: float) -> NormalDist:
        return NormalDist(self._mu * factor, self._sigma * math.fabs(factor))

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, divisor: float) -> NormalDist:
        return NormalDist(self._mu / divisor, self._sigma / math.fabs(divisor))

    def __pos__(self) -> NormalDist:
        return self * 1

    def __neg__(self) -> NormalDist:
        return self * -1

    def __eq__(self, other: object) -> Any:
        return (
            self.__getstate__() == other.__getstate__() if isinstance(other, NormalDist) else NotImplemented
        )

    def __hash__(self) -> int:
        return hash(self.__getstate__())

    def __getstate__(self) -> tuple[float, float]:
        return self._mu, self._sigma

    def __setstate__(self, state: tuple[float, float]) -> None:
        self._mu, self._sigma = state

    def __repr__(self) -> str:
        return f"{type(self).__name__}(mu={self._mu!r}, sigma={self._sigma!r})"
