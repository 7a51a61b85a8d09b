"""How the interpreter was built, and where packages are installed. Its own library is embedded."""

import os
import site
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
    "SOABI": "vm",
    "SHLIB_SUFFIX": ".so",
    "EXE": "",
    "ABIFLAGS": "",
    "abi_thread": "",
    "py_version_nodot_plat": "",
    "Py_ENABLE_SHARED": 0,
    "platlibdir": sys.platlibdir,
    "implementation": "Python",
    "implementation_lower": "python",
    "userbase": site.getuserbase(),
    **dict.fromkeys(("VERSION", "LDVERSION"), "{}.{}".format(*sys.version_info)),
    **dict.fromkeys(("BINDIR", "projectbase"), os.path.dirname(getattr(sys, "_base_executable", ""))),
    **dict.fromkeys(("base", "platbase", "prefix", "exec_prefix"), sys.prefix),
    **dict.fromkeys(("installed_base", "installed_platbase"), sys.base_prefix),
}


def _layout(base: str, packages: str, headers: str, root: str) -> dict[str, str]:
    return {
        **dict.fromkeys(("stdlib", "platstdlib"), root + "/lib/vm{py_version_short}"),
        **dict.fromkeys(("purelib", "platlib"), base + packages),
        **dict.fromkeys(("include", "platinclude"), root + headers),
        "scripts": base + "/bin",
        "data": base,
    }


_VERSIONED = "/lib/python{py_version_short}/site-packages", "/include/python{py_version_short}"
_SCHEMES = {
    **dict.fromkeys(
        ("posix_prefix", "posix_venv", "venv"), _layout("{base}", *_VERSIONED, "{installed_base}")
    ),
    "posix_user": _layout("{userbase}", *_VERSIONED, "{userbase}"),
    "posix_home": _layout("{base}", "/lib/python", "/include/python", "{installed_base}"),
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


def get_scheme_names() -> tuple[str, ...]:
    """The layouts of an installation."""
    return tuple(sorted(_SCHEMES))


def get_preferred_scheme(key: str) -> str:
    """The layout for installing under a "prefix", a "home" or the "user"."""
    if key == "prefix" and sys.prefix != sys.base_prefix:
        return "venv"
    return {it: f"posix_{it}" for it in ("prefix", "home", "user")}[key]


def get_default_scheme() -> str:
    """The usual layout."""
    return get_preferred_scheme("prefix")


def get_path_names() -> tuple[str, ...]:
    """The kinds of folder in a layout."""
    return tuple(it for it in _SCHEMES["venv"] if it != "platinclude")


def get_paths(scheme: Any = None, vars: Any = None, expand: bool = True) -> dict[str, str]:
    """The folders of a layout."""
    values, folders = _VARIABLES | (vars or {}), _SCHEMES[scheme or get_default_scheme()]
    if not expand:
        return dict(folders)
    paths = {name: os.path.normpath(it.format(**values) or "/") for name, it in folders.items()}
    if folders is _SCHEMES["venv"] and values["base"] == sys.prefix:
        paths["purelib"] = paths["platlib"] = site.getsitepackages([sys.prefix])[0]
    return paths


def get_path(name: str, scheme: Any = None, vars: Any = None, expand: bool = True) -> str:
    """One folder of a layout."""
    return get_paths(scheme, vars, expand)[name]


def get_config_h_filename() -> str:
    """Where `pyconfig.h` would be, if extensions could be built."""
    return os.path.join(get_path("platinclude"), "pyconfig.h")


def get_makefile_filename() -> str:
    """Where the `Makefile` would be, if extensions could be built."""
    return os.path.join(get_path("stdlib"), "config", "Makefile")


def parse_config_h(fp: Any, vars: Any = None) -> Any:
    """The names that a C header defines, and as 0 those that it notes to be undefined."""
    found = {} if vars is None else vars
    for line in fp:
        match line.split(None, 2):
            case ["#define", name, value]:
                found[name] = int(value) if value.strip().removeprefix("-").isdecimal() else value.strip()
            case ["/*", "#undef", rest]:
                found[rest.split()[0]] = 0
    return found


if __name__ == "__main__":
    print(f'Platform: "{get_platform()}"\nPython version: "{get_python_version()}"')
    print(f'Current installation scheme: "{get_default_scheme()}"')
    for _title, _values in ("Paths", get_paths()), ("Variables", _VARIABLES):
        print(
            f"\n{_title}: ", *(f'\t{name} = "{value}"' for name, value in sorted(_values.items())), sep="\n"
        )
