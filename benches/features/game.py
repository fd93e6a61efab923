"""A minute of a play, ten steps to the second, from Python: game.py PLAY."""

import importlib
import sys
from collections import deque

pathema = importlib.import_module("pathema")
mind = pathema.Mind(pathema.Play.load(sys.argv[1]))
running: deque[tuple[int, int]] = deque()
for time in range(0, 60_000, 100):
    while running and running[0][0] <= time:
        mind.done(running.popleft()[1])
    running += [(time + it.takes, it.id) for it in mind.step(time) if type(it) is pathema.Direct]
