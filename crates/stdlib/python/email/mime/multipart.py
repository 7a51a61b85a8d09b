"""Messages of the type multipart."""

from .base import MIMEBase

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["MIMEMultipart"]


class MIMEMultipart(MIMEBase):
    """A message of parts."""

    def __init__(
        self,
        _subtype: str = "mixed",
        boundary: str | None = None,
        _subparts: Any = None,
        *,
        policy: Any = None,
        **_params: Any,
    ) -> None:
        super().__init__("multipart", _subtype, policy=policy, **_params)
        self._payload = []
        for part in _subparts or ():
            self.attach(part)
        if boundary:
            self.set_boundary(boundary)
