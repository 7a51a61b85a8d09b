"""How the interpreter was built, and where packages are installed. Its own library is embedded."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_VARIABLES: dict[str, Any] = {
    "py_version": "{}.{}.{}".format(*sys.version_info),
    "py_version_short": "{}.{}".format(*sys.version_info),
    "py_version_nodot": "{}{}".format(*sys.version_info),
    "abiflags": "",
    # No extension can be loaded, but installers make a wheel's tag from this.
    "EXT_SUFFIX": ".vm.so",
    "Py_DEBUG": 0,
    "Py_GIL_DISABLED": 0,
    "SIZEOF_VOID_P": (sys.maxsize.bit_length() + 1) // 8,
    "userbase": os.environ.get("PYTHONUSERBASE") or os.path.join(os.environ.get("HOME", "~"), ".local"),
    **dict.fromkeys(("base", "platbase", "projectbase", "prefix", "exec_prefix"), sys.prefix),
}


def _layout(base: str, library: str, packages: str, headers: str) -> dict[str, str]:
    folders = dict.fromkeys(("stdlib", "platstdlib"), library) | dict.fromkeys(
        ("purelib", "platlib"), library + packages
    )
    folders |= {"include": headers, "platinclude": headers, "scripts": "/bin", "data": ""}
    return {name: base + folder for name, folder in folders.items()}


_VERSIONED = "/lib/python{py_version_short}", "/site-packages", "/include/python{py_version_short}"
_SCHEMES = dict.fromkeys(("posix_prefix", "posix_venv", "venv"), _layout("{base}", *_VERSIONED))
_SCHEMES["posix_user"] = _layout("{userbase}", *_VERSIONED)
_SCHEMES["posix_home"] = _layout("{base}", "/lib/python", "", "/include/python")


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


def get_scheme_names() -> tuple[str, ...]:
    """The layouts of an installation."""
    return tuple(sorted(_SCHEMES))


def get_preferred_scheme(key: str) -> str:
    """The layout for installing under a "prefix", a "home" or the "user"."""
    return {it: f"posix_{it}" for it in ("prefix", "home", "user")}[key]


def get_default_scheme() -> str:
    """The usual layout."""
    return "posix_prefix"


def get_path_names() -> tuple[str, ...]:
    """The kinds of folder in a layout."""
    return tuple(it for it in _SCHEMES["venv"] if it != "platinclude")


def get_paths(scheme: Any = None, vars: Any = None, expand: bool = True) -> dict[str, str]:
    """The folders of a layout."""
    values, folders = _VARIABLES | (vars or {}), _SCHEMES[scheme or get_default_scheme()]
    return {
        name: os.path.normpath(it.format(**values) or "/") if expand else it for name, it in folders.items()
    }


def get_path(name: str, scheme: Any = None, vars: Any = None, expand: bool = True) -> str:
    """One folder of a layout."""
    return get_paths(scheme, vars, expand)[name]
