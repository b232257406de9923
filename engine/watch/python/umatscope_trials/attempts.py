"""Lets the trials go on after a form of a call has crashed their process, as a driver's compiler can.

Each attempt leaves a file until it is over. `umatscope watch` starts the trials again if a crash has left a new one.
"""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from .budget import Budget


class Attempts:
    def __init__(self, folder: str) -> None:
        self._folder = Path(folder, "attempts")
        self._folder.mkdir(exist_ok=True)
        self._crashed = os.listdir(self._folder)
        left = [float((self._folder / name).read_text()) for name in self._crashed]
        #: What the last crash has left of it.
        self.budget = Budget(min(left)) if left else Budget()

    @contextlib.contextmanager
    def attempt(self, *names: object) -> Iterator[bool]:
        """Says whether to make the attempt that these values name."""
        mark = self._folder / "-".join(map(str, names))
        if mark.name in self._crashed:
            yield False
            return
        mark.write_text(str(self.budget.left_ms()))
        try:
            yield True
        finally:
            mark.unlink()
