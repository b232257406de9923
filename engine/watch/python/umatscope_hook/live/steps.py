"""Keeps the calls that may not come again, so that another process can repeat them with other values."""

from __future__ import annotations

import contextlib
import itertools
import os
import pickle
import shutil
import zlib
from typing import TYPE_CHECKING, Any

import numpy

from ..arrays import Arrays
from ..keeping import Keeper, NotKept, can_start_interpreter, leave_interpreter
from ..kept import DOWNLOAD, REPEATABLE, Link, Step, source_copy_of
from .colours import Colours

if TYPE_CHECKING:
    from .sites import Arguments, Site

_MOST_BYTES = 512 << 20
_LONGEST_LIST = 100_000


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
        #: By site: the bytes of its file, and the digest, id and link of each of its results.
        self._bytes: dict[Site, int] = {}
        self._results: dict[Site, list[tuple[object, int, Link]]] = {}

    def keep_source(self, file: str) -> None:
        """Values are written back into the text that has run. The hook's own files are as old as the watch."""
        if self._process != os.getpid() and can_start_interpreter():
            self._process = os.getpid()
            leave_interpreter(self._folder)
        if file not in self._files and os.path.isfile(file) and os.path.getmtime(file) <= os.path.getmtime(__file__):
            self._files.add(file)
            shutil.copyfile(file, source_copy_of(file, self._folder))

    def _link_to(self, value: Any) -> Link | None:
        """The result that it is, or else the only one that it equals, unless that is blank."""
        on_host = self._arrays.on_host(value)
        digest = _digest_of(on_host)
        equal = [each for results in list(self._results.values()) for each in results if digest and each[0] == digest]
        same = [link for _, identity, link in equal if identity == id(value)]
        if same or len(equal) != 1:
            return max(same, key=lambda link: link.serial) if same else None
        return None if isinstance(on_host, numpy.ndarray) and (on_host == on_host.flat[0]).all() else equal[0][2]

    def keep(self, site: Site, own: Arguments) -> int:
        """Call it before the call, which may draw into its arguments. It gives the step's serial."""
        first = 0 if site.name == DOWNLOAD else site.first
        values: dict[Any, Any] = dict([*enumerate(own[0][first:]), *own[1].items()])
        links = {key: link for key, value in values.items() if (link := self._link_to(value))}
        others = [key for key, value in values.items() if key not in links and not isinstance(value, (str, type(None)))]
        colours = {key: self._colours.of(value) for key, value in values.items()}
        step = Step(next(self._serials), site.name, site.file, site.line, None, links, others, colours)
        if site.name in REPEATABLE and sum(self._bytes.values()) - self._bytes.get(site, 0) < _MOST_BYTES:
            with contextlib.suppress(NotKept):
                known: dict[int, Any] = {}
                step = step._replace(
                    arguments={key: self._keeper.plain(value, known, _LONGEST_LIST) for key, value in values.items()}
                )
        path = os.path.join(self._folder, f"{os.getpid()}-{id(site)}")
        try:
            with open(path, "wb") as file:
                pickle.dump(step, file, pickle.HIGHEST_PROTOCOL)
                self._bytes[site] = file.tell()
            os.replace(path, path + ".step")
        except OSError:
            # The disk is full, and the program may need what is left of it.
            os.remove(path)
        return step.serial

    def note_result(self, site: Site, serial: int, result: Any) -> None:
        parts = [(None, result), *(enumerate(result) if type(result) is tuple and len(result) <= 8 else ())]
        self._results[site] = [
            (_digest_of(self._arrays.on_host(part)), id(part), Link(serial, index)) for index, part in parts
        ]
