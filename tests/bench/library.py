"""Times the Python package beside OpenCV, and beside CuPy where that is installed, on a grey 4K frame.

Usage: PYTHONPATH=build/python python3 tests/bench/library.py [ROWS [WIDTH HEIGHT]], where ROWS is a regular expression.
Contenders take turns, each time is a median in milliseconds, and every result is compared with OpenCV's on a Mat.
"""

import ctypes
import importlib.util
import os
import re
import statistics
import sys
import time

os.environ.setdefault("OPENCV_OPENCL_DEVICE", ":ALL:")

import cv2  # noqa: E402
import numpy as np  # noqa: E402
import umatscope  # noqa: E402
import umatscope.cv2 as ours  # noqa: E402

ROWS = re.compile(sys.argv[1] if len(sys.argv) > 1 else "")
WIDTH, HEIGHT = map(int, sys.argv[2:4] or (3840, 2160))


def race(*contenders, pause=0):
    """In each of 4 turns a contender is called for 80 ms, as in a loop over frames, after one call to warm up."""
    times = [[] for _ in contenders]
    for _ in range(4):
        for contender, taken in zip(contenders, times):
            contender()
            end = time.perf_counter() + 0.08
            while time.perf_counter() < end:
                time.sleep(pause) if pause else None
                start = time.perf_counter()
                contender()
                cv2.ocl.finish()
                taken.append(1e3 * (time.perf_counter() - start))
    return [statistics.median(taken) for taken in times]


def print_row(name, cells):
    print(
        f"| {name} | " + " | ".join(f"{cell:.3g}" if isinstance(cell, float) else cell for cell in cells) + " |",
        flush=True,
    )


def on_host(result):
    return [
        part.get() if isinstance(part, cv2.UMat) else part
        for part in (result if isinstance(result, tuple) else [result])
    ]


def time_chain(name, image, pause):
    chain = umatscope.Chain.from_options("--before blur:2 --thresh otsu --after open:5")
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))

    def theirs(source):
        grey = cv2.cvtColor(source, cv2.COLOR_BGR2GRAY) if image.ndim == 3 else source
        mask = cv2.threshold(cv2.GaussianBlur(grey, (0, 0), 2), 0, 255, cv2.THRESH_OTSU)[1]
        return cv2.connectedComponentsWithStats(cv2.morphologyEx(mask, cv2.MORPH_OPEN, disc))[2]

    umat = cv2.UMat(image)
    for source in (image, umat):
        assert sorted(chain(source).objects["area"]) == sorted(theirs(image)[1:, cv2.CC_STAT_AREA])
    mat, array = race(lambda: theirs(image), lambda: chain(image).objects, pause=pause)
    their_umat, our_umat = race(lambda: theirs(umat), lambda: chain(umat).objects, pause=pause)
    print_row(name, [mat, their_umat, array, our_umat, mat / array, min(mat, their_umat) / our_umat])


def time_function(name, function, image, *arguments):
    umat = cv2.UMat(image)
    expected = on_host(getattr(cv2, function)(image, *arguments))
    marks = []
    for source in (image, umat):
        before = ours.umatscope_calls[function]
        found = on_host(getattr(ours, function)(source, *arguments))
        marks.append("" if ours.umatscope_calls[function] > before else " (OpenCV's)")
        assert marks[-1] or all(np.allclose(*pair, 1e-5, 1e-4) for pair in zip(found, expected)), name

    def calls(source):
        return [lambda module=module: getattr(module, function)(source, *arguments) for module in (cv2, ours)]

    (mat, array), (their_umat, our_umat) = race(*calls(image)), race(*calls(umat))
    print_row(
        name,
        [
            mat,
            their_umat,
            f"{array:.3g}{marks[0]}",
            f"{our_umat:.3g}{marks[1]}",
            mat / array,
            min(mat, their_umat) / our_umat,
        ],
    )


