"""Writes the files in skimage/. Run it with Debian's python3, python3-skimage and python3-opencv."""

from pathlib import Path

import cv2
import numpy as np
import tifffile
from scipy import ndimage
from skimage import filters, io, morphology, segmentation

HERE = Path(__file__).parent
OUT = HERE / "skimage"
SAMPLES = HERE.parent.parent / "resources/samples"
METHODS = ("li", "yen", "isodata", "mean", "minimum")


def two_classes(seed: int, dtype: str, low: float, high: float) -> np.ndarray:
    """Seeded noise around two levels between low and high."""
    random = np.random.default_rng(seed)
    bright = random.random((48, 64)) < random.uniform(0.2, 0.6)
    unit = np.where(bright, random.uniform(0.6, 0.75), random.uniform(0.2, 0.35)) + random.normal(0, 0.06, bright.shape)
    return (low + np.clip(unit, 0, 1) * (high - low)).astype(dtype)


def value_of(method: str, image: np.ndarray) -> str:
    # Wide integers get 256 bins, which scikit-image gives only to floats. Its Li would overflow on narrow signed ones.
    wide = {"int32": "float64", "int8": "int64", "int16": "int64"}.get(image.dtype.name, image.dtype.name)
    try:
        return repr(float(getattr(filters, f"threshold_{method}")(image.astype(wide))))
    except RuntimeError:
        return "none"


def write_global() -> None:
    spans = [("uint8", 0, 255)] * 4 + [
        ("int8", -120, 120),
        ("uint16", 0, 1023),
        ("uint16", 30000, 31500),
        ("int16", -900, 400),
        ("int32", -1e9, 2e9),
        ("float32", 0, 0.003),
        ("float64", -50, 50),
    ]
    lines = ["\t".join(("file", *METHODS))]
    for seed, (dtype, low, high) in enumerate(spans):
        image = two_classes(seed, dtype, low, high)
        name = f"{dtype}-{seed}.tif"
        tifffile.imwrite(OUT / name, image, compression="zlib")
        lines.append("\t".join((name, *(value_of(method, image) for method in METHODS))))
    (OUT / "global.tsv").write_text("\n".join(lines) + "\n")


def write_local() -> None:
    page = io.imread(SAMPLES / "text.png")[40:100, 100:191]
    lines = ["file\tmethod\twindow\tk\tmask"]
    for image in (page, page.astype("uint16") * 257, page.astype("float32") / 255):
        name = f"page-{image.dtype.name}"
        tifffile.imwrite(OUT / f"{name}.tif", image, compression="zlib")
        for method in ("niblack", "sauvola"):
            for window, k in ((15, 0.2), (201, -0.1)):
                # The float64 copy keeps the sums precise, but it would change the default R.
                extra = (
                    {"r": 1 if image.dtype.kind == "f" else np.iinfo(image.dtype).max / 2}
                    if method == "sauvola"
                    else {}
                )
                level = getattr(filters, f"threshold_{method}")(image.astype("float64"), window, k, **extra)
                mask = f"{name}-{method}-{window}.png"
                io.imsave(OUT / mask, (image > level).astype("uint8") * 255, check_contrast=False)
                lines.append(f"{name}.tif\t{method}\t{window}\t{k}\t{mask}")
    (OUT / "local.tsv").write_text("\n".join(lines) + "\n")


def write_classes() -> None:
    lines = ["file\tclasses\tthresholds"]
    for path in (*sorted(SAMPLES.glob("*.png")), OUT / "uint16-5.tif", OUT / "float32-9.tif"):
        image = io.imread(path)
        for classes in (2, 3, 4, 5) if image.dtype == "uint8" else (3,):
            values = filters.threshold_multiotsu(image, classes)
            lines.append(f"{path.name}\t{classes}\t{','.join(repr(float(value)) for value in values)}")
    (OUT / "classes.tsv").write_text("\n".join(lines) + "\n")


def phansalkar(image: np.ndarray, window: int, top: float) -> np.ndarray:
    unit = image / top
    mean = ndimage.uniform_filter(unit, window, mode="mirror")
    spread = np.sqrt(ndimage.uniform_filter(unit * unit, window, mode="mirror") - mean * mean)
    return unit > mean * (1 + 2 * np.exp(-10 * mean) + 0.25 * (spread / 0.5 - 1))


def bernsen(image: np.ndarray, window: int, contrast: int) -> np.ndarray:
    low, high = (extreme(image.astype(int), window) for extreme in (ndimage.minimum_filter, ndimage.maximum_filter))
    return np.where(high - low < contrast, low + high > 255, 2 * image.astype(int) > low + high)


def write_masks() -> None:
    coins = io.imread(SAMPLES / "coins.png")[20:150, 30:229]
    tifffile.imwrite(OUT / "coins.tif", coins, compression="zlib")
    mask = coins > 120

    def ximgproc(method: int, window: int, k: float) -> np.ndarray:
        return cv2.ximgproc.niBlackThreshold(coins, 1, cv2.THRESH_BINARY, window, k, binarizationMethod=method) > 0

    masks = {
        "--thresh 120 --after fill-holes": ndimage.binary_fill_holes(mask),
        "--thresh 120 --after min-area:4": morphology.remove_small_objects(mask, 4, connectivity=2),
        "--thresh 120 --after min-area:4 --connectivity 4": morphology.remove_small_objects(mask, 4, connectivity=1),
        "--thresh 120 --after clear-border": segmentation.clear_border(mask),
        "--thresh 210 --hysteresis 125": filters.apply_hysteresis_threshold(coins, 125, 210),
        "--local wolf --window 31": ximgproc(cv2.ximgproc.BINARIZATION_WOLF, 31, 0.5),
        "--local wolf --window 301 --k 0.2": ximgproc(cv2.ximgproc.BINARIZATION_WOLF, 301, 0.2),
        "--local nick --window 15": ximgproc(cv2.ximgproc.BINARIZATION_NICK, 15, -0.1),
        "--local phansalkar --window 21": phansalkar(coins, 21, 255),
        "--local phansalkar --window 21 --r 511.5": phansalkar(coins, 21, 1023),
        "--local bernsen --window 7": bernsen(coins, 7, 15),
        "--local bernsen --window 31 --contrast 90": bernsen(coins, 31, 90),
    }
    lines = ["options\tmask"]
    for number, (options, selected) in enumerate(masks.items(), 1):
        io.imsave(OUT / f"coins-{number}.png", selected.astype("uint8") * 255, check_contrast=False)
        lines.append(f"{options}\tcoins-{number}.png")
    (OUT / "masks.tsv").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    OUT.mkdir(exist_ok=True)
    write_global()
    write_local()
    write_classes()
    write_masks()
