"""Reports each call of cv2 to the layer. No failure of ours reaches the program."""

from __future__ import annotations

import contextlib
import os
import re
import sys
from collections.abc import Callable
from types import FrameType
from typing import TYPE_CHECKING, Any

import numpy

from . import layer
from .arrays import Arrays, depth_of
from .keeping import Keeper
from .kept import REPEATABLE, UPLOAD, KeptCall
from .places import place_of
from .values import Signature, signatures_of, values_template

_WANTS_PICTURES, _WANTS_ARGUMENTS = 1, 2
_GPU = 1 << 2
_MOST_FORMS = 1000

if TYPE_CHECKING:
    from .live.sites import Site
    from .live.steering import Steering

    #: A call's layout, its shapes, those with the template for its numbers, and whether it has a UMat.
    _Form = tuple[object, bytes, bytes, bool]


def _is_ours(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__package__")).startswith("umatscope_hook")


def _keep(pictures: list[Any], is_output: bool) -> None:
    for picture in map(numpy.ascontiguousarray, pictures):
        height, width, channels = (*picture.shape, 1)[:3]
        depth = depth_of(picture).encode()
        layer.keep_picture(is_output, width, height, channels, depth, picture.ctypes.data, picture.nbytes)


class _Line:
    """One function's calls from one line."""

    __slots__ = ("place", "form", "numbers", "forms", "site")

    def __init__(self, function: str, file: bytes, line: int) -> None:
        #: The layer points into these bytes.
        self.place = b"%s\0%s\0%d" % (function.encode(), file, line)
        #: Those of the latest call, and the forms by their layouts.
        self.form: _Form = (None, b"\0", b"\0", False)
        self.numbers: list[Any] | None = None
        self.forms: dict[object, _Form] = {}
        self.site: Site | None = None


class Calls:
    """Make it before cv2 is wrapped."""

    def __init__(self, cv2: Any) -> None:
        self._arrays = Arrays(cv2)
        self._keeper = Keeper(cv2)
        self._finish, self._uses_opencl = cv2.ocl.finish, cv2.ocl.useOpenCL
        self._device, self._type_of = cv2.ocl.Device_getDefault, cv2.ocl_Device.type
        self._has_opencl_built_in = re.search(r"OpenCL:\s+YES", cv2.getBuildInformation()) is not None
        self._was_turned_off = self._has_opencl_target = False
        self._steering: Steering | None = None
        if os.environ.get("UMATSCOPE_WATCH_ORDERS"):
            from .live import steering

            self._steering = steering.Steering(cv2, self._arrays, self._keeper)

    def reported(self, name: str, function: Callable[..., Any], is_ours: bool = False) -> Callable[..., Any]:
        lines: dict[tuple[bytes, int], _Line] = {}
        signatures: list[Signature] = []
        arrays, keeper, steering = self._arrays, self._keeper, self._steering
        is_constructor, is_repeatable = name == UPLOAD, name in REPEATABLE
        # A method's first argument is its object, which its documentation does not list.
        first = int(hasattr(function, "__objclass__"))
        follow = self._follower_of(name)

        def describe(line: _Line, layout: list[Any], keywords: list[str]) -> _Form:
            signatures[:] = signatures or signatures_of(function)
            entries = [entry for entry in layout if type(entry) is not str]
            shapes = arrays.shapes(entries) + b"\0"
            template = values_template(signatures, entries[first:], keywords)
            if len(line.forms) > _MOST_FORMS:
                line.forms.clear()
            form = layout, shapes, shapes + template, is_constructor or b"UMat" in shapes
            return line.forms.setdefault(tuple(layout), form)

        def call(*args: Any, **kwargs: Any) -> Any:
            # What UMatScope's own package asks of cv2 is a part of the program's call of that package.
            caller = sys._getframe().f_back
            if caller is not None and caller.f_globals.get("__package__") == "umatscope":
                return function(*args, **kwargs)
            steered = None
            try:
                place = place_of(caller)
                line = lines.get(place) or lines.setdefault(place, _Line(name, *place))
                if steering:
                    line.site = line.site or steering.site_of(name, function, *place)
                    steered = steering.prepare(line.site, args, kwargs)
                    args, kwargs = steered.arguments
                layout, numbers = arrays.split((*args, *kwargs.values()) if kwargs else args)
                if kwargs:
                    layout += kwargs
                form = line.form
                if layout != form[0]:
                    form = line.form = line.forms.get(tuple(layout)) or describe(line, layout, [*kwargs])
                    line.numbers = None
                _, text, template, has_umat = form
                if numbers != line.numbers:
                    text, line.numbers = template % tuple(numbers), numbers
            except Exception:
                line, text, has_umat = lines.setdefault((b"", 0), _Line(name, b"", 0)), b"\0", is_constructor
            wishes = layer.enter(line.place, text)
            try:
                if is_repeatable and (wishes & _WANTS_ARGUMENTS or (has_umat and keeper.wants_all)):
                    self._keep_call(name, args[1:] if is_constructor else args, kwargs, line, caller, is_ours)
                if wishes & _WANTS_PICTURES:
                    self._keep_pictures((args, tuple(kwargs.values())), has_umat, is_output=False)
                result = steering.run(steered) if steering and steered else function(*args, **kwargs)
                if wishes & _WANTS_PICTURES:
                    self._keep_pictures([args[0] if is_constructor else result], has_umat, is_output=True)
                # Asking OpenCV about OpenCL loads it, so that has to wait until the program has used a UMat.
                if has_umat and not self._uses_opencl():
                    self._note_unused()
                if follow:
                    follow((*args, *kwargs.values()))
                return result
            except BaseException as error:
                # The program's traceback stays as it is without us.
                while error.__traceback__ and _is_ours(error.__traceback__.tb_frame):
                    error.__traceback__ = error.__traceback__.tb_next
                raise
            finally:
                layer.leave()

        return call

    def _wait(self, has_umat: bool) -> None:
        """The program's kernels would otherwise run during our own downloads, whose time is left out."""
        with contextlib.suppress(Exception):
            if has_umat and self._uses_opencl():
                self._finish()

    def _keep_call(
        self,
        name: str,
        args: tuple[Any, ...],
        kwargs: dict[Any, Any],
        line: _Line,
        caller: FrameType | None,
        is_ours: bool,
    ) -> None:
        has_umat = line.form[3]
        self._wait(has_umat and name != UPLOAD)
        with layer.unseen():
            file = os.fsdecode(place_of(caller)[0])
            is_direct = caller is not None and os.path.abspath(caller.f_code.co_filename) == file
            if name == UPLOAD or not has_umat or self._uses_opencl():
                arguments: dict[int | str, Any] = {**dict(enumerate(args)), **kwargs}
                call = KeptCall(name, arguments, file, is_direct, is_ours, 0, not self._was_turned_off)
                self._keeper.keep(call, line.place, has_umat)

    def _keep_pictures(self, values: Any, has_umat: bool, is_output: bool) -> None:
        self._wait(has_umat and is_output)
        with layer.unseen():
            _keep(self._arrays.pictures_in(self._arrays.on_host(values)), is_output)

    def _note_unused(self) -> None:
        if not self._has_opencl_built_in:
            layer.note_unused(b"not-built-in")
        else:
            layer.note_unused(b"turned-off" if self._was_turned_off else b"no-device")

    def _follower_of(self, name: str) -> Callable[[tuple[Any, ...]], None] | None:
        """For the calls that decide whether OpenCV uses OpenCL: what looks at their arguments once they have run."""
        if name == "cv2.ocl.setUseOpenCL":
            return self._note_switch
        if name.startswith("cv2.dnn") and name.endswith(".setPreferableTarget"):
            return self._note_target
        if name.startswith("cv2.dnn") and name.endswith((".forward", ".predict", ".detect", ".classify")):
            return self._check_target
        return None

    def _note_switch(self, values: tuple[Any, ...]) -> None:
        self._was_turned_off = self._was_turned_off or not values[0]

    def _note_target(self, values: tuple[Any, ...]) -> None:
        opencl, opencl_fp16 = 1, 2
        self._has_opencl_target = values[1] in (opencl, opencl_fp16)

    def _check_target(self, values: tuple[Any, ...]) -> None:
        with contextlib.suppress(Exception):
            if self._has_opencl_target and not (self._uses_opencl() and self._type_of(self._device()) & _GPU):
                layer.note_unused(b"dnn-needs-gpu")
