"""A chain in Python against "umatscope run"."""

import copy
import csv
import json
import os
import pickle
import shlex
import sys
import unittest

from support import KERNELS, ROOT, SAMPLES, output_of, scratch, umatscope_prints

import cv2
import numpy as np
import umatscope

NUCLEI = cv2.imread(str(SAMPLES / "nuclei.png"), cv2.IMREAD_UNCHANGED)
COINS = cv2.imread(str(SAMPLES / "coins.png"), cv2.IMREAD_GRAYSCALE)
COLOURS = cv2.imread(str(SAMPLES / "rocket.jpg"))[100:301, 200:433]
COUNTING = "--before blur:1 --thresh otsu --after split"


def quoted(path):
    return shlex.quote(str(path))


def on_host(picture):
    return picture.get() if isinstance(picture, cv2.UMat) else picture


def umat_region(image):
    framed = cv2.UMat(cv2.copyMakeBorder(image, 2, 3, 5, 4, cv2.BORDER_CONSTANT, value=(99,) * 4))
    return cv2.UMat(framed, (2, 2 + image.shape[0]), (5, 5 + image.shape[1]))


class Chains(unittest.TestCase):
    def assert_equals_run(self, image, options, measures=True):
        cv2.imwrite(scratch("in.tif"), image, [cv2.IMWRITE_TIFF_COMPRESSION, 1])
        words = ["run", scratch("in.tif"), *shlex.split(options), "-o", scratch("out.tif"), "--json"]
        words += ["--save-recipe", scratch("recipe.json")]
        words += ["--objects", scratch("objects.csv"), "--labels", scratch("labels.tif")] if measures else []
        row = json.loads(umatscope_prints(*words))
        chains = [umatscope.Chain(scratch("recipe.json")), umatscope.Chain.from_options(options)]
        if "kernel" not in options:
            chains.append(umatscope.Chain.from_options(options, device="host"))
        # A chain's first run measures when it is asked to, and the later ones along with the other steps.
        for chain in chains:
            for given in (image, cv2.UMat(image), umat_region(image), np.asfortranarray(image)):
                result = chain(given)
                self.assertIs(type(result.image), type(given))
                np.testing.assert_array_equal(on_host(result.image), cv2.imread(scratch("out.tif"), -1), options)
                self.assertEqual((result.thresh, result.share), (row.get("thresh"), row["share"]), options)
                if measures:
                    self.assert_has_objects_of_run(result, options)

    def assert_has_objects_of_run(self, result, options):
        np.testing.assert_array_equal(on_host(result.labels), cv2.imread(scratch("labels.tif"), -1), options)
        with open(scratch("objects.csv"), newline="", encoding="utf-8") as table:
            rows = list(csv.DictReader(table))
        self.assertEqual(result.count, len(rows), options)
        self.assertGreater(result.count, 0, options)
        texts = {"file", "page", "unit", "channel", "z", "t", "length_unit"}
        for name in {name for name, cell in rows[0].items() if cell} - texts:
            np.testing.assert_allclose(result.objects[name], [float(row[name]) for row in rows], 1e-6, err_msg=name)

    def test_results_equal_those_of_run(self):
        cv2.imwrite(scratch("an area.png"), np.tri(*COINS.shape, dtype=np.uint8) * 255)
        for image, options in [
            (NUCLEI, COUNTING),
            (COINS, "--before median:15 --thresh otsu --after open:5 --measure all --pixel-size 0.5um"),
            (COINS, f"--local sauvola --within {quoted(scratch('an area.png'))} --connectivity 4"),
            (COINS.astype(np.uint16) * 9 + 300, "--within ellipse:150,150,120,90 --after keep:area=30.."),
            (COINS.astype(np.int16) - 100, "--nodata 20 --before median:7"),
            (COINS.astype(np.float32) / 255, "--thresh li --after fill-holes"),
            (COINS, f"--before kernel:{quoted(KERNELS / 'sobel.cl')} --thresh otsu"),
            (COLOURS, "--thresh triangle"),
            (COLOURS, "--channel red --thresh otsu --measure-in blue"),
            (COLOURS, "--channel 3 --thresh otsu"),
            (COLOURS, "--hsv 90,130,60,255,40,255"),
        ]:
            self.assert_equals_run(image, options)
        self.assert_equals_run(COLOURS, "--channel all --type tozero --thresh 90", measures=False)

    def test_the_order_of_colours_can_be_rgb(self):
        expected = umatscope.Chain.from_options("--channel red")(COLOURS).image
        found = umatscope.Chain.from_options("--channel red", colours="rgb")(COLOURS[..., ::-1]).image
        np.testing.assert_array_equal(found, expected)
        np.testing.assert_array_equal(found, (COLOURS[..., 2] > 100) * 255)

    def test_a_result_outlives_its_image_its_chain_and_later_runs(self):
        for options in (COUNTING, COUNTING + " --device host", "--measure sd --nodata 0"):
            expected = umatscope.Chain.from_options(options)(COINS)
            for frame in (COINS.copy(), cv2.UMat(COINS)):
                chain = umatscope.Chain.from_options(options)
                result = chain(frame)
                cv2.bitwise_not(frame, frame)
                self.assertNotEqual(chain(frame).share, expected.share)
                self.assertGreater(chain(NUCLEI).count, 0)
                del chain, frame
                np.testing.assert_array_equal(result.objects["mean"], expected.objects["mean"])
                np.testing.assert_array_equal(on_host(result.labels), expected.labels)
                np.testing.assert_array_equal(on_host(result.image), expected.image)

    def test_the_call_before_is_the_frame_before(self):
        chain, other = (umatscope.Chain.from_options("--before motion --type tozero --thresh 0") for _ in range(2))
        frame = COINS.copy()
        self.assertFalse(chain(frame).image.any())
        for shift in (1, 5, 2):
            before = frame.copy()
            frame[:] = np.roll(frame, shift, 1)
            other(255 - frame)
            found = chain(cv2.UMat(frame) if shift == 5 else frame).image
            np.testing.assert_array_equal(on_host(found), cv2.absdiff(frame, before))
        self.assertIn("another size", chain(frame[1:]).notices[0])

    def test_a_chain_can_be_copied_and_pickled(self):
        umatscope_prints("run", SAMPLES / "nuclei.png", *COUNTING.split(), "--save-recipe", scratch("gone.json"))
        chain = umatscope.Chain(scratch("gone.json"), device=0)
        os.remove(scratch("gone.json"))
        self.assertEqual(
            {each(NUCLEI).count for each in (chain, copy.copy(chain), pickle.loads(pickle.dumps(chain)))}, {75}
        )

    def test_each_failure_names_its_cause(self):
        make, plain = umatscope.Chain.from_options, umatscope.Chain.from_options("")
        cv2.imwrite(scratch("plain.bmp"), COINS)
        with open(scratch("broken.cl"), "w") as kernel:
            kernel.write("__kernel void f(__global uchar* dst) { nonsense; }")
        for cause, action in [
            ("missing.json", lambda: umatscope.Chain(scratch("missing.json"))),
            ("not JSON", lambda: umatscope.Chain.from_json("{")),
            ('"-o" is no option', lambda: make("-o mask.png")),
            ("--thresh needs a value", lambda: make("--thresh")),
            ("quote", lambda: make("--within 'a b")),
            ("median:4", lambda: make("--before median:4")),
            ("up to 31", lambda: make("--before median:33")(COINS.astype(np.uint16))),
            ("bgr", lambda: make("", colours="hsv")),
            ("no device matches", lambda: make("", device="abacus")(COINS)),
            ("nonsense", lambda: make(f"--kernel {quoted(scratch('broken.cl'))}")(COINS)),
            ("needs a binary result", lambda: make("--type trunc")(COINS).count),
            ("no red channel", lambda: make("--channel red")(COINS)),
            ("NoneType", lambda: plain(None)),
            ("int64", lambda: plain(COINS.astype(np.int64))),
            ("empty", lambda: plain(COINS[:0])),
            ("empty", lambda: plain(cv2.UMat())),
            ("shape", lambda: plain(COINS[0])),
            ("5 channels", lambda: plain(np.stack([COINS] * 5, -1))),
            ("only in the application", lambda: plain.run_file(scratch("plain.bmp"))),
            ("no page 2", lambda: plain.run_file(SAMPLES / "coins.png", 2)),
        ]:
            with self.assertRaisesRegex(umatscope.Error, cause):
                action()
        self.assertEqual(plain(np.full((1, 1), 200, np.uint8)).count, 1)
        self.assertIn("flat", make("--thresh otsu")(COINS * 0).notices[-1])

    def test_the_copied_python_gives_the_result_of_run(self):
        odd = scratch('it\'s "$1" cv2.é\\ ??/')[:-1] + ".png"
        cv2.imwrite(scratch("area.png"), np.tri(*COINS.shape, dtype=np.uint8) * 255)
        output_of("cp", scratch("area.png"), odd)
        cv2.imwrite(scratch("colours.bmp"), COLOURS)
        data = ROOT / "tests/data"
        for file, options in [
            (SAMPLES / "nuclei.png", COUNTING.split()),
            (SAMPLES / "coins.png", ["--within", odd, "--thresh", "li", "--after", "keep:area=30.."]),
            (SAMPLES / "coins.png", ["--kernel", KERNELS / "sobel.cl", "--within", odd]),
            (SAMPLES / "rocket.jpg", ["--hsv", "90,130,60,255,40,255"]),
            (scratch("colours.bmp"), ["--channel", "1", "--nodata", "255", "--thresh", "otsu"]),
            (data / "work/nodata.tif", ["--thresh", "otsu"]),
            (data / "work/channels.ome.tif", ["--channel", "2", "--page", "2", "--thresh", "mean"]),
        ]:
            with open(scratch("program.py"), "w") as program:
                program.write(umatscope_prints("code", file, "--library", *options))
            output_of(sys.executable, scratch("program.py"), file, scratch("theirs.tif"))
            umatscope_prints("run", file, *options, "-o", scratch("out.tif"))
            np.testing.assert_array_equal(
                *(cv2.imread(scratch(name), -1) for name in ("theirs.tif", "out.tif")), str(options)
            )

    def test_the_copied_python_takes_measures_and_refuses_a_format_that_would_lose_the_mask(self):
        floats = ROOT / "tests/data/skimage/page-float32.tif"
        with open(scratch("program.py"), "w") as program:
            program.write(umatscope_prints("code", floats, "--library", "--thresh", "otsu", "--measure", "all"))
        self.assertRegex(output_of(sys.executable, scratch("program.py"), floats, scratch("z.tif")), r"^\d+ objects")
        with self.assertRaisesRegex(AssertionError, "TIFF"):
            output_of(sys.executable, scratch("program.py"), floats, scratch("z.png"))

    def test_the_copied_python_gives_each_frame_of_a_video_that_opencv_reads_otherwise(self):
        for size, more in [("160x120", []), ("160x120", ["-colorspace", "bt709"]), ("161x121", [])]:
            clip, source = scratch("clip.mkv"), f"testsrc=size={size}:duration=0.2"
            coding = ["-pix_fmt", "yuv444p" if more else "bgr0", "-c:v", "ffv1"]
            output_of("ffmpeg", "-y", "-f", "lavfi", "-i", source, *coding, *more, clip)
            options = ["--before", "motion", "--type", "tozero", "--thresh", "0"]
            with open(scratch("program.py"), "w") as program:
                program.write(umatscope_prints("code", clip, "--library", *options))
            output_of(sys.executable, scratch("program.py"), clip, scratch("theirs.mkv"))
            umatscope_prints("run", clip, "--page", "all", *options, "-o", scratch("out.tif"))
            frames = cv2.VideoCapture(scratch("theirs.mkv"))
            for page in cv2.imreadmulti(scratch("out.tif"))[1]:
                np.testing.assert_array_equal(frames.read()[1][: page.shape[0], : page.shape[1], 0], page)
            self.assertTrue(page.any() and not frames.read()[0])
