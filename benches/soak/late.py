"""Opens the show months into its story, where a narrow number for the time would be coarse."""

import statistics
import subprocess
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from ..programs import run
from ..table import Row
from .setting import DAY, HOUR, Setting
from .story import Story
from .stream import stream
from .swimmer import Pair
from .visitors import ANSWERS

STARTS = (25, 50, 120)
"""In days."""
CROSSINGS = {
    "2³¹ ms": 2**31 // 1000,
    "2³² ms": 2**32 // 1000,
    **{f"{days} days": days * DAY for days in STARTS},
}
"""Seconds at which a clock could wrap. The shaders' own does so at every midnight."""

STILL = Path(__file__).with_name("still.play")
FILM = 4
"""Seconds."""
WIDTH, HEIGHT = 160, 120
"""At which pictures are compared: half that of the video, which evens out its encoding."""


def presses(start: int, seconds: int) -> list[str]:
    """Each button in turn, one every 20 s."""
    times, buttons = range(start + 1, start + seconds, 20), list(ANSWERS)
    return [f"--press={buttons[turn % len(buttons)]}@{time}s" for turn, time in enumerate(times)]


def roughness(setting: Setting, start: int) -> list[float]:
    """The mean and the greatest changes of velocity and of heading, from pose to pose."""
    seconds = HOUR // 6 if setting.quick else HOUR
    options = [f"--start={start}s", f"--for={seconds}s", f"--seed={setting.seed}"]
    pair = Pair()
    command = [str(setting.binary), "run", "--fast", "--stage=none", *options]
    stream([*command, *presses(start, seconds)], Story(start, DAY), pair)
    both = pair.swimmers.values()
    return [
        statistics.mean(one.lurches / one.poses for one in both),
        statistics.mean(one.turns / one.poses for one in both),
        max(one.lurch.value for one in both),
        max(one.turn.value for one in both),
    ]


def changes(setting: Setting, play: str | Path, start: int, *options: str) -> list[float]:
    """How much each picture of a film differs from the last, in mean levels of grey."""
    video = setting.folder() / "film.mkv"
    camera = ["--stage=offscreen", "--no-icons", f"--size={2 * WIDTH}x{2 * HEIGHT}"]
    story = [f"--start={start}s", f"--for={FILM}s", f"--seed={setting.seed}", *options]
    run(setting.binary, "run", play, "--fast", "--video", video, *camera, *story)
    grey = ["-s", f"{WIDTH}x{HEIGHT}", "-pix_fmt", "gray", "-f", "rawvideo", "-"]
    film = subprocess.check_output(["ffmpeg", "-nostdin", "-v", "error", "-i", video, *grey])
    size = WIDTH * HEIGHT
    pictures = [film[at : at + size] for at in range(0, len(film), size)]
    return [
        sum(abs(was - now) for was, now in zip(before, after, strict=True)) / size
        for before, after in pairwise(pictures)
    ]


def spread(changes: list[float]) -> list[float]:
    """The least and the greatest, over the mean: pictures that freeze or jump show in these."""
    mean = statistics.mean(changes)
    return [min(changes) / mean, max(changes) / mean] if mean else [0, 0]


def alike(what: str, at_zero: list[float], later: list[float]) -> Row:
    """Compares some figures with those of a run from zero."""
    met = all(abs(late - zero) < 0.25 * zero for zero, late in zip(at_zero, later, strict=True))
    target, found = (", ".join(f"{figure:.3g}" for figure in row) for row in (at_zero, later))
    return Row(what, f"within a quarter of {target}", found, met)


def late(setting: Setting) -> Iterator[Row]:
    """Poses and pictures, against those of a run from zero."""

    def dolphins(start: int) -> list[float]:
        return spread(changes(setting, "dolphins", start, *presses(start, FILM)))

    def scenery(start: int) -> list[float]:
        return spread(changes(setting, STILL, start))

    crossings = {f"across {name}": time - FILM // 2 for name, time in CROSSINGS.items()}
    starts = {f"at {days} days": days * DAY for days in STARTS}
    for what, measure, times in (
        ("poses", lambda start: roughness(setting, start), starts),
        ("pictures", dolphins, starts),
        ("still camera", scenery, crossings),
    ):
        at_zero = measure(0)
        for name, start in list(times.items())[-1 if setting.quick else 0 :]:
            yield alike(f"{what} {name}", at_zero, measure(start))
