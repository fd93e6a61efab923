"""The small game, through `pathema mind`.

service.py PATHEMA PLAY SAVE    writes SAVE, or goes on from it if it is there
"""

import json
import sys
from pathlib import Path
from subprocess import PIPE, Popen
from typing import Any


class Service:
    """A mind in another process."""

    def __init__(self, process: "Popen[str]") -> None:
        assert process.stdin and process.stdout
        self.to, self.answers = process.stdin, process.stdout
        next(self.answers)

    def tell(self, sort: str, **fields: object) -> None:
        """Sends a message that has no answer."""
        print(json.dumps({"type": sort, **fields}), file=self.to, flush=True)

    def ask(self, sort: str, **fields: object) -> Any:
        """Sends one that has."""
        self.tell(sort, **fields)
        return json.loads(next(self.answers))

    def run(self, start: int, end: int) -> None:
        """Runs frames of 100 ms up to a time. Each action takes until the next whole second."""
        running: list[int] = []
        for time in range(start, end, 100):
            for change in self.ask("report", time=time)["changes"]:
                match change:
                    case {"type": "direct", "text": text, "id": number}:
                        print(time, text)
                        running.append(number)
                    case {"type": "line", "who": who, "text": text}:
                        print(time, f"{who}: {text}")
                    case {"type": "enter", "name": who} | {"type": "leave", "who": who}:
                        print(time, change["type"], who)
            while time % 1000 == 900 and running:
                self.tell("done", id=running.pop())


def play(mind: Service, text: str, save: Path) -> None:
    """Plays the game."""
    mind.tell("spawn", who="Inês", kind="guard", into="GATE")
    mind.run(0, 2000)
    mind.tell("make", who="Player", verb="insult", objects=[{"name": "Inês"}])
    mind.run(2000, 4000)
    if not save.exists():
        save.write_text(mind.ask("snapshot")["state"], encoding="utf-8")

    mind.ask("restore", state=save.read_text(encoding="utf-8"))
    mind.run(4000, 5000)
    mind.ask("reload", files={"main.play": text.replace("Mind your tongue!", "Move along!")})
    mind.run(5000, 7000)
    print(f"cross {mind.ask('read', who='Inês', name='cross')['value']:.2f}")
    print(mind.ask("why", **{"who": "Inês", "not": "stand"})["text"], end="")
    mind.tell("remove", who="Inês")
    mind.run(7000, 8000)


if __name__ == "__main__":
    command = [sys.argv[1], "mind", sys.argv[2], "--seed", "7"]
    with Popen(command, stdin=PIPE, stdout=PIPE, encoding="utf-8") as started:
        play(Service(started), Path(sys.argv[2]).read_text(encoding="utf-8"), Path(sys.argv[3]))
