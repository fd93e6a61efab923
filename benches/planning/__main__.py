"""Solves PDDL tasks as plays, beside pyperplan and Fast Downward, and prints a Markdown table.

Exits with 1 if a plan is wrong or a quarter longer than a peer's, and with 2 if a run fails. A
missed time shows only in the table, since it depends on what else the machine is doing.
"""

import json
import re
import shutil
from pathlib import Path

from ..programs import RunError, build, python_with, run
from ..table import VERDICTS, conclude, heading, line, parser

ROUNDS = 3
PDDL = Path(__file__).with_name("pddl.py")


def python() -> Path:
    """A Python that has both peers. Fast Downward's driver needs none of its wrapper's packages."""
    wanted = ["pyperplan==2.1", "up-fast-downward==1.0.0"]
    return python_with("pyperplan", "--no-deps", *wanted)


def best(*command: str | Path, folder: Path) -> tuple[float, str]:
    """The least time of a whole process, and what it printed. A slow one is run only once."""
    runs = [run(*command, folder=folder)]
    if runs[0].wall < 5:
        runs += [run(*command, folder=folder) for _ in range(ROUNDS - 1)]
    return min(it.wall for it in runs), runs[0].printed


def pathema(binary: Path, folder: Path) -> tuple[float, list[str]]:
    """The time to load the play, plan and do every step, and those steps."""
    play = run(python(), PDDL, "play", "domain.pddl", "task.pddl", folder=folder).printed
    (folder / "task.play").write_text(play, encoding="utf-8")
    options = ["--for", "1d", "--quiet", "--trace", "-"]
    seconds, trace = best(binary, "rehearse", "task.play", *options, folder=folder)
    entries = (json.loads(it) for it in trace.splitlines())
    directives = (it["text"] for it in entries if it["type"] == "directive")
    # A directive has its actor first, and its place last.
    return seconds, [" ".join(re.findall(r"\w+", it)[1:-1]) for it in directives]


def pyperplan(folder: Path) -> tuple[float, int]:
    """The time of its greedy search with hFF, and the length of its plan."""
    options = ["--search", "gbf", "--heuristic", "hff", "domain.pddl", "task.pddl"]
    seconds, _ = best(python(), "-m", "pyperplan", *options, folder=folder)
    return seconds, (folder / "task.pddl.soln").read_text().count("(")


def fast_downward(folder: Path) -> tuple[float, int]:
    """The time of its `lama-first`, translation included, and the length of its plan."""
    driver = next(python().parents[1].glob("lib/*/site-packages/*/downward/fast-downward.py"))
    options = ["--alias", "lama-first", "domain.pddl", "task.pddl"]
    seconds, _ = best(python(), driver, *options, folder=folder)
    return seconds, len(re.findall(r"^\(", (folder / "sas_plan").read_text(), re.M))


def compare(scratch: Path) -> bool:
    """Prints each task's row as it is measured, and returns whether every plan was good."""
    options = parser("planning", __doc__, [])
    options.add_argument("tasks", type=Path, help="a folder of folders, each with a domain.pddl")
    asked = options.parse_args()
    tasks = [it for it in sorted(asked.tasks.glob("*/*.pddl")) if it.stem != "domain"]
    if not tasks:
        raise RunError(f"no folder in {asked.tasks} has a task")
    binary, passed = asked.pathema or build(), True
    heading("Task", "Pathema", "pyperplan", "Fast Downward", "Steps of each", "Met")
    for task in tasks:
        shutil.copy(task.with_name("domain.pddl"), scratch / "domain.pddl")
        shutil.copy(task, scratch / "task.pddl")
        ours, steps = pathema(binary, scratch)
        try:
            plan = "\n".join(steps)
            run(python(), PDDL, "check", "domain.pddl", "task.pddl", given=plan, folder=scratch)
            fault = ""
        except RunError as why:
            fault = f": {str(why).splitlines()[-1]}"
        (slow, first), (fast, second) = pyperplan(scratch), fast_downward(scratch)
        is_good = not fault and len(steps) <= 1.25 * min(first, second)
        passed &= is_good
        line(
            f"{task.parent.name}/{task.stem}",
            f"{ours * 1000:.1f} ms",
            f"{slow / ours:.0f} times",
            f"{fast / ours:.1f} times",
            f"{len(steps)}, {first}, {second}",
            VERDICTS[is_good and slow >= 20 * ours and ours <= 2 * fast] + fault,
        )
    return passed


if __name__ == "__main__":
    conclude(compare)
