"""Follow the camera from frame to frame: drop repeated frames, and start a new take at each cut."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from minicomm.files.video import Frame
from minicomm.vision.arrays import Floats, Pixels
from minicomm.vision.fast_pixels import halve
from minicomm.vision.homography import transform
from minicomm.vision.registration import DOUBLE, Keyframe

CHANGED = 16  # grey levels; compressing a repeated frame again changes its pixels by less
REPEAT_SHARE = 0.04  # a frame is a repeat if it changes this few pixels, as a share of the recent frames' changes
MIN_AGREEMENT = 0.25  # the share of patches that must agree on the camera's motion; none do across a cut
RENEW_BELOW = 0.6  # a keyframe is replaced when fewer of its patches agree, since the picture has moved on
JUMP = 1.5  # pixels beyond twice its recent speed: no camera starts so suddenly, so this is a cut too


@dataclass(frozen=True)
class RegisteredFrame:
    """A frame that is no repeat."""

    number: int  # in the stream, repeats counted
    frame: Frame
    take: int  # the number of cuts before it
    to_first: Floats  # (3, 3), from its pixels to those of its take's first frame


def follow_camera(frames: Iterable[Frame]) -> Iterator[RegisteredFrame]:
    """Register each frame to the first of its take. Half-size pictures are exact enough, and four times as quick."""
    rng = np.random.default_rng(0)
    take, camera = -1, None
    for number, frame, half in _without_repeats(frames):
        if camera is None or not camera.move_to(half, rng):
            take, camera = take + 1, _Camera(half)
        yield RegisteredFrame(number, frame, take, DOUBLE @ camera.to_first @ np.linalg.inv(DOUBLE))


def _without_repeats(frames: Iterable[Frame]) -> Iterator[tuple[int, Frame, Pixels]]:
    previous, recent = None, deque([0], maxlen=7)
    for number, frame in enumerate(frames):
        half = halve(frame.luma)
        if previous is not None:
            changed = int(np.count_nonzero(np.maximum(half, previous) - np.minimum(half, previous) > CHANGED))
            usual = sorted(recent)[len(recent) // 2]
            recent.append(changed)
            if changed <= REPEAT_SHARE * usual:
                continue
        previous = half
        yield number, frame, half


class _Camera:
    """The camera during one take. Frames are registered to a keyframe, so that errors do not add up frame by frame."""

    def __init__(self, image: Pixels) -> None:
        self.to_first = self.step = np.eye(3)  # `step` is the last frame's motion, and the guess for the next
        self.speeds = deque([np.inf], maxlen=4)
        self._set_keyframe(image)

    def _set_keyframe(self, image: Pixels) -> None:
        self.keyframe, self.key_to_first, self.from_key = Keyframe.of(image), self.to_first, np.eye(3)

    def move_to(self, image: Pixels, rng: np.random.Generator) -> bool:
        """Follow the camera to the next frame. False if that frame belongs to another take."""
        try:
            found = self.keyframe.register(image, self.step @ self.from_key, rng)
        except ValueError:
            return False
        agreement = found.inliers.sum() / len(self.keyframe.points)
        self.step = found.homography @ np.linalg.inv(self.from_key)
        speed = 2 * float(np.median(np.hypot(*(transform(self.step, self.keyframe.points) - self.keyframe.points).T)))
        if agreement < MIN_AGREEMENT or speed > JUMP + 2 * max(self.speeds):
            return False
        self.speeds.append(speed)
        self.from_key, self.to_first = found.homography, self.key_to_first @ np.linalg.inv(found.homography)
        if agreement < RENEW_BELOW:
            self._set_keyframe(image)
        return True
