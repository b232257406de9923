"""Makes the calls of one function from one line with the values that the user has set."""

from __future__ import annotations

import ctypes
import json
import os
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy

from .. import layer
from ..arrays import Arrays
from ..kept import DRAWING, REPEATABLE
from ..values import parameters_of, signatures_of
from .catalogue import DEFAULTS, entry_of
from .controls import add_current, control_of
from .numbers import Refused, argument_like, numbers_of

if TYPE_CHECKING:
    Arguments = tuple[tuple[Any, ...], dict[str, Any]]


class Setting(NamedTuple):
    """See engine/watch/live/Orders.h."""

    number: int
    file: str
    line: int
    function: str
    argument: str
    value: str


def read_settings() -> list[Setting]:
    fields = ctypes.create_string_buffer(4096)
    while (length := layer.settings(fields, len(fields))) > len(fields):
        fields = ctypes.create_string_buffer(length)
    texts = iter(map(os.fsdecode, fields.raw[:length].split(b"\0")))
    return [Setting(int(number), file, int(line), *rest) for number, file, line, *rest in zip(*[texts] * 6)]


def _names_file(name: str, path: str) -> bool:
    """By the end of its path, or by any way that leads to it."""
    return (os.sep + path).endswith(os.sep + os.path.normpath(name)) or os.path.realpath(name) == os.path.realpath(path)


def _rejection(error: Exception) -> str:
    """OpenCV's own words, without its version and the place in its source."""
    cause = re.sub(r"^.*? error: \(.*?\) |in function '[^']*'|^> ", "", str(error), flags=re.MULTILINE)
    return "OpenCV rejected the value: " + " ".join(cause.split())[:240]


class Change(NamedTuple):
    setting: Setting
    #: The argument's position, or else its keyword.
    key: int | str
    value: Any


def changed(own: Arguments, changes: list[Change]) -> Arguments:
    values = {change.key: change.value for change in changes}
    args = tuple(values.pop(index, value) for index, value in enumerate(own[0]))
    return args, {**own[1], **{str(keyword): value for keyword, value in values.items()}}


