"""Parameters and dictionaries."""

import enum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "compression.zstd"
_MAGIC = b"\x37\xa4\x30\xec"


class _Parameter(enum.IntEnum):
    _bounds_: tuple[int, int]

    def __new__(cls, number: int, lowest: int, highest: int) -> Any:
        member = int.__new__(cls, number)
        member._value_, member._bounds_ = number, (lowest, highest)
        return member

    def bounds(self) -> tuple[int, int]:
        """The lowest and the highest value."""
        return self._bounds_


class CompressionParameter(_Parameter):
    """The keys of a compressor's options."""

    compression_level = 100, -(1 << 17), 22
    window_log = 101, 10, 31
    hash_log = 102, 6, 30
    chain_log = 103, 6, 30
    search_log = 104, 1, 30
    min_match = 105, 3, 7
    target_length = 106, 0, 1 << 17
    strategy = 107, 1, 9
    enable_long_distance_matching = 160, 0, 2
    ldm_hash_log = 161, 6, 30
    ldm_min_match = 162, 4, 4096
    ldm_bucket_size_log = 163, 1, 8
    ldm_hash_rate_log = 164, 0, 25
    content_size_flag = 200, 0, 1
    checksum_flag = 201, 0, 1
    dict_id_flag = 202, 0, 1
    nb_workers = 400, 0, 256
    job_size = 401, 0, 1 << 30
    overlap_log = 402, 0, 9


class DecompressionParameter(_Parameter):
    """The keys of a decompressor's options."""

    window_log_max = 100, 10, 31


class Strategy(enum.IntEnum):
    """The ways to look for matches, from the fastest to the most thorough."""

    fast, dfast, greedy, lazy, lazy2, btlazy2, btopt, btultra, btultra2 = range(1, 10)


def checked(options: Any, kind: Any) -> dict[int, int]:
    """The options that change anything. For those that have no 0 in their range, that is the default."""
    role, found = kind.__name__.removesuffix("Parameter").lower(), {}
    if not isinstance(options, dict | None):
        raise TypeError(f"options must be dict, not {type(options).__name__}")
    for key, value in (options or {}).items():
        if not isinstance(key, int) or (isinstance(key, _Parameter) and not isinstance(key, kind)):
            raise TypeError(f"{role} options dictionary key must not be a {type(key).__name__} attribute")
        if key not in kind:
            raise ValueError(f"invalid {role} parameter 'unknown parameter (key {key})'")
        (low, high), value = kind(key).bounds(), range(value).stop
        if value and not low <= value <= high:
            problem = f"parameter {kind(key).name!r} received an illegal value {value}"
            raise ValueError(f"{role} {problem}; the valid range is [{low}, {high}]")
        # The parameters of threads, from 400 on, could change only the time that is taken.
        if (value or not low) and key < 400:
            found[int(key)] = value
    return found


class ZstdDict:
    """What small inputs have in common. With `is_raw`, any bytes will do."""

    def __init__(self, dict_content: Any, /, *, is_raw: bool = False) -> None:
        self._content = bytes(memoryview(dict_content))
        if len(self._content) < 8:
            raise ValueError("Zstandard dictionary content too short (must have at least eight bytes)")
        if not (is_raw or self.dict_id):
            raise ValueError("invalid Zstandard dictionary")

    dict_content = property(lambda self: self._content)
    dict_id = property(
        lambda self: int.from_bytes(self._content[4:8], "little") * self._content.startswith(_MAGIC)
    )
    as_digested_dict = property(lambda self: (self, 0))
    as_undigested_dict = property(lambda self: (self, 1))
    as_prefix = property(lambda self: (self, 2))

    def __len__(self) -> int:
        return len(self._content)

    def __repr__(self) -> str:
        return f"<ZstdDict dict_id={self.dict_id} dict_size={len(self)}>"

    def __reduce__(self) -> Any:
        raise TypeError("cannot pickle 'ZstdDict' object")


def content_of(given: Any, is_reading: bool) -> tuple[bytes, bool]:
    """The bytes of a `zstd_dict` argument, and whether they are a prefix, which serves for one frame."""
    match given:
        case None:
            return b"", False
        case ZstdDict():
            return given.dict_content, False
        case (ZstdDict() as prefix, 2) if prefix.dict_id:
            # The library would know it by its start. Matches count back from its end, so that may change.
            return b"\0" + prefix.dict_content if is_reading else prefix.dict_content[1:], True
        case (ZstdDict() as dictionary, 0 | 1 | 2 as use):
            return dictionary.dict_content, use == 2
    raise TypeError("zstd_dict argument should be a ZstdDict object.")
