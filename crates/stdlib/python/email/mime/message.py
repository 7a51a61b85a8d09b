"""Messages of the type message."""

from ..message import Message
from .nonmultipart import MIMENonMultipart

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["MIMEMessage"]


class MIMEMessage(MIMENonMultipart):
    """A message that holds another."""

    def __init__(self, _msg: Any, _subtype: str = "rfc822", *, policy: Any = None) -> None:
        if not isinstance(_msg, Message):
            raise TypeError("Argument is not an instance of Message")
        super().__init__("message", _subtype, policy=policy)
        self._payload, self._default_type = [_msg], "message/rfc822"
