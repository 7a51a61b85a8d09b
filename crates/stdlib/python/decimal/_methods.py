"""Turns the operations into methods of `Decimal` and of `Context`."""

from . import _arithmetic as arithmetic
from . import _ordering as ordering
from . import _powers as powers
from ._context import Context, chosen, getcontext
from ._number import Decimal, convert, from_float, make, operand
from ._parts import (
    INFINITE,
    NAN,
    QUIET,
    SIGNALING,
    check_rounding,
    fitted,
    integer,
    invalid,
    is_nan,
    is_zero,
    length,
)
from ._signals import BY_ZERO, INVALID, ConversionSyntax, report
from ._text import show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._parts import Parts


def _divmod(context: Context, a: Parts, b: Parts) -> Any:
    if a[1] and not a[3] and is_zero(b):
        report(context, INVALID | BY_ZERO)
    quotient = arithmetic.divide_int(context, a, b)
    rest = NAN if quotient == NAN else arithmetic.remainder(context, a, b)
    return [make(quotient), make(rest)]


def _result(value: Any) -> Any:
    """A tuple is a number's parts, a list is several results, and anything else is itself."""
    return make(value) if type(value) is tuple else tuple(value) if type(value) is list else value


def _named(module: object, names: str) -> dict[str, Any]:
    return {name: getattr(module, name) for name in names.split()}


# Tests and changes that no context affects.
_PLAIN: dict[str, Any] = {
    "is_canonical": lambda a: True,
    "is_finite": lambda a: not a[3],
    "is_infinite": lambda a: a[3] == INFINITE,
    "is_nan": is_nan,
    "is_qnan": lambda a: a[3] == QUIET,
    "is_snan": lambda a: a[3] == SIGNALING,
    "is_signed": lambda a: bool(a[0]),
    "is_zero": is_zero,
    "copy_abs": ordering.unsigned,
    "copy_negate": lambda a: (1 - a[0], *a[1:]),
}
_UNARY: dict[str, Any] = {
    **_named(arithmetic, "sqrt normalize logb"),
    **_named(powers, "exp ln log10"),
    **_named(ordering, "next_plus next_minus number_class logical_invert"),
    "is_normal": lambda context, a: ordering.number_class(context, a)[1:] == "Normal",
    "is_subnormal": lambda context, a: ordering.number_class(context, a)[1:] == "Subnormal",
    "to_eng_string": lambda context, a: show(a, context.capitals, True),
}
_BINARY: dict[str, Any] = {
    **_named(arithmetic, "remainder_near scaleb"),
    **_named(ordering, "compare compare_signal compare_total compare_total_mag next_toward"),
    "max": ordering.extreme(1, False),
    "min": ordering.extreme(-1, False),
    "max_mag": ordering.extreme(1, True),
    "min_mag": ordering.extreme(-1, True),
    "logical_and": ordering.logical(int.__and__),
    "logical_or": ordering.logical(int.__or__),
    "logical_xor": ordering.logical(int.__xor__),
    "rotate": ordering.mover(True),
    "shift": ordering.mover(False),
    "copy_sign": lambda context, a, b: (b[0], *a[1:]),
    "same_quantum": lambda context, a, b: a[2:] == b[2:] or (is_nan(a) and is_nan(b)),
}
_TO_INTEGRAL = _named(arithmetic, "to_integral_exact to_integral_value") | {
    "to_integral": arithmetic.to_integral_value
}
# By the name of the context's method: the operator's name, and the operation.
_PREFIXES = {
    "plus": ("pos", arithmetic.plus),
    "minus": ("neg", arithmetic.minus),
    "abs": ("abs", arithmetic.magnitude),
}
_INFIXES = {
    "add": ("add", arithmetic.add),
    "subtract": ("sub", arithmetic.subtract),
    "multiply": ("mul", arithmetic.multiply),
    "divide": ("truediv", arithmetic.divide),
    "divide_int": ("floordiv", arithmetic.divide_int),
    "remainder": ("mod", arithmetic.remainder),
    "divmod": ("divmod", _divmod),
}


def _rounding(rounding: object) -> str:
    return "" if rounding is None else check_rounding(rounding)


def _add(cls: type, name: str, method: Any, operation: Any = None) -> None:
    method.__name__, method.__qualname__ = name, f"{cls.__name__}.{name}"
    method.__doc__ = (operation or method).__doc__
    setattr(cls, name, method)


def _add_plain(name: str, run: Any) -> None:
    _add(Decimal, name, lambda self: _result(run(self._parts_)), run)
    _add(Context, name, lambda self, x, /: _result(run(operand(x))), run)


