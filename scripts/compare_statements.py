"""Times vm against another Python on the everyday statements in benches/statements.src, worst first.

python3 scripts/compare_statements.py --vm target/release/vm --python python3.14

Run it while the machine does nothing else.
"""

import argparse
import subprocess
from pathlib import Path
from statistics import geometric_mean


def timings(python: str, chosen: list[str]) -> dict[str, float]:
    program = Path(__file__).parent.parent / "benches" / "statements.src"
    printed = subprocess.check_output([python, str(program), *chosen], text=True)
    return {name: float(seconds) for name, seconds in map(str.split, printed.splitlines())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vm", required=True)
    parser.add_argument("--python", required=True)
    parser.add_argument("names", nargs="*", help="parts of the names of the statements to time")
    options = parser.parse_args()
    ours, theirs = timings(options.vm, options.names), timings(options.python, options.names)
    ratios = {name: theirs[name] / ours[name] for name in ours}
    print(f"{'nanoseconds':<28}{'vm':>10}{'other':>10}")
    for name, ratio in sorted(ratios.items(), key=lambda item: item[1]):
        print(f"{name:<28}{ours[name] * 1e9:>10.0f}{theirs[name] * 1e9:>10.0f}{ratio:>8.2f}x")
    slower = sum(ratio < 1 for ratio in ratios.values())
    print(f"geometric mean of {len(ratios)}: {geometric_mean(ratios.values()):.2f}x; {slower} are slower")


if __name__ == "__main__":
    main()
