"""Follows the dolphins through `--poses`, and judges how they swim."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from ..table import Row

DOLPHINS = ("Isolda", "Tristão")

STEP = 0.1
"""Seconds from one pose to the next."""
SPOT = 2.0
"""Metres that a dolphin must go to have left a spot."""
BREATHING = -0.6
"""The y above which its centre is when it breathes."""
SEABED = -9.6
"""The least y of a centre."""
EAST, SOUTH = 20.0, 15.0
"""How far the areas reach from the middle. The water goes on beyond them."""


@dataclass
class Worst:
    """The greatest that something has been, and when, so that it can be looked at."""

    value: float = 0.0
    time: float = 0.0

    def note(self, value: float, time: float) -> None:
        """Keeps a value if it is the greatest."""
        if value > self.value:
            self.value, self.time = value, time


def at_most(what: str, limit: float, unit: str, worsts: list[Worst]) -> Row:
    """Holds the worst of several to a limit. A miss says when it was."""
    worst = max(worsts, key=lambda worst: worst.value)
    met = worst.value <= limit
    when = "" if met else f", at {worst.time:.1f}s"
    return Row(what, f"at most {limit:g} {unit}", f"{worst.value:.3g} {unit}{when}", met)


class Swimmer:
    """What one dolphin's poses have shown."""

    def __init__(self) -> None:
        self.poses = self.in_frame = self.afloat = 0
        self.still, self.breathless, self.astray = Worst(), Worst(), Worst()
        self.speed, self.lurch, self.turn = Worst(), Worst(), Worst()
        self.lurches = self.turns = 0.0
        """Sums over all poses, of the changes in velocity and in heading."""
        self.at = self.spot = self.velocity = (0.0, 0.0, 0.0)
        self.heading = self.arrived = self.breathed = 0.0

    def see(self, cells: list[str]) -> None:
        """Takes in a row of the poses."""
        time, heading = float(cells[0]), float(cells[5])
        x, y, z = at = float(cells[2]), float(cells[3]), float(cells[4])
        if self.poses == 0:
            self.at, self.heading, self.breathed, self.arrived = at, heading, time, time
        velocity = (x - self.at[0]) / STEP, (y - self.at[1]) / STEP, (z - self.at[2]) / STEP
        lurch = math.dist(velocity, self.velocity)
        turn = abs(math.remainder(heading - self.heading, math.tau))
        self.speed.note(math.hypot(*velocity), time)
        self.lurch.note(lurch, time)
        self.turn.note(turn, time)
        self.lurches += lurch
        self.turns += turn
        self.at, self.velocity, self.heading = at, velocity, heading

        self.still.note(time - self.arrived, time)
        if math.dist(at, self.spot) > SPOT:
            self.spot, self.arrived = at, time
        self.breathless.note(time - self.breathed, time)
        if y > BREATHING:
            self.breathed = time
        self.astray.note(max(abs(x) - EAST, abs(z) - SOUTH), time)
        self.afloat += y > SEABED and math.isfinite(x + z + heading)
        self.in_frame += cells[6].startswith("1")
        self.poses += 1


class Pair:
    """Both dolphins."""

    def __init__(self) -> None:
        self.swimmers = {name: Swimmer() for name in DOLPHINS}

    def see(self, line: str) -> None:
        """Takes in a line of the poses that is of either."""
        cells = line.split(",")
        self.swimmers[cells[1]].see(cells)

    def rows(self, seconds: int) -> Iterator[Row]:
        """The verdicts on so long a run."""
        both, her = list(self.swimmers.values()), self.swimmers["Isolda"]
        due = len(both) * round(seconds / STEP)
        afloat = sum(one.afloat for one in both)
        yield Row("poses above the seabed", f"all {due:,}", f"{afloat:,}", afloat == due)
        yield at_most("farthest outside the areas", 4, "m", [one.astray for one in both])
        yield at_most(f"longest within {SPOT:g} m of a spot", 60, "s", [one.still for one in both])
        yield at_most("longest without a breath", 120, "s", [one.breathless for one in both])
        yield at_most("greatest speed", 10, "m/s", [one.speed for one in both])
        yield at_most("sharpest turn in 0.1 s", 0.4, "rad", [one.turn for one in both])
        framed = her.in_frame / max(her.poses, 1)
        yield Row("Isolda in frame", "95%", f"{framed:.2%}", framed >= 0.95)
