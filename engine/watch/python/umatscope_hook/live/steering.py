"""Runs a call under the watch's orders: with the user's values, and with a note for the window."""

from __future__ import annotations

import atexit
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy

from .. import layer
from ..arrays import Arrays
from ..keeping import Keeper
from ..kept import UPLOAD
from .colours import Colours
from .holding import READERS, Holder
from .notes import THUMBNAIL, WHOLE, Note, Pictures
from .outlines import FINDERS
from .rescuing import Rescuer
from .sites import Change, Setting, Site, changed, read_settings
from .steps import Steps

if TYPE_CHECKING:
    from .sites import Arguments

_HAS_WINDOW, _HOLDS_FRAME = 1, 2


class Steered(NamedTuple):
    """A call that is about to be made."""

    site: Site
    move: int
    own: Arguments
    changes: list[Change]
    #: With the changes.
    arguments: Arguments


class Steering:
    """Make it before cv2 is wrapped."""

    def __init__(self, cv2: Any, arrays: Arrays, keeper: Keeper) -> None:
        self._cv2, self._arrays = cv2, arrays
        self.colours = Colours(cv2, arrays)
        self._pictures = Pictures(cv2, arrays, self.colours)
        self._holder = Holder(cv2, arrays)
        self._rescuer = Rescuer(arrays)
        self._steps = Steps(arrays, keeper, self.colours)
        self._orders = -1
        self._settings: list[Setting] = []
        atexit.register(layer.end_notes)

    def site_of(self, name: str, function: Callable[..., Any], file: bytes, line: int) -> Site:
        site = Site(self._cv2, self._arrays, name, function, os.fsdecode(file), line)
        if name in READERS:
            site.function = self._holder.reader(name, function)
        return site

    def follow(self, site: Site) -> None:
        """Brings it up to date with the orders."""
        orders = layer.orders()
        if orders != self._orders:
            self._settings, self._orders = read_settings(), orders
            self._holder.follow(bool(orders & _HOLDS_FRAME))
        if site.move != orders >> 3:
            site.follow(self._settings, orders >> 3)

    def prepare(self, site: Site, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Steered:
        self.follow(site)
        own = args, kwargs
        changes = site.changes(own) if site.settings else []
        return Steered(site, site.move, own, changes, changed(own, changes) if changes else own)

    def run(self, call: Steered) -> Any:
        """For a call of the program."""
        if not self._orders & _HAS_WINDOW:
            return call.site.call(call.own, call.changes, guards=False)
        handle = layer.begin_note(call.move)
        if not handle:
            return self._call(call, guards=True)
        note, serial = Note(handle), None
        if note.extent == WHOLE:
            with layer.unseen():
                self._steps.keep_source(call.site.file)
                serial = self._steps.keep(call.site, note.ordinal, call.own)
        result = self.run_noted(call, note, guards=True)
        if serial is not None:
            with layer.unseen():
                given = call.own[0][0] if call.site.name == UPLOAD else result
                self._steps.note_result(call.site, note.ordinal, serial, given)
        return result

    def _call(self, call: Steered, guards: bool) -> Any:
        try:
            result = call.site.call(call.own, call.changes, guards)
        except self._cv2.error:
            if not guards or not (rescued := self._rescuer.retry(call.site, call.own)):
                raise
            return rescued[0]
        args, kwargs = call.arguments
        try:
            if guards:
                self._rescuer.note(call.site, call.own, result, bool(call.changes))
            if call.site.name == UPLOAD:
                self.colours.follow(UPLOAD, args[1:], kwargs, args[0])
            else:
                self.colours.follow(call.site.name, args, kwargs, result)
        except Exception:
            pass
        return result

    def run_noted(self, call: Steered, note: Note, guards: bool) -> Any:
        site, (args, kwargs) = call.site, call.own
        finder, controls, outlines = FINDERS.get(site.name), b"[]", None
        try:
            if note.wants_inputs or finder:
                with layer.unseen():
                    self._pictures.add(note, (*args, *kwargs.values()), is_output=False)
            result = self._call(call, guards)
            with layer.unseen():
                if finder:
                    outlines = finder(self._arrays.on_host(result)).astype(numpy.float32).tobytes()
                elif note.wants_outputs:
                    self._pictures.add(note, [args[0] if site.name == UPLOAD else result], is_output=True)
            return result
        finally:
            if note.extent != THUMBNAIL:
                with layer.unseen():
                    controls = site.controls(call.own, call.changes, self.colours.of)
            layer.send_note(note.handle, controls, outlines, len(outlines or b""))
