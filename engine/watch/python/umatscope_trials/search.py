"""Picks the forms that make a frame fastest, by the probed times of its calls and transfers."""

from __future__ import annotations

import math
from dataclasses import replace

from .flow import Flow, Site
from .plan import Plan, runs_of
from .probing import Prober
from .values import Key, on_host

#: Of two plans that are about as fast, the one with fewer edits is better.
_SHARE_FOR_AN_EDIT = 0.002


class Search:
    def __init__(self, flow: Flow, prober: Prober, frame_ms: float) -> None:
        self._flow, self._prober, self._edit_ms = flow, prober, _SHARE_FOR_AN_EDIT * frame_ms
        self._sites = [site for site in flow.sites if site.form in site.costs]
        self._may_delete = {
            site for site in self._sites if site.is_transfer and site.node and flow.may_share_pixels(site)
        }

    def saving_ms(self, plan: Plan) -> float:
        return self._cost(Plan(), self._sites, False) - self._cost(plan, self._sites, False)

    def best(self, imports: bool, is_exact: bool) -> Plan:
        plan = Plan(imported=frozenset(self._prober.importable if imports else ()))
        for run in runs_of(self._sites):
            plan = self._improved(plan, run, is_exact)
        return plan if self._cost(plan, self._sites, is_exact) < math.inf else Plan()

    def _improved(self, plan: Plan, run: list[Site], is_exact: bool) -> Plan:
        """Moves any stretch of neighbouring calls to one side, for as long as that gains."""
        movable = [site for site in run if site.is_movable]
        stretches = [frozenset(movable[first:end]) for end in range(len(movable) + 1) for first in range(end)]
        plan = self._with_borders(plan, run)
        while True:
            options = [
                self._with_borders(
                    replace(plan, moved=plan.moved - each | {site for site in each if site.form.on_umat != on_umat}),
                    run,
                )
                for each in stretches
                for on_umat in (False, True)
            ]
            best = min([plan, *options], key=lambda option: self._cost(option, run, is_exact))
            if best is plan:
                return plan
            plan = best

    def _with_borders(self, plan: Plan, run: list[Site]) -> Plan:
        def gains(site: Site) -> bool:
            form = plan.form_of(site)
            isolated, plain = (site.costs.get(form._replace(is_isolated=each), math.inf) for each in (True, False))
            return isolated + self._edit_ms < 0.9 * plain and isolated < math.inf

        return replace(plan, isolated=plan.isolated - set(run) | set(filter(gains, run)))

    def _cost(self, plan: Plan, sites: list[Site], is_exact: bool) -> float:
        return sum(self._cost_of(plan, site, is_exact) for site in sites)

    def _cost_of(self, plan: Plan, site: Site, is_exact: bool) -> float:
        form, kinds, converted = plan.form_of(site), plan.kinds_of(site), plan.converted(site)
        if (is_exact and form in site.inexact) or not self._is_valid(plan, site):
            return math.inf
        ms = site.costs.get(form, math.inf)
        moving = [key for key, is_umat in kinds.items() if not is_umat] if form.on_umat else converted
        ms += sum(self._prober.transfer_ms(self._bytes_of(site, key), form.on_umat) for key in moving)
        for result in site.results:
            if plan.converts(result):
                ms += self._prober.transfer_ms(result.bytes, not form.on_umat)
            elif result.reads and plan.holds_umat(result):
                ms += result.reads * self._prober.transfer_ms(result.bytes, False)
        followers_ms = sum(each.saving_on_mat_ms() for each in site.followers)
        return ms * site.frame_calls + (self._edit_ms - followers_ms) * (site in plan.moved and not site.is_transfer)

    def _is_valid(self, plan: Plan, site: Site) -> bool:
        if site not in plan.moved and plan.kinds_of(site) == Plan().kinds_of(site):
            return True
        on_umat = plan.form_of(site).on_umat
        if site.is_transfer:
            keeps_kind = site not in plan.moved or not site.results[0].escapes
            return keeps_kind and (bool(plan.converted(site)) or site in self._may_delete)
        # A call that writes to a converted copy would write in vain.
        return all(plan.kinds_of(site).get(key, False) == on_umat for key in site.written)

    @staticmethod
    def _bytes_of(site: Site, key: Key) -> int:
        return int(getattr(on_host(site.kept.arguments[key]), "nbytes", 0))
