"""Splitting HTML into tags and text, as forgivingly as a browser does.

Packages extend this parser through its undocumented parts, so the patterns and the `parse_` methods have
the names that they look for. Each of those methods takes the place where a construct starts, and returns the
place after it, or -1 if it is not complete yet.
"""

import re
from html import unescape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["HTMLParser"]

_SPACE = r"\t\n\r\f "
_NAME = rf"[a-zA-Z][^{_SPACE}/>]*"
_KEY = rf"""(?<=['"{_SPACE}/])[^{_SPACE}/>][^{_SPACE}/=>]*"""
_VALUE = rf"""[{_SPACE}]*=[{_SPACE}]*('[^']*'|"[^"]*"|(?!['"])[^>{_SPACE}]*)"""
_GAP = rf"(?:[{_SPACE}]|/(?!>))*"

starttagopen, endtagopen, piclose = re.compile("<[a-zA-Z]"), re.compile("</[a-zA-Z]"), re.compile(">")
tagfind_tolerant, attrfind_tolerant = re.compile(f"({_NAME}){_GAP}"), re.compile(f"({_KEY})({_VALUE})?{_GAP}")
locatetagend = re.compile(f"{_NAME}[{_SPACE}/]*(?:{_KEY}(?:{_VALUE})?[{_SPACE}/]*)*>?")
endendtag, commentclose = piclose, re.compile("--!?>")
entityref, incomplete = re.compile("&([a-zA-Z][-.a-zA-Z0-9]*)[^a-zA-Z0-9]"), re.compile("&[a-zA-Z#]")
charref = re.compile("&#([0-9]+|[xX][0-9a-fA-F]+)[^0-9a-fA-F]")
_UNFINISHED_NUMBER = re.compile("&#(?:[0-9]|[xX][0-9a-fA-F])")
_MARKUP, _MARKUP_OR_REFERENCE = re.compile("<"), re.compile("[&<]")
_LONGEST_REFERENCE = 34


def _unescape_value(value: str) -> str:
    """In an attribute, a name counts only if it is whole and has no "=" after it, which spares URLs."""
    if "&" not in value:
        return value
    from html.entities import html5

    def replace(found: re.Match[str]) -> str:
        return unescape(found[0]) if found[0][1] == "#" or found[0][1:] in html5 else found[0]

    return re.sub("&(?:#[0-9]+|#[xX][0-9a-fA-F]+|[a-zA-Z][a-zA-Z0-9]*)[;=]?", replace, value)


