"""Follows the dolphins through `--trace`, and judges whether their minds go on working."""

import json
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence

from ..table import Row
from .swimmer import DOLPHINS, Worst, at_most
from .visitors import ANSWERS

PAUSE = 3.6
"""Seconds without a press after which the play promises an answer, however breathless she is."""
PROMPT = 0.25
"""Seconds within which an answer must begin."""
PATIENCE = 4
"""How many times running she answers one button, before she may yawn at it."""
OFTEN = 100
"""How many times something must be done in a day, at first, to be a habit."""


class Story:
    """What the trace has shown."""

    def __init__(self, start: float, day: float, cast: Sequence[str] = DOLPHINS) -> None:
        """A `day` is the stretch, in seconds, by which the end is compared with the beginning."""
        self.start, self.day, self.time, self.cast = start, day, start, cast
        self.answers: deque[str] = deque(maxlen=PATIENCE)
        """Her latest answers, with a yawn counted as the one that it stands for."""
        self.presses = self.owed = self.answered = 0
        self.pressed = start - PAUSE
        self.awaited: set[str] = set()
        """The displays that would answer the latest press, if it is owed an answer."""
        self.asked = start
        """When that press was."""
        self.begun: defaultdict[tuple[str, str], deque[float]] = defaultdict(deque)
        """When each directive that has not ended was given, by actor and verb."""
        self.directed = dict.fromkeys(cast, start)
        self.lasting, self.idle = Worst(), Worst()
        self.done: defaultdict[int, Counter[tuple[str, str]]] = defaultdict(Counter)
        """For each day, how often each actor carried each verb through."""

    def see(self, line: str) -> None:
        """Takes in a line of the trace."""
        event = json.loads(line)
        self.time, kind = event["time"], event["type"]
        if kind == "sensor":
            self.press(event["sensor"])
        elif kind == "directive" and event["who"] in self.cast:
            self.direct(event["who"], event["verb"])
        elif kind == "outcome" and event["who"] in self.cast:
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
            if self.answers.count(ANSWERS[sensor]) == PATIENCE:
                self.awaited.add("yawn")
        self.presses += 1
        self.pressed = self.time

    def direct(self, who: str, verb: str) -> None:
        """Notes a directive, which may be an answer."""
        self.begun[who, verb].append(self.time)
        self.idle.note(self.time - self.directed[who], self.time)
        self.directed[who] = self.time
        if verb in ANSWERS.values() or verb == "yawn":
            self.answers.append(self.answers[-1] if verb == "yawn" else verb)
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
        if self.cast == DOLPHINS:
            found = f"{self.answered:,} of {self.owed:,}, among {self.presses:,} presses"
            met = 0 < self.owed == self.answered
            yield Row("presses after a pause, answered", "all", found, met)

    def habits(self, days: int) -> Row:
        """Whether all that each character often did on the first day is done on every later one."""
        shares = [
            (self.done[day][action] / count, day + 1, action)
            for action, count in self.done[0].items()
            for day in range(1, days)
            if count >= OFTEN
        ]
        share, day, (who, verb) = min(shares, default=(0, 1, ("nobody", "habit")))
        found = f"{share:.0%}: {who}'s `{verb}`, on day {day}"
        return Row("the habit that waned most", "half as often as at first", found, share >= 0.5)
