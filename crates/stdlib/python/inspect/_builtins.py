"""The parameters of common built-ins, for those that do not carry their own or their defaults."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# For each module or class, the names that have each list of parameters.
_FUNCTIONS = {
    "builtins": {
        "": "globals locals",
        "x, /": "abs",
        "object=False, /": "bool",
        "async_iterable, /": "aiter",
        "iterable, /": "all any",
        "obj, /": "ascii callable hash id len repr",
        "number, /": "bin hex oct",
        "i, /": "chr",
        "character, /": "ord",
        "function, /": "classmethod staticmethod",
        "real=0, imag=0": "complex",
        "obj, name, /": "delattr hasattr",
        "obj, name, value, /": "setattr",
        "x, y, /": "divmod",
        "iterable, start=0": "enumerate",
        "function, iterable, /": "filter",
        "function, iterable, /, *iterables, strict=False": "map",
        "x=0, /": "float",
        "value, format_spec='', /": "format",
        "iterable=(), /": "frozenset list set tuple",
        "prompt='', /": "input",
        "obj, class_or_tuple, /": "isinstance",
        "cls, class_or_tuple, /": "issubclass",
        "*args, sep=' ', end='\\n', file=None, flush=False": "print",
        "sequence, /": "reversed",
        "iterable, /, *, key=None, reverse=False": "sorted",
        "iterable, /, start=0": "sum",
        # These have several forms, which no one signature describes.
        "?": "bytearray bytes int max min str",
    },
    "operator": {
        "a, /": "abs index inv invert is_none is_not_none neg not_ pos truth",
        "a, b, /": "add and_ concat contains countOf delitem eq floordiv ge getitem gt iadd iand iconcat "
        "ifloordiv ilshift imatmul imod imul indexOf ior ipow irshift is_ is_not isub itruediv ixor le "
        "lshift lt matmul mod mul ne or_ pow rshift sub truediv xor",
        "a, b, c, /": "setitem",
        "attr, /, *attrs": "attrgetter",
        "item, /, *items": "itemgetter",
        "name, /, *args, **kwargs": "methodcaller",
    },
    "math": {
        "x, /": "acos acosh asin asinh atan atanh cbrt ceil cos cosh degrees erf erfc exp exp2 expm1 "
        "fabs floor frexp gamma isfinite isinf isnan lgamma log10 log1p log2 modf radians sin sinh "
        "sqrt tan tanh trunc ulp",
        "x, y, /": "copysign fmod pow remainder",
        "y, x, /": "atan2",
        "n, /": "factorial isqrt",
        "n, k, /": "comb",
        "p, q, /": "dist sumprod",
        "seq, /": "fsum",
        "*integers": "gcd lcm",
        "*coordinates": "hypot",
        "iterable, /, *, start=1": "prod",
    },
    "itertools": {
        "*iterables": "chain",
        "start=0, step=1": "count",
        "iterable, /": "cycle pairwise",
        "predicate, iterable, /": "dropwhile takewhile",
        "function, iterable, /": "filterfalse starmap",
        "*iterables, fillvalue=None": "zip_longest",
    },
    "str": {
        "self, /": "capitalize casefold isalnum isalpha isascii isdecimal isdigit isidentifier islower "
        "isnumeric isprintable isspace istitle isupper lower swapcase title upper",
        "self, width, fillchar=' ', /": "center ljust rjust",
        "self, /, encoding='utf-8', errors='strict'": "encode",
        "self, iterable, /": "join",
        "self, sep, /": "partition rpartition",
        "self, prefix, /": "removeprefix",
        "self, suffix, /": "removesuffix",
        "self, width, /": "zfill",
        "self, table, /": "translate",
        "self, mapping, /": "format_map",
    },
    "list": {
        "self, /": "clear copy reverse",
        "self, object, /": "append appendleft",
        "self, value, /": "count remove",
        "self, iterable, /": "extend extendleft",
        "self, index, object, /": "insert",
    },
    "dict": {"self, /": "clear copy items keys popitem values"},
    "set": {
        "self, /": "clear copy pop",
        "self, object, /": "add discard remove",
        "self, /, *others": "difference difference_update intersection intersection_update union update",
        "self, other, /": "isdisjoint issubset issuperset symmetric_difference symmetric_difference_update",
    },
    "deque": {"self, /": "pop popleft"},
    "int": {"self, /": "as_integer_ratio bit_count bit_length conjugate hex is_integer"},
    "property": {"self, object, /": "deleter getter setter"},
    "os": {
        "": "abort cpu_count getcwd getcwdb getegid geteuid getgid getgroups getloadavg getpgrp getpid "
        "getppid getuid pipe setsid sync",
        "fd, /": "dup get_blocking get_inheritable isatty ttyname",
        "fd, length, /": "ftruncate read",
        "fd, data, /": "write",
        "fd, position, whence, /": "lseek",
        "pid, signal, /": "kill killpg",
        "pid, options, /": "waitpid",
        "name, value, /": "putenv",
        "name, /": "unsetenv",
        "mask, /": "umask",
        "size, /": "urandom",
    },
    "time": {
        "": "monotonic monotonic_ns perf_counter perf_counter_ns process_time process_time_ns thread_time "
        "thread_time_ns time time_ns tzset",
        "object, /": "mktime sleep",
    },
    "sys": {
        "": "exc_info exception getdefaultencoding getfilesystemencoding getprofile getrecursionlimit "
        "getswitchinterval gettrace is_finalizing",
        "status=None, /": "exit",
        "object, /": "displayhook getrefcount",
        "exctype, value, traceback, /": "excepthook",
        "function, /": "setprofile settrace",
        "string, /": "intern",
        "limit, /": "setrecursionlimit",
    },
}
# The classes and modules whose functions are like those of others.
_KIN = {"bytes": "str", "bytearray": "str list", "frozenset": "set", "tuple": "list", "range": "list"}
_KIN |= {"deque": "list", "float": "int", "complex": "int", "posix": "os"}
_OPERATORS = [
    "add",
    "and",
    "divmod",
    "floordiv",
    "lshift",
    "matmul",
    "mod",
    "mul",
    "or",
    "rshift",
    "sub",
    "truediv",
    "xor",
]
# These are alike in every built-in class.
_SPECIAL_METHODS = {
    "self, /": "abs bool bytes ceil complex copy dir enter float floor getnewargs getstate hash index int "
    "invert iter len length_hint neg next pos reduce repr reversed sizeof str subclasses trunc",
    "self, value, /": "eq ge gt le lt ne " + " ".join(f"{it} r{it} i{it}" for it in _OPERATORS),
    "self, key, /": "contains delitem getitem missing",
    "self, key, value, /": "setitem",
    "self, format_spec, /": "format",
    "self, protocol, /": "reduce_ex",
    "self, instance, owner=None, /": "get",
    "self, instance, value, /": "set",
    "self, instance, /": "delete instancecheck",
    "self, /, *exc_info": "exit",
    "self, name, /": "delattr getattribute",
    "self, name, value, /": "setattr",
    "self, /, *args, **kwargs": "call init",
    "*args, **kwargs": "new",
}


def listed_signature(native: Any) -> str | None:
    """The text of a signature, or "(?)" if there can be none, or None if the tables do not say."""
    owner, _, name = getattr(native, "__qualname__", "").rpartition(".")
    if name.startswith("__"):
        if getattr(native, "__text_signature__", None):
            return None
        tables, name = [_SPECIAL_METHODS], name.strip("_")
    else:
        home = owner or str(getattr(native, "__module__", "")).lstrip("_")
        tables = [_FUNCTIONS.get(it, {}) for it in (home, *_KIN.get(home, "").split())]
    return next((f"({text})" for it in tables for text, names in it.items() if name in names.split()), None)
