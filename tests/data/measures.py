"""Compares a table of objects with scikit-image's measures of its labels. Prints the number of rows."""

import csv
import sys

import numpy as np
from scipy.spatial import ConvexHull, distance
from skimage import io, measure

table, labels, image = sys.argv[1], io.imread(sys.argv[2]), io.imread(sys.argv[3])
rows = list(csv.DictReader(open(table, encoding="utf-8")))
regions = measure.regionprops(labels, image[..., 1])
assert len(rows) == len(regions)
for row, region in zip(rows, regions):
    corners = np.concatenate([region.coords + shift for shift in [(0, 0), (0, 1), (1, 0), (1, 1)]])
    hull = ConvexHull(corners)
    green, red = (image[..., channel][labels == region.label].astype(float) for channel in (1, 0))
    expected = {
        "id": region.label,
        "area": region.area,
        "perimeter": region.perimeter_crofton,
        "major": region.axis_major_length,
        "minor": region.axis_minor_length,
        "circularity": 4 * np.pi * region.area / region.perimeter_crofton**2,
        "sum": green.sum(),
        "sd": green.std(),
        "feret": distance.pdist(corners[hull.vertices]).max(),
        "solidity": region.area / hull.volume,
        "mean_red": red.mean(),
        "sum_red": red.sum(),
        "calibrated_area": region.area / 4,
        "calibrated_perimeter": region.perimeter_crofton / 2,
        "calibrated_major": region.axis_major_length / 2,
    }
    for name, value in expected.items():
        assert np.isclose(float(row[name]), value, rtol=1e-9, atol=1e-6), (name, value, row)
print(len(rows))
