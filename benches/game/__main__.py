"""Plays a minute of a game at 60 Hz through Rust, C, C# and Python.

It has 5,000 characters in 100 areas, and a player who acts every second. A frame's time has the
game's own loop in it, and is the least of seven runs, which take turns. The first five seconds are
left out. All four must give the same number of directives in each frame. It needs cc and dotnet.
"""

import argparse
import os
import sys
from pathlib import Path
from statistics import mean

from ..programs import ROOT, TARGET, RunError, build, run
from ..table import conclude, heading, line

HERE = Path(__file__).parent
RUNS, WARM_UP = 7, 300
RATIOS = {"Rust": 1.0, "C": 1.2, "C#": 1.5, "Python": 2.0}
GAMES = {"None move": (0, 0), "All move": (5000, 0), "All move, budget 400": (5000, 400)}


def programs(scratch: Path) -> dict[str, list[str | Path]]:
    """Builds the game in each language."""
    release, dotnet = TARGET / "release", os.environ.get("DOTNET", "dotnet")
    rust = build("examples/game_bench", "-p", "pathema-c", "--lib", "--example", "game_bench")
    include, c = ROOT / "bindings/c/include", scratch / "c"
    run("cc", "-O2", "-I", include, HERE / "game.c", "-L", release, "-lpathema_c", "-o", c)
    run(dotnet, "build", HERE, "-c", "Release", "--artifacts-path", scratch)
    run(sys.executable, "-m", "venv", scratch / "venv")
    run(scratch / "venv/bin/pip", "install", ROOT / "bindings/python")
    os.environ["LD_LIBRARY_PATH"] = str(release)
    return {
        "Rust": [rust],
        "C": [c],
        "C#": [dotnet, scratch / "bin/Game/release/Game.dll"],
        "Python": [scratch / "venv/bin/python", HERE / "game.py"],
    }


def benchmark(scratch: Path) -> bool:
    """Prints the table, and returns whether every target was met."""
    play, areas = scratch / "main.play", [f"A{it}" for it in range(100)]
    cast = (
        "".join(f"area {it}\n" for it in areas) + f"cast 5000 guest is folk in {', '.join(areas)}"
    )
    play.write_text((HERE / "town.play").read_text() + cast)
    commands, passed = programs(scratch), True
    heading("Game", "Through", "Mean step", "Times Rust's", "Worst step", "A save")
    for game, options in GAMES.items():
        times: dict[str, list[list[int]]] = {name: [] for name in commands}
        stories = set()
        for name, command in [*commands.items()] * RUNS:
            numbers = [*map(int, run(*command, play, *map(str, options)).printed.split())]
            times[name].append(numbers[::2])
            stories.add(tuple(numbers[1::2]))
        if len(stories) != 1 or sum(stories.pop()) < 90_000:
            raise RunError("the games do not give the same directives, or give too few")
        best = {
            name: [min(it) / 1e6 for it in zip(*runs, strict=True)] for name, runs in times.items()
        }
        for name, (*frames, save) in best.items():
            step, worst = mean(frames[WARM_UP:]), max(frames[WARM_UP:])
            ratio = step / mean(best["Rust"][WARM_UP:-1])
            line(
                game,
                name,
                f"{1000 * step:.0f} µs",
                f"{ratio:.2f}",
                f"{worst:.1f} ms",
                f"{save:.0f} ms",
            )
            passed &= ratio <= RATIOS[name] and (
                name != "Rust" or (step < 1 and worst < 4 and save < 20)
            )
    return passed


argparse.ArgumentParser("python3 -m benches.game", description=__doc__).parse_args()
conclude(benchmark)
