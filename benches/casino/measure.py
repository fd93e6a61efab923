#!/usr/bin/env python3
"""Measures the casino and the park at scale, and prints Markdown tables.

Exits with 2 if a run fails. A missed target shows only in the table, since timings depend on what
else the machine is doing.
"""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from runs import RunError, Runs, build_pathema

FPS = 10
FEW, DRAWN, MANY = 50, 1_000, 5_000
VERDICTS = {True: "yes", False: "**no**"}

# Table 1 of Castano and others (2015): the casino and the park, as people and as capsules.
PAPER = {
    "largest": ("70 (95)", "130 (250)"),
    "frame": ("14.86 (11.2)", "11.26 (11.17)"),
    "simulation": ("6.19 (5.4)", "4.2 (4)"),
    "each": ("0.122 (0.106)", "0.071 (0.067)"),
    "memory": ("1,380 (580)", "940 (420)"),
}


def row(*cells: str) -> None:
    """Prints one line of a table."""
    print(f"| {' | '.join(cells)} |", flush=True)


def real_time(runs: Runs) -> None:
    """How much faster than the wall clock a huge casino is played, with no pictures."""
    cost = runs.undrawn("casino", MANY, seconds=120, threads=2)
    row(
        f"{MANY:,} guests ({cost.characters:,} characters), not drawn, `--threads 2`",
        "Real time",
        f"{cost.speed:.1f} times, on {cost.cpu * cost.speed:.1f} cores; "
        f"{cost.loading:.1f} s to load; {cost.peak_bytes / 1e6:,.0f} MB",
        VERDICTS[cost.speed >= 1],
    )


def drawn(runs: Runs) -> None:
    """The frame rate of a large casino, live."""
    show = runs.drawn("casino", DRAWN)
    found = f"{show.fps:.1f} fps ({show.adapter})" + ("" if show.on_time else ", but running late")
    row(f"{DRAWN:,} guests, drawn", f"{FPS} fps", found, VERDICTS[show.keeps(FPS)])


def largest_cast(runs: Runs, venue: str) -> int:
    """The most people that are drawn at 10 fps with the story on time, to within a tenth."""
    holds, fails = 0, DRAWN
    while runs.drawn(venue, fails).keeps(FPS):
        holds, fails = fails, 2 * fails
    while fails - holds > max(FEW, holds // 10):
        middle = (holds + fails) // 2
        holds, fails = (middle, fails) if runs.drawn(venue, middle).keeps(FPS) else (holds, middle)
    return holds


def figures(runs: Runs, venue: str) -> dict[str, str]:
    """Our column of the paper's table for one venue."""
    few, many = runs.undrawn(venue, FEW, seconds=600), runs.undrawn(venue, DRAWN, seconds=120)
    fps = runs.drawn(venue, FEW).fps
    each = (many.peak_bytes - few.peak_bytes) / (many.characters - few.characters)
    return {
        "largest": f"{largest_cast(runs, venue):,}",
        "frame": f"{1000 / fps:.1f}",
        "simulation": f"{few.milliseconds_a_tick:.2f}",
        "each": f"{few.milliseconds_a_tick / few.characters:.4f}",
        "memory": f"{each / 1000:.0f}",
    }


def paper(runs: Runs) -> None:
    """The paper's Table 1, with our figures beside it."""
    casino, park = figures(runs, "casino"), figures(runs, "park")
    print("\n| Measure | Casino, paper | Casino | Park, paper | Park |\n|---|---|---|---|---|")
    for key, title in {
        "largest": f"Most guests or visitors at {FPS} fps",
        "frame": f"ms a frame, with {FEW}",
        "simulation": f"ms a step of the simulation, with {FEW}",
        "each": "ms a step, for each character",
        "memory": "KB for each character",
    }.items():
        row(title, PAPER[key][0], casino[key], PAPER[key][1], park[key])


MEASURES: dict[str, Callable[[Runs], None]] = {
    measure.__name__: measure for measure in (real_time, drawn, paper)
}


def executable(name: str) -> Path:
    """The program that a path, or a name on the PATH, stands for."""
    found = shutil.which(Path(name).absolute()) or shutil.which(name)
    if found is None:
        raise argparse.ArgumentTypeError(f"{name} is not a program")
    return Path(found)


def main() -> int:
    """Runs the benchmark, and returns its exit status."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--pathema",
        type=executable,
        metavar="PATH",
        help="the binary to measure (default: build and use target/release/pathema)",
    )
    parser.add_argument(
        "--only", action="append", choices=MEASURES, help="take this measure alone; may be repeated"
    )
    asked = parser.parse_args()
    names = [name for name in MEASURES if name in (asked.only or MEASURES)]
    try:
        with tempfile.TemporaryDirectory(prefix="pathema-casino-") as scratch:
            runs = Runs(asked.pathema or build_pathema(), Path(scratch))
            if names != ["paper"]:
                print("| Measure | Target | Found | Met |\n|---|---|---|---|", flush=True)
            for name in names:
                MEASURES[name](runs)
    except (OSError, RunError) as why:
        print(f"measure.py: {why}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
