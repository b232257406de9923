"""Waits for the watched program to import cv2, umatscope or pyopencl, and wraps them. Others load nothing more."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType


class OpenCvFinder:
    """Lets the other finders find those modules, and adds the wrapping to the end of their import."""

    def __init__(self) -> None:
        self._awaited = {"cv2", "umatscope", "umatscope.cv2", "pyopencl._cl"}

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name not in self._awaited:
            return None
        for finder in sys.meta_path:
            if finder is not self and hasattr(finder, "find_spec"):
                spec = finder.find_spec(name, path, target)
                if spec is not None:
                    self.follow(name, spec.loader)
                    return spec
        return None

    def follow(self, name: str, loader: object) -> None:
        execute = getattr(loader, "exec_module", None)
        if execute is None or isinstance(loader, type) or not hasattr(loader, "__dict__"):
            return

        def exec_module(module: ModuleType) -> None:
            # The wheel's cv2 imports a native module of the same name, which must not be wrapped a second time.
            del vars(loader)["exec_module"]
            self._awaited.discard(name)
            execute(module)  # type: ignore[misc]
            try:
                if name == "pyopencl._cl":
                    from .pyopencl_lines import wrap_pyopencl

                    wrap_pyopencl(module)
                else:
                    from .wrapping import wrap

                    wrap(name)
            except Exception:
                pass

        vars(loader)["exec_module"] = exec_module


def install() -> None:
    sys.meta_path.insert(0, OpenCvFinder())
