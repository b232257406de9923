"""Finds the line of the user's own code that a call comes from."""

from __future__ import annotations

import os
from types import FrameType

_STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep

# By a code object's file name: its whole path, and whether it is the user's. The layer points into these bytes.
_files: dict[str, tuple[bytes, bool]] = {}


def _describe(name: str) -> tuple[bytes, bool]:
    path = name if name.startswith("<") else os.path.abspath(name)
    is_installed = not {"site-packages", "dist-packages", "umatscope_hook"}.isdisjoint(path.split(os.sep))
    is_own = not (is_installed or path.startswith((_STANDARD_LIBRARY, "<frozen", "<pyopencl")))
    return _files.setdefault(name, (os.fsencode(path), is_own))


def place_of(caller: FrameType | None) -> tuple[bytes, int]:
    """The innermost frame outside the libraries. For a program that is itself installed, the caller."""
    innermost = None
    while caller is not None:
        name = caller.f_code.co_filename
        path, is_own = _files.get(name) or _describe(name)
        if is_own:
            return path, caller.f_lineno or 0
        innermost = innermost or (path, caller.f_lineno or 0)
        caller = caller.f_back
    return innermost or (b"", 0)
