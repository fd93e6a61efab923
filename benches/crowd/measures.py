"""The rows of the benchmark's table."""

import csv
import itertools
import math
import statistics
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..programs import RunError
from ..table import Row
from . import scenes
from .contenders import Outcome, play, rvo
from .scenes import RADIUS, TICK, Scene

ROUNDS = 3


@dataclass(frozen=True)
class Setting:
    """What the measures work with."""

    binary: Path
    """The crowd's `measure` example."""
    data: Path | None
    """The folder of outside data."""

    def pathema(self, scene: Scene) -> Outcome:
        """Runs a scene in the crowd."""
        return play(scene, self.binary)


def costs(runs: list[tuple[Callable[[Scene], Outcome], Scene]]) -> list[float]:
    """The CPU seconds of an agent-step in each run. They take turns, and the best counts."""
    rounds = [
        [run(scene).step_seconds / scene.steps / len(scene.walkers) for run, scene in runs]
        for _ in range(ROUNDS)
    ]
    return [min(times) for times in zip(*rounds, strict=True)]


def speed(setting: Setting) -> Row:
    """Agent-steps a second against RVO2."""
    scene = scenes.open_field(10_000)
    ours, theirs = costs([(setting.pathema, scene), (rvo, scene)])
    found = f"{1 / ours:,.0f} agent-steps/s against {1 / theirs:,.0f}: {theirs / ours:.1f} times"
    return Row("speed", "twice RVO2, at 10,000", found, theirs >= 2 * ours, binding=False)


def scale(setting: Setting) -> Row:
    """The cost of an agent-step as the crowd grows."""
    counts = [1000, 10_000, 100_000]
    each = costs([(setting.pathema, scenes.open_field(count)) for count in counts])
    found = ", ".join(f"{cost * 1e9:.0f} ns at {n:,}" for cost, n in zip(each, counts, strict=True))
    return Row(
        "scale", "flat, within 1.5 times", found, max(each) <= 1.5 * min(each), binding=False
    )


def crossing(scene: Scene, outcome: Outcome) -> tuple[float, int, float]:
    """When the last one arrived, the overlaps of over 1 cm until then, and the closest centres."""
    walking = dict(enumerate(goal for _, goal in scene.walkers))
    overlaps, closest = 0, math.inf
    for step, frame in enumerate(outcome.frames, 1):
        distances = [math.dist(a, b) for a, b in itertools.combinations(frame, 2)]
        overlaps += sum(distance < 2 * RADIUS - 0.01 for distance in distances)
        closest = min(closest, *distances)
        walking = {n: goal for n, goal in walking.items() if math.dist(frame[n], goal) > 0.2501}
        if not walking:
            return step * TICK, overlaps, closest
    return math.inf, overlaps, closest


def circle(setting: Setting) -> Row:
    """The circle, in both."""
    scene = scenes.circle()
    ours, theirs = (crossing(scene, run(scene)) for run in (setting.pathema, rvo))
    form = "{:.1f} s, {:,} overlaps, closest {:.3f} m"
    found = f"{form.format(*ours)}; RVO2 {form.format(*theirs)}"
    return Row("circle", "50 s, never within 0.48 m", found, ours[0] <= 50 and ours[2] >= 0.48)


def routes(setting: Setting) -> Row:
    """The cost of a large map, and of ways through it."""
    near, far = (setting.pathema(scenes.halls(reach)) for reach in (20, 300))
    each = [f"{it.route_seconds / len(it.lengths) * 1e6:.0f} µs" for it in (near, far)]
    made = min(near.map_seconds, far.map_seconds) * 1000
    return Row(
        "routes", "", f"map {made:.0f} ms; a route {each[0]} nearby, {each[1]} anywhere", None
    )


def column(setting: Setting, width: float, density: float) -> tuple[float, float]:
    """The density and the speed in 10 m of a corridor, over the last five seconds of ten."""
    frames = setting.pathema(scenes.corridor(width, density)).frames[-51:]
    speeds = [
        (after[0] - before[0]) / TICK
        for earlier, later in itertools.pairwise(frames)
        for before, after in zip(earlier, later, strict=True)
        if abs(after[0]) < 5
    ]
    return len(speeds) / 50 / (10 * width), statistics.mean(speeds)


def speeds_row(what: str, target: str, points: list[tuple[float, float, float]]) -> Row:
    """Compares our speeds with others, each pair after its density."""
    found = ", ".join(f"{at:.1f}/m²: {ours:.2f} ({theirs:.2f})" for at, ours, theirs in points)
    met = all(abs(ours - theirs) <= 0.25 for _, ours, theirs in points)
    return Row(what, target, found, met)


def weidmann(setting: Setting) -> Row:
    """Speed against density in a corridor of 4 m."""
    points = [
        (at, ours, 1.34 * (1 - math.exp(-1.913 * (1 / at - 1 / 5.4))))
        for at, ours in (column(setting, 4, halves / 2) for halves in range(1, 8))
    ]
    return speeds_row("weidmann", "within 0.25 m/s of (Weidmann)", points)


def juelich(setting: Setting) -> Row:
    """Speed at the density of each recorded run, in its corridor."""
    target = "within 0.25 m/s of (Jülich)"
    if setting.data is None:
        return Row("juelich", target, "needs --data", None)
    table = (setting.data / "juelich" / "corridor_speed_density.csv").read_text()
    points = [
        (
            *column(setting, float(run["corridor_m"]), float(run["density_per_m2"])),
            float(run["speed_m_s"]),
        )
        for run in csv.DictReader(table.splitlines())
    ]
    if not points:
        raise RunError(f"{setting.data} has no corridor runs")
    return speeds_row("juelich", target, points)


def moving_ai(setting: Setting) -> Row:
    """Path lengths against the best on a grid."""
    target = "never longer than the grid's best"
    if setting.data is None:
        return Row("moving_ai", target, "needs --data", None)
    ratios = []
    for path in sorted(setting.data.glob("movingai/*.scen")):
        scene, bests = scenes.moving_ai(path)
        pairs = zip(setting.pathema(scene).lengths, bests, strict=True)
        ratios += [math.inf if ours is None else ours / best for ours, best in pairs if best > 0]
    if not ratios:
        raise RunError(f"{setting.data} has no movingai/*.scen")
    longer = sum(ratio > 1.00001 for ratio in ratios)
    found = f"{longer} of {len(ratios):,} longer; {statistics.mean(ratios):.3f} of it on average"
    return Row("moving_ai", target, found, longer == 0)


MEASURES: dict[str, Callable[[Setting], Row]] = {
    measure.__name__: measure
    for measure in (speed, scale, circle, routes, weidmann, juelich, moving_ai)
}
