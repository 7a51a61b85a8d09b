"""A client for IMAP, as RFC 3501 describes it. With TLS, the server is checked by default."""

import binascii
import re
from contextlib import suppress

from ._session import CRLF, IMAP4_PORT, IMAP4_SSL_PORT, Commands, Idler, Session
from ._values import Int2AP, Internaldate2tuple, ParseFlags, Time2Internaldate, listed, one_word, quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "IMAP4",
    "IMAP4_SSL",
    "IMAP4_stream",
    "Int2AP",
    "Internaldate2tuple",
    "ParseFlags",
    "Time2Internaldate",
]

# Programs set these two.
Debug, _MAXLINE = 0, 1_000_000
AllowedVersions = ("IMAP4REV1", "IMAP4")

for _error in Session.error, Session.abort, Session.readonly:
    _error.__module__, _error.__qualname__ = __name__, f"IMAP4.{_error.__name__}"


class IMAP4(Session):
    """A connection to a server. A command returns `"OK"` or `"NO"`, and a list of data."""

    def __init__(self, host: str = "", port: int = IMAP4_PORT, timeout: Any = None) -> None:
        super().__init__()
        self.open(host, port, timeout)
        try:
            self.__greet()
        except BaseException:
            with suppress(OSError):
                self.shutdown()
            raise

    def __greet(self) -> None:
        tag, kind, parts = self._next_response()
        self.welcome = b"%s %s %s" % (tag, kind.encode(), parts[-1])
        if kind not in ("OK", "PREAUTH"):
            raise self.error(self.welcome)
        self.state = "NONAUTH" if kind == "OK" else "AUTH"
        self.__learn_capabilities()
        if not (versions := [name for name in AllowedVersions if name in self.capabilities]):
            raise self.error("server not IMAP4 compliant")
        self.PROTOCOL_VERSION = versions[0]

    def __learn_capabilities(self) -> None:
        if (names := self.capability()[1][-1]) is None:
            raise self.error("no CAPABILITY response from server")
        self.capabilities = tuple(names.decode(errors="replace").upper().split())

    def __getattr__(self, name: str) -> Any:
        if name not in Commands:
            raise AttributeError(f"Unknown IMAP4 command: '{name}'")
        return getattr(self, name.lower())

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *args: object) -> None:
        if self.state != "LOGOUT":
            with suppress(OSError):
                self.logout()

    def __ask(self, name: str, *args: Any, answer: str = "") -> Any:
        kind, parts = self._simple_command(name, *args)
        return self._untagged_response(kind, parts, answer or name)

    def __log_in(self, name: str, *args: Any) -> Any:
        kind, parts = self._simple_command(name, *args)
        if kind != "OK":
            raise self.error(parts[-1] if name == "LOGIN" else parts[-1].decode(errors="replace"))
        self.state = "AUTH"
        return kind, parts

    def response(self, code: str) -> Any:
        """Takes the data that has come under a name."""
        return self._untagged_response(code, [None], code.upper())

    def recent(self) -> Any:
        """The counts of new messages, which are asked for if none has come."""
        known = self._untagged_response("OK", [None], "RECENT")
        return known if known[1][-1] else self.__ask("NOOP", answer="RECENT")

    def capability(self) -> Any:
        """What the server can do."""
        return self.__ask("CAPABILITY")

    def noop(self) -> Any:
        """Lets the server report changes."""
        return self._simple_command("NOOP")

    def starttls(self, ssl_context: Any = None) -> Any:
        """Goes on under TLS."""
        if hasattr(self.sock, "cipher"):
            raise self.abort("TLS session already established")
        if "STARTTLS" not in self.capabilities:
            raise self.abort("TLS not supported by server")
        if self._simple_command("STARTTLS")[0] != "OK":
            raise self.error("Couldn't establish TLS session")
        self.sock = self._secure(self.sock, ssl_context)
        self.untagged_responses.clear()
        self.__learn_capabilities()
        return "OK", [None]

    def login(self, user: str, password: str) -> Any:
        """Logs in with a password."""
        return self.__log_in("LOGIN", one_word(user), quoted(password))

    def authenticate(self, mechanism: str, authobject: Any) -> Any:
        """Logs in by SASL. `authobject` answers each challenge, or gives up with None."""

        def answer(challenge: bytes) -> bytes:
            if (reply := authobject(binascii.a2b_base64(challenge))) is None:
                return b"*"
            return binascii.b2a_base64(reply.encode() if isinstance(reply, str) else reply, newline=False)

        self.literal = answer
        return self.__log_in("AUTHENTICATE", mechanism.upper())

    def login_cram_md5(self, user: str, password: Any) -> Any:
        """Logs in without sending the password itself."""
        import hmac

        key = password.encode() if isinstance(password, str) else password
        return self.authenticate("CRAM-MD5", lambda text: f"{user} {hmac.digest(key, text, 'md5').hex()}")

    def proxyauth(self, user: str) -> Any:
        """Acts as another user."""
        return self._simple_command("PROXYAUTH", one_word(user))

    def enable(self, capability: str) -> Any:
        """Turns on an extension."""
        if "ENABLE" not in self.capabilities:
            raise self.error("Server does not support ENABLE")
        result = self._simple_command("ENABLE", capability)
        self.utf8_enabled |= result[0] == "OK" and "UTF8=ACCEPT" in capability.upper()
        return result

    def logout(self) -> Any:
        """Says goodbye, and disconnects."""
        self.state = "LOGOUT"
        try:
            return self._simple_command("LOGOUT")
        finally:
            self.shutdown()

    def select(self, mailbox: str = "INBOX", readonly: bool = False) -> Any:
        """Opens a mailbox. The data is its number of messages."""
        self.untagged_responses, self.is_readonly = {}, readonly
        kind, parts = self._simple_command("EXAMINE" if readonly else "SELECT", one_word(mailbox))
        self.state = "SELECTED" if kind == "OK" else "AUTH"
        if kind == "OK" and not readonly and "READ-ONLY" in self.untagged_responses:
            raise self.readonly(f"{mailbox} is not writable")
        return kind, self.untagged_responses.get("EXISTS", [None]) if kind == "OK" else parts

    def __leave(self, name: str) -> Any:
        try:
            return self._simple_command(name)
        finally:
            self.state = "AUTH" if self.state == "SELECTED" else self.state

    def close(self) -> Any:
        """Leaves the mailbox, and removes its deleted messages."""
        return self.__leave("CLOSE")

    def unselect(self) -> Any:
        """Leaves the mailbox as it is."""
        return self.__leave("UNSELECT")

    def create(self, mailbox: str) -> Any:
        """Makes a mailbox."""
        return self._simple_command("CREATE", one_word(mailbox))

    def delete(self, mailbox: str) -> Any:
        """Removes a mailbox."""
        return self._simple_command("DELETE", one_word(mailbox))

    def rename(self, oldmailbox: str, newmailbox: str) -> Any:
        """Renames a mailbox."""
        return self._simple_command("RENAME", one_word(oldmailbox), one_word(newmailbox))

    def subscribe(self, mailbox: str) -> Any:
        """Adds a mailbox to those of `lsub`."""
        return self._simple_command("SUBSCRIBE", one_word(mailbox))

    def unsubscribe(self, mailbox: str) -> Any:
        """Takes a mailbox from those of `lsub`."""
        return self._simple_command("UNSUBSCRIBE", one_word(mailbox))

    def list(self, directory: str = "", pattern: str = "*") -> Any:
        """The mailboxes that match."""
        return self.__ask("LIST", one_word(directory), one_word(pattern))

    def lsub(self, directory: str = "", pattern: str = "*") -> Any:
        """The subscribed mailboxes that match."""
        return self.__ask("LSUB", one_word(directory), one_word(pattern))

    def status(self, mailbox: str, names: str) -> Any:
        """Counts for a mailbox, which need not be open."""
        return self.__ask("STATUS", one_word(mailbox), listed(names))

    def namespace(self) -> Any:
        """The prefixes of the user's, other users' and shared mailboxes."""
        return self.__ask("NAMESPACE")

    def append(self, mailbox: str, flags: Any, date_time: Any, message: bytes) -> Any:
        """Adds a message to a mailbox."""
        when = Time2Internaldate(date_time) if date_time else None
        words = one_word(mailbox or "INBOX"), listed(flags) if flags else None, when
        self.literal = re.sub(rb"\r\n?|\n", CRLF, message)
        return self._simple_command("APPEND", *words)

    def check(self) -> Any:
        """Has the server save the mailbox."""
        return self._simple_command("CHECK")

    def expunge(self) -> Any:
        """Removes the deleted messages. The data is their numbers."""
        return self.__ask("EXPUNGE")

    def search(self, charset: Any, *criteria: Any) -> Any:
        """The numbers of the messages that match."""
        if charset and self.utf8_enabled:
            raise self.error("Non-None charset not valid in UTF8 mode")
        return self.__ask("SEARCH", *(("CHARSET", one_word(charset)) if charset else ()), *criteria)

    def sort(self, sort_criteria: str, charset: str, *search_criteria: Any) -> Any:
        """As `search`, in an order."""
        return self.__ask("SORT", listed(sort_criteria), one_word(charset), *search_criteria)

    def thread(self, threading_algorithm: str, charset: str, *search_criteria: Any) -> Any:
        """As `search`, grouped in conversations."""
        return self.__ask("THREAD", threading_algorithm, one_word(charset), *search_criteria)

    def fetch(self, message_set: Any, message_parts: str) -> Any:
        """Parts of messages. A literal comes as a pair: the text before it, and its bytes."""
        return self.__ask("FETCH", message_set, message_parts)

    def partial(self, message_num: Any, message_part: str, start: Any, length: Any) -> Any:
        """A range of a part of a message."""
        return self.__ask("PARTIAL", message_num, message_part, start, length, answer="FETCH")

    def store(self, message_set: Any, command: str, flags: str) -> Any:
        """Changes the flags of messages."""
        return self.__ask("STORE", message_set, command, listed(flags), answer="FETCH")

    def copy(self, message_set: Any, new_mailbox: str) -> Any:
        """Copies messages to another mailbox."""
        return self._simple_command("COPY", message_set, one_word(new_mailbox))

    def uid(self, command: str, *args: Any) -> Any:
        """Runs a command on messages that are named by UID."""
        if (command := command.upper()) not in Commands:
            raise self.error(f"Unknown IMAP4 UID command: {command}")
        if command in ("COPY", "MOVE") and len(args) == 2:
            args = args[0], one_word(args[1])
        return self.__ask(
            "UID", command, *args, answer=command if command in ("SEARCH", "SORT", "THREAD") else "FETCH"
        )

    def idle(self, duration: float | None = None) -> Idler:
        """A context that yields the server's reports, for at most `duration` seconds."""
        return Idler(self, duration)

    def getacl(self, mailbox: str) -> Any:
        """Who may do what with a mailbox."""
        return self.__ask("GETACL", one_word(mailbox), answer="ACL")

    def setacl(self, mailbox: str, who: str, what: str) -> Any:
        """Gives someone rights to a mailbox."""
        return self._simple_command("SETACL", *map(one_word, (mailbox, who, what)))

    def deleteacl(self, mailbox: str, who: str) -> Any:
        """Takes away someone's rights to a mailbox."""
        return self._simple_command("DELETEACL", one_word(mailbox), one_word(who))

    def myrights(self, mailbox: str) -> Any:
        """The user's own rights to a mailbox."""
        return self.__ask("MYRIGHTS", one_word(mailbox))

    def getannotation(self, mailbox: str, entry: str, attribute: str) -> Any:
        """Notes on a mailbox."""
        return self.__ask("GETANNOTATION", one_word(mailbox), entry, attribute, answer="ANNOTATION")

    def setannotation(self, mailbox: str, *args: Any) -> Any:
        """Sets notes on a mailbox."""
        return self.__ask("SETANNOTATION", one_word(mailbox), *args, answer="ANNOTATION")

    def getquota(self, root: str) -> Any:
        """The use and the limits of a quota."""
        return self.__ask("GETQUOTA", one_word(root), answer="QUOTA")

    def setquota(self, root: str, limits: str) -> Any:
        """Sets the limits of a quota."""
        return self.__ask("SETQUOTA", one_word(root), listed(limits), answer="QUOTA")

    def getquotaroot(self, mailbox: str) -> Any:
        """The names of a mailbox's quotas, and their figures."""
        kind, roots = self.__ask("GETQUOTAROOT", one_word(mailbox), answer="QUOTAROOT")
        return kind, [roots, self._untagged_response(kind, roots, "QUOTA")[1]]

    def xatom(self, name: str, *args: Any) -> Any:
        """Runs a command of an extension."""
        Commands.setdefault(name.upper(), (self.state,))
        return self._simple_command(name.upper(), *args)


