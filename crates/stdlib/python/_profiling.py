"""What `profile` and `cProfile` share: running something, and then showing or saving the result."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Self


class Runner:
    """A profiler that can be turned on and off, and whose `create_stats` fills `stats` as `pstats` wants
    it."""

    stats: dict[Any, Any]
    enable: Callable[..., None]
    disable: Callable[[], None]
    snapshot_stats: Callable[[], None]

    def create_stats(self) -> None:
        """Stops, and keeps what has been measured in `stats`."""
        self.disable()
        self.snapshot_stats()

    def print_stats(self, sort: Any = -1) -> None:
        """Prints what has been measured, in the order of one key or a tuple of them."""
        from pstats import Stats

        measured: Any = self
        Stats(measured).strip_dirs().sort_stats(*sort if isinstance(sort, tuple) else [sort]).print_stats()

    def dump_stats(self, file: Any) -> None:
        """Saves what has been measured, for `pstats`."""
        import marshal

        self.create_stats()
        with open(file, "wb") as saved:
            marshal.dump(self.stats, saved)

    def run(self, cmd: Any) -> Self:
        """Profiles statements in the namespace of `__main__`."""
        return self.runctx(cmd, vars(sys.modules["__main__"]), None)

    def runctx(self, cmd: Any, globals: Any, locals: Any) -> Self:
        """Profiles statements in these namespaces."""
        self.runcall(exec, cmd, globals, locals)
        return self

    def runcall(self, func: Callable[..., Any], /, *args: Any, **kw: Any) -> Any:
        """Profiles a call, and returns its result."""
        self.enable()
        try:
            return func(*args, **kw)
        finally:
            self.disable()


def run_and_report(
    profiler: Runner, statement: Any, namespaces: tuple[Any, Any] | None, file: Any, sort: Any
) -> None:
    """Profiles statements, and prints or saves the result however they end."""
    try:
        profiler.runctx(statement, *namespaces) if namespaces else profiler.run(statement)
    except SystemExit:
        pass
    finally:
        profiler.print_stats(sort) if file is None else profiler.dump_stats(file)


def run_command_line(name: str, profiler: Runner) -> None:
    """Profiles the program that the command line names."""
    import os
    from optparse import OptionParser
    from pstats import Stats

    from _launching import Program

    parser = OptionParser(f"{name} [-o output_file] [-s sort] (-m module | script) [argument ...]")
    parser.disable_interspersed_args()
    parser.add_option("-o", "--outfile", help="save the result for pstats, and print nothing")
    keys = sorted(Stats.sort_arg_dict_default)
    parser.add_option("-s", "--sort", choices=keys, default="cumulative", help="the order of the table")
    parser.add_option("-m", dest="module", action="store_true", help="the program is a module")
    options, sys.argv[:] = parser.parse_args()
    if not sys.argv:
        parser.print_usage()
        raise SystemExit(2)
    # The program may change the current folder.
    file = options.outfile and os.path.abspath(options.outfile)
    program = Program(sys.argv[0], options.module)
    run_and_report(profiler, program.code(), (program.namespace(), None), file, options.sort)
