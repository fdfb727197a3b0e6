"""The correlation filter beside OpenCV's."""

from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter

from minicomm.files.images import read_image
from minicomm.vision import track

from . import Case

SIZE = "one player through the 250 frames of a 10-second point, at 720p"
PRECISION_RADIUS = 20  # pixels, as in the OTB benchmark


def real_sequence(folder):
    """An OTB sequence's frames and boxes (left, top, width, height), counted from 0."""
    frames = [read_image(path) for path in sorted((folder / "img").iterdir())]
    return frames, np.loadtxt(folder / "groundtruth_rect.txt", delimiter=",", dtype=int) - (1, 1, 0, 0)


def drawn_sequence(count, size=(240, 360), box=(30, 60)):
    """A patterned box that circles once over mottled ground."""
    rng = np.random.default_rng(0)
    ground = (128 + 200 * gaussian_filter(rng.normal(size=(*size, 3)), (3, 3, 0))).astype(np.uint8)
    target = np.kron(rng.integers(0, 256, (box[1] // 10, box[0] // 10, 3)), np.ones((10, 10, 1)))
    angles = np.linspace(0, 2 * np.pi, count)
    boxes = np.array([(150 + 40 * np.cos(angle), 90 + 40 * np.sin(angle), *box) for angle in angles], int)
    frames = [ground.copy() for _ in boxes]
    for frame, (left, top, width, height) in zip(frames, boxes):
        frame[top : top + height, left : left + width] = target
    return frames, boxes


def centres(boxes):
    return boxes[..., :2] + (boxes[..., 2:] - 1) / 2


def follow(frames, boxes):
    return track(frames, centres(boxes[0]), boxes[0, 2:]).centres[1:]


def follow_with_opencv(frames, boxes):
    """The centres, up to the frame in which OpenCV reports the target lost."""
    import cv2

    tracker, found = cv2.TrackerKCF.create(), []
    tracker.init(frames[0], boxes[0].tolist())
    for frame in frames[1:]:
        tracking, box = tracker.update(frame)
        if not tracking:
            break
        found.append(box)
    return centres(np.array(found))


def precision(found, boxes):
    return np.mean(np.linalg.norm(found - centres(boxes[1 : len(found) + 1]), axis=1) <= PRECISION_RADIUS)


def beside_peer(data):
    """Only the frames that OpenCV tracks are timed: once it has lost the target, it skips the training step."""
    whole = [drawn_sequence(120)]
    if data:
        whole = [real_sequence(Path(data) / "tracking" / name) for name in ("Crossing", "Human3")]
    timed = [(frames[: len(follow_with_opencv(frames, boxes)) + 1], boxes) for frames, boxes in whole]

    def check(ours, theirs):
        for our_path, their_path, (_, boxes) in zip(ours, theirs, timed):
            assert precision(our_path, boxes) >= precision(their_path, boxes)
        frames, boxes = whole[0]
        assert precision(follow(frames, boxes), boxes) >= 0.9

    return Case(
        ours=lambda: [follow(*sequence) for sequence in timed],
        peers={"OpenCV": lambda: [follow_with_opencv(*sequence) for sequence in timed]},
        check=check,
    )


def workload(scale):
    frames, boxes = drawn_sequence(50, size=(720, 1280), box=(80, 160))
    laps = [frame[..., 0].copy() for frame in frames] * round(5 * scale)
    return lambda: follow(laps, boxes)
