#!/usr/bin/env python3
"""Measures the town against its targets, and prints a Markdown table. See README.md."""

import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent
SMALL, LARGE = 1_000, 1_000_000
HOUR, YEAR = 3600, 365 * 86_400
# As many as the stage looks into at once.
IN_VIEW = "house_1..6@0s"


class RunError(Exception):
    """Pathema could not be run, or failed."""


@dataclass(frozen=True)
class Cost:
    """What a whole process took."""

    seconds: float
    """Of CPU time."""
    peak_bytes: int
    """Its greatest resident memory."""
    printed: str


@dataclass(frozen=True)
class Row:
    """A line of the table."""

    what: str
    target: str
    result: str
    is_met: bool


class Bench:
    """The program, and the street at two sizes."""

    def __init__(self, pathema: str | Path, folder: Path) -> None:
        self.pathema, self.folder = pathema, folder
        for houses in (SMALL, LARGE):
            census = shutil.copytree(ROOT / "scripts/street", self.play(houses)) / "census.play"
            text, found = re.subn(r"\bhouses \d+", f"houses {houses}", census.read_text())
            if found != 1:
                raise RunError("scripts/street/census.play must say once how many houses it has")
            census.write_text(text)

    def play(self, houses: int) -> Path:
        return self.folder / f"street_{houses}"

    def run(self, *arguments: str | Path) -> Cost:
        words = [str(word) for word in (self.pathema, *arguments)]
        with tempfile.TemporaryFile("w+") as printed, tempfile.TemporaryFile("w+") as complaints:
            process, peak = subprocess.Popen(words, stdout=printed, stderr=complaints), 0
            # The peak that wait4 gives starts at this script's own, which is the greater.
            while (ended := os.wait4(process.pid, os.WNOHANG))[0] == 0:
                status = Path(f"/proc/{process.pid}/status").read_text()
                peak = max([peak, *map(int, re.findall(r"VmHWM:\s*(\d+)", status))])
                time.sleep(0.002)
            process.returncode = os.waitstatus_to_exitcode(ended[1])
            printed.seek(0)
            complaints.seek(0)
            if process.returncode != 0:
                raise RunError(f"`{shlex.join(words[:8])}` failed\n{complaints.read()[-2000:]}")
            return Cost(ended[2].ru_utime + ended[2].ru_stime, peak * 1024, printed.read())

    def perform(self, houses: int, length: str, *options: str | Path) -> Cost:
        return self.run("run", self.play(houses), "--fast", "--for", length, *options)

    def rehearse(self, glances: list[str], seconds: int) -> Cost:
        watches = [f"--watch={glance}" for glance in glances]
        options = ["--quiet", "--summary=-", f"--for={seconds}s", *watches]
        return self.run("rehearse", self.play(LARGE), *options)


def alike(what: str, unit: str, turns: int, measure: Callable[[int], float]) -> Row:
    """Compares the two sizes. They take turns, and the best of each counts."""
    pairs = [(measure(SMALL), measure(LARGE)) for _ in range(turns)]
    small, large = min(pair[0] for pair in pairs), min(pair[1] for pair in pairs)
    result = f"{small:.3g} and {large:.3g} {unit} ({large / small - 1:+.0%})"
    return Row(f"{what}, 1,000 and 1,000,000 houses", "within 20%", result, large < 1.2 * small)


def size(bench: Bench) -> Iterator[Row]:
    def unseen(houses: int, length: str) -> Cost:
        return bench.perform(houses, length, "--stage=none", f"--watch={IN_VIEW}")

    yield alike("Start-up", "ms", 15, lambda houses: unseen(houses, "100ms").seconds * 1e3)
    yield alike("Memory", "MB", 3, lambda houses: unseen(houses, "1h").peak_bytes / 1e6)
    yield alike("A tick", "µs", 5, lambda houses: unseen(houses, "1h").seconds * 1e6 / 36_000)


def pictures(bench: Bench) -> Iterator[Row]:
    def second(houses: int) -> float:
        options = ("--stage=offscreen", f"--video={bench.folder / 'town.avi'}")
        short, long = (bench.perform(houses, f"{length}s", *options).seconds for length in (1, 4))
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
    cost = min(run.seconds for run in runs) * 1e3 / len(watches)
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

    town = bench.run(
        "town", bench.play(LARGE), "--json", "--house=201", f"--houses={100 * visits - 200}"
    )
    residents = sum(len(json.loads(line)["members"]) for line in town.printed.splitlines())
    each = (peak(visits) - peak(2)) / residents
    what = "Memory for each resident of 20,000 houses that have been watched for three hours"
    yield Row(what, "under 256 bytes", f"{each:.0f} bytes", each < 256)


ROWS = {"size": size, "waking": waking, "memory": memory, "pictures": pictures}


def build() -> Path:
    print("building pathema, which takes some minutes the first time", file=sys.stderr)
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)
    return ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release" / "pathema"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pathema", help="a binary that is already built")
    parser.add_argument("--only", choices=ROWS, action="append", help="some of the rows")
    options = parser.parse_args()
    is_met = True
    try:
        with tempfile.TemporaryDirectory() as folder:
            bench = Bench(options.pathema or build(), Path(folder))
            print("| Measure | Target | Result | Met |\n|---|---|---|---|")
            for row in (row for name in options.only or ROWS for row in ROWS[name](bench)):
                is_met &= row.is_met
                verdict = "yes" if row.is_met else "**no**"
                print(f"| {row.what} | {row.target} | {row.result} | {verdict} |", flush=True)
    except (RunError, OSError, subprocess.CalledProcessError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
