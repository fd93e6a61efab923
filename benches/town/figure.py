#!/usr/bin/env python3
"""Prints the paper's Figure 15 as SVG, from the traces of rehearsals of the street."""

import argparse
import json
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent
# The hour of the day at story time 0, and those of the figure, counting on past midnight.
OPENS, ARRIVES, LEAVES, RETURNS, ENDS = 7, 19, 24, 34, 42
LEFT, TOP, WIDTH, HEIGHT = 60, 50, 690, 260
STYLE = """text { font: 13px sans-serif; fill: #2b2f36; text-anchor: middle; }
path { fill: none; stroke-width: 2.5; stroke-linejoin: round; }
.grid { stroke: #dcdfe3; stroke-width: 1; }
.standard { stroke: #9aa0a8; stroke-width: 1.5; stroke-dasharray: 5 4; }
.seen { stroke: #1f6fb4; }
.unseen { stroke: #1f6fb4; stroke-dasharray: 1 6; stroke-linecap: round; }"""


def energy(pathema: str, who: str, hour: float) -> float:
    """A resident's energy by the trace, if the viewer turns to or from them at an hour."""
    turns = [turn for turn in (ARRIVES, LEAVES, RETURNS) if turn < hour] + [hour]
    names = (who, "none", who, "none")
    watches = [f"--watch={name}@{turn - OPENS}h" for name, turn in zip(names, turns, strict=False)]
    command = [pathema, "rehearse", str(ROOT / "scripts/street"), "--for=35.1h", "--trace=-"]
    trace = subprocess.run(command + watches, check=True, capture_output=True, text=True).stdout
    lines = (json.loads(line) for line in trace.splitlines())
    at = (hour - OPENS) * 3600
    return float(
        next(x for x in lines if "needs" in x and (x["who"], x["time"]) == (who, at))["needs"][
            "energy"
        ]
    )


def standard() -> list[tuple[float, float]]:
    """The knots of the morning schedule's curve, over three days."""
    play = (ROOT / "scripts/street/needs.play").read_text()
    knots = [
        knot.split() for knot in play.split("curve morning_energy {")[1].split("}")[0].split(",")
    ]
    day = [(int(clock[:2]) + int(clock[3:]) / 60, float(level)) for clock, level in knots]
    return [(24 * days + hour, level) for days in range(3) for hour, level in day]


def x(hour: float) -> float:
    return round(LEFT + WIDTH * (hour - ARRIVES) / (ENDS - ARRIVES), 1)


def y(level: float) -> float:
    return round(TOP + HEIGHT * (1 - level), 1)


def path(style: str, points: list[tuple[float, float]]) -> str:
    steps = " ".join(f"{x(hour)},{y(level)}" for hour, level in points)
    return f'<path class="{style}" d="M{steps}" clip-path="url(#plot)"/>'


def text(across: float, down: float, words: str) -> str:
    return f'<text x="{across}" y="{down}">{words}</text>'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pathema", default="pathema")
    parser.add_argument("--who", default="house_1_resident_2", help="one on the morning schedule")
    options = parser.parse_args()

    def samples(first: int, last: int) -> list[tuple[float, float]]:
        hours = (quarter / 4 for quarter in range(4 * first, 4 * last + 1))
        return [(hour, energy(options.pathema, options.who, hour)) for hour in hours]

    gap, plot = x(RETURNS) - x(LEAVES), f'y="{TOP}" height="{HEIGHT}"'
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" width="780" height="380" viewBox="0 0 780 380">',
        f"<style>{STYLE}</style>",
        f'<clipPath id="plot"><rect x="{LEFT}" width="{WIDTH}" height="380"/></clipPath>',
        '<rect width="780" height="380" fill="#fff"/>',
        f'<rect x="{x(LEAVES)}" width="{gap}" {plot} fill="#f0f1f4"/>',
        text(405, 22, f"The energy of {options.who}"),
    ]
    for level in (fifth / 5 for fifth in range(6)):
        parts += [
            path("grid", [(ARRIVES, level), (ENDS, level)]),
            text(40, y(level) + 4, f"{level}"),
        ]
    parts += [
        text(x(hour), y(0) + 20, f"{(hour - 1) % 24 + 1:02}:00") for hour in range(20, ENDS + 1, 2)
    ]
    parts.append(path("standard", standard()))
    spans = [("seen", ARRIVES, LEAVES), ("unseen", LEAVES, RETURNS), ("seen", RETURNS, ENDS)]
    for style, first, last in spans:
        label = "watched" if style == "seen" else "not watched, and not simulated"
        parts += [path(style, samples(first, last)), text(x((first + last) / 2), TOP - 6, label)]
    legend = [
        ("seen", "simulated"),
        ("unseen", "what a viewer would find"),
        ("standard", "the standard curve"),
    ]
    for (style, label), left in zip(legend, (110, 270, 530), strict=True):
        parts.append(f'<path class="{style}" d="M{left},358 h36"/>')
        parts.append(f'<text x="{left + 44}" y="362" style="text-anchor: start">{label}</text>')
    print("\n".join([*parts, "</svg>"]))


if __name__ == "__main__":
    main()
