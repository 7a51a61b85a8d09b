"""Messages of the type application."""

from ..encoders import encode_base64
from ._binary import fill
from .nonmultipart import MIMENonMultipart

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["MIMEApplication"]


class MIMEApplication(MIMENonMultipart):
    """Any bytes."""

    def __init__(
        self,
        _data: Any,
        _subtype: Any = "octet-stream",
        _encoder: Any = encode_base64,
        *,
        policy: Any = None,
        **_params: Any,
    ) -> None:
        fill(self, "application", _subtype, _data, _encoder, policy, _params)
