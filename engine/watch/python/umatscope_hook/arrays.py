"""Describes and copies the images among a call's arguments."""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Iterable
from typing import Any

import numpy

# By OpenCV's codes.
_DEPTHS = ("u8", "s8", "u16", "s16", "s32", "f32", "f64", "f16", "bf16", "bool", "u64", "s64", "u32")
_UMAT_MAGIC = 0x42FF
_LEAST_PICTURE_SIDE = 8
_MOST_PICTURES = 4


def depth_of(array: Any) -> str:
    return str(array.dtype.kind).replace("i", "s") + str(8 * array.dtype.itemsize)


def _text(kind: str, width: int, height: int, depth: str, channels: int) -> bytes:
    return f"{kind} {width}x{height} {depth}{f'x{channels}' if channels > 1 else ''}".encode()


class Arrays:
    """Make it before cv2 is wrapped, so that its own downloads are no calls of the program."""

    def __init__(self, cv2: Any) -> None:
        self.umat = cv2.UMat
        self._get = cv2.UMat.get
        self._depth_count = cv2.CV_8UC2
        # The object holds a shared pointer and nothing else.
        self._has_known_layout = cv2.UMat.__basicsize__ == object.__basicsize__ + struct.calcsize("PP")
        self._texts: dict[object, bytes] = {}

    def _header_of(self, umat: object) -> bytes:
        """Python cannot ask a UMat for its size. In C++ it starts with its flags, dimensions, rows and columns."""
        if not self._has_known_layout:
            return bytes(16)
        address = ctypes.c_void_p.from_address(id(umat) + object.__basicsize__).value
        return ctypes.string_at(address, 16) if address else b""

    def _describe(self, key: object, array: Any) -> bytes:
        if isinstance(key, bytes):
            flags, dimensions, rows, columns = struct.unpack("4i", key)
            channels, depth = divmod(flags & 0xFFF, self._depth_count)
            is_plain = flags >> 16 == _UMAT_MAGIC and dimensions <= 2 and depth < len(_DEPTHS)
            text = _text("UMat", columns, rows, _DEPTHS[depth], channels + 1) if is_plain else b"UMat"
        else:
            height, width, channels = (*array.shape, 1, 1, 1)[:3]
            text = _text("Mat", width, height, depth_of(array), channels) if array.ndim <= 3 else b"Mat"
        if len(self._texts) > 10_000:
            self._texts.clear()
        self._texts[key] = text
        return text

    def shapes(self, values: Iterable[Any]) -> bytes:
        """Such as "UMat 640x480 u8x3;Mat 5x5 u8"."""
        texts = []
        for value in values:
            key: object = None
            if isinstance(value, self.umat):
                key = self._header_of(value)
            elif isinstance(value, numpy.ndarray):
                key = (value.shape, value.dtype)
            elif type(value) in (list, tuple) and value and isinstance(value[0], self.umat):
                key = self._header_of(value[0])
            if key:
                texts.append(self._texts.get(key) or self._describe(key, value))
        return b";".join(texts)

    def copied(self, value: Any) -> Any:
        """The same value with an array of its own on the host in place of each UMat and each array."""
        if isinstance(value, self.umat):
            return self._get(value) if self._header_of(value) else None
        if isinstance(value, numpy.ndarray):
            return value.copy()
        if type(value) in (list, tuple):
            return type(value)(self.copied(item) for item in value)
        return value


def pictures_in(values: Iterable[Any]) -> list[Any]:
    """The first few arrays that can be shown, and that are larger than a filter's weights."""
    found = []
    for value in values:
        if type(value) in (list, tuple):
            found += pictures_in(value)
        elif isinstance(value, numpy.ndarray) and value.ndim in (2, 3) and depth_of(value) in _DEPTHS[:7]:
            if min(value.shape[:2]) >= _LEAST_PICTURE_SIDE and 1 <= (*value.shape, 1)[2] <= 4:
                found.append(value)
    return found[:_MOST_PICTURES]
