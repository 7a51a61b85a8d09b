"""A prompt for SQL."""

import argparse
import sys
from _sqlite3 import Error, complete_statement, sqlite_version
from code import InteractiveConsole

from ._connection import connect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _run(connection: Any, sql: str) -> bool:
    try:
        for row in connection.execute(sql):
            print(row)
    except Error as error:
        code = f" ({error.sqlite_errorname})" if hasattr(error, "sqlite_errorname") else ""
        print(f"{type(error).__name__}{code}: {error}", file=sys.stderr)
        return False
    return True


class _Console(InteractiveConsole):
    connection: Any

    def runsource(self, source: str, filename: str = "<input>", symbol: str = "single") -> bool:
        match source.strip():
            case ".quit":
                sys.exit(0)
            case ".version":
                print(sqlite_version)
            case ".help":
                print("Enter SQL code and press enter.")
            case text if text.startswith("."):
                print(f'Error: unknown command or invalid arguments:  "{text[1:]}".', file=sys.stderr)
            case text if text and not complete_statement(text):
                return True
            case text:
                _run(self.connection, text)
        return False


def main(*args: Any) -> None:
    """Runs one statement, or else prompts for them."""
    parser = argparse.ArgumentParser(description="Python sqlite3 CLI")
    parser.add_argument(
        "filename", nargs="?", default=":memory:", help="the database, which is made if need be"
    )
    parser.add_argument("sql", nargs="?", help="a statement to run")
    parser.add_argument("-v", "--version", action="version", version=f"SQLite version {sqlite_version}")
    given, console = parser.parse_args(*args), _Console()
    console.connection = connect(given.filename, isolation_level=None)
    place = "a transient in-memory database" if given.filename == ":memory:" else repr(given.filename)
    try:
        if given.sql:
            sys.exit(int(not _run(console.connection, given.sql)))
        sys.ps1, sys.ps2 = "sqlite> ", "    ... "
        greeting = f"sqlite3 shell, running on SQLite version {sqlite_version}\nConnected to {place}"
        console.interact(
            f'{greeting}\n\nType ".help" for more information; type ".quit" or CTRL-D to quit.', ""
        )
    finally:
        console.connection.close()
    sys.exit(0)


if __name__ == "__main__":
    main(sys.argv[1:])
