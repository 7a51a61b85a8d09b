"""Editing one line for `input`.

It reads keys from `sys.stdin`, as any script might. So other threads, signal handlers and time limits go on
while it waits, and what was typed ahead stays for the next reader. The prompt's native editor allows neither.
"""

import os
import sys
import termios
import unicodedata
from contextlib import suppress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# These tell other editors which part of a prompt takes no room.
_MARKS = dict.fromkeys((1, 2))
# The sequences that keys send, after their Escape, as the control keys that do the same.
_SEQUENCES = {
    **{
        lead + last: key
        for lead in "[O"
        for last, key in zip("ABCDHF", "\x10\x0e\x06\x02\x01\x05", strict=True)
    },
    "[1~": "\x01",
    "[7~": "\x01",
    "[4~": "\x05",
    "[8~": "\x05",
    "[3~": "delete",
    "\x7f": "\x17",
    "b": "word back",
    "f": "word on",
    "[1;5D": "word back",
    "[1;5C": "word on",
    "d": "delete word",
}


def _visible(text: str) -> str:
    return "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in text)


def _width(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def _without_styles(text: str) -> str:
    first, *rest = text.split("\x1b[")
    return first + "".join(piece.lstrip("0123456789;?")[1:] for piece in rest)


def _write(text: str) -> None:
    sys.stdout.write(text)
    sys.stdout.flush()


def _key() -> str:
    if (key := sys.stdin.read(1)) != "\x1b":
        return key
    sequence = last = sys.stdin.read(1)
    while sequence[:1] in ("[", "O") and last and (len(sequence) == 1 or last in "0123456789;"):
        sequence += (last := sys.stdin.read(1))
    return _SEQUENCES.get(sequence, "unknown")


class Editor:
    def __init__(self, state: Any, prompt: str) -> None:
        self.state, self.prompt = state, prompt.translate(_MARKS)
        self.margin = _width(_without_styles(self.prompt).expandtabs())
        self.lines, self.index = [*state.history, ""], len(state.history)
        self.killed = ""
        # The text that is on the screen, and the cursor's place in it.
        self.drawn = "", 0
        state.line, state.cursor = "", 0

    def read(self, prompt: str) -> str:
        usual = termios.tcgetattr(descriptor := sys.stdin.fileno())
        raw = termios.tcgetattr(descriptor)
        raw[3] &= ~(termios.ICANON | termios.ECHO)
        raw[6][termios.VMIN], raw[6][termios.VTIME] = 1, 0
        termios.tcsetattr(descriptor, termios.TCSANOW, raw)
        try:
            self._call("startup_hook")
            _write(prompt.translate(_MARKS))
            self._call("pre_input_hook")
            return self._edit()
        finally:
            termios.tcsetattr(descriptor, termios.TCSANOW, usual)

    def _call(self, hook: str, *args: Any) -> Any:
        """What a hook raises is dropped, as the module's documentation has it."""
        with suppress(Exception):
            return self.state.hooks[hook](*args)

    def _edit(self) -> str:
        state, previous = self.state, ""
        while True:
            self.draw()
            key = self._search() if (key := _key()) == "\x12" else key
            # A Ctrl-D that was typed ahead arrives as a null.
            if key in ("", "\x04", "\0") and not state.line:
                raise EOFError("EOF when reading a line")
            if key in ("", "\n", "\r"):
                state.cursor = len(state.line)
                self.draw()
                _write("\n")
                return str(state.line)
            if key == "\t" and state.tab_completes and state.hooks.get("completer"):
                self._complete(previous == key)
            else:
                self._press(key)
            previous = key

    def _replace(self, start: int, end: int, text: str = "") -> None:
        state = self.state
        state.line, state.cursor = state.line[:start] + text + state.line[end:], start + len(text)

    def _recall(self, index: int) -> None:
        if 0 <= index < len(self.lines):
            self.lines[self.index], self.index = self.state.line, index
            self._replace(0, len(self.state.line), self.lines[index])

    def _press(self, key: str) -> None:
        line, at = self.state.line, self.state.cursor
        is_typed = len(key) == 1 and (key >= " " and key != "\x7f" or key == "\t")
        if is_typed or key == "\x19":
            return self._replace(at, at, key if is_typed else self.killed)
        back, on = max(at - 1, 0), min(at + 1, len(line))
        word_start = line[:at].rstrip().rfind(" ") + 1
        word_end = (line + " ").index(" ", len(line) - len(line[at:].lstrip()))
        moves = {
            "\x01": 0,
            "\x05": len(line),
            "\x02": back,
            "\x06": on,
            "word back": word_start,
            "word on": word_end,
        }
        deletions = {"\x7f": back, "\x08": back, "\x04": on, "delete": on}
        kills = {"\x15": 0, "\x0b": len(line), "\x17": word_start, "delete word": word_end}
        if key in moves:
            self.state.cursor = moves[key]
        elif key in deletions or key in kills:
            start, end = sorted((at, (deletions | kills)[key]))
            self.killed = line[start:end] if key in kills else self.killed
            self._replace(start, end)
        elif key in ("\x10", "\x0e"):
            self._recall(self.index + (1 if key == "\x0e" else -1))
        elif key == "\x0c":
            self._start_again("\x1b[H\x1b[2J")

    def _search(self) -> str:
        """Shows the latest line that has what is typed next, and gives the key that ends the search."""
        wanted = ""
        while (key := _key()) in ("\x12", "\x7f") or (len(key) == 1 and key.isprintable()):
            wanted = wanted[:-1] if key == "\x7f" else wanted + key.strip("\x12")
            earlier = range(self.index - (key == "\x12"), -1, -1)
            self._recall(next((index for index in earlier if wanted in self.lines[index]), self.index))
            self.draw()
        return key

    def _complete(self, lists: bool) -> None:
        state = self.state
        start = max([state.line.rfind(it, 0, state.cursor) for it in state.delimiters], default=-1) + 1
        state.word, text = (start, state.cursor), state.line[start : state.cursor]
        matches: list[str] = []
        while isinstance(match := self._call("completer", text, len(matches)), str):
            matches.append(match)
        matches = sorted(set(matches))
        if matches and (shared := os.path.commonprefix(matches)) != text and (shared or not text):
            self._replace(start, state.cursor, shared)
        elif len(matches) > 1 and lists:
            longest = max(map(len, matches))
            if state.hooks.get(hook := "completion_display_matches_hook"):
                return self._call(hook, text, matches, longest)  # type: ignore[no-any-return]
            across = max(self._columns() // (longest + 2), 1)
            rows = (matches[at : at + across] for at in range(0, len(matches), across))
            self._start_again(
                "\n" + "".join("".join(it.ljust(longest + 2) for it in row).rstrip() + "\n" for row in rows)
            )

    def _start_again(self, before: str) -> None:
        _write(before + self.prompt)
        self.drawn = "", 0

    def _columns(self) -> int:
        return os.get_terminal_size(sys.stdout.fileno()).columns or 80

    def _move(self, start: str, end: str) -> str:
        """What takes the cursor from after one beginning of the line to after another."""
        columns = self._columns()
        (row, column), (to_row, to_column) = (
            divmod(self.margin + _width(it), columns) for it in (start, end)
        )
        steps = (row - to_row, "A"), (to_row - row, "B"), (to_column - column, "C"), (column - to_column, "D")
        return "".join(f"\x1b[{count}{letter}" for count, letter in steps if count > 0)

    def draw(self) -> None:
        (old, old_at), new, at = self.drawn, _visible(self.state.line), self.state.cursor
        kept = old if new.startswith(old) else os.path.commonprefix([old, new])
        output, here = "", old[:old_at]
        if new != old:
            output, here = ("" if here == kept else self._move(here, kept)) + new[len(kept) :], new
            # A terminal leaves the cursor in the last column until something more is written.
            if new != kept and (self.margin + _width(new)) % self._columns() == 0:
                output += " \r"
            output += "\x1b[J" * (kept != old)
        _write(output + ("" if here == new[:at] else self._move(here, new[:at])))
        self.drawn = new, at
