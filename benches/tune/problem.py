"""The dolphins with their free numbers changed, and how far they then are from their aims."""

import json
import math
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

PLAY = Path(__file__).resolve().parents[2] / "scripts/dolphins"
FREE = re.compile(r"tune ([\d.]+)(\w*|%) in ([\d.]+)(\w*|%)\.\.([\d.]+)(\w*%?)")
SECONDS = {"min": 60, "h": 3600}
SEEDS = 6
"""For each candidate, as `tune` has at first."""


def number(found: re.Match[str], share: float) -> float:
    """A free number at a share of its range, on the scale that `tune` uses."""
    unit = SECONDS.get(found[2], 1)
    low, high = (float(found[at]) * SECONDS.get(found[at + 1], 1) / unit for at in (3, 5))
    is_wide = low > 0 and high >= 8 * low
    return float(low * (high / low) ** share if is_wide else low + (high - low) * share)


def count() -> int:
    """How many free numbers there are."""
    return sum(len(FREE.findall(file.read_text())) for file in PLAY.glob("*.play"))


def write(folder: Path, shares: Sequence[float]) -> None:
    """Writes the play with each free number at a share of its range."""
    rest = iter(shares)

    def changed(found: re.Match[str]) -> str:
        return found[0].replace(found[1], f"{number(found, next(rest)):.3g}", 1)

    folder.mkdir(exist_ok=True)
    for file in sorted(PLAY.glob("*.play")):
        (folder / file.name).write_text(FREE.sub(changed, file.read_text()))


def miss(program: Path, folder: Path) -> tuple[float, int]:
    """The score that `tune` ranks by, which is 0 for an answer; and the rehearsals."""
    command = [str(program), "aims", str(folder), "--json", f"--seeds={SEEDS}"]
    aims = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    tests = subprocess.run([program, "test", folder], capture_output=True, check=False).stdout
    score = (0.5 * tests.count(b"FAILED")) ** 2
    for want in (want for aim in aims for want in aim["wants"]):
        if want["interval"] is None:
            score += 9
            continue
        width, (least, most) = want["high"] - want["low"], want["interval"]
        room = min(0.3 * (most - least) + 0.02 * width, 0.3 * width)
        width = width or max(abs(want["high"]), 1)
        insides = [want["high"] - want["mean"]] + [want["mean"] - want["low"]] * (want["low"] > 0)
        score += sum(min(math.asinh((inside - room) / width), 0) ** 2 for inside in insides)
    return score, SEEDS * len(aims)
