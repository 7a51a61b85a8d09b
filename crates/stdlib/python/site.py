"""The folders in which packages are installed. Nothing is added to `sys.path` unless a program asks."""

import os
import sys
import sysconfig

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PREFIXES, ENABLE_USER_SITE = [sys.prefix, sys.exec_prefix], False
USER_BASE: str = sysconfig.get_config_var("userbase")
USER_SITE = sysconfig.get_path("purelib", "posix_user")


def getuserbase() -> str:
    """The root of the user's own installations."""
    return USER_BASE


def getusersitepackages() -> str:
    """The folder of the user's own packages."""
    return USER_SITE


def getsitepackages(prefixes: Any = None) -> list[str]:
    """The folder of packages under each prefix."""
    bases = dict.fromkeys(filter(None, PREFIXES if prefixes is None else prefixes))
    return [sysconfig.get_path("purelib", "posix_prefix", {"base": it}) for it in bases]


def _add(path: str) -> None:
    if (path := os.path.abspath(path)) not in sys.path:
        sys.path.append(path)


def addpackage(sitedir: str, name: str, known_paths: Any = None) -> None:
    """Carries out a .pth file, whose lines are folders to add or `import` statements."""
    with open(os.path.join(sitedir, name), encoding="utf-8-sig") as file:
        lines = file.read().splitlines()
    for line in lines:
        if line.startswith(("import ", "import\t")):
            exec(line)  # noqa: S102
        elif line.strip()[:1] not in ("", "#") and os.path.exists(
            path := os.path.join(sitedir, line.rstrip())
        ):
            _add(path)


def addsitedir(sitedir: str, known_paths: Any = None) -> None:
    """Adds a folder to `sys.path`, and carries out its .pth files."""
    _add(sitedir)
    for name in sorted(os.listdir(sitedir)) if os.path.isdir(sitedir) else ():
        if name.endswith(".pth") and name[0] != ".":
            addpackage(sitedir, name)
