"""Command lines in the manner of C's `getopt`."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["GetoptError", "error", "getopt", "gnu_getopt"]


class GetoptError(Exception):
    """An option is unknown, or has or lacks a value when it should not."""

    def __init__(self, msg: str, opt: str = "") -> None:
        super().__init__(msg, opt)
        self.msg, self.opt = msg, opt

    def __str__(self) -> str:
        return self.msg


error = GetoptError


def _value(dashes: str, name: str, words: list[str]) -> str:
    if not words:
        raise GetoptError(f"option {dashes}{name} requires argument", name)
    return words.pop(0)


def _long(word: str, words: list[str], declared: Any) -> tuple[str, str]:
    typed, equals, value = word[2:].partition("=")
    fitting = [it for it in ([declared] if isinstance(declared, str) else declared) if it.startswith(typed)]
    fitting = [it for it in fitting if it.partition("=")[0] == typed][:1] or fitting
    if len(fitting) != 1:
        fault = (
            f"not a unique prefix; possible options: {', '.join(fitting)}" if fitting else "not recognized"
        )
        raise GetoptError(f"option --{typed} {fault}", typed)
    name, takes_value, is_optional = fitting[0].partition("=")
    if equals and not takes_value:
        raise GetoptError(f"option --{name} must not have an argument", name)
    return f"--{name}", _value("--", name, words) if takes_value and not (equals or is_optional) else value


def _short(word: str, words: list[str], declared: str) -> Any:
    for end, letter in enumerate(word[1:], 2):
        if letter == ":" or letter not in declared:
            raise GetoptError(f"option -{letter} not recognized", letter)
        after = declared.partition(letter)[2]
        if after.startswith(":"):
            yield f"-{letter}", word[end:] or ("" if after.startswith("::") else _value("-", letter, words))
            return
        yield f"-{letter}", ""


def _scan(args: Any, short: str, long: Any, order: str) -> Any:
    words = list(args)
    options: list[Any] = []
    plain: list[str] = []
    while words and (word := words.pop(0)) != "--":
        if word.startswith("-") and word != "-":
            if plain and order == "-":
                options.append((None, plain))
                plain = []
            options += [_long(word, words, long)] if word[1] == "-" else _short(word, words, short)
        else:
            plain.append(word)
            if order == "+":
                break
    return options, plain + words


def getopt(args: Any, shortopts: str, longopts: Any = ()) -> Any:
    """The options with their values, up to the first plain word, and the words from there on."""
    return _scan(args, shortopts, longopts, "+")


def gnu_getopt(args: Any, shortopts: str, longopts: Any = ()) -> Any:
    """The same, but options and plain words may be mixed."""
    import os

    order = shortopts[0] if shortopts.startswith(("+", "-")) else ""
    return _scan(
        args, shortopts.removeprefix(order), longopts, order or "+" * bool(os.environ.get("POSIXLY_CORRECT"))
    )
