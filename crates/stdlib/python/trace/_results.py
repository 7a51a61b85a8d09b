"""What a trace has gathered, and the reports that are made from it."""

import linecache
import os
import pickle
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PRAGMA_NOCOVER = "#pragma NO COVER"


def module_name(path: str) -> str:
    """A file's name without its folder and its ending."""
    return os.path.splitext(os.path.basename(path))[0]


def _dotted_name(path: str) -> str:
    """The name that the file would be imported by."""
    folders = [folder for folder in sys.path if path.startswith(folder + os.sep)]
    inner = path[len(max(folders, key=len, default="")) :]
    return os.path.splitext(inner)[0].replace(os.sep, ".").lstrip(".")


def _executable_lines(path: str) -> set[int]:
    """The lines that have code, apart from docstrings."""
    import ast

    tree = ast.parse("".join(linecache.getlines(path)), path)
    pending, lines = [compile(tree, path, "exec", dont_inherit=True)], set()
    for code in pending:
        lines |= {line for _, _, line in code.co_lines() if line}
        pending += [inner for inner in code.co_consts if isinstance(inner, type(code))]
    owners = (node for node in ast.walk(tree) if isinstance(node, ast.Module | ast.ClassDef))
    return lines - {owner.body[0].lineno for owner in owners if ast.get_docstring(owner) is not None}


class CoverageResults:
    """Counts for each file and line, the functions that were called, and pairs of caller and callee."""

    __module__ = "trace"

    def __init__(
        self,
        counts: Any = None,
        calledfuncs: Any = None,
        infile: Any = None,
        callers: Any = None,
        outfile: Any = None,
    ) -> None:
        self.counts, self.calledfuncs, self.callers = (
            dict(counts or {}),
            dict(calledfuncs or {}),
            dict(callers or {}),
        )
        self.infile, self.outfile = infile, outfile
        if infile:
            try:
                with open(infile, "rb") as saved:
                    earlier = pickle.load(saved)
                self.update(CoverageResults(earlier[0], earlier[1], callers=earlier[2]))
            except (OSError, EOFError, ValueError, pickle.UnpicklingError) as fault:
                print(f"Skipping counts file {infile!r}: {fault}", file=sys.stderr)

    def is_ignored_filename(self, filename: str) -> bool:
        """Whether it is a label in angle brackets, and so names no file."""
        return filename[:1] + filename[-1:] == "<>"

    def update(self, other: CoverageResults) -> None:
        """Adds the results of another."""
        for place, count in other.counts.items():
            self.counts[place] = self.counts.get(place, 0) + count
        self.calledfuncs |= other.calledfuncs
        self.callers |= other.callers

    def __print_calls(self) -> None:
        if self.calledfuncs:
            print("\nfunctions called:")
        for file, module, function in sorted(self.calledfuncs):
            print(f"filename: {file}, modulename: {module}, funcname: {function}")
        if self.callers:
            print("\ncalling relationships:")
        last_file = last_other = None
        for (file, *caller), (other, *callee) in sorted(self.callers):
            if file != last_file:
                print(f"\n*** {file} ***")
                last_file, last_other = file, None
            if other not in (file, last_other):
                print("  -->", last_other := other)
            print(f"    {'.'.join(caller)} -> {'.'.join(callee)}")

    def write_results(
        self,
        show_missing: bool = True,
        summary: bool = False,
        coverdir: Any = None,
        *,
        ignore_missing_files: bool = False,
    ) -> None:
        """Prints the calls, and writes a copy of each file with its counts, as `NAME.cover`."""
        from tokenize import detect_encoding

        self.__print_calls()
        by_file: dict[str, dict[int, int]] = {}
        for (file, line), count in self.counts.items():
            if not self.is_ignored_filename(file) and (os.path.isfile(file) or not ignore_missing_files):
                by_file.setdefault(file, {})[line] = count
        rows = []
        for file, counts in by_file.items():
            name = module_name(file) if coverdir is None else _dotted_name(file)
            os.makedirs(folder := coverdir or os.path.dirname(os.path.abspath(file)), exist_ok=True)
            with open(file, "rb") as source:
                encoding = detect_encoding(source.readline)[0]
            expected = _executable_lines(file) if show_missing else set()
            report = os.path.join(folder, f"{name}.cover")
            ran, total = self.write_results_file(report, linecache.getlines(file), expected, counts, encoding)
            rows += [(name, total, ran, file)] * bool(total)
        if summary and rows:
            print("lines   cov%   module   (path)")
            for name, total, ran, file in sorted(rows):
                print(f"{total:5}   {ran / total:.1%}   {name}   ({file})")
        self.save()

    def save(self) -> None:
        """Writes the results to `outfile`, if there is one."""
        if self.outfile:
            with open(self.outfile, "wb") as saved:
                pickle.dump((self.counts, self.calledfuncs, self.callers), saved, 1)

    def write_results_file(
        self, path: str, lines: list[str], lnotab: Any, lines_hit: dict[int, int], encoding: str | None = None
    ) -> tuple[int, int]:
        """Writes one such copy. Returns how many lines ran, and how many could have."""
        numbered = list(enumerate(lines, 1))
        margins = {
            number: ">>>>>>" for number, line in numbered if number in lnotab and PRAGMA_NOCOVER not in line
        }
        margins |= {number: f"{count:5}:" for number, count in lines_hit.items() if 0 < number <= len(lines)}
        try:
            with open(path, "w", encoding=encoding) as report:
                report.writelines(
                    f"{margins.get(number, ''):6} {line.expandtabs()}" for number, line in numbered
                )
        except OSError as fault:
            print(f"trace: Could not open {path!r} for writing: {fault} - skipping", file=sys.stderr)
            return 0, 0
        return sum(margin[-1] == ":" for margin in margins.values()), len(margins)
