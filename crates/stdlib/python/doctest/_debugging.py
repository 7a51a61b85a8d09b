"""Running examples under the debugger."""

import pdb  # noqa: T100
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class RedirectedPdb(pdb.Pdb):
    """Talks on the real standard output, while that of the examples is being captured."""

    def __init__(self, out: Any) -> None:
        super().__init__(stdout=out, nosigint=True)
        self.use_rawinput, self._out = True, out

    def interaction(self, *args: Any) -> None:
        captured, sys.stdout = sys.stdout, self._out
        try:
            super().interaction(*args)
        finally:
            sys.stdout = captured


def debug_script(src: str, pm: bool = False, globs: Any = None) -> None:
    """Debugs source: from its start, or with `pm` only where it fails."""
    names, debugger = dict(globs or {}), pdb.Pdb(nosigint=True)
    if not pm:
        return debugger.run(f"exec({src!r})", names, names)
    try:
        exec(src, names, names)  # noqa: S102
    except Exception as error:  # noqa: BLE001
        print(error)
        debugger.reset()
        debugger.interaction(None, error.__traceback__)
