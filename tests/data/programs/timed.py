"""For the benchmark. Each line of input asks for so many rounds of the job, and gets the milliseconds of one."""

import sys
import time

import cv2
import numpy

small = numpy.zeros((64, 64), numpy.uint8)
small_umat = cv2.UMat(small)
result = cv2.UMat(small)
colour = numpy.random.default_rng(1).integers(0, 255, (1080, 1920, 3), numpy.uint8)


def frame():
    grey = cv2.cvtColor(cv2.UMat(colour), cv2.COLOR_BGR2GRAY)
    _, mask = cv2.threshold(cv2.GaussianBlur(grey, (5, 5), 0), 100, 255, cv2.THRESH_BINARY)
    cv2.erode(mask, None).get()


job = {
    "mat": lambda: cv2.threshold(small, 100, 255, cv2.THRESH_BINARY),
    "launch": lambda: cv2.threshold(small_umat, 100, 255, cv2.THRESH_BINARY, result),
    "frame": frame,
}[sys.argv[1]]
for line in sys.stdin:
    start = time.perf_counter()
    for _ in range(int(line)):
        job()
    cv2.ocl.finish()
    print(1000 * (time.perf_counter() - start) / int(line), flush=True)
