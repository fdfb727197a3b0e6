"""A pinhole camera, and its recovery from the court's homography.

A camera is P = K [r1 r2 r3 t], and the ground's homography is P without its third column. With square pixels and the
principal point at the picture's centre, K holds one unknown, the focal length f. It is found from r1 and r2 being
perpendicular and equally long (Zhang 2000, "A Flexible New Technique for Camera Calibration", Eq. 3 and 4). Then
r3 = r1 x r2 gives the missing column, which says where a point in the air is seen.

Shapes: a camera is (3, 4). A stack (T, 3, 4), one for each frame, is a `Camera` too, and broadcasts against (T, 3).

>>> camera = Camera.looking_at((0, -30, 10), (0, 0, 0), focal=1700, size=(1280, 720))
>>> recovered = Camera.from_homography(camera.homography, size=(1280, 720))
>>> recovered.project((2, 0, 1)).round().tolist(), round(float(recovered.position[2]), 3)
([748.0, 308.0], 10.0)
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from minicomm.arrays import Floats

FOCAL_RANGE = (0.3, 20.0)  # picture widths, from an action camera to a long lens; broadcasts use 1 to 3


@dataclass(frozen=True)
class Camera:
    matrix: Floats  # (..., 3, 4): metres to pixels, scaled so that the third row gives the depth in metres

    @classmethod
    def looking_at(cls, position: ArrayLike, target: ArrayLike, focal: float, size: tuple[int, int]) -> "Camera":
        """A level camera with `target` at the centre of its picture. `focal` is in pixels."""
        position = np.asarray(position, float)
        forward = _unit(target - position)
        right = _unit(np.cross(forward, (0, 0, 1)))
        rotation = np.stack([right, np.cross(forward, right), forward], axis=-2)
        pose = np.concatenate([rotation, -rotation @ position[..., None]], axis=-1)
        return cls(_centre(size) @ np.diag([focal, focal, 1]) @ pose)

    @classmethod
    def from_homography(cls, homography: ArrayLike, size: tuple[int, int]) -> "Camera":
        """The camera that sees the ground exactly through `homography`, (..., 3, 3) from metres to pixels."""
        centred = np.linalg.inv(_centre(size)) @ np.asarray(homography, float)
        focal = _focal_length(centred, size[0])
        lens = np.stack([focal, focal, np.ones_like(focal)], axis=-1)[..., None]
        r1, r2, t = np.moveaxis(centred / lens, -1, 0)
        normal = np.cross(r1, r2)
        scale = np.sqrt(np.linalg.norm(normal, axis=-1, keepdims=True)) * np.sign(t[..., 2:])  # the court is in front
        pose = np.stack([r1 / scale, r2 / scale, _unit(normal), t / scale], axis=-1)
        return cls(_centre(size) @ (lens * pose))

    @property
    def homography(self) -> Floats:
        """From the ground, in metres, to pixels."""
        return self.matrix[..., [0, 1, 3]]

    @property
    def position(self) -> Floats:
        """Where the camera stands: the one point that it cannot project."""
        return np.asarray(-np.linalg.solve(self.matrix[..., :3], self.matrix[..., 3:])[..., 0], float)

    def project(self, points: ArrayLike) -> Floats:
        """The pixels (..., 2) at which `points` (..., 3) are seen."""
        seen = self._apply(points)
        return seen[..., :2] / seen[..., 2:]

    def depth(self, points: ArrayLike) -> Floats:
        """How far `points` (..., 3) lie in front of the camera, in metres."""
        return self._apply(points)[..., 2]

    def _apply(self, points: ArrayLike) -> Floats:
        turned: Floats = (self.matrix[..., :3] @ np.asarray(points, float)[..., None])[..., 0]
        return turned + self.matrix[..., 3]


def _focal_length(centred: Floats, width: int) -> Floats:
    """Zhang's two constraints, as the real and imaginary parts of one: (x² + y²) / f² + z² = 0.

    (x, y, z) is the homography's first column plus i times its second. A view straight down the court turns the
    imaginary part (perpendicular) into 0 = 0. The least-squares 1 / f² then rests on the real part (equally long).
    """
    x, y, z = np.moveaxis(centred[..., 0] + 1j * centred[..., 1], -1, 0)
    inverse_square = -np.real(z**2 / (x**2 + y**2))
    shortest, longest = width * np.array(FOCAL_RANGE)
    return np.asarray(np.clip(inverse_square, longest**-2, shortest**-2) ** -0.5)


def _centre(size: tuple[int, int]) -> Floats:
    return np.array([[1, 0, (size[0] - 1) / 2], [0, 1, (size[1] - 1) / 2], [0, 0, 1]])


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))
