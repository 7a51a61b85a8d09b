"""Lists and shrinks pickles without running them."""

import io
import pickle
import struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

__all__ = ["dis", "genops", "optimize"]

# For each protocol, the opcodes that it brought: NAME:argument:popped:pushed. `m` is a mark and all above it.
_TABLE = (
    """INT:decimalnl_short::x LONG:decimalnl_long::x STRING:stringnl::x NONE:::x UNICODE:unicodestringnl::x
    FLOAT:floatnl::x APPEND::xx:x LIST::m:x TUPLE::m:x DICT::m:x SETITEM::xxx:x POP::x: DUP::x:xx MARK:::m
    GET:decimalnl_short::x PUT:decimalnl_short:: GLOBAL:stringnl_noescape_pair::x REDUCE::xx:x BUILD::xx:x
    INST:stringnl_noescape_pair:m:x STOP::x: PERSID:stringnl_noescape::x""",
    """BININT:int4::x BININT1:uint1::x BININT2:uint2::x BINSTRING:string4::x SHORT_BINSTRING:string1::x
    BINUNICODE:unicodestring4::x BINFLOAT:float8::x EMPTY_LIST:::x APPENDS::xm:x EMPTY_TUPLE:::x
    EMPTY_DICT:::x SETITEMS::xm:x POP_MARK::m: BINGET:uint1::x LONG_BINGET:uint4::x BINPUT:uint1::
    LONG_BINPUT:uint4:: OBJ::m:x BINPERSID::x:x""",
    """LONG1:long1::x LONG4:long4::x NEWTRUE:::x NEWFALSE:::x TUPLE1::x:x TUPLE2::xx:x TUPLE3::xxx:x
    EXT1:uint1::x EXT2:uint2::x EXT4:int4::x NEWOBJ::xx:x PROTO:uint1::""",
    "BINBYTES:bytes4::x SHORT_BINBYTES:bytes1::x",
    """BINBYTES8:bytes8::x SHORT_BINUNICODE:unicodestring1::x BINUNICODE8:unicodestring8::x EMPTY_SET:::x
    ADDITEMS::xm:x FROZENSET::m:x MEMOIZE::x:x STACK_GLOBAL::xx:x NEWOBJ_EX::xxx:x FRAME:uint8::""",
    "BYTEARRAY8:bytearray8::x NEXT_BUFFER:::x READONLY_BUFFER::x:x",
)
_PUTS, _GETS = ("PUT", "BINPUT", "LONG_BINPUT", "MEMOIZE"), ("GET", "BINGET", "LONG_BINGET")
_FRAME_BYTES = 65536


def _take(file: Any, size: int, what: str) -> bytes:
    """Reads in pieces, since a length is only a claim."""
    data = bytearray()
    while len(data) < size:
        if not (piece := file.read(min(size - len(data), 1 << 20))):
            raise ValueError(f"not enough data in stream to read {what}")
        data += piece
    return bytes(data)


def _line(file: Any) -> bytes:
    line: bytes = file.readline()
    if not line.endswith(b"\n"):
        raise ValueError("no newline found when trying to read stringnl")
    return line[:-1]


class ArgumentDescriptor:
    """The form of what follows an opcode."""

    def __init__(self, name: str) -> None:
        self.name = name

    def reader(self, file: Any) -> Any:
        """Reads one such argument."""
        kind, width = self.name[:-1], self.name[-1]
        if not width.isdigit():
            return self._from_line(file)
        head = _take(file, int(width), self.name)
        if kind == "float":
            return struct.unpack(">d", head)[0]
        number = int.from_bytes(head, "little", signed=self.name in ("int4", "long4", "string4"))
        if kind in ("int", "uint"):
            return number
        if number < 0:
            raise ValueError(f"{self.name} byte count < 0: {number}")
        data = _take(file, number, self.name)
        match kind:
            case "long":
                return pickle.decode_long(data)
            case "string" | "unicodestring":
                return data.decode("latin-1" if kind == "string" else "utf-8", "surrogatepass")
        return data if kind == "bytes" else bytearray(data)

    def _from_line(self, file: Any) -> Any:
        line = _line(file)
        match self.name:
            case "decimalnl_short" | "decimalnl_long":
                return line == b"01" if line in (b"00", b"01") else int(line.removesuffix(b"L"))
            case "floatnl":
                return float(line)
            case "unicodestringnl":
                return line.decode("raw-unicode-escape")
            case "stringnl":
                if len(line) < 2 or line[0] != line[-1] or line[0] not in b"'\"":
                    raise ValueError(f"no string quotes around {line!r}")
                return line[1:-1].decode("unicode-escape")
        return (
            line.decode() if self.name == "stringnl_noescape" else f"{line.decode()} {_line(file).decode()}"
        )


class OpcodeInfo:
    """An opcode's `name`, its character `code`, its `arg` and the `proto` that brought it."""

    def __init__(self, row: str, proto: int) -> None:
        self.name, argument, self._popped, self._pushed = row.split(":")
        self.code: str = getattr(pickle, self.name).decode("latin-1")
        self.arg, self.proto = ArgumentDescriptor(argument) if argument else None, proto


opcodes = [OpcodeInfo(row, proto) for proto, rows in enumerate(_TABLE) for row in rows.split()]
code2op = {opcode.code: opcode for opcode in opcodes}


