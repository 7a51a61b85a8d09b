"""Starting a child as a fresh interpreter, and making that like its parent."""

import os
import pickle
import sys

from . import context, process, reduction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_executable = sys.executable
_is_preparing = False
# The module or the file that has been run as the program.
_loaded: Any = None

_UNGUARDED = """
    A new process was started while the main module was being imported by another new process.
    Unless the start method is "fork", keep the code that starts processes under this line:

        if __name__ == '__main__':
"""


def set_executable(executable: Any) -> None:
    """Chooses the interpreter that children are started with."""
    global _executable
    _executable = executable


def get_executable() -> Any:
    return _executable


def start_interpreter(module: str, function: str, fds: list[int]) -> int:
    """Starts one that calls a function of this package with these descriptors, and returns its process."""
    import subprocess
    from os._children import start  # type: ignore[import-not-found]
    from subprocess._starting import descriptor_steps  # type: ignore[import-not-found]

    source = f"from multiprocessing.{module} import {function}; {function}({fds})"
    flags = subprocess._args_from_interpreter_flags()  # type: ignore[attr-defined]
    command = [_executable, *flags, "-P", "-c", source]
    return start(_executable, [_executable], command, None, descriptor_steps(fds))  # type: ignore[no-any-return]


def get_preparation_data(name: str, method: str | None = None) -> dict[str, Any]:
    """What `prepare` needs to make a child like this process."""
    if _is_preparing:
        raise RuntimeError(_UNGUARDED)
    main, home = sys.modules["__main__"], process.ORIGINAL_DIR or ""
    file, util = getattr(main, "__file__", None), sys.modules.get("multiprocessing.util")
    logger = getattr(util, "_logger", None)
    return {
        "name": name,
        "authkey": process.current_process().authkey,
        "method": method or context._default_context.get_start_method(),
        "path": [folder or home for folder in sys.path],
        "argv": sys.argv,
        "home": home,
        "folder": os.getcwd(),
        "module": getattr(getattr(main, "__spec__", None), "name", None),
        "file": file and os.path.normpath(os.path.join(home, file)),
        "log": logger and (logger.getEffectiveLevel(), bool(logger.handlers)),
    }


def _load_program(module: str | None, file: str | None) -> None:
    """Runs the parent's main module under another name, so that its functions and classes exist here."""
    global _loaded
    # A package's `__main__` is all program, with no guard.
    if (module or file) in (None, _loaded) or module and module.rpartition(".")[2] == "__main__":
        return
    import runpy

    main = sys.modules["__mp_main__"] = sys.modules["__main__"] = type(sys)("__mp_main__")
    spec, code = runpy._find(module) if module else (None, runpy._load(file))  # type: ignore[attr-defined]
    runpy._run(code, vars(main), None, "__mp_main__", spec, file)  # type: ignore[attr-defined]
    _loaded = module or file


def prepare(data: dict[str, Any]) -> None:
    global _is_preparing
    current = process.current_process()
    current.name, current.authkey = data["name"], data["authkey"]
    sys.path[:], sys.argv, process.ORIGINAL_DIR = data["path"], data["argv"], data["home"]
    os.chdir(data["folder"])
    if data["log"]:
        from . import util

        level, is_shown = data["log"]
        (util.log_to_stderr() if is_shown and not util.get_logger().handlers else util.get_logger()).setLevel(
            level
        )
    context._default_context.set_start_method(data["method"], force=True)
    _is_preparing = True
    try:
        _load_program(data["module"], data["file"])
    finally:
        _is_preparing = False


def run_parcel(fds: list[int]) -> int:
    """Runs the process that is pickled in the first file. The rest are the descriptors that it names."""
    carrier, *given = fds
    # One file may have been given twice, and each taker closes its own.
    reduction.arrived[:] = map(os.dup, given)
    for fd in set(given) - {0, 1, 2}:
        os.close(fd)
    with open(carrier, "rb") as parcel:
        prepare(pickle.load(parcel))
        child = pickle.load(parcel)
    return child._bootstrap()  # type: ignore[no-any-return]


def spawn_main(fds: list[int]) -> None:
    sys.exit(run_parcel(fds))
