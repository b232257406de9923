"""Puts reporting functions in the place of all of cv2's functions and methods."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import sys
from collections.abc import Iterator
from types import BuiltinFunctionType, MethodDescriptorType, ModuleType
from typing import Any

from .calls import Calls

_IMMUTABLE_TYPE = 1 << 8
_WORDS_BEFORE_TYPE_FLAGS = 21


class Function(functools.partial):  # type: ignore[type-arg]
    """Like the built-in function that it wraps, it is pickled by its name, and no class makes a method of it."""

    __wrapped__: Any

    def __get__(self, instance: object, owner: object = None) -> Function:
        return self

    def __reduce__(self) -> Any:
        return self.__wrapped__.__name__

    def __repr__(self) -> str:
        return repr(self.__wrapped__)


@contextlib.contextmanager
def _unlocked(kind: type) -> Iterator[None]:
    """Debian's cv2 has immutable classes, and the wheel's are open. A type's flags are touched only where they are."""
    flags = ctypes.c_ulong.from_address(id(kind) + _WORDS_BEFORE_TYPE_FLAGS * ctypes.sizeof(ctypes.c_void_p))
    lock = _IMMUTABLE_TYPE & kind.__flags__ if flags.value == kind.__flags__ else 0
    flags.value &= ~lock
    try:
        with contextlib.suppress(TypeError):
            yield
    finally:
        flags.value |= lock


def _wrap_class(kind: type, name: str, calls: Calls) -> None:
    methods = {key: value for key, value in vars(kind).items() if isinstance(value, MethodDescriptorType)}
    if name == "cv2.UMat":
        methods["__init__"] = vars(kind)["__init__"]
    with _unlocked(kind):
        for key, method in methods.items():
            label = name if key == "__init__" else f"{name}.{key}"
            setattr(kind, key, functools.update_wrapper(calls.reported(label, method), method))


def _wrap_module(module: ModuleType, name: str, calls: Calls, seen: set[int]) -> None:
    for key, value in list(vars(module).items()):
        if key.startswith("_") or id(value) in seen:
            continue
        if isinstance(value, BuiltinFunctionType) and (value.__module__ or "cv2").startswith("cv2"):
            function = functools.update_wrapper(Function(calls.reported(f"{name}.{key}", value)), value)
            function.__module__ = name
            setattr(module, key, function)
        elif isinstance(value, type) and str(value.__module__).startswith("cv2"):
            seen.add(id(value))
            _wrap_class(value, f"{name}.{key}", calls)
        elif isinstance(value, ModuleType) and value.__name__.startswith("cv2."):
            seen.add(id(value))
            _wrap_module(value, f"{name}.{key}", calls, seen)


@functools.lru_cache(maxsize=None)
def _calls() -> Calls:
    return Calls(sys.modules["cv2"])


def wrap(name: str) -> None:
    """For a module that has just been imported. A chain's calls are reported only in a program that has cv2."""
    module = sys.modules[name]
    if name == "cv2":
        _wrap_module(module, name, _calls(), {id(module)})
    if name == "umatscope.cv2":
        for key in module.umatscope_calls:
            function = getattr(module, key)
            reported = _calls().reported(f"cv2.{key}", function, is_ours=True)
            setattr(module, key, functools.update_wrapper(Function(reported), function))
    elif "cv2" in sys.modules and (chain := getattr(sys.modules.get("umatscope"), "Chain", None)):
        chain.__call__ = _calls().reported("umatscope.Chain", chain.__call__)
