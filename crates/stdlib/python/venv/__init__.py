"""Making virtual environments. They come without pip, which installs into one from outside with `--python`."""

import os
import shutil
import sys
import sysconfig
from types import SimpleNamespace

from ._activation import SCRIPTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CORE_VENV_DEPS = ("pip",)
_NO_PIP = "pip is not built in; install into the environment with `pip --python {} install ...`"


class EnvBuilder:
    """Makes environments. A subclass may replace any step, or add one with `post_setup`."""

    def __init__(
        self,
        system_site_packages: bool = False,
        clear: bool = False,
        symlinks: bool = False,
        upgrade: bool = False,
        with_pip: bool = False,
        prompt: str | None = None,
        upgrade_deps: bool = False,
        *,
        scm_ignore_files: Any = frozenset(),
    ) -> None:
        self.system_site_packages, self.clear, self.symlinks = system_site_packages, clear, symlinks
        self.upgrade, self.with_pip, self.upgrade_deps = upgrade, with_pip, upgrade_deps
        self.prompt = os.path.basename(os.getcwd()) if prompt == "." else prompt
        self.scm_ignore_files = frozenset(name.lower() for name in scm_ignore_files)

    def create(self, env_dir: Any) -> None:
        """Makes an environment in a folder."""
        if self.with_pip or self.upgrade_deps:
            raise NotImplementedError(_NO_PIP.format(os.path.join(env_dir, "bin", "python")))
        context = self.ensure_directories(os.path.abspath(env_dir))
        for name in self.scm_ignore_files:
            getattr(self, f"create_{name}_ignore_file")(context)
        self.create_configuration(context)
        self.setup_python(context)
        if not self.upgrade:
            self.setup_scripts(context)
            self.post_setup(context)

    def clear_directory(self, path: Any) -> None:
        """Empties a folder."""
        for entry in list(os.scandir(path)):
            (shutil.rmtree if entry.is_dir(follow_symlinks=False) else os.remove)(entry.path)

    def ensure_directories(self, env_dir: Any) -> Any:
        """Makes the folders, and gives the facts that the other steps need."""
        if os.pathsep in (env_dir := os.fspath(env_dir)):
            raise ValueError(f"Refusing to create a venv in {env_dir} because it contains the PATH separator :.")
        if not (program := getattr(sys, "_base_executable", "")):
            raise ValueError("Unable to determine path to the running Python interpreter.")
        if self.clear and os.path.exists(env_dir):
            self.clear_directory(env_dir)
        paths = sysconfig.get_paths("venv", {"base": env_dir})
        headers = os.path.join(env_dir, "include")
        for folder in env_dir, paths["purelib"], paths["scripts"], headers:
            if os.path.lexists(folder) and not os.path.isdir(folder):
                raise ValueError(f"Unable to create directory {folder!r}")
            os.makedirs(folder, exist_ok=True)
        name, python = os.path.basename(env_dir), os.path.join(paths["scripts"], "python")
        context = SimpleNamespace(env_dir=env_dir, env_name=name, prompt=self.prompt or name, executable=program)
        context.python_dir, context.python_exe = os.path.split(program)
        context.inc_path, context.lib_path, context.bin_path = headers, paths["purelib"], paths["scripts"]
        context.bin_name, context.env_exe, context.env_exec_cmd = "bin", python, python
        return context

    def create_configuration(self, context: Any) -> None:
        """Writes `pyvenv.cfg`, by which the interpreter knows that it is in an environment."""
        settings = {
            "home": context.python_dir,
            "include-system-site-packages": str(bool(self.system_site_packages)).lower(),
            "version": sysconfig.get_config_var("py_version"),
            **({} if self.prompt is None else {"prompt": repr(self.prompt)}),
            "executable": context.executable,
        }
        context.cfg_path = os.path.join(context.env_dir, "pyvenv.cfg")
        _write(context.cfg_path, "".join(f"{key} = {value}\n" for key, value in settings.items()))

    def create_git_ignore_file(self, context: Any) -> None:
        """Keeps the whole environment out of Git."""
        _write(os.path.join(context.env_dir, ".gitignore"), "# This is a virtual environment.\n*\n")

    def symlink_or_copy(self, src: str, dst: str, relative_symlinks_ok: bool = False) -> None:
        """Puts a link to a program at `dst`, or a copy of it."""
        if os.path.lexists(dst):
            os.remove(dst)
        if self.symlinks:
            os.symlink(os.path.basename(src) if relative_symlinks_ok else src, dst)
        else:
            shutil.copy(src, dst)

    def setup_python(self, context: Any) -> None:
        """Gives the environment its `python`, under each usual name."""
        if os.path.abspath(context.env_exe) != context.executable:
            self.symlink_or_copy(context.executable, context.env_exe)
        for version in sys.version_info.major, sysconfig.get_python_version():
            if os.path.lexists(alias := f"{context.env_exe}{version}"):
                os.remove(alias)
            os.symlink("python", alias)

    def replace_variables(self, text: str, context: Any) -> str:
        """Fills in the names such as `__VENV_DIR__`, quoted for a shell."""
        import re
        import shlex

        values = {"DIR": context.env_dir, "NAME": context.env_name, "PROMPT": context.prompt}
        values |= {"BIN_NAME": context.bin_name, "PYTHON": context.env_exe}
        return re.sub(f"__VENV_({'|'.join(values)})__", lambda found: shlex.quote(values[found[1]]), text)

    def setup_scripts(self, context: Any) -> None:
        """Writes the scripts that activate the environment in a shell."""
        for name, text in SCRIPTS.items():
            _write(os.path.join(context.bin_path, name), self.replace_variables(text, context))

    def install_scripts(self, context: Any, path: str) -> None:
        """Copies the scripts in the `common` and `posix` folders of `path`, with the names filled in."""
        for top in os.path.join(path, "common"), os.path.join(path, os.name):
            for folder, _, names in os.walk(top):
                os.makedirs(target := os.path.join(context.bin_path, os.path.relpath(folder, top)), exist_ok=True)
                for name in names:
                    with open(source := os.path.join(folder, name), "rb") as file:
                        text = os.fsdecode(file.read())
                    _write(os.path.join(target, name), self.replace_variables(text, context))
                    shutil.copymode(source, os.path.join(target, name))

    def upgrade_dependencies(self, context: Any) -> None:
        """Raises an error, since there is no pip to upgrade."""
        raise NotImplementedError(_NO_PIP.format(context.env_exe))

    def post_setup(self, context: Any) -> None:
        """A subclass may do more here."""


