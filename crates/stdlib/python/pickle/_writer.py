"""Turns objects into pickles. Opcodes are written as the bytes that the reader's table names."""

import copyreg
import sys
from itertools import batched
from struct import pack

from ._format import DEFAULT_PROTOCOL, HIGHEST_PROTOCOL, OLD_GLOBALS, OLD_MODULES, PickleBuffer, PicklingError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

FRAME_BYTES = 65536
BATCH_ITEMS = 1000
_LINE_ESCAPES = {code: f"\\u{code:04x}" for code in b"\\\0\n\r\x1a"}
_SINGLETONS = {type(None): None, type(...): ..., type(NotImplemented): NotImplemented}


def _kind(value: object) -> str:
    cls = type(value)
    plain = cls.__module__ in ("builtins", "__main__")
    return cls.__qualname__ if plain else f"{cls.__module__}.{cls.__qualname__}"


def _follow(holder: Any, path: str) -> Any:
    for step in path.split("."):
        holder = getattr(holder, step)
    return holder


def whichmodule(obj: Any, name: str) -> str:
    """The name of the module in which `name` leads to `obj`."""
    if "<locals>" in name.split("."):
        raise PicklingError(f"Can't pickle local object {obj!r}")
    home: str | None = getattr(obj, "__module__", None)
    if home is None:
        for candidate, module in list(sys.modules.items()):
            try:
                if candidate != "__main__" and _follow(module, name) is obj:
                    return candidate
            except AttributeError:
                continue
        home = "__main__"
    try:
        __import__(home)
        if _follow(sys.modules[home], name) is obj:
            return home
    except (ImportError, ValueError, KeyError) as error:
        raise PicklingError(f"Can't pickle {obj!r}: {error}")  # noqa: B904
    except AttributeError:
        raise PicklingError(f"Can't pickle {obj!r}: it's not found as {home}.{name}")  # noqa: B904
    raise PicklingError(f"Can't pickle {obj!r}: it's not the same object as {home}.{name}")


