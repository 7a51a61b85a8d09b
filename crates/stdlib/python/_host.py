"""What an embedding program's functions, values and cells need from the library."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_runner: Any = None


def run_cell(coroutine: Any, context: Any) -> Any:
    """Runs a cell that awaits, on the loop that all cells share."""
    global _runner
    from asyncio import Runner
    from asyncio.tasks import _was_halted  # type: ignore[attr-defined]

    if _runner is None or _was_halted(_runner.get_loop()):
        _runner = Runner()
    return _runner.run(coroutine, context=context)


def wake(signal: Any) -> None:
    """Ends a task's wait for the host, from outside its loop."""
    from asyncio.futures import call_if_open, release  # type: ignore[attr-defined]

    call_if_open(signal.get_loop(), release, signal)


def coroutine_mark() -> Any:
    import inspect

    return vars(inspect.markcoroutinefunction(lambda: None))["_is_coroutine_marker"]


class _Types(dict[str, "Any"]):
    """The names that a host's annotations may use. Their modules are imported as they are needed."""

    def __missing__(self, name: str) -> Any:
        for home in "builtins", "collections.abc", "typing", "datetime":
            if (found := getattr(__import__(home, fromlist=[name]), name, None)) is not None:
                return found
        raise KeyError(name)


def signature(has_receiver: bool, described: Any, returns: str | None, classes: Any) -> Any:
    from inspect import Parameter, Signature

    def resolve(text: str) -> Any:
        try:
            return eval(text, {}, _Types(classes))
        except Exception:  # noqa: BLE001
            return text

    kinds: Any = type(Parameter.POSITIONAL_ONLY)
    parameters = [
        Parameter(name, kinds(kind), default=[*default, Parameter.empty][0], annotation=resolve(annotation))
        for name, kind, annotation, default in described
    ]
    if has_receiver:
        parameters.insert(0, Parameter("self", min([kinds(1), *(it.kind for it in parameters)])))
    return Signature(parameters, return_annotation=Signature.empty if returns is None else resolve(returns))


def annotations_of(function: Any) -> dict[str, Any]:
    found = function.__signature__
    named = {name: it.annotation for name, it in found.parameters.items()}
    return {
        name: it
        for name, it in (named | {"return": found.return_annotation}).items()
        if it is not found.empty
    }


def _is_kind(hint: type, home: str, *names: str) -> bool:
    module = sys.modules.get(home)
    return module is not None and issubclass(hint, tuple(getattr(module, name) for name in names))


def _member(kind: Any, data: Any) -> Any:
    """Rust writes `DarkRed` where Python writes `DARK_RED`."""
    if isinstance(data, str) and data not in kind:
        for name, member in kind.__members__.items():
            if name.replace("_", "").lower() == data.replace("_", "").lower():
                return member
    return kind(data)


def _one_of(choices: Any, data: Any) -> Any:
    if type(data) in choices:
        return data
    *earlier, last = [it for it in choices if it is not type(None)]
    for choice in earlier:
        try:
            if (made := build(choice, data)) is not data:
                return made
        except TypeError, ValueError, ArithmeticError:
            continue
    return build(last, data)


def build(hint: Any, data: Any) -> Any:
    """Makes plain data into what a class or an annotation stands for."""
    import typing

    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if origin is typing.Union:
        return _one_of(parts, data)
    if origin is tuple and parts and parts[-1] is not ...:
        return tuple(build(part, item) for part, item in zip(parts, data, strict=True))
    if parts and isinstance(origin, type) and isinstance(data, dict) and hasattr(origin, "keys"):
        return {build(parts[0], key): build(parts[-1], item) for key, item in data.items()}
    if parts and isinstance(origin, type) and isinstance(data, list | tuple | set):
        container: Any = origin if origin in (tuple, set, frozenset) else list
        return container(build(parts[0], item) for item in data)
    kind: Any = origin or hint
    if not isinstance(kind, type) or type(data) is kind:
        return data
    if hasattr(kind, "__dataclass_fields__"):
        if not isinstance(data, dict):
            raise TypeError(f"{kind.__name__} is made from a dict, not from {type(data).__name__}")
        hints = typing.get_type_hints(kind)
        return kind(**{name: build(hints.get(name), item) for name, item in data.items()})
    if _is_kind(kind, "enum", "Enum"):
        return _member(kind, data)
    if _is_kind(kind, "datetime", "date", "time"):
        return typing.cast("Any", kind).fromisoformat(data)
    if _is_kind(kind, "datetime", "timedelta") and isinstance(data, dict):
        return kind(seconds=data["secs"], microseconds=data["nanos"] // 1000)
    if _is_kind(kind, "decimal", "Decimal") or _is_kind(kind, "uuid", "UUID"):
        return kind(str(data))
    return data
