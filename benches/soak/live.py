"""A Pathema that runs by the wall clock, and is listened to while things are done to it."""

import os
import queue
import re
import select
import signal
import subprocess
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from ..programs import RunError

PATIENCE = 60
"""Seconds to wait for anything, before the soak is given up."""


class Live:
    """A running program, and its standard error."""

    def __init__(self, command: Sequence[str | Path], environment: Mapping[str, str]) -> None:
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            env={**os.environ, **environment},
            errors="replace",
        )
        self.said: list[str] = []
        self.unread: queue.SimpleQueue[tuple[float, str] | None] = queue.SimpleQueue()
        self.listener = threading.Thread(target=self.listen, daemon=True)
        self.listener.start()

    def listen(self) -> None:
        """Notes each line, with when it came."""
        for line in self.process.stderr or ():
            self.said.append(line)
            self.unread.put((time.monotonic(), line))
        self.unread.put(None)

    def hear(self, pattern: str) -> tuple[float, re.Match[str]]:
        """Waits for the next line that matches, and returns when it came."""
        deadline = time.monotonic() + PATIENCE
        with suppress(queue.Empty):
            while heard := self.unread.get(timeout=max(0, deadline - time.monotonic())):
                if found := re.search(pattern, heard[1]):
                    return heard[0], found
        raise RunError(f"pathema did not say `{pattern}`, but\n{''.join(self.said[-20:])}")

    def kill(self) -> None:
        """Ends it and its children at one instant, as a power cut would."""
        if self.process.poll() is not None:
            return
        # Stopped first, it can neither start another child nor see this one die.
        self.process.send_signal(signal.SIGSTOP)
        lists = Path(f"/proc/{self.process.pid}/task").glob("*/children")
        children = [os.pidfd_open(int(pid)) for file in lists for pid in file.read_text().split()]
        for child in children:
            signal.pidfd_send_signal(child, signal.SIGKILL)
        self.process.kill()
        self.process.wait()
        for child in children:
            select.select([child], [], [])
            os.close(child)


@contextmanager
def live(command: Sequence[str | Path], **environment: str) -> Iterator[Live]:
    """Runs a command for the length of a `with`."""
    program = Live(command, environment)
    try:
        yield program
    finally:
        program.kill()
