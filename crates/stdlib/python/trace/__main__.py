"""`python -m trace`."""

import argparse
import os
import sys

from _launching import Program

from . import CoverageResults, Trace


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="trace", description="Follows a program as it runs.")
    reporting = parser.add_mutually_exclusive_group()
    for group, names, text in [
        (parser, "-c --count", "count the runs of each line, and write NAME.cover beside each file"),
        (parser, "-t --trace", "print each line as it runs"),
        (parser, "-l --listfuncs", "list the functions that were called"),
        (parser, "-T --trackcalls", "list which function called which"),
        (reporting, "-r --report", "only write the reports, from the counts in --file"),
        (reporting, "-R --no-report", "write no reports"),
        (parser, "-m --missing", "mark the lines that did not run"),
        (parser, "-s --summary", "print each file's share of lines that ran"),
        (parser, "-g --timing", "put the time before each traced line"),
        (parser, "--module", "the program is a module"),
    ]:
        group.add_argument(*names.split(), action="store_true", help=text)
    parser.add_argument("--version", action="version", version="trace 2.0")
    parser.add_argument("-f", "--file", help="add the counts to those in this file")
    parser.add_argument("-C", "--coverdir", help="put the reports in this folder")
    parser.add_argument("--ignore-module", action="append", default=[], help="names, with commas between")
    parser.add_argument(
        "--ignore-dir", action="append", default=[], help=f"folders, with {os.pathsep} between"
    )
    parser.add_argument("progname", nargs="?")
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    it = parser.parse_args()
    for is_wrong, complaint in [
        (it.report and not it.file, "-r/--report requires -f/--file"),
        (
            not (it.report or it.trace or it.count or it.listfuncs or it.trackcalls),
            "must specify one of --trace, --count, --report, --listfuncs, or --trackcalls",
        ),
        (it.listfuncs and (it.count or it.trace), "cannot specify both --listfuncs and (--trace or --count)"),
        (it.summary and not (it.count or it.report), "--summary can only be used with --count or --report"),
        (not (it.progname or it.report), "progname is missing: required with the main options"),
    ]:
        if is_wrong:
            parser.error(complaint)
    return it


def _trace(options: argparse.Namespace) -> CoverageResults:
    modules = [name.strip() for names in options.ignore_module for name in names.split(",")]
    folders = [os.path.expanduser(it) for paths in options.ignore_dir for it in paths.split(os.pathsep)]
    modes = options.count, options.trace, options.listfuncs, options.trackcalls
    tracer = Trace(*modes, modules, folders, options.file, options.file, options.timing)
    try:
        program = Program(options.progname, options.module)
    except (ImportError, OSError) as fault:
        sys.exit(f"Cannot run {options.progname!r}: {fault}")
    sys.argv[:] = program.file, *options.arguments
    try:
        tracer.runctx(program.code(), program.namespace())
    except SystemExit:
        pass
    return tracer.results()


def main() -> None:
    """Does what the command line says."""
    options = _options()
    results = CoverageResults(infile=options.file) if options.report else _trace(options)
    if options.no_report:
        results.save()
    else:
        results.write_results(options.missing, options.summary, options.coverdir)


main()
