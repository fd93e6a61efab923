"""Installs Pathema as its users will, outside the checkout, and runs the dolphins from each copy.

It tries what is committed at HEAD. It is not a part of CI, since it builds everything from nothing:

    python3 tests/install.py [--debug] [--target-dir FOLDER] [package] [git] [git-unlocked]
"""

import argparse
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
WIDTH, HEIGHT = 320, 240
# A crate has no need of pictures, tests' data or packages for JavaScript.
GREATEST_CRATE_BYTES = 1_000_000


class InstallError(Exception):
    """A copy could not be made, or does not work."""


def require(condition: bool, complaint: str) -> None:
    """Fails this way of installing, unless something holds."""
    if not condition:
        raise InstallError(complaint)


def run(folder: Path, *words: str | Path) -> bytes:
    """Shows a command, runs it in a folder, and gives its standard output."""
    print("$", *words, flush=True)
    done = subprocess.run(words, cwd=folder, stdout=subprocess.PIPE, check=False)
    require(done.returncode == 0, f"`{Path(words[0]).name} {words[1]}` gave {done.returncode}")
    return done.stdout


@dataclass
class Bench:
    """Where one way of installing is tried."""

    # An empty folder of its own.
    folder: Path
    # A clone of the checkout, which is removed before the program runs.
    clone: Path
    # Options for every `cargo install`.
    options: list[str]

    def install(self, *source: str | Path) -> None:
        """Installs the program under the folder."""
        run(self.folder, "cargo", "install", "--root", self.folder, *self.options, *source)


def from_package(bench: Bench) -> None:
    """Installs from the crates alone, each inner one standing in for its copy in a registry."""
    made, unpacked = bench.folder / "sources" / "made", bench.folder / "sources" / "unpacked"
    packing = ["--workspace", "--locked", "--no-verify", "--target-dir", str(made)]
    run(bench.clone, "cargo", "package", *packing)
    for crate in sorted((made / "package").glob("*.crate")):
        size = crate.stat().st_size
        require(size <= GREATEST_CRATE_BYTES, f"{crate.name} has {size:,} bytes")
        with tarfile.open(crate) as archive:
            archive.extractall(unpacked, filter="data")
    crates = {path.name.rpartition("-")[0]: path for path in sorted(unpacked.iterdir())}
    for name, path in crates.items():
        for licence in ("LICENSE-APACHE", "LICENSE-MIT"):
            text = (bench.clone / licence).read_bytes()
            has_it = (path / licence).is_file() and (path / licence).read_bytes() == text
            require(has_it, f"{name} lacks {licence}")
    outer = crates.pop("pathema")
    with (outer / "Cargo.toml").open("a", encoding="utf-8") as manifest:
        manifest.write("\n[patch.crates-io]\n")
        manifest.writelines(f"{name}.path = '{path}'\n" for name, path in crates.items())
    # This points the lock file at the patches, and leaves the other versions as they were packed.
    run(outer, "cargo", "update", "--workspace")
    bench.install("--locked", "--path", outer)


def from_git(bench: Bench) -> None:
    """Installs from a repository, with the versions in its lock file."""
    bench.install("--locked", "--git", bench.clone.as_uri(), "pathema")


def from_git_unlocked(bench: Bench) -> None:
    """Installs from a repository, with the newest versions that its manifests allow."""
    bench.install("--git", bench.clone.as_uri(), "pathema")


WAYS: dict[str, Callable[[Bench], None]] = {
    "package": from_package,
    "git": from_git,
    "git-unlocked": from_git_unlocked,
}


def check_picture(path: Path) -> None:
    """Requires a picture of the size asked for, with much in it, in the colours of the sea."""
    decoding = ["-v", "error", "-i", path.name, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    pixels = run(path.parent, "ffmpeg", *decoding)
    require(len(pixels) == WIDTH * HEIGHT * 3, f"the picture is not {WIDTH} by {HEIGHT}")
    reds, greens, blues = pixels[0::3], pixels[1::3], pixels[2::3]
    colours = len(set(zip(reds, greens, blues, strict=True)))
    require(colours > 2000, f"the picture has only {colours} colours")
    require(min(sum(greens), sum(blues)) > 1.2 * sum(reds), "the picture is not of the sea")


def perform(program: Path, folder: Path) -> bytes:
    """Runs the dolphins in a folder, checks what they do and the picture, and gives the trace."""
    show = f"--fast --for 10s --press please@2s --size {WIDTH}x{HEIGHT} --stage offscreen"
    trace = run(folder, program, "run", *show.split(), "--trace", "-", "--screenshot", "sea.png")
    verbs = {json.loads(line).get("verb") for line in trace.splitlines()}
    require("rejoice" in verbs, "Isolda did not answer the button")
    check_picture(folder / "sea.png")
    for play in ("glade", "casino", "park", "street"):
        run(folder, program, "check", play)
    return trace


def attempt(way: str, folder: Path, options: list[str]) -> bytes:
    """Installs in one way, takes the sources away, and gives the trace of what was installed."""
    clone = folder / "sources" / "clone"
    clone.parent.mkdir(parents=True)
    run(folder, "git", "clone", "--quiet", CHECKOUT, clone)
    WAYS[way](Bench(folder, clone, options))
    shutil.rmtree(folder / "sources")
    return perform(folder / "bin" / "pathema", folder)


def main() -> int:
    """Tries each way that is asked for, and says how many worked."""
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("ways", nargs="*", metavar="WAY", help=f"{', '.join(WAYS)} [default: all]")
    parser.add_argument("--debug", action="store_true", help="build in less than half the time")
    parser.add_argument("--target-dir", type=Path, help="keep the build here, for another run")
    given = parser.parse_args()
    if unknown := set(given.ways) - set(WAYS):
        parser.error(f"no such way: {', '.join(sorted(unknown))}")
    ways = list(dict.fromkeys(given.ways or WAYS))
    traces: list[bytes] = []
    work = Path(tempfile.mkdtemp(prefix="pathema-install-"))
    target = (given.target_dir or work / "target").resolve()
    options = ["--target-dir", str(target), *(["--debug"] if given.debug else [])]
    for way in ways:
        # Cargo would take our crates from one git checkout to be those from any other.
        for stamp in target.glob("*/.fingerprint/pathema-*"):
            shutil.rmtree(stamp)
        try:
            trace = attempt(way, work / way, options)
            require(trace in traces or not traces, "its trace is not that of the copy before")
            traces.append(trace)
            print(f"ok      {way}: see {work / way / 'sea.png'}", flush=True)
        except InstallError as error:
            print(f"FAILED  {way}: {error}", flush=True)
    shutil.rmtree(work / "target", ignore_errors=True)
    print(f"{len(traces)} passed, {len(ways) - len(traces)} failed")
    return int(len(traces) < len(ways))


if __name__ == "__main__":
    sys.exit(main())
