#!/usr/bin/env python3
"""Writes the casino or the park, scaled to fit a number of people, as one play.

The characters' files are used as they are. The set and the cast are copied side by side, as often
as it takes to keep the crowd as dense as it is in the original.
"""

import argparse
import math
import os
import re
from dataclasses import dataclass
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"

NUMBER = r"(-?[\d.]+)"
POINT = re.compile(rf"\({NUMBER}, {NUMBER}, {NUMBER}\)")
COMMENT = re.compile(r"(?:^| +)#(?: .*)?$", re.MULTILINE)
DECLARED = re.compile(
    r"^(area|prop|character|kind|cast \d+) (\w+)(?: is (\w+(?:, \w+)*))?", re.MULTILINE
)


@dataclass(frozen=True)
class Venue:
    """A play that can be tiled."""

    set_file: str
    """The file that lays out its areas and its furniture."""
    crowd: str
    """The cast that grows."""
    gap: float
    """Metres between copies. With none, they share their pavements and are one piece of ground."""


VENUES = {
    "casino": Venue("building.play", "guest", gap=0),
    # Further than a driver can see from the end of a road, so none turns into the next park.
    "park": Venue("grounds.play", "visitor", gap=10),
}


def fixtures(text: str) -> list[str]:
    """The props that are of the kind `fixture`, at any remove."""
    declared = DECLARED.findall(text)
    parents = {name: kinds.split(", ") for _, name, kinds in declared}

    def is_fixture(name: str) -> bool:
        return name == "fixture" or any(map(is_fixture, parents.get(name, [])))

    return [name for what, name, _ in declared if what == "prop" and is_fixture(name)]


def copy(text: str, number: int, x: float, z: float) -> str:
    """Some declarations, moved, with a suffix on every name that they declare."""
    names = {name for _, name, _ in DECLARED.findall(text)}

    def rename(word: re.Match[str]) -> str:
        return f"{word[0]}_t{number}" if word[0] in names else word[0]

    def move(point: re.Match[str]) -> str:
        return f"({float(point[1]) + x:g}, {point[2]}, {float(point[3]) + z:g})"

    return POINT.sub(move, re.sub(r"(?<!look )\b\w+", rename, text))


def span(text: str, axis: int) -> float:
    """How far the points of a text stretch along x (0) or z (2)."""
    values = [float(point[axis]) for point in POINT.findall(text)]
    return max(values) - min(values)


def write(name: str, people: int, path: Path) -> int:
    """Writes a venue for so many guests or visitors. Returns how many copies that took."""
    venue, folder = VENUES[name], SCRIPTS / name

    def read(file: str) -> str:
        return COMMENT.sub("", (folder / file).read_text(encoding="utf-8"))

    tiled = [venue.set_file, "cast.play"]
    used = re.findall(r'^use "(.*)"', read("main.play"), re.MULTILINE)
    shared = [file for file in used if file not in [*tiled, "tests.play"]]
    tile = "".join(map(read, tiled))
    # People know their own copy, as they would know their own floor of a large house.
    own = fixtures("".join(map(read, shared)) + tile)
    tile = tile.replace("knows fixture", " ".join(f"knows {prop}" for prop in own))
    cast = re.search(rf"^cast (\d+) {venue.crowd}\b", tile, re.MULTILINE)
    if cast is None:
        raise ValueError(f"{folder} has no cast `{venue.crowd}`")

    copies = math.ceil(people / int(cast[1]))
    columns = math.ceil(math.sqrt(copies))
    width, depth = span(tile, 0) + venue.gap, span(tile, 2) + venue.gap
    with path.open("w", encoding="utf-8") as play:
        print(f'play "The {name}, for {people}"', file=play)
        for file in shared:
            relative = Path(os.path.relpath(folder / file, path.resolve().parent))
            print(f'use "{relative.as_posix()}"', file=play)
        for number in range(copies):
            share = (people + number) // copies
            text = tile.replace(cast[0], f"cast {share} {venue.crowd}")
            row, column = divmod(number, columns)
            play.write(copy(text, number + 1, column * width, row * depth))
    return copies


def main() -> None:
    """Writes the play that the command line asks for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("venue", choices=VENUES)
    parser.add_argument("people", type=int, help="guests or visitors; staff and drivers are extra")
    parser.add_argument("file", type=Path, help="the play to write")
    asked = parser.parse_args()
    if asked.people < 1:
        parser.error("there must be at least one person")
    try:
        write(asked.venue, asked.people, asked.file)
    except OSError as why:
        parser.error(str(why))


if __name__ == "__main__":
    main()
