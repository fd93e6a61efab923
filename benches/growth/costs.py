"""Runs one case at one size, within limits, and reports what that cost."""

import re
import shlex
import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

from ..programs import Process, RunError, run
from .cases import CASES

ROUNDS = 3
CPU_SECONDS = 10
MEMORY_KB = 8_000_000
LIMITED = f'ulimit -c 0; ulimit -t {CPU_SECONDS}; ulimit -d {MEMORY_KB}; exec ./pathema "$@"'


class Cost(NamedTuple):
    """Of a whole process, with those that it starts."""

    seconds: float
    peak_bytes: int
    saved_bytes: int


def limited(arguments: str, n: int, folder: Path, given: str = "") -> Process:
    """Runs Pathema, and fails if it passes a limit or leaves work undone."""
    words = shlex.split(arguments.replace("$N", str(n)))
    done = run("sh", "-c", LIMITED, "pathema", *words, given=given, folder=folder)
    # An error at run time, such as reasoning cut short, still exits with 0.
    if re.search("^error", done.said, re.MULTILINE):
        raise RunError(done.said[:2000])
    return done


def weigh(saved: Path) -> int:
    """The bytes in a file, or in a folder's largest file."""
    return max(
        (file.stat().st_size for file in [saved, *saved.rglob("*")] if file.is_file()), default=0
    )


def cost(binary: Path, scratch: Path, name: str, n: int) -> Cost:
    """The quickest of a few runs, each in a fresh copy of the prepared folder."""
    case, costs = CASES[name], []
    with tempfile.TemporaryDirectory(dir=scratch) as place:
        prepared, folder = Path(place) / "prepared", Path(place) / "run"
        prepared.mkdir()
        (prepared / "pathema").symlink_to(binary.absolute())
        (prepared / "main.play").write_text(case.play(n), encoding="utf-8")
        if case.before:
            limited(case.before, n, prepared)
        for _ in range(ROUNDS):
            shutil.copytree(prepared, folder, symlinks=True)
            done = limited(case.command, n, folder, case.given(folder / "main.play"))
            costs.append(Cost(done.cpu, done.peak_bytes, weigh(folder / "saved")))
            shutil.rmtree(folder)
    return min(costs)