class IMAP4_SSL(IMAP4):
    """A connection that is under TLS from the start."""

    def __init__(
        self, host: str = "", port: int = IMAP4_SSL_PORT, *, ssl_context: Any = None, timeout: Any = None
    ) -> None:
        self.ssl_context = ssl_context
        super().__init__(host, port, timeout)

    def _create_socket(self, timeout: Any) -> Any:
        return self._secure(super()._create_socket(timeout), self.ssl_context)

    def open(self, host: str = "", port: int = IMAP4_SSL_PORT, timeout: Any = None) -> None:
        """Connects."""
        super().open(host, port, timeout)


class IMAP4_stream(IMAP4):
    """A connection through the input and the output of a shell command."""

    def __init__(self, command: str) -> None:
        self.command = command
        super().__init__()

    def open(self, host: Any = None, port: Any = None, timeout: Any = None) -> None:
        """Starts the command."""
        from subprocess import PIPE, Popen

        self.process: Any = Popen(self.command, shell=True, stdin=PIPE, stdout=PIPE)
        self.writefile: Any = self.process.stdin
        self.readfile: Any = self.process.stdout

    def _receive(self) -> Any:
        return self.readfile.read1()

    def send(self, data: bytes) -> None:
        """Sends bytes."""
        self.writefile.write(data)
        self.writefile.flush()

    def shutdown(self) -> None:
        """Closes the pipes, and waits for the command to end."""
        self.process.__exit__(None, None, None)
