"""The names of the base of debuggers, which packages import. Debugging is not supported."""

__all__ = ["Bdb", "BdbQuit"]


class BdbQuit(Exception):
    """The user has left the debugger."""


class Bdb:
    """A debugger. Making one raises `NotImplementedError`."""

    def __init__(self, *args: object, **options: object) -> None:
        raise NotImplementedError("the debugger is not supported")
