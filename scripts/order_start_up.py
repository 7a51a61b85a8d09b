"""Lists the functions that run at start-up, for the linker to put side by side.

The system maps a binary in runs of pages, so scattered functions cost both time and resident memory. A name
that has gone stale only costs a little of that. It needs valgrind.

CARGO_PROFILE_RELEASE_STRIP=false cargo build --release && python3 scripts/order_start_up.py target/release/vm
"""

import argparse
import re
import subprocess
import tempfile
from pathlib import Path

SCRIPT = Path(__file__).parent.parent / "crates/cli/link/start_up.ld"
PROGRAMS = ["print(1)", "import collections, dataclasses, json, re, typing"]


def functions_run(command: list[str], folder: Path) -> set[str]:
    """The Rust symbols that a command executes."""
    profile = folder / "profile"
    options = [
        "--tool=callgrind",
        "--demangle=no",
        "--compress-strings=no",
        f"--callgrind-out-file={profile}",
    ]
    subprocess.run(["valgrind", *options, *command], check=True, capture_output=True)
    return set(re.findall(r"^fn=(_(?:ZN|R)[\w.$]+)", profile.read_text(), re.MULTILINE))


def pattern(symbol: str) -> str:
    """The symbol without the hashes that change from build to build."""
    symbol = re.sub(r"17h[0-9a-f]{16}E.*", "17h", symbol)
    return re.sub(r"Cs[0-9A-Za-z]+_", "Cs*_", symbol.removeprefix("_ZN"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vm", help="the binary, such as target/release/vm")
    vm = parser.parse_args().vm
    # Each program's functions come after those of the one before.
    patterns: dict[str, None] = {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        source = folder / "main.src"
        for program in PROGRAMS:
            source.write_text(program)
            symbols = functions_run([vm, "-c", program], folder) | functions_run(
                [vm, "run", str(source)], folder
            )
            patterns |= dict.fromkeys(sorted(map(pattern, symbols)))
    rows = "".join(f"*(.text.*{name}*)\n" for name in patterns)
    SCRIPT.write_text(
        f"/* Written by scripts/{Path(__file__).name}. */\n"
        f"SECTIONS {{ .text.start_up : {{\n*crt*.o(.text) *(.text.main)\n{rows}}} }} INSERT BEFORE .text;\n"
    )


if __name__ == "__main__":
    main()
