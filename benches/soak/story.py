"""Follows the dolphins through `--trace`, and judges whether their minds go on working."""

import json
from collections import Counter, defaultdict, deque
from collections.abc import Iterator

from ..table import Row
from .swimmer import DOLPHINS, Worst, at_most
from .visitors import ANSWERS

PAUSE = 3.6
"""Seconds without a press after which the play promises an answer, however breathless she is."""
PROMPT = 0.25
"""Seconds within which an answer must begin."""
OFTEN = 100
"""How many times something must be done in a day, at first, to be a habit."""


class Story:
    """What the trace has shown."""

    def __init__(self, start: float, day: float) -> None:
        """A `day` is the stretch, in seconds, by which the end is compared with the beginning."""
        self.start, self.day, self.time = start, day, start
        self.presses = self.owed = self.answered = 0
        self.pressed = start - PAUSE
        self.awaited: set[str] = set()
        """The displays that would answer the latest press, if it is owed an answer."""
        self.asked = start
        """When that press was."""
        self.begun: defaultdict[tuple[str, str], deque[float]] = defaultdict(deque)
        """When each directive that has not ended was given, by actor and verb."""
        self.directed = dict.fromkeys(DOLPHINS, start)
        self.lasting, self.idle = Worst(), Worst()
        self.done: defaultdict[int, Counter[tuple[str, str]]] = defaultdict(Counter)
        """For each day, how often each actor carried each verb through."""

    def see(self, line: str) -> None:
        """Takes in a line of the trace."""
        event = json.loads(line)
        self.time, kind = event["time"], event["type"]
        if kind == "sensor":
            self.press(event["sensor"])
        elif kind == "directive" and event["who"] in DOLPHINS:
            self.direct(event["who"], event["verb"])
        elif kind == "outcome" and event["who"] in DOLPHINS:
            action = event["who"], event["verb"]
            # A resumed run also tells the end of what was begun before it.
            if begun := self.begun[action]:
                self.lasting.note(self.time - begun.popleft(), self.time)
            if event["result"] == "done":
                self.done[int((self.time - self.start) // self.day)][action] += 1

    def press(self, sensor: str) -> None:
        """Any of the presses that come at one instant may be the one that is answered."""
        if self.time - self.pressed >= PAUSE:
            self.owed += 1
            self.awaited, self.asked = set(), self.time
        if self.time == self.asked:
            self.awaited.add(ANSWERS[sensor])
        self.presses += 1
        self.pressed = self.time

    def direct(self, who: str, verb: str) -> None:
        """Notes a directive, which may be an answer."""
        self.begun[who, verb].append(self.time)
        self.idle.note(self.time - self.directed[who], self.time)
        self.directed[who] = self.time
        if verb in self.awaited and self.time - self.asked <= PROMPT:
            self.answered += 1
            self.awaited = set()

    def rows(self, end: float) -> Iterator[Row]:
        """The verdicts on a run that was to last until then."""
        for begun in self.begun.values():
            self.lasting.note(end - min(begun, default=end), end)
        self.idle.note(end - min(self.directed.values()), end)
        yield at_most("longest directive", 60, "s", [self.lasting])
        yield at_most("longest without a new directive", 60, "s", [self.idle])
        found = f"{self.answered:,} of {self.owed:,}, among {self.presses:,} presses"
        yield Row("presses after a pause, answered", "all", found, 0 < self.owed == self.answered)

    def habits(self, days: int, together: int = 1) -> Row:
        """Whether all that each dolphin often did at first is done in every later stretch of
        `together` days."""
        starts = range(0, days - together + 1, together)
        first, *later = (
            sum((self.done[start + day] for day in range(together)), Counter()) for start in starts
        )
        shares = [
            (done[action] / count, start + 1, action)
            for action, count in first.items()
            for start, done in zip(starts[1:], later, strict=True)
            if count >= OFTEN * together
        ]
        share, day, (who, verb) = min(shares, default=(0, 1, ("nobody", "habit")))
        found = f"{share:.0%}: {who}'s `{verb}`, from day {day}"
        return Row("the habit that waned most", "half as often as at first", found, share >= 0.5)
