"""The data files of a package."""

import sys
from contextlib import nullcontext
from pathlib import Path

from .. import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


Package = Anchor = type(sys) | str


def files(anchor: Any = None) -> Any:
    """The folder of a package, or the one that a module is in. The default is the caller's."""
    anchor = anchor or sys._getframe(1).f_globals["__name__"]
    module = import_module(anchor) if isinstance(anchor, str) else anchor
    if len(folders := [*map(Path, getattr(module, "__path__", ()))]) > 1:
        from ._merged import merged

        return merged(folders)
    for folder in folders:
        return folder
    if not hasattr(module, "__file__"):
        raise FileNotFoundError(f"{module.__name__!r} is built in, and has no folder")
    return Path(module.__file__).parent


def as_file(path: Path) -> nullcontext[Path]:
    """A context in which a resource is a real file, which it is unless it is several folders."""
    return nullcontext(path)


def path(anchor: Any, *path_names: str) -> nullcontext[Path]:
    return as_file(files(anchor).joinpath(*path_names))


def is_resource(anchor: Any, *path_names: str) -> bool:
    return bool(files(anchor).joinpath(*path_names).is_file())


def contents(anchor: Any, *path_names: str) -> Any:
    return (entry.name for entry in files(anchor).joinpath(*path_names).iterdir())


def open_binary(anchor: Any, *path_names: str) -> Any:
    return files(anchor).joinpath(*path_names).open("rb")


def open_text(anchor: Any, *path_names: str, encoding: str = "utf-8", errors: str = "strict") -> Any:
    return files(anchor).joinpath(*path_names).open(encoding=encoding, errors=errors)


def read_binary(anchor: Any, *path_names: str) -> Any:
    return files(anchor).joinpath(*path_names).read_bytes()


def read_text(anchor: Any, *path_names: str, encoding: str = "utf-8", errors: str = "strict") -> Any:
    return files(anchor).joinpath(*path_names).read_text(encoding, errors)
