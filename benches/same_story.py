"""Checks that two builds tell the same stories: `python3 -m benches.same_story OLD NEW`.

Every built-in play and example is rehearsed, run, saved, resumed, resumed after an edit, recorded
and replayed, on several seeds and with presses. All that is written must be equal, byte for byte.
"""

import argparse
import filecmp
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benches.programs import ROOT, TARGET, executable, run

WORK = TARGET / "same-story"
SEEDS = (0, 1, 7)
EDIT = "\nkind Added { has added = 0 }\n"


def plays() -> dict[str, Path]:
    """A copy of each play by its name, at a path that is the same for both builds."""
    shutil.rmtree(WORK / "plays", ignore_errors=True)
    folders = [main.parent for main in ROOT.glob("[se]*/*/main.play")]
    files = [*ROOT.glob("scripts/trials/*.play"), *ROOT.glob("examples/*.play")]
    files += ROOT.glob("tests/plays/examples/*.play")
    found = {}
    for source in sorted(folders + files):
        found[source.stem] = WORK / "plays" / source.relative_to(ROOT).with_suffix("")
        for copy in (found[source.stem], Path(f"{found[source.stem]}-edited")):
            if source.is_dir():
                shutil.copytree(source, copy)
            else:
                copy.mkdir(parents=True)
                shutil.copy(source, copy / "main.play")
        with (copy / "main.play").open("a") as edited:
            edited.write(EDIT)
    return found


def commands(name: str, play: Path, seed: int, stills: bool) -> list[str]:
    """What is done with one play and seed, in order, in a folder of its own."""
    has_sensors = any("\nsensor " in f"\n{file.read_text()}" for file in play.glob("*.play"))
    presses = "--visitors 4/min" if has_sensors else ""
    story = f"{play} --seed {seed} {presses}"
    fast = "run --stage none --fast --for 45s"
    lines = [
        f"rehearse {story} --for 5min --trace rehearsal.jsonl",
        f"{fast} {story} --trace a.jsonl --poses a.csv --save a.state --record a.recording",
        f"{fast} --resume a.state --trace b.jsonl --poses b.csv --save b.state",
        f"{fast} {play}-edited --resume a.state --trace c.jsonl --poses c.csv --save c.state",
        f"{fast} {story} --body stand-in --trace d.jsonl --poses d.csv --save d.state",
        "replay a.recording --trace e.jsonl --poses e.csv",
    ]
    if seed == 0:
        lines += [f"check {play}", f"test {play}", f"{fast} {story} --wav a.wav"]
        if stills and not name.startswith("rimea"):
            picture = "--stage offscreen --fast --captions --quality low --size 640x480"
            lines += [f"run {story} {picture} --for {at}s --screenshot {at}.png" for at in (4, 40)]
    return lines


def perform(program: Path, folder: Path, lines: list[str]) -> None:
    """Runs the commands, and keeps what they print beside what they write."""
    folder.mkdir(parents=True)
    with (folder / "printed.txt").open("w") as printed:
        for line in lines:
            printed.write(f"$ {line}\n{run(program, *line.split(), folder=folder).printed}")


def main() -> int:
    """Lists the files that differ, and fails if there are any."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", type=executable)
    parser.add_argument("new", type=executable)
    parser.add_argument("--no-stills", action="store_true", help="draw no pictures")
    parser.add_argument("--keep-old", action="store_true", help="reuse what OLD wrote last time")
    options = parser.parse_args()

    cases = {
        f"{name}-{seed}": commands(name, play, seed, not options.no_stills)
        for name, play in plays().items()
        for seed in SEEDS
    }
    builds = {"new": options.new} | ({} if options.keep_old else {"old": options.old})
    for side in builds:
        shutil.rmtree(WORK / side, ignore_errors=True)
    with ThreadPoolExecutor(2) as pool:
        jobs = [
            pool.submit(perform, program, WORK / side / case, lines)
            for side, program in builds.items()
            for case, lines in cases.items()
        ]
    for job in jobs:
        job.result()

    names = {
        path.relative_to(WORK / side)
        for side in ("old", "new")
        for path in (WORK / side).glob("*/*")
        # A state's format may change. What counts is the story that goes on from it.
        if path.suffix != ".state"
    }
    _, changed, missing = filecmp.cmpfiles(WORK / "old", WORK / "new", sorted(names), shallow=False)
    for name in changed + missing:
        print(f"differs: {name}")
    print(f"{len(changed) + len(missing)} of {len(names)} files differ, in {WORK}")
    return 1 if changed or missing else 0


if __name__ == "__main__":
    sys.exit(main())
