"""Splits and quotes words as a Unix shell does."""

import sys
from _collections import deque
from io import StringIO

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

__all__ = ["join", "quote", "shlex", "split"]

_WORD = "abcdfeghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
_ACCENTED = "".join(chr(code) for code in range(0xC0, 0x100) if code not in (0xD7, 0xF7))
_SAFE = frozenset(_WORD + "@%+=:,./-")


class shlex:
    """A tokenizer whose attributes say which characters play which part."""

    commenters, whitespace, quotes, escape, escapedquotes = "#", " \t\r\n", "'\"", "\\", '"'
    whitespace_split, debug, token = False, 0, ""
    source: str | None = None
    punctuation_chars = property(lambda self: self._punctuation)

    def __init__(
        self, instream: Any = None, infile: Any = None, posix: bool = False, punctuation_chars: Any = False
    ) -> None:
        stream = StringIO(instream) if isinstance(instream, str) else instream
        self.instream: Any = sys.stdin if stream is None else stream
        self.infile: Any = None if stream is None else infile
        self.posix, self.eof, self.lineno = posix, None if posix else "", 1
        self._punctuation = "();<>|&" if punctuation_chars is True else punctuation_chars or ""
        word = _WORD + _ACCENTED * bool(posix) + "~-./*?=" * bool(self._punctuation)
        self.wordchars = (
            "".join(it for it in word if it not in self._punctuation) if self._punctuation else word
        )
        self.pushback: deque[Any] = deque()
        self.filestack: deque[Any] = deque()
        self._held = ""

    def push_token(self, tok: str) -> None:
        """Makes a token the next one."""
        self.pushback.appendleft(tok)

    def push_source(self, newstream: Any, newfile: Any = None) -> None:
        """Reads from another stream until it ends."""
        self.filestack.appendleft((self.infile, self.instream, self.lineno))
        self.instream = StringIO(newstream) if isinstance(newstream, str) else newstream
        self.infile, self.lineno = newfile, 1

    def pop_source(self) -> None:
        """Closes the current stream and returns to the one before."""
        self.instream.close()
        self.infile, self.instream, self.lineno = self.filestack.popleft()

    def sourcehook(self, newfile: str) -> Any:
        """The name and the stream of an included file, found beside the current one."""
        name = newfile[1:-1] if newfile.startswith('"') else newfile
        if isinstance(self.infile, str) and not name.startswith("/"):
            name = self.infile[: self.infile.rfind("/") + 1] + name
        return name, open(name)

    def error_leader(self, infile: Any = None, lineno: int | None = None) -> str:
        """The place to put before an error message."""
        name = self.infile if infile is None else infile
        return f'"{name}", line {self.lineno if lineno is None else lineno}: '

    def get_token(self) -> Any:
        """The next token, following inclusions, or `eof`."""
        while not self.pushback:
            token = self.read_token()
            if self.source is not None and token == self.source:
                if included := self.sourcehook(self.read_token()):
                    self.push_source(included[1], included[0])
            elif token == self.eof and self.filestack:
                self.pop_source()
            else:
                return token
        return self.pushback.popleft()

    def _char(self) -> str:
        if char := self._held:
            self._held = ""
        elif (char := self.instream.read(1)) == "\n":
            self.lineno += 1
        return char

    def _escaped(self) -> str:
        if char := self._char():
            return char
        raise ValueError("No escaped character")

    def _quoted(self, mark: str) -> None:
        while (char := self._char()) != mark:
            if not char:
                raise ValueError("No closing quotation")
            if self.posix and char in self.escape and mark in self.escapedquotes:
                following = self._escaped()
                char = following if following in (char, mark) else char + following
            self.token += char

    def read_token(self) -> Any:
        """The next token of the current stream, or `eof`."""
        self.token, started = "", False
        while char := self._char():
            if char in self.whitespace:
                if started:
                    break
                continue
            if char in self.commenters:
                self.instream.readline()
                self.lineno += 1
                if started and self.posix:
                    break
                continue
            if self.posix and char in self.escape:
                self.token += self._escaped()
            elif char in self.quotes and (self.posix or not started):
                self._quoted(char)
                if not self.posix:
                    self.token = char + self.token + char
                    break
            elif (
                char in self.wordchars
                or char in self.quotes
                or (self.whitespace_split and char not in self._punctuation)
            ):
                self.token += char
            elif started:
                self._held = char
                break
            else:
                self.token = char
                if char in self._punctuation:
                    while (char := self._char()) and char in self._punctuation:
                        self.token += char
                    self._held = char
                break
            started = True
        token, self.token = self.token, ""
        return token if token or started else self.eof

    def __iter__(self) -> shlex:
        return self

    def __next__(self) -> Any:
        if (token := self.get_token()) == self.eof:
            raise StopIteration
        return token


def split(s: str, comments: bool = False, posix: bool = True) -> list[str]:
    """The words of a command line."""
    if s is None:
        raise ValueError("s argument must not be None")
    words = shlex(s, posix=posix)
    words.whitespace_split, words.commenters = True, "#" if comments else ""
    return list(words)


def quote(s: str) -> str:
    """Text that a shell reads back as the one word `s`."""
    if s and not isinstance(s, str):
        raise TypeError(f"expected string object, got {type(s).__name__!r}")
    return s if s and _SAFE.issuperset(s) else "'{}'".format((s or "").replace("'", "'\"'\"'"))


def join(split_command: Iterable[str]) -> str:
    """The command line that has these words."""
    return " ".join(map(quote, split_command))
