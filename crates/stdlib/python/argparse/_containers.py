"""Declaring arguments, on a parser or in one of its groups."""

from ._actions import BY_NAME
from ._values import OPTIONAL, REMAINDER, SUPPRESS, ZERO_OR_MORE, ArgumentError, FileType, deprecate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _unchanged(text: str) -> str:
    return text


class _ActionsContainer:
    _parser: Any

    def __init__(
        self, description: Any, prefix_chars: str, argument_default: Any, conflict_handler: str
    ) -> None:
        if conflict_handler not in ("error", "resolve"):
            raise ValueError(f"invalid conflict_resolution value: {conflict_handler!r}")
        self.description, self.prefix_chars = description, prefix_chars
        self.argument_default, self.conflict_handler = argument_default, conflict_handler
        self._registries: Any = {"action": dict(BY_NAME), "type": {None: _unchanged}}
        self._actions: list[Any] = []
        self._action_groups: list[Any] = []
        self._mutually_exclusive_groups: list[Any] = []
        self._option_string_actions: dict[str, Any] = {}
        self._defaults: dict[str, Any] = {}

    def register(self, registry_name: str, value: Any, object: Any) -> None:
        """Gives a name to an action or a type."""
        self._registries.setdefault(registry_name, {})[value] = object

    def _registry_get(self, registry_name: str, value: Any, default: Any = None) -> Any:
        return self._registries[registry_name].get(value, default)

    def set_defaults(self, **kwargs: Any) -> None:
        """Sets defaults, which override those of the arguments."""
        self._defaults |= kwargs
        for action in self._actions:
            action.default = kwargs.get(action.dest, action.default)

    def get_default(self, dest: str) -> Any:
        """The default for an attribute of the result."""
        own = (it.default for it in self._actions if it.dest == dest and it.default is not None)
        return next(own, self._defaults.get(dest))

    def _positional(self, options: Any, dest: Any = None) -> Any:
        if dest is None and (dest := options.pop("dest", None)) is None:
            raise TypeError("add_argument() needs a name or option strings")
        if "dest" in options:
            raise TypeError("dest supplied twice for positional argument, did you mean metavar?")
        if "required" in options:
            raise TypeError("'required' is an invalid argument for positionals")
        if options.get("nargs") == 0:
            raise ValueError("nargs for positionals must be != 0")
        is_required = options.get("nargs") not in (OPTIONAL, ZERO_OR_MORE, REMAINDER, SUPPRESS)
        return options | {"option_strings": [], "dest": dest} | ({"required": True} if is_required else {})

    def _optional(self, options: Any, spellings: Any) -> Any:
        chars = self.prefix_chars
        for it in spellings:
            if it[0] not in chars:
                raise ValueError(f"invalid option string {it!r}: must start with a character {chars!r}")
        if (dest := options.get("dest")) is None:
            for best in spellings:
                if len(best) > 1 and best[1] in chars:
                    break
            else:
                best = spellings[0]
            if not (dest := best.lstrip(chars).replace("-", "_")):
                raise TypeError(f"dest= is required for options like {spellings[-1]!r}")
        options["option_strings"], options["dest"] = [*spellings], dest
        return options

    def _action_class(self, name: Any) -> Any:
        if not callable(found := self._registry_get("action", name, name)):
            raise ValueError(f"unknown action {found!r}")  # noqa: TRY004
        return found

    def add_argument(self, *args: Any, **kwargs: Any) -> Any:
        """Declares a positional argument by its name, or an option by its spellings."""
        is_option = len(args) > 1 or (args and args[0][0] in self.prefix_chars)
        options = self._optional(kwargs, args) if is_option else self._positional(kwargs, *args)
        if options["dest"] in self._defaults or self.argument_default is not None:
            options.setdefault("default", self._defaults.get(options["dest"], self.argument_default))
        kind = options.pop("action", None)
        action = self._action_class(kind)(**options)
        if action.nargs == 0 and not action.option_strings:
            raise ValueError(f"action {kind!r} is not valid for positional arguments")
        if not callable(convert := self._registry_get("type", action.type, action.type)):
            raise TypeError(f"{convert!r} is not callable")
        if convert is FileType:
            raise TypeError(f"{convert!r} is a FileType class object, instance of it must be passed")
        try:
            if not (action.nargs is None or isinstance(action.nargs, int)) or isinstance(
                action.metavar, tuple
            ):
                self._parser._get_formatter()._format_args(action, None)
        except TypeError:
            raise ValueError("length of metavar tuple does not match nargs") from None
        self._check_help(action)
        return self._add_action(action)

    def _check_help(self, action: Any) -> None:
        try:
            if action.help and "%" in action.help:
                self._parser._get_formatter()._expand_help(action)
        except (ValueError, TypeError, KeyError) as error:
            raise ValueError("badly formed help string") from error

    def add_argument_group(self, *args: Any, **kwargs: Any) -> Any:
        """Makes a section of the help, to which arguments can be added."""
        self._action_groups.append(group := _ArgumentGroup(self, *args, **kwargs))
        return group

    def add_mutually_exclusive_group(self, **kwargs: Any) -> Any:
        """Makes a group of arguments of which only one may be given."""
        self._mutually_exclusive_groups.append(group := _MutuallyExclusiveGroup(self, **kwargs))
        return group

    def _add_action(self, action: Any) -> Any:
        known = self._option_string_actions
        clashes = [it for it in action.option_strings if it in known]
        if clashes and self.conflict_handler == "error":
            raise ArgumentError(
                action, f"conflicting option string{'s' * (len(clashes) > 1)}: {', '.join(clashes)}"
            )
        for spelling in clashes:
            old = known.pop(spelling)
            old.option_strings.remove(spelling)
            if not old.option_strings:
                self._parser._remove_action(old)
        self._actions.append(action)
        for spelling in action.option_strings:
            known[spelling] = action
        action.container = self
        return action

    def _remove_action(self, action: Any) -> None:
        groups = self._parser._action_groups + self._mutually_exclusive_groups
        for actions in self._actions, *(group._group_actions for group in groups):
            actions[:] = [it for it in actions if it is not action]


