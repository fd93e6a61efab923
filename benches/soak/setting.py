"""What every measure of the soak works with."""

import random
import tempfile
from dataclasses import dataclass
from pathlib import Path

HOUR, DAY = 3600, 86_400


@dataclass(frozen=True)
class Setting:
    """What the command line asked for, and a place for files."""

    binary: Path
    """The `pathema` to soak."""
    scratch: Path
    """A folder that is removed at the end."""
    quick: bool
    """Whether to do a little of everything."""
    seed: int
    """For the story, the visitors and the moments of the kills."""

    def folder(self) -> Path:
        """A new, empty folder."""
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def dice(self, purpose: str) -> random.Random:
        """Random numbers that do not depend on which other measures are taken."""
        return random.Random(f"{self.seed} {purpose}")