class Site:
    def __init__(self, cv2: Any, arrays: Arrays, name: str, function: Callable[..., Any], file: str, line: int) -> None:
        self.name, self.function, self.file, self.line = name, function, file, line
        #: A method's first argument is its object, which its documentation does not list.
        self.first = int(hasattr(function, "__objclass__"))
        self.settings: list[Setting] = []
        self.move = -1
        self._cv2, self._arrays = cv2, arrays
        self._signatures = signatures_of(function)
        #: By argument, why the latest call did not get its value, and the arguments that OpenCV has rejected.
        self._problems: dict[str, str] = {}
        self._rejected: set[str] = set()
        #: What the program has had to cope with: the channels of its results, with 0 for None.
        self._results: set[int] = set()
        #: The latest description of the controls, and all that it follows from.
        self._described: tuple[object, bytes] = None, b""
        self._is_pure = name in REPEATABLE and name not in DRAWING

    def follow(self, settings: list[Setting], move: int) -> None:
        self.settings = [
            each
            for each in settings
            if each.line == self.line and each.function in ("", self.name) and _names_file(each.file, self.file)
        ]
        self.move, self._problems, self._rejected = move, {}, set()

    def _keys(self, own: Arguments) -> dict[str, int | str]:
        """For each of the function's parameters."""
        args, kwargs = own
        layout, _ = self._arrays.split((*args, *kwargs.values())[slice(self.first, None)])
        names = parameters_of(self._signatures, layout, [*kwargs]) or [*kwargs]
        is_named = len(names) + self.first >= len(args) + len(kwargs)
        return {name: index if is_named and index < len(args) else name for index, name in enumerate(names, self.first)}

    def _own_value(self, own: Arguments, argument: str, key: int | str) -> Any:
        return own[0][key] if isinstance(key, int) else own[1].get(key, entry_of(DEFAULTS, self.name, argument))

    def _refuse(self, setting: Setting, why: str) -> None:
        self._problems[setting.argument] = why
        layer.note_match(setting.number, b".problem", why.encode(errors="replace"))

    def withdraw(self, why: str) -> None:
        """Gives up the value that was moved last, until the next move."""
        for setting in [each for each in self.settings if each.argument not in self._rejected][-1:]:
            self._refuse(setting, why)
            self._rejected.add(setting.argument)

    def changes(self, own: Arguments) -> list[Change]:
        keys = self._keys(own)
        changes = []
        for setting in self.settings:
            if setting.argument not in keys:
                names = f"{self.name} on that line takes {', '.join(keys) or 'no argument by name'}."
                layer.note_match(setting.number, b".names" if keys else b".nameless", names.encode())
            elif setting.argument not in self._rejected:
                layer.note_match(setting.number, b"", b"")
                key = keys[setting.argument]
                try:
                    value = self._own_value(own, setting.argument, key)
                    changes.append(
                        Change(setting, key, argument_like(setting.argument, value, setting.value, self._cv2))
                    )
                except Refused as refusal:
                    self._refuse(setting, str(refusal))
        return changes

    def _channels_of(self, result: Any) -> int:
        """They count only for a picture."""
        shape = self._arrays.shape_of(result) if self._arrays.pictures_in([result]) else None
        return 0 if result is None else shape.channels if shape else -1

    def _surprise_in(self, result: Any) -> str:
        """The program's next lines would most likely fail on a kind of result that its own values have never given."""
        channels = self._channels_of(result) if self._results else -1
        if channels == -1 or channels in self._results or (channels > 0 and max(self._results) <= 0):
            return ""
        if channels == 0:
            return "The call finds nothing with this value. It would give None, which the program may not expect."
        return f"The program expects a result with {max(self._results)} and not {channels} channels."

    def call(self, own: Arguments, changes: list[Change], guards: bool) -> Any:
        """If the call fails, it is tried without one change after the other, and at last as the program has it."""
        why, is_rejected = "", False
        attempts = [changes, *([each for each in changes if each is not left] for left in reversed(changes))]
        for attempt in filter(None, attempts):
            args, kwargs = changed(own, attempt)
            try:
                result = self.function(*args, **kwargs)
            except Exception as error:
                why, is_rejected = why or _rejection(error), True
                continue
            if not (surprise := self._surprise_in(result)):
                break
            why = why or surprise
        else:
            attempt, result = [], self.function(*own[0], **own[1])
            if guards and self._is_pure:
                self._results.add(self._channels_of(result))
        for change in changes:
            if any(change is each for each in attempt):
                self._problems.pop(change.setting.argument, None)
            else:
                self._refuse(change.setting, why)
                self._rejected |= {change.setting.argument} if is_rejected else set()
        return result

    def controls(self, own: Arguments, changes: list[Change], colours_of: Callable[[Any], str]) -> bytes:
        values = *own[0], *own[1].values()
        small = [each.tobytes() for each in values if isinstance(each, numpy.ndarray) and each.size <= 4]
        colours = [*map(colours_of, values)]
        state = self._arrays.split(values), small, colours, [*own[1]], self.move, dict(self._problems)
        if state != self._described[0]:
            self._described = state, self._describe(own, changes, colours_of)
        return self._described[1]

    def _describe(self, own: Arguments, changes: list[Change], colours_of: Callable[[Any], str]) -> bytes:
        given = {each.setting.argument: each.value for each in changes if each.setting.argument not in self._problems}
        image = next(iter(self._arrays.pictures_in((*own[0], *own[1].values()))), None)
        shape = self._arrays.shape_of(image)
        controls = []
        for argument, key in self._keys(own).items():
            if numbers := numbers_of(argument, self._own_value(own, argument, key)):
                control = control_of(
                    self._cv2, self.name, argument, numbers, shape.depth if shape else "u8", colours_of(image)
                )
                now = numbers_of(argument, given[argument]) if argument in given else None
                add_current(control, self._cv2, now or numbers)
                position = key - self.first if isinstance(key, int) else -1
                controls.append({**control, "position": position, "problem": self._problems.get(argument, "")})
        return json.dumps(controls).encode()
