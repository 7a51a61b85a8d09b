"""Pseudo-random numbers, choices and distributions.

A seed gives the same values as in CPython, so each method draws from the generator, and rounds,
in the order that those values require.
"""

import _random
import math
from bisect import bisect_right
from itertools import accumulate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, MutableSequence, Sequence
    from typing import Any, NoReturn, SupportsIndex, TypeVar

    T = TypeVar("T")

_FLOAT_BITS = 53
_FLOAT_STEPS = 1 << _FLOAT_BITS


def _index(value: SupportsIndex) -> int:
    return range(value).stop


def _legacy_text_seed(text: str) -> int:
    """The string hash of Python 2, which version 1 of seeding used."""
    state = ord(text[0]) << 7 if text else 0
    for character in text:
        state = (state * 1000003 ^ ord(character)) % 2**64
    return state ^ len(text)


def _below_from_bits(generator: Random, bound: int) -> int:
    width = bound.bit_length()
    while (drawn := generator.getrandbits(width)) >= bound:
        pass
    return drawn


def _below_from_floats(generator: Random, bound: int) -> int:
    if bound >= _FLOAT_STEPS:
        import warnings

        warnings.warn(f"random() has too few bits for a range of {bound}; define getrandbits()", stacklevel=3)
        return math.floor(generator.random() * bound)
    # The last, incomplete run of `bound` steps would favour small results.
    fair_share = (_FLOAT_STEPS - _FLOAT_STEPS % bound) / _FLOAT_STEPS
    while (drawn := generator.random()) >= fair_share:
        pass
    return math.floor(drawn * _FLOAT_STEPS) % bound


