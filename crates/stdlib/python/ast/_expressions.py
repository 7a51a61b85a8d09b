"""Expressions and patterns back to source."""

from keyword import iskeyword

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

# How tightly each kind of expression binds.
NAMED, TUPLE, YIELD, TEST, OR, AND, NOT, COMPARISON, BIT_OR, BIT_XOR, BIT_AND, SHIFT, SUM, TERM = range(14)
FACTOR, POWER, AWAIT, ATOM = range(14, 18)

OPERATORS = {
    "Add": ("+", SUM), "Sub": ("-", SUM), "Mult": ("*", TERM), "MatMult": ("@", TERM), "Div": ("/", TERM),
    "Mod": ("%", TERM), "FloorDiv": ("//", TERM), "Pow": ("**", POWER), "LShift": ("<<", SHIFT),
    "RShift": (">>", SHIFT), "BitOr": ("|", BIT_OR), "BitXor": ("^", BIT_XOR), "BitAnd": ("&", BIT_AND),
    "And": ("and", AND), "Or": ("or", OR), "Not": ("not ", NOT), "Invert": ("~", FACTOR),
    "UAdd": ("+", FACTOR), "USub": ("-", FACTOR),
}  # fmt: skip
_COMPARISONS = {
    "Eq": "==", "NotEq": "!=", "Lt": "<", "LtE": "<=", "Gt": ">", "GtE": ">=", "Is": "is", "IsNot": "is not",
    "In": "in", "NotIn": "not in",
}  # fmt: skip
_BRACKETS = {"ListComp": "[]", "SetComp": "{}", "DictComp": "{}", "GeneratorExp": "()"}
_INFINITY = "1e309"


def kind_of(node: Any) -> str:
    return type(node).__name__


def spell(node: Any, least: int = TEST) -> str:
    """The source of `node`, in parentheses if it binds less tightly than `least`."""
    text, level = _spell(node)
    return f"({text})" if level < least else text


def after(prefix: str, node: Any, least: int = TEST) -> str:
    """An optional part."""
    return "" if node is None else prefix + (node if isinstance(node, str) else spell(node, least))


def commas(nodes: Iterable[Any], least: int = TEST) -> str:
    return ", ".join([spell(node, least) for node in nodes])


def escaped(text: str, kept: str = "") -> str:
    """The inside of a string literal, but for its quotes."""
    return "".join([c if c.isprintable() and c != "\\" or c in kept else repr(c)[1:-1] for c in text])


def _constant(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_constant, value))}{',' * (len(value) == 1)})"
    if isinstance(value, (float, complex)):
        return repr(value).replace("inf", _INFINITY).replace("nan", f"({_INFINITY}-{_INFINITY})")
    return "..." if value is ... else repr(value)


def _string_part(node: Any, quote: str) -> str:
    if kind_of(node) == "Constant":
        return escaped(node.value).replace("{", "{{").replace("}", "}}").replace(quote or "\n", "\\" + quote)
    if kind_of(node) == "JoinedStr":
        return "".join([_string_part(part, quote) for part in node.values])
    if kind_of(node) not in ("FormattedValue", "Interpolation"):
        return f"{{({spell(node)})}}"
    value = getattr(node, "str", None) or spell(node.value, OR)
    conversion = "" if node.conversion == -1 else f"!{node.conversion:c}"
    layout = "" if node.format_spec is None else ":" + _string_part(node.format_spec, quote)
    return "{" + " " * value.startswith("{") + value + conversion + layout + "}"


def _string(node: Any) -> str:
    parts = [(kind_of(part) == "Constant", _string_part(part, "")) for part in node.values]
    whole, literal = (
        "".join([text for _, text in parts]),
        "".join([text for is_text, text in parts if is_text]),
    )
    quotes = [
        q for q in ("'", '"', '"""', "'''") if q not in literal and not (literal and whole.endswith(q[0]))
    ]
    if quotes:
        quote = next((quote for quote in quotes if quote not in whole), quotes[0])
        return quote + whole + quote
    return "'" + "".join([_string_part(part, "'") for part in node.values]) + "'"


def _parameters(node: Any) -> str:
    positional = node.posonlyargs + node.args
    defaults = [None] * (len(positional) - len(node.defaults)) + node.defaults
    parts = [spell(param) + after("=", default) for param, default in zip(positional, defaults, strict=False)]
    if node.posonlyargs:
        parts.insert(len(node.posonlyargs), "/")
    if node.vararg or node.kwonlyargs:
        parts.append("*" + after("", node.vararg))
    parts += [
        spell(param) + after("=", default)
        for param, default in zip(node.kwonlyargs, node.kw_defaults, strict=False)
    ]
    return ", ".join(parts + [after("**", node.kwarg)] * bool(node.kwarg))


