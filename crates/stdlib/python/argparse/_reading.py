"""One pass over a command line."""

import re
from functools import cache

from ._values import ONE_OR_MORE, OPTIONAL, PARSER, REMAINDER, SUPPRESS, ZERO_OR_MORE, ArgumentError, name_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# A command line's shape has a letter for each word: "o" for an option, "v" for a value, and "-" for the
# "--" that ends the options. These are the shapes that an option and a positional argument take.
_SHAPES = {
    None: ("v", "-?v-?"),
    OPTIONAL: ("v?", "-?v?-?"),
    ZERO_OR_MORE: ("v*", "[-v]*"),
    ONE_OR_MORE: ("v+", "-?v[-v]*"),
    REMAINDER: ("[vo]*", ".*"),
    PARSER: ("v[vo]*", "-?v.*"),
    SUPPRESS: ("", "-?"),
}
_EXPECTED = {None: "one argument", OPTIONAL: "at most one argument", ONE_OR_MORE: "at least one argument"}


def _shape(count: Any, is_positional: bool) -> str:
    return (_SHAPES.get(count) or (f"[vo]{{{count}}}", f"(?:-?v){{{count}}}-?"))[is_positional]


@cache
def _option_pattern(count: Any) -> re.Pattern[str]:
    return re.compile(_shape(count, False))


def _is_negative_number(word: str) -> bool:
    return word[0] == "-" and word[1:].removeprefix(".")[:1].isdecimal()


