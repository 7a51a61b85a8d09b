"""How the interpreter was built. Its library is embedded, so it has no installation paths."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_VARIABLES: dict[str, Any] = {
    "py_version": "{}.{}.{}".format(*sys.version_info),
    "py_version_short": "{}.{}".format(*sys.version_info),
    "py_version_nodot": "{}{}".format(*sys.version_info),
    "abiflags": "",
    "Py_DEBUG": 0,
    "Py_GIL_DISABLED": 0,
    "SIZEOF_VOID_P": (sys.maxsize.bit_length() + 1) // 8,
}


def get_config_var(name: str) -> Any:
    """One variable, or None if there is no such thing."""
    return _VARIABLES.get(name)


def get_config_vars(*args: str) -> Any:
    """A list of the named variables, or with no names a dict of them all."""
    return [*map(get_config_var, args)] if args else _VARIABLES


def get_python_version() -> Any:
    """The major and minor version of the language."""
    return _VARIABLES["py_version_short"]


def get_platform() -> str:
    """The system and the architecture, such as "linux-x86_64"."""
    from platform import machine

    return f"{sys.platform}-{machine()}".rstrip("-")


def is_python_build() -> bool:
    """False: this is not a tree in which CPython was built."""
    return False


def get_path_names() -> tuple[str, ...]:
    """The names of the installation paths, of which there are none."""
    return ()


def get_paths(scheme: Any = None, vars: Any = None, expand: bool = True) -> dict[str, str]:
    """Those paths."""
    return {}


def get_path(name: str, scheme: Any = None, vars: Any = None, expand: bool = True) -> str:
    """Raises `KeyError`."""
    raise KeyError(f"there is no installation path {name!r}: the library is embedded")
