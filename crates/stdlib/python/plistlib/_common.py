"""What the two formats share."""

from datetime import UTC

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class InvalidFileException(ValueError):
    """The data is not a property list."""

    def __init__(self, message: str = "Invalid file") -> None:
        super().__init__(message)


class UID:
    """A reference within a keyed archive."""

    def __init__(self, data: int) -> None:
        if not isinstance(data, int):
            raise TypeError("data must be an int")
        if not 0 <= data < 1 << 64:
            raise ValueError("UIDs must be positive, and below 2**64")
        self.data = data

    def __index__(self) -> int:
        return self.data

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.data!r})"

    def __reduce__(self) -> Any:
        return type(self), (self.data,)

    def __eq__(self, other: object) -> bool:
        return self.data == other.data if isinstance(other, UID) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.data)


class Options:
    """How dates and dicts are treated."""

    def __init__(self, is_aware: bool, dict_type: Any, sorts: bool = True, skips: bool = False) -> None:
        self.zone, self.dict_type, self.sorts, self.skips = UTC if is_aware else None, dict_type, sorts, skips

    def items(self, mapping: Any) -> list[tuple[str, Any]]:
        """The items to write."""
        pairs = [it for it in mapping.items() if isinstance(it[0], str)]
        if len(pairs) < len(mapping) and not self.skips:
            raise TypeError("keys must be strings")
        return sorted(pairs, key=lambda it: it[0]) if self.sorts else pairs

    def naive(self, moment: Any) -> Any:
        """A time as it is written."""
        return (moment.astimezone(UTC) if self.zone else moment).replace(tzinfo=None)


def checked_integer(number: int) -> int:
    """A number that fits the formats."""
    if not -(1 << 63) <= number < 1 << 64:
        raise OverflowError(number)
    return int(number)