def time_cupy(image):
    import cupy
    from cupyx.scipy.ndimage import median_filter

    umat, theirs = cv2.UMat(image), cupy.asarray(image)
    for size in (7, 15, 31):
        assert np.array_equal(median_filter(theirs, size, mode="nearest").get(), ours.medianBlur(umat, size).get())
        (cupy_ms,) = race(lambda: (median_filter(theirs, size, mode="nearest"), cupy.cuda.Device().synchronize()))
        print(f"Median {size}: CuPy {cupy_ms:.3g}, ours {race(lambda: ours.medianBlur(umat, size))[0]:.3g}")


def time_overhead(image):
    """Against the bare C functions with their arguments made beforehand, which still cost two calls of ctypes."""
    from umatscope import _images, _library

    chain = umatscope.Chain.from_options("--thresh 100")
    described, handle = _images.of_array(image), ctypes.c_void_p()
    for _ in range(3):
        bare, whole = race(
            lambda: (_library.run(chain._handle, described, handle), _library.free_result(handle)), lambda: chain(image)
        )
    print(f"A call on 64 x 64 pixels: {1e3 * whole:.1f} µs from Python, of which {1e3 * bare:.1f} µs in the library")


def main():
    noise = np.random.default_rng(1).random((HEIGHT, WIDTH), np.float32)
    grey = cv2.normalize(cv2.GaussianBlur(noise, (0, 0), 6) + noise / 100, None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)
    mask = cv2.threshold(grey, 0, 255, cv2.THRESH_OTSU)[1]
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))
    print(f"OpenCV {cv2.__version__} with {cv2.getNumThreads()} threads, on {cv2.ocl.Device.getDefault().name()}")
    print("| Call | Mat | UMat | Ours on an array | Ours on a UMat | Array, times as fast | UMat, times as fast |")
    for name, *call in [
        ("The chain", grey, 0),
        ("The chain on BGR", cv2.merge([grey] * 3), 0),
        ("The chain after a pause of 20 ms", grey, 0.02),
    ]:
        if ROWS.search(name):
            time_chain(name, *call)
    for name, *call in [
        ("Otsu", "threshold", grey, 0, 255, cv2.THRESH_OTSU),
        ("Otsu on u16", "threshold", grey * np.uint16(16) + (noise * 16).astype(np.uint16), 0, 255, cv2.THRESH_OTSU),
        ("Triangle", "threshold", grey, 0, 255, cv2.THRESH_TRIANGLE),
        ("Adaptive mean 31", "adaptiveThreshold", grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, 0, 31, 2),
        *((f"Adaptive Gaussian {side}", "adaptiveThreshold", grey, 255, 1, 0, side, 2) for side in (5, 11, 51)),
        *((f"Blur {sigma}", "GaussianBlur", grey, (0, 0), sigma) for sigma in (0.7, 2, 8)),
        ("Blur 4 on BGR", "GaussianBlur", cv2.merge([grey] * 3), (0, 0), 4),
        ("Blur 4 on f32", "GaussianBlur", noise, (0, 0), 4),
        *((f"Median {size}", "medianBlur", grey, size) for size in (3, 5, 7, 15, 31, 101, 255)),
        ("Erode 3", "erode", grey, None),
        ("Open 5, disc", "morphologyEx", mask, cv2.MORPH_OPEN, disc),
        ("Dilate 31, disc", "dilate", grey, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (31, 31))),
        ("Top-hat 51", "morphologyEx", grey, cv2.MORPH_TOPHAT, np.ones((51, 51), np.uint8)),
        ("Components", "connectedComponents", mask),
        ("Components with stats", "connectedComponentsWithStats", mask),
        ("Components of an opened mask with stats", "connectedComponentsWithStats", cv2.morphologyEx(mask, 2, disc)),
        ("Components of noise with stats", "connectedComponentsWithStats", (noise > 0.8).astype(np.uint8)),
        ("Distances", "distanceTransform", mask, cv2.DIST_L2, cv2.DIST_MASK_PRECISE),
        ("Distances to few zeros", "distanceTransform", (noise > 1e-5).astype(np.uint8), cv2.DIST_L2, 0),
    ]:
        if ROWS.search(name):
            time_function(name, *call)
    if ROWS.search("Overhead"):
        time_overhead(grey[:64, :64].copy())
    if ROWS.search("CuPy") and importlib.util.find_spec("cupy"):
        time_cupy(grey)


main()
