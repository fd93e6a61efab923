"""A thousand presses a second, by OSC, into a live run."""

import random
import re
import socket
import time
from collections.abc import Iterator

from ..programs import failure, memory
from ..table import Row
from .live import PATIENCE, live
from .setting import Setting
from .story import Story
from .stream import flat
from .swimmer import DOLPHINS, Pair
from .visitors import ANSWERS

RATE = 1000
BATCH = 10
"""Presses that are sent together, each in a packet of its own."""
TICK = 0.02
VENUE = "version = 1\n[osc]\nlisten = 0\ndebounce = 0\n"
CALM = 8
"""Seconds between the lone presses that follow the flood."""


def press(sensor: str) -> bytes:
    """An OSC message with no arguments. Each part ends in one to four zeroes."""
    parts = (f"/pathema/press/{sensor}".encode(), b",")
    return b"".join(part + bytes(4 - len(part) % 4) for part in parts)


def pour(wire: socket.socket, seconds: int, dice: random.Random, pid: int) -> list[int]:
    """Presses at random, and returns the run's memory at each second."""
    samples, begun = [], time.monotonic()
    for sent in range(0, seconds * RATE, BATCH):
        # If it falls behind it catches up at half as fast again, and not all at once.
        time.sleep(max(begun + sent / RATE - time.monotonic(), BATCH / RATE / 1.5))
        for sensor in dice.choices(list(ANSWERS), k=BATCH):
            wire.send(press(sensor))
        if sent % RATE == 0:
            samples.append(memory(pid, "RssAnon"))
    return samples


def flood(setting: Setting) -> Iterator[Row]:
    """It lasts longer than a dolphin may go without a breath, and then each button is tried."""
    seconds, folder = 10 if setting.quick else 180, setting.folder()
    length = seconds + (len(ANSWERS) + 1) * CALM
    venue, trace, poses = folder / "venue.toml", folder / "trace", folder / "poses"
    venue.write_text(VENUE)
    command = [str(setting.binary), "run", "--stage=none", f"--for={length}s", f"--venue={venue}"]
    command += [f"--seed={setting.seed}", f"--trace={trace}", f"--poses={poses}"]
    with live(command) as show, socket.socket(type=socket.SOCK_DGRAM) as wire:
        begun, port = show.hear(r"OSC on 127\.0\.0\.1:(\d+)")
        wire.connect(("127.0.0.1", int(port[1])))
        samples = pour(wire, seconds, setting.dice("flood"), show.process.pid)
        rate = seconds * RATE / (time.monotonic() - begun)
        for sensor in ANSWERS:
            time.sleep(CALM)
            wire.send(press(sensor))
        if status := show.process.wait(PATIENCE):
            raise failure(command, status, "".join(show.said))
        show.listener.join()

    story, pair = Story(0, length), Pair()
    for line in trace.read_text(encoding="utf-8").splitlines():
        story.see(line)
    for line in poses.read_text(encoding="utf-8").splitlines():
        if line.split(",")[1] in DOLPHINS:
            pair.see(line)
    sent = seconds * RATE + len(ANSWERS)
    yield Row("presses sent in a second", f"{RATE:,}", f"{rate:,.0f}", rate > 0.98 * RATE)
    yield Row("presses counted", f"all {sent:,}", f"{story.presses:,}", story.presses == sent)
    late = sum(map(int, re.findall(r"late in (\d+) tick", "".join(show.said))))
    ticks = round(length / TICK)
    found = f"{late:,} of {ticks:,}"
    yield Row("ticks in which the mind was late", "at most 1%", found, late <= ticks / 100)
    yield flat(samples, settled=seconds // 3)
    yield from pair.rows(length)
    yield from story.rows(length)
