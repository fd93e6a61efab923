"""A small game, with a save and a reload in the middle.

gate.py PLAY SAVE    writes SAVE, or goes on from it if it is there
"""

import sys
from pathlib import Path

from pathema import Direct, Enter, Entity, Leave, Mind, Play, Say


def run(mind: Mind, start: int, end: int) -> None:
    """Runs frames of 100 ms up to a time. Each action takes until the next whole second."""
    running: list[int] = []
    for time in range(start, end, 100):
        for order in mind.step(time):
            match order:
                case Direct():
                    print(time, order.text)
                    running.append(order.id)
                case Say(who=who, text=text):
                    print(time, f"{who}: {text}")
                case Enter(who=who):
                    print(time, "enter", who)
                case Leave(who=who):
                    print(time, "leave", who)
        while time % 1000 == 900 and running:
            mind.done(running.pop())


def main(text: str, save: Path) -> None:
    """Plays the game."""
    play = Play.from_text(text)

    mind = Mind(play, 7)
    mind.spawn("Inês", "guard", "GATE")
    run(mind, 0, 2000)
    mind.make("Player", "insult", [Entity("Inês")])
    run(mind, 2000, 4000)
    if not save.exists():
        save.write_bytes(mind.save())

    mind = Mind.restore(play, save.read_bytes())
    run(mind, 4000, 5000)
    mind.reload(Play.from_text(text.replace("Mind your tongue!", "Move along!")))
    run(mind, 5000, 7000)
    print(f"cross {mind.read('Inês', 'cross'):.2f}")
    print(mind.why_not("Inês", "stand")[0])
    mind.remove("Inês")
    run(mind, 7000, 8000)


if __name__ == "__main__":
    main(Path(sys.argv[1]).read_text(encoding="utf-8"), Path(sys.argv[2]))
