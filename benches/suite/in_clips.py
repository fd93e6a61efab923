"""Runs a workload in CLIPS and prints one JSON object: in_clips.py FILE N CYCLES"""

import json
import sys
import time

# clipspy has no types, and only the benchmark's own environment has clipspy.
import clips  # type: ignore[import-not-found, import-untyped, unused-ignore]

if __name__ == "__main__":
    program, size, cycles = sys.argv[1:]
    env = clips.Environment()
    env.load(program)
    env.eval(f"(setup {size})")
    start = time.process_time()
    env.eval(f"(cycles {cycles})")
    seconds = time.process_time() - start
    answer = {g.name.removeprefix("n-"): g.value for g in env.globals() if g.name.startswith("n-")}
    print(json.dumps({"answer": answer, "cpu_seconds": seconds}))
