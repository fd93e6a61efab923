"""The command line that every benchmark has, and the Markdown table that it prints."""

import argparse
import sys
import tempfile
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from .programs import RunError, executable

VERDICTS = {True: "yes", False: "**no**", None: ""}


@dataclass(frozen=True)
class Row:
    """One line of the table."""

    what: str
    """What is measured."""
    target: str
    """What it should be."""
    found: str
    """What it is."""
    met: bool | None
    """Whether that is good enough. None if there is no target, or this machine cannot tell."""
    binding: bool = True
    """Whether a miss fails the benchmark. It need not, if a busy machine could be the cause."""


def line(*cells: str) -> None:
    """Prints one line of a table."""
    print(f"| {' | '.join(cells)} |", flush=True)


def heading(*titles: str) -> None:
    """Begins a table."""
    line(*titles)
    print(f"|{'---|' * len(titles)}", flush=True)


def table(rows: Iterable[Row]) -> bool:
    """Prints each row as it is measured, and returns whether every binding target was met."""
    heading("Measure", "Target", "Found", "Met")
    passed = True
    for row in rows:
        line(row.what, row.target, row.found, VERDICTS[row.met])
        passed &= not (row.binding and row.met is False)
    return passed


def parser(
    name: str, about: str | None, measures: Collection[str], binary: str = "--pathema"
) -> argparse.ArgumentParser:
    """The options for choosing a binary and some of the measures."""
    options = argparse.ArgumentParser(f"python3 -m benches.{name}", description=about)
    options.add_argument(
        binary, type=executable, metavar="PATH", help="the binary to measure (default: build it)"
    )
    options.add_argument(
        "--only", action="append", choices=measures, help="take this measure alone; may be repeated"
    )
    return options


def conclude(benchmark: Callable[[Path], bool]) -> NoReturn:
    """Runs a benchmark with a scratch folder. Exits with 1 for a miss, and 2 if a run fails."""
    try:
        with tempfile.TemporaryDirectory(prefix="pathema-bench-") as scratch:
            sys.exit(0 if benchmark(Path(scratch)) else 1)
    except (OSError, RunError) as why:
        print(f"error: {why}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
