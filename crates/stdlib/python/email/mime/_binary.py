"""What the classes for bytes share."""

import re

from .base import MIMEBase

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SIGNATURES = {
    "audio": {"x-aiff": rb"FORM.{4}AIF[FC]", "basic": rb"\.snd", "x-wav": rb"RIFF.{4}WAVEfmt "},
    "image": {
        "bmp": rb"BM",
        "exr": rb"v/1\x01",
        "gif": rb"GIF8[79]a",
        "jpeg": rb".{6}(?:JFIF|Exif)|\xff\xd8\xff",
        "pbm": rb"P[14]\s",
        "pgm": rb"P[25]\s",
        "png": rb"\x89PNG\r\n\x1a\n",
        "ppm": rb"P[36]\s",
        "rast": rb"\x59\xa6\x6a\x95",
        "rgb": rb"\x01\xda",
        "tiff": rb"MM|II",
        "webp": rb"RIFF.{4}WEBP",
        "xbm": rb"#define ",
    },
}


def fill(message: Any, main: str, sub: Any, data: Any, encoder: Any, policy: Any, parameters: Any) -> None:
    """Gives a new message its type and its encoded payload."""
    if sub is None:
        known = _SIGNATURES.get(main, {}).items()
        sub = next((name for name, start in known if re.match(start, data, re.DOTALL)), None)
    if sub is None:
        raise TypeError(f"Could not guess {main} MIME subtype")
    MIMEBase.__init__(message, main, sub, policy=policy, **parameters)
    message.set_payload(data)
    encoder(message)
