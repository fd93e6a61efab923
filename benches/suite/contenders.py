"""Runs a workload in Pathema or in CLIPS, for its answer and the CPU seconds of the work alone."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from ..pod.contenders import CLIPSPY
from ..programs import RunError, python_with, run

TOLD = re.compile(r'\] tell "(\w+)" (\S+) \[')


@dataclass(frozen=True)
class Result:
    """One run of a workload."""

    answer: dict[str, float]
    """Counts and checksums, by name."""
    seconds: float


def told(binary: Path, play: Path, cycles: int) -> dict[str, float]:
    """The figures that a play tells. They need a run of their own, since printing takes time."""
    story = run(binary, "rehearse", play, f"--cycles={cycles}").printed
    return {name: float(figure) for name, figure in TOLD.findall(story)}


def pathema(binary: Path, play: Path, cycles: int) -> Result:
    """Rehearses a play in silence. The answer has only the counts of verbs."""
    file = play.with_suffix(".json")
    done = run(binary, "rehearse", play, f"--cycles={cycles}", "--quiet", "--summary", file)
    # An error at run time, such as a limit reached, leaves the work undone but exits with 0.
    if re.search("^error", done.said, re.MULTILINE):
        raise RunError(done.said[:2000])
    summary = json.loads(file.read_bytes())
    return Result(summary["directives"], summary["cpu_seconds"])


def clips(program: Path, size: int, cycles: int) -> Result:
    """Runs a CLIPS program in a process of its own."""
    python, driver = python_with("clips", CLIPSPY), Path(__file__).with_name("in_clips.py")
    summary = json.loads(run(python, driver, program, str(size), str(cycles)).printed)
    return Result(summary["answer"], summary["cpu_seconds"])
