"""Repeats a call on arrays, for --against-mat."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy

# Those whose result follows from their arguments alone. They draw no random numbers, keep no state and touch no file.
REPEATABLE = frozenset(
    "cv2." + name
    for name in """
    Canny GaussianBlur HoughLines Laplacian LUT PSNR Scharr Sobel absdiff accumulate accumulateProduct
    accumulateSquare accumulateWeighted adaptiveThreshold add addWeighted applyColorMap bilateralFilter bitwise_and
    bitwise_not bitwise_or bitwise_xor blendLinear blur boundingRect boxFilter calcBackProject calcHist
    calcOpticalFlowFarneback calcOpticalFlowPyrLK cartToPolar circle compare connectedComponents
    connectedComponentsWithStats convertScaleAbs copyMakeBorder copyTo cornerHarris cornerMinEigenVal countNonZero
    cvtColor dct demosaicing dft dilate distanceTransform divide drawContours ellipse equalizeHist erode exp
    extractChannel fastNlMeansDenoising fastNlMeansDenoisingColored fillPoly filter2D findContours findNonZero flip
    gemm goodFeaturesToTrack hconcat idct idft inRange insertChannel integral integral2 line log magnitude
    matchTemplate max mean meanStdDev medianBlur merge min minMaxLoc moments morphologyEx mulSpectrums multiply norm
    normalize phase polarToCart polylines pow putText pyrDown pyrUp rectangle reduce remap repeat resize rotate
    scaleAdd sepFilter2D split sqrBoxFilter sqrt subtract sumElems threshold transform transpose undistort vconcat
    warpAffine warpPerspective warpPolar
    """.split()
)


@dataclass
class Repeat:
    """What the call took on arrays, and how its results differ from those that the program got."""

    ms: float
    samples: int = 0
    differing: int = 0
    largest: float = 0

    def compare(self, given: Any, expected: Any) -> None:
        if isinstance(given, dict) and isinstance(expected, dict):
            given, expected = list(given.values()), list(expected.values())
        if isinstance(given, (list, tuple)) and isinstance(expected, (list, tuple)):
            for one, other in zip(given, expected):
                self.compare(one, other)
            self._count(abs(len(given) - len(expected)), abs(len(given) - len(expected)))
            return
        # OpenCV gives None for an empty array.
        ours, theirs = (numpy.ravel([] if value is None else value) for value in (given, expected))
        if ours.size != theirs.size:
            self._count(max(ours.size, theirs.size), max(ours.size, theirs.size))
            return
        differs = (ours != theirs) & ((ours == ours) | (theirs == theirs))
        self._count(ours.size, int(numpy.count_nonzero(differs)))
        with numpy.errstate(all="ignore"):
            gaps = numpy.abs(ours[differs].astype(float) - theirs[differs].astype(float))
        self.largest = float(numpy.max(gaps[numpy.isfinite(gaps)], initial=self.largest))

    def _count(self, samples: int, differing: int) -> None:
        self.samples += samples
        self.differing += differing


def repeat(function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any], given: Any) -> Repeat:
    """The arguments must be copies, since the function may write to them. `given` is the program's result."""
    start = time.perf_counter()
    expected = function(*args, **kwargs)
    result = Repeat(1000 * (time.perf_counter() - start))
    result.compare(given, expected)
    return result
