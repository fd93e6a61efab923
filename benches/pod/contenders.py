"""Runs Pathema and CLIPS, each in a process of its own, and reports what the run cost."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()

# Pinned, so that the yardstick stays the same length.
CLIPSPY = "clipspy==1.0.6"


class RunError(Exception):
    """A program that the benchmark needs could not be run, or failed."""


@dataclass(frozen=True)
class Cost:
    """What a whole process took, loading included."""

    seconds: float
    """By the wall clock."""
    peak_bytes: int
    """Its greatest resident memory. Linux starts the count at this script's own, some 15 MB."""


@dataclass(frozen=True)
class Rehearsal:
    """One run of the pod play."""

    directives: dict[str, int]
    """How many were issued of each verb that was issued at all."""
    rate: float
    """Character-cycles per CPU second."""
    wall_seconds: float
    """Of the cycles alone."""
    process: Cost
    """Of the whole process."""


def run(*command: str | Path, output: Path | None = None) -> Cost:
    """Runs a command to its end. What it prints is kept only if there is an `output` file."""
    words = [str(word) for word in command]
    with open(output or os.devnull, "wb") as printed, tempfile.TemporaryFile() as complaints:
        start = time.perf_counter()
        process = subprocess.Popen(words, stdout=printed, stderr=complaints)
        # Unlike getrusage, wait4 gives the peak of this one child.
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            complaints.seek(0)
            why = complaints.read().decode(errors="replace")[-2000:]
            raise RunError(f"`{shlex.join(words)}` ended with {process.returncode}\n{why}".strip())
    return Cost(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))


def build_pathema() -> Path:
    """Builds the release binary, and returns its path."""
    print("building pathema, which takes some minutes the first time", file=sys.stderr)
    run("cargo", "build", "--release", "--locked", "--manifest-path", ROOT / "Cargo.toml")
    return TARGET / "release" / "pathema"


@cache
def python_with_clips() -> Path:
    """The Python of a virtual environment that has clipspy, made if need be."""
    venv = TARGET / "clips-venv"
    python = venv / "bin" / "python"
    try:
        run(python, "-c", "import clips")
    except (OSError, RunError):
        print(f"installing {CLIPSPY} in {venv}", file=sys.stderr)
        run(sys.executable, "-m", "venv", "--clear", venv)
        run(python, "-m", "pip", "install", CLIPSPY)
    return python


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
            # Not in this process, whose peak memory each later child would inherit.
            run(sys.executable, HERE / "pod.py", str(characters), output=path)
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
        file = self.scratch / "clips.json"
        run(python_with_clips(), HERE / "pod_clips.py", str(characters), str(cycles), output=file)
        summary = json.loads(file.read_bytes())
        return summary["directives"], characters * cycles / summary["cpu_seconds"]
