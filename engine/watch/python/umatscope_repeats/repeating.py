"""Repeats each kept call whose values have changed, and the calls that follow from it."""

from __future__ import annotations

import contextlib
import glob
import os
import pickle
from typing import Any

import cv2  # type: ignore[import]
import numpy

from umatscope_hook import layer
from umatscope_hook.arrays import Arrays
from umatscope_hook.keeping import Keeper
from umatscope_hook.kept import DOWNLOAD, UPLOAD, KeptUMat, Step
from umatscope_hook.live.notes import Note
from umatscope_hook.live.sites import Site
from umatscope_hook.live.steering import Steering
from umatscope_trials.source import READERS

from .definitions import Definitions


def _place_of(step: Step) -> tuple[str, int, str]:
    return step.file, step.line, step.function


def _shows_input(step: Step) -> bool:
    return step.function.rpartition(".")[2] in READERS


class Repeater:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._arrays = Arrays(cv2)
        self._steering = Steering(cv2, self._arrays, Keeper(cv2))
        #: By their files, each with that file's time.
        self._steps: dict[str, tuple[int, Step]] = {}
        #: By their places, each with the bytes that the layer points into.
        self._sites: dict[tuple[str, int, str], tuple[Site, bytes]] = {}
        self._sources: dict[str, Definitions] = {}
        #: The steps whose pictures in the window are no longer those of the program.
        self._repeated: set[int] = set()

    def _steps_of(self, process: int) -> list[Step]:
        paths = glob.glob(os.path.join(glob.escape(self._folder), f"{process}-*.step"))
        for path in paths:
            time = os.stat(path).st_mtime_ns
            if path not in self._steps or self._steps[path][0] != time:
                with open(path, "rb") as file:
                    self._steps[path] = time, pickle.load(file)
        return sorted((self._steps[path][1] for path in paths), key=lambda step: step.serial)

    def _site_of(self, step: Step) -> tuple[Site, bytes]:
        if _place_of(step) not in self._sites:
            # Values stay on the host here, so a transfer only passes one on. No other call with an effect is made.
            is_made = step.arguments is not None and step.function not in (UPLOAD, DOWNLOAD)
            function = (
                getattr(cv2, step.function[4:])
                if is_made
                else lambda *values: None
                if _shows_input(step)
                else values[0]
            )
            file = os.fsencode(step.file)
            site = self._steering.site_of(step.function, function, file, step.line)
            self._sites[_place_of(step)] = site, b"%s\0%s\0%d" % (step.function.encode(), file, step.line)
        return self._sites[_place_of(step)]

    def _is_constant(self, step: Step, key: int | str) -> bool:
        with contextlib.suppress(OSError, SyntaxError, ValueError):
            source = self._sources.get(step.file) or self._sources.setdefault(
                step.file, Definitions(step.file, self._folder)
            )
            call = source.call_at(step.line, step.function)
            node = call and (
                source.argument_of(call, key, "") if isinstance(key, int) else source.argument_of(call, -1, key)
            )
            return node is not None and source.is_constant(node)
        return False

    def _fresh(self, kept: Any, value: Any) -> Any:
        """A copy of the value, since a call may draw into it, and a UMat where the program had one."""
        value = value.pixels if isinstance(value, KeptUMat) else value
        if isinstance(kept, KeptUMat):
            return cv2.UMat() if value is None else cv2.UMat(value)
        if type(value) in (list, tuple):
            return type(value)(self._fresh(item, item) for item in value)
        return value.copy() if isinstance(value, numpy.ndarray) else value

    def _arguments(self, step: Step, results: dict[int, Any]) -> tuple[tuple[Any, ...], dict[str, Any]]:
        kept = step.arguments or {}
        values = dict(kept)
        for key, link in step.links.items():
            if link.serial in results:
                values[key] = results[link.serial] if link.item is None else results[link.serial][link.item]
        for key, value in values.items():
            values[key] = self._fresh(kept.get(key), value)
            self._steering.colours.mark(values[key], step.colours[key])
        if step.arguments is None:
            return tuple(values.values()), {}
        args = tuple(value for key, value in values.items() if isinstance(key, int))
        return args, {key: value for key, value in values.items() if isinstance(key, str)}

    def _run(self, step: Step, results: dict[int, Any], is_selected: bool) -> Any:
        site, place = self._site_of(step)
        if step.serial not in self._repeated and step.arguments is not None:
            # What this process has to load or compile once is no cost of the user's value.
            args, kwargs = self._arguments(step, {})
            site.function(*args, **kwargs)
        self._repeated.add(step.serial)
        call = self._steering.prepare(site, *self._arguments(step, results))
        layer.enter(place, b"\0\0")
        try:
            note = Note(layer.begin_repeat(call.move, step.ordinal, is_selected))
            result = self._steering.run_noted(call, note, guards=False)
        finally:
            layer.leave()
        return self._arrays.on_host(result)

    def repeat(self, process: int, is_loop: bool, selected: tuple[Any, ...]) -> dict[str, Any]:
        """The answer names each place whose picture may not be what a run with these values would give."""
        results: dict[int, Any] = {}
        changed: set[int] = set()
        stale: dict[int, list[Any]] = {}
        for step in self._steps_of(process):
            # The other calls of a loop's line are those of later frames.
            if is_loop and step.ordinal not in (0, selected[3]):
                continue
            site, _ = self._site_of(step)
            self._steering.follow(site)
            sources = {link.serial for link in step.links.values()}
            why = ""
            if not sources.isdisjoint(stale):
                why = "It takes the result of a stale call."
            elif changed and not all(
                taker <= min(changed) or self._is_constant(step, key) for key, taker in step.unlinked.items()
            ):
                why = "The program's own code computes some of its arguments."
            is_changed = bool(site.settings or sources & changed)
            changed |= {step.serial} if is_changed else set()
            if is_changed and step.arguments is None:
                why = "It has a state or a side effect, so it is not repeated."
            can_run = step.arguments is not None or (_shows_input(step) and not sources.isdisjoint(results))
            if can_run and (is_changed or step.serial in self._repeated):
                try:
                    results[step.serial] = self._run(step, results, (*_place_of(step), step.ordinal) == selected)
                except Exception:
                    why = "It fails on the new results of the calls before it."
            if why:
                stale[step.serial] = [*_place_of(step), why]
        return {"stale": [*stale.values()]}
