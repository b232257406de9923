"""Four frames with known pixels, after a shorter loop that prepares them."""

import cv2
import numpy

for _ in range(3):
    cv2.getGaussianKernel(3, 0)
for number in range(1, 5):
    frame = numpy.zeros((48, 64, 3), numpy.uint8)
    frame[:, :, 0] = numpy.arange(64) * number
    blue = cv2.extractChannel(cv2.UMat(frame), 0)
    _, mask = cv2.threshold(blue, 60, 255, cv2.THRESH_BINARY)
    for _ in range(number):
        total = cv2.countNonZero(mask)
    print(total)