def _spell(node: Any) -> tuple[str, int]:
    match kind := kind_of(node):
        case "NamedExpr":
            return f"{spell(node.target, ATOM)} := {spell(node.value, ATOM)}", NAMED
        case "Tuple":
            return (commas(node.elts) + "," * (len(node.elts) == 1), TUPLE) if node.elts else ("()", ATOM)
        case "Yield" | "YieldFrom":
            return "yield" + after(" from " if kind == "YieldFrom" else " ", node.value, ATOM), YIELD
        case "Await":
            return "await " + spell(node.value, ATOM), AWAIT
        case "Lambda":
            return f"{('lambda ' + spell(node.args)).rstrip()}: {spell(node.body)}", TEST
        case "IfExp":
            return f"{spell(node.body, OR)} if {spell(node.test, OR)} else {spell(node.orelse)}", TEST
        case "BoolOp":
            word, level = OPERATORS[kind_of(node.op)]
            # Each operand is held to a stricter level than the one before, as CPython's output has it.
            return f" {word} ".join(
                [spell(v, min(n, ATOM)) for n, v in enumerate(node.values, level + 1)]
            ), level
        case "UnaryOp":
            sign, level = OPERATORS[kind_of(node.op)]
            return sign + spell(node.operand, level), level
        case "BinOp":
            sign, level = OPERATORS[kind_of(node.op)]
            left, right = spell(node.left, level + (sign == "**")), spell(node.right, level + (sign != "**"))
            return f"{left} {sign} {right}", level
        case "Compare":
            pairs = zip(node.ops, node.comparators, strict=False)
            rest = [f" {_COMPARISONS[kind_of(op)]} {spell(operand, BIT_OR)}" for op, operand in pairs]
            return spell(node.left, BIT_OR) + "".join(rest), COMPARISON
        case "Constant":
            text = (node.kind or "") + _constant(node.value)
            return text, FACTOR if text.startswith("-") else ATOM
        case "MatchAs" if node.pattern is not None:
            return f"{spell(node.pattern, BIT_OR)} as {node.name}", TEST
        case "MatchOr":
            return " | ".join([spell(pattern, BIT_XOR) for pattern in node.patterns]), BIT_OR
    return _atom(node, kind), ATOM


def variable(name: Any) -> str:
    """A tree may have names that source cannot. These are put between NULs, for the caller to deal with."""
    is_plain = str(name).isidentifier() and (name.istitle() or not iskeyword(name))
    return str(name) if is_plain else f"\0{name}\0"


def _atom(node: Any, kind: str) -> str:
    match kind:
        case "Name":
            return variable(node.id)
        case "Attribute":
            is_whole_number = kind_of(node.value) == "Constant" and isinstance(node.value.value, int)
            return f"{spell(node.value, ATOM)}{' ' * is_whole_number}.{node.attr}"
        case "Subscript":
            key = spell(node.slice, TUPLE if kind_of(node.slice) == "Tuple" else TEST)
            return f"{spell(node.value, ATOM)}[{key}]"
        case "Slice":
            return f"{after('', node.lower)}:{after('', node.upper)}{after(':', node.step)}"
        case "Call":
            return f"{spell(node.func, ATOM)}({commas(node.args + node.keywords)})"
        case "Starred":
            return "*" + spell(node.value, BIT_OR)
        case "List":
            return f"[{commas(node.elts)}]"
        case "Set":
            return "{" + (commas(node.elts) or "*()") + "}"
        case "Dict" | "MatchMapping":
            pairs = zip(node.keys, node.values if kind == "Dict" else node.patterns, strict=False)
            entries = ["**" + spell(v, BIT_OR) if k is None else f"{spell(k)}: {spell(v)}" for k, v in pairs]
            return (
                "{"
                + ", ".join(entries + [f"**{rest}" for rest in [getattr(node, "rest", None)] if rest])
                + "}"
            )
        case _ if kind in _BRACKETS:
            element = f"{spell(node.key)}: {spell(node.value)}" if kind == "DictComp" else spell(node.elt)
            return (element + "".join(map(spell, node.generators))).join(_BRACKETS[kind])
        case "comprehension":
            loop = (
                f"{' async' * bool(node.is_async)} for {spell(node.target, TUPLE)} in {spell(node.iter, OR)}"
            )
            return loop + "".join([after(" if ", test, OR) for test in node.ifs])
        case "JoinedStr" | "TemplateStr":
            return "ft"[kind == "TemplateStr"] + _string(node)
        case "FormattedValue" | "Interpolation":
            return _string_part(node, "")
        case "arguments":
            return _parameters(node)
        case "arg":
            return variable(node.arg) + after(": ", node.annotation)
        case "keyword":
            return after("**" if node.arg is None else f"{node.arg}=", node.value)
        case "alias":
            return f"{node.name} as {variable(node.asname)}" if node.asname else str(node.name)
        case "withitem":
            return spell(node.context_expr) + after(" as ", node.optional_vars)
        case "TypeVar" | "TypeVarTuple" | "ParamSpec":
            stars = "*" * ["TypeVar", "TypeVarTuple", "ParamSpec"].index(kind)
            bound = after(": ", getattr(node, "bound", None))
            return f"{stars}{node.name}{bound}{after(' = ', node.default_value)}"
        case "MatchValue":
            return spell(node.value)
        case "MatchSingleton":
            return repr(node.value)
        case "MatchSequence":
            return f"[{commas(node.patterns)}]"
        case "MatchStar" | "MatchAs":
            return "*" * (kind == "MatchStar") + str(node.name or "_")
        case "MatchClass":
            named = [
                f"{name}={spell(pattern)}"
                for name, pattern in zip(node.kwd_attrs, node.kwd_patterns, strict=False)
            ]
            return f"{spell(node.cls, ATOM)}({', '.join([*map(spell, node.patterns), *named])})"
        case _ if not hasattr(node, "_fields"):
            raise TypeError(f"expected some sort of expr, but got {node!r}")
    return ""
