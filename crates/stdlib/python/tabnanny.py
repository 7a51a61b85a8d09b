"""Finding indentation whose meaning depends on the width of a tab."""

import os
import sys
import tokenize

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["NannyNag", "check", "process_tokens"]

verbose = filename_only = 0


class NannyNag(Exception):
    """A line is indented ambiguously."""

    def __init__(self, lineno: Any, msg: str, line: Any) -> None:
        self.lineno, self.msg, self.line = lineno, msg, line

    def get_lineno(self) -> Any:
        """The line's number."""
        return self.lineno

    def get_msg(self) -> str:
        """What is wrong."""
        return self.msg

    def get_line(self) -> Any:
        """The line's text."""
        return self.line


def _compare(indent: str, outer: str, is_deeper: bool, token: Any) -> None:
    if indent == outer or (is_deeper and indent.startswith(outer)):
        return
    # Tabs that are wider than every run of spaces all give the same answer.
    for size in range(1, max(map(len, f"{indent}\t{outer}".split("\t"))) + 2):
        width, other = len(indent.expandtabs(size)), len(outer.expandtabs(size))
        if width <= other if is_deeper else width != other:
            problem = f"indent not {'greater' if is_deeper else 'equal'} e.g. at tab size {size}"
            raise NannyNag(token[2][0], problem, token[4])


def process_tokens(tokens: Any) -> None:
    """Raises `NannyNag` at the first ambiguous line among some tokens."""
    indents, starts_line = [""], False
    try:
        for token in tokens:
            kind = token[0]
            if kind == tokenize.INDENT:
                indents.append(token[1].rpartition("\f")[2])
                _compare(indents[-1], indents[-2], True, token)
            elif kind == tokenize.DEDENT:
                indents.pop()
            elif kind in (tokenize.COMMENT, tokenize.NL):
                continue
            elif starts_line:
                _compare(token[4][: token[2][1]].rpartition("\f")[2], indents[-1], False, token)
            starts_line = kind in (tokenize.NEWLINE, tokenize.DEDENT)
    except TabError as error:
        raise NannyNag(error.lineno, error.msg, error.text) from None


def errprint(*args: object) -> None:
    """Ends the program with a message."""
    print(*args, file=sys.stderr)
    sys.exit(1)


def check(file: Any) -> None:
    """Prints the first ambiguous line of a file, or of each Python file under a folder."""
    file = os.fspath(file)
    if os.path.isdir(file) and not os.path.islink(file):
        if verbose:
            print(f"{file!r}: listing directory")
        for entry in sorted(os.scandir(file), key=lambda entry: entry.name):
            if entry.is_dir(follow_symlinks=False) or entry.name.endswith(".py"):
                check(entry.path)
        return
    try:
        with tokenize.open(file) as source:
            if verbose > 1:
                print(f"checking {file!r} ...")
            process_tokens(tokenize.generate_tokens(source.readline))
    except NannyNag as nag:
        if verbose:
            print(f"{file!r}: *** Line {nag.lineno}: trouble in tab city! ***")
            print(f"offending line: {nag.line!r}\n{nag.msg}")
        else:
            print(
                f'"{file}"' if " " in file else file, *([] if filename_only else [nag.lineno, repr(nag.line)])
            )
    except (OSError, tokenize.TokenError, SyntaxError, UnicodeError) as error:
        kinds = {OSError: "I/O", IndentationError: "Indentation"}
        what = next((name for kind, name in kinds.items() if isinstance(error, kind)), "Token")
        errprint(f"{file!r}: {what} Error: {error}")
    else:
        if verbose:
            print(f"{file!r}: Clean bill of health.")


def main() -> None:
    """Checks what the command line names."""
    import argparse

    global verbose, filename_only
    parser = argparse.ArgumentParser(description="Find ambiguous indentation.")
    parser.add_argument("-v", action="count", default=0, help="say more")
    parser.add_argument("-q", action="count", default=0, help="print only the names of files")
    parser.add_argument("paths", nargs="+", help="files or folders")
    given = parser.parse_args()
    verbose, filename_only = given.v, given.q
    for path in given.paths:
        check(path)


if __name__ == "__main__":
    main()
