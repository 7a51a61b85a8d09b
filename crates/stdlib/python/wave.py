"""Uncompressed sound in WAV files."""

import builtins
import os
import struct
import sys
from collections import namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Error", "Wave_read", "Wave_write", "open"]

WAVE_FORMAT_PCM, WAVE_FORMAT_EXTENSIBLE = 1, 0xFFFE
KSDATAFORMAT_SUBTYPE_PCM = bytes.fromhex("0100000000001000800000aa00389b71")
# The encoding, channels, frames a second, bytes a second, bytes a frame and bits a sample.
_FORMAT = struct.Struct("<HHIIHH")
_PIECE = 1 << 20

_wave_params = namedtuple("_wave_params", "nchannels sampwidth framerate nframes comptype compname")


class Error(Exception):
    """A file or a parameter is not valid."""


def _swap_if_big_endian(data: Any, width: int) -> Any:
    if sys.byteorder == "little":
        return data
    return b"".join(bytes(data[start : start + width])[::-1] for start in range(0, len(data), width))


class _Sound:
    _file: Any = None
    _owns_file = False
    _nchannels = _sampwidth = _framerate = _nframes = 0
    _compname = "not compressed"

    def _attach(self, file: Any, mode: str) -> None:
        is_path = isinstance(file, (str, bytes, os.PathLike))
        self._file = builtins.open(file, mode) if is_path else file  # noqa: SIM115
        self._owns_file = is_path

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *args: object) -> None:
        self.close()

    def __del__(self) -> None:
        self.close()

    def close(self) -> None:
        """Lets go of the file, and closes it if it was given by name."""
        file, self._file = self._file, None
        if file is not None and self._owns_file:
            file.close()

    def _known(self, value: int, what: str) -> int:
        if not value:
            raise Error(f"{what} not set")
        return value

    def getnchannels(self) -> int:
        """The number of channels."""
        return self._known(self._nchannels, "number of channels")

    def getsampwidth(self) -> int:
        """The bytes in a sample."""
        return self._known(self._sampwidth, "sample width")

    def getframerate(self) -> int:
        """The frames in a second."""
        return self._known(self._framerate, "frame rate")

    def getcomptype(self) -> str:
        """The only kind of compression."""
        return "NONE"

    def getcompname(self) -> str:
        """The compression, in words."""
        return self._compname

    def getparams(self) -> Any:
        """All the parameters."""
        if not (self._nchannels and self._sampwidth):
            raise Error("not all parameters set")
        rate = self._framerate
        return _wave_params(self._nchannels, self._sampwidth, rate, self._nframes, "NONE", self._compname)


class Wave_read(_Sound):
    """A sound being read."""

    def __init__(self, f: Any) -> None:
        self._attach(f, "rb")
        try:
            self._find_samples()
        except BaseException:
            self.close()
            raise

    def _read(self, size: int) -> bytes:
        # In pieces, since the size is only a claim.
        pieces = []
        while size > 0 and (piece := self._file.read(min(size, _PIECE))):
            pieces.append(piece)
            size -= len(piece)
        return b"".join(pieces)

    def _find_samples(self) -> None:
        if len(header := self._read(12)) < 8:
            raise EOFError
        if header[:4] != b"RIFF":
            raise Error("file does not start with RIFF id")
        if header[8:] != b"WAVE":
            raise Error("not a WAVE file")
        while len(header := self._read(8)) == 8:
            name, size = struct.unpack("<4sI", header)
            if name == b"data":
                if not self._nchannels:
                    raise Error("data chunk before fmt chunk")
                self._size, self._offset = size, 0
                self._nframes = size // (self._nchannels * self._sampwidth)
                return
            left = size + size % 2
            if name == b"fmt ":
                self._read_format(start := self._read(min(size, 40)))
                left -= len(start)
            while skipped := len(self._read(min(left, _PIECE))):
                left -= skipped
        raise Error("fmt chunk and/or data chunk missing")

    def _read_format(self, data: bytes) -> None:
        if len(data) < _FORMAT.size:
            raise EOFError
        encoding, self._nchannels, self._framerate, _, _, bits = _FORMAT.unpack_from(data)
        self._sampwidth = (bits + 7) // 8
        if encoding not in (WAVE_FORMAT_PCM, WAVE_FORMAT_EXTENSIBLE):
            raise Error(f"unknown format: {encoding}")
        if encoding == WAVE_FORMAT_EXTENSIBLE and data[24:] != KSDATAFORMAT_SUBTYPE_PCM:
            from uuid import UUID

            raise Error(f"unknown extended format: {UUID(bytes_le=data[24:])}") if data[39:] else EOFError
        if not (self._sampwidth and self._nchannels):
            raise Error("bad # of channels" if self._sampwidth else "bad sample width")

    def getfp(self) -> Any:
        """The file."""
        return self._file

    def getnframes(self) -> int:
        """The number of frames that the file claims."""
        return self._nframes

    def tell(self) -> int:
        """The number of the next frame."""
        return self._offset // (self._nchannels * self._sampwidth)

    def setpos(self, pos: int) -> None:
        """Goes to a frame."""
        if not 0 <= pos <= self._nframes:
            raise Error("position not in range")
        if distance := pos * self._nchannels * self._sampwidth - self._offset:
            self._file.seek(self._file.tell() + distance)
            self._offset += distance

    def rewind(self) -> None:
        """Goes to the first frame."""
        self.setpos(0)

    def readframes(self, nframes: int) -> Any:
        """At most so many frames, or all that are left if the number is negative."""
        left = self._size - self._offset
        data = self._read(left if nframes < 0 else min(left, nframes * self._nchannels * self._sampwidth))
        self._offset += len(data)
        return _swap_if_big_endian(data, self._sampwidth)


