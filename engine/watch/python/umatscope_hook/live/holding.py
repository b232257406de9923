"""Gives the program one frame of its video or camera again and again."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

import numpy

from .. import layer
from ..arrays import Arrays

READERS = frozenset(f"cv2.VideoCapture.{method}" for method in ("read", "grab", "retrieve"))
_SECONDS_BETWEEN_REPEATS = 0.01


class Holder:
    """Make it before cv2 is wrapped."""

    def __init__(self, cv2: Any, arrays: Arrays) -> None:
        self._arrays, self._copy_to = arrays, cv2.copyTo
        self._get, self._grab, self._frame_count = cv2.VideoCapture.get, cv2.VideoCapture.grab, cv2.CAP_PROP_FRAME_COUNT
        #: By a capture's id: the capture, its frame, and whether that came as a UMat.
        self._held: dict[int, tuple[Any, Any, bool]] = {}
        self._holds = False

    def follow(self, holds: bool) -> None:
        self._holds = holds
        if not holds:
            self._held.clear()

    def _pass_time(self, capture: Any) -> None:
        """A camera goes on, so that it keeps its pace and has no old frames waiting afterwards."""
        if self._get(capture, self._frame_count) > 0 or not self._grab(capture):
            time.sleep(_SECONDS_BETWEEN_REPEATS)

    def _copy(self, frame: Any, is_umat: bool, target: Any) -> Any:
        if is_umat:
            umat = self._arrays.on_device(frame)
            return self._copy_to(umat, None, target) if isinstance(target, self._arrays.umat) else umat
        if isinstance(target, numpy.ndarray) and (target.shape, target.dtype) == (frame.shape, frame.dtype):
            target[...] = frame
            return target
        return frame.copy()

    def reader(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        """For one of the READERS."""
        grabs, retrieves = not name.endswith("retrieve"), not name.endswith("grab")

        def read(capture: Any, *args: Any, **kwargs: Any) -> Any:
            # A further channel, such as a camera's depth, is not held.
            is_other_channel = any((*args[1:], kwargs.get("flag")))
            if not self._holds or is_other_channel:
                return function(capture, *args, **kwargs)
            if held := self._held.get(id(capture)):
                if grabs:
                    self._pass_time(capture)
                return (True, self._copy(*held[1:], args[0] if args else kwargs.get("image"))) if retrieves else True
            result = function(capture, *args, **kwargs)
            if retrieves and result[0]:
                with layer.unseen():
                    frame = self._arrays.on_host(result[1])
                    self._held[id(capture)] = capture, frame.copy(), frame is not result[1]
            return result

        return read
