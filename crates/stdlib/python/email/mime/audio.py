"""Messages of the type audio."""

from ..encoders import encode_base64
from ._binary import fill
from .nonmultipart import MIMENonMultipart

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["MIMEAudio"]


class MIMEAudio(MIMENonMultipart):
    """A sound, whose subtype can be told from its first bytes."""

    def __init__(
        self,
        _audiodata: Any,
        _subtype: Any = None,
        _encoder: Any = encode_base64,
        *,
        policy: Any = None,
        **_params: Any,
    ) -> None:
        fill(self, "audio", _subtype, _audiodata, _encoder, policy, _params)
