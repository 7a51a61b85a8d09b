"""The settings and the flags under which arithmetic is done."""

from contextvars import ContextVar

from ._parts import ROUND_HALF_EVEN, ROUND_HALF_UP, check_rounding
from ._signals import Clamped, DivisionByZero, InvalidOperation, Overflow, SignalDict, Underflow

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_PREC = MAX_EMAX = 10**18 - 1
MIN_EMIN = -MAX_EMAX
MIN_ETINY = MIN_EMIN - MAX_PREC + 1
IEEE_CONTEXT_MAX_BITS = 512

_SETTINGS = "prec", "rounding", "Emin", "Emax", "capitals", "clamp", "flags", "traps"
_RANGES = {
    "prec": (1, MAX_PREC, "valid range for prec is [1, MAX_PREC]"),
    "Emin": (MIN_EMIN, 0, "valid range for Emin is [MIN_EMIN, 0]"),
    "Emax": (0, MAX_EMAX, "valid range for Emax is [0, MAX_EMAX]"),
    "capitals": (0, 1, "valid values for capitals are 0 or 1"),
    "clamp": (0, 1, "valid values for clamp are 0 or 1"),
}


class Context:
    """A precision, a rounding, a range of exponents, and the signals that have occurred or will raise."""

    __module__ = "decimal"
    __slots__ = _SETTINGS
    prec: int
    rounding: str
    Emin: int
    Emax: int
    capitals: int
    clamp: int
    flags: SignalDict
    traps: SignalDict

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        made = object.__new__(cls)
        for name, value in zip(
            _SETTINGS, (28, ROUND_HALF_EVEN, -999999, 999999, 1, 0, SignalDict(), SignalDict()), strict=True
        ):
            object.__setattr__(made, name, value)
        return made

    def __init__(
        self,
        prec: Any = None,
        rounding: Any = None,
        Emin: Any = None,
        Emax: Any = None,
        capitals: Any = None,
        clamp: Any = None,
        flags: Any = None,
        traps: Any = None,
    ) -> None:
        self._take(DefaultContext)
        self._change(prec, rounding, Emin, Emax, capitals, clamp, flags, traps)

    def _take(self, other: Context) -> Context:
        for name in _SETTINGS[:6]:
            object.__setattr__(self, name, getattr(other, name))
        self.flags.bits, self.traps.bits = other.flags.bits, other.traps.bits
        return self

    def _change(self, *values: Any) -> Context:
        for name, value in zip(_SETTINGS, values, strict=True):
            if value is not None:
                setattr(self, name, SignalDict(value) if isinstance(value, list) else value)
        return self

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("flags", "traps"):
            if not isinstance(value, (dict, SignalDict)):
                raise TypeError("argument must be a signal dict")
            if value.keys() != self.flags.keys():
                raise KeyError("invalid signal dict")
            getattr(self, name).bits = SignalDict(filter(value.get, value)).bits
            return
        if name == "rounding":
            check_rounding(value)
        elif name in _RANGES:
            least, most, complaint = _RANGES[name]
            if not isinstance(value, int):
                raise TypeError("an integer is required")
            if not least <= (value := int(value)) <= most:
                raise ValueError(complaint)
        object.__setattr__(self, name, value)

    def __delattr__(self, name: str) -> None:
        raise AttributeError("context attributes cannot be deleted")

    def copy(self) -> Context:
        """A context with the same settings and flags."""
        return Context.__new__(Context)._take(self)  # type: ignore[no-any-return]

    __copy__ = copy

    def clear_flags(self) -> None:
        """Forgets the signals that have occurred."""
        self.flags.bits = 0

    def clear_traps(self) -> None:
        """Lets no signal raise."""
        self.traps.bits = 0

    def Etiny(self) -> int:
        """The least exponent of a subnormal number."""
        return self.Emin - self.prec + 1

    def Etop(self) -> int:
        """The greatest exponent of a number that has every digit."""
        return self.Emax - self.prec + 1

    def __reduce__(self) -> Any:
        return type(self), (
            *(getattr(self, name) for name in _SETTINGS[:6]),
            *([signal for signal in signals if signals[signal]] for signals in (self.flags, self.traps)),
        )

    def __repr__(self) -> str:
        shown = [f"{name}={getattr(self, name)}" for name in _SETTINGS[:6]]
        for name in _SETTINGS[6:]:
            shown.append(f"{name}=[{', '.join(signal.__name__ for signal in getattr(self, name)._listed())}]")
        return f"Context({', '.join(shown)})"


DefaultContext: Context = Context.__new__(Context)
DefaultContext.traps = SignalDict([InvalidOperation, DivisionByZero, Overflow])
BasicContext = Context(
    9, ROUND_HALF_UP, traps=[InvalidOperation, DivisionByZero, Overflow, Underflow, Clamped]
)
ExtendedContext = Context(9, traps=[])
_current: ContextVar[Context] = ContextVar("current_context")


def IEEEContext(bits: int, /) -> Context:
    """The context of one of IEEE 754's interchange formats."""
    if not 0 < bits <= IEEE_CONTEXT_MAX_BITS or bits % 32:
        raise ValueError(f"argument must be a multiple of 32, with a maximum of {IEEE_CONTEXT_MAX_BITS}")
    most = 3 << bits // 16 + 3
    return Context(9 * bits // 32 - 2, ROUND_HALF_EVEN, 1 - most, most, 1, 1, [], [])


def getcontext() -> Context:
    """The context that operators use."""
    if (context := _current.get(None)) is None:
        _current.set(context := Context(flags=[]))
    return context


def setcontext(context: Context, /) -> None:
    """Makes operators use this context, or a copy if it is one of the module's templates."""
    if not isinstance(context, Context):
        raise TypeError("argument must be a context")
    if context in (DefaultContext, BasicContext, ExtendedContext):
        context = context.copy()
        context.clear_flags()
    _current.set(context)


def chosen(context: object) -> Context:
    if context is None:
        return getcontext()
    if not isinstance(context, Context):
        raise TypeError("optional argument must be a context")
    return context


class ContextManager:
    """Makes a context current for the length of a `with` block."""

    def __init__(self, inner: Context) -> None:
        self._inner, self._outer = inner, getcontext()

    def __enter__(self) -> Context:
        setcontext(self._inner)
        return self._inner

    def __exit__(self, *exception: object) -> None:
        setcontext(self._outer)


def localcontext(ctx: Context | None = None, **settings: Any) -> ContextManager:
    """For a `with` block: a copy of a context, by default the current one, with some settings changed."""
    for name in settings.keys() - _SETTINGS:
        raise TypeError(f"this function got an unexpected keyword argument '{name}'")
    return ContextManager(chosen(ctx).copy()._change(*map(settings.get, _SETTINGS)))
