"""Annotations that cannot be evaluated yet, and the stand-ins that record them."""

import builtins
import sys
from types import BuiltinFunctionType, CellType, CodeType, FunctionType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "annotationlib"
_VALUE, _FAKE_GLOBALS, _FORWARDREF, _STRING = 1, 2, 3, 4
_Union: Any = type(int | str)
_Alias: Any = type(list[int])
_Template: Any = type(t"")


def type_repr(value: Any) -> str:
    """A value as an annotation would spell it."""
    if isinstance(value, (type, FunctionType, BuiltinFunctionType)):
        return f"{value.__module__}.{value.__qualname__}".removeprefix("builtins.")
    return _text(value) if value is ... or isinstance(value, _Template) else repr(value)


def _names_in(code: Any) -> set[str]:
    return set(code.co_names).union(*(_names_in(it) for it in code.co_consts if isinstance(it, CodeType)))


class ForwardRef:
    """The text of an annotation, with what is needed to evaluate it later."""

    __slots__ = (
        "__forward_arg__",
        "__forward_is_class__",
        "__forward_module__",
        "__owner__",
        "__weakref__",
        "_cells",
        "_extras",
        "_globals",
    )

    def __init__(self, arg: Any, *, module: Any = None, owner: Any = None, is_class: bool = False) -> None:
        if not isinstance(arg, str):
            raise TypeError(f"Forward reference must be a string -- got {arg!r}")
        self.__forward_arg__, self.__forward_module__ = arg, module
        self.__owner__, self.__forward_is_class__ = owner, is_class
        self._globals: Any = None
        self._cells: dict[str, Any] = {}
        self._extras: dict[str, Any] = {}

    def __init_subclass__(cls, /, *args: Any, **kwds: Any) -> None:
        raise TypeError("Cannot subclass ForwardRef")

    @property
    def __forward_code__(self) -> Any:
        text = self.__forward_arg__
        try:
            return compile(f"({text},)[0]" if text[:1] == "*" else text, "<string>", "eval")
        except SyntaxError:
            raise SyntaxError(f"Forward reference must be an expression -- got {text!r}") from None

    def _default_globals(self) -> Any:
        owner, module = self.__owner__, sys.modules.get(self.__forward_module__)
        if module is None and self._globals is not None:
            return self._globals
        module = module or (sys.modules.get(owner.__module__) if isinstance(owner, type) else owner)
        return vars(module) if isinstance(module, type(sys)) else getattr(owner, "__globals__", {})

    def evaluate(
        self,
        *,
        globals: Any = None,
        locals: Any = None,
        type_params: Any = None,
        owner: Any = None,
        format: Any = _VALUE,
    ) -> Any:
        """The value that the text now has."""
        if format == _STRING:
            return self.__forward_arg__
        if format not in (_VALUE, _FORWARDREF):
            raise NotImplementedError(format)
        if owner is not None and owner is not self.__owner__:
            return self._with(self.__forward_arg__, owner).evaluate(
                globals=globals, locals=locals, type_params=type_params, format=format
            )
        owner, code = self.__owner__, self.__forward_code__
        outer = self._default_globals() if globals is None else globals
        parameters = getattr(owner, "__type_params__", ()) if type_params is None else type_params
        inner = {it.__name__: it for it in parameters} | _contents(self._cells)
        inner.update(
            (vars(owner) if isinstance(owner, type) else {}) if locals is None else locals, **self._extras
        )
        try:
            return eval(code, dict(outer), inner)
        except Exception:
            if format == _VALUE:
                raise
        origin, known = self._with(""), vars(builtins) | outer | inner
        origin._globals = outer
        try:
            return _settle(eval(code, {name: _StandIn(name, origin) for name in _names_in(code)} | known))
        except Exception:  # noqa: BLE001
            return self

    def _with(self, text: str, owner: Any = None) -> Any:
        made = ForwardRef(text, module=self.__forward_module__, is_class=self.__forward_is_class__)
        made.__owner__ = self.__owner__ if owner is None else owner
        made._globals, made._cells, made._extras = self._globals, self._cells, self._extras
        return made

    def _key(self) -> Any:
        return self.__forward_arg__, self.__forward_module__, self.__forward_is_class__, id(self._globals)

    def __eq__(self, other: object) -> Any:
        if not isinstance(other, ForwardRef):
            return NotImplemented
        return self._key() == other._key() and self.__owner__ == other.__owner__

    def __hash__(self) -> int:
        return hash(self._key())

    def __or__(self, other: Any) -> Any:
        return _Union[self, other]

    def __ror__(self, other: Any) -> Any:
        return _Union[other, self]

    def __repr__(self) -> str:
        details = {
            "module": self.__forward_module__,
            "is_class": self.__forward_is_class__ or None,
            "owner": self.__owner__,
        }
        shown = "".join(f", {name}={value!r}" for name, value in details.items() if value is not None)
        return f"ForwardRef({self.__forward_arg__!r}{shown})"


