"""What `umatscope watch` asks for. engine/watch/trials/TrialRun.cpp writes it."""

from __future__ import annotations

import collections
import json
import os
import pickle
from dataclasses import dataclass
from typing import Any

from umatscope_hook.kept import KeptCall


@dataclass(eq=False)
class Line:
    """One function's calls from one line, as the watch has measured them."""

    index: int
    #: Its `file`, `line` and `function`, as the record has them.
    place: dict[str, Any]
    #: What it adds to a steady frame, on average, and the program's own time after its calls.
    frame_ms: float
    frame_calls: float
    gap_ms: float
    #: Whether an argument was a UMat in some of its calls and an array in others, which no edit could serve.
    mixes_kinds: bool


@dataclass(eq=False)
class Call:
    line: Line
    #: Its `process`, `thread` and `call`, as the record has them.
    identity: dict[str, int]
    #: The number of its frame, if that is a steady one.
    frame: int | None
    ms: float
    path: str

    def load(self) -> KeptCall | None:
        """Nothing if the program has ended while the call was being written."""
        try:
            with open(self.path, "rb") as file:
                kept: KeptCall = pickle.load(file)
            return kept
        except (EOFError, pickle.UnpicklingError):
            return None


class Order:
    def __init__(self, folder: str) -> None:
        with open(os.path.join(folder, "order"), encoding="utf-8") as file:
            order = json.load(file)
        self.lines = [Line(index, **line) for index, line in enumerate(order["lines"])]
        self.calls = []
        for call in order["calls"]:
            identity = {key: call[key] for key in ("process", "thread", "call")}
            path = os.path.join(folder, "{process}-{thread}-{call}".format(**identity))
            self.calls.append(Call(self.lines[call["line"]], identity, call["frame"], call["ms"], path))
        self.frame_ms: float = order["frame_ms"]
        self.tries_edits: bool = order["tries_edits"]
        self.against_mat: bool = order["against_mat"]
        #: The folder that holds UMatScope's own copy of its Python package.
        self.package: str = order["package"]
        #: A source file that is newer than this is not the one that ran.
        self.started = os.path.getmtime(os.path.join(folder, os.pardir, "users"))

    def frames(self) -> list[list[Call]]:
        """Up to four that were kept nearly whole. The fullest comes first, and of equal ones the latest."""
        frames: dict[int, list[Call]] = {}
        for call in self.calls:
            if call.frame is not None:
                frames.setdefault(call.frame, []).append(call)

        def covered_ms(calls: list[Call]) -> float:
            counts = collections.Counter(call.line for call in calls)
            return sum(line.frame_ms * min(1, count / max(1e-9, line.frame_calls)) for line, count in counts.items())

        ranked = sorted(reversed(list(frames.values())), key=lambda calls: -round(covered_ms(calls), 6))
        return [calls for calls in ranked if covered_ms(calls) >= 0.9 * covered_ms(ranked[0])][:4]
