"""Replays kept frames as the program has them and as a plan would have them, in turns."""

from __future__ import annotations

import contextlib
import statistics
from typing import Any, NamedTuple

from .budget import Budget
from .flow import Site, Step
from .plan import Plan
from .pool import PooledReplay
from .replay import Replay
from .values import Difference, is_image, on_host

_FEWEST_TURNS, _MOST_TURNS, _ENOUGH_MS = 3, 24, 700
#: Below this, each turn has a run to settle in first, since the other contender has left its state behind.
_SHORT_TURN_MS = 100


class Turns(NamedTuple):
    """The times are those of an average frame."""

    before_ms: float
    #: The median of the turns' savings, and the share of their time that three turns in four have saved.
    saves_ms: float
    least_share: float
    frames: int
    #: Of the result that differs most.
    difference: Difference
    #: Whether all those frames began with an image of one value, on which few forms differ.
    blank: bool


def _is_blank(steps: list[Step]) -> bool:
    images = (on_host(value) for step in steps for value in step.kept.arguments.values() if is_image(value))
    first = next(images, None)
    return first is not None and bool(first.min() == first.max())


def _extent(difference: Difference) -> tuple[int, int]:
    return difference.differing_samples, difference.samples


def _compare(own: Replay, edited: Replay | PooledReplay) -> Difference:
    expected: list[Any] = []
    results: list[Any] = []
    own.run(expected)
    edited.run(results)
    return max(map(Difference.between, expected, results), key=_extent)


def take_turns(plan: Plan, sites: list[Site], all_frames: list[list[Step]], budget: Budget) -> Turns | None:
    """Replays those sites alone. It is None if no kept frame has them all, or if there is no time."""
    frames = [[step for step in steps if step.site in sites] for steps in all_frames]
    frames = [steps for steps in frames if {step.site for step in steps} == set(sites)]
    frames.sort(key=_is_blank)
    turn_ms = 2 * sum(step.site.costs.get(step.site.form, step.site.ms) for step in frames[0]) if frames else 0
    if not frames or not budget.allows(3 * turn_ms):
        return None
    frames = frames[: 1 if plan.is_pooled else max(1, int(budget.left_ms() / (6 * turn_ms + 1)) - 1)]
    with contextlib.ExitStack() as stack:
        pairs: list[tuple[Replay, Replay | PooledReplay]] = [
            (Replay(Plan(), each), Replay(plan, each)) for each in frames
        ]
        if plan.is_pooled:
            with budget.compiling():
                pooled = stack.enter_context(contextlib.closing(PooledReplay(Replay(plan, frames[0]))))
            pairs = [(pairs[0][0], pooled)]
        difference = max((_compare(*pair) for pair in pairs), key=_extent)
        # A frame may have been kept with more or fewer of these calls than the average one has.
        wanted = sum(site.frame_calls * site.ms for site in sites)
        weights = [wanted / max(1e-9, sum(step.site.ms for step in steps)) for steps in frames]
        runs = 2 if turn_ms < _SHORT_TURN_MS else 1
        times: list[list[float]] = []
        while not times or (
            runs * turn_ms < budget.left_ms()
            and len(times) < min(_MOST_TURNS, max(_FEWEST_TURNS, _ENOUGH_MS / (runs * turn_ms + 1e-9)))
        ):
            frame = len(times) % len(frames)
            times.append([weights[frame] * [replay.run() for _ in range(runs)][-1] for replay in pairs[frame]])
    saves_ms = statistics.median(before - after for before, after in times)
    shares = sorted(1 - after / max(1e-9, before) for before, after in times)
    before_ms = statistics.median(before for before, _ in times)
    return Turns(before_ms, saves_ms, shares[len(shares) // 4], len(frames), difference, _is_blank(frames[0]))
