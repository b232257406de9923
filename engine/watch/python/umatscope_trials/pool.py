"""Replays a frame with OpenCV's pool of buffers. OpenCV reads its size once, so that takes a process of its own."""

from __future__ import annotations


import os
import pickle
import subprocess
import sys

from typing import Any

import cv2  # type: ignore[import]

from .forms import load_library
from .replay import Replay

VARIABLE, SIZE = "OPENCV_OPENCL_BUFFERPOOL_LIMIT", "1000000000"


class PooledReplay:
    """It is run as a Replay is. The process ends when it is closed, or when this one ends."""

    def __init__(self, replay: Replay) -> None:
        """The replay must not have run yet."""
        command, pipe = [sys.executable, "-B", *sys.argv, "--pool"], subprocess.PIPE
        environment = {**os.environ, VARIABLE: SIZE, "PYTHONPATH": os.pathsep.join(sys.path)}
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment)
        self._ask((replay, cv2.getNumThreads()))
        self.run()

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()

    def run(self, results: list[Any] | None = None) -> float:
        ms, made = self._ask(results is not None)
        if results is not None:
            results += made
        return float(ms)

    def _ask(self, question: object) -> Any:
        assert self._process.stdin and self._process.stdout
        pickle.dump(question, self._process.stdin)
        self._process.stdin.flush()
        return pickle.load(self._process.stdout)


def serve() -> None:
    """The other end of a PooledReplay."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    replay, threads = pickle.load(sys.stdin.buffer)
    cv2.setNumThreads(threads)
    load_library(None)
    answer: object = cv2.ocl.useOpenCL()
    while True:
        pickle.dump(answer, answers)
        answers.flush()
        results: list[Any] | None = [] if pickle.load(sys.stdin.buffer) else None
        answer = replay.run(results), results
