"""Times each call of a frame in each of its forms, without transfers, and the transfers by themselves."""

from __future__ import annotations

from types import ModuleType
from typing import Any

import cv2  # type: ignore[import]
import numpy
from umatscope_hook.kept import KeptUMat

from .attempts import Attempts
from .budget import now_ms
from .flow import Flow, Form, Result, Site
from .forms import can_be_isolated, make_call
from .plan import Plan, runs_of
from .rewriting import import_to_change
from .values import Arguments, Difference, fresh, holds, is_image, on_host

#: A cheaper call is tried on a UMat only where it could join a costly one there, since each such trial compiles.
_LEAST_SHARE = 0.03


def _layout(value: Any) -> Any:
    if isinstance(value, (list, tuple)):
        return [_layout(item) for item in value[:1]] if holds(value[:1], numpy.ndarray) else len(value)
    return (value.ndim, value.shape[1:], value.dtype) if isinstance(value, numpy.ndarray) else None


def _results_of(site: Site, value: Any) -> list[Result]:
    def is_list(each: Any) -> bool:
        return isinstance(each, (list, tuple)) and (not each or holds(each, numpy.ndarray))

    parts: list[tuple[int | None, Any]] = list(enumerate(value)) if isinstance(value, (list, tuple)) else []
    return [
        Result(site, index, bytes=getattr(part, "nbytes", 0), is_list=is_list(part))
        for index, part in parts or [(None, value)]
        if part is None or is_list(part) or isinstance(part, numpy.ndarray)
    ]


