"""Describing objects in plain text."""

import inspect
import reprlib
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_UNSHOWN = {"__module__", "__doc__", "__qualname__", "__slots__", "__firstlineno__", "__static_attributes__"}
_UNSHOWN |= {
    "__annotate_func__",
    "__annotations_cache__",
    "__builtins__",
    "__cached__",
    "__file__",
    "__loader__",
}
_UNSHOWN |= {"__name__", "__package__", "__path__", "__spec__", "__all__", "__author__", "__version__"}
_KINDS = {
    "method": "Methods",
    "class method": "Class methods",
    "static method": "Static methods",
    "readonly": "Readonly properties",
    "descriptor": "Data descriptors",
    "data": "Data and other attributes",
}
_brief = reprlib.Repr(maxlist=20, maxtuple=20, maxdict=10, maxstring=100, maxother=100).repr


def getdoc(object: Any) -> str:
    """An object's docstring, or else the comment above it."""
    own = inspect.getdoc(object) if not inspect.isclass(object) or object.__doc__ else None
    return (own or inspect.getcomments(object) or "").rstrip()


def splitdoc(doc: str) -> tuple[str, str]:
    """The summary line of a docstring, if it has one, and the rest."""
    first, *rest = doc.strip().split("\n")
    return ("", doc.strip()) if rest and rest[0].strip() else (first, "\n".join(rest[1:]))


def visiblename(name: str, all: Any = None, obj: Any = None) -> bool:
    """Whether a member belongs in the documentation."""
    if name.startswith("__") and name.endswith("__"):
        return name not in _UNSHOWN
    if all is not None:
        return name in all
    return not name.startswith("_") or hasattr(obj, "_fields")


def classname(object: type, modname: str) -> str:
    """A class's name, with its module unless that is `modname`."""
    return object.__name__ if object.__module__ == modname else f"{object.__module__}.{object.__name__}"


def _signature(thing: Any, room: int) -> str:
    try:
        return inspect.signature(thing).format(max_width=room, quote_annotation_strings=False)
    except NameError:
        from annotationlib import Format

        return inspect.signature(thing, annotation_format=Format.STRING).format(
            quote_annotation_strings=False
        )
    except TypeError, ValueError:
        return "(...)"


def _under(heading: str, text: str, margin: str = "    ") -> str:
    return "".join(it + "\n" for it in (heading, *((margin + it).rstrip() for it in text.splitlines())))


def _kind_of(member: inspect.Attribute) -> str:
    if isinstance(member.object, property) and member.object.fset is None:
        return "readonly"
    return "descriptor" if inspect.isdatadescriptor(member.object) else member.kind


class TextDoc:
    """Describes objects in plain text."""

    def document(self, object: Any, name: Any = None, *args: Any) -> str:
        """What there is to say of an object."""
        if inspect.ismodule(object):
            return self.docmodule(object)
        if inspect.isclass(object):
            return self.docclass(object, name)
        if inspect.isroutine(object):
            return self.docroutine(object, name)
        return (self.docdata if inspect.isdatadescriptor(object) else self.docother)(object, name)

    def docroutine(self, object: Any, name: Any = None, *args: Any) -> str:
        own = getattr(object, "__name__", name or "")
        title = own if name in (None, own) else f"{name} = {own}"
        is_async = inspect.iscoroutinefunction(object) or inspect.isasyncgenfunction(object)
        return _under("async " * is_async + title + _signature(object, 80 - len(title)), getdoc(object))

    def docdata(self, object: Any, name: Any = None, *args: Any) -> str:
        return _under(name or "", getdoc(object))

    def docother(self, object: Any, name: Any = None, *args: Any) -> str:
        line = f"{name} = {_brief(object)}" if name else _brief(object)
        return (line if len(line) <= 70 else line[:67] + "...") + "\n"

    def docclass(self, object: Any, name: Any = None, *args: Any) -> str:
        home, own = object.__module__, object.__name__
        bases = ", ".join(classname(it, home) for it in object.__bases__)
        heading = (f"class {own}" if name in (None, own) else f"{name} = class {own}") + (
            bases and f"({bases})"
        )
        call = _signature(object, 76 - len(own))
        parts = [own + call + "\n"] * (call not in ("(...)", "()")) + [
            doc + "\n" for doc in [getdoc(object)] if doc
        ]
        if len(object.__mro__) > 2:
            parts.append(
                _under("Method resolution order:", "\n".join(classname(it, home) for it in object.__mro__))
            )
        members = [it for it in inspect.classify_class_attrs(object) if visiblename(it.name, obj=object)]
        rule = ""
        for base in object.__mro__[:-1] or (object,):
            place = "defined here" if base is object else f"inherited from {classname(base, home)}"
            for kind, title in _KINDS.items():
                found = [it for it in members if it.defining_class is base and _kind_of(it) == kind]
                if found:
                    parts += [f"{rule}{title} {place}:\n", *(self._member(object, it) for it in found)]
                    rule = "-" * 70 + "\n"
        return _under(heading, "\n".join(parts), " |  ")

    def _member(self, owner: type, member: inspect.Attribute) -> str:
        if member.kind.endswith("method"):
            return self.docroutine(getattr(owner, member.name, member.object), member.name)
        return (self.docdata if inspect.isdatadescriptor(member.object) else self.docother)(
            member.object, member.name
        )

    def docmodule(self, object: Any, name: Any = None, *args: Any) -> str:
        summary, rest = splitdoc(getdoc(object))
        sections: dict[str, list[str]] = {"CLASSES": [], "FUNCTIONS": [], "DATA": []}
        public, own = getattr(object, "__all__", None), object.__name__
        for key in sorted(it for it in dir(object) if visiblename(it, public) and it[:2] != "__"):
            member = getattr(object, key, object)
            title = (
                "CLASSES" if inspect.isclass(member) else "FUNCTIONS" if inspect.isroutine(member) else "DATA"
            )
            # The parts of a package count as its own.
            home = str(getattr(member, "__module__", None) or own) + "."
            is_borrowed = (
                title != "DATA" and public is None and not home.lstrip("_").startswith(own.lstrip("_") + ".")
            )
            if not (inspect.ismodule(member) or is_borrowed):
                sections[title].append(
                    self.docother(member, key) if title == "DATA" else self.document(member, key)
                )
        texts = {"NAME": own + (summary and f" - {summary}"), "DESCRIPTION": rest}
        if getattr(object, "__path__", None):
            import pkgutil

            inside = pkgutil.iter_modules(object.__path__)
            texts["PACKAGE CONTENTS"] = "\n".join(it.name + " (package)" * it.ispkg for it in inside)
        texts |= {
            title: ("" if title == "DATA" else "\n").join(entries) for title, entries in sections.items()
        }
        texts |= {title: str(vars(object).get(f"__{title.lower()}__", "")) for title in ("VERSION", "AUTHOR")}
        texts["FILE"] = vars(object).get("__file__") or "(built-in)" * (own in sys.stdlib_module_names)
        return "\n".join(_under(title, text) for title, text in texts.items() if text)
