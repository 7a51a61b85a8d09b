"""Runs each job at one and at ten times its size, and shows how its time and its peak memory grow.

python3 scripts/measure_growth.py --vm target/release/vm

Work that is linear grows about tenfold, and more once it outgrows the processor's caches. Quadratic work
grows a hundredfold. It needs a Unix.
"""

import argparse
import os
import subprocess
import sys

# Each has its size in `n`, and is timed from `start()` on.
JOBS = {
    "+= on a variable": (10**6, "def job():\n s = ''\n for _ in range(n): s += 'ab'\nstart(); job()"),
    "+= on a global": (10**6, "s = ''; start()\nfor _ in range(n): s += 'é'"),
    "+= on an attribute": (
        10**6,
        "class A: pass\na = A(); a.s = ''; start()\nfor _ in range(n): a.s += 'ab'",
    ),
    "+= on a dict's value": (10**6, "d = {'s': ''}; start()\nfor _ in range(n): d['s'] += 'ab'"),
    "indexing non-ASCII text": (10**6, "s = 'aé€😀' * (n // 4); start()\nfor i in range(n): s[i]"),
    "filling a dict, then emptying it": (
        10**5,
        "d = {}; start()\nfor i in range(n): d[i] = i\nfor i in range(n): del d[i]",
    ),
    "a dict as a queue": (
        10**5,
        "d = dict.fromkeys(range(n)); start()\nfor i in range(n, 3 * n): d[i] = i; del d[next(iter(d))]",
    ),
    "cycles beside a large live heap": (
        2 * 10**5,
        "kept = []; start()\nfor i in range(n): kept.append([i, {}]); cycle = [i]; cycle.append(cycle)",
    ),
    "a chain of yield from": (
        10**4,
        "import sys; sys.setrecursionlimit(2 * n)\ndef down(k):\n yield k\n if k: yield from down(k - 1)\n"
        "start(); sum(down(n))",
    ),
    "compiling many functions": (
        10**4,
        "text = ''.join(f'def f{i}(a):\\n return a + {i}\\n' for i in range(n)); start(); exec(text)",
    ),
    "compiling one long function": (
        10**4,
        "body = ''.join(f' if a == {i}: a = [a, \"s{i}\"]\\n' for i in range(n)); start()\n"
        "exec('def f(a):\\n' + body + 'f(-1)')",
    ),
}

FRAME = """
from time import perf_counter
n = {size}
def start():
    global started
    started = perf_counter()
{job}
print(perf_counter() - started)
"""


def measure(vm: str, job: str, size: int) -> tuple[float, float]:
    """Milliseconds, and peak resident megabytes."""
    child = subprocess.Popen([vm, "-c", FRAME.format(size=size, job=job)], stdout=subprocess.PIPE)
    _, child.returncode, usage = os.wait4(child.pid, 0)
    if child.returncode or not child.stdout:
        sys.exit(f"{vm} failed on {job!r}")
    unit = 1 << 20 if sys.platform == "darwin" else 1 << 10
    return float(child.stdout.read()) * 1000, usage.ru_maxrss / unit


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--vm", required=True, help="the vm binary")
    vm = parser.parse_args().vm
    for title, (size, job) in JOBS.items():
        (short, small), (long, large) = (
            min(measure(vm, job, size * factor) for _ in range(3)) for factor in (1, 10)
        )
        print(
            f"{title:<36}{short:>7.1f} ms to{long:>6.0f} ({long / short:4.1f}x){small:>7.0f} MB to{large:>5.0f}"
        )


if __name__ == "__main__":
    main()
