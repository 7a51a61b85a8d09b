"""Constants, errors, and the object that holds the results."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SUPPRESS, OPTIONAL, ZERO_OR_MORE, ONE_OR_MORE, PARSER, REMAINDER = (
    "==SUPPRESS==",
    "?",
    "*",
    "+",
    "A...",
    "...",
)
# The attribute under which a subcommand hands back the arguments that it did not know.
LEFTOVERS = "_unrecognized_args"


def deprecate(message: str, category: type[Warning] = DeprecationWarning) -> None:
    import warnings

    warnings.warn(message, category, stacklevel=3)


def name_of(action: Any) -> Any:
    """What messages call an argument."""
    if action is None or action.option_strings:
        return action and "/".join(action.option_strings)
    if isinstance(names := action.metavar, tuple):
        if len(names) == 2 and action.nargs in (ZERO_OR_MORE, ONE_OR_MORE):
            return f"{names[0]}[, {names[1]}]"
        return ", ".join(names)
    listed = action.choices and "{" + ",".join(map(str, action.choices)) + "}"
    return next((it for it in (names, action.dest, listed) if it not in (None, SUPPRESS)), None)


class ArgumentError(Exception):
    """Something is wrong with an argument, or with the command line as a whole."""

    def __init__(self, argument: Any, message: str) -> None:
        self.argument_name, self.message = name_of(argument), message

    def __str__(self) -> str:
        return f"argument {self.argument_name}: " * (self.argument_name is not None) + str(self.message)


class ArgumentTypeError(Exception):
    """Raised by a `type` function, to refuse a value in its own words."""


class Described:
    """Shows some of its attributes as keyword arguments."""

    _shown: Any = ()

    def _get_kwargs(self) -> Any:
        return [(name, getattr(self, name)) for name in self._shown or vars(self)]

    def __repr__(self) -> str:
        parts = [f"{name}={it!r}" for name, it in self._get_kwargs() if name.isidentifier()]
        odd = {name: it for name, it in self._get_kwargs() if not name.isidentifier()}
        return f"{type(self).__name__}({', '.join(parts + [f'**{odd!r}'] * bool(odd))})"


class Namespace(Described):
    """The values of the arguments, as attributes."""

    def __init__(self, /, **kwargs: Any) -> None:
        for item in kwargs.items():
            setattr(self, *item)

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if isinstance(other, Namespace) else NotImplemented

    def __contains__(self, key: str) -> bool:
        return key in vars(self)


class FileType:
    """A `type` that opens files, with "-" for a standard stream."""

    def __init__(self, mode: str = "r", bufsize: int = -1, encoding: Any = None, errors: Any = None) -> None:
        deprecate(
            "FileType is deprecated. Simply open files after parsing arguments.", PendingDeprecationWarning
        )
        self._mode, self._bufsize, self._text = mode, bufsize, {"encoding": encoding, "errors": errors}

    def __call__(self, string: str) -> Any:
        if string == "-":
            if not {*self._mode} & {*"rwax"}:
                raise ValueError(f'argument "-" with mode {self._mode!r}')
            stream = sys.stdin if "r" in self._mode else sys.stdout
            return stream.buffer if "b" in self._mode else stream
        try:
            return open(string, self._mode, self._bufsize, **self._text)
        except OSError as error:
            raise ArgumentTypeError(f"can't open '{string}': {error}") from None

    def __repr__(self) -> str:
        parts = [repr(it) for it in (self._mode, self._bufsize) if it != -1]
        parts += [f"{name}={it!r}" for name, it in self._text.items() if it is not None]
        return f"{type(self).__name__}({', '.join(parts)})"