def _contents(cells: Any) -> Any:
    found = {}
    for name, cell in cells.items():
        try:
            found[name] = cell.cell_contents
        except ValueError:
            continue
    return found


# Operators by how tightly they bind.
_LEVELS: tuple[str, ...] = (
    "lt < le <= eq == ne != gt > ge >=",
    "or |",
    "xor ^",
    "and &",
    "lshift << rshift >>",
    "add + sub -",
)
_LEVELS += ("mul * matmul @ truediv / floordiv // mod %", "invert ~ pos + neg -", "pow **")
_UNARY, _POWER, _ATOM = 7, 8, 9


class _StandIn:
    """Takes the place of a name, and spells out whatever is done to it."""

    def __init__(self, text: str, origin: Any, level: int = _ATOM) -> None:
        self._spelling_ = text, origin, level

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name.endswith("__"):
            raise AttributeError(name)
        return _extend(self, f".{name}")

    def __getitem__(self, key: Any) -> Any:
        origin = _origin(self)
        inside = _text(key, origin)
        return _extend(self, f"[{inside[1:-1] if type(key) is tuple and key else inside}]")

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        origin = _origin(self)
        shown = [
            *(_text(it, origin) for it in args),
            *(f"{key}={_text(it, origin)}" for key, it in kwargs.items()),
        ]
        return _extend(self, f"({', '.join(shown)})")

    def __iter__(self) -> Any:
        yield _StandIn(f"*{_text(self, None, 1)}", _origin(self))

    def __bool__(self) -> bool:
        """False for a comparison, or a union would take each of its members for a repeat of this one."""
        return bool(self._spelling_[2])

    def __repr__(self) -> str:
        return _text(self)

    def __format__(self, format_spec: Any) -> Any:
        raise TypeError("Cannot stringify annotation containing string formatting")

    __hash__ = object.__hash__


def _origin(stand_in: Any) -> Any:
    return stand_in._spelling_[1]


def _extend(stand_in: Any, suffix: str) -> Any:
    return _StandIn(_text(stand_in, None, _ATOM) + suffix, _origin(stand_in))


def _text(value: Any, origin: Any = None, level: int = 0) -> str:
    """Source text for a value. With an origin, one that has no literal is kept there under a new name."""
    kind = type(value)
    if kind is _StandIn:
        text, _, own = value._spelling_
        return f"({text})" if own < level else str(text)
    if kind is slice:
        parts = value.start, value.stop, *([] if value.step is None else [value.step])
        return ":".join("" if it is None else _text(it, origin) for it in parts)
    if kind is dict:
        return (
            "{" + ", ".join(f"{_text(key, origin)}: {_text(it, origin)}" for key, it in value.items()) + "}"
        )
    if kind in (list, tuple, set) and value:
        ends = repr(kind([0]))
        return (
            ends[0]
            + ", ".join(_text(it, origin) for it in value)
            + (ends[2:] if len(value) == 1 else ends[-1])
        )
    if kind is _Template:
        return "t" + repr("".join(map(_template_part, value)))
    if origin is None or value in (None, ..., (), []) or kind in (str, bytes, int, bool, float, complex):
        return "..." if value is ... else type_repr(value)
    name = f"__annotationlib_name_{len(origin._extras) + 1}__"
    origin._extras[name] = value
    return name


