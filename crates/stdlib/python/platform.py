"""What the interpreter is, and what it runs on. What cannot be found out is an empty string."""

import sys
from collections import namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

uname_result = namedtuple("uname_result", "system node release version machine processor")
_SYSTEMS = {"win32": "Windows", "freebsd": "FreeBSD", "openbsd": "OpenBSD", "netbsd": "NetBSD"}


def _read(path: str) -> str:
    try:
        with open(path, encoding="utf-8") as file:
            return file.read().strip()
    except OSError:
        return ""


def _kernel(fact: str) -> str:
    return _read(f"/proc/sys/kernel/{fact}")


def system() -> str:
    """The operating system, such as "Linux"."""
    return _SYSTEMS.get(sys.platform, sys.platform.title())


def node() -> str:
    """The computer's name."""
    return _kernel("hostname")


def release() -> str:
    """The system's release."""
    return _kernel("osrelease")


def version() -> str:
    """The version of that release."""
    return _kernel("version")


def machine() -> str:
    """The architecture, such as "x86_64"."""
    return _kernel("arch")


def processor() -> str:
    """The processor's name, which is never known."""
    return ""


def uname() -> uname_result:
    """All six of those."""
    return uname_result(system(), node(), release(), version(), machine(), processor())


def platform(aliased: bool = False, terse: bool = False) -> str:
    """The system in one string, for people to read."""
    return "-".join(filter(None, [system(), release(), "" if terse else machine()]))


def architecture(executable: str = "", bits: str = "", linkage: str = "") -> tuple[str, str]:
    """The width of a pointer, and the format of programs."""
    return bits or f"{sys.maxsize.bit_length() + 1}bit", linkage


def python_implementation() -> str:
    """The interpreter's name."""
    return sys.implementation.name


def python_version_tuple() -> tuple[str, ...]:
    """The version of the language, as three strings."""
    return tuple(map(str, sys.version_info[:3]))


def python_version() -> str:
    """The version of the language."""
    return ".".join(python_version_tuple())


def python_build() -> tuple[str, str]:
    """The interpreter's own name and version, and the date of its build."""
    return sys.version.partition("(")[2].rstrip(")"), ""


def python_compiler() -> str:
    """What the interpreter was compiled with."""
    return "rustc"


python_branch = python_revision = processor


def libc_ver(executable: Any = None, lib: str = "", version: str = "", chunksize: int = 16384) -> Any:
    """The defaults that it is given, because the C library is never known."""
    return lib, version


def mac_ver(release: str = "", versioninfo: Any = ("", "", ""), machine: str = "") -> Any:
    """The same for the version of macOS."""
    return release, versioninfo, machine


def win32_ver(release: str = "", version: str = "", csd: str = "", ptype: str = "") -> Any:
    """The same for the version of Windows."""
    return release, version, csd, ptype


def win32_edition() -> None:
    """None, as on every system but Windows."""


def freedesktop_os_release() -> dict[str, str]:
    """The fields of the file that describes a Linux distribution."""
    import shlex

    paths = "/etc/os-release", "/usr/lib/os-release"
    if not (text := _read(paths[0]) or _read(paths[1])):
        raise FileNotFoundError(2, f"Unable to read files {', '.join(paths)}")
    fields = (word.partition("=") for word in shlex.split(text, comments=True))
    return {"NAME": "Linux", "ID": "linux", "PRETTY_NAME": "Linux"} | {key: value for key, _, value in fields}


if __name__ == "__main__":
    __import__("_commands").run("platform")
