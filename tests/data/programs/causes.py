"""Calls that run on the CPU, each with words of its cause in a comment. Those without a comment get no finding."""

import threading

import cv2
import numpy

noise = numpy.random.default_rng(1).integers(0, 255, (64, 96), numpy.uint8)
image = cv2.UMat(noise)
cv2.threshold(image, 0, 255, cv2.THRESH_TRIANGLE)  # THRESH_TRIANGLE has no kernel
cv2.medianBlur(image, ksize=9)  # none for 9
cv2.GaussianBlur(image, (0, 0), 2)  # only where ksize is given
cv2.dilate(image, numpy.ones((31, 21), numpy.uint8))  # this one is 21 x 31
cv2.erode(image, None, iterations=20)  # joins the 20 iterations
cv2.resize(image, (50, 50), interpolation=cv2.INTER_LANCZOS4)  # no kernel for INTER_LANCZOS4
cv2.distanceTransform(image, cv2.DIST_L2, 3)  # OpenCV has no kernel for it
cv2.cvtColor(image, cv2.COLOR_BayerBG2BGR)  # The cause is unknown
model = cv2.createBackgroundSubtractorMOG2()
model.apply(noise)
model.apply(image)  # an array on line 19

unchanged = cv2.bitwise_not(image).get()
cv2.bitwise_not(cv2.UMat(unchanged)).get()


def without_opencl():
    cv2.ocl.setUseOpenCL(False)
    cv2.bitwise_not(cv2.UMat(noise))  # off in its thread. setUseOpenCL on line 27


thread = threading.Thread(target=without_opencl)
thread.start()
thread.join()
