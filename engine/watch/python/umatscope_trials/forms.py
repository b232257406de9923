"""Makes one call in one of its forms."""

from __future__ import annotations

import importlib.util
import sys
from types import ModuleType
from typing import Any

import cv2  # type: ignore[import]

from .values import Arguments, Key, call_with

_BORDER_POSITION = 5


def load_library(package_folder: str | None) -> tuple[ModuleType | None, bool]:
    """The module umatscope.cv2, and whether this Python has it without the copy in that folder."""
    is_installed = importlib.util.find_spec("umatscope") is not None
    if package_folder and not is_installed:
        sys.path.append(package_folder)
    try:
        return importlib.import_module("umatscope.cv2"), is_installed
    except (ImportError, OSError):
        return None, False


def border_key(arguments: Arguments) -> Key:
    """Of a call of GaussianBlur."""
    return _BORDER_POSITION if _BORDER_POSITION in arguments else "borderType"


def can_be_isolated(name: str, arguments: Arguments) -> bool:
    border = arguments.get(border_key(arguments), cv2.BORDER_DEFAULT)
    return name == "GaussianBlur" and border != cv2.BORDER_CONSTANT and not border & cv2.BORDER_ISOLATED


def make_call(name: str, arguments: Arguments, is_ours: bool, is_isolated: bool = False) -> Any:
    if is_isolated:
        key = border_key(arguments)
        arguments = {**arguments, key: arguments.get(key, cv2.BORDER_DEFAULT) | cv2.BORDER_ISOLATED}
    return call_with(getattr(sys.modules["umatscope.cv2"] if is_ours else cv2, name), arguments)
