"""umatscope.cv2 against OpenCV on a Mat, with random arguments. UMATSCOPE_TEST_ROUNDS multiplies their number."""

import os
import pickle
import random
import unittest
import zlib

import support  # noqa: F401

import cv2
import numpy as np
import umatscope.cv2 as ours

ROUNDS = int(os.environ.get("UMATSCOPE_TEST_ROUNDS", 1))
BORDERS = [cv2.BORDER_REPLICATE, cv2.BORDER_REFLECT, cv2.BORDER_CONSTANT, cv2.BORDER_DEFAULT | cv2.BORDER_ISOLATED]
DEPTHS = [np.uint16, np.int16, np.float32, np.int32]


def outcome(function, *arguments, **keywords):
    """A tuple of numbers and arrays, or the type of the exception."""
    try:
        result = function(*arguments, **keywords)
    except Exception as error:
        return type(error)
    return result if isinstance(result, tuple) else (result,)


def on_host(value):
    return value.get() if isinstance(value, cv2.UMat) else value


class Functions(unittest.TestCase):
    def setUp(self):
        seed = zlib.crc32(self.id().encode()) + ROUNDS
        self.dice = random.Random(seed)
        self.numbers = np.random.default_rng(seed)

    def mostly(self, usual, *others):
        return usual if self.dice.random() < 0.8 else self.dice.choice(others)

    def image(self, depths=DEPTHS, channels=(3,)):
        pick = self.dice.choice
        shape = (pick([2, 7, 37, 64, 130, 301]), pick([2, 5, 33, 64, 128, 257, 322]), self.mostly(1, *channels))
        noise = self.numbers.random(shape, np.float32)
        if self.dice.random() < 0.6:
            noise = cv2.normalize(cv2.blur(noise, (7, 7)), None, 0, 1, cv2.NORM_MINMAX)
        noise = np.round(noise * (levels := self.mostly(60000, 1, 2, 20))) / levels
        kind = self.mostly(np.uint8, *depths)
        limits = np.iinfo(kind) if np.dtype(kind).kind in "ui" and kind != np.int32 else np.iinfo(np.int8)
        image = (limits.min + noise * (limits.max - limits.min)).astype(kind)
        return image.reshape(shape[:2] if shape[2] == 1 else shape)

    def mask(self):
        image = self.image([np.uint16], [1, 1, 3])
        return image * (image > image.max() * self.dice.choice([0.02, 0.3, 0.5, 0.6, 0.9])) + self.mostly(False, True)

    def assert_same(self, found, expected, note):
        if isinstance(expected, type) or isinstance(found, type):
            self.assertIs(found, expected, note)
            return
        self.assertEqual(len(found), len(expected), note)
        for first, second in zip(map(on_host, found), map(on_host, expected)):
            self.assertIs(type(first), type(second), note)
            self.assertEqual(
                (np.shape(first), np.asarray(first).dtype), (np.shape(second), np.asarray(second).dtype), note
            )
            if np.asarray(second).dtype == np.float32:
                np.testing.assert_allclose(first, second, rtol=1e-5, atol=1e-4, err_msg=note)
            elif np.asarray(second).dtype == np.float64 and note.startswith("GaussianBlur"):
                np.testing.assert_allclose(first, second, rtol=1e-12, atol=1e-12, err_msg=note)
            else:
                np.testing.assert_array_equal(first, second, note)

    def compare(self, name, image, *arguments, **keywords):
        """In one of the ways to hand over a source and a result. A region must leave its neighbours alone."""
        way = self.dice.choice(["plain", "flipped", "region", "in place", "into region"])
        is_umat = self.dice.random() < 0.5 and way != "flipped"
        note = f"{name} {image.shape} {image.dtype} {way} umat={is_umat} {arguments} {keywords}"
        height, width = image.shape[:2]
        result_name = "labels" if name.startswith("connected") else "dst"
        depth = np.int32 if result_name == "labels" else np.float32 if name == "distanceTransform" else image.dtype

        def framed(pixels, as_umat):
            whole = np.full((height + 5, width + 9, *pixels.shape[2:]), 77, pixels.dtype)
            whole[2:-3, 3:-6] = pixels
            if not as_umat:
                return whole, whole[2:-3, 3:-6]
            whole = cv2.UMat(whole)
            return whole, cv2.UMat(whole, (2, 2 + height), (3, 3 + width))

        def call(module, as_umat):
            whole = source = cv2.UMat(image) if as_umat else image[::-1, ::-1] if way == "flipped" else image.copy()
            given = dict(keywords)
            if way == "region":
                whole, source = framed(image, as_umat)
            elif way == "in place":
                given[result_name] = source
            elif way == "into region":
                whole, given[result_name] = framed(np.zeros(image.shape, depth), as_umat)
            made = outcome(getattr(module, name), source, *arguments, **given)
            return made if isinstance(made, type) else (*made, whole)

        before = ours.umatscope_calls[name]
        found = call(ours, is_umat)
        is_ours = ours.umatscope_calls[name] > before
        if is_ours:
            self.assertEqual({isinstance(part, cv2.UMat) for part in found if not np.isscalar(part)}, {is_umat}, note)
            self.taken.add(is_umat)
            self.assert_same(found, call(cv2, False), note)
        elif not is_umat:
            self.assert_same(found, call(cv2, False), note)
        return is_ours

    def repeat(self, rounds, draw):
        self.taken = set()
        taken = sum(draw() for _ in range(rounds * ROUNDS))
        self.assertEqual(self.taken, {False, True}, "Our kernels must have run on arrays and on UMats.")
        self.assertGreater(taken, rounds * ROUNDS / 5)

    def test_threshold(self):
        def draw():
            method = self.mostly(self.dice.choice([cv2.THRESH_OTSU, cv2.THRESH_TRIANGLE]), 0, 24)
            maxval = self.mostly(255, 0.5, 1, -3, 70000.5, 1e12)
            kind = self.mostly(0, 1, 2, 3, 4)
            return self.compare("threshold", self.image([np.uint16] * 4 + DEPTHS), 9, maxval, type=method | kind)

        self.repeat(300, draw)

    def test_adaptive_threshold(self):
        def draw():
            pick = self.dice.choice
            window = self.mostly(pick([3, 5, 9, 11, 15, 17, 31, 75]), 127, 129, 301, 4, 1)
            maxval, offset = self.mostly(255, 0, 7.5, 300, -1), pick([0, 2, -3.5, 0.5, 300])
            return self.compare(
                "adaptiveThreshold", self.image(), maxval, pick([0, 1]), self.mostly(0, 1, 1, 2), window, offset
            )

        self.repeat(300, draw)

    def test_adaptive_threshold_rounds_as_opencv_does_in_millions_of_pixels(self):
        image = self.numbers.integers(100, 106, (1500, 2001), np.uint8)
        before = ours.umatscope_calls["adaptiveThreshold"]
        for method, window in [(0, 15), (0, 31), (0, 127), (1, 9), (1, 11), (1, 51)]:
            arguments = (image, 255, method, cv2.THRESH_BINARY, window, 0)
            np.testing.assert_array_equal(
                ours.adaptiveThreshold(*arguments), cv2.adaptiveThreshold(*arguments), str(window)
            )
        self.assertGreaterEqual(ours.umatscope_calls["adaptiveThreshold"], before + 4)

    def test_gaussian_blur(self):
        def draw():
            side = self.dice.choice([0, 0, 3, 5, 7, 9, 11, 21, 151])
            size = self.mostly((side, side), (3, 7), (4, 4), (1, 1), [5, 5])
            sigma = self.dice.choice([0, 0, -1, 0.3, 1, 2, self.dice.uniform(0.1, 12)])
            keywords = self.mostly({}, {"sigmaY": 1.5}, {"sigmaY": sigma}, *({"borderType": each} for each in BORDERS))
            return self.compare("GaussianBlur", self.image([np.float32, np.float64, *DEPTHS]), size, sigma, **keywords)

        self.repeat(300, draw)

    def test_median_blur(self):
        def draw():
            size = self.mostly(self.dice.choice([3, 5, 7, 9, 15, 31]), 1, 4, 101, 255)
            return self.compare("medianBlur", self.image(channels=[2, 3, 4]), ksize=size)

        self.repeat(150, draw)

    def test_morphology(self):
        def draw():
            pick = self.dice.choice
            size = (pick([1, 2, 3, 5, 8, 21]), pick([1, 3, 4, 5, 15]))
            drawn = self.numbers.integers(0, 3, size[::-1], np.uint8)
            element = self.mostly(cv2.getStructuringElement(pick([0, 0, 1, 2]), size), None, drawn, np.ones(size))
            keywords = {
                "anchor": self.mostly((-1, -1), (0, 0), (size[0] - 1, -1), (1, 1), (30, 0)),
                "iterations": self.mostly(1, 0, 2, 3),
                "borderType": self.mostly(pick([0, 0, cv2.BORDER_ISOLATED]), *BORDERS),
                **self.mostly({}, {}, {"borderValue": 9}),
            }
            name, *operation = pick([["erode"], ["dilate"], *(["morphologyEx", each] for each in range(8))])
            return self.compare(name, self.image(), *operation, element, **keywords)

        self.repeat(500, draw)

    def test_connected_components(self):
        def draw():
            name = self.dice.choice(["connectedComponents", "connectedComponentsWithStats"])
            keywords = {"connectivity": self.mostly(8, 4, 4, 4, 6), "ltype": self.mostly(cv2.CV_32S, cv2.CV_16U)}
            return self.compare(name, self.mask(), **keywords)

        self.repeat(300, draw)

    def test_distance_transform(self):
        def draw():
            rule = self.mostly((cv2.DIST_L2, cv2.DIST_MASK_PRECISE), (cv2.DIST_L2, 5), (cv2.DIST_L1, 0))
            return self.compare("distanceTransform", self.mask(), *rule)

        self.repeat(150, draw)

    def test_wrong_and_odd_arguments_end_as_in_opencv(self):
        image = self.numbers.integers(0, 2, (40, 50), np.uint8) * 200
        locked = image.copy()
        locked.flags.writeable = False
        sources = [
            None,
            [],
            "text",
            3,
            image[:0],
            image[0],
            image[..., None],
            image > 0,
            image.astype(np.int64),
            locked,
        ]
        sources += [np.stack([image] * 5, -1), image.astype(">u2"), np.asfortranarray(image), np.ma.array(image)]
        calls = [("medianBlur", (source, 3), {}) for source in sources]
        calls += [("medianBlur", (image, size), {}) for size in (3.0, True, np.int64(3), None, "3", 1 << 40, -3)]
        calls += [("medianBlur", (image, 3, dst), {}) for dst in (locked, image[1:], image.T.copy().T, 5, image * 1.0)]
        calls += [("connectedComponentsWithStats", (image, *more), {}) for more in ([4], [8, cv2.CV_32S], [None, 4])]
        calls += [("medianBlur", (), {"src": image, "ksize": 3}), ("medianBlur", (image, 3), {"size": 3})]
        calls += [("erode", (image,), {}), ("erode", (image, None), {"op": 1}), ("erode", (image, image[:0]), {})]
        calls += [("GaussianBlur", (image, size, 1), {}) for size in (3, (3,), (3.0, 3.0), None, np.array([3, 3]))]
        # These two stay out of the random calls, since OpenCV crashes on a UMat and leaves 16 bits unwritten for them.
        calls += [("GaussianBlur", (image, (5, 5), 1), {"borderType": 99}), ("threshold", (image, 0, 255, 13), {})]
        for name, arguments, keywords in calls:
            found, expected = (outcome(getattr(module, name), *arguments, **keywords) for module in (ours, cv2))
            self.assert_same(found, expected, f"{name} {arguments} {keywords}")

    def test_the_module_is_cv2_otherwise(self):
        self.assertEqual((ours.__version__, ours.UMat, ours.ocl, ours.CV_8U), (cv2.__version__, cv2.UMat, cv2.ocl, 0))
        self.assertEqual(ours.medianBlur.__doc__, cv2.medianBlur.__doc__)
        self.assertIs(pickle.loads(pickle.dumps(ours.erode)), ours.erode)
        self.assertEqual([name for name in dir(cv2) if not name.startswith("_") and name not in dir(ours)], [])
