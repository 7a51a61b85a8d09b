"""The folders in which packages are installed. `main` runs at the start only in a virtual environment."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_VERSION = "{}.{}".format(*sys.version_info)

PREFIXES, ENABLE_USER_SITE = [sys.prefix], False
USER_BASE = os.environ.get("PYTHONUSERBASE") or os.path.join(os.environ.get("HOME", "~"), ".local")
USER_SITE = f"{USER_BASE}/lib/python{_VERSION}/site-packages"


def getuserbase() -> str:
    """The root of the user's own installations."""
    return USER_BASE


def getusersitepackages() -> str:
    """The folder of the user's own packages."""
    return USER_SITE


def check_enableusersite() -> bool:
    """False: the user's own folder is never added."""
    return False


def _settings(prefix: str) -> dict[str, str]:
    """What the `pyvenv.cfg` of an environment says."""
    with open(os.path.join(prefix, "pyvenv.cfg"), encoding="utf-8-sig", errors="surrogateescape") as file:
        return {key.strip().lower(): value.strip() for key, _, value in (it.partition("=") for it in file)}


def _library_name(prefix: str) -> str:
    """The folder of `lib` that has the packages.

    An environment of another Python names it by that one's version.
    """
    usual = f"python{_VERSION}"
    if prefix != sys.prefix or prefix == sys.base_prefix or os.path.isdir(f"{prefix}/lib/{usual}"):
        return usual
    settings = _settings(prefix)
    return "python" + ".".join(settings.get("version", settings.get("version_info", _VERSION)).split(".")[:2])


def getsitepackages(prefixes: Any = None) -> list[str]:
    """The folder of packages under each prefix."""
    bases = dict.fromkeys(filter(None, PREFIXES if prefixes is None else prefixes))
    return [os.path.join(it, "lib", _library_name(it), "site-packages") for it in bases]


def makepath(*paths: str) -> tuple[str, str]:
    """An absolute path, and the form in which it is compared."""
    path = os.path.abspath(os.path.join(*paths))
    return path, os.path.normcase(path)


def _add(path: str, known_paths: Any) -> None:
    if (path := os.path.abspath(path)) not in (sys.path if known_paths is None else known_paths):
        sys.path.append(path)
    if known_paths is not None:
        known_paths.add(path)


def _report(heading: str, error: BaseException) -> None:
    import traceback

    print(heading, "".join(traceback.format_exception(error)), sep="\n", file=sys.stderr)


def addpackage(sitedir: str, name: str, known_paths: Any = None) -> Any:
    """Carries out a .pth file, whose lines are folders to add or `import` statements.

    These may read `sitedir`.
    """
    try:
        with open(
            file_name := os.path.join(sitedir, name), encoding="utf-8-sig", errors="surrogateescape"
        ) as file:
            lines = file.read().splitlines()
    except OSError:
        return known_paths
    for number, line in enumerate(lines, 1):
        try:
            if line.startswith(("import ", "import\t")):
                exec(line)  # noqa: S102
            elif line.strip()[:1] not in ("", "#") and os.path.exists(
                path := os.path.join(sitedir, line.rstrip())
            ):
                _add(path, known_paths)
        except Exception as error:  # noqa: BLE001
            _report(f"Error processing line {number} of {file_name}:\n", error)
            print("Remainder of file ignored", file=sys.stderr)
            break
    return known_paths


def addsitedir(sitedir: str, known_paths: Any = None) -> Any:
    """Adds a folder to `sys.path`, and carries out its .pth files."""
    _add(sitedir := os.path.abspath(sitedir), known_paths)
    for name in sorted(os.listdir(sitedir)) if os.path.isdir(sitedir) else ():
        if name.endswith(".pth") and name[0] != ".":
            addpackage(sitedir, name, known_paths)
    return known_paths


def main() -> None:
    """Adds the environment's packages to `sys.path`, and imports `sitecustomize` if there is one."""
    for folder in filter(os.path.isdir, getsitepackages() if sys.prefix != sys.base_prefix else ()):
        addsitedir(folder)
    try:
        __import__("sitecustomize")
    except Exception as error:  # noqa: BLE001
        if not isinstance(error, ImportError) or error.name != "sitecustomize":
            _report("Error in sitecustomize:", error)


def _show(words: list[str]) -> int:
    asked = [
        path for option, path in [("--user-base", USER_BASE), ("--user-site", USER_SITE)] if option in words
    ]
    if asked:
        print(os.pathsep.join(asked))
        # That is the status for a user's folder that is turned off.
        return 1
    if words:
        print("usage: -m site [--user-base] [--user-site]", file=sys.stderr)
        return 10
    print("sys.path = [", *(f"    {entry!r}," for entry in sys.path), "]", sep="\n")
    for name, path in ("USER_BASE", USER_BASE), ("USER_SITE", USER_SITE):
        print(f"{name}: {path!r} ({'exists' if os.path.isdir(path) else "doesn't exist"})")
    print(f"ENABLE_USER_SITE: {ENABLE_USER_SITE!r}")
    return 0


if __name__ == "__main__":
    sys.exit(_show(sys.argv[1:]))
