"""What a t-string evaluates to."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_GenericAlias = type(list[int])


def _refuse_subclass(cls: type) -> None:
    name = cls.__mro__[-2].__name__
    raise TypeError(f"type 'string.templatelib.{name}' is not an acceptable base type")


def _field(name: str) -> property:
    return property(lambda self: getattr(self, name))


class Interpolation:
    """One replacement field of a t-string: its value, and how it was written."""

    __module__ = "string.templatelib"
    __slots__ = ("_conversion", "_expression", "_format_spec", "_value")
    __match_args__ = ("value", "expression", "conversion", "format_spec")
    __class_getitem__: object = classmethod(_GenericAlias)

    def __init__(
        self, value: object, expression: str = "", conversion: str | None = None, format_spec: str = ""
    ) -> None:
        texts = {
            "expression": expression,
            "conversion": "" if conversion is None else conversion,
            "format_spec": format_spec,
        }
        for name, text in texts.items():
            if not isinstance(text, str):
                raise TypeError(f"Interpolation() argument '{name}' must be str, not {type(text).__name__}")
        if conversion not in (None, "s", "a", "r"):
            raise ValueError("Interpolation() argument 'conversion' must be one of 's', 'a' or 'r'")
        self._value, self._expression = value, expression
        self._conversion, self._format_spec = conversion, format_spec

    def __init_subclass__(cls) -> None:
        _refuse_subclass(cls)

    value = _field("_value")
    expression = _field("_expression")
    conversion = _field("_conversion")
    format_spec = _field("_format_spec")

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Interpolation, (self._value, self._expression, self._conversion, self._format_spec)

    def __repr__(self) -> str:
        return f"Interpolation{self.__reduce__()[1]!r}"


class Template:
    """The texts of a t-string, with an interpolation between each two."""

    __module__ = "string.templatelib"
    __slots__ = ("_interpolations", "_strings")
    __class_getitem__: object = classmethod(_GenericAlias)

    def __init__(self, *parts: str | Interpolation) -> None:
        strings, interpolations = [""], []
        for part in parts:
            if isinstance(part, str):
                strings[-1] += part
            elif isinstance(part, Interpolation):
                interpolations.append(part)
                strings.append("")
            else:
                raise TypeError(
                    "Template.__new__ *args need to be of type 'str' or 'Interpolation', "
                    f"got {type(part).__name__}"
                )
        self._strings, self._interpolations = tuple(strings), tuple(interpolations)

    def __init_subclass__(cls) -> None:
        _refuse_subclass(cls)

    strings = _field("_strings")
    interpolations = _field("_interpolations")

    @property
    def values(self) -> tuple[object, ...]:
        """The value of each interpolation."""
        return tuple(part.value for part in self._interpolations)

    def __iter__(self) -> Iterator[str | Interpolation]:
        for index, text in enumerate(self._strings):
            if text:
                yield text
            yield from self._interpolations[index : index + 1]

    def __add__(self, other: Template) -> Template:
        if not isinstance(other, Template):
            raise TypeError(
                "can only concatenate string.templatelib.Template "
                f'(not "{type(other).__name__}") to string.templatelib.Template'
            )
        return Template(*self, *other)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Template, tuple(self)

    def __repr__(self) -> str:
        return f"Template(strings={self._strings!r}, interpolations={self._interpolations!r})"
