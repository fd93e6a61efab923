"""The text of each play, for a size N."""

import math
from collections.abc import Callable, Iterable
from pathlib import Path

COMMUTER = """action go(?to:area) takes 3s goes to ?to
kind commuter is character {
  has home: area = none
  has work: area = none
  goal live {
    do go(work) when self.area == home
    do go(home)
  }
}
"""


def file(name: str) -> Callable[[int], str]:
    """The play of that name in `plays`, with N in place of `$N`."""
    text = (Path(__file__).parent / "plays" / f"{name}.play").read_text(encoding="utf-8")
    return lambda n: text.replace("$N", str(n))


def commuters(n: int, paths: Iterable[str]) -> str:
    """N areas, each with a character who goes to the opposite one and back."""
    homes = (
        f"area A{i}\ncharacter p{i} is commuter in A{i} "
        f"{{ has home: area = A{i}  has work: area = A{n - 1 - i} }}"
        for i in range(n)
    )
    return "\n".join([COMMUTER, *homes, *paths])


def grid(n: int) -> str:
    """Commuters in a grid of areas."""
    side = math.isqrt(n)
    across = [f"path A{i} <-> A{i - 1}" for i in range(n) if i % side]
    return commuters(n, across + [f"path A{i} <-> A{i - side}" for i in range(side, n)])


def square(n: int) -> str:
    """Commuters whose homes are round one square."""
    return commuters(n, ["area SQUARE", *(f"path A{i} <-> SQUARE" for i in range(n))])


def senses(n: int) -> str:
    """Characters in areas of their own, who all sense one other."""
    homes = "\n".join(f"area A{i}\ncharacter p{i} is fan in A{i}" for i in range(n))
    return f"""area HALL
character Star in HALL
action rest takes 2s
kind fan {{ senses Star everywhere  goal live {{ do rest }} }}
{homes}"""


def chain(n: int) -> str:
    """Rules that each test one given fact and believe the next."""
    rules = (f"rule r{i} when believes step({i}) -> believe step({i + 1})" for i in range(n))
    return "\n".join(
        ["area HALL fact step(number) character Ana in HALL { believes step(0)", *rules, "}"]
    )


def goals(n: int) -> str:
    """One character, whose goals all want one resource."""
    wants = (f"goal g{i} {{ priority {i % 97} start when h > 0.01 do rest }}" for i in range(n))
    ana = "character Ana in HALL { resources body  need h grows 0.01 per s"
    return "\n".join(["area HALL action rest uses body takes 1s", ana, *wants, "}"])


def bakers(n: int) -> str:
    """Characters in areas of their own, who each work out a short plan."""
    homes = "\n".join(f"area A{i}\ncharacter p{i} is baker in A{i}" for i in range(n))
    return f"""action knead {{ set dough = true }}
action bake requires dough {{ set dough = false  set fed = true }}
kind baker {{
  has dough = false  has fed = false
  goal live {{ plan {{ set fed = false  achieve fed with knead, bake }} }}
}}
{homes}"""
