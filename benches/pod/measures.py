"""The benchmark's measures, each of which makes one row of the table.

Timings drift with a machine's load, so the things compared take turns, and the best of each counts.
"""

import filecmp
import json
import math
import shlex
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ..programs import run
from ..table import Row
from .contenders import HERE, Contenders

# The directives that must be issued, by the number of characters and of cycles.
EXPECTED: dict[tuple[int, int], dict[str, int]] = {
    (entry["characters"], entry["cycles"]): entry["directives"]
    for entry in json.loads((HERE / "expected.json").read_bytes())
}

ROUNDS = 3
CYCLES = 50
SMALL, LARGE, HUGE = 1_000, 20_000, 100_000


def timing(what: str, target: str, found: str, met: bool | None) -> Row:
    """A row whose miss does not fail the benchmark, as a wrong answer does."""
    return Row(what, target, found, met, binding=False)


def differences(engine: str, found: dict[str, int], size: tuple[int, int]) -> list[str]:
    """Describes the verbs whose counts are not as expected, in one item or none."""
    expected = EXPECTED[size]
    verbs = [
        f"{verb} {found.get(verb, 0)} for {expected.get(verb, 0)}"
        for verb in sorted(found.keys() | expected.keys())
        if found.get(verb) != expected.get(verb)
    ]
    return [f"{engine}, {size[0]:,} characters: {', '.join(verbs)}"] if verbs else []


def counts(contenders: Contenders) -> Row:
    """Whether Pathema does the same work as CLIPS."""
    faults = []
    for size in EXPECTED:
        faults += differences("Pathema", contenders.pathema(*size).directives, size)
    found = "; ".join(faults) or f"exact in all {len(EXPECTED)} runs"
    return Row("counts", "the directives of expected.json", found, not faults)


def speed(contenders: Contenders) -> Row:
    """Character-cycles per CPU second on one thread, against CLIPS."""
    target = f"at least 70 times CLIPS, at {SMALL:,} characters"
    size = (SMALL, CYCLES)
    ours = theirs = 0.0
    for _ in range(ROUNDS):
        rehearsal = contenders.pathema(*size)
        directives, rate = contenders.clips(*size)
        faults = differences("Pathema", rehearsal.directives, size)
        faults += differences("CLIPS", directives, size)
        if faults:
            return Row("speed", target, "; ".join(faults), met=False)
        ours, theirs = max(ours, rehearsal.rate), max(theirs, rate)
    found = f"{ours / theirs:.1f} times: {ours:,.0f} character-cycles a second to {theirs:,.0f}"
    return timing("speed", target, found, ours >= 70 * theirs)


def scale(contenders: Contenders) -> Row:
    """The cost of a character's cycle in a huge cast, against a small one."""
    small = huge = math.inf
    for _ in range(ROUNDS):
        small = min(small, 1e6 / contenders.pathema(SMALL, CYCLES).rate)
        huge = min(huge, 1e6 / contenders.pathema(HUGE, CYCLES).rate)
    return timing(
        "scale",
        f"a character-cycle at {HUGE:,} costs at most twice one at {SMALL:,}",
        f"{huge / small:.2f} times: {huge:.2f} µs to {small:.2f} µs",
        huge <= 2 * small,
    )


def memory(contenders: Contenders) -> Row:
    """The peak of the whole process, loading included, shared among a huge cast."""
    peak = contenders.pathema(HUGE, CYCLES).process.peak_bytes
    return timing(
        "memory",
        f"at most 3 KB a character, at {HUGE:,}",
        f"{peak / HUGE / 1000:.2f} KB: a peak of {peak / 1e6:,.0f} MB",
        peak <= 3000 * HUGE,
    )


def cycles_to_overlap(contenders: Contenders) -> int:
    """So many cycles that two processes begun together spend nearly all of theirs side by side."""
    trial = contenders.pathema(LARGE, CYCLES)
    loading = trial.process.wall - trial.wall_seconds
    seconds = max(5.0, 5 * loading)
    return max(CYCLES, math.ceil(CYCLES * seconds / trial.wall_seconds))