def _add_unary(name: str, run: Any) -> None:
    _add(Context, name, lambda self, x, /: _result(run(self, operand(x))), run)
    if name in _PREFIXES:
        _add(Decimal, f"__{_PREFIXES[name][0]}__", lambda self: make(run(getcontext(), self._parts_)), run)
    elif name in _TO_INTEGRAL:
        _add(
            Decimal,
            name,
            lambda self, rounding=None, context=None: make(
                run(chosen(context), self._parts_, _rounding(rounding))
            ),
            run,
        )
    else:
        _add(Decimal, name, lambda self, context=None: _result(run(chosen(context), self._parts_)), run)


def _add_binary(name: str, run: Any) -> None:
    def forward(self: Decimal, other: object, /) -> Any:
        if type(other) is Decimal:
            return finish(run(getcontext(), self._parts_, other._parts_))
        if not isinstance(other, (Decimal, int)):
            return NotImplemented
        return finish(run(getcontext(), self._parts_, operand(other)))

    def reflected(self: Decimal, other: object, /) -> Any:
        if not isinstance(other, (Decimal, int)):
            return NotImplemented
        return finish(run(getcontext(), operand(other), self._parts_))

    finish: Any = tuple if run is _divmod else make
    _add(Context, name, lambda self, x, y, /: _result(run(self, operand(x), operand(y))), run)
    if name in _INFIXES:
        _add(Decimal, f"__{_INFIXES[name][0]}__", forward, run)
        _add(Decimal, f"__r{_INFIXES[name][0]}__", reflected, run)
    else:
        _add(
            Decimal,
            name,
            lambda self, other, context=None: _result(run(chosen(context), self._parts_, operand(other))),
            run,
        )


def _power(self: Context, a: object, b: object, modulo: object = None) -> Any:
    """`a ** b`, or with a modulus `a ** b % modulo` exactly."""
    if modulo is None:
        return make(powers.power(self, operand(a), operand(b)))
    return make(powers.modular_power(self, operand(a), operand(b), operand(modulo)))


def _power_operator(a: object, b: object, modulo: object = None, /) -> Any:
    if all(isinstance(it, (Decimal, int)) for it in (a, b, 0 if modulo is None else modulo)):
        return _power(getcontext(), a, b, modulo)
    return NotImplemented


def _fma(self: Context, x: object, y: object, z: object, /) -> Any:
    return make(arithmetic.fma(self, operand(x), operand(y), operand(z)))


def _quantize(self: Decimal, exp: object, rounding: object = None, context: object = None) -> Any:
    return make(arithmetic.quantize(chosen(context), self._parts_, operand(exp), _rounding(rounding)))


def _create(self: Context, num: object = 0, /) -> Any:
    """A number that is rounded to this context. Text may have no spaces or underscores."""
    parts = convert(num, self)
    if is_nan(parts) and parts[1] and length(parts[1]) > self.prec - self.clamp:
        parts = invalid(self, ConversionSyntax)
    return make(fitted(self, parts))


def _canonical(self: Context, x: object, /) -> Decimal:
    """The number itself."""
    if not isinstance(x, Decimal):
        raise TypeError("argument must be a Decimal")
    return x


def install() -> None:
    for name, run in _PLAIN.items():
        _add_plain(name, run)
    for name, run in (_UNARY | _TO_INTEGRAL | {name: row[1] for name, row in _PREFIXES.items()}).items():
        _add_unary(name, run)
    for name, run in (
        _BINARY | {"quantize": arithmetic.quantize} | {name: row[1] for name, row in _INFIXES.items()}
    ).items():
        _add_binary(name, run)
    _add(Decimal, "quantize", _quantize, arithmetic.quantize)
    _add(
        Decimal,
        "fma",
        lambda self, other, third, context=None: _fma(chosen(context), self, other, third),
        arithmetic.fma,
    )
    _add(Decimal, "__pow__", _power_operator)
    _add(Decimal, "__rpow__", lambda self, other, modulo=None, /: _power_operator(other, self, modulo))
    _add(
        Context,
        "fma",
        _fma,
        arithmetic.fma,
    )
    _add(Context, "power", _power)
    _add(Context, "canonical", _canonical)
    _add(Context, "create_decimal", _create)
    _add(Context, "create_decimal_from_float", lambda self, f, /: make(fitted(self, from_float(f))))
    _add(Context, "copy_decimal", lambda self, x, /: make(operand(x)))
    _add(Context, "to_sci_string", lambda self, x, /: show(operand(x), self.capitals))
    for cls in Decimal, Context:
        _add(cls, "radix", lambda self: make(integer(10)))
