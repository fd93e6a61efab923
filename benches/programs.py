"""Builds and runs the programs that a benchmark measures."""

import argparse
import os
import re
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()


class RunError(Exception):
    """A program that the benchmark needs could not be run, or failed."""


@dataclass(frozen=True)
class Process:
    """What a whole process took, loading included, and what it wrote."""

    wall: float
    """Seconds by the wall clock."""
    cpu: float
    """Seconds of processor time, in all its threads."""
    peak_bytes: int
    """Its greatest resident memory."""
    printed: str
    """Its standard output."""
    said: str
    """Its standard error."""


def failure(command: Sequence[str | Path], status: int, said: str) -> RunError:
    """Describes a command that ended badly. It may have thousands of arguments."""
    words = shlex.join(str(word) for word in command[:12])
    return RunError(f"`{words}` ended with {status}\n{said[-2000:]}".strip())


def memory(pid: int, kind: str) -> int:
    """The bytes of one line of a process's status in Linux, or 0 if that cannot be read."""
    try:
        found = re.search(rf"^{kind}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text(), re.M)
    except OSError:
        return 0
    return int(found[1]) * 1024 if found else 0


def wait(process: subprocess.Popen[bytes]) -> tuple[float, int]:
    """Waits for a process, and returns its processor time and its peak memory."""
    ended, seen = threading.Event(), 0

    def watch() -> None:
        nonlocal seen
        while not ended.wait(0.01):
            seen = max(seen, memory(process.pid, "VmHWM"))

    threading.Thread(target=watch, daemon=True).start()
    # Unlike getrusage, wait4 gives the figures of this one child.
    _, status, usage = os.wait4(process.pid, 0)
    ended.set()
    process.returncode = os.waitstatus_to_exitcode(status)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    # Linux starts a child's peak at its parent's, which hides that of a smaller child.
    if seen and usage.ru_maxrss <= resource.getrusage(resource.RUSAGE_SELF).ru_maxrss:
        peak = seen
    return usage.ru_utime + usage.ru_stime, peak


def run(*command: str | Path, given: str = "", folder: Path | None = None) -> Process:
    """Runs a command to its end, with `given` as its standard input."""
    with (
        tempfile.TemporaryFile("w+") as source,
        tempfile.TemporaryFile("w+", errors="replace") as printed,
        tempfile.TemporaryFile("w+", errors="replace") as said,
    ):
        source.write(given)
        source.seek(0)
        start = time.perf_counter()
        process = subprocess.Popen(command, stdin=source, stdout=printed, stderr=said, cwd=folder)
        cpu, peak = wait(process)
        wall = time.perf_counter() - start
        printed.seek(0)
        said.seek(0)
        if process.returncode != 0:
            raise failure(command, process.returncode, said.read())
        return Process(wall, cpu, peak, printed.read(), said.read())


def executable(name: str) -> Path:
    """The program that a path, or a name on the PATH, stands for."""
    found = shutil.which(Path(name).absolute()) or shutil.which(name)
    if found is None:
        raise argparse.ArgumentTypeError(f"{name} is not a program")
    return Path(found)


def build(product: str = "pathema", *options: str) -> Path:
    """Makes a release build, and returns the path of one of its products."""
    print(f"building {product}, which takes some minutes the first time", file=sys.stderr)
    run("cargo", "build", "--release", "--locked", *options, "--manifest-path", ROOT / "Cargo.toml")
    return TARGET / "release" / product


@cache
def python_with(module: str, *requirement: str) -> Path:
    """The Python of a virtual environment that has a module, which pip installs if need be."""
    venv = TARGET / f"{module}-venv"
    python = venv / "bin" / "python"
    try:
        run(python, "-c", f"import {module}")
    except (OSError, RunError):
        print(f"installing {module} in {venv}", file=sys.stderr)
        run(sys.executable, "-m", "venv", "--clear", venv)
        run(python, "-m", "pip", "install", *requirement)
    return python
