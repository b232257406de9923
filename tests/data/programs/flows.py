"""Results that pass from call to call in many ways. Whatever an edit moves, it must print the same."""

import zlib

import cv2 as cv
import numpy

noise = numpy.random.default_rng(1).integers(0, 255, (64, 96), numpy.uint8)
out = numpy.zeros_like(noise)
options = {"iterations": 1}
seen = []
before = noise


def note(*images):
    seen.extend(zlib.crc32(image.tobytes()) for image in images)


def helper(image):
    image = cv.bitwise_not(image)
    return cv.dilate(image, None)


def reads_a_global():
    return shared.shape


for number in range(4):
    frame = numpy.roll(noise, number, 1)
    größe = 3
    _, mask = cv.threshold(cv.bitwise_not(frame), 100, 255, cv.THRESH_BINARY)  # fmt: skip # noqa: E702
    mask = cv.dilate(mask, None, **options)
    note(mask[:größe], helper(mask))
    level, binary = cv.threshold(
        cv.dilate(frame, None),
        90,
        255,
        cv.THRESH_BINARY,
    )
    binary[:4] = level
    note(cv.bitwise_not(binary))
    maybe = cv.bitwise_not(frame)
    if number == 3:
        maybe = maybe.copy()
    note(cv.dilate(maybe, None))
    shared = cv.dilate(frame, None)
    seen.append(reads_a_global())
    cv.bitwise_not(cv.dilate(frame, None), out)
    note(out)

    drawn = cv.UMat(frame)
    cv.rectangle(drawn, (2, 2), (30, 30), 255, -1)
    note(cv.bitwise_not(drawn).get(), frame)
    copied = cv.UMat(frame)
    before = cv.bitwise_not(before) if number == 0 else cv.UMat(frame)
    seen.append(cv.countNonZero(before))
    part = frame[16:]
    viewed = cv.UMat(part)
    cv.rectangle(frame, (2, 20), (30, 30), 0, -1)
    note(cv.bitwise_not(viewed).get())
    frame[:8] = 0
    note(cv.bitwise_not(copied).get())
    down = cv.dilate(cv.UMat(frame), None).get()
    up = cv.UMat(down)
    spots = cv.threshold(up, 250, 255, cv.THRESH_BINARY)[1]
    contours, _ = cv.findContours(spots, cv.RETR_EXTERNAL, cv.CHAIN_APPROX_SIMPLE)
    seen.extend(cv.boundingRect(contour) for contour in contours[:3])
    cv.bitwise_not(up, out)
    note(out)
    last = cv.bitwise_not(cv.UMat(frame))
    if number == 3:
        break
    last = cv.dilate(last, None)
note(last.get())
print(seen)
