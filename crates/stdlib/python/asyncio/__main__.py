"""A prompt at which `await` can be used.

The loop runs in a thread of its own, so tasks go on between inputs.
"""

import ast
import asyncio
import code
import contextvars
import inspect
import sys
import threading
from concurrent.futures import Future

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Console(code.InteractiveConsole):
    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        super().__init__({"__name__": "__main__", "__doc__": None, "asyncio": asyncio}, "<stdin>")
        self.compile.compiler.flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self.loop, self.context = loop, contextvars.copy_context()
        self.task: Any = None

    async def _run(self, compiled: Any, done: Future[SystemExit | None]) -> None:
        leaving = None
        try:
            result = eval(compiled, self.locals)
            if compiled.co_flags & inspect.CO_COROUTINE:
                await result
        except SystemExit as request:
            leaving = request
        except asyncio.CancelledError:
            self.write("\nKeyboardInterrupt\n" if self.task.cancelling() else "asyncio.CancelledError\n")
        except BaseException:  # noqa: BLE001
            self.showtraceback()
        done.set_result(leaving)

    def _start(self, compiled: Any, done: Future[SystemExit | None]) -> None:
        self.task = self.loop.create_task(self._run(compiled, done), context=self.context)

    def runcode(self, code: Any) -> None:
        self.loop.call_soon_threadsafe(self._start, code, done := Future[SystemExit | None]())
        try:
            leaving = done.result()
        except KeyboardInterrupt:
            self.loop.call_soon_threadsafe(lambda: self.task.cancel())
            leaving = done.result()
        if leaving:
            raise leaving


def main() -> None:
    if sys.argv[1:]:
        sys.exit("-m asyncio starts a prompt, and takes no arguments")
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="asyncio", daemon=True).start()
    console = Console(loop)
    if sys.stdin.isatty():
        import readline
        import rlcompleter

        readline.set_completer(rlcompleter.Completer(console.locals).complete)
        readline.parse_and_bind("tab: complete")
    banner = f'asyncio REPL {sys.version} on {sys.platform}\nUse "await" directly instead of "asyncio.run()".'
    console.interact("" if sys.flags.quiet else f"{banner}\n>>> import asyncio", "exiting asyncio REPL...")


if __name__ == "__main__":
    main()
