"""Turns the contours, lines, circles, boxes and keypoints that a call has found into outlines."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy

#: A line without ends is drawn this far from its foot, in pixels.
_REACH = 20_000


def _rows(found: Any, least: int) -> Any:
    """What a call has found is None or an empty tuple where that is nothing."""
    if found is None or len(found) == 0:
        return numpy.zeros((0, least))
    return numpy.asarray(found, float).reshape(-1, numpy.shape(found)[-1])


def _alike(points: Any) -> Any:
    """For the same number of points in each outline."""
    count, size, _ = points.shape
    return numpy.column_stack([numpy.full(count, size), points.reshape(count, 2 * size)])


def _points(found: Any) -> Any:
    return _alike(_rows(found, 2)[:, None, :2])


def _keypoints(found: Any) -> Any:
    return _points([keypoint.pt for keypoint in found])


def _contours(found: Any) -> Any:
    counts = numpy.array([len(contour) for contour in found], int)
    numbers = numpy.concatenate([numpy.zeros(0), *(contour.ravel() for contour in found)])
    return numpy.insert(numbers, 2 * (counts.cumsum() - counts), counts)


def _lines(found: Any) -> Any:
    rho, theta = _rows(found, 2)[:, :2, None].transpose(1, 0, 2)
    along = numpy.array([-_REACH, _REACH])
    cosine, sine = numpy.cos(theta), numpy.sin(theta)
    return _alike(numpy.stack([rho * cosine - along * sine, rho * sine + along * cosine], 2))


def _circles(found: Any) -> Any:
    x, y, radius = _rows(found, 3)[:, :3, None].transpose(1, 0, 2)
    angles = numpy.linspace(0, 2 * numpy.pi, 48, endpoint=False)
    return _alike(numpy.stack([x + radius * numpy.cos(angles), y + radius * numpy.sin(angles)], 2))


def _boxes(found: Any) -> Any:
    boxes = _rows(found, 4)[:, None]
    return _alike(boxes[..., :2] + (boxes[..., 2:] - 1) * numpy.array([[0, 0], [1, 0], [1, 1], [0, 1]]))


#: Each takes a call's result, with arrays in place of UMats, and gives the numbers of CallNote::outlines.
FINDERS: dict[str, Callable[[Any], Any]] = {
    "cv2.findContours": lambda result: _contours(result[-2]),
    "cv2.HoughLinesP": lambda result: _alike(_rows(result, 4).reshape(-1, 2, 2)),
    "cv2.HoughLines": _lines,
    "cv2.HoughCircles": _circles,
    "cv2.goodFeaturesToTrack": _points,
    "cv2.cornerSubPix": _points,
    "cv2.calcOpticalFlowPyrLK": lambda result: _points(result[0]),
    "cv2.findChessboardCorners": lambda result: _points(result[1]),
    "cv2.meanShift": lambda result: _boxes([result[1]]),
    "cv2.CamShift": lambda result: _boxes([result[1]]),
    "cv2.CascadeClassifier.detectMultiScale": _boxes,
    "cv2.HOGDescriptor.detectMultiScale": lambda result: _boxes(result[0]),
    "cv2.Feature2D.detect": _keypoints,
    "cv2.Feature2D.detectAndCompute": lambda result: _keypoints(result[0]),
}
