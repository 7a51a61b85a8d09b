"""Options, the values that they set, and the errors. Packages read `_short_opts` and `_long_opts`."""

import builtins

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NO_DEFAULT, SUPPRESS_HELP, SUPPRESS_USAGE = ("NO", "DEFAULT"), "SUPPRESSHELP", "SUPPRESSUSAGE"


class OptParseError(Exception):
    """The base of the others."""

    def __init__(self, msg: str) -> None:
        self.msg = msg

    def __str__(self) -> str:
        return self.msg


class OptionError(OptParseError):
    """An option is defined wrongly."""

    def __init__(self, msg: str, option: Any) -> None:
        self.msg, self.option_id = msg, str(option)

    def __str__(self) -> str:
        return f"option {self.option_id}: {self.msg}" if self.option_id else self.msg


class OptionConflictError(OptionError):
    """Two options have one name."""


class OptionValueError(OptParseError):
    """An option is given a value that it cannot take."""


class BadOptionError(OptParseError):
    """There is no such option."""

    def __init__(self, opt_str: str) -> None:
        self.opt_str = opt_str

    def __str__(self) -> str:
        return f"no such option: {self.opt_str}"


class AmbiguousOptionError(BadOptionError):
    """Several options start that way."""

    def __init__(self, opt_str: str, possibilities: list[str]) -> None:
        self.opt_str, self.possibilities = opt_str, possibilities

    def __str__(self) -> str:
        return f"ambiguous option: {self.opt_str} ({', '.join(self.possibilities)}?)"


def _integer(text: str) -> int:
    return int(text, {"0x": 16, "0b": 2}.get(text[:2].lower(), 8 if text[:1] == "0" else 10))


def check_builtin(option: Any, opt: str, value: str) -> Any:
    """A number from its text."""
    kinds: Any = {"float": (float, "floating-point"), "complex": (complex, "complex")}
    convert, noun = kinds.get(option.type, (_integer, "integer"))
    try:
        return convert(value)
    except ValueError:
        raise OptionValueError(f"option {opt}: invalid {noun} value: {value!r}") from None


def check_choice(option: Any, opt: str, value: str) -> str:
    """A value that is one of the option's choices."""
    if value not in option.choices:
        raise OptionValueError(
            f"option {opt}: invalid choice: {value!r} (choose from {', '.join(map(repr, option.choices))})"
        )
    return value