def threads(contenders: Contenders) -> Row:
    """What a second thread gains, against what this machine gives to a second process."""
    cycles = cycles_to_overlap(contenders)

    def runs_a_second(thread_count: int) -> float:
        return 1 / contenders.pathema(LARGE, cycles, thread_count).wall_seconds

    alone = threaded = paired = 0.0
    for _ in range(ROUNDS):
        alone = max(alone, runs_a_second(1))
        threaded = max(threaded, runs_a_second(2))
        with ThreadPoolExecutor(2) as pool:
            paired = max(paired, sum(pool.map(runs_a_second, [1, 1])))
    gain, possible = threaded / alone - 1, paired / alone - 1
    target = f"two threads gain at least 75% of what two processes do, at {LARGE:,}"
    found = f"threads {gain:+.0%}, processes {possible:+.0%}"
    # So little is within the noise: there is one core, or the other is busy.
    if possible < 0.1:
        return timing("threads", target, f"{found}: cannot tell here", met=None)
    return timing("threads", target, f"{gain / possible:.0%}: {found}", gain >= 0.75 * possible)


def trace(contenders: Contenders) -> Row:
    """Whether a second thread leaves the story as it was."""
    characters = 4_000
    one, two = contenders.scratch / "one.jsonl", contenders.scratch / "two.jsonl"
    contenders.pathema(characters, 25, threads=1, trace=one)
    contenders.pathema(characters, 25, threads=2, trace=two)
    size = one.stat().st_size
    same = size > 0 and filecmp.cmp(one, two, shallow=False)
    found = f"the same {size:,} bytes" if same else "they differ, or are empty"
    return Row("trace", f"one trace for one thread or two, at {characters:,}", found, same)


def load(contenders: Contenders) -> Row:
    """How the time to check a play grows with its size."""
    tenth = whole = math.inf
    for _ in range(ROUNDS):
        tenth = min(tenth, run(contenders.binary, "check", contenders.play(HUGE // 10)).wall)
        whole = min(whole, run(contenders.binary, "check", contenders.play(HUGE)).wall)
    return timing(
        "load",
        f"checking {HUGE:,} characters takes about 10 times {HUGE // 10:,} (at most 15)",
        f"{whole / tenth:.1f} times: {whole:.2f} s to {tenth:.2f} s",
        whole <= 15 * tenth,
    )


def validation(contenders: Contenders) -> Row:
    """The paper's long rehearsal of the dolphins, against one a tenth as long."""
    short, long = (
        run(contenders.binary, "rehearse", "dolphins", "--cycles", cycles, "--quiet")
        for cycles in ("40000", "400000")
    )
    return timing(
        "validation",
        "400,000 cycles of the dolphins in seconds (under 60), in the memory of 40,000 (+10%)",
        f"{long.wall:.1f} s; {long.peak_bytes / 1e6:.1f} MB to {short.peak_bytes / 1e6:.1f} MB",
        long.wall < 60 and long.peak_bytes <= 1.1 * short.peak_bytes,
    )


def ring(contenders: Contenders) -> Row:
    """What the same story costs round the ring, and then with the mind in another process."""
    play = contenders.play(SMALL)
    running = ("run", play, "--stage=none", "--fast", "--body=stand-in")
    piped = f"--mind=exec:{shlex.quote(str(contenders.binary))} mind"
    commands: list[tuple[str | Path, ...]] = [
        ("rehearse", play, "--quiet"),
        running,
        (*running, piped),
    ]
    rounds = [
        [run(contenders.binary, *command, "--for=200s").wall for command in commands]
        for _ in range(ROUNDS)
    ]
    alone, ringed, apart = (min(times) for times in zip(*rounds, strict=True))
    return timing(
        "ring",
        "`run` takes at most twice `rehearse`, and at most 3 times that over a pipe",
        f"{ringed / alone:.1f} and {apart / ringed:.1f} times: "
        f"{alone:.2f} s, {ringed:.2f} s and {apart:.2f} s",
        ringed <= 2 * alone and apart <= 3 * ringed,
    )


def save(contenders: Contenders) -> Row:
    """The size of a whole state, with its copy of the play."""
    state = contenders.scratch / "pod.state"
    options = ("--stage=none", "--fast", "--body=stand-in", f"--for={CYCLES}s", "--save", state)
    run(contenders.binary, "run", contenders.play(SMALL), *options)
    each = state.stat().st_size / SMALL
    target = f"at most 1 KB a character, at {SMALL:,}"
    return Row("save", target, f"{each:.0f} bytes", each <= 1000)


# Every measure by its name, in the table's order.
MEASURES: dict[str, Callable[[Contenders], Row]] = {
    measure.__name__: measure
    for measure in (counts, speed, scale, memory, threads, trace, load, validation, ring, save)
}
