"""Times vm against another Python: pyperformance's applications and kernels, start-up, compile() and memory.

python3 scripts/compare_speed.py --vm target/release/vm --python python3.14 --charts docs

It needs pip, to fetch pyperformance, and a Unix. Run it while the machine does nothing else.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean

PYPERFORMANCE = "pyperformance==1.14.0"
# Each with its arguments.
APPLICATIONS = {
    "django_template": [],
    "docutils": [],
    "html5lib": [],
    "mako": [],
    "networkx": ["shortest_path"],
    "sqlglot_v2": ["optimize"],
    "sympy": [],
    "tomli_loads": [],
}
CORE = (
    "barnes_hut chaos coroutines deltablue fannkuch float generators go hexiom meteor_contest nbody nqueens "
    "pidigits raytrace richards richards_super scimark spectral_norm unpack_sequence"
)
LIBRARY = (
    "async_generators bpe_tokeniser comprehensions deepcopy gc_collect json_dumps json_loads mdp pyflate "
    "regex_dna regex_effbot regex_v8"
)

# Takes the place of pyperf, which needs subprocesses. It prints each workload's best time for one loop.
PYPERF = """
import argparse
from time import perf_counter

try:
    __import__("_distutils_hack").add_shim()
except ImportError:
    pass

def python_implementation():
    return "cpython"

class Runner:
    def __init__(self, **_):
        self.metadata, self.argparser = {}, argparse.ArgumentParser()
        self.argparser.set_defaults(profile=None)

    def parse_args(self):
        return self.argparser.parse_args()

    def bench_time_func(self, name, time_loops, *args, **_):
        loops, stop = 1, perf_counter() + 0.7
        while (spent := time_loops(loops, *args)) < 0.02 and perf_counter() < stop:
            loops *= 2
        while perf_counter() < stop:
            spent = min(spent, time_loops(loops, *args))
        print("seconds", spent / loops)

    def bench_func(self, name, function, *args, **_):
        def time_loops(loops):
            start = perf_counter()
            for _ in range(loops):
                function(*args)
            return perf_counter() - start
        self.bench_time_func(name, time_loops)

    def bench_async_func(self, name, function):
        import asyncio
        self.bench_func(name, lambda: asyncio.run(function()))
"""

COMPILING = """
import os, sys, time
sources = []
for folder, inner, names in os.walk(sys.argv[1]):
    inner[:] = set(inner) - {"site-packages", "test"}
    sources += [open(os.path.join(folder, name), "rb").read() for name in names if name.endswith(".py")]
start = time.perf_counter()
for source in sources:
    compile(source, "module", "exec")
print("seconds", time.perf_counter() - start)
"""

STARTS = ["print(1)", "import collections, dataclasses, json, re, typing"]
MILLIONS = {
    "instances": "class P:\n def __init__(s, n): s.x = s.y = n\nkept = [P(n) for n in range(10**6)]",
    "tuples": "kept = [(n, n) for n in range(10**6)]",
    "dict entries": "kept = {n: n for n in range(10**6)}",
}

Measure = Callable[[str], float]


def reported(args: list[str], folder: str) -> Measure:
    """The mean of the times that a program prints."""

    def measure(python: str) -> float:
        printed = subprocess.check_output(
            [python, *args], env={**os.environ, "PYTHONPATH": folder}, text=True
        )
        return geometric_mean(map(float, re.findall(r"^seconds (\S+)$", printed, re.MULTILINE)))

    return measure


def whole_run(code: str, wants_memory: bool) -> Measure:
    """The seconds that a process lasts, or its peak resident megabytes."""

    def measure(python: str) -> float:
        # `subprocess` would add half a millisecond of its own to each.
        quietly = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
        environment, start = dict(os.environ), time.perf_counter()
        child = os.posix_spawnp(python, [python, "-c", code], environment, file_actions=quietly)
        _, status, usage = os.wait4(child, 0)
        if status:
            sys.exit(f"{python} failed on {code!r}")
        unit = 1 << 20 if sys.platform == "darwin" else 1 << 10
        return usage.ru_maxrss / unit if wants_memory else time.perf_counter() - start

    return measure


def compare(title: str, measure: Measure, pythons: list[str], rounds: int = 2) -> float:
    """Prints each one's best figure, taken in turns, and gives how many times better the first is."""
    ours, theirs = map(
        min, zip(*([measure(python) for python in pythons] for _ in range(rounds)), strict=True)
    )
    print(f"{title:<52}{ours:>10.4g}{theirs:>10.4g}{theirs / ours:>8.2f}x", flush=True)
    return float(theirs / ours)


