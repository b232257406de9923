"""Leaves the arguments of calls in the watch's folder, for the trials after the program's end."""

from __future__ import annotations

import importlib.util
import os
import pickle
import sys
from typing import Any

import numpy

from . import layer
from .kept import DRAWING, KeptCall, KeptUMat

_MOST_BYTES = 512 << 20
#: For --against-mat, every call on a UMat is kept until one of these is reached.
_MOST_BYTES_OF_ALL, _MOST_CALLS_OF_ALL = 128 << 20, 2000
#: A line that has reached both is kept no more.
_MOST_BYTES_OF_A_LINE, _MOST_CALLS_OF_A_LINE = 32 << 20, 8
#: A call on smaller arrays is over before a device could start.
_LEAST_SAMPLES = 4096
_LONGEST_LIST = 64


class NotKept(Exception):
    """A value is more than arrays, numbers and strings."""


def can_start_interpreter() -> bool:
    """Where Python is embedded, its executable is another program, which must not be started a second time."""
    return os.path.basename(sys.executable or "").lower().startswith("python")


def _file_of(package: str) -> str | None:
    """The file from which the program has imported a package, or would."""
    if package in sys.modules:
        return getattr(sys.modules[package], "__file__", None)
    return getattr(importlib.util.find_spec(package), "origin", None)


def leave_interpreter(folder: str) -> None:
    """The trials and the repeats start this Python with this environment and the same three packages, unhooked."""
    packages = map(_file_of, ("cv2", "numpy", "umatscope"))
    places = (os.path.dirname(file) if file.endswith("__init__.py") else file for file in packages if file)
    environment = dict(os.environ, PYTHONPATH=os.pathsep.join(map(os.path.dirname, places)), UMATSCOPE_WATCH_SPOOL="")
    entries = (sys.executable, *(f"{name}={value}" for name, value in environment.items()))
    with open(os.path.join(folder, f"{os.getpid()}.python"), "wb") as file:
        file.write(b"".join(os.fsencode(entry) + b"\0" for entry in entries))


class Keeper:
    """Make it before cv2 is wrapped, so that its own downloads are no calls of the program."""

    def __init__(self, cv2: Any) -> None:
        self._umat = cv2.UMat
        self._get, self._is_region, self._threads = cv2.UMat.get, cv2.UMat.isSubmatrix, cv2.getNumThreads
        self._bytes = self._calls = self._process = 0
        self._by_line: dict[bytes, tuple[int, int]] = {}
        self._is_possible = can_start_interpreter()
        self.wants_all = os.environ.get("UMATSCOPE_WATCH_TRIALS") == "against-mat"

    def keep(self, call: KeptCall, place: bytes, has_umat: bool) -> None:
        """`call` holds the program's own objects. It is left out if it has an argument that is no plain value."""
        calls, size = self._by_line.get(place, (0, 0))
        is_full = calls >= _MOST_CALLS_OF_A_LINE and size >= _MOST_BYTES_OF_A_LINE and not self.wants_all
        arrays = [value.size for value in call.arguments.values() if isinstance(value, numpy.ndarray)]
        could_gain = call.function not in DRAWING and max(arrays, default=0) >= _LEAST_SAMPLES
        if not self._is_possible or is_full or self._bytes >= _MOST_BYTES or not (has_umat or could_gain):
            return
        known: dict[int, Any] = {}
        try:
            arguments = {key: self.plain(value, known) for key, value in call.arguments.items()}
        except NotKept:
            return
        path = os.fsdecode(layer.kept_file())
        if self._process != os.getpid():
            self._process = os.getpid()
            leave_interpreter(os.path.dirname(path))
        with open(path, "wb") as file:
            try:
                pickle.dump(call._replace(arguments=arguments, threads=self._threads()), file, pickle.HIGHEST_PROTOCOL)
                file.flush()
            except OSError:
                # The disk is full, and the program may need what is left of it.
                self._is_possible = False
                os.remove(path)
            self._by_line[place] = calls + 1, size + file.tell()
            self._bytes += file.tell()
        self._calls += 1
        self.wants_all = self.wants_all and self._bytes < _MOST_BYTES_OF_ALL and self._calls < _MOST_CALLS_OF_ALL

    def plain(self, value: Any, known: dict[int, Any], longest: int = _LONGEST_LIST) -> Any:
        """A form that can be pickled. `known` has those of the call's other arguments."""
        if id(value) in known:
            return known[id(value)]
        if isinstance(value, self._umat):
            return known.setdefault(id(value), KeptUMat(self._get(value), self._is_region(value)))
        if isinstance(value, numpy.ndarray) and not value.dtype.hasobject:
            return known.setdefault(id(value), numpy.asarray(value))
        if type(value) in (list, tuple) and len(value) <= longest:
            return type(value)(self.plain(item, known, longest) for item in value)
        if value is None or type(value) in (int, float, bool, str) or isinstance(value, numpy.generic):
            return value
        raise NotKept
