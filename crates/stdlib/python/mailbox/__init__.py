"""Mail on disk, in the formats Maildir, mbox, MH, Babyl and MMDF."""

from ._base import Error, ExternalClashError, FormatError, Mailbox, NoSuchMailboxError, NotEmptyError
from ._files import MMDF, Babyl, mbox
from ._folders import MH, Maildir
from ._messages import BabylMessage, MaildirMessage, Message, MHMessage, MMDFMessage, mboxMessage

__all__ = [
    "MH",
    "MMDF",
    "Babyl",
    "BabylMessage",
    "Error",
    "ExternalClashError",
    "FormatError",
    "MHMessage",
    "MMDFMessage",
    "Mailbox",
    "Maildir",
    "MaildirMessage",
    "Message",
    "NoSuchMailboxError",
    "NotEmptyError",
    "mbox",
    "mboxMessage",
]

linesep = b"\n"

for _name in __all__:
    globals()[_name].__module__ = __name__
