"""The workloads, with their sizes and targets."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..pod import pod

HERE = Path(__file__).resolve().parent


class Size(NamedTuple):
    """How much work to do."""

    n: int
    cycles: int = 1


@dataclass(frozen=True)
class Workload:
    """The same work for both engines."""

    play: Callable[[int], str]
    """The text of the play, for an N."""
    program: Path
    """The file for CLIPS."""
    small: Size
    """Just enough to check the answers."""
    sizes: tuple[Size, ...]
    target: int = 5
    """How many times as fast as CLIPS Pathema should be."""


def pair(name: str, small: Size, *sizes: Size) -> Workload:
    """The workload of NAME.play and NAME.clp in `workloads`."""
    play = HERE / "workloads" / f"{name}.play"
    text = play.read_text(encoding="utf-8")
    return Workload(lambda n: text.replace("$N", str(n)), play.with_suffix(".clp"), small, sizes)


POD_SIZES = Size(104, 50), Size(1_000, 50), Size(200, 600), Size(200, 1_500)

WORKLOADS = {
    "pod": Workload(pod.play, HERE.parent / "pod" / "pod.clp", Size(16, 100), POD_SIZES, 70),
    "closure": pair("closure", Size(40), Size(360), Size(900)),
    "join": pair("join", Size(600), Size(4_000), Size(24_000)),
    "diary": pair("diary", Size(200, 200), Size(40_000, 40_000), Size(120_000, 120_000)),
    "waltz": pair("waltz", Size(10), Size(200), Size(1_000)),
    "room": pair("room", Size(60, 40), Size(1_000, 40), Size(2_000, 40)),
}
