"""Writing out where the threads are: on request, after a time, or on a signal."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MOST_FRAMES = 100
_is_enabled = False
_cancelled: list[Any] = []
_replaced: dict[int, Any] = {}


def _descriptor(file: Any) -> int:
    if file is None and (file := sys.stderr) is None:
        raise RuntimeError("sys.stderr is None")
    if isinstance(file, int):
        if file < 0:
            raise ValueError("file is not a valid file descriptor")
        return file
    number: int = file.fileno()
    file.flush()
    return number


def _stack(title: str, frame: Any) -> str:
    lines = [f"{title} (most recent call first):"]
    while frame and len(lines) <= _MOST_FRAMES:
        lines.append(f'  File "{frame.f_code.co_filename}", line {frame.f_lineno} in {frame.f_code.co_name}')
        frame = frame.f_back
    return "\n".join(lines + ["  ..."] * bool(frame)) + "\n"


def _dump(number: int, all_threads: bool, own_frame: Any, heading: str = "") -> None:
    from _thread import get_ident

    frames = sys._current_frames() | {get_ident(): own_frame}
    stacks = [
        _stack(f"{'Current thread' if ident == get_ident() else 'Thread'} {ident:#018x}", frame)
        for ident, frame in reversed(frames.items())
        if frame
    ]
    text = heading + ("\n".join(stacks) if all_threads else _stack("Stack", own_frame))
    os.write(number, text.encode("ascii", "backslashreplace"))


def dump_traceback(file: Any = None, all_threads: bool = True) -> None:
    """Writes the stacks now."""
    _dump(_descriptor(file), all_threads, sys._getframe(1))


def enable(file: Any = None, all_threads: bool = True, c_stack: bool = True) -> None:
    """Only notes the request: with no native extensions, a script has no way to cause a fault."""
    global _is_enabled
    _descriptor(file)
    _is_enabled = True


def disable() -> bool:
    """Takes that back, and says whether it had been made."""
    global _is_enabled
    was_enabled, _is_enabled = _is_enabled, False
    return was_enabled


def is_enabled() -> bool:
    """Whether `enable` is in force."""
    return _is_enabled


def dump_traceback_later(timeout: float, repeat: bool = False, file: Any = None, exit: bool = False) -> None:
    """Writes the stacks after some seconds, unless that is cancelled."""
    import threading
    from datetime import timedelta

    if timeout <= 0:
        raise ValueError("timeout must be greater than 0")
    number, heading = _descriptor(file), f"Timeout ({timedelta(seconds=timeout)})!\n"
    cancel_dump_traceback_later()
    _cancelled.append(cancelled := threading.Event())

    def watch() -> None:
        while not cancelled.wait(timeout):
            _dump(number, True, None, heading)
            if exit:
                os._exit(1)
            if not repeat:
                break

    threading.Thread(target=watch, daemon=True).start()


def cancel_dump_traceback_later() -> None:
    """Cancels that."""
    while _cancelled:
        _cancelled.pop().set()


def register(signum: int, file: Any = None, all_threads: bool = True, chain: bool = False) -> None:
    """Writes the stacks whenever a signal comes."""
    import signal

    number = _descriptor(file)

    def handle(_: int, frame: Any) -> None:
        _dump(number, all_threads, frame)
        if chain and callable(_replaced[signum]):
            _replaced[signum](signum, frame)

    _replaced.setdefault(signum, signal.signal(signum, handle))


def unregister(signum: int, /) -> bool:
    """Gives a signal back to its earlier handler, and says whether it had been registered."""
    import signal

    if is_registered := signum in _replaced:
        signal.signal(signum, _replaced.pop(signum))
    return is_registered
