"""Tells the layer from which line of the program PyOpenCL calls OpenCL."""

from __future__ import annotations

import contextlib
import functools
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from . import layer
from .places import place_of


def _with_line(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        layer.set_line(*place_of(sys._getframe().f_back))
        try:
            return function(*args, **kwargs)
        except BaseException as error:
            # The program's traceback stays as it is without us.
            error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
            raise
        finally:
            layer.set_line(None, 0)

    return call


def wrap_pyopencl(native: ModuleType) -> None:
    """For the native module, before the package takes its functions."""
    for name, value in list(vars(native).items()):
        if name.lstrip("_").startswith("enqueue_") or name == "_link_program":
            setattr(native, name, _with_line(value))
    for kind, method in (("_Program", "_build"), ("_Program", "compile"), ("Buffer", "__init__")):
        with contextlib.suppress(AttributeError, TypeError):
            owner = getattr(native, kind)
            setattr(owner, method, _with_line(getattr(owner, method)))
