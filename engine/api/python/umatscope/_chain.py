"""A chain and its results."""

from __future__ import annotations

import itertools
import math
import os
import sys
from ctypes import POINTER, c_char_p, c_double, c_size_t, c_void_p
from typing import TYPE_CHECKING, Any, Callable, Generic, Literal, NoReturn, TypeVar, Union, overload

import numpy
from numpy.typing import NDArray

from . import _images, _library
from ._library import Error, check

if TYPE_CHECKING:
    import cv2  # type: ignore[import]

Picture = TypeVar("Picture")
FileName = Union[str, bytes, "os.PathLike[str]"]
Colours = Literal["bgr", "rgb"]


def _encoded(text: FileName | None) -> bytes | None:
    if text is None:
        return None
    if not isinstance(text, (str, bytes, os.PathLike)) or b"\0" in os.fsencode(text):
        raise Error(f"{text!r} is neither a text nor a file's name")
    return os.fsencode(text)


def _text_of(device: str | int | None) -> str | None:
    return None if device is None else str(device)


class Result(Generic[Picture]):
    """One run of a chain. Each part is worked out when it is first asked for, from the image as it was at the run."""

    def __init__(self, handle: c_void_p, is_of_umat: bool) -> None:
        self._handle = handle
        self._is_of_umat = is_of_umat
        self._pictures: dict[int, Picture] = {}
        self._objects: dict[str, NDArray[Any]] = {}

    # The module's names can be gone when the interpreter ends.
    def __del__(self, free: Callable[[c_void_p], None] = _library.free_result) -> None:
        free(self._handle)

    def __reduce__(self) -> NoReturn:
        raise Error("a result cannot be copied or pickled. Pass on its parts, such as count or objects")

    def _number(self, which: int) -> float | None:
        value = c_double()
        check(_library.number(self._handle, which, value))
        return None if math.isnan(value.value) else value.value

    def _picture(self, which: int) -> Picture:
        if which not in self._pictures:
            shape = _library.Image()
            check(_library.shape(self._handle, which, shape))
            image = _images.blank(shape, shape.depth, self._is_of_umat)
            check(_library.fetch(self._handle, which, image))
            made: Any = image.owner
            self._pictures[which] = sys.modules["cv2"].UMat(made) if self._is_of_umat and image.pixels else made
        return self._pictures[which]

    @property
    def image(self) -> Picture:
        """What the chain's last step gave."""
        return self._picture(_library.RESULT_IMAGE)

    @property
    def labels(self) -> Picture:
        """Each object's id in its pixels, as int32. Like `count` and `objects`, it needs a binary result."""
        return self._picture(_library.LABELS)

    @property
    def count(self) -> int:
        return int(self._number(_library.COUNT) or 0)

    @property
    def thresh(self) -> float | None:
        """The value that was given or chosen. It is None for a selection without one, such as a local method."""
        return self._number(_library.THRESH)

    @property
    def share(self) -> float | None:
        """The selected part of the pixels that hold data, from 0 to 1. It is None where the result cannot tell."""
        return self._number(_library.SHARE)

    @property
    def pages(self) -> int:
        """The pages or frames of the file that `run_file` has read, and otherwise 1."""
        return int(self._number(_library.PAGES) or 1)

    @property
    def notices(self) -> list[str]:
        texts = POINTER(c_char_p)()
        check(_library.notices(self._handle, texts))
        return [_library.text_of(text) for text in itertools.takewhile(bool, map(texts.__getitem__, itertools.count()))]

    @property
    def objects(self) -> dict[str, NDArray[Any]]:
        """Each column of the table of objects, by its name in the CSV file."""
        if not self._objects:
            listed, rows = POINTER(_library.Column)(), c_size_t()
            check(_library.objects(self._handle, listed, rows))
            columns: list[_library.Column] = []
            while (column := listed[len(columns)]).name:
                columns.append(column)
            cells = _images.array_at(columns[0].values, (len(columns), rows.value), numpy.float64)
            self._objects = {
                _library.text_of(column.name): values.astype(numpy.int64) if column.holds_whole_numbers else values
                for column, values in zip(columns, cells)
            }
        return self._objects


class Chain:
    """The steps of a recipe. `device` is as --device takes it, and `colours` is the order of an image's channels."""

    _handle = c_void_p()

    def __init__(self, recipe: FileName, *, device: str | int | None = None, colours: Colours = "bgr") -> None:
        self._open(_encoded(recipe) or b"", None, None, _text_of(device), colours)

    @classmethod
    def from_options(cls, options: str, *, device: str | int | None = None, colours: Colours = "bgr") -> Chain:
        """From options of "umatscope run", such as "--before blur:1 --thresh otsu"."""
        return cls.__new__(cls)._open(None, None, options, _text_of(device), colours)

    @classmethod
    def from_json(cls, recipe: str, *, device: str | int | None = None, colours: Colours = "bgr") -> Chain:
        """From the text of a recipe."""
        return cls.__new__(cls)._open(None, recipe, None, _text_of(device), colours)

    def _open(self, *order: FileName | None) -> Chain:
        self._handle = c_void_p()
        check(_library.open_chain(_library.ChainOrder(*map(_encoded, order)), self._handle))
        return self

    def __del__(self, close: Callable[[c_void_p], None] = _library.close_chain) -> None:
        close(self._handle)

    # A copy, or another process, makes the chain anew from what it is now, whatever has become of its recipe's file.
    def __getstate__(self) -> tuple[FileName | None, ...]:
        order = _library.ChainOrder()
        check(_library.order_of(self._handle, order))
        return None, order.recipe_text, order.options, order.device, order.colours

    def __setstate__(self, order: tuple[FileName | None, ...]) -> None:
        self._open(*order)

    @overload
    def __call__(self, image: NDArray[Any]) -> Result[NDArray[Any]]:
        ...

    @overload
    def __call__(self, image: cv2.UMat) -> Result[cv2.UMat]:
        ...

    def __call__(self, image: Any) -> Result[Any]:
        """For a step such as motion, the image of the call before is the frame before."""
        is_umat = not isinstance(image, numpy.ndarray)
        if is_umat and not _images.is_umat(image):
            raise Error(f"an image is a NumPy array or a cv2.UMat, and this is {type(image).__name__}")
        described = _images.of_umat(image) if is_umat else None
        if described is None:
            array = image.get() if is_umat else image
            described = _library.Image() if array is None else _images.of_array(array)
        handle = c_void_p()
        check(_library.run(self._handle, described, handle))
        return Result(handle, is_umat)

    def run_file(self, file: FileName, page: int = 1) -> Result[NDArray[Any]]:
        """Reads a page as "umatscope run" does, with the file's channels, no-data and pixel size."""
        if not isinstance(page, (int, numpy.integer)) or not 1 <= page < 1 << 31:
            raise Error(f"a page is a whole number from 1, and not {page!r}")
        handle = c_void_p()
        check(_library.run_file(self._handle, _encoded(file), int(page), handle))
        return Result(handle, False)
