"""The visitors of a day: when they come, and what they press."""

import random

from .setting import HOUR

VISITORS = 10_000
"""In a day."""
PRESSES_EACH = 4
"""On average."""
OPENS, CLOSES = 10 * HOUR, 22 * HOUR

ANSWERS = {"please": "rejoice", "displease": "protest", "passion": "adore", "frighten": "flinch"}
"""Each button, and the display with which Isolda answers it."""

STEADILY = f"--visitors={VISITORS * PRESSES_EACH}/d"
"""As many presses, but at random through the day and the night."""


def visit(arrives: float, dice: random.Random) -> list[tuple[float, str]]:
    """One visitor's presses. Half of them try a button and watch, and half hammer."""
    gaps = (2.0, 8.0) if dice.random() < 0.5 else (0.0, 0.4)
    time, presses = arrives, []
    for _ in range(dice.randint(1, 2 * PRESSES_EACH - 1)):
        presses.append((time, dice.choice(list(ANSWERS))))
        time += dice.uniform(*gaps)
    return presses


def in_opening_hours(midnight: int, length: int, dice: random.Random) -> list[str]:
    """The `--press` options for a day, or for a shorter stretch that is a day in small.

    Visitors come in parties of up to 40, each of whom reaches the buttons within a minute.
    """
    scale = length / (24 * HOUR)
    presses: list[tuple[float, str]] = []
    to_come = round(VISITORS * scale)
    while to_come:
        party = min(to_come, dice.choice((1, 2, 2, 3, 4, 5, 40)))
        arrives = midnight + dice.uniform(OPENS, CLOSES) * scale
        for _ in range(party):
            presses += visit(arrives + dice.uniform(0, 60), dice)
        to_come -= party
    return [f"--press={name}@{time:.2f}" for time, name in presses if time < midnight + length - 1]
