"""Soaks the dolphins, and prints a Markdown table.

Exits with 1 if a target is missed, and with 2 if a run fails.
"""

from dataclasses import replace
from pathlib import Path

from ..programs import build
from ..table import conclude, parser, table
from .clock import clock
from .disk import disk
from .flood import flood
from .kills import kills, window
from .late import late
from .months import days, mind, village, week
from .setting import Setting

MEASURES = {
    measure.__name__: measure
    for measure in (kills, window, disk, clock, flood, late, week, days, mind, village)
}


def soak(scratch: Path) -> bool:
    """Prints each row as it is measured, and returns whether every target was met."""
    options = parser("soak", __doc__, MEASURES)
    options.add_argument("--quick", action="store_true", help="do a little of each measure")
    options.add_argument("--seed", type=int, default=0, help="for the story, visitors and kills")
    asked = options.parse_args()
    setting = Setting(asked.pathema or build(), scratch, asked.quick, asked.seed)
    return table(
        replace(row, what=f"`{name}`: {row.what}")
        for name in asked.only or MEASURES
        for row in MEASURES[name](setting)
    )


conclude(soak)