class Prober:
    def __init__(self, flow: Flow, attempts: Attempts, library: ModuleType | None, frame_ms: float) -> None:
        self._flow, self._attempts, self._library, self._frame_ms = flow, attempts, library, frame_ms
        self._budget = attempts.budget
        self._expected: dict[Site, Any] = {}
        self._transfers: dict[tuple[int, bool], float] = {}
        with self._budget.compiling():
            self.has_umat = all(site.kept.may_use_opencl for site in flow.sites) and cv2.ocl.useOpenCL()
        #: The calls that the import would reach, and those of them that it would put on our kernels.
        self.importable: set[Site] = set()
        self.on_our_kernels: set[Site] = set()

    def probe_all(self) -> None:
        ranked = sorted(self._flow.sites, key=lambda site: -site.frame_ms)
        for site in ranked:
            if self._budget.allows(3 * site.ms * len(site.calls)):
                self._probe_own(site)
            else:
                site.node = None
        for site in ranked:
            self._flow.follow(site)
            if site.form.on_umat and any(result.is_list for result in site.results):
                self._find_followers(site)
        # The edit still has to be replayed in turns with the program.
        reserve_ms = min(2500, 300 + 4 * sum(site.costs.get(site.form, 0) * len(site.calls) for site in ranked))
        runs = {site: run for run in runs_of(self._flow.sites) for site in run}
        for site in ranked:
            for form in self._other_forms(site, runs[site]):
                if self._budget.allows(reserve_ms + 2 * site.costs[site.form] * len(site.calls)):
                    self._probe(site, form)
        self._expected.clear()

    def was_tried_on_other_side(self, site: Site) -> bool:
        is_followed = any(site in each.followers for each in self._flow.sites if each.is_movable)
        return (site.is_movable or is_followed) and len({form.on_umat for form in site.costs}) == 2

    def transfer_ms(self, size: int, is_upload: bool) -> float:
        if (size, is_upload) not in self._transfers:
            array = numpy.ones((1, max(1, size)), numpy.uint8)

            def run() -> float:
                umat = None if is_upload else cv2.UMat(array)
                cv2.ocl.finish()
                start = now_ms()
                cv2.UMat(array) if umat is None else umat.get()
                cv2.ocl.finish()
                return now_ms() - start

            self._transfers[size, is_upload] = self._budget.steady_ms(run, run(), may_compile=True)
        return self._transfers[size, is_upload]

    def _probe_own(self, site: Site) -> None:
        arguments = site.kept.arguments

        if site.is_transfer:
            site.costs = {Form(False): 0, Form(True): 0}
            site.results = _results_of(site, on_host(arguments[0]))
            site.is_movable = not site.has_region and is_image(arguments[0]) and self.has_umat
            site.node = site.node if site.is_movable else None
            return
        self._probe(site, site.form)
        if site.form in site.costs and not site.has_region:
            site.results = _results_of(site, self._expected[site][0])
            in_lists = any(type(value) in (list, tuple) and holds(value, KeptUMat) for value in arguments.values())
            site.is_movable = bool(site.node and Plan().kinds_of(site) and self.has_umat and not in_lists)
        else:
            site.node = None
        if site.form.on_umat:
            self._probe(site, site.form._replace(on_umat=False))
        # Beside a UMat, cv2 writes to a copy of an array that is given for the result. On a Mat it would write to it.
        if any(Plan().kinds_of(site).get(key, False) != site.form.on_umat for key in site.written):
            site.is_movable = False

    def _find_followers(self, finder: Site) -> None:
        """A small UMat may be a contour or stem from one, so its kind depends on the finder's and takes no edit."""
        contours = {contour.tobytes() for contour in self._expected[finder][0][-2]}
        for site in self._flow.sites:
            umats = [
                each
                for key, each in site.kept.arguments.items()
                if isinstance(each, KeptUMat) and key not in site.inputs
            ]
            is_contour = any(each.pixels is not None and each.pixels.tobytes() in contours for each in umats)
            if is_contour or not all(map(is_image, umats)):
                site.is_movable = False
            if is_contour and not site.is_transfer and {site.form, Form(False)} <= site.costs.keys():
                finder.followers.append(site)

    def _other_forms(self, site: Site, run: list[Site]) -> list[Form]:
        if site.is_transfer or site.has_region or site.form not in site.costs:
            return []
        gains_on_umat = any(
            form.on_umat and ms < each.costs[each.form] or each.form.on_umat
            for each in run
            for form, ms in each.costs.items()
        )
        is_costly = site.frame_ms >= _LEAST_SHARE * self._frame_ms
        sides = [site.form.on_umat] + [not site.form.on_umat] * (site.is_movable and (is_costly or gains_on_umat))
        forms = [Form(side, site.kept.is_ours) for side in sides]
        if site.node and can_be_isolated(site.name, site.kept.arguments):
            forms += [form._replace(is_isolated=True) for form in forms if form.on_umat]
        is_offered = site.name in getattr(self._library, "umatscope_calls", ()) and not site.kept.is_ours
        if is_offered and site.source and site.kept.may_use_opencl and import_to_change(site.source):
            self.importable.add(site)
            forms = [Form(side, is_ours=True) for side in sides] + forms
        return [form for form in forms if form not in site.costs]

    def _probe(self, site: Site, form: Form) -> None:
        with self._attempts.attempt(site.line.index, *form) as may_try:
            if may_try:
                self._time(site, form)

    def _time(self, site: Site, form: Form) -> None:
        kinds = dict.fromkeys(Plan().kinds_of(site), form.on_umat)
        counts = getattr(self._library, "umatscope_calls", {})
        latest: list[tuple[Arguments, Any]] = []

        def run() -> float:
            """Gives the time of all its calls."""
            given = [fresh(kept.arguments, kinds) for kept in site.calls]
            if form.on_umat:
                cv2.ocl.finish()
            start = now_ms()
            latest[:] = ((each, make_call(site.name, each, form.is_ours, form.is_isolated)) for each in given)
            if form.on_umat:
                cv2.ocl.finish()
            return now_ms() - start

        count = counts.get(site.name)
        try:
            first_ms = run()
        except (cv2.error, TypeError, ValueError):
            return
        if not form.on_umat:
            site.written |= self._written(site, *latest[0])
        results = [on_host(result) for _, result in latest]
        expected = self._expected.setdefault(site, results)
        layouts = _layout(results[0]), _layout(expected[0])
        if layouts[0] != layouts[1] and None not in layouts:
            return
        if Difference.between(expected, results).differing_samples:
            site.inexact.add(form)
        if counts.get(site.name) != count:
            self.on_our_kernels.add(site)
        may_compile = form.on_umat or form.is_ours
        site.costs[form] = self._budget.steady_ms(run, first_ms, may_compile) / len(site.calls)

    @staticmethod
    def _written(site: Site, arguments: Arguments, result: Any) -> set[int | str]:
        returned = result if isinstance(result, tuple) else (result,)
        return {
            key
            for key, value in arguments.items()
            if isinstance(value, numpy.ndarray)
            and (
                any(value is each for each in returned)
                or not numpy.array_equal(value, on_host(site.kept.arguments[key]))
            )
        }
