"""The attributes, ancestry and documentation of objects."""

import sys
import types
from collections import namedtuple

from ._kinds import isclass, isdatadescriptor, isfunction, ismethod, isroutine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "Attribute",
    "ClosureVars",
    "classify_class_attrs",
    "cleandoc",
    "getattr_static",
    "getclasstree",
    "walktree",
]
__all__ += ["getclosurevars", "getdoc", "getmembers", "getmembers_static", "getmro"]

Attribute = namedtuple("Attribute", "name kind defining_class object")
ClosureVars = namedtuple("ClosureVars", "nonlocals globals builtins unbound")
_MISSING: Any = object()


def getmro(cls: Any) -> Any:
    """A class and its ancestors, in the order in which they are searched."""
    return cls.__mro__


def _inherited(cls: Any, name: str) -> Any:
    """Looks along the bases without running any code of the metaclass."""
    for base in vars(type)["__mro__"].__get__(cls):
        if name in (namespace := vars(type)["__dict__"].__get__(base)):
            return namespace[name]
    return _MISSING


def getattr_static(obj: Any, attr: str, default: Any = _MISSING) -> Any:
    """An attribute as it is stored: no descriptor or `__getattr__` is run."""
    own, shared = _MISSING, _inherited(type(obj), attr)
    if issubclass(type(obj), type):
        own = _inherited(obj, attr)
    elif not (isdatadescriptor(shared) and hasattr(type(shared), "__get__")):
        store = _inherited(type(obj), "__dict__")
        if isinstance(store, types.GetSetDescriptorType | types.MemberDescriptorType):
            own = dict.get(store.__get__(obj), attr, _MISSING)
    for found in own, shared, default:
        if found is not _MISSING:
            return found
    raise AttributeError(attr)


def _names(subject: Any) -> list[str]:
    bases = subject.__bases__ if isclass(subject) else ()
    items = (item for base in bases for item in vars(base).items())
    return sorted(
        {*dir(subject), *(name for name, it in items if isinstance(it, types.DynamicClassAttribute))}
    )


def _members(subject: Any, predicate: Any, read: Any) -> Any:
    found = []
    for name in _names(subject):
        value = read(subject, name, _MISSING)
        if value is _MISSING and isclass(subject):
            value = _inherited(subject, name)
        if value is not _MISSING and (not predicate or predicate(value)):
            found.append((name, value))
    return found


def getmembers(object: Any, predicate: Any = None) -> Any:
    """The names and values of the attributes that satisfy a predicate, sorted by name."""
    return _members(object, predicate, getattr)


def getmembers_static(object: Any, predicate: Any = None) -> Any:
    """As `getmembers`, by way of `getattr_static`."""
    return _members(object, predicate, getattr_static)


def classify_class_attrs(cls: Any) -> list[Attribute]:
    """For each attribute of a class, its kind and the class that defines it."""
    kinds = {
        "static method": staticmethod | types.BuiltinMethodType,
        "class method": classmethod | types.ClassMethodDescriptorType,
        "property": property,
    }
    found = []
    for name in _names(cls):
        for home in [base for base in (*cls.__mro__, *getmro(type(cls))) if name in vars(base)][:1]:
            stored = vars(home)[name]
            kind = next((kind for kind, classes in kinds.items() if isinstance(stored, classes)), None)
            value = stored if kind or name == "__dict__" else getattr(cls, name, stored)
            found.append(Attribute(name, kind or ("method" if isroutine(value) else "data"), home, value))
    return found


def getclasstree(classes: Any, unique: bool = False) -> Any:
    """Classes as nested lists: each with its bases, then a list of those derived from it."""
    derived: dict[Any, Any] = {}
    for cls in classes:
        for base in cls.__bases__:
            derived.setdefault(base, {})[cls] = None
            if unique and base in classes:
                break

    return walktree([*{it for it in classes if not it.__bases__} | (derived.keys() - classes)], derived, None)


def walktree(classes: Any, children: Any, parent: Any) -> list[Any]:
    """One level of that tree, given the classes that derive from each."""
    tree: list[Any] = []
    for cls in sorted(classes, key=lambda it: (it.__module__, it.__name__)):
        tree.append((cls, cls.__bases__))
        if cls in children:
            tree.append(walktree(children[cls], children, cls))
    return tree


def getclosurevars(func: Any) -> ClosureVars:
    """The values of the outer, global and built-in names that a function uses."""
    import dis

    func = func.__func__ if ismethod(func) else func
    if not isfunction(func):
        raise TypeError(f"{func!r} is not a Python function")
    found = ClosureVars({}, {}, {}, set())
    for name, cell in zip(func.__code__.co_freevars, func.__closure__ or (), strict=True):
        try:
            found.nonlocals[name] = cell.cell_contents
        except ValueError:
            found.unbound.add(name)
    for instruction in dis.get_instructions(func):
        if instruction.opname.replace("_", "").lower() == "loadglobal":
            name = instruction.argval
            if name in func.__globals__:
                found.globals[name] = func.__globals__[name]
            elif name in func.__builtins__:
                found.builtins[name] = func.__builtins__[name]
            else:
                found.unbound.add(name)
    return found


def cleandoc(doc: str) -> str:
    """A docstring without its indentation and without blank lines at its ends."""
    first, *rest = doc.expandtabs().split("\n")
    margin = min((len(line) - len(line.lstrip(" ")) for line in rest if line.strip(" ")), default=0)
    return "\n".join([first.lstrip(" "), *(line[margin:] for line in rest)]).strip("\n")


def _overridden(subject: Any) -> Any:
    """The classes or methods from which something inherits its documentation."""
    if isclass(subject):
        return subject.__mro__[:-1]
    function = getattr(subject, "fget", None) or getattr(subject, "func", subject)
    if (home := getattr(subject, "__self__", None)) is not None:
        home = home if isclass(home) else type(home)
    else:
        home = sys.modules.get(getattr(function, "__module__", ""))
        for name in getattr(function, "__qualname__", "").split(".")[:-1]:
            home = getattr(home, name, None)
    name = getattr(function, "__name__", "")
    return [getattr(base, name) for base in getattr(home, "__mro__", ()) if hasattr(base, name)]


def getdoc(object: Any) -> str | None:
    """An object's own or inherited docstring, cleaned."""
    doc = getattr(object, "__doc__", None)
    if doc is None and isinstance(
        slots := getattr(getattr(object, "__objclass__", None), "__slots__", None), dict
    ):
        doc = slots.get(object.__name__)
    if doc is None:
        doc = next((it.__doc__ for it in _overridden(object) if it.__doc__ is not None), None)
    return cleandoc(doc) if isinstance(doc, str) else None
