"""What `help()` prints."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_REST, _KEYWORDS = 0x4, 0x8

INTRODUCTION = """\
help(object) describes a module, a class, a function or any other object, and help('name')
describes the module or built-in of that name. At the prompt, :help lists the commands.
"""


def _signature(function: Any) -> str:
    code = getattr(function, "__code__", None)
    if code is None:
        return getattr(function, "__text_signature__", None) or "(...)"
    names = list(code.co_varnames)
    positional = [names.pop(0) for _ in range(code.co_argcount)]
    keyword_only = [names.pop(0) for _ in range(code.co_kwonlyargcount)]
    defaults = dict(zip(positional[::-1], (function.__defaults__ or ())[::-1], strict=False))
    defaults |= function.__kwdefaults__ or {}

    def spelled(group: list[str]) -> list[str]:
        return [f"{name}={defaults[name]!r}" if name in defaults else name for name in group]

    parts = spelled(positional)
    if code.co_posonlyargcount:
        parts.insert(code.co_posonlyargcount, "/")
    if code.co_flags & _REST or keyword_only:
        parts.append("*" + (names.pop(0) if code.co_flags & _REST else ""))
    parts += spelled(keyword_only)
    if code.co_flags & _KEYWORDS:
        parts.append("**" + names.pop(0))
    return f"({', '.join(parts)})"


def _entry(name: str, member: Any) -> list[str]:
    """A heading for one object, and its docstring."""
    member = getattr(member, "__func__", member)
    if isinstance(member, type):
        bases = ", ".join(base.__name__ for base in member.__bases__ if base is not object)
        heading = f"class {name}({bases})" if bases else f"class {name}"
    elif callable(member):
        heading = name + _signature(member)
    elif hasattr(member, "__get__") or isinstance(member, type(sys)):
        heading = name
    else:
        return [f"{name} = {member!r:.70}"]
    doc = member.__doc__ if isinstance(member.__doc__, str) else ""
    return [heading, *("    " + line for line in doc.strip().splitlines())]


def describe(subject: Any) -> str:
    if isinstance(subject, str) and subject.replace(".", "_").isidentifier():
        first, *rest = subject.split(".")
        subject = getattr(sys.modules["builtins"], first, None) or __import__(first)
        for attribute in rest:
            subject = getattr(subject, attribute)
    has_members = isinstance(subject, (type, type(sys)))
    if not has_members and not hasattr(subject, "__name__"):
        subject, has_members = type(subject), True
    name = subject.__name__
    kind = "class" if isinstance(subject, type) else type(subject).__name__
    kind = kind.replace("builtin_function_or_method", "built-in function")
    lines = [f"Help on {kind} {name}:", "", *_entry(name, subject)]
    public = getattr(subject, "__all__", None)
    for key, member in sorted(vars(subject).items()) if has_members else ():
        if key in public if public else (not key.startswith("_") or key == "__init__"):
            lines += ["", *("    " + line for line in _entry(key, member))]
    return "\n".join(lines) + "\n"
