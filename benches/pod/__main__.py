"""Measures Pathema's mind against CLIPS and against its targets, and prints a Markdown table.

Exits with 1 if an answer is wrong (counts or traces differ), and with 2 if a run fails. A missed
target shows only in the table, since timings depend on what else the machine is doing.
"""

from pathlib import Path

from ..programs import build
from ..table import conclude, parser, table
from .contenders import Contenders
from .measures import MEASURES


def compare(scratch: Path) -> bool:
    """Prints each row as it is measured, and returns whether every answer was right."""
    asked = parser("pod", __doc__, MEASURES).parse_args()
    contenders = Contenders(asked.pathema or build(), scratch)
    return table(MEASURES[name](contenders) for name in asked.only or MEASURES)


conclude(compare)
