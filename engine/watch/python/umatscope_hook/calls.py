"""Reports each call of cv2 to the layer. No failure of ours reaches the program."""

from __future__ import annotations

import contextlib
import os
import re
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy

from . import layer
from .arrays import Arrays, depth_of, pictures_in
from .places import place_of
from .repeating import REPEATABLE, repeat


@contextlib.contextmanager
def _unseen() -> Iterator[None]:
    """Our own work, which the record and the thread's clock leave out."""
    layer.pause(1)
    try:
        with contextlib.suppress(Exception):
            yield
    finally:
        layer.pause(0)


def _keep(pictures: list[Any], is_output: bool) -> None:
    for picture in map(numpy.ascontiguousarray, pictures):
        height, width, channels = (*picture.shape, 1)[:3]
        depth = depth_of(picture).encode()
        layer.keep_picture(is_output, width, height, channels, depth, picture.ctypes.data, picture.nbytes)


class Calls:
    """Make it before cv2 is wrapped."""

    def __init__(self, cv2: Any) -> None:
        self._arrays = Arrays(cv2)
        self._finish = cv2.ocl.finish
        self._uses_opencl = cv2.ocl.useOpenCL
        self._has_opencl_built_in = re.search(r"OpenCL:\s+YES", cv2.getBuildInformation()) is not None
        self._repeats = "UMATSCOPE_WATCH_AGAINST_MAT" in os.environ
        self._takes_snapshot = "UMATSCOPE_WATCH_SNAPSHOT" in os.environ
        self._has_seen_umat = False

    def reported(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        label = name.encode()
        is_repeated = self._repeats and name in REPEATABLE
        is_constructor = name == "cv2.UMat"

        def call(*args: Any, **kwargs: Any) -> Any:
            # What UMatScope's own package asks of cv2 is a part of the program's call of that package.
            caller = sys._getframe().f_back
            if caller is not None and caller.f_globals.get("__package__") == "umatscope":
                return function(*args, **kwargs)
            copies = None
            wants_pictures = False
            has_umat = is_constructor
            try:
                file, line = place_of(caller)
                shapes = self._arrays.shapes((*args, *kwargs.values()) if kwargs else args)
                has_umat = has_umat or shapes.find(b"UMat") >= 0
                wants_pictures = self._takes_snapshot and layer.wants_pictures(label, file, line)
                if wants_pictures or (is_repeated and has_umat):
                    with _unseen():
                        copies = self._arrays.copied((args, tuple(kwargs.items())))
            except Exception:
                file, line, shapes = b"", 0, b""
            layer.enter(label, file, line, shapes)
            try:
                result = function(*args, **kwargs)
                if has_umat and (self._repeats or wants_pictures or not self._has_seen_umat):
                    self._end_call_on_umat(waits=self._repeats or wants_pictures)
                if copies is not None:
                    with _unseen():
                        given = self._arrays.copied(args[0] if is_constructor else result)
                        if wants_pictures:
                            _keep(pictures_in(copies), is_output=False)
                            _keep(pictures_in([given]), is_output=True)
                        if is_repeated and has_umat:
                            again = repeat(function, copies[0], dict(copies[1]), given)
                            layer.note_repeat(again.ms, again.samples, again.differing, again.largest)
                return result
            except BaseException as error:
                # The program's traceback stays as it is without us.
                error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
                raise
            finally:
                layer.leave()

        return call

    def _end_call_on_umat(self, waits: bool) -> None:
        """Asking OpenCV about OpenCL loads it, so that has to wait until the program has used a UMat."""
        with contextlib.suppress(Exception):
            self._has_seen_umat = True
            if not self._uses_opencl():
                layer.note_unused(b"no-device" if self._has_opencl_built_in else b"not-built-in")
            elif waits:
                # The kernels would otherwise run during our own downloads, whose time is left out.
                self._finish()
