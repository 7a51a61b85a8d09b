"""Data and files compressed with LZMA: in the xz format, in the older lzma format, or raw."""

import operator

import _compressed
import _compression
from _compression import LZMAError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FORMAT_AUTO, FORMAT_XZ, FORMAT_ALONE, FORMAT_RAW = range(4)
CHECK_NONE, CHECK_CRC32, CHECK_CRC64, CHECK_SHA256, CHECK_ID_MAX, CHECK_UNKNOWN = 0, 1, 4, 10, 15, 16
FILTER_DELTA, FILTER_X86, FILTER_POWERPC, FILTER_IA64, FILTER_ARM, FILTER_ARMTHUMB, FILTER_SPARC = range(
    3, 10
)
FILTER_LZMA1, FILTER_LZMA2 = 0x4000_0000_0000_0001, 0x21
MF_HC3, MF_HC4, MF_BT2, MF_BT3, MF_BT4 = 3, 4, 18, 19, 20
MODE_FAST, MODE_NORMAL, PRESET_DEFAULT, PRESET_EXTREME = 1, 2, 6, 1 << 31

__all__ = [it for it in globals() if it.isupper() and it != "TYPE_CHECKING"]
__all__ += ["LZMACompressor", "LZMADecompressor", "LZMAError", "LZMAFile", "compress", "decompress"]
__all__ += ["is_check_supported", "open"]

_WINDOW_BITS = (18, 20, 21, 22, 22, 23, 23, 24, 25, 26)
_XZ_START = 0xFD


def is_check_supported(check_id: int, /) -> bool:
    """Whether a kind of checksum can be used."""
    return check_id in (CHECK_NONE, CHECK_CRC32, CHECK_CRC64, CHECK_SHA256)


def _settings(spec: Any) -> list[int]:
    """The options of an LZMA filter, with those that it leaves out taken from its preset."""
    preset = operator.index(spec.get("preset", PRESET_DEFAULT))
    if not 0 <= preset < 1 << 32:
        raise OverflowError("Value too large for uint32_t type")
    if (level := preset & ~PRESET_EXTREME) > 9:
        raise LZMAError(f"Invalid compression preset: {preset}")
    usual = {"dict_size": 1 << _WINDOW_BITS[level], "lc": 3, "lp": 0, "pb": 2}
    if preset < 4:
        usual |= {
            "mode": MODE_FAST,
            "nice_len": 128 if level < 2 else 273,
            "mf": MF_HC4,
            "depth": (4, 8, 24, 48)[level],
        }
    else:
        length = 273 if preset != level else {4: 16, 5: 32}.get(level, 64)
        usual |= {"mode": MODE_NORMAL, "nice_len": length, "mf": MF_BT4, "depth": 0}
    if spec.keys() - {"id", "preset", *usual}:
        raise ValueError("Invalid filter specifier for LZMA filter")
    return [spec.get(name, it) for name, it in usual.items()]


def _chain(filters: Any) -> tuple[str, list[int], list[int]]:
    """The last filter's kind and options, and the number and property of each one before it."""
    specs: Any = [None] if isinstance(filters, dict) else [filters[at] for at in range(len(filters))]
    before: list[int] = []
    for spec in specs:
        if not hasattr(spec, "keys"):
            raise TypeError("Filter specifier must be a dict or dict-like object")
        if "id" not in spec:
            raise ValueError('Filter specifier must have an "id" entry')
        if spec["id"] in (FILTER_LZMA1, FILTER_LZMA2):
            if spec is specs[-1]:
                return "lzma1" if spec["id"] == FILTER_LZMA1 else "lzma2", _settings(spec), before
            break
        name, usual = ("dist", 1) if spec["id"] == FILTER_DELTA else ("start_offset", 0)
        if not FILTER_DELTA <= spec["id"] <= FILTER_SPARC or spec.keys() - {"id", name}:
            raise ValueError(f"Invalid filter specifier: {spec!r}")
        before += spec["id"], spec.get(name, usual)
    raise LZMAError("Invalid or unsupported options")


