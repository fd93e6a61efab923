"""Scrambles the dolphins' free numbers, and has `pathema tune` and Optuna bring the aims back.

Both start from the same numbers, use the same seeds and the same score, and are counted until
their first answer. The answer of `tune` is then measured on 40 seeds that it has not seen.
"""

import argparse
import json
import random
import re
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from ..programs import ROOT, build, executable, python_with, run
from . import problem


def main() -> None:
    """Prints a line for each trial, and then the totals."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pathema", type=executable, help="in place of a release build")
    parser.add_argument("--trials", type=int, default=10)
    parser.add_argument("--first", type=int, default=0, help="the first trial's seed")
    parser.add_argument("--alone", action="store_true", help="without Optuna")
    options = parser.parse_args()
    program, mended, times, ours, theirs = options.pathema or build(), 0, [], [], []
    for trial in range(options.first, options.first + options.trials):
        dice = random.Random(trial)
        shares = [dice.random() for _ in range(problem.count())]
        with tempfile.TemporaryDirectory() as folder:
            problem.write(Path(folder), shares)
            began = time.perf_counter()
            command = [program, "tune", folder, "--write"]
            said = subprocess.run(command, capture_output=True, text=True, check=False).stderr
            times.append(time.perf_counter() - began)
            ours.append(int(re.findall(r"(\d+) rehearsals to find", said)[0]))
            check = [program, "aims", folder, "--seed=90000", "--seeds=40"]
            is_met = subprocess.run(check, capture_output=True, check=False).returncode == 0
            mended += is_met
            line = f"{trial}: {'met' if is_met else 'MISSED'}, {times[-1]:.1f} s, {ours[-1]} runs"
            if not options.alone:
                peer = python_with("optuna", "optuna"), "-m", "benches.tune.peer", program, folder
                found = run(*peer, str(trial), json.dumps(shares), folder=ROOT).printed
                spent, is_found = json.loads(found)
                theirs.append(spent)
                line += f"; Optuna {spent}{'' if is_found else ', with no answer'}"
            print(line, flush=True)
    print(f"{mended} of {options.trials} met, in a median of {median(times):.1f} s")
    if theirs:
        print(f"{sum(ours) / sum(theirs):.2f} of Optuna's rehearsals (target 0.5)")


main()