class Wave_write(_Sound):
    """A sound being written. A file that cannot seek needs the number of frames before the first."""

    _written = 0
    # The bytes of samples that the header states, once there is one.
    _stated: int | None = None

    def __init__(self, f: Any) -> None:
        self._attach(f, "wb")

    def _check(self, is_valid: bool, problem: str = "") -> None:
        if self._written:
            raise Error("cannot change parameters after starting to write")
        if not is_valid:
            raise Error(problem)

    def setnchannels(self, nchannels: int) -> None:
        """Sets the number of channels."""
        self._check(nchannels >= 1, "bad # of channels")
        self._nchannels = nchannels

    def setsampwidth(self, sampwidth: int) -> None:
        """Sets the bytes in a sample."""
        self._check(1 <= sampwidth <= 4, "bad sample width")
        self._sampwidth = sampwidth

    def setframerate(self, framerate: float) -> None:
        """Sets the frames in a second."""
        self._check(round(framerate) > 0, "bad frame rate")
        self._framerate = round(framerate)

    def setnframes(self, nframes: int) -> None:
        """Sets the number of frames that will be written."""
        self._check(True)
        self._nframes = nframes

    def setcomptype(self, comptype: str, compname: str) -> None:
        """Accepts only "NONE"."""
        self._check(comptype == "NONE", "unsupported compression type")
        self._compname = compname

    def setparams(self, params: Any) -> None:
        """Sets what `getparams` gives."""
        channels, width, rate, frames, comptype, compname = params
        self.setnchannels(channels)
        self.setsampwidth(width)
        self.setframerate(rate)
        self.setnframes(frames)
        self.setcomptype(comptype, compname)

    def tell(self) -> int:
        """The number of frames written."""
        return self._written and self._written // (self._nchannels * self._sampwidth)

    getnframes = tell

    def _write_header(self, size: int) -> None:
        frame = self._nchannels * self._sampwidth
        try:
            layout = _FORMAT.pack(
                WAVE_FORMAT_PCM,
                self._nchannels,
                self._framerate,
                self._framerate * frame,
                frame,
                self._sampwidth * 8,
            )
            header = struct.pack("<4sI8sI16s4sI", b"RIFF", 36 + size, b"WAVEfmt ", 16, layout, b"data", size)
        except struct.error as error:
            raise Error("the sound is too large for a WAV file") from error
        self._file.write(header)
        self._stated = size

    def writeframesraw(self, data: Any) -> None:
        """Writes frames, and leaves the header's count as it is."""
        data = memoryview(data).cast("B")
        if self._stated is None:
            for value, what in (
                (self._nchannels, "# channels"),
                (self._sampwidth, "sample width"),
                (self._framerate, "sampling rate"),
            ):
                if not value:
                    raise Error(f"{what} not specified")
            frame = self._nchannels * self._sampwidth
            self._nframes = self._nframes or len(data) // frame
            self._write_header(self._nframes * frame)
        self._file.write(_swap_if_big_endian(data, self._sampwidth))
        self._written += len(data)

    def writeframes(self, data: Any) -> None:
        """Writes frames, and corrects the header's count."""
        self.writeframesraw(data)
        if self._stated != self._written:
            end = self._file.tell()
            self._file.seek(end - self._written - 44)
            self._write_header(self._written)
            self._file.seek(end)

    def close(self) -> None:
        """Completes the file."""
        try:
            if self._file is not None:
                self.writeframes(b"")
                self._file.flush()
        finally:
            super().close()


def open(f: Any, mode: str | None = None) -> Any:
    """Opens a sound, by name or from a binary file."""
    mode = getattr(f, "mode", "rb") if mode is None else mode
    if mode not in ("r", "rb", "w", "wb"):
        raise Error("mode must be 'r', 'rb', 'w', or 'wb'")
    return (Wave_read if mode[0] == "r" else Wave_write)(f)
