"""The names of the debugger, which packages import. Debugging is not supported."""


def set_trace(*args: object, **options: object) -> None:
    """Raises `NotImplementedError`."""
    raise NotImplementedError("the debugger is not supported")


class Pdb:
    """A debugger. Making one raises `NotImplementedError`."""

    __init__ = set_trace


pm = post_mortem = run = runcall = runeval = set_trace
