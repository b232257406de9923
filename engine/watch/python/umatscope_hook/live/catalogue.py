"""What OpenCV's documentation says of the arguments that people tune. A key is ARGUMENT or FUNCTION.ARGUMENT."""

from __future__ import annotations

from typing import TypeVar

_Entry = TypeVar("_Entry")


def _table(*rows: tuple[str, _Entry]) -> dict[str, _Entry]:
    return {key: entry for keys, entry in rows for key in keys.split()}


def entry_of(table: dict[str, _Entry], function: str, argument: str) -> _Entry | None:
    """`function` may be a whole name, such as cv2.CLAHE.apply."""
    return table.get(f"{function.rpartition('.')[2]}.{argument}", table.get(argument))


#: These count in the samples of the call's image, so their sliders hold only for 8 bits.
IN_SAMPLES = frozenset("thresh maxval maxValue lowerb upperb color".split())

#: The lowest and the highest value of a slider, and its step. With a step that is an int it takes whole numbers only.
SLIDERS: dict[str, tuple[float, float, float]] = _table(
    (" ".join(IN_SAMPLES), (0, 255, 1.0)),
    ("threshold1 threshold2 param1", (0, 500, 1.0)),
    ("GaussianBlur.ksize stackBlur.ksize medianBlur.ksize", (1, 51, 2)),
    ("Sobel.ksize Laplacian.ksize cornerHarris.ksize", (1, 7, 2)),
    ("ksize kernel blockSize", (1, 51, 1)),
    ("apertureSize", (3, 7, 2)),
    ("adaptiveThreshold.blockSize", (3, 151, 2)),
    ("winSize winsize templateWindowSize searchWindowSize", (3, 61, 2)),
    ("C", (-50, 50, 0.5)),
    ("sigmaX sigmaY", (0, 20, 0.1)),
    ("sigmaColor sigmaSpace param2 maxLineGap varThreshold", (0, 200, 1.0)),
    ("d", (1, 25, 1)),
    ("h hColor sp sr clipLimit", (0, 40, 0.5)),
    ("iterations minNeighbors", (0, 20, 1)),
    ("Sobel.dx Sobel.dy Scharr.dx Scharr.dy", (0, 2, 1)),
    ("rho dp", (0.5, 10, 0.5)),
    ("theta", (0.001, 0.2, 0.001)),
    ("HoughLines.threshold HoughLinesP.threshold", (1, 300, 1)),
    ("minLineLength minDist", (0, 400, 1.0)),
    ("minDistance epsilon", (0, 50, 0.5)),
    ("minRadius maxRadius radius", (0, 300, 1)),
    ("detectMultiScale.scaleFactor ORB_create.scaleFactor", (1.02, 2, 0.01)),
    ("minSize maxSize", (0, 500, 1)),
    ("maxCorners nfeatures history", (1, 2000, 1)),
    ("qualityLevel", (0.005, 1, 0.005)),
    ("cornerHarris.k", (0, 0.25, 0.005)),
    ("addWeighted.alpha addWeighted.beta accumulateWeighted.alpha", (0, 1, 0.01)),
    ("convertScaleAbs.alpha scale fontScale", (0, 5, 0.05)),
    ("convertScaleAbs.beta gamma delta", (-128, 128, 1.0)),
    ("learningRate", (-1, 1, 0.001)),
    ("fx fy", (0.05, 4, 0.05)),
    ("angle", (-180, 180, 1.0)),
    ("tileGridSize", (1, 32, 1)),
    ("maxLevel levels", (0, 8, 1)),
    ("thickness", (-1, 20, 1)),
    ("delay", (1, 500, 1)),
)

#: One slider moves both sides of these, if the program has them equal.
SQUARES = frozenset("ksize kernel winSize tileGridSize minSize maxSize".split())

_BINARY = "THRESH_BINARY THRESH_BINARY_INV"
_AUTOMATIC = " ".join(f"{kind}+THRESH_{method}" for method in ("OTSU", "TRIANGLE") for kind in _BINARY.split())
_INTERPOLATIONS = "INTER_NEAREST INTER_LINEAR INTER_CUBIC INTER_AREA INTER_LANCZOS4"

