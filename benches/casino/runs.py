"""Runs a scaled play in a process of its own, and reports what that cost."""

import json
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from ..programs import Process, RunError, run
from . import tile

TICK = 0.1
SHOW_SECONDS = 20


@dataclass(frozen=True)
class Cost:
    """What a play costs with no pictures, once it has loaded."""

    characters: int
    speed: float
    """Story seconds in a second by the wall clock."""
    cpu: float
    """Processor seconds for a story second."""
    loading: float
    """Seconds up to the end of the first tick."""
    peak_bytes: int

    @property
    def milliseconds_a_tick(self) -> float:
        """Of processor time."""
        return 1000 * self.cpu * TICK


@dataclass(frozen=True)
class Show:
    """A live run, drawn offscreen."""

    fps: float
    adapter: str
    on_time: bool
    """Whether the story kept to the wall clock, and the mind to nine ticks in ten."""

    def keeps(self, fps: float) -> bool:
        """Whether it was drawn at least this often, without slowing the story."""
        return self.on_time and self.fps >= fps


@dataclass(frozen=True)
class Runs:
    """A binary, and a place for its plays."""

    binary: Path
    scratch: Path

    def play(self, venue: str, people: int) -> Path:
        """The file of a venue for so many."""
        path = self.scratch / f"{venue}-{people}.play"
        if not path.exists():
            tile.write(venue, people, path)
        return path

    def characters(self, play: Path) -> int:
        """How many a play has, with its staff: they all think in its first cycle."""
        summary = self.scratch / "summary.json"
        run(self.binary, "rehearse", play, "--cycles=1", "--quiet", "--summary", summary)
        return int(json.loads(summary.read_bytes())["character_cycles"])

    def loaded_and_played(self, play: Path, seconds: int, *options: str) -> tuple[Process, Process]:
        """A run of one tick, which is nearly all loading, and one that is `seconds` longer."""
        command: list[str | Path] = [self.binary, "run", play, *options]
        return run(*command, f"--for={TICK}s"), run(*command, f"--for={seconds + TICK}s")

    def undrawn(self, venue: str, people: int, seconds: int, threads: int = 1) -> Cost:
        """Plays as fast as it can, with no pictures."""
        play, options = self.play(venue, people), ["--stage=none", "--fast", f"--threads={threads}"]
        loaded, played = self.loaded_and_played(play, seconds, *options)
        return Cost(
            self.characters(play),
            speed=seconds / (played.wall - loaded.wall),
            cpu=(played.cpu - loaded.cpu) / seconds,
            loading=loaded.wall,
            peak_bytes=played.peak_bytes,
        )

    def drawn(self, venue: str, people: int) -> Show:
        """Plays live, with the default view, size and quality."""
        play = self.play(venue, people)
        loaded, played = self.loaded_and_played(play, SHOW_SECONDS, "--stage=offscreen")
        rate = re.search(r"^([\d.]+) frames a second: (.*)", played.said, re.MULTILINE)
        if rate is None:
            raise RunError(f"the show did not give its frame rate\n{played.said[-2000:]}")
        late = re.search(r"late in (\d+) ticks", played.said)
        on_time = played.wall - loaded.wall <= 1.1 * SHOW_SECONDS and (
            late is None or int(late[1]) * TICK <= 0.1 * SHOW_SECONDS
        )
        print(f"{venue} for {people:,}: {rate[1]} fps, on time: {on_time}", file=sys.stderr)
        return Show(float(rate[1]), rate[2], on_time)
