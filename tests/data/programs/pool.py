"""Calls cv2 before its first UMat, and then forks workers that use one."""

import multiprocessing

import cv2
import numpy


def count_above(level):
    return cv2.countNonZero(cv2.threshold(cv2.UMat(ramp), level, 255, cv2.THRESH_BINARY)[1])


ramp = cv2.repeat(numpy.arange(256, dtype=numpy.uint8).reshape(1, 256), 16, 1)
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map_async(count_above, [55, 155]).get(120))
