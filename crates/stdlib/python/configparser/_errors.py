"""What can go wrong with a configuration."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Error(Exception):
    """The base of the module's exceptions."""

    def __init__(self, msg: str = "") -> None:
        super().__init__(msg)
        self.message = msg

    def _describe(self, message: str, **details: Any) -> None:
        """`details` are the constructor's arguments, in order."""
        self.message, self.args = message, tuple(details.values())
        vars(self).update(details)

    def __str__(self) -> str:
        return self.message

    def __repr__(self) -> str:
        return self.message


def _duplicate(what: str, source: object, lineno: int | None) -> str:
    if source is None:
        return f"{what[0].upper()}{what[1:]} already exists"
    place = "" if lineno is None else f" [line {lineno:2}]"
    return f"While reading from {source!r}{place}: {what} already exists"


class NoSectionError(Error):
    """A section does not exist."""

    def __init__(self, section: object) -> None:
        self._describe(f"No section: {section!r}", section=section)


class NoOptionError(Error):
    """A section lacks an option."""

    def __init__(self, option: str, section: object) -> None:
        self._describe(f"No option {option!r} in section: {section!r}", option=option, section=section)


class DuplicateSectionError(Error):
    """A section is added, or appears in one source, a second time."""

    def __init__(self, section: object, source: object = None, lineno: int | None = None) -> None:
        self._describe(
            _duplicate(f"section {section!r}", source, lineno), section=section, source=source, lineno=lineno
        )


class DuplicateOptionError(Error):
    """An option appears in one source a second time."""

    def __init__(
        self, section: object, option: str, source: object = None, lineno: int | None = None
    ) -> None:
        message = _duplicate(f"option {option!r} in section {section!r}", source, lineno)
        self._describe(message, section=section, option=option, source=source, lineno=lineno)


class InterpolationError(Error):
    """A value's references cannot be filled in."""

    def __init__(self, option: str, section: object, msg: str) -> None:
        self._describe(msg, option=option, section=section, msg=msg)


class InterpolationSyntaxError(InterpolationError):
    """A reference is malformed."""


class InterpolationMissingOptionError(InterpolationError):
    """A reference names no option."""

    def __init__(self, option: str, section: object, rawval: str, reference: str) -> None:
        message = (
            f"Bad value substitution: option {option!r} in section {section!r} contains an interpolation key "
            f"{reference!r} which is not a valid option name. Raw value: {rawval!r}"
        )
        self._describe(message, option=option, section=section, rawval=rawval, reference=reference)


class InterpolationDepthError(InterpolationError):
    """References are nested too deeply, or in a circle."""

    def __init__(self, option: str, section: object, rawval: str) -> None:
        from . import MAX_INTERPOLATION_DEPTH

        message = (
            f"Recursion limit exceeded in value substitution: option {option!r} in section {section!r} "
            f"contains an interpolation key which cannot be substituted in {MAX_INTERPOLATION_DEPTH} steps. "
            f"Raw value: {rawval!r}"
        )
        self._describe(message, option=option, section=section, rawval=rawval)


class ParsingError(Error):
    """Some lines make no sense. `errors` lists their numbers and texts."""

    def __init__(self, source: object, *args: Any) -> None:
        self._describe(f"Source contains parsing errors: {source!r}", source=source)
        self.errors: list[tuple[int, str]] = []
        if args:
            self.append(*args)

    def append(self, lineno: int, line: str) -> None:
        """Adds a line to the report."""
        self.errors.append((lineno, line))
        self.message += f"\n\t[line {lineno:2}]: {line!r}"


class MissingSectionHeaderError(ParsingError):
    """An option comes before any section."""

    def __init__(self, filename: object, lineno: int, line: str) -> None:
        message = f"File contains no section headers.\nfile: {filename!r}, line: {lineno}\n{line!r}"
        self._describe(message, source=filename, lineno=lineno, line=line)


class MultilineContinuationError(ParsingError):
    """An indented line follows an option that has no value."""

    def __init__(self, filename: object, lineno: int, line: str) -> None:
        message = "Key without value continued with an indented line.\n"
        message += f"file: {filename!r}, line: {lineno}\n{line!r}"
        self._describe(message, source=filename, lineno=lineno, line=line)


class UnnamedSectionDisabledError(Error):
    """The unnamed section is used without `allow_unnamed_section`."""

    def __init__(self) -> None:
        self._describe("Support for UNNAMED_SECTION is disabled.")


class InvalidWriteError(Error):
    """What would be written would not be read back the same."""


for _error in [it for it in globals().values() if isinstance(it, type) and issubclass(it, Error)]:
    _error.__module__ = "configparser"
