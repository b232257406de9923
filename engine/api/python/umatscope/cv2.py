"""OpenCV's cv2, with some of its functions on UMatScope's kernels: "import umatscope.cv2 as cv2".

Each gives what OpenCV gives on a Mat. Where it could not, or would not be faster, OpenCV does the call.
"""

from __future__ import annotations

import functools as _functools
from typing import TYPE_CHECKING as _TYPE_CHECKING
from typing import Any as _Any

import cv2 as _opencv  # type: ignore[import]
from numpy import ndarray as _ndarray

from . import _functions, _library

if _TYPE_CHECKING:
    from cv2 import *  # noqa: F401, F403

_LEAST_SAMPLES = _library.least_samples()
_NAMES = """threshold adaptiveThreshold GaussianBlur medianBlur erode dilate morphologyEx connectedComponents
    connectedComponentsWithStats distanceTransform""".split()

#: How many calls of each function have run on UMatScope's kernels.
umatscope_calls = dict.fromkeys(_NAMES, 0)


def _with_fallback(name: str) -> _Any:
    ours, theirs = getattr(_functions, name), getattr(_opencv, name)

    @_functools.wraps(theirs)
    def call(*arguments: _Any, **keywords: _Any) -> _Any:
        if not (arguments and type(arguments[0]) is _ndarray and arguments[0].size < _LEAST_SAMPLES):
            try:
                result = ours(*arguments, **keywords)
            except (_functions.Declined, TypeError, _library.Error, _opencv.error):
                pass
            else:
                umatscope_calls[name] += 1
                return result
        return theirs(*arguments, **keywords)

    # Pickling finds a function by these.
    call.__module__, call.__qualname__ = __name__, name
    return call


def __getattr__(name: str) -> _Any:
    # With cv2's path, this module would pass for a package, and load cv2's submodules a second time.
    if name == "__path__":
        raise AttributeError(name)
    return getattr(_opencv, name)


globals().update({name: value for name, value in vars(_opencv).items() if not name.startswith("_")})
globals().update({name: _with_fallback(name) for name in _NAMES})
