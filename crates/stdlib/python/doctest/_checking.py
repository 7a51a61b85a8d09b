"""Comparing what an example printed with what it should have."""

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

OPTIONFLAGS_BY_NAME: dict[str, int] = {}


def register_optionflag(name: str) -> int:
    """The bit for an option, which examples can then name."""
    return OPTIONFLAGS_BY_NAME.setdefault(name, 1 << len(OPTIONFLAGS_BY_NAME))


DONT_ACCEPT_TRUE_FOR_1, DONT_ACCEPT_BLANKLINE = map(
    register_optionflag, ("DONT_ACCEPT_TRUE_FOR_1", "DONT_ACCEPT_BLANKLINE")
)
NORMALIZE_WHITESPACE, ELLIPSIS, SKIP = map(register_optionflag, ("NORMALIZE_WHITESPACE", "ELLIPSIS", "SKIP"))
IGNORE_EXCEPTION_DETAIL = register_optionflag("IGNORE_EXCEPTION_DETAIL")
REPORT_UDIFF, REPORT_CDIFF, REPORT_NDIFF = (register_optionflag(f"REPORT_{letter}DIFF") for letter in "UCN")
REPORT_ONLY_FIRST_FAILURE, FAIL_FAST = map(register_optionflag, ("REPORT_ONLY_FIRST_FAILURE", "FAIL_FAST"))
COMPARISON_FLAGS, REPORTING_FLAGS = REPORT_UDIFF - 1, 2 * FAIL_FAST - REPORT_UDIFF
BLANKLINE_MARKER, ELLIPSIS_MARKER = "<BLANKLINE>", "..."


def indented(text: str) -> str:
    return "\n".join(line and f"    {line}" for line in text.split("\n"))


def _fits_around_gaps(want: str, got: str) -> bool:
    if ELLIPSIS_MARKER not in want:
        return False
    first, *middle, last = want.split(ELLIPSIS_MARKER)
    rest = got[len(first) :]
    for piece in filter(None, middle):
        _, found, rest = rest.partition(piece)
        if not found:
            return False
    return got.startswith(first) and rest.endswith(last)


class OutputChecker:
    """Decides whether output is right, and says how it is wrong."""

    def check_output(self, want: str, got: str, optionflags: int) -> bool:
        """Whether the output is near enough, under the options."""
        if want == got or (
            (want, got) in (("1\n", "True\n"), ("0\n", "False\n"))
            and not optionflags & DONT_ACCEPT_TRUE_FOR_1
        ):
            return True
        if not optionflags & DONT_ACCEPT_BLANKLINE:
            want = "\n".join("" if line.rstrip() == BLANKLINE_MARKER else line for line in want.split("\n"))
            got = "\n".join("" if line.isspace() else line for line in got.split("\n"))
        if optionflags & NORMALIZE_WHITESPACE:
            want, got = (" ".join(text.split()) for text in (want, got))
        return want == got or bool(optionflags & ELLIPSIS and _fits_around_gaps(want, got))

    def output_difference(self, example: Any, got: str, optionflags: int) -> str:
        """The two outputs, or their differences if an option asks for those."""
        want = example.want
        got = (
            got if optionflags & DONT_ACCEPT_BLANKLINE else re.sub(r"(?m)^ *\n", BLANKLINE_MARKER + "\n", got)
        )
        is_long = min(want.count("\n"), got.count("\n")) > 2
        if not optionflags & (REPORT_NDIFF | (REPORT_UDIFF | REPORT_CDIFF) * is_long):
            pairs = ("Expected", want), ("Got", got)
            return "".join(
                f"{label}:\n{indented(text)}" if text else f"{label} nothing\n" for label, text in pairs
            )
        import difflib

        before, after = want.splitlines(True), got.splitlines(True)
        if optionflags & REPORT_UDIFF:
            kind, lines = (
                "unified diff with -expected +actual",
                [*difflib.unified_diff(before, after, n=2)][2:],
            )
        elif optionflags & REPORT_CDIFF:
            kind, lines = (
                "context diff with expected followed by actual",
                [*difflib.context_diff(before, after, n=2)][2:],
            )
        else:
            kind, lines = "ndiff with -expected +actual", [*difflib.ndiff(before, after)]
        return f"Differences ({kind}):\n{indented(''.join(lines))}"


__all__ = [name for name in dir() if name.isupper() and name != "TYPE_CHECKING"] + [
    "OutputChecker",
    "register_optionflag",
]
