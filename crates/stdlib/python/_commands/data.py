"""The commands that convert, make or show data."""

import sys

from . import binary_input, parser_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def base64_command() -> None:
    import base64

    parser = parser_for("Encode or decode Base64.")
    parser.add_argument("file", nargs="?", default="-", help="by default, standard input")
    parser.add_argument("-e", dest="decodes", action="store_false", default=False, help="encode, as is usual")
    parser.add_argument("-d", "-u", dest="decodes", action="store_true", help="decode")
    given = parser.parse_args()
    with binary_input(given.file) as source:
        (base64.decode if given.decodes else base64.encode)(source, sys.stdout.buffer)


def quopri_command() -> None:
    import quopri

    parser = parser_for("Encode or decode quoted-printable text.")
    parser.add_argument("files", nargs="*", default=["-"], help="by default, standard input")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("-t", action="store_true", help="quote tabs and spaces too")
    choice.add_argument("-d", action="store_true", help="decode")
    given = parser.parse_args()
    for path in given.files:
        with binary_input(path) as source:
            quopri.decode(source, sys.stdout.buffer) if given.d else quopri.encode(
                source, sys.stdout.buffer, given.t
            )


def gzip_command() -> None:
    import gzip
    import shutil

    parser = parser_for("Compress or decompress files, and keep the originals.")
    parser.add_argument("files", nargs="*", default=["-"], metavar="file", help="by default, standard input")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument(
        "--fast", dest="level", action="store_const", const=1, default=6, help="compress quickly"
    )
    choice.add_argument("--best", dest="level", action="store_const", const=9, help="compress well")
    choice.add_argument("-d", "--decompress", action="store_true")
    given = parser.parse_args()
    for path in given.files:
        if given.decompress and path != "-" and not path.endswith(".gz"):
            sys.exit(f"filename doesn't end in .gz: {path!r}")
        written = sys.stdout.fileno() if path == "-" else path[:-3] if given.decompress else path + ".gz"
        with binary_input(path) as source, open(written, "wb", closefd=path != "-") as target:
            if given.decompress:
                shutil.copyfileobj(gzip.GzipFile(fileobj=source), target)
                continue
            with gzip.GzipFile("" if path == "-" else path, "wb", given.level, target) as packer:
                shutil.copyfileobj(source, packer)


def pickle_command() -> None:
    import pickle
    from pprint import pprint

    parser = parser_for(
        "Show what is in pickles. Loading one can run any code, so it must be one that you trust."
    )
    parser.add_argument("pickle_file", nargs="+", help="a file, or - for standard input")
    for path in parser.parse_args().pickle_file:
        with binary_input(path) as source:
            pprint(pickle.load(source))


def uuid_command() -> None:
    import uuid

    spaces = {
        f"@{name}": getattr(uuid, f"NAMESPACE_{name.upper()}") for name in ("dns", "url", "oid", "x500")
    }
    parser = parser_for("Make UUIDs.")
    parser.add_argument("-u", "--uuid", choices=[f"uuid{it}" for it in "1345678"], default="uuid4")
    parser.add_argument(
        "-n", "--namespace", help=f"for uuid3 and uuid5: a UUID, or one of {', '.join(spaces)}"
    )
    parser.add_argument("-N", "--name", help="for uuid3 and uuid5")
    parser.add_argument("-C", "--count", type=int, default=1, metavar="NUM", help="how many to make")
    given = parser.parse_args()
    operands: list[Any] = []
    if given.uuid in ("uuid3", "uuid5"):
        if not (given.namespace and given.name):
            parser.error(f"{given.uuid} requires a namespace and a name")
        try:
            operands = [spaces.get(given.namespace) or uuid.UUID(given.namespace), given.name]
        except ValueError as error:
            parser.error(str(error))
    for _ in range(given.count):
        print(getattr(uuid, given.uuid)(*operands))


def random_command() -> None:
    import random

    parser = parser_for("Choose at random.")
    parser.add_argument("input", nargs="*", help="words to choose from, or a number as for -i or -f")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("-c", "--choice", nargs="+", help="one of these")
    choice.add_argument("-i", "--integer", type=int, metavar="N", help="a whole number from 1 to N")
    choice.add_argument("-f", "--float", type=float, metavar="N", help="any number from 0 to N")
    given = parser.parse_args()
    if len(given.input) == 1:
        try:
            given.float = float(given.input[0])
            given.integer = int(given.input[0])
        except ValueError:
            given.input = given.input[0].split()
    if given.integer is not None:
        print(random.randint(1, given.integer))
    elif given.float is not None:
        print(random.uniform(0, given.float))
    elif words := given.choice or given.input:
        print(random.choice(words))
    else:
        parser.print_help()


