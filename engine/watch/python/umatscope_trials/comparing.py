"""Makes each kept call on a UMat again, and on a Mat, for --against-mat."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import cv2  # type: ignore[import]
from umatscope_hook.kept import DOWNLOAD, UPLOAD, KeptCall, KeptUMat

from .attempts import Attempts
from .budget import Budget, now_ms
from .forms import make_call
from .order import Call, Line
from .values import Difference, fresh, holds, on_host


def _in_turns(calls: list[Call]) -> Iterator[tuple[int, Call]]:
    """Each line gets one call before any gets a second. The number counts those turns."""
    by_line: dict[Line, list[Call]] = {}
    for call in calls:
        by_line.setdefault(call.line, []).append(call)
    for turn, row in enumerate(itertools.zip_longest(*(each[::-1] for each in by_line.values()))):
        yield from ((turn, call) for call in row if call)


def _compare(kept: KeptCall, ms_in_program: float, budget: Budget | None) -> dict[str, Any]:
    """`budget` is given for a line's first call, which may compile."""
    name = kept.function.rpartition(".")[2]
    start = now_ms()
    given = on_host(make_call(name, fresh(kept.arguments, {}), kept.is_ours))
    if budget:
        budget.excuse(now_ms() - start - ms_in_program)
    arrays = fresh(kept.arguments, dict.fromkeys(kept.arguments, False))
    start = now_ms()
    expected = make_call(name, arrays, kept.is_ours)
    return {"mat_ms": now_ms() - start, **asdict(Difference.between(given, on_host(expected)))}


def comparisons(calls: list[Call], attempts: Attempts, reserve_ms: float) -> Iterator[dict[str, Any]]:
    """Lines for the record. Only the first turn may use the reserve."""
    budget = attempts.budget
    for turn, call in _in_turns(calls):
        fits = budget.allows(2 * call.ms) if turn == 0 else budget.left_ms() > 2 * call.ms + reserve_ms
        kept = call.load() if fits else None
        if not kept or kept.function in (UPLOAD, DOWNLOAD) or not holds(list(kept.arguments.values()), KeptUMat):
            continue
        with attempts.attempt(call.line.index) as may_try, contextlib.suppress(cv2.error, TypeError, ValueError):
            if may_try:
                yield {**call.line.place, **call.identity, **_compare(kept, call.ms, None if turn else budget)}
