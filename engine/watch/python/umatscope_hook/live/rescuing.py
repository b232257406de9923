"""Saves a program whose later call fails because a value has given an earlier result another size or depth."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy

from .. import layer
from ..arrays import Arrays, Shape

if TYPE_CHECKING:
    from .sites import Arguments, Site

_KINDS = {"u": "uint", "s": "int", "f": "float"}


class Rescuer:
    def __init__(self, arrays: Arrays) -> None:
        self._arrays = arrays
        #: By site, the shapes of the arguments and of the result that the program's own values have given.
        self._own: dict[Site, tuple[list[Shape | None], Shape | None]] = {}
        #: The latest site whose result has had another shape.
        self._culprit: Site | None = None

    def _shape_of_result(self, result: Any) -> Shape | None:
        return next(map(self._arrays.shape_of, self._arrays.pictures_in([result])), None)

    def note(self, site: Site, own: Arguments, result: Any, is_changed: bool) -> None:
        if site not in self._own and not is_changed and self._culprit is None:
            shapes = list(map(self._arrays.shape_of, (*own[0], *own[1].values())))
            self._own[site] = shapes, self._shape_of_result(result)
        elif is_changed and site in self._own and self._shape_of_result(result) != self._own[site][1]:
            self._culprit = site

    def _fitted(self, value: Any, shape: Shape | None) -> Any:
        present = self._arrays.shape_of(value)
        if not shape or not present or present == shape or not self._arrays.pictures_in([value]):
            return value
        rows = numpy.arange(shape.height) * present.height // shape.height
        columns = numpy.arange(shape.width) * present.width // shape.width
        pixels = self._arrays.on_host(value)[rows][:, columns]
        pixels = numpy.ascontiguousarray(pixels, _KINDS[shape.depth[0]] + shape.depth[1:])
        return pixels if isinstance(value, numpy.ndarray) else self._arrays.on_device(pixels)

    def retry(self, site: Site, own: Arguments) -> list[Any]:
        """Makes a failed call with images of the old shapes, and takes the value back. The list holds the result, or
        is empty if that was not the cause."""
        values, fitted = [*own[0], *own[1].values()], []
        with layer.unseen():
            if self._culprit and site in self._own:
                fitted = list(map(self._fitted, values, self._own[site][0]))
        if not self._culprit or len(fitted) != len(values) or all(new is old for new, old in zip(fitted, values)):
            return []
        try:
            result = site.function(*fitted[: len(own[0])], **dict(zip(own[1], fitted[slice(len(own[0]), None)])))
        except Exception:
            return []
        self._culprit.withdraw(f"{site.name} on line {site.line} rejected the size or the depth of the result.")
        return [result]