class _ArgumentGroup(_ActionsContainer):
    def __init__(self, container: Any, title: Any = None, description: Any = None, **kwargs: Any) -> None:
        if "prefix_chars" in kwargs:
            subject = "the undocumented 'prefix_chars' parameter in ArgumentParser.add_argument_group()"
            deprecate(f"The use of {subject} is deprecated.")
        inherited = {
            it: getattr(container, it) for it in ("prefix_chars", "argument_default", "conflict_handler")
        }
        super().__init__(description, **inherited | kwargs)
        for shared in (
            "_parser",
            "_registries",
            "_actions",
            "_option_string_actions",
            "_defaults",
            "_mutually_exclusive_groups",
        ):
            setattr(self, shared, getattr(container, shared))
        self.title = title
        self._group_actions: list[Any] = []

    def _add_action(self, action: Any) -> Any:
        self._group_actions.append(super()._add_action(action))
        return action

    def add_argument_group(self, *args: Any, **kwargs: Any) -> Any:
        raise ValueError("argument groups cannot be nested")


class _MutuallyExclusiveGroup(_ArgumentGroup):
    def __init__(self, container: Any, required: bool = False) -> None:
        super().__init__(container)
        self.required, self._container = required, container

    def _add_action(self, action: Any) -> Any:
        if action.required:
            raise ValueError("mutually exclusive arguments must be optional")
        self._container._add_action(action)
        self._group_actions.append(action)
        return action

    def add_mutually_exclusive_group(self, **kwargs: Any) -> Any:
        raise ValueError("mutually exclusive groups cannot be nested")
