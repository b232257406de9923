"""Describes and copies the images among a call's arguments."""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy


# By OpenCV's codes.
_DEPTHS = ("u8", "s8", "u16", "s16", "s32", "f32", "f64", "f16", "bf16", "bool", "u64", "s64", "u32")
_UMAT_MAGIC = 0x42FF
_LEAST_PICTURE_SIDE = 8
_MOST_PICTURES, _MOST_ITEMS = 4, 16
_NUMBERS = (int, float, numpy.integer, numpy.floating)
#: Such as a point, a size, a rectangle or a colour.
_LONGEST_TUPLE = 6
_Header = ctypes.c_char * 16


class Shape(NamedTuple):
    width: int
    height: int
    depth: str
    channels: int


def _depth_name(kind: Any) -> str:
    return str(kind.kind).replace("i", "s") + str(8 * kind.itemsize)


def depth_of(array: Any) -> str:
    return _depth_name(array.dtype)


def _text(kind: str, width: int, height: int, depth: str, channels: int) -> bytes:
    return f"{kind} {width}x{height} {depth}{f'x{channels}' if channels > 1 else ''}".encode()


class Arrays:
    """Make it before cv2 is wrapped, so that its own transfers are no calls of the program."""

    def __init__(self, cv2: Any) -> None:
        self.umat = cv2.UMat
        self._get, self._upload = cv2.UMat.get, cv2.UMat.__init__
        self._depth_count = cv2.CV_8UC2
        # The object holds a shared pointer and nothing else.
        self._has_known_layout = cv2.UMat.__basicsize__ == object.__basicsize__ + struct.calcsize("PP")
        self._texts: dict[object, bytes] = {}

    def _header_of(self, umat: object) -> bytes:
        """Python cannot ask a UMat for its size. In C++ it starts with its flags, dimensions, rows and columns."""
        if not self._has_known_layout:
            return bytes(16)
        address = ctypes.c_void_p.from_address(id(umat) + object.__basicsize__).value
        return _Header.from_address(address).raw if address else b""

    def _shape_in(self, header: bytes) -> Shape | None:
        flags, dimensions, rows, columns = struct.unpack("4i", header or bytes(16))
        channels, depth = divmod(flags & 0xFFF, self._depth_count)
        is_plain = flags >> 16 == _UMAT_MAGIC and dimensions <= 2 and depth < len(_DEPTHS)
        return Shape(columns, rows, _DEPTHS[depth], channels + 1) if is_plain else None

    def shape_of(self, value: Any) -> Shape | None:
        """It is None unless the value is an image."""
        if isinstance(value, self.umat):
            return self._shape_in(self._header_of(value))
        if isinstance(value, numpy.ndarray) and value.ndim in (2, 3):
            return Shape(value.shape[1], value.shape[0], depth_of(value), (*value.shape, 1)[2])
        return None

    def pictures_in(self, values: Iterable[Any]) -> list[Any]:
        """The first few arrays or UMats that can be shown, and that are larger than a filter's weights."""
        found = []
        for value in values:
            if type(value) in (list, tuple):
                found += self.pictures_in(value[:_MOST_ITEMS])
            elif (shape := self.shape_of(value)) and shape.depth in _DEPTHS[:7] and 1 <= shape.channels <= 4:
                found += [value] if min(shape.width, shape.height) >= _LEAST_PICTURE_SIDE else []
        return found[:_MOST_PICTURES]

    def _describe(self, key: Any) -> bytes:
        if isinstance(key, bytes):
            known = self._shape_in(key)
            text = _text("UMat", *known) if known else b"UMat"
        else:
            shape, kind = key
            height, width, channels = (*shape, 1, 1, 1)[:3]
            text = _text("Mat", width, height, _depth_name(kind), channels) if len(shape) <= 3 else b"Mat"
        if len(self._texts) > 10_000:
            self._texts.clear()
        self._texts[key] = text
        return text

    def split(self, values: tuple[Any, ...]) -> tuple[list[Any], list[Any]]:
        """A call's layout and its numbers, which are quick to compare and hold no array and no string.

        The layout has a key for each array, 0 for a number, the length for a tuple of numbers, and otherwise None.
        """
        layout: list[Any] = []
        numbers: list[Any] = []
        for value in values:
            kind = type(value)
            entry: Any = None
            if kind is int or kind is float:
                entry = 0
                numbers.append(value)
            elif isinstance(value, numpy.ndarray):
                entry = value.shape, value.dtype
            elif kind is tuple or kind is list:
                if value and isinstance(value[0], _NUMBERS) and len(value) <= _LONGEST_TUPLE:
                    entry = len(value)
                    numbers += value
                elif value and isinstance(value[0], self.umat):
                    entry = self._header_of(value[0])
            elif isinstance(value, self.umat):
                entry = self._header_of(value)
            elif isinstance(value, _NUMBERS):
                entry = 0
                numbers.append(value)
            layout.append(entry)
        return layout, numbers

    def shapes(self, layout: list[Any]) -> bytes:
        """Such as "UMat 640x480 u8x3;Mat 5x5 u8"."""
        return b";".join(
            [self._texts.get(key) or self._describe(key) for key in layout if key and type(key) is not int]
        )

    def on_device(self, array: Any) -> Any:
        """A new UMat with that array's samples."""
        umat = self.umat.__new__(self.umat)
        self._upload(umat, array)
        return umat

    def on_host(self, value: Any) -> Any:
        """The same value with an array in place of each UMat."""
        if isinstance(value, self.umat):
            return self._get(value) if self._header_of(value) else None
        if type(value) in (list, tuple):
            return type(value)(self.on_host(item) for item in value)
        return value
