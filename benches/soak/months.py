"""Long stories at full speed. In a quick soak each day is an hour."""

from collections.abc import Iterator
from pathlib import Path

from ..programs import run
from ..table import Row
from .setting import DAY, HOUR, Setting
from .story import Story
from .stream import flat, small, stream
from .swimmer import Pair
from .visitors import STEADILY, in_opening_hours

WEEK, SEASON = 7, 120


def day_of(setting: Setting) -> int:
    """The seconds in a day."""
    return HOUR if setting.quick else DAY


def ring(setting: Setting, seconds: int, save: Path) -> list[str | Path]:
    """The command that plays the whole ring for so long."""
    return [setting.binary, "run", "--fast", "--stage=none", f"--for={seconds}s", "--save", save]


def week(setting: Setting) -> Iterator[Row]:
    """One process for a week, with the buttons never left alone."""
    day, folder = day_of(setting), setting.folder()
    options = [f"--seed={setting.seed}", STEADILY]
    run(*ring(setting, HOUR, folder / "hour"), *options)
    story, pair = Story(0, day), Pair()
    samples = stream([*ring(setting, WEEK * day, folder / "week"), *options], story, pair)
    yield flat(samples, settled=24)
    yield small([folder / "hour", folder / "week"])
    yield from pair.rows(WEEK * day)
    yield from story.rows(WEEK * day)
    yield story.habits(WEEK)


def days(setting: Setting) -> Iterator[Row]:
    """A week of crowds and empty nights. It is saved and resumed at each midnight, since one
    command line cannot hold a week's presses."""
    day, folder, dice = day_of(setting), setting.folder(), setting.dice("days")
    states = [folder / f"day-{number}" for number in range(WEEK)]
    story, pair = Story(0, day), Pair()
    for number, state in enumerate(states):
        opening = f"--resume={states[number - 1]}" if number else f"--seed={setting.seed}"
        presses = in_opening_hours(number * day, day, dice)
        stream([*ring(setting, day, state), opening, *presses], story, pair)
    yield small(states)
    yield from pair.rows(WEEK * day)
    yield from story.rows(WEEK * day)
    yield story.habits(WEEK)


def mind(setting: Setting) -> Iterator[Row]:
    """The mind alone, for as long as the original ran."""
    day = day_of(setting)
    story = Story(0, day)
    options = ["--quiet", f"--for={SEASON * day}s", f"--seed={setting.seed}", STEADILY]
    yield flat(stream([setting.binary, "rehearse", *options], story), settled=24)
    yield from story.rows(SEASON * day)
    yield story.habits(SEASON)


def village(setting: Setting) -> Iterator[Row]:
    """A fortnight of the whole ring on foot, with memory, gossip, speech and planning."""
    day, folder, length = day_of(setting), setting.folder(), 2 * WEEK
    play, seed = Path(__file__).with_name("village.play"), f"--seed={setting.seed}"
    run(*ring(setting, day, folder / "day"), play, seed)
    story = Story(0, day, [f"neighbour_{number}" for number in range(1, 5)])
    samples = stream([*ring(setting, length * day, folder / "all"), play, seed], story)
    yield flat(samples, settled=24)
    yield small([folder / "day", folder / "all"])
    yield from story.rows(length * day)
    yield story.habits(length)
