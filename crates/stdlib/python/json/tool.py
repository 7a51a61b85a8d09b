"""Checks JSON, and prints it laid out for reading."""

import argparse
import json
import sys


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("infile", nargs="?", default="-", help="by default, standard input")
    parser.add_argument("outfile", nargs="?", help="by default, standard output")
    parser.add_argument("--sort-keys", action="store_true", help="put the keys of objects in order")
    parser.add_argument(
        "--no-ensure-ascii", dest="escapes", action="store_false", help="leave characters as they are"
    )
    parser.add_argument("--json-lines", action="store_true", help="read each line as a value of its own")
    layout = parser.add_mutually_exclusive_group()
    layout.add_argument("--indent", type=int, default=4, help="spaces for each level")
    layout.add_argument("--tab", dest="indent", action="store_const", const="\t", help="a tab for each level")
    layout.add_argument("--no-indent", dest="indent", action="store_const", const=None, help="one line")
    layout.add_argument("--compact", action="store_true", help="one line, without spaces")
    given = parser.parse_args()
    options = {"sort_keys": given.sort_keys, "ensure_ascii": given.escapes}
    options |= {"separators": (",", ":")} if given.compact else {"indent": given.indent}
    try:
        with sys.stdin if given.infile == "-" else open(given.infile, encoding="utf-8-sig") as source:
            texts = (
                json.dumps(json.loads(it), **options) + "\n"
                for it in (source if given.json_lines else [source.read()])
            )
            if given.outfile is None:
                sys.stdout.writelines(texts)
                return
            # All is read before anything is written, since the two files may be one.
            whole = "".join(texts)
        with open(given.outfile, "w", encoding="utf-8") as target:
            target.write(whole)
    except BrokenPipeError:
        raise
    except (OSError, ValueError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
