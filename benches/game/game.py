"""A minute of a game at 60 Hz: game.py PLAY MOVERS BUDGET.

It prints the nanoseconds and the directives of each frame, and then the nanoseconds of a save.
"""

import importlib
import sys
from array import array
from collections import deque
from time import perf_counter_ns


def main(play: str, movers: int, budget: int) -> None:
    """Plays it."""
    pathema = importlib.import_module("pathema")
    mind, direct = pathema.Mind(pathema.Play.load(play)), pathema.Direct
    mind.set_budget(budget, "Player")
    who = array("I", (mind.handle(f"guest_{it + 1}") for it in range(movers)))
    points = array("f", (axis for it in range(movers) for axis in (it, 0, 0)))
    running: deque[tuple[int, int]] = deque()
    for frame in range(3600):
        start, time = perf_counter_ns(), frame * 1000 // 60
        while running and running[0][0] <= time:
            mind.done(running.popleft()[1])
        mind.moved_all(who, points)
        if frame % 60 == 30:
            mind.make("Player", "insult", [pathema.Entity("guest_1")])
        before = len(running)
        running += [(time + it.takes, it.id) for it in mind.step(time) if type(it) is direct]
        print(perf_counter_ns() - start, len(running) - before)
    start = perf_counter_ns()
    mind.save()
    print(perf_counter_ns() - start, 0)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
