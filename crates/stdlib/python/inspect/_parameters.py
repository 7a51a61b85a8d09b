"""Parameters, signatures, and the binding of arguments to them."""

from enum import IntEnum
from keyword import iskeyword
from types import MappingProxyType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _empty:
    """Stands for a default or an annotation that there is not."""


class _ParameterKind(IntEnum):
    POSITIONAL_ONLY, POSITIONAL_OR_KEYWORD, VAR_POSITIONAL, KEYWORD_ONLY, VAR_KEYWORD = range(5)

    @property
    def description(self) -> str:
        """The kind in words."""
        return self.name.lower().replace("_only", "-only").replace("var_", "variadic ").replace("_", " ")

    def __str__(self) -> str:
        return self.name


POSITIONAL, EITHER, REST, KEYWORD, KEYWORDS = _ParameterKind


def formatannotation(
    annotation: Any, base_module: Any = None, *, quote_annotation_strings: bool = True
) -> str:
    """An annotation as it appears in a signature."""
    module = getattr(annotation, "__module__", None)
    if isinstance(annotation, str) and not quote_annotation_strings:
        return annotation
    if module == "typing":
        import re

        return re.sub(r"(?<![\w.])typing\.", "", repr(annotation))
    if isinstance(annotation, type):
        return f"{module}." * (module not in ("builtins", base_module)) + annotation.__qualname__
    return annotation.__forward_arg__ if type(annotation).__name__ == "ForwardRef" else repr(annotation)


def _state(self: Any) -> Any:
    """Having a `__getstate__` of their own lets these classes be pickled in the oldest protocols too."""
    return object.__getstate__(self)


class Parameter:
    """One parameter of a callable."""

    __slots__ = ("_annotation", "_default", "_kind", "_name")
    __getstate__ = _state
    POSITIONAL_ONLY, POSITIONAL_OR_KEYWORD, VAR_POSITIONAL, KEYWORD_ONLY, VAR_KEYWORD = _ParameterKind
    empty = _empty
    name = property(lambda self: self._name)
    kind = property(lambda self: self._kind)
    default = property(lambda self: self._default)
    annotation = property(lambda self: self._annotation)

    def __init__(self, name: Any, kind: Any, *, default: Any = _empty, annotation: Any = _empty) -> None:
        if kind not in range(len(_ParameterKind)):
            raise ValueError(f"value {kind!r} is not a valid Parameter.kind")
        kind = _ParameterKind(kind)
        if kind in (REST, KEYWORDS) and default is not _empty:
            raise ValueError(f"{kind.description} parameters cannot have default values")
        if not isinstance(name, str):
            raise TypeError(f"name must be a str, not a {type(name).__name__}")
        if name[:1] == "." and name[1:].isdigit():
            name, kind = "implicit" + name[1:], POSITIONAL
        if not name.isidentifier() or (iskeyword(name) and kind != POSITIONAL):
            raise ValueError(f"{name!r} is not a valid parameter name")
        self._name, self._kind, self._default, self._annotation = name, kind, default, annotation

    def _fields(self) -> dict[str, Any]:
        return {
            "name": self._name,
            "kind": self._kind,
            "default": self._default,
            "annotation": self._annotation,
        }

    def replace(self, **changes: Any) -> Any:
        """A copy with another name, kind, default or annotation."""
        return type(self)(**self._fields() | changes)

    __replace__ = replace

    def _spell(self, quote: bool) -> str:
        text, equals = "*" * (self._kind == REST) + "**" * (self._kind == KEYWORDS) + self._name, "="
        if self._annotation is not _empty:
            text, equals = (
                f"{text}: {formatannotation(self._annotation, quote_annotation_strings=quote)}",
                " = ",
            )
        return text if self._default is _empty else f"{text}{equals}{self._default!r}"

    def __str__(self) -> str:
        return self._spell(True)

    def __repr__(self) -> str:
        return f'<{type(self).__name__} "{self}">'

    def __eq__(self, other: object) -> bool:
        return self._fields() == other._fields() if isinstance(other, Parameter) else NotImplemented

    def __hash__(self) -> int:
        return hash((*self._fields().values(),))


