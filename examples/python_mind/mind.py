"""A mind for the dolphins, in plain Python.

    pathema run --mind "exec:python3 examples/python_mind/mind.py"

Isolda roams, Tristão follows her, both come up for air, and she answers the four buttons.
"""

import itertools
import json
import random
import sys
from dataclasses import dataclass, field
from typing import Any

Message = dict[str, Any]

# For each button, the verbs of Isolda's head and tail, and the feature that colours her swimming.
ANSWERS = {
    "please": ("rejoice", "tail_stand", "pleased"),
    "displease": ("protest", "charge", "displeased"),
    "passion": ("adore", "bask", "passionate"),
    "frighten": ("flinch", "shiver", "frightened"),
}
# In milliseconds.
BETWEEN_BREATHS = 40_000
FEELING_LASTS = 12_000


@dataclass
class Actor:
    name: str
    area: str
    is_dolphin: bool
    breathed: int
    # The ids of its running directives.
    doing: list[int] = field(default_factory=list)
    # When its feeling wears off, if it has one.
    calm_at: int | None = None


class Mind:
    def __init__(self, programme: Message) -> None:
        self.time = programme["start"]
        self.dice = random.Random(programme["seed"])
        self.ids = itertools.count(1)
        self.paths = {area["name"]: area["paths"] for area in programme["areas"]}
        self.actors = {
            it["name"]: Actor(
                it["name"], it["area"], it["role"]["look"]["shape"] == "dolphin", self.time
            )
            for it in programme["cast"]
            if it["character"]
        }
        self.changes: list[Message] = []

    def step(self, report: Message) -> Message:
        """Takes a report, and gives the script that answers it."""
        self.time, self.changes = report["time"], []
        for news in report.get("news", []):
            if news["type"] == "crossed" and news["who"] in self.actors:
                self.actors[news["who"]].area = news["area"]
            elif news["type"] in ("done", "failed"):
                for actor in self.actors.values():
                    actor.doing = [it for it in actor.doing if it != news["id"]]
        for given in report.get("inputs", []):
            if given["type"] == "press" and given["sensor"] in ANSWERS:
                self.answer(self.actors["Isolda"], *ANSWERS[given["sensor"]])
        for actor in self.actors.values():
            if actor.calm_at is not None and self.time >= actor.calm_at:
                self.feel(actor, None)
            if not actor.doing:
                self.choose(actor)
        return {"type": "script", "time": self.time, "changes": self.changes}

    def answer(self, actor: Actor, head: str, tail: str, feature: str) -> None:
        self.changes += [{"type": "cancel", "id": it} for it in actor.doing]
        actor.doing.clear()
        self.feel(actor, feature)
        self.direct(actor, head, takes=3000)
        self.direct(actor, tail, takes=3000)

    def choose(self, actor: Actor) -> None:
        if not actor.is_dolphin:
            self.direct(actor, "nibble", takes=4000)
        elif self.time - actor.breathed > BETWEEN_BREATHS:
            actor.breathed = self.time
            self.direct(actor, "blow", takes=2000)
        elif actor.name == "Isolda":
            area = self.dice.choice(self.paths[actor.area])
            self.direct(actor, f"swim [{area}]", takes=8000, goes_to=area)
        else:
            self.direct(actor, "follow [Isolda] neardistance-3", takes=4000, goes_to="Isolda")

    def direct(self, actor: Actor, words: str, takes: int, goes_to: str | None = None) -> None:
        actor.doing.append(number := next(self.ids))
        text = f"[{actor.name}] {words} [{actor.area}]"
        self.changes.append(
            {"type": "direct", "id": number, "text": text, "takes": takes, "goes_to": goes_to}
        )

    def feel(self, actor: Actor, feature: str | None) -> None:
        actor.calm_at = self.time + FEELING_LASTS if feature else None
        features = {name: 8 if name == feature else 0 for *_, name in ANSWERS.values()}
        self.changes.append(
            {"type": "feel", "who": actor.name, "features": features, "valence": 0, "activity": 0}
        )


def send(message: Message) -> None:
    print(json.dumps(message), flush=True)


def main() -> None:
    # Bytes are read, because JSON is UTF-8 whatever the locale.
    for line in sys.stdin.buffer:
        message = json.loads(line)
        if message["type"] == "programme":
            mind = Mind(message)
            if "Isolda" in mind.actors:
                send({"type": "ready", "version": 1})
            else:
                send({"type": "fault", "message": "this mind knows only the dolphins"})
        elif message["type"] == "report":
            send(mind.step(message))
        elif message["type"] == "end":
            break


if __name__ == "__main__":
    main()
