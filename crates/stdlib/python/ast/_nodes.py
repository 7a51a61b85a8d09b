"""The classes of the nodes."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

__name__ = "ast"

# Each paragraph is a base class and then its subclasses. `@` gives positions. A field is an expression
# unless a type follows its name. `*` marks one that is a list, and `?` one that may be None.
_FUNCTION = (
    "name:identifier args:arguments body:stmt* decorator_list* returns? type_comment:string? {generic}"
)
_GRAMMAR = """
mod; Module body:stmt* type_ignores:type_ignore*; Interactive body:stmt*; Expression body;
FunctionType argtypes* returns

stmt @; FunctionDef {function}; AsyncFunctionDef {function};
ClassDef name:identifier bases* keywords:keyword* body:stmt* decorator_list* {generic}; Return value?;
Delete targets*; Assign targets* value type_comment:string?; TypeAlias name {generic} value;
AugAssign target op:operator value; AnnAssign target annotation value? simple:int; For {loop};
AsyncFor {loop}; While test body:stmt* orelse:stmt*; If test body:stmt* orelse:stmt*; With {managed};
AsyncWith {managed}; Match subject cases:match_case*; Raise exc? cause?; Try {attempt}; TryStar {attempt};
Assert test msg?; Import names:alias*; ImportFrom module:identifier? names:alias* level:int?;
Global names:identifier*; Nonlocal names:identifier*; Expr value; Pass; Break; Continue

expr @; BoolOp op:boolop values*; NamedExpr target value; BinOp left op:operator right;
UnaryOp op:unaryop operand; Lambda args:arguments body; IfExp test body orelse; Dict keys?* values*;
Set elts*; ListComp elt {clauses}; SetComp elt {clauses}; DictComp key value {clauses};
GeneratorExp elt {clauses}; Await value; Yield value?; YieldFrom value; Compare left ops:cmpop* comparators*;
Call func args* keywords:keyword*; FormattedValue value conversion:int format_spec?;
Interpolation value str:constant conversion:int format_spec?; JoinedStr values*; TemplateStr values*;
Constant value:constant kind:string?; Attribute value attr:identifier {context};
Subscript value slice {context}; Starred value {context}; Name id:identifier {context}; List elts* {context};
Tuple elts* {context}; Slice lower? upper? step?

expr_context; Load; Store; Del

boolop; And; Or

operator; Add; Sub; Mult; MatMult; Div; Mod; Pow; LShift; RShift; BitOr; BitXor; BitAnd; FloorDiv

unaryop; Invert; Not; UAdd; USub

cmpop; Eq; NotEq; Lt; LtE; Gt; GtE; Is; IsNot; In; NotIn

pattern @; MatchValue value; MatchSingleton value:constant; MatchSequence patterns:pattern*;
MatchMapping keys* patterns:pattern* rest:identifier?;
MatchClass cls patterns:pattern* kwd_attrs:identifier* kwd_patterns:pattern*; MatchStar name:identifier?;
MatchAs pattern:pattern? name:identifier?; MatchOr patterns:pattern*

type_param @; TypeVar name:identifier bound? default_value?; ParamSpec name:identifier default_value?;
TypeVarTuple name:identifier default_value?

excepthandler @; ExceptHandler type? name:identifier? body:stmt*

type_ignore; TypeIgnore lineno:int tag:string

comprehension target iter ifs* is_async:int

arguments posonlyargs:arg* args:arg* vararg:arg? kwonlyargs:arg* kw_defaults?* kwarg:arg? defaults*

arg @ arg:identifier annotation? type_comment:string?

keyword @ arg:identifier? value

alias @ name:identifier asname:identifier?

withitem context_expr optional_vars?

