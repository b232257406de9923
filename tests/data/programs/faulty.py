"""A loop with one of each common fault. A comment names the finding that its line must get."""

import cv2
import numpy

noise = numpy.random.default_rng(1).integers(0, 255, (120, 192, 3), numpy.uint8)
turn = cv2.getRotationMatrix2D((96, 60), 20, 1)
kept = []
for number in range(24):
    colour = cv2.UMat(numpy.roll(noise, number, 1))
    grey = cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY)
    _, mask = cv2.threshold(grey, 0, 255, cv2.THRESH_OTSU)  # cpu-fallback
    smooth = cv2.medianBlur(grey, 7)  # cpu-fallback
    local = cv2.adaptiveThreshold(grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY, 9, 0)  # cpu-fallback
    contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)  # cpu-fallback
    cv2.rectangle(colour, (5, 5), (50, 50), (0, 255, 0))  # cpu-fallback
    part = cv2.UMat(grey, (0, 64), (0, 64 + number % 2))
    mean = cv2.boxFilter(part, -1, (7, 7))  # recompile
    _, bright = cv2.threshold(mean, 100, 255, cv2.THRESH_BINARY)
    edges = cv2.erode(grey, None).get()  # round-trip
    edges[:10] = 0
    grown = cv2.dilate(cv2.UMat(edges), None)
    cv2.warpAffine(grown, turn, (192, 120), dst=grown)  # in-place
    kept.append(cv2.bitwise_not(grey))  # memory-growth
print(cv2.countNonZero(mask))
