"""`Any`, which many modules want alone."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    import typing

__name__ = "typing"


class _AnyMeta(type):
    def __instancecheck__(cls, obj: typing.Any) -> bool:
        if cls is Any:
            raise TypeError("typing.Any cannot be used with isinstance()")
        return super().__instancecheck__(obj)

    def __repr__(cls) -> str:
        return "typing.Any" if cls is Any else super().__repr__()


class Any(metaclass=_AnyMeta):
    """The type that is compatible with every type."""

    def __new__(cls, *args: typing.Any, **kwargs: typing.Any) -> typing.Any:
        if cls is Any:
            raise TypeError("Any cannot be instantiated")
        return super().__new__(cls)
