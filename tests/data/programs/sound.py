"""A loop like that of faulty.py, with none of its faults."""

import cv2
import numpy

noise = numpy.random.default_rng(1).integers(0, 255, (120, 192, 3), numpy.uint8)
turn = cv2.getRotationMatrix2D((96, 60), 20, 1)
weights = cv2.getGaussianKernel(5, 0)
thresh, _ = cv2.threshold(cv2.cvtColor(noise, cv2.COLOR_BGR2GRAY), 0, 255, cv2.THRESH_OTSU)
keeps = numpy.full((120, 192), 255, numpy.uint8)
keeps[:10] = 0
keeps = cv2.UMat(keeps)
for number in range(24):
    frame = numpy.roll(noise, number, 1)
    colour = cv2.UMat(frame)
    grey = cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY)
    _, mask = cv2.threshold(grey, thresh, 255, cv2.THRESH_BINARY)
    smooth = cv2.medianBlur(cv2.medianBlur(grey, 5), 5)
    soft = cv2.sepFilter2D(grey, -1, weights, weights)
    mean = cv2.boxFilter(grey, -1, (7, 7))
    local = cv2.compare(grey, mean, cv2.CMP_GT)
    _, bright = cv2.threshold(mean, 100, 255, cv2.THRESH_BINARY)
    part = cv2.UMat(bright, (0, 64), (0, 64 + number % 2))
    edges = cv2.bitwise_and(cv2.erode(grey, None), keeps)
    turned = cv2.warpAffine(cv2.dilate(edges, None), turn, (192, 120))
    contours, _ = cv2.findContours(mask.get(), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    cv2.rectangle(frame, (5, 5), (50, 50), (0, 255, 0))
print(cv2.countNonZero(mask))