class Pickler:
    """Writes pickles to a binary file."""

    __module__ = "_pickle"

    def __init__(
        self, file: Any, protocol: int | None = None, fix_imports: bool = True, buffer_callback: Any = None
    ) -> None:
        level = DEFAULT_PROTOCOL if protocol is None else range(protocol).stop
        if level > HIGHEST_PROTOCOL:
            raise ValueError(f"pickle protocol must be <= {HIGHEST_PROTOCOL}")
        self._level = HIGHEST_PROTOCOL if level < 0 else level
        if not hasattr(file, "write"):
            raise TypeError("file must have a 'write' attribute")
        if buffer_callback is not None and self._level < 5:
            raise ValueError("buffer_callback needs protocol >= 5")
        self._write, self._offer_buffer = file.write, buffer_callback
        self._old_names = fix_imports and self._level < 3
        self.bin, self.fast = int(self._level > 0), 0
        self.memo: dict[int, tuple[int, object]] = {}

    def clear_memo(self) -> None:
        """Forgets which objects have been written."""
        self.memo.clear()

    def persistent_id(self, obj: Any, /) -> Any:
        """Override this to return a key for an object that is stored elsewhere."""
        return None

    def dump(self, obj: Any, /) -> None:
        """Writes one pickle."""
        if not hasattr(self, "_level"):
            raise PicklingError(f"Pickler.__init__() was not called by {type(self).__name__}.__init__()")
        hook = self.persistent_id
        self._key_of = None if getattr(hook, "__func__", None) is Pickler.persistent_id else hook
        self._override = getattr(self, "reducer_override", None)
        self._out = bytearray()
        self._header = bytes((0x80, self._level)) if self._level >= 2 else b""
        try:
            self._value(obj)
        finally:
            # Bound methods would keep the pickler, and all in its memo, alive in a cycle.
            self._key_of = self._override = None
        self._out += b"."
        self._end_frame()

    def _end_frame(self, trailer: bytes = b"") -> None:
        size = len(self._out)
        frame = pack("<BQ", 0x95, size) if self._level >= 4 and size >= 4 else b""
        self._write(b"".join((self._header, frame, self._out, trailer)))
        self._header = b""
        self._out.clear()

    def _remember(self, obj: object) -> None:
        if not self.fast:
            slot = len(self.memo)
            self.memo[id(obj)] = slot, obj
            self._out += b"\x94" if self._level >= 4 else self._slot(b"pqr", slot)

    def _slot(self, opcodes: bytes, slot: int) -> bytes:
        if not self._level:
            return b"%c%d\n" % (opcodes[0], slot)
        return bytes((opcodes[1], slot)) if slot < 256 else pack("<BI", opcodes[2], slot)

    def _recall(self, obj: object) -> None:
        self._out += self._slot(b"ghj", self.memo[id(obj)][0])

    def _value(self, obj: Any, may_be_external: bool = True) -> None:
        if len(self._out) >= FRAME_BYTES:
            self._end_frame()
        if self._key_of and may_be_external and (key := self._key_of(obj)) is not None:
            self._external(key)
        elif id(obj) in self.memo:
            self._recall(obj)
        else:
            _WRITERS.get(type(obj), Pickler._object)(self, obj)

    def _part(self, part: object, owner: object, role: str, detail: Any = None) -> None:
        """Writes a part of an object, and says which if that fails."""
        try:
            self._value(part)
        except RecursionError:
            raise
        except Exception as error:
            error.add_note(f"when serializing {_kind(owner)} {role.format(detail)}")
            raise

    def _external(self, key: object) -> None:
        if self._level:
            self._value(key, False)
            self._out += b"Q"
        elif str(key).isascii():
            self._out += f"P{key!s}\n".encode()
        else:
            raise PicklingError("persistent IDs in protocol 0 must be ASCII strings")

    def _none(self, obj: None) -> None:
        self._out += b"N"

    def _bool(self, flag: bool) -> None:
        self._out += bytes((0x89 - flag,)) if self._level >= 2 else b"I0%d\n" % flag

    def _int(self, number: int) -> None:
        if -0x80000000 <= number <= 0x7FFFFFFF:
            if not self._level:
                self._out += b"I%d\n" % number
            elif 0 <= number < 65536:
                self._out += pack("<BB", 75, number) if number < 256 else pack("<BH", 77, number)
            else:
                self._out += pack("<Bi", 74, number)
        elif self._level < 2:
            self._out += b"L%dL\n" % number
        else:
            size = max(number, ~number).bit_length() // 8 + 1
            self._out += bytes((0x8A, size)) if size < 256 else pack("<Bi", 0x8B, size)
            self._out += number.to_bytes(size, "little", signed=True)

    def _float(self, number: float) -> None:
        self._out += pack(">Bd", 71, number) if self._level else b"F%r\n" % number

    def _counted(self, obj: object, data: Any, short: int, medium: int, long: int) -> None:
        """Writes data after its length, under the narrowest opcode that is not 0 and fits."""
        size = len(data)
        if short and size < 256:
            head = bytes((short, size))
        elif medium and size < 1 << 32:
            head = pack("<BI", medium, size)
        elif self._level >= 4:
            head = pack("<BQ", long, size)
        else:
            raise OverflowError(
                "serializing an object larger than 4 GiB requires pickle protocol 4 or higher"
            )
        if size < FRAME_BYTES:
            self._out += head + data
        else:
            self._end_frame(head)
            self._write(data)
        self._remember(obj)

    def _str(self, text: str) -> None:
        if self._level:
            self._counted(text, text.encode("utf-8", "surrogatepass"), 0x8C * (self._level >= 4), 88, 0x8D)
        else:
            self._out += b"V%b\n" % text.translate(_LINE_ESCAPES).encode("raw-unicode-escape")
            self._remember(text)

    def _bytes(self, data: bytes) -> None:
        if self._level >= 3:
            self._counted(data, data, 67, 66, 0x8E)
        elif data:
            self._name("_codecs", "encode")
            self._value((data.decode("latin1"), "latin1"))
            self._out += b"R"
            self._remember(data)
        else:
            self._recipe(data, bytes, ())

    def _bytearray(self, data: bytearray) -> None:
        if self._level >= 5:
            self._counted(data, data, 0, 0, 0x96)
        else:
            self._recipe(data, bytearray, (bytes(data),) if data else ())

    def _buffer(self, buffer: PickleBuffer) -> None:
        if self._level < 5:
            raise PicklingError("PickleBuffer can only be pickled with protocol >= 5")
        view = memoryview(buffer)
        if not view.contiguous:
            raise PicklingError("PickleBuffer can not be pickled when pointing to a non-contiguous buffer")
        if self._offer_buffer is None or self._offer_buffer(buffer):
            self._counted(buffer, view.tobytes(), *((67, 66, 0x8E) if view.readonly else (0, 0, 0x96)))
        else:
            self._out += b"\x97\x98" if view.readonly else b"\x97"

    def _tuple(self, items: tuple[object, ...]) -> None:
        if not items:
            self._out += b")" if self._level else b"(t"
            return
        marked = self._level < 2 or len(items) > 3
        self._out += b"(" * marked
        for index, item in enumerate(items):
            self._part(item, items, "item {}", index)
        if id(items) in self.memo:
            # The tuple was reached again through one of its items, and that copy is the one to keep.
            self._out += b"1" if marked and self._level else b"0" * (len(items) + marked)
            self._recall(items)
        else:
            self._out.append(116 if marked else 0x84 + len(items))
            self._remember(items)

    def _frozenset(self, items: frozenset[object]) -> None:
        if self._level < 4:
            return self._recipe(items, frozenset, (list(items),))
        self._out += b"("
        for item in items:
            self._part(item, items, "element")
        if id(items) in self.memo:
            self._out += b"1"
            self._recall(items)
        else:
            self._out += b"\x91"
            self._remember(items)

    def _set(self, items: set[object]) -> None:
        if self._level < 4:
            return self._recipe(items, set, (list(items),))
        self._out += b"\x8f"
        self._remember(items)
        for batch in batched(items, BATCH_ITEMS, strict=False):
            self._out += b"("
            for item in batch:
                self._part(item, items, "element")
            self._out += b"\x90"

    def _list(self, items: list[object]) -> None:
        self._out += b"]" if self._level else b"(l"
        self._remember(items)
        self._fill(items, enumerate(items), False)

    def _dict(self, items: dict[object, object]) -> None:
        self._out += b"}" if self._level else b"(d"
        self._remember(items)
        self._fill(items, items.items(), True)

    def _fill(self, owner: object, pairs: Iterable[Any], keyed: bool) -> None:
        for batch in batched(pairs, BATCH_ITEMS if self._level else 1, strict=False):
            several = len(batch) > 1
            self._out += b"(" * several
            for pair in batch:
                if keyed:
                    if not isinstance(pair, tuple) or len(pair) != 2:
                        raise TypeError("dict items iterator must return 2-tuples")
                    self._value(pair[0])
                self._part(pair[1], owner, "item {!r}", pair[0])
            self._out.append((b"su" if keyed else b"ae")[several])

    def _object(self, obj: Any) -> None:
        cls = type(obj)
        recipe = self._override(obj) if self._override else NotImplemented
        if recipe is NotImplemented:
            if cls is type and obj in _SINGLETONS:
                return self._recipe(obj, type, (_SINGLETONS[obj],))
            if cls is type or cls is type(_kind):
                return self._global(obj, obj.__qualname__)
            try:
                reducer = getattr(self, "dispatch_table", copyreg.dispatch_table)[cls]
            except KeyError:
                reducer = None
            if reducer is None and issubclass(cls, type):
                return self._global(obj, obj.__qualname__)
            recipe = obj.__reduce_ex__(self._level) if reducer is None else reducer(obj)
        if isinstance(recipe, str):
            return self._global(obj, recipe)
        try:
            if not isinstance(recipe, tuple):
                raise PicklingError(f"__reduce__ must return a string or tuple, not {_kind(recipe)}")
            if not 2 <= len(recipe) <= 6:
                raise PicklingError("tuple returned by __reduce__ must contain 2 through 6 elements")
            _check_recipe(*recipe)
        except PicklingError as error:
            error.add_note(f"when serializing {_kind(obj)} object")
            raise
        self._recipe(obj, *recipe)

    def _recipe(
        self,
        obj: Any,
        maker: Any,
        args: Any,
        state: Any = None,
        items: Any = None,
        pairs: Any = None,
        setter: Any = None,
    ) -> None:
        self._construct(obj, maker, args)
        if id(obj) in self.memo:
            self._out += b"0"
            self._recall(obj)
        else:
            self._remember(obj)
        if items is not None:
            self._fill(obj, enumerate(items), False)
        if pairs is not None:
            self._fill(obj, pairs, True)
        if state is not None:
            if setter is not None:
                self._part(setter, obj, "state setter")
                self._value(obj)
            self._part(state, obj, "state")
            self._out += b"b" if setter is None else b"\x86R0"

    def _construct(self, obj: Any, maker: Any, args: Any) -> None:
        name = getattr(maker, "__name__", "") if self._level >= 2 else ""
        if name == "__newobj_ex__":
            if len(args) != 3:
                raise PicklingError(f"__newobj_ex__ expected 3 arguments, got {len(args)}")
            for place, part, kind in zip(
                ("first", "second", "third"), args, (type, tuple, dict), strict=True
            ):
                if not isinstance(part, kind):
                    wanted = "class" if kind is type else kind.__name__
                    raise PicklingError(
                        f"{place} argument to __newobj_ex__() must be a {wanted}, not {_kind(part)}"
                    )
            cls, positional, named = args
            if self._level < 4:
                from functools import partial

                return self._construct(obj, partial(cls.__new__, cls, *positional, **named), ())
            self._part(cls, obj, "class")
            self._part(positional, obj, "__new__ arguments")
            self._part(named, obj, "__new__ arguments")
            self._out += b"\x92"
        elif name == "__newobj__":
            if not args:
                raise PicklingError("__newobj__ expected at least 1 argument, got 0")
            if not isinstance(args[0], type):
                raise PicklingError(f"first argument to __newobj__() must be a class, not {_kind(args[0])}")
            if args[0] is not obj.__class__:
                raise PicklingError(
                    f"first argument to __newobj__() must be {obj.__class__!r}, not {args[0]!r}"
                )
            self._part(args[0], obj, "class")
            self._part(args[1:], obj, "__new__ arguments")
            self._out += b"\x81"
        else:
            self._part(maker, obj, "reconstructor")
            self._part(args, obj, "reconstructor arguments")
            self._out += b"R"

    def _global(self, obj: object, name: str) -> None:
        module = whichmodule(obj, name)
        if self._level >= 2 and (code := copyreg._extension_registry.get((module, name))):  # type: ignore[attr-defined]
            width = (code > 0xFF) + (code > 0xFFFF)
            self._out += bytes((0x82 + width,)) + code.to_bytes(1 << width, "little")
            return
        if self._level >= 4:
            self._value(module)
            self._value(name)
            self._out += b"\x93"
        else:
            outer, *steps = name.split(".")
            for _ in steps:
                self._value(getattr)
                self._out += b"(" * (self._level < 2)
            if self._old_names:
                if module == "builtins" and isinstance(obj, type) and issubclass(obj, BaseException):
                    module = "exceptions"
                module, outer = OLD_GLOBALS.get((module, outer)) or (OLD_MODULES.get(module, module), outer)
            self._name(module, outer)
            for step in steps:
                self._value(step)
                self._out += b"tR" if self._level < 2 else b"\x86R"
        self._remember(obj)

    def _name(self, module: str, name: str) -> None:
        for role, text in ("module", module), ("global", name):
            if self._level < 3 and not text.isascii():
                raise PicklingError(
                    f"can't pickle {role} identifier {text!r} using pickle protocol {self._level}"
                )
        self._out += f"c{module}\n{name}\n".encode()


def _check_recipe(
    maker: Any, args: Any, state: Any = None, items: Any = None, pairs: Any = None, setter: Any = None
) -> None:
    for place, part, fits, wanted in (
        ("first", maker, callable(maker), "callable"),
        ("second", args, isinstance(args, tuple), "a tuple"),
        ("fourth", items, items is None or hasattr(items, "__next__"), "an iterator"),
        ("fifth", pairs, pairs is None or hasattr(pairs, "__next__"), "an iterator"),
        ("sixth", setter, setter is None or callable(setter), "callable"),
    ):
        if not fits:
            raise PicklingError(
                f"{place} item of the tuple returned by __reduce__ must be {wanted}, not {_kind(part)}"
            )


_WRITERS: dict[type, Callable[[Pickler, Any], None]] = {
    kind: getattr(Pickler, f"_{kind.__name__}")
    for kind in (bool, int, float, str, bytes, bytearray, tuple, list, dict, set, frozenset)
} | {type(None): Pickler._none, PickleBuffer: Pickler._buffer}
