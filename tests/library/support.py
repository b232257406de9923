"""Import it first. It keeps a test from the user's folders, and has small images run on our kernels too."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

HOME = tempfile.TemporaryDirectory()
for variable in ("XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"):
    os.environ[variable] = HOME.name
if "UMATSCOPE_TEST_DRIVER_CACHE" in os.environ:
    os.environ["POCL_CACHE_DIR"] = os.environ["UMATSCOPE_TEST_DRIVER_CACHE"] + "/pocl"
os.environ["UMATSCOPE_EVERY_SIZE"] = "1"
# OpenCV ignores a CPU device unless it is told otherwise.
os.environ.setdefault("OPENCV_OPENCL_DEVICE", ":ALL:")

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "resources/samples"
KERNELS = ROOT / "resources/kernels"


def scratch(name):
    return os.path.join(HOME.name, name)


def output_of(*command, **environment):
    ran = subprocess.run(
        [str(word) for word in command], env={**os.environ, **environment}, capture_output=True, text=True, timeout=300
    )
    assert ran.returncode == 0, f"{command} ended with {ran.returncode}: {ran.stderr}"
    return ran.stdout


def umatscope_prints(*words):
    return output_of(os.environ["UMATSCOPE_PROGRAM"], *words)


def python_prints(program, *words, **environment):
    return output_of(sys.executable, "-c", program, *words, **environment)
