"""The scenes that the benchmark runs. Points are (x, z) in metres."""

import itertools
import math
import random
from dataclasses import dataclass, field
from pathlib import Path

Point = tuple[float, float]
Rectangle = tuple[float, float, float, float]

RADIUS = 0.25
SPEED = 1.34
TICK = 0.1


@dataclass(frozen=True)
class Scene:
    """Some ground, and what to do on it."""

    floor: Rectangle
    """Its least x and z, and then its greatest."""
    barriers: list[Rectangle] = field(default_factory=list)
    """What stands on it."""
    routes: list[tuple[Point, Point]] = field(default_factory=list)
    """The ends of ways that are only measured."""
    walkers: list[tuple[Point, Point]] = field(default_factory=list)
    """Where each starts, and where it is sent."""
    steps: int = 0
    """How many of a tick each."""
    record: bool = False
    """Whether to keep the positions after each."""


def open_field(count: int) -> Scene:
    """Half a person to the square metre, with random goals, for five seconds."""
    dice = random.Random(count)
    columns = math.ceil(math.sqrt(count))
    side = math.sqrt(2 * count)
    pitch = side / columns
    starts = [
        (x * pitch + dice.uniform(0, 0.8), z * pitch + dice.uniform(0, 0.8))
        for z, x in (divmod(index, columns) for index in range(count))
    ]
    # Neighbours must not be next to one another in memory from the start.
    dice.shuffle(starts)
    walkers = [(start, (dice.uniform(0, side), dice.uniform(0, side))) for start in starts]
    return Scene((-5, -5, side + 5, side + 5), walkers=walkers, steps=50)


def circle() -> Scene:
    """120 who cross a circle of radius 20 m, each from up to 1 cm off its place.

    That is for RVO2, which deadlocks on exact symmetry.
    """
    dice = random.Random(1)
    places = [
        (20 * math.cos(n * math.tau / 120), 20 * math.sin(n * math.tau / 120)) for n in range(120)
    ]
    walkers = [
        ((x + dice.uniform(-0.01, 0.01), z + dice.uniform(-0.01, 0.01)), (-x, -z))
        for x, z in places
    ]
    return Scene((-40, -40, 40, 40), walkers=walkers, steps=1200, record=True)


def corridor(width: float, density: float) -> Scene:
    """A column 50 m long, in staggered files, that walks along +x for ten seconds."""
    dice = random.Random(1)
    even = round(width * math.sqrt(density / 0.866))
    files = max(2, min(even, int((width - 0.56) / 0.5) + 1))
    pitch, margin = files / width / density, max(0.28, width / files / 2)
    walkers = []
    for index in range(round(50 * width * density)):
        rank, file = divmod(index, files)
        x = (rank + file % 2 / 2) * pitch - 30 + dice.uniform(-0.02, 0.02)
        z = margin + (width - 2 * margin) * file / (files - 1) + dice.uniform(-0.02, 0.02)
        walkers.append(((x, z), (190.0, z)))
    return Scene((-40, 0, 200, width), walkers=walkers, steps=100, record=True)


def halls(reach: float) -> Scene:
    """A hundred halls of 30 m with 49 tables each, and routes of up to some reach on each axis."""
    dice = random.Random(1)
    barriers: list[Rectangle] = []
    for x, z in itertools.product(range(0, 300, 30), repeat=2):
        for start, end in ((0, 13), (16, 30)):
            barriers.append((x + start, z - 0.1, x + end, z + 0.1))
            barriers.append((x - 0.1, z + start, x + 0.1, z + end))
        for a, b in itertools.product(range(3, 30, 4), repeat=2):
            barriers.append((x + a - 1, z + b - 0.6, x + a + 1, z + b + 0.6))

    def near(start: float) -> float:
        return dice.uniform(max(start - reach, 0), min(start + reach, 300))

    starts = [(dice.uniform(0, 300), dice.uniform(0, 300)) for _ in range(5000)]
    return Scene((0, 0, 300, 300), barriers, [((x, z), (near(x), near(z))) for x, z in starts])


def moving_ai(path: Path) -> tuple[Scene, list[float]]:
    """A .scen file's routes between the middles of 1 m cells, and their best lengths."""
    problems = [line.split("\t") for line in path.read_text().splitlines()[1:] if line]
    rows = (path.parent / problems[0][1]).read_text().splitlines()[4:]
    barriers: list[Rectangle] = []
    for z, row in enumerate(rows):
        x = 0
        for free, cells in itertools.groupby(row, lambda cell: cell in ".GS"):
            length = len(list(cells))
            if not free:
                barriers.append((x, z, x + length, z + 1))
            x += length
    ends = [[int(number) + 0.5 for number in problem[4:8]] for problem in problems]
    routes = [((a, b), (c, d)) for a, b, c, d in ends]
    scene = Scene((0, 0, len(rows[0]), len(rows)), barriers, routes)
    return scene, [float(problem[8]) for problem in problems]
