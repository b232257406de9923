"""Runs the trials of one watch, and leaves a JSON object for each result in its folder."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from typing import Any

import cv2  # type: ignore[import]

from .advice import Adviser
from .attempts import Attempts
from .comparing import comparisons
from .flow import Flow
from .forms import load_library
from .order import Order
from .probing import Prober


def _results(order: Order, attempts: Attempts) -> Iterator[dict[str, Any]]:
    budget = attempts.budget
    library, is_installed = load_library(order.package)
    end: dict[str, Any] = {}
    if order.against_mat:
        yield from comparisons(order.calls, attempts, reserve_ms=budget.left_ms() / 2 if order.tries_edits else 0)
    flow = Flow(order) if order.tries_edits else None
    if flow and flow.sites:
        cv2.setNumThreads(flow.sites[0].kept.threads)
        prober = Prober(flow, attempts, library, order.frame_ms)
        prober.probe_all()
        for edit in Adviser(flow, prober, budget, order.frame_ms).edits():
            lacks_package = edit.plan.imported and not is_installed
            yield {**edit.record(), **({"package": order.package} if lacks_package else {})}
        calls = [site for site in flow.sites if not site.is_transfer]
        moved = set(filter(prober.was_tried_on_other_side, calls))
        tried = (site for site in calls if site in moved or site in prober.importable)
        end["lines"] = [line.place for line in dict.fromkeys(site.line for site in tried)]
        end.update(tried_umat=bool(moved), tried_library=bool(prober.importable))
        if not all(site.kept.may_use_opencl for site in flow.sites):
            end["problem"] = "the program turns OpenCL off"
    yield {**end, "outcome": "out-of-time" if budget.has_run_out else "done"}


def run(folder: str) -> None:
    with open(os.path.join(folder, "results"), "w", encoding="utf-8") as file:
        try:
            for result in _results(Order(folder), Attempts(folder)):
                print(json.dumps(result, allow_nan=False), file=file, flush=True)
        except Exception as error:
            print(json.dumps({"outcome": "failed", "problem": f"{type(error).__name__}: {error}"}), file=file)
