"""Runs Pathema and CLIPS, each in a process of its own, and reports what the run cost."""

import json
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from ..programs import Process, python_with, run

HERE = Path(__file__).resolve().parent

# Pinned, so that the yardstick stays the same length.
CLIPSPY = "clipspy==1.0.6"


@dataclass(frozen=True)
class Rehearsal:
    """One run of the pod play."""

    directives: dict[str, int]
    """How many were issued of each verb that was issued at all."""
    rate: float
    """Character-cycles per CPU second."""
    wall_seconds: float
    """Of the cycles alone."""
    process: Process
    """Of the whole process."""


@dataclass(frozen=True)
class Contenders:
    """The two engines, and a place for their files."""

    binary: Path
    """The `pathema` to measure."""
    scratch: Path
    """A folder for plays, summaries and traces."""

    def play(self, characters: int) -> Path:
        """The file of the pod play for so many characters."""
        path = self.scratch / f"pod-{characters}.play"
        if not path.exists():
            path.write_text(run(sys.executable, HERE / "pod.py", str(characters)).printed)
        return path

    def pathema(
        self, characters: int, cycles: int, threads: int = 1, trace: Path | None = None
    ) -> Rehearsal:
        """Rehearses the play in Pathema. Two may run at once, when the play has been written."""
        file = Path(tempfile.mkdtemp(dir=self.scratch)) / "summary.json"
        options: list[str | Path] = ["--cycles", str(cycles), "--threads", str(threads)]
        options += ["--quiet", "--summary", file]
        if trace:
            options += ["--trace", trace]
        cost = run(self.binary, "rehearse", self.play(characters), *options)
        summary = json.loads(file.read_bytes())
        directives = {verb: count for verb, count in summary["directives"].items() if count}
        rate = summary["character_cycles"] / summary["cpu_seconds"]
        return Rehearsal(directives, rate, summary["wall_seconds"], cost)

    def clips(self, characters: int, cycles: int) -> tuple[dict[str, int], float]:
        """Runs the play in CLIPS, for its directives and its character-cycles per CPU second."""
        python = python_with("clips", CLIPSPY)
        clips = run(python, HERE / "pod_clips.py", str(characters), str(cycles))
        summary = json.loads(clips.printed)
        return summary["directives"], characters * cycles / summary["cpu_seconds"]
