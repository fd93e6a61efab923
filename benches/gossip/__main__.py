"""Measures the memory of 1,000 gossips over a month, and what a rumour costs in a large cast.

The month is town.play, by the peak memory of the whole process. A rumour is rumour.play's
`cpu_seconds` with 200 stories from each crier, less that with none, for each time that one is told.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from string import Template

from ..programs import Process, build, run
from ..table import Row, conclude, parser, table


def rehearse(binary: Path, scratch: Path, name: str, length: str, **sizes: int) -> Process:
    """Rehearses one of the plays here, with its squares in a ring."""
    names = [f"S{it}" for it in range(sizes["N"] // 20)]
    ring = (f"area {a}  path {a} <-> {b}" for a, b in zip(names, names[1:] + names, strict=False))
    play = Template(Path(__file__).with_name(name).read_text(encoding="utf-8"))
    text = play.substitute(sizes, SQUARES="\n".join(ring), NAMES=", ".join(names))
    (scratch / name).write_text(text, encoding="utf-8")
    return run(binary, "rehearse", scratch / name, "--for", length, "--quiet", "--summary", "-")


def month(binary: Path, scratch: Path) -> Iterator[Row]:
    """Episodes last three days, so memory should be level from the tenth."""
    early, late = (rehearse(binary, scratch, "town.play", it, N=1000) for it in ("10d", "30d"))
    told = json.loads(late.printed)["directives"]["gossip"]
    found = f"{early.peak_bytes / 1e6:.0f} and {late.peak_bytes / 1e6:.0f} MB"
    found += f", for {told:,} tellings in {late.cpu:.0f} s"
    is_flat = late.peak_bytes <= 1.1 * early.peak_bytes
    yield Row("Memory after 10 and 30 days", "Within a tenth", found, is_flat)


def rumour(binary: Path, scratch: Path) -> Iterator[Row]:
    """The same hearers in a larger cast, and more hearers."""

    def cost(cast: int, criers: int) -> float:
        silent, told = (
            json.loads(
                rehearse(
                    binary, scratch, "rumour.play", "4h", N=cast, CRIERS=criers, STORIES=stories
                ).printed
            )
            for stories in (0, 200)
        )
        seconds: float = told["cpu_seconds"] - silent["cpu_seconds"]
        return seconds / int(told["directives"]["gossip"]) * 1e6

    base = cost(1000, 5)
    for what, cast, criers in (
        ("A cast of 100,000", 100_000, 5),
        ("Ten times the hearers", 1000, 50),
    ):
        found = cost(cast, criers)
        figures = f"{found:.1f} µs a telling, against {base:.1f}"
        yield Row(what, "At most 1.3 times", figures, found <= 1.3 * base, binding=False)


def measure(scratch: Path) -> bool:
    """Prints the table."""
    measures = {"month": month, "rumour": rumour}
    asked = parser("gossip", __doc__, measures).parse_args()
    binary = asked.pathema or build()
    return table(row for it in asked.only or measures for row in measures[it](binary, scratch))


if __name__ == "__main__":
    conclude(measure)
