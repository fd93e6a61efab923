"""A body for any play, in plain Python.

    pathema run --body "exec:python3 examples/python_body/body.py"

An actor goes straight to what its directive `goes_to`, through whatever is in the way. Unless that
is an area, it then sees out the time that the directive `takes`. Of a verb's `perform`, only
`light` is played.
"""

import json
import math
import random
import sys
from dataclasses import dataclass
from typing import Any

Message = dict[str, Any]
Point = list[float]

# Milliseconds after which an actor that has not arrived gives up.
PATIENCE = 90_000
# Radians a second.
TURNING = 4.0


@dataclass
class Entity:
    name: str
    area: str
    at: Point
    heading: float
    length: float
    gait: Message
    holder: str | None = None
    # Where the mind last heard that it was.
    told: Point | None = None
    # The phase of its tail's beat.
    stroke: float = 0.0


class Body:
    def __init__(self, programme: Message) -> None:
        self.time = programme["start"]
        self.dice = random.Random(programme["seed"])
        self.areas = {area["name"]: area for area in programme["areas"]}
        self.verbs = {verb["name"]: verb for verb in programme["verbs"]}
        self.entities: dict[str, Entity] = {}
        # The running directives by id, oldest first.
        self.running: dict[int, Message] = {}
        self.frame: Message = {}
        for entrance in programme["cast"]:
            self.enter(entrance)

    def step(self, script: Message) -> Message:
        """Takes a script, moves on to its time, and gives the frame for that instant."""
        seconds, self.time = (script["time"] - self.time) / 1000, script["time"]
        self.frame = {"type": "frame", "time": self.time}
        for change in script.get("changes", []):
            self.take(change)
        # Of two directives that both move an actor, the later steers.
        steering = {it["who"]: it for it in self.running.values() if it.get("goes_to")}
        for who, directive in steering.items():
            if who in self.entities and self.exists(directive["goes_to"]):
                self.travel(self.entities[who], directive, seconds)
        for entity in self.entities.values():
            self.show(entity)
        # Outcomes come last, so that the mind first hears where everyone has got to.
        for directive in list(self.running.values()):
            self.judge(directive)
        return self.frame

    def add(self, field: str, item: object) -> None:
        self.frame.setdefault(field, []).append(item)

    def take(self, change: Message) -> None:
        match change["type"]:
            case "direct":
                self.begin(change)
            case "cancel":
                self.running.pop(change["id"], None)
            case "enter":
                self.enter(change)
            case "leave":
                self.entities.pop(change["who"], None)
            case "put" if entity := self.entities.get(change["who"]):
                entity.holder = None if change["into"] in self.areas else change["into"]
                if entity.holder is None:
                    entity.area, entity.at = change["into"], self.spot_in(change["into"])
            case "build":
                self.areas |= {area["name"]: area for area in change["areas"]}

    def enter(self, entrance: Message) -> None:
        name, area, role = entrance["name"], entrance["area"], entrance["role"]
        at, look = entrance.get("at") or self.spot_in(area), role["look"]
        self.entities[name] = Entity(name, area, at, look["heading"], look["length"], role["gait"])

    def begin(self, directive: Message) -> None:
        if directive.get("who") not in self.entities or directive.get("verb") not in self.verbs:
            self.add("news", {"type": "failed", "id": directive["id"], "reason": "it is unknown"})
            return
        directive["began"] = self.time
        if directive.get("goes_to") in self.areas:
            directive["spot"] = self.spot_in(directive["goes_to"])
        self.running[directive["id"]] = directive
        if text := directive.get("caption"):
            self.add("cues", {"type": "caption", "who": directive["who"], "text": text})
        for line in self.verbs[directive["verb"]]["perform"]:
            for skill in line:
                if skill["name"] == "light" and len(word := str(skill["objects"][0]["value"])) == 7:
                    colour = list(bytes.fromhex(word[1:]))
                    self.add("cues", {"type": "light", "colour": colour, "lasts": 3000})

    def exists(self, name: str) -> bool:
        return name in self.areas or name in self.entities

    def spot_in(self, name: str) -> Point:
        spans = zip(self.areas[name]["from"], self.areas[name]["to"], strict=True)
        return [low + (high - low) * self.dice.uniform(0.2, 0.8) for low, high in spans]

    def aim(self, actor: Entity, directive: Message) -> tuple[Point, float]:
        """The point that a directive leads to, and how much farther there is to go."""
        if "spot" in directive:
            return directive["spot"], math.dist(actor.at, directive["spot"])
        target = self.entities[directive["goes_to"]]
        return target.at, math.dist(actor.at, target.at) - (actor.length + target.length) / 2

    def travel(self, actor: Entity, directive: Message, seconds: float) -> None:
        point, remaining = self.aim(actor, directive)
        if remaining <= 0:
            return
        # What moves must be caught up with.
        stride = min(
            actor.gait["cruise"] * (1 if "spot" in directive else 1.5) * seconds, remaining
        )
        way = [to - at for at, to in zip(actor.at, point, strict=True)]
        turn = math.remainder(math.atan2(way[0], way[2]) - actor.heading, math.tau)
        actor.heading += max(-TURNING * seconds, min(turn, TURNING * seconds))
        share = stride / math.hypot(*way)
        actor.at = [at + along * share for at, along in zip(actor.at, way, strict=True)]
        actor.stroke = (actor.stroke + stride / actor.length) % 1

    def holds(self, name: str, point: Point) -> bool:
        spans = zip(self.areas[name]["from"], point, self.areas[name]["to"], strict=True)
        return all(low <= at <= high for low, at, high in spans)

    def show(self, entity: Entity) -> None:
        """Poses an entity for the stage, and tells the mind of any move."""
        who = entity.name
        if holder := self.entities.get(entity.holder or ""):
            entity.at, entity.area = holder.at, holder.area
        elif not self.holds(entity.area, entity.at):
            self.cross(entity, next((it for it in self.areas if self.holds(it, entity.at)), None))
        if entity.told is None or math.dist(entity.told, entity.at) > 0.25:
            entity.told = entity.at
            self.add("news", {"type": "moved", "who": who, "at": entity.at})
        pose = {"who": who, "position": entity.at, "heading": entity.heading}
        self.add("poses", pose | {"posture": {"stroke": entity.stroke, "sweep": 0.8}})

    def cross(self, entity: Entity, area: str | None) -> None:
        if area is not None and area != entity.area:
            entity.area = area
            self.add("news", {"type": "crossed", "who": entity.name, "area": area})

    def judge(self, directive: Message) -> None:
        """Ends a directive, if it is over."""
        actor, target = self.entities.get(directive["who"]), directive.get("goes_to")
        elapsed = self.time - directive["began"]
        if actor is None or (target and not self.exists(target)):
            outcome = {"type": "failed", "reason": "its actor or its object is gone"}
        elif target not in self.areas and elapsed < directive.get("takes", 0):
            return
        elif not target or self.aim(actor, directive)[1] < 0.1:
            # One area may lie inside another, and then leaving the outer one never happens.
            self.cross(actor, target if target in self.areas else None)
            outcome = {"type": "done"}
        elif elapsed > PATIENCE:
            outcome = {"type": "failed", "reason": "it took too long"}
        else:
            return
        del self.running[directive["id"]]
        self.add("news", outcome | {"id": directive["id"]})


def send(message: Message) -> None:
    print(json.dumps(message), flush=True)


def main() -> None:
    # Bytes are read, because JSON is UTF-8 whatever the locale.
    for line in sys.stdin.buffer:
        message = json.loads(line)
        if message["type"] == "programme":
            body = Body(message)
            send({"type": "ready", "version": 1})
        elif message["type"] == "script":
            send(body.step(message))
        elif message["type"] == "end":
            break


if __name__ == "__main__":
    main()
