"""How the library lives in other people's processes."""

import concurrent.futures
import json
import os
import re
import sys
import unittest
from pathlib import Path

from support import ROOT, SAMPLES, output_of, python_prints, scratch, umatscope_prints

import cv2
import numpy as np
import umatscope
import umatscope.cv2

LIBRARY = os.path.join(os.path.dirname(umatscope.__file__), "libumatscope.so")
START = """
import os, sys, numpy, umatscope
image = (numpy.indices((1500, 1500)) // 100 % 2).prod(0).astype(numpy.uint8) * 200
chain = umatscope.Chain.from_options("--before blur:1 --thresh otsu")
"""
FORKING = """
if os.fork() == 0:
    result = chain(image)
    print(result.count, any("forked" in notice for notice in result.notices))
    try:
        early.count
    except (NameError, umatscope.Error) as error:
        print(type(error).__name__)
    sys.exit()
print(os.wait()[1], chain(image).count)
"""


class Process(unittest.TestCase):
    def test_it_exports_its_interface_and_needs_neither_qt_nor_opencv(self):
        declared = set(
            re.findall(r"umatscope[A-Z]\w+", (ROOT / "engine/api/include/umatscope/umatscope.h").read_text())
        )
        self.assertEqual(set(output_of("nm", "-D", "--defined-only", "-j", LIBRARY).split()), declared)
        self.assertNotRegex(output_of("ldd", LIBRARY), "Qt|opencv")

    def test_importing_starts_no_driver_and_no_thread(self):
        program = "import os, numpy\nbefore = os.listdir('/proc/self/task')\n"
        program += "import umatscope\numatscope.Chain.from_options('')\n"
        program += "print(os.listdir('/proc/self/task') == before, open('/proc/self/maps').read())"
        printed = python_prints(program)
        self.assertTrue(printed.startswith("True"))
        self.assertNotRegex(printed, "pocl|nvidia|opencv")

    def test_without_a_driver_the_host_versions_run(self):
        os.makedirs(scratch("no-drivers"), exist_ok=True)
        program = START + "import umatscope.cv2 as cv2\nresult = chain(cv2.UMat(image))\n"
        program += "print(result.count, result.labels.get().max(), cv2.medianBlur(image, 9).max(), result.notices)"
        printed = python_prints(program, OCL_ICD_VENDORS=scratch("no-drivers"), OCL_ICD_FILENAMES="")
        self.assertRegex(printed, "^49 49 200 .*host version")

    def test_a_fork_before_the_first_call_has_the_device(self):
        self.assertEqual(python_prints(START + FORKING).split(), "49 False NameError 0 49".split())

    def test_a_later_fork_runs_on_the_host(self):
        self.assertEqual(python_prints(START + "early = chain(image)" + FORKING).split(), "49 True Error 0 49".split())
        printed = python_prints(
            START + "import cv2\ncv2.UMat(image)" + FORKING.replace("sys.exit()", "sys.stdout.flush(); os._exit(0)")
        )
        self.assertEqual(printed.split(), "49 True NameError 0 49".split())

    def test_threads_share_a_chain_and_each_has_opencvs_queue_of_its_own(self):
        chain = umatscope.Chain.from_options("--before median:7 --thresh otsu")
        coins = cv2.imread(str(SAMPLES / "coins.png"), cv2.IMREAD_GRAYSCALE)
        images = [np.roll(coins, 31 * each, 1)[each:] for each in range(6)]
        expected = [chain(image).labels for image in images]

        def check(turn):
            image = images[turn % 6]
            result = chain(cv2.UMat(image) if turn % 4 else image)
            smooth = umatscope.cv2.medianBlur(cv2.UMat(image), 7)
            np.testing.assert_array_equal(smooth.get(), cv2.medianBlur(image, 7))
            return result

        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            results = list(pool.map(check, range(48)))
        for turn, result in enumerate(results):
            np.testing.assert_array_equal(result.labels.get() if turn % 4 else result.labels, expected[turn % 6])

    def test_it_lives_beside_pyopencl_and_qt_and_leaves_the_signals_alone(self):
        program = (
            "import ctypes, pyopencl, pyopencl.array, signal\nctypes.CDLL('libQt6Gui.so.6', ctypes.RTLD_GLOBAL)\n"
            + START
        )
        program += """
queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))
theirs = pyopencl.array.to_device(queue, image)
def handlers():
    actions = [ctypes.create_string_buffer(256) for _ in range(32)]
    read = ctypes.CDLL(None).sigaction
    return [(read(number, None, action), action.raw[:8]) for number, action in enumerate(actions)]
(theirs + 1).get()
before = handlers()
print(chain(image).count, (theirs + 1).get().max(), handlers() == before)
"""
        self.assertEqual(python_prints(program).split(), ["49", "201", "True"])

    def test_it_shares_programs_and_tuning_results_with_the_application(self):
        folder, coins = scratch("shared"), SAMPLES / "coins.png"
        umatscope_prints("tune", coins, "--cache-dir", folder)
        tuning = Path(folder, "tuning.tsv")
        tuning.write_text(re.sub(r"small\t\d+", "small\t7", tuning.read_text()))
        umatscope_prints("cache", "clear", "--cache-dir", folder)
        umatscope.Chain.from_options(f"--cache-dir '{folder}'").run_file(coins)
        row = json.loads(umatscope_prints("run", coins, "--cache-dir", folder, "--json"))
        self.assertEqual((row["program"]["origin"], row["launch"]["stride"]), ("disk", 7))

    def test_a_watch_sees_its_calls_and_not_its_insides(self):
        Path(scratch("watched.py")).write_text(
            START + "import umatscope.cv2 as cv2\nsmooth = cv2.medianBlur(cv2.UMat(image), 7)\nchain(smooth).image\n"
        )
        umatscope_prints("watch", "--record", scratch("record.jsonl"), "--", sys.executable, scratch("watched.py"))
        rows = [json.loads(line) for line in Path(scratch("record.jsonl")).read_text().splitlines()]
        calls = [row["function"] for row in rows if row["event"] == "call"]
        self.assertEqual(calls, ["cv2.UMat", "cv2.medianBlur", "umatscope.Chain"])
        self.assertIn(("median", "cv2.medianBlur"), [(row.get("kernel"), row.get("function")) for row in rows])
