"""For the benchmark. Runs so many 1080p frames on a Mat or a UMat, 30 a second, and prints each one's milliseconds."""

import sys
import time

import cv2
import numpy

colour = numpy.random.default_rng(1).integers(0, 255, (1080, 1920, 3), numpy.uint8)
image = cv2.UMat(colour) if sys.argv[1] == "UMat" else colour
for _ in range(int(sys.argv[2])):
    start = time.perf_counter()
    dimmed = cv2.addWeighted(image, 0.5, image, 0.25, 0)
    grey = cv2.cvtColor(dimmed, cv2.COLOR_BGR2GRAY)
    _, mask = cv2.threshold(grey, 100, 255, cv2.THRESH_BINARY)
    cv2.countNonZero(mask)
    spent = time.perf_counter() - start
    print(1000 * spent, flush=True)
    time.sleep(max(0, 1 / 30 - spent))
