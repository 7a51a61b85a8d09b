"""The filters of PEP 706, which refuse or change a member before it is extracted."""

import os

from ._constants import TarError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class FilterError(TarError):
    """A filter has refused a member."""

    _text = "{0!r} is refused"

    def __init__(self, *details: Any) -> None:
        if details and hasattr(details[0], "linkname"):
            self.tarinfo = details[0]
            details = (self._text.format(details[0].name, *details[1:]),)
        super().__init__(*details)


class AbsolutePathError(FilterError):
    """Its name is an absolute path."""

    _text = "member {0!r} has an absolute path"


class OutsideDestinationError(FilterError):
    """It would be outside the folder."""

    _text = "{0!r} would be extracted to {1!r}, which is outside the destination"


class SpecialFileError(FilterError):
    """It is a device or a pipe."""

    _text = "{0!r} is a special file"


class AbsoluteLinkError(FilterError):
    """It links to an absolute path."""

    _text = "{0!r} is a link to an absolute path"


class LinkOutsideDestinationError(FilterError):
    """It links to outside the folder."""

    _text = "{0!r} would link to {1!r}, which is outside the destination"


class LinkFallbackError(FilterError):
    """It could not be made as a link, and what it links to is refused."""

    _text = "link {0!r} would be extracted as a copy of {1!r}, which was rejected"


def _real(path: str) -> str:
    """Only a name that is missing is taken as it stands. One that is too long to follow could hide a link."""
    return os.path.realpath(path, strict=os.path.ALLOW_MISSING)


def _confined(member: Any, root: str, path: str, refusal: Any) -> str:
    if os.path.commonpath([root, found := _real(os.path.join(root, path))]) != root:
        raise refusal(member, found)
    return found


def _changed(member: Any, changes: dict[str, Any]) -> Any:
    changes = {name: it for name, it in changes.items() if it != getattr(member, name)}
    return member.replace(**changes, deep=False) if changes else member


def fully_trusted_filter(member: Any, dest_path: Any) -> Any:
    """Allows anything."""
    return member


def tar_filter(member: Any, dest_path: Any) -> Any:
    """Keeps a member inside the folder, and clears its dangerous permissions."""
    name = member.name.lstrip("/")
    _confined(member, _real(os.fspath(dest_path)), name, OutsideDestinationError)
    return _changed(member, {"name": name, "mode": member.mode and member.mode & 0o755})


def data_filter(member: Any, dest_path: Any) -> Any:
    """Also keeps links inside, refuses special files, and drops owners and most permissions."""
    safe, root = tar_filter(member, dest_path), _real(os.fspath(dest_path))
    changes: dict[str, Any] = dict.fromkeys(("mode", "uid", "gid", "uname", "gname"))
    if not (safe.isreg() or safe.islnk() or safe.isdir() or safe.issym()):
        raise SpecialFileError(member)
    if safe.mode is not None and (safe.isreg() or safe.islnk()):
        changes["mode"] = safe.mode & (0o755 if safe.mode & 0o100 else 0o644) | 0o600
    if safe.issym() or safe.islnk():
        if os.path.isabs(safe.linkname):
            raise AbsoluteLinkError(member)
        # A later link could change where an inner ".." leads.
        changes["linkname"] = os.path.normpath(safe.linkname)
        folder = os.path.dirname(safe.name.rstrip("/")) if safe.issym() else ""
        _confined(member, root, os.path.join(folder, changes["linkname"]), LinkOutsideDestinationError)
    return _changed(safe, changes)


NAMED = {"data": data_filter, "fully_trusted": fully_trusted_filter, "tar": tar_filter}
