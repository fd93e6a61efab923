"""A mind, body or stage that behaves for ten messages, and then does one thing wrong.

Usage: rogue.py mind|body|stage SIN [FILE]. With a FILE it sins in its first life only, and notes
there all that it is sent in later ones.
"""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

Message = dict[str, Any]


def say(message: Message) -> None:
    print(json.dumps(message), flush=True)


def direct(text: str) -> Message:
    return {"changes": [{"type": "direct", "id": 99, "text": text, "takes": 500}]}


def pose(who: str, position: object) -> Message:
    return {"poses": [{"who": who, "position": position}]}


# What each of these sins puts in an answer.
WRONG_ANSWERS: dict[str, Message] = {
    "verb": direct("[Isolda] tango [BOT_SE]"),
    "actor": direct("[Moby] blow [BOT_SE]"),
    "gibberish": direct("leap!"),
    "terse": direct("[Isolda] blow"),
    "curtain": {"curtain": True},
    "time": {"time": 7},
    "stranger": pose("Moby", [0, 0, 0]),
    "nan": pose("Isolda", [0, float("nan"), 0]),
    "null": pose("Isolda", [None, 0, 0]),
    "vast": pose("Isolda", [1e39, 0, 0]),
}


def commit(sin: str, answer: Message) -> None:
    if sin == "exit":
        sys.exit(3)
    elif sin == "killed":
        os.kill(os.getpid(), signal.SIGKILL)
    elif sin == "fault":
        say({"type": "fault", "message": "out of fish"})
    elif sin == "stray":
        print("hello there", flush=True)
    elif sin == "huge":
        print("x" * (40 << 20))
    elif sin == "unflushed":
        print(json.dumps(answer))
    elif sin == "half":
        print('{"type": "scr', end="", flush=True)
    elif sin == "mispress":
        say({"type": "press", "sensor": "tickle"})
    while sin == "flood":
        print("spam")
    while sin == "echo":
        say(answer)
    while sin == "presses":
        say({"type": "press", "sensor": "please"})
    if sin in ("silent", "unflushed", "half"):
        time.sleep(300)
    answer.update(WRONG_ANSWERS.get(sin, {}))


def main(part: str, sin: str, diary: Path | None) -> None:
    if diary and diary.exists():
        sin = "diarist"
    elif diary:
        diary.touch()
    if sin == "breed":
        child = subprocess.Popen(["sleep", "300"], stdout=subprocess.DEVNULL)
        print(f"processes {os.getpid()} {child.pid} bred", file=sys.stderr)
        time.sleep(300)
    for count, line in enumerate(sys.stdin):
        message = json.loads(line)
        if diary and sin == "diarist":
            with diary.open("a", encoding="utf-8") as notes:
                notes.write(line)
        if message["type"] == "programme":
            say({"type": "ready", "version": 2 if sin == "version" else 1})
        elif "time" in message:
            answer = {"type": "script" if part == "mind" else "frame", "time": message["time"]}
            if count == 5 and diary and part == "mind":
                answer.update(direct("[Isolda] blow"))
            if sin == "idle":
                orders = [change for change in message["changes"] if change["type"] == "direct"]
                answer["news"] = [{"type": "done", "id": order["id"]} for order in orders]
            if count == 10:
                commit(sin, answer)
            if part != "stage":
                say(answer)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]) if sys.argv[3:] else None)
