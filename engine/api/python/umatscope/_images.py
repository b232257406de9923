"""Describes arrays and cv2.UMats to the library, and makes new ones. Only a program with a UMat needs OpenCV."""

from __future__ import annotations

import ctypes
import functools
import re
import sys
from typing import Any

import numpy
from numpy.typing import NDArray

from ._library import Error, Image

# By OpenCV's numbers for the depths.
TYPES = tuple(numpy.dtype(name) for name in ("uint8", "int8", "uint16", "int16", "int32", "float32", "float64"))
_DEPTHS = {kind: depth for depth, kind in enumerate(TYPES)}
_DEPTH_NAMES = ("8U", "8S", "16U", "16S", "32S", "32F", "64F")


def is_umat(value: object) -> bool:
    return isinstance(value, getattr(sys.modules.get("cv2"), "UMat", ()))


def of_array(array: NDArray[Any]) -> Image:
    """Its `owner` is a copy if the library cannot read the array where it lies."""
    depth = _DEPTHS.get(array.dtype)
    if depth is None:
        if not array.dtype.isnative:
            return of_array(array.astype(array.dtype.newbyteorder("=")))
        raise Error(f"the array is of {array.dtype}. Convert it to one of {', '.join(map(str, TYPES))}")
    if array.ndim not in (2, 3) or max(array.shape) >= 1 << 31:
        raise Error(f"the array has the shape {array.shape}, and an image has rows, columns and up to 4 channels")
    height, width, channels = (*array.shape, 1)[:3]
    step = width * channels * array.itemsize
    flags = array.flags
    if flags.c_contiguous and flags.aligned:
        pass
    elif flags.aligned and array[0].flags.c_contiguous and array.strides[0] >= step:
        step = array.strides[0]
    else:
        array = array.copy()
    image = Image(width, height, channels, depth, step, array.ctypes.data)
    image.owner = array
    return image


@functools.lru_cache(maxsize=256)
def _shape_in(description: str) -> tuple[int, int, int, int] | None:
    found = re.search(r"size\(-1\)=(\d+)x(\d+) type\(-1\)=CV_(\w+)C(\d)\b", description)
    if not found or found[3] not in _DEPTH_NAMES or "empty()=true" in description:
        return None
    return int(found[1]), int(found[2]), int(found[4]), _DEPTH_NAMES.index(found[3])


def of_umat(umat: Any, is_written: bool = False) -> Image | None:
    """None unless it is a plain image in an OpenCL buffer."""
    cv2 = sys.modules["cv2"]
    # Python can ask a UMat for neither its size nor its step, but OpenCV describes any argument in a text.
    shape = _shape_in(cv2.utils.dumpInputArray(umat))
    if shape is None or not umat.handle(cv2.ACCESS_READ):
        return None
    width, height, channels, depth = shape
    step = width * channels * TYPES[depth].itemsize
    if height > 1 and not umat.isContinuous():
        step = cv2.UMat(umat, (1, 2), (0, 1)).offset - umat.offset
    buffer = umat.handle(cv2.ACCESS_RW if is_written else cv2.ACCESS_READ)
    image = Image(*shape, step, None, buffer, umat.offset, cv2.UMat.queue(), umat.isSubmatrix())
    image.owner = umat
    return image


def blank(shape: Image, depth: int, as_umat: bool) -> Image:
    """A new image of that size. Its `owner` is an array where a UMat would not lie in an OpenCL buffer."""
    width, height, channels = shape.width, shape.height, shape.channels
    if as_umat:
        cv2 = sys.modules["cv2"]
        image = of_umat(cv2.UMat(height, width, depth + (channels - 1) * cv2.CV_8UC2), is_written=True)
        if image is not None:
            return image
    return of_array(numpy.empty((height, width, channels) if channels > 1 else (height, width), TYPES[depth]))


def array_at(address: int | None, shape: tuple[int, int], kind: type) -> NDArray[Any]:
    """A copy of numbers that the library holds."""
    array: NDArray[Any] = numpy.empty(shape, kind)
    if address:
        ctypes.memmove(array.ctypes.data, address, array.nbytes)
    return array
