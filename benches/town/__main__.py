"""Measures the town against its targets, and prints a Markdown table. See README.md."""

import json
import re
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from ..programs import ROOT, Process, RunError, build, run
from ..table import Row, conclude, parser, table

SMALL, LARGE = 1_000, 1_000_000
HOUR, YEAR = 3600, 365 * 86_400
# As many as the stage looks into at once.
IN_VIEW = "house_1..6@0s"


class Bench:
    """The program, and the street at two sizes."""

    def __init__(self, pathema: Path, folder: Path) -> None:
        self.pathema, self.folder = pathema, folder
        for houses in (SMALL, LARGE):
            census = shutil.copytree(ROOT / "scripts/street", self.play(houses)) / "census.play"
            text, found = re.subn(r"\bhouses \d+", f"houses {houses}", census.read_text())
            if found != 1:
                raise RunError("scripts/street/census.play must say once how many houses it has")
            census.write_text(text)

    def play(self, houses: int) -> Path:
        return self.folder / f"street_{houses}"

    def perform(self, houses: int, length: str, *options: str | Path) -> Process:
        return run(self.pathema, "run", self.play(houses), "--fast", "--for", length, *options)

    def rehearse(self, glances: list[str], seconds: int) -> Process:
        watches = [f"--watch={glance}" for glance in glances]
        options = ["--quiet", "--summary=-", f"--for={seconds}s", *watches]
        return run(self.pathema, "rehearse", self.play(LARGE), *options)


def alike(what: str, unit: str, turns: int, measure: Callable[[int], float]) -> Row:
    """Compares the two sizes. They take turns, and the best of each counts."""
    pairs = [(measure(SMALL), measure(LARGE)) for _ in range(turns)]
    small, large = min(pair[0] for pair in pairs), min(pair[1] for pair in pairs)
    result = f"{small:.3g} and {large:.3g} {unit} ({large / small - 1:+.0%})"
    return Row(f"{what}, 1,000 and 1,000,000 houses", "within 20%", result, large < 1.2 * small)


def size(bench: Bench) -> Iterator[Row]:
    def unseen(houses: int, length: str) -> Process:
        return bench.perform(houses, length, "--stage=none", f"--watch={IN_VIEW}")

    yield alike("Start-up", "ms", 15, lambda houses: unseen(houses, "100ms").cpu * 1e3)
    yield alike("Memory", "MB", 3, lambda houses: unseen(houses, "1h").peak_bytes / 1e6)
    yield alike("A tick", "µs", 5, lambda houses: unseen(houses, "1h").cpu * 1e6 / 36_000)


def pictures(bench: Bench) -> Iterator[Row]:
    def second(houses: int) -> float:
        options = ("--stage=offscreen", f"--video={bench.folder / 'town.avi'}")
        short, long = (bench.perform(houses, f"{length}s", *options).cpu for length in (1, 4))
        return (long - short) / 3

    yield alike("A second of pictures", "s", 2, second)


def waking(bench: Bench) -> Iterator[Row]:
    for name, absence in (("an hour", HOUR), ("a year", YEAR)):
        # Each visit is at another time of day, and long enough for one cycle.
        times = [visit * (absence + 863) for visit in range(99)]
        glances = [look for at in times for look in (f"house_1..100@{at}s", f"none@{at}.001s")]
        summaries = (json.loads(bench.rehearse(glances, times[-1] + 1).printed) for _ in range(3))
        cost = min(summary["cpu_seconds"] for summary in summaries) * 1e3 / (100 * len(times))
        what = f"Waking a house after {name}, its first cycle, and its going back to sleep"
        yield Row(what, "under 1 ms", f"{cost:.3f} ms", cost < 1)
    watches = [f"--watch=house_{visit % 100 + 1}@{visit * 100}ms" for visit in range(2000)]
    runs = (bench.perform(LARGE, "200s", "--stage=none", *watches) for _ in range(3))
    cost = min(played.cpu for played in runs) * 1e3 / len(watches)
    yield Row(
        "The same round the ring, with the walking body", "under 1 ms", f"{cost:.3f} ms", cost < 1
    )


def memory(bench: Bench) -> Iterator[Row]:
    visits, stay = 200, 3 * HOUR + 420

    def peak(blocks: int) -> int:
        firsts = [visit % blocks * 100 for visit in range(visits)]
        glances = [
            f"house_{first + 1}..{first + 100}@{visit * stay}s"
            for visit, first in enumerate(firsts)
        ]
        return bench.rehearse(glances, visits * stay).peak_bytes

    town = run(
        bench.pathema,
        "town",
        bench.play(LARGE),
        "--json",
        "--house=201",
        f"--houses={100 * visits - 200}",
    )
    residents = sum(len(json.loads(line)["members"]) for line in town.printed.splitlines())
    each = (peak(visits) - peak(2)) / residents
    what = "Memory for each resident of 20,000 houses that have been watched for three hours"
    yield Row(what, "under 256 bytes", f"{each:.0f} bytes", each < 256)


ROWS = {"size": size, "waking": waking, "memory": memory, "pictures": pictures}


def measure(scratch: Path) -> bool:
    asked = parser("town", __doc__, ROWS).parse_args()
    bench = Bench(asked.pathema or build(), scratch)
    return table(row for name in asked.only or ROWS for row in ROWS[name](bench))


conclude(measure)