match_case pattern:pattern guard? body:stmt*
""".replace("{function}", _FUNCTION).format(
    attempt="body:stmt* handlers:excepthandler* orelse:stmt* finalbody:stmt*",
    clauses="generators:comprehension*",
    context="ctx:expr_context",
    generic="type_params:type_param*",
    loop="target iter body:stmt* orelse:stmt* type_comment:string?",
    managed="items:withitem* body:stmt* type_comment:string?",
)
_POSITION = "lineno", "col_offset", "end_lineno", "end_col_offset"
_ALIAS, _UNION = type(list[int]), type(int | None)


def is_list_field(node: Any, name: str) -> bool:
    return type(getattr(type(node), "_field_types", {}).get(name)) is _ALIAS


def _brief(value: Any, depth: int) -> str:
    if isinstance(value, (list, tuple)) and value:
        shown = [
            _brief(it, depth) if isinstance(it, AST) else repr(it) for it in (*value[:1], *value[1:][-1:])
        ]
        inside = (", ..., " if len(value) > 2 else ", ").join(shown)
        return f"[{inside}]" if isinstance(value, list) else f"({inside})"
    if not isinstance(value, AST):
        return repr(value)
    fields = (f"{name}={_brief(getattr(value, name), depth - 1)}" for name in value._fields)
    return f"{type(value).__name__}({', '.join(fields) if depth else '...'})"


def _deprecate(node: Any, complaint: str) -> None:
    import warnings

    warnings.warn(
        f"{type(node).__name__}.__init__ {complaint} in Python 3.15.", DeprecationWarning, stacklevel=3
    )


class AST:
    """The base of all nodes."""

    _fields: tuple[str, ...] = ()
    _attributes: tuple[str, ...] = ()
    __match_args__: tuple[str, ...] = ()

    def __init__(self, /, *args: Any, **kwargs: Any) -> None:
        kind = type(self)
        fields, given = kind._fields, len(args)
        if given > len(fields):
            most = f"{'at most ' * bool(fields)}{len(fields)} positional argument{'s' * (len(fields) != 1)}"
            raise TypeError(f"{kind.__name__} constructor takes {most}")
        for name, value in zip(fields, args):  # noqa: B905
            setattr(self, name, value)
        for name, value in kwargs.items():
            if name in fields:
                if given and name in fields[:given]:
                    raise TypeError(f"{kind.__name__} got multiple values for argument {name!r}")
            elif name not in kind._attributes:
                support = "Support for arbitrary keyword arguments is deprecated and will be removed"
                _deprecate(self, f"got an unexpected keyword argument {name!r}. {support}")
            setattr(self, name, value)
        if given == len(fields) or (types := getattr(kind, "_field_types", None)) is None:
            return
        for name in fields[given:]:
            if name in kwargs or type(expected := types.get(name)) is _UNION:
                continue
            if type(expected) is _ALIAS:
                setattr(self, name, [])
            elif expected is CLASSES["expr_context"]:
                setattr(self, name, CLASSES["Load"]._shared)
            else:
                _deprecate(
                    self, f"missing 1 required positional argument: {name!r}. This will become an error"
                )

    def __repr__(self) -> str:
        return _brief(self, 3)

    def __reduce__(self) -> Any:
        """The fields that are set go to the constructor as None, so that it finds none missing."""
        state = vars(self)
        given = next(
            (index for index, name in enumerate(self._fields) if name not in state), len(self._fields)
        )
        return type(self), (None,) * given, state

    def __replace__(self, /, **changes: Any) -> Self:
        method, known = f"{type(self).__name__}.__replace__", (*self._fields, *self._attributes)
        for name in changes.keys() - known:
            raise TypeError(f"{method} got an unexpected keyword argument {name!r}.")
        values = {name: value for name, value in vars(self).items() if name in known} | changes
        types = getattr(type(self), "_field_types", {})
        if missing := sorted(
            it for it in self._fields if it not in values and type(types.get(it)) is not _UNION
        ):
            count = f"{len(missing)} keyword argument{'s' * (len(missing) > 1)}"
            raise TypeError(f"{method} missing {count}: {', '.join(map(repr, missing))}.")
        return type(self)(**values)


CLASSES: dict[str, Any] = {"AST": AST}


def _define(row: str, base: Any) -> Any:
    """A class, whose `_field_types` are still words, since they may name classes that come later."""
    name, *words = row.split()
    members: dict[str, Any] = {"_attributes": ()} if base is AST else {}
    if "@" in words:
        words.remove("@")
        members["_attributes"] = _POSITION
        if name not in ("pattern", "type_param"):
            members.update(end_lineno=None, end_col_offset=None)
    types = {}
    for word in words:
        field, _, kind = word.partition(":")
        bare = field.rstrip("?*")
        types[bare] = kind or "expr" + field[len(bare) :]
        if word[-1] == "?":
            members[bare] = None
    described = ", ".join([f"{kind} {field}" for field, kind in types.items()])
    members.update(
        _fields=(*types,), __match_args__=(*types,), __doc__=f"{name}({described})" if types else name
    )
    if types or base is not AST:
        members["_field_types"] = members["__annotations__"] = types
    CLASSES[name] = made = type(name, (base,), members)
    if not types and base is not AST and not base._attributes:
        CLASSES[name]._shared = object.__new__(made)
    return made


def _define_all() -> None:
    for paragraph in _GRAMMAR.split("\n\n"):
        first, *rows = paragraph.split(";")
        base = _define(first, AST)
        if kinds := [_define(row, base).__doc__ for row in rows]:
            bar = f"\n{' ' * len(base.__name__)} | " if "(" in kinds[0] else " | "
            base.__doc__ = f"{base.__name__} = {bar.join(kinds)}"
    known = CLASSES | {"identifier": str, "string": str, "int": int, "constant": object}
    for made in CLASSES.values():
        for field, word in (types := vars(made).get("_field_types", {})).items():
            if word not in known:
                item = known[word.rstrip("?*")]
                known[word] = list[item] if word[-1] == "*" else item | None  # type: ignore[valid-type]
            types[field] = known[word]


_define_all()
