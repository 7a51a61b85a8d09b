"""Converting between `file:` URLs and the paths of Windows. Deprecated: use `urllib.request`."""

import ntpath
import re
import warnings
from urllib.parse import quote, unquote

warnings.warn(
    "'nturl2path' is deprecated and slated for removal in Python 3.19", DeprecationWarning, stacklevel=2
)


def url2pathname(url: str) -> str:
    """The path for what follows `file:` in a URL."""
    url = re.sub(r"\A//(?:localhost)?(?=/)", "", url)
    url = re.sub(r"\A/(?=//)", "", url)
    url = re.sub(r"\A/?([A-Za-z])[:|]", r"\1:", url)
    return unquote(url.replace("/", "\\"))


def pathname2url(p: str) -> str:
    """What follows `file:` in the URL of a path."""
    p = re.sub(r"\A//\?/(UNC/)?", lambda it: "//" if it[1] else "", p.replace("\\", "/"), flags=re.IGNORECASE)
    drive, root, tail = ntpath.splitroot(p)
    start = "///" if drive[1:] == ":" else "//" if root and not drive else ""
    return start + quote(drive, safe="/:") + root + quote(tail)
