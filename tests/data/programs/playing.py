"""Plays a video with known pixels until the folder of its argument has a file "end", and notes each frame's result."""

import os
import sys
import time

import cv2
import numpy

LIMIT = 62

os.chdir(sys.argv[1])
for number in range(200):
    frame = numpy.full((48, 64, 3), number, numpy.uint8)
    frame[:, :, 0] = 0 if number % 20 == 7 else 4 * numpy.arange(64)
    cv2.imwrite(f"{number}.png", frame)
video = cv2.VideoCapture("%d.png", cv2.CAP_IMAGES)
other, reused = cv2.VideoCapture("%d.png", cv2.CAP_IMAGES), cv2.UMat(frame)
while not os.path.exists("end"):
    _, frame = video.read()
    hsv = cv2.cvtColor(frame, cv2.COLOR_BGR2HSV)
    blue = cv2.extractChannel(cv2.UMat(frame), 0)
    soft = cv2.GaussianBlur(blue, (3, 3), 0)
    _, mask = cv2.threshold(soft, LIMIT, 255, cv2.THRESH_BINARY)
    pixels = mask.get()
    cv2.findContours(pixels, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    other.read(reused)
    cv2.bitwise_not(reused, reused)
    with open("results", "a") as results:
        print(f"{frame[0, 0, 1]} {numpy.count_nonzero(pixels[0])}/{reused.get()[0, 0, 1]}", file=results)
    if frame[0, 0, 1] == 199:
        video.set(cv2.CAP_PROP_POS_FRAMES, 0)
        other.set(cv2.CAP_PROP_POS_FRAMES, 0)
    time.sleep(0.02)
