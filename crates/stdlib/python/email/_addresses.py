"""The address lists of RFC 5322, with its obsolete forms."""

import re

from ._text import SPECIAL, phrase, quoted, readable
from ._tokens import ADDRESS_ATOM, ATOM, BLANK, COMMENT, ENCODED, END, LITERAL, QUOTED, WORDS, Token, tokenize
from .errors import HeaderParseError, InvalidHeaderDefect, NonASCIILocalPartDefect, ObsoleteHeaderDefect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NOT_IN_LOCAL_PART = re.compile(r'[][()<>@,:;\\" \t]')


class Address:
    """A mailbox. `addr_spec` can be given in place of `username` and `domain`."""

    def __init__(
        self, display_name: str = "", username: str = "", domain: str = "", addr_spec: Any = None
    ) -> None:
        if re.search("[\r\n]", "".join(filter(None, (display_name, username, domain, addr_spec)))):
            raise ValueError("invalid arguments; address parts cannot contain CR or LF")
        if addr_spec is not None:
            if username or domain:
                raise TypeError("addrspec specified when username and/or domain also specified")
            reader = Reader(addr_spec)
            username, domain = reader.addr_spec()
            if reader.peek() != END:
                raise ValueError(
                    f"Invalid addr_spec; only '{username}@{domain}' could be parsed from '{addr_spec}'"
                )
            if reader.defects:
                raise reader.defects[0]
        self._fields = display_name, username, domain

    display_name = property(lambda self: self._fields[0])
    username = property(lambda self: self._fields[1])
    domain = property(lambda self: self._fields[2])

    @property
    def addr_spec(self) -> str:
        """The address alone, quoted if it has to be."""
        local = quoted(self.username) if _NOT_IN_LOCAL_PART.search(self.username) else self.username
        return f"{local}@{self.domain}" if self.domain else local or "<>"

    def __repr__(self) -> str:
        fields = f"display_name={self.display_name!r}, username={self.username!r}, domain={self.domain!r}"
        return f"{type(self).__name__}({fields})"

    def __str__(self) -> str:
        if not self.display_name:
            return self.addr_spec
        return f"{phrase(self.display_name)} <{'' if self.addr_spec == '<>' else self.addr_spec}>"

    def __eq__(self, other: object) -> bool:
        return self._fields == other._fields if isinstance(other, Address) else NotImplemented


class Group:
    """A named list of addresses. Without a name, it stands for one address that is in no group."""

    def __init__(self, display_name: str | None = None, addresses: Any = None) -> None:
        self._fields = display_name, tuple(addresses or ())

    display_name = property(lambda self: self._fields[0])
    addresses = property(lambda self: self._fields[1])

    def __repr__(self) -> str:
        return f"{type(self).__name__}(display_name={self.display_name!r}, addresses={self.addresses!r}"

    def __str__(self) -> str:
        members = ", ".join(map(str, self.addresses))
        if self.display_name is None and len(self.addresses) == 1:
            return members
        return f"{self.display_name and phrase(self.display_name)}:{members and ' '}{members};"

    def __eq__(self, other: object) -> bool:
        return self._fields == other._fields if isinstance(other, Group) else NotImplemented


