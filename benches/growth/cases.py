"""The rows of the table: first each command, and then the shapes of play that invite a square."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..pod.pod import play as pod
from .clients import editor, game
from .generate import bakers, chain, file, goals, grid, senses, square


@dataclass(frozen=True)
class Case:
    """A command, run in a folder that has the play as `main.play` and the binary as `pathema`."""

    n: int
    play: Callable[[int], str]
    command: str
    """Its arguments, in which `$N` is the size. What it writes to `saved` is weighed."""
    before: str = ""
    """The arguments of a command that prepares for it, and is not measured."""
    given: Callable[[Path], str] = lambda _: ""
    """Its standard input."""


def small_pod(_n: int) -> str:
    """For the cases in which the story's length grows, and the cast does not."""
    return pod(16)


REHEARSE = "rehearse main.play --quiet --for 10s"
LONG = "rehearse main.play --quiet --cycles $N"
FAST = "--stage none --fast"
RUN = f"run main.play {FAST} --for 10s"
STAND_IN = f"{RUN} --body stand-in"
LONG_RUN = f"run main.play {FAST} --body stand-in --for $Ns"
STAGE = "'exec:./pathema stage --stage none'"
EXHIBIT = "exhibit main.play --stage none --body stand-in --speed 3600 --for 10s --state saved"

CASES = {
    "check": Case(3_000, pod, "check main.play"),
    "fmt": Case(2_000, pod, "fmt main.play"),
    "lsp": Case(500, pod, "lsp", given=editor),
    "test": Case(20_000, file("tested"), "test main.play"),
    "rehearse": Case(1_000, pod, REHEARSE),
    "rehearse-long": Case(1_000, small_pod, LONG),
    "story": Case(500, pod, "rehearse main.play --for 10s"),
    "trace": Case(500, pod, f"{REHEARSE} --trace saved"),
    "report": Case(1_000, pod, f"{REHEARSE} --report saved"),
    "report-long": Case(1_000, small_pod, f"{LONG} --report saved"),
    "why": Case(1_000, pod, "why main.play dolphin_0 --at 10s"),
    "why-long": Case(1_000, small_pod, "why main.play dolphin_0 --at $Ns"),
    "run": Case(100, pod, RUN),
    "run-stand-in": Case(500, pod, STAND_IN),
    "poses": Case(100, pod, f"{RUN} --poses saved"),
    "save": Case(500, pod, f"{STAND_IN} --save saved"),
    "save-long": Case(300, small_pod, f"{LONG_RUN} --save saved"),
    "resume": Case(500, pod, f"run --resume state {FAST} --for 1s", f"{STAND_IN} --save state"),
    "record": Case(500, pod, f"{STAND_IN} --record saved"),
    "record-long": Case(300, small_pod, f"{LONG_RUN} --record saved"),
    "replay": Case(500, pod, f"replay recording {FAST}", f"{STAND_IN} --record recording"),
    "why-recording": Case(
        500, pod, "why recording dolphin_0 --at 9s", f"{STAND_IN} --record recording"
    ),
    "exhibit": Case(500, pod, EXHIBIT),
    "mind": Case(1_000, pod, "mind main.play", given=game),
    "mind-pipe": Case(300, pod, f"{STAND_IN} --mind 'exec:./pathema mind'"),
    "body-pipe": Case(50, pod, f"{RUN} --body 'exec:./pathema body'"),
    "stage-pipe": Case(100, pod, f"run main.play --fast --for 10s --body stand-in --stage {STAGE}"),
    "conform": Case(30, pod, "conform main.play --mind 'exec:./pathema mind'"),
    "town": Case(500, lambda _: "", "town street --houses $N --svg saved"),
    "test-block": Case(20_000, file("tested"), REHEARSE),
    "test-block-save": Case(2_000, file("tested"), f"{STAND_IN} --save saved"),
    "crowd-state": Case(200, file("well"), f"{RUN} --save saved"),
    "one-area-likes": Case(10_000, file("likes"), REHEARSE),
    "one-area-hears": Case(10_000, file("hears"), REHEARSE),
    "one-area-greets": Case(10_000, file("greets"), REHEARSE),
    "one-area-seeks": Case(5_000, file("seeks"), REHEARSE),
    "one-area-senses": Case(5_000, senses, REHEARSE),
    "growing-facts": Case(30_000, file("diary"), LONG),
    "rule-chain": Case(5_000, chain, "rehearse main.play --quiet --cycles 1"),
    "many-areas-grid": Case(200, grid, RUN),
    "many-areas-square": Case(200, square, RUN),
    "many-props": Case(200, file("chairs"), RUN),
    "many-areas-planning": Case(2_000, bakers, REHEARSE),
    "report-many-goals": Case(2_000, goals, f"{REHEARSE} --report saved"),
}
