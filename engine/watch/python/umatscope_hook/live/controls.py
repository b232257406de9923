"""Describes the control for one argument of a call, as engine/watch/live/Control.cpp reads it."""

from __future__ import annotations

from typing import Any

from .catalogue import CHOICES, IN_SAMPLES, SLIDERS, SQUARES, entry_of
from .colours import conversions
from .numbers import Refused, number_in

_SIZES = SQUARES | {"dsize", "axes", "size"}


def _choices(cv2: Any, function: str, argument: str, own: int) -> dict[str, int]:
    if isinstance(own, bool):
        return {"False": False, "True": True}
    if function == "cv2.cvtColor" and argument == "code":
        source = next((ends[0] for ends, code in conversions(cv2).items() if code == own), None)
        names = [f"COLOR_{one}2{other}" for one, other in conversions(cv2) if one == source] or [str(own)]
    else:
        names = (entry_of(CHOICES, function, argument) or "").split()
    choices = {}
    for name in names:
        try:
            choices[name] = number_in(name, cv2)
        except Refused:
            continue
    return choices if not choices or own in choices.values() else {**choices, str(own): own}


def _parts(argument: str, own: list[Any], colours: str) -> list[str]:
    if len(own) == 1 or (len(own) == 2 and argument in SQUARES and own[0] == own[1]):
        return [""]
    if len(own) == 2 and argument not in IN_SAMPLES:
        return (
            ["rows", "columns"] if argument == "kernel" else ["width", "height"] if argument in _SIZES else ["x", "y"]
        )
    if argument in IN_SAMPLES and len(own) in (3, 4):
        return [*(["Y", "Cr", "Cb"] if colours == "YCrCb" else (colours or "BGR")[:3]), "A"][: len(own)]
    return [str(index) for index in range(len(own))]


def control_of(cv2: Any, function: str, argument: str, own: list[Any], depth: str, colours: str) -> dict[str, Any]:
    """`depth` and `colours` are those of the call's first image."""
    parts = _parts(argument, own, colours)
    is_whole = all(isinstance(number, int) for number in own)
    control: dict[str, Any] = {"name": argument, "own": list(map(float, own)), "parts": parts, "is_whole": is_whole}
    choices = _choices(cv2, function, argument, own[0]) if is_whole and len(own) == 1 else {}
    slider = entry_of(SLIDERS, function, argument)
    if choices:
        control.update(choices=[*choices], choice=next(name for name, value in choices.items() if value == own[0]))
    elif slider and (argument not in IN_SAMPLES or depth == "u8"):
        lowest, highest, step = slider
        # The slider reaches the program's own value, and keeps to its steps.
        lowest -= step * max(0, -((min(own) - lowest) // step))
        highest = highest if max(own) <= highest else lowest + step * (2 * (max(own) - lowest) // step)
        has_half_hues = colours in ("HSV", "HLS") and argument in IN_SAMPLES
        sliders = [[lowest, max(180, own[0]) if part == "H" and has_half_hues else highest] for part in parts]
        control.update(sliders=sliders, step=step, is_whole=isinstance(step, int))
    elif argument in IN_SAMPLES:
        control["is_whole"] = is_whole and not depth.startswith("f")
    return control


def add_current(control: dict[str, Any], cv2: Any, numbers: list[Any]) -> None:
    """Adds the value that the call has had, which a setting may have changed."""
    control["now"] = list(map(float, numbers))
    if len(set(numbers)) > 1 and len(control["parts"]) == 1:
        control.update(parts=["width", "height"], sliders=2 * control.get("sliders", []))
    if "choices" in control:
        control["choice_now"] = next((each for each in control["choices"] if number_in(each, cv2) == numbers[0]), "")
        if not control["choice_now"]:
            control["choice_now"] = str(numbers[0])
            control["choices"].append(str(numbers[0]))
