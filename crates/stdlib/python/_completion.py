"""Completing keys at the prompt, and the attributes of what is more than a dotted name.

No function is called.
"""

import ast
import builtins
import re
import warnings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LONGEST = 500
_EMPTY: dict[type, Any] = {ast.JoinedStr: "", ast.Tuple: (), ast.List: [], ast.ListComp: []}
_EMPTY |= {ast.Set: set(), ast.SetComp: set(), ast.Dict: {}, ast.DictComp: {}}


def _value(node: Any, namespace: dict[str, Any]) -> Any:
    """What an expression gives, or for a display just something of its type."""
    match node:
        case ast.Name(id=name):
            return namespace[name] if name in namespace else getattr(builtins, name)
        case ast.Attribute():
            return getattr(_value(node.value, namespace), node.attr)
        case ast.Subscript():
            owner, key = _value(node.value, namespace), _value(node.slice, namespace)
            if isinstance(owner, dict) and dict.__contains__(owner, key):
                return dict.get(owner, key)
            return owner[key] if type(owner) in (list, tuple, str, bytes) else _value(None, namespace)
    try:
        return ast.literal_eval(node)
    except ValueError:
        return _EMPTY[type(node)]


def _last_operand(text: str, namespace: dict[str, Any]) -> Any:
    """The value of the longest operand that the text ends with."""
    for start in range(max(len(text) - _LONGEST, 0), len(text)):
        try:
            node: Any = ast.parse(text[start:] + "._", mode="eval").body
        except SyntaxError, ValueError:
            continue
        if isinstance(node, ast.Attribute):
            return _value(node.value, namespace)
    raise LookupError


def complete(line: str, namespace: dict[str, Any]) -> list[str]:
    """The end of the line that is to be replaced, and then what may replace it.

    Empty if this is for other code.
    """
    key = re.fullmatch(r"""(.*[\w\])])\[\s*((['"])[^'"]*|)""", line, re.DOTALL)
    attribute = re.fullmatch(r"""(.*(?:[\])}'"]|\d\.\d+)(?:\.\w+)*)\.(\w*)""", line, re.DOTALL)
    with warnings.catch_warnings(action="ignore"):
        if key and isinstance(owner := _last_operand(key[1], namespace), dict):
            keys = [repr(it) for it in dict.keys(owner) if type(it) in (str, int, bytes)]
            if key[3] == '"':
                keys = [f'"{it[1:-1]}"' if it[0] == "'" and '"' not in it else it for it in keys]
            return [key[2], *sorted(it + "]" for it in keys if it.startswith(key[2]))]
        if attribute:
            stem, names = attribute[2], dir(_last_operand(attribute[1], namespace))
            return [stem, *(it for it in names if it.startswith(stem) and (stem or it[0] != "_"))]
    return []