def genops(pickle: Any) -> Iterator[tuple[OpcodeInfo, Any, Any]]:
    """Each opcode of a pickle, in bytes or a file, with its argument and its position if that is known."""
    file = io.BytesIO(pickle) if isinstance(pickle, (bytes, bytearray)) else pickle
    code = b""
    while code != b".":
        position = file.tell() if hasattr(file, "tell") else None
        if not (code := file.read(1)):
            raise ValueError("pickle exhausted before seeing STOP")
        if not (opcode := code2op.get(code.decode("latin-1"))):
            where = "<unknown>" if position is None else position
            raise ValueError(f"at position {where}, opcode {code!r} unknown")
        yield opcode, opcode.arg and opcode.arg.reader(file), position


def _numbered(codes: bytes, number: int, protocol: int) -> bytes:
    if not protocol:
        return b"%c%d\n" % (codes[0], number)
    return struct.pack("<BB", codes[1], number) if number < 256 else struct.pack("<BI", codes[2], number)


def optimize(p: bytes) -> bytes:
    """The same pickle, without the memo entries that nothing reads."""
    steps = list(genops(p))
    protocol = max(arg if opcode.name == "PROTO" else opcode.proto for opcode, arg, _ in steps)
    wanted = {arg for opcode, arg, _ in steps if opcode.name in _GETS}
    stored: set[int] = set()
    renumbered: dict[int, int] = {}
    out, frame = bytearray(), bytearray()

    def end_frame() -> None:
        out.extend(struct.pack("<BQ", 0x95, len(frame)) if protocol >= 4 and len(frame) >= 4 else b"")
        out.extend(frame)
        frame.clear()

    ends = [position for _, _, position in steps[1:]] + [steps[-1][2] + 1]
    for (opcode, arg, start), end in zip(steps, ends, strict=True):
        if len(frame) >= _FRAME_BYTES or end - start > _FRAME_BYTES:
            end_frame()
        if opcode.name in _PUTS:
            stored.add(old := len(stored) if arg is None else arg)
            if old in wanted:
                is_next = old not in renumbered and protocol >= 4
                new = renumbered.setdefault(old, len(renumbered))
                frame += b"\x94" if is_next else _numbered(b"pqr", new, protocol)
        elif opcode.name in _GETS:
            frame += _numbered(b"ghj", renumbered[arg], protocol)
        elif end - start > _FRAME_BYTES or (opcode.name, start) == ("PROTO", 0):
            out += p[start:end]
        elif opcode.name != "FRAME":
            frame += p[start:end]
    end_frame()
    return bytes(out)


class _Rehearsal:
    """Follows the shape of the reader's stack and memo."""

    def __init__(self, memo: dict[int, Any]) -> None:
        self.memo, self.height = memo, 0
        # The height of the stack below each mark, and the mark's position.
        self.marks: list[tuple[int, Any]] = []

    def remark(self, opcode: OpcodeInfo) -> str:
        if opcode.name == "MEMOIZE":
            return f"(as {len(self.memo)})"
        if self.marks and self._takes_mark(opcode):
            position = self.marks[-1][1]
            return f"(MARK at {'unknown opcode offset' if position is None else position})"
        return ""

    def _takes_mark(self, opcode: OpcodeInfo) -> bool:
        return "m" in opcode._popped or (opcode.name == "POP" and bool(self.marks) and not self.height)

    def step(self, opcode: OpcodeInfo, arg: Any, position: Any) -> None:
        popped = opcode._popped.count("x")
        if self._takes_mark(opcode):
            if not self.marks:
                raise ValueError("no MARK exists on stack")
            self.height, popped = self.marks.pop()[0], popped * (opcode.name != "POP")
        if opcode.name in _PUTS:
            if not self.height:
                raise ValueError(
                    "can't store markobject in the memo"
                    if self.marks
                    else "stack is empty -- can't store into memo"
                )
            self.memo[len(self.memo) if arg is None else arg] = object
        elif opcode.name in _GETS and arg not in self.memo:
            raise ValueError(f"memo key {arg!r} has never been stored into")
        if self.height < popped:
            raise ValueError(f"tries to pop {popped} items from stack with only {self.height} items")
        self.height += opcode._pushed.count("x") - popped
        if opcode.name == "MARK":
            self.marks.append((self.height, position))
            self.height = 0


def dis(pickle: Any, out: Any = None, memo: Any = None, indentlevel: int = 4, annotate: int = 0) -> None:
    """Prints a pickle's opcodes, and raises `ValueError` at one that could not run."""
    if annotate:
        raise NotImplementedError("pickletools.dis cannot annotate opcodes")
    rehearsal, highest = _Rehearsal({} if memo is None else memo), -1
    for opcode, arg, position in genops(pickle):
        line = f"{ascii(opcode.code)[1:-1]:4} {' ' * indentlevel * len(rehearsal.marks)}{opcode.name}"
        shown = "" if arg is None else ascii(arg) if "STRING" in opcode.name else repr(arg)
        if details := " ".join(filter(None, (shown, rehearsal.remark(opcode)))):
            line += " " * (10 - len(opcode.name)) + " " + details
        print(line if position is None else f"{position:5}: {line}", file=out)
        highest = max(highest, opcode.proto)
        rehearsal.step(opcode, arg, position)
    print("highest protocol among opcodes =", highest, file=out)
    if rehearsal.height or rehearsal.marks:
        raise ValueError("stack not empty after STOP")


if __name__ == "__main__":
    __import__("_commands").run("pickletools")
