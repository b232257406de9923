"""Makes the arguments of a kept call again, and compares results."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Dict, Union

import cv2  # type: ignore[import]
import numpy
from umatscope_hook.kept import KeptUMat

Key = Union[int, str]
Arguments = Dict[Key, Any]

ARRAYS = (KeptUMat, numpy.ndarray)
#: Smaller arrays are elements, matrices and colours, which stay as they are.
_LEAST_IMAGE_SAMPLES = 1024


def holds(value: Any, kind: type | tuple[type, ...]) -> bool:
    return isinstance(value, kind) or (type(value) in (list, tuple) and any(holds(item, kind) for item in value))


def is_image(value: Any) -> bool:
    pixels = value.pixels if isinstance(value, KeptUMat) else value
    return isinstance(pixels, numpy.ndarray) and pixels.size >= _LEAST_IMAGE_SAMPLES


def uploaded(array: Any) -> Any:
    return cv2.UMat() if array is None else cv2.UMat(array)


def on_host(value: Any) -> Any:
    """The same value with an array in place of each UMat."""
    if isinstance(value, cv2.UMat):
        return value.get()
    if isinstance(value, KeptUMat):
        return value.pixels
    if isinstance(value, dict):
        return [on_host(item) for item in value.values()]
    return type(value)(map(on_host, value)) if type(value) in (list, tuple) else value


def fresh(arguments: Arguments, kinds: dict[Key, bool]) -> Arguments:
    """Copies, since a call may write to them. `kinds` says of some whether they are to be UMats."""
    known: dict[tuple[int, bool], Any] = {}

    def made(value: Any, as_umat: bool | None) -> Any:
        if type(value) in (list, tuple):
            return type(value)(made(item, as_umat) for item in value)
        if not isinstance(value, ARRAYS):
            return value
        key = id(value), isinstance(value, KeptUMat) if as_umat is None else as_umat
        if key not in known:
            pixels = on_host(value)
            known[key] = uploaded(pixels) if key[1] else None if pixels is None else pixels.copy()
        return known[key]

    return {key: made(value, kinds.get(key)) for key, value in arguments.items()}


def call_with(function: Any, arguments: Arguments) -> Any:
    keywords = {key: value for key, value in arguments.items() if isinstance(key, str)}
    return function(*(value for key, value in arguments.items() if isinstance(key, int)), **keywords)


@dataclass
class Difference:
    """How one result on the host differs from another."""

    samples: int = 0
    differing_samples: int = 0
    largest_difference: float = 0

    @classmethod
    def between(cls, one: Any, other: Any) -> Difference:
        difference = cls()
        difference._add(one, other)
        return difference

    def _add(self, one: Any, other: Any) -> None:
        if isinstance(one, (list, tuple)) and isinstance(other, (list, tuple)):
            for pair in zip(one, other):
                self._add(*pair)
            self._count(abs(len(one) - len(other)), abs(len(one) - len(other)))
            return
        # OpenCV gives None for an empty array.
        ours, theirs = (numpy.ravel([] if value is None else value) for value in (one, other))
        if ours.size != theirs.size:
            self._count(max(ours.size, theirs.size), max(ours.size, theirs.size))
            return
        differs = ours != theirs
        if ours.dtype.kind == "f":
            differs &= (ours == ours) | (theirs == theirs)
        count = int(numpy.count_nonzero(differs))
        self._count(ours.size, count)
        if count:
            with numpy.errstate(all="ignore"):
                gaps = numpy.abs(ours[differs].astype(float) - theirs[differs].astype(float))
            self.largest_difference = float(numpy.max(gaps[numpy.isfinite(gaps)], initial=self.largest_difference))

    def _count(self, samples: int, differing: int) -> None:
        self.samples += samples
        self.differing_samples += differing
