"""Finding the signature of any kind of callable."""

import functools
import sys
import types
from collections import namedtuple

from ._frames import getargs
from ._kinds import isclass, iscode, ismethod, ismodule, unwrap
from ._members import getattr_static
from ._parameters import (
    EITHER,
    KEYWORD,
    KEYWORDS,
    POSITIONAL,
    REST,
    Parameter,
    Signature,
    _empty,
    formatannotation,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["FullArgSpec", "formatannotation", "getcallargs", "getfullargspec", "signature"]

FullArgSpec = namedtuple("FullArgSpec", "args varargs varkw defaults kwonlyargs kwonlydefaults annotations")
_NATIVE = (
    types.BuiltinFunctionType,
    types.MethodWrapperType,
    types.WrapperDescriptorType,
    types.MethodDescriptorType,
    types.ClassMethodDescriptorType,
)


def _of_function(function: Any, annotations: Any) -> Signature:
    code = function.__code__
    named, rest, keywords = getargs(code)
    count = code.co_argcount
    kinds = {
        name: POSITIONAL if at < code.co_posonlyargcount else EITHER for at, name in enumerate(named[:count])
    }
    defaults = dict(zip(reversed(kinds), reversed(function.__defaults__ or ()), strict=False))
    defaults |= function.__kwdefaults__ or {}
    kinds |= {rest: REST} | dict.fromkeys(named[count:], KEYWORD) | {keywords: KEYWORDS}
    parameters = [
        Parameter(name, kind, default=defaults.get(name, _empty), annotation=annotations.get(name, _empty))
        for name, kind in kinds.items()
        if name
    ]
    return Signature(parameters, return_annotation=annotations.get("return", _empty))


def _of_text(native: Any) -> Signature:
    """Has the compiler read a built-in's text signature."""
    from ._builtins import listed_signature

    text = listed_signature(native) or getattr(native, "__text_signature__", None) or "?"
    try:
        function = eval(f"lambda {text[1:-1].replace('$', '')}: 0" if text[0] == "(" else text, {"sys": sys})
    except SyntaxError, NameError:
        raise ValueError(f"no signature found for builtin {'type ' * isclass(native)}{native!r}") from None
    return _of_function(function, {})


def _without_receiver(found: Signature) -> Any:
    first, *rest = [*found.parameters.values()] or [None]
    if first is None or first.kind > REST:
        raise ValueError("invalid method signature")
    return found if first.kind == REST else found.replace(parameters=rest)


def _applied(found: Signature, partial: Any, args: Any) -> Any:
    """What is left of a signature once some arguments are given."""
    try:
        given = found.bind_partial(*args, **partial.keywords).arguments
    except TypeError as error:
        raise ValueError(f"partial object {partial!r} has incorrect arguments") from error
    left, only_keywords = [], False
    for name, parameter in found.parameters.items():
        if parameter.kind in (EITHER, KEYWORD) and name in partial.keywords:
            only_keywords = True
            left.append(parameter.replace(kind=KEYWORD, default=given[name]))
        elif parameter.kind <= EITHER and name in given:
            if given[name] is functools.Placeholder:
                left.append(parameter.replace(kind=POSITIONAL, default=_empty))
        elif not only_keywords or parameter.kind != REST:
            left.append(
                parameter.replace(kind=KEYWORD) if only_keywords and parameter.kind == EITHER else parameter
            )
    return found.replace(parameters=left)


def _bind(owner: Any, name: str, instance: Any) -> Any:
    """A special method as a call would find it, or None if it is built in."""
    method = getattr_static(owner, name)
    if isinstance(getattr(method, "__func__", method), _NATIVE):
        return None
    if name == "__new__":
        return types.MethodType(owner.__new__, owner)
    return method.__get__(instance, owner) if hasattr(method, "__get__") else method


def _of_class(cls: Any, find: Any) -> Any:
    defined = [name for base in cls.__mro__ for name in ("__new__", "__init__") if name in vars(base)]
    for owner, name in [(type(cls), "__call__"), *((cls, name) for name in defined)]:
        if (method := _bind(owner, name, cls)) is not None:
            return find(method)
    if cls.__new__ is object.__new__ and cls.__init__ is object.__init__:
        return Signature()
    from ._builtins import listed_signature

    if listed := next(filter(listed_signature, cls.__mro__), None):
        return _of_text(listed)
    for name in defined[:2]:
        if cls is not type and getattr(method := getattr(cls, name), "__text_signature__", None):
            return _without_receiver(_of_text(method))
    return _of_text(cls)


def _find(subject: Any, follows: bool, drops_receiver: bool, options: Any) -> Any:
    def find(inner: Any) -> Any:
        return _find(inner, follows, drops_receiver, options)

    if not callable(subject):
        raise TypeError(f"{subject!r} is not a callable object")
    if follows and not ismethod(subject):
        subject = unwrap(subject, stop=lambda it: hasattr(it, "__signature__") or ismethod(it))
    if ismethod(subject):
        return _without_receiver(find(subject.__func__)) if drops_receiver else find(subject.__func__)
    if (declared := getattr(subject, "__signature__", None)) is not None:
        if not isinstance(declared, Signature):
            raise TypeError(f"unexpected object {declared!r} in __signature__ attribute")
        return declared
    if isinstance(method := getattr(subject, "__partialmethod__", None), functools.partialmethod):
        whole = find(method.func)
        left, first = _applied(whole, method, (None, *method.args)), next(iter(whole.parameters.values()))
        if functools.Placeholder in method.args and first.kind != REST:
            first = first.replace(kind=POSITIONAL)
        return left if first.kind == REST else left.replace(parameters=[first, *left.parameters.values()])
    if isinstance(subject, functools.partial):
        return _applied(find(subject.func), subject, subject.args)
    if isclass(subject):
        return _of_class(subject, find)
    if "__text_signature__" in getattr(subject, "__dict__", ()):
        return _of_text(subject)
    if iscode(getattr(subject, "__code__", None)) and hasattr(subject, "__defaults__"):
        if not options:
            return _of_function(subject, getattr(subject, "__annotations__", None) or {})
        from annotationlib import get_annotations

        return _of_function(subject, get_annotations(subject, **options))
    if isinstance(subject, _NATIVE):
        found, receiver = _of_text(subject), getattr(subject, "__self__", None)
        is_bound = (
            receiver is not None and not ismodule(receiver) and [*found.parameters][:1] in (["self"], ["cls"])
        )
        return _without_receiver(found) if is_bound and drops_receiver else found
    if (call := _bind(type(subject), "__call__", subject)) is None:
        if getattr(native := type(subject).__call__, "__text_signature__", None):
            return _without_receiver(_of_text(native))
        raise ValueError(f"callable {subject!r} is not supported by signature")
    return find(call)


def signature(
    obj: Any,
    *,
    follow_wrapped: bool = True,
    globals: Any = None,
    locals: Any = None,
    eval_str: bool = False,
    annotation_format: Any = 1,
) -> Any:
    """The parameters that a callable takes."""
    options = {"globals": globals, "locals": locals, "eval_str": eval_str, "format": annotation_format}
    return _find(obj, follow_wrapped, True, options if eval_str or annotation_format != 1 else None)


def getfullargspec(func: Any) -> FullArgSpec:
    """A callable's parameters, by kind. A method's `self` is among them."""
    try:
        found = _find(func, False, False, None)
    except Exception as error:
        raise TypeError("unsupported callable") from error
    every = found.parameters.values()
    ordered, rest, named, keywords = (
        {it.name: it.default for it in every if max(it.kind, EITHER) == kind}
        for kind in (EITHER, REST, KEYWORD, KEYWORDS)
    )
    annotations = {"return": found.return_annotation} | {it.name: it.annotation for it in every}

    def given(values: Any) -> Any:
        return {name: it for name, it in values.items() if it is not _empty}

    return FullArgSpec(
        [*ordered],
        next(iter(rest), None),
        next(iter(keywords), None),
        (*given(ordered).values(),) or None,
        [*named],
        given(named) or None,
        given(annotations),
    )


def getcallargs(func: Any, /, *positional: Any, **named: Any) -> Any:
    """The value that each parameter would have in a call."""
    if ismethod(func):
        func, positional = func.__func__, (func.__self__, *positional)
    every = _find(func, False, False, None).parameters.values()
    # A real call gives the interpreter's own complaints.
    blank = Signature(
        [it.replace(annotation=_empty, default=_empty if it.default is _empty else 0) for it in every]
    )
    probe = eval(f"lambda {str(blank)[1:-1]}: locals()", {})
    probe.__defaults__, probe.__kwdefaults__ = func.__defaults__, func.__kwdefaults__
    probe.__qualname__ = func.__name__
    return probe(*positional, **named)