class Random(_random.Random):
    """A generator with its own state.

    A subclass can supply another source by overriding random(), seed(), getstate() and
    setstate(), and getrandbits() for ranges of any size.
    """

    VERSION = 3
    gauss_next: float | None = None
    _randbelow: Callable[..., int]

    def __init__(self, x: float | str | bytes | bytearray | None = None) -> None:
        self.seed(x)
        self.gauss_next = None

    def __init_subclass__(cls, /, **kwargs: Any) -> None:
        """Makes integers come from whichever source was overridden last."""
        sources = {"_randbelow": None, "getrandbits": _below_from_bits, "random": _below_from_floats}
        name = next(name for ancestor in cls.__mro__ for name in sources if name in vars(ancestor))
        if source := sources[name]:
            cls._randbelow = source

    def seed(self, a: float | str | bytes | bytearray | None = None, version: int = 2) -> None:  # type: ignore[override]
        """Restarts the stream from a number, text or bytes, or unpredictably from None."""
        if version == 1 and isinstance(a, (str, bytes)):
            a = _legacy_text_seed(a if isinstance(a, str) else a.decode("latin-1"))
        elif version == 2 and isinstance(a, (str, bytes, bytearray)):
            data = a.encode() if isinstance(a, str) else a
            a = int.from_bytes(data + _random.sha512(data))
        elif a is not None and not isinstance(a, (int, float, str, bytes, bytearray)):
            raise TypeError(
                "The only supported seed types are:\nNone, int, float, str, bytes, and bytearray."
            )
        super().seed(a)
        self.gauss_next = None

    def getstate(self) -> tuple[Any, ...]:
        """A value with which setstate() returns to this point of the stream."""
        return self.VERSION, super().getstate(), self.gauss_next

    def setstate(self, state: tuple[Any, ...]) -> None:
        """Returns to the point at which getstate() gave `state`."""
        if state[0] not in (2, 3):
            raise ValueError(
                f"state with version {state[0]} passed to Random.setstate() of version {self.VERSION}"
            )
        version, words, self.gauss_next = state
        # Version 2 stored signed words.
        super().setstate(tuple(word % 2**32 for word in words) if version == 2 else words)

    def __getstate__(self) -> tuple[Any, ...]:
        return self.getstate()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.setstate(state)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (), self.getstate()

    def randbytes(self, n: int) -> bytes:
        """n random bytes."""
        return self.getrandbits(8 * n).to_bytes(n, "little")

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        """A random item of the range with the same arguments."""
        if stop is None:
            if step != 1 or type(step) is not int:
                raise TypeError("Missing a non-None stop argument")
            count = start if type(start) is int else _index(start)
            if count <= 0:
                raise ValueError("empty range for randrange()")
            return self._randbelow(count)
        first, end, stride = start, stop, step
        if not type(start) is type(stop) is type(step) is int:
            first, end, stride = _index(start), _index(stop), _index(step)
        if stride == 0:
            raise ValueError("zero step for randrange()")
        count = -((first - end) // stride)
        if count <= 0:
            arguments = f"{start}, {stop}" if stride == 1 else f"{start}, {stop}, {step}"
            raise ValueError(f"empty range in randrange({arguments})")
        return first + stride * self._randbelow(count)

    def randint(self, a: int, b: int) -> int:
        """A random integer from a to b, both included."""
        if type(a) is not int or type(b) is not int:
            a, b = _index(a), _index(b)
        if a > b:
            raise ValueError(f"empty range in randint({a}, {b})")
        return a + self._randbelow(b - a + 1)

    def choice(self, seq: Sequence[T]) -> T:
        """A random item of a sequence."""
        size = len(seq)
        if size == 0:
            raise IndexError("Cannot choose from an empty sequence")
        return seq[self._randbelow(size)]

    def shuffle(self, x: MutableSequence[Any]) -> None:
        """Puts the items of x in a random order."""
        below = self._randbelow
        for last in range(len(x) - 1, 0, -1):
            other = below(last + 1)
            x[last], x[other] = x[other], x[last]

    def sample(self, population: Sequence[T], k: int, *, counts: Iterable[int] | None = None) -> list[T]:
        """k items from distinct positions, in random order. `counts` says how often each item occurs."""
        if not isinstance(population, (list, tuple, range, str)):
            from collections import abc

            if not isinstance(population, abc.Sequence):
                raise TypeError("Population must be a sequence.  For dicts or sets, use sorted(d).")
        if counts is None:
            return [population[position] for position in self._distinct_below(len(population), k)]
        ends = list(accumulate(counts))
        if len(ends) != len(population):
            raise ValueError("The number of counts does not match the population")
        total = ends.pop() if ends else 0
        if not isinstance(total, int):
            raise TypeError("Counts must be integers")
        if total < 0:
            raise ValueError("Counts must be non-negative")
        return [population[bisect_right(ends, position)] for position in self._distinct_below(total, k)]

    def _distinct_below(self, size: int, count: int) -> list[int]:
        if not 0 <= _index(count) <= size:
            raise ValueError("Sample larger than population or is negative")
        below = self._randbelow
        # A small share is drawn by retrying repeats, a large one by removing what is drawn.
        if size > 21 + (4 ** math.ceil(math.log(3 * count, 4)) if count > 5 else 0):
            drawn: dict[int, None] = {}
            while len(drawn) < count:
                drawn[below(size)] = None
            return list(drawn)
        left, taken = list(range(size)), []
        for last in range(size - 1, size - 1 - count, -1):
            position = below(last + 1)
            taken.append(left[position])
            left[position] = left[last]
        return taken

    def choices(
        self,
        population: Sequence[T],
        weights: Iterable[float] | None = None,
        *,
        cum_weights: Sequence[float] | None = None,
        k: int = 1,
    ) -> list[T]:
        """k items, each chosen independently, evenly or in proportion to its weight."""
        draw, size = self.random, len(population)
        if weights is not None:
            if cum_weights is not None:
                raise TypeError("Cannot specify both weights and cumulative weights")
            if isinstance(weights, int):
                raise TypeError(f"The number of choices must be a keyword argument: k={weights}")
            cum_weights = list(accumulate(weights))
        elif cum_weights is None:
            return [population[int(draw() * size)] for _ in range(k)]
        if len(cum_weights) != size:
            raise ValueError("The number of weights does not match the population")
        total = cum_weights[-1] + 0.0
        if total <= 0.0:
            raise ValueError("Total of weights must be greater than zero")
        if not math.isfinite(total):
            raise ValueError("Total of weights must be finite")
        return [population[bisect_right(cum_weights, draw() * total, 0, size - 1)] for _ in range(k)]

    def uniform(self, a: float, b: float) -> float:
        """A float spread evenly between a and b."""
        return a + (b - a) * self.random()

    def triangular(self, low: float = 0.0, high: float = 1.0, mode: float | None = None) -> float:
        """A float between low and high whose density peaks at `mode`, by default halfway."""
        drawn = self.random()
        if mode is not None and high == low:
            return low
        peak = 0.5 if mode is None else (mode - low) / (high - low)
        if drawn > peak:
            return high + (low - high) * math.sqrt((1.0 - drawn) * (1.0 - peak))
        return low + (high - low) * math.sqrt(drawn * peak)

    def normalvariate(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        """A normal variate, by Kinderman and Monahan's ratio of uniforms."""
        width = 1.7155277699214135  # sqrt(8 / e)
        while True:
            across, up = self.random() - 0.5, 1.0 - self.random()
            ratio = width * across / up
            if ratio * ratio / 4.0 <= -math.log(up):
                return mu + ratio * sigma

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        """A normal variate, by the Box-Muller transform, which makes two at a time."""
        deviate, self.gauss_next = self.gauss_next, None
        if deviate is None:
            angle = self.random() * math.tau
            radius = math.sqrt(-2.0 * math.log(1.0 - self.random()))
            deviate, self.gauss_next = math.cos(angle) * radius, math.sin(angle) * radius
        return mu + deviate * sigma

    def lognormvariate(self, mu: float, sigma: float) -> float:
        """A variate whose logarithm is normal."""
        return math.exp(self.normalvariate(mu, sigma))

    def expovariate(self, lambd: float = 1.0) -> float:
        """An exponential variate with mean 1 / lambd."""
        return -math.log(1.0 - self.random()) / lambd

    def paretovariate(self, alpha: float) -> float:
        """A Pareto variate with shape alpha."""
        return float((1.0 - self.random()) ** (-1.0 / alpha))

    def weibullvariate(self, alpha: float, beta: float) -> float:
        """A Weibull variate with scale alpha and shape beta."""
        return alpha * float((-math.log(1.0 - self.random())) ** (1.0 / beta))

    def vonmisesvariate(self, mu: float, kappa: float) -> float:
        """An angle around mu with concentration kappa, by Best and Fisher's method."""
        if kappa <= 1e-6:
            return math.tau * self.random()
        spread = 0.5 / kappa
        envelope = spread + math.sqrt(1.0 + spread * spread)
        while True:
            cosine = math.cos(math.pi * self.random())
            excess, trial = cosine / (envelope + cosine), self.random()
            if trial < 1.0 - excess * excess or trial <= (1.0 - excess) * math.exp(excess):
                break
        inverse = 1.0 / envelope
        turn = math.acos((inverse + cosine) / (1.0 + inverse * cosine))
        return (mu + turn if self.random() > 0.5 else mu - turn) % math.tau

    def gammavariate(self, alpha: float, beta: float) -> float:
        """A gamma variate with shape alpha and scale beta."""
        if alpha <= 0.0 or beta <= 0.0:
            raise ValueError("gammavariate: alpha and beta must be > 0.0")
        if alpha == 1.0:
            return -math.log(1.0 - self.random()) * beta
        return (self._gamma_above_one(alpha) if alpha > 1.0 else self._gamma_below_one(alpha)) * beta

    def _gamma_above_one(self, shape: float) -> float:
        """Cheng's algorithm GB."""
        root = math.sqrt(2.0 * shape - 1.0)
        while True:
            first = self.random()
            if not 1e-7 < first < 0.9999999:
                continue
            area = first * first * (1.0 - self.random())
            logit = math.log(first / (1.0 - first)) / root
            candidate = shape * math.exp(logit)
            score = shape - math.log(4.0) + (shape + root) * logit - candidate
            if score + (1.0 + math.log(4.5)) - 4.5 * area >= 0.0 or score >= math.log(area):
                return candidate

    def _gamma_below_one(self, shape: float) -> float:
        """Ahrens and Dieter's algorithm GS."""
        reach = (math.e + shape) / math.e
        while True:
            point = reach * self.random()
            if point <= 1.0:
                candidate: float = point ** (1.0 / shape)
                chance = math.exp(-candidate)
            else:
                candidate = -math.log((reach - point) / shape)
                chance = candidate ** (shape - 1.0)
            if self.random() <= chance:
                return candidate

    def betavariate(self, alpha: float, beta: float) -> float:
        """A beta variate, between 0 and 1."""
        share = self.gammavariate(alpha, 1.0)
        return share / (share + self.gammavariate(beta, 1.0)) if share else 0.0

    def binomialvariate(self, n: int = 1, p: float = 0.5) -> int:
        """The number of successes in n trials, each of which succeeds with probability p."""
        if n < 0:
            raise ValueError("n must be non-negative")
        if p in (0.0, 1.0):
            return n if p else 0
        if not 0.0 < p < 1.0:
            raise ValueError("p must be in the range 0.0 <= p <= 1.0")
        if n == 1:
            return int(self.random() < p)
        if p > 0.5:
            return n - self.binomialvariate(n, 1.0 - p)
        return self._few_successes(n, p) if n * p < 10.0 else self._many_successes(n, p)

    def _few_successes(self, trials: int, chance: float) -> int:
        """Devroye's method, which adds up the geometric gaps between successes."""
        log_miss = math.log2(1.0 - chance)
        successes = used = 0
        while log_miss:
            if drawn := self.random():
                used += math.floor(math.log2(drawn) / log_miss) + 1
                if used > trials:
                    break
                successes += 1
        return successes

    def _many_successes(self, trials: int, chance: float) -> int:
        """Hörmann's transformed rejection with squeeze, with the paper's a, b, u and v."""
        deviation = math.sqrt(trials * chance * (1.0 - chance))
        b = 1.15 + 2.53 * deviation
        a = -0.0873 + 0.0248 * b + 0.01 * chance
        mode = math.floor((trials + 1) * chance)

        def log_weight(count: int) -> float:
            odds = (count - mode) * math.log(chance / (1.0 - chance))
            return odds - math.lgamma(count + 1) - math.lgamma(trials - count + 1)

        while True:
            u = self.random() - 0.5
            margin = 0.5 - abs(u)
            if not margin:
                continue
            count = math.floor((2.0 * a / margin + b) * u + (trials * chance + 0.5))
            if not 0 <= count <= trials:
                continue
            v = self.random()
            if margin >= 0.07 and v <= 0.92 - 4.2 / b:
                return count
            height = v * ((2.83 + 5.1 / b) * deviation / (a / (margin * margin) + b))
            if not height or math.log(height) <= log_weight(count) - log_weight(mode):
                return count


class SystemRandom(Random):
    """Draws on the host's entropy, so it has no seed and no state."""

    def random(self) -> float:
        """A float from 0 up to, but not including, 1."""
        return self.getrandbits(_FLOAT_BITS) / _FLOAT_STEPS

    def getrandbits(self, k: int) -> int:
        """An integer of k random bits."""
        k = _index(k)
        if k < 0:
            raise ValueError("number of bits must be non-negative")
        return int.from_bytes(_random.entropy((k + 7) // 8)) >> -k % 8

    def randbytes(self, n: int) -> bytes:
        """n random bytes."""
        return _random.entropy(n)

    def seed(self, *args: Any, **kwargs: Any) -> None:
        """Does nothing."""

    def getstate(self, *args: Any, **kwargs: Any) -> NoReturn:
        """Always fails."""
        raise NotImplementedError("System entropy source does not have state.")

    setstate = getstate


_inst = Random()
betavariate = _inst.betavariate
binomialvariate = _inst.binomialvariate
choice = _inst.choice
choices = _inst.choices
expovariate = _inst.expovariate
gammavariate = _inst.gammavariate
gauss = _inst.gauss
getrandbits = _inst.getrandbits
getstate = _inst.getstate
lognormvariate = _inst.lognormvariate
normalvariate = _inst.normalvariate
paretovariate = _inst.paretovariate
randbytes = _inst.randbytes
randint = _inst.randint
random = _inst.random
randrange = _inst.randrange
sample = _inst.sample
seed = _inst.seed
setstate = _inst.setstate
shuffle = _inst.shuffle
triangular = _inst.triangular
uniform = _inst.uniform
vonmisesvariate = _inst.vonmisesvariate
weibullvariate = _inst.weibullvariate

__all__ = ["Random", "SystemRandom"]
__all__ += [name for name, value in list(globals().items()) if getattr(value, "__self__", None) is _inst]


if __name__ == "__main__":
    __import__("_commands").run("random")