class Option:
    """One option. A subclass adds types and actions by extending the tables."""

    ATTRS = ["action", "type", "dest", "default", "nargs", "const", "choices", "callback", "callback_args"]  # noqa: RUF012
    ATTRS += ["callback_kwargs", "help", "metavar"]
    STORE_ACTIONS = ("store", "store_const", "store_true", "store_false", "append", "append_const", "count")
    ACTIONS = (*STORE_ACTIONS, "callback", "help", "version")
    ALWAYS_TYPED_ACTIONS, CONST_ACTIONS = ("store", "append"), ("store_const", "append_const")
    TYPED_ACTIONS = (*ALWAYS_TYPED_ACTIONS, "callback")
    TYPES = ("string", "int", "long", "float", "complex", "choice")
    TYPE_CHECKER: Any = dict.fromkeys(TYPES[1:-1], check_builtin) | {"choice": check_choice}

    def __init__(self: Any, *opts: Any, **attrs: Any) -> None:
        self._short_opts: list[str] = []
        self._long_opts: list[str] = []
        if not any(opts):
            raise TypeError("at least one option string must be supplied")
        for name in filter(None, opts):
            self._add_name(name)
        for name in self.ATTRS:
            setattr(self, name, attrs.pop(name, NO_DEFAULT if name == "default" else None))
        self._require(not attrs, f"invalid keyword arguments: {', '.join(sorted(attrs))}")
        for check in self.CHECK_METHODS:
            check(self)

    def _require(self, holds: Any, message: str) -> None:
        if not holds:
            raise OptionError(message, self)

    def _add_name(self: Any, name: str) -> None:
        self._require(len(name) > 1, f"invalid option string {name!r}: must be at least two characters long")
        if len(name) == 2:
            rule = "must be of the form -x, (x any non-dash char)"
            self._require(name[0] == "-" != name[1], f"invalid short option string {name!r}: {rule}")
        else:
            rule = "must start with --, followed by non-dash"
            self._require(name[:2] == "--" and name[2] != "-", f"invalid long option string {name!r}: {rule}")
        (self._short_opts if len(name) == 2 else self._long_opts).append(name)

    def _check_type(self: Any) -> None:
        self.action = action = "store" if self.action is None else self.action
        self._require(action in self.ACTIONS, f"invalid action: {action!r}")
        if self.type is not None:
            kind = self.type.__name__ if isinstance(self.type, builtins.type) else self.type
            self.type = "string" if kind == "str" else kind
            self._require(self.type in self.TYPES, f"invalid option type: {self.type!r}")
            self._require(action in self.TYPED_ACTIONS, f"must not supply a type for action {action!r}")
        elif action in self.ALWAYS_TYPED_ACTIONS:
            self.type = "string" if self.choices is None else "choice"
        if self.type != "choice":
            self._require(self.choices is None, f"must not supply choices for type {self.type!r}")
            return
        self._require(self.choices is not None, "must supply a list of choices for type 'choice'")
        given = builtins.type(self.choices).__name__
        self._require(
            isinstance(self.choices, (tuple, list)), f"choices must be a list of strings ('{given}' supplied)"
        )

    def _check_storage(self: Any) -> None:
        action = self.action
        if self.dest is None and (action in self.STORE_ACTIONS or self.type is not None):
            self.dest = (
                self._long_opts[0][2:].replace("-", "_") if self._long_opts else self._short_opts[0][1]
            )
        self._require(
            action in self.CONST_ACTIONS or self.const is None,
            f"'const' must not be supplied for action {action!r}",
        )
        if action not in self.TYPED_ACTIONS:
            self._require(self.nargs is None, f"'nargs' must not be supplied for action {action!r}")
        elif self.nargs is None:
            self.nargs = 1

    def _check_callback(self: Any) -> None:
        is_callback = self.action == "callback"
        if is_callback:
            self._require(callable(self.callback), f"callback not callable: {self.callback!r}")
        else:
            self._require(
                self.callback is None, f"callback supplied ({self.callback!r}) for non-callback option"
            )
        for name, kind in ("callback_args", tuple), ("callback_kwargs", dict):
            if (given := getattr(self, name)) is not None:
                self._require(is_callback, f"{name} supplied for non-callback option")
                self._require(
                    isinstance(given, kind), f"{name}, if supplied, must be a {kind.__name__}: not {given!r}"
                )

    CHECK_METHODS = [_check_type, _check_storage, _check_callback]  # noqa: RUF012

    def __str__(self: Any) -> str:
        return "/".join(self._short_opts + self._long_opts)

    def __repr__(self) -> str:
        return f"<{builtins.type(self).__name__} at {id(self):#x}: {self}>"

    def takes_value(self: Any) -> bool:
        """Whether an argument follows it."""
        return self.type is not None

    def get_opt_string(self: Any) -> Any:
        """Its first long name, or else its first short one."""
        return (self._long_opts + self._short_opts)[0]

    def check_value(self: Any, opt: str, value: Any) -> Any:
        """One argument as its type."""
        checker = self.TYPE_CHECKER.get(self.type)
        return value if checker is None else checker(self, opt, value)

    def convert_value(self: Any, opt: str, value: Any) -> Any:
        """The argument, or a tuple of several, as its type."""
        if value is None:
            return None
        return (
            self.check_value(opt, value)
            if self.nargs == 1
            else tuple(self.check_value(opt, it) for it in value)
        )

    def process(self: Any, opt: str, value: Any, values: Any, parser: Any) -> Any:
        """Converts the argument, and acts."""
        return self.take_action(self.action, self.dest, opt, self.convert_value(opt, value), values, parser)

    def take_action(self: Any, action: str, dest: str, opt: str, value: Any, values: Any, parser: Any) -> int:
        """Does what the option is for."""
        value = (
            self.const
            if action.endswith("_const")
            else {"store_true": True, "store_false": False}.get(action, value)
        )
        match action:
            case "store" | "store_const" | "store_true" | "store_false":
                setattr(values, dest, value)
            case "append" | "append_const":
                values.ensure_value(dest, []).append(value)
            case "count":
                setattr(values, dest, values.ensure_value(dest, 0) + 1)
            case "callback":
                self.callback(
                    self, opt, value, parser, *(self.callback_args or ()), **(self.callback_kwargs or {})
                )
            case "help" | "version":
                getattr(parser, f"print_{action}")()
                parser.exit()
            case _:
                raise ValueError(f"unknown action {self.action!r}")
        return 1


class Values:
    """The options' values, as attributes."""

    def __init__(self, defaults: Any = None) -> None:
        for name, value in (defaults or {}).items():
            setattr(self, name, value)

    def __str__(self) -> str:
        return str(vars(self))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} at {id(self):#x}: {self}>"

    def __eq__(self, other: object) -> Any:
        if not isinstance(other, (Values, dict)):
            return NotImplemented
        return vars(self) == (other if isinstance(other, dict) else vars(other))

    def _update_loose(self, given: Any) -> None:
        vars(self).update(given)

    def _update(self, given: Any, mode: str) -> None:
        if mode not in ("careful", "loose"):
            raise ValueError(f"invalid update mode: {mode!r}")
        self._update_loose(
            given
            if mode == "loose"
            else {key: given[key] for key in vars(self) if given.get(key) is not None}
        )

    def read_module(self, modname: str, mode: str = "careful") -> None:
        """Takes values from a module: all its names, or if "careful" only those that are here already."""
        self._update(vars(__import__(modname, fromlist=["__name__"])), mode)

    def read_file(self, filename: Any, mode: str = "careful") -> None:
        """Takes values from a file of Python, which is run."""
        names: dict[str, Any] = {}
        with open(filename, "rb") as file:
            exec(file.read(), names)  # noqa: S102
        self._update(names, mode)

    def ensure_value(self, attr: str, value: Any) -> Any:
        """An attribute, which is first set if it is missing or None."""
        if getattr(self, attr, None) is None:
            setattr(self, attr, value)
        return getattr(self, attr)