class Reader:
    """Reads from tokens. A method that does not find its construct raises `HeaderParseError`."""

    def __init__(self, value: str) -> None:
        self.defects: list[Any] = []
        self.tokens, self.at = [*tokenize(value, ADDRESS_ATOM, self.defects), Token(END, "")], 0

    def peek(self) -> str:
        """Passes blanks and comments, and gives the kind of the next token."""
        while (kind := self.tokens[self.at].kind) in (BLANK, COMMENT):
            self.at += 1
        return kind

    def accept(self, kind: str) -> bool:
        """Passes the next token if it is of a kind."""
        self.at += (found := self.peek() == kind)
        return found

    def _fail(self, wanted: str) -> HeaderParseError:
        return HeaderParseError(f"expected {wanted} but found {self.tokens[self.at].text!r}")

    def _run(self, kinds: tuple[str, ...]) -> list[Token]:
        """The next tokens of some kinds, with the blanks and comments between them."""
        self.peek()
        start = end = self.at
        while self.peek() in kinds:
            end = self.at = self.at + 1
        return self.tokens[start:end]

    def _name(self) -> str:
        run = self._run((*WORDS, "."))
        if run and run[0].kind == ".":
            self.defects.append(InvalidHeaderDefect("phrase does not start with word"))
        self.defects += [ObsoleteHeaderDefect("period in 'phrase'") for it in run if it.kind == "."]
        is_gap = [it.kind in (BLANK, COMMENT) for it in run]
        return "".join(it.value for at, it in enumerate(run) if not (is_gap[at] and is_gap[at - 1]))

    def _local_part(self) -> str:
        if not (run := self._run((*WORDS, ".", "\\"))):
            raise self._fail("local-part")
        shape = "".join("w" if it.kind in WORDS else it.kind if len(it.kind) == 1 else " " for it in run)
        if any(it.kind == ENCODED for it in run):
            self.defects.append(InvalidHeaderDefect("encoded-word in local-part"))
        if not re.fullmatch(r"w(?: *\. *w)*", shape):
            self.defects.append(
                InvalidHeaderDefect("local-part is not dot-atom, quoted-string, or obs-local-part")
            )
        elif " " in shape or (len(run) > 1 and any(it.kind == QUOTED for it in run)):
            self.defects.append(ObsoleteHeaderDefect("local-part is not a dot-atom (contains CFWS)"))
        around_dots = {at for gap in re.finditer(r" +(?=\.)|(?<=[. ]) +", shape) for at in range(*gap.span())}
        local = "".join(it.value for at, it in enumerate(run) if at not in around_dots)
        if not local.isascii():
            self.defects.append(NonASCIILocalPartDefect("local-part contains non-ASCII characters)"))
        return local

    def _domain(self) -> str:
        if self.accept(LITERAL):
            return self.tokens[self.at - 1].value
        start = self.at
        labels: list[str] = []
        while not labels or self.accept("."):
            if not (self.accept(ATOM) or self.accept(ENCODED)):
                raise self._fail("domain")
            labels.append(self.tokens[self.at - 1].value)
            end = self.at
        if end - start > 2 * len(labels) - 1:
            self.defects.append(ObsoleteHeaderDefect("domain is not a dot-atom (contains CFWS)"))
        if self.peek() == "@":
            raise HeaderParseError("Invalid Domain")
        return ".".join(labels)

    def addr_spec(self) -> tuple[str, str]:
        """A local part and a domain."""
        local = self._local_part()
        if self.accept("@"):
            self.peek()
            return local, self._domain()
        self.defects.append(InvalidHeaderDefect("addr-spec local part with no domain"))
        return local, ""

    def angled(self) -> tuple[str, str]:
        """A local part and a domain, after an opening angle bracket."""
        if self.accept(">"):
            self.defects.append(InvalidHeaderDefect("null addr-spec in angle-addr"))
            return "", ""
        if self.peek() in ("@", ","):
            while self.accept(",") or (self.accept("@") and self._domain()):
                pass
            if not self.accept(":"):
                raise self._fail("':' after a route")
            self.defects.append(ObsoleteHeaderDefect("obsolete route specification in angle-addr"))
        found = self.addr_spec()
        if not self.accept(">"):
            self.defects.append(InvalidHeaderDefect("missing trailing '>' on angle-addr"))
        return found

    def mailbox(self) -> Address:
        """An address, perhaps after a name."""
        start, known = self.at, len(self.defects)
        name = self._name()
        if self.accept("<"):
            fields = name, *self.angled()
        else:
            self.at, self.defects[known:] = start, []
            fields = "", *self.addr_spec()
        return Address(*map(readable, fields))

    def _group(self) -> Group | None:
        start, known = self.at, len(self.defects)
        name = self._name()
        if not self.accept(":"):
            self.at, self.defects[known:] = start, []
            return None
        members = [it.addresses[0] for it, _ in self.entries(";") if it]
        if not self.accept(";"):
            self.defects.append(InvalidHeaderDefect("end of header in group"))
        return Group(readable(name), members)

    def entries(self, closer: str = END) -> list[tuple[Any, list[Token]]]:
        """Each entry of a list, as a group or None, with its tokens. An unreadable one has no address."""
        found: list[tuple[Any, list[Token]]] = []
        while True:
            start, entry = self.at, None
            if self.peek() == ",":
                self.defects.append(ObsoleteHeaderDefect("address-list entry with no content"))
            elif self.peek() not in (closer, END):
                try:
                    entry = (closer == END and self._group()) or Group(None, [self.mailbox()])
                    is_sound = self.peek() in (",", closer, END)
                except HeaderParseError:
                    entry, is_sound = Group(None, [Address()]), False
                if not is_sound:
                    self.defects.append(InvalidHeaderDefect("invalid address in address-list"))
                while self.peek() not in (",", closer, END):
                    self.at += 1
            found.append((entry, self.tokens[start : self.at]))
            if not self.accept(","):
                return found


def _is_plain(token: Token) -> bool:
    return token.kind != ENCODED or not SPECIAL.search(token.value)


def foldable(tokens: list[Token]) -> list[Any]:
    """An entry's tokens, nested so that a line breaks between addresses first, and inside one last."""
    members: list[Any] = [[]]
    name: list[Any] = []
    for at, token in enumerate(tokens):
        following = tokens[at + 1].kind if token.kind == BLANK and at + 1 < len(tokens) else None
        if following == "<" or (token.kind == "<" and tokens[at - 1].kind != BLANK):
            members[-1].append(name)
            name = []
        name.append(token if _is_plain(token) else Token(QUOTED, token.value, quoted(token.value)))
        if token.kind in (",", ":"):
            members[-1].append(name)
            members.append([])
            name = []
    members[-1].append(name)
    return members
