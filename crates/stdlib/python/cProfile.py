"""The names of the profiler, which packages import. Profiling is not supported."""

__all__ = ["Profile", "run", "runctx"]


def run(*args: object, **options: object) -> None:
    """Raises `NotImplementedError`."""
    raise NotImplementedError("profiling is not supported")


class Profile:
    """A profiler. Making one raises `NotImplementedError`."""

    __init__ = run


runctx = run
