"""Takes the place of the trials. It makes each edit that they could offer, and runs the edited program.

Its arguments are the trials' own script and folder. It prints how many edits it made, and each that changed the output.
"""

import contextlib
import io
import math
import os
import sys


def output_of(lines):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        try:
            exec("\n".join(lines), {})
        except Exception as error:
            print(repr(error))
    return output.getvalue()


def main(script, folder):
    sys.path.insert(0, os.path.dirname(script))
    from umatscope_trials import attempts, flow, order, plan, probing, rewriting, search

    calls = flow.Flow(order.Order(folder))
    tries = attempts.Attempts(folder)
    tries.budget.excuse(600_000)
    prober = probing.Prober(calls, tries, None, frame_ms=0)
    prober.probe_all()
    costs = search.Search(calls, prober, frame_ms=0)
    source = [line.decode() for line in calls.sites[0].source.lines]
    expected, count = output_of(source), 0
    for run in plan.runs_of(calls.sites):
        movable = [site for site in run if site.is_movable]
        for choice in range(1, 2 ** len(movable)):
            moved = plan.Plan(frozenset(site for bit, site in enumerate(movable) if choice >> bit & 1))
            if costs.saving_ms(moved) == -math.inf:
                continue
            edits = rewriting.new_lines(moved, list(filter(moved.touches, run)), set())
            lines = list(source)
            for edit in edits:
                lines[edit["line"] - 1] = edit["text"]
            count += 1
            if output_of(lines) != expected:
                print("wrong:", [edit["text"] for edit in edits], output_of(lines)[:200])
    print(count, "edits")


main(*sys.argv[1:])
