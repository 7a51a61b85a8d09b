"""The classes of the nodes."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

__name__ = "ast"

# Each paragraph is a base class and then its subclasses. `@` gives positions, `*` marks a field that is a
# list, and `?` one that may be None.
_GRAMMAR = """
mod; Module body* type_ignores*; Interactive body*; Expression body; FunctionType argtypes* returns

stmt @; FunctionDef name args body* decorator_list* returns? type_comment? type_params*;
AsyncFunctionDef name args body* decorator_list* returns? type_comment? type_params*;
ClassDef name bases* keywords* body* decorator_list* type_params*; Return value?; Delete targets*;
Assign targets* value type_comment?; TypeAlias name type_params* value; AugAssign target op value;
AnnAssign target annotation value? simple; For target iter body* orelse* type_comment?;
AsyncFor target iter body* orelse* type_comment?; While test body* orelse*; If test body* orelse*;
With items* body* type_comment?; AsyncWith items* body* type_comment?; Match subject cases*;
Raise exc? cause?; Try body* handlers* orelse* finalbody*; TryStar body* handlers* orelse* finalbody*;
Assert test msg?; Import names*; ImportFrom module? names* level?; Global names*; Nonlocal names*;
Expr value; Pass; Break; Continue

expr @; BoolOp op values*; NamedExpr target value; BinOp left op right; UnaryOp op operand;
Lambda args body; IfExp test body orelse; Dict keys* values*; Set elts*; ListComp elt generators*;
SetComp elt generators*; DictComp key value generators*; GeneratorExp elt generators*; Await value;
Yield value?; YieldFrom value; Compare left ops* comparators*; Call func args* keywords*;
FormattedValue value conversion format_spec?; Interpolation value str conversion format_spec?;
JoinedStr values*; TemplateStr values*; Constant value kind?; Attribute value attr ctx;
Subscript value slice ctx; Starred value ctx; Name id ctx; List elts* ctx; Tuple elts* ctx;
Slice lower? upper? step?

expr_context; Load; Store; Del

boolop; And; Or

operator; Add; Sub; Mult; MatMult; Div; Mod; Pow; LShift; RShift; BitOr; BitXor; BitAnd; FloorDiv

unaryop; Invert; Not; UAdd; USub

cmpop; Eq; NotEq; Lt; LtE; Gt; GtE; Is; IsNot; In; NotIn

pattern @; MatchValue value; MatchSingleton value; MatchSequence patterns*;
MatchMapping keys* patterns* rest?; MatchClass cls patterns* kwd_attrs* kwd_patterns*; MatchStar name?;
MatchAs pattern? name?; MatchOr patterns*

type_param @; TypeVar name bound? default_value?; ParamSpec name default_value?;
TypeVarTuple name default_value?

excepthandler @; ExceptHandler type? name? body*

type_ignore; TypeIgnore lineno tag

comprehension target iter ifs* is_async

arguments posonlyargs* args* vararg? kwonlyargs* kw_defaults* kwarg? defaults*

arg @ arg annotation? type_comment?

keyword @ arg? value

alias @ name asname?

withitem context_expr optional_vars?

match_case pattern guard? body*
"""
_POSITION = "lineno", "col_offset", "end_lineno", "end_col_offset"


def _brief(value: Any, depth: int) -> str:
    if isinstance(value, list):
        shown = [_brief(item, depth) for item in value[:1] + value[1:][-1:]]
        return f"[{(', ..., ' if len(value) > 2 else ', ').join(shown)}]"
    if not isinstance(value, AST):
        return repr(value)
    fields = (
        [f"{name}={_brief(getattr(value, name), depth - 1)}" for name in value._fields] if depth else ["..."]
    )
    return f"{type(value).__name__}({', '.join(fields)})"


class AST:
    """The base of all nodes."""

    _fields: tuple[str, ...] = ()
    _attributes: tuple[str, ...] = ()
    _lists: tuple[str, ...] = ()
    __match_args__: tuple[str, ...] = ()

    def __init__(self, /, *args: Any, **kwargs: Any) -> None:
        kind, fields = type(self).__name__, self._fields
        if len(args) > len(fields):
            most = f"{'at most ' * bool(fields)}{len(fields)} positional argument{'s' * (len(fields) != 1)}"
            raise TypeError(f"{kind} constructor takes {most}")
        for name, value in zip(fields, args, strict=False):
            if name in kwargs:
                raise TypeError(f"{kind} got multiple values for argument {name!r}")
            setattr(self, name, value)
        for name in self._lists:
            if name not in fields[: len(args)]:
                setattr(self, name, [])
        if "ctx" in fields[len(args) :]:
            self.ctx = CLASSES["Load"]._shared
        for name, value in kwargs.items():
            setattr(self, name, value)

    def __repr__(self) -> str:
        return _brief(self, 3)

    def __replace__(self, /, **changes: Any) -> Self:
        known = self._fields + self._attributes
        for name in changes.keys() - known:
            raise TypeError(f"{type(self).__name__}.__replace__ got an unexpected keyword argument {name!r}.")
        return type(self)(**{name: value for name, value in vars(self).items() if name in known} | changes)


CLASSES: dict[str, Any] = {"AST": AST}


def _define(row: str, base: type) -> type:
    name, *words = row.split()
    members: dict[str, Any] = {word[:-1]: None for word in words if word.endswith("?")}
    if "@" in words:
        words.remove("@")
        members.update(_attributes=_POSITION, end_lineno=None, end_col_offset=None)
    fields = tuple([word.rstrip("*?") for word in words])
    members.update(
        _fields=fields, __match_args__=fields, _lists=tuple([w[:-1] for w in words if w[-1] == "*"])
    )
    CLASSES[name] = made = type(name, (base,), members)
    if not fields and not base._attributes:  # type: ignore[attr-defined]
        CLASSES[name]._shared = object.__new__(made)
    return made


for _paragraph in _GRAMMAR.split("\n\n"):
    _first, *_rows = _paragraph.split(";")
    _base = _define(_first, AST)
    for _row in _rows:
        _define(_row, _base)
