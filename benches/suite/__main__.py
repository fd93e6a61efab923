"""Measures Pathema against CLIPS on workloads of different shapes, and prints a Markdown table.

Exits with 1 if the two give different answers, and with 2 if a run fails. A missed target shows
only in the table, since timings depend on what else the machine is doing.
"""

import math
from pathlib import Path

from ..programs import build
from ..table import VERDICTS, conclude, heading, line, parser
from .catalogue import WORKLOADS, Size, Workload
from .contenders import clips, pathema, told

ROUNDS = 3


def race(binary: Path, scratch: Path, workload: Workload, size: Size) -> tuple[float, float, str]:
    """The best times of Pathema and of CLIPS, and how their answers differ, if they do."""
    play = scratch / "workload.play"
    play.write_text(workload.play(size.n), encoding="utf-8")
    ours, theirs = [], []
    for _ in range(ROUNDS):
        ours.append(pathema(binary, play, size.cycles))
        theirs.append(clips(workload.program, size.n, size.cycles))
    found, expected = ours[0].answer, theirs[0].answer
    if found.pop("tell", 0):
        found |= told(binary, play, size.cycles)
    faults = ", ".join(
        f"{name} {found.get(name, 0):.16g} for {expected.get(name, 0):.16g}"
        for name in sorted(found.keys() | expected.keys())
        if found.get(name, 0) != expected.get(name, 0)
    )
    return min(run.seconds for run in ours), min(run.seconds for run in theirs), faults


def compare(scratch: Path) -> bool:
    """Prints each row as it is measured, and returns whether every answer was right."""
    options = parser("suite", __doc__, WORKLOADS)
    options.add_argument("--small", action="store_true", help="use tiny sizes, to check answers")
    asked = options.parse_args()
    binary = asked.pathema or build()
    heading("Workload", "N", "Cycles", "Pathema", "CLIPS", "Ratio", "Target", "Met")
    ratios, right = [], True
    for name in asked.only or WORKLOADS:
        workload = WORKLOADS[name]
        for size in [workload.small] if asked.small else workload.sizes:
            ours, theirs, faults = race(binary, scratch, workload, size)
            ratio = theirs / ours if ours else math.inf
            met = False if faults else None if asked.small else ratio >= workload.target
            found = f"wrong: {faults}" if faults else f"{ratio:.3g}"
            cells = f"{size.n:,}", f"{size.cycles:,}", f"{ours:.4f} s", f"{theirs:.4f} s", found
            line(name, *cells, str(workload.target), VERDICTS[met])
            ratios.append(ratio)
            right &= not faults
    if right:
        print(f"\nFrom {min(ratios):.3g} to {max(ratios):.3g} times as fast as CLIPS.")
    return right


conclude(compare)
