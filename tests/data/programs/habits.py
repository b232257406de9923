"""What a program may do with cv2, and must go on doing under the watch. It ends with an error."""

import copy
import pickle
import sys
import threading

import numpy
from cv2 import THRESH_BINARY, THRESH_OTSU, THRESH_TRIANGLE, UMat, threshold


class Holder:
    function = threshold


def work():
    threshold(UMat(image), 3, 255, THRESH_BINARY)  # in a thread


image = numpy.arange(4096, dtype=numpy.uint8).reshape(64, 64)
thread = threading.Thread(target=work)
thread.start()
thread.join()
print(Holder().function(image, 9, maxval=1, type=THRESH_BINARY)[1].sum())  # on a Mat
print(pickle.loads(pickle.dumps(threshold)) is threshold, copy.deepcopy(threshold) is threshold, threshold)
print(threshold.__name__, threshold.__doc__[:30], isinstance(UMat(image), UMat), type(UMat(image)))
print(getattr(sys.modules["sitecustomize"], "MARK", None), [folder for folder in sys.path if "-watch-" in folder])
threshold(image, 1, 1, THRESH_OTSU | THRESH_TRIANGLE)
