#!/usr/bin/env python3
"""Prints the benchmark play for N dolphins, which is pod.play and a cast: pod.py N > big.play

pod.clp is the same play for CLIPS. Change the two together, and expected.json with them.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

DOLPHINS_AN_AREA = 8


def seas(count: int) -> Iterator[str]:
    """Declares a ring of areas, and the props in them."""
    for area in range(count):
        east, west = (area + 1) % count, (area - 1) % count
        neighbours = f"has east: sea = sea_{east} has west: sea = sea_{west}"
        yield f"area sea_{area} is sea {{ {neighbours} }}"
        # With one or two areas, closing the ring would repeat a path.
        if east > area or count > 2:
            yield f"path sea_{area} <-> sea_{east}"
        if area % 2 == 0:
            yield f"prop wreck_{area} is wreck in sea_{area}"
        if area % 3 != 2:
            yield f"prop shoal_{area} is shoal in sea_{area}"


def dolphins(count: int) -> Iterator[str]:
    """Declares the characters, bold and shy by turns."""
    for number in range(count):
        kind = "shy" if number % 2 else "bold"
        sea = f"sea_{number // DOLPHINS_AN_AREA}"
        traits = f"has here: sea = {sea} private has dice = {1 + number * 389 % 1008} private"
        yield f"character dolphin_{number} is {kind} in {sea} {{ {traits} }}"


def play(characters: int) -> str:
    """The whole play for so many characters."""
    minds = Path(__file__).with_name("pod.play").read_text(encoding="utf-8")
    areas = (characters + DOLPHINS_AN_AREA - 1) // DOLPHINS_AN_AREA
    return "\n".join([minds, *seas(areas), "", *dolphins(characters)])


if __name__ == "__main__":
    if len(sys.argv) != 2 or not sys.argv[1].isdecimal() or int(sys.argv[1]) < 1:
        sys.exit("usage: pod.py N")
    print(play(int(sys.argv[1])))
