"""Turns the best plans into edits, and keeps those that were clearly faster in their replays."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

from . import pool
from .budget import Budget
from .flow import Flow, Site
from .plan import Plan, runs_of
from .probing import Prober
from .rewriting import new_lines
from .search import Search
from .turns import Turns, take_turns

#: An edit has to save this much of the frame, of the calls that it changes, and in all.
_LEAST_SHARE_OF_FRAME, _LEAST_SHARE_OF_CALLS, _LEAST_MS = 0.05, 0.2, 0.1
_LEAST_SHARE_IN_MOST_TURNS = 0.15
#: A longer or an inexact edit has to save this many times as much as the one that it competes with.
_LEAST_LEAD = 1.2
#: Releasing a UMat can take this long, and the watch counts that as time between two calls.
_RELEASE_MS = 0.3


@dataclass
class Edit:
    plan: Plan
    #: The calls that run in another way.
    sites: list[Site]
    lines: list[dict[str, Any]]
    turns: Turns

    def changes(self) -> list[str]:
        moved = [site for site in self.plan.moved if not site.is_transfer]
        made = {
            "import": bool(self.plan.imported),
            "to-umat": any(not site.form.on_umat for site in moved),
            "to-mat": any(site.form.on_umat for site in moved),
            "no-transfer": any(site.is_transfer and not self.plan.converted(site) for site in self.sites),
            "isolated": bool(self.plan.isolated),
            "pool": self.plan.is_pooled,
        }
        return [name for name, is_made in made.items() if is_made]

    def record(self) -> dict[str, Any]:
        costliest = max(self.sites, key=lambda site: (not site.is_transfer, site.frame_ms))
        return {
            **costliest.line.place,
            "lines": [line.place for line in dict.fromkeys(site.line for site in self.sites)],
            "changes": self.changes(),
            "edits": self.lines,
            **({"variable": f"{pool.VARIABLE}={pool.SIZE}"} if self.plan.is_pooled else {}),
            **{key: getattr(self.turns, key) for key in ("before_ms", "saves_ms", "frames", "blank")},
            **asdict(self.turns.difference),
        }

    def is_worth_more_than(self, shorter: Edit) -> bool:
        """Where the calls are most of the frame, taking a third off what is left of them is worth a line or two."""
        before_ms, saves_ms = shorter.turns.before_ms, shorter.turns.saves_ms
        gain_ms = self.turns.saves_ms - saves_ms
        return gain_ms > max(_LEAST_MS, min((_LEAST_LEAD - 1) * saves_ms, 0.3 * (before_ms - saves_ms)))


class Adviser:
    def __init__(self, flow: Flow, prober: Prober, budget: Budget, frame_ms: float) -> None:
        self._flow, self._prober, self._budget = flow, prober, budget
        self._least_ms = max(_LEAST_MS, _LEAST_SHARE_OF_FRAME * frame_ms)
        self._search = Search(flow, prober, frame_ms)

    def edits(self) -> Iterator[Edit]:
        """Each was measured by itself. One that changes pixels may be another way to edit the same calls."""
        exact = self._with_pool([edit for edit in map(self._shortest, self._parts(is_exact=True)) if edit])
        yield from exact
        for plan in self._parts(is_exact=False):
            sites = set(filter(plan.touches, self._flow.sites))
            to_beat = _LEAST_LEAD * sum(edit.turns.saves_ms for edit in exact if not sites.isdisjoint(edit.sites))
            if any(plan.form_of(site) in site.inexact for site in sites) and self._search.saving_ms(plan) > to_beat:
                edit = self._try(plan)
                if edit and edit.turns.saves_ms > to_beat + self._least_ms:
                    yield edit

    def _parts(self, is_exact: bool) -> list[Plan]:
        """Splits the best plan into edits that can be made one without the other, the most promising first."""
        plain, imported = (self._search.best(imports, is_exact) for imports in (False, True))
        imports = self._search.saving_ms(imported) > self._search.saving_ms(plain) + self._least_ms / 2
        plan = imported if imports else plain
        changed = plan.within(self._flow.sites, imports=False)
        runs = runs_of(list(filter(changed.touches, self._flow.sites)))
        ours = [run for run in runs if imports and not self._prober.on_our_kernels.isdisjoint(run)]
        parts = [plan.within(run, imports=False) for run in runs if run not in ours]
        parts += [plan.within((site for run in ours for site in run), imports=True)] * imports
        promising = [part for part in parts if self._search.saving_ms(part) >= self._least_ms / 2]
        return sorted(promising, key=lambda part: -self._search.saving_ms(part))

    def _shortest(self, plan: Plan) -> Edit | None:
        """The import alone is often enough."""
        edit, alone = self._try(plan), Plan(imported=plan.imported)
        if plan.imported and alone != plan and self._search.saving_ms(alone) >= self._least_ms / 2:
            short = self._try(alone)
            if short and not (edit and edit.is_worth_more_than(short)):
                return short
        return edit

    def _with_pool(self, edits: list[Edit]) -> list[Edit]:
        """The pool joins the best edit, or competes with it if that one leaves the device."""
        best = edits[0] if edits else None
        plan = replace(best.plan if best and "to-mat" not in best.changes() else Plan(), is_pooled=True)
        pooling = [site for site in self._flow.sites if plan.form_of(site).on_umat]
        if pool.VARIABLE in os.environ or sum(site.frame_ms for site in pooling) < self._least_ms:
            return edits
        try:
            pooled = self._try(plan)
        except (EOFError, OSError):
            # The pool's process has failed, as it does on a device that only one process may open.
            return edits
        if not pooled or pooled.turns.difference.differing_samples or (best and not pooled.is_worth_more_than(best)):
            return edits
        return [pooled, *edits[1:]]

    def _try(self, plan: Plan) -> Edit | None:
        sites = [site for site in self._flow.sites if plan.touches(site) and site.form in site.costs]
        gaining = plan.imported & self._prober.on_our_kernels
        lines = new_lines(plan, sites, {site.source for site in gaining if site.source})
        if lines is None or not (lines or plan.is_pooled):
            return None
        turns = take_turns(plan, sites, self._flow.frames, self._budget)
        if not turns:
            return None
        # The program may not pay all that the replay took, as where its kernels run beside its other work.
        unpaid_ms = max(0.0, turns.before_ms - 1.1 * self._paid_ms(sites))
        followers = [each for site in plan.moved for each in site.followers]
        before_ms = turns.before_ms - unpaid_ms + sum(each.frame_calls * each.costs[each.form] for each in followers)
        saves_ms = turns.saves_ms - unpaid_ms + sum(each.saving_on_mat_ms() for each in followers)
        is_steady = turns.least_share >= _LEAST_SHARE_IN_MOST_TURNS
        if not is_steady or saves_ms < max(self._least_ms, _LEAST_SHARE_OF_CALLS * before_ms):
            return None
        changed = {*gaining, *plan.moved, *plan.isolated}
        listed = [site for site in sites if site in changed or site.is_transfer or (plan.is_pooled and not changed)]
        return Edit(plan, listed + followers, lines, turns._replace(before_ms=before_ms, saves_ms=saves_ms))

    def _paid_ms(self, sites: list[Site]) -> float:
        """What the watch has measured for these calls, with the downloads for showing their results."""
        shown = [result for site in sites for result in site.results if result.reads and site.form.on_umat]
        downloads_ms = sum(result.reads * self._prober.transfer_ms(result.bytes, False) for result in shown)
        releases_ms = sum(min(site.line.gap_ms, _RELEASE_MS * site.frame_calls) for site in sites)
        return sum(site.frame_ms for site in sites) + downloads_ms + releases_ms
