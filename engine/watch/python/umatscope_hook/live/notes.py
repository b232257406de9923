"""Hands the pictures of a call to the layer, which passes them on to the window."""

from __future__ import annotations

import struct
from collections.abc import Iterable
from typing import Any

import numpy

from .. import layer
from ..arrays import Arrays
from .colours import Colours

#: As CallNote::Extent counts them.
THUMBNAIL, SELECTED, WHOLE = range(3)
_THUMBNAIL_SAMPLES = 160


class Note:
    def __init__(self, handle: int) -> None:
        self.handle = handle
        wishes = layer.wishes(handle)
        self.ordinal, self.extent = wishes >> 4, wishes >> 2 & 3
        self.wants_inputs, self.wants_outputs = wishes & 1, wishes & 2


class Pictures:
    """Make it before cv2 is wrapped."""

    def __init__(self, cv2: Any, arrays: Arrays, colours: Colours) -> None:
        self._arrays, self._colours = arrays, colours
        self._handle_of, self._is_continuous, self._reading = cv2.UMat.handle, cv2.UMat.isContinuous, cv2.ACCESS_READ
        self._uses_opencl = cv2.ocl.useOpenCL

    def add(self, note: Note, values: Iterable[Any], is_output: bool) -> None:
        for image in self._arrays.pictures_in(values)[: 1 if note.extent == THUMBNAIL else None]:
            self._add(note, image, is_output)

    def _add(self, note: Note, image: Any, is_output: bool) -> None:
        width, height, depth, channels = self._arrays.shape_of(image) or (0, 0, "", 0)
        stride = max(1, max(width, height) // _THUMBNAIL_SAMPLES) if note.extent == THUMBNAIL else 1
        colours = self._colours.of(image).encode()

        def send(column_stride: int, memory: int, offset: int) -> bool:
            sides = -(-width // column_stride), -(-height // stride)
            numbers = struct.pack("7I", is_output, *sides, channels, int(depth[1:]) // 8, stride, column_stride)
            return bool(layer.note_image(note.handle, numbers, depth.encode(), colours, memory, offset))

        if not isinstance(image, numpy.ndarray):
            # The device copies a UMat while the program goes on.
            if self._uses_opencl() and self._is_continuous(image):
                if send(1, self._handle_of(image, self._reading), image.offset):
                    return
            image = self._arrays.on_host(image)
        samples = numpy.ascontiguousarray(image[::stride, ::stride], image.dtype.newbyteorder("="))
        send(stride, samples.ctypes.data, -1)
