"""Writes the scikit-image reference files in this folder. Run it with Debian's python3 and python3-skimage."""

from pathlib import Path

import numpy as np
import tifffile
from skimage import filters, io

HERE = Path(__file__).parent
OUT = HERE / "skimage"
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
    spans = [("uint8", 0, 255)] * 4 + [("int8", -120, 120), ("uint16", 0, 1023), ("uint16", 30000, 31500),
                                       ("int16", -900, 400), ("int32", -1e9, 2e9), ("float32", 0, 0.003),
                                       ("float64", -50, 50)]
    lines = ["\t".join(("file", *METHODS))]
    for seed, (dtype, low, high) in enumerate(spans):
        image = two_classes(seed, dtype, low, high)
        name = f"{dtype}-{seed}.tif"
        tifffile.imwrite(OUT / name, image, compression="zlib")
        lines.append("\t".join((name, *(value_of(method, image) for method in METHODS))))
    (OUT / "global.tsv").write_text("\n".join(lines) + "\n")


def write_local() -> None:
    page = io.imread(HERE.parent.parent / "resources/samples/text.png")[40:100, 100:191]
    lines = ["file\tmethod\twindow\tk\tmask"]
    for image in (page, page.astype("uint16") * 257, page.astype("float32") / 255):
        name = f"page-{image.dtype.name}"
        tifffile.imwrite(OUT / f"{name}.tif", image, compression="zlib")
        for method in ("niblack", "sauvola"):
            for window, k in ((15, 0.2), (201, -0.1)):
                # The float64 copy keeps the sums precise, but it would change the default R.
                extra = {"r": 1 if image.dtype.kind == "f" else np.iinfo(image.dtype).max / 2} if method == "sauvola" else {}
                level = getattr(filters, f"threshold_{method}")(image.astype("float64"), window, k, **extra)
                mask = f"{name}-{method}-{window}.png"
                io.imsave(OUT / mask, (image > level).astype("uint8") * 255, check_contrast=False)
                lines.append(f"{name}.tif\t{method}\t{window}\t{k}\t{mask}")
    (OUT / "local.tsv").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    OUT.mkdir(exist_ok=True)
    write_global()
    write_local()