#: The constants to choose from.
CHOICES: dict[str, str] = _table(
    ("threshold.type", f"{_BINARY} THRESH_TRUNC THRESH_TOZERO THRESH_TOZERO_INV {_AUTOMATIC}"),
    ("thresholdType", _BINARY),
    ("adaptiveMethod", "ADAPTIVE_THRESH_MEAN_C ADAPTIVE_THRESH_GAUSSIAN_C"),
    ("op", "MORPH_ERODE MORPH_DILATE MORPH_OPEN MORPH_CLOSE MORPH_GRADIENT MORPH_TOPHAT MORPH_BLACKHAT"),
    ("getStructuringElement.shape", "MORPH_RECT MORPH_CROSS MORPH_ELLIPSE"),
    ("borderType borderMode", "BORDER_CONSTANT BORDER_REPLICATE BORDER_REFLECT BORDER_WRAP BORDER_REFLECT_101"),
    ("interpolation warpAffine.flags warpPerspective.flags", _INTERPOLATIONS),
    ("ddepth dtype", "-1 CV_8U CV_16U CV_16S CV_32S CV_32F CV_64F"),
    ("findContours.mode", "RETR_EXTERNAL RETR_LIST RETR_CCOMP RETR_TREE"),
    ("findContours.method", "CHAIN_APPROX_NONE CHAIN_APPROX_SIMPLE CHAIN_APPROX_TC89_L1 CHAIN_APPROX_TC89_KCOS"),
    ("matchTemplate.method", "TM_SQDIFF TM_SQDIFF_NORMED TM_CCORR TM_CCORR_NORMED TM_CCOEFF TM_CCOEFF_NORMED"),
    ("HoughCircles.method", "HOUGH_GRADIENT HOUGH_GRADIENT_ALT"),
    ("distanceType", "DIST_L1 DIST_L2 DIST_C"),
    ("maskSize", "DIST_MASK_3 DIST_MASK_5 DIST_MASK_PRECISE"),
    ("norm_type normType", "NORM_INF NORM_L1 NORM_L2 NORM_MINMAX"),
    ("cmpop", "CMP_EQ CMP_GT CMP_GE CMP_LT CMP_LE CMP_NE"),
    ("rotateCode", "ROTATE_90_CLOCKWISE ROTATE_180 ROTATE_90_COUNTERCLOCKWISE"),
    ("flipCode", "-1 0 1"),
    ("connectivity", "4 8"),
    ("lineType", "LINE_4 LINE_8 LINE_AA"),
    ("fontFace", "FONT_HERSHEY_SIMPLEX FONT_HERSHEY_PLAIN FONT_HERSHEY_DUPLEX FONT_HERSHEY_COMPLEX"),
    ("colormap", "COLORMAP_BONE COLORMAP_JET COLORMAP_HSV COLORMAP_HOT COLORMAP_INFERNO COLORMAP_VIRIDIS"),
    ("imread.flags", "IMREAD_UNCHANGED IMREAD_GRAYSCALE IMREAD_COLOR"),
    ("inpaint.flags", "INPAINT_NS INPAINT_TELEA"),
)

#: The ends of cvtColor's conversions. Those of 3 channels name the colours of a picture.
COLOUR_SPACES = "BGR RGB GRAY HSV HSV_FULL HLS HLS_FULL Lab Luv YCrCb YUV XYZ BGRA RGBA".split()

#: The arguments that get a control although the program leaves them out, with OpenCV's values for them.
DEFAULTS: dict[str, float] = _table(
    ("Canny.apertureSize Sobel.ksize detectMultiScale.minNeighbors", 3),
    ("Canny.L2gradient", False),
    ("erode.iterations dilate.iterations morphologyEx.iterations Laplacian.ksize resize.interpolation", 1),
    ("HoughLinesP.minLineLength HoughLinesP.maxLineGap HoughCircles.minRadius HoughCircles.maxRadius", 0),
    ("HoughCircles.param1 HoughCircles.param2", 100),
    ("connectedComponents.connectivity connectedComponentsWithStats.connectivity", 8),
    ("convertScaleAbs.alpha", 1.0),
    ("convertScaleAbs.beta", 0.0),
    ("detectMultiScale.scaleFactor", 1.1),
    ("createCLAHE.clipLimit", 40.0),
    ("createBackgroundSubtractorMOG2.history ORB_create.nfeatures", 500),
    ("createBackgroundSubtractorMOG2.varThreshold", 16.0),
    ("apply.learningRate", -1.0),
)
