"""Makes pictures of the dolphins for a viewer who knows nothing of them, and the key to those.

The play is copied without its lights, hearts and rings of joy, and filmed with no icons or
captions. `presses` makes 20 grey strips in a shuffled order, each of six frames from the three
seconds after a press. `clips` makes ten clips of two unpressed minutes, each as five sheets of 16
frames, with its captions as the key.
"""

import argparse
import json
import random
import re
from pathlib import Path

from ..programs import run

PLAY = Path(__file__).resolve().parents[2] / "scripts/dolphins"
BUTTONS = ("please", "displease", "passion", "frighten")
HINT = re.compile(r'light\("#\w+"[^)]*\)|emit\((heart|ring)[^)]*\)')


def copy_without_hints(folder: Path) -> None:
    """Writes the play with a silent sound in the place of each hint."""
    folder.mkdir(parents=True, exist_ok=True)
    for file in PLAY.glob("*.play"):
        (folder / file.name).write_text(HINT.sub("sound(click, strength: 0)", file.read_text()))


def film(program: Path, key: Path, name: str, seed: int, start: int, options: list[str]) -> Path:
    """Films from some seconds into a story. The video and the trace are left beside the key."""
    state, video = key / f"{name}.state", key / f"{name}.mp4"
    fast: list[str | Path] = [program, "run", key / "play", "--fast"]
    run(*fast, "--stage=none", f"--seed={seed}", f"--for={start}s", "--save", state)
    shown = ["--stage=offscreen", "--no-icons", f"--trace={key / name}.jsonl", f"--video={video}"]
    run(*fast, "--resume", state, *shown, *options)
    return video


def presses(program: Path, pictures: Path, key: Path, dice: random.Random) -> None:
    """The key is `presses.txt`."""
    buttons = dice.sample(BUTTONS * 5, 20)
    for number, button in enumerate(buttons, 1):
        start = dice.randrange(20, 600)
        options = ["--for=3s", "--size=480x360", f"--press={button}@{start}s"]
        video = film(program, key, f"press-{number}", dice.randrange(1000), start, options)
        frames = r"select=eq(mod(n\,12)\,11),format=gray,tile=3x2"
        strip = pictures / f"strip-{number:02}.png"
        run("ffmpeg", "-v", "error", "-y", "-i", video, "-vf", frames, "-frames:v", "1", strip)
    (key / "presses.txt").write_text("".join(f"{n} {it}\n" for n, it in enumerate(buttons, 1)))


def clips(program: Path, pictures: Path, key: Path, dice: random.Random) -> None:
    """The keys are `clip-N.txt`."""
    for number in range(1, 11):
        name, start = f"clip-{number}", dice.randrange(20, 7200)
        video = film(
            program, key, name, dice.randrange(1000), start, ["--for=2min", "--size=320x240"]
        )
        sheets = pictures / f"{name}-sheet-%d.png"
        run(
            "ffmpeg",
            "-v",
            "error",
            "-y",
            "-i",
            video,
            "-vf",
            "fps=1/1.5,tile=4x4:padding=4",
            sheets,
        )
        trace = map(json.loads, (key / f"{name}.jsonl").read_text().splitlines())
        told = (
            f"{it['time'] - start:.0f} {it['text']}\n" for it in trace if it["type"] == "caption"
        )
        (key / f"{name}.txt").write_text("".join(told))


def main() -> None:
    """Fills a folder with `pictures`, for the viewer, and `key`, which the viewer must not see."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["presses", "clips"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pathema", type=Path, default=Path("pathema"))
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    pictures, key = given.folder / "pictures", given.folder / "key"
    pictures.mkdir(parents=True, exist_ok=True)
    copy_without_hints(key / "play")
    make = presses if given.what == "presses" else clips
    make(given.pathema, pictures, key, random.Random(given.seed))


if __name__ == "__main__":
    main()
