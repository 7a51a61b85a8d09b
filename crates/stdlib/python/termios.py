"""The settings of terminals."""

import struct
from fcntl import ioctl

import _posix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_C = _posix._constants("termios")
globals().update(_C, _POSIX_VDISABLE=0)

# As the kernel has them: four sets of flags, the line discipline and the special characters.
_CHARACTERS = 19
_SETTINGS = struct.Struct(f"4IB{_CHARACTERS}s")
_SIZE = struct.Struct("4H")
_SETTERS = {_C["TCSANOW"]: "TCSETS", _C["TCSADRAIN"]: "TCSETSW", _C["TCSAFLUSH"]: "TCSETSF"}


class error(Exception):
    """A terminal has refused something. The arguments are an error number and its message."""


def _ask(fd: Any, request: str, argument: Any) -> Any:
    try:
        return ioctl(fd, _C[request], argument)
    except OSError as failure:
        raise error(*failure.args) from None


def _ranged(number: Any, lowest: int, above: int) -> int:
    if not lowest <= (whole := range(number).stop) < above:
        raise OverflowError(f"{whole} is out of range for a terminal")
    return whole


def _int(number: Any) -> int:
    return _ranged(number, -(2**31), 2**31)


def tcgetattr(fd: Any, /) -> list[Any]:
    """The input, output, control and local flags, the two speeds, and the special characters."""
    *flags, _, codes = _SETTINGS.unpack(_ask(fd, "TCGETS", bytes(_SETTINGS.size)))
    characters: list[bytes | int] = [bytes([code]) for code in codes.ljust(_C["NCCS"], b"\0")]
    if not flags[3] & _C["ICANON"]:
        for place in _C["VMIN"], _C["VTIME"]:
            characters[place] = codes[place]
    return [*flags, flags[2] & _C["CBAUD"], flags[2] & _C["CBAUD"], characters]


def _code(character: Any) -> int:
    if isinstance(character, bytes) and len(character) == 1:
        return character[0]
    if not isinstance(character, int):
        raise TypeError("tcsetattr: elements of attributes must be characters or integers")
    return _int(character) & 0xFF


def tcsetattr(fd: Any, when: int, attributes: list[Any], /) -> None:
    """Sets what `tcgetattr` gives."""
    if not isinstance(attributes, list) or len(attributes) != 7:
        raise TypeError("tcsetattr, arg 3: must be 7 element list")
    *numbers, characters = attributes
    if not isinstance(characters, list) or len(characters) != _C["NCCS"]:
        raise TypeError(f"tcsetattr: attributes[6] must be {_C['NCCS']} element list")
    *flags, input_speed, speed = (_ranged(number, -(2**63), 2**63) & 0xFFFFFFFF for number in numbers)
    codes = bytes(map(_code, characters))
    discipline = _SETTINGS.unpack(_ask(fd, "TCGETS", bytes(_SETTINGS.size)))[4]
    if _int(when) not in _SETTERS or (input_speed | speed) & ~_C["CBAUD"]:
        raise error(22, "Invalid argument")
    flags[2] = flags[2] & ~_C["CBAUD"] | speed
    _ask(fd, _SETTERS[when], _SETTINGS.pack(*flags, discipline, codes))


def tcsendbreak(fd: Any, duration: int, /) -> None:
    """Sends a break, for that many milliseconds or else for the usual time."""
    _ask(fd, "TCSBRKP", max(_int(duration) + 99, 0) // 100)


def tcdrain(fd: Any, /) -> None:
    """Waits until what was written has been sent."""
    _ask(fd, "TCSBRK", 1)


def tcflush(fd: Any, queue: int, /) -> None:
    """Discards what is yet to be read, to be sent, or both."""
    _ask(fd, "TCFLSH", _int(queue))


def tcflow(fd: Any, action: int, /) -> None:
    """Suspends or resumes input or output."""
    _ask(fd, "TCXONC", _int(action))


def tcgetwinsize(fd: Any, /) -> tuple[int, ...]:
    """The lines and the columns."""
    return _SIZE.unpack(_ask(fd, "TIOCGWINSZ", bytes(_SIZE.size)))[:2]


def tcsetwinsize(fd: Any, winsize: Any, /) -> None:
    """Sets the lines and the columns."""
    if not hasattr(winsize, "__getitem__") or len(winsize) != 2:
        raise TypeError("tcsetwinsize, arg 2: must be a two-item sequence")
    pixels = _SIZE.unpack(_ask(fd, "TIOCGWINSZ", bytes(_SIZE.size)))[2:]
    _ask(fd, "TIOCSWINSZ", _SIZE.pack(*(_ranged(count, 0, 1 << 16) for count in winsize), *pixels))
