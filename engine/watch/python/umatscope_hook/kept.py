"""What the hook keeps of a call, and the trials and the repeats read."""

from __future__ import annotations

import os
import pathlib
from typing import Any, NamedTuple


def _in_cv2(names: str) -> frozenset[str]:
    return frozenset("cv2." + name for name in names.split())


DRAWING = _in_cv2(
    """
    arrowedLine circle drawContours drawMarker ellipse fillConvexPoly fillPoly line polylines putText rectangle
    """
)
UPLOAD, DOWNLOAD = "cv2.UMat", "cv2.UMat.get"

# Those whose result follows from their arguments alone. They draw no random numbers, keep no state and touch no file.
REPEATABLE = DRAWING | _in_cv2(
    """
    UMat UMat.get
    Canny GaussianBlur HoughCircles HoughLines HoughLinesP LUT Laplacian PSNR Scharr Sobel absdiff accumulate
    accumulateProduct accumulateSquare accumulateWeighted adaptiveThreshold add addWeighted applyColorMap
    approxPolyDP arcLength bilateralFilter bitwise_and bitwise_not bitwise_or bitwise_xor blendLinear blur
    boundingRect boxFilter calcBackProject calcHist calcOpticalFlowFarneback calcOpticalFlowPyrLK cartToPolar
    compare connectedComponents connectedComponentsWithAlgorithm connectedComponentsWithStats contourArea
    convertScaleAbs convexHull copyMakeBorder copyTo cornerHarris cornerMinEigenVal cornerSubPix countNonZero
    cvtColor dct demosaicing dft dilate distanceTransform divide equalizeHist erode exp extractChannel
    fastNlMeansDenoising fastNlMeansDenoisingColored filter2D findContours findNonZero fitEllipse flip floodFill
    gemm getRectSubPix goodFeaturesToTrack hconcat idct idft inRange inpaint insertChannel integral integral2 log
    magnitude matchTemplate max mean meanStdDev medianBlur merge min minAreaRect minEnclosingCircle minMaxLoc
    moments morphologyEx mulSpectrums multiply norm normalize phase polarToCart pow pyrDown pyrMeanShiftFiltering
    pyrUp reduce remap repeat resize rotate scaleAdd sepFilter2D split sqrBoxFilter sqrt stackBlur subtract sumElems
    threshold transform transpose undistort vconcat warpAffine warpPerspective warpPolar watershed
    """
)

#: A slider repeats these too. They work on no image, so the trials have no other form of them.
PURE = REPEATABLE | _in_cv2(
    """
    boxPoints getAffineTransform getGaborKernel getGaussianKernel getPerspectiveTransform getRotationMatrix2D
    getStructuringElement
    """
)


class KeptUMat(NamedTuple):
    """The pixels of a UMat, which are None for an empty one."""

    pixels: Any
    is_region: bool


class KeptCall(NamedTuple):
    function: str
    #: By their positions or their keywords. An array that was passed twice is one object here too.
    arguments: dict[int | str, Any]
    file: str
    #: Whether that file made the call itself, and not through a library.
    is_direct: bool
    #: Whether it went through umatscope.cv2.
    is_ours: bool
    threads: int
    may_use_opencl: bool


class Link(NamedTuple):
    """Says that an argument is the result of an earlier step, or one item of that."""

    serial: int
    item: int | None


class Step(NamedTuple):
    """A call that the sliders may have to repeat, with the program's own values."""

    serial: int
    function: str
    file: str
    line: int
    #: Which of its line's first calls it is, from 0.
    ordinal: int
    #: As in a KeptCall. They are None for a call that cannot be repeated.
    arguments: dict[int | str, Any] | None
    links: dict[int | str, Link]
    #: The other arguments that the program could have computed from an earlier result. Each has the serial of the
    #: first step that took that very array, or else this step's.
    unlinked: dict[int | str, int]
    colours: dict[int | str, str]


def source_copy_of(file: str, folder: str) -> str:
    """Where the hook leaves the text of a file as it has run."""
    return os.path.join(folder, "sources", *pathlib.PurePath(os.path.abspath(file)).parts[1:])
