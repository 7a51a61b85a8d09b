"""Prints the tree of a file."""

import argparse
import sys

from . import dump, parse


def main(args: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("infile", nargs="?", default="-", help="the file, or else standard input")
    parser.add_argument("-m", "--mode", default="exec", choices=("exec", "single", "eval", "func_type"))
    parser.add_argument("--no-type-comments", action="store_true", help="pass over type comments")
    parser.add_argument("-a", "--include-attributes", action="store_true", help="show positions")
    parser.add_argument("-i", "--indent", type=int, default=3, help="spaces for each level")
    parser.add_argument("--feature-version", metavar="VERSION", help="use an older grammar, such as 3.10")
    parser.add_argument("-O", "--optimize", type=int, default=-1, metavar="LEVEL", help="as for compile()")
    parser.add_argument("--show-empty", action="store_true", help="show empty lists too")
    given = parser.parse_args(args)
    try:
        version = given.feature_version and tuple(map(int, given.feature_version.split(".", 1)))
    except ValueError:
        parser.error("--feature-version takes a version such as 3.10")
    if given.infile == "-":
        name, source = "<stdin>", sys.stdin.buffer.read()
    else:
        with open(name := given.infile, "rb") as file:
            source = file.read()
    comments = not given.no_type_comments
    tree = parse(
        source, name, given.mode, type_comments=comments, feature_version=version, optimize=given.optimize
    )
    print(dump(tree, True, given.include_attributes, indent=given.indent, show_empty=given.show_empty))


if __name__ == "__main__":
    main()
