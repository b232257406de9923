"""Keeps the calls that may not come again, so that another process can repeat them with other values."""

from __future__ import annotations

import contextlib
import itertools
import os
import pickle
import shutil
import weakref
import zlib
from typing import TYPE_CHECKING, Any

import numpy

from ..arrays import Arrays
from ..keeping import Keeper, NotKept, can_start_interpreter, leave_interpreter
from ..kept import DOWNLOAD, DRAWING, PURE, Link, Step, source_copy_of
from .colours import Colours

if TYPE_CHECKING:
    from .sites import Arguments, Site

_MOST_BYTES = 512 << 20
_LONGEST_LIST = 100_000
_MOST_TAKEN = 1000


def _digest_of(value: Any) -> object:
    """It is None for all but an array and a list of arrays, such as contours."""
    if isinstance(value, numpy.ndarray) and not value.dtype.hasobject:
        return value.shape, value.dtype.str, zlib.crc32(numpy.ascontiguousarray(value).data)
    if type(value) in (list, tuple) and 0 < len(value) <= _LONGEST_LIST and isinstance(value[0], numpy.ndarray):
        return tuple(map(_digest_of, value))
    return None


class Steps:
    def __init__(self, arrays: Arrays, keeper: Keeper, colours: Colours) -> None:
        self._arrays, self._keeper, self._colours = arrays, keeper, colours
        self._folder = os.path.join(os.path.dirname(os.environ["UMATSCOPE_WATCH_ORDERS"]), "repeats")
        self._serials = itertools.count()
        self._process = 0
        self._files: set[str] = set()
        #: By site and ordinal: the bytes of its file, and the digest, id and link of each of its results.
        self._bytes: dict[tuple[Site, int], int] = {}
        self._results: dict[tuple[Site, int], list[tuple[object, int, Link]]] = {}
        #: By their digests, the arrays that the program has made itself, and the first step that took each.
        self._taken: dict[object, tuple[Any, int]] = {}

    def keep_source(self, file: str) -> None:
        """Values are written back into the text that has run. The hook's own files are as old as the watch."""
        if self._process != os.getpid() and can_start_interpreter():
            self._process = os.getpid()
            leave_interpreter(self._folder)
        if file not in self._files and os.path.isfile(file) and os.path.getmtime(file) <= os.path.getmtime(__file__):
            self._files.add(file)
            copy = source_copy_of(file, self._folder)
            os.makedirs(os.path.dirname(copy), exist_ok=True)
            shutil.copyfile(file, copy)

    def _link_to(self, value: Any, on_host: Any, digest: object) -> Link | None:
        """The result that it is, or else the only array that it equals, unless that is blank or has a twin."""
        equal = [each for results in list(self._results.values()) for each in results if digest and each[0] == digest]
        same = [link for _, identity, link in equal if identity == id(value)]
        if same or len(equal) != 1 or digest in self._taken or not isinstance(on_host, numpy.ndarray):
            return max(same, key=lambda link: link.serial) if same else None
        return None if (on_host == on_host.flat[0]).all() else equal[0][2]

    def _first_taker_of(self, value: Any, digest: object, serial: int) -> int:
        if not isinstance(value, numpy.ndarray):
            return serial
        if digest not in self._taken or self._taken[digest][0]() is not value:
            if len(self._taken) >= _MOST_TAKEN:
                self._taken.pop(next(iter(self._taken)), None)
            self._taken[digest] = weakref.ref(value), serial
        return self._taken[digest][1]

    def keep(self, site: Site, ordinal: int, own: Arguments) -> int:
        """Call it before the call, which may draw into its arguments. It gives the step's serial."""
        first, serial = 0 if site.name == DOWNLOAD else site.first, next(self._serials)
        values: dict[Any, Any] = dict([*enumerate(own[0][first:]), *own[1].items()])
        links, digests = {}, {}
        for key, value in values.items():
            on_host = self._arrays.on_host(value)
            digests[key] = _digest_of(on_host)
            if link := self._link_to(value, on_host, digests[key]):
                links[key] = link
        # Any text but one that is drawn names a file or a window.
        others = {
            key: self._first_taker_of(value, digests[key], serial)
            for key, value in values.items()
            if key not in links and value is not None and (site.name in DRAWING or not isinstance(value, str))
        }
        colours = {key: self._colours.of(value) for key, value in values.items()}
        step = Step(serial, site.name, site.file, site.line, ordinal, None, links, others, colours)
        if site.name in PURE and sum(self._bytes.values()) - self._bytes.get((site, ordinal), 0) < _MOST_BYTES:
            with contextlib.suppress(NotKept):
                known: dict[int, Any] = {}
                step = step._replace(
                    arguments={key: self._keeper.plain(value, known, _LONGEST_LIST) for key, value in values.items()}
                )
        path = os.path.join(self._folder, f"{os.getpid()}-{id(site)}-{ordinal}")
        try:
            with open(path, "wb") as file:
                pickle.dump(step, file, pickle.HIGHEST_PROTOCOL)
                self._bytes[site, ordinal] = file.tell()
            os.replace(path, path + ".step")
        except OSError:
            # The disk is full, and the program may need what is left of it.
            os.remove(path)
        return step.serial

    def note_result(self, site: Site, ordinal: int, serial: int, result: Any) -> None:
        parts = [(None, result), *(enumerate(result) if type(result) is tuple and len(result) <= 8 else ())]
        self._results[site, ordinal] = [
            (_digest_of(self._arrays.on_host(part)), id(part), Link(serial, index)) for index, part in parts
        ]
