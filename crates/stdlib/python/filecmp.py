"""Comparing files and folders."""

import os
import stat
from functools import cached_property

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["DEFAULT_IGNORES", "clear_cache", "cmp", "cmpfiles", "dircmp"]

BUFSIZE = 1 << 16
DEFAULT_IGNORES = ["RCS", "CVS", "tags", ".git", ".hg", ".bzr", "_darcs", "__pycache__"]
_cache: dict[Any, bool] = {}


def clear_cache() -> None:
    """Forgets earlier comparisons."""
    _cache.clear()


def _have_same_bytes(first: Any, second: Any) -> bool:
    with open(first, "rb") as left, open(second, "rb") as right:
        while (piece := left.read(BUFSIZE)) == right.read(BUFSIZE):
            if not piece:
                return True
    return False


def cmp(f1: Any, f2: Any, shallow: bool = True) -> bool:
    """Whether two files are the same. If `shallow`, the same size and time are taken as proof."""
    left, right = (
        (stat.S_ISREG(it.st_mode), it.st_size, it.st_mtime_ns) for it in (os.stat(f1), os.stat(f2))
    )
    if not left[0] or left[:2] != right[:2]:
        return False
    if shallow and left == right:
        return True
    if (verdict := _cache.get(key := (f1, f2, left, right))) is None:
        if len(_cache) > 100:
            clear_cache()
        verdict = _cache[key] = _have_same_bytes(f1, f2)
    return verdict


def cmpfiles(a: Any, b: Any, common: Any, shallow: bool = True) -> tuple[list[Any], ...]:
    """The names whose files in two folders are the same, differ, and could not be compared."""
    groups: tuple[list[Any], ...] = [], [], []
    for name in common:
        try:
            groups[not cmp(os.path.join(a, name), os.path.join(b, name), shallow)].append(name)
        except OSError, ValueError:
            groups[2].append(name)
    return groups


def _lazy(work: Any) -> Any:
    return cached_property(work)


class dircmp:
    """A comparison of two folders. Each attribute is worked out when it is first read."""

    __class_getitem__: Any = classmethod(type(list[int]))

    def __init__(self, a: Any, b: Any, ignore: Any = None, hide: Any = None, *, shallow: bool = True) -> None:
        self.left, self.right, self.shallow = a, b, shallow
        self.ignore, self.hide = (
            DEFAULT_IGNORES if ignore is None else ignore,
            [".", ".."] if hide is None else hide,
        )

    def __listing(self, folder: Any) -> list[Any]:
        return sorted(set(os.listdir(folder)).difference(self.hide, self.ignore))

    def __kind(self, name: Any) -> int | None:
        try:
            left, right = (
                stat.S_IFMT(os.stat(os.path.join(it, name)).st_mode) for it in (self.left, self.right)
            )
        except OSError, ValueError:
            return None
        return left if left == right else None

    left_list, right_list = (
        _lazy(lambda self: self.__listing(self.left)),
        _lazy(lambda self: self.__listing(self.right)),
    )
    common = _lazy(lambda self: sorted({*self.left_list} & {*self.right_list}))
    left_only = _lazy(lambda self: sorted({*self.left_list} - {*self.right_list}))
    right_only = _lazy(lambda self: sorted({*self.right_list} - {*self.left_list}))
    common_dirs = _lazy(lambda self: [it for it in self.common if self.__kind(it) == stat.S_IFDIR])
    common_files = _lazy(lambda self: [it for it in self.common if self.__kind(it) == stat.S_IFREG])
    common_funny = _lazy(lambda self: sorted({*self.common} - {*self.common_dirs, *self.common_files}))
    _verdicts = _lazy(lambda self: cmpfiles(self.left, self.right, self.common_files, self.shallow))
    same_files, diff_files = _lazy(lambda self: self._verdicts[0]), _lazy(lambda self: self._verdicts[1])
    funny_files = _lazy(lambda self: self._verdicts[2])

    @cached_property
    def subdirs(self) -> dict[Any, Any]:
        """A comparison for each folder that both have."""
        pairs = {it: (os.path.join(self.left, it), os.path.join(self.right, it)) for it in self.common_dirs}
        return {
            it: type(self)(*pair, self.ignore, self.hide, shallow=self.shallow) for it, pair in pairs.items()
        }

    def report(self) -> None:
        """Prints the differences."""
        print("diff", self.left, self.right)
        for heading, names in (
            (f"Only in {self.left}", self.left_only),
            (f"Only in {self.right}", self.right_only),
            ("Identical files", self.same_files),
            ("Differing files", self.diff_files),
            ("Trouble with common files", self.funny_files),
            ("Common subdirectories", self.common_dirs),
            ("Common funny cases", self.common_funny),
        ):
            if names:
                print(heading, ":", sorted(names))

    def __report_with(self, method: str) -> None:
        self.report()
        for inner in self.subdirs.values():
            print()
            getattr(inner, method)()

    def report_partial_closure(self) -> None:
        """Also reports on the folders that both have."""
        self.__report_with("report")

    def report_full_closure(self) -> None:
        """Also reports on all the folders below."""
        self.__report_with("report_full_closure")


if __name__ == "__main__":
    __import__("_commands").run("filecmp")
