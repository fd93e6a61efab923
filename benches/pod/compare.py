#!/usr/bin/env python3
"""Measures Pathema's mind against CLIPS and against its targets, and prints a Markdown table.

Exits with 1 if an answer is wrong (counts or traces differ), and with 2 if a run fails. A missed
target shows only in the table, since timings depend on what else the machine is doing.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from contenders import Contenders, RunError, build_pathema
from measures import MEASURES

VERDICTS = {True: "yes", False: "**no**", None: "cannot tell here"}


def executable(name: str) -> Path:
    """The program that a path, or a name on the PATH, stands for."""
    found = shutil.which(Path(name).absolute()) or shutil.which(name)
    if found is None:
        raise argparse.ArgumentTypeError(f"{name} is not a program")
    return Path(found)


def arguments() -> argparse.Namespace:
    """What the command line asks for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--pathema",
        type=executable,
        metavar="PATH",
        help="the binary to measure (default: build and use target/release/pathema)",
    )
    parser.add_argument(
        "--only", action="append", choices=MEASURES, help="run this row alone; may be repeated"
    )
    return parser.parse_args()


def compare(binary: Path, names: list[str]) -> bool:
    """Prints each row as it is measured, and returns whether every answer was right."""
    right = True
    print("| Measure | Target | Found | Met |\n|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory(prefix="pathema-pod-") as scratch:
        contenders = Contenders(binary, Path(scratch))
        for name in names:
            row = MEASURES[name](contenders)
            print(f"| {name} | {row.target} | {row.found} | {VERDICTS[row.met]} |", flush=True)
            right = right and not row.wrong
    return right


def main() -> int:
    """Runs the benchmark, and returns its exit status."""
    asked = arguments()
    try:
        return 0 if compare(asked.pathema or build_pathema(), asked.only or list(MEASURES)) else 1
    except (OSError, RunError) as why:
        print(f"compare.py: {why}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
