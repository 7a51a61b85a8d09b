"""Running a module or a file as a program, without importing it."""

import sys

import _import

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["run_module", "run_path"]


def _load(path: str) -> Any:
    """The code of a source file, or of a compiled one."""
    with open(path, "rb") as file:
        contents = file.read()
    if path.endswith(".pyc"):
        return _import.unpack(contents, path)
    return compile(contents, path, "exec", dont_inherit=True)


def _run(code: Any, namespace: dict[str, Any], given: Any, name: str, spec: Any, file: Any) -> dict[str, Any]:
    namespace.update(given or {}, __name__=name, __doc__=None, __file__=file, __spec__=spec)
    namespace.update(__loader__=spec and spec.loader, __cached__=spec and spec.cached)
    namespace.update(__package__=spec.parent if spec else name.rpartition(".")[0])
    exec(code, namespace)  # noqa: S102
    return namespace


def _run_as_module(code: Any, given: Any, name: str, spec: Any, file: Any) -> dict[str, Any]:
    """Runs code in a module that stands in `sys.modules` meanwhile, with its file as `sys.argv[0]`."""
    earlier, program = {name: sys.modules[name]} if name in sys.modules else {}, sys.argv[0]
    sys.modules[name], sys.argv[0] = (module := type(sys)(name)), file
    try:
        return _run(code, vars(module), given, name, spec, file).copy()
    finally:
        sys.argv[0] = program
        sys.modules.pop(name, None)
        sys.modules.update(earlier)


def run_module(
    mod_name: str, init_globals: Any = None, run_name: str | None = None, alter_sys: bool = False
) -> dict[str, Any]:
    """Runs a module in a fresh namespace, which it returns."""
    spec, code = _import.find_main(mod_name)
    name = spec.name if run_name is None else run_name
    if alter_sys:
        return _run_as_module(code, init_globals, name, spec, spec.origin)
    return _run(code, {}, init_globals, name, spec, spec.origin)


def _is_in_archive(path: str) -> bool:
    from zipimport import ZipImportError, zipimporter

    try:
        zipimporter(path)
    except ZipImportError:
        return False
    return True


def run_path(path_name: Any, init_globals: Any = None, run_name: str | None = None) -> dict[str, Any]:
    """Runs a file, or the `__main__` in a folder or an archive, in a fresh namespace, which it returns."""
    import os

    path, name = os.fsdecode(path_name), "<run_path>" if run_name is None else run_name
    if not os.path.isdir(path) and not _is_in_archive(path):
        return _run_as_module(_load(path), init_globals, name, None, path)
    sys.path.insert(0, path)
    try:
        spec, code = _import.find_main_in(path)
        return _run_as_module(code, init_globals, name, spec, spec.origin)
    finally:
        if path in sys.path:
            sys.path.remove(path)


def _run_module_as_main(mod_name: str, alter_argv: bool = True) -> dict[str, Any]:
    """Runs a module in the namespace of `__main__`, as `-m` does. Debuggers and profilers call this."""
    spec, code = _import.find_main(mod_name)
    if alter_argv:
        sys.argv[0] = spec.origin
    return _run(code, vars(sys.modules["__main__"]), None, "__main__", spec, spec.origin)


if __name__ == "__main__":
    __import__("_commands").run("runpy")