def _write(path: str, text: str) -> None:
    with open(path, "wb") as file:
        file.write(os.fsencode(text))


def create(
    env_dir: Any,
    system_site_packages: bool = False,
    clear: bool = False,
    symlinks: bool = False,
    with_pip: bool = False,
    prompt: str | None = None,
    upgrade_deps: bool = False,
    *,
    scm_ignore_files: Any = frozenset(),
) -> None:
    """Makes an environment in a folder."""
    settings = system_site_packages, clear, symlinks, False, with_pip, prompt, upgrade_deps
    EnvBuilder(*settings, scm_ignore_files=scm_ignore_files).create(env_dir)


def main(args: list[str] | None = None) -> None:
    """The command line."""
    import argparse

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dirs", metavar="ENV_DIR", nargs="+", help="a folder to make one in")
    linking, renewing = parser.add_mutually_exclusive_group(), parser.add_mutually_exclusive_group()
    linking.add_argument("--symlinks", action="store_true", help="link to the interpreter, as is usual")
    linking.add_argument("--copies", action="store_true", help="copy the interpreter")
    renewing.add_argument("--clear", action="store_true", help="empty the folder first")
    renewing.add_argument("--upgrade", action="store_true", help="only replace the interpreter")
    parser.add_argument("--prompt", help="what the shell's prompt calls it")
    parser.add_argument("--system-site-packages", action="store_true", help="recorded; there are no such packages")
    parser.add_argument("--without-pip", action="store_true", help="which is always so")
    parser.add_argument("--upgrade-deps", action="store_true", help="fails, since there is no pip to upgrade")
    parser.add_argument("--without-scm-ignore-files", action="store_true", help="write no .gitignore")
    given = parser.parse_args(args)
    settings = given.system_site_packages, given.clear, not given.copies, given.upgrade, False, given.prompt
    ignoring = () if given.without_scm_ignore_files else ("git",)
    builder = EnvBuilder(*settings, given.upgrade_deps, scm_ignore_files=ignoring)
    for folder in given.dirs:
        builder.create(folder)
        if not given.without_pip and sys.stderr.isatty():
            print(_NO_PIP.format(os.path.join(folder, "bin", "python")), file=sys.stderr)
