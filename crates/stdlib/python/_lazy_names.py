"""Loading parts of a module when they are first wanted, which keeps its import cheap."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def exports(namespace: dict[str, Any], homes: dict[str, str]) -> tuple[Any, Any]:
    """A module's `__getattr__` and `__dir__`. `homes` gives the names that each other module supplies.

    A submodule may supply its own name.
    """

    def __getattr__(name: str) -> Any:
        for home, names in homes.items():
            if name in names.split():
                module = __import__(home, fromlist=["__name__"])
                return namespace.setdefault(
                    name, module if home.endswith("." + name) else getattr(module, name)
                )
        raise AttributeError(f"module {namespace['__name__']!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*namespace, *" ".join(homes.values()).split()})

    return __getattr__, __dir__
