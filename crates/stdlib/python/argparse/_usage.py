"""The usage line."""

from _colours import RESET, width

from ._values import SUPPRESS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _spell(formatter: Any, action: Any, is_grouped: bool) -> Any:
    if not action.option_strings:
        text = formatter._format_args(action, formatter._get_default_metavar_for_positional(action))
        return formatter._paint(text[1:-1] if is_grouped and text[:1] + text[-1:] == "[]" else text, "32")
    name = action.format_usage() if action.nargs == 0 else action.option_strings[0]
    text = formatter._paint(name, "36" if len(action.option_strings[0]) > 2 else "32")
    if action.nargs != 0:
        values = formatter._format_args(action, formatter._get_default_metavar_for_optional(action))
        text = f"{text.removesuffix(RESET)} {formatter._paint(values, '33')}"
    return text if action.required or is_grouped else f"[{text}]"


def usage_parts(formatter: Any, actions: Any, groups: Any) -> tuple[list[str], list[str]]:
    """The pieces between which a line may break: those for options, and those for positional arguments.

    Arguments that exclude one another stay together, where their positional one is or else their first.
    """
    shown = [it for it in actions if it.help != SUPPRESS]
    group_of: dict[Any, Any] = {}
    for group in groups:
        members = [it for it in shown if it in group._group_actions]
        if options := [it for it in members if it.option_strings]:
            group_of |= dict.fromkeys(options + [it for it in members if it not in options][:1], group)
    parts: tuple[list[str], list[str]] = [], []
    for action in shown:
        group = group_of.get(action)
        members = [it for it in shown if group_of.get(it) is group] if group else [action]
        members.sort(key=lambda it: not it.option_strings)
        if action is not next((it for it in members if not it.option_strings), members[0]):
            continue
        texts = [_spell(formatter, it, bool(group)) for it in members]
        if group:
            opening, closing = "[]" if not group.required else "()" if len(members) > 1 else ("", "")
            texts = [f"{it} |" for it in texts[:-1]] + [texts[-1] + closing]
            texts[0] = opening + texts[0]
        parts[not action.option_strings].extend(filter(width, texts))
    return parts


def _lines(parts: list[str], room: int) -> list[str]:
    lines: list[str] = []
    for part in parts:
        if lines and width(lines[-1]) + 1 + width(part) <= room:
            lines[-1] += " " + part
        else:
            lines.append(part)
    return lines


def fold(margin: int, prog: str, options: list[str], positionals: list[str], limit: int) -> str:
    """Breaks the usage, which starts at the column `margin`, into lines of at most `limit` if it can."""
    whole = " ".join(filter(width, [prog, *options, *positionals]))
    if margin + width(whole) <= limit or not options + positionals:
        return whole
    is_beside = margin + width(prog) <= 0.75 * limit
    indent = margin + (width(prog) + 1) * is_beside
    lines = _lines(options, limit - indent) + _lines(positionals, limit - indent)
    if not is_beside and len(together := _lines(options + positionals, limit - indent)) == 1:
        lines = together
    if is_beside and indent + width(lines[0]) <= limit:
        prog += " " + lines.pop(0)
    return ("\n" + " " * indent).join([prog, *lines])
