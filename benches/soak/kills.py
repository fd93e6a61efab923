"""Kills an exhibit, or hangs it, and sees what it comes back with."""

import os
import random
import signal
import statistics
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum

from ..programs import RunError
from ..table import Row
from .exhibit import SAVE_EVERY, Exhibit, exhibit, number
from .setting import Setting

OLDEST = 10
"""Seconds of story that may be lost."""
SLOWEST = 5
"""Seconds in which the show must be back."""
LONGEST_LIFE = 15
"""Seconds. More than `OLDEST`, or an exhibit that saved only as it opened would pass."""
SIDE_BY_SIDE = 4


class Blow(Enum):
    """What is done to the exhibit."""

    CRASH = "the show is killed"
    POWER_CUT = "the supervisor is killed with it"
    HANG = "the show is stopped"


@dataclass(frozen=True)
class Recovery:
    """What came of a blow."""

    lost: float
    """Seconds of story."""
    away: float
    """Seconds until the show was on again."""
    whole: bool
    """Whether it carried on from the newest state, with none found damaged."""
    mid_save: bool
    """Whether the blow was aimed at a save, and cut it short."""


def await_save(victim: Exhibit) -> None:
    """Returns the moment that a save begins, or once one must have been missed."""
    deadline = time.monotonic() + SAVE_EVERY + 1
    while not victim.drafts() and time.monotonic() < deadline:
        time.sleep(0.0002)


def strike(victim: Exhibit, blow: Blow, aimed: bool, dice: random.Random) -> Recovery:
    """Lets the show run for a while, deals a blow, and waits until it is back."""
    # The draft of a save that was cut short lies there until the next, so aiming waits for that.
    time.sleep(SAVE_EVERY if aimed else dice.uniform(0, LONGEST_LIFE))
    before, aside, newest = victim.show, victim.set_aside(), number(victim.newest())
    if aimed:
        await_save(victim)
    struck = time.monotonic()
    if blow is Blow.POWER_CUT:
        victim.live.kill()
    else:
        victim.signal_show(signal.SIGKILL if blow is Blow.CRASH else signal.SIGSTOP)
    mid_save = aimed and bool(victim.drafts())
    if blow is Blow.POWER_CUT:
        victim.switch_on()
    victim.await_show()
    after = victim.show
    whole = after.state is not None and after.state >= newest and victim.set_aside() == aside
    return Recovery(before.story_at(struck) - after.story, after.at - struck, whole, mid_save)


def verdicts(what: str, recoveries: list[Recovery]) -> Iterator[Row]:
    """Holds every recovery to the targets."""
    count, whole = len(recoveries), sum(recovery.whole for recovery in recoveries)
    yield Row(f"{what}, resumed from the newest state", f"all {count}", f"{whole}", whole == count)
    for name, limit, seconds in (
        ("story lost", OLDEST, [abs(recovery.lost) for recovery in recoveries]),
        ("time to be back", SLOWEST, [recovery.away for recovery in recoveries]),
    ):
        found = f"median {statistics.median(seconds):.2f} s, at worst {max(seconds):.2f} s"
        yield Row(f"{what}, {name}", f"at most {limit} s", found, max(seconds) <= limit)


def kills(setting: Setting) -> Iterator[Row]:
    """A hundred kills and twelve hangs, shared among some exhibits that draw nothing."""
    kills_each, hangs_each = (2, 1) if setting.quick else (25, 3)

    def batter(which: int) -> tuple[list[Recovery], list[Recovery]]:
        dice, blows = setting.dice(f"kills {which}"), (Blow.CRASH, Blow.POWER_CUT)
        with exhibit(setting, setting.folder(), "--stage=none") as victim:
            killed = [
                strike(victim, blows[(which + turn) % 2], turn % 3 == 1, dice)
                for turn in range(kills_each)
            ]
            return killed, [strike(victim, Blow.HANG, False, dice) for _ in range(hangs_each)]

    with ThreadPoolExecutor(SIDE_BY_SIDE) as pool:
        battered = list(pool.map(batter, range(SIDE_BY_SIDE)))
    killed = [recovery for recoveries, _ in battered for recovery in recoveries]
    yield from verdicts("kills", killed)
    caught = sum(recovery.mid_save for recovery in killed)
    yield Row("kills that cut a save short", "some", f"{caught}", caught > 0)
    yield from verdicts("hangs", [recovery for _, hung in battered for recovery in hung])


@contextmanager
def display() -> Iterator[str]:
    """Runs an X server of its own, and gives its name."""
    source, sink = os.pipe()
    command = ["Xvfb", "-displayfd", str(sink), "-screen", "0", "1024x768x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, pass_fds=[sink], stderr=subprocess.DEVNULL) as server:
        os.close(sink)
        try:
            with open(source) as chosen:
                if not (name := chosen.readline().strip()):
                    raise RunError("Xvfb did not start")
            yield f":{name}"
        finally:
            server.terminate()


def window(setting: Setting) -> Iterator[Row]:
    """The same on a screen, where the show is not back until it has drawn a picture."""
    dice, turns = setting.dice("window"), 1 if setting.quick else 4
    with (
        display() as name,
        exhibit(setting, setting.folder(), "--mute", DISPLAY=name, WAYLAND_DISPLAY="") as victim,
    ):
        for what, blows in (("kills", [Blow.CRASH, Blow.POWER_CUT]), ("hangs", [Blow.HANG])):
            yield from verdicts(what, [strike(victim, blow, False, dice) for blow in blows * turns])
