"""Measures each command at a size N and at 10N, and prints a Markdown table of the growth.

Exits with 1 if memory or saved bytes grow too fast, or a run fails or passes a limit. A miss in
time alone shows only in the table, since timings depend on what else the machine is doing.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from ..programs import RunError, build
from ..table import VERDICTS, conclude, heading, line, parser
from .cases import CASES
from .costs import cost

TARGET = 13
UNITS = (1e-3, "ms"), (1e6, "MB"), (1e3, "KB")


def row(binary: Path, scratch: Path, name: str, n: int) -> bool:
    """Prints the row of one case, and returns whether all but its time met the target."""
    try:
        # A child's peak memory starts at its parent's, which a large play would raise for good.
        with ProcessPoolExecutor(1) as fresh:
            small, large = fresh.map(partial(cost, binary, scratch, name), (n, 10 * n))
    except RunError as why:
        print(f"{name}: {why}", file=sys.stderr)
        line(name, f"{n:,}", "stopped", *[""] * 5, VERDICTS[False])
        return False
    cells, met = [], []
    for before, after, (unit, symbol) in zip(small, large, UNITS, strict=True):
        figures = f"{before / unit:,.1f} to {after / unit:,.1f} {symbol}"
        cells += [figures, f"{after / before:.1f}"] if before else ["", ""]
        met.append(after <= TARGET * before)
    line(name, f"{n:,}", *cells, VERDICTS[all(met)])
    return all(met[1:])


def grow(scratch: Path) -> bool:
    """Prints each row as it is measured, and returns whether all passed."""
    options = parser("growth", __doc__, CASES)
    options.add_argument("--scale", type=float, default=1, help="multiply every N by this")
    asked = options.parse_args()
    binary = asked.pathema or build()
    titles = "CPU time", "Ratio", "Peak memory", "Ratio", "Saved", "Ratio"
    heading("Case", "N", *titles, f"At most {TARGET}")
    passed = True
    for name in asked.only or CASES:
        passed &= row(binary, scratch, name, max(2, round(CASES[name].n * asked.scale)))
    return passed


conclude(grow)
