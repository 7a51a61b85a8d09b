"""The conditions that arithmetic reports. A set of them is held as bits."""

from collections.abc import MutableMapping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any


def _define(name: str, doc: str, *bases: type) -> Any:
    return type(name, bases, {"__module__": "decimal", "__doc__": doc})


DecimalException = _define("DecimalException", "The base of all signals.", ArithmeticError)
InvalidOperation = _define("InvalidOperation", "There is no sensible result.", DecimalException)
ConversionSyntax = _define("ConversionSyntax", "The text is not a number.", InvalidOperation)
DivisionImpossible = _define("DivisionImpossible", "A whole quotient has too many digits.", InvalidOperation)
DivisionUndefined = _define(
    "DivisionUndefined", "Zero was divided by zero.", InvalidOperation, ZeroDivisionError
)
InvalidContext = _define("InvalidContext", "The context is unusable.", InvalidOperation)
FloatOperation = _define("FloatOperation", "A float was mixed in.", DecimalException, TypeError)
DivisionByZero = _define("DivisionByZero", "The divisor was zero.", DecimalException, ZeroDivisionError)
Subnormal = _define("Subnormal", "The result is below the least normal number.", DecimalException)
Inexact = _define("Inexact", "Digits other than zero were dropped.", DecimalException)
Rounded = _define("Rounded", "Digits were dropped.", DecimalException)
Clamped = _define("Clamped", "The exponent was changed to fit.", DecimalException)
Overflow = _define("Overflow", "The result is too large.", Inexact, Rounded)
Underflow = _define("Underflow", "The result is subnormal and inexact.", Inexact, Rounded, Subnormal)

# Where several are trapped at once, the first is raised.
_BY_RANK = (
    InvalidOperation,
    FloatOperation,
    DivisionByZero,
    Overflow,
    Underflow,
    Subnormal,
    Inexact,
    Rounded,
    Clamped,
)
_AS_LISTED = (
    Clamped,
    InvalidOperation,
    DivisionByZero,
    Inexact,
    FloatOperation,
    Overflow,
    Rounded,
    Subnormal,
    Underflow,
)
_BITS = {signal: 1 << rank for rank, signal in enumerate(_BY_RANK)}
INVALID, FLOAT, BY_ZERO, OVERFLOW, UNDERFLOW, SUBNORMAL, INEXACT, ROUNDED, CLAMPED = _BITS.values()


def _bit(signal: object) -> int:
    if signal not in _BY_RANK:
        raise KeyError(
            "valid values for signals are:\n  [InvalidOperation, FloatOperation, DivisionByZero,\n"
            "   Overflow, Underflow, Subnormal, Inexact, Rounded,\n   Clamped]"
        )
    return _BITS[signal]


class SignalDict(MutableMapping):  # type: ignore[type-arg]
    """Whether each signal is set."""

    __slots__ = ("bits",)

    def __init__(self, signals: Iterable[object] = ()) -> None:
        self.bits = sum({_bit(signal) for signal in signals})

    def __getitem__(self, signal: object) -> bool:
        return bool(self.bits & _bit(signal))

    def __setitem__(self, signal: object, is_set: object) -> None:
        self.bits = self.bits | _bit(signal) if is_set else self.bits & ~_bit(signal)

    def __delitem__(self, signal: object) -> None:
        raise ValueError("signal keys cannot be deleted")

    def __iter__(self) -> Iterator[Any]:
        return iter(_BY_RANK)

    def __len__(self) -> int:
        return len(_BY_RANK)

    def __repr__(self) -> str:
        return "{" + ", ".join(f"{signal}:{is_set}" for signal, is_set in self.items()) + "}"

    def copy(self) -> dict[Any, bool]:
        return dict(self)

    def _listed(self) -> list[Any]:
        return [signal for signal in _AS_LISTED if self[signal]]


def report(context: Any, bits: int, condition: Any = None) -> None:
    """Sets flags, and raises if any of them is trapped. `condition` is the kind of invalid operation."""
    context.flags.bits |= bits
    if trapped := bits & context.traps.bits:
        signals = [signal for signal, bit in _BITS.items() if bit & trapped]
        raise signals[0]([condition] if condition else signals)
