"""Packing a program into one zip file."""

import os
import shutil
import zipfile
from contextlib import nullcontext
from pathlib import Path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["ZipAppError", "create_archive", "get_interpreter"]


class ZipAppError(ValueError):
    """The program cannot be packed as asked."""


def _is_path(file: Any) -> bool:
    return isinstance(file, (str, os.PathLike))


def _opened(file: Any, mode: str) -> Any:
    return open(file, mode) if _is_path(file) else nullcontext(file)


def _starter(source: Path, main: str | None) -> str:
    """The text of the `__main__.py` to add, if one is needed."""
    if not source.exists():
        raise ZipAppError("Source does not exist")
    if (source / "__main__.py").is_file():
        if main:
            raise ZipAppError("Cannot specify entry point if the source has __main__.py")
        return ""
    if not main:
        raise ZipAppError("Archive has no entry point")
    module, _, function = main.partition(":")
    if not all(name.isidentifier() for name in f"{module}.{function}".split(".")):
        raise ZipAppError(f"Invalid entry point: {main}")
    return f"# -*- coding: utf-8 -*-\nimport {module}\n{module}.{function}()\n"


def create_archive(
    source: Any,
    target: Any = None,
    interpreter: Any = None,
    main: Any = None,
    filter: Any = None,
    compressed: bool = False,
) -> None:
    """Packs a folder, or copies an archive with another interpreter's line."""
    if interpreter and "\n" in interpreter:
        raise ZipAppError("The interpreter cannot contain a newline")
    first_line = b"#!%s\n" % os.fsencode(interpreter) if interpreter else b""
    if not _is_path(source) or os.path.isfile(source):
        if target is None:
            raise ZipAppError("A copy of an archive needs a target")
        if (
            _is_path(source)
            and _is_path(target)
            and os.path.exists(target)
            and os.path.samefile(source, target)
        ):
            raise ZipAppError("An archive cannot be copied onto itself")
        with _opened(source, "rb") as old, _opened(target, "wb") as new:
            if (start := old.read(2)) == b"#!":
                start = b""
                old.readline()
            new.write(first_line + start)
            shutil.copyfileobj(old, new)
    else:
        starter = _starter(source := Path(source), main)
        target = source.with_suffix(".pyz") if target is None else target
        names = [path.relative_to(source) for path in sorted(source.rglob("*"))]
        names = [name for name in names if filter is None or filter(name)]
        if _is_path(target) and Path(target).resolve() in {(source / name).resolve() for name in names}:
            raise ZipAppError(f"The target archive {target} overwrites one of the source files.")
        with _opened(target, "wb") as new:
            new.write(first_line)
            with zipfile.ZipFile(
                new, "w", zipfile.ZIP_DEFLATED if compressed else zipfile.ZIP_STORED
            ) as archive:
                for name in names:
                    archive.write(source / name, name.as_posix())
                if starter:
                    archive.writestr("__main__.py", starter)
    if interpreter and _is_path(target):
        os.chmod(target, os.stat(target).st_mode | 0o100)


def get_interpreter(archive: Any) -> str | None:
    """The interpreter that an archive's first line names, if any."""
    with _opened(archive, "rb") as file:
        return os.fsdecode(file.readline().strip()) if file.read(2) == b"#!" else None


def main(args: list[str] | None = None) -> None:
    """Packs what the command line names."""
    import argparse

    parser = argparse.ArgumentParser(description="Pack a program into one zip file.")
    parser.add_argument("source", help="a folder, or an archive to copy")
    parser.add_argument("-o", "--output", help="the archive to write; SOURCE.pyz by default")
    parser.add_argument("-p", "--python", help="the interpreter to name in the first line")
    parser.add_argument("-m", "--main", help="the function to start with, as MODULE:FUNCTION")
    parser.add_argument("-c", "--compress", action="store_true", help="deflate the files")
    parser.add_argument("--info", action="store_true", help="only show an archive's interpreter")
    given = parser.parse_args(args)
    is_archive = os.path.isfile(given.source)
    if given.info:
        if not is_archive:
            raise SystemExit("Can only get info for an archive file")
        print("Interpreter:", get_interpreter(given.source) or "<none>")
        raise SystemExit(0)
    if is_archive and given.main:
        raise SystemExit("Cannot change the main function when copying")
    try:
        create_archive(given.source, given.output, given.python, given.main, compressed=given.compress)
    except ZipAppError as error:
        raise SystemExit(str(error)) from None


if __name__ == "__main__":
    main()
