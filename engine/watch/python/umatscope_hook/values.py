"""Names the numbers among a call's arguments as OpenCV's documentation does."""

from __future__ import annotations

import json
import math
import re
from typing import Any

import numpy

NUMBERS = (int, float, numpy.integer, numpy.floating)
#: Such as a point, a size, a rectangle or a colour.
LONGEST_TUPLE = 6

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def signatures_of(function: Any) -> list[list[str]]:
    """The parameters of each overload, from lines such as "blur(src, ksize[, dst]) -> dst"."""
    found = re.findall(r"^\w+\(([\w\[\], ]*)\) ->", function.__doc__ or "", re.MULTILINE)
    return [re.findall(r"\w+", parameters) for parameters in found]


def _number(value: Any) -> int | float | None:
    if type(value) in (int, bool):
        return value  # type: ignore[no-any-return]
    if isinstance(value, (int, numpy.integer)):
        return int(value)
    return float(value) if isinstance(value, NUMBERS) and math.isfinite(value) else None


def values_text(signatures: list[list[str]], args: tuple[Any, ...], kwargs: dict[str, Any]) -> bytes:
    """A JSON object of the numbers and the short tuples of numbers. It never holds a string of the program."""
    names: list[str] = []
    for names in signatures:
        if len(args) <= len(names) and all(name in names for name in kwargs):
            break
    values: dict[str, Any] = {}
    for name, value in (*zip(names, args), *kwargs.items()):
        if type(value) in (tuple, list):
            numbers = list(map(_number, value)) if len(value) <= LONGEST_TUPLE else []
            if numbers and None not in numbers and name in names:
                values[name] = numbers
        elif isinstance(value, NUMBERS) and name in names and _number(value) is not None:
            values[name] = _number(value)
    return _encode(values).encode() if values else b"{}"
