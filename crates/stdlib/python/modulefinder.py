"""Finding the modules that a script imports, from its source and without running it."""

import ast
import os
import sys
from collections import deque
from importlib.machinery import BuiltinImporter, FrozenImporter, PathFinder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

packagePathMap: dict[str, list[str]] = {}
replacePackageMap: dict[str, str] = {}


def AddPackagePath(packagename: str, path: str) -> None:
    """Records a folder that a package adds to its path when it runs."""
    packagePathMap.setdefault(packagename, []).append(path)


def ReplacePackage(oldname: str, newname: str) -> None:
    """Records that a package stands in for another."""
    replacePackageMap[oldname] = newname


class Module:
    """A module that was found, with the names that it binds."""

    def __init__(self, name: str, file: Any = None, path: Any = None) -> None:
        self.__name__, self.__file__, self.__path__ = name, file, path
        self.globalnames: dict[str, int] = {}
        # The modules that it takes all names from, where those names are not known.
        self.starimports: dict[str, int] = {}

    def __repr__(self) -> str:
        parts = [repr(part) for part in (self.__name__, self.__file__, self.__path__) if part is not None]
        return f"Module({', '.join(parts)})"


class ModuleFinder:
    """Gathers in `modules` what scripts import, and in `badmodules` who imports what cannot be found."""

    def __init__(
        self, path: Any = None, debug: int = 0, excludes: Any = None, replace_paths: Any = None
    ) -> None:
        if replace_paths:
            raise NotImplementedError("replace_paths changes code objects, and none are kept")
        self.path, self.debug, self.excludes = sys.path if path is None else path, debug, excludes or []
        self.modules: dict[str, Module] = {}
        self.badmodules: dict[str, dict[str, int]] = {}
        self._unread: deque[Module] = deque()
        self._stars: list[tuple[Module, Module]] = []

    def run_script(self, pathname: Any) -> None:
        """Follows the imports of a script."""
        self._add(Module("__main__", os.fspath(pathname)))
        self._read_all()

    def load_file(self, pathname: Any) -> None:
        """Follows the imports of a module's file."""
        self._add(Module(os.path.splitext(os.path.basename(pathname))[0], os.fspath(pathname)))
        self._read_all()

    def import_hook(self, name: str, caller: Any = None, fromlist: Any = None, level: int = -1) -> None:
        """Follows one import, and raises `ImportError` if it would fail."""
        name = self._absolute(name, caller, level)
        if not (module := self._find(name)):
            raise ImportError(f"No module named {name}")
        for item in fromlist if fromlist and module.__path__ is not None else ():
            if item != "*" and not self._find(f"{name}.{item}"):
                raise ImportError(f"No module named {name}.{item}")
        self._read_all()

    def _add(self, module: Module) -> Module:
        if self.debug:
            print("found", module)
        self.modules[module.__name__] = module
        if module.__file__:
            self._unread.append(module)
        return module

    def _absolute(self, name: str, caller: Any, level: int) -> str:
        if level <= 0:
            return name
        package = caller.__name__.split(".")[: None if caller.__path__ else -1]
        if level > len(package):
            return "." * level + name
        return ".".join(filter(None, [*package[: len(package) - level + 1], name]))

    def _find(self, name: str) -> Module | None:
        if known := self.modules.get(replacePackageMap.get(name, name)):
            return known
        package, dot, _ = name.rpartition(".")
        parent = self._find(package) if package else None
        if name in self.excludes or (dot and (not parent or parent.__path__ is None)):
            return None
        spec = BuiltinImporter.find_spec(name) or PathFinder.find_spec(
            name, parent.__path__ if parent else self.path
        )
        if not (spec := spec or FrozenImporter.find_spec(name)):
            return None
        folders: Any = spec.submodule_search_locations
        if folders is not None:
            name = replacePackageMap.get(name, name)
            folders = [*folders, *packagePathMap.get(name, ())]
        return self._add(Module(name, spec.origin if spec.has_location else None, folders))

    def _need(self, name: str, caller: Module) -> Module | None:
        if not (module := self._find(name)):
            self.badmodules.setdefault(name, {})[caller.__name__] = 1
        return module

    def _read_all(self) -> None:
        while self._unread:
            module = self._unread.popleft()
            with open(module.__file__, "rb") as file:
                pending = [(node, True) for node in reversed(ast.parse(file.read(), module.__file__).body)]
            while pending:
                node, is_global = pending.pop()
                names = self._follow(node, module)
                module.globalnames.update(dict.fromkeys(names if is_global else (), 1))
                is_global &= not isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda))
                children: Any = list(ast.iter_child_nodes(node))
                pending += [(child, is_global) for child in reversed(children)]
        # Until nothing changes, since names can pass through a chain of such imports.
        while stars := [
            (taker, giver)
            for taker, giver in self._stars
            if giver.globalnames.keys() - taker.globalnames or giver.starimports.keys() - taker.starimports
        ]:
            for taker, giver in stars:
                taker.globalnames |= giver.globalnames
                taker.starimports |= giver.starimports

    def _follow(self, node: ast.AST, module: Module) -> list[str]:
        """Finds what a node imports, and returns the names that it binds."""
        match node:
            case ast.Import(names=aliases):
                for alias in aliases:
                    self._need(alias.name, module)
                return [alias.asname or alias.name.partition(".")[0] for alias in aliases]
            case ast.ImportFrom(names=aliases):
                source = self._need(name := self._absolute(node.module or "", module, node.level), module)
                if aliases[0].name == "*":
                    if source and source.__file__:
                        self._stars.append((module, source))
                    else:
                        module.starimports[name] = 1
                    return []
                for alias in aliases if source and source.__path__ is not None else ():
                    self._need(f"{name}.{alias.name}", module)
                return [alias.asname or alias.name for alias in aliases]
            case ast.Name(ctx=ast.Store()):
                return [node.id]
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                return [node.name]
        return []

    def any_missing_maybe(self) -> tuple[list[str], list[str]]:
        """The modules that are missing, and those that could be mere names in their packages."""
        certain: list[str] = []
        possible: list[str] = []
        for name in sorted(self.badmodules.keys() - self.excludes):
            package, _, item = name.rpartition(".")
            if not (parent := self.modules.get(package)) or package in self.badmodules[name]:
                certain.append(name)
            elif item not in parent.globalnames:
                (possible if parent.starimports or not parent.__file__ else certain).append(name)
        return certain, possible

    def any_missing(self) -> list[str]:
        """Both lists of `any_missing_maybe` as one."""
        return [name for names in self.any_missing_maybe() for name in names]

    def report(self) -> None:
        """Prints what was found, and what was not."""
        print(f"\n  {'Name':25} File\n  {'----':25} ----")
        for name, module in sorted(self.modules.items()):
            print("m" if module.__path__ is None else "P", f"{name:25}", module.__file__ or "")
        headings = "Missing modules:", "Submodules that may be missing, or may be names in their packages:"
        for heading, names in zip(headings, self.any_missing_maybe(), strict=True):
            if names:
                print(f"\n{heading}")
            for name in names:
                print("?", name, "imported from", ", ".join(sorted(self.badmodules[name])))


if __name__ == "__main__":
    __import__("_commands").run("modulefinder")
