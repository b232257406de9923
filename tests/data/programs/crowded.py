"""Six frames with 600 small calls each, after a loop that is longer in calls and shorter in time."""

import time

import cv2
import numpy

dots = numpy.zeros((300, 400), numpy.uint8)
dots[5::20, 5::20] = 255
for _ in range(5000):
    cv2.getGaussianKernel(3, 0)
for number in range(6):
    contours, _ = cv2.findContours(dots, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    for contour in contours:
        cv2.contourArea(contour)
        cv2.boundingRect(contour)
    cv2.threshold(dots, 100, 10 + number, cv2.THRESH_BINARY)
    time.sleep(0.1)
