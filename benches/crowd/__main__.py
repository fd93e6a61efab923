"""Measures Pathema's crowd against RVO2 and against its targets, and prints a Markdown table.

Exits with 1 if a target that is not a timing is missed, and with 2 if a run fails.
"""

from pathlib import Path

from ..programs import build
from ..table import conclude, parser, table
from .measures import MEASURES, Setting

EXAMPLE = ("examples/measure", "--package=pathema-crowd", "--example=measure")


def compare(_scratch: Path) -> bool:
    """Prints each row as it is measured, and returns whether every answer was right."""
    options = parser("crowd", __doc__, MEASURES, binary="--measure")
    options.add_argument(
        "--data", type=Path, metavar="FOLDER", help="where movingai/ and juelich/ are"
    )
    asked = options.parse_args()
    setting = Setting(asked.measure or build(*EXAMPLE), asked.data)
    return table(MEASURES[name](setting) for name in asked.only or MEASURES)


conclude(compare)
