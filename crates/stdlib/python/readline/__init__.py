"""The history, the completion and the hooks of the lines that `input` reads at a terminal."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

backend = "readline"


class _State:
    """What the editor shares with the functions of this module."""

    def __init__(self) -> None:
        self.history: list[str] = []
        self.history_length, self.remembers, self.tab_completes = -1, True, False
        self.delimiters = " \t\n`~!@#$%^&*()-=+[{]}\\|;:'\",<>/?"
        self.hooks: dict[str, Any] = {}
        self.line, self.cursor, self.word = "", 0, (0, 0)
        self.editor: Any = None


_state = _State()


def _input(shown: str, prompt: str) -> str | None:
    """What `input` calls, with what is on the last row already. None leaves the line to the terminal."""
    streams = sys.stdin, sys.stdout
    if streams != (sys.__stdin__, sys.__stdout__) or not all(it and it.isatty() for it in streams):
        return None
    if _state.editor or os.environ.get("TERM") == "dumb":
        return None
    from ._editor import Editor

    _state.editor = Editor(_state, (shown + prompt).rpartition("\n")[2])
    try:
        line: str = _state.editor.read(prompt)
    finally:
        _state.editor = None
    if _state.remembers and line and [line] != _state.history[-1:]:
        _state.history.append(line)
    return line


def parse_and_bind(string: str, /) -> None:
    """Carries out a line of an init file. Only what Tab does can be changed."""
    key, _, action = string.lower().replace('"', "").partition(":")
    if key.strip() in ("tab", "\\t", "\\c-i", "control-i"):
        _state.tab_completes = "complete" in action
    elif key.split()[:2] == ["bind", "^i"]:
        _state.tab_completes = "complete" in key


def read_init_file(filename: Any = None, /) -> None:
    """Carries out each line of a file, by default `~/.inputrc`."""
    with open(filename or os.path.expanduser("~/.inputrc"), errors="replace") as file:
        for line in file:
            parse_and_bind(line)


def get_line_buffer() -> str:
    """The line that is being edited."""
    return _state.line


def insert_text(string: str, /) -> None:
    """Adds text at the cursor."""
    _state.line = _state.line[: _state.cursor] + string + _state.line[_state.cursor :]
    _state.cursor += len(string)


def redisplay() -> None:
    """Shows the line as it now is."""
    if _state.editor:
        _state.editor.draw()


def _history_file(filename: Any, mode: str) -> Any:
    # What is typed can be secret.
    path, opener = (
        filename or os.path.expanduser("~/.history"),
        lambda name, flags: os.open(name, flags, 0o600),
    )
    return open(path, mode, errors="surrogateescape", opener=opener)


def read_history_file(filename: Any = None, /) -> None:
    """Adds the lines of a file, by default `~/.history`, to the history."""
    with _history_file(filename, "r") as file:
        _state.history += filter(None, file.read().split("\n"))


def _save(filename: Any, lines: list[str]) -> None:
    kept = lines if _state.history_length < 0 else lines[max(len(lines) - _state.history_length, 0) :]
    with _history_file(filename, "w") as file:
        file.write("".join(line + "\n" for line in kept))


def write_history_file(filename: Any = None, /) -> None:
    """Replaces a file with the history."""
    _save(filename, _state.history)


def append_history_file(nelements: int, filename: Any = None, /) -> None:
    """Adds the last lines of the history to a file that exists."""
    if nelements < 0:
        raise ValueError("nelements must be positive")
    with _history_file(filename, "r") as file:
        earlier = [*filter(None, file.read().split("\n"))]
    _save(filename, earlier + _state.history[max(len(_state.history) - nelements, 0) :])


def get_history_length() -> int:
    """How many lines a history file keeps, or a negative number for all."""
    return _state.history_length


def set_history_length(length: int, /) -> None:
    """Sets that."""
    _state.history_length = length


def clear_history() -> None:
    """Forgets every line."""
    _state.history.clear()


def get_current_history_length() -> int:
    """How many lines the history has."""
    return len(_state.history)


def get_history_item(index: int, /) -> str | None:
    """A line of the history, counting from 1."""
    return _state.history[index - 1] if 0 < index <= len(_state.history) else None


def _position(pos: int) -> int:
    if pos < 0:
        raise ValueError("History index cannot be negative")
    if pos >= len(_state.history):
        raise ValueError(f"No history item at position {pos}")
    return pos


def remove_history_item(pos: int, /) -> None:
    """Removes a line, counting from 0."""
    del _state.history[_position(pos)]


def replace_history_item(pos: int, line: str, /) -> None:
    """Replaces a line, counting from 0."""
    _state.history[_position(pos)] = line


def add_history(string: str, /) -> None:
    """Adds a line, as if it had been typed."""
    _state.history.append(string)


def set_auto_history(enabled: Any, /) -> None:
    """Sets whether each line that is typed joins the history."""
    _state.remembers = bool(enabled)


def _hook_setter(name: str, doc: str) -> Any:
    def set_hook(function: Any = None, /) -> None:
        if not (function is None or callable(function)):
            raise TypeError(f"set_{name}(func): argument not callable")
        _state.hooks[name] = function

    set_hook.__name__, set_hook.__qualname__, set_hook.__doc__ = f"set_{name}", f"set_{name}", doc
    return set_hook


set_startup_hook = _hook_setter("startup_hook", "Sets what is called before each line.")
set_pre_input_hook = _hook_setter("pre_input_hook", "Sets what is called just before the first key is read.")
set_completer = _hook_setter(
    "completer", "Sets the `function(text, state)` that gives each completion, then None."
)
set_completion_display_matches_hook = _hook_setter(
    "completion_display_matches_hook", "Sets the `function(text, matches, longest)` that lists completions."
)


def get_completer() -> Any:
    """The completer, or None."""
    return _state.hooks.get("completer")


def get_completion_type() -> int:
    """The kind of completion, which is always that of Tab."""
    return ord("\t")


def get_begidx() -> int:
    """Where the word that is being completed starts."""
    return _state.word[0]


def get_endidx() -> int:
    """Where it ends."""
    return _state.word[1]


def get_completer_delims() -> str:
    """The characters that end a word, for completion."""
    return _state.delimiters


def set_completer_delims(string: str, /) -> None:
    """Sets those."""
    _state.delimiters = string
