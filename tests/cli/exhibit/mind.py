"""A mind that decides nothing, and has one habit.

Usage: mind.py calm | stubborn | loud | brittle MILLISECONDS
"""

import json
import os
import signal
import sys
import time


def main(habit: str) -> None:
    print(f"mind {os.getpid()}", file=sys.stderr)
    if habit == "loud":
        sys.stderr.write("\x1b[2Jagain\n" * 50)
        sys.stderr.writelines(f"line {number} {'x' * 9000}\n" for number in range(500))
    is_first = True
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "programme":
            print(json.dumps({"type": "ready", "version": 1}), flush=True)
        elif message["type"] == "report":
            # It brings its host down if it is made to begin too late in the story.
            if habit == "brittle" and is_first and message["time"] >= int(sys.argv[2]):
                os.kill(os.getppid(), signal.SIGUSR1)
            is_first = False
            print(json.dumps({"type": "script", "time": message["time"]}), flush=True)
    if habit == "stubborn":
        time.sleep(300)


if __name__ == "__main__":
    main(sys.argv[1])
