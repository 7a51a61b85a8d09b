"""Questions about live objects: their kinds, members, signatures, sources and frames."""

from ._frames import *
from ._kinds import *
from ._members import *
from ._parameters import BoundArguments, Parameter, Signature, _empty, _ParameterKind  # noqa: F401
from ._signatures import *
from ._source import *

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def get_annotations(obj: Any, **options: Any) -> Any:
    """The same as `annotationlib.get_annotations`."""
    import annotationlib

    return annotationlib.get_annotations(obj, **options)


def __getattr__(name: str) -> Any:
    if name != "BufferFlags":
        raise AttributeError(f"module 'inspect' has no attribute {name!r}")
    from enum import IntFlag

    names = """SIMPLE WRITABLE FORMAT ND STRIDES C_CONTIGUOUS F_CONTIGUOUS ANY_CONTIGUOUS INDIRECT CONTIG
    CONTIG_RO STRIDED STRIDED_RO RECORDS RECORDS_RO FULL FULL_RO READ WRITE"""
    values = 0, 1, 4, 8, 24, 56, 88, 152, 280, 9, 8, 25, 24, 29, 28, 285, 284, 256, 512
    make: Any = IntFlag
    return globals().setdefault(
        name, make(name, dict(zip(names.split(), values, strict=True)), module=__name__)
    )


__all__ = [name for name in dir() if name[0] != "_" and name != "TYPE_CHECKING"]
