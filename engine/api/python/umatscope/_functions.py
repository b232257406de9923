"""Some of cv2's functions on the library's kernels, with the same parameters.

Each raises Declined or TypeError, before it has written anything, where cv2 should do the call. That includes every
argument that cv2 might refuse or convert in a way of its own.
"""

from __future__ import annotations

from ctypes import c_double, c_int, c_void_p
from typing import Any, Callable

import cv2  # type: ignore[import]
import numpy

from . import _images, _library
from ._library import Image

_ABSENT: Any = object()
_S32, _F32 = 4, 5


class Declined(Exception):
    pass


def _whole(value: Any) -> int:
    if (type(value) is not int and not isinstance(value, numpy.integer)) or not -(1 << 31) <= value < 1 << 31:
        raise Declined
    return int(value)


def _real(value: Any) -> float:
    return float(value) if isinstance(value, (float, numpy.float32)) else _whole(value)


def _pair(value: Any) -> tuple[int, int]:
    if type(value) not in (tuple, list) or len(value) != 2:
        raise Declined
    return _whole(value[0]), _whole(value[1])


def _described(value: Any, is_written: bool = False) -> Image:
    image = None
    if isinstance(value, cv2.UMat):
        image = _images.of_umat(value, is_written)
    elif isinstance(value, numpy.ndarray) and value.size and value.dtype in _images.TYPES:
        image = _images.of_array(value)
        if is_written and (image.owner is not value or not value.flags.writeable):
            raise Declined
    if image is None:
        raise Declined
    return image


def _run(function: Callable[..., int], src: Any, dst: Any, *arguments: Any, depth: int | None = None) -> Any:
    """Gives `dst`, or a new image of the kind that `src` is."""
    source = _described(src)
    if function(source, None, *arguments) != _library.DONE:
        raise Declined
    if dst is None:
        result = _images.blank(source, source.depth if depth is None else depth, bool(source.buffer))
    else:
        result = _described(dst, is_written=True)
    if bool(result.buffer) != bool(source.buffer) or function(source, result, *arguments) != _library.DONE:
        raise Declined
    return result.owner


def threshold(src: Any, thresh: Any, maxval: Any, type: Any, dst: Any = None) -> tuple[float, Any]:
    if not _whole(type) & (cv2.THRESH_OTSU | cv2.THRESH_TRIANGLE):
        raise Declined
    chosen = c_double(_real(thresh))
    dst = _run(_library.threshold, src, dst, _real(maxval), _whole(type), chosen)
    return chosen.value, dst


def adaptiveThreshold(
    src: Any, maxValue: Any, adaptiveMethod: Any, thresholdType: Any, blockSize: Any, C: Any, dst: Any = None
) -> Any:
    rule = map(_whole, (adaptiveMethod, thresholdType, blockSize))
    return _run(_library.adaptive_threshold, src, dst, _real(maxValue), *rule, _real(C))


def GaussianBlur(
    src: Any, ksize: Any, sigmaX: Any, dst: Any = None, sigmaY: Any = 0, borderType: Any = cv2.BORDER_DEFAULT
) -> Any:
    return _run(_library.gaussian_blur, src, dst, *_pair(ksize), _real(sigmaX), _real(sigmaY), _whole(borderType))


def medianBlur(src: Any, ksize: Any, dst: Any = None) -> Any:
    return _run(_library.median_blur, src, dst, _whole(ksize))


def morphologyEx(
    src: Any,
    op: Any,
    kernel: Any,
    dst: Any = None,
    anchor: Any = (-1, -1),
    iterations: Any = 1,
    borderType: Any = cv2.BORDER_CONSTANT,
    borderValue: Any = _ABSENT,
) -> Any:
    if borderValue is not _ABSENT:
        raise Declined
    element = None if kernel is None else _described(kernel)
    return _run(
        _library.morphology, src, dst, _whole(op), element, *_pair(anchor), *map(_whole, (iterations, borderType))
    )


def erode(src: Any, *arguments: Any, **keywords: Any) -> Any:
    return morphologyEx(src, cv2.MORPH_ERODE, *arguments, **keywords)


def dilate(src: Any, *arguments: Any, **keywords: Any) -> Any:
    return morphologyEx(src, cv2.MORPH_DILATE, *arguments, **keywords)


def _label(image: Any, labels: Any, connectivity: Any, ltype: Any, *tables: c_void_p | None) -> tuple[int, Any]:
    if _whole(ltype) != cv2.CV_32S:
        raise Declined
    count = c_int()
    labels = _run(_library.connected_components, image, labels, _whole(connectivity), count, *tables, depth=_S32)
    return count.value, labels


def connectedComponents(
    image: Any, labels: Any = None, connectivity: Any = 8, ltype: Any = cv2.CV_32S
) -> tuple[int, Any]:
    return _label(image, labels, connectivity, ltype, None, None)


def connectedComponentsWithStats(
    image: Any,
    labels: Any = None,
    stats: Any = None,
    centroids: Any = None,
    connectivity: Any = 8,
    ltype: Any = cv2.CV_32S,
) -> tuple[int, Any, Any, Any]:
    # Programs often pass the connectivity by mistake in the place of the labels, and cv2 then ignores it.
    labels, stats, centroids = (None if type(each) is int else each for each in (labels, stats, centroids))
    if stats is not None or centroids is not None:
        raise Declined
    boxes, centres = c_void_p(), c_void_p()
    count, labels = _label(image, labels, connectivity, ltype, boxes, centres)
    stats = _images.array_at(boxes.value, (count, 5), numpy.int32)
    centroids = _images.array_at(centres.value, (count, 2), numpy.float64)
    if isinstance(image, cv2.UMat):
        stats, centroids = cv2.UMat(stats), cv2.UMat(centroids)
    return count, labels, stats, centroids


def distanceTransform(src: Any, distanceType: Any, maskSize: Any, dst: Any = None, dstType: Any = cv2.CV_32F) -> Any:
    if _whole(dstType) != cv2.CV_32F:
        raise Declined
    return _run(_library.distance_transform, src, dst, _whole(distanceType), _whole(maskSize), depth=_F32)
