"""Runs a scene in Pathema's crowd or in RVO2, each in a process of its own."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from ..programs import python_with, run
from .scenes import Point, Scene

# Pinned, so that the yardstick stays the same length.
PYRVO = "pyrvo==0.4.3"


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


def play(scene: Scene, *command: str | Path) -> Outcome:
    """Gives a scene to a command, as JSON."""
    barriers = [[(a, b), (c, b), (c, d), (a, d)] for a, b, c, d in scene.barriers]
    ground = {"floors": [[scene.floor[:2], scene.floor[2:]]], "barriers": barriers}
    given = json.dumps({**vars(scene), "ground": ground})
    return Outcome(**json.loads(run(*command, given=given).printed))


def rvo(scene: Scene) -> Outcome:
    """Runs a scene that has no barriers in RVO2."""
    python = python_with("pyrvo", "--no-deps", PYRVO)
    return play(scene, python, "-m", "benches.crowd.rvo")