def install(folder: str, *wanted: str) -> None:
    subprocess.check_call(
        [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", folder, *wanted]
    )


def fetch_workloads(folder: str, names: str) -> dict[str, str]:
    """Installs pyperformance in `folder`, for the module path, and gives each named script."""
    if not Path(folder, "pyperformance").exists():
        install(folder, PYPERFORMANCE)
    Path(folder, "pyperf.py").write_text(PYPERF)
    benchmarks = f"{folder}/pyperformance/data-files/benchmarks"
    return {name: f"{benchmarks}/bm_{name}/run_benchmark.py" for name in names.split()}


def compare_applications(folder: str, pythons: list[str]) -> dict[str, float]:
    ratios = {}
    for name, script in fetch_workloads(folder, " ".join(APPLICATIONS)).items():
        packages = os.path.join(folder, f"for-{name}")
        install(packages, "--requirement", str(Path(script).with_name("requirements.txt")))
        if name in ("django_template", "sympy"):
            # These still import distutils.
            install(packages, "setuptools")
        # vm cannot load C extensions, so neither may use them.
        for extension in Path(packages).rglob("*.so"):
            extension.unlink()
        measure = reported([script, *APPLICATIONS[name]], folder + os.pathsep + packages)
        ratios[name] = compare(name, measure, pythons)
    print(f"geometric mean of {len(ratios)} applications: {geometric_mean(ratios.values()):.2f}x")
    return ratios


def chart(ratios: dict[str, float]) -> str:
    left, scale, row, longest = 130, 110, 17, 4.0
    height = row * len(ratios) + 30
    parts = [f'<rect width="620" height="{height}" fill="white"/>']
    for index, (name, ratio) in enumerate(sorted(ratios.items(), key=lambda item: -item[1])):
        top, width = 5 + index * row, round(min(ratio, longest) * scale)
        colour = "#47a" if ratio >= 1 else "#c63"
        parts += [
            f'<text x="{left - 6}" y="{top + 11}" text-anchor="end">{name}</text>',
            f'<rect x="{left}" y="{top}" width="{width}" height="13" fill="{colour}"/>',
            f'<text x="{left + max(width, scale) + 5}" y="{top + 11}">{ratio:.2f}x</text>',
        ]
    parts += [
        f'<path d="M{left + scale} 0V{height - 20}" stroke="black"/>',
        f'<text x="{left + scale}" y="{height - 6}" text-anchor="middle">CPython</text>',
    ]
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" width="620" height="{height}"'
    return "\n".join([f'{opening} font-family="sans-serif" font-size="12">', *parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--vm", required=True, help="the vm binary")
    parser.add_argument("--python", required=True, help="the Python to compare with")
    parser.add_argument("--charts", type=Path, help="a folder to write the workloads' ratios to, as SVG")
    options = parser.parse_args()
    pythons = [options.vm, options.python]
    print(f"{'':<52}{'vm':>10}{'other':>10}")
    for code in STARTS:
        compare(code, whole_run(code, False), pythons, rounds=100)
    for kind, code in MILLIONS.items():
        compare(f"MB for a million {kind}", whole_run(code, True), pythons, rounds=1)
    with tempfile.TemporaryDirectory() as folder:
        find_library = [options.python, "-c", "import os; print(os.path.dirname(os.__file__))"]
        library = subprocess.check_output(find_library, text=True).strip()
        compare(
            "compile() of the other's library",
            reported(["-c", COMPILING, library], folder),
            pythons,
        )

        applications = compare_applications(folder, pythons)
        scripts, ratios = fetch_workloads(folder, f"{CORE} {LIBRARY}"), {}
        for group in (CORE, LIBRARY):
            for name in group.split():
                ratios[name] = compare(name, reported([scripts[name]], folder), pythons)
            print(f"geometric mean of {len(ratios)}: {geometric_mean(ratios.values()):.2f}x")
    if options.charts:
        (options.charts / "applications.svg").write_text(chart(applications))
        (options.charts / "speed.svg").write_text(chart(ratios))


if __name__ == "__main__":
    main()
