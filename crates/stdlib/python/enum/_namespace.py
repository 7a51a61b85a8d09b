"""What the body of an enumeration runs in, and the markers that it can use."""

import builtins
from types import DynamicClassAttribute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "enum"
MISSING: Any = object()
_RESERVED = (
    "order generate_next_value numeric_repr missing ignore iter_member iter_member_by_value "
    "iter_member_by_def add_alias add_value_alias admit finish"
)


class member:
    """Makes its value a member, whatever it is."""

    def __init__(self, value: Any) -> None:
        self.value = value


class nonmember:
    """Keeps its value from becoming a member."""

    def __init__(self, value: Any) -> None:
        self.value = value


class auto:
    """Stands for the next value."""

    def __init__(self, value: Any = MISSING) -> None:
        self.value = value

    def __repr__(self) -> str:
        return f"auto({'_auto_null' if self.value is MISSING else repr(self.value)})"


_Dynamic: Any = DynamicClassAttribute
_plain_property: Any = builtins.property


class property(_Dynamic):  # type: ignore[misc]
    """A property of members, whose name a member may also have."""

    member: Any = None

    def __set_name__(self, ownerclass: Any, name: str) -> None:
        self.name, self.clsname = name, ownerclass.__name__

    def __get__(self, instance: Any, ownerclass: Any = None) -> Any:
        if instance is not None and self.fget is not None:
            return self.fget(instance)
        if self.member is None:
            raise AttributeError(f"{ownerclass!r} has no attribute {self.name!r}")
        return self.member

    def __set__(self, instance: Any, value: Any) -> None:
        if self.fset is None:
            raise AttributeError(f"<enum {self.clsname!r}> cannot set attribute {self.name!r}")
        self.fset(instance, value)

    def __delete__(self, instance: Any) -> None:
        if self.fdel is None:
            raise AttributeError(f"<enum {self.clsname!r}> cannot delete attribute {self.name!r}")
        self.fdel(instance)


def _is_wrapped(name: str, mark: str) -> bool:
    return len(name) > 2 * len(mark) and name == f"{mark}{name.strip('_')}{mark}"


def is_descriptor(value: Any) -> bool:
    return hasattr(value, "__get__") or hasattr(value, "__set__") or hasattr(value, "__delete__")


_dict: Any = dict


class EnumDict(_dict):  # type: ignore[misc]
    """A class namespace that notes which of its names are members."""

    def __init__(self, cls_name: Any = None) -> None:
        self._cls_name, self._has_generated = cls_name, False
        self._member_names: dict[str, None] = {}
        self._last_values: list[Any] = []
        self._ignored: list[str] = []

    member_names = _plain_property(lambda self: list(self._member_names))

    def __setitem__(self, key: Any, value: Any) -> None:
        is_marked = key[:1] == "_"
        if is_marked and self._cls_name and key.startswith(f"_{self._cls_name}__") and not key.endswith("__"):
            pass
        elif is_marked and _is_wrapped(key, "_"):
            value = self._setting(key, value)
        elif is_marked and _is_wrapped(key, "__"):
            key = "_order_" if key == "__order__" else key
        elif key in self._member_names:
            raise TypeError(f"{key!r} already defined as {self[key]!r}")
        elif isinstance(value, nonmember):
            value = value.value
        elif not (key in self._ignored or is_descriptor(value) or self._is_nested_class(value)):
            if key in self:
                raise TypeError(f"{key!r} already defined as {self[key]!r}")
            value = self._resolve(key, value.value if isinstance(value, member) else value)
            self._member_names[key] = None
        super().__setitem__(key, value)

    def update(self, members: Any = (), **more_members: Any) -> None:
        for key, value in *(members.items() if hasattr(members, "keys") else members), *more_members.items():
            self[key] = value

    def _is_nested_class(self, value: Any) -> bool:
        return isinstance(value, type) and f".{value.__qualname__}".endswith(
            f".{self._cls_name}.{value.__name__}"
        )

    def _setting(self, key: str, value: Any) -> Any:
        if key[1:-1] not in _RESERVED.split() and not key.startswith("_repr_"):
            raise ValueError(f"_sunder_ names, such as {key!r}, are reserved for future Enum use")
        if key == "_generate_next_value_" and self._has_generated:
            raise TypeError("_generate_next_value_ must be defined before members")
        if key == "_ignore_":
            value = self._ignored = value.replace(",", " ").split() if isinstance(value, str) else list(value)
            if taken := self._member_names.keys() & value:
                raise ValueError(f"_ignore_ cannot specify already set names: {taken!r}")
        return value

    def _resolve(self, key: str, value: Any) -> Any:
        """Fills in each `auto()` that is the value or an item of it."""
        parts = list(value) if isinstance(value, tuple) else [value]
        automatic = [(at, part) for at, part in enumerate(parts) if isinstance(part, auto)]
        for at, part in automatic:
            if part.value is MISSING:
                generate, self._has_generated = self["_generate_next_value_"], True
                part.value = generate(key, 1, len(self._member_names), self._last_values[:])
            parts[at] = part.value
            self._last_values.append(part.value)
        if not automatic:
            self._last_values.append(value)
            return value
        return getattr(type(value), "_make", type(value))(parts) if isinstance(value, tuple) else parts[0]
