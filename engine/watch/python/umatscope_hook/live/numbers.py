"""Reads the numbers of an argument, and makes an argument of the same kind from a setting's text."""

from __future__ import annotations

import math
import re
from typing import Any

import numpy

_NUMBERS = (int, float, numpy.integer, numpy.floating)
_LONGEST_TUPLE = 6
_LONGEST_SIDE = 1000


class Refused(Exception):
    """Its text is a sentence for the user."""


def _is_block(argument: str, value: Any) -> bool:
    """A structuring element of ones, whose numbers are its size."""
    is_small = isinstance(value, numpy.ndarray) and value.ndim == 2 and 0 < max(value.shape) <= _LONGEST_SIDE
    return argument == "kernel" and is_small and bool((value == 1).all())


def numbers_of(argument: str, value: Any) -> list[Any] | None:
    """It is None for an image, a text or any other object."""
    if _is_block(argument, value):
        return list(value.shape)
    if isinstance(value, numpy.ndarray):
        value = value.tolist() if value.ndim <= 1 and value.size <= 4 else None
    items = value if type(value) in (tuple, list) else [value]
    if 0 < len(items) <= _LONGEST_TUPLE and all(isinstance(each, _NUMBERS) and math.isfinite(each) for each in items):
        return [each.item() if isinstance(each, numpy.generic) else each for each in items]
    return None


def number_in(text: str, cv2: Any) -> Any:
    """For a number, True or False, or constants of cv2 with + or | between them."""
    text = text.strip()
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    try:
        if math.isfinite(float(text)):
            return int(float(text)) if float(text).is_integer() else float(text)
    except ValueError:
        pass
    constants = [getattr(cv2, name.strip().rpartition(".")[2], None) for name in re.split(r"[+|]", text)]
    if not all(type(constant) is int for constant in constants):
        raise Refused(f'"{text}" is neither a number nor a constant of cv2.')
    number = 0
    for constant in constants:
        number |= constant or 0
    return number


def argument_like(argument: str, own: Any, text: str, cv2: Any) -> Any:
    """`own` is None for an argument that the program leaves out. One number fills a whole tuple."""
    numbers = [number_in(part, cv2) for part in text.strip("()[] ").split(",")]
    if own is None:
        return numbers[0] if len(numbers) == 1 else tuple(numbers)
    old = numbers_of(argument, own)
    if old is None:
        raise Refused(f"The program's {argument} is no number and no tuple of numbers.")
    if len(numbers) not in (1, len(old)):
        raise Refused(f"The program's {argument} has {len(old)} {'number' if len(old) == 1 else 'numbers'}.")
    numbers *= len(old) // len(numbers)
    if _is_block(argument, own):
        if not all(type(side) is int and 0 < side <= _LONGEST_SIDE for side in numbers):
            raise Refused(f"The sides of a kernel are whole numbers from 1 to {_LONGEST_SIDE}.")
        return numpy.ones(numbers, own.dtype)
    if isinstance(own, numpy.ndarray):
        array = numpy.array(numbers).astype(own.dtype)
        if own.dtype.kind != "f" and array.tolist() != numbers:
            raise Refused(f"The program's array of {own.dtype} cannot hold that value.")
        return array.reshape(own.shape)
    typed = [float(new) if type(was) is float else new for was, new in zip(old, numbers)]
    return type(own)(typed) if type(own) in (tuple, list) else typed[0]
