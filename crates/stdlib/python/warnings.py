"""Issuing warnings, and the filters that decide what becomes of them."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from re import Pattern
    from types import FrameType
    from typing import Any, TextIO

    Filter = tuple[str, Pattern[str] | None, type[Warning], Pattern[str] | str | None, int]

__all__ = [
    "catch_warnings",
    "deprecated",
    "filterwarnings",
    "formatwarning",
    "resetwarnings",
    "showwarning",
    "simplefilter",
    "warn",
    "warn_explicit",
]

_ACTIONS = ("error", "ignore", "always", "all", "default", "module", "once")
_COROUTINE_FLAG = 0x80

# The interpreter applies these same defaults by itself until this module is imported.
filters: list[Filter] = [
    ("default", None, DeprecationWarning, "__main__", 0),
    ("ignore", None, DeprecationWarning, None, 0),
    ("ignore", None, PendingDeprecationWarning, None, 0),
    ("ignore", None, ImportWarning, None, 0),
    ("ignore", None, ResourceWarning, None, 0),
]
defaultaction = "default"
onceregistry: dict[object, object] = {}

# A registry that was filled under other filters says nothing about the present ones.
_filters_version = 0
_log: list[WarningMessage] | None = None


class WarningMessage:
    """A warning that catch_warnings has recorded."""

    def __init__(
        self,
        message: Warning | str,
        category: type[Warning],
        filename: str,
        lineno: int,
        file: TextIO | None = None,
        line: str | None = None,
        source: object = None,
    ) -> None:
        self.message = message
        self.category = category
        self.filename = filename
        self.lineno = lineno
        self.file = file
        self.line = line
        self.source = source

    def __str__(self) -> str:
        return (
            f"{{message : {self.message!r}, category : {self.category.__name__!r}, "
            f"filename : {self.filename!r}, lineno : {self.lineno}, line : {self.line!r}}}"
        )


def _source_line(filename: str, lineno: int) -> str:
    if filename.startswith("<") and filename.endswith(">"):
        return ""
    try:
        with open(filename, encoding="utf-8", errors="replace") as file:
            for number, line in enumerate(file, 1):
                if number == lineno:
                    return line.removeprefix("\ufeff")
    except OSError, ValueError:
        pass
    return ""


def formatwarning(
    message: Warning | str,
    category: type[Warning],
    filename: str,
    lineno: int,
    line: str | None = None,
) -> str:
    """The text of a warning, with its line of source."""
    if line is None:
        line = _source_line(filename, lineno)
    heading = f"{filename}:{lineno}: {category.__name__}: {message}\n"
    return f"{heading}  {line.strip()}\n" if line else heading


def showwarning(
    message: Warning | str,
    category: type[Warning],
    filename: str,
    lineno: int,
    file: TextIO | None = None,
    line: str | None = None,
) -> None:
    """Writes a warning to a file, or to sys.stderr. A program may replace this function."""
    if _log is not None:
        _log.append(WarningMessage(message, category, filename, lineno, file, line))
        return
    stream = sys.stderr if file is None else file
    if stream is not None:
        try:
            stream.write(formatwarning(message, category, filename, lineno, line))
        except OSError:
            return


_own_showwarning = showwarning


def _filters_mutated() -> None:
    global _filters_version
    _filters_version += 1


def _pattern(text: str, flags: int = 0) -> Pattern[str] | None:
    if not text:
        return None
    import re

    return re.compile(text, flags)


def _add_filter(entry: Filter, append: bool) -> None:
    action, _, _, _, lineno = entry
    if action not in _ACTIONS:
        raise ValueError(f"invalid action: {action!r}")
    if not isinstance(lineno, int):
        raise TypeError("lineno must be an int")
    if lineno < 0:
        raise ValueError("lineno must be an int >= 0")
    if not append:
        filters[:] = [entry, *(other for other in filters if other != entry)]
    elif entry not in filters:
        filters.append(entry)
    _filters_mutated()


def filterwarnings(
    action: str,
    message: str = "",
    category: type[Warning] = Warning,
    module: str = "",
    lineno: int = 0,
    append: bool = False,
) -> None:
    """Adds a filter. `message` and `module` are regular expressions for how those start."""
    if not isinstance(message, str):
        raise TypeError("message must be a string")
    if not (isinstance(category, type) and issubclass(category, Warning)):
        raise TypeError("category must be a Warning subclass")
    if not isinstance(module, str):
        raise TypeError("module must be a string")
    ignore_case = 2
    _add_filter((action, _pattern(message, ignore_case), category, _pattern(module), lineno), append)


def simplefilter(
    action: str, category: type[Warning] = Warning, lineno: int = 0, append: bool = False
) -> None:
    """Adds a filter for any message from any module."""
    _add_filter((action, None, category, None, lineno), append)


def resetwarnings() -> None:
    """Removes every filter, the default ones too."""
    filters.clear()
    _filters_mutated()


def _matches(pattern: Pattern[str] | str | None, text: str) -> bool:
    if isinstance(pattern, str):
        return pattern == text
    return pattern is None or bool(pattern.match(text))


def _action_for(text: str, category: type[Warning], module: str, lineno: int) -> str:
    for action, message, base, place, line in filters:
        applies = issubclass(category, base) and line in (0, lineno)
        if applies and _matches(message, text) and _matches(place, module):
            return action
    return defaultaction


def warn(
    message: Warning | str,
    category: type[Warning] | None = None,
    stacklevel: int = 1,
    source: object = None,
    *,
    skip_file_prefixes: tuple[str, ...] = (),
) -> None:
    """Warns about the calling line, or the one `stacklevel` calls out."""
    if isinstance(message, Warning):
        category = type(message)
    elif category is None:
        category = UserWarning
    if not (isinstance(category, type) and issubclass(category, Warning)):
        raise TypeError(f"category must be a Warning subclass, not '{type(category).__name__}'")
    if not isinstance(skip_file_prefixes, tuple):
        kind = type(skip_file_prefixes).__name__
        raise TypeError(f"warn() argument 'skip_file_prefixes' must be tuple, not {kind}")
    frame: FrameType | None = sys._getframe().f_back
    steps = max(stacklevel - 1, 1 if skip_file_prefixes else 0)
    while frame is not None and steps:
        frame = frame.f_back
        if frame is not None and not frame.f_code.co_filename.startswith(skip_file_prefixes):
            steps -= 1
    if frame is None:
        namespace, filename, lineno = vars(sys), "<sys>", 0
    else:
        namespace, filename, lineno = frame.f_globals, frame.f_code.co_filename, frame.f_lineno
    module = namespace.get("__name__")
    if not isinstance(module, str):
        module = "<string>"
    registry = namespace.setdefault("__warningregistry__", {})
    warn_explicit(message, category, filename, lineno, module, registry, source=source)


def warn_explicit(
    message: Warning | str,
    category: type[Warning],
    filename: str,
    lineno: int,
    module: str | None = None,
    registry: dict[object, object] | None = None,
    module_globals: dict[str, object] | None = None,
    source: object = None,
) -> None:
    """Warns about a given line. `registry` remembers what its module has been warned about."""
    if registry is None:
        registry = {}
    elif not isinstance(registry, dict):
        raise TypeError("'registry' must be a dict or None")
    if registry.get("version", 0) != _filters_version:
        registry.clear()
    registry["version"] = _filters_version
    warning = message if isinstance(message, Warning) else category(message)
    text, category = str(message), type(warning)
    place = (text, category, lineno)
    if registry.get(place):
        return
    if module is None:
        module = filename.removesuffix(".py") or "<unknown>"
    action = _action_for(text, category, module, lineno)
    if action not in _ACTIONS:
        raise RuntimeError(f"Unrecognized action ({action!r}) in warnings.filters")
    if action == "error":
        raise warning
    if action == "ignore":
        return
    if action in ("default", "module", "once"):
        registry[place] = True
    if action in ("module", "once"):
        shown = registry if action == "module" else onceregistry
        if shown.get("version", 0) != _filters_version:
            shown.clear()
            shown["version"] = _filters_version
        if shown.get((text, category)):
            return
        shown[text, category] = True
    if _log is not None and showwarning is _own_showwarning:
        _log.append(WarningMessage(warning, category, filename, lineno, source=source))
    else:
        showwarning(warning, category, filename, lineno, None, None)


class catch_warnings:
    """Restores the filters and showwarning on exit. With `record`, gives a list of warnings."""

    def __init__(
        self,
        *,
        record: bool = False,
        module: Any = None,
        action: str | None = None,
        category: type[Warning] = Warning,
        lineno: int = 0,
        append: bool = False,
    ) -> None:
        self._record = record
        self._module: Any = sys.modules[__name__] if module is None else module
        self._filter = (action, category, lineno, append)
        # pytest reads and resets this by name.
        self._entered = False

    def __repr__(self) -> str:
        return f"{type(self).__name__}({'record=True' if self._record else ''})"

    def __enter__(self) -> list[WarningMessage] | None:
        if self._entered:
            raise RuntimeError(f"Cannot enter {self!r} twice")
        module, self._entered = self._module, True
        self._saved = {"filters": module.filters, "showwarning": module.showwarning, "_log": module._log}
        sys._restore_at_halt(self, vars(module), self._saved)  # type: ignore[attr-defined]
        module.filters = list(module.filters)
        module._filters_mutated()
        if self._filter[0] is not None:
            module.simplefilter(*self._filter)
        if not self._record:
            return None
        log: list[WarningMessage] = []
        module.showwarning, module._log = module._own_showwarning, log
        return log

    def __exit__(self, *exception: object) -> None:
        if not self._entered:
            raise RuntimeError(f"Cannot exit {self!r} without entering first")
        module = self._module
        vars(module).update(self._saved)
        sys._restore_at_halt(self)  # type: ignore[attr-defined]
        module._filters_mutated()


def _stand_in(wrapper: Any, original: Any) -> Any:
    """Makes a wrapper look like what it wraps, without the cost of importing functools."""
    for name in (
        "__module__",
        "__name__",
        "__qualname__",
        "__doc__",
        "__annotate__",
        "__type_params__",
    ):
        if hasattr(original, name):
            setattr(wrapper, name, getattr(original, name))
    vars(wrapper).update(getattr(original, "__dict__", {}), __wrapped__=original)
    return wrapper


class deprecated:
    """Decorates a function or a class so that calling it, or deriving from it, warns."""

    def __init__(
        self,
        message: str,
        /,
        *,
        category: type[Warning] | None = DeprecationWarning,
        stacklevel: int = 1,
    ) -> None:
        if not isinstance(message, str):
            raise TypeError(f"Expected an object of type str for 'message', not {type(message).__name__!r}")
        self.message = message
        self.category = category
        self.stacklevel = stacklevel

    def __call__(self, target: Any, /) -> Any:
        if self.category is None:
            marked = [target]
        elif isinstance(target, type):
            marked = [*self._guard_class(target), target]
        elif callable(target):
            marked = [target, self._guard_function(target)]
        else:
            raise TypeError(
                "@deprecated decorator with non-None category must be applied to "
                f"a class or callable, not {target!r}"
            )
        for each in marked:
            each.__deprecated__ = self.message
        return marked[-1]

    def _warn(self) -> None:
        warn(self.message, self.category, self.stacklevel + 2)

    def _guard_function(self, function: Callable[..., object]) -> Any:
        def guard(*args: object, **kwargs: object) -> object:
            self._warn()
            return function(*args, **kwargs)

        flags = getattr(getattr(function, "__code__", None), "co_flags", 0)
        if flags & _COROUTINE_FLAG:
            try:
                from inspect import markcoroutinefunction
            except ImportError:
                pass
            else:
                markcoroutinefunction(guard)
        return _stand_in(guard, function)

    def _guard_class(self, target: Any) -> list[Any]:
        create, own_hook = target.__new__, vars(target).get("__init_subclass__")

        def __new__(cls: Any, /, *args: object, **kwargs: object) -> object:
            if cls is target:
                self._warn()
            if create is not object.__new__:
                return create(cls, *args, **kwargs)
            if (args or kwargs) and cls.__init__ is object.__init__:
                raise TypeError(f"{cls.__name__}() takes no arguments")
            return create(cls)

        def __init_subclass__(cls: Any, /, *args: object, **kwargs: object) -> object:
            self._warn()
            hook = super(target, cls).__init_subclass__ if own_hook is None else own_hook.__get__(None, cls)
            return hook(*args, **kwargs)

        target.__new__ = staticmethod(_stand_in(__new__, create))
        target.__init_subclass__ = classmethod(__init_subclass__)
        return [__new__, __init_subclass__]


class _OptionError(Exception):
    """A `-W` option is malformed. pytest reads its own filters with this, and with `_getaction`."""


def _getaction(action: str) -> str:
    for known in "default", *_ACTIONS:
        if known.startswith(action):
            return known
    raise _OptionError(f"invalid action: {action!r}")


def _getcategory(name: str) -> Any:
    home, _, leaf = (name or "Warning").rpartition(".")
    try:
        category = getattr(__import__(home or "builtins", fromlist=[leaf]), leaf)
    except ImportError:
        raise _OptionError(f"invalid module name: {home!r}") from None
    except AttributeError:
        raise _OptionError(f"unknown warning category: {name!r}") from None
    if not (isinstance(category, type) and issubclass(category, Warning)):
        raise _OptionError(f"invalid warning category: {name!r}")
    return category


def _setoption(option: str) -> None:
    """Adds the filter that a `-W` option describes."""
    if option.count(":") > 4:
        raise _OptionError(f"too many fields (max 5): {option!r}")
    action, message, name, module, line = (part.strip() for part in (*option.split(":"), *[""] * 4)[:5])
    action, category = _getaction(action), _getcategory(name)
    if line and not line.isdecimal():
        raise _OptionError(f"invalid lineno {line!r}")
    if message or module:
        import re

        message, module = re.escape(message), module and re.escape(module) + r"\z"
    filterwarnings(action, message, category, module, int(line or 0))


for _option in sys.warnoptions:
    try:
        _setoption(_option)
    except _OptionError as _error:
        print("Invalid -W option ignored:", _error, file=sys.stderr)
