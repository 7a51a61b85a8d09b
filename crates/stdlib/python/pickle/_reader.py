"""Runs pickles, which are programs for a small stack machine."""

import copyreg
import sys
from struct import unpack

from ._format import HIGHEST_PROTOCOL, OLD_GLOBALS, OLD_MODULES, UnpicklingError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# A length is only a claim, so no more than this is asked of the file at a time.
READ_BYTES = 1 << 20
_NEW_MODULES = {old: new for new, old in OLD_MODULES.items()} | {
    "exceptions": "builtins",
    "cPickle": "pickle",
}
_NEW_GLOBALS = {old: new for new, old in OLD_GLOBALS.items()} | {
    ("exceptions", "StandardError"): ("builtins", "Exception"),
    ("__builtin__", "basestring"): ("builtins", "str"),
    ("UserDict", "UserDict"): ("collections", "UserDict"),
}


def _encode(text: str, encoding: str = "utf-8", errors: str = "strict") -> bytes:
    return text.encode(encoding, errors)


class Unpickler:
    """Reads pickles from a binary file. A pickle can run any code, so read only those you trust."""

    __module__ = "_pickle"

    def __init__(
        self,
        file: Any,
        *,
        fix_imports: bool = True,
        encoding: str = "ASCII",
        errors: str = "strict",
        buffers: Any = None,
    ) -> None:
        if not (hasattr(file, "read") and hasattr(file, "readline")):
            raise TypeError("file must have 'read' and 'readline' attributes")
        self._file, self._old_names, self._codec = file, fix_imports, (encoding, errors)
        self._buffers = None if buffers is None else iter(buffers)
        self._level = 0
        self.memo: dict[int, Any] = {}

    def load(self) -> Any:
        """Reads the next pickle."""
        if not hasattr(self, "_file"):
            raise UnpicklingError(f"Unpickler.__init__() was not called by {type(self).__name__}.__init__()")
        self._level = 0
        # A mark starts a new stack, and the ones below it wait in `_outer`.
        self._stack: list[Any] = []
        self._outer: list[list[Any]] = []
        read = self._file.read
        while opcode := read(1):
            if producer := _PRODUCERS.get(opcode):
                value = producer(self)
                self._stack.append(value)
            elif action := _ACTIONS.get(opcode):
                action(self)
            elif opcode == b".":
                return self._pop()
            else:
                shown = opcode.decode() if b" " <= opcode <= b"~" and opcode not in b"'\\" else None
                raise UnpicklingError(f"invalid load key, '{shown or f'\\x{opcode[0]:02x}'}'.")
        raise EOFError("Ran out of input")

    def persistent_load(self, pid: Any, /) -> Any:
        """Override this to fetch an object that is stored elsewhere."""
        raise UnpicklingError(
            "A load persistent id instruction was encountered, but no persistent_load function was specified."
        )

    def find_class(self, module_name: str, global_name: str, /) -> Any:
        """Resolves a name. Override this to restrict what a pickle can reach."""
        key = module_name, global_name
        if key == ("_codecs", "encode"):
            return _encode  # How the protocols below 3 spell bytes.
        if self._old_names and self._level < 3:
            key = _NEW_GLOBALS.get(key) or (_NEW_MODULES.get(module_name, module_name), global_name)
        __import__(key[0])
        found = module = sys.modules[key[0]]
        if self._level < 4 or "." not in key[1]:
            return getattr(module, key[1])
        try:
            for step in key[1].split("."):
                found = getattr(found, step)
        except AttributeError:
            raise AttributeError(f"Can't resolve path {key[1]!r} on module {key[0]!r}")  # noqa: B904
        return found

    def _read(self, size: int) -> bytes:
        data: bytes = self._file.read(min(size, READ_BYTES))
        if len(data) == size:
            return data
        whole = bytearray(data)
        while len(whole) < size:
            if not (data := self._file.read(min(size - len(whole), READ_BYTES))):
                raise UnpicklingError("pickle data was truncated")
            whole += data
        return bytes(whole)

    def _line(self) -> bytes:
        line: bytes = self._file.readline()
        if not line.endswith(b"\n"):
            raise UnpicklingError("pickle data was truncated")
        return line[:-1]

    def _number(self, width: int) -> int:
        return int.from_bytes(self._read(width), "little")

    def _counted(self, width: int) -> bytes:
        return self._read(self._number(width))

    def _top(self) -> Any:
        if not self._stack:
            raise UnpicklingError("unexpected MARK found" if self._outer else "unpickling stack underflow")
        return self._stack[-1]

    def _pop(self) -> Any:
        return self._stack.pop() if self._stack else self._top()

    def _take(self, count: int) -> list[Any]:
        return [self._pop() for _ in range(count)][::-1]

    def _mark(self) -> None:
        self._outer.append(self._stack)
        self._stack = []

    def _marked(self) -> list[Any]:
        if not self._outer:
            raise UnpicklingError("could not find MARK")
        items, self._stack = self._stack, self._outer.pop()
        return items

    def _protocol(self) -> None:
        self._level = self._number(1)
        if self._level > HIGHEST_PROTOCOL:
            raise ValueError(f"unsupported pickle protocol: {self._level}")

    def _decimal(self) -> int:
        line = self._line()
        return line == b"01" if line in (b"00", b"01") else int(line)

    def _old_string(self, data: bytes) -> str | bytes:
        return data if self._codec[0] == "bytes" else data.decode(*self._codec)

    def _quoted(self) -> str | bytes:
        line = self._line()
        if len(line) < 2 or line[0] != line[-1] or line[0] not in b"'\"":
            raise UnpicklingError("the STRING opcode argument must be quoted")
        return self._old_string(line[1:-1].decode("unicode_escape").encode("latin1"))

    def _get(self, slot: int) -> Any:
        if slot not in self.memo:
            raise UnpicklingError(f"Memo value not found at index {slot}")
        return self.memo[slot]

    def _put(self, slot: int) -> None:
        if slot < 0:
            raise ValueError("negative PUT argument")
        self.memo[slot] = self._top()

    def _extend(self, items: list[Any]) -> None:
        target = self._top()
        if hasattr(target, "extend"):
            target.extend(items)
        else:
            for item in items:
                target.append(item)

    def _add(self, items: list[Any]) -> None:
        target = self._top()
        for item in items:
            target.add(item)

    def _assign(self, flat: list[Any], target: Any, opcode: str = "SETITEMS") -> Any:
        if len(flat) % 2:
            raise UnpicklingError(f"odd number of items for {opcode}")
        for index in range(0, len(flat), 2):
            target[flat[index]] = flat[index + 1]
        return target

    def _named(self) -> Any:
        return self.find_class(self._line().decode(), self._line().decode())

    def _named_on_stack(self) -> Any:
        module, name = self._take(2)
        if type(module) is not str or type(name) is not str:
            raise UnpicklingError("STACK_GLOBAL requires str")
        return self.find_class(module, name)

    def _extension(self, width: int) -> Any:
        code = self._number(width)
        if not code:
            raise UnpicklingError("EXT specifies code <= 0")
        if not (key := copyreg._inverted_registry.get(code)):  # type: ignore[attr-defined]
            raise ValueError(f"unregistered extension code {code}")
        return self.find_class(*key)

    def _call(self) -> Any:
        maker, args = self._take(2)
        if not isinstance(args, tuple):
            raise TypeError("argument list must be a tuple")
        return maker(*args)

    def _new(self, opcode: str, cls: Any, args: Any, kwargs: Any) -> Any:
        for role, part, kind in ("class", cls, type), ("args", args, tuple), ("kwargs", kwargs, dict):
            if not isinstance(part, kind):
                raise UnpicklingError(
                    f"{opcode} {role} argument must be a {kind.__name__}, not {type(part).__name__}"
                )
        return cls.__new__(cls, *args, **kwargs)

    def _instance(self, parts: list[Any]) -> Any:
        if not parts:
            raise UnpicklingError("unpickling stack underflow")
        cls: Any = parts.pop(0)
        bare = not parts and isinstance(cls, type) and not hasattr(cls, "__getinitargs__")
        return cls.__new__(cls) if bare else cls(*parts)

    def _build(self) -> None:
        state, target, slots = self._pop(), self._top(), None
        if (restore := getattr(target, "__setstate__", None)) is not None:
            restore(state)
            return
        if isinstance(state, tuple) and len(state) == 2:
            state, slots = state
        if state is not None:
            if not isinstance(state, dict):
                raise UnpicklingError("state is not a dictionary")
            for name, value in state.items():
                target.__dict__[sys.intern(name) if type(name) is str else name] = value
        if slots is not None:
            if not isinstance(slots, dict):
                raise UnpicklingError("slot state is not a dictionary")
            for name, value in slots.items():
                setattr(target, name, value)

    def _next_buffer(self) -> Any:
        if self._buffers is None:
            raise UnpicklingError(
                "pickle stream refers to out-of-band data but no *buffers* argument was given"
            )
        for buffer in self._buffers:
            return buffer
        raise UnpicklingError("not enough out-of-band buffers")

    def _read_only(self) -> Any:
        view = memoryview(buffer := self._pop())
        return buffer if view.readonly else view.toreadonly()


