"""What the tools that run another program share: finding its code, and giving it a `__main__` of its own."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Program:
    """A script, a zip application or a module. Making one raises `ImportError` or `OSError` if there is
    none."""

    def __init__(self, name: str, is_module: bool) -> None:
        from zipfile import is_zipfile

        self.name, self.file = name, name
        self.spec: Any = None
        if is_module:
            from _import import find_main

            self.spec = find_main(name)[0]
        elif os.stat(name) and is_zipfile(name):
            from zipimport import zipimporter

            sys.path.insert(0, os.path.realpath(name))
            if (spec := zipimporter(sys.path[0]).find_spec("__main__")) is None:
                raise ImportError(f"can't find '__main__' module in {name!r}")
            self.spec = spec
        elif not sys.flags.safe_path:
            sys.path[:1] = [os.path.dirname(os.path.realpath(name))]
        if self.spec:
            self.file = self.spec.origin

    def code(self) -> Any:
        """Its code, as its source now stands."""
        if self.spec:
            return self.spec.loader.get_code(self.spec.name)
        with open(self.file, "rb") as source:
            return compile(source.read(), self.file, "exec", dont_inherit=True)

    def namespace(self) -> dict[str, Any]:
        """The globals of a new `__main__`. What the program pickles must be found there."""
        module = sys.modules["__main__"] = type(sys)("__main__")
        vars(module).update(__file__=self.file, __spec__=self.spec, __builtins__=__builtins__)
        if self.spec:
            vars(module).update(__package__=self.spec.parent, __loader__=self.spec.loader)
        return vars(module)
