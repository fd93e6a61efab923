"""Measures the casino and the park at scale, and prints Markdown tables.

Exits with 2 if a run fails. A missed target shows only in the table, since timings depend on what
else the machine is doing.
"""

from collections.abc import Callable
from pathlib import Path

from ..programs import build
from ..table import Row, conclude, heading, line, parser, table
from .runs import Runs

FPS = 10
FEW, DRAWN, MANY, MOST = 50, 1_000, 5_000, 20_000

# Table 1 of Castano and others (2015): the casino and the park, as people and as capsules.
PAPER = {
    "largest": ("70 (95)", "130 (250)"),
    "frame": ("14.86 (11.2)", "11.26 (11.17)"),
    "simulation": ("6.19 (5.4)", "4.2 (4)"),
    "each": ("0.122 (0.106)", "0.071 (0.067)"),
    "memory": ("1,380 (580)", "940 (420)"),
}


def real_time(runs: Runs) -> Row:
    """How much faster than the wall clock a huge casino is played, with no pictures."""
    cost = runs.undrawn("casino", MANY, seconds=120, threads=2)
    return Row(
        f"{MANY:,} guests ({cost.characters:,} characters), not drawn, `--threads 2`",
        "Real time",
        f"{cost.speed:.1f} times, on {cost.cpu * cost.speed:.1f} cores; "
        f"{cost.loading:.1f} s to load; {cost.peak_bytes / 1e6:,.0f} MB",
        cost.speed >= 1,
        binding=False,
    )


def live(runs: Runs) -> Row:
    """Whether a far larger one keeps up, with a thread for each module."""
    play, options = runs.play("casino", MOST), ("--stage=none", "--speed=2")
    loaded, played = runs.loaded_and_played(play, 60, *options)
    speed = 60 / (played.wall - loaded.wall)
    return Row(
        f"{MOST:,} guests, not drawn, `--speed 2`",
        "Real time",
        f"{speed:.2f} times; {played.peak_bytes / 1e6:,.0f} MB",
        speed >= 1,
        binding=False,
    )


def drawn(runs: Runs) -> Row:
    """The frame rate of a large casino, live."""
    show = runs.drawn("casino", DRAWN)
    found = f"{show.fps:.1f} fps ({show.adapter})" + ("" if show.on_time else ", but running late")
    return Row(f"{DRAWN:,} guests, drawn", f"{FPS} fps", found, show.keeps(FPS), binding=False)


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
    print()
    heading("Measure", "Casino, paper", "Casino", "Park, paper", "Park")
    for key, title in {
        "largest": f"Most guests or visitors at {FPS} fps",
        "frame": f"ms a frame, with {FEW}",
        "simulation": f"ms a step of the simulation, with {FEW}",
        "each": "ms a step, for each character",
        "memory": "KB for each character",
    }.items():
        line(title, PAPER[key][0], casino[key], PAPER[key][1], park[key])


ROWS: dict[str, Callable[[Runs], Row]] = {"real_time": real_time, "live": live, "drawn": drawn}


def measure(scratch: Path) -> bool:
    """Prints the targets' table, and then the paper's."""
    names = [*ROWS, "paper"]
    asked = parser("casino", __doc__, names).parse_args()
    runs, names = Runs(asked.pathema or build(), scratch), asked.only or names
    passed = names == ["paper"] or table(ROWS[name](runs) for name in names if name in ROWS)
    if "paper" in names:
        paper(runs)
    return passed


conclude(measure)
