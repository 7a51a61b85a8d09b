"""Getting a child its streams, its identity and its program."""

import os
from os import _children

from _os import _is_process

from ._errors import SubprocessError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PIPE, STDOUT, DEVNULL = -1, -2, -3
_NOTHING = -1


class Plumbing:
    """The descriptors that one child needs."""

    def __init__(self) -> None:
        # For each standard stream: what the child gets, and our end of its pipe.
        self.sources: list[int | None] = []
        self.ends: list[int | None] = [None] * 3
        # Pairs of a pipe and the descriptor that the child's output is meant for, which only the host can
        # write.
        self.relays: list[tuple[int, int]] = []
        self._lent: list[int] = []

    def _pipe(self, child_reads: bool) -> tuple[int, int]:
        theirs, ours = os.pipe()[:: 1 if child_reads else -1]
        self._lent.append(theirs)
        return theirs, ours

    def add(self, given: Any, size: int) -> None:
        """Arranges the next stream."""
        stream = len(self.sources)
        source: Any = given if given is None or isinstance(given, int) else given.fileno()
        if source == PIPE:
            source, self.ends[stream] = self._pipe(stream == 0)
            if size > 0:
                import fcntl

                fcntl.fcntl(source, fcntl.F_SETPIPE_SZ, size)
        elif source == DEVNULL:
            source = _NOTHING
        elif source == STDOUT and stream == 2:
            source = 1 if self.sources[1] is None else self.sources[1]
        elif source is not None and source < 0:
            raise OSError(9, "Bad file descriptor")
        elif not _is_process():
            source = self._reach(stream, stream if source is None else source)
        self.sources.append(source)

    def _reach(self, stream: int, fd: int) -> int:
        if _children.can_pass(fd):
            return fd
        os.fstat(fd)
        if stream == 0:
            return _NOTHING
        theirs, ours = self._pipe(False)
        self.relays.append((ours, fd))
        return theirs

    def close(self, has_failed: bool) -> None:
        """Lets go of the child's ends, and of ours too if there is no child."""
        ours = [*self.ends, *(pipe for pipe, _ in self.relays)] if has_failed else []
        for fd in self._lent + ours:
            if fd is not None:
                os.close(fd)


def relay(pipe: int, target: int) -> None:
    """Copies a child's output until it ends."""
    try:
        while data := os.read(pipe, 1 << 16):
            os.write(target, data)
    finally:
        os.close(pipe)


def _account(given: Any, kind: str) -> int:
    """The number of a user or a group."""
    if isinstance(given, str):
        import grp
        import pwd

        return pwd.getpwnam(given).pw_uid if kind == "User" else grp.getgrnam(given).gr_gid
    if not isinstance(given, int):
        raise TypeError(f"{kind} must be either a string or an integer, not {type(given)}")
    if given < 0:
        raise ValueError(f"{kind} ID cannot be negative, got {given}")
    return given


def identity_steps(user: Any, group: Any, extra_groups: Any) -> list[Any]:
    """The user comes last, since it may lack the right to change the rest."""
    steps: list[Any] = []
    if isinstance(extra_groups, str):
        raise ValueError("Groups must be a list, not a string")  # noqa: TRY004
    if extra_groups is not None:
        steps.append(("groups", numbers := [_account(extra, "Group") for extra in extra_groups]))
        if any(number >= 2**32 for number in numbers):
            raise ValueError("invalid group id")
    if group is not None:
        steps.append(("group", _account(group, "Group")))
    if user is not None:
        steps.append(("user", _account(user, "User")))
    return steps


def descriptor_steps(kept: Any) -> list[Any]:
    """Keeps all descriptors from the child but the standard ones and these."""
    steps: list[Any] = []
    first = 3
    for fd in sorted(set(map(int, kept))):
        if fd < 0:
            raise ValueError("bad value(s) in fds_to_keep")
        steps += [("withhold", first, fd - 1)] * (first < fd) + [("copy", fd, fd)]
        first = max(first, fd + 1)
    return [*steps, ("withhold", first, _children.HIGHEST_DESCRIPTOR)]


def start_by_forking(
    name: Any, programs: Any, arguments: Any, env: Any, steps: Any, function: Any, late: Any
) -> int:
    """Starts a program from a copy of this process, which calls `function` after the first steps."""
    become, environment = _children._native()._become, _children.variables(env)
    import fcntl
    import marshal

    reader, low_writer = os.pipe()
    # A standard stream may be closed, and the child is about to fill its place.
    writer = fcntl.fcntl(low_writer, fcntl.F_DUPFD_CLOEXEC, 3)
    os.close(low_writer)
    with open(reader, "rb") as reports:
        try:
            if not (pid := _children.fork_quietly()):
                _be_child(become, (name, programs, arguments, environment, late), steps, function, writer)
        finally:
            os.close(writer)
        if not (report := reports.read()):
            return pid  # type: ignore[no-any-return]
    os.waitpid(pid, 0)
    kind, details = marshal.loads(report)
    raise {"OSError": OSError, "ValueError": ValueError, "TypeError": TypeError}.get(kind, SubprocessError)(
        *details
    )


def _be_child(become: Any, order: tuple[Any, ...], steps: Any, function: Any, writer: int) -> None:
    import marshal

    report: Any = "", ("Exception occurred in preexec_fn.",)
    try:
        become(None, (), (), (), steps)
        try:
            function()
        except BaseException:  # noqa: BLE001
            return
        become(*order)
    except OSError as failure:
        report = (
            "OSError",
            (failure.errno, failure.strerror, failure.filename and os.fspath(failure.filename)),
        )
    except Exception as failure:  # noqa: BLE001
        report = type(failure).__name__, (str(failure),)
    finally:
        try:
            os.write(writer, marshal.dumps(report))
        finally:
            os._exit(255)
