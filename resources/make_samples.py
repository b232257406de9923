"""Draws the samples whose objects are known: nuclei that touch, with their true labels, and a dish of colonies."""

from pathlib import Path

import cv2  # type: ignore[import]
import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float64]

FOLDER = Path(__file__).parent / "samples"
HEIGHT, WIDTH = 384, 512
ROWS, COLUMNS = np.mgrid[:HEIGHT, :WIDTH]
DICE = np.random.RandomState(5)


def scatter(count: int, radii: tuple[float, float], reach: tuple[float, float]) -> list[tuple[float, float, float]]:
    """Gives centres and radii within an ellipse around the middle. Every third disc is pressed against another."""
    discs: list[tuple[float, float, float]] = []
    while len(discs) < count:
        radius, angle = DICE.uniform(*radii), DICE.uniform(0, 2 * np.pi)
        x, y = DICE.uniform(0, WIDTH), DICE.uniform(0, HEIGHT)
        partner = DICE.randint(len(discs)) if len(discs) % 3 == 2 else None
        if partner is not None:
            apart = 0.9 * (radius + discs[partner][2])
            x, y = discs[partner][0] + apart * np.cos(angle), discs[partner][1] + apart * np.sin(angle)
        others = [disc for index, disc in enumerate(discs) if index != partner]
        is_free = all(np.hypot(x - u, y - v) > 1.1 * (radius + size) + 3 for u, v, size in others)
        if is_free and np.hypot((x - WIDTH / 2) / reach[0], (y - HEIGHT / 2) / reach[1]) < 1:
            discs.append((x, y, radius))
    return discs


def label(discs: list[tuple[float, float, float]]) -> NDArray[np.int64]:
    """Makes each disc a little oval. A pixel that two of them cover goes to the one that it lies deeper in."""
    depths = [np.ones((HEIGHT, WIDTH))]
    for x, y, radius in discs:
        turned = (COLUMNS - x + 1j * (ROWS - y)) * np.exp(1j * DICE.uniform(0, np.pi))
        oval = DICE.uniform(1, 1.12)
        depths.append(np.hypot(turned.real / oval, turned.imag * oval) / radius)
    labels: NDArray[np.int64] = np.argmin(depths, axis=0)
    return labels


def noise(sigma: float) -> Samples:
    smooth = cv2.GaussianBlur(DICE.normal(size=(HEIGHT, WIDTH)), (0, 0), sigma)
    scaled: Samples = smooth / smooth.std()
    return scaled


def save(name: str, scene: Samples, grain: float) -> None:
    seen = cv2.GaussianBlur(scene, (0, 0), 1) + DICE.normal(0, grain, scene.shape)
    cv2.imwrite(str(FOLDER / name), seen.clip(0, 255).astype(np.uint8), [cv2.IMWRITE_PNG_COMPRESSION, 9])


def main() -> None:
    nuclei = label(scatter(75, (11, 17), (245, 175)))
    save("nuclei.png", 22 + 3 * noise(30) + (nuclei > 0) * (DICE.uniform(110, 170, 76)[nuclei] + 16 * noise(1.5)), 4)
    cv2.imwrite(str(FOLDER / "nuclei-truth.png"), nuclei.astype(np.uint8), [cv2.IMWRITE_PNG_COMPRESSION, 9])

    colonies = label(scatter(60, (5, 9), (148, 148)))
    away = np.hypot(COLUMNS - WIDTH / 2, ROWS - HEIGHT / 2)
    agar = 62 + 3 * noise(25) + (colonies > 0) * DICE.uniform(110, 150, 61)[colonies]
    save("dish.png", np.where(away < 168, agar, np.where(away < 176, 190 + 35 * noise(5), 112 + 28 * noise(3))), 3)


if __name__ == "__main__":
    main()