class HTMLParser:
    """Calls a `handle_` method for each piece of the text that it is fed. A subclass overrides those."""

    CDATA_CONTENT_ELEMENTS: Any = ("script", "style", "xmp", "iframe", "noembed", "noframes")
    RCDATA_CONTENT_ELEMENTS: Any = ("textarea", "title")

    def __init__(self, *, convert_charrefs: bool = True, scripting: bool = False) -> None:
        self.convert_charrefs, self.scripting = convert_charrefs, scripting
        self.reset()

    def reset(self) -> None:
        """Forgets all that has been fed."""
        self.rawdata, self.lasttag, self.lineno, self.offset = "", "???", 1, 0
        self.__starttag_text: str | None = None
        self.__waiting: list[str] = []
        self.__wanted = 0
        self.clear_cdata_mode()

    def feed(self, data: str) -> None:
        """Handles as much as is complete, and keeps the rest."""
        self.__waiting.append("" + data)
        self.__wanted -= len(data)
        if self.__wanted <= 0:
            self.goahead(False)

    def close(self) -> None:
        """Handles what was kept, as the end of the document."""
        self.goahead(True)

    def getpos(self) -> tuple[int, int]:
        """The line and column at which the current piece starts."""
        return self.lineno, self.offset

    def get_starttag_text(self) -> str | None:
        """The latest start tag, as it was written."""
        return self.__starttag_text

    def set_cdata_mode(self, elem: str, *, escapable: bool = False) -> None:
        """Takes everything up to the element's end tag as text."""
        self.cdata_elem: str | None = elem.lower()
        self.__has_references = escapable
        ending = r"(?!)" if elem.lower() == "plaintext" else f"</{re.escape(elem)}(?=[{_SPACE}/>])"
        self.interesting = re.compile(
            "&|" * (escapable and not self.convert_charrefs) + ending, re.IGNORECASE | re.ASCII
        )

    def clear_cdata_mode(self) -> None:
        """Looks for tags again."""
        self.cdata_elem, self.__has_references, self.interesting = None, True, _MARKUP_OR_REFERENCE

    def updatepos(self, i: int, j: int) -> int:
        """Moves the line and column over some text."""
        if lines := self.rawdata.count("\n", i, j):
            self.lineno, self.offset = self.lineno + lines, j - self.rawdata.rindex("\n", i, j) - 1
        else:
            self.offset += max(j - i, 0)
        return j

    def goahead(self, end: bool) -> None:
        """Handles the buffer, all of it if this is the end."""
        text = self.rawdata = self.rawdata + "".join(self.__waiting)
        self.__waiting, at = [], 0
        while at < len(text):
            if (stop := self.__end_of_text(at, end)) < 0:
                break
            if stop > at:
                piece = text[at:stop]
                self.handle_data(
                    unescape(piece) if self.convert_charrefs and self.__has_references else piece
                )
            elif text[at] == "&":
                stop = self.__reference(at, end)
            elif (stop := self.__markup(at, end)) < 0 and end:
                stop = self.__cut_short(at)
            if stop < 0:
                break
            at = self.updatepos(at, stop)
        self.rawdata = text[at:]
        # Waiting for a stuck buffer to double keeps one long construct from being scanned over and over.
        self.__wanted = 0 if at else len(text)

    def __end_of_text(self, at: int, end: bool) -> int:
        text, is_converting = self.rawdata, self.convert_charrefs and not self.cdata_elem
        if found := (_MARKUP if is_converting else self.interesting).search(text, at):
            return found.start()
        if end:
            return len(text)
        if is_converting and (last := text.rfind("&", max(at, len(text) - _LONGEST_REFERENCE))) >= 0:
            return len(text) if re.search(f"[{_SPACE};]", text[last:]) else -1
        return -1 if self.cdata_elem and self.cdata_elem != "plaintext" else len(text)

    def __markup(self, at: int, end: bool) -> int:
        text = self.rawdata
        if starttagopen.match(text, at):
            return self.parse_starttag(at)
        if text.startswith("<!--", at):
            return self.parse_comment(at)
        match text[at + 1 : at + 2]:
            case "/":
                return self.parse_endtag(at)
            case "?":
                return self.parse_pi(at)
            case "!":
                return self.parse_html_declaration(at)
            case "" if not end:
                return -1
        self.handle_data("<")
        return at + 1

    def __cut_short(self, at: int) -> int:
        """Handles markup that the document ends in. An unfinished tag is dropped."""
        rest = self.rawdata[at:]
        if rest == "</":
            self.handle_data(rest)
        elif rest.startswith("<!--"):
            self.handle_comment(re.sub(r"(?:--!|--?)\Z", "", rest[4:]))
        elif rest.startswith("<![CDATA["):
            self.unknown_decl(rest[3:])
        elif rest[:9].lower() == "<!doctype":
            self.handle_decl(rest[2:])
        elif rest.startswith("<?"):
            self.handle_pi(rest[2:])
        elif not (starttagopen.match(rest) or endtagopen.match(rest)):
            self.handle_comment(rest[2:])
        return len(self.rawdata)

    def __reference(self, at: int, end: bool) -> int:
        text = self.rawdata
        is_number = text.startswith("&#", at)
        handle = self.handle_charref if is_number else self.handle_entityref
        if found := (charref if is_number else entityref).match(text, at):
            handle(found[1])
            return found.end() - (not found[0].endswith(";"))
        if (unfinished := _UNFINISHED_NUMBER if is_number else incomplete).match(text, at):
            if not end:
                return -1
            handle(text[at + 1 + is_number :])
            return len(text)
        stop = at + 1 + (unfinished is _UNFINISHED_NUMBER)
        if stop + is_number >= len(text):
            if not end:
                return -1
            stop = len(text)
        self.handle_data(text[at:stop])
        return stop

    def check_for_whole_start_tag(self, i: int) -> int:
        found = locatetagend.match(self.rawdata, i + 1)
        return found.end() if found and found[0].endswith(">") else -1

    def parse_starttag(self, i: int) -> int:
        self.__starttag_text, text = None, self.rawdata
        if (stop := self.check_for_whole_start_tag(i)) < 0 or not (
            name := tagfind_tolerant.match(text, i + 1)
        ):
            return -1
        self.__starttag_text, self.lasttag = text[i:stop], name[1].lower()
        tag, at, attributes = self.lasttag, name.end(), []
        while at < stop and (found := attrfind_tolerant.match(text, at)):
            value = found[3] and _unescape_value(found[3][1:-1] if found[3][0] in "'\"" else found[3])
            attributes.append((found[1].lower(), value))
            at = found.end()
        if (closer := text[at:stop].strip()) == "/>":
            self.handle_startendtag(tag, attributes)
        elif closer != ">":
            self.handle_data(text[i:stop])
        else:
            self.handle_starttag(tag, attributes)
            if (
                tag in self.CDATA_CONTENT_ELEMENTS
                or tag == "plaintext"
                or self.scripting
                and tag == "noscript"
            ):
                self.set_cdata_mode(tag)
            elif tag in self.RCDATA_CONTENT_ELEMENTS:
                self.set_cdata_mode(tag, escapable=True)
        return stop

    def parse_endtag(self, i: int) -> int:
        text = self.rawdata
        if text.startswith("</>", i):
            return i + 3
        if not (found := locatetagend.match(text, i + 2)) or not (
            name := tagfind_tolerant.match(text, i + 2)
        ):
            return self.parse_bogus_comment(i)
        if not found[0].endswith(">"):
            return -1
        self.handle_endtag(name[1].lower())
        self.clear_cdata_mode()
        return found.end()

    def __enclosed(self, start: int, closer: re.Pattern[str], handle: Any) -> int:
        if not (found := closer.search(self.rawdata, start)):
            return -1
        if handle:
            handle(self.rawdata[start : found.start()])
        return found.end()

    def parse_comment(self, i: int, report: bool = True) -> int:
        is_empty = self.rawdata.startswith((">", "->"), i + 4)
        return self.__enclosed(
            i + 4, re.compile("-?>") if is_empty else commentclose, report and self.handle_comment
        )

    def parse_bogus_comment(self, i: int, report: bool = True) -> int:
        return self.__enclosed(i + 2, endendtag, report and self.handle_comment)

    def parse_pi(self, i: int) -> int:
        return self.__enclosed(i + 2, piclose, self.handle_pi)

    def parse_html_declaration(self, i: int) -> int:
        if self.rawdata.startswith("<![CDATA[", i):
            return self.__enclosed(i + 3, re.compile("]]>"), self.unknown_decl)
        if self.rawdata[i : i + 9].lower() == "<!doctype":
            return self.__enclosed(i + 2, endendtag, self.handle_decl)
        return self.parse_bogus_comment(i)

    def handle_startendtag(self, tag: str, attrs: Any) -> None:
        """Takes a tag such as `<br/>`."""
        self.handle_starttag(tag, attrs)
        self.handle_endtag(tag)

    def handle_starttag(self, tag: str, attrs: Any) -> None:
        """Takes a start tag, with pairs of name and value."""

    def handle_endtag(self, tag: str) -> None:
        """Takes an end tag."""

    def handle_data(self, data: str) -> None:
        """Takes text."""

    def handle_charref(self, name: str) -> None:
        """Takes a numeric reference, unless references are converted."""

    def handle_entityref(self, name: str) -> None:
        """Takes a named reference, unless references are converted."""

    def handle_comment(self, data: str) -> None:
        """Takes a comment."""

    def handle_decl(self, decl: str) -> None:
        """Takes a document type."""

    def handle_pi(self, data: str) -> None:
        """Takes a processing instruction."""

    def unknown_decl(self, data: str) -> None:
        """Takes a CDATA section."""
