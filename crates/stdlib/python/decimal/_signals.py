"""Reads a context's flags or traps from a pickle that the first release wrote."""

from decimal import Context


class SignalDict(dict[type, bool]):
    def __setstate__(self, state: tuple[None, dict[str, int]]) -> None:
        for rank, signal in enumerate(Context().flags):
            self[signal] = bool(state[1]["bits"] >> rank & 1)
