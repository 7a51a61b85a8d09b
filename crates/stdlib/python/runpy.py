"""Running a module or a file as a program, without importing it."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["run_module", "run_path"]


def _import_parent(package: str, name: str) -> None:
    """What its own code raises is passed on as it is. That it is missing is left for the search to say."""
    try:
        __import__(package)
    except ImportError as failure:
        if failure.name is None or not f"{package}.".startswith(f"{failure.name}."):
            raise
    if name in sys.modules and not hasattr(sys.modules[name], "__path__"):
        import warnings

        found = f"{name!r} found in sys.modules after import of package {package!r}"
        risk = f"but prior to execution of {name!r}; this may result in unpredictable behaviour"
        warnings.warn(f"{found}, {risk}", RuntimeWarning, stacklevel=2)


def _find(name: str) -> tuple[Any, Any]:
    """The spec and the code of a module, or of a package's `__main__`."""
    from importlib.util import find_spec

    if name.startswith("."):
        raise ImportError("Relative module names not supported")
    if package := name.rpartition(".")[0]:
        _import_parent(package, name)
    try:
        spec = find_spec(name)
    except (AttributeError, ImportError, TypeError, ValueError) as cause:
        reason = f"{type(cause).__name__}: {cause}"
        raise ImportError(f"Error while finding module specification for {name!r} ({reason})") from cause
    if spec is None:
        raise ImportError(f"No module named {name}")
    if spec.submodule_search_locations is not None:
        if name.rpartition(".")[2] == "__main__":
            raise ImportError("Cannot use package as __main__ module")
        try:
            return _find(name + ".__main__")
        except ImportError as cause:
            raise ImportError(f"{cause}; {name!r} is a package and cannot be directly executed") from None
    if spec.loader is None or (code := spec.loader.get_code(name)) is None:  # type: ignore[attr-defined]
        raise ImportError(f"No code object available for {name}")
    return spec, code


def _load(path: str) -> Any:
    """The code of a source file."""
    with open(path, "rb") as file:
        return compile(file.read(), path, "exec", dont_inherit=True)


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
    spec, code = _find(mod_name)
    name = spec.name if run_name is None else run_name
    if alter_sys:
        return _run_as_module(code, init_globals, name, spec, spec.origin)
    return _run(code, {}, init_globals, name, spec, spec.origin)


def run_path(path_name: Any, init_globals: Any = None, run_name: str | None = None) -> dict[str, Any]:
    """Runs a source file, or the `__main__` in a folder, in a fresh namespace, which it returns."""
    import os

    path, name = os.fsdecode(path_name), "<run_path>" if run_name is None else run_name
    if not os.path.isdir(path):
        return _run_as_module(_load(path), init_globals, name, None, path)
    from importlib.machinery import PathFinder

    spec: Any = PathFinder.find_spec("__main__", [path])
    if spec is None or spec.submodule_search_locations is not None:
        raise ImportError(f"can't find '__main__' module in {path!r}")
    sys.path.insert(0, path)
    try:
        return _run_as_module(spec.loader.get_code("__main__"), init_globals, name, spec, spec.origin)
    finally:
        if path in sys.path:
            sys.path.remove(path)


def _run_module_as_main(mod_name: str, alter_argv: bool = True) -> dict[str, Any]:
    """Runs a module in the namespace of `__main__`, as `-m` does. Debuggers and profilers call this."""
    spec, code = _find(mod_name)
    if alter_argv:
        sys.argv[0] = spec.origin
    return _run(code, vars(sys.modules["__main__"]), None, "__main__", spec, spec.origin)
