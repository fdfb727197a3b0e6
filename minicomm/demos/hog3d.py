"""HOG3D tells which way an arm swings, which HOG of a single frame cannot."""

import numpy as np

from minicomm.arrays import Floats
from minicomm.figures.canvas import BLUE, ORANGE, panels
from minicomm.learning import train_classifier
from minicomm.vision import hog, hog3d

FRAMES, SIDE = 8, 32


def swing(direction: int, rng: np.random.Generator) -> Floats:
    """A cube in which a hanging arm swings right (+1) or left (-1), at a random place, pace and contrast."""
    t, y, x = np.mgrid[:FRAMES, :SIDE, :SIDE].astype(float)
    x, y = x - rng.normal(SIDE / 2, 2), y - rng.normal(5, 2)  # from the shoulder
    angle = rng.normal(0, 0.2) + direction * rng.uniform(0.05, 0.15) * (t - FRAMES // 2)
    along, across = x * np.sin(angle) + y * np.cos(angle), x * np.cos(angle) - y * np.sin(angle)
    arm = np.exp(-(across**2) / 6) * (along > 0) * (along < 22)
    return np.asarray(rng.choice([-1, 1]) * rng.uniform(0.5, 1) * arm + rng.normal(0, 0.05, arm.shape))


rng = np.random.default_rng(0)
directions = np.tile([1, -1], 150)
cubes = [swing(direction, rng) for direction in directions]
descriptors = {
    "HOG of one frame": np.array([hog(cube[FRAMES // 2], cell=8).ravel() for cube in cubes]),
    "HOG3D": np.array([hog3d(cube, cells=(1, 2, 2)).ravel() for cube in cubes]),
}
results = {}
for name, X in descriptors.items():  # train an SVM on the first half of the swings, and test it on the second
    svm = train_classifier(X[:150], directions[:150])
    results[f"accuracy with {name}"] = float(np.mean(svm.predict(X[150:]) == directions[150:]))

figure, axes = panels("HOG3D (synthetic swings)", 2, 2, size=(3.8, 2.7))
for row, (name, colour) in enumerate([("right", BLUE), ("left", ORANGE)]):
    still, sliced = axes[2 * row : 2 * row + 2]
    still.imshow(cubes[row][FRAMES // 2], cmap="gray")
    still.axhline(20, color=colour, linestyle="--")
    still.set(title=f"Swinging {name}: the middle frame", xlabel="x (pixels)", ylabel="y (pixels)")
    sliced.imshow(cubes[row][:, 20], cmap="gray", aspect="auto")
    sliced.set(title="The dashed row, through time", xlabel="x (pixels)", ylabel="frame")
