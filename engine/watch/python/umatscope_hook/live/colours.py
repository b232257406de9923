"""Follows which images hold HSV or other colours than BGR."""

from __future__ import annotations

import functools
import weakref
from typing import Any

import numpy

from ..arrays import Arrays
from .catalogue import COLOUR_SPACES

_MOST_IMAGES = 256


@functools.lru_cache(maxsize=None)
def conversions(cv2: Any) -> dict[tuple[str, str], int]:
    """The codes of cvtColor by their ends. Of those that share a code, the one from BGR comes first."""
    codes = {
        (one, other): getattr(cv2, f"COLOR_{one}2{other}", None) for one in COLOUR_SPACES for other in COLOUR_SPACES
    }
    return {ends: code for ends, code in codes.items() if code is not None}


class Colours:
    def __init__(self, cv2: Any, arrays: Arrays) -> None:
        self._arrays = arrays
        self._ends = {code: ends for ends, code in reversed(conversions(cv2).items())}
        #: By an image's id. Only cv2 makes UMats, so a new one's id is always set anew.
        self._known: dict[int, tuple[Any, str]] = {}

    def of(self, image: Any) -> str:
        """It is empty for BGR, and for what is not known."""
        reference, colours = self._known.get(id(image), (None, ""))
        return colours if (reference() is image if reference else isinstance(image, self._arrays.umat)) else ""

    def mark(self, image: Any, colours: str) -> None:
        self._known.pop(id(image), None)
        shape = self._arrays.shape_of(image) if colours else None
        if shape and shape.channels >= 3:
            if len(self._known) >= _MOST_IMAGES:
                self._known.pop(next(iter(self._known)), None)
            self._known[id(image)] = weakref.ref(image) if isinstance(image, numpy.ndarray) else None, colours

    def follow(self, function: str, args: tuple[Any, ...], kwargs: dict[str, Any], result: Any) -> None:
        """A result has the colours of the call's first argument, unless the call converts them."""
        if function == "cv2.cvtColor":
            code = args[1] if len(args) > 1 else kwargs["code"]
            source, colours = self._ends.get(code, ("", ""))
            # One code swaps red and blue in either direction.
            if colours.startswith("RGB") and source.startswith("BGR") and args and self.of(args[0]) == "RGB":
                colours = ""
            self.mark(result, "" if colours.startswith("BGR") else "RGB" if colours == "RGBA" else colours)
        elif self._known:
            self.mark(result, self.of(args[0]) if args else "")
