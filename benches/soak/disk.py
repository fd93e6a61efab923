"""Fills the disk under an exhibit. The disk is a small one in memory, which nothing else sees."""

import errno
import shutil
import signal
import time
from collections.abc import Iterator
from pathlib import Path

from ..table import Row
from .exhibit import SAVE_EVERY, exhibit, number, story_time
from .setting import Setting

MOUNT = 'mount -t tmpfs -o size=4m tmpfs "$0" && exec "$@"'


def keep_full(filler: Path, seconds: float) -> None:
    """Takes all the room that there is, and any that is made, for so long."""
    deadline = time.monotonic() + seconds
    with filler.open("ab", buffering=0) as file:
        while time.monotonic() < deadline:
            try:
                file.write(bytes(4096))
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise
                time.sleep(0.05)


def disk(setting: Setting) -> Iterator[Row]:
    """The show is killed while the disk is full, and later there is room again."""
    folder, copy = setting.folder(), setting.folder() / "copy"
    under = ["unshare", "--map-root-user", "--mount", "sh", "-c", MOUNT, str(folder)]
    with exhibit(setting, folder, "--stage=none", under=under) as victim:
        victim.folder = Path(f"/proc/{victim.live.process.pid}/root{folder}")
        filler, seconds = victim.folder / "filler", SAVE_EVERY * (2 if setting.quick else 12)
        keep_full(filler, seconds)
        starts = sum("the show has started" in line for line in victim.live.said)
        found = f"{starts - 1} restarts in {seconds} s"
        yield Row("the show, while the disk is full", "goes on", found, starts == 1)
        warnings = sum("space" in line or "full" in line for line in victim.live.said)
        yield Row("warnings of it", "at least one", f"{warnings}", warnings > 0)

        last = victim.newest()
        victim.signal_show(signal.SIGKILL)
        victim.await_show()
        whole = victim.show.state == number(last) and victim.set_aside() == 0
        found = f"state {victim.show.state}"
        yield Row("a kill meanwhile, resumed from", f"state {number(last)}", found, whole)

        keep_full(filler, 2 * SAVE_EVERY)
        filler.unlink()
        saves = victim.saves_in(2 * SAVE_EVERY + 1)
        yield Row("saves in 11 s, once there is room", "2 or more", f"{saves}", saves >= 2)
        due = victim.show.story_at(time.monotonic())
        shutil.copy(victim.newest(), copy)
        age = due - story_time(setting, copy)
        met = abs(age) <= SAVE_EVERY + 1
        yield Row("the age of the newest", f"at most {SAVE_EVERY + 1} s", f"{age:.1f} s", met)
