"""Messages of the type image."""

from ..encoders import encode_base64
from ._binary import fill
from .nonmultipart import MIMENonMultipart

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["MIMEImage"]


class MIMEImage(MIMENonMultipart):
    """An image, whose subtype can be told from its first bytes."""

    def __init__(
        self,
        _imagedata: Any,
        _subtype: Any = None,
        _encoder: Any = encode_base64,
        *,
        policy: Any = None,
        **_params: Any,
    ) -> None:
        fill(self, "image", _subtype, _imagedata, _encoder, policy, _params)
