"""Plays a minute of each feature through each interface, with a small cast and a large one.

The cast stands in squares of 20, and every action takes two seconds. A figure is the processor time
of the whole command, with its loading and the processes that it starts, and is the least of three
runs. The first is that of a rehearsal, for each directive, and the rest are multiples of it.
JavaScript needs `bindings/js/build` to have been run.
"""

import json
import sys
from pathlib import Path

from ..programs import ROOT, build, run
from ..table import conclude, heading, line, parser

HERE = Path(__file__).parent
FEATURES = sorted(play.stem for play in (HERE / "plays").glob("*.play"))
CASTS = (200, 2000)
ROUNDS = 3
PLAYER = """area BENCH
action leave
character Player in BENCH { offers leave "Leave" }
"""
AIM = 'use "main.play"  aim "a minute" { run 1min  want folk: mean(positive) in 0..100 }'
RUN = "./pathema run main.play --stage none --fast --for 1min"
INTERFACES = {
    "rehearse": "./pathema rehearse main.play --quiet --for 1min --summary summary",
    "trace": "./pathema rehearse main.play --quiet --for 1min --trace trace",
    "report": "./pathema rehearse main.play --quiet --for 1min --report report",
    "why": "./pathema why main.play person_1 --at 1min",
    "aims": "./pathema aims aim.play --seeds 1",
    "play": "echo wait | ./pathema play main.play --as Player",
    "run": f"{RUN} --body stand-in --save state",
    "pipe": f"{RUN} --body stand-in --mind 'exec:./pathema mind'",
    "Python": f"venv/bin/python {HERE / 'game.py'} main.play",
    "JavaScript": f"node {HERE / 'game.js'} main.play",
}


def play(feature: str, cast: int) -> str:
    """The feature's play, with so many characters."""
    squares = [f"SQUARE_{number}" for number in range(cast // 20)]
    areas = "".join(f"area {square}\n" for square in squares)
    people = f"cast {cast} person is folk in {', '.join(squares)}\n"
    return (HERE / "plays" / f"{feature}.play").read_text() + areas + people + PLAYER


def benchmark(scratch: Path) -> bool:
    """Prints each row as it is measured. There is no target to miss."""
    asked = parser("features", __doc__, FEATURES).parse_args()
    (scratch / "pathema").symlink_to(asked.pathema or build())
    run(sys.executable, "-m", "venv", scratch / "venv")
    run(scratch / "venv/bin/pip", "install", ROOT / "bindings/python")
    (scratch / "aim.play").write_text(AIM)
    heading("Feature", "Cast", *INTERFACES)
    for feature in asked.only or FEATURES:
        for cast in CASTS:
            (scratch / "main.play").write_text(play(feature, cast))
            alone, *others = (
                min(run("sh", "-c", command, folder=scratch).cpu for _ in range(ROUNDS))
                for command in INTERFACES.values()
            )
            directives = sum(json.loads((scratch / "summary").read_text())["directives"].values())
            ratios = (f"{it / alone:.1f}" for it in others)
            line(feature, f"{cast:,}", f"{1e6 * alone / directives:.1f} µs", *ratios)
    return True


conclude(benchmark)
