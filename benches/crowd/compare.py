#!/usr/bin/env python3
"""Measures Pathema's crowd against RVO2 and against its targets, and prints a Markdown table.

Exits with 1 if a target that is not a timing is missed, and with 2 if a run fails.
"""

import argparse
import sys
from pathlib import Path

from contenders import RunError, build_pathema
from measures import MEASURES, Setting

VERDICTS = {True: "yes", False: "**no**", None: ""}


def arguments() -> argparse.Namespace:
    """What the command line asks for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--measure",
        type=lambda name: Path(name).absolute(),
        metavar="PATH",
        help="the crowd's `measure` example (default: build it)",
    )
    parser.add_argument(
        "--data", type=Path, metavar="FOLDER", help="where movingai/ and juelich/ are"
    )
    parser.add_argument(
        "--only", action="append", choices=MEASURES, help="run this row alone; may be repeated"
    )
    return parser.parse_args()


def compare(setting: Setting, names: list[str]) -> bool:
    """Prints each row as it is measured, and returns whether every answer was right."""
    right = True
    print("| Measure | Target | Found | Met |\n|---|---|---|---|", flush=True)
    for name in names:
        row = MEASURES[name](setting)
        print(f"| {name} | {row.target} | {row.found} | {VERDICTS[row.met]} |", flush=True)
        right = right and not (row.exact and not row.met)
    return right


def main() -> int:
    """Runs the benchmark, and returns its exit status."""
    asked = arguments()
    try:
        setting = Setting(asked.measure or build_pathema(), asked.data)
        return 0 if compare(setting, asked.only or list(MEASURES)) else 1
    except (OSError, RunError) as why:
        print(f"compare.py: {why}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
