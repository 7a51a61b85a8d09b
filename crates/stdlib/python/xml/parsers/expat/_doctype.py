"""The part of the parser that reads a document's type."""

import re

from . import model
from ._base import NAME, NAME_PART, QUOTED, Input, S

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_EXTERNAL = rf"(?:SYSTEM|PUBLIC{S}++(?P<public>{QUOTED}))(?:{S}++(?P<system>{QUOTED}))?"
DOCTYPE = re.compile(rf"<!DOCTYPE{S}++(?P<name>{NAME})(?:{S}++(?P<external>{_EXTERNAL}))?{S}*+(?P<end>[\[>])")
# Anything that can stand between declarations, and then a whole declaration.
DECLARATION = re.compile(rf"""{S}++|%({NAME});|(\]{S}*+>)|<!([A-Z]++){S}(?:[^"'<>]|{QUOTED})*+>""")
_ENTITY = re.compile(
    rf"<!ENTITY{S}++(?P<sign>%{S}++)?(?P<name>{NAME}){S}++"
    rf"(?:(?P<value>{QUOTED})|{_EXTERNAL}(?:{S}++NDATA{S}++(?P<notation>{NAME}))?){S}*+>"
)
_NOTATION = re.compile(rf"<!NOTATION{S}++(?P<name>{NAME}){S}++{_EXTERNAL}{S}*+>")
_HEAD = re.compile(rf"<![A-Z]+{S}++({NAME})(.*?){S}*+>\Z", re.DOTALL)
_CHOICES = rf"\({S}*+{NAME_PART}++(?:{S}*+\|{S}*+{NAME_PART}++)*+{S}*+\)"
_ATTRIBUTE = re.compile(
    rf"{S}++({NAME}){S}++(CDATA|IDREFS?|ID|ENTITY|ENTITIES|NMTOKENS?|(?:NOTATION{S}++)?{_CHOICES})"
    rf"{S}++(?:#(REQUIRED|IMPLIED)|(#FIXED{S}++)?({QUOTED}))"
)
_MIXED = re.compile(rf"\({S}*+#PCDATA(?:{S}*+\)\*?|(?:{S}*+\|{S}*+{NAME})++{S}*+\)\*)")
_IN_VALUE = re.compile(rf"&(#[0-9]++|#x[0-9a-fA-F]++);|&{NAME};|%({NAME});|[&%]")
_QUANTITIES = {
    "": model.XML_CQUANT_NONE,
    "?": model.XML_CQUANT_OPT,
    "*": model.XML_CQUANT_REP,
    "+": model.XML_CQUANT_PLUS,
}


def _content_model(text: str) -> Any:
    """Nested tuples of a type, a quantity, a name and children. None if it is malformed."""
    if text in ("EMPTY", "ANY"):
        return model.XML_CTYPE_EMPTY if text == "EMPTY" else model.XML_CTYPE_ANY, 0, None, ()
    if _MIXED.fullmatch(text):
        names = tuple((model.XML_CTYPE_NAME, 0, it, ()) for it in re.findall(NAME, text)[1:])
        return model.XML_CTYPE_MIXED, _QUANTITIES[text.partition(")")[2]], None, names
    # Each open group is its items with the separators between them.
    groups: list[list[Any]] = [[]]
    for name, closing, quantity, mark in re.findall(rf"(?:({NAME})|(\)))([?*+]?)|(\S)", text):
        wants_item = len(groups[-1]) % 2 == 0
        if wants_item and mark == "(":
            groups.append([])
        elif wants_item and name:
            groups[-1].append((model.XML_CTYPE_NAME, _QUANTITIES[quantity], name, ()))
        elif not wants_item and mark in ("|", ",") and groups[-1][1:2] in ([], [mark]):
            groups[-1].append(mark)
        elif not wants_item and closing and len(groups) > 1:
            items = groups.pop()
            kind = model.XML_CTYPE_CHOICE if "|" in items[1:2] else model.XML_CTYPE_SEQ
            groups[-1].append((kind, _QUANTITIES[quantity], None, tuple(items[::2])))
        else:
            return None
    return groups[0][0] if text[:1] == "(" and len(groups) == len(groups[0]) == 1 else None


