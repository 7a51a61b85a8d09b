"""The part of a debugger that decides where a program stops. A subclass of `Bdb` decides what happens
there."""

import sys

from ._points import Breakpoint, BreakTable, effective
from ._points import checkfuncname as checkfuncname

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

__all__ = ["Bdb", "BdbQuit", "Breakpoint"]

GENERATOR_AND_COROUTINE_FLAGS = 0x20 | 0x80 | 0x200
_NO_LINE = -1


class BdbQuit(Exception):
    """Ends the program that is being debugged."""


def _can_yield(frame: Any) -> bool:
    return bool(frame and frame.f_code.co_flags & GENERATOR_AND_COROUTINE_FLAGS)


def _outwards(frame: Any) -> Iterator[Any]:
    while frame is not None:
        yield frame
        frame = frame.f_back


class Bdb(BreakTable):
    """Stops in `stopframe` from `stoplineno` on, or anywhere if there is no such frame, and at
    breakpoints."""

    botframe: Any = None
    stopframe: Any = None
    returnframe: Any = None
    stoplineno, quitting = 0, False

    def __init__(self, skip: Iterable[str] | None = None, backend: str = "settrace") -> None:
        if backend not in ("settrace", "monitoring"):
            raise ValueError(f"Invalid backend '{backend}'")
        BreakTable.__init__(self)
        # `sys.settrace` is itself built on monitoring, so one way serves for both.
        self.skip, self.backend = set(skip) if skip else None, backend
        self.frame_returning: Any = None
        self.enterframe: Any = None
        self.__borrowed: list[tuple[Any, bool, bool]] = []
        self.__stepped: list[Any] = []
        self.__leaving: tuple[Any, int] | None = None

    def start_trace(self) -> None:
        """Starts to watch this thread."""
        sys.settrace(self.trace_dispatch)

    def stop_trace(self) -> None:
        """Stops watching this thread."""
        sys.settrace(None)

    def reset(self) -> None:
        """Gets ready for a new run."""
        import linecache

        linecache.checkcache()
        self.botframe = None
        self.__aim(None)

    def trace_dispatch(self, frame: Any, event: str, arg: Any) -> Any:
        """The trace function. It hands each event to the `dispatch_` method of that name."""
        if self.quitting:
            return None
        outer, self.enterframe = self.enterframe, frame
        try:
            if event == "line":
                return self.dispatch_line(frame)
            if event in ("call", "return", "exception", "opcode"):
                return getattr(self, f"dispatch_{event}")(frame, arg)
            return self.trace_dispatch
        finally:
            self.enterframe = outer

    def __after_stop(self) -> Any:
        if self.quitting:
            raise BdbQuit
        return self.trace_dispatch

    def dispatch_line(self, frame: Any) -> Any:
        """Calls `user_line` if this is a place to stop."""
        is_wanted = self.stop_here(frame) or self.break_here(frame)
        if is_wanted and self.__leaving != (frame, frame.f_lineno):
            self.user_line(frame)
        return self.__after_stop()

    def dispatch_call(self, frame: Any, arg: Any) -> Any:
        """Calls `user_call` if the program might stop in this frame."""
        if self.botframe is None:
            self.botframe = frame.f_back
        elif not (self.stop_here(frame) or self.break_anywhere(frame)):
            return None
        elif not (self.stopframe and _can_yield(frame)):
            self.user_call(frame, arg)
        return self.__after_stop()

    def dispatch_return(self, frame: Any, arg: Any) -> Any:
        """Calls `user_return` if this is a place to stop. A yield is one only while stepping."""
        is_wanted = self.stop_here(frame) or frame == self.returnframe
        if is_wanted and not (self.stopframe and _can_yield(frame)):
            self.frame_returning = frame
            try:
                self.user_return(frame, arg)
            finally:
                self.frame_returning = None
            self.__after_stop()
            if self.stoplineno != _NO_LINE and self.stopframe is frame:
                self.__aim(None)
        if is_wanted and self.stoplineno != _NO_LINE:
            self.__watch_caller(frame)
        return self.trace_dispatch

    def dispatch_exception(self, frame: Any, arg: Any) -> Any:
        """Calls `user_exception` if this is a place to stop, or the generator that was being followed has
        ended."""
        kind, _, traceback = arg
        if self.stop_here(frame):
            is_wanted = not (kind is StopIteration and traceback is None and _can_yield(frame))
        else:
            is_followed = self.stopframe is not frame and _can_yield(self.stopframe)
            is_wanted = is_followed and kind in (StopIteration, GeneratorExit)
        if is_wanted:
            self.user_exception(frame, arg)
        return self.__after_stop()

    def dispatch_opcode(self, frame: Any, arg: Any) -> Any:
        """Calls `user_opcode` if this is a place to stop."""
        if self.stop_here(frame):
            self.user_opcode(frame)
        return self.__after_stop()

    def is_skipped_module(self, module_name: str | None) -> bool:
        """Whether the name fits one of the patterns of `skip`."""
        from fnmatch import fnmatch

        return module_name is not None and any(fnmatch(module_name, it) for it in self.skip or ())

    def stop_here(self, frame: Any) -> bool:
        """Whether the last command asked to stop where the frame is."""
        if self.skip and self.is_skipped_module(frame.f_globals.get("__name__")):
            return False
        if self.stopframe is None:
            return True
        return frame is self.stopframe and _NO_LINE != self.stoplineno <= frame.f_lineno

    def break_here(self, frame: Any) -> bool:
        """Whether a breakpoint stops the frame where it is. A temporary one is then cleared."""
        file = self.canonic(frame.f_code.co_filename)
        lines = self.breaks.get(file, ())
        # A function's breakpoint may be kept under the line of its `def`.
        line = frame.f_lineno if frame.f_lineno in lines else frame.f_code.co_firstlineno
        point, may_clear = effective(file, line, frame) if line in lines else (None, None)
        if point is not None:
            self.currentbp = point.number
            if may_clear and point.temporary:
                self.do_clear(str(point.number))
        return point is not None

    def break_anywhere(self, frame: Any) -> bool:
        """Whether the frame's code has a breakpoint."""
        code = frame.f_code
        lines = self.breaks.get(self.canonic(code.co_filename))
        return bool(lines and (code.co_firstlineno in lines or any(it[2] in lines for it in code.co_lines())))

    def do_clear(self, arg: str) -> Any:
        """Must clear the temporary breakpoint with this number."""
        raise NotImplementedError("subclass of bdb must implement do_clear()")

    def user_call(self, frame: Any, argument_list: Any) -> None:
        """Called on entering a frame in which the program might stop."""

    def user_line(self, frame: Any) -> None:
        """Called when the program stops at a line."""

    def user_return(self, frame: Any, return_value: Any) -> None:
        """Called when the program stops at a return."""

    def user_exception(self, frame: Any, exc_info: Any) -> None:
        """Called when the program stops at an exception."""

    def user_opcode(self, frame: Any) -> None:
        """Called when the program stops at an instruction."""

    def __aim(self, frame: Any, line: int = 0, returning: Any = None, leaving: Any = None) -> None:
        """Says where to stop next. A loop within the line that the frame `leaving` is on is not stopped
        in."""
        self.stopframe, self.stoplineno, self.returnframe, self.quitting = frame, line, returning, False
        self.__leaving = leaving and (leaving, leaving.f_lineno)
        while self.__stepped:
            self.__stepped.pop().f_trace_opcodes = False

    def __watch_caller(self, frame: Any) -> None:
        caller = frame.f_back
        if caller is not None and caller is not self.botframe and not caller.f_trace:
            caller.f_trace = self.trace_dispatch

    def set_until(self, frame: Any, lineno: int | None = None) -> None:
        """Stops at a later line of the frame, or at its return."""
        self.__aim(frame, frame.f_lineno + 1 if lineno is None else lineno, frame)

    def set_step(self) -> None:
        """Stops at the next line, in any frame."""
        self.__aim(None, leaving=self.enterframe)

    def set_stepinstr(self) -> None:
        """Stops at the next instruction."""
        self.__aim(None)
        for frame in _outwards(self.enterframe):
            frame.f_trace_opcodes = True
            self.__stepped.append(frame)
            if frame is self.botframe:
                break

    def set_next(self, frame: Any) -> None:
        """Stops at the frame's next line."""
        self.__aim(frame, leaving=frame)

    def set_return(self, frame: Any) -> None:
        """Stops when the frame returns."""
        if _can_yield(frame):
            self.__aim(frame, _NO_LINE, frame)
        else:
            self.__aim(frame.f_back, returning=frame)

    def set_trace(self, frame: Any = None) -> None:
        """Starts to debug at the next instruction of the frame, which is the caller's by default."""
        self.stop_trace()
        self.reset()
        start = frame or sys._getframe(1)
        for self.botframe in _outwards(start):
            self.__borrowed.append(
                (self.botframe, self.botframe.f_trace_lines, self.botframe.f_trace_opcodes)
            )
            self.botframe.f_trace, self.botframe.f_trace_lines = self.trace_dispatch, True
        outer, self.enterframe = self.enterframe, start
        self.set_stepinstr()
        self.enterframe = outer
        self.start_trace()

    def set_continue(self) -> None:
        """Stops only at breakpoints. With none, the program is no longer watched."""
        self.__aim(self.botframe, _NO_LINE)
        if self.breaks:
            return
        self.stop_trace()
        for frame in _outwards(sys._getframe(1)):
            if frame is self.botframe:
                break
            frame.f_trace = None
        while self.__borrowed:
            frame, frame.f_trace_lines, frame.f_trace_opcodes = self.__borrowed.pop()

    def set_quit(self) -> None:
        """Has `BdbQuit` raised in the program."""
        self.__aim(self.botframe)
        self.quitting = True
        self.stop_trace()

    def set_break(
        self, filename: str, lineno: int, temporary: bool = False, cond: Any = None, funcname: Any = None
    ) -> str | None:
        """Sets a breakpoint, or returns why it cannot."""
        refusal = self._add_break(filename, lineno, temporary, cond, funcname)
        for frame in _outwards(self.enterframe):
            if self.break_anywhere(frame):
                frame.f_trace = self.trace_dispatch
        return refusal

    def get_stack(self, f: Any, t: Any) -> tuple[list[tuple[Any, int]], int]:
        """The frames above `f` and those of the traceback below it, with their lines, and the index of
        `f`."""
        stack: list[tuple[Any, int]] = []
        for frame in _outwards(f):
            stack.append((frame, frame.f_lineno))
            if frame is self.botframe:
                break
        stack.reverse()
        above = len(stack)
        entry = t.tb_next if t is not None and t.tb_frame is f else t
        while entry is not None:
            stack.append((entry.tb_frame, entry.tb_lineno))
            entry = entry.tb_next
        return stack, max((above or len(stack)) - 1, 0)

    def format_stack_entry(self, frame_lineno: tuple[Any, int | None], lprefix: str = ": ") -> str:
        """The file, line and function of an entry of the stack, with any result and its line of source."""
        import linecache
        import reprlib

        frame, line = frame_lineno
        file = self.canonic(frame.f_code.co_filename)
        text = f"{file}({line}){frame.f_code.co_name or '<lambda>'}()"
        if "__return__" in frame.f_locals:
            text += "->" + reprlib.repr(frame.f_locals["__return__"])
        if line is None:
            return f"{text}{lprefix}Warning: lineno is None"
        source = linecache.getline(file, line, frame.f_globals)
        return text + lprefix + source.strip() if source else text

    def __debug(self, function: Callable[..., Any], /, *args: Any, **keywords: Any) -> Any:
        self.reset()
        self.start_trace()
        try:
            return function(*args, **keywords)
        except BdbQuit:
            return None
        finally:
            self.quitting = True
            self.stop_trace()

    def run(self, cmd: Any, globals: Any = None, locals: Any = None) -> None:
        """Debugs statements, in the namespace of `__main__` by default."""
        code = compile(cmd, "<string>", "exec") if isinstance(cmd, str) else cmd
        self.__debug(exec, code, vars(sys.modules["__main__"]) if globals is None else globals, locals)

    def runeval(self, expr: Any, globals: Any = None, locals: Any = None) -> Any:
        """Debugs an expression, and returns its value."""
        return self.__debug(eval, expr, vars(sys.modules["__main__"]) if globals is None else globals, locals)

    def runctx(self, cmd: Any, globals: Any, locals: Any) -> None:
        """The same as `run`."""
        self.run(cmd, globals, locals)

    def runcall(self, func: Callable[..., Any], /, *args: Any, **kwds: Any) -> Any:
        """Debugs a call, and returns its result."""
        return self.__debug(func, *args, **kwds)


def set_trace() -> None:
    """Starts a `Bdb` in the caller's frame."""
    Bdb().set_trace(sys._getframe(1))