def mimetypes_command() -> None:
    import mimetypes

    parser = parser_for("Give the media type of each file's name, or the ending for each type.")
    parser.add_argument("type", nargs="+", help="a name, or with -e a type")
    parser.add_argument("-e", "--extension", action="store_true", help="give endings")
    parser.add_argument(
        "-l", "--lenient", action="store_true", help="know common types that are not registered"
    )
    given, has_failed = parser.parse_args(), False
    for asked in given.type:
        if given.extension:
            answer = mimetypes.guess_extension(asked, not given.lenient)
            print(answer or f"error: unknown type {asked}")
        else:
            answer, encoding = mimetypes.guess_type(asked, not given.lenient)
            print(
                f"type: {answer} encoding: {encoding}" if answer else f"error: media type unknown for {asked}"
            )
        has_failed |= not answer
    sys.exit(int(has_failed))


def calendar_command() -> None:
    import calendar
    import time

    parser = parser_for("Print the calendar of a year or a month.")
    parser.add_argument("year", nargs="?", type=int, default=time.localtime().tm_year)
    parser.add_argument("month", nargs="?", type=int, choices=range(1, 13), metavar="month")
    parser.add_argument("-t", "--type", choices=("text", "html"), default="text")
    parser.add_argument("-f", "--first-weekday", type=int, default=0, help="0 for Monday, up to 6")
    parser.add_argument("-L", "--locale", help="for the names; it needs --encoding")
    parser.add_argument("-e", "--encoding", help="of the output")
    parser.add_argument("-w", "--width", type=int, default=2, help="of a day")
    parser.add_argument("-l", "--lines", type=int, default=1, help="for each week")
    parser.add_argument("-s", "--spacing", type=int, default=6, help="between months")
    parser.add_argument("-m", "--months", type=int, default=3, help="in each row")
    parser.add_argument("-c", "--css", default="calendar.css", help="the style sheet of a page")
    given = parser.parse_args()
    if given.locale and not given.encoding:
        parser.error("if --locale is specified --encoding is required")
    kind = "Locale" * bool(given.locale) + ("HTMLCalendar" if given.type == "html" else "TextCalendar")
    maker = getattr(calendar, kind)(
        given.first_weekday, *[(given.locale, given.encoding)] * bool(given.locale)
    )
    if given.type == "html":
        if given.month:
            parser.error("incorrect number of arguments")
        sys.stdout.buffer.write(
            maker.formatyearpage(given.year, css=given.css, encoding=given.encoding or "utf-8")
        )
        return
    if given.month:
        text = maker.formatmonth(given.year, given.month, given.width, given.lines)
    else:
        text = maker.formatyear(given.year, given.width, given.lines, given.spacing, given.months)
    sys.stdout.buffer.write(text.encode(given.encoding or sys.stdout.encoding))


def pickletools_command() -> None:
    import pickletools
    from contextlib import nullcontext

    parser = parser_for("List the opcodes of pickles, without loading them.")
    parser.add_argument("pickle_file", nargs="+", help="a file, or - for standard input")
    parser.add_argument("-o", "--output", help="the file to write, in place of standard output")
    parser.add_argument("-m", "--memo", action="store_true", help="keep the memo from one file to the next")
    parser.add_argument("-l", "--indentlevel", type=int, default=4, help="spaces for each level of marks")
    parser.add_argument(
        "-p", "--preamble", default="==> {name} <==", help="the line before each of several files"
    )
    given = parser.parse_args()
    memo: Any = {} if given.memo else None
    with open(given.output, "w") if given.output else nullcontext(sys.stdout) as out:
        for path in given.pickle_file:
            if given.pickle_file[1:]:
                print(given.preamble.replace("{name}", "<stdin>" if path == "-" else path), file=out)
            with binary_input(path) as source:
                pickletools.dis(source.read(), out, memo, given.indentlevel)


def fileinput_command() -> None:
    import fileinput

    parser = parser_for("Number the lines of files.")
    parser.add_argument("files", nargs="*", default=["-"], help="by default, standard input")
    with fileinput.input(parser.parse_args().files) as lines:
        for line in lines:
            place = f"{lines.lineno()}: {lines.filename()}[{lines.filelineno()}]"
            print(place + "*" * lines.isfirstline(), line.rstrip("\r\n"))
