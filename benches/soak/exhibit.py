"""An exhibit, as it can be seen from outside: what it says, and its folder."""

import os
import signal
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..programs import RunError, run
from .live import Live
from .setting import Setting

SAVE_EVERY = 5
"""Seconds."""


@dataclass(frozen=True)
class Opening:
    """One life of the show."""

    pid: int
    """Of the show, and not of its supervisor."""
    at: float
    """When it was on, by the monotonic clock."""
    story: float
    """Its story time then."""
    state: int | None
    """The number of the state that it carried on from."""

    def story_at(self, instant: float) -> float:
        """How far the story should have got."""
        return self.story + instant - self.at


def number(state: Path) -> int:
    """States are numbered in the order written."""
    return int(state.stem)


def story_time(setting: Setting, state: Path) -> float:
    """Opens a state, which fails unless it is whole, and returns its time."""
    options = ["--fast", "--stage=none", "--for=1s", "--poses=-"]
    poses = run(setting.binary, "run", f"--resume={state}", *options).printed
    return float(poses.splitlines()[1].split(",")[0])


class Exhibit:
    """A supervisor and its show."""

    def __init__(self, command: Sequence[str | Path], folder: Path, environment: dict[str, str]):
        self.command, self.folder, self.environment = command, folder, environment
        self.live = Live(command, environment)

    def await_show(self) -> None:
        """Waits until the next show is on."""
        _, started = self.live.hear(r"the show has started: pid (\d+)")
        at, on = self.live.hear(r"the show is on: story time ([\d.]+) s(?:, from state (\d+))?")
        self.show = Opening(int(started[1]), at, float(on[1]), int(on[2]) if on[2] else None)

    def await_state(self) -> None:
        """Waits until a new exhibit has saved."""
        deadline = time.monotonic() + SAVE_EVERY
        while not self.states() and time.monotonic() < deadline:
            time.sleep(0.05)

    def signal_show(self, number: signal.Signals) -> None:
        """Sends a signal to the show alone."""
        os.kill(self.show.pid, number)

    def switch_on(self) -> None:
        """Starts the supervisor again, after it has been killed."""
        self.live = Live(self.command, self.environment)

    def states(self) -> list[Path]:
        """The saved states, oldest first."""
        found = (self.folder / "states").glob("*.state")
        return sorted((state for state in found if state.stem.isdigit()), key=number)

    def newest(self) -> Path:
        """The last state that was saved."""
        if states := self.states():
            return states[-1]
        raise RunError(f"the exhibit has saved nothing\n{''.join(self.live.said[-20:])}")

    def drafts(self) -> list[str]:
        """The files of saves that are on their way."""
        names = os.listdir(self.folder / "states")
        return [name for name in names if not name.removesuffix(".state").isdigit()]

    def set_aside(self) -> int:
        """How many states it has found that it could not use."""
        return len(list(self.folder.glob("aside/*")))

    def saves_in(self, seconds: float) -> int:
        """Waits, and counts the states that were written meanwhile."""
        before = number(self.newest())
        time.sleep(seconds)
        return number(self.newest()) - before


@contextmanager
def exhibit(
    setting: Setting, folder: Path, *options: str, under: Sequence[str] = (), **environment: str
) -> Iterator[Exhibit]:
    """Runs an exhibit with visitors for the length of a `with`, which begins once it has saved.

    `under` is a command that is to start it.
    """
    command = [*under, str(setting.binary), "exhibit", f"--state={folder}", "--visitors=30/min"]
    running = Exhibit([*command, f"--seed={setting.seed}", *options], folder, environment)
    try:
        running.await_show()
        running.await_state()
        yield running
    finally:
        running.live.kill()
