"""A form for each call of a frame, and the transfers that follow from it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from umatscope_hook.kept import KeptUMat

from .flow import Form, Result, Site
from .values import Key, holds, is_image


@dataclass(frozen=True)
class Plan:
    """It holds only what differs from the program, which is therefore `Plan()`."""

    #: The calls that change from a Mat to a UMat, or back.
    moved: frozenset[Site] = frozenset()
    isolated: frozenset[Site] = frozenset()
    #: The calls that the import of umatscope.cv2 reaches.
    imported: frozenset[Site] = frozenset()

    #: Whether OpenCV keeps released buffers for the next UMat.
    is_pooled: bool = False

    def form_of(self, site: Site) -> Form:
        on_umat, is_ours, _ = site.form
        return Form(on_umat != (site in self.moved), is_ours or site in self.imported, site in self.isolated)

    def holds_umat(self, result: Result) -> bool:
        return (result.site.form if result.escapes else self.form_of(result.site)).on_umat

    def converts(self, result: Result) -> bool:
        """Whether the result goes back to its old kind as soon as it is made."""
        return result.escapes and result.site in self.moved

    def kinds_of(self, site: Site) -> dict[Key, bool]:
        """For each image among its arguments, whether the program holds it as a UMat."""
        return {
            key: self.holds_umat(site.inputs[key]) if key in site.inputs else holds(value, KeptUMat)
            for key, value in site.kept.arguments.items()
            if key in site.inputs or is_image(value) or holds(value, KeptUMat)
        }

    def converted(self, site: Site) -> list[Key]:
        """The arguments that it needs in their other kind. Beside one UMat, cv2 uploads all arrays by itself."""
        kinds = self.kinds_of(site)
        if not self.form_of(site).on_umat:
            return [key for key, is_umat in kinds.items() if is_umat]
        return [] if any(kinds.values()) else list(kinds)[:1]

    def touches(self, site: Site) -> bool:
        form, kinds = self.form_of(site), self.kinds_of(site)
        return form != site.form or kinds != Plan().kinds_of(site) or (self.is_pooled and form.on_umat)

    def within(self, sites: Iterable[Site], imports: bool) -> Plan:
        chosen = frozenset(sites)
        return Plan(self.moved & chosen, self.isolated & chosen, self.imported if imports else frozenset())


def runs_of(sites: list[Site]) -> list[list[Site]]:
    """Groups those that pass results to each other, and keeps their order."""
    runs = {site: {site} for site in sites}
    for site in sites:
        for result in site.inputs.values():
            if result.site in runs:
                joined = runs[site] | runs[result.site]
                runs.update(dict.fromkeys(joined, joined))
    return [[site for site in sites if site in run] for run in {id(run): run for run in runs.values()}.values()]
