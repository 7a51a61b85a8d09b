"""The objects that template string literals make."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Interpolation", "Template", "convert"]

Template: Any = type(t"")
Interpolation: Any = type(t"{0}".interpolations[0])


def convert(obj: Any, /, conversion: Any) -> Any:
    """Applies a conversion as an f-string would: "s", "r", "a" or None."""
    if conversion not in (None, "s", "r", "a"):
        raise ValueError(f"invalid conversion specifier: {conversion}")
    return obj if conversion is None else {"s": str, "r": repr, "a": ascii}[conversion](obj)
