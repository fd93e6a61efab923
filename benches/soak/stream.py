"""Runs Pathema for days of story, and reads what it writes as it comes: there are gigabytes."""

import os
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from ..programs import failure, memory
from ..table import Row
from .story import Story
from .swimmer import DOLPHINS, Pair

# The fish are most of what is written, and grep drops them far faster than Python could.
POSES = "|".join(f",{name}," for name in DOLPHINS)

GROWTH = 256 * 1024
"""The bytes by which memory may grow and still be flat."""


def read(source: int, pattern: str, see: Callable[[str], None]) -> None:
    """Gives `see` each line from a pipe that matches a pattern."""
    plain = {**os.environ, "LC_ALL": "C"}
    grep = subprocess.Popen(
        ["grep", "-E", pattern], stdin=source, stdout=subprocess.PIPE, env=plain, encoding="utf-8"
    )
    os.close(source)
    with grep:
        for line in grep.stdout or ():
            see(line)


def stream(command: Sequence[str | Path], story: Story, pair: Pair | None = None) -> list[int]:
    """Runs a command to its end. Returns its own resident memory, at each 24th of a story's day."""
    samples: list[int] = []
    begins = story.time

    def follow(line: str) -> None:
        story.see(line)
        if story.time >= begins + len(samples) * story.day / 24:
            # Pages of the program's files come and go as the system pleases, so they are left out.
            samples.append(memory(process.pid, "RssAnon"))

    trace = f'"sensor"|"(directive|outcome)","who":"({"|".join(story.cast)})"'
    readers = {"--trace": (trace, follow)} | ({"--poses": (POSES, pair.see)} if pair else {})
    pipes = {option: os.pipe() for option in readers}
    outputs = [f"{option}=/dev/fd/{sink}" for option, (_, sink) in pipes.items()]
    sinks = [sink for _, sink in pipes.values()]
    with ExitStack() as stack:
        said = stack.enter_context(tempfile.TemporaryFile("w+", errors="replace"))
        pool = stack.enter_context(ThreadPoolExecutor())
        process = subprocess.Popen([*command, *outputs], stderr=said, pass_fds=sinks)
        stack.callback(process.kill)
        for sink in sinks:
            os.close(sink)
        for reading in [pool.submit(read, pipes[name][0], *readers[name]) for name in readers]:
            reading.result()
        status = process.wait()
        said.seek(0)
        # An error in the play does not stop the story, so all that is said counts against it.
        if (complaint := said.read()) or status != 0:
            raise failure(command, status, complaint)
    return [sample for sample in samples if sample]


def flat(samples: list[int], settled: int) -> Row:
    """Whether memory stayed as it was by the sample numbered `settled`."""
    before, after = max(samples[: settled + 1], default=0), max(samples[settled:], default=0)
    found = f"{before / 1e6:.2f} MB, then at most {after / 1e6:.2f} MB"
    met = before > 0 and 0 < after <= before + GROWTH
    return Row("memory, once settled", f"grows by at most {GROWTH // 1024} KB", found, met)


def small(states: Iterable[Path]) -> Row:
    """Whether later states are of much the size of the first, which varies with the moment."""
    sizes = [state.stat().st_size for state in states]
    found = ", ".join(f"{size / 1000:.1f}" for size in sizes) + " KB"
    return Row("saved state", "grows by at most a fifth", found, max(sizes) <= 1.2 * sizes[0])
