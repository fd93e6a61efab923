from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias, final

_Value: TypeAlias = bool | float | str | Entity | None
_Order: TypeAlias = Direct | Cancel | Enter | Leave | Put | Say | Offer | Caption

class Error(Exception): ...

@final
class Entity:
    name: str
    def __new__(cls, name: str) -> Entity: ...

@final
class Direct:
    id: int
    text: str
    who: str
    verb: str
    objects: list[_Value]
    options: dict[str, _Value]
    takes: int
    goes_to: str | None
    via: list[str]
    barred: bool
    caption: str | None
    under_way: bool

@final
class Cancel:
    id: int

@final
class Enter:
    who: str
    character: bool
    area: str
    at: tuple[float, float, float] | None

@final
class Leave:
    who: str

@final
class Put:
    who: str
    into: str

@final
class Say:
    who: str
    called: str
    text: str
    lasts: int
    id: str | None
    voice: Path | None

@final
class Offer:
    who: str
    choices: list[str]

@final
class Caption:
    who: str
    text: str

@final
class Reason:
    text: str
    place: str | None
    because: list[Reason]

@final
class Play:
    @staticmethod
    def load(path: str | PathLike[str]) -> Play: ...
    @staticmethod
    def from_text(text: str) -> Play: ...
    @staticmethod
    def from_files(files: dict[str, str]) -> Play: ...
    def warnings(self) -> str: ...
    def rehearse(self, seed: int, length: int) -> list[dict[str, Any]]: ...

@final
class Mind:
    def __new__(cls, play: Play, seed: int = 0) -> Mind: ...
    @staticmethod
    def restore(play: Play, data: bytes) -> Mind: ...
    def step(self, time: int) -> list[_Order]: ...
    def time(self) -> int: ...
    def errors(self) -> list[str]: ...
    def save(self) -> bytes: ...
    def reload(self, play: Play) -> None: ...
    def dropped(self) -> list[str]: ...
    def done(self, directive: int) -> None: ...
    def failed(self, directive: int, reason: str) -> None: ...
    def moved(self, who: str, to: Sequence[float]) -> None: ...
    def crossed(self, who: str, area: str) -> None: ...
    def saw(self, who: str, gained: Sequence[str] = ..., lost: Sequence[str] = ...) -> None: ...
    def spawn(self, who: str, kind: str, into: str) -> None: ...
    def remove(self, who: str) -> None: ...
    def set_budget(self, cycles: int, near: str | None = None) -> None: ...
    def press(self, sensor: str) -> None: ...
    def make(self, who: str, verb: str, objects: Sequence[_Value] = ...) -> None: ...
    def choose(self, who: str, text: str) -> None: ...
    def set_locale(self, locale: str) -> None: ...
    def put(self, who: str, into: str) -> None: ...
    def set(self, who: str, attribute: str, value: _Value) -> None: ...
    def watch(self, names: Sequence[str]) -> None: ...
    def read(self, who: str, name: str) -> _Value: ...
    def inspect(self, who: str) -> dict[str, Any]: ...
    def explain(self, names: Sequence[str]) -> None: ...
    def why(self, who: str) -> list[Reason]: ...
    def why_not(self, who: str, verb: str) -> list[Reason]: ...
