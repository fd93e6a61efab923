"""Sets the wall clock back and forward, for one exhibit alone, with libfaketime."""

import os
import signal
import time
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from ..programs import RunError
from ..table import Row
from .exhibit import SAVE_EVERY, Exhibit, exhibit, number
from .kills import OLDEST
from .live import PATIENCE
from .setting import DAY, HOUR, Setting

OFFSETS = {"an hour back": -HOUR, "a year ahead": 365 * DAY, "twenty years back": -7305 * DAY}
"""Seconds from the true time. The last is what a flat battery does."""
WATCHED = 2 * SAVE_EVERY + 2
"""Seconds for which the exhibit is left to save, after each change."""


def faking(offset_file: Path) -> dict[str, str]:
    """The environment in which the wall clock is as far out as a file says."""
    libraries = [*Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1")]
    if not libraries:
        raise RunError("`clock` needs libfaketime")
    return {
        "LD_PRELOAD": str(libraries[0]),
        "FAKETIME_TIMESTAMP_FILE": str(offset_file),
        "FAKETIME_NO_CACHE": "1",
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
        "NO_FAKE_STAT": "1",
    }


def set_clock(offset_file: Path, seconds: int) -> None:
    """The file is read at every look at the clock, so it must never be half written."""
    draft = offset_file.with_suffix(".new")
    draft.write_text(f"{seconds:+}\n")
    draft.replace(offset_file)


def logged_offset(victim: Exhibit) -> float:
    """How far the time on the log's last line is from the true time."""
    last = (victim.folder / "log/exhibit.log").read_text().splitlines()[-1]
    return datetime.fromisoformat(last.split()[0]).timestamp() - time.time()


def clock(setting: Setting) -> Iterator[Row]:
    """After each change the show is left to save, and is then killed to see what it resumes."""
    offset_file = setting.folder() / "offset"
    set_clock(offset_file, 0)
    with exhibit(setting, setting.folder(), "--stage=none", **faking(offset_file)) as victim:
        for name, offset in list(OFFSETS.items())[: 1 if setting.quick else None]:
            before, older = victim.show, victim.states()
            set_clock(offset_file, offset)
            saves = victim.saves_in(WATCHED)
            # The kernel is not fooled, so the files are given the times that they would have had.
            for file in set(victim.states()) - set(older):
                os.utime(file, (file.stat().st_mtime + offset,) * 2)
            newest, struck = number(victim.newest()), time.monotonic()
            victim.signal_show(signal.SIGKILL)
            victim.await_show()
            if abs(logged_offset(victim) - offset) > 60:
                raise RunError("libfaketime did not change the exhibit's clock")
            lost, state = before.story_at(struck) - victim.show.story, victim.show.state or 0
            yield Row(f"{name}, saves in {WATCHED} s", "2 or 3", f"{saves}", saves in (2, 3))
            yield Row(f"{name}, resumed from", f"state {newest}", f"state {state}", state >= newest)
            yield Row(
                f"{name}, story lost", f"0 to {OLDEST} s", f"{lost:.1f} s", -1 < lost < OLDEST
            )
            time.sleep(1)
        # libfaketime leaves its shared memory behind in a process that is killed.
        victim.live.process.terminate()
        victim.live.process.wait(PATIENCE)
