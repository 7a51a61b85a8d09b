"""Chooses the pairs of instructions to fuse, by counting them as real programs run, and writes their table.

cargo build --profile quick --features vm-runtime/count-pairs
python3 scripts/choose_pairs.py --vm target/quick/vm [PROGRAM ...]

It runs pyperformance's workloads, which pip fetches, and any programs that you name. Each has an equal say,
and a pair that many use a little ranks above one that a single loop uses a lot.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from compare_speed import CORE, LIBRARY, fetch_workloads

TABLE = Path(__file__).parent.parent / "crates/runtime/src/engine/pairs.rs"
TEMPLATE = """\
//! The pairs of instructions that are fused: the first, the operand that it gives, and the second.
//!
//! scripts/choose_pairs.py writes this file. The commonest pair comes first.

macro_rules! with_pairs {{
    ($user:ident! {{ $($input:tt)* }}) => {{
        $user! {{
            [
{rows}
            ]
            $($input)*
        }}
    }};
}}
pub(super) use with_pairs;
"""

Pair = tuple[str, str, str]

# Grids and matrices are commoner in users' programs than in the workloads.
ALWAYS = [
    ("GetListItem", "B", "GetListItem"),
    ("GetListItem", "B", "SetListItem"),
    ("GetListItem", "B", "TakeField"),
    ("GetListItem", "C", "Add"),
    ("GetListItem", "C", "MulFloat"),
    ("LoadCell", "B", "GetListItem"),
]


def shares(vm: str, program: str, folder: str, seconds: str) -> dict[Pair, float]:
    """Each pair's share of the instructions that the program runs in that time."""
    command = [vm, "run", "--stats", "--timeout", seconds, program]
    environment = {**os.environ, "PYTHONPATH": folder}
    report = subprocess.run(command, env=environment, capture_output=True, text=True, check=False).stderr
    rows = re.findall(r"^pair (\w+) (\w) (\w+) (\S+)$", report, re.MULTILINE)
    if not rows:
        print(f"{program} ran no pairs", file=sys.stderr)
    return {(first, side, second): float(share) for first, side, second, share in rows}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--vm", required=True, help="a vm binary that counts pairs")
    parser.add_argument("--count", type=int, default=150, help="how many pairs to fuse (default: 150)")
    parser.add_argument("--seconds", default="2", help="how long to run each program (default: 2)")
    parser.add_argument("programs", nargs="*", metavar="PROGRAM")
    options = parser.parse_args()
    totals: defaultdict[Pair, float] = defaultdict(float)
    ranks: defaultdict[Pair, float] = defaultdict(float)
    with tempfile.TemporaryDirectory() as folder:
        workloads = fetch_workloads(folder, f"{CORE} {LIBRARY}")
        programs = [*workloads.values(), *options.programs]
        for program in programs:
            for pair, share in shares(options.vm, program, folder, options.seconds).items():
                totals[pair] += share / len(programs)
                ranks[pair] += share**0.5
    if not ranks:
        sys.exit("Nothing was counted. Was vm built with vm-runtime/count-pairs?")
    chosen = sorted(ranks, key=ranks.__getitem__, reverse=True)[: options.count]
    chosen += [pair for pair in ALWAYS if pair not in chosen]
    rows = [f"{'':16}{'_'.join(pair)} = {' '.join(pair)}," for pair in chosen]
    TABLE.write_text(TEMPLATE.format(rows="\n".join(rows)))
    saved, possible = sum(totals[pair] for pair in chosen), sum(totals.values())
    print(f"{len(chosen)} pairs save {saved:.1%} of dispatches; all {len(totals)} would save {possible:.1%}")


if __name__ == "__main__":
    main()
