"""The functions that the watch's OpenCL layer offers. ScriptCalls.cpp and ScriptNotes.cpp there describe them."""

from __future__ import annotations

import contextlib
import ctypes
import os
from collections.abc import Iterator
from ctypes import c_char_p, c_int, c_int64, c_uint64, c_void_p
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
orders = _function("umatscopeOrders", c_uint64)
settings = _function("umatscopeSettings", c_uint64, c_char_p, c_uint64)
note_match = _function("umatscopeNoteMatch", None, c_int, c_char_p, c_char_p)
begin_note = _function("umatscopeBeginNote", c_void_p, c_uint64)
begin_repeat = _function("umatscopeBeginRepeat", c_void_p, c_uint64, c_int, c_int)
wishes = _function("umatscopeWishes", c_int, c_void_p)
note_image = _function("umatscopeNoteImage", c_int, c_void_p, c_char_p, c_char_p, c_char_p, c_void_p, c_int64)
send_note = _function("umatscopeSendNote", None, c_void_p, c_char_p, c_char_p, c_uint64)
end_notes = _function("umatscopeEndNotes", None)


@contextlib.contextmanager
def unseen() -> Iterator[None]:
    """Our own work, which the record and the thread's clock leave out. No failure in it reaches the program."""
    pause(1)
    try:
        with contextlib.suppress(Exception):
            yield
    finally:
        pause(0)