class DoctypeReader(Input):
    """`_stage` is "subset" inside the brackets, and "dtd" throughout an external subset."""

    def _identifiers(self: Any, found: Any, needs_system: bool) -> tuple[Any, Any]:
        system, public = (it and it[1:-1] for it in found.group("system", "public"))
        if system is None and (needs_system or public is None):
            raise self._fault("SYNTAX")
        if public and not re.fullmatch(r"[-a-zA-Z0-9 \n'()+,./:=?;!*#@$_%]*", public):
            raise self._fault("PUBLICID")
        return system, public and " ".join(public.split())

    def _begin_doctype(self: Any, found: Any) -> None:
        self._external = self._identifiers(found, True) if found["external"] else (None, None)
        self._stage = "subset"
        if found["external"] and not self._reads_external():
            self._note_partial()
        self._declared.is_partial |= bool(found["external"])
        self._tell(
            self.StartDoctypeDeclHandler, found[0], found["name"], *self._external, int(found["end"] == "[")
        )
        if found["end"] == ">":
            self._end_doctype("")

    def _reads_external(self: Any) -> bool:
        return bool(self._reads_parameters > self._declared.is_standalone and self.ExternalEntityRefHandler)

    def _note_partial(self: Any) -> None:
        self._declared.is_partial = True
        if (
            self.NotStandaloneHandler
            and not self._declared.is_standalone
            and not self._tell(self.NotStandaloneHandler, "")
        ):
            raise self._fault("NOT_STANDALONE")

    def _fetch(self: Any, context: str | None, system: Any, public: Any) -> None:
        if not self._tell(self.ExternalEntityRefHandler, "", context, self._base, system, public):
            raise self._fault("EXTERNAL_ENTITY_HANDLING")

    def _read_external_subset(self: Any) -> None:
        wanted, self._uses_foreign = self._external[0] is not None or self._uses_foreign, False
        if wanted and self._reads_external():
            self._declared.is_partial = True
            self._fetch(None, *self._external)

    def _end_doctype(self: Any, source: str) -> None:
        self._read_external_subset()
        self._stage = "typed"
        self._tell(self.EndDoctypeDeclHandler, source)

    def _parameter(self: Any, name: str, source: str) -> None:
        entity = self._declared.entities.get(f"%{name}")
        self._declared.is_partial = True
        if entity and entity[0] is not None and self._reads_parameters:
            self._expand(f"%{name}", lambda text: self._scan(text, 0, True))
        elif entity and entity[0] is None and self._reads_external():
            self._expand(f"%{name}", lambda _: self._fetch(None, *entity[1:3]))
        else:
            # What was not read might have declared the same names first.
            self._declared.ignores_rest = not self._declared.is_standalone
            self._note_partial()
            self._tell(
                self.SkippedEntityHandler if self._reads_parameters and not entity else None, source, name, 1
            )

    def _declare(self: Any, found: Any) -> None:
        """Acts on a match of `DECLARATION`."""
        source, kind = found[0], found[3]
        if found[1]:
            self._parameter(found[1], source)
        elif found[2] and self._stage == "subset" and not self._declared.expanding:
            self._end_doctype(source)
        elif kind in ("ENTITY", "NOTATION", "ELEMENT", "ATTLIST"):
            pattern = {"ENTITY": _ENTITY, "NOTATION": _NOTATION}.get(kind, _HEAD)
            if not (parts := pattern.match(source)):
                raise self._fault("SYNTAX")
            getattr(self, f"_declare_{kind.lower()}")(parts)
        elif kind or found[2]:
            raise self._fault("SYNTAX")
        else:
            self._tell(None, source)

    def _entity_value(self: Any, text: str) -> Any:
        def meaning(found: Any) -> Any:
            if len(found[0]) == 1:
                raise self._fault("INVALID_TOKEN")
            if not found[2]:
                return self._character(found[1], 0) if found[1] else found[0]
            if self._stage != "dtd":
                raise self._fault("PARAM_ENTITY_REF")
            return self._expand(f"%{found[2]}", str) if f"%{found[2]}" in self._declared.entities else ""

        return _IN_VALUE.sub(meaning, text)

    def _declare_entity(self: Any, found: Any) -> None:
        name, notation, is_parameter = found["name"], found["notation"], int(bool(found["sign"]))
        value = found["value"] and self._entity_value(found["value"][1:-1])
        system, public = (None, None) if found["value"] else self._identifiers(found, True)
        if notation and is_parameter:
            raise self._fault("SYNTAX")
        if (key := "%" * is_parameter + name) in self._declared.entities or self._declared.ignores_rest:
            return
        self._declared.entities[key] = value, system, public, notation
        if notation and self.UnparsedEntityDeclHandler:
            self._tell(self.UnparsedEntityDeclHandler, "", name, self._base, system, public, notation)
        else:
            self._tell(
                self.EntityDeclHandler,
                found[0],
                name,
                is_parameter,
                value,
                self._base,
                system,
                public,
                notation,
            )

    def _declare_notation(self: Any, found: Any) -> None:
        self._tell(
            self.NotationDeclHandler, found[0], found["name"], self._base, *self._identifiers(found, False)
        )

    def _declare_element(self: Any, found: Any) -> None:
        if not (content := found[2][:1].isspace() and _content_model(found[2].strip())):
            raise self._fault("SYNTAX")
        self._tell(self.ElementDeclHandler, found[0], found[1], content)

    def _declare_attlist(self: Any, found: Any) -> None:
        at, rules = 0, found[2]
        while at < len(rules):
            if not (rule := _ATTRIBUTE.match(rules, at)):
                raise self._fault("SYNTAX")
            at, (name, kind, presence, fixed, default) = rule.end(), rule.groups()
            if self._declared.ignores_rest:
                continue
            default = default and self._attribute_value(default[1:-1])
            default = (
                default if kind == "CDATA" or not default else " ".join(filter(None, default.split(" ")))
            )
            self._declared.attributes.setdefault(found[1], {}).setdefault(name, (kind == "CDATA", default))
            is_required = int(presence == "REQUIRED" or bool(fixed))
            self._tell(
                self.AttlistDeclHandler, "", found[1], name, "".join(kind.split()), default, is_required
            )
        if not self.AttlistDeclHandler:
            self._tell(None, found[0])
