"""The functions that the watch's OpenCL layer offers. engine/watch/layer/ScriptCalls.cpp describes them."""

from __future__ import annotations

import ctypes
import os
from ctypes import c_char_p, c_int, c_uint64, c_void_p
from typing import Any

# They return at once, so they keep the interpreter's lock, which is faster.
_library = ctypes.PyDLL(os.environ["UMATSCOPE_WATCH_LAYER"])


def _function(name: str, result: Any, *arguments: Any) -> Any:
    function = getattr(_library, name)
    function.restype = result
    function.argtypes = arguments
    return function


enter = _function("umatscopeEnter", c_int, c_char_p, c_char_p)
leave = _function("umatscopeLeave", None)
pause = _function("umatscopePause", None, c_int)
note_unused = _function("umatscopeNoteUnused", None, c_char_p)
set_line = _function("umatscopeSetLine", None, c_char_p, c_int)
kept_file = _function("umatscopeKeptFile", c_char_p)
keep_picture = _function("umatscopeKeepPicture", None, c_int, c_int, c_int, c_int, c_char_p, c_void_p, c_uint64)