def _template_part(part: Any) -> str:
    if isinstance(part, str):
        return part.replace("{", "{{").replace("}", "}}")
    conversion, spec = part.conversion and f"!{part.conversion}", part.format_spec and f":{part.format_spec}"
    return f"{{{part.expression}{conversion or ''}{spec}}}"


def _operator(symbol: str, level: int, is_reflected: bool) -> Any:
    def method(self: Any, *other: Any) -> Any:
        origin = _origin(self)
        if not other:
            return _StandIn(symbol + _text(self, origin, level), origin, level)
        left, right = (other[0], self) if is_reflected else (self, other[0])
        left, right = (
            _text(left, origin, level + (level in (0, _POWER))),
            _text(right, origin, level + (level != _POWER)),
        )
        return _StandIn(f"{left} {symbol} {right}", origin, level)

    return method


for _level, _row in enumerate(_LEVELS):
    for _name, _symbol in zip(_row.split()[::2], _row.split()[1::2], strict=True):
        for _side in ("",) if _level in (0, _UNARY) else ("", "r"):
            setattr(_StandIn, f"__{_side}{_name}__", _operator(_symbol, _level, bool(_side)))


def _settle(value: Any) -> Any:
    """Replaces the stand-ins in a value with forward references."""
    if type(value) is _StandIn:
        return _origin(value)._with(_text(value))
    if type(value) in (list, tuple, set):
        return type(value)(map(_settle, value))
    if isinstance(value, type) or not isinstance(args := getattr(value, "__args__", None), tuple):
        return value
    settled = _settle(args)
    if all(new is old for new, old in zip(settled, args, strict=True)):
        return value
    if isinstance(value, _Union):
        return _Union[settled]
    return (
        value.copy_with(settled) if hasattr(type(value), "copy_with") else _Alias(value.__origin__, settled)
    )


def _run(function: Any, origin: Any, is_blind: bool) -> Any:
    """Calls a copy of the function, with stand-ins for undefined names or, if blind, for all."""
    code, known = function.__code__, {} if is_blind else function.__builtins__ | function.__globals__
    scope = {name: _StandIn(name, origin) for name in _names_in(code)} | known
    if "__conditional_annotations__" in function.__globals__:
        scope["__conditional_annotations__"] = function.__globals__["__conditional_annotations__"]
    cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
    filled = _contents(cells)
    for name in code.co_freevars:
        if name == "__classdict__":
            cells[name] = CellType({}) if is_blind else cells[name]
        elif name != "__conditional_annotations__" and (is_blind or name not in filled):
            cells[name] = CellType(_StandIn(name, origin))
    copy = FunctionType(code, scope, None, function.__defaults__, tuple(cells.values()))
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy(_FAKE_GLOBALS)


def spell_out(function: Any, each: Any) -> Any:
    """The function's annotations as text."""
    return each(lambda it: it if isinstance(it, str) else _text(it), _run(function, None, True))


def evaluate_leniently(function: Any, owner: Any, each: Any) -> Any:
    """The function's annotations, with forward references for what cannot be evaluated."""
    origin = ForwardRef("", owner=owner, is_class=isinstance(owner, type))
    origin._globals = function.__globals__
    origin._cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    try:
        return each(_settle, _run(function, origin, False))
    except NotImplementedError:
        raise
    except Exception:  # noqa: BLE001
        texts = _run(function, origin, True)
    return each(
        lambda it: (
            it if isinstance(it, str) else origin._with(_text(it, origin)).evaluate(format=_FORWARDREF)
        ),
        texts,
    )
