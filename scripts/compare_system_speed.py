"""Times vm against another Python on threads, sockets, processes and SQLite.

python3 scripts/compare_system_speed.py --vm target/release/vm --python python3.14

It needs Linux, and a hard limit of more than 10,000 open files. Run it while the machine does nothing else.
"""

import argparse
from pathlib import Path

from compare_speed import compare, reported

WORKLOADS = (
    "queue_between_threads starting_1000_threads thread_pool asyncio_echo asyncio_echo_beside_10000_idle "
    "interpreter_pool_of_1 interpreter_pool_of_2 sqlite_inserts_and_selects subprocess_run"
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vm", required=True)
    parser.add_argument("--python", required=True)
    parser.add_argument("workloads", nargs="*", default=WORKLOADS.split())
    options = parser.parse_args()
    program = Path(__file__).parent.parent / "benches" / "system.src"
    print(f"{'seconds':<52}{'vm':>10}{'other':>10}")
    for name in options.workloads:
        compare(name, reported([str(program), name], ""), [options.vm, options.python], rounds=3)


if __name__ == "__main__":
    main()
