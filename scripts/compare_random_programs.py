"""Runs random programs under vm and under CPython 3.14, and saves those whose output differs, cut down.

python3 scripts/compare_random_programs.py --vm target/release/vm --python python3.14 --count 50000
"""

import argparse
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from random_programs import PRELUDE, program

BATCH = 200
CLAUSES = ("except", "else:", "elif", "finally")
START, END = "<start>\n", "<end>\n"

# What finalizers print once a program is over depends on the collector, so it falls outside the marks.
DRIVER = f"""
import gc, json, sys, warnings
warnings.simplefilter("ignore")
sys.unraisablehook = lambda event: print("unraisable", event.exc_type.__name__)
gc.disable()
prelude, *sources = json.loads(sys.stdin.read())
prelude = compile(prelude, "prelude", "exec")
for source in sources:
    names = {{"__name__": "__main__"}}
    print(end={START!r}, flush=True)
    try:
        exec(prelude, names)
        exec(source, names)
    except SyntaxError:
        print("SyntaxError")
    except Exception as error:
        print("uncaught", type(error).__name__, error)
    print(end={END!r}, flush=True)
    del names
    gc.collect(0)
"""


def run(command: list[str], sources: list[str]) -> list[str | None]:
    """Each program's output, or None for one that crashed or hung."""
    request = json.dumps([PRELUDE, *sources]).encode()
    try:
        printed = subprocess.run(
            [*command, "-c", DRIVER], input=request, capture_output=True, timeout=30, check=False
        ).stdout
    except subprocess.TimeoutExpired as expiry:
        printed = expiry.stdout or b""
    parts = re.sub(r"\r| at 0x\w+", "", printed.decode(errors="replace")).split(START)[1:]
    if not parts:
        sys.exit(f"{command[0]} ran nothing")
    outputs = [part.partition(END)[0] if END in part else None for part in parts]
    return outputs + run(command, sources[len(outputs) :]) if len(outputs) < len(sources) else outputs


def simplifications(source: str) -> Iterator[str]:
    """The source with one statement or clause removed, or replaced by its body."""
    lines = source.splitlines(keepends=True)
    depths = [len(line) - len(line.lstrip()) for line in lines] + [0]
    for start in range(len(lines)):
        end = next(index for index in range(start + 1, len(depths)) if depths[index] <= depths[start])
        last = end
        while depths[last] > depths[start] or "".join(lines[last : last + 1]).lstrip().startswith(CLAUSES):
            last += 1
        body = [line[1:] for line in lines[start + 1 : end]]
        # A loop that lost its counter would not end.
        if not lines[start].lstrip().startswith(("n", "if n", "break")) or "nonlocal" in lines[start]:
            for middle, rest in [([], last), ([], end), (body, last), ([" " * depths[start] + "0\n"], last)]:
                yield "".join(lines[:start] + middle + lines[rest:])


@dataclass
class Pair:
    vm: list[str]
    python: list[str]

    def differences(self, sources: list[str]) -> list[int]:
        """The indices of the programs that vm gets wrong."""
        outputs = zip(run(self.python, sources), run(self.vm, sources), strict=True)
        return [index for index, (wanted, got) in enumerate(outputs) if wanted is not None and wanted != got]

    def shrink(self, source: str) -> str:
        while True:
            shorter = sorted({it for it in simplifications(source) if len(it) < len(source)}, key=len)
            for start in range(0, len(shorter), 25):
                if wrong := self.differences(shorter[start : start + 25]):
                    source = shorter[start + wrong[0]]
                    break
            else:
                return source


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--vm", required=True, help="the vm binary")
    parser.add_argument("--python", required=True, help="a CPython 3.14 binary")
    parser.add_argument("--count", type=int, default=2000, help="how many programs (default: 2000)")
    parser.add_argument("--seed", type=int, default=0, help="the first program's seed (default: 0)")
    parser.add_argument("--keep", type=int, default=3, help="how many failures to save (default: 3)")
    parser.add_argument("--output", type=Path, default=Path("target/random-programs"), help="where to")
    options = parser.parse_args()
    pair = Pair([options.vm, "run", "--max-memory", "1GB"], [options.python, "-X", "utf8"])
    seeds, failures = range(options.seed, options.seed + options.count), 0
    for start in range(0, len(seeds), BATCH):
        batch = seeds[start : start + BATCH]
        sources = [program(seed) for seed in batch]
        for index in pair.differences(sources):
            failures += 1
            print(f"seed {batch[index]} differs", flush=True)
            if failures <= options.keep:
                path = options.output / f"{batch[index]}.src"
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(f"{PRELUDE}\n{pair.shrink(sources[index])}", encoding="utf-8")
                print(f"saved as {path}", flush=True)
    print(f"{failures} of {len(seeds)} programs differ")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
