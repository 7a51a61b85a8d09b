"""The rarer classes of `io`. The others are here too, since they give this as their module."""

import io
from abc import ABCMeta, abstractmethod

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

globals().update({name: value for name, value in vars(io).items() if name[0] != "_"})


class BufferedRWPair(io.BufferedIOBase):
    """Reads one raw stream and writes another, both in large pieces."""

    def __init__(self, reader: Any, writer: Any, buffer_size: int = io.DEFAULT_BUFFER_SIZE, /) -> None:
        self._reader, self._writer = (
            io.BufferedReader(reader, buffer_size),
            io.BufferedWriter(writer, buffer_size),
        )

    peek, read, read1, readable, readinto, readinto1 = (
        property(lambda self, name=name: getattr(self._reader, name))  # type: ignore[misc]
        for name in ("peek", "read", "read1", "readable", "readinto", "readinto1")
    )
    closed, flush, writable, write = (
        property(lambda self, name=name: getattr(self._writer, name))  # type: ignore[misc]
        for name in ("closed", "flush", "writable", "write")
    )

    def isatty(self) -> bool:
        return self._reader.isatty() or self._writer.isatty()

    def close(self) -> None:
        try:
            self._writer.close()
        finally:
            self._reader.close()


class IncrementalNewlineDecoder:
    """Notes line endings, and with `translate` turns them into `\\n`. A last `\\r` waits for what follows."""

    def __init__(self, decoder: Any, translate: bool, errors: str = "strict") -> None:
        self._decoder, self._translates, self._waiting = decoder, translate, ""
        self._seen: set[str] = set()

    def decode(self, input: Any, final: bool = False) -> str:
        text: str = self._waiting + (self._decoder.decode(input, final) if self._decoder else input)
        self._waiting = "\r" if text.endswith("\r") and not final else ""
        lines = text.removesuffix(self._waiting).split("\r\n")
        self._seen |= {ending for ending in "\r\n" for line in lines if ending in line} | (
            {"\r\n"} if lines[1:] else set()
        )
        return "\n".join(lines).replace("\r", "\n") if self._translates else "\r\n".join(lines)

    def getstate(self) -> tuple[bytes, int]:
        data, number = self._decoder.getstate() if self._decoder else (b"", 0)
        return data, number * 2 + len(self._waiting)

    def setstate(self, state: tuple[bytes, int], /) -> None:
        self._waiting = "\r" * (state[1] % 2)
        if self._decoder:
            self._decoder.setstate((state[0], state[1] // 2))

    def reset(self) -> None:
        self._waiting, self._seen = "", set()
        if self._decoder:
            self._decoder.reset()

    @property
    def newlines(self) -> Any:
        seen = tuple([ending for ending in ("\r", "\n", "\r\n") if ending in self._seen])
        return seen if len(seen) > 1 else seen[0] if seen else None


def _protocol(name: str, method: str) -> type:
    def hook(cls: type, other: type) -> Any:
        return cls is made and getattr(other, method, None) is not None or NotImplemented

    members = {
        "__doc__": f"Anything that has `{method}`.",
        "__module__": "io",
        "__slots__": (),
        "__subclasshook__": classmethod(hook),
        "__class_getitem__": classmethod(type(list[int])),
        method: abstractmethod(lambda self, argument=..., /: None),
    }
    made = ABCMeta(name, (), members)
    return made


Reader, Writer = _protocol("Reader", "read"), _protocol("Writer", "write")