class Signature:
    """The parameters and the return annotation of a callable."""

    __slots__ = ("_parameters", "_return_annotation")
    __getstate__ = _state
    empty = _empty
    parameters = property(lambda self: MappingProxyType(self._parameters))
    return_annotation = property(lambda self: self._return_annotation)

    def __init__(
        self, parameters: Any = None, *, return_annotation: Any = _empty, __validate_parameters__: bool = True
    ) -> None:
        from collections import OrderedDict

        self._parameters: dict[str, Parameter] = OrderedDict()
        self._return_annotation = return_annotation
        previous, has_default = None, False
        for parameter in parameters or ():
            kind = parameter.kind
            if __validate_parameters__ and previous is not None:
                if kind < previous:
                    order = f"{previous.description} parameter before {kind.description} parameter"
                    raise ValueError(f"wrong parameter order: {order}")
                if kind == previous and kind in (REST, KEYWORDS):
                    raise ValueError(f"more than one {kind.description} parameter")
                if kind <= EITHER and has_default and parameter.default is _empty:
                    raise ValueError("non-default argument follows default argument")
                if parameter.name in self._parameters:
                    raise ValueError(f"duplicate parameter name: {parameter.name!r}")
            previous, has_default = kind, parameter.default is not _empty
            self._parameters[parameter.name] = parameter

    @classmethod
    def from_callable(cls, obj: Any, **options: Any) -> Any:
        """The signature of a callable, as an instance of this class. The options are those of `signature`."""
        from ._signatures import signature

        found = signature(obj, **options)
        return (
            found
            if isinstance(found, cls)
            else cls(found.parameters.values(), return_annotation=found.return_annotation)
        )

    def replace(self, **changes: Any) -> Any:
        """A copy with other parameters or another return annotation."""
        parameters = changes.pop("parameters", self._parameters.values())
        return type(self)(parameters, **{"return_annotation": self._return_annotation} | changes)

    __replace__ = replace

    def bind(self, /, *args: Any, **kwargs: Any) -> BoundArguments:
        """Matches arguments to the parameters as a call would."""
        return self._match(args, kwargs, False)

    def bind_partial(self, /, *args: Any, **kwargs: Any) -> BoundArguments:
        """As `bind`, but arguments may be left out."""
        return self._match(args, kwargs, True)

    def _match(self, args: Any, kwargs: Any, is_partial: bool) -> BoundArguments:
        bound: dict[str, Any] = {}
        misplaced, collector = [], None
        first_unfilled = len(args)
        for index, (name, parameter) in enumerate(self._parameters.items()):
            kind, is_required = parameter.kind, parameter.default is _empty and not is_partial
            if args and kind == REST:
                bound[name], args = args, ()
            elif args and kind <= EITHER:
                if kind == EITHER and name in kwargs:
                    raise TypeError(f"multiple values for argument {name!r}")
                bound[name], args = args[0], args[1:]
            elif args:
                break
            elif kind in (REST, KEYWORDS):
                collector = name if kind == KEYWORDS else None
            elif name in kwargs and kind != POSITIONAL:
                bound[name] = kwargs.pop(name)
            elif name in kwargs and parameter.default is not _empty:
                misplaced.append(name)
            elif is_required or name in kwargs:
                is_special = name in kwargs or (kind == KEYWORD and index == first_unfilled)
                raise TypeError(f"missing a required {f'{kind.description} ' * is_special}argument: {name!r}")
        if args:
            raise TypeError("too many positional arguments")
        if kwargs and collector:
            bound[collector] = kwargs
        elif misplaced:
            names = ", ".join(misplaced)
            raise TypeError(f"got some positional-only arguments passed as keyword arguments: {names!r}")
        elif kwargs:
            raise TypeError(f"got an unexpected keyword argument {next(iter(kwargs))!r}")
        return BoundArguments(self, bound)

    def format(self, *, max_width: int | None = None, quote_annotation_strings: bool = True) -> str:
        """The signature as text, with a line for each parameter if it is wider than `max_width`."""
        parts = [it._spell(quote_annotation_strings) for it in self._parameters.values()]
        kinds = [it.kind for it in self._parameters.values()]
        if KEYWORD in kinds and REST not in kinds:
            parts.insert(kinds.index(KEYWORD), "*")
        if POSITIONAL in kinds:
            parts.insert(kinds.count(POSITIONAL), "/")
        text = f"({', '.join(parts)})"
        if max_width is not None and len(text) > max_width:
            text = "(\n    " + ",\n    ".join(parts) + "\n)"
        if self._return_annotation is _empty:
            return text
        result = formatannotation(self._return_annotation, quote_annotation_strings=quote_annotation_strings)
        return f"{text} -> {result}"

    def _key(self) -> Any:
        # The order of keyword-only parameters makes no difference.
        ordered = sorted(self._parameters.values(), key=lambda it: it.name if it.kind == KEYWORD else "")
        return *ordered, self._return_annotation

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, Signature) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def __str__(self) -> str:
        return self.format()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self}>"


class BoundArguments:
    """Arguments by the names of the parameters that they go to."""

    __slots__ = ("__weakref__", "_signature", "arguments")
    __getstate__ = _state
    signature = property(lambda self: self._signature)
    args = property(lambda self: self._split()[0])
    kwargs = property(lambda self: self._split()[1])

    def __init__(self, signature: Signature, arguments: dict[str, Any]) -> None:
        self._signature, self.arguments = signature, arguments

    def _split(self) -> Any:
        args: list[Any] = []
        kwargs: dict[str, Any] = {}
        in_order = True
        for name, parameter in self._signature.parameters.items():
            in_order &= name in self.arguments and parameter.kind <= REST
            if name in self.arguments:
                value = self.arguments[name]
                if in_order:
                    args += value if parameter.kind == REST else [value]
                else:
                    kwargs.update(value if parameter.kind == KEYWORDS else {name: value})
        return tuple(args), kwargs

    def apply_defaults(self) -> None:
        """Fills in the parameters that were given no argument."""
        parameters = self._signature.parameters
        every: Any = {
            name: {REST: (), KEYWORDS: {}}.get(it.kind, it.default) for name, it in parameters.items()
        }
        self.arguments = {name: it for name, it in (every | self.arguments).items() if it is not _empty}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, BoundArguments):
            return NotImplemented
        return (self._signature, self.arguments) == (other._signature, other.arguments)

    def __repr__(self) -> str:
        return (
            f"<{type(self).__name__} ({', '.join(f'{name}={it!r}' for name, it in self.arguments.items())})>"
        )


for _class in _empty, _ParameterKind, Parameter, Signature, BoundArguments:
    _class.__module__ = "inspect"
