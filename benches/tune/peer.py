"""Prints how many rehearsals Optuna's default sampler takes to find an answer, and if it did."""

import importlib
import json
import sys
from pathlib import Path

from .problem import miss, write

TRIALS = 300


def main() -> None:
    """Its arguments are the program, a folder, a seed, and the shares to start from."""
    optuna = importlib.import_module("optuna")
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    program, folder, start = Path(sys.argv[1]), Path(sys.argv[2]), json.loads(sys.argv[4])
    names = [str(at) for at in range(len(start))]
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=int(sys.argv[3])))
    study.enqueue_trial(dict(zip(names, start, strict=True)))
    spent, score = 0, 1.0
    while score > 0 and len(study.trials) < TRIALS:
        trial = study.ask()
        write(folder, [trial.suggest_float(name, 0, 1) for name in names])
        score, rehearsals = miss(program, folder)
        study.tell(trial, score)
        spent += rehearsals
    print(json.dumps([spent, score == 0]))


if __name__ == "__main__":
    main()