class Reading:
    """With `is_intermixed`, the positional arguments wait until every option has been read."""

    def __init__(self, parser: Any, words: list[str], namespace: Any, is_intermixed: bool) -> None:
        self.parser, self.namespace, self.is_intermixed = parser, namespace, is_intermixed
        self.options, self.prefixes = parser._option_string_actions, parser.prefix_chars
        self.waiting = [it for it in parser._actions if not it.option_strings]
        self.seen: set[Any] = set()
        self.given: set[Any] = set()
        self.warned: set[str] = set()
        # The words that nothing took, each with its letter.
        self.left: list[tuple[str, str]] = []
        end = words.index("--") if "--" in words else len(words)
        self.words, self.meanings = words, [self.interpret(word) for word in words[:end]]
        shape = "".join(["v" if it is None else "o" for it in self.meanings])
        self.shape = (shape + "-").ljust(len(words), "v")[: len(words)]

    def interpret(self, word: str) -> Any:
        """None for a value, or else each spelling that may be meant, with any "=" and attached value."""
        if word in self.options:
            return [(word, "", None)]
        if len(word) < 2 or word[0] not in self.prefixes:
            return None
        head, equals, tail = word.partition("=")
        if equals and head in self.options:
            return [(head, equals, tail)]
        found = []
        for spelling in self.options:
            if spelling == word[:2] and word[1] not in self.prefixes:
                found.append((spelling, "", word[2:]))
            elif self.parser.allow_abbrev and spelling.startswith(head):
                found.append((spelling, equals, tail if equals else None))  # type: ignore[arg-type]
        is_number = _is_negative_number(word) and not any(map(_is_negative_number, self.options))
        return None if not found and (is_number or " " in word) else found

    def run(self) -> list[str]:
        """Acts on every word, and returns those that nothing took."""
        at, end = 0, len(self.words)
        while True:
            option = self.shape.find("o", at) % (end + 1)
            if not self.is_intermixed and (option > at or option == end):
                if (reached := self.positionals(self.words, self.shape, at)) > option:
                    at = reached
                    continue
                at = reached
            if at < option:
                self.left += zip(self.words[at:option], self.shape[at:option], strict=True)
            if option == end:
                break
            at = self.option(option)
        if self.is_intermixed:
            places = [index for index, (_, letter) in enumerate(self.left) if letter != "o"]
            taken = self.positionals(
                [self.left[it][0] for it in places], "".join(self.left[it][1] for it in places), 0
            )
            for index in reversed(places[:taken]):
                del self.left[index]
        self.finish()
        return [word for word, _ in self.left]

    def positionals(self, words: list[str], shape: str, at: int) -> int:
        """Shares out the words from `at` among as many of the waiting arguments as they satisfy."""
        if not self.waiting:
            return at
        for count in range(len(self.waiting), -1, -1):
            if found := re.compile(
                "".join(f"({_shape(it.nargs, True)})" for it in self.waiting[:count])
            ).match(shape, at):
                break
        assert found
        shares = list(found.groups())
        # An argument that would get nothing here may get something after the option.
        while shares and not shares[-1] and shape.startswith("o", found.end()):
            shares.pop()
        for share in shares:
            action, values = self.waiting.pop(0), words[at : at + len(share)]
            at += len(share)
            if "-" in share and action.nargs != REMAINDER and (action.nargs != PARSER or share[0] == "-"):
                del values[share.index("-")]
            self.act(action, values, None)
        return at

    def option(self, at: int) -> int:
        """Reads the option at `at`, or the run of one-letter options there, and returns where they end."""
        word, meanings = self.words[at], self.meanings[at]
        if len(meanings) > 1:
            raise ArgumentError(
                None, f"ambiguous option: {word} could match {', '.join(it[0] for it in meanings)}"
            )
        if not meanings:
            self.left.append((word, "o"))
            return at + 1
        (spelling, equals, attached), at = meanings[0], at + 1
        action = self.options.get(spelling)
        if (
            action is not None
            and action.nargs is None
            and attached is None
            and self.shape.startswith("v", at)
        ):
            self.act(action, [self.words[at]], spelling)
            return at + 1
        steps: list[Any] = []
        while spelling in self.options:
            action, wanted = self.options[spelling], _option_pattern(self.options[spelling].nargs)
            found = wanted.match(self.shape, at) if attached is None else wanted.match("v")
            if not found:
                count = f"{action.nargs} argument{'s' * (action.nargs != 1)}"
                raise ArgumentError(action, f"expected {_EXPECTED.get(action.nargs, count)}")
            if attached is None or found[0]:
                steps.append(
                    (action, self.words[at : found.end()] if attached is None else [attached], spelling)
                )
                at = found.end() if attached is None else at
                break
            if equals or spelling[1] in self.prefixes or attached[0] in self.prefixes:
                raise ArgumentError(action, f"ignored explicit argument {attached!r}")
            steps.append((action, [], spelling))
            word, spelling, rest = spelling[0] + attached, spelling[0] + attached[0], attached[1:]
            equals, attached = rest.startswith("="), rest.removeprefix("=") if rest else None
        else:
            self.left.append((word, "o"))
        for step in steps:
            self.act(*step)
        return at

    def act(self, action: Any, words: list[str], spelling: Any) -> None:
        if action.deprecated and (spelling or words) and (name := spelling or action.dest) not in self.warned:
            self.warned.add(name)
            self.parser._warning(f"{'option' if spelling else 'argument'} '{name}' is deprecated")
        self.seen.add(action)
        value = self.value(action, words)
        if spelling or words:
            self.given.add(action)
            for group in self.parser._mutually_exclusive_groups:
                for rival in group._group_actions if action in group._group_actions else ():
                    if rival in self.given and rival is not action:
                        raise ArgumentError(action, f"not allowed with argument {name_of(rival)}")
        if value is not SUPPRESS:
            action(self.parser, self.namespace, value, spelling)

    def value(self, action: Any, words: list[str]) -> Any:
        if (nargs := action.nargs) is None and len(words) == 1:
            self.parser._check_value(action, value := self.parser._get_value(action, words[0]))
            return value
        convert = self.parser._get_value
        if nargs == SUPPRESS:
            return SUPPRESS
        if not words and nargs == OPTIONAL:
            value = action.const if action.option_strings else action.default
            return convert(action, value) if isinstance(value, str) and value is not SUPPRESS else value
        if not words and nargs == ZERO_OR_MORE and not action.option_strings and action.default is not None:
            return action.default
        values = [convert(action, word) for word in words]
        for value in values[: {REMAINDER: 0, PARSER: 1}.get(nargs)]:
            self.parser._check_value(action, value)
        return values[0] if nargs in (None, OPTIONAL) else values

    def finish(self) -> None:
        unseen = [it for it in self.parser._actions if it not in self.seen]
        for action in unseen:
            # A default is converted only if it is used, because converting may open a file.
            is_default = getattr(self.namespace, action.dest, None) is action.default
            if is_default and isinstance(action.default, str) and not action.required:
                setattr(self.namespace, action.dest, self.parser._get_value(action, action.default))
        if missing := [name_of(it) for it in unseen if it.required]:
            raise ArgumentError(None, f"the following arguments are required: {', '.join(missing)}")
        for group in self.parser._mutually_exclusive_groups:
            if group.required and self.given.isdisjoint(group._group_actions):
                names = " ".join(name_of(it) for it in group._group_actions if it.help != SUPPRESS)
                raise ArgumentError(None, f"one of the arguments {names} is required")
