"""The data files of a package."""

import sys
from contextlib import contextmanager
from pathlib import Path

from _lazy_names import exports

from .. import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


Package = Anchor = type(sys) | str
__getattr__, __dir__ = exports(globals(), {"importlib.resources.abc": "abc ResourceReader"})


def files(anchor: Any = None, *, package: Any = None) -> Any:
    """The folder of a package, or the one that a module is in. The default is the caller's."""
    anchor = anchor or package or sys._getframe(1).f_globals["__name__"]
    module = import_module(anchor) if isinstance(anchor, str) else anchor
    spec = getattr(module, "__spec__", None)
    if spec and hasattr(spec.loader, "get_resource_reader"):
        reader = spec.loader.get_resource_reader(spec.name)
        if hasattr(reader, "files"):
            return reader.files()
    from .readers import folder_at

    for entry in getattr(module, "__path__", ()):
        return folder_at(entry)
    if not vars(module).get("__file__"):
        raise FileNotFoundError(f"{module.__name__!r} is built in, and has no folder")
    return folder_at(Path(module.__file__).parent)


def _copy(resource: Any, target: Path) -> Path:
    if resource.is_dir():
        target.mkdir()
        for child in resource.iterdir():
            _copy(child, target / child.name)
    else:
        target.write_bytes(resource.read_bytes())
    return target


@contextmanager
def as_file(path: Any) -> Iterator[Path]:
    """A context in which a resource is a real file or folder. One in an archive is copied out meanwhile."""
    if isinstance(path, Path):
        yield path
        return
    import tempfile

    with tempfile.TemporaryDirectory() as folder:
        yield _copy(path, Path(folder, path.name))


def path(anchor: Any, *path_names: str) -> Any:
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
