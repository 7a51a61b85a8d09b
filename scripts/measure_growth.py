"""Runs each job at one and at ten times its size, and shows how its time and its peak memory grow.

python3 scripts/measure_growth.py --vm target/release/vm

Work that is linear grows about tenfold, and more once it outgrows the processor's caches. Quadratic work
grows a hundredfold. It needs a Unix.
"""

import argparse
import os
import re
import subprocess
import sys

# Each has its size in `n`, and is timed from `start()` on.
JOBS = r"""
# += on a variable, 1000000
def job():
    s = ""
    for _ in range(n): s += "ab"
start(); job()

# += on an attribute, 1000000
class A: s = ""
a = A(); start()
for _ in range(n): a.s += "é"

# indexing non-ASCII text, 1000000
s = "aé€😀" * (n // 4); start()
for i in range(n): s[i]

# indexing non-ASCII text while it grows, 1000000
s = ""; start()
for i in range(n): s += "é"; s[i // 2]

# filling a dict and emptying it, 500000
d = {}; start()
for i in range(n): d[i] = i
for i in range(n): del d[i]

# a dict as a queue, 500000
d = dict.fromkeys(range(n)); start()
for i in range(n, 3 * n): d[i] = i; del d[next(iter(d))]

# cycles beside a large live heap, 200000
kept = []; start()
for i in range(n): kept.append([i, {}]); cycle = [i]; cycle.append(cycle)

# a chain of yield from, 100000
import sys; sys.setrecursionlimit(2 * n)
def down(k):
    yield k
    if k: yield from down(k - 1)
start(); sum(down(n))

# compiling many functions, 10000
text = "".join(f"def f{i}(a):\n return a + {i}\n" for i in range(n))
start(); exec(text)

# compiling one long function, 10000
body = "".join(f" if a == {i}: a = [a, 's{i}']\n" for i in range(n))
start(); exec("def f(a):\n" + body + "f(-1)")
"""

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
    for title, size, job in re.findall(r"^# ([^,]+), (\d+)\n([^#]+)", JOBS, re.MULTILINE):
        (short, small), (long, large) = (
            min(measure(vm, job, int(size) * factor) for _ in range(3)) for factor in (1, 10)
        )
        times = f"{short:>5.0f} ms to{long:>5.0f} ({long / short:4.1f}x)"
        print(f"{title:<40}{times}{small:>5.0f} MB to{large:>5.0f}")


if __name__ == "__main__":
    main()
