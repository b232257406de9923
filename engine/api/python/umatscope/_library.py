"""The C interface, as umatscope.h declares it. Each call releases the interpreter's lock."""

from __future__ import annotations

import contextlib
import ctypes
import os
from ctypes import POINTER, c_char_p, c_double, c_int, c_int32, c_size_t, c_void_p
from typing import Any

DONE, FAILED, DECLINED = range(3)
COUNT, THRESH, SHARE, PAGES = range(4)
RESULT_IMAGE, LABELS = range(2)


class Error(Exception):
    """Any failure of the library. Its message names the cause."""

    __module__ = "umatscope"


class Image(ctypes.Structure):
    _fields_ = [
        *((name, c_int32) for name in ("width", "height", "channels", "depth")),
        ("step", c_size_t),
        ("pixels", c_void_p),
        ("buffer", c_void_p),
        ("offset", c_size_t),
        ("queue", c_void_p),
        ("is_region", c_int32),
    ]
    # What holds the pixels, which must stay while this does.
    owner: object


class ChainOrder(ctypes.Structure):
    _fields_ = [(name, c_char_p) for name in ("recipe_file", "recipe_text", "options", "device", "colours")]


class Column(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("values", c_void_p), ("holds_whole_numbers", c_int32)]


# The system's OpenCL loader goes before the wheel's, so that all modules of a process have the same drivers and layers.
# OpenCV tries these two names in this order, and they can lead to different loaders.
for _loader in ("libOpenCL.so", "libOpenCL.so.1"):
    with contextlib.suppress(OSError):
        ctypes.CDLL(_loader)
        break
# Where the file is a link, the library looks for its own libraries beside its real place.
_shared = ctypes.CDLL(os.path.realpath(os.path.join(os.path.dirname(__file__), "libumatscope.so")))


def _function(name: str, *arguments: Any, result: Any = c_int) -> Any:
    function = getattr(_shared, "umatscope" + name)
    function.restype = result
    function.argtypes = arguments
    return function


_Image = POINTER(Image)
_Handle = POINTER(c_void_p)

version = _function("Version", result=c_char_p)
_error = _function("Error", result=c_char_p)
open_chain = _function("OpenChain", POINTER(ChainOrder), _Handle)
order_of = _function("OrderOf", c_void_p, POINTER(ChainOrder))
close_chain = _function("CloseChain", c_void_p, result=None)
run = _function("Run", c_void_p, _Image, _Handle)
run_file = _function("RunFile", c_void_p, c_char_p, c_int, _Handle)
free_result = _function("FreeResult", c_void_p, result=None)
number = _function("Number", c_void_p, c_int, POINTER(c_double))
shape = _function("Shape", c_void_p, c_int, _Image)
fetch = _function("Fetch", c_void_p, c_int, _Image)
objects = _function("Objects", c_void_p, POINTER(POINTER(Column)), POINTER(c_size_t))
notices = _function("Notices", c_void_p, POINTER(POINTER(c_char_p)))

least_samples = _function("LeastSamples", result=c_size_t)
threshold = _function("Threshold", _Image, _Image, c_double, c_int, POINTER(c_double))
adaptive_threshold = _function("AdaptiveThreshold", _Image, _Image, c_double, c_int, c_int, c_int, c_double)
gaussian_blur = _function("GaussianBlur", _Image, _Image, c_int, c_int, c_double, c_double, c_int)
median_blur = _function("MedianBlur", _Image, _Image, c_int)
morphology = _function("Morphology", _Image, _Image, c_int, _Image, c_int, c_int, c_int, c_int)
connected_components = _function("ConnectedComponents", _Image, _Image, c_int, POINTER(c_int), _Handle, _Handle)
distance_transform = _function("DistanceTransform", _Image, _Image, c_int, c_int)


def text_of(encoded: bytes) -> str:
    return encoded.decode(errors="replace")


def check(status: int) -> None:
    if status == FAILED:
        raise Error(text_of(_error()))
