"""A terminal game whose villagers remember gifts and thefts, gossip, and hold grudges.

    python3 examples/village/game.py [PATH TO PATHEMA]

The game is the body and the stage: it keeps the clock and the map, and prints. It decides nothing
for a villager. It asks `pathema mind`, which runs the play beside this file.
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

Message = dict[str, Any]

PLAYER = "Stranger"
# In milliseconds of story time.
STEP = 30_000
TURN = 300_000
HOUR = 3_600_000

# For each command, the play's action and what it needs.
DEEDS = {
    "go": ("walk", ["place"]),
    "take": ("take", ["thing"]),
    "drop": ("drop", ["carried"]),
    "give": ("offer", ["carried", "villager"]),
    "ask": ("ask", ["villager", "any thing"]),
    "talk": ("talk", ["villager"]),
    "sorry": ("apologise", ["villager"]),
}
LACKING = {
    "thing": "There is nothing here to take.",
    "carried": "You are carrying nothing.",
    "villager": "There is no one here.",
}
HELP = """\
  go PLACE     take THING   give THING to NAME   talk to NAME    wait [HOURS]
  look         drop THING   ask NAME for THING   sorry to NAME   help, quit
Everyone meets in the square at noon, and in the tavern at six."""


def tell(label: str, names: list[str]) -> None:
    if names:
        print(f"  {label}: {', '.join(names)}.")


class Village:
    def __init__(self, mind: subprocess.Popen[bytes]) -> None:
        self.mind = mind
        programme = self.receive()
        self.time, self.clock = programme["start"], programme["clock"]
        self.areas = [area["name"] for area in programme["areas"]]
        # The area that each entity is in, or who carries it.
        self.where: dict[str, str] = {it["name"]: it["area"] for it in programme["cast"]}
        self.people = {it["name"] for it in programme["cast"] if it["character"]}
        self.features: dict[str, dict[str, float]] = {}
        # The running directives by id, each with the time at which it `ends`.
        self.running: dict[int, Message] = {}
        self.exchange([], [])

    def receive(self) -> Message:
        line = self.mind.stdout.readline() if self.mind.stdout else b""
        if not line:
            sys.exit("The mind has stopped.")
        message: Message = json.loads(line)
        if message["type"] == "fault":
            sys.exit(f"The mind says: {message['message']}")
        return message

    def exchange(self, news: list[Message], inputs: list[Message]) -> None:
        """Tells the mind what has happened, and takes in what the villagers make of it."""
        report = {"type": "report", "time": self.time, "news": news, "inputs": inputs}
        if self.mind.stdin:
            self.mind.stdin.write(json.dumps(report).encode() + b"\n")
            self.mind.stdin.flush()
        script = self.receive()
        for error in script.get("errors", []):
            print(error, file=sys.stderr)
        for change in script.get("changes", []):
            match change["type"]:
                case "direct":
                    self.running[change["id"]] = change | {"ends": self.time + change["takes"]}
                case "cancel":
                    self.running.pop(change["id"], None)
                case "put":
                    self.where[change["who"]] = change["into"]
                case "feel":
                    self.features[change["who"]] = change["features"]

    def pass_time(self, duration: int) -> None:
        """Carries out the villagers' directives, and prints what the player can see of them."""
        for _ in range(duration // STEP):
            self.time += STEP
            news: list[Message] = []
            before = self.choices("villager")
            for directive in [it for it in self.running.values() if it["ends"] <= self.time]:
                who, to = directive["who"], directive.get("goes_to")
                if directive.get("caption") and self.where[who] == self.where[PLAYER]:
                    print(directive["caption"])
                if to:
                    self.where[who] = to
                    news.append({"type": "crossed", "who": who, "area": to})
                news.append({"type": "done", "id": self.running.pop(directive["id"])["id"]})
            after = self.choices("villager")
            tell("Leaving", [who for who in before if who not in after])
            tell("Arriving", [who for who in after if who not in before])
            self.exchange(news, [])

    def choices(self, need: str) -> list[str]:
        """The names that the player could give for one of a command's needs."""
        here, things = self.where[PLAYER], [it for it in self.where if it not in self.people]
        return {
            "place": [it for it in self.areas if it != here],
            "villager": [it for it in sorted(self.people - {PLAYER}) if self.where[it] == here],
            "thing": [it for it in things if self.where[it] == here],
            "carried": [it for it in things if self.where[it] == PLAYER],
            "any thing": things,
        }[need]

    def face(self, who: str) -> str:
        felt = self.features[who]
        looks = [
            (felt["cross"] > 3, "furious"),
            (felt["glad"] > 3, "beaming"),
            (felt["trust"] < -3, "cold"),
            (felt["trust"] < -0.8, "wary"),
            (felt["trust"] > 0.8, "friendly"),
        ]
        notes = [word for holds, word in looks if holds][:1]
        if held := [it for it, holder in self.where.items() if holder == who]:
            notes.append(f"with the {' and the '.join(held)}")
        return f"{who} ({', '.join(notes)})" if notes else who

    def look(self) -> None:
        print(f"You are at the {self.where[PLAYER].lower()}.")
        tell("With you", [self.face(who) for who in self.choices("villager")])
        tell("You see", self.choices("thing"))
        tell("You carry", self.choices("carried"))
        tell("You can go to", [place.lower() for place in self.choices("place")])

    def do(self, command: str, words: list[str]) -> None:
        verb, needs = DEEDS[command]
        objects = []
        for need in needs:
            choices = self.choices(need)
            named = [name for name in choices if name.lower() in words]
            if not named:
                print(f"Name one of: {', '.join(choices).lower()}." if choices else LACKING[need])
                return
            objects.append(named[0])
        deed = {"type": "make", "who": PLAYER, "verb": verb}
        self.exchange([], [deed | {"objects": [{"name": name} for name in objects]}])
        if command == "go":
            self.where[PLAYER] = objects[0]
            self.look()
        elif command in ("take", "drop"):
            print(f"You {command} the {objects[0]}.")
        self.pass_time(TURN)

    def play(self) -> None:
        print(f"You are a stranger in Ribeira, where everyone talks.\n{HELP}\n")
        self.look()
        while True:
            day, minute = divmod((self.clock + self.time) // 60_000, 24 * 60)
            typed = input(f"\nDay {day + 1}, {minute // 60:02}:{minute % 60:02}> ")
            match typed.lower().split():
                case ["quit"]:
                    return
                case [] | ["look"]:
                    self.look()
                case ["wait", *hours] if re.fullmatch(r"\d{0,3}", " ".join(hours)):
                    print("You wait.")
                    self.pass_time(int(hours[0]) * HOUR if hours else HOUR)
                case [command, *words] if command in DEEDS:
                    self.do(command, words)
                case _:
                    print(HELP)


def main() -> None:
    pathema = sys.argv[1] if len(sys.argv) > 1 else "pathema"
    command = [pathema, "mind", str(Path(__file__).parent)]
    try:
        mind = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    except OSError as error:
        sys.exit(f"Cannot start {pathema}: {error.strerror}. Give its path as the argument.")
    # Leaving the block closes the mind's input, which ends it.
    with mind:
        try:
            Village(mind).play()
        except (EOFError, KeyboardInterrupt):
            print()


if __name__ == "__main__":
    main()