class LZMACompressor(_compressed.Compressor):
    """Compresses one stream, by a preset or by a chain of filters."""

    def __init__(
        self, format: int = FORMAT_XZ, check: int = -1, preset: Any = None, filters: Any = None
    ) -> None:
        format, check = operator.index(format), operator.index(check)
        if format != FORMAT_XZ and check not in (-1, CHECK_NONE):
            raise ValueError("Integrity checks are only supported by FORMAT_XZ")
        if preset is not None and filters is not None:
            raise ValueError("Cannot specify both preset and filter chain")
        if format not in (FORMAT_XZ, FORMAT_ALONE, FORMAT_RAW):
            raise ValueError(f"Invalid container format: {format}")
        if format == FORMAT_RAW and filters is None:
            raise ValueError("Must specify filters for FORMAT_RAW")
        usual = FILTER_LZMA1 if format == FORMAT_ALONE else FILTER_LZMA2
        kind, settings, before = _chain(
            [{"id": usual, "preset": PRESET_DEFAULT if preset is None else preset}]
            if filters is None
            else filters
        )
        if format == FORMAT_ALONE and (kind != "lzma1" or before):
            raise ValueError("Invalid filter chain for FORMAT_ALONE - must be a single LZMA1 filter")
        if format == FORMAT_XZ and kind != "lzma2":
            raise LZMAError("Invalid or unsupported options")
        kind = {FORMAT_XZ: "xz", FORMAT_ALONE: "alone"}.get(format, kind)
        self._stream = _compression.lzma_encoder(
            kind, CHECK_CRC64 if check == -1 else check, settings, before
        )


class LZMADecompressor(_compressed.Decompressor):
    """Decompresses one stream. `memlimit` refuses one that would need more bytes of memory."""

    def __init__(self, format: int = FORMAT_AUTO, memlimit: Any = None, filters: Any = None) -> None:
        self._format, self._most = (
            operator.index(format),
            -1 if memlimit is None else operator.index(memlimit),
        )
        if format not in range(4):
            raise ValueError(f"Invalid container format: {format}")
        if format == FORMAT_RAW and memlimit is not None:
            raise ValueError("Cannot specify memory limit with FORMAT_RAW")
        if (format == FORMAT_RAW) == (filters is None):
            raise ValueError("Filters must be specified for FORMAT_RAW, and for no other format")
        self._stream = None if filters is None else _compression.raw_lzma_decoder(*_chain(filters))

    @property
    def check(self) -> Any:
        """The kind of checksum that the stream has."""
        if self._format in (FORMAT_ALONE, FORMAT_RAW):
            return CHECK_NONE
        return CHECK_UNKNOWN if not self._stream or self._stream.check is None else self._stream.check

    def decompress(self, data: Any, max_length: int = -1) -> Any:
        max_length = operator.index(max_length)
        if self._stream is None:
            if not (first := memoryview(data).cast("B")[:1]):
                return b""
            self._format = self._format or (FORMAT_XZ if first[0] == _XZ_START else FORMAT_ALONE)
            self._stream = _compression.lzma_decoder(
                "xz" if self._format == FORMAT_XZ else "alone", self._most
            )
        try:
            return super().decompress(data, max_length)
        except ValueError:
            raise LZMAError("Corrupt input data") from None


class LZMAFile(_compressed.CompressedFile):
    """A compressed binary file, at a path or within another file."""

    def __init__(
        self,
        filename: Any = None,
        mode: str = "r",
        *,
        format: Any = None,
        check: int = -1,
        preset: Any = None,
        filters: Any = None,
    ) -> None:
        if mode in ("r", "rb") and (check != -1 or preset is not None):
            raise ValueError("Cannot specify an integrity check or a preset when opening a file for reading")
        self._open(
            filename,
            mode,
            lambda: LZMACompressor(FORMAT_XZ if format is None else format, check, preset, filters),
            lambda: LZMADecompressor(FORMAT_AUTO if format is None else format, None, filters),
            LZMAError,
        )


def open(
    filename: Any,
    mode: str = "rb",
    *,
    encoding: Any = None,
    errors: Any = None,
    newline: Any = None,
    **options: Any,
) -> Any:
    """Opens a compressed file, as text if the mode has a "t". The options are those of `LZMAFile`."""
    return _compressed.open_file(
        lambda it: LZMAFile(filename, it, **options), mode, encoding, errors, newline
    )


def compress(
    data: Any, format: int = FORMAT_XZ, check: int = -1, preset: Any = None, filters: Any = None
) -> Any:
    """Some bytes as one stream."""
    compressor = LZMACompressor(format, check, preset, filters)
    return compressor.compress(data) + compressor.flush()


def decompress(data: Any, format: int = FORMAT_AUTO, memlimit: Any = None, filters: Any = None) -> bytes:
    """The contents of one or more streams."""
    return _compressed.decompress_all(
        data, lambda: LZMADecompressor(format, memlimit, filters), LZMAError, LZMAError
    )
