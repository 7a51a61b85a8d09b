"""Showing a page in the user's browser."""

import os
import shlex
import shutil
import subprocess
import sys
import threading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Error", "get", "open", "open_new", "open_new_tab", "register"]


class Error(Exception):
    """No browser can be found."""


class BaseBrowser:
    """The base of controllers."""

    def __init__(self, name: str = "") -> None:
        self.name, self.basename = name, os.path.basename(name)

    def open(self, url: str, new: int = 0, autoraise: bool = True) -> bool:
        """Shows a page, and says whether it could. `new` is 1 for a new window, and 2 for a new tab."""
        raise NotImplementedError

    def open_new(self, url: str) -> bool:
        """Shows a page in a new window."""
        return self.open(url, 1)

    def open_new_tab(self, url: str) -> bool:
        """Shows a page in a new tab."""
        return self.open(url, 2)


class GenericBrowser(BaseBrowser):
    """A program that is waited for. It is a name, or a list of words in which `%s` stands for the URL."""

    # The options that ask for the same window, a new one and a new tab.
    _placements = ("", "", "")

    def __init__(self, name: Any) -> None:
        words: Any = [name, "%s"] if isinstance(name, str) else name
        self.args = list(words[1:])
        super().__init__(words[0])

    def _run(self, command: list[str]) -> bool:
        return subprocess.call(command) == 0

    def open(self, url: str, new: int = 0, autoraise: bool = True) -> bool:
        """Runs the program."""
        sys.audit("webbrowser.open", url)
        if url.lstrip().startswith("-"):
            raise ValueError(f"a URL cannot start with a dash, which marks an option: {url!r}")
        if new not in (0, 1, 2):
            raise Error(f"Bad 'new' parameter to open(); expected 0, 1, or 2, got {new}")
        try:
            return self._run(
                [self.name, *self._placements[new].split(), *(word.replace("%s", url) for word in self.args)]
            )
        except OSError:
            return False


class BackgroundBrowser(GenericBrowser):
    """A program that is left running."""

    def _run(self, command: list[str]) -> bool:
        nowhere = subprocess.DEVNULL
        process = subprocess.Popen(
            command, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True
        )
        try:
            return process.wait(0.2) == 0
        except subprocess.TimeoutExpired:
            return True


class Mozilla(BackgroundBrowser):
    """Firefox and its kin."""

    _placements = ("", "-new-window", "-new-tab")


class Chrome(BackgroundBrowser):
    """Chrome and its kin."""

    _placements = ("", "--new-window", "")


Chromium = Edge = Opera = Chrome

_GRAPHICAL = {
    BackgroundBrowser: "xdg-open x-www-browser epiphany konqueror",
    Mozilla: "firefox iceweasel seamonkey mozilla",
    Chrome: "google-chrome chrome chromium chromium-browser opera microsoft-edge",
}
_TEXTUAL = "www-browser links elinks lynx w3m"

_lock = threading.RLock()
# The class and the instance under each name.
_browsers: dict[str, Any] = {}
# The names in order of preference, once the system has been searched.
_tryorder: Any = None


def _names() -> Any:
    global _tryorder
    with _lock:
        if _tryorder is None:
            _tryorder, env = [], os.environ
            if sys.platform == "darwin":
                register("macosx", None, GenericBrowser("open"))
            kinds: Any = dict(_GRAPHICAL) if env.get("DISPLAY") or env.get("WAYLAND_DISPLAY") else {}
            kinds[GenericBrowser] = _TEXTUAL if env.get("TERM") else ""
            for kind, names in kinds.items():
                for name in filter(shutil.which, names.split()):
                    register(name, None, kind(name))
            for command in filter(None, reversed(env.get("BROWSER", "").split(os.pathsep))):
                register(command, None, _controller(command) or GenericBrowser(command), preferred=True)
        return list(_tryorder)


def _controller(using: str) -> Any:
    if "%s" in using:
        words = shlex.split(using)
        return BackgroundBrowser(words[:-1]) if words[-1] == "&" else GenericBrowser(words)
    if using.lower() in _browsers:
        kind, instance = _browsers[using.lower()]
        return kind() if instance is None else instance
    known = _browsers.get(os.path.basename(using).lower(), (None, None))[1]
    return type(known)(using) if isinstance(known, GenericBrowser) and shutil.which(using) else None


def register(name: str, klass: Any, instance: Any = None, *, preferred: bool = False) -> None:
    """Adds a browser, as a controller or as what makes one."""
    with _lock:
        position = len(_names()) * (not preferred)
        _browsers[name.lower()] = [klass, instance]
        _tryorder.insert(position, name)


def get(using: str | None = None) -> Any:
    """The controller for a name or a command, or else the preferred one."""
    names = _names()
    for name in names if using is None else [using]:
        if (browser := _controller(name)) is not None:
            return browser
    raise Error("could not locate runnable browser")


def open(url: str, new: int = 0, autoraise: bool = True) -> bool:
    """Shows a page in the first browser that can, and says whether any could."""
    return any(get(name).open(url, new, autoraise) for name in _names())


def open_new(url: str) -> bool:
    """Shows a page in a new window."""
    return open(url, 1)


def open_new_tab(url: str) -> bool:
    """Shows a page in a new tab."""
    return open(url, 2)


def main(arg_list: list[str] | None = None) -> None:
    """Shows the page that the command line names."""
    import argparse

    parser = argparse.ArgumentParser(description="Show a page in a browser.")
    parser.add_argument("url")
    place = parser.add_mutually_exclusive_group()
    for number, what in enumerate(["window", "tab"], 1):
        flags = "-n" if what == "window" else "-t", f"--new-{what}"
        place.add_argument(
            *flags, dest="new", action="store_const", const=number, default=0, help=f"in a new {what}"
        )
    given = parser.parse_args(arg_list)
    if not open(given.url, given.new):
        parser.exit(1, "no browser could show the page\n")


if __name__ == "__main__":
    main()
