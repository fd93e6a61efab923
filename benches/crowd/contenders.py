"""Runs a scene in Pathema's crowd or in RVO2, each in a process of its own."""

import json
import os
import shlex
import subprocess
import sys
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from scenes import Point, Scene

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()

# Pinned, so that the yardstick stays the same length.
PYRVO = "pyrvo==0.4.3"


class RunError(Exception):
    """A program that the benchmark needs could not be run, or failed."""


@dataclass(frozen=True)
class Outcome:
    """What happened in a scene. Times are CPU seconds."""

    step_seconds: float
    """To take every step."""
    frames: list[list[Point]]
    """Everyone's position after each step, if the scene asked for that."""
    map_seconds: float = 0
    """To make the map."""
    lengths: list[float | None] = field(default_factory=list)
    """Of each route."""
    route_seconds: float = 0
    """To find them all."""


def run(*command: str | Path, given: str = "") -> str:
    """Runs a command to its end, and returns what it printed."""
    words = [str(word) for word in command]
    done = subprocess.run(words, input=given, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        why = done.stderr[-2000:]
        raise RunError(f"`{shlex.join(words)}` ended with {done.returncode}\n{why}".strip())
    return done.stdout


def build_pathema() -> Path:
    """Builds the crowd's `measure` example, and returns its path."""
    print("building the crowd", file=sys.stderr)
    options = ["--release", "--locked", "--package", "pathema-crowd", "--example", "measure"]
    run("cargo", "build", *options, "--manifest-path", ROOT / "Cargo.toml")
    return TARGET / "release" / "examples" / "measure"


@cache
def python_with_rvo() -> Path:
    """The Python of a virtual environment that has pyrvo, made if need be."""
    venv = TARGET / "rvo-venv"
    python = venv / "bin" / "python"
    try:
        run(python, "-c", "import pyrvo")
    except (OSError, RunError):
        print(f"installing {PYRVO} in {venv}", file=sys.stderr)
        run(sys.executable, "-m", "venv", "--clear", venv)
        run(python, "-m", "pip", "install", "--no-deps", PYRVO)
    return python


def play(scene: Scene, *command: str | Path) -> Outcome:
    """Gives a scene to a command, as JSON."""
    barriers = [[(a, b), (c, b), (c, d), (a, d)] for a, b, c, d in scene.barriers]
    ground = {"floors": [[scene.floor[:2], scene.floor[2:]]], "barriers": barriers}
    given = json.dumps({**vars(scene), "ground": ground})
    return Outcome(**json.loads(run(*command, given=given)))


def rvo(scene: Scene) -> Outcome:
    """Runs a scene that has no barriers in RVO2."""
    return play(scene, python_with_rvo(), HERE / "rvo.py")