# Opcodes that push a result.
_PRODUCERS: dict[bytes, Callable[[Unpickler], Any]] = {
    b"N": lambda _: None,
    b"\x88": lambda _: True,
    b"\x89": lambda _: False,
    b"I": Unpickler._decimal,
    b"L": lambda u: int(u._line().removesuffix(b"L")),
    b"K": lambda u: u._read(1)[0],
    b"M": lambda u: u._number(2),
    b"J": lambda u: int.from_bytes(u._read(4), "little", signed=True),
    b"\x8a": lambda u: int.from_bytes(u._counted(1), "little", signed=True),
    b"\x8b": lambda u: int.from_bytes(u._counted(4), "little", signed=True),
    b"F": lambda u: float(u._line()),
    b"G": lambda u: unpack(">d", u._read(8))[0],
    b"S": Unpickler._quoted,
    b"U": lambda u: u._old_string(u._counted(1)),
    b"T": lambda u: u._old_string(u._counted(4)),
    b"V": lambda u: u._line().decode("raw-unicode-escape"),
    b"\x8c": lambda u: u._counted(1).decode("utf-8", "surrogatepass"),
    b"X": lambda u: u._counted(4).decode("utf-8", "surrogatepass"),
    b"\x8d": lambda u: u._counted(8).decode("utf-8", "surrogatepass"),
    b"C": lambda u: u._counted(1),
    b"B": lambda u: u._counted(4),
    b"\x8e": lambda u: u._counted(8),
    b"\x96": lambda u: bytearray(u._counted(8)),
    b"\x97": Unpickler._next_buffer,
    b"\x98": Unpickler._read_only,
    b")": lambda _: (),
    b"\x85": lambda u: (u._pop(),),
    b"\x86": lambda u: tuple(u._take(2)),
    b"\x87": lambda u: tuple(u._take(3)),
    b"t": lambda u: tuple(u._marked()),
    b"]": lambda _: [],
    b"l": Unpickler._marked,
    b"}": lambda _: {},
    b"d": lambda u: u._assign(u._marked(), {}, "DICT"),
    b"\x8f": lambda _: set(),
    b"\x91": lambda u: frozenset(u._marked()),
    b"2": Unpickler._top,
    b"g": lambda u: u._get(int(u._line())),
    b"h": lambda u: u._get(u._read(1)[0]),
    b"j": lambda u: u._get(u._number(4)),
    b"c": Unpickler._named,
    b"\x93": Unpickler._named_on_stack,
    b"\x82": lambda u: u._extension(1),
    b"\x83": lambda u: u._extension(2),
    b"\x84": lambda u: u._extension(4),
    b"R": Unpickler._call,
    b"\x81": lambda u: u._new("NEWOBJ", *u._take(2), kwargs={}),  # type: ignore[misc]
    b"\x92": lambda u: u._new("NEWOBJ_EX", *u._take(3)),
    b"i": lambda u: u._instance([u._named(), *u._marked()]),
    b"o": lambda u: u._instance(u._marked()),
    b"P": lambda u: u.persistent_load(u._line().decode("ascii")),
    b"Q": lambda u: u.persistent_load(u._pop()),
}

# Opcodes that push nothing.
_ACTIONS: dict[bytes, Callable[[Unpickler], object]] = {
    b"\x80": Unpickler._protocol,
    b"\x95": lambda u: u._read(8),  # A frame's length is only a hint for buffering, which files do.
    b"(": Unpickler._mark,
    b"0": lambda u: u._marked() if u._outer and not u._stack else u._pop(),
    b"1": Unpickler._marked,
    b"p": lambda u: u._put(int(u._line())),
    b"q": lambda u: u._put(u._number(1)),
    b"r": lambda u: u._put(u._number(4)),
    b"\x94": lambda u: u._put(len(u.memo)),
    b"a": lambda u: u._extend([u._pop()]),
    b"e": lambda u: u._extend(u._marked()),
    b"s": lambda u: u._assign(u._take(2), u._top()),
    b"u": lambda u: u._assign(u._marked(), u._top()),
    b"\x90": lambda u: u._add(u._marked()),
    b"b": Unpickler._build,
}
